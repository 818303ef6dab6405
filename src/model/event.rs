//! What events catch and throw. References are resolved: events match by name or code, never by XML id.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Formula, is_default};

/// One trigger or result of an event. Names, codes and keys are templates (see [`Formula`]).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum EventDefinition {
    /// A message.
    Message(Message),
    /// A signal.
    Signal {
        /// Signals with no name match each other.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// A timer. A drawing may give it no value.
    Timer {
        /// When it is due.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        value: Option<Timer>,
    },
    /// A condition to watch. A drawing may give none.
    Conditional {
        /// It fires when this turns true.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        condition: Option<Formula>,
    },
    /// An error.
    Error {
        /// A catcher with no code takes every error.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        code: Option<String>,
        /// Throws: gives the text that a catcher gets as the error's message.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    },
    /// An escalation.
    Escalation {
        /// A catcher with no code takes every escalation.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        code: Option<String>,
    },
    /// Compensation.
    Compensate {
        /// Throws: the id of the one activity to compensate.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        activity: Option<String>,
        /// Throws: the token moves on at once, which is BPMN's `waitForCompletion="false"`.
        #[serde(default, skip_serializing_if = "is_default")]
        detached: bool,
    },
    /// One end of a link.
    Link {
        /// Links with no name match each other.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// The cancellation of a transaction.
    Cancel,
    /// The end of a whole scope.
    Terminate,
}

impl EventDefinition {
    /// Its name in a sentence.
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Message(_) => "a message",
            Self::Signal { .. } => "a signal",
            Self::Timer { .. } => "a timer",
            Self::Conditional { .. } => "a condition",
            Self::Error { .. } => "an error",
            Self::Escalation { .. } => "an escalation",
            Self::Compensate { .. } => "a compensation",
            Self::Link { .. } => "a link",
            Self::Cancel => "a cancel",
            Self::Terminate => "a terminate",
        }
    }
}

/// A message that is sent or awaited.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Message {
    /// A message with no name travels only along message flows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Gives the correlation key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correlation_key: Option<String>,
}

/// When a timer is due: a template that gives ISO 8601 text, or a FEEL date or duration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Timer {
    /// Once, this long after it is armed.
    Duration(String),
    /// Once, at this instant.
    Date(String),
    /// Repeatedly.
    Cycle(String),
}

/// The far end of a message flow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MessageTarget {
    /// The id of the process that holds the element.
    pub process: String,
    /// The id of the flow node.
    pub element: String,
}
