//! What a host tells the interpreter.

use std::sync::Arc;

use super::{Handle, TokenId};
use crate::graph::{BindingId, NodeId};

/// Where a scope begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Entry {
    /// At its plain start event, or else at the only one that it has.
    #[default]
    Default,
    /// At the start event, or the instantiating catch, whose trigger has occurred.
    Trigger(NodeId),
    /// With one token at any activity, gateway or event in the flow, as when trying out part of a model.
    Element(NodeId),
    /// A scope that completed as `compensable` is entered again, to undo what it did.
    Compensate,
    /// A running scope stops all that it does, and then runs its compensation event subprocess if it has one.
    Cancel,
    /// Stops a scope that its parent has interrupted, or that has failed, and leaves it ready to be compensated.
    Halt,
    /// A running scope has a token cancelled, and gets one at this element in its place.
    Move(TokenId, NodeId),
}

/// Names the work that a callback is about.
#[derive(Clone, Debug)]
pub struct Report {
    /// The binding that it was started under.
    pub binding: BindingId,
    /// The token that it was started for, which is what tells two tokens in one task apart.
    pub token: TokenId,
    /// The handle that the host gave it.
    pub handle: Handle,
}

/// What a scope tells the scope around it. A host only carries it from one to the other.
#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    /// An escalation that the scope did not catch.
    Escalation {
        /// Catchers match it. One with no code is taken by catch-alls only.
        code: Option<Arc<str>>,
        /// The id of the event that threw it.
        thrower: Arc<str>,
    },
    /// An event subprocess asks for the work of the scope around it to be undone.
    Compensate {
        /// The id of the one activity to undo.
        activity: Option<Arc<str>>,
        /// The token, in the signalling scope, whose work `release` will name.
        waiting: TokenId,
    },
}
