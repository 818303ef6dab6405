//! Starting instances: by a call, or by the timers, messages and signals that their start events listen for.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::waits::Topic;
use super::{RunId, Simulation};
use crate::expr::{Budget, Environment, NoVariables};
use crate::graph::{Binding, Graph, NodeId, Template, Work};
use crate::instance::{Activation, Instance, Library, ProcessId};
use crate::interpreter::Entry;
use crate::model::ElementType;
use crate::time::{Instant, Schedule};
use crate::value::Object;
use crate::{Error, ErrorCode};

/// What a new instance costs of the budget, so that instances which start each other run out of it before memory does.
const INSTANCE_COST: u64 = 10 * Budget::VISIT;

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
    listeners: Vec<Listener>,
    /// When the timers were armed.
    pub since: Instant,
}

/// One trigger of one start event.
#[derive(Debug)]
struct Listener {
    process: ProcessId,
    node: NodeId,
    topics: Vec<Topic>,
    schedule: Option<Schedule>,
    /// The event starts its process only once all its triggers have occurred.
    parallel: bool,
    progress: Progress,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    firings: u32,
    /// The variables of each occurrence that still waits for the event's other triggers.
    occurred: VecDeque<Object>,
}

impl Starts {
    pub fn new(library: &Library, since: Instant) -> Result<Self, Error> {
        let mut listeners = Vec::new();
        for process in library.processes() {
            listeners.extend(Listener::plain_starts(library.root(process), process));
            for binding in library.root(process).start_listeners() {
                match Listener::new(library.root(process), process, binding, since) {
                    Ok(listener) => listeners.push(listener),
                    // Such an event can still be started at by its id.
                    Err(_) if library.is_sketch() || library.check(process).is_err() => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(Self { listeners, since })
    }

    /// The listeners that answer to `topic`. If the process of any cannot run, that is an error.
    pub fn listening_for(&self, library: &Library, topic: &Topic) -> Result<Vec<usize>, Error> {
        let listening = self.listeners.iter().enumerate().filter(|(_, listener)| listener.topics.contains(topic));
        listening.map(|(position, listener)| library.check(listener.process).map(|()| position)).collect()
    }

    /// The timer start event that is due first.
    pub fn next_timer(&self, library: &Library) -> Option<(Instant, usize)> {
        let due = |it: &Listener| {
            it.schedule.as_ref()?.occurrence(self.since, it.progress.firings).filter(|_| library.runs(it.process))
        };
        self.listeners.iter().enumerate().filter_map(|(position, listener)| Some((due(listener)?, position))).min()
    }

    pub fn progress(&self) -> Vec<Progress> {
        self.listeners.iter().map(|listener| listener.progress.clone()).collect()
    }

    pub fn restore(&mut self, progress: Vec<Progress>) {
        self.listeners.iter_mut().zip(progress).for_each(|(listener, progress)| listener.progress = progress);
    }

    /// Counts one occurrence, and gives the variables to start with unless other triggers are still to occur.
    fn occur(&mut self, position: usize, variables: Object) -> Option<Object> {
        let listener = &mut self.listeners[position];
        listener.progress.firings = listener.progress.firings.saturating_add(1);
        if !listener.parallel {
            return Some(variables);
        }
        listener.progress.occurred.push_back(variables);
        let event = (listener.process, listener.node);
        let partners: Vec<_> = self.listeners.iter_mut().filter(|it| (it.process, it.node) == event).collect();
        let is_complete = partners.iter().all(|partner| !partner.progress.occurred.is_empty());
        is_complete.then(|| partners.into_iter().filter_map(|it| it.progress.occurred.pop_front()).flatten().collect())
    }
}

impl Listener {
    /// A message flow may lead to a start event that has no trigger of its own.
    fn plain_starts(graph: &Graph, process: ProcessId) -> impl Iterator<Item = Self> {
        let elements = graph.scope().elements.iter();
        elements.filter(|it| it.element_type == ElementType::StartEvent && it.events.is_empty()).filter_map(
            move |start| {
                let (node, topics) =
                    (graph.find_node(&start.id)?, vec![Topic::Element(process, start.id.as_str().into(), None)]);
                Some(Self { process, node, topics, schedule: None, parallel: false, progress: Progress::default() })
            },
        )
    }

    fn new(graph: &Graph, process: ProcessId, binding: &Binding, now: Instant) -> Result<Self, Error> {
        let fail = |error: Error| {
            let message =
                format!("{} cannot be armed before an instance has variables. {error}", graph.describe(binding.node));
            Error::new(ErrorCode::InvalidModel, message).at_element(&binding.element_id, graph.line_of(binding.node))
        };
        let environment = Environment { variables: &NoVariables, now: Some(now), budget: &Budget::default() };
        let text = |template: Option<&Template>| template.map(|it| it.text(&environment)).transpose().map_err(fail);
        let (mut topics, mut schedule) = (Vec::new(), None);
        match &binding.work {
            Work::Signal(signal) => topics.push(Topic::Signal(text(signal.signal.as_ref())?)),
            Work::Message(message) => {
                topics.push(Topic::Element(process, binding.element_id.clone(), None));
                topics.extend(text(message.message.as_ref())?.map(|name| Topic::Named(name, None)));
            }
            Work::Timer(work) => {
                let value = text(work.timer.as_ref().map(|timer| &timer.value))?;
                schedule = work
                    .timer
                    .as_ref()
                    .zip(value)
                    .map(|(it, text)| it.timer_type.read(&text))
                    .transpose()
                    .map_err(fail)?;
            }
            _ => {}
        }
        let parallel = graph.element(binding.node).is_some_and(|element| element.parallel);
        Ok(Self { process, node: binding.node, topics, schedule, parallel, progress: Progress::default() })
    }
}

impl Simulation {
    /// Starts an instance of the process that has the id `process`.
    pub fn start(&mut self, process: &str, variables: Object, start: Start) -> Result<RunId, Error> {
        let Some(process) = self.library.find(process) else {
            let ids = crate::error::quoted_list(self.library.processes().map(|it| &**self.library.root(it).id()));
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("The model has no process {process:?}. Its processes are {ids}."),
            ));
        };
        start.id.map_or(Ok(()), |id| self.runs.check_name(id))?;
        let entry = start.at.map_or(Ok(Entry::Default), |id| entry_at(self.library.root(process), id))?;
        self.input(|simulation| {
            simulation.launch(process, variables, start.id.map(Arc::from), |activation| activation.start(entry))
        })
    }

    /// The trigger of a start event has occurred.
    pub(super) fn start_by(
        &mut self,
        listener: usize,
        variables: Object,
        sender: Option<RunId>,
    ) -> Result<Option<RunId>, Error> {
        let Some(variables) = self.starts.occur(listener, variables) else { return Ok(None) };
        let Listener { process, node, .. } = self.starts.listeners[listener];
        let run = self.launch(process, Object::new(), None, |activation| activation.start_by(node, variables))?;
        if let Some(sender) = sender {
            self.join(sender, run);
        }
        Ok(Some(run))
    }

    fn launch(
        &mut self,
        process: ProcessId,
        variables: Object,
        id: Option<Arc<str>>,
        start: impl FnOnce(Activation) -> Result<(), Error>,
    ) -> Result<RunId, Error> {
        let mut instance = Instance::new(&self.library, process, variables, self.options.trace)?;
        start(Activation::new(&self.library, &mut self.runtime, &mut instance))?;
        self.runtime.budget.spend(INSTANCE_COST);
        let run = self.runs.push(instance, id);
        self.take_effects(run);
        Ok(run)
    }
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
