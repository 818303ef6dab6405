//! An evaluation as a value, for tools that show the port at work.

use super::Answer;
use crate::graph::Graph;
use crate::interpreter::{Disposition, Evaluation};
use crate::value::Object;

/// The `continuation`, the `commands` and any `disposition`, in the shapes of the JSON port.
pub(crate) fn describe(graph: &Graph, evaluation: &Evaluation, disposition: Option<Disposition>) -> Object {
    let (continuation, commands) = (evaluation.continuation.clone(), evaluation.commands.to_vec());
    let answer = Answer { graph, state: String::new(), continuation, commands, disposition };
    // Only an answer past the limits on a value cannot be read back, and then there is nothing fit to show.
    Object::from_json(&answer.to_json()).unwrap_or_default()
}
