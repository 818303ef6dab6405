//! One call of the interpreter, as data, so that a trace can show it.

use crate::Error;
use crate::graph::{Graph, NodeId};
use crate::instance::trace_event::HostEvent;
use crate::interpreter::{
    COMPENSATE_SIGNAL_CODE, Disposition, ESCALATION_SIGNAL_CODE, Entry, Evaluation, Handle, Interpreter, Report,
    Signal, Snapshot, State, WorkFailure,
};
use crate::value::{Object, Value};

pub(super) enum Stimulus<'a> {
    Start(Entry),
    Migrated(&'a [NodeId]),
    Completed { report: Report, outcomes: &'a [&'a str], locals: Option<Object> },
    Faulted { report: Report, failure: WorkFailure<'a> },
    Signalled { report: Report, signal: &'a Signal },
}

impl Stimulus<'_> {
    pub fn apply<'i>(
        &mut self,
        interpreter: &'i mut Interpreter,
        graph: &Graph,
        state: &mut State,
        host: &Snapshot,
    ) -> Result<(Evaluation<'i>, Option<Disposition>), Error> {
        let evaluation = match self {
            Self::Start(entry) => interpreter.start(graph, state, host, *entry),
            Self::Migrated(added) => interpreter.on_migrated(graph, state, host, added),
            Self::Completed { report, outcomes, locals } => {
                interpreter.on_work_completed(graph, state, host, report, outcomes, locals.take())
            }
            Self::Signalled { report, signal } => {
                interpreter.on_work_signalled(graph, state, host, report, Some(signal))
            }
            Self::Faulted { report, failure } => {
                let (evaluation, disposition) =
                    interpreter.on_work_faulted(graph, state, host, report, failure.clone())?;
                return Ok((evaluation, Some(disposition)));
            }
        };
        Ok((evaluation?, None))
    }

    /// The call and its answer, with the names that a host of the JSON port would see.
    #[cold]
    pub fn describe(&self, graph: &Graph, evaluation: &Evaluation, disposition: Option<Disposition>) -> HostEvent {
        let mut event = Object::new();
        let mut set = |key: &str, value: Value| {
            event.insert(key, value);
        };
        let (entry_point, report) = match self {
            Self::Start(_) | Self::Migrated(_) => ("start", None),
            Self::Completed { report, .. } => ("onWorkCompleted", Some(report)),
            Self::Faulted { report, .. } => ("onWorkFaulted", Some(report)),
            Self::Signalled { report, .. } => ("onWorkSignalled", Some(report)),
        };
        set("type", entry_point.into());
        if let Some(Report { binding, token, handle: Handle::Number(handle) }) = report {
            set("bindingRef", Value::Text(graph.binding(*binding).binding_ref.clone()));
            set("handle", (*handle as i64).into());
            set("tokenId", token.to_string().into());
        }
        match self {
            Self::Start(Entry::Default | Entry::Move(..)) | Self::Migrated(_) => {}
            Self::Start(Entry::Trigger(node)) => set("startElementId", graph.id_of(*node).into()),
            Self::Start(Entry::Element(node)) => set("fromElementId", graph.id_of(*node).into()),
            Self::Start(Entry::Compensate) => set("compensate", true.into()),
            Self::Start(Entry::Cancel) => set("cancel", true.into()),
            Self::Start(Entry::Halt) => set("halt", true.into()),
            Self::Completed { outcomes, .. } => {
                set("outcomes", outcomes.iter().map(|&it| it.into()).collect::<Vec<_>>().into())
            }
            Self::Faulted { failure: WorkFailure { message, code, variables }, .. } => {
                set("message", (*message).into());
                set("errorCode", code.unwrap_or_default().into());
                if !variables.is_empty() {
                    set("variables", variables.clone().into());
                }
            }
            Self::Signalled { signal: Signal::Escalation { .. }, .. } => set("code", ESCALATION_SIGNAL_CODE.into()),
            Self::Signalled { signal: Signal::Compensate { .. }, .. } => set("code", COMPENSATE_SIGNAL_CODE.into()),
        }
        let mut answer = crate::port::describe(graph, evaluation, disposition);
        let (continuation, commands) =
            (answer.remove("continuation").unwrap_or_default(), answer.remove("commands").unwrap_or_default());
        HostEvent::PortCall { event, continuation, commands, disposition: answer.remove("disposition") }
    }
}
