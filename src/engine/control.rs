//! Pause, continue, restart, cancel, terminate, migrate and move. Each applies between activations, and leaves a receipt.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::history::{Evidence, InputKind};
use super::migration::MigrationPlan;
use super::queues::{Errand, Queue};
use super::receipts::InputDisposition;
use super::residents::{Resident, Slot};
use super::step::{Attempt, Halt, Step};
use super::store::keys::{self, Key};
use super::store::{Queued, Record};
use super::{Engine, Id};
use crate::instance::{Status, WorkId};
use crate::routing::Address;
use crate::time::Instant;
use crate::{Error, ErrorCode};

/// One command to an instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ControlCommand {
    #[tsify(type = "string")]
    instance_id: Id,
    action: ControlAction,
    idempotency_key: Option<String>,
    expected_attempt: Option<u32>,
    expected_revision: Option<u32>,
    reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    migration: Option<MigrationPlan>,
    /// The element to leave, the iteration that it is in, and the element to start at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    movement: Option<(String, Option<u32>, String)>,
}

/// What an operator can do to an instance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum ControlAction {
    Pause,
    Continue,
    Restart,
    Cancel,
    Terminate,
    Migrate,
    Move,
}

/// What a command came to. An exact retry gets the same.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(super) struct ControlReceipt {
    #[tsify(type = "string")]
    instance_id: Id,
    action: ControlAction,
    /// False if the instance already was as the command would have made it, and for a dry run.
    applied: bool,
    /// The instance's status, attempt and control revision once the command had applied.
    status: Status,
    attempt: u32,
    revision: u32,
    at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    at: Instant,
    command: ControlCommand,
    receipt: ControlReceipt,
}

impl Engine {
    pub(super) fn control(&mut self, command: &ControlCommand) -> Attempt<ControlReceipt> {
        let ControlCommand { instance_id, action, idempotency_key, reason, .. } = command.clone();
        let key = idempotency_key.as_ref().map(|key| keys::commands(&instance_id).text(key));
        let earlier = key.as_ref().map_or(Ok(None), |key| self.ledger.read::<Kept>(key));
        let slot = self.open(&instance_id)?;
        match earlier? {
            Some(earlier) if earlier.command == *command => return Ok(earlier.receipt),
            Some(_) => {
                return Err(conflict(format!(
                    "The key {:?} has been used for another command.",
                    idempotency_key.unwrap_or_default()
                )));
            }
            None => {}
        }
        let applied = changes(&self.residents[slot], command)? && self.apply(slot, command)?;
        if applied {
            self.residents[slot].head.control.revision += 1;
            self.release_held(slot);
        }
        let (Resident { head, instance, .. }, at) = (&self.residents[slot], self.runtime.now);
        let (status, attempt, revision) = (instance.status(), head.attempt(), head.control.revision);
        let receipt =
            ControlReceipt { instance_id, action, applied, status, attempt, revision, at: at.to_string(), reason };
        if let Some(key) = key.filter(|_| !command.migration.as_ref().is_some_and(|plan| plan.dry_run)) {
            self.ledger.put(key, &Kept { at, command: command.clone(), receipt: receipt.clone() });
        }
        Ok(receipt)
    }

    /// A job of an instance that is being cancelled has returned or lost its lease. Says whether it was such a job.
    pub(super) fn has_stopped(&mut self, slot: Slot, work: WorkId) -> bool {
        let resident = &mut self.residents[slot];
        let Some(position) = resident.head.control.stopping.iter().position(|&it| it == work) else { return false };
        resident.head.control.stopping.remove(position);
        resident.has_changed = true;
        self.ledger.delete(keys::job(&resident.head.id, work));
        self.wind_up_if_stopped(slot);
        true
    }

    /// Says whether it has changed anything.
    fn apply(&mut self, slot: Slot, command: &ControlCommand) -> Attempt<bool> {
        let evidence =
            |kind| Evidence::of(kind).named(command.idempotency_key.as_deref()).because(command.reason.clone());
        match command.action {
            ControlAction::Pause => {
                self.witness(slot, evidence(InputKind::Pause));
                self.tell(slot, |activation| activation.pause());
            }
            ControlAction::Continue => {
                self.witness(slot, evidence(InputKind::Continue));
                self.residents[slot].continued_at = Some(self.runtime.now);
                self.tell(slot, |activation| activation.unpause());
                self.agenda().mail.extend([Step::Unpark(slot), Step::CatchUp(slot)]);
            }
            ControlAction::Restart => self.restart(slot, evidence(InputKind::Restart))?,
            ControlAction::Cancel => self.cancel(slot, evidence(InputKind::Cancel))?,
            ControlAction::Terminate => {
                self.witness(slot, evidence(InputKind::Terminate));
                self.terminate(slot);
            }
            ControlAction::Migrate => {
                return self.migrate(
                    slot,
                    &command.migration.clone().unwrap_or_default(),
                    evidence(InputKind::Migrate),
                );
            }
            ControlAction::Move => {
                let (from, loop_index, to) = command.movement.clone().unwrap_or_default();
                self.tell(slot, |activation| activation.move_token(&from, loop_index, &to))?;
                self.witness(slot, evidence(InputKind::Move));
            }
        }
        Ok(true)
    }

    /// Running jobs keep their leases, in the engine's own queue. So it learns when each has returned or has lapsed.
    fn cancel(&mut self, slot: Slot, evidence: Evidence) -> Attempt {
        let mut running = Vec::new();
        for (key, record) in self.ledger.list(&keys::errands(&self.residents[slot].head.id), None, u32::MAX)? {
            let Ok(Errand::Job(_, work, _)) = record.read(&key) else { continue };
            self.ledger.get(&key)?;
            let is_offered = self.turn.offers.iter().any(|offer| (offer.slot, offer.work) == (slot, Some(work)));
            let is_running = |it: &Queued| it.leased && it.due > self.runtime.now.millis() && !is_offered;
            running.extend(record.queued.clone().filter(is_running).map(|queued| (key, record, queued, work)));
        }
        self.tell(slot, |activation| activation.cancel())?;
        self.witness(slot, evidence);
        // A cancellation handler that had begun already goes on.
        running.retain(|&(.., work)| !self.residents[slot].is_open_task(work));
        for (key, record, queued, work) in running {
            let queued = Queued { queue: Queue::Engine.name(), ..queued };
            self.ledger.put_record(key, Record { queued: Some(queued), ..record });
            self.residents[slot].head.control.stopping.push(work);
        }
        self.wind_up_if_stopped(slot);
        Ok(())
    }

    fn wind_up_if_stopped(&mut self, slot: Slot) {
        if self.residents[slot].head.control.stopping.is_empty() {
            self.tell(slot, |activation| activation.wind_up());
        }
    }

    fn terminate(&mut self, slot: Slot) {
        for work in std::mem::take(&mut self.residents[slot].head.control.stopping) {
            self.withdraw(slot, work);
        }
        if !self.residents[slot].instance.status().has_ended() {
            self.tell(slot, |activation| activation.terminate());
        }
    }

    fn restart(&mut self, slot: Slot, evidence: Evidence) -> Attempt {
        let id = self.residents[slot].head.id.clone();
        let (origin, conversation) = (self.origin(slot), self.conversation_of(&id));
        let (origin, letters) = (origin?, self.letters_of(&conversation?.unwrap_or_else(|| id.clone()))?);
        origin.trigger_in(self.residents[slot].root())?;
        // The caller of a detached child goes on waiting, for the new attempt.
        self.residents[slot].instance.parent_mut().take();
        self.terminate(slot);
        self.record_activation(slot);
        self.unlist_instance(slot);
        self.empty_inbox(slot, InputDisposition::Stale);
        for letter in letters.iter().filter(|it| matches!(&it.address, Address::Keyed(_, key, _) if *key == id)) {
            self.give_up_on(letter, InputDisposition::Stale);
        }
        let head = &mut self.residents[slot].head;
        (head.control.restarts, head.control.stale_until) = (head.control.restarts + 1, head.sequence);
        self.clear_parts(slot);
        self.witness(slot, evidence);
        Ok(self.begin_attempt(slot, origin)?)
    }
}

/// Whether a command has anything to do. It is refused if the instance is not as it expects, or is past it.
fn changes(Resident { head, instance, .. }: &Resident, command: &ControlCommand) -> Attempt<bool> {
    let fences = [
        ("attempt", command.expected_attempt, head.attempt()),
        ("control revision", command.expected_revision, head.control.revision),
    ];
    for (noun, expected, actual) in fences {
        if let Some(expected) = expected.filter(|&expected| expected != actual) {
            return Err(conflict(format!("The instance {:?} is at {noun} {actual}, not {expected}.", head.id)));
        }
    }
    let is_barred = command.action == ControlAction::Migrate
        || command.action == ControlAction::Move && !head.control.stopping.is_empty();
    if is_barred && instance.is_cancelling() {
        return Err(conflict(format!("The instance {:?} is being cancelled.", head.id)));
    }
    match (command.action, instance.status()) {
        (ControlAction::Restart | ControlAction::Migrate, _) => Ok(true),
        (ControlAction::Pause, Status::Paused)
        | (ControlAction::Continue, Status::Running)
        | (ControlAction::Cancel, Status::Cancelled)
        | (ControlAction::Terminate, Status::Terminated) => Ok(false),
        (_, status) if status.has_ended() => {
            Err(conflict(format!("The instance {:?} has already ended, as {}.", head.id, status.name())))
        }
        (action, _) => Ok(action != ControlAction::Cancel || !instance.is_cancelling()),
    }
}

fn conflict(message: String) -> Halt {
    Error::new(ErrorCode::Conflict, message).into()
}
