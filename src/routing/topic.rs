//! The addresses under which catches, start events and letters are filed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::instance::Subscription;

/// What a message is addressed to, and what a catch answers to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Topic<Run> {
    Signal(Option<Arc<str>>),
    /// A message by its name and correlation key.
    Keyed(Arc<str>, Arc<str>),
    /// A message by its name alone: in one instance, or in any.
    Named(Arc<str>, Option<Run>),
    /// A message along a message flow to an element of a process: in one instance, or in any.
    Element(Arc<str>, Arc<str>, Option<Run>),
    /// A message by its name, for the instance that has this id, whatever key its catch has.
    Direct(Arc<str>, Arc<str>),
}

impl<Run: Clone> Topic<Run> {
    /// All that a catch of `run` answers to.
    pub fn all_of(subscription: &Subscription, run: &Run) -> Vec<Self> {
        let reaches = || [Some(run.clone()), None];
        match subscription {
            Subscription::Timer(_) => Vec::new(),
            Subscription::Signal(name) => vec![Self::Signal(name.clone())],
            Subscription::Message { name, key, process, element } => {
                let mut topics = Vec::from(reaches().map(|run| Self::Element(process.clone(), element.clone(), run)));
                match (name.clone(), key.clone()) {
                    (Some(name), Some(key)) => topics.push(Self::Keyed(name, key)),
                    (Some(name), None) => topics.extend(reaches().map(|run| Self::Named(name.clone(), run))),
                    (None, _) => {}
                }
                topics
            }
        }
    }

    /// The same address, in one instance only.
    pub fn within(&self, run: &Run) -> Self {
        self.reaching(Some(run.clone()))
    }

    pub(super) fn reaching<Other>(&self, run: Option<Other>) -> Topic<Other> {
        match self {
            Self::Signal(name) => Topic::Signal(name.clone()),
            Self::Keyed(name, key) => Topic::Keyed(name.clone(), key.clone()),
            Self::Direct(name, id) => Topic::Direct(name.clone(), id.clone()),
            Self::Named(name, _) => Topic::Named(name.clone(), run),
            Self::Element(process, element, _) => Topic::Element(process.clone(), element.clone(), run),
        }
    }
}
