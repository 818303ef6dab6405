//! Finishing work, in this order: write its outputs, let conditions react, deliver what it sends, tell its scope.

use super::{Activation, Attempt, Completion, Item};
use crate::graph::Work;
use crate::instance::unit::{Incident, Stage};
use crate::instance::variables::{Frame, merge};
use crate::instance::{IncidentCode, Sending, Unit, WorkId};
use crate::interpreter::{Choice, EXHAUSTED, Fault};
use crate::value::Object;
use crate::{Error, ErrorCode};

impl Activation<'_> {
    pub(super) fn finish(&mut self, id: WorkId, completion: Completion) {
        let Some(unit) = self.instance.units.get(id) else { return };
        let binding = unit.binding(self.library);
        let Completion { mut variables, outcomes } = completion;
        if !binding.outputs.is_empty() || matches!(binding.work, Work::Call(_)) && unit.child.is_some() {
            match self.map_outputs(unit, &variables) {
                Ok(mapped) => self.write_outputs(id, variables, mapped),
                Err(incident) => {
                    self.set_stage(id, Stage::Finishing(Box::new(Completion { variables, outcomes })));
                    return self.raise(id, incident);
                }
            }
        } else if !variables.is_empty() {
            self.write(id, Frame::Locals(id), std::mem::take(&mut variables));
        }
        let outcomes = outcomes.unwrap_or_default();
        if self.runtime.urgent.is_empty() {
            return self.send_then_report(id, outcomes);
        }
        // A timer keeps its stage to the end, since its next occurrence follows from it.
        if self.instance.units.get(id).is_some_and(|unit| !matches!(unit.stage, Stage::Timer(_))) {
            self.set_stage(id, Stage::Reporting);
        }
        self.runtime.urgent.push_back(Item::Report(id, outcomes));
    }

    /// A decision or an activation goes straight to the interpreter, which may refuse the answer.
    pub(super) fn answer(&mut self, id: WorkId, options: &[Choice], completion: Completion) -> Result<(), Error> {
        if !completion.variables.is_empty() {
            return Err(Error::new(
                ErrorCode::InvalidReport,
                "A choice sets no variables. Set them first, and then choose.",
            ));
        }
        let Some(outcomes) = completion.outcomes else {
            let ids = crate::error::quoted_list(options.iter().map(|option| option.id.as_str()));
            let message = format!("{} needs a choice among {ids}.", self.describe(id).unwrap_or_default());
            return Err(Error::new(ErrorCode::InvalidReport, message));
        };
        self.try_report(id, &outcomes.iter().map(String::as_str).collect::<Vec<_>>(), None)
    }

    pub(super) fn send_then_report(&mut self, id: WorkId, outcomes: Vec<String>) {
        let Some(unit) = self.instance.units.get(id) else { return };
        match self.sending_of(unit) {
            Ok(None) => self.report(id, &outcomes),
            Ok(Some(sending)) => self.set_stage(id, Stage::Sending(Box::new((sending, outcomes)))),
            Err(incident) => {
                self.set_stage(id, Stage::Unsent(outcomes));
                self.raise(id, incident);
            }
        }
    }

    pub(super) fn report(&mut self, id: WorkId, outcomes: &[String]) {
        let Some(unit) = self.instance.units.get(id) else { return };
        let mut outcomes: Vec<_> = outcomes.iter().map(String::as_str).collect();
        let next_timer = if let Stage::Timer(timer) = &unit.stage { Some(timer.following()) } else { None };
        outcomes.extend(matches!(next_timer, Some(None)).then_some(EXHAUSTED));
        let is_compensable = unit.child.as_ref().is_some_and(|child| child.state.is_some());
        if is_compensable && !matches!(unit.stage, Stage::Undoing) {
            self.set_stage(id, Stage::Retained);
        }
        let outcome = self.try_report(id, &outcomes, next_timer.flatten());
        self.expect_accepted(id, outcome);
    }

    /// The interpreter refuses this host's own reports only if a saved instance was forged.
    pub(super) fn expect_accepted(&mut self, id: WorkId, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.raise(id, Incident::new(IncidentCode::StartFailed, error.message));
        }
    }

    /// Only what is `mapped` leaves. The rest of a task's `result` stays in its locals, for its loop to see.
    fn write_outputs(&mut self, id: WorkId, result: Object, mut mapped: Object) {
        let Some(unit) = self.instance.units.get_mut(id) else { return };
        let (binding, scope) = (unit.binding(self.library), unit.scope);
        let mut handed_back = Object::new();
        match (&binding.work, unit.child.as_ref().and_then(|child| child.written.as_deref())) {
            (Work::Call(call), Some(written)) if call.returns_all => {
                handed_back.extend(
                    result.into_iter().filter(|(name, _)| written.get(name).is_some() && mapped.get(name).is_none()),
                );
            }
            (_, Some(_)) => {}
            (_, None) => merge(&mut unit.locals, &result),
        }
        if unit.graph(self.library).node(unit.node).repetition().is_some() {
            merge(&mut unit.locals, &mapped);
        }
        if let Some(name) = &binding.iteration_local {
            mapped.remove(name);
        }
        if unit.child.is_none() {
            let (data, rest): (Object, _) = mapped.into_iter().partition(|(name, _)| unit.declares(self.library, name));
            merge(&mut unit.locals, &data);
            mapped = rest;
        }
        self.write(id, Frame::Locals(id), handed_back);
        self.write(id, self.instance.frame_in(scope), mapped);
    }

    fn sending_of(&self, unit: &Unit) -> Attempt<Option<Sending>> {
        let binding = unit.binding(self.library);
        let signal = if let Work::ThrowSignal(signal) = &binding.work { Some(signal) } else { None };
        if signal.is_none() && binding.sends.is_none() {
            return Ok(None);
        }
        let site = self.site(unit, &unit.locals);
        // Instances that start each other have no merge for the interpreter to stop at.
        if self.runtime.budget.is_spent() {
            return Err(Fault::of_budget(site.graph, unit.node, &self.runtime.budget).into());
        }
        let names = binding.inputs.iter().filter_map(|input| input.target.first());
        let variables = names.filter_map(|name| Some((name.clone(), unit.locals.get(name)?.clone()))).collect();
        Ok(match (signal, &binding.sends) {
            (Some(signal), _) => {
                Some(Sending::Signal { name: site.text("its signal name", signal.signal.as_ref())?, variables })
            }
            (None, Some(message)) => {
                let name = site.text("its message name", message.name.message.as_ref())?;
                let key = site.text("its correlation key", message.name.correlation_key.as_ref());
                let key = if self.library.is_sketch() { key.unwrap_or_default() } else { key? };
                Some(Sending::Message { name, key, targets: message.targets.clone(), variables })
            }
            (None, None) => None,
        })
    }
}
