//! The interpreter's port as JSON text, with names in place of positions. It keeps nothing between calls.

mod answer;
mod bound_work;
mod describe;
mod reader;
mod request;

pub use answer::Answer;
pub use bound_work::bound_work_json;
pub(crate) use describe::describe;
pub use reader::Reader;
use request::{Event, Request, SnapshotWork};

use crate::Error;
use crate::expr::Budget;
use crate::graph::Graph;
use crate::interpreter::{Interpreter, Prune, Snapshot, State, catcher_of};
use crate::value::Object;

/// What a call may ask of its host while it runs. Both give JSON, and most calls need neither.
pub trait Callbacks {
    /// A variable: `{"value": …, "typeHint": …}`, `{"storedExternally": true}`, or `None` if there is none.
    fn read(&self, name: &str) -> Result<Option<String>, Error>;

    /// The snapshot's `liveWork`.
    fn live_work(&self) -> Result<String, Error>;
}

/// Takes one event. `docs/port.md` describes `request` and the answer.
pub fn step(graph: &Graph, state: Option<&str>, request: &str, host: &dyn Callbacks) -> Result<Answer, Error> {
    let request = Request::from_json(request)?;
    let mut state = state.map_or_else(|| Ok(State::new(graph)), |json| State::from_json(graph, json))?;
    let (variables, live_work, budget) = (Reader::new(host), SnapshotWork::new(host), Budget::default());
    let snapshot = Snapshot {
        scope_instance_id: &request.scope_instance_id,
        has_enclosing_scope: request.has_enclosing_scope,
        live_work: &live_work,
        variables: &variables,
        capabilities: request.capabilities(graph)?,
        now: request.now()?,
        budget: &budget,
    };
    let mut interpreter = Interpreter::default();
    let (evaluation, disposition) = match request.event {
        Event::Start => (interpreter.start(graph, &mut state, &snapshot, request.entry(graph)?)?, None),
        Event::Completed => {
            let outcomes: Vec<_> = request.outcomes.iter().map(String::as_str).collect();
            let (report, locals) =
                (request.report(graph)?, request.locals.as_deref().map(Object::from_json).transpose()?);
            (interpreter.on_work_completed(graph, &mut state, &snapshot, &report, &outcomes, locals)?, None)
        }
        Event::Faulted => {
            let (report, message, code) = (request.report(graph)?, &request.message, request.error_code.as_deref());
            let (evaluation, disposition) =
                interpreter.on_work_faulted(graph, &mut state, &snapshot, &report, message, code)?;
            (evaluation, Some(disposition))
        }
        Event::Signalled => {
            let (report, signal) = (request.report(graph)?, request.signal()?);
            (interpreter.on_work_signalled(graph, &mut state, &snapshot, &report, signal.as_ref())?, None)
        }
    };
    // A callback that failed gave the step a stand-in, so nothing that the step decided may leave.
    variables.finish()?;
    live_work.finish()?;
    if request.prune {
        state.prune(Prune::KeepCancelled);
    }
    Ok(Answer::new(graph, &state, &evaluation, disposition))
}

/// The id of the element that would catch a fault of the work that `request` names.
pub fn catcher<'a>(graph: &'a Graph, state: &str, request: &str) -> Result<Option<&'a str>, Error> {
    let (request, state) = (Request::from_json(request)?, State::from_json(graph, state)?);
    let catcher = catcher_of(graph, &state, request.token()?, request.error_code.as_deref());
    Ok(catcher.map(|node| graph.id_of(node)))
}
