//! Messages that came before their catch, and dead letters: those that nothing came for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::history::{Evidence, InputKind};
use super::queues::{Errand, Queue};
use super::receipts::{InputAction, InputDisposition, Post, Receipt};
use super::residents::Slot;
use super::step::{Attempt, Step};
use super::store::keys::{self, Key};
use super::{Engine, Id};
use crate::instance::WorkId;
use crate::routing::{Address, Letter, RETENTION_MILLIS, letter_for, rank};
use crate::time::Instant;
use crate::value::Object;
use crate::{Error, ErrorCode};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct KeptLetter {
    id: Id,
    pub letter: Letter<Id>,
    pub address: Address<Id>,
    message_id: Option<String>,
    expires_at: Instant,
}

/// An input that nothing took, kept until it is sent again or discarded.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "DeadLetterData")]
struct DeadLetter {
    #[tsify(type = "string")]
    id: Id,
    /// Why nothing took it. A buffered message that expired has a missing target.
    disposition: InputDisposition,
    /// The words of a refusal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    at: String,
    /// The process that it was to start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    process_id: Option<String>,
    /// That of a message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string")]
    correlation_key: Option<Arc<str>>,
    /// The id that its sender gave a message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    message_id: Option<String>,
    /// The instance that it was addressed to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string")]
    instance_id: Option<Id>,
    /// The task that it was the result of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    task_id: Option<String>,
    #[tsify(type = "Record<string, Json>")]
    variables: Object,
    #[tsify(type = "unknown")]
    post: Post,
}

impl Engine {
    pub(super) fn keep_letter(
        &mut self,
        letter: Letter<Id>,
        address: Address<Id>,
        message_id: Option<&str>,
        retention_ms: Option<i64>,
    ) {
        let (id, message_id, expires_at) = (self.new_id(), message_id.map(str::to_owned), self.expiry(retention_ms));
        self.file_letter(KeptLetter { id, letter, address, message_id, expires_at });
    }

    pub(super) fn file_letter(&mut self, kept: KeptLetter) {
        entries_of(&kept).for_each(|key| self.ledger.put(key, &kept.id));
        let queued = Queue::Engine.at(kept.expires_at, self.next_stamp());
        self.enqueue(keys::letter(&kept.id), &Errand::Letter(Box::new(kept)), queued);
    }

    pub(super) fn remove_letter(&mut self, kept: &KeptLetter) {
        entries_of(kept).chain([keys::letter(&kept.id)]).for_each(|key| self.ledger.delete(key));
    }

    pub(super) fn letter(&mut self, id: &str) -> Attempt<Option<KeptLetter>> {
        Ok(if let Some(Errand::Letter(kept)) = self.ledger.read(&keys::letter(id))? { Some(*kept) } else { None })
    }

    pub(super) fn letters_of(&mut self, conversation: &str) -> Attempt<Vec<KeptLetter>> {
        let entries = self.ledger.all(&keys::letters_of(conversation))?;
        let letters: Vec<_> = entries.iter().map(|(key, entry)| self.letter(&entry.read::<Id>(key)?)).collect();
        letters.into_iter().filter_map(Result::transpose).collect()
    }

    /// Gives catches that have just been armed the messages that wait for them. In a race, the oldest message wins.
    pub(super) fn collect(&mut self, slot: Slot, catches: &[WorkId]) -> Attempt {
        let waiting: Vec<_> = catches.iter().map(|&work| self.oldest_for(slot, work)).collect();
        let mut matches = std::collections::BTreeSet::new();
        for (oldest, &work) in waiting.into_iter().zip(catches) {
            matches.extend(rank(self.residents[slot].library(), &self.residents[slot].instance, work, oldest?));
        }
        self.then(matches.into_iter().map(|(_, work)| Step::Take(slot, work)).collect());
        Ok(())
    }

    pub(super) fn take_waiting_message(&mut self, slot: Slot, work: WorkId) -> Attempt {
        let Some(id) = self.oldest_for(slot, work)? else {
            if self.residents[slot].instance.deadline(self.residents[slot].library(), work).is_some() {
                self.witness(slot, Evidence::of(InputKind::Timer).at(work));
                self.tell(slot, |activation| activation.wake([work], &Object::new()));
            }
            return Ok(());
        };
        if let Some(direct) = self.residents[slot].inbox.take(&id) {
            self.wake(slot, work, direct.message_id.as_deref(), None, &direct.variables);
        } else if let Some(kept) = self.letter(&id)? {
            self.remove_letter(&kept);
            self.wake(slot, work, kept.message_id.as_deref(), kept.letter.sender.as_ref(), &kept.letter.variables);
        }
        Ok(())
    }

    /// The id of the oldest message that waits for a catch, in the instance's inbox or among the letters.
    fn oldest_for(&mut self, slot: Slot, work: WorkId) -> Attempt<Option<Id>> {
        let resident = &self.residents[slot];
        let Some(catch) = resident.instance.subscription(resident.library(), work) else { return Ok(None) };
        let (id, direct) = (resident.head.id.clone(), resident.oldest_direct(work, &catch));
        let letter = self.consult(resident.deployment.clone(), |directory| letter_for(directory, &id, work, &catch))?;
        Ok(letter.into_iter().chain(direct).min())
    }

    /// A letter has had its time. It gets as much again if its conversation goes on.
    pub(super) fn expire(&mut self, kept: &KeptLetter) -> Attempt {
        if kept.letter.conversation.as_ref().map_or(Ok(false), |conversation| self.goes_on(conversation))? {
            self.file_letter(KeptLetter { expires_at: self.expiry(None), ..kept.clone() });
        } else {
            self.give_up_on(kept, InputDisposition::MissingTarget);
        }
        Ok(())
    }

    pub(super) fn give_up_on(&mut self, kept: &KeptLetter, why: InputDisposition) {
        self.remove_letter(kept);
        self.keep_dead_letter(
            why,
            Post::Message(kept.address.clone()),
            kept.message_id.as_deref(),
            kept.letter.variables.clone(),
        );
    }

    pub(super) fn keep_dead_letter(
        &mut self,
        disposition: InputDisposition,
        post: Post,
        message_id: Option<&str>,
        variables: Object,
    ) {
        self.file_dead_letter((disposition, None), post, message_id, variables);
    }

    pub(super) fn file_dead_letter(
        &mut self,
        (disposition, reason): (InputDisposition, Option<String>),
        post: Post,
        message_id: Option<&str>,
        variables: Object,
    ) {
        const FATE: &str = "is a dead letter";
        // This goes to a log, which is no place for a key.
        let verdict = match &post {
            Post::Message(Address::Keyed(name, ..)) => {
                Post::Message(Address::Unkeyed(name.clone())).verdict(FATE, disposition)
            }
            post => post.verdict(FATE, disposition),
        };
        let warning = reason.iter().fold(verdict, |verdict, reason| verdict + " " + reason);
        self.turn.outcome.warnings.push(Error::new(ErrorCode::DeadLetter, warning));
        let (correlation_key, instance_id, task_id) = match &post {
            Post::Message(Address::Keyed(_, key, _)) => (Some(key.clone()), None, None),
            Post::Message(_) => (None, None, None),
            Post::Direct(_, instance) | Post::Start(_, instance) => (None, Some(instance.clone()), None),
            Post::Task(task, _) => (None, Some(task.instance.clone()), Some(task.to_string())),
        };
        let (id, at, name) = (self.new_id(), self.runtime.now.to_string(), post.name().map(str::to_owned));
        let message_id = message_id.map(str::to_owned);
        let letter = DeadLetter {
            id,
            disposition,
            reason,
            at,
            process_id: if let Post::Start(process, _) = &post { Some(process.to_string()) } else { None },
            name,
            correlation_key,
            message_id,
            instance_id,
            task_id,
            variables,
            post,
        };
        self.ledger.put(keys::DEAD_LETTERS.text(&letter.id), &letter);
    }

    /// Sends a dead letter again. It stays one if nothing takes it this time either.
    pub(super) fn resend(&mut self, id: &str) -> Attempt<Receipt> {
        let DeadLetter { post, message_id, variables, .. } = self.dead_letter(id)?;
        let receipt = self.post(&post, None, message_id.as_deref(), &variables)?;
        if !matches!(receipt.disposition, InputDisposition::Delivered | InputDisposition::Buffered) {
            return Ok(Receipt { action: Some(InputAction::DeadLetter), ..receipt });
        }
        self.ledger.delete(keys::DEAD_LETTERS.text(id));
        Ok(receipt)
    }

    pub(super) fn discard(&mut self, id: &str) -> Attempt {
        self.dead_letter(id)?;
        self.ledger.delete(keys::DEAD_LETTERS.text(id));
        Ok(())
    }

    fn dead_letter(&mut self, id: &str) -> Attempt<DeadLetter> {
        let missing = || Error::new(ErrorCode::NotFound, format!("There is no dead letter {id:?}.")).into();
        self.ledger.read(&keys::DEAD_LETTERS.text(id))?.ok_or_else(missing)
    }

    fn expiry(&self, retention_ms: Option<i64>) -> Instant {
        Instant::from_millis(
            self.runtime
                .now
                .millis()
                .saturating_add(retention_ms.or(self.settings.buffer_ms).unwrap_or(RETENTION_MILLIS)),
        )
    }
}

fn entries_of(KeptLetter { id, letter, .. }: &KeptLetter) -> impl Iterator<Item = String> {
    let by_topic = letter.topics().into_iter().map(|topic| keys::letters(&topic));
    by_topic.chain(letter.conversation.as_deref().map(keys::letters_of)).map(move |prefix| prefix.text(id))
}
