//! What the interpreter answers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Diagnostic, Handle, Signal, TokenId};
use crate::expr::Budget;
use crate::graph::{BindingId, Graph, NodeId};
use crate::value::Value;

/// The outcome of a scope that ran to its end.
pub const DONE: &str = "Done";
/// The outcome of a transaction that a cancel end event ended.
pub const CANCELLED: &str = "Cancelled";
/// The outcome with which a host reports the last occurrence of a cycle, so that it is not armed again.
pub const EXHAUSTED: &str = "Exhausted";
/// The code of [`Signal::Escalation`] at the JSON port.
pub const ESCALATION_SIGNAL: &str = "bpmn.escalation";
/// The code of [`Signal::Compensate`] at the JSON port.
pub const COMPENSATE_SIGNAL: &str = "bpmn.compensate";

/// The answer to one event.
#[derive(Debug)]
pub struct Evaluation<'a> {
    /// What the scope itself does once the commands are applied.
    pub continuation: Continuation,
    /// What the host must do, in this order.
    pub commands: &'a [Command],
    /// What this call decided.
    pub diagnostics: &'a [Diagnostic],
}

/// What a scope does after a call.
#[derive(Clone, Debug, PartialEq)]
pub enum Continuation {
    /// No token remains and no work is running.
    Complete {
        /// [`DONE`] or [`CANCELLED`]. Report it to the parent as the work's outcome.
        outcome: &'static str,
        /// Keep this scope's state and variables: the parent may resume it to compensate.
        compensable: bool,
    },
    /// There is nothing more to decide until some work reports.
    Defer,
    /// The scope has failed, and its work has been cancelled.
    Fault(Box<Fault>),
}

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
    /// Where it arose.
    pub node: NodeId,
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
    /// A fault whose message is the element at `node`, then `predicate`.
    pub fn at(graph: &Graph, node: NodeId, code: FaultCode, predicate: &str) -> Box<Self> {
        Box::new(Self { code, message: format!("{} {predicate}", graph.describe(node)), error_code: None, node })
    }

    /// The fault of an expression that was to give `role` at `node`.
    pub fn of_expression(graph: &Graph, node: NodeId, role: &str, error: &crate::Error) -> Box<Self> {
        let past_limit = error.code == crate::ErrorCode::LimitExceeded;
        let code = if past_limit { FaultCode::LimitExceeded } else { FaultCode::ExpressionFailed };
        Self::at(graph, node, code, &format!("could not evaluate {role}. {error}"))
    }

    /// The fault of a run that has used up its budget at `node`.
    pub fn of_budget(graph: &Graph, node: NodeId, budget: &Budget) -> Box<Self> {
        let limit = budget.visits();
        let predicate =
            format!("was reached past the limit of {limit} steps without waiting. The process may loop for ever.");
        Self::at(graph, node, FaultCode::LimitExceeded, &predicate)
    }
}

/// What BPMN did with failed work.
#[derive(Clone, Debug, PartialEq)]
pub enum Disposition {
    /// A boundary event or an event subprocess took it.
    Caught {
        /// That event or subprocess.
        catcher: NodeId,
        /// The code that it names. A catch-all names none.
        error_code: Option<Arc<str>>,
    },
    /// Nothing here matched, and the continuation is a fault.
    Propagated,
    /// The work had been cancelled or had already reported, so the failure changed nothing.
    Absorbed,
}

/// One thing for the host to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Start some work, and report on it later.
    StartWork(StartWork),
    /// Stop some work, and everything started underneath it.
    CancelWorkSubtree {
        /// The work to stop.
        handle: Handle,
        /// Its binding.
        binding: BindingId,
        /// The element that it was started for.
        node: NodeId,
        /// Why.
        reason: Reason,
    },
    /// Report this to the parent scope, under the work that started this one.
    SignalEnclosingScope(Signal),
}

/// Work to start.
#[derive(Clone, Debug, PartialEq)]
pub struct StartWork {
    /// What the work is.
    pub binding: BindingId,
    /// The element that it is started for.
    pub node: NodeId,
    /// The token that waits for it.
    pub token: TokenId,
    /// Why it is started.
    pub cause: SchedulingCause,
    /// The iteration of a multi-instance activity that it runs or compensates.
    pub iteration: Option<Iteration>,
    /// What its kind of work needs beyond the binding.
    pub input: Option<Box<Input>>,
}

/// Why work is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SchedulingCause {
    /// A token has reached the element.
    Token,
    /// An event is to be listened for.
    Listener,
    /// A non-interrupting listener has fired, and listens again.
    Rearm,
    /// One iteration of a multi-instance activity.
    MultiInstance,
    /// One pass of a standard loop.
    Loop,
    /// An event subprocess was triggered.
    EventSubprocess,
    /// Completed work is being undone.
    Compensation,
    /// A model fault.
    Incident,
}

/// The values that one iteration is seeded with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Iteration {
    /// The multi-instance activity.
    pub of: NodeId,
    /// From 0.
    pub index: u32,
    /// The item, in collection mode. It is in a list of one so that a null item survives JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    item: Option<[Value; 1]>,
}

impl Iteration {
    pub(super) fn new(of: NodeId, index: u32, item: Option<Value>) -> Self {
        Self { of, index, item: item.map(|item| [item]) }
    }

    /// The local variables: `loopIndex`, any other name that the model gives it, and the item.
    pub fn variables<'a>(&self, graph: &'a Graph) -> impl Iterator<Item = (&'a Arc<str>, Value)> {
        let index = Value::from(self.index);
        let item = self.item.clone().map(|[item]| item);
        graph.node(self.of).multi_instance().into_iter().flat_map(move |settings| {
            let indices = settings.index_variables.iter().zip(std::iter::repeat(index.clone()));
            indices.chain(item.clone().map(|item| (&settings.item_variable, item)))
        })
    }
}

/// What some kinds of work need beyond their binding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Input {
    /// Event subprocess: the start event, in the body's graph, to begin at.
    StartElement(NodeId),
    /// Subprocess: do not start a new scope, but enter the one that finished under this handle, to compensate it.
    Resume(Handle),
    /// Listener: how many times it has fired before.
    Occurrence(u32),
    /// Decision or activation: report the ids of the options chosen as outcomes.
    Options {
        /// What may be chosen.
        options: Vec<Choice>,
        /// Whether more than one may be.
        several: bool,
    },
    /// Assign: the variable to write.
    Assign(Arc<str>, Value),
    /// Mapping: what was caught, for the mappings to read as `code` and `message`.
    Caught(Option<Arc<str>>, Option<Arc<str>>),
    /// Incident: its cause.
    Incident(Fault),
    /// Release: the work to complete is that of this token, in the scope that runs under this handle.
    Release(Handle, TokenId),
}

/// One option of a decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Choice {
    /// The id of the flow or element, or the word that answers.
    pub id: String,
    /// Its label, which answers too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The text of a flow's condition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

/// Why work is cancelled. The codes are stable across releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
pub enum Reason {
    /// An interrupting boundary event fired on the activity.
    #[serde(rename = "bpmn.boundary.host-interrupted")]
    HostInterrupted,
    /// The activity that the boundary event listened on has completed.
    #[serde(rename = "bpmn.boundary.superseded-by-host-completion")]
    HostCompleted,
    /// Another catch after the event-based gateway came first.
    #[serde(rename = "bpmn.event-based-gateway.superseded-by-first-catch")]
    RaceLost,
    /// Another trigger of the multiple event came first.
    #[serde(rename = "bpmn.catch.superseded-by-first-trigger")]
    TriggerSuperseded,
    /// An interrupting event subprocess has started.
    #[serde(rename = "bpmn.event-subprocess.scope-interrupted")]
    ScopeInterrupted,
    /// The scope that the listener belonged to has completed.
    #[serde(rename = "bpmn.scope.completed")]
    ScopeCompleted,
    /// A terminate end event was reached.
    #[serde(rename = "bpmn.scope.terminated")]
    ScopeTerminated,
    /// The scope has failed.
    #[serde(rename = "bpmn.scope.faulted")]
    ScopeFaulted,
    /// A cancel end event was reached.
    #[serde(rename = "bpmn.transaction.cancelled")]
    TransactionCancelled,
    /// The completion condition of a multi-instance activity or an ad-hoc subprocess holds.
    #[serde(rename = "bpmn.completion-condition.met")]
    CompletionConditionMet,
}
