//! Delivering messages and signals, where [`routing`](crate::routing) says that they go.
//!
//! A signal reaches every catch that is armed at that moment, and starts every process that listens for it.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::mailbox::Letter;
use super::waits::{Topic, WorkRef};
use super::{RunId, Simulation};
use crate::Error;
use crate::collections::sort_by_number;
use crate::instance::{IncidentCode, Library, Offered, Sending, WorkId};
use crate::routing::{self, Catch, Directory, Route, letter_for, rank, route};
use crate::value::Object;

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

impl Simulation {
    /// Sends a message from outside. With no key, it is refused if several instances could take it.
    pub fn publish(&mut self, name: &str, key: Option<&str>, variables: Object) -> Result<Delivery, Error> {
        let address = match key {
            Some(key) => routing::Address::Keyed(name.into(), key.into(), None),
            None => routing::Address::Unkeyed(name.into()),
        };
        self.input(|simulation| simulation.deliver(&address, variables))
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
    pub(super) fn send(&mut self, sender: WorkRef, sending: Sending) {
        let received = match sending {
            Sending::Signal { name, variables } => self.deliver_signal(name, &variables).map(|count| count > 0),
            Sending::Direct { instance, attempt, name, variables } => {
                Ok(self.deliver_direct(&instance, attempt, name, variables))
            }
            Sending::Reply { to, answer, .. } => {
                let mut is_taken = false;
                if let Some(run) = to.waiter.as_ref().and_then(|(id, _)| self.runs.find(id)) {
                    self.tell(run, |activation| is_taken = activation.hear_back(&to, answer));
                }
                Ok(is_taken)
            }
            Sending::Start { process, variables, parent } => {
                self.start_child(&process, variables, parent).map(|_| true)
            }
            Sending::Message { name, key, targets, variables } => {
                let addresses = routing::Address::all_of(&self.library, &sender.run, (name, key), targets);
                self.deliver_to_all(&addresses, &variables)
            }
        };
        self.tell(sender.run, |activation| match received {
            Ok(received) => activation.sent(sender.work, received),
            Err(error) => {
                activation.hold(sender.work, IncidentCode::StartFailed, &format!("could not start a process. {error}"))
            }
        });
    }

    /// Gives catches that have just been armed the messages that wait for them. In a race, the oldest message wins.
    pub(super) fn collect(&mut self, catches: Vec<WorkRef>) {
        let ranked = |catch: WorkRef| {
            Some((rank(&self.library, self.runs.get(catch.run).ok()?, catch.work, self.letter_for(catch))?, catch))
        };
        let mut matches: Vec<_> = catches.into_iter().filter_map(ranked).collect();
        sort_by_number(&mut matches, |((_, work), _)| (*work).into());
        sort_by_number(&mut matches, |((letter, _), _)| letter.unwrap_or_default());
        for (_, catch) in matches {
            match self.letter_for(catch).and_then(|id| self.mailbox.take(id)) {
                Some(letter) => self.wake(catch, letter.variables, letter.sender),
                None if self.runs.get(catch.run).is_ok_and(|it| it.deadline(&self.library, catch.work).is_some()) => {
                    self.wake(catch, Object::new(), None)
                }
                None => {}
            }
        }
    }

    /// A simulation has one attempt of each instance, and keeps no message for one that has ended.
    fn deliver_direct(&mut self, id: &Arc<str>, attempt: Option<u32>, name: Arc<str>, variables: Object) -> bool {
        let run = self.runs.find(id).filter(|&run| self.runs.is_running(run) && attempt.is_none_or(|it| it == 1));
        let Some((run, instance)) = run.and_then(|run| Some((run, self.runs.get(run).ok()?))) else { return false };
        let sent_at = self.runtime.now;
        match instance.catch_for(&self.library, &name, Offered { variables: &variables, admitted_at: sent_at }) {
            Some(work) => self.wake(WorkRef { run, work }, variables, None),
            None => {
                let (topic, conversation) = (Topic::Direct(name, id.clone()), Some(self.conversations.name(run)));
                self.mailbox.keep(Letter { topic, conversation, is_open: false, variables, sender: None, sent_at });
            }
        }
        true
    }

    fn letter_for(&self, catch: WorkRef) -> Option<u64> {
        letter_for(
            self,
            &catch.run,
            catch.work,
            &self.runs.get(catch.run).ok()?.subscription(&self.library, catch.work)?,
        )
    }

    /// Says whether any took it. A sender that is held sends again, so none gets it if the process of one cannot run.
    fn deliver_to_all(&mut self, addresses: &[routing::Address<RunId>], variables: &Object) -> Result<bool, Error> {
        for address in addresses.iter().skip(1) {
            route(self, address, variables)?;
        }
        addresses.iter().try_fold(false, |received, address| {
            let delivery = self.deliver(address, variables.clone())?;
            Ok(received || delivery.disposition != MessageDisposition::MissingTarget)
        })
    }

    fn deliver(&mut self, address: &routing::Address<RunId>, variables: Object) -> Result<Delivery, Error> {
        let sender = address.sender().copied();
        let run = match route(self, address, &variables)? {
            Route::Wake(Catch { run, work, .. }) => {
                self.wake(WorkRef { run, work }, variables, sender);
                Some(run)
            }
            Route::Start(listener) => self.start_by(listener, variables, sender)?,
            Route::Keep(letter) => {
                self.mailbox.keep(Letter { sent_at: self.runtime.now, ..letter });
                None
            }
            Route::Nobody => return Ok(Delivery { disposition: MessageDisposition::MissingTarget, run: None }),
        };
        let disposition = if run.is_some() { MessageDisposition::Delivered } else { MessageDisposition::Buffered };
        Ok(Delivery { disposition, run })
    }

    fn deliver_signal(&mut self, name: Option<Arc<str>>, variables: &Object) -> Result<u32, Error> {
        let topic = Topic::Signal(name);
        let listeners = self.starts.listeners.answering(&self.library, &topic)?;
        let mut catches: Vec<_> = self.waits.catches(&topic).collect();
        sort_by_number(&mut catches, |catch| catch.run.0.into());
        let count = catches.len() + listeners.len();
        for of_one_run in catches.chunk_by(|a, b| a.run == b.run) {
            let work = of_one_run.iter().map(|catch| catch.work);
            self.tell(of_one_run[0].run, |activation| activation.wake(work, variables));
        }
        for listener in listeners {
            self.start_by(listener, variables.clone(), None)?;
        }
        Ok(count as u32)
    }

    fn wake(&mut self, catch: WorkRef, variables: Object, sender: Option<RunId>) {
        if let Some(sender) = sender {
            self.join(sender, catch.run);
        }
        self.tell(catch.run, |activation| activation.wake([catch.work], &variables));
    }
}

impl Directory for Simulation {
    type Run = RunId;
    type LetterId = u64;

    fn library(&self) -> &Library {
        &self.library
    }

    fn starter(&self, topic: &Topic) -> Result<Option<usize>, Error> {
        Ok(self.starts.listeners.answering(&self.library, topic)?.first().copied())
    }

    fn catches(&self, topic: &Topic, variables: &Object) -> impl Iterator<Item = Catch<RunId>> {
        let message = Offered { variables, admitted_at: self.runtime.now };
        let willing = self.waits.catches(topic).filter(move |catch| self.accepts(&catch.run, catch.work, message));
        willing.map(|WorkRef { run, work }| Catch { run, work, order: work.into() })
    }

    fn accepts(&self, run: &RunId, work: WorkId, message: Offered) -> bool {
        !self.library.has_authored() || self.runs.get(*run).is_ok_and(|it| it.accepts(&self.library, work, message))
    }

    fn rivals_for(&self, name: &Arc<str>) -> Option<(RunId, RunId)> {
        self.waits.runs_waiting_for(name).filter(|(first, last)| first != last)
    }

    fn oldest_letter(&self, topic: &Topic, fits: &dyn Fn(&Letter) -> bool) -> Option<u64> {
        self.mailbox.find(topic, fits)
    }

    fn find(&self, id: &Arc<str>) -> Option<RunId> {
        self.runs.find(id)
    }

    fn id_of(&self, run: &RunId) -> Arc<str> {
        self.runs.id_of(*run).into()
    }

    fn process_of(&self, run: &RunId) -> Option<Arc<str>> {
        Some(self.library.root(self.runs.get(*run).ok()?.process(&self.library)).id().clone())
    }

    fn is_running(&self, run: &RunId) -> bool {
        self.runs.is_running(*run)
    }

    fn conversation(&self, run: &RunId) -> RunId {
        self.conversations.name(*run)
    }

    fn members(&self, run: &RunId) -> impl Iterator<Item = RunId> {
        self.conversations.members(*run)
    }
}
