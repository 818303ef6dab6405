//! Asking the host for work, and the order in which it hears of it.

use super::{At, Step};
use crate::interpreter::state::{Errand, Next, Purpose, Role};
use crate::interpreter::{Command, Input, Iteration, SchedulingCause, Signal, StartWork, TokenId};

impl Step<'_> {
    /// Asks for the work that the token's role says it waits for.
    pub(super) fn start_work(
        &mut self,
        at: At,
        cause: SchedulingCause,
        iteration: Option<Iteration>,
        input: Option<Input>,
    ) {
        let Some(binding) = self.state.tokens.get(at.token).and_then(|token| token.binding(self.graph)) else { return };
        let work = StartWork { binding, node: at.node, token: at.token, cause, iteration, input: input.map(Box::new) };
        self.out.commands.push(Command::StartWork(work));
    }

    /// Has `owner` wait for some work, and then take the step `next`.
    pub(super) fn send_errand(&mut self, owner: At, purpose: Purpose, next: Next, input: Option<Input>) {
        self.open_errand(owner, purpose, next, input);
    }

    /// Like [`send_errand`](Self::send_errand), and gives the token that waits for the work.
    pub(super) fn open_errand(&mut self, owner: At, purpose: Purpose, next: Next, input: Option<Input>) -> TokenId {
        let cause = match purpose {
            Purpose::Incident => SchedulingCause::Incident,
            Purpose::AwaitCompensation | Purpose::Release => SchedulingCause::Compensation,
            _ => SchedulingCause::Token,
        };
        self.has_thrown |= matches!(purpose, Purpose::Send(_));
        let errand = self.open(owner.node, owner.token, Role::Errand(Box::new(Errand { purpose, next })));
        self.start_work(errand, cause, None, input);
        errand.token
    }

    /// Drops the work that this step also cancelled, and puts throws last so that every catch is armed before them.
    pub(super) fn order_commands(&mut self) {
        let tokens = &self.state.tokens;
        if self.has_withdrawn {
            self.out.commands.retain(|command| match command {
                Command::StartWork(StartWork { token, .. })
                | Command::SignalEnclosingScope(Signal::Compensate { waiting: token, .. }) => {
                    tokens.get(*token).is_some()
                }
                _ => true,
            });
        }
        if self.has_thrown {
            let is_throw = |command: &mut Command| {
                let Command::StartWork(work) = command else { return false };
                let role = tokens.get(work.token).map(|token| &token.role);
                matches!(role, Some(Role::Errand(errand)) if matches!(errand.purpose, Purpose::Send(_)))
            };
            let throws: Vec<_> = self.out.commands.extract_if(.., is_throw).collect();
            self.out.commands.extend(throws);
        }
    }
}
