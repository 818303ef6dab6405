//! What an instance throws.
//!
//! A message for another instance is delivered in the commit that throws it. One that no process of the models listens
//! for becomes an envelope for the interaction adapter, which gets those of an instance one at a time, in order.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::Engine;
use super::history::{Evidence, InputKind};
use super::input::{Ending, Lease};
use super::queues::Errand;
use super::receipts::{InputDisposition, Post};
use super::residents::{Found, Slot};
use super::step::{Attempt, Halt, Step};
use super::store::keys::{self, Key};
use super::store::{Queued, damaged};
use crate::graph::names::REQUEST;
use crate::instance::{Answer, ReplyTo, Sending, WorkId};
use crate::routing::{Address, Route, route};
use crate::value::Object;

/// A message or a signal for the world outside the engine.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    /// The same each time that it is published, and that of no other envelope.
    id: String,
    #[tsify(type = "\"message\" | \"signal\" | \"reply\"")]
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    /// For a reply, the id of the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    correlation_key: Option<&'a str>,
    /// For a request, what `reply` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    request_id: Option<String>,
    /// The input mappings of the element that threw it, or the value that code gave. A reply has `value` or `error`.
    #[tsify(type = "Record<string, Json>")]
    variables: &'a Object,
    instance_id: &'a str,
    /// The element that threw it, unless that has been interrupted since.
    #[serde(skip_serializing_if = "Option::is_none")]
    element_id: Option<&'a str>,
}

impl Engine {
    /// Delivers what an instance throws, and then lets its token move on.
    pub(super) fn send(&mut self, slot: Slot, work: WorkId, sending: &Sending) -> Attempt {
        let resident = &mut self.residents[slot];
        if resident.is_paused() || resident.head.outbox.is_relaying {
            resident.head.outbox.held.push_back((work, sending.clone()));
        } else if !self.hold_if_spent(slot, work) {
            self.send_now(slot, work, sending)?;
            self.charge_for_throw(sending);
        }
        Ok(())
    }

    fn send_now(&mut self, slot: Slot, work: WorkId, sending: &Sending) -> Attempt {
        let resident = &self.residents[slot];
        let (name, key, targets, variables) = match sending {
            Sending::Signal { name, variables } => return self.throw_signal(slot, work, name, variables),
            Sending::Message { name, key, targets, variables } => (name, key, targets, variables),
            addressed => {
                self.send_addressed(slot, work, addressed)?;
                self.agenda().next.push_back(Step::Acknowledge(slot, work));
                return Ok(());
            }
        };
        let (deployment, id) = (resident.deployment.clone(), resident.head.id.clone());
        let is_local = |target: &crate::model::MessageTarget| deployment.library.find(&target.process).is_some();
        let mut addresses = Address::all_of(&deployment.library, &id, (name.clone(), key.clone()), targets.clone());
        let mut leaves = !targets.iter().all(is_local) && self.keeps_envelopes()?;
        if !targets.iter().any(is_local) && !deployment.hears_message(name) && self.keeps_envelopes()? {
            // A catch whose name is computed may still be waiting for it.
            let routed =
                self.consult(deployment, |directory| addresses.first().map(|it| route(directory, it, variables)))?;
            leaves |= !matches!(routed.transpose()?, Some(Route::Wake(_) | Route::Start(_)));
            addresses.retain(|_| !leaves);
        }
        self.agenda().is_received = leaves;
        if leaves {
            self.seal_envelope(slot, work, ("message", name, key), variables);
        }
        let deliveries = addresses.into_iter().map(|address| Step::Deliver(slot, address, variables.clone()));
        self.then(deliveries.chain([Step::Acknowledge(slot, work)]).collect());
        Ok(())
    }

    /// Whether there is an adapter for what nothing hears. It may be another engine's, which may be down just now.
    pub(super) fn keeps_envelopes(&mut self) -> Attempt<bool> {
        Ok(self.settings.publishes || self.ledger.peek(keys::ADAPTER)?.is_some())
    }

    /// Sends what goes to one exact instance, or starts one. A reply to a request from outside is an envelope.
    fn send_addressed(&mut self, slot: Slot, work: WorkId, sending: &Sending) -> Attempt {
        self.agenda().is_received = false;
        let is_received = match sending {
            Sending::Direct { instance, attempt, name, variables } => {
                let post = Post::Direct(name.clone(), instance.clone());
                match self.post(&post, *attempt, None, variables) {
                    Ok(receipt) => self.note_thrown(receipt, &post, variables),
                    // Its inbox is full, or it is set aside. Neither is the sender's fault.
                    Err(Halt::Refused(_)) => {
                        self.keep_dead_letter(InputDisposition::MissingTarget, post, None, variables.clone())
                    }
                    Err(Halt::Again) => return Err(Halt::Again),
                }
                return Ok(());
            }
            Sending::Reply { to: to @ ReplyTo { waiter: Some((id, waiter)), .. }, answer, .. } => {
                match self.find(id, false)? {
                    Found::Open(asker) => self.deliver_reply(asker, *waiter, to, answer)?,
                    Found::Missing => false,
                    Found::Damaged(_) => {
                        let reply = Box::new((to.clone(), answer.clone()));
                        self.keep_for_damaged(id, &Errand::Reply(id.clone(), *waiter, reply));
                        true
                    }
                }
            }
            Sending::Reply { to, name, answer } => {
                self.seal_envelope(slot, work, ("reply", name, &Some(to.id.clone())), &answer.to_variables());
                true
            }
            Sending::Start { process, variables, parent } => {
                self.start_child(self.residents[slot].deployment.clone(), process, variables, parent)?;
                true
            }
            Sending::Message { .. } | Sending::Signal { .. } => false,
        };
        self.agenda().is_received = is_received;
        Ok(())
    }

    /// Says whether the work `waiter` was still waiting for it.
    pub(super) fn deliver_reply(
        &mut self,
        asker: Slot,
        waiter: WorkId,
        to: &ReplyTo,
        answer: &Answer,
    ) -> Attempt<bool> {
        self.catch_up(asker)?;
        let evidence = self.evidence(asker, Evidence::of(InputKind::Reply).at(waiter));
        let is_taken = self.tell(asker, |activation| activation.hear_back(to, answer.clone()));
        let disposition = if is_taken { InputDisposition::Delivered } else { self.why_closed(asker, waiter) };
        self.residents[asker].evidence.push(evidence.with(disposition));
        Ok(is_taken)
    }

    pub(super) fn acknowledge(&mut self, slot: Slot, work: WorkId) -> Attempt {
        let is_received = self.agenda().is_received;
        self.tell(slot, |activation| activation.sent(work, is_received));
        Ok(())
    }

    /// Sends what an instance has held back, before anything that it has thrown since.
    pub(super) fn release_held(&mut self, slot: Slot) {
        for (work, sending) in std::mem::take(&mut self.residents[slot].head.outbox.held).into_iter().rev() {
            self.agenda().mail.push_front(Step::Send(slot, work, Box::new(sending)));
        }
    }

    pub(super) fn seal_envelope(
        &mut self,
        slot: Slot,
        work: WorkId,
        (kind, name, key): (&str, &Option<Arc<str>>, &Option<Arc<str>>),
        variables: &Object,
    ) {
        let resident = &self.residents[slot];
        let (number, was_empty) = (resident.head.outbox.committed, resident.head.outbox.len() == 0);
        let mut variables = variables.clone();
        let envelope = Envelope {
            request_id: variables.remove(REQUEST).map(|_| resident.task_id(work).to_string()),
            id: format!("{}/{number}", resident.task_id(work)),
            kind,
            name: name.as_deref(),
            correlation_key: key.as_deref(),
            variables: &variables,
            instance_id: &resident.head.id,
            element_id: resident.instance.element_of(resident.library(), work),
        };
        self.ledger.put(keys::envelopes(&resident.head.id).number(number), &envelope);
        self.residents[slot].head.outbox.committed += 1;
        if was_empty {
            self.offer(slot, None);
        }
    }

    /// As JSON.
    pub(super) fn oldest_envelope(&mut self, slot: Slot) -> Attempt<String> {
        let head = &self.residents[slot].head;
        let key = keys::envelopes(&head.id).number(head.outbox.published);
        let record = self.ledger.peek(&key)?.ok_or_else(|| damaged(&key, "it is missing"))?;
        Ok(crate::json::write(&record.read::<Object>(&key)?))
    }

    /// The adapter has published an envelope, or has failed to. It is never given up on.
    pub(super) fn published(&mut self, lease: &Lease, ending: &Ending) -> Attempt {
        let Some((record, queued)) = self.leased(lease)? else { return Ok(()) };
        let Errand::Outbox(id, _) = record.read(&lease.key)? else { return Ok(()) };
        if let Ending::Failed { reason, retry_at } = ending {
            let queued = Queued { due: retry_at.unwrap_or(queued.due), leased: false, ..queued };
            self.enqueue(lease.key.clone(), &Errand::Outbox(id, Some(reason.clone())), queued);
            return Ok(());
        }
        let Found::Open(slot) = self.find(&id, false)? else { return Ok(()) };
        let resident = &mut self.residents[slot];
        let (outbox, envelope) = (&mut resident.head.outbox, |number: u64| keys::envelopes(&id).number(number));
        if outbox.len() > 1 {
            self.ledger.peek(&envelope(outbox.published + 1))?;
        }
        self.ledger.delete(envelope(outbox.published));
        self.ledger.delete(lease.key.clone());
        (outbox.published, resident.has_changed) = (outbox.published + 1, true);
        if outbox.len() > 0 {
            self.offer(slot, None);
        }
        Ok(())
    }
}
