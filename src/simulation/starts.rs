//! Starting instances: by a call, or by the timers, messages and signals that their start events listen for.

use std::sync::Arc;

use super::{RunId, Simulation};
use crate::collections::Groups;
use crate::graph::Graph;
use crate::instance::{Activation, Identity, Instance, Library, ProcessId, ReplyTo};
use crate::interpreter::Entry;
use crate::model::ElementType;
use crate::routing::{Listeners, Progress};
use crate::time::Instant;
use crate::value::Object;
use crate::{Error, ErrorCode};

/// How to start an instance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start<'a> {
    /// Its id, if not the next of `run-1`, `run-2` and so on.
    pub id: Option<&'a str>,
    /// The element to start at: a start event of any kind, or any other element in the process's own flow.
    pub at: Option<&'a str>,
}

#[derive(Debug)]
pub(super) struct Starts {
    pub listeners: Listeners,
    /// That of each listener.
    pub progress: Vec<Progress>,
    /// When the timers were armed.
    pub since: Instant,
    /// The positions of the timers, by when each is next due.
    timers: Groups<u64, u64>,
}

impl Starts {
    pub fn new(library: &Library, since: Instant) -> Result<Self, Error> {
        let listeners = Listeners::new(library, since)?;
        let progress = vec![Progress::default(); listeners.len()];
        let mut starts = Self { progress, listeners, since, timers: Groups::default() };
        starts.arm_timers(library);
        Ok(starts)
    }

    /// Arms each timer for the occurrence that its progress has come to.
    pub fn arm_timers(&mut self, library: &Library) {
        self.timers = Groups::default();
        for position in 0..self.listeners.len() {
            if library.runs(self.listeners[position].process) {
                self.arm(position);
            }
        }
    }

    /// The timer start event that is due first.
    pub fn next_timer(&self) -> Option<(Instant, usize)> {
        let position = self.timers.first_from(0)?.1 as usize;
        Some((self.due(position)?, position))
    }

    fn count_firing(&mut self, position: usize) {
        if let Some(due) = self.due(position) {
            self.timers.remove(rank_of(due), position as u64);
        }
        self.progress[position].firings = self.progress[position].firings.saturating_add(1);
        self.arm(position);
    }

    fn arm(&mut self, position: usize) {
        if let Some(due) = self.due(position) {
            self.timers.insert(rank_of(due), position as u64);
        }
    }

    fn due(&self, position: usize) -> Option<Instant> {
        self.listeners[position].schedule.as_ref()?.occurrence(self.since, self.progress[position].firings)
    }
}

fn rank_of(time: Instant) -> u64 {
    time.millis().abs_diff(i64::MIN)
}

impl Simulation {
    /// Starts an instance of the process that has the id `process`.
    pub fn start(&mut self, process: &str, variables: Object, start: Start) -> Result<RunId, Error> {
        let process = self.library.require(process)?;
        start.id.map_or(Ok(()), |id| self.runs.check_id(id))?;
        let entry = start.at.map_or(Ok(Entry::Default), |id| entry_at(self.library.root(process), id))?;
        self.input(|simulation| {
            simulation.launch(process, variables, (start.id.map(Arc::from), None), |activation| activation.start(entry))
        })
    }

    /// The trigger of a start event has occurred.
    pub(super) fn start_by(
        &mut self,
        listener: usize,
        variables: Object,
        sender: Option<RunId>,
    ) -> Result<Option<RunId>, Error> {
        self.starts.count_firing(listener);
        let Starts { listeners, progress, .. } = &mut self.starts;
        let Some(variables) = listeners.occur(progress, listener, variables) else { return Ok(None) };
        let (process, node) = (listeners[listener].process, listeners[listener].node);
        let run =
            self.launch(process, Object::new(), (None, None), |activation| activation.start_by(node, variables))?;
        if let Some(sender) = sender {
            self.join(sender, run);
        }
        Ok(Some(run))
    }

    pub(super) fn start_child(&mut self, process: &str, variables: Object, parent: ReplyTo) -> Result<RunId, Error> {
        self.launch(self.library.require(process)?, variables, (None, Some(parent)), |it| it.start(Entry::Default))
    }

    fn launch(
        &mut self,
        process: ProcessId,
        variables: Object,
        (id, parent): (Option<Arc<str>>, Option<ReplyTo>),
        start: impl FnOnce(Activation) -> Result<(), Error>,
    ) -> Result<RunId, Error> {
        self.runs.check_room()?;
        let mut instance = Instance::new(&self.library, process, variables, self.options.trace)?;
        instance.introduce(&self.library, || identity(id.clone().unwrap_or_else(|| self.runs.next_id().into())));
        if parent.is_some() {
            *instance.parent_mut() = parent;
        }
        start(Activation::new(&self.library, &mut self.runtime, &mut instance))?;
        self.runtime.admit_instance();
        let run = self.runs.push(instance, id);
        self.take_effects(run);
        Ok(run)
    }
}

pub(super) fn identity(id: Arc<str>) -> Identity {
    Identity { key: id.clone(), id, attempt: 1 }
}

fn entry_at(graph: &Graph, id: &str) -> Result<Entry, Error> {
    let Some(node) = graph.find_node(id) else {
        let message = format!("The process {:?} has no element {id:?} in its own flow to start at.", graph.id());
        return Err(Error::new(ErrorCode::NotFound, message));
    };
    let is_start_event = graph.element(node).is_some_and(|element| element.element_type == ElementType::StartEvent);
    let is_listener = graph.start_listeners().iter().any(|listener| listener.node == node);
    Ok(if is_start_event || is_listener { Entry::Trigger(node) } else { Entry::Element(node) })
}
