//! A command, from the interpreter's positions to names.

use serde::Serialize;
use tsify::Tsify;

use super::event::write_signal;
use crate::graph::Graph;
use crate::interpreter::inspection::FaultView;
use crate::interpreter::{self, Choice, Handle, Input, Reason, SchedulingCause};
use crate::value::{Object, Value};

/// One thing for the host to do.
#[derive(Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(super) enum Command<'a> {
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
pub(super) struct StartWorkFields<'a> {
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
    Rearm { occurrence: u32 },
    /// Report the ids or names of the chosen options as outcomes.
    Options { options: &'a [Choice], several: bool },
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
        /// What the error carries. A `catch` in a process written as code reads it as `$$value`.
        #[serde(skip_serializing_if = "Object::is_empty")]
        #[tsify(type = "Record<string, Json>", optional)]
        variables: &'a Object,
    },
    /// The local variables that a compensation handler starts with.
    Undone {
        #[tsify(type = "Record<string, Json>")]
        locals: &'a Object,
    },
    /// The local variables that a pass of a recurrence starts with.
    Pass {
        #[tsify(type = "Record<string, Json>")]
        locals: &'a Object,
    },
    Incident {
        #[serde(flatten)]
        fault: FaultView,
        /// Those of the iteration that a loop failed to judge. Complete the incident with any that you mend.
        #[serde(skip_serializing_if = "Object::is_empty")]
        #[tsify(type = "Record<string, Json>", optional)]
        locals: &'a Object,
    },
    /// Complete the work of this token, in the scope that runs under this handle.
    #[serde(rename_all = "camelCase")]
    Release { handle: &'a Handle, token_id: String },
}

/// What tells one piece of work from another. Hosts treat it as an opaque dictionary.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Correlation<'a> {
    token_id: String,
    binding_ref: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_element_id: Option<&'a str>,
}

impl<'a> Command<'a> {
    pub fn new(graph: &'a Graph, command: &'a interpreter::Command) -> Self {
        match command {
            interpreter::Command::StartWork(work) => Self::StartWork(start_work(graph, work)),
            &interpreter::Command::CancelWorkSubtree { ref handle, binding, node, reason } => {
                Self::CancelWorkSubtree { handle, element_id: graph.element_id_of_work(binding, node), reason }
            }
            interpreter::Command::SignalEnclosingScope(signal) => {
                let (code, payload) = write_signal(signal);
                Self::SignalEnclosingScope { code, payload }
            }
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
        Input::Caught(code, message, variables) => {
            Some(WorkInput::Caught { code: code.as_deref(), message: message.as_deref(), variables })
        }
        Input::Undone(locals) => Some(WorkInput::Undone { locals }),
        Input::Pass(locals) => Some(WorkInput::Pass { locals }),
        Input::Incident(fault, locals) => Some(WorkInput::Incident { fault: FaultView::new(graph, fault), locals }),
        Input::Release(handle, token) => Some(WorkInput::Release { handle, token_id: token.to_string() }),
    });
    StartWorkFields {
        binding_ref,
        element_id: graph.element_id_of_work(work.binding, work.node),
        scheduling_cause: work.cause,
        correlation: Correlation { token_id: token_id.clone(), binding_ref, start_element_id: start_element_hint },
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
