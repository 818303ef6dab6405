//! One input to an instance, run until nothing in it can move.
//!
//! Every input is checked before it changes anything. What follows from it goes through an agenda, so that nothing
//! recurses along the scope tree, and parallel branches take turns.

mod begin;
mod cancellation;
mod commands;
mod conditions;
mod control;
mod finish;
mod incidents;
mod interactions;
mod mappings;
mod results;
mod scopes;
mod stimulus;
mod teardown;

use std::cell::Cell;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

pub(super) use self::interactions::input_of;
use super::trace::Place;
use super::trace_event::HostEvent;
use super::unit::{Incident, Stage};
use super::{Effect, Instance, Library, Unit, WorkId};
use crate::expr::Budget;
use crate::graph::NodeId;
use crate::interpreter::{Command, Continuation, Entry, Interpreter, Signal};
use crate::time::Instant;
use crate::value::Object;
use crate::{Error, ErrorCode};

/// What activations draw on and leave behind. Its owner keeps one, and lends it to each.
#[derive(Debug)]
pub struct Runtime {
    /// The time on the owner's clock.
    pub now: Instant,
    /// The owner was not running until then, so a cycle fires only once for the points up to it.
    pub missed_until: Option<Instant>,
    /// The owner commits each activation, so a cut waits for the next one, as a timer that is already due.
    pub is_durable: bool,
    /// The size of the checkpoint of the instance at hand, if it has one.
    pub stored_bytes: usize,
    /// Whether the owner has the memory for more work.
    pub has_memory: fn() -> bool,
    /// It has said no since the budget was renewed. That answer is slow to find, so it is not asked for again.
    lacks_memory: Cell<bool>,
    /// The steps left before a run that never waits gets an incident.
    pub budget: Budget,
    /// The most members that one multi-instance activity has started since the budget was renewed.
    widest: u32,
    /// The last work id given out. Instances that share it share one order of arming.
    pub sequence: u64,
    /// Counts the writes of variables. While it stands still, so do they.
    pub writes: u64,
    /// What the activations so far have asked for, for the owner to take.
    pub effects: Vec<Effect>,
    /// What a message or an error carries, on its way to the output mappings of an event in this scope.
    payload: Option<(WorkId, Object)>,
    interpreter: Interpreter,
    commands: Vec<Command>,
    agenda: VecDeque<Item>,
    /// What comes before anything on the agenda. At its front are the conditions that a write has turned true, then
    /// the report of the work that wrote; at its back, what scopes have to tell their parents.
    urgent: VecDeque<Item>,
}

/// The result of some work.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Completion {
    /// What it sets.
    pub variables: Object,
    /// Names that select flows, or that answer a decision, which cannot do without.
    pub outcomes: Option<Vec<String>>,
}

/// An error that a model may catch.
#[derive(Clone, Debug, Default)]
pub struct BusinessError {
    /// What catchers match.
    pub code: String,
    /// The cause, for people.
    pub message: Option<String>,
    /// Set where the error is caught.
    pub variables: Object,
}

impl From<Object> for Completion {
    fn from(variables: Object) -> Self {
        Self { variables, outcomes: None }
    }
}

#[derive(Debug)]
enum Item {
    Begin(WorkId),
    /// The event of a timer or a condition has occurred.
    Fire(WorkId),
    /// The outputs of some work are written, and what they triggered has had its turn.
    Report(WorkId, Vec<String>),
    /// The incident of some work has been resolved, perhaps with outcomes.
    Retry(WorkId, Vec<String>),
    /// From the scope that this work runs.
    Signal(WorkId, Signal),
    End(WorkId, Continuation),
}

/// Either the work goes on, or it is held where it is.
type Attempt<T = ()> = Result<T, Box<Incident>>;

/// An instance, open for input.
pub struct Activation<'a> {
    library: &'a Library,
    runtime: &'a mut Runtime,
    instance: &'a mut Instance,
}

impl Runtime {
    /// A runtime whose clock shows `now`.
    pub fn new(now: Instant, budget: Budget) -> Self {
        Self {
            now,
            missed_until: None,
            is_durable: false,
            stored_bytes: 0,
            has_memory: || true,
            lacks_memory: Cell::new(false),
            budget,
            widest: 0,
            sequence: 0,
            writes: 0,
            effects: Vec::new(),
            payload: None,
            interpreter: Interpreter::default(),
            commands: Vec::new(),
            agenda: VecDeque::new(),
            urgent: VecDeque::new(),
        }
    }

    /// Something has been waited for, so the count of steps without waiting starts again.
    pub fn renew(&mut self) {
        self.budget.renew();
        self.widest = 0;
        self.lacks_memory.set(false);
    }

    fn is_out_of_memory(&self) -> bool {
        self.lacks_memory.set(self.lacks_memory.get() || !(self.has_memory)());
        self.lacks_memory.get()
    }

    /// A new instance costs steps, so that instances which start each other run out of those before memory does.
    pub fn admit_instance(&mut self) {
        self.budget.spend(10 * Budget::VISIT);
    }

    /// One input may set many instances going. That is not a runaway, so each brings some steps of its own.
    pub fn admit_audience(&mut self, size: usize) {
        const VISITS_EACH: u64 = 500;
        self.budget.grant(size as u64 * VISITS_EACH * Budget::VISIT);
    }

    /// Width is not a runaway, so each member brings some steps of its own. Only the widest activity counts, or a
    /// loop around one would never run out.
    fn admit_member(&mut self, index: u32) {
        const VISITS_PER_MEMBER: u64 = 16;
        if index >= self.widest {
            self.widest = index + 1;
            self.budget.grant(VISITS_PER_MEMBER * Budget::VISIT);
        }
    }
}

impl<'a> Activation<'a> {
    /// Opens `instance`, which must have been made from `library`.
    pub fn new(library: &'a Library, runtime: &'a mut Runtime, instance: &'a mut Instance) -> Self {
        Self { library, runtime, instance }
    }

    /// Starts a new instance.
    pub fn start(mut self, entry: Entry) -> Result<(), Error> {
        self.note(WorkId::ROOT, || HostEvent::InstanceStarted);
        self.start_scope(WorkId::ROOT, entry)?;
        self.settle();
        Ok(())
    }

    /// Starts a new instance because the trigger at `node` has occurred, carrying `payload`.
    pub fn start_by(self, node: NodeId, payload: Object) -> Result<(), Error> {
        if self.library.graph(self.instance.root.graph).filters_payload(node) {
            self.runtime.payload = Some((WorkId::ROOT, payload));
        } else {
            self.instance.root.variables = payload;
        }
        self.start(Entry::Trigger(node))
    }

    /// Completes a task, or makes the event of a catch occur. Work that no longer waits is left alone.
    pub fn complete(mut self, id: WorkId, completion: Completion) -> Result<(), Error> {
        match self.instance.units.get(id) {
            Some(Unit { incident: Some(_), .. }) | None => {}
            Some(unit) => match unit.stage {
                Stage::Question(Some(ref question)) => self.answer(id, &question.options.clone(), completion)?,
                Stage::Task(_) => {
                    self.check_outcome(unit, &completion.variables)?;
                    self.finish(id, completion)
                }
                Stage::Question(None) | Stage::Awaiting | Stage::Message(_) | Stage::Signal(_) => {
                    self.finish(id, completion)
                }
                Stage::Timer(_) | Stage::Condition(_) => self.finish(id, completion),
                _ => {}
            },
        }
        self.settle();
        Ok(())
    }

    /// Makes one event occur for several catches at once, so that none runs on before the others have heard it.
    pub fn wake(mut self, catches: impl IntoIterator<Item = WorkId>, variables: &Object) {
        for id in catches {
            if self.instance.units.get(id).is_some_and(|unit| unit.subscription(self.library).is_some()) {
                self.finish(id, variables.clone().into());
            }
        }
        self.settle();
    }

    /// What the work `id` was sending has been delivered.
    pub fn sent(mut self, id: WorkId, received: bool) {
        if let Some(Unit { stage: Stage::Sending(sending), incident: None, .. }) = self.instance.units.get(id) {
            let outcomes = sending.1.clone();
            self.note(id, || HostEvent::Sent { received });
            if !self.await_reply(id, received) {
                self.report(id, &outcomes);
            }
            self.settle();
        }
    }

    /// Sets variables as the work `id` would, or an element inside it if it runs a scope: in the nearest scope that has
    /// each name, else in the root of the process.
    pub fn set_variables(mut self, id: WorkId, mut variables: Object) -> Result<(), Error> {
        if self.instance.status.has_ended() {
            return Err(Error::new(ErrorCode::InvalidArgument, "The instance has ended, so its variables are final."));
        }
        self.mend_result(id, &mut variables);
        let frame = if self.instance.runs_scope(id) { self.instance.frame_in(id) } else { self.instance.frame_at(id) };
        self.write(id, frame, variables);
        self.settle();
        Ok(())
    }

    fn settle(&mut self) {
        while let Some(item) = self.runtime.urgent.pop_front().or_else(|| self.runtime.agenda.pop_front()) {
            match item {
                Item::Begin(id) => self.begin(id),
                Item::Fire(id) => self.fire(id),
                Item::Report(id, outcomes) => self.send_then_report(id, outcomes),
                Item::Retry(id, outcomes) => self.retry(id, outcomes),
                Item::Signal(id, signal) => self.signal_parent(id, &signal),
                Item::End(id, continuation) => self.end_scope(id, continuation),
            }
        }
        self.runtime.payload = None;
    }

    fn fire(&mut self, id: WorkId) {
        if self.instance.units.get(id).is_some_and(|unit| matches!(unit.stage, Stage::Timer(_) | Stage::Condition(_))) {
            self.finish(id, Completion::default());
        }
    }

    /// Moves work to its next stage, and tells the world what that changes.
    fn set_stage(&mut self, id: WorkId, stage: Stage) {
        let Some(unit) = self.instance.units.get_mut(id) else { return };
        self.runtime.effects.extend(unit.subscription(self.library).map(|it| Effect::Unsubscribe(id, it)));
        unit.stage = stage;
        self.runtime.effects.extend(unit.effect(self.library, id));
    }

    /// Traces something that has happened to the work `id`, or to the instance as a whole.
    fn note(&mut self, id: WorkId, event: impl FnOnce() -> HostEvent) {
        if self.instance.trace.is_on() {
            let root = self.instance.root.graph;
            let at_root = (root, WorkId::ROOT, self.library.graph(root).scope_node());
            let (graph, scope, node) = self.instance.units.get(id).map_or(at_root, |it| (it.graph, it.scope, it.node));
            self.instance.trace.note(Place { graph, scope, now: self.runtime.now }, node, event());
        }
    }
}
