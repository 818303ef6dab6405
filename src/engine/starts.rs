//! Starting instances: by a call, or by the timers, messages and signals that their start events listen for.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::checkpoint::Head;
use super::deployment::Deployment;
use super::history::{Evidence, InputKind};
use super::queues::{Errand, Queue};
use super::receipts::{InputDisposition, Receipt};
use super::residents::{Found, Resident, Slot};
use super::step::{Attempt, Halt};
use super::store::keys;
use super::{Engine, Id};
use crate::graph::{Graph, NodeId, Renaming};
use crate::instance::{Instance, ProcessId, ReplyTo, Tracing};
use crate::interpreter::Entry;
use crate::json::{digest, write};
use crate::limits::ID_BYTES;
use crate::routing::Progress;
use crate::time::{Instant, Schedule};
use crate::value::Object;
use crate::{Error, ErrorCode};

/// What an instance was started with, and what a restart begins from.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Origin {
    /// The id of the start event whose trigger occurred.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trigger: Option<String>,
    variables: Object,
    /// Who waits for the end of a detached child.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent: Option<ReplyTo>,
}

/// What is kept of one trigger of a start event. It outlives any change to the rest of the model.
#[derive(Default, Serialize, Deserialize)]
struct Trigger {
    /// A timer's schedule, as it was evaluated when it was first armed, and that time.
    timer: Option<(Schedule, Instant)>,
    progress: Progress,
}

impl Origin {
    /// A migration may have taken the start event away.
    pub fn trigger_in(&self, process: &Graph) -> Result<Option<NodeId>, Error> {
        let find = |id: &String| {
            let message = || format!("The instance was started by {id:?}, which its definition no longer has.");
            process.find_node(id).ok_or_else(|| Error::new(ErrorCode::InvalidStart, message()).at_element(id, None))
        };
        self.trigger.as_ref().map(find).transpose()
    }

    pub fn renamed(self, renaming: &Renaming) -> Self {
        let trigger = self.trigger.map(|id| renaming.id(&id).unwrap_or(&id).to_owned());
        Self { trigger, variables: renaming.renamed(&self.variables), ..self }
    }
}

impl Engine {
    /// Starts an instance, unless one with this id was started with the same process and variables.
    pub(super) fn start(&mut self, process_id: &str, id: Option<Id>, variables: &Object) -> Attempt<Receipt> {
        let process = self.current.require(process_id)?;
        let origin = Origin { trigger: None, variables: variables.clone(), parent: None };
        let Some(id) = id else { return Ok(delivered(self.launch(self.current.clone(), process, None, origin)?)) };
        check_instance_id(&id)?;
        match self.find(&id, false)? {
            Found::Missing => Ok(delivered(self.launch(self.current.clone(), process, Some(id), origin)?)),
            Found::Damaged(error) => Err(Halt::Refused(error)),
            Found::Open(slot) => {
                let difference = match self.residents[slot].head.process.clone() {
                    other if *other != *process_id => format!("is one of the process {other:?}"),
                    _ if self.origin(slot)? != origin => "was started with other variables".to_owned(),
                    _ => return Ok(delivered(id).repeated()),
                };
                Err(Error::new(ErrorCode::Conflict, format!("The instance {id:?} exists, and {difference}.")).into())
            }
        }
    }

    /// The trigger of a start event has occurred. It starts nothing while other triggers are still to occur.
    pub(super) fn trigger(&mut self, listener: usize, variables: &Object) -> Attempt<Option<Id>> {
        let partners: Vec<_> =
            self.listeners.partners(listener).filter(|_| self.listeners[listener].parallel).collect();
        let mut stored = Vec::new();
        for &partner in &partners {
            let key = keys::trigger(&self.trigger_id(partner));
            stored.push((self.ledger.read::<Trigger>(&key)?.unwrap_or_default(), key));
        }
        let mut progress = vec![Progress::default(); if partners.is_empty() { 0 } else { self.listeners.len() }];
        partners.iter().zip(&stored).for_each(|(&partner, (it, _))| progress[partner] = it.progress.clone());
        let variables = self.listeners.occur(&mut progress, listener, variables.clone());
        for (&partner, (trigger, key)) in partners.iter().zip(stored) {
            self.ledger.put(key, &Trigger { progress: std::mem::take(&mut progress[partner]), ..trigger });
        }
        let process = self.listeners[listener].process;
        let trigger = Some(self.current.library.root(process).id_of(self.listeners[listener].node).to_owned());
        Ok(variables
            .map(|variables| {
                self.launch(self.current.clone(), process, None, Origin { trigger, variables, parent: None })
            })
            .transpose()?)
    }

    pub(super) fn origin(&mut self, slot: Slot) -> Attempt<Origin> {
        Ok(self.ledger.read(&keys::beginning(&self.residents[slot].head.id))?.unwrap_or_default())
    }

    /// Puts a new instance in the place of the one in `slot`, and starts it.
    pub(super) fn begin_attempt(&mut self, slot: Slot, origin: Origin) -> Result<(), Error> {
        let resident = &mut self.residents[slot];
        let trigger = origin.trigger_in(resident.root())?;
        let Origin { variables, parent, .. } = origin;
        let (library, at_first) = (resident.library(), trigger.map_or_else(|| variables.clone(), |_| Object::new()));
        resident.instance = Instance::new(library, resident.instance.process(library), at_first, Tracing::Steps)?;
        resident.introduce();
        if parent.is_some() {
            *resident.instance.parent_mut() = parent;
        }
        self.charge_for_instance(&variables);
        self.tell(slot, |activation| match trigger {
            Some(node) => activation.start_by(node, variables),
            None => activation.start(Entry::Default),
        })
    }

    /// A detached child runs on the models of its caller, which was compiled against them.
    pub(super) fn start_child(
        &mut self,
        on: Rc<Deployment>,
        process: &str,
        variables: &Object,
        parent: &ReplyTo,
    ) -> Result<Id, Error> {
        let origin = Origin { trigger: None, variables: variables.clone(), parent: Some(parent.clone()) };
        self.launch(on.clone(), on.library.require(process)?, None, origin)
    }

    fn launch(
        &mut self,
        deployment: Rc<Deployment>,
        process: ProcessId,
        id: Option<Id>,
        origin: Origin,
    ) -> Result<Id, Error> {
        let (id, birth, library) = (id.unwrap_or_else(|| self.new_id()), self.next_stamp(), &deployment.library);
        let head = Head::new(id.clone(), library.root(process), deployment.id.clone(), birth, self.runtime.now);
        let mut resident =
            Resident::new(head, deployment.clone(), Instance::new(library, process, Object::new(), Tracing::Off)?);
        resident.listings.alarm = Some(None);
        let (slot, stored) = (self.residents.add(resident), (origin != Origin::default()).then(|| write(&origin)));
        self.witness(slot, Evidence::of(InputKind::Start));
        self.begin_attempt(slot, origin).inspect_err(|_| self.residents.forget(&id))?;
        if let Some(json) = stored {
            self.ledger.put_json(keys::beginning(&id), json, None);
        }
        Ok(id)
    }

    /// Arms the timer start events that the store does not know yet.
    pub(super) fn arm_start_timers(&mut self) -> Attempt {
        let timers = (0..self.listeners.len())
            .filter_map(|it| Some((self.listeners[it].schedule.clone()?, self.trigger_id(it))));
        let timers: Vec<_> = timers.collect();
        let stored: Vec<_> = timers.iter().map(|(_, id)| self.ledger.get(&keys::trigger(id))).collect();
        for ((schedule, id), stored) in timers.into_iter().zip(stored.into_iter().collect::<Attempt<Vec<_>>>()?) {
            if stored.is_none() {
                let first = schedule.occurrence(self.runtime.now, 0);
                self.set_start_timer(
                    &id,
                    Trigger { timer: Some((schedule, self.runtime.now)), ..Trigger::default() },
                    first,
                );
            }
        }
        Ok(())
    }

    pub(super) fn start_timer_named(&self, id: &str) -> Option<usize> {
        (0..self.listeners.len()).find(|&it| self.listeners[it].schedule.is_some() && self.trigger_id(it) == id)
    }

    pub(super) fn fire_start_timer(&mut self, id: &str) -> Attempt {
        let Some(listener) = self.start_timer_named(id) else { return Ok(()) };
        let key = keys::trigger(id);
        self.ledger.get(&key)?;
        self.trigger(listener, &Object::new())?;
        let mut trigger: Trigger = self.ledger.read(&key)?.unwrap_or_default();
        let (fired, missed_until) = (trigger.progress.firings, Some(self.missed_until()));
        let next = trigger.timer.as_ref().and_then(|(schedule, since)| schedule.following(*since, fired, missed_until));
        trigger.progress.firings = next.map_or(fired, |(occurrence, _)| occurrence);
        self.set_start_timer(id, trigger, next.map(|(_, due)| due));
        Ok(())
    }

    fn set_start_timer(&mut self, id: &str, trigger: Trigger, due: Option<Instant>) {
        self.ledger.put(keys::trigger(id), &trigger);
        let (key, rank) = (keys::start_timer(id), self.next_stamp());
        match due {
            Some(due) => self.enqueue(key, &Errand::StartTimer(id.to_owned()), Queue::StartTimer(id).at(due, rank)),
            None => self.ledger.delete(key),
        }
    }

    /// The same for as long as the process, the event and what it listens for stay the same.
    fn trigger_id(&self, position: usize) -> String {
        let listener = &self.listeners[position];
        let graph = self.current.library.root(listener.process);
        let earlier =
            self.listeners[..position].iter().filter(|it| (it.process, it.node) == (listener.process, listener.node));
        let events = graph.element(listener.node).map(|element| &element.events);
        digest(&write(&(graph.id(), graph.id_of(listener.node), events, earlier.count())))[..32].to_owned()
    }
}

pub(super) fn check_instance_id(id: &str) -> Result<(), Error> {
    if id.is_empty() || id.len() > ID_BYTES {
        let message = format!("An instance id must have from 1 to {ID_BYTES} bytes, but has {}.", id.len());
        return Err(Error::new(ErrorCode::InvalidArgument, message));
    }
    Ok(())
}

fn delivered(id: Id) -> Receipt {
    Receipt::of(InputDisposition::Delivered, Some(id))
}
