//! Removing what has ended.

use serde::Serialize;
use tsify::Tsify;

use super::receipts::InputDisposition;
use super::residents::{Found, Slot};
use super::step::Attempt;
use super::store::keys::{self, Key};
use super::{Engine, Id};
use crate::time::Instant;
use crate::{Error, ErrorCode};

const INSTANCES_AT_ONCE: u32 = 100;
const RECEIPTS_AT_ONCE: u32 = 1000;

/// What one sweep has done.
#[derive(Serialize, Tsify)]
pub(super) struct Swept {
    purged: u32,
    /// Where the next goes on from, if there is more to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
}

impl Engine {
    /// Removes an instance that has ended or is set aside, with its history. Counts the instances removed.
    pub(super) fn purge(&mut self, id: &Id) -> Attempt<u32> {
        let (found, conversation) = (self.find(id, false), self.conversation_of(id));
        let (found, conversation) = (found?, conversation?);
        match found {
            Found::Missing => return Ok(0),
            Found::Open(slot) => {
                if let Some(obstacle) = self.obstacle(slot) {
                    let message = format!("The instance {id:?} cannot be purged: {obstacle}.");
                    return Err(Error::new(ErrorCode::Conflict, message).into());
                }
                self.empty_inbox(slot, InputDisposition::Late);
                self.unlist_instance(slot);
                self.residents[slot].has_changed = true;
            }
            // Nothing else says which entries are its own. The key of each ends in its id.
            Found::Damaged(_) => {
                let (entries, ending) = (self.ledger.list(keys::INDEXES, None, u32::MAX)?, "/".text(id));
                let own = entries
                    .into_iter()
                    .filter(|(key, _)| key.ends_with(&ending) && !key.starts_with(keys::RECEIPT_TIMES));
                own.for_each(|(key, _)| self.ledger.delete(key));
            }
        }
        for prefix in [keys::checkpoint, keys::history, keys::errands, keys::envelopes] {
            self.ledger.clear(prefix(id));
        }
        self.leave(id, conversation);
        self.residents.forget(id);
        self.turn.outcome.ended.push(id.clone());
        self.project_purge(id);
        Ok(1)
    }

    /// Purges some of the instances that ended before a time, and forgets some of the input ids from before it.
    pub(super) fn sweep(&mut self, before: Instant, after: Option<&str>) -> Attempt<Swept> {
        let endings = self.ledger.list(keys::ENDINGS, after, INSTANCES_AT_ONCE);
        let mut receipts = self.ledger.list(keys::RECEIPT_TIMES, None, RECEIPTS_AT_ONCE)?;
        let mut endings = endings?;
        endings.retain(|(key, _)| *key < keys::ENDINGS.time(before));
        receipts.retain(|(key, _)| *key < keys::RECEIPT_TIMES.time(before));
        let ids = endings.iter().map(|(key, record)| record.read(key)).collect::<Result<Vec<Id>, _>>()?;
        let stale = receipts.iter().map(|(key, record)| record.read(key)).collect::<Result<Vec<String>, _>>()?;
        let found: Vec<_> = ids.iter().map(|id| (self.find(id, false), self.conversation_of(id))).collect();
        let mut ready = Vec::new();
        for (id, (found, conversation)) in ids.iter().zip(found) {
            let has_ended = |slot: Slot| self.residents[slot].head.ended_at.is_some_and(|at| at < before);
            if matches!((found?, conversation?), (Found::Open(slot), _) if has_ended(slot) && self.obstacle(slot).is_none())
            {
                ready.push(id);
            }
        }
        let purged = ready.into_iter().map(|id| self.purge(id)).sum::<Attempt<u32>>()?;
        let is_full = endings.len() == INSTANCES_AT_ONCE as usize || receipts.len() == RECEIPTS_AT_ONCE as usize;
        for ((key, entry), receipt) in receipts.into_iter().zip(stale) {
            // Another engine may sweep it first, and the id then be used again.
            self.ledger.expect(&key, Some(entry.version));
            self.ledger.delete(key);
            self.ledger.delete(receipt);
        }
        let last = endings.last().map_or(after.unwrap_or_default(), |(key, _)| &key[keys::ENDINGS.len()..]);
        Ok(Swept { purged, next: is_full.then(|| last.to_owned()) })
    }

    fn obstacle(&self, slot: Slot) -> Option<&'static str> {
        let resident = &self.residents[slot];
        let outbox = &resident.head.outbox;
        match resident.instance.status().has_ended() {
            false => Some("it has not ended. Cancel or terminate it first"),
            true => (outbox.len() > 0 || outbox.is_relaying).then_some("it has messages that are not yet published"),
        }
    }
}
