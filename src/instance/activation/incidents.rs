//! Failures. An incident holds work where it is, so nothing is lost and finished work does not run again.

use super::{Activation, BusinessError, Completion, Item};
use crate::instance::trace_event::HostEvent;
use crate::instance::unit::{Incident, Stage};
use crate::instance::{IncidentCode, WorkId};
use crate::interpreter::{WorkFailure, catcher_of};
use crate::model::ChildStatus;
use crate::value::Object;

/// Where an error will be caught.
enum Catch {
    InCode,
    /// In this scope, by an event whose output mappings pick from the error's variables.
    Filtered(WorkId),
    Plain(WorkId),
}

impl Activation<'_> {
    /// Fails a task with a business error. If no scope around it would catch that, it is an incident on the task.
    pub fn throw_error(mut self, id: WorkId, error: BusinessError) {
        let Some(subject) = self.describe(id) else { return };
        let BusinessError { code, message, variables } = error;
        if self.catching_scope(id, &code).is_some() {
            let message = message.unwrap_or_else(|| format!("{subject} threw the error {code:?}."));
            self.fail_work(id, &code, &message, variables);
        } else {
            let detail = message.map(|message| format!(" {message}")).unwrap_or_default();
            let message = format!("{subject} threw the error {code:?}, which nothing catches.{detail}");
            self.raise(id, Incident::new(IncidentCode::UncaughtError, message));
        }
        self.settle();
    }

    /// The `variables` go straight to a BPMN scope that will catch the error. Otherwise they travel with it.
    pub(super) fn fail_work(&mut self, id: WorkId, code: &str, message: &str, mut variables: Object) {
        match (!variables.is_empty()).then(|| self.catching_scope(id, code)).flatten() {
            // From further in they travel, as a scope on the way may have to wait for cancellation handlers.
            Some(Catch::Filtered(scope)) if self.instance.units.get(id).is_some_and(|unit| unit.scope == scope) => {
                self.runtime.payload = Some((scope, std::mem::take(&mut variables)))
            }
            Some(Catch::Plain(scope)) => self.write(id, self.instance.frame_in(scope), std::mem::take(&mut variables)),
            Some(Catch::Filtered(_) | Catch::InCode) | None => {}
        }
        self.report_fault(id, WorkFailure { message, code: Some(code), variables });
    }

    /// Holds some work under an incident whose message is its element, then `predicate`.
    pub fn hold(mut self, id: WorkId, code: IncidentCode, predicate: &str) {
        if let Some(subject) = self.describe(id) {
            self.raise(id, Incident::new(code, format!("{subject} {predicate}")));
        }
    }

    /// Sets `variables` where the work of an incident would, and tries that work again.
    pub fn resolve(mut self, id: WorkId, mut variables: Object, outcomes: Vec<String>) {
        if self.instance.units.get_mut(id).and_then(|unit| unit.incident.take()).is_none() {
            return;
        }
        self.note(id, || HostEvent::IncidentResolved);
        self.mend_result(id, &mut variables);
        self.write(id, self.instance.frame_at(id), variables);
        self.runtime.urgent.push_back(Item::Retry(id, outcomes));
        self.settle();
    }

    pub(super) fn retry(&mut self, id: WorkId, outcomes: Vec<String>) {
        let Some(unit) = self.instance.units.get_mut(id) else { return };
        match std::mem::replace(&mut unit.stage, Stage::Reporting) {
            Stage::Finishing(completion) => self.finish(id, *completion),
            fired @ Stage::Fired(_) => {
                self.set_stage(id, fired);
                self.finish(id, Completion::default());
            }
            Stage::Unsent(reported) => self.runtime.urgent.push_back(Item::Report(id, reported)),
            Stage::Idle => self.runtime.urgent.push_back(Item::Report(id, outcomes)),
            Stage::Stopping => self.finish_stopping(id),
            Stage::Condition(held) => self.watch(id, held),
            pending @ Stage::Pending(_) => {
                self.set_stage(id, pending);
                self.runtime.agenda.push_back(Item::Begin(id));
            }
            // Entering the stage again offers the task, or sends the message, once more.
            stage => self.set_stage(id, stage),
        }
    }

    pub(super) fn raise(&mut self, id: WorkId, incident: Box<Incident>) {
        self.note(id, || HostEvent::IncidentRaised { code: incident.code, message: incident.message.clone() });
        if let Some(unit) = self.instance.units.get_mut(id) {
            unit.incident = Some(incident);
        }
    }

    /// A result that is held back hides every variable of the same name, so it is the result that must change.
    pub(super) fn mend_result(&mut self, id: WorkId, variables: &mut Object) {
        if let Some(Stage::Finishing(held)) = self.instance.units.get_mut(id).map(|unit| &mut unit.stage) {
            let mended: Object =
                held.variables.iter().filter_map(|(name, _)| Some((name.clone(), variables.remove(name)?))).collect();
            held.variables.extend(mended);
        }
    }

    /// The nearest scope around the work `id` that has a catcher for `code`.
    fn catching_scope(&self, mut id: WorkId, code: &str) -> Option<Catch> {
        loop {
            let unit = self.instance.units.get(id)?;
            let state = self.instance.scope(unit.scope)?.state.as_ref()?;
            if let Some(catcher) = catcher_of(unit.graph(self.library), state, unit.token, Some(code)) {
                let graph = unit.graph(self.library);
                return Some(match (graph.is_authored(), graph.filters_payload(catcher)) {
                    (true, _) => Catch::InCode,
                    (_, true) => Catch::Filtered(unit.scope),
                    _ => Catch::Plain(unit.scope),
                });
            }
            id = Some(unit.scope).filter(|&scope| !self.is_stopping(scope))?;

            let child = self.instance.policy(self.library, id).and_then(|policy| policy.child.as_ref());
            if child.is_some_and(|child| child.failed == ChildStatus::Complete) {
                return Some(Catch::InCode);
            }
        }
    }

    pub(super) fn describe(&self, id: WorkId) -> Option<String> {
        self.instance.units.get(id).map(|unit| unit.graph(self.library).describe(unit.node))
    }
}
