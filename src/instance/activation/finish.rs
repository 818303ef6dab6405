//! Finishing work, in this order: write its outputs, let conditions react, deliver what it sends, tell its scope.

use super::{Activation, Attempt, Completion, Item};
use crate::graph::{Template, Work};
use crate::instance::cycles::LastPoint;
use crate::instance::unit::{Incident, Stage};
use crate::instance::variables::Frame;
use crate::instance::{IncidentCode, Sending, Unit, WorkId};
use crate::interpreter::{Choice, EXHAUSTED, Fault};
use crate::value::Object;
use crate::{Error, ErrorCode};

impl Activation<'_> {
    pub(super) fn finish(&mut self, id: WorkId, Completion { variables, outcomes }: Completion) {
        let waiting = self.runtime.urgent.len();
        if let Err((incident, variables)) = self.write_result(id, variables) {
            self.hold_at(id, Stage::Finishing(Box::new(Completion { variables, outcomes })));
            return self.raise(id, incident);
        }
        let (reactions, outcomes) = (self.runtime.urgent.len() - waiting, outcomes.unwrap_or_default());
        if reactions == 0 || self.is_contested(id) {
            return self.send_then_report(id, outcomes);
        }
        self.hold_at(id, Stage::Reporting);
        self.runtime.urgent.insert(reactions, Item::Report(id, outcomes));
    }

    /// Writes what leaves of the result of some work, or gives the result back.
    fn write_result(&mut self, id: WorkId, result: Object) -> Result<(), (Box<Incident>, Object)> {
        let Some(unit) = self.instance.units.get(id) else { return Ok(()) };
        let binding = unit.binding(self.library);
        if let Some(policy) = &binding.policy {
            return self.bind_result(id, policy, &result).map_err(|incident| (incident, result));
        }
        if binding.filters && !matches!(binding.work, Work::Mapping) {
            self.runtime.payload = Some((unit.scope, result));
            return Ok(());
        }
        let is_returning =
            matches!(&binding.work, Work::Call(call) if unit.child.is_some() || !call.returns.is_empty());
        if binding.outputs.is_empty() && !is_returning {
            self.write(id, Frame::Locals(id), result);
            return Ok(());
        }
        match self.map_outputs(unit, &result) {
            Ok(mapped) => self.write_outputs(id, result, mapped),
            Err(incident) => return Err((incident, result)),
        }
        Ok(())
    }

    /// An event that has occurred must not lose to a condition that its own payload has made true.
    fn is_contested(&self, id: WorkId) -> bool {
        self.instance
            .units
            .get(id)
            .is_some_and(|unit| unit.child.is_none() && unit.graph(self.library).is_contested(unit.node))
    }

    /// Parks work that is done. A timer has no result to keep, but must keep its place in its cycle.
    fn hold_at(&mut self, id: WorkId, stage: Stage) {
        let stage = match self.instance.units.get(id).map(|unit| &unit.stage) {
            Some(Stage::Timer(timer) | Stage::Fired(timer)) => Stage::Fired(timer.clone()),
            _ => stage,
        };
        self.set_stage(id, stage);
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
        let timer = if let Stage::Timer(timer) | Stage::Fired(timer) = &unit.stage { Some(timer) } else { None };
        if let Some(point) = timer.filter(|timer| timer.schedule.is_fixed_cycle()).and_then(|timer| timer.due) {
            LastPoint::note(&mut self.instance.last_point, unit, point);
        }
        let next_timer = timer.map(|timer| timer.following(self.runtime.missed_until));
        outcomes.extend(matches!(next_timer, Some(None)).then_some(EXHAUSTED));
        let is_compensable = unit.child.as_ref().is_some_and(|child| child.state.is_some());
        if is_compensable && !matches!(unit.stage, Stage::Undoing) {
            self.set_stage(id, Stage::Retained);
        }
        let outcome = self.try_report(id, &outcomes, next_timer.flatten());
        if outcome.is_err() {
            // A timer that stayed armed would fire for ever.
            self.hold_at(id, Stage::Idle);
        }
        self.expect_accepted(id, outcome);
    }

    /// The interpreter refuses this host's own reports only if a saved instance was forged.
    pub(super) fn expect_accepted(&mut self, id: WorkId, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.raise(id, Incident::new(IncidentCode::StartFailed, error.message));
        }
    }

    /// Lets out what is `mapped`, and whatever a called process hands back.
    fn write_outputs(&mut self, id: WorkId, result: Object, mapped: Object) {
        let Some(unit) = self.instance.units.get_mut(id) else { return };
        let handed_back = match &unit.binding(self.library).work {
            Work::Call(call) if call.returns_all => unit.handed_back(result, &mapped),
            Work::Call(_) => Object::new(),
            // Its locals are the payload, of which an event subprocess must inherit only what is mapped.
            Work::Mapping => {
                unit.locals = Object::new();
                Object::new()
            }
            _ => {
                unit.keep_for_loop(self.library, result, &mapped);
                Object::new()
            }
        };
        let (scope, leaving) = (unit.scope, unit.keep_own(self.library, mapped));
        self.write(id, Frame::Locals(id), handed_back);
        self.write(id, self.instance.frame_in(scope), leaving);
    }

    fn sending_of(&self, unit: &Unit) -> Attempt<Option<Sending>> {
        let binding = unit.binding(self.library);
        let signal = if let Work::ThrowSignal(signal) = &binding.work { Some(signal) } else { None };
        // What a process written as code sends has gone before its work finishes.
        if signal.is_none() && binding.sends.is_none() || binding.policy.is_some() {
            return Ok(None);
        }
        let vantage = self.vantage(unit, &unit.locals);
        // Instances that start each other have no merge for the interpreter to stop at.
        if self.runtime.budget.is_spent() {
            return Err(Fault::of_budget(vantage.graph, unit.node, &self.runtime.budget).into());
        }
        let names = binding.inputs.iter().filter_map(|input| input.target.first());
        let variables = names.filter_map(|name| Some((name.clone(), unit.locals.get(name)?.clone()))).collect();
        // A sketch sends what it cannot name with no name, and what it cannot key with no key.
        let text = |role, template: &Option<Template>| match vantage.text(role, template.as_ref()) {
            Err(_) if self.library.is_sketch() => Ok(None),
            text => text,
        };
        Ok(match (signal, &binding.sends) {
            (Some(signal), _) => Some(Sending::Signal { name: text("its signal name", &signal.signal)?, variables }),
            (None, Some(message)) => {
                let name = text("its message name", &message.name.message)?;
                let key = text("its correlation key", &message.name.correlation_key)?;
                Some(Sending::Message { name, key, targets: message.targets.clone(), variables })
            }
            (None, None) => None,
        })
    }
}
