//! Timers. An instance is queued once, for the timer that is due first, and fires all that are due before any input.

use super::Engine;
use super::history::{Evidence, InputKind};
use super::queues::{Errand, Queue};
use super::residents::Slot;
use super::step::{Agenda, Attempt, Halt, Step};
use super::store::keys;
use crate::instance::{IncidentCode, Status, WorkId};
use crate::time::Instant;
use crate::value::Object;

/// An engine that is later than this was not just busy, but down.
const PATIENCE_MILLIS: i64 = 10_000;
/// The incidents of many more timers than this would themselves be too much for one commit.
const HELD_AT_ONCE: u32 = 100_000;

impl Engine {
    /// Halts the step at hand until the instance has had every timer that is due, so no input beats a deadline.
    pub(super) fn catch_up(&mut self, slot: Slot) -> Attempt {
        let is_catching_up = |agenda: &Agenda| matches!(agenda.mail.back(), Some(Step::CatchUp(it)) if *it == slot);
        if self.due_timer(slot).is_none() || self.turn.agendas.iter().any(is_catching_up) {
            return Ok(());
        }
        self.turn.agendas.push(Agenda::of(Step::CatchUp(slot)));
        Err(Halt::Again)
    }

    /// The alarm of an instance has been claimed. It is set again when the turn ends, for whatever is left.
    pub(super) fn ring(&mut self, slot: Slot) {
        self.residents[slot].listings.alarm = None;
        self.turn.agendas.push(Agenda { is_unhurried: true, ..Agenda::of(Step::CatchUp(slot)) });
    }

    /// Fires one timer, and comes back for the next once all that follows from it is at rest.
    pub(super) fn fire_due_timer(&mut self, slot: Slot) -> Attempt {
        let is_put_off = self.agenda().is_unhurried && self.is_turn_full();
        let Some(work) = self.due_timer(slot).filter(|_| !is_put_off) else { return Ok(()) };
        self.agenda().mail.push_back(Step::CatchUp(slot));
        self.turn.agendas.push(Agenda::default());
        self.renew_budget();
        self.witness(slot, Evidence::of(InputKind::Timer).at(work));
        self.tell(slot, |activation| activation.wake([work], &Object::new()));
        Ok(())
    }

    /// The timers that are due could not fire, and nothing says which was at fault.
    pub(super) fn hold_due_timers(&mut self, slot: Slot, reason: &str) {
        self.residents[slot].listings.alarm = None;
        let predicate = format!("could not fire. {reason}");
        for _ in 0..HELD_AT_ONCE {
            let Some(work) = self.due_timer(slot) else { break };
            self.tell(slot, |activation| activation.hold(work, IncidentCode::LimitExceeded, &predicate));
        }
    }

    /// The points of cycles up to this time were missed.
    pub(super) fn missed_until(&self) -> Instant {
        self.opened_at.max(Instant::from_millis(self.runtime.now.millis() - PATIENCE_MILLIS))
    }

    pub(super) fn set_alarm(&mut self, slot: Slot) {
        let resident = &mut self.residents[slot];
        let alarm = resident.listings.next_alarm(resident.instance.status());
        if resident.listings.alarm.replace(alarm) == Some(alarm) {
            return;
        }
        let (id, bytes) = (resident.head.id.clone(), resident.layout.bytes());
        match alarm {
            Some((due, rank)) => {
                self.enqueue(keys::alarm(&id), &Errand::Alarm(id), Queue::Engine.at(due, rank).reading(bytes))
            }
            None => self.ledger.delete(keys::alarm(&id)),
        }
    }

    fn due_timer(&self, slot: Slot) -> Option<WorkId> {
        let resident = &self.residents[slot];
        let (due, work, _) = resident.listings.next_timer()?;
        // One that this turn has armed and is due already is a cut, which waits for the turn to be committed.
        (!resident.listings.is_unsaved(work)
            && due <= self.runtime.now
            && resident.instance.status() == Status::Running)
            .then_some(work)
    }
}
