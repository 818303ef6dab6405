//! Every timer, message catch and signal catch of a simulation, by what it waits for and then by age.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::RunId;
use crate::instance::{Subscription, WorkId};
use crate::time::Instant;

pub(super) type Topic = crate::routing::Topic<RunId>;

/// Some work of some instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WorkRef {
    pub run: RunId,
    pub work: WorkId,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Waits {
    timers: BTreeMap<(Instant, WorkId), RunId>,
    catches: BTreeMap<(Topic, WorkId), RunId>,
}

impl Waits {
    pub fn add(&mut self, WorkRef { run, work }: WorkRef, subscription: &Subscription) {
        if let Subscription::Timer(due) = subscription {
            self.timers.insert((*due, work), run);
        }
        for topic in Topic::all_of(subscription, &run) {
            self.catches.insert((topic, work), run);
        }
    }

    pub fn remove(&mut self, WorkRef { run, work }: WorkRef, subscription: &Subscription) {
        if let Subscription::Timer(due) = subscription {
            self.timers.remove(&(*due, work));
        }
        for topic in Topic::all_of(subscription, &run) {
            self.catches.remove(&(topic, work));
        }
    }

    /// The timer that is due first. A tie goes to the one that was armed first.
    pub fn next_timer(&self) -> Option<(Instant, WorkRef)> {
        self.timers.first_key_value().map(|(&(due, work), &run)| (due, WorkRef { run, work }))
    }

    /// The first and the last instance that would take the message `name` with no key.
    pub fn runs_waiting_for(&self, name: &Arc<str>) -> Option<(RunId, RunId)> {
        let bound = |run, work: u64| (Topic::Named(name.clone(), Some(RunId(run))), work.into());
        let runs = || self.catches.range(bound(0, 0)..=bound(u32::MAX, u64::MAX)).map(|(_, &run)| run);
        runs().next().zip(runs().next_back())
    }

    /// The catches that answer to `topic`, oldest first.
    pub fn catches(&self, topic: &Topic) -> impl Iterator<Item = WorkRef> + use<'_> {
        let range = (topic.clone(), WorkId::ROOT)..=(topic.clone(), u64::MAX.into());
        self.catches.range(range).map(|(&(_, work), &run)| WorkRef { run, work })
    }
}
