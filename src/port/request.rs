//! A request, from JSON to what the interpreter takes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::Callbacks;
use super::answer::Correlation;
use crate::graph::{Capabilities, Graph};
use crate::interpreter::{COMPENSATE_SIGNAL, ESCALATION_SIGNAL, Entry, Handle, LiveWork, Report, Signal, TokenId};
use crate::model::ScopeKind;
use crate::time::Instant;
use crate::value::Value;
use crate::{Error, ErrorCode};

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Event {
    #[default]
    Start,
    Completed,
    Faulted,
    Signalled,
}

/// The event and the snapshot, side by side. Each event reads the fields that it needs.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Request<'a> {
    pub event: Event,
    pub prune: bool,
    #[serde(borrow)]
    pub scope_instance_id: Cow<'a, str>,
    pub has_enclosing_scope: bool,
    /// Absent when the caller has seen that they are the graph's.
    capabilities: Option<Vec<String>>,
    invocation_correlation: Correlation<'a>,
    now: Value,
    start_element_id: Option<String>,
    from_element_id: Option<String>,
    compensate: bool,
    #[serde(borrow)]
    binding_ref: Cow<'a, str>,
    handle: Option<Handle>,
    correlation: Correlation<'a>,
    iteration_id: Option<String>,
    pub outcomes: Vec<String>,
    /// JSON text, which has limits of its own.
    pub locals: Option<String>,
    pub message: String,
    pub error_code: Option<String>,
    code: String,
    payload: Value,
}

impl<'a> Request<'a> {
    pub fn from_json(json: &'a str) -> Result<Self, Error> {
        serde_json::from_str(json).map_err(|cause| invalid("The request", &cause))
    }

    pub fn capabilities(&self, graph: &Graph) -> Result<Capabilities, Error> {
        let names = self.capabilities.as_ref();
        names.map_or(Ok(graph.capabilities()), |names| Capabilities::from_names(names.iter().map(String::as_str)))
    }

    pub fn now(&self) -> Result<Option<Instant>, Error> {
        crate::json::instant(&self.now)
    }

    pub fn entry(&self, graph: &Graph) -> Result<Entry, Error> {
        let find = |id: &str| {
            let message = || format!("{} has no element {id:?} to start at.", graph.describe(graph.scope_node()));
            graph.find_node(id).ok_or_else(|| Error::new(ErrorCode::InvalidStart, message()).at_element(id, None))
        };
        let is_event_subprocess = graph.scope().kind == ScopeKind::EventSubProcess;
        let hint = self.invocation_correlation.start_element_id.as_deref().filter(|_| is_event_subprocess);
        match (self.start_element_id.as_deref().or(hint), &self.from_element_id) {
            _ if self.compensate => Ok(Entry::Compensate),
            (_, Some(id)) => find(id).map(Entry::Element),
            (Some(id), None) => find(id).map(Entry::Trigger),
            (None, None) => Ok(Entry::Default),
        }
    }

    pub fn token(&self) -> Result<TokenId, Error> {
        self.correlation
            .token()
            .ok_or_else(|| unknown("The correlation is not one that a startWork command carried.".into()))
    }

    pub fn report(&self, graph: &Graph) -> Result<Report, Error> {
        let (name, token) = (&self.binding_ref, self.token()?);
        let binding = graph
            .find_binding(name)
            .ok_or_else(|| unknown(format!("No element of {:?} binds {name:?}.", graph.id())))?;
        if self.correlation.binding_ref != *name {
            return Err(unknown(format!(
                "The correlation is that of {:?}, not of {name:?}.",
                self.correlation.binding_ref
            )));
        }
        if let Some(id) = self.iteration_id.as_ref().filter(|&id| *id != self.correlation.token_id) {
            return Err(unknown(format!("The correlation of {name:?} is not that of the iteration {id:?}.")));
        }
        let handle =
            self.handle.clone().ok_or_else(|| Error::new(ErrorCode::InvalidArgument, "The report has no handle."))?;
        Ok(Report { binding, token, handle })
    }

    pub fn signal(&self) -> Result<Option<Signal>, Error> {
        let text = |key| match self.payload.as_object()?.get(key)? {
            Value::Text(text) => Some(text.clone()),
            _ => None,
        };
        let signal = match self.code.as_str() {
            ESCALATION_SIGNAL => {
                text("elementId").map(|thrower| Signal::Escalation { code: text("escalationCode"), thrower })
            }
            COMPENSATE_SIGNAL => text("tokenId")
                .and_then(|id| id.parse::<u64>().ok())
                .map(|waiting| Signal::Compensate { activity: text("activityId"), waiting: waiting.into() }),
            _ => return Ok(None),
        };
        let message = || format!("The payload of {:?} is not the one that signalEnclosingScope carried.", self.code);
        signal.map(Some).ok_or_else(|| Error::new(ErrorCode::InvalidReport, message()))
    }
}

/// The snapshot's live work, read on the first teardown.
pub(super) struct SnapshotWork<'a> {
    host: &'a dyn Callbacks,
    handles: OnceCell<Result<BTreeMap<TokenId, Handle>, Error>>,
}

impl<'a> SnapshotWork<'a> {
    pub fn new(host: &'a dyn Callbacks) -> Self {
        Self { host, handles: OnceCell::new() }
    }

    /// The failure, if the live work could not be read.
    pub fn finish(self) -> Result<(), Error> {
        self.handles.into_inner().transpose().map(drop)
    }

    fn load(&self) -> Result<BTreeMap<TokenId, Handle>, Error> {
        #[derive(Deserialize)]
        struct Work<'a> {
            handle: Handle,
            correlation: Correlation<'a>,
        }
        let json = self.host.live_work()?;
        let mut handles = BTreeMap::new();
        for work in
            serde_json::from_str::<Vec<Work>>(&json).map_err(|cause| invalid("The snapshot's liveWork", &cause))?
        {
            let message = "The snapshot's liveWork has a correlation that no startWork command carried.";
            handles.insert(
                work.correlation.token().ok_or_else(|| Error::new(ErrorCode::InvalidArgument, message))?,
                work.handle,
            );
        }
        Ok(handles)
    }
}

impl LiveWork for SnapshotWork<'_> {
    fn handle_of(&self, token: TokenId) -> Option<Handle> {
        self.handles.get_or_init(|| self.load()).as_ref().ok()?.handle_of(token)
    }
}

fn invalid(subject: &str, cause: &serde_json::Error) -> Error {
    Error::new(ErrorCode::InvalidArgument, format!("{subject} cannot be read: {}.", crate::json::cause(cause)))
}

fn unknown(message: String) -> Error {
    Error::new(ErrorCode::UnknownWork, message)
}
