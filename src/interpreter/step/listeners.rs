//! Listening (BPMN 13.4.4 and 13.5): one mechanism for catch events, races, boundary events and event subprocesses.
//!
//! Each trigger that a host waits for is a listener token, owned by the token whose life it shares. Errors,
//! escalations and cancels need no listener, but end up in the same [`Step::fire_trigger`].

use super::{At, Move, Step};
use crate::graph::{Behavior, Cause, NodeId, Trigger};
use crate::interpreter::state::{Leaving, Next, Phase, Purpose, Role};
use crate::interpreter::{Diagnostic, DiagnosticKind, EXHAUSTED, Input, Reason, SchedulingCause, TokenId};

/// One trigger of one node, listening on behalf of `owner`.
#[derive(Clone, Copy)]
pub(in crate::interpreter) struct Catcher {
    pub owner: TokenId,
    pub node: NodeId,
    pub trigger: u32,
}

impl<'a> Step<'a> {
    /// Arms the boundary events of an activity, or the event subprocesses of the scope.
    pub(super) fn arm_catchers(&mut self, at: At) {
        self.graph.node(at.node).catchers.iter().for_each(|&catcher| self.arm(at.token, catcher));
    }

    pub(super) fn arm_race(&mut self, gateway: At) {
        let graph = self.graph;
        graph.node(gateway.node).outgoing.iter().for_each(|&flow| self.arm(gateway.token, graph.edge(flow).target));
        if graph.node(gateway.node).outgoing.is_empty() {
            self.close(gateway.token);
        }
    }

    pub(super) fn arm(&mut self, owner: TokenId, node: NodeId) {
        (0..self.graph.node(node).triggers.len() as u32)
            .for_each(|trigger| self.listen(Catcher { owner, node, trigger }, 0));
    }

    /// The work of a listener has completed.
    pub(super) fn hear(&mut self, listener: At, owner: TokenId, trigger: u32, firings: u32, outcomes: &[&str]) {
        let catcher = Catcher { owner, node: listener.node, trigger };
        self.close(listener.token);
        let Some(heard) = self.trigger(catcher) else { return };
        let triggers = &self.graph.node(catcher.node).triggers;
        let is_partner =
            |other: u32| other == trigger || heard.parallel && triggers[other as usize].start == heard.start;
        let awaits_partner = |child| {
            let token = self.state.tokens.get(child).filter(|token| token.node == catcher.node);
            token.is_some_and(|token| matches!(token.role, Role::Listener(other, _) if is_partner(other)))
        };
        if heard.parallel && self.state.tokens.children(owner).any(awaits_partner) {
            return;
        }
        let firings = firings.saturating_add(1);
        let partners = || (0..triggers.len() as u32).filter(|&other| is_partner(other));
        let can_repeat = |other: u32| matches!(triggers[other as usize].cause, Cause::Work { firings: most, .. } if most.is_none_or(|most| firings < most));
        if self.listens_on(catcher, heard) && !outcomes.contains(&EXHAUSTED) && partners().all(can_repeat) {
            partners().for_each(|trigger| self.listen(Catcher { trigger, ..catcher }, firings));
        }
        self.fire_trigger(catcher, outcomes, None);
    }

    /// The event has occurred. `caught` is the input of the mapping of an error or an escalation.
    pub(super) fn fire_trigger(&mut self, catcher: Catcher, outcomes: &[&str], caught: Option<Input>) {
        let Some(trigger) = self.trigger(catcher) else { return };
        let next = match self.graph.node(catcher.node).behavior {
            Behavior::EventSubProcess(_) => {
                if trigger.interrupting && !matches!(trigger.cause, Cause::Compensation) {
                    self.clear_scope(Reason::ScopeInterrupted, Phase::Interrupted);
                }
                Next::StartBody(catcher.trigger)
            }
            Behavior::Boundary => {
                if trigger.interrupting {
                    let run = self.owner_of(catcher.owner);
                    self.cancel(catcher.owner, Reason::HostInterrupted);
                    // An activity that has an owner is a compensation handler, and the others must still run.
                    run.into_iter().for_each(|run| self.schedule(Move::Compensate(run.token)));
                }
                leaving_with(outcomes)
            }
            _ => return self.pass_catch(catcher, trigger, outcomes),
        };
        let at = self.visit(catcher.node, TokenId::SCOPE);
        match trigger.mapping {
            Some(_) => self.send_errand(at, Purpose::CaughtMapping(catcher.trigger), next, caught),
            None => self.attempt(at, next),
        }
    }

    /// The token at an event-based gateway goes on to `winner`.
    pub(super) fn win_race(&mut self, gateway: At, winner: NodeId) {
        self.cancel_children(gateway.token, Reason::RaceLost);
        let won = Diagnostic::new(DiagnosticKind::RaceWon, winner, gateway.token);
        self.out.diagnostics.push(won);
        if let Some(history) = &mut self.state.history {
            history.consumed.push(won);
        }
        self.close(gateway.token);
        let flow = self.graph.node(gateway.node).outgoing.iter().find(|&&flow| self.graph.edge(flow).target == winner);
        self.out.diagnostics.extend(flow.map(|&flow| Diagnostic::flow_taken(flow)));
    }

    pub(super) fn trigger(&self, catcher: Catcher) -> Option<&'a Trigger> {
        self.graph.node(catcher.node).triggers.get(catcher.trigger as usize)
    }

    fn pass_catch(&mut self, catcher: Catcher, trigger: &Trigger, outcomes: &[&str]) {
        let Some(node) = self.state.tokens.get(catcher.owner).map(|token| token.node) else { return };
        let mut at = At { token: catcher.owner, node };
        if node == catcher.node {
            self.cancel_children(at.token, Reason::TriggerSuperseded);
        } else {
            self.win_race(at, catcher.node);
            at = self.visit(catcher.node, TokenId::SCOPE);
        }
        match trigger.mapping {
            Some(_) => self.send_errand(at, Purpose::CaughtMapping(catcher.trigger), leaving_with(outcomes), None),
            None => self.depart(at, outcomes),
        }
    }

    fn listens_on(&self, catcher: Catcher, trigger: &Trigger) -> bool {
        !trigger.interrupting
            && matches!(self.graph.node(catcher.node).behavior, Behavior::Boundary | Behavior::EventSubProcess(_))
    }

    fn listen(&mut self, catcher: Catcher, firings: u32) {
        if !self.trigger(catcher).is_some_and(|trigger| matches!(trigger.cause, Cause::Work { .. })) {
            return;
        }
        let listener = self.open(catcher.node, catcher.owner, Role::Listener(catcher.trigger, firings));
        match firings {
            0 => self.start_work(listener, SchedulingCause::Listener, None, None),
            _ => self.start_work(listener, SchedulingCause::Rearm, None, Some(Input::Occurrence(firings))),
        }
    }
}

fn leaving_with(outcomes: &[&str]) -> Next {
    Next::Leave(Leaving { outcomes: outcomes.iter().map(|&it| it.to_owned()).collect(), ..Leaving::default() })
}
