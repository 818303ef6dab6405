//! The work that a graph can ask of its host, and all that the host needs to carry it out.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::{Graph, NodeId, Template};
use crate::model::{Child, Contract, ElementType, InteractionKind, MessageTarget, Retry, Script, Strays};
use crate::time::{Instant, Period, Schedule};
use crate::value::Value;

/// A position in [`Graph::bindings`]. It is not stable across releases; store the binding ref.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindingId(pub(crate) u32);

/// One piece of work that a graph can start.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    /// Its name. An element's main work has the element's id.
    #[tsify(type = "string")]
    pub binding_ref: Arc<str>,
    /// The element that binds it. A listener's is its event; work that any element may need is bound by the scope.
    #[tsify(type = "string")]
    pub element_id: Arc<str>,
    /// That element's label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The node that binds it. For the start event of an event subprocess, that subprocess.
    #[serde(skip)]
    pub node: NodeId,
    /// What kind of work it is.
    #[serde(flatten)]
    #[tsify(type = "Work")]
    pub work: Work,
    /// Local variables to make, in order, before it starts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub inputs: Vec<Assignment>,
    /// If there are any, the only variables that leave when it completes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub outputs: Vec<Assignment>,
    /// It is `mapping` work that decides what leaves of an event's payload, or the listener that hands it that payload.
    #[serde(skip)]
    pub filters: bool,
    /// Some of its outputs are not the modeller's mappings, but variables that the event sets besides.
    #[serde(skip)]
    pub sets: bool,
    /// A variable that stays within each iteration, because it is the loop's output element.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "string")]
    pub iteration_local: Option<Arc<str>>,
    /// A message to deliver before its completion is reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub sends: Option<Box<OutgoingMessage>>,
    /// In a process written as code, what is asked of the host besides. Its result is then written nowhere else.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "WorkPolicy")]
    pub policy: Option<Box<Policy>>,
}

/// The part of an element's [`Policy`](crate::model::Policy) that is for the host, with its expressions compiled.
#[derive(Debug, Default, Serialize, Tsify)]
#[allow(missing_docs, reason = "the model's policy describes each")]
#[tsify(rename = "WorkPolicy")]
pub struct Policy {
    #[tsify(type = "string | null")]
    pub binds: Option<Arc<str>>,
    pub contract: Option<Contract>,
    pub retry: Option<Retry>,
    pub payload: Option<Template>,
    pub interaction: Option<InteractionKind>,
    pub to: Option<Template>,
    /// It is one of the things that a race waits for, and is armed in the order in which they win.
    pub ranked: bool,
    pub guard: Option<Template>,
    pub strays: Option<Strays>,
    pub child: Option<Child>,
}

/// The kinds of work. `docs/port.md` says what a host does for each.
#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Work {
    /// Something for a handler or a person to do.
    Task(Box<TaskWork>),
    /// An expression to evaluate.
    Script(ScriptWork),
    /// A scope to start from a graph of its own.
    SubProcess(SubProcessWork),
    /// Another process to start.
    Call(Box<CallWork>),
    /// A time to wait for.
    Timer(TimerWork),
    /// A message to wait for.
    Message(MessageName),
    /// A signal to wait for.
    Signal(SignalName),
    /// A condition to wait for.
    Condition(ConditionWork),
    /// An event that the model does not describe.
    Trigger,
    /// Nothing but the binding's `sends`.
    ThrowMessage,
    /// A signal to broadcast.
    ThrowSignal(SignalName),
    /// Nothing but the binding's `outputs`.
    Mapping,
    /// A variable to write.
    Assign,
    /// A choice among options.
    Decision,
    /// A choice of activities to start in an ad-hoc subprocess.
    Activation,
    /// A model fault, to be tried again on completion.
    Incident,
    /// Nothing: it completes once the signal before it has been delivered.
    Yield,
    /// Nothing: it completes when the enclosing scope's `release` work names it.
    AwaitCompensation,
    /// Some `awaitCompensation` work to complete.
    Release,
    /// Nothing: it completes once all that came before it has been committed.
    Cut,
}

/// A task.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TaskWork {
    /// The type of the element.
    pub element_type: ElementType,
    /// The vendor's name for the handler, else the element's id.
    #[serde(rename = "type")]
    pub task_type: Template,
    /// Fixed text for the handler.
    #[tsify(type = "Record<string, string>")]
    pub headers: BTreeMap<String, String>,
    /// Who should do it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<Template>,
    /// Who may do it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate_users: Option<Template>,
    /// Whose members may do it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate_groups: Option<Template>,
    /// A script in a language that Tokenway does not evaluate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<Script>,
}

/// A script that Tokenway evaluates.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ScriptWork {
    /// The script.
    pub script: Template,
    /// The variable that receives its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "string")]
    pub result_variable: Option<Arc<str>>,
}

/// A subprocess of any kind.
#[derive(Debug, Serialize, Tsify)]
pub struct SubProcessWork {
    /// The graph of its body.
    #[serde(skip)]
    pub body: Arc<Graph>,
    /// The variables that the body declares as its own.
    pub data: Vec<String>,
}

/// A call of another process.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CallWork {
    /// The id of the process. A drawing may give none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<Template>,
    /// It starts with a copy of every variable that the call activity can see.
    pub passes_all: bool,
    /// Further variables that it starts with.
    pub passes: Vec<Assignment>,
    /// Every variable that it set comes back.
    pub returns_all: bool,
    /// Further variables that come back, before the output mappings. Their sources see only its own variables.
    pub returns: Vec<Assignment>,
    /// What comes back also does so when it ends with an error. A source that then fails sets nothing.
    #[serde(skip_serializing_if = "crate::model::is_default")]
    #[tsify(optional)]
    pub returns_on_error: bool,
}

/// A timer.
#[derive(Debug, Serialize, Tsify)]
pub struct TimerWork {
    /// When it is due. A drawing may not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timer: Option<TimerValue>,
}

/// When a timer is due.
#[derive(Debug, Serialize, Tsify)]
pub struct TimerValue {
    /// How to read the value.
    #[serde(rename = "type")]
    pub timer_type: TimerType,
    /// Gives ISO 8601 text.
    pub value: Template,
    /// The value, already read, if it is fixed.
    #[serde(skip)]
    pub schedule: Option<Schedule>,
}

/// The three forms of a timer's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "BPMN's own names")]
pub enum TimerType {
    Duration,
    Date,
    Cycle,
}

impl TimerType {
    /// The schedule that a computed value stands for, unless it is of the wrong kind. Code may give milliseconds.
    pub(crate) fn schedule_of(self, value: &Value, is_authored: bool) -> Option<Result<Schedule, crate::Error>> {
        let millis = match value {
            Value::Text(text) => return Some(self.read(text)),
            Value::Number(millis) if is_authored => millis.as_f64().ceil() as i64,
            _ => return None,
        };
        Some(Ok(match self {
            Self::Date => Schedule::at(Instant::from_millis(millis)),
            _ => Schedule::after(Period::from_millis(millis)),
        }))
    }

    /// Reads ISO 8601 `text` as a value of this form.
    pub fn read(self, text: &str) -> Result<Schedule, crate::Error> {
        match self {
            Self::Duration => Schedule::duration(text),
            Self::Date => Schedule::date(text),
            Self::Cycle => Schedule::cycle(text),
        }
    }
}

/// What a message is matched by.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MessageName {
    /// A message with no name travels only along message flows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<Template>,
    /// Gives the correlation key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correlation_key: Option<Template>,
}

/// A message that work sends.
#[derive(Debug, Serialize, Tsify)]
pub struct OutgoingMessage {
    /// Its name and key.
    #[serde(flatten)]
    pub name: MessageName,
    /// Where the element's message flows lead.
    pub targets: Vec<MessageTarget>,
}

/// What a signal is matched by.
#[derive(Debug, Serialize, Tsify)]
pub struct SignalName {
    /// Signals with no name match each other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<Template>,
}

/// A condition to watch.
#[derive(Debug, Serialize, Tsify)]
pub struct ConditionWork {
    /// Absent if the model gives none that Tokenway can evaluate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Template>,
}

/// One variable, computed from others.
#[derive(Debug, Serialize, Tsify)]
pub struct Assignment {
    /// Gives the value.
    pub source: Template,
    /// The variable's name, then the keys that lead into it.
    #[tsify(type = "string[]")]
    pub target: Vec<Arc<str>>,
}
