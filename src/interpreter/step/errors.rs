//! Errors (BPMN 13.5.3 and 13.5.4), and the search for a catcher that escalations share.
//!
//! The activity's boundary events come first, then the scope's event subprocesses. At each level the exact code comes
//! before the catch-all. An event subprocess never catches what it threw itself.

use std::sync::Arc;

use super::listeners::Catcher;
use super::{At, Step, absorbing_group};
use crate::graph::{Cause, Graph, NodeId};
use crate::interpreter::state::Role;
use crate::interpreter::{DiagnosticKind, Disposition, Fault, FaultCode, Input, State, TokenId, WorkFailure};

pub(in crate::interpreter) enum Search {
    Found(Catcher),
    /// A fault with no code fits several catchers, and no other takes it.
    Ambiguous,
    NotFound,
}

/// What a catcher must match.
#[derive(Clone, Copy)]
pub(super) enum Thrown<'a> {
    /// A fault with no code leaves the choice to the model.
    Error(Option<&'a str>),
    Escalation(&'a str),
}

impl Search {
    pub fn catcher(&self) -> Option<Catcher> {
        if let Self::Found(catcher) = self { Some(*catcher) } else { None }
    }
}

pub(in crate::interpreter) fn find_error_catcher(
    graph: &Graph,
    state: &State,
    from: TokenId,
    code: Option<&str>,
) -> Search {
    find_catcher(graph, state, from, Thrown::Error(code))
}

pub(super) fn find_catcher(graph: &Graph, state: &State, from: TokenId, mut thrown: Thrown) -> Search {
    let activity = activity_of(state, from);
    let scope = state.phase.is_listening().then(|| At { token: TokenId::SCOPE, node: graph.scope_node() });
    let mut search = Search::NotFound;
    for level in activity.into_iter().chain(scope) {
        match search_level(graph, level, activity.map(|at| at.node), thrown) {
            found @ Search::Found(_) => return found,
            // Which error it is stays unknown, so only a catch-all further out can be right for it.
            Search::Ambiguous => (search, thrown) = (Search::Ambiguous, Thrown::Error(Some(""))),
            Search::NotFound => {}
        }
    }
    search
}

/// The visit of the activity that `id` does the work of.
fn activity_of(state: &State, id: TokenId) -> Option<At> {
    let token = state.tokens.get(id)?;
    match token.role {
        Role::Working => Some(At { token: id, node: token.node }),
        Role::Iteration(_) => Some(At { token: state.tokens.get(token.owner)?.owner, node: token.node }),
        Role::Loop(_) => Some(At { token: token.owner, node: token.node }),
        _ => None,
    }
}

fn search_level(graph: &Graph, level: At, thrower: Option<NodeId>, thrown: Thrown) -> Search {
    let mut catch_all = None;
    let mut named = Vec::new();
    for &node in graph.node(level.node).catchers.iter().filter(|&&node| Some(node) != thrower) {
        for (trigger, candidate) in (0..).zip(&graph.node(node).triggers) {
            let catcher = Catcher { owner: level.token, node, trigger };
            match (&candidate.cause, thrown) {
                (Cause::Error(None), Thrown::Error(_)) | (Cause::Escalation(None), Thrown::Escalation(_)) => {
                    catch_all = catch_all.or(Some(catcher));
                }
                (Cause::Error(Some(code)), Thrown::Error(Some(wanted)))
                | (Cause::Escalation(Some(code)), Thrown::Escalation(wanted))
                    if **code == *wanted =>
                {
                    return Search::Found(catcher);
                }
                (Cause::Error(Some(_)), Thrown::Error(None)) => named.push(catcher),
                _ => {}
            }
        }
    }
    match (catch_all, &named[..]) {
        (Some(catcher), _) | (None, &[catcher]) => Search::Found(catcher),
        (None, []) => Search::NotFound,
        (None, _) => Search::Ambiguous,
    }
}

impl Step<'_> {
    pub(super) fn fail_work(&mut self, at: At, WorkFailure { message, code, variables }: WorkFailure) -> Disposition {
        let fault = Fault {
            code: FaultCode::WorkFaulted,
            message: message.to_owned(),
            error_code: code.map(Arc::from),
            variables,
            node: at.node,
        };
        if let Some(catcher) = absorbing_group(self.graph, self.state, at.token) {
            self.fail_member(at, fault);
            return Disposition::Caught { catcher, error_code: None };
        }
        self.throw_error(at, Box::new(fault))
    }

    pub(super) fn throw_error(&mut self, from: At, fault: Box<Fault>) -> Disposition {
        let search = find_error_catcher(self.graph, self.state, from.token, fault.error_code.as_deref());
        let Some(catcher) = search.catcher() else {
            if matches!(search, Search::Ambiguous) {
                self.note(DiagnosticKind::ErrorAmbiguous, from);
            }
            self.note(DiagnosticKind::ErrorPropagated, from);
            self.fail(fault);
            return Disposition::Propagated;
        };
        let error_code = match self.trigger(catcher).map(|trigger| &trigger.cause) {
            Some(Cause::Error(code)) => code.clone(),
            _ => None,
        };
        self.note(DiagnosticKind::ErrorCaught, At { token: from.token, node: catcher.node });
        let caught =
            Input::Caught(fault.error_code.or_else(|| error_code.clone()), Some(fault.message.into()), fault.variables);
        self.fire_trigger(catcher, &[], Some(caught));
        Disposition::Caught { catcher: catcher.node, error_code }
    }

    /// Takes the cancel boundary event of a cancelled transaction, if it has one.
    pub(super) fn catch_cancel(&mut self, at: At) -> bool {
        let Some(catcher) = self.first_catcher(at, |cause| matches!(cause, Cause::Cancel)) else { return false };
        self.fire_trigger(catcher, &[], None);
        true
    }

    pub(super) fn first_catcher(&self, level: At, fits: fn(&Cause) -> bool) -> Option<Catcher> {
        let (node, trigger) = self.graph.first_catcher(level.node, fits)?;
        Some(Catcher { owner: level.token, node, trigger })
    }
}
