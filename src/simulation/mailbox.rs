//! Messages that came before their catch.
//!
//! One for a particular instance is kept as long as that instance runs. Any other is kept for a day.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::RunId;
use super::waits::Topic;
use crate::collections::{Groups, Table};

use crate::time::Instant;
use crate::value::Object;

const RETENTION_MILLIS: i64 = 24 * 60 * 60 * 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Letter {
    pub topic: Topic,
    /// The running instance that it is for, if that is known.
    pub addressee: Option<RunId>,
    pub variables: Object,
    /// The instance that sent it along a message flow, which its taker joins in conversation.
    pub sender: Option<RunId>,
    pub sent_at: Instant,
}

#[derive(Debug, Default)]
pub(super) struct Mailbox {
    letters: Table<Letter>,
    last_id: u64,
    by_topic: BTreeSet<(Topic, u64)>,
    by_run: Groups<RunId, u64>,
    /// The letters for no particular instance, oldest first. Some may have been taken since.
    expiring: VecDeque<u64>,
}

impl Mailbox {
    pub fn is_empty(&self) -> bool {
        self.letters.len() == 0
    }

    pub fn letters(&self) -> impl Iterator<Item = &Letter> {
        self.letters.iter().map(|(_, letter)| letter)
    }

    pub fn keep(&mut self, letter: Letter) {
        self.last_id += 1;
        self.by_topic.insert((letter.topic.clone(), self.last_id));
        match letter.addressee {
            Some(run) => self.by_run.insert(run, self.last_id),
            None => self.expiring.push_back(self.last_id),
        }
        self.letters.insert(self.last_id, letter);
    }

    /// The oldest letter that has one of `topics` and that `fits`.
    pub fn find(&self, topics: &[Topic], fits: &dyn Fn(&Letter) -> bool) -> Option<u64> {
        let oldest = |topic: &Topic| {
            let ids = self.by_topic.range((topic.clone(), 0)..=(topic.clone(), u64::MAX));
            ids.map(|&(_, id)| id).find(|&id| self.letters.get(id).is_some_and(fits))
        };
        topics.iter().filter_map(oldest).min()
    }

    pub fn take(&mut self, id: u64) -> Option<Letter> {
        let letter = self.letters.remove(id)?;
        self.by_topic.remove(&(letter.topic.clone(), id));
        if let Some(run) = letter.addressee {
            self.by_run.remove(run, id);
        }
        Some(letter)
    }

    /// Drops the letters for an instance that has ended.
    pub fn forget(&mut self, run: RunId) {
        while let Some(id) = self.by_run.first(run) {
            self.take(id);
        }
    }

    pub fn expire(&mut self, now: Instant) {
        let is_fresh = |letter: &Letter| now.millis().saturating_sub(letter.sent_at.millis()) < RETENTION_MILLIS;
        while let Some(id) = self.expiring.front().copied().filter(|&id| !self.letters.get(id).is_some_and(is_fresh)) {
            self.expiring.pop_front();
            self.take(id);
        }
    }
}
