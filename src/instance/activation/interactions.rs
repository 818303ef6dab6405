//! What a process written as code sends, and what comes back: replies, and the results of the processes that it calls.

use std::sync::Arc;

use super::mappings::Vantage;
use super::{Activation, Attempt, Completion};
use crate::graph::names::{INPUT, REQUEST, RESULT, RETURN};
use crate::graph::{Policy, Template};
use crate::instance::unit::{Incident, Stage};
use crate::instance::{Answer, Effect, IncidentCode, ReplyTo, Sending, Status, WorkId};
use crate::interpreter::FaultCode;
use crate::model::{ChildStatus, InteractionKind};
use crate::value::{Object, Value};

const CHILD_TERMINATED: &str = "CHILD_TERMINATED";
const REQUEST_ABANDONED: &str = "REQUEST_ABANDONED";

impl Activation<'_> {
    /// The reply to a request has come, or a detached child has ended. Says whether anything still waited for it.
    pub fn hear_back(mut self, to: &ReplyTo, answer: Answer) -> bool {
        let waits =
            |work: &WorkId| self.instance.units.get(*work).is_some_and(|it| matches!(it.stage, Stage::Awaiting));
        let work = to.waiter.as_ref().map(|(_, work)| *work).filter(waits);
        let Some(work) = work.filter(|&work| self.instance.reply_to(work) == *to) else { return false };
        self.take_answer(work, answer);
        self.settle();
        true
    }

    /// What the work `id` sends, by the `kind` of its interaction.
    pub(super) fn plan_sending(&self, id: WorkId, vantage: &Vantage, policy: &Policy) -> Attempt<Sending> {
        let sends = vantage.unit.binding(self.library).sends.as_deref();
        let name = vantage.text("its message name", sends.and_then(|it| it.name.message.as_ref()))?;
        let to = vantage.optional("its address", policy.to.as_ref())?.unwrap_or_default();
        let field = |name| to.as_object().and_then(|it| it.get(name));
        let mistake = |predicate: &str| vantage.fault(FaultCode::ExpressionFailed, predicate);
        match policy.interaction {
            Some(InteractionKind::Signal) => {
                let instance = to.as_str().or_else(|| field("instanceId")?.as_str());
                let instance =
                    instance.ok_or_else(|| mistake("needs an instance id, or an address that has one."))?.into();
                let attempt = field("attempt").and_then(Value::as_i64).map(|it| u32::try_from(it).unwrap_or(0));
                let variables = vantage.variables("its value", policy.payload.as_ref())?;
                Ok(Sending::Direct { instance, attempt, name: name.unwrap_or_default(), variables })
            }
            Some(InteractionKind::Reply) => {
                let id = field("request").and_then(ReplyTo::of).map(|it| it.id);
                let open =
                    self.instance.ties.iter().flat_map(|ties| &ties.requests).find(|it| Some(&it.id) == id.as_ref());
                let to =
                    open.ok_or_else(|| mistake("replies to a request that is not open. One reply closes it."))?.clone();
                let value = vantage.optional("its value", policy.payload.as_ref())?;
                Ok(Sending::Reply { to, name, answer: Answer::Completed(Vec::from_iter(value)) })
            }
            kind => {
                let key = vantage.text("its key", sends.and_then(|it| it.name.correlation_key.as_ref()))?;
                let mut variables = vantage.variables("its value", policy.payload.as_ref())?;
                if kind == Some(InteractionKind::Request) {
                    variables.insert(REQUEST, self.instance.reply_to(id).to_value());
                }
                Ok(Sending::Message { name, key, targets: Vec::new(), variables })
            }
        }
    }

    pub(super) fn begin_sending(&mut self, id: WorkId, sending: Sending) {
        if let Sending::Reply { to, .. } = &sending {
            self.instance.ties_mut().requests.retain(|open| open != to);
        }
        self.set_stage(id, Stage::Sending(Box::new((sending, Vec::new()))));
    }

    /// Has work that has sent a request wait for the reply. False for any other work.
    pub(super) fn await_reply(&mut self, id: WorkId, received: bool) -> bool {
        let awaits = |policy: &Policy| policy.interaction == Some(InteractionKind::Request) || policy.child.is_some();
        if !self.instance.policy(self.library, id).is_some_and(awaits) {
            return false;
        }
        if received {
            self.set_stage(id, Stage::Awaiting);
        } else {
            let message = format!("{} makes a request that nothing takes.", self.describe(id).unwrap_or_default());
            self.raise(id, Incident::new(IncidentCode::StartFailed, message));
        }
        true
    }

    /// Maps how a request or a called process has ended to a value or an error.
    pub(super) fn take_answer(&mut self, id: WorkId, answer: Answer) {
        let child = self.instance.policy(self.library, id).and_then(|policy| policy.child.as_ref());
        let value = match answer {
            Answer::Completed(value) => value,
            Answer::Terminated(value) if child.is_some_and(|it| it.terminated == ChildStatus::Complete) => value,
            Answer::Failed(..) if child.is_some_and(|it| it.failed == ChildStatus::Complete) => Vec::new(),
            Answer::Terminated(_) => {
                let message =
                    format!("{} called a process that was terminated.", self.describe(id).unwrap_or_default());
                return self.fail_work(id, CHILD_TERMINATED, &message, Object::new());
            }
            Answer::Failed(code, message, variables) => return self.fail_work(id, &code, &message, variables),
        };
        self.finish(id, Completion::from([(RESULT.into(), value.into())].into_iter().collect::<Object>()));
    }

    /// Keeps of the variables of an instance that has ended only its input and its result, and tells all who wait.
    pub(super) fn cut_ties(&mut self) {
        let is_authored = self.library.graph(self.instance.root.graph).is_authored();
        let variables = &mut self.instance.root.variables;
        let Some(ties) = self.instance.ties.as_deref_mut() else { return };
        let value = value_of(variables, is_authored);
        if is_authored {
            *variables = input_of(variables);
            // One that was cancelled or has failed may have returned before, while other branches ran on.
            ties.result = if matches!(self.instance.status, Status::Completed | Status::Terminated) {
                value.clone()
            } else {
                Vec::new()
            };
        }
        let answer = match (self.instance.status, self.instance.failure.as_deref()) {
            (_, Some(it)) => Answer::Failed(it.error_code.clone(), it.message.clone(), it.variables.clone()),
            (Status::Completed, _) => Answer::Completed(value),
            _ => Answer::Terminated(value),
        };
        let abandoned = Answer::Failed(
            REQUEST_ABANDONED.into(),
            "The process that took the request has ended without a reply.".into(),
            Object::new(),
        );
        let replies =
            ties.requests.drain(..).map(|to| (to, abandoned.clone())).chain(ties.parent.take().map(|to| (to, answer)));
        let sendings = replies.map(|(to, answer)| Box::new(Sending::Reply { to, name: None, answer }));
        self.runtime.effects.extend(sendings.map(|sending| Effect::Send(WorkId::ROOT, sending)));
    }
}

impl Vantage<'_> {
    pub fn optional(&self, role: &str, template: Option<&Template>) -> Attempt<Option<Value>> {
        let value = template.map(|template| template.evaluate_optional(&self.environment())).transpose();
        Ok(value.map_err(|error| self.failure(role, &error))?.flatten())
    }

    /// The members of an object, as the variables of a message or of a called process.
    pub fn variables(&self, role: &str, template: Option<&Template>) -> Attempt<Object> {
        match self.optional(role, template)? {
            None => Ok(Object::new()),
            Some(Value::Object(object)) => Ok(Arc::unwrap_or_clone(object)),
            Some(other) => {
                let predicate = format!("needs an object for {role}, but got {}.", other.type_name());
                Err(self.fault(FaultCode::ExpressionFailed, &predicate))
            }
        }
    }
}

/// What a process gives its caller: what it returned, or for one drawn in BPMN its variables.
pub(super) fn value_of(variables: &Object, is_authored: bool) -> Vec<Value> {
    if is_authored { Vec::from_iter(variables.get(RETURN).cloned()) } else { vec![variables.clone().into()] }
}

/// The variables that a process written as code was started with.
pub(in crate::instance) fn input_of(variables: &Object) -> Object {
    variables
        .iter()
        .filter(|(name, _)| !name.starts_with(INPUT))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}
