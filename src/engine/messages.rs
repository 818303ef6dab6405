//! Delivering messages, where [`routing`](crate::routing) says that they go.
//!
//! A message that finds no catch is kept by a commit that expects there still to be none, and a catch that finds no
//! message is armed by one that expects the same of messages. So one of the two always meets the other.

use std::rc::Rc;

use super::deployment::Deployment;
use super::history::{Evidence, InputKind};
use super::input::Publication;
use super::receipts::{InputAction, InputDisposition, Post, Receipt, content_of};
use super::residents::{Found, Slot};
use super::step::{Attempt, Halt, Step};
use super::store::{Cursor, keys};
use super::strays::action_for;
use super::{Engine, Id};
use crate::graph::names::REQUEST;
use crate::instance::WorkId;
use crate::model::ContractKind;
use crate::routing::{Address, Catch, Letter, Route, Topic, route};
use crate::value::Object;

impl Publication {
    pub(super) fn post(&self) -> Post {
        let name = self.name.clone();
        match (self.instance_id.clone(), self.correlation_key.clone()) {
            (Some(instance), _) => Post::Direct(name, instance),
            (None, Some(key)) => Post::Message(Address::Keyed(name, key, None)),
            (None, None) => Post::Message(Address::Unkeyed(name)),
        }
    }
}

impl Engine {
    /// Takes a message from outside.
    pub(super) fn publish(&mut self, message: &Publication, variables: &Object) -> Attempt<Receipt> {
        let (Publication { name, attempt, id, .. }, post) = (message, message.post());
        let receipt = self.once(id.as_deref(), &|| content_of(&(&post, attempt), variables), &mut |engine| {
            let receipt = engine.post(&post, *attempt, id.as_deref(), variables)?;
            Ok(engine.apply_policy(receipt, &post, id.as_deref(), variables))
        })?;
        let strays = self.current.strays_of(name).filter(|_| receipt.disposition == InputDisposition::Duplicate);
        let Some(action) = strays.and_then(|strays| action_for(strays, receipt.disposition)) else {
            return Ok(receipt);
        };
        let refusal = (action == InputAction::Reject).then(|| post.verdict("is refused", receipt.disposition));
        Ok(Receipt {
            action: Some(action),
            earlier: receipt.earlier.filter(|_| action == InputAction::Reuse),
            refusal,
            ..receipt
        })
    }

    /// Delivers an input from outside, and applies no policy to one that nothing takes.
    pub(super) fn post(
        &mut self,
        post: &Post,
        attempt: Option<u32>,
        id: Option<&str>,
        set: &Object,
    ) -> Attempt<Receipt> {
        match post {
            Post::Message(address) => self.deliver(self.current.clone(), address, id, set),
            Post::Direct(name, instance) => self.deliver_direct(instance, attempt, name, id, set),
            Post::Task(task, ending) => self.deliver_result(task, ending, set),
            Post::Start(process, instance) => self.start(process, Some(instance.clone()), set),
        }
    }

    pub(super) fn prefetch_message(
        &mut self,
        Publication { name, correlation_key, instance_id, id, .. }: &Publication,
    ) {
        id.iter().for_each(|id| drop(self.ledger.peek(&keys::receipt(id))));
        instance_id.iter().for_each(|id| self.prefetch_instance(id));
        if let Some(key) = correlation_key {
            drop(self.ledger.peek(&keys::conversation(key)));
            for topic in [Topic::Keyed(name.clone(), key.clone()), Topic::Named(name.clone(), Some(key.clone()))] {
                self.ledger.prefetch(Cursor::under(&keys::catches(&topic)));
            }
        }
    }

    pub(super) fn deliver_thrown(&mut self, sender: Slot, address: &Address<Id>, variables: &Object) -> Attempt {
        let receipt = self.deliver(self.residents[sender].deployment.clone(), address, None, variables)?;
        self.note_thrown(receipt, &Post::Message(address.clone()), variables);
        Ok(())
    }

    /// A throw cannot be refused, so all that a policy can do with one is keep it as a dead letter.
    pub(super) fn note_thrown(&mut self, receipt: Receipt, post: &Post, variables: &Object) {
        let is_taken = matches!(receipt.disposition, InputDisposition::Delivered | InputDisposition::Buffered);
        self.agenda().is_received |= is_taken;
        if !is_taken && post.name().is_some_and(|name| self.current.strays_of(name).is_some()) {
            self.apply_policy(receipt, post, None, variables);
        }
    }

    /// Wakes a message catch, and joins its instance in conversation with the `sender`.
    pub(super) fn wake(&mut self, slot: Slot, work: WorkId, id: Option<&str>, sender: Option<&Id>, set: &Object) {
        self.witness(slot, Evidence::of(InputKind::Message).at(work).named(id));
        let resident = &self.residents[slot];
        let contract = resident.instance.policy(resident.library(), work).and_then(|policy| policy.contract.as_ref());
        let mut set = set.clone();
        // The reply to a request from outside names it by the id that its sender gave.
        if let Some(id) = id.filter(|_| contract.is_some_and(|contract| contract.kind == ContractKind::Request)) {
            set.insert(REQUEST, [("id".into(), id.into())].into_iter().collect::<Object>().into());
        }
        self.tell(slot, |activation| activation.wake([work], &set));
        let taker = self.residents[slot].head.id.clone();
        self.then(Vec::from_iter(sender.map(|sender| Step::Join(sender.clone(), taker))));
    }

    fn deliver(
        &mut self,
        deployment: Rc<Deployment>,
        address: &Address<Id>,
        id: Option<&str>,
        set: &Object,
    ) -> Attempt<Receipt> {
        let taker = match self.consult(deployment.clone(), |directory| route(directory, address, set))?? {
            Route::Wake(catch) => {
                let slot = self.open_catch(&catch)?;
                self.wake(slot, catch.work, id, address.sender(), set);
                Some(catch.run)
            }
            Route::Start(listener) => {
                let started = self.trigger(listener, set)?;
                let join = address.sender().cloned().zip(started.clone()).map(|(sender, it)| Step::Join(sender, it));
                self.then(Vec::from_iter(join));
                started
            }
            Route::Keep(letter) => {
                let strays = if let Topic::Keyed(name, _) = &letter.topic { deployment.strays_of(name) } else { None };
                if let Some(receipt) = self.stray(&letter.topic, strays)? {
                    return Ok(receipt);
                }
                let retention_ms = strays.map(|strays| i64::try_from(strays.retention_ms).unwrap_or(i64::MAX));
                self.keep_letter(Letter { sent_at: self.runtime.now, ..letter }, address.clone(), id, retention_ms);
                None
            }
            Route::Nobody => return Ok(Receipt::of(InputDisposition::MissingTarget, None)),
        };
        Ok(Receipt::of(if taker.is_some() { InputDisposition::Delivered } else { InputDisposition::Buffered }, taker))
    }

    /// The instance of a catch that the index lists. If the catch proves to be gone, the message is routed again.
    fn open_catch(&mut self, catch: &Catch<Id>) -> Attempt<Slot> {
        match self.find(&catch.run, false)? {
            Found::Open(slot) => {
                self.catch_up(slot)?;
                let resident = &self.residents[slot];
                if resident.instance.subscription(resident.library(), catch.work).is_some() {
                    return Ok(slot);
                }
            }
            Found::Missing => {}
            Found::Damaged(_) => return Err(Halt::Again),
        }
        // Another engine has closed it since the index was read.
        self.turn.closed.insert((catch.run.clone(), catch.work));
        Err(Halt::Again)
    }
}
