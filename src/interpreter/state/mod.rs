//! The interpreter's entire memory of one scope instance.

mod compensables;
mod history;
pub mod inspection;
mod json;
mod migration;
mod outline;
mod parts;
mod stall;
mod token;
mod tokens;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use compensables::{Compensable, Compensables};
pub(super) use history::History;
pub(crate) use history::Log;
pub use history::{DIAGNOSTICS_CAP, Diagnostic, DiagnosticKind, Prune};
pub(crate) use outline::{Asked, Attachments, Grain, Position};
pub(crate) use parts::{read_pages, shelve_page};
pub(crate) use stall::Stall;
pub use token::TokenId;
pub(super) use token::{CompensationRun, Errand, Gate, Leaving, Loop, Next, Purpose, Role, Standing, Token};
pub(super) use tokens::Tokens;

use super::{CANCELLED, Continuation, DONE, Fault};
use crate::graph::Graph;
use crate::{Error, ErrorCode};

/// The state of one scope instance. Treat it as opaque: [`inspect`](Self::inspect) shows what is in it.
#[derive(Clone, Debug)]
pub struct State {
    /// Ties the state to one scope of one definition.
    stamp: u64,
    pub(super) scope_instance_id: Option<Arc<str>>,
    /// The last id given out. Every id comes from here, so a replay gives the same bytes.
    pub(super) sequence: u64,
    pub(super) phase: Phase,
    pub(super) tokens: Tokens,
    pub(super) compensables: Compensables,
    pub(super) history: Option<Box<History>>,
}

/// Where a scope is in its life.
///
/// ```text
/// Fresh → (Starting | Idle →) Running → (Interrupted | Closing →) Completed | Terminated
///                  Running → Cancelling → Cancelled
/// Completed | Terminated → Compensating → Compensated
/// cancelled from outside → Compensating;  halted → Completed
/// any phase with tokens → (Failing →) Failed
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Phase {
    Fresh,
    /// The start event's mappings are not yet applied. Event subprocesses may read them, and are armed after.
    Starting,
    /// An ad-hoc subprocess in which nothing has been launched yet.
    Idle,
    #[default]
    Running,
    /// An interrupting event subprocess has taken over.
    Interrupted,
    /// An ad-hoc subprocess whose completion condition has held.
    Closing,
    Cancelling,
    Compensating,
    /// The fault waits for the next callback, so that the parent first hears a signal from the same step.
    Failing(Box<Fault>),
    Completed,
    Terminated,
    Cancelled,
    Compensated,
    Failed(Box<Fault>),
}

impl State {
    /// The state of a scope that has not started. It keeps finished tokens and diagnostics until it is pruned.
    pub fn new(graph: &Graph) -> Self {
        Self { history: Some(Box::default()), ..Self::without_history(graph) }
    }

    /// A state that keeps only what decides the future, for a host that takes the diagnostics from each evaluation.
    pub(crate) fn without_history(graph: &Graph) -> Self {
        Self {
            stamp: graph.stamp(),
            scope_instance_id: None,
            sequence: 0,
            phase: Phase::Fresh,
            tokens: Tokens::default(),
            compensables: Compensables::default(),
            history: None,
        }
    }

    /// Removes the records that can never influence a decision. The sequence stays as it is.
    pub fn prune(&mut self, prune: Prune) {
        if let Some(history) = &mut self.history {
            history.prune(prune);
        }
    }

    /// Whether the scope has ended at a terminate end event.
    pub fn is_terminated(&self) -> bool {
        self.phase == Phase::Terminated
    }

    /// What the last evaluation said that the scope should do.
    pub(crate) fn continuation(&self, graph: &Graph) -> Continuation {
        match &self.phase {
            Phase::Completed | Phase::Terminated => {
                Continuation::Complete { outcome: DONE, compensable: graph.compensable }
            }
            Phase::Compensated => Continuation::Complete { outcome: DONE, compensable: false },
            Phase::Cancelled => Continuation::Complete { outcome: CANCELLED, compensable: false },
            Phase::Failed(fault) => Continuation::Fault(fault.clone()),
            _ => Continuation::Defer,
        }
    }

    /// What a host that tears this scope down should record: that each element and iteration in it was cancelled.
    pub(crate) fn cancellations(&self) -> impl Iterator<Item = Diagnostic> {
        self.tokens
            .iter()
            .rev()
            .filter_map(|(id, token)| Some(Diagnostic::new(token.role.cancellation()?, token.node, id)))
    }

    pub(super) fn check_belongs_to(&self, graph: &Graph) -> Result<(), Error> {
        if self.stamp == graph.stamp() {
            return Ok(());
        }
        let message = format!("The state belongs to another definition than this one of {:?}.", graph.id());
        Err(Error::new(ErrorCode::DefinitionMismatch, message))
    }

    pub(super) fn next_id(&mut self) -> u64 {
        self.sequence += 1;
        self.sequence
    }
}

impl Phase {
    /// Whether the scope's event subprocesses can still be triggered.
    pub fn is_listening(&self) -> bool {
        matches!(self, Self::Idle | Self::Running | Self::Closing)
    }
}
