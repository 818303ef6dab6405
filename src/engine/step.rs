//! The steps of a turn.
//!
//! A step reads first and changes after. One that must wait, for the store or for another step, has therefore changed
//! nothing, and is simply taken again.

use std::collections::VecDeque;
use std::sync::Arc;

use super::residents::Slot;
use super::{Engine, Id, Input, TaskId};
use crate::Error;
use crate::instance::{Sending, WorkId};
use crate::routing::Address;
use crate::value::Object;

/// Why a step has not been taken.
#[derive(Debug)]
pub(super) enum Halt {
    /// It has asked for what it needs first.
    Again,
    Refused(Box<Error>),
}

pub(super) type Attempt<T = ()> = Result<T, Halt>;

impl From<Error> for Halt {
    #[inline(never)]
    fn from(error: Error) -> Self {
        Self::Refused(Box::new(error))
    }
}

#[derive(Debug)]
pub(super) enum Step {
    Input(Input, Object),
    /// Fire the timers of an instance that are due.
    CatchUp(Slot),
    Send(Slot, WorkId, Box<Sending>),
    Deliver(Slot, Address<Id>, Object),
    /// What some work sent has gone, so its token moves on.
    Acknowledge(Slot, WorkId),
    /// A signal has reached the last of a large audience.
    Relayed(TaskId),
    Hear(Id, Option<Arc<str>>, Object),
    Trigger(usize, Object),
    Join(Id, Id),
    /// These message catches were armed together, and messages may be waiting for them.
    Collect(Slot, Vec<WorkId>),
    Take(Slot, WorkId),
    Unpark(Slot),
    Trim(Slot),
}

/// What follows from one input. One that must let timers fire first waits under a further agenda.
#[derive(Debug, Default)]
pub(super) struct Agenda {
    /// The rest of the step at hand.
    pub next: VecDeque<Step>,
    /// What instances have asked of each other.
    pub mail: VecDeque<Step>,
    /// Something has taken what is being sent.
    pub is_received: bool,
    /// It fires timers that no input waits for, so a full turn may leave the rest to the next.
    pub is_unhurried: bool,
}

impl Agenda {
    pub fn of(step: Step) -> Self {
        Self { next: [step].into(), ..Self::default() }
    }
}

impl Engine {
    /// Takes steps until every input has come to rest, the turn is full, or the store must be read. An error ends the turn.
    pub(super) fn take_steps(&mut self) -> Result<(), Error> {
        while self.ledger.wanted().len() == 0 {
            self.check_commit_size()?;
            let Some(agenda) = self.turn.agendas.last_mut() else {
                if self.is_turn_full() {
                    break;
                }
                let Some((input, variables)) = self.turn.inputs.pop_front() else { break };
                self.renew_budget();
                self.turn.agendas.push(Agenda::of(Step::Input(input, variables)));
                continue;
            };
            let Some(step) = agenda.next.pop_front().or_else(|| agenda.mail.pop_front()) else {
                self.turn.agendas.pop();
                continue;
            };
            let depth = self.turn.agendas.len() - 1;
            match (self.take(&step), &step) {
                (Ok(()), _) => {}
                (Err(Halt::Again), _) => self.turn.agendas[depth].next.push_front(step),
                (Err(Halt::Refused(error)), Step::Input(input, _)) => {
                    if !matches!(input, Input::Query(_)) {
                        self.ledger.confirm();
                    }
                    self.turn.outcome.answers.push(Err(*error));
                }
                (Err(Halt::Refused(error)), _) => return Err(*error),
            }
        }
        Ok(())
    }

    /// The agenda of the step at hand.
    pub(super) fn agenda(&mut self) -> &mut Agenda {
        if self.turn.agendas.is_empty() {
            self.turn.agendas.push(Agenda::default());
        }
        let last = self.turn.agendas.len() - 1;
        &mut self.turn.agendas[last]
    }

    /// Has `steps` taken, in order, before anything else on the agenda.
    pub(super) fn then(&mut self, steps: Vec<Step>) {
        steps.into_iter().rev().for_each(|step| self.agenda().next.push_front(step));
    }

    fn take(&mut self, step: &Step) -> Attempt {
        match *step {
            Step::Input(ref input, ref variables) => {
                let answer = self.accept(input, variables)?;
                self.count_bytes(answer.len());
                self.turn.outcome.answers.push(Ok(answer));
                Ok(())
            }
            Step::CatchUp(slot) => self.fire_due_timer(slot),
            Step::Send(slot, work, ref sending) => self.send(slot, work, sending),
            Step::Deliver(slot, ref address, ref variables) => self.deliver_thrown(slot, address, variables),
            Step::Acknowledge(slot, work) => self.acknowledge(slot, work),
            Step::Relayed(ref sender) => self.relayed(sender),
            Step::Hear(ref id, ref name, ref variables) => self.hear(id, name, variables),
            Step::Trigger(listener, ref variables) => self.trigger(listener, variables).map(drop),
            Step::Join(ref one, ref other) => self.join(one, other),
            Step::Collect(slot, ref catches) => self.collect(slot, catches),
            Step::Take(slot, work) => self.take_waiting_message(slot, work),
            Step::Unpark(slot) => self.unpark(slot),
            Step::Trim(slot) => self.trim(slot),
        }
    }
}
