//! Messages and signals.
//!
//! A message wakes one catch, the oldest that matches. If none does it may start a process, and failing that it waits
//! in the mailbox, unless it has neither a key nor a message flow to say whom it is for. A signal reaches every catch
//! that is armed at that moment, and starts every process that listens for it.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::mailbox::Letter;
use super::waits::{Address, Topic};
use super::{RunId, Simulation};
use crate::collections::sort_by_number;
use crate::instance::{IncidentCode, Sending};
use crate::model::MessageTarget;
use crate::value::Object;
use crate::{Error, ErrorCode};

/// What became of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delivery {
    /// What happened to it.
    pub disposition: MessageDisposition,
    /// The instance that it woke or started.
    pub run: Option<RunId>,
}

/// The fates of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum MessageDisposition {
    /// A catch took it, or it started a process.
    Delivered,
    /// It waits for its catch.
    Buffered,
    /// Nothing waits for it, and with no key it cannot be kept.
    MissingTarget,
}

const BUFFERED: Delivery = Delivery { disposition: MessageDisposition::Buffered, run: None };
const MISSING_TARGET: Delivery = Delivery { disposition: MessageDisposition::MissingTarget, run: None };

impl Simulation {
    /// Sends a message from outside. With no key, it is refused if several instances could take it.
    pub fn publish(&mut self, name: &str, key: Option<&str>, variables: Object) -> Result<Delivery, Error> {
        self.input(|simulation| match key {
            Some(key) => simulation.deliver_keyed(name.into(), key.into(), variables, None),
            None => simulation.deliver_unkeyed(name.into(), variables),
        })
    }

    /// Sends a signal from outside, and counts the catches that it woke and the processes that it started.
    pub fn broadcast(&mut self, name: Option<&str>, variables: Object) -> Result<u32, Error> {
        let name = name.map(Arc::from);
        self.input(|simulation| {
            simulation.runtime.admit_audience(simulation.waits.catches(&Topic::Signal(name.clone())).count());
            simulation.deliver_signal(name, &variables)
        })
    }

    /// Delivers what an instance sends, and then lets its token move on.
    pub(super) fn send(&mut self, sender: Address, sending: Sending) {
        let is_taken = |delivery: Delivery| delivery.disposition != MessageDisposition::MissingTarget;
        let received = match sending {
            Sending::Signal { name, variables } => self.deliver_signal(name, &variables).map(|count| count > 0),
            Sending::Message { name: Some(name), key: Some(key), targets, variables }
                if self.is_keyed(&name, &targets) =>
            {
                self.deliver_keyed(name, key, variables, (!targets.is_empty()).then_some(sender.run)).map(is_taken)
            }
            Sending::Message { name: Some(name), targets, variables, .. } if targets.is_empty() => {
                self.deliver_in_conversation(sender.run, &Topic::Named(name, None), &variables).map(|it| it.is_some())
            }
            Sending::Message { targets, variables, .. } => targets.iter().try_fold(false, |received, target| {
                Ok(received | is_taken(self.deliver_along_flow(sender.run, target, &variables)?))
            }),
        };
        self.activate(sender.run, |activation| match received {
            Ok(received) => activation.sent(sender.work, received),
            Err(error) => {
                activation.hold(sender.work, IncidentCode::StartFailed, &format!("could not start a process. {error}"))
            }
        });
    }

    /// Gives catches that have just been armed the messages that wait for them. In a race, the oldest message wins.
    pub(super) fn collect(&mut self, catches: Vec<Address>) {
        let mut matches: Vec<_> =
            catches.into_iter().filter_map(|catch| Some((self.letter_for(catch)?, catch))).collect();
        sort_by_number(&mut matches, |(letter, _)| *letter);
        for (_, catch) in matches {
            if let Some(letter) = self.letter_for(catch).and_then(|id| self.mailbox.take(id)) {
                self.wake(catch, letter.variables, letter.sender);
            }
        }
    }

    fn letter_for(&self, catch: Address) -> Option<u64> {
        let subscription = self.runs.get(catch.run).ok().and_then(|it| it.subscription(&self.library, catch.work));
        let mut topics =
            subscription.map(|it| Topic::all_of(&it, self.conversations.name(catch.run))).unwrap_or_default();
        // A message may have come with the id of this instance before there was one.
        let by_id = |topic: &Topic| match topic {
            Topic::Named(name, None) => Some(Topic::Keyed(name.clone(), self.runs.name_of(catch.run).into())),
            _ => None,
        };
        topics.extend(topics.iter().find_map(by_id));
        let fits = |it: &Letter| {
            matches!(it.topic, Topic::Keyed(..)) || it.sender.is_none_or(|it| self.may_talk(it, catch.run))
        };
        self.mailbox.find(&topics, &fits)
    }

    /// A key addresses a message only if its flows, if any, lead to catches that know it by that name.
    fn is_keyed(&self, name: &str, targets: &[MessageTarget]) -> bool {
        targets.is_empty() || targets.iter().any(|target| self.library.receives(target, Some(name)))
    }

    fn deliver_keyed(
        &mut self,
        name: Arc<str>,
        key: Arc<str>,
        variables: Object,
        sender: Option<RunId>,
    ) -> Result<Delivery, Error> {
        let addressee = self.runs.find(&key);
        let (keyed, named) = (Topic::Keyed(name.clone(), key), Topic::Named(name, None));
        let by_id = addressee.and_then(|run| self.waits.catches(&named.within(run)).next());
        let oldest = self.waits.catches(&keyed).next().into_iter().chain(by_id).min_by_key(|catch| catch.work);
        if let Some(catch) = oldest {
            return Ok(self.wake(catch, variables, sender));
        }
        if let Some(started) = self.start_by_message(&named, &variables, sender)? {
            return Ok(started);
        }
        let conversation = addressee.map(|run| self.conversations.name(run));
        self.mailbox.keep(Letter {
            topic: keyed,
            conversation,
            is_open: true,
            variables,
            sender,
            sent_at: self.runtime.now,
        });
        Ok(BUFFERED)
    }

    fn deliver_unkeyed(&mut self, name: Arc<str>, variables: Object) -> Result<Delivery, Error> {
        let topic = Topic::Named(name.clone(), None);
        let Some(oldest) = self.waits.catches(&topic).next() else {
            return Ok(self.start_by_message(&topic, &variables, None)?.unwrap_or(MISSING_TARGET));
        };
        if let Some((first, last)) = self.waits.runs_waiting_for(&name).filter(|(first, last)| first != last) {
            let (first, last) = (self.id_of(first), self.id_of(last));
            let message = format!(
                "The message {name:?} has no correlation key, and several instances could take it, such as {first:?} and \
                 {last:?}. Give an instance's id as the key."
            );
            return Err(Error::new(ErrorCode::AmbiguousMessage, message));
        }
        Ok(self.wake(oldest, variables, None))
    }

    fn deliver_along_flow(
        &mut self,
        sender: RunId,
        target: &MessageTarget,
        variables: &Object,
    ) -> Result<Delivery, Error> {
        let Some(process) = self.library.find(&target.process) else { return Ok(MISSING_TARGET) };
        let topic = Topic::Element(process, target.element.as_str().into(), None);
        if let Some(delivery) = self.deliver_in_conversation(sender, &topic, variables)? {
            return Ok(delivery);
        }
        // A flow to a plain task only says who talks to whom.
        if !self.library.receives(target, None) {
            return Ok(MISSING_TARGET);
        }
        let (conversation, is_open) = (Some(self.conversations.name(sender)), self.partner(sender, process).is_none());
        self.mailbox.keep(Letter {
            topic,
            conversation,
            is_open,
            variables: variables.clone(),
            sender: Some(sender),
            sent_at: self.runtime.now,
        });
        Ok(BUFFERED)
    }

    /// A partner's catch comes first, then that of an instance with no partner yet, then a start event.
    fn deliver_in_conversation(
        &mut self,
        sender: RunId,
        topic: &Topic,
        variables: &Object,
    ) -> Result<Option<Delivery>, Error> {
        let has_partner = || matches!(topic, Topic::Element(process, ..) if self.partner(sender, *process).is_some());
        let stranger =
            || self.waits.catches(topic).take_while(|_| !has_partner()).find(|catch| self.may_talk(sender, catch.run));
        match self.partner_catch(sender, topic).or_else(stranger) {
            Some(catch) => Ok(Some(self.wake(catch, variables.clone(), Some(sender)))),
            None => self.start_by_message(topic, variables, Some(sender)),
        }
    }

    fn deliver_signal(&mut self, name: Option<Arc<str>>, variables: &Object) -> Result<u32, Error> {
        let topic = Topic::Signal(name);
        let listeners = self.starts.listening_for(&self.library, &topic)?;
        let mut catches: Vec<_> = self.waits.catches(&topic).collect();
        sort_by_number(&mut catches, |catch| catch.run.0.into());
        let count = catches.len() + listeners.len();
        for of_one_run in catches.chunk_by(|a, b| a.run == b.run) {
            let work = of_one_run.iter().map(|catch| catch.work);
            self.activate(of_one_run[0].run, |activation| activation.wake(work, variables));
        }
        for listener in listeners {
            self.start_by(listener, variables.clone(), None)?;
        }
        Ok(count as u32)
    }

    fn start_by_message(
        &mut self,
        topic: &Topic,
        variables: &Object,
        sender: Option<RunId>,
    ) -> Result<Option<Delivery>, Error> {
        let Some(&listener) = self.starts.listening_for(&self.library, topic)?.first() else { return Ok(None) };
        let run = self.start_by(listener, variables.clone(), sender)?;
        Ok(Some(if run.is_some() { Delivery { disposition: MessageDisposition::Delivered, run } } else { BUFFERED }))
    }

    fn wake(&mut self, catch: Address, variables: Object, sender: Option<RunId>) -> Delivery {
        if let Some(sender) = sender {
            self.join(sender, catch.run);
        }
        self.activate(catch.run, |activation| activation.wake([catch.work], &variables));
        Delivery { disposition: MessageDisposition::Delivered, run: Some(catch.run) }
    }
}
