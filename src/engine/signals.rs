//! Signals. Each instance that listens at that moment hears one once, and it starts every process that listens for it.
//!
//! A large audience is written down and then reached a page at a time, so that no commit grows with it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::effort::bytes_of;
use super::history::{Evidence, InputKind};
use super::listings::CatchEntry;
use super::queues::{Errand, Queue};
use super::receipts::{InputAction, InputDisposition, Receipt, content_of};
use super::residents::{Found, Slot};
use super::step::{Attempt, Step};
use super::store::keys;
use super::{Engine, Id, TaskId};
use crate::instance::{Subscription, WorkId};
use crate::routing::Topic;
use crate::value::Object;

/// The instances that one commit reaches.
const AUDIENCE_PAGE: usize = 200;
/// It reaches fewer if their copies of the signal's variables would be more than this.
const PAGE_BYTES: usize = 64 * 1024 * 1024;

type Name = Option<Arc<str>>;

/// A signal that has yet to reach some of its audience.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Broadcast {
    pub id: Id,
    name: Name,
    variables: Object,
    /// The work that threw it, and waits for it to have gone.
    sender: Option<TaskId>,
    /// The pages that are left.
    pages: std::ops::Range<u32>,
}

impl Engine {
    /// Takes a signal from outside.
    pub(super) fn broadcast(&mut self, name: Name, id: Option<&str>, variables: &Object) -> Attempt<Receipt> {
        self.once(id, &|| content_of(&name, variables), &mut |engine| engine.signal(&name, None, variables))
    }

    pub(super) fn throw_signal(&mut self, slot: Slot, work: WorkId, name: &Name, variables: &Object) -> Attempt {
        let may_leave = !self.residents[slot].deployment.hears_signal(name) && self.keeps_envelopes()?;
        let receipt = self.signal(name, Some(self.residents[slot].task_id(work)), variables)?;
        let (resident, is_heard) = (&mut self.residents[slot], receipt.disposition == InputDisposition::Delivered);
        if receipt.relay.is_some() {
            resident.head.outbox.is_relaying = true;
            return Ok(());
        }
        let leaves = may_leave && !is_heard;
        if leaves {
            self.seal_envelope(slot, work, ("signal", name, &None), variables);
        }
        self.agenda().is_received = is_heard || leaves;
        self.agenda().next.push_back(Step::Acknowledge(slot, work));
        Ok(())
    }

    /// Reaches the next page of an audience, and says whether the signal had already reached all of it.
    pub(super) fn relay(&mut self, id: &str) -> Attempt<bool> {
        let Some(Errand::Broadcast(mut broadcast)) = self.ledger.read(&keys::broadcast(id))? else { return Ok(true) };
        let key = keys::audience(id, broadcast.pages.next().unwrap_or_default());
        let audience: Vec<Id> = self.ledger.read(&key)?.unwrap_or_default();
        let mut steps = self.hearings(&audience, &broadcast.name, &broadcast.variables);
        self.ledger.delete(key);
        if broadcast.pages.is_empty() {
            self.ledger.delete(keys::broadcast(id));
            steps.extend(broadcast.sender.map(Step::Relayed));
        } else {
            self.enqueue_broadcast(broadcast);
        }
        self.then(steps);
        Ok(false)
    }

    pub(super) fn relayed(&mut self, sender: &TaskId) -> Attempt {
        match self.find(&sender.instance, false)? {
            Found::Open(slot) if self.residents[slot].head.birth == sender.birth => {
                self.residents[slot].head.outbox.is_relaying = false;
                self.tell(slot, |activation| activation.sent(sender.work, true));
                self.release_held(slot);
            }
            Found::Damaged(_) => self.keep_for_damaged(&sender.instance, &Errand::Relayed(sender.clone())),
            _ => {}
        }
        Ok(())
    }

    /// Wakes all the catches that an instance has for a signal.
    pub(super) fn hear(&mut self, id: &Id, name: &Name, variables: &Object) -> Attempt {
        let Found::Open(slot) = self.find(id, false)? else { return Ok(()) };
        self.catch_up(slot)?;
        let (resident, wanted) = (&self.residents[slot], Subscription::Signal(name.clone()));
        let catches = resident.instance.subscriptions(resident.library()).filter(|(_, catch)| *catch == wanted);
        let catches: Vec<_> = catches.map(|(work, _)| work).collect();
        let evidence = Evidence::of(InputKind::Signal);
        match catches.first() {
            Some(&first) => self.witness(slot, evidence.at(first)),
            None => self.witness(slot, evidence.with(InputDisposition::Superseded)),
        }
        self.tell(slot, |activation| activation.wake(catches, variables));
        Ok(())
    }

    fn signal(&mut self, name: &Name, sender: Option<TaskId>, variables: &Object) -> Attempt<Receipt> {
        let topic = Topic::Signal(name.clone());
        let listeners = self.listeners.answering(&self.current.library, &topic)?;
        let catches = self.ledger.list(&keys::catches(&topic), None, u32::MAX)?;
        let (mut audience, mut seen) = (Vec::new(), BTreeSet::new());
        for (key, record) in &catches {
            let CatchEntry { run: id, .. } = record.read(key)?;
            audience.extend(seen.insert(id.clone()).then_some(id));
        }
        if audience.len() <= AUDIENCE_PAGE {
            // Or two instances in two engines, each of which listens for the other's signal, could both miss it.
            self.ledger.all(&keys::catches(&topic))?;
        }
        let mut pages = audience.chunks((PAGE_BYTES / bytes_of(variables).max(1)).clamp(1, AUDIENCE_PAGE));
        let mut steps = self.hearings(pages.next().unwrap_or_default(), name, variables);
        steps.extend(listeners.iter().map(|&listener| Step::Trigger(listener, variables.clone())));
        self.then(steps);
        let relay = (pages.len() > 0).then(|| self.new_id());
        if let Some(id) = relay.clone() {
            let (name, variables) = (name.clone(), variables.clone());
            let broadcast = Broadcast { id, name, variables, sender, pages: 0..pages.len() as u32 };
            (0..).zip(pages).for_each(|(page, ids)| self.ledger.put(keys::audience(&broadcast.id, page), &ids));
            self.enqueue_broadcast(Box::new(broadcast));
        }
        let reached = (catches.len() + listeners.len()) as u32;
        let disposition = if reached > 0 { InputDisposition::Delivered } else { InputDisposition::MissingTarget };
        let action = (reached == 0).then_some(InputAction::Observe);
        Ok(Receipt { action, reached: Some(reached), relay, ..Receipt::of(disposition, None) })
    }

    fn hearings(&mut self, audience: &[Id], name: &Name, variables: &Object) -> Vec<Step> {
        audience.iter().for_each(|id| self.prefetch_instance(id));
        audience.iter().map(|id| Step::Hear(id.clone(), name.clone(), variables.clone())).collect()
    }

    fn enqueue_broadcast(&mut self, broadcast: Box<Broadcast>) {
        let queued = Queue::Engine.at(self.runtime.now, self.next_stamp());
        self.enqueue(keys::broadcast(&broadcast.id), &Errand::Broadcast(broadcast), queued);
    }
}
