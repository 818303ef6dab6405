//! An event, from names to what the interpreter takes.

use crate::graph::Graph;
use crate::interpreter::{
    COMPENSATE_SIGNAL_CODE, ESCALATION_SIGNAL_CODE, Entry, Handle, Report, Signal, TokenId, WorkFailure,
};
use crate::model::ScopeKind;
use crate::value::{Object, Value};
use crate::{Error, ErrorCode};

/// One of the four things that a host can tell a scope.
#[derive(Clone, Debug)]
pub enum Event<'a> {
    /// The scope is beginning.
    Start(Beginning<'a>),
    /// Work has finished.
    Completed {
        /// That work.
        work: Work<'a>,
        /// Names that select flows, or that answer a decision.
        outcomes: &'a [&'a str],
        /// An iteration's own variables.
        locals: Option<Object>,
    },
    /// Work has failed.
    Faulted {
        /// That work.
        work: Work<'a>,
        /// How.
        failure: WorkFailure<'a>,
    },
    /// A scope that this one started has signalled outward.
    Signalled {
        /// The work that started that scope.
        work: Work<'a>,
        /// The code of its `signalEnclosingScope` command.
        code: &'a str,
        /// The payload of that command.
        payload: &'a Value,
    },
}

/// Where a scope begins. The last three enter it again, and need its state.
#[derive(Clone, Copy, Debug, Default)]
pub enum Beginning<'a> {
    /// At its plain start event, or else at the only one that it has.
    #[default]
    Default,
    /// At the start element hint of the work that started it. Only an event subprocess heeds that.
    Hint(&'a str),
    /// At the start event whose trigger has occurred.
    Trigger(&'a str),
    /// With one token at any element in the flow.
    Element(&'a str),
    /// Enter a finished subprocess again, to undo what it did.
    Compensate,
    /// Stop a running scope, and then run its compensation event subprocess if it has one.
    Cancel,
    /// Stop a scope that was interrupted or has failed, so that it can be compensated.
    Halt,
}

/// Names the work that an event is about.
#[derive(Clone, Debug)]
pub struct Work<'a> {
    /// The binding that it was started under.
    pub binding_ref: &'a str,
    /// The token that it was started for.
    pub token: TokenId,
    /// The handle that the host gave it.
    pub handle: Handle,
}

impl Beginning<'_> {
    pub(super) fn entry(self, graph: &Graph, has_state: bool) -> Result<Entry, Error> {
        let find = |id: &str| {
            let message = || format!("{} has no element {id:?} to start at.", graph.describe(graph.scope_node()));
            graph.find_node(id).ok_or_else(|| Error::new(ErrorCode::InvalidStart, message()).at_element(id, None))
        };
        match self {
            Self::Hint(id) if graph.scope().kind == ScopeKind::EventSubProcess => find(id).map(Entry::Trigger),
            Self::Default | Self::Hint(_) => Ok(Entry::Default),
            Self::Trigger(id) => find(id).map(Entry::Trigger),
            Self::Element(id) => find(id).map(Entry::Element),
            _ if !has_state => {
                let message = "To compensate, cancel or halt a scope, a start needs its state.";
                Err(Error::new(ErrorCode::InvalidStart, message))
            }
            Self::Compensate => Ok(Entry::Compensate),
            Self::Cancel => Ok(Entry::Cancel),
            Self::Halt => Ok(Entry::Halt),
        }
    }
}

impl Work<'_> {
    pub(super) fn report(self, graph: &Graph) -> Result<Report, Error> {
        let Self { binding_ref, token, handle } = self;
        let unknown =
            || Error::new(ErrorCode::UnknownWork, format!("No element of {:?} binds {binding_ref:?}.", graph.id()));
        Ok(Report { binding: graph.find_binding(binding_ref).ok_or_else(unknown)?, token, handle })
    }
}

/// The code and the payload that carry `signal` through a host.
pub(super) fn write_signal(signal: &Signal) -> (&'static str, Object) {
    let (code, entries) = match signal {
        Signal::Escalation { code, thrower } => {
            (ESCALATION_SIGNAL_CODE, [("escalationCode", code.clone()), ("elementId", Some(thrower.clone()))])
        }
        Signal::Compensate { activity, waiting } => {
            (COMPENSATE_SIGNAL_CODE, [("activityId", activity.clone()), ("tokenId", Some(waiting.to_string().into()))])
        }
    };
    (code, entries.into_iter().map(|(key, text)| (key.into(), text.map_or(Value::Null, Value::Text))).collect())
}

/// Reads what [`write_signal`] wrote. A code of the host's own is `None`.
pub(super) fn read_signal(code: &str, payload: &Value) -> Result<Option<Signal>, Error> {
    let invalid = || {
        let message = format!("The payload of {code:?} is not the one that signalEnclosingScope carried.");
        Error::new(ErrorCode::InvalidReport, message)
    };
    let text = |key| match payload.as_object().and_then(|payload| payload.get(key)) {
        Some(Value::Text(text)) => Ok(Some(text.clone())),
        None | Some(Value::Null) => Ok(None),
        Some(_) => Err(invalid()),
    };
    Ok(match code {
        ESCALATION_SIGNAL_CODE => {
            Some(Signal::Escalation { code: text("escalationCode")?, thrower: text("elementId")?.ok_or_else(invalid)? })
        }
        COMPENSATE_SIGNAL_CODE => {
            let waiting = text("tokenId")?.and_then(|id| id.parse::<u64>().ok()).ok_or_else(invalid)?;
            Some(Signal::Compensate { activity: text("activityId")?, waiting: waiting.into() })
        }
        _ => None,
    })
}
