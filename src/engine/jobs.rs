//! Tasks on their way to handlers, and results on their way back.
//!
//! ```text
//! open ─┬─ queued ── claimed ─┬─ leased ─┬─ reported ── gone, or an incident
//!       └─────────────────────┘  ↑ renewed└─ failed or lapsed ── queued
//! ```
//!
//! The commit that opens a task also leases it, if the engine has room. An attempt is counted before it is dispatched.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use super::history::{Evidence, InputKind};
use super::input::{Ending, Lease};
use super::listings::Identified;
use super::queues::{Errand, Queue};
use super::receipts::InputDisposition;
use super::residents::{Found, Resident, Slot};
use super::step::{Attempt, Halt};
use super::store::{Queued, Record, keys};
use super::{Engine, TakeSlot, TaskId};
use crate::instance::{IncidentCode, TaskKind, WorkId};
use crate::interpreter::Choice;
use crate::json::write;
use crate::model::{Contract, Retry};
use crate::value::{Object, Value};

/// A task to run, or an envelope to publish, under a lease that the turn's commit holds.
#[derive(Debug)]
pub struct Dispatch {
    /// The key of the leased record.
    pub key: String,
    /// The lease's fence.
    pub fence: Rc<str>,
    /// The record's place in its queue, which counts this attempt.
    pub queued: Queued,
    /// The task or the envelope, as JSON.
    pub subject: String,
    /// Every variable that a task can see.
    pub variables: Object,
}

/// What a handler is told of its task: its id, instance, element, type, headers, loop index, script and options.
#[derive(Serialize, Tsify)]
struct JobData<'a>(
    #[tsify(type = "string")] TaskId,
    &'a str,
    &'a str,
    &'a str,
    #[tsify(type = "Record<string, string>")] &'a BTreeMap<String, String>,
    Option<u32>,
    Option<&'a str>,
    Option<&'a [Choice]>,
    #[tsify(type = "OperationData | null")] Option<OperationData<'a>>,
);

/// What a process written as code adds to a job.
#[derive(Serialize, Tsify)]
struct OperationData<'a> {
    operation: &'a Contract,
    retry: Option<&'a Retry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Json")]
    input: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | number")]
    subject: Option<&'a Value>,
}

impl<'a> JobData<'a> {
    fn of(resident: &'a Resident, work: WorkId) -> Option<Self> {
        let Identified { id, instance_id, view } = resident.task(work)?;
        Some(Self(
            id,
            instance_id,
            view.element_id,
            view.task_type,
            view.headers,
            view.loop_index,
            view.script,
            view.options,
            view.operation.map(|operation| OperationData {
                operation,
                retry: view.retry,
                input: view.input,
                subject: view.subject,
            }),
        ))
    }
}

/// Something that may be dispatched when the turn ends, unless a later input closes it.
#[derive(Debug)]
pub(super) struct Offer {
    pub slot: Slot,
    /// `None` for the instance's oldest envelope.
    pub work: Option<WorkId>,
    /// Its record, if it has been claimed.
    claimed: Option<Record>,
}

impl Engine {
    pub(super) fn offer(&mut self, slot: Slot, work: Option<WorkId>) {
        self.turn.offers.push(Offer { slot, work, claimed: None });
    }

    /// A task is no longer open, so nobody should go on with it.
    pub(super) fn withdraw(&mut self, slot: Slot, work: WorkId) {
        let key = keys::job(&self.residents[slot].head.id, work);
        self.turn.outcome.withdrawn.push(key.clone());
        self.ledger.delete(key);
    }

    pub(super) fn take_claimed(&mut self, slot: Slot, work: Option<WorkId>, record: Record) -> Attempt {
        match work {
            Some(work) if self.has_stopped(slot, work) => return Ok(()),
            Some(_) => self.catch_up(slot)?,
            None => self.oldest_envelope(slot).map(|json| self.count_bytes(json.len()))?,
        }
        self.turn.offers.push(Offer { slot, work, claimed: Some(record) });
        Ok(())
    }

    pub(super) fn settle_offers(&mut self, take_slot: &mut TakeSlot) {
        let mut offers = std::mem::take(&mut self.turn.offers);
        drop_repeats(&mut offers);
        for offer in offers {
            if self.residents.is_current(offer.slot) {
                self.settle_offer(offer, take_slot);
            }
        }
    }

    fn settle_offer(&mut self, Offer { slot, work, claimed }: Offer, take_slot: &mut TakeSlot) {
        let id = self.residents[slot].head.id.clone();
        let key = work.map_or_else(|| keys::outbox(&id), |work| keys::job(&id, work));
        let is_parked = work.is_some() && self.residents[slot].is_paused();
        if work.is_some_and(|work| !self.residents[slot].is_open_task(work)) {
            return claimed.into_iter().for_each(|_| self.ledger.delete(key.clone()));
        }
        if let Some((record, queued)) = claimed.and_then(|record| Some((record.clone(), record.queued?))) {
            if !is_parked {
                return self.dispatch(slot, work, key, record.version, queued);
            }
            // The head changes too, so that this and a command to continue cannot both commit unaware of the other.
            self.residents[slot].has_changed = true;
            return self.park(&key, record, queued);
        }
        let Some(mut queued) = self.queue_for(slot, work) else { return };
        let is_at_hand = work.is_some() || self.oldest_envelope(slot).is_ok();
        if is_parked {
            queued = queued.parked();
        } else if is_at_hand && take_slot(self, &queued.queue) {
            let due = queued.due.saturating_add(self.settings.lease_ms);
            queued = Queued { due, attempts: 1, leased: true, ..queued };
            self.dispatch(slot, work, key.clone(), self.ledger.version.clone(), queued.clone());
        }
        let errand = work.map_or_else(|| Errand::Outbox(id.clone(), None), |work| Errand::Job(id.clone(), work, None));
        self.enqueue(key, &errand, queued);
    }

    /// `None` for a task that waits for a person.
    fn queue_for(&mut self, slot: Slot, work: Option<WorkId>) -> Option<Queued> {
        let (now, rank) = (self.runtime.now, self.next_stamp());
        let Some(work) = work else { return Some(Queue::Outbox.at(now, rank)) };
        let resident = &self.residents[slot];
        let task = resident.instance.task(resident.library(), work)?;
        let is_served = task.is_automatic()
            || task.kind == TaskKind::Decision
            || self.settings.handler_of(task.task_type, false).is_some()
            || self.settings.is_served_elsewhere(task.task_type, false);
        is_served.then(|| Queue::Task(task.task_type, task.is_automatic()).at(now, rank))
    }

    fn dispatch(&mut self, slot: Slot, work: Option<WorkId>, key: String, fence: Rc<str>, queued: Queued) {
        let (subject, variables) = match work {
            Some(work) => (
                write(&JobData::of(&self.residents[slot], work)),
                self.residents[slot].instance.variables_at(self.residents[slot].library(), work),
            ),
            None => (self.oldest_envelope(slot).unwrap_or_default(), Object::new()),
        };
        self.ledger.add_bytes(subject.len());
        let awaited = &mut self.residents[slot].awaited;
        (awaited.jobs, awaited.until) = (awaited.jobs + u32::from(work.is_some()), queued.due);
        self.turn.outcome.dispatches.push(Dispatch { key, fence, queued, subject, variables });
    }

    /// Takes what came of one attempt at a job. It counts only under the fence of the latest lease.
    pub(super) fn report(&mut self, task: &TaskId, fence: &str, ending: &Ending, variables: &Object) -> Attempt {
        let key = keys::job(&task.instance, task.work);
        let is_hopeful = self.turn.is_hopeful && !matches!(ending, Ending::Failed { .. });
        let slot = match self.find(&task.instance, is_hopeful)? {
            Found::Open(slot) if self.residents[slot].head.birth == task.birth => slot,
            Found::Damaged(error) => return Err(Halt::Refused(error)),
            _ => return Ok(()),
        };
        self.catch_up(slot)?;
        let is_open = self.residents[slot].is_open_task(task.work);
        let mut queued = None;
        let is_trusted = is_open && is_hopeful && !self.ledger.knows(&key);
        if is_trusted {
            self.ledger.expect(&key, Some(fence.into()));
        } else {
            queued = self.leased(&Lease { key: key.clone(), fence: fence.to_owned() })?.map(|(_, queued)| queued);
        }
        let awaited = &mut self.residents[slot].awaited;
        awaited.jobs = awaited.jobs.saturating_sub(1);
        if !is_trusted && (!is_open || queued.is_none()) {
            let disposition = if is_open { InputDisposition::Stale } else { self.why_closed(slot, task.work) };
            self.witness(slot, Evidence::of(ending.kind()).at(task.work).with(disposition));
            // One whose lease was lost says nothing of the attempt that a cancellation waits for.
            if queued.is_some() {
                self.has_stopped(slot, task.work);
            }
            return Ok(());
        }
        let reason = match (ending, queued) {
            (&Ending::Failed { ref reason, retry_at: Some(due) }, Some(queued)) => {
                self.witness(slot, Evidence::of(InputKind::Failure).at(task.work));
                let errand = Errand::Job(task.instance.clone(), task.work, Some(reason.clone()));
                self.enqueue(key, &errand, Queued { due, leased: false, ..queued });
                return Ok(());
            }
            // A result that cannot be used is an incident at once: doing the task again would only repeat its effects.
            _ => match self.end_task(slot, task.work, ending, variables) {
                Ok(()) => return Ok(()),
                Err(refusal) => refusal.message,
            },
        };
        self.fail_task(slot, task.work, &reason);
        Ok(())
    }

    pub(super) fn fail_task(&mut self, slot: Slot, work: WorkId, reason: &str) {
        self.witness(slot, Evidence::of(InputKind::Failure).at(work));
        let predicate = format!("failed in its handler. {reason}");
        self.tell(slot, |activation| activation.hold(work, IncidentCode::HandlerFailed, &predicate));
    }
}

/// A task that has had an incident and been resolved within one turn is offered again, and only that offer counts.
fn drop_repeats(offers: &mut Vec<Offer>) {
    if offers.len() > 1 {
        let mut later = BTreeSet::<(u64, u64)>::new();
        offers.reverse();
        offers.retain(|offer| later.insert((offer.slot.into(), offer.work.unwrap_or(WorkId::ROOT).into())));
        offers.reverse();
    }
}
