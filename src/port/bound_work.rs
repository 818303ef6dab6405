//! The list of a definition's work, for hosts outside Rust.

use serde::Serialize;
use tsify::Tsify;

use crate::graph::{Binding, Draft, Work};
use crate::model::Definition;

/// One piece of work that a definition can start, with all that a host needs to carry it out.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct BoundWork<'a> {
    #[serde(flatten)]
    #[tsify(type = "Binding")]
    binding: &'a Binding,
    /// The body of a subprocess, to build a graph of its own from.
    #[serde(skip_serializing_if = "Option::is_none")]
    nested_process: Option<Definition>,
}

/// The work of the outermost scope of `draft`, as a JSON array.
pub(crate) fn bound_work_json(draft: &Draft) -> String {
    let definition = draft.definition();
    let nested = |binding: &Binding| {
        let element = definition.scopes[0].elements.get(binding.node.index());
        definition.nested(element.filter(|_| matches!(binding.work, Work::SubProcess(_)))?).map(Definition::signed)
    };
    let work = draft.bindings().iter().map(|binding| BoundWork { binding, nested_process: nested(binding) });
    crate::json::write(&work.collect::<Vec<_>>())
}
