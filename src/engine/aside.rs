//! Instances that cannot be read. Nothing of one is changed or lost, and it goes on by itself once it can be read.

use serde::Serialize;

use super::queues::{Errand, Queue};
use super::residents::Slot;
use super::step::Step;
use super::store::keys::{self, Key};
use super::{Engine, Id};
use crate::instance::{IncidentCode, Subscription};
use crate::{Error, ErrorCode};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed<'a> {
    id: &'a str,
    instance_id: &'a str,
    code: IncidentCode,
    message: &'a str,
    raised_at: String,
}

impl Engine {
    /// Leaves the checkpoint as it is, and lists the instance among the incidents.
    pub(super) fn set_aside(&mut self, id: &Id, cause: &Error, is_known: bool) -> Error {
        let error = Error::new(ErrorCode::InvalidState, format!("The instance {id:?} is set aside. {cause}"));
        if self.turn.damaged.insert(id.clone()) && !is_known {
            let (code, raised_at) = (IncidentCode::InstanceDamaged, self.runtime.now.to_string());
            self.ledger.put(listing(id), &Listed { id, instance_id: id, code, message: &error.message, raised_at });
            self.ledger.put(keys::aside(id), &cause.message);
            self.turn.outcome.warnings.push(error.clone());
            self.observe_incident(None, code);
        }
        error
    }

    /// Queues what an instance that is set aside must not miss. It is parked with the instance's other errands.
    pub(super) fn keep_for_damaged(&mut self, id: &str, errand: &Errand) {
        let (key, rank) = (keys::missed(id).text(&self.new_id()), self.next_stamp());
        self.enqueue(key, errand, Queue::Engine.at(self.runtime.now, rank));
    }

    /// An instance that was set aside can be read again, and catches up on what has waited for it.
    pub(super) fn take_back(&mut self, slot: Slot) {
        let resident = &mut self.residents[slot];
        let waits = resident.instance.subscriptions(resident.library());
        let catches = waits.filter(|(_, it)| matches!(it, Subscription::Message { .. })).map(|(id, _)| id).collect();
        resident.has_changed = true;
        self.ledger.delete(keys::aside(&resident.head.id));
        self.ledger.delete(listing(&resident.head.id));
        self.agenda().mail.extend([Step::Unpark(slot), Step::Collect(slot, catches)]);
    }
}

fn listing(id: &str) -> String {
    keys::INCIDENTS.number(0u64).text(id)
}
