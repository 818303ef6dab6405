//! Letting go of instances that have ended, so that a simulation can start any number of them.
//!
//! Whoever may still want to look at one takes its record first. That is text, which its holder can simply drop.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{RunId, Simulation};
use crate::instance::{Pool, SavedInstance, Surroundings, Tracing, WholeTrace};
use crate::json::write_at_most;
use crate::limits::SAVED_BYTES;
use crate::routing::Directory;
use crate::value::Value;
use crate::{Error, ErrorCode};

/// The instances that have ended and are not yet forgotten, in the order in which they ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ended {
    pub latest: VecDeque<RunId>,
    /// Older ones, which a message might still concern.
    pub overdue: VecDeque<RunId>,
}

/// An instance that has ended: its given id, its state, the large values in that, and its trace.
#[derive(Serialize, Deserialize)]
struct Record<'a>(Option<Arc<str>>, SavedInstance<'a>, Vec<Value>, Option<WholeTrace<'a>>);

impl Simulation {
    /// The instances to [`forget`](Self::forget), so as to keep only the `latest` of those that have ended.
    ///
    /// One that a message might still concern is spared, and is looked at again as others end.
    pub fn take_surplus(&mut self, latest: usize) -> Option<RunId> {
        loop {
            if self.runs.ended.overdue.front().is_some_and(|&run| !self.may_be_concerned(run)) {
                return self.runs.ended.overdue.pop_front();
            }
            if self.runs.ended.latest.len() <= latest {
                return None;
            }
            self.runs.ended.overdue.rotate_left(self.runs.ended.overdue.len().min(1));
            let run = self.runs.ended.latest.pop_front()?;
            if !self.may_be_concerned(run) {
                return Some(run);
            }
            self.runs.ended.overdue.push_back(run);
        }
    }

    /// Frees an instance that [`take_surplus`](Self::take_surplus) gave. Its id may then be given to another.
    pub fn forget(&mut self, run: RunId) {
        self.conversations.remove(run);
        self.runs.remove(run);
    }

    /// All that there is to see of an instance, unless that is past the limit on a save.
    pub(crate) fn record_of(&self, run: RunId) -> Option<String> {
        let (instance, mut pool) = (self.runs.get(run).ok()?, Pool::default());
        let saved = instance.save(&self.library, &mut pool, &mut Some(SAVED_BYTES))?;
        let id = self.runs.given_id(run).cloned();
        write_at_most(&Record(id, saved, pool.into_values(), instance.whole_trace()), SAVED_BYTES)
    }

    /// Lets a forgotten instance be looked at by its `record`, until another is recalled. It takes no part in anything.
    pub(crate) fn recall(&mut self, run: RunId, record: &str) -> Result<(), Error> {
        let Record(id, saved, values, trace) = serde_json::from_str(record)
            .map_err(|cause| Error::new(ErrorCode::InvalidState, format!("The record is damaged: {cause}.")))?;
        let (library, pool) = (&self.library, &Pool::from(values));
        let mut instance = saved.restore(&Surroundings { library, pool, sequence: 0, tracing: Tracing::Off })?;
        instance.set_whole_trace(trace);
        self.runs.recall(run, instance, id);
        Ok(())
    }

    /// Who may talk to whom depends on the sender of a letter, and on which processes a conversation has had.
    fn may_be_concerned(&self, run: RunId) -> bool {
        let has_sent = |member| self.mailbox.has_letters_from(member);
        let Some(conversation) = self.conversations.of(run) else { return has_sent(run) };
        let members = || self.conversations.members(run);
        let is_like_it = |other| other != run && self.process_of(&other) == self.process_of(&run);
        has_sent(run)
            || (run == conversation || !members().any(is_like_it))
                && members().any(|member| self.runs.is_running(member) || has_sent(member))
    }
}
