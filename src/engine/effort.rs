//! How much one input and one turn may do. A model that runs away must not take the memory or the thread with it.

use super::Engine;
use super::residents::Slot;
use crate::expr::Budget;
use crate::instance::{IncidentCode, Sending, WorkId};
use crate::limits::{CHECKPOINT_BYTES, COMMIT_BYTES, VISITS_WITHOUT_WAITING};
use crate::value::Object;
use crate::{Error, ErrorCode};

/// What a throw counts as. It is less than each member of a multi-instance activity brings, so only a loop runs out.
const VISITS_PER_THROW: u64 = 10;
/// What storing a new instance counts as, so that instances which start each other soon run out of steps.
const VISITS_PER_INSTANCE: u64 = 100;
/// The variables that either of them carries are stored too.
const BYTES_PER_VISIT: usize = 128;
/// A turn that has done this much leaves the inputs and timers that it has not begun to the next.
const UNITS_PER_TURN: u64 = VISITS_WITHOUT_WAITING as u64 / 4 * Budget::VISIT;

impl Engine {
    /// An input or a timer begins, with all the steps that one may take.
    pub(super) fn renew_budget(&mut self) {
        self.turn.spent += self.runtime.budget.spent();
        self.runtime.renew();
    }

    pub(super) fn is_turn_full(&self) -> bool {
        self.turn.spent + self.runtime.budget.spent() > UNITS_PER_TURN
    }

    /// Fills the turn, but takes nothing from the input at hand.
    pub(super) fn count_visits(&mut self, visits: usize) {
        self.turn.spent += visits as u64 * Budget::VISIT;
    }

    pub(super) fn count_bytes(&mut self, bytes: usize) {
        self.count_visits(bytes / BYTES_PER_VISIT);
    }

    pub(super) fn charge_for_instance(&mut self, variables: &Object) {
        self.charge(VISITS_PER_INSTANCE, variables);
    }

    pub(super) fn charge_for_throw(&mut self, sending: &Sending) {
        match sending {
            Sending::Message { variables, .. }
            | Sending::Signal { variables, .. }
            | Sending::Direct { variables, .. }
            | Sending::Start { variables, .. } => self.charge(VISITS_PER_THROW, variables),
            Sending::Reply { answer, .. } => self.charge(VISITS_PER_THROW, &answer.to_variables()),
        }
    }

    /// The members of a wide activity have all thrown before the first is charged. So once the steps have run out, a
    /// throw that has not gone gets an incident, unless it has no token left to hold. Says whether this one has.
    pub(super) fn hold_if_spent(&mut self, slot: Slot, work: WorkId) -> bool {
        let resident = &self.residents[slot];
        let is_held =
            self.runtime.budget.is_spent() && resident.instance.element_of(resident.library(), work).is_some();
        if is_held {
            let predicate = format!("would send past the limit of {VISITS_WITHOUT_WAITING} steps without waiting.");
            self.tell(slot, |activation| activation.hold(work, IncidentCode::LimitExceeded, &predicate));
        }
        is_held
    }

    pub(super) fn check_commit_size(&self) -> Result<(), Error> {
        if self.ledger.is_overfull() {
            let message =
                format!("What follows from it is past the limit of {} MiB in one commit.", COMMIT_BYTES >> 20);
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
        Ok(())
    }

    fn charge(&mut self, visits: u64, variables: &Object) {
        self.runtime.budget.spend((visits + (bytes_of(variables) / BYTES_PER_VISIT) as u64) * Budget::VISIT);
    }
}

/// Roughly, as JSON.
pub(super) fn bytes_of(variables: &Object) -> usize {
    CHECKPOINT_BYTES - variables.room_after(CHECKPOINT_BYTES).unwrap_or(0)
}
