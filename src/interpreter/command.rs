//! The three commands.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Fault, Handle, Signal, TokenId};
use crate::graph::{BindingId, Graph, NodeId};
use crate::value::{Object, Value};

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
    /// The number of iterations, if the model has a variable for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    /// The item, in collection mode. It is in a list of one so that a null item survives JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    item: Option<[Value; 1]>,
}

impl Iteration {
    pub(super) fn new(of: NodeId, index: u32, count: Option<u32>, item: Option<Value>) -> Self {
        Self { of, index, count, item: item.map(|item| [item]) }
    }

    /// The local variables: `loopIndex`, any other counter that the model names, and the item.
    pub fn variables<'a>(&self, graph: &'a Graph) -> impl Iterator<Item = (&'a Arc<str>, Value)> {
        let index = Value::from(self.index);
        let (ordinal, count) = (self.index.saturating_add(1), self.count.map(Value::from));
        let item = self.item.clone().map(|[item]| item);
        graph.node(self.of).multi_instance().into_iter().flat_map(move |settings| {
            let indices = settings.index_variables.iter().zip(std::iter::repeat(index.clone()));
            indices
                .chain(settings.ordinal_variable.as_ref().map(|name| (name, ordinal.into())))
                .chain(settings.count_variable.as_ref().zip(count.clone()))
                .chain(item.clone().map(|item| (&settings.item_variable, item)))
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
    /// Decision, or the offer of an ad-hoc subprocess: report the ids of the options chosen as outcomes.
    Options {
        /// What may be chosen.
        options: Vec<Choice>,
        /// Whether more than one may be.
        several: bool,
    },
    /// Assign: the variable to write.
    Assign(Arc<str>, Value),
    /// Mapping: the code, the message and the variables of what was caught, for the mappings to read.
    Caught(Option<Arc<str>>, Option<Arc<str>>, Object),
    /// Compensation handler: the locals that the work it undoes was completed with.
    Undone(Object),
    /// A pass of a recurrence: the locals that it starts with.
    Pass(Object),
    /// Incident: its cause, and the locals of the iteration that a loop failed to judge. Its completion may mend those.
    Incident(Fault, Object),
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
    /// A terminate end event was reached, or the host has cancelled or halted the scope.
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
