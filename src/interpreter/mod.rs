//! The host port: one scope, four events, three commands.
//!
//! ```text
//! (graph, prior state, host snapshot, event) -> (next state, continuation, commands)
//! ```
//!
//! The interpreter knows nothing of time, of the scopes around this one, or of where variables are kept.

pub(crate) mod answers;
mod command;
mod evaluation;
mod event;
mod fault;
mod host;
mod state;
mod step;

use std::collections::VecDeque;

pub use command::{Choice, Command, Input, Iteration, Reason, SchedulingCause, StartWork};
pub use evaluation::{
    CANCELLED, COMPENSATE_SIGNAL_CODE, Continuation, DONE, Disposition, ESCALATION_SIGNAL_CODE, EXHAUSTED, Evaluation,
};
pub use event::{Entry, Report, Signal};
pub use fault::{Fault, FaultCode, WorkFailure};
pub use host::{Handle, LiveWork, Snapshot};
pub(crate) use state::{Asked, Attachments, Grain, Log, Position, Stall, read_pages, shelve_page};
pub use state::{DIAGNOSTICS_CAP, Diagnostic, DiagnosticKind, Prune, State, TokenId, inspection};
use step::{Move, Step};

use crate::graph::{FlowId, Graph, NodeId};
use crate::value::Object;
use crate::{Error, ErrorCode};

/// The four entry points.
///
/// Each takes one event to quiescence and changes `state` in place. The same graph, state, snapshot and event always
/// give the same result, and an `Err` leaves `state` as it was. The host's side of the contract:
///
/// 1. Pass the state that this scope instance last produced, pruned or not.
/// 2. Persist that state, if at all, before acting on the commands.
/// 3. Apply the commands in order, and then the continuation.
/// 4. Report work under the binding, token and handle that it was started with.
/// 5. Cancel a subtree all the way down.
/// 6. Declare the same capabilities to the graph and to every snapshot.
///
/// An interpreter holds only buffers, which it reuses from one call to the next.
#[derive(Debug, Default)]
pub struct Interpreter {
    agenda: VecDeque<Move>,
    flows: Vec<FlowId>,
    commands: Vec<Command>,
    diagnostics: Vec<Diagnostic>,
}

impl Interpreter {
    /// The scope is beginning.
    pub fn start(
        &mut self,
        graph: &Graph,
        state: &mut State,
        host: &Snapshot,
        entry: Entry,
    ) -> Result<Evaluation<'_>, Error> {
        let mut step = self.begin(graph, state, host)?;
        step.start(entry)?;
        let continuation = step.finish();
        Ok(self.evaluation(continuation))
    }

    /// Work has finished. `locals` are seen only by that work's loop, and by the handler that compensates it.
    pub fn on_work_completed(
        &mut self,
        graph: &Graph,
        state: &mut State,
        host: &Snapshot,
        report: &Report,
        outcomes: &[&str],
        locals: Option<Object>,
    ) -> Result<Evaluation<'_>, Error> {
        let mut step = self.begin(graph, state, host)?;
        step.on_completed(report, outcomes, locals)?;
        let continuation = step.finish();
        Ok(self.evaluation(continuation))
    }

    /// Work has failed. Without a code, the model decides which error that is.
    pub fn on_work_faulted(
        &mut self,
        graph: &Graph,
        state: &mut State,
        host: &Snapshot,
        report: &Report,
        failure: WorkFailure,
    ) -> Result<(Evaluation<'_>, Disposition), Error> {
        let mut step = self.begin(graph, state, host)?;
        let disposition = step.on_faulted(report, failure)?;
        let continuation = step.finish();
        Ok((self.evaluation(continuation), disposition))
    }

    /// A scope that this one started has signalled outward. A signal of the host's own is `None`: it is only noted.
    pub fn on_work_signalled(
        &mut self,
        graph: &Graph,
        state: &mut State,
        host: &Snapshot,
        report: &Report,
        signal: Option<&Signal>,
    ) -> Result<Evaluation<'_>, Error> {
        let mut step = self.begin(graph, state, host)?;
        step.on_signalled(report, signal)?;
        let continuation = step.finish();
        Ok(self.evaluation(continuation))
    }

    /// The scope has been [migrated](State::migrated), and `added` are the elements that its graph has gained.
    pub(crate) fn on_migrated(
        &mut self,
        graph: &Graph,
        state: &mut State,
        host: &Snapshot,
        added: &[NodeId],
    ) -> Result<Evaluation<'_>, Error> {
        let mut step = self.begin(graph, state, host)?;
        step.take_up(added);
        let continuation = step.finish();
        Ok(self.evaluation(continuation))
    }

    /// Moves the commands of the last evaluation into `buffer`, whose own room serves for the next.
    pub(crate) fn swap_commands(&mut self, buffer: &mut Vec<Command>) {
        std::mem::swap(&mut self.commands, buffer);
    }

    fn begin<'a>(&'a mut self, graph: &'a Graph, state: &'a mut State, host: &'a Snapshot) -> Result<Step<'a>, Error> {
        if host.capabilities != graph.capabilities() {
            let message = format!(
                "The snapshot declares the capabilities {}, but the graph of {:?} was built against {}.",
                host.capabilities,
                graph.id(),
                graph.capabilities()
            );
            return Err(Error::new(ErrorCode::CapabilityMismatch, message));
        }
        state.check_belongs_to(graph)?;
        self.commands.clear();
        self.diagnostics.clear();
        Ok(Step::new(graph, state, host, self))
    }

    fn evaluation(&self, continuation: Continuation) -> Evaluation<'_> {
        Evaluation { continuation, commands: &self.commands, diagnostics: &self.diagnostics }
    }
}

/// The boundary event, event subprocess or group that would catch a fault of the work of `token`. It changes nothing.
pub fn catcher_of(graph: &Graph, state: &State, token: TokenId, error_code: Option<&str>) -> Option<NodeId> {
    state.check_belongs_to(graph).ok()?;
    state.tokens.get(token)?.binding(graph)?;
    let catcher = || step::find_error_catcher(graph, state, token, error_code).catcher().map(|catcher| catcher.node);
    step::absorbing_group(graph, state, token).or_else(catcher)
}
