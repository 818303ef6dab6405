//! Tokens, and what each is waiting for.
//!
//! A token never moves: it is consumed, and the next node gets a new one. It waits for at most one piece of work,
//! ever, so its id also names that work. Tokens form a tree, and cancelling one cancels all below it:
//!
//! ```text
//! scope ─┬─ visit ─┬─ listener           a boundary event, a catch, or one side of a race
//!        │         ├─ loop ── iteration
//!        │         ├─ run ─── visit      a compensation and its current handler
//!        │         └─ errand
//!        ├─ queued                       at a join
//!        └─ listener                     an event subprocess
//! ```

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Compensable;
use crate::collections::List;
use crate::graph::{BindingId, Cause, FlowId, Graph, NodeId, Throw};
use crate::interpreter::step::Move;
use crate::interpreter::{DiagnosticKind, Fault, Handle};
use crate::model::is_default;
use crate::value::{Items, Object, Value};

/// A token's number in its scope instance, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TokenId(u64);

impl TokenId {
    /// Stands for the scope itself, as the owner of the tokens that have no other.
    pub(crate) const SCOPE: Self = Self(0);
}

impl From<u64> for TokenId {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl From<TokenId> for u64 {
    fn from(id: TokenId) -> Self {
        id.0
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Token {
    pub node: NodeId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: TokenId,
    pub role: Role,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Role {
    /// In an element, and waiting only for the tokens that it owns.
    Visit,
    /// In an activity, and waiting for its work.
    Working,
    /// At a join, having come by this flow.
    Queued(FlowId),
    /// At a complex gateway that has fired with it, until the gateway resets.
    Spent(FlowId),
    /// An activity of a sequential ad-hoc subprocess that waits its turn.
    Deferred,
    /// The position of one of the node's triggers, and the number of times that it has fired.
    Listener(u32, u32),
    Loop(Box<Loop>),
    /// One pass of a loop, by its index.
    Iteration(u32),
    Run(Box<CompensationRun>),
    /// A finished subprocess that has been entered again to compensate.
    Undoing,
    Errand(Box<Errand>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Loop {
    /// The members of a multi-instance activity.
    pub total: u32,
    pub started: u32,
    pub completed: u32,
    /// The collection as it was when the loop began, if anything will need it again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Arc<Items>>,
    #[serde(skip_serializing_if = "List::is_empty")]
    pub outputs: List<Value>,
    /// Those of the latest iteration to complete.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing: Option<Box<Standing>>,
}

/// What a group or a recurrence keeps besides.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Standing {
    /// The members started since the last cut, and whether the next cut is under way.
    pub starts: u32,
    pub is_cutting: bool,
    /// The running members that have a domain.
    pub domains: Vec<(u32, Arc<str>)>,
    /// In a group that needs only some members, those that have succeeded, in that order.
    pub winners: Vec<u32>,
    pub failures: u32,
    pub failure: Option<Fault>,
    /// The group has gone on, and its other members are left to finish.
    pub is_resolved: bool,
    /// That of a recurrence, in a list so that null differs from none.
    pub progress: Vec<Value>,
    pub unchanged: u32,
}

/// A compensation in progress.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CompensationRun {
    /// What is still to undo, oldest first. It was taken from the log, so that no other run undoes it too.
    pub remaining: List<Compensable>,
    /// The event subprocess that asked for the run, and its token that waits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub releases: Option<(Handle, TokenId)>,
    /// The compensation result of the throw event that began it, by position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<u32>,
}

/// Work that is not an activity's own, and what its owner does once it completes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Errand {
    pub purpose: Purpose,
    pub next: Next,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Purpose {
    /// One result of a throw event, by position.
    Send(u32),
    Mapping,
    /// The mappings of one trigger, by position.
    CaughtMapping(u32),
    Assign,
    Decision,
    #[serde(rename = "activation")]
    Offer,
    Incident,
    Yield,
    AwaitCompensation,
    Release,
    Cut,
}

/// A step that a token can be made to take later: after an errand, or again after an incident.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Next {
    Nothing,
    /// Start the scope, at the start event that the host has chosen.
    Begin(Option<NodeId>),
    Leave(Leaving),
    /// Bring about the results of a throw event, from this position on.
    Throw(u32),
    /// Start an event subprocess for this trigger.
    StartBody(u32),
    /// Count the members of a multi-instance activity, unless the host has.
    OpenLoop(Option<u32>),
    /// Take the output of this iteration, with its locals, and test the completion condition, unless the host has.
    EndIteration(u32, Object, Option<bool>),
    /// Test a standard loop, with the locals of its last pass, unless the host has.
    Repeat(Object, Option<bool>),
    /// Test the activation condition of a complex gateway, unless the host has.
    TestGate(Option<bool>),
    OpenAdHoc,
    /// Start these elements of an ad-hoc subprocess.
    #[serde(rename = "activate")]
    Launch(Vec<NodeId>),
    /// Test the completion condition of an ad-hoc subprocess, unless the host has.
    TestAdHoc(Option<bool>),
    /// Carry on with an agenda that the limit on steps cut short.
    Resume(Vec<Move>),
    /// Go on with a group or a recurrence, now that what came before has been committed.
    Admit,
}

/// What the choice of outgoing flows depends on, beside the variables.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Leaving {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<String>,
    /// The host's decision, sorted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<Vec<FlowId>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
}

/// What the conditions of a complex gateway see of it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Gate {
    pub activation_count: u32,
    pub waiting_for_start: bool,
}

impl Role {
    /// How the cancellation of such a token is recorded, if it stands for something that was recorded as begun.
    pub fn cancellation(&self) -> Option<DiagnosticKind> {
        match self {
            Self::Visit | Self::Working => Some(DiagnosticKind::Cancelled),
            Self::Iteration(_) => Some(DiagnosticKind::IterationCancelled),
            Self::Queued(_) => Some(DiagnosticKind::Dequeued),
            _ => None,
        }
    }
}

impl Token {
    /// The work that it waits for.
    pub fn binding(&self, graph: &Graph) -> Option<BindingId> {
        let node = graph.node(self.node);
        match &self.role {
            Role::Working | Role::Iteration(_) | Role::Undoing => node.work(),
            Role::Listener(trigger, _) => match node.triggers.get(*trigger as usize)?.cause {
                Cause::Work { binding, .. } => Some(binding),
                _ => None,
            },
            Role::Errand(errand) => match errand.purpose {
                Purpose::Send(effect) => match node.effects().get(effect as usize)? {
                    Throw::Send(binding) => Some(*binding),
                    _ => None,
                },
                Purpose::Mapping => node.mapping,
                Purpose::CaughtMapping(trigger) => node.triggers.get(trigger as usize)?.mapping,
                Purpose::Assign => node.assignment().map(|(_, assign)| assign),
                Purpose::Cut => graph.scope_work.cut,
                Purpose::Decision => node.decision,
                Purpose::Offer => graph.scope_work.offer,
                Purpose::Incident => graph.scope_work.incident,
                Purpose::Yield => graph.scope_work.yielding,
                Purpose::AwaitCompensation => graph.scope_work.await_compensation,
                Purpose::Release => graph.scope_work.release,
            },
            Role::Visit | Role::Queued(_) | Role::Spent(_) | Role::Deferred | Role::Loop(_) | Role::Run(_) => None,
        }
    }

    /// Whether it listens for an event subprocess, and so does not keep the scope alive.
    pub fn is_scope_listener(&self) -> bool {
        self.owner == TokenId::SCOPE && matches!(self.role, Role::Listener(..))
    }

    /// Whether it may yet send a token down the flows of its node.
    pub fn is_on_its_way(&self) -> bool {
        self.owner == TokenId::SCOPE
            && matches!(self.role, Role::Visit | Role::Working | Role::Queued(_) | Role::Deferred)
    }
}

impl std::fmt::Display for TokenId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
