//! Flow nodes and sequence flows in the form that the interpreter runs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{BindingId, Template};
use crate::expr::{ANY_VARIABLE, Expression};
use crate::model;

/// A position in the scope's `elements`. One past the last is the scope itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeId(pub(crate) u32);

/// A position in the scope's `flows`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FlowId(pub(crate) u32);

macro_rules! position {
    ($id:ty) => {
        impl $id {
            /// The position, from 0.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl From<$id> for u64 {
            fn from(id: $id) -> Self {
                id.0.into()
            }
        }

        impl From<u64> for $id {
            fn from(position: u64) -> Self {
                Self(position as u32)
            }
        }
    };
}

position!(NodeId);
position!(FlowId);
position!(BindingId);

/// Every node has one lifecycle: tokens join, the node behaves, and a token leaves by its split.
#[derive(Debug, Default)]
pub(crate) struct Node {
    pub incoming: Vec<FlowId>,
    pub outgoing: Vec<FlowId>,
    pub join: Join,
    pub behavior: Behavior,
    pub split: Split,
    /// What it catches.
    pub triggers: Vec<Trigger>,
    /// An activity's boundary events, or the scope's event subprocesses.
    pub catchers: Vec<NodeId>,
    /// Work that asks the host what the model leaves open.
    pub decision: Option<BindingId>,
    /// Work that applies the output mappings of an event that has no work of its own.
    pub mapping: Option<BindingId>,
}

/// When arriving tokens let a node start.
#[derive(Debug, Default)]
pub(crate) enum Join {
    /// Each token on its own.
    #[default]
    Merge,
    /// This many tokens, on any flows.
    Quantity(u32),
    Parallel,
    Inclusive,
    Complex(Expression),
}

#[derive(Debug, Default)]
pub(crate) enum Behavior {
    /// The token moves on at once.
    #[default]
    Pass,
    Activity(Activity),
    /// The token waits for the node's triggers.
    Catch,
    /// The token waits for the triggers of the nodes that follow.
    Race,
    Throw(Vec<Throw>),
    Boundary,
    EventSubProcess(BindingId),
}

#[derive(Debug)]
pub(crate) struct Activity {
    pub work: BindingId,
    pub repetition: Option<Box<Repetition>>,
    pub undo: Option<Undo>,
    pub is_transaction: bool,
}

/// How a completed activity is compensated.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Undo {
    Handler(NodeId),
    /// Its finished scope is entered again.
    Body,
}

#[derive(Debug)]
pub(crate) enum Repetition {
    MultiInstance(MultiInstance),
    Standard(StandardLoop),
}

#[derive(Debug)]
pub(crate) struct MultiInstance {
    pub sequential: bool,
    /// A sketch may have none, and asks.
    pub members: Option<Members>,
    pub item_variable: Arc<str>,
    /// `loopIndex`, and any other name that the model gives it.
    pub index_variables: Vec<Arc<str>>,
    pub ordinal_variable: Option<Arc<str>>,
    pub count_variable: Option<Arc<str>>,
    pub completion: Option<Expression>,
    pub output: Option<Output>,
    pub group: Option<Group>,
}

/// A fork or a partition.
#[derive(Debug)]
pub(crate) struct Group {
    pub policy: model::Group,
    pub key: Option<Template>,
    pub domain: Option<Template>,
    pub result: Option<Outcome>,
}

/// A loop that commits after each pass.
#[derive(Debug)]
pub(crate) struct Recurrence {
    pub policy: model::Recurrence,
    pub initial: Option<Template>,
    pub result: Option<Outcome>,
}

/// The variable that receives what a group or a recurrence comes to, and the work that writes it.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub variable: Arc<str>,
    pub assign: BindingId,
}

#[derive(Debug)]
pub(crate) enum Members {
    Cardinality(Expression),
    Collection(Expression),
    Branches(u32),
}

#[derive(Debug)]
pub(crate) struct Output {
    pub collection: Arc<str>,
    pub element: Expression,
    pub assign: BindingId,
}

#[derive(Debug)]
pub(crate) struct StandardLoop {
    pub condition: Guard,
    pub test_before: bool,
    pub maximum: Option<u32>,
    pub recurrence: Option<Recurrence>,
}

/// One result of a throw or end event.
#[derive(Debug)]
pub(crate) enum Throw {
    /// A message or a signal, which the host delivers.
    Send(BindingId),
    Escalate(Option<Template>),
    Compensate(Compensation),
    Link(NodeId),
    /// With its code, and either its message or an object of that and its variables.
    Error(Option<Template>, Option<Template>),
    Cancel,
    Terminate,
}

#[derive(Debug)]
pub(crate) struct Compensation {
    /// The one activity to compensate, if it stands in this scope.
    pub activity: Option<NodeId>,
    /// The one activity to compensate, if it stands in the scope around this event subprocess.
    pub outer_activity: Option<String>,
    pub detached: bool,
}

/// One thing that a node catches.
#[derive(Debug)]
pub(crate) struct Trigger {
    pub cause: Cause,
    /// For an event subprocess, the start event in its body.
    pub start: Option<NodeId>,
    pub interrupting: bool,
    /// It takes effect only once the event's other triggers have occurred too.
    pub parallel: bool,
    /// Work that applies the output mappings after the event has taken effect.
    pub mapping: Option<BindingId>,
}

#[derive(Debug)]
pub(crate) enum Cause {
    /// The completion of work that the host runs, at most `firings` times.
    Work {
        binding: BindingId,
        firings: Option<u32>,
    },
    Error(Option<Arc<str>>),
    Escalation(Option<Arc<str>>),
    Cancel,
    Compensation,
}

/// How a node chooses among its outgoing flows.
#[derive(Debug)]
pub(crate) struct Split {
    /// Only the first flow whose guard holds, not every one.
    pub exclusive: bool,
    /// Some guard is open, so the host chooses.
    pub asks: bool,
    /// The tokens sent down each flow taken.
    pub quantity: u32,
}

impl Default for Split {
    fn default() -> Self {
        Self { exclusive: false, asks: false, quantity: 1 }
    }
}

#[derive(Debug)]
pub(crate) struct Edge {
    pub source: NodeId,
    pub target: NodeId,
    pub guard: Guard,
    /// What the source's work must have reported.
    pub outcome: Option<Arc<str>>,
}

#[derive(Debug)]
pub(crate) enum Guard {
    Always,
    Condition(Expression),
    /// The host decides.
    Open,
    Default,
}

impl Repetition {
    /// Whether it may read `variable` when an iteration completes.
    pub fn reads(&self, variable: &str) -> bool {
        [variable, ANY_VARIABLE].into_iter().any(|name| match self {
            Self::Standard(settings) => settings.condition.reads(name),
            Self::MultiInstance(settings) => {
                let mut expressions =
                    settings.completion.iter().chain(settings.output.iter().map(|output| &output.element));
                expressions.any(|expression| expression.reads(name))
            }
        })
    }
}

impl Guard {
    pub fn reads(&self, variable: &str) -> bool {
        matches!(self, Self::Condition(condition) if condition.reads(variable))
    }
}

impl Node {
    pub fn activity(&self) -> Option<&Activity> {
        match &self.behavior {
            Behavior::Activity(activity) => Some(activity),
            _ => None,
        }
    }

    pub fn repetition(&self) -> Option<&Repetition> {
        self.activity()?.repetition.as_deref()
    }

    pub fn multi_instance(&self) -> Option<&MultiInstance> {
        match self.repetition()? {
            Repetition::MultiInstance(multi_instance) => Some(multi_instance),
            Repetition::Standard(_) => None,
        }
    }

    pub fn standard_loop(&self) -> Option<&StandardLoop> {
        match self.repetition()? {
            Repetition::Standard(standard_loop) => Some(standard_loop),
            Repetition::MultiInstance(_) => None,
        }
    }

    pub fn group(&self) -> Option<&Group> {
        self.multi_instance()?.group.as_ref()
    }

    pub fn recurrence(&self) -> Option<&Recurrence> {
        self.standard_loop()?.recurrence.as_ref()
    }

    /// The variable that its loop ends by writing, and the work that does so.
    pub fn assignment(&self) -> Option<(&Arc<str>, BindingId)> {
        let result = self.group().map(|it| &it.result).or(self.recurrence().map(|it| &it.result));
        match result {
            Some(result) => result.as_ref().map(|it| (&it.variable, it.assign)),
            None => self.multi_instance()?.output.as_ref().map(|it| (&it.collection, it.assign)),
        }
    }

    /// The work of an activity or an event subprocess.
    pub fn work(&self) -> Option<BindingId> {
        match &self.behavior {
            Behavior::Activity(Activity { work, .. }) | Behavior::EventSubProcess(work) => Some(*work),
            _ => None,
        }
    }

    /// Whether it is an event subprocess that interrupts its scope.
    pub fn takes_over(&self) -> bool {
        let interrupts = |it: &Trigger| it.interrupting && !matches!(it.cause, Cause::Compensation);
        matches!(self.behavior, Behavior::EventSubProcess(_)) && self.triggers.iter().any(interrupts)
    }

    /// The catch that it jumps to.
    pub fn link(&self) -> Option<NodeId> {
        self.effects().iter().find_map(|effect| if let Throw::Link(catch) = effect { Some(*catch) } else { None })
    }

    pub fn effects(&self) -> &[Throw] {
        match &self.behavior {
            Behavior::Throw(effects) => effects,
            _ => &[],
        }
    }
}
