//! Replays recorded calls of the port natively. It reads one recording from each line of standard input, and writes
//! two lines for each call: the next state, and the rest of the answer.
//!
//! `tests/port/determinism.test.mjs` makes the recordings, and compares the output with that of the wasm.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{BufWriter, Write, stdin, stdout};

use serde::Deserialize;
use tokenway::expr::Budget;
use tokenway::graph::{Capabilities, Graph};
use tokenway::interpreter::{Handle, Snapshot, TokenId, WorkFailure};
use tokenway::model::Definition;
use tokenway::port::{self, Answer, Beginning, Event, Work};
use tokenway::value::{Object, Value};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Recording {
    capabilities: Vec<String>,
    definitions: Vec<Definition>,
    calls: Vec<Call>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    /// A position in `definitions`.
    definition: usize,
    /// The position of the call that returned the prior state.
    after: Option<usize>,
    host: Host,
    #[serde(flatten)]
    event: RecordedEvent,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Host {
    scope_instance_id: String,
    has_enclosing_scope: bool,
    live_work: Vec<LiveWork>,
    invocation_correlation: BTreeMap<String, String>,
    variables: Object,
}

#[derive(Deserialize)]
#[serde(tag = "entry", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum RecordedEvent {
    Start { compensate: Option<bool> },
    OnWorkCompleted { work: LiveWork, outcomes: Option<Vec<String>> },
    OnWorkFaulted { work: LiveWork, message: String, error_code: Option<String> },
    OnWorkSignalled { work: LiveWork, code: String, payload: Value },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LiveWork {
    binding_ref: String,
    handle: Handle,
    correlation: BTreeMap<String, String>,
}

fn main() -> Outcome<()> {
    let mut output = BufWriter::new(stdout().lock());
    for line in stdin().lines() {
        let Recording { capabilities, definitions, calls } = serde_json::from_str(&line?)?;
        let capabilities = Capabilities::from_names(capabilities.iter().map(String::as_str))?;
        let graphs = definitions.into_iter().map(|definition| Graph::build(unsigned(definition), capabilities));
        let graphs = graphs.collect::<Result<Vec<_>, _>>()?;
        let mut states: Vec<String> = Vec::new();
        for call in calls {
            let answer = call.make(&graphs[call.definition], call.after.map(|position| states[position].as_str()))?;
            writeln!(output, "{}\n{}", answer.state, answer.to_json())?;
            states.push(answer.state);
        }
    }
    Ok(output.flush()?)
}

/// Has the fingerprint computed here, since the states carry it.
fn unsigned(definition: Definition) -> Definition {
    Definition { fingerprint: None, ..definition }
}

impl Call {
    fn make<'a>(&self, graph: &'a Graph, state: Option<&str>) -> Outcome<Answer<'a>> {
        let live_work = self.host.live_work.iter().map(|work| work.named().map(|work| (work.token, work.handle)));
        let budget = Budget::default();
        let host = Snapshot {
            has_enclosing_scope: self.host.has_enclosing_scope,
            live_work: &live_work.collect::<Outcome<BTreeMap<_, _>>>()?,
            variables: &self.host.variables,
            ..Snapshot::root(&self.host.scope_instance_id, graph.capabilities(), &budget)
        };
        let names: Vec<_>;
        let event = match &self.event {
            RecordedEvent::Start { compensate: Some(true) } => Event::Start(Beginning::Compensate),
            RecordedEvent::Start { .. } => {
                let hint = self.host.invocation_correlation.get("startElementId");
                Event::Start(hint.map_or(Beginning::Default, |id| Beginning::Hint(id)))
            }
            RecordedEvent::OnWorkCompleted { work, outcomes } => {
                names = outcomes.iter().flatten().map(String::as_str).collect();
                Event::Completed { work: work.named()?, outcomes: &names, locals: None }
            }
            RecordedEvent::OnWorkFaulted { work, message, error_code } => {
                let failure = WorkFailure { message, code: error_code.as_deref(), ..WorkFailure::default() };
                Event::Faulted { work: work.named()?, failure }
            }
            RecordedEvent::OnWorkSignalled { work, code, payload } => {
                Event::Signalled { work: work.named()?, code, payload }
            }
        };
        Ok(port::step(graph, state, &host, event, None)?)
    }
}

impl LiveWork {
    fn named(&self) -> Outcome<Work<'_>> {
        let token = self.correlation.get("tokenId").ok_or("a correlation has no token")?.parse::<u64>()?;
        Ok(Work { binding_ref: &self.binding_ref, token: TokenId::from(token), handle: self.handle.clone() })
    }
}
