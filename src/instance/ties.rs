//! What ties an instance of a process written as code to others: its address, the requests that it has yet to reply
//! to, and whoever waits for its result.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::unit::Stage;
use super::{Instance, Library, WorkId};
use crate::value::{Object, Value};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Ties {
    /// Its owner says this again after each restore.
    #[serde(skip)]
    pub identity: Identity,
    /// The caller of a detached child.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<ReplyTo>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<ReplyTo>,
    /// What it returned, in a list so that null differs from nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub result: Vec<Value>,
}

/// Who an instance is, to the others of its owner.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// Its id.
    pub id: Arc<str>,
    /// From 1.
    pub attempt: u32,
    /// What no other instance has, not even a later one with the same id.
    pub key: Arc<str>,
}

/// Where the reply to a request goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReplyTo {
    /// That of the request.
    pub id: Arc<str>,
    /// The instance and the work that wait for the reply. One that came from outside has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiter: Option<(Arc<str>, WorkId)>,
}

/// How a request or a called process has ended. A value is in a list so that null differs from nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    /// With a value.
    Completed(Vec<Value>),
    /// It was terminated or cancelled, perhaps with a value.
    Terminated(Vec<Value>),
    /// With the code, the message and the variables of an error.
    Failed(String, String, Object),
}

impl Answer {
    /// As someone outside gets it: `{ value }`, or `{ error: { code, message } }`.
    pub fn to_variables(&self) -> Object {
        match self {
            Self::Completed(value) | Self::Terminated(value) => {
                value.iter().map(|it| ("value".into(), it.clone())).collect()
            }
            Self::Failed(code, message, _) => {
                let error: Object =
                    [("code".into(), code.as_str().into()), ("message".into(), message.as_str().into())]
                        .into_iter()
                        .collect();
                [("error".into(), error.into())].into_iter().collect()
            }
        }
    }
}

impl ReplyTo {
    pub(super) fn to_value(&self) -> Value {
        let mut object = Object::new();
        object.insert("id", Value::Text(self.id.clone()));
        if let Some((instance, work)) = &self.waiter {
            object.insert("instanceId", Value::Text(instance.clone()));
            object.insert("work", (u64::from(*work) as i64).into());
        }
        object.into()
    }

    pub(super) fn of(value: &Value) -> Option<Self> {
        let object = value.as_object()?;
        let waiter = || {
            Some((
                object.get("instanceId")?.as_str()?.into(),
                u64::try_from(object.get("work")?.as_i64()?).ok()?.into(),
            ))
        };
        Some(Self { id: object.get("id")?.as_str()?.into(), waiter: waiter() })
    }
}

impl Instance {
    /// Tells it who it is, if any process that it could run has a use for that.
    pub(crate) fn introduce(&mut self, library: &Library, identity: impl FnOnce() -> Identity) {
        if library.has_authored() {
            self.ties_mut().identity = identity();
        }
    }

    /// Whether the work `id` has sent a request, and waits for the reply.
    pub(crate) fn awaits_reply(&self, library: &Library, id: WorkId) -> bool {
        self.units.get(id).is_some_and(|unit| matches!(unit.stage, Stage::Awaiting) && unit.incident.is_none())
            && self.policy(library, id).is_some_and(|policy| policy.child.is_none())
    }

    /// Whoever waits for the result of a detached child.
    pub(crate) fn parent_mut(&mut self) -> &mut Option<ReplyTo> {
        &mut self.ties_mut().parent
    }

    /// What a process written as code has returned.
    pub fn result(&self) -> Option<&Value> {
        self.ties.as_ref()?.result.first()
    }

    pub(super) fn ties_mut(&mut self) -> &mut Ties {
        self.ties.get_or_insert_default()
    }

    /// Where the reply to a request that `work` makes should go.
    pub(super) fn reply_to(&self, work: WorkId) -> ReplyTo {
        let Identity { id, key, .. } = self.ties.as_ref().map(|ties| ties.identity.clone()).unwrap_or_default();
        ReplyTo { id: format!("{key}/{}", u64::from(work)).into(), waiter: Some((id, work)) }
    }

    pub(super) fn address(&self) -> Option<Value> {
        let Identity { id, attempt, .. } = &self.ties.as_ref()?.identity;
        let fields = [("instanceId".into(), Value::Text(id.clone())), ("attempt".into(), (*attempt).into())];
        Some(fields.into_iter().collect::<Object>().into())
    }
}
