//! An evaluation, from the interpreter's positions to JSON with names.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::graph::Graph;
use crate::interpreter::{
    self, COMPENSATE_SIGNAL, Choice, ESCALATION_SIGNAL, FaultCode, FaultView, Handle, Input, Reason, SchedulingCause,
    Signal, State, TokenId,
};
use crate::model::is_default;
use crate::value::{Object, Value};

/// What one call gives back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The next state.
    pub state: String,
    /// A JSON object with the `continuation`, the `commands` and, after a fault, the `disposition`.
    pub evaluation: String,
}

#[derive(Serialize)]
struct Evaluation<'a> {
    continuation: Continuation<'a>,
    commands: Vec<Command<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    disposition: Option<Disposition<'a>>,
}

/// What the scope itself does once the commands are applied.
#[derive(Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Continuation<'a> {
    Complete {
        #[tsify(type = "\"Done\" | \"Cancelled\"")]
        outcome: &'a str,
        /// Keep this scope's state and variables: the parent may resume it to compensate.
        #[serde(default, skip_serializing_if = "is_default")]
        compensable: bool,
    },
    Defer,
    #[serde(rename_all = "camelCase")]
    Fault {
        code: FaultCode,
        message: &'a str,
        element_id: &'a str,
        /// The BPMN error, for the parent's catchers. A model fault has none.
        #[serde(skip_serializing_if = "Option::is_none")]
        error_code: Option<&'a str>,
    },
}

/// One thing for the host to do.
#[derive(Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "the large one is the usual one")]
enum Command<'a> {
    StartWork(StartWorkFields<'a>),
    #[serde(rename_all = "camelCase")]
    CancelWorkSubtree {
        handle: &'a Handle,
        element_id: &'a str,
        reason: Reason,
    },
    SignalEnclosingScope {
        code: &'a str,
        #[tsify(type = "Json", optional)]
        payload: Object,
    },
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct StartWorkFields<'a> {
    binding_ref: &'a str,
    element_id: &'a str,
    scheduling_cause: SchedulingCause,
    token_id: String,
    /// Carry it with the work, and hand it back.
    correlation: Correlation<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    iteration_id: Option<String>,
    /// The local variables that an iteration starts with.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "{ loopIndex: number; [name: string]: Json }", optional)]
    iteration_scope: Option<Object>,
    /// The start event that an event subprocess must begin at.
    #[serde(skip_serializing_if = "Option::is_none")]
    start_element_hint: Option<&'a str>,
    /// The handle of the finished subprocess to enter again, with `start({ state, compensate: true })`.
    #[serde(skip_serializing_if = "Option::is_none")]
    resumes: Option<&'a Handle>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<WorkInput<'a>>,
}

/// What some kinds of work need beyond their bound work.
#[derive(Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
enum WorkInput<'a> {
    /// A listener has fired this many times before.
    Rearm {
        occurrence: u32,
    },
    /// Report the ids or names of the chosen options as outcomes.
    Options {
        options: &'a [Choice],
        several: bool,
    },
    Assign {
        name: &'a str,
        #[tsify(type = "Json")]
        value: &'a Value,
    },
    /// The variables `code` and `message` that the mappings of an error or escalation catcher may read.
    Caught {
        #[tsify(type = "string | null")]
        code: Option<&'a str>,
        #[tsify(type = "string | null")]
        message: Option<&'a str>,
    },
    Incident(FaultView),
    /// Complete the work of this token, in the scope that runs under this handle.
    #[serde(rename_all = "camelCase")]
    Release {
        handle: &'a Handle,
        token_id: String,
    },
}

/// What BPMN did with failed work.
#[derive(Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Disposition<'a> {
    #[serde(rename_all = "camelCase")]
    Caught {
        catching_element_id: &'a str,
        #[tsify(type = "string | null")]
        error_code: Option<Arc<str>>,
    },
    Propagated,
    /// The work had been cancelled or had already reported.
    Absorbed,
}

/// What tells one piece of work from another. Hosts treat it as an opaque dictionary.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Correlation<'a> {
    pub token_id: Cow<'a, str>,
    pub binding_ref: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_element_id: Option<Cow<'a, str>>,
}

impl Correlation<'_> {
    pub fn token(&self) -> Option<TokenId> {
        self.token_id.parse::<u64>().ok().map(TokenId::from)
    }
}

impl Answer {
    pub(super) fn new(
        graph: &Graph,
        state: &State,
        evaluation: &interpreter::Evaluation,
        disposition: Option<interpreter::Disposition>,
    ) -> Self {
        let evaluation = Evaluation {
            continuation: continuation(graph, &evaluation.continuation),
            commands: evaluation.commands.iter().map(|it| command(graph, it)).collect(),
            disposition: disposition.map(|disposition| match disposition {
                interpreter::Disposition::Caught { catcher, error_code } => {
                    Disposition::Caught { catching_element_id: graph.id_of(catcher), error_code }
                }
                interpreter::Disposition::Propagated => Disposition::Propagated,
                interpreter::Disposition::Absorbed => Disposition::Absorbed,
            }),
        };
        Self { state: state.to_json(), evaluation: crate::json::write(&evaluation) }
    }
}

fn continuation<'a>(graph: &'a Graph, continuation: &'a interpreter::Continuation) -> Continuation<'a> {
    match continuation {
        &interpreter::Continuation::Complete { outcome, compensable } => {
            Continuation::Complete { outcome, compensable }
        }
        interpreter::Continuation::Defer => Continuation::Defer,
        interpreter::Continuation::Fault(fault) => Continuation::Fault {
            code: fault.code,
            message: &fault.message,
            element_id: graph.id_of(fault.node),
            error_code: fault.error_code.as_deref(),
        },
    }
}

fn command<'a>(graph: &'a Graph, command: &'a interpreter::Command) -> Command<'a> {
    match command {
        interpreter::Command::StartWork(work) => Command::StartWork(start_work(graph, work)),
        &interpreter::Command::CancelWorkSubtree { ref handle, binding, node, reason } => {
            Command::CancelWorkSubtree { handle, element_id: graph.element_id_of_work(binding, node), reason }
        }
        interpreter::Command::SignalEnclosingScope(signal) => {
            let (code, entries) = match signal {
                Signal::Escalation { code, thrower } => {
                    (ESCALATION_SIGNAL, [("escalationCode", code.clone()), ("elementId", Some(thrower.clone()))])
                }
                Signal::Compensate { activity, waiting } => (
                    COMPENSATE_SIGNAL,
                    [("activityId", activity.clone()), ("tokenId", Some(waiting.to_string().into()))],
                ),
            };
            let payload =
                entries.into_iter().map(|(key, text)| (key.into(), text.map_or(Value::Null, Value::Text))).collect();
            Command::SignalEnclosingScope { code, payload }
        }
    }
}

fn start_work<'a>(graph: &'a Graph, work: &'a interpreter::StartWork) -> StartWorkFields<'a> {
    let binding_ref = &*graph.binding(work.binding).binding_ref;
    let token_id = work.token.to_string();
    let (mut start_element_hint, mut resumes) = (None, None);
    let input = work.input.as_deref().and_then(|input| match input {
        Input::StartElement(start) => {
            start_element_hint = graph.body_of(work.node).map(|body| body.id_of(*start));
            None
        }
        Input::Resume(handle) => {
            resumes = Some(handle);
            None
        }
        &Input::Occurrence(occurrence) => Some(WorkInput::Rearm { occurrence }),
        Input::Options { options, several } => Some(WorkInput::Options { options, several: *several }),
        Input::Assign(name, value) => Some(WorkInput::Assign { name, value }),
        Input::Caught(code, message) => Some(WorkInput::Caught { code: code.as_deref(), message: message.as_deref() }),
        Input::Incident(fault) => Some(WorkInput::Incident(FaultView::new(graph, fault))),
        Input::Release(handle, token) => Some(WorkInput::Release { handle, token_id: token.to_string() }),
    });
    let start_element_id = start_element_hint.map(Cow::Borrowed);
    StartWorkFields {
        binding_ref,
        element_id: graph.element_id_of_work(work.binding, work.node),
        scheduling_cause: work.cause,
        correlation: Correlation {
            token_id: token_id.clone().into(),
            binding_ref: binding_ref.into(),
            start_element_id,
        },
        iteration_id: (work.cause == SchedulingCause::MultiInstance).then(|| token_id.clone()),
        token_id,
        iteration_scope: work
            .iteration
            .as_ref()
            .map(|it| it.variables(graph).map(|(name, value)| (name.clone(), value)).collect()),
        start_element_hint,
        resumes,
        input,
    }
}
