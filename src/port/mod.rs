//! The interpreter's port with names in place of positions, and the state as JSON. It keeps nothing between calls.

mod answer;
mod bound_work;
mod command;
mod describe;
mod event;
mod reader;

pub use answer::Answer;
pub(crate) use bound_work::bound_work_json;
pub(crate) use describe::describe;
pub use event::{Beginning, Event, Work};
pub use reader::{Reader, Reply};

use crate::Error;
use crate::graph::Graph;
use crate::interpreter::{Interpreter, Prune, Snapshot, State};

/// Takes one event. `state` is what the last call for this scope instance answered, and `None` before the first.
pub fn step<'a>(
    graph: &'a Graph,
    state: Option<&str>,
    host: &Snapshot,
    event: Event,
    prune: Option<Prune>,
) -> Result<Answer<'a>, Error> {
    let has_state = state.is_some();
    let mut state = state.map_or_else(|| Ok(State::new(graph)), |json| State::from_json(graph, json))?;
    let mut interpreter = Interpreter::default();
    let (evaluation, disposition) = match event {
        Event::Start(beginning) => {
            (interpreter.start(graph, &mut state, host, beginning.entry(graph, has_state)?)?, None)
        }
        Event::Completed { work, outcomes, locals } => {
            (interpreter.on_work_completed(graph, &mut state, host, &work.report(graph)?, outcomes, locals)?, None)
        }
        Event::Faulted { work, failure } => {
            let (evaluation, disposition) =
                interpreter.on_work_faulted(graph, &mut state, host, &work.report(graph)?, failure)?;
            (evaluation, Some(disposition))
        }
        Event::Signalled { work, code, payload } => {
            let signal = event::read_signal(code, payload)?;
            (interpreter.on_work_signalled(graph, &mut state, host, &work.report(graph)?, signal.as_ref())?, None)
        }
    };
    if let Some(prune) = prune {
        state.prune(prune);
    }
    let (continuation, commands) = (evaluation.continuation, evaluation.commands.to_vec());
    Ok(Answer { graph, state: state.to_json(), continuation, commands, disposition })
}
