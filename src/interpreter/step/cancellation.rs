//! Tearing down: one mechanism for boundary events, races, completion conditions, terminate, cancel and faults.

use super::{At, Reporter, Step};
use crate::graph::Capability;
use crate::interpreter::state::{Next, Phase, Purpose, Role, Token};
use crate::interpreter::{Command, Diagnostic, DiagnosticKind, Fault, Handle, Reason, Signal, TokenId};
use crate::value::Object;

impl Step<'_> {
    /// Cancels a token and all that it owns. Work is cancelled outermost first, and reported innermost first.
    pub(super) fn cancel(&mut self, root: TokenId, reason: Reason) {
        let mut subtree = vec![root];
        let mut next = 0;
        while let Some(&id) = subtree.get(next) {
            subtree.extend(self.state.tokens.children(id));
            next += 1;
        }
        let first_note = self.out.diagnostics.len();
        for id in subtree {
            if let Some(token) = self.state.tokens.remove(self.graph, id) {
                self.drop_token(id, token, reason);
            }
        }
        self.out.diagnostics[first_note..].reverse();
    }

    pub(super) fn cancel_children(&mut self, owner: TokenId, reason: Reason) {
        while let Some(child) = self.state.tokens.first_child(owner) {
            self.cancel(child, reason);
        }
    }

    /// Cancels every token, those still on the agenda too.
    pub(super) fn clear_scope(&mut self, reason: Reason, phase: Phase) {
        self.out.agenda.clear();
        let roots = self.state.tokens.iter().filter(|(_, token)| token.owner == TokenId::SCOPE);
        let roots: Vec<_> = roots.map(|(id, _)| id).collect();
        for root in roots {
            self.cancel(root, reason);
        }
        self.state.phase = phase;
    }

    /// Ends the scope with a fault. If this step has escalated, the parent must hear that first.
    pub(super) fn fail(&mut self, fault: Box<Fault>) {
        let has_escalated =
            self.out.commands.iter().any(|it| matches!(it, Command::SignalEnclosingScope(Signal::Escalation { .. })));
        if has_escalated && self.graph.scope_work.yielding.is_some() {
            self.clear_scope(Reason::ScopeFaulted, Phase::Failing(fault));
            self.send_errand(self.scope(), Purpose::Yield, Next::Nothing, None);
        } else {
            self.clear_scope(Reason::ScopeFaulted, Phase::Failed(fault));
        }
    }

    fn drop_token(&mut self, id: TokenId, token: Token, reason: Reason) {
        self.stop_work(id, &token, reason);
        let at = At { token: id, node: token.node };
        if let Some(kind) = token.role.cancellation() {
            self.note(kind, at);
        }
        let runs_body = matches!(token.role, Role::Working | Role::Iteration(_) | Role::Undoing);
        if runs_body
            && self.graph.is_undone_if_interrupted(token.node)
            && let Some(handle) = self.handle_of(id)
        {
            self.log_compensable(token.node, None, Some(&handle), &Object::new());
        }
        if let Role::Run(run) = token.role {
            self.return_to_log(run.remaining.into_vec());
        }
        if let Some(history) = &mut self.state.history {
            history.cancelled.push(Diagnostic::new(DiagnosticKind::Cancelled, at.node, id));
        }
    }

    fn stop_work(&mut self, id: TokenId, token: &Token, reason: Reason) {
        let Some(binding) = token.binding(self.graph) else { return };
        if id > self.last_known {
            self.has_withdrawn = true;
            return;
        }
        // Such a host meets this only in a scope that faults or that it stops, and gives up that work by itself.
        if !self.host.capabilities.has(Capability::SubtreeCancellation) {
            return;
        }
        if self.reporter.as_ref().is_some_and(|it| it.has_ended && it.report.token == id) {
            return;
        }
        match self.handle_of(id) {
            Some(handle) => {
                self.out.commands.push(Command::CancelWorkSubtree { handle, binding, node: token.node, reason })
            }
            None => self.note(DiagnosticKind::WorkNotLive, At { token: id, node: token.node }),
        }
    }

    fn handle_of(&self, id: TokenId) -> Option<Handle> {
        match &self.reporter {
            Some(Reporter { report, .. }) if report.token == id => Some(report.handle.clone()),
            _ => self.host.live_work.handle_of(id),
        }
    }
}
