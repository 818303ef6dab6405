//! The life of an activity (BPMN 13.3.2).
//!
//! Its boundary events are armed before its work starts, and disarmed when it completes. A loop runs inside that, so
//! a boundary event belongs to the activity as a whole.

use super::{At, Step};
use crate::graph::Repetition;
use crate::interpreter::state::{Next, Role};
use crate::interpreter::{CANCELLED, Handle, Input, Iteration, Reason, SchedulingCause, TokenId};
use crate::value::Object;

impl Step<'_> {
    /// A compensation handler starts with the iteration and the locals of the completion that it undoes.
    pub(super) fn begin_activity(&mut self, at: At, undone: Option<Iteration>, locals: Object) {
        self.arm_catchers(at);
        match self.graph.node(at.node).repetition() {
            Some(Repetition::MultiInstance(_)) => self.attempt(at, Next::OpenLoop(None)),
            Some(Repetition::Standard(settings)) => self.open_standard_loop(at, settings),
            None => {
                let is_handler = self.state.tokens.get(at.token).is_some_and(|token| token.owner != TokenId::SCOPE);
                self.work(
                    at,
                    if is_handler { SchedulingCause::Compensation } else { SchedulingCause::Token },
                    undone,
                    (!locals.is_empty()).then_some(Input::Undone(locals)),
                );
            }
        }
    }

    /// Starts an event subprocess at the start event of its trigger.
    pub(super) fn start_body(&mut self, at: At, trigger: u32) {
        let start = self.graph.node(at.node).triggers.get(trigger as usize).and_then(|trigger| trigger.start);
        self.work(at, SchedulingCause::EventSubprocess, None, start.map(Input::StartElement));
    }

    pub(super) fn complete_activity(&mut self, at: At, outcomes: &[&str], handle: &Handle, locals: &Object) {
        self.set_role(at, Role::Visit);
        let is_cancelled = self.is_cancelled_transaction(at, outcomes.iter().copied());
        if is_cancelled && self.catch_cancel(at) {
            return;
        }
        if !is_cancelled {
            self.log_compensable(at.node, None, Some(handle), locals);
        }
        self.cancel_children(at.token, Reason::HostCompleted);
        self.depart(at, outcomes);
    }

    pub(super) fn is_cancelled_transaction<'o>(&self, at: At, mut outcomes: impl Iterator<Item = &'o str>) -> bool {
        self.graph.node(at.node).activity().is_some_and(|it| it.is_transaction) && outcomes.any(|it| it == CANCELLED)
    }

    fn work(&mut self, at: At, cause: SchedulingCause, iteration: Option<Iteration>, input: Option<Input>) {
        self.set_role(at, Role::Working);
        self.start_work(at, cause, iteration, input);
    }

    fn set_role(&mut self, at: At, role: Role) {
        if let Some(current @ (Role::Visit | Role::Working)) = self.state.tokens.role_mut(at.token) {
            *current = role;
        }
    }
}
