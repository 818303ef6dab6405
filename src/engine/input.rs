//! What a host can ask of an engine. Variables travel beside an input.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::control::ControlCommand;
use super::history::InputKind;
use super::queries::Query;
use super::step::Attempt;
use super::store::keys::{self, Key};
use super::{Engine, Id};
use crate::instance::WorkId;
use crate::json::{push_ordered, write};
use crate::time::Instant;
use crate::value::Object;
use crate::{Error, ErrorCode};

/// One request. Each gets one answer, as JSON.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
#[tsify(rename = "EngineInput")]
pub enum Input {
    Deploy,
    /// A passive engine takes on the stored profile, as it does before any input. A working one reviews it.
    Follow,
    Start(String, Option<String>),
    Publish(Publication),
    Broadcast(Option<String>, Option<String>),
    Relay(String),
    Finish(String, Ending),
    SetVariables(String, Option<String>),
    Resolve(String, Vec<String>),
    Activate(String, Vec<String>),
    Control(ControlCommand),
    Resend(String),
    Discard(String),
    Purge(String),
    Sweep(#[tsify(type = "number")] Instant, Option<String>),
    Attend(Lease),
    /// Attending to a record was refused, for this reason.
    Forgo(Lease, String),
    Renew(Lease, i64),
    Report(#[tsify(type = "string")] TaskId, String, Ending),
    Published(Lease, Ending),
    Query(Query),
}

/// A message from outside.
#[derive(Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Publication {
    #[tsify(type = "string")]
    pub(super) name: Arc<str>,
    #[tsify(type = "string | undefined")]
    pub(super) correlation_key: Option<Arc<str>>,
    #[tsify(type = "string | undefined")]
    pub(super) instance_id: Option<Id>,
    pub(super) attempt: Option<u32>,
    pub(super) id: Option<String>,
}

/// A claim on a queued record.
#[derive(Debug, Deserialize, Tsify)]
pub struct Lease {
    pub(super) key: String,
    pub(super) fence: String,
}

/// What came of a task.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Ending {
    Completed {
        outcomes: Option<Vec<String>>,
    },
    /// A business error.
    Threw {
        code: String,
        message: Option<String>,
    },
    /// Anything else. With no time to try again at, it is an incident.
    Failed {
        reason: String,
        retry_at: Option<i64>,
    },
}

/// Names some work in all the world and for all time. As text, it is also the work's idempotency key.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct TaskId {
    pub(super) instance: Id,
    pub(super) birth: u64,
    pub(super) work: WorkId,
}

impl TaskId {
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let mut parts = text.rsplitn(3, '/');
        let mut read = || {
            let work = parts.next()?.parse::<u64>().ok()?.into();
            let birth = u64::from_str_radix(parts.next()?.get(1..)?, 32).ok()?;
            Some(Self { instance: parts.next()?.into(), birth, work })
        };
        let message = || format!("{text:?} is not the id of a task or an incident. Listing them gives their ids.");
        read().ok_or_else(|| Error::new(ErrorCode::NotFound, message()))
    }
}

impl TryFrom<String> for TaskId {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        Self::parse(&text)
    }
}

impl From<TaskId> for String {
    fn from(id: TaskId) -> Self {
        let mut text = Self::with_capacity(id.instance.len() + 24) + &id.instance + "/";
        push_ordered(&mut text, id.birth);
        text + "/" + itoa::Buffer::new().format(u64::from(id.work))
    }
}

impl fmt::Display for TaskId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from(self.clone()))
    }
}

impl Ending {
    pub(super) fn kind(&self) -> InputKind {
        match self {
            Self::Completed { .. } => InputKind::Result,
            Self::Threw { .. } => InputKind::Error,
            Self::Failed { .. } => InputKind::Failure,
        }
    }
}

impl Engine {
    pub(super) fn accept(&mut self, input: &Input, variables: &Object) -> Attempt<String> {
        let id = |text: &String| Id::from(text.as_str());
        let nothing = |()| String::new();
        self.follow(input)?;
        match input {
            Input::Deploy => self.deploy().map(nothing),
            Input::Follow => self.review_profile().map(nothing),
            Input::Start(process, named) => self.start(process, named.as_ref().map(id), variables).map(|it| write(&it)),
            Input::Publish(message) => self.publish(message, variables).map(|it| write(&it)),
            Input::Broadcast(name, key) => {
                self.broadcast(name.as_ref().map(id), key.as_deref(), variables).map(|it| write(&it))
            }
            Input::Relay(broadcast) => self.relay(broadcast).map(|is_over| write(&is_over)),
            Input::Finish(task, ending) => {
                self.finish_task(TaskId::parse(task)?, ending, variables).map(|it| write(&it))
            }
            Input::SetVariables(instance, at) => {
                self.set_variables(&id(instance), at.as_deref(), variables).map(nothing)
            }
            Input::Resolve(incident, outcomes) => self.resolve(&id(incident), outcomes, variables).map(nothing),
            Input::Activate(instance, elements) => self.activate_elements(&id(instance), elements).map(nothing),
            Input::Control(command) => self.control(command).map(|it| write(&it)),
            Input::Resend(letter) => self.resend(letter).map(|it| write(&it)),
            Input::Discard(letter) => self.discard(letter).map(nothing),
            Input::Purge(instance) => self.purge(&id(instance)).map(|count| write(&count)),
            Input::Sweep(before, after) => self.sweep(*before, after.as_deref()).map(|it| write(&it)),
            Input::Attend(lease) => self.attend(lease).map(nothing),
            Input::Forgo(lease, reason) => self.forgo(lease, reason).map(nothing),
            Input::Renew(lease, until) => self.renew(lease, *until).map(|goes_on| write(&goes_on)),
            Input::Report(task, fence, ending) => self.report(task, fence, ending, variables).map(nothing),
            Input::Published(lease, ending) => self.published(lease, ending).map(nothing),
            Input::Query(query) => self.answer(query),
        }
    }

    /// Asks for what an input will most likely read, so that a turn of many inputs takes few trips to the store.
    pub(super) fn prefetch(&mut self, input: &Input) {
        match input {
            Input::Report(..) if self.turn.is_hopeful => {}
            Input::Report(task, ..) => {
                self.prefetch_instance(&task.instance);
                drop(self.ledger.peek(&keys::job(&task.instance, task.work)));
            }
            Input::Attend(lease) | Input::Published(lease, _) => {
                drop(self.ledger.peek(&lease.key));
                keys::owner_of_errand(&lease.key).iter().for_each(|id| self.prefetch_instance(id));
            }
            Input::Renew(lease, _) => drop(self.ledger.peek(&lease.key)),
            Input::Start(_, Some(id)) | Input::SetVariables(id, _) | Input::Purge(id) => self.prefetch_instance(id),
            Input::Finish(task, _) => {
                if let Ok(TaskId { instance, work, .. }) = TaskId::parse(task) {
                    drop(self.ledger.peek(&keys::operations(&instance).number(work)));
                    self.prefetch_instance(&instance);
                }
            }
            Input::Publish(message) => self.prefetch_message(message),
            // In this order, one of the two is found even while another engine is taking the start.
            Input::Query(Query::Result(id)) if !self.residents.is_kept(id) => {
                drop(self.has_joined_start(id));
                self.prefetch_instance(id);
            }
            Input::Query(query) => query.instance().into_iter().for_each(|id| self.prefetch_instance(id)),
            _ => {}
        }
    }
}
