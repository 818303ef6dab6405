//! Evaluating what a model leaves to its host, as seen from one piece of work.

use std::sync::Arc;

use super::{Activation, Attempt};
use crate::Error;
use crate::expr::{Budget, Environment, Read, Variables};
use crate::graph::names::VALUE;
use crate::graph::{Assignment, Graph, Template, Work};
use crate::instance::unit::Incident;
use crate::instance::variables::{View, merge, with_path};
use crate::instance::{Unit, WorkId};
use crate::interpreter::{Fault, FaultCode, Input};
use crate::time::Instant;
use crate::value::{Object, Value};

/// Some work, with the locals that it has or is about to have.
pub(super) struct Vantage<'a> {
    pub unit: &'a Unit,
    pub graph: &'a Graph,
    /// Its frame is that of the scope around the work.
    pub view: View<'a>,
    locals: &'a Object,
    now: Instant,
    budget: &'a Budget,
}

impl Activation<'_> {
    pub(super) fn vantage<'s>(&'s self, unit: &'s Unit, locals: &'s Object) -> Vantage<'s> {
        let view = View { nearest: Some(locals), ..self.instance.view(self.instance.frame_in(unit.scope)) };
        Vantage {
            unit,
            graph: unit.graph(self.library),
            view,
            locals,
            now: self.runtime.now,
            budget: &self.runtime.budget,
        }
    }

    /// The locals that work starts with, if they are more than its iteration's. Each mapping sees those before it.
    pub(super) fn map_inputs(&self, unit: &Unit, input: Option<&Input>) -> Attempt<Option<Object>> {
        let binding = unit.binding(self.library);
        let caught = if let Some(Input::Caught(code, message, _)) = input {
            Some([("code", code), ("message", message)])
        } else {
            None
        };
        if binding.inputs.is_empty() && binding.iteration_local.is_none() && caught.is_none() {
            return Ok(None);
        }
        let mut locals = unit.locals.clone();
        // A modeller's own mappings mean the modeller's own variables, if there are any of these names.
        let is_free = |name| binding.sets || matches!(self.vantage(unit, &unit.locals).view.read(name), Read::Missing);
        for (name, text) in caught.into_iter().flatten().filter(|(name, _)| is_free(name)) {
            locals.insert(name, text.clone().map_or(Value::Null, Value::Text));
        }
        if let Some(Input::Caught(.., variables)) = input
            && !variables.is_empty()
        {
            locals.insert(VALUE, variables.clone().into());
        }
        for assignment in &binding.inputs {
            let assigned = self.vantage(unit, &locals).assign(assignment, &locals)?;
            locals.extend(assigned);
        }
        if let Some(name) = binding.iteration_local.as_ref().filter(|name| locals.get(name).is_none()) {
            locals.insert(name.clone(), Value::Null);
        }
        Ok(Some(locals))
    }

    /// The variables that the output mappings of some work let out, given its `result`.
    pub(super) fn map_outputs(&self, unit: &Unit, result: &Object) -> Attempt<Object> {
        let outside = self.instance.view(self.instance.frame_in(unit.scope));
        let (mut inside, mut leaving) = (unit.locals.clone(), Object::new());
        merge(&mut inside, result);
        if let Work::Call(call) = &unit.binding(self.library).work {
            let vantage = self.vantage(unit, &unit.locals);
            for assignment in &call.returns {
                let existing = View { nearest: Some(&leaving), ..outside };
                let assigned = vantage.assign_from(result, assignment, &existing)?;
                leaving.extend(assigned);
            }
            merge(&mut inside, &leaving);
        }
        for assignment in &unit.binding(self.library).outputs {
            let assigned =
                self.vantage(unit, &inside).assign(assignment, &View { nearest: Some(&leaving), ..outside })?;
            let Some((name, value)) = assigned else { continue };
            // A path's variable is only partly made, and later sources may still mean the result of the same name.
            if assignment.target.len() == 1 {
                inside.insert(name.clone(), value.clone());
            }
            leaving.insert(name, value);
        }
        Ok(leaving)
    }

    /// Hands back what a call returns with an error. The process may not have come to set all that the sources read.
    pub(super) fn return_with_error(&mut self, id: WorkId) {
        let Some(unit) = self.instance.units.get(id) else { return };
        let (Work::Call(call), Some(child)) = (&unit.binding(self.library).work, &unit.child) else { return };
        if !call.returns_on_error {
            return;
        }
        let (vantage, frame) = (self.vantage(unit, &unit.locals), self.instance.frame_in(unit.scope));
        let all = call.returns_all.then(|| unit.handed_back(child.variables.clone(), &Object::new()));
        let mut leaving = all.unwrap_or_default();
        for assignment in &call.returns {
            let existing = View { nearest: Some(&leaving), ..self.instance.view(frame) };
            let assigned = vantage.assign_from(&child.variables, assignment, &existing);
            leaving.extend(assigned.ok().flatten());
        }
        self.write(id, frame, leaving);
    }
}

impl Vantage<'_> {
    pub fn locals(&self) -> &Object {
        self.locals
    }

    pub fn describe(&self) -> String {
        self.graph.describe(self.unit.node)
    }

    pub fn value(&self, role: &str, template: &Template) -> Attempt<Value> {
        template.evaluate(&self.environment()).map_err(|error| self.failure(role, &error))
    }

    pub fn text(&self, role: &str, template: Option<&Template>) -> Attempt<Option<Arc<str>>> {
        template
            .map(|template| template.text(&self.environment()))
            .transpose()
            .map_err(|error| self.failure(role, &error))
    }

    /// The variable that a mapping makes, unless its value is `undefined`. A path goes into the variable of that name in `existing`.
    pub fn assign(&self, assignment: &Assignment, existing: &dyn Variables) -> Attempt<Option<(Arc<str>, Value)>> {
        self.assign_from(&self.view, assignment, existing)
    }

    fn assign_from(
        &self,
        variables: &dyn Variables,
        assignment: &Assignment,
        existing: &dyn Variables,
    ) -> Attempt<Option<(Arc<str>, Value)>> {
        let failure = |error| self.failure(&format!("its mapping to {:?}", assignment.target.join(".")), &error);
        if !self.budget.spend(1) {
            return Err(Fault::of_budget(self.graph, self.unit.node, self.budget).into());
        }
        let value = assignment.source.evaluate_optional(&Environment { variables, ..self.environment() });
        let Some(value) = value.map_err(failure)? else { return Ok(None) };
        let (name, path) =
            assignment.target.split_first().map_or((Arc::default(), &[][..]), |(name, path)| (name.clone(), path));
        if path.is_empty() {
            return Ok(Some((name, value)));
        }
        let base = if let Read::Value(base) = existing.read(&name) { Some(base) } else { None };
        let value = with_path(base.as_ref(), path, value, self.budget);
        value.check_limits().map_err(failure)?;
        Ok(Some((name, value)))
    }

    pub fn failure(&self, role: &str, error: &Error) -> Box<Incident> {
        Fault::of_expression(self.graph, self.unit.node, role, error).into()
    }

    pub fn fault(&self, code: FaultCode, predicate: &str) -> Box<Incident> {
        Fault::at(self.graph, self.unit.node, code, predicate).into()
    }

    pub fn environment(&self) -> Environment<'_> {
        Environment { variables: &self.view, now: Some(self.now), budget: self.budget }
    }
}
