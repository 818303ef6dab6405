//! Starts and messages that join a transaction of the user's own.
//!
//! All that such a transaction holds is one queued record, so it locks nothing that an engine needs. Once it has
//! committed, an engine takes the input like any other. No caller is left to refuse it to, so one that comes to
//! nothing is a dead letter.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::input::Publication;
use super::queues::{Errand, Queue};
use super::receipts::{InputAction, InputDisposition, Post, Receipt};
use super::starts::check_instance_id;
use super::step::{Agenda, Attempt, Halt};
use super::store::keys::{self, Key};
use super::store::{Queued, Record};
use super::{Engine, Id};
use crate::Error;
use crate::json::write;
use crate::routing::Topic;
use crate::value::Object;

/// An input that can join a transaction.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Joinable {
    /// A process, and the id of its instance.
    Start(String, Option<String>),
    /// A message.
    Publish(Publication),
}

/// Such an input, as it waits in the store.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Joined {
    Start(String, Id, Object),
    Message(Publication, Object),
}

/// The record for the user's transaction to add, and what to tell the user.
#[derive(Debug, Serialize, Tsify)]
pub struct Joining {
    key: String,
    value: String,
    queue: String,
    rank: u64,
    #[tsify(type = "ReceiptData")]
    receipt: Receipt,
}

impl Engine {
    /// Checks what can be checked without the store. It is no part of a turn, and may be called while one waits.
    pub fn joining(&mut self, input: Joinable, variables: Object, stamp: u64) -> Result<Joining, Error> {
        self.stamp = self.stamp.max(stamp);
        let (name, deployment) = (self.new_id(), self.current.clone());
        let (key, starts, instance_id, joined) = match input {
            Joinable::Start(process_id, id) => {
                let (process, id) = (deployment.require(&process_id)?, id.map_or_else(|| name.clone(), Id::from));
                check_instance_id(&id)?;
                (keys::joined_starts(&id), Some(process), Some(id.clone()), Joined::Start(process_id, id, variables))
            }
            Joinable::Publish(message) => {
                let topic = Topic::<Id>::Named(message.name.clone(), None);
                let listeners = self.listeners.answering(&deployment.library, &topic)?;
                let starts = listeners.first().map(|&listener| self.listeners[listener].process);
                (keys::JOINED_MESSAGES.to_owned(), starts, None, Joined::Message(message, variables))
            }
        };
        let queue = starts.map_or(Queue::Engine, |process| Queue::Joined(deployment.library.root(process).id()));
        let value = write(&Errand::Joined(Box::new(joined)));
        Ok(Joining {
            key: key.text(&name),
            queue: queue.at(self.runtime.now, self.stamp).reading(value.len()).queue.to_string(),
            value,
            rank: self.stamp,
            receipt: Receipt::of(InputDisposition::Queued, instance_id),
        })
    }

    /// Whether `queue` is that of a process which this engine can start.
    pub(super) fn takes_joined(&self, queue: &str) -> bool {
        let library = &self.current.library;
        library.processes().any(|process| queue.starts_with(&*Queue::Joined(library.root(process).id()).name()))
    }

    /// Whether the instance `id` is still to be started.
    pub(super) fn has_joined_start(&mut self, id: &str) -> Attempt<bool> {
        Ok(!self.ledger.list(&keys::joined_starts(id), None, 1)?.is_empty())
    }

    pub(super) fn take_joined(&mut self, key: &str, joined: &Joined) -> Attempt {
        let outcome = match joined {
            Joined::Start(process, id, variables) => self.start(process, Some(id.clone()), variables),
            Joined::Message(message, variables) => {
                if message.instance_id.as_ref().map_or(Ok(false), |id| self.follows_start(key, id))? {
                    return Ok(());
                }
                self.publish(message, variables)
            }
        };
        match outcome {
            Err(Halt::Again) => return Err(Halt::Again),
            Err(Halt::Refused(error)) => self.bury_joined(key, joined, InputDisposition::Refused, Some(error.message)),
            Ok(Receipt { disposition: InputDisposition::Duplicate, .. })
            | Ok(Receipt { action: None | Some(InputAction::DeadLetter), .. }) => self.ledger.delete(key.to_owned()),
            Ok(receipt) => self.bury_joined(key, joined, receipt.disposition, None),
        }
        Ok(())
    }

    /// Makes a dead letter of the record at `key`.
    pub(super) fn bury_joined(&mut self, key: &str, joined: &Joined, why: InputDisposition, reason: Option<String>) {
        let (post, message_id, variables) = match joined {
            Joined::Start(process, id, variables) => {
                (Post::Start(process.as_str().into(), id.clone()), None, variables)
            }
            Joined::Message(message, variables) => (message.post(), message.id.as_deref(), variables),
        };
        self.file_dead_letter((why, reason), post, message_id, variables.clone());
        self.ledger.delete(key.to_owned());
    }

    /// A message must not overtake the start of its instance. Takes that start first, or else moves the message to the
    /// engines that can, and says so.
    fn follows_start(&mut self, message_key: &str, id: &str) -> Attempt<bool> {
        let Some((key, _)) = self.ledger.list(&keys::joined_starts(id), None, 1)?.pop() else { return Ok(false) };
        let (Some(Errand::Joined(start)), Some(Record { queued: Some(Queued { queue, .. }), .. })) =
            (self.ledger.read(&key).unwrap_or_default(), self.ledger.get(&key)?)
        else {
            return Ok(false);
        };
        if self.takes_joined(&queue) {
            self.turn.agendas.push(Agenda::default());
            self.take_joined(&key, &start)?;
            return Err(Halt::Again);
        }
        let Some(Record { value, queued: Some(own), .. }) = self.ledger.get(message_key)? else { return Ok(false) };
        let due = self.runtime.now.millis();
        self.ledger.put_json(
            message_key.to_owned(),
            value.to_string(),
            Some(Queued { queue, due, leased: false, ..own }.reading(value.len())),
        );
        Ok(true)
    }
}
