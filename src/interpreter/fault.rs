//! Faults, and the sentences that report them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::expr::Budget;
use crate::graph::{Graph, NodeId};
use crate::value::{Object, Value};

/// Why a scope cannot go on, or why an incident was raised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fault {
    /// The kind of fault.
    pub code: FaultCode,
    /// The cause, for people.
    pub message: String,
    /// The BPMN error, for the parent's catchers. A model fault has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_code: Option<Arc<str>>,
    /// What the error carries for a `catch` in a process written as code.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub variables: Object,
    /// Where it arose.
    pub node: NodeId,
}

/// How some work has failed.
#[derive(Clone, Debug, Default)]
pub struct WorkFailure<'a> {
    /// The cause, for people.
    pub message: &'a str,
    /// The BPMN error. With none, the model chooses the catcher.
    pub code: Option<&'a str>,
    /// See [`Fault::variables`].
    pub variables: Object,
}

/// The kinds of [`Fault`], stable across releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub enum FaultCode {
    /// An error end event was reached, and nothing in the scope caught it.
    #[serde(rename = "bpmn.error.thrown")]
    ErrorThrown,
    /// Work failed, and nothing in the scope caught it.
    #[serde(rename = "bpmn.work.faulted")]
    WorkFaulted,
    /// No outgoing flow could be taken.
    #[serde(rename = "bpmn.flow.none-taken")]
    NoFlowTaken,
    /// An expression failed, or gave the wrong kind of value.
    #[serde(rename = "bpmn.expression.failed")]
    ExpressionFailed,
    /// A stated limit was passed.
    #[serde(rename = "bpmn.limit.exceeded")]
    LimitExceeded,
}

impl Fault {
    /// Takes the text that was thrown, or the `message` and the `variables` that a process written as code has.
    pub(super) fn describe_as(&mut self, details: &Value) {
        let field = |name| details.as_object().and_then(|it| it.get(name));
        if let Some(message) = field("message").or(details.as_str().map(|_| details)) {
            self.message = message.as_str().map_or_else(|| message.to_string(), str::to_owned);
        }
        self.variables = field("variables").and_then(Value::as_object).cloned().unwrap_or_default();
    }

    /// A fault whose message is the element at `node`, then `predicate`.
    pub(crate) fn at(graph: &Graph, node: NodeId, code: FaultCode, predicate: &str) -> Box<Self> {
        Box::new(Self {
            code,
            message: format!("{} {predicate}", graph.describe(node)),
            error_code: None,
            variables: Object::new(),
            node,
        })
    }

    /// The fault of an expression that was to give `role` at `node`.
    pub(crate) fn of_expression(graph: &Graph, node: NodeId, role: &str, error: &crate::Error) -> Box<Self> {
        let past_limit = error.code == crate::ErrorCode::LimitExceeded;
        let code = if past_limit { FaultCode::LimitExceeded } else { FaultCode::ExpressionFailed };
        Self::at(graph, node, code, &format!("could not evaluate {role}. {error}"))
    }

    /// The fault of a run that has used up its budget at `node`.
    pub(crate) fn of_budget(graph: &Graph, node: NodeId, budget: &Budget) -> Box<Self> {
        let limit = budget.visits();
        let predicate =
            format!("was reached past the limit of {limit} steps without waiting. The process may loop for ever.");
        Self::at(graph, node, FaultCode::LimitExceeded, &predicate)
    }
}
