//! The reference host: one process instance with its scope tree, variables, timers, subscriptions and incidents.
//!
//! It is a client of the [`interpreter`](crate::interpreter) like any other, and as pure: time is an argument, and
//! whatever concerns the world outside the instance comes out as an `Effect`.

mod activation;
mod clauses;
mod cycles;
mod effect;
mod explain;
mod library;
mod migration;
mod outline;
mod parts;
mod pool;
mod saved;
mod tasks;
mod ties;
mod trace;
mod trace_event;
mod unit;
mod units;
mod variables;
mod watchers;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub(crate) use activation::{Activation, Runtime};
pub use activation::{BusinessError, Completion};
pub(crate) use clauses::Offered;
pub(crate) use effect::{Effect, Sending, Subscription};
pub use explain::{Explanation, Wait, WaitDetail};
pub use library::Library;
pub(crate) use library::{GraphId, ProcessId};
pub(crate) use migration::Migrated;
pub(crate) use outline::WorkOutline;
pub(crate) use parts::Shelving;
pub(crate) use pool::Pool;
pub(crate) use saved::{SavedInstance, Surroundings};
pub use tasks::{IncidentView, Selector, TaskKind, TaskView, Wanted};
pub(crate) use ties::{Answer, Identity, ReplyTo};
pub use trace::Tracing;
pub(crate) use trace::{SavedTrace, WholeTrace};
pub use trace_event::{HostEvent, StepEvent, TraceDetail, TraceEvent};
pub use unit::{IncidentCode, WorkId};
use unit::{Scope, Unit};
use units::Units;
pub use variables::ScopeView;

use crate::graph::names::INPUT;
use crate::graph::{Binding, Graph};
use crate::interpreter::State;
use crate::value::Object;

/// One running or finished process, with all that it has called.
#[derive(Clone, Debug)]
pub struct Instance {
    status: Status,
    is_cancelling: bool,
    root: Scope,
    units: Units,
    failure: Option<Box<Failure>>,
    last_point: Option<Box<cycles::LastPoint>>,
    ties: Option<Box<ties::Ties>>,
    trace: trace::Trace,
}

/// How far an instance has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    /// It has tokens, which may all be waiting.
    Running,
    /// It has run to an end, terminate end events included.
    Completed,
    /// It has thrown an error that nothing caught.
    Failed,
    /// An operator has stopped its tasks and timers for now.
    Paused,
    /// An operator has cancelled it, and its cancellation handler has run.
    Cancelled,
    /// An operator has ended it where it stood.
    Terminated,
}

impl Status {
    /// Every status.
    pub(crate) const ALL: [Self; 6] =
        [Self::Running, Self::Completed, Self::Failed, Self::Paused, Self::Cancelled, Self::Terminated];

    /// Whether nothing more will happen in the instance.
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Running | Self::Paused)
    }

    /// Its name, as JSON has it.
    pub fn name(self) -> &'static str {
        ["running", "completed", "failed", "paused", "cancelled", "terminated"][self as usize]
    }
}

/// The error that an instance failed with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    /// The error's code, which is empty if it had none.
    pub error_code: String,
    /// A sentence that names the event that threw it.
    pub message: String,
    /// What a process written as code has thrown with it.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    #[tsify(type = "Record<string, Json>", optional)]
    pub variables: Object,
}

impl Instance {
    /// An instance of `process` that has not started.
    pub(crate) fn new(
        library: &Library,
        process: ProcessId,
        variables: Object,
        tracing: Tracing,
    ) -> Result<Self, crate::Error> {
        let graph = library.entry(process)?;
        check_input(library.graph(graph), &variables)?;
        let root = Scope::new(graph, Some(State::without_history(library.graph(graph))), 0, variables);
        Ok(Self {
            status: Status::Running,
            is_cancelling: false,
            root,
            last_point: None,
            units: Units::default(),
            failure: None,
            ties: None,
            trace: trace::Trace::new(tracing),
        })
    }

    /// How far it has come.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether it has been cancelled, and has yet to end.
    pub(crate) fn is_cancelling(&self) -> bool {
        self.is_cancelling
    }

    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_deref()
    }

    /// The process that it is an instance of.
    pub(crate) fn process(&self, library: &Library) -> ProcessId {
        library.process_of(self.root.graph)
    }

    /// The number of units of work in it.
    pub(crate) fn work_count(&self) -> usize {
        self.units.len()
    }

    /// The variables of its root scope.
    pub fn variables(&self) -> &Object {
        &self.root.variables
    }

    /// The scope that the work `id` has started. [`WorkId::ROOT`] has started the root.
    fn scope(&self, id: WorkId) -> Option<&Scope> {
        if id == WorkId::ROOT { Some(&self.root) } else { self.units.get(id)?.child.as_deref() }
    }

    fn scope_mut(&mut self, id: WorkId) -> Option<&mut Scope> {
        if id == WorkId::ROOT { Some(&mut self.root) } else { self.units.get_mut(id)?.child.as_deref_mut() }
    }
}

/// A process written as code keeps its bindings beside its input, under names that begin with `$`.
fn check_input(graph: &Graph, variables: &Object) -> Result<(), crate::Error> {
    match variables.iter().find(|(name, _)| graph.is_authored() && name.starts_with(INPUT)) {
        None => Ok(()),
        Some((name, _)) => {
            let message = format!("The input of {:?} has the field {name:?}, and none may begin with $.", graph.id());
            Err(crate::Error::new(crate::ErrorCode::InvalidArgument, message))
        }
    }
}

impl Unit {
    fn graph<'a>(&self, library: &'a Library) -> &'a Graph {
        library.graph(self.graph)
    }

    fn binding<'a>(&self, library: &'a Library) -> &'a Binding {
        self.graph(library).binding(self.binding)
    }

    fn element_id<'a>(&self, library: &'a Library) -> &'a str {
        self.graph(library).element_id_of_work(self.binding, self.node)
    }
}
