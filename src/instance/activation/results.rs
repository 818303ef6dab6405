//! In a process written as code, the result of some work is one value, and goes to the one variable that it binds.

use super::{Activation, Attempt};
use crate::graph::names::{REQUEST, RESULT, VALUE};
use crate::graph::{Policy, Work};
use crate::instance::{ReplyTo, Unit, WorkId};
use crate::model::ContractKind;
use crate::value::{Object, Value};
use crate::{Error, ErrorCode};

impl Activation<'_> {
    /// Writes the value in `result`, and whatever the work's own mappings give.
    pub(super) fn bind_result(&mut self, id: WorkId, policy: &Policy, result: &Object) -> Attempt {
        let Some(unit) = self.instance.units.get(id) else { return Ok(()) };
        let (mut value, scope) = (self.value_in(unit, result), unit.scope);
        let is_mapped = !unit.binding(self.library).outputs.is_empty();
        let mut written = if is_mapped { self.map_outputs(unit, &Object::new())? } else { Object::new() };
        let is_request = policy.contract.as_ref().is_some_and(|contract| contract.kind == ContractKind::Request);
        if is_request && matches!(unit.binding(self.library).work, Work::Message(_)) {
            let outside = || ReplyTo { waiter: None, ..self.instance.reply_to(id) };
            let request = result.get(REQUEST).and_then(ReplyTo::of).unwrap_or_else(outside);
            let handle = ReplyTo { waiter: None, ..request.clone() }.to_value();
            value = Some(object_of([("value", value), ("request", Some(handle))]));
            self.instance.ties_mut().requests.push(request);
        }
        written.extend(policy.binds.clone().zip(value));
        self.write(id, self.instance.frame_in(scope), written);
        Ok(())
    }

    fn value_in(&self, unit: &Unit, result: &Object) -> Option<Value> {
        match (&unit.binding(self.library).work, result.get(RESULT)) {
            (Work::Mapping, _) => {
                let local = |name| unit.locals.get(name).cloned();
                Some(object_of([("code", local("code")), ("message", local("message")), ("variables", local(VALUE))]))
            }
            (Work::Message(_), _) => {
                let mut value = result.clone();
                value.remove(REQUEST);
                Some(value.into())
            }
            (_, Some(Value::List(boxed))) => boxed.first().cloned(),
            _ => (!result.is_empty()).then(|| result.clone().into()),
        }
    }

    /// A result with an outcome that its effect does not declare is refused, and the task stays open.
    pub(super) fn check_outcome(&self, unit: &Unit, result: &Object) -> Result<(), Error> {
        let contract = unit.binding(self.library).policy.as_ref().and_then(|policy| policy.contract.as_ref());
        let Some(declared) = contract.map(|it| &it.outcomes).filter(|it| !it.is_empty()) else { return Ok(()) };
        let value = self.value_in(unit, result);
        let outcome = value.as_ref().and_then(|value| value.as_object()?.get("outcome")?.as_str());
        if declared.iter().any(|it| Some(it.as_str()) == outcome) {
            return Ok(());
        }
        let subject = unit.graph(self.library).describe(unit.node);
        let declared = crate::error::quoted_list(declared.iter().map(String::as_str));
        let message = format!("{subject} must give an object whose outcome is one of {declared}.");
        Err(Error::new(ErrorCode::InvalidReport, message))
    }
}

fn object_of<const N: usize>(fields: [(&str, Option<Value>); N]) -> Value {
    fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect::<Object>().into()
}
