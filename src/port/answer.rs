//! What one call gives back, and its JSON form.

use serde::Serialize;
use tsify::Tsify;

use super::command::Command;
use crate::graph::Graph;
use crate::interpreter::{self, FaultCode};
use crate::model::is_default;
use crate::value::Object;

/// What one call gives back.
#[derive(Debug)]
pub struct Answer<'a> {
    pub(super) graph: &'a Graph,
    /// The next state, as JSON.
    pub state: String,
    /// What the host must do, in this order.
    pub commands: Vec<interpreter::Command>,
    /// What the scope itself does after that.
    pub continuation: interpreter::Continuation,
    /// What BPMN did with the failure, if the event was one.
    pub disposition: Option<interpreter::Disposition>,
}

#[derive(Serialize)]
struct Evaluation<'a> {
    continuation: Continuation<'a>,
    commands: Vec<Command<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    disposition: Option<Disposition<'a>>,
}

/// What the scope itself does once the commands are applied.
#[derive(Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Continuation<'a> {
    Complete {
        #[tsify(type = "\"Done\" | \"Cancelled\"")]
        outcome: &'a str,
        /// Keep this scope's state and variables: the parent may resume it to compensate.
        #[serde(default, skip_serializing_if = "is_default")]
        compensable: bool,
    },
    Defer,
    #[serde(rename_all = "camelCase")]
    Fault {
        code: FaultCode,
        message: &'a str,
        element_id: &'a str,
        /// The BPMN error, for the parent's catchers. A model fault has none.
        #[serde(skip_serializing_if = "Option::is_none")]
        error_code: Option<&'a str>,
        /// What an error that code has thrown carries for its `catch`.
        #[serde(skip_serializing_if = "Object::is_empty")]
        #[tsify(type = "Record<string, Json>", optional)]
        variables: &'a Object,
    },
}

/// What BPMN did with failed work.
#[derive(Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Disposition<'a> {
    #[serde(rename_all = "camelCase")]
    Caught {
        catching_element_id: &'a str,
        #[tsify(type = "string | null")]
        error_code: Option<&'a str>,
    },
    Propagated,
    /// The work had been cancelled or had already reported.
    Absorbed,
}

impl Answer<'_> {
    /// All but the state, in the shapes of `docs/port.md`.
    pub fn to_json(&self) -> String {
        crate::json::write(&Evaluation {
            continuation: self.named_continuation(),
            commands: self.commands.iter().map(|command| Command::new(self.graph, command)).collect(),
            disposition: self.named_disposition(),
        })
    }

    fn named_continuation(&self) -> Continuation<'_> {
        match &self.continuation {
            &interpreter::Continuation::Complete { outcome, compensable } => {
                Continuation::Complete { outcome, compensable }
            }
            interpreter::Continuation::Defer => Continuation::Defer,
            interpreter::Continuation::Fault(fault) => Continuation::Fault {
                code: fault.code,
                message: &fault.message,
                element_id: self.graph.id_of(fault.node),
                error_code: fault.error_code.as_deref(),
                variables: &fault.variables,
            },
        }
    }

    fn named_disposition(&self) -> Option<Disposition<'_>> {
        Some(match self.disposition.as_ref()? {
            interpreter::Disposition::Caught { catcher, error_code } => Disposition::Caught {
                catching_element_id: self.graph.id_of(*catcher),
                error_code: error_code.as_deref(),
            },
            interpreter::Disposition::Propagated => Disposition::Propagated,
            interpreter::Disposition::Absorbed => Disposition::Absorbed,
        })
    }
}
