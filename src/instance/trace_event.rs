//! The events of a trace, as its readers see them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{IncidentCode, Status, WorkId};
use crate::interpreter::DiagnosticKind;
use crate::model::ElementType;
use crate::value::{Object, Value};

/// One thing that has happened. Only a `portCall` can hold the value of a variable.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TraceEvent<'a> {
    /// What it was.
    #[serde(flatten)]
    #[tsify(type = "(StepEvent | HostEvent)")]
    pub detail: TraceDetail<'a>,
    /// The element or sequence flow, or the process for what concerns the instance as a whole.
    pub element_id: &'a str,
    /// That element's label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
    /// The process that the element stands in, which may be a called one.
    pub process_id: &'a str,
    /// The running scope that it happened in. The root is 0.
    #[tsify(type = "number")]
    pub scope_id: WorkId,
    /// The time on the clock, in ISO 8601.
    pub at: String,
}

/// What only some events of a trace have.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum TraceDetail<'a> {
    /// From the interpreter.
    Step(StepEvent),
    /// From the instance.
    Host(&'a HostEvent),
}

/// A decision of the interpreter.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StepEvent {
    /// What the token did.
    #[serde(rename = "type")]
    pub kind: DiagnosticKind,
    /// Absent for a sequence flow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_type: Option<ElementType>,
    /// With the scope, what pairs an `entered` with its `completed` or `cancelled`.
    pub token_id: u64,
}

/// Something that the host has done or been told.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum HostEvent {
    /// The first event.
    InstanceStarted,
    /// An operator has paused it.
    InstancePaused,
    /// An operator has let it go on.
    InstanceContinued,
    /// Its work stops, and then its cancellation handler runs.
    CancellationRequested,
    /// It runs on another revision from here on.
    InstanceMigrated,
    /// An operator has cancelled what stood at one element, and started at another.
    TokenMoved {
        /// The first element's id.
        from: String,
        /// The second element's id.
        to: String,
    },
    /// The last event.
    InstanceEnded {
        /// How it ended.
        status: Status,
    },
    /// Variables have been written.
    VariablesSet {
        /// Their names.
        #[tsify(type = "string[]")]
        names: Vec<Arc<str>>,
    },
    /// Some work is held up.
    IncidentRaised {
        /// The kind of incident.
        code: IncidentCode,
        /// The cause, for people.
        message: String,
    },
    /// That work is tried again.
    IncidentResolved,
    /// A message or signal has left.
    Sent {
        /// Whether a catch took it, or it started a process.
        received: bool,
    },
    /// The trace has reached its limit, and records nothing further. The instance runs on.
    TraceTruncated,
    /// One call of the interpreter, which only a trace of the port has. The call's own events follow it.
    PortCall {
        /// The entry point, and its arguments.
        #[tsify(
            type = "{ type: \"start\" | \"onWorkCompleted\" | \"onWorkFaulted\" | \"onWorkSignalled\"; [field: string]: Json }"
        )]
        event: Object,
        /// How the scope goes on.
        #[tsify(type = "Continuation")]
        continuation: Value,
        /// What the interpreter asked for.
        #[tsify(type = "Command[]")]
        commands: Value,
        /// What became of a fault.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[tsify(type = "Disposition", optional)]
        disposition: Option<Value>,
    },
}
