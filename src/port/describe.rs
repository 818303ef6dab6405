//! An evaluation as a value, for tools that show the port at work.

use super::Answer;
use crate::graph::Graph;
use crate::interpreter::{Disposition, Evaluation, State};
use crate::value::Object;

/// The `continuation`, the `commands` and any `disposition`, in the shapes of the JSON port.
pub(crate) fn describe(graph: &Graph, evaluation: &Evaluation, disposition: Option<Disposition>) -> Object {
    let answer = Answer::new(graph, &State::without_history(graph), evaluation, disposition);
    // Only an answer past the limits on a value cannot be read back, and then there is nothing fit to show.
    Object::from_json(&answer.evaluation).unwrap_or_default()
}
