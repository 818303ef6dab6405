//! Cases for the port's Rust API, which `tests/port.rs` runs natively and `tests/browser.rs` in browsers.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokenway::expr::{Budget, Variables};
use tokenway::graph::{Capabilities, Capability, Graph};
use tokenway::interpreter::{
    Command, Continuation, Disposition, FaultCode, Handle, Prune, Reason, Snapshot, TokenId, WorkFailure,
};
use tokenway::model::Definition;
use tokenway::port::{self, Answer, Beginning, Event, Reader, Reply, Work};
use tokenway::value::Object;
use tokenway::{Error, ErrorCode, Model};

const CAPABILITIES: Capabilities = Capabilities::FULL;

const PAYMENT: &str = r#"
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
  <process id="payment">
    <startEvent id="start"/>
    <task id="charge"/>
    <boundaryEvent id="late" attachedToRef="charge">
      <timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>
    </boundaryEvent>
    <boundaryEvent id="declined" attachedToRef="charge"><errorEventDefinition/></boundaryEvent>
    <sequenceFlow id="due" sourceRef="start" targetRef="charge">
      <conditionExpression>= amount > 0</conditionExpression>
    </sequenceFlow>
  </process>
</definitions>"#;

pub fn run_to_the_end() {
    let stored: serde_json::Value = serde_json::from_str(include_str!("fixtures/format-1.json")).unwrap();
    let graph = Graph::build(Definition::from_json(&stored["definition"].to_string()).unwrap(), CAPABILITIES).unwrap();
    let variables = Object::from_json(r#"{ "xs": ["é", { "n": 0.5 }, null] }"#).unwrap();
    let mut host = Host::new(&graph, &variables);
    host.take(Event::Start(Beginning::Default)).unwrap();
    host.complete("book");
    assert_eq!(host.complete("each").state, stored["state"].as_str().unwrap());

    let mended = Object::from_json(r#"{ "ok": true }"#).unwrap();
    host.variables = &mended;
    for work in ["mail", "each", "each", "each#assign", "main#incident"] {
        assert_eq!(host.complete(work).continuation, Continuation::Defer);
    }
    assert_eq!(
        host.complete("undo").to_json(),
        r#"{"continuation":{"type":"complete","outcome":"Done"},"commands":[]}"#
    );
}

pub fn catch_an_error() {
    let (graph, variables) = (payment(CAPABILITIES).unwrap(), Object::from_json(r#"{ "amount": 5 }"#).unwrap());
    let mut host = Host::new(&graph, &variables);
    host.take(Event::Start(Beginning::Default)).unwrap();
    let (timer, work) = (host.work("late").handle, host.work("charge"));
    let failure = WorkFailure { message: "No funds.", code: Some("DECLINED"), ..WorkFailure::default() };
    let answer = host.take(Event::Faulted { work, failure }).unwrap();

    let catcher = graph.find_node("declined").unwrap();
    assert_eq!(answer.disposition, Some(Disposition::Caught { catcher, error_code: None }));
    let [Command::CancelWorkSubtree { handle, reason, .. }] = &answer.commands[..] else { panic!("{answer:?}") };
    assert_eq!((handle, *reason), (&timer, Reason::HostInterrupted));
}

pub fn read_variables() {
    let graph = payment(CAPABILITIES.without(Capability::Incidents)).unwrap();
    let start = |reply: Reply| {
        Reader::serve(&|_| reply.clone(), |variables| {
            Ok(Host::new(&graph, variables).take(Event::Start(Beginning::Default))?.continuation)
        })
    };
    let value = |json: &str| Reply::Value { json: json.into(), type_hint: Some("integer".into()) };
    assert_eq!(start(value("5")), Ok(Continuation::Defer));
    assert_eq!(start(value("0.5")).unwrap_err().code, ErrorCode::ReaderFailed);
    for reply in [Reply::Missing, Reply::StoredExternally, value("null")] {
        let Ok(Continuation::Fault(fault)) = start(reply) else { panic!("the condition cannot be decided") };
        assert_eq!(fault.code, FaultCode::ExpressionFailed);
    }
}

pub fn refuse_bad_input() {
    assert_eq!(Model::from_xml("<definitions").unwrap_err().code, ErrorCode::InvalidXml);
    assert_eq!(payment(Capabilities::NONE).unwrap_err().code, ErrorCode::MissingCapability);

    let (graph, budget) = (payment(CAPABILITIES).unwrap(), Budget::default());
    let (host, start) = (Snapshot::root("root", CAPABILITIES, &budget), || Event::Start(Beginning::Default));
    let state = port::step(&graph, None, &host, start(), Some(Prune::DropCancelled)).unwrap().state;
    let refusal = |state: &str, event| port::step(&graph, Some(state), &host, event, None).unwrap_err().code;
    let work = Work { binding_ref: "charge", token: TokenId::from(99), handle: Handle::Number(1) };
    assert_eq!(refusal(&state, start()), ErrorCode::InvalidStart);
    assert_eq!(refusal(&state[1..], start()), ErrorCode::InvalidState);
    assert_eq!(refusal(&state, Event::Completed { work, outcomes: &[], locals: None }), ErrorCode::UnknownWork);
}

fn payment(capabilities: Capabilities) -> Result<Arc<Graph>, Error> {
    Graph::build(Model::from_xml(PAYMENT)?.definition("payment")?.clone(), capabilities)
}

/// One scope, whose handles are its token ids.
struct Host<'a> {
    graph: &'a Graph,
    variables: &'a dyn Variables,
    state: Option<String>,
    started: Vec<Work<'a>>,
}

impl<'a> Host<'a> {
    fn new(graph: &'a Graph, variables: &'a dyn Variables) -> Self {
        Self { graph, variables, state: None, started: Vec::new() }
    }

    /// The latest work that has this binding ref.
    fn work(&self, binding_ref: &str) -> Work<'a> {
        self.started.iter().rfind(|work| work.binding_ref == binding_ref).expect("it has started").clone()
    }

    fn complete(&mut self, binding_ref: &str) -> Answer<'a> {
        self.take(Event::Completed { work: self.work(binding_ref), outcomes: &[], locals: None }).unwrap()
    }

    fn take(&mut self, event: Event) -> Result<Answer<'a>, Error> {
        let live_work: &BTreeMap<_, _> = &self.started.iter().map(|work| (work.token, work.handle.clone())).collect();
        let budget = Budget::default();
        let root = Snapshot::root("root", self.graph.capabilities(), &budget);
        let snapshot = Snapshot { live_work, variables: self.variables, ..root };
        let answer = port::step(self.graph, self.state.as_deref(), &snapshot, event, None)?;
        self.state = Some(answer.state.clone());
        for command in &answer.commands {
            if let Command::StartWork(work) = command {
                let binding_ref = &self.graph.binding(work.binding).binding_ref;
                self.started.push(Work { binding_ref, token: work.token, handle: Handle::Number(work.token.into()) });
            }
        }
        Ok(answer)
    }
}
