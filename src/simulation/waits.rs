//! Every timer, message catch and signal catch of a simulation, by what it waits for and then by age.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::RunId;
use crate::instance::{ProcessId, Subscription, WorkId};
use crate::time::Instant;

/// Some work of some instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Address {
    pub run: RunId,
    pub work: WorkId,
}

/// What a message is addressed to, and what a catch answers to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Topic {
    Signal(Option<Arc<str>>),
    /// A message by its name and correlation key.
    Keyed(Arc<str>, Arc<str>),
    /// A message by its name alone: in one instance, or in any.
    Named(Arc<str>, Option<RunId>),
    /// A message along a message flow to an element: in one instance, or in any.
    Element(ProcessId, Arc<str>, Option<RunId>),
}

#[derive(Debug, Default)]
pub(super) struct Waits {
    timers: BTreeMap<(Instant, WorkId), RunId>,
    catches: BTreeMap<(Topic, WorkId), RunId>,
}

impl Waits {
    pub fn add(&mut self, Address { run, work }: Address, subscription: &Subscription) {
        if let Subscription::Timer(due) = subscription {
            self.timers.insert((*due, work), run);
        }
        for topic in Topic::all_of(subscription, run) {
            self.catches.insert((topic, work), run);
        }
    }

    pub fn remove(&mut self, Address { run, work }: Address, subscription: &Subscription) {
        if let Subscription::Timer(due) = subscription {
            self.timers.remove(&(*due, work));
        }
        for topic in Topic::all_of(subscription, run) {
            self.catches.remove(&(topic, work));
        }
    }

    /// The timer that is due first. A tie goes to the one that was armed first.
    pub fn next_timer(&self) -> Option<(Instant, Address)> {
        self.timers.first_key_value().map(|(&(due, work), &run)| (due, Address { run, work }))
    }

    /// The first and the last instance that would take the message `name` with no key.
    pub fn runs_waiting_for(&self, name: &Arc<str>) -> Option<(RunId, RunId)> {
        let bound = |run, work: u64| (Topic::Named(name.clone(), Some(RunId(run))), work.into());
        let runs = || self.catches.range(bound(0, 0)..=bound(u32::MAX, u64::MAX)).map(|(_, &run)| run);
        runs().next().zip(runs().next_back())
    }

    /// The catches that answer to `topic`, oldest first.
    pub fn catches(&self, topic: &Topic) -> impl Iterator<Item = Address> {
        let range = (topic.clone(), WorkId::ROOT)..=(topic.clone(), u64::MAX.into());
        self.catches.range(range).map(|(&(_, work), &run)| Address { run, work })
    }
}

impl Topic {
    /// All that a catch of `run` answers to.
    pub fn all_of(subscription: &Subscription, run: RunId) -> Vec<Self> {
        match subscription {
            Subscription::Timer(_) => Vec::new(),
            Subscription::Signal(name) => vec![Self::Signal(name.clone())],
            Subscription::Message { name, key, process, element } => {
                let mut topics = [Some(run), None].map(|run| Self::Element(*process, element.clone(), run)).to_vec();
                match (name.clone(), key.clone()) {
                    (Some(name), Some(key)) => topics.push(Self::Keyed(name, key)),
                    (Some(name), None) => topics.extend([Some(run), None].map(|run| Self::Named(name.clone(), run))),
                    (None, _) => {}
                }
                topics
            }
        }
    }

    /// The same address, in one instance only.
    pub fn within(&self, run: RunId) -> Self {
        match self {
            Self::Named(name, _) => Self::Named(name.clone(), Some(run)),
            Self::Element(process, element, _) => Self::Element(*process, element.clone(), Some(run)),
            other => other.clone(),
        }
    }
}
