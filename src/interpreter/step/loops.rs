//! Multi-instance activities and standard loops (BPMN 13.3.6 and 13.3.7).
//!
//! A collection is read once, when the loop begins. Outputs keep the order of the inputs, and are written when the
//! loop ends, even if it had no members.

use std::sync::Arc;

use super::{At, Attempt, Overlay, Step};
use crate::expr::{Budget, Expression};
use crate::graph::names::{Counter, LOOP_COUNTER, RETURN};
use crate::graph::{Guard, Members, MultiInstance, StandardLoop};
use crate::interpreter::state::{Leaving, Loop, Next, Purpose, Role};
use crate::interpreter::{DiagnosticKind, Fault, FaultCode, Handle, Input, Iteration, Reason, SchedulingCause};
use crate::limits::LOOP_MEMBERS;
use crate::value::{Object, Value};

pub(super) type Items = Arc<crate::value::Items>;

impl Step<'_> {
    pub(super) fn open_loop(&mut self, visit: At, count: Option<u32>) -> Attempt {
        let node = self.graph.node(visit.node);
        let Some(settings) = node.multi_instance() else { return Ok(()) };
        let (total, items) = match (count, &settings.members) {
            (Some(count), _) => (count.into(), None),
            (None, Some(members)) => self.count_members(visit, members)?,
            (None, None) => return self.ask_first(visit, Next::OpenLoop(None)),
        };
        let Some(total) = u32::try_from(total).ok().filter(|&total| total <= LOOP_MEMBERS) else {
            let predicate = format!("has {total} members, which is past the limit of {LOOP_MEMBERS}.");
            return Err(Fault::at(self.graph, visit.node, FaultCode::LimitExceeded, &predicate));
        };
        if let Some(group) = &settings.group {
            return self.open_group(visit, group, total, items);
        }
        let outputs = settings.output.as_ref().map(|_| vec![Value::Null; total as usize].into()).unwrap_or_default();
        let at =
            self.open(visit.node, visit.token, Role::Loop(Box::new(Loop { total, items, outputs, ..Loop::default() })));
        (0..if settings.sequential { total.min(1) } else { total }).for_each(|_| self.start_iteration(at, None));
        let needs_items = settings.sequential || settings.completion.is_some() || settings.output.is_some();
        let is_compensable = node.activity().is_some_and(|activity| activity.undo.is_some());
        if let Some(progress) = self.progress(at).filter(|_| !needs_items && !is_compensable) {
            progress.items = None;
        }
        if total == 0 {
            self.close_loop(at);
        }
        Ok(())
    }

    pub(super) fn open_standard_loop(&mut self, visit: At, settings: &StandardLoop) {
        let at = self.open(visit.node, visit.token, Role::Loop(Box::default()));
        self.attempt(at, Next::Repeat(Object::new(), (!settings.test_before).then_some(true)));
    }

    pub(super) fn complete_iteration(
        &mut self,
        at: At,
        looping: At,
        index: u32,
        outcomes: &[&str],
        locals: Object,
        handle: &Handle,
    ) {
        self.close(at.token);
        let iteration = self.iteration(looping, index);
        let is_member = iteration.is_some();
        self.log_compensable(at.node, iteration, Some(handle), &locals);
        if let Some(group) = self.graph.node(at.node).group() {
            return self.end_member(looping, group, index, Ok(locals.get(RETURN).cloned()));
        }
        let heeds_outcomes = self.heeds_outcomes(at);
        let Some(progress) = self.progress(looping) else { return };
        if heeds_outcomes {
            progress.outcomes = outcomes.iter().map(|&outcome| outcome.to_owned()).collect();
        }
        if is_member {
            return self.attempt(looping, Next::EndIteration(index, locals, None));
        }
        progress.completed = progress.started;
        self.attempt(looping, Next::Repeat(locals, None));
    }

    pub(super) fn end_iteration(&mut self, at: At, index: u32, locals: &Object, answer: Option<bool>) -> Attempt {
        let Some(settings) = self.graph.node(at.node).multi_instance() else { return Ok(()) };
        let (output, is_enough) = self.judge_iteration(at, settings, index, locals, answer)?;
        let Some(progress) = self.progress(at) else { return Ok(()) };
        progress.outputs.set(index as usize, output);
        progress.completed = progress.completed.saturating_add(1);
        if is_enough || progress.completed >= progress.total {
            self.close_loop(at);
        } else if progress.started < progress.total {
            self.start_iteration(at, None);
        }
        Ok(())
    }

    pub(super) fn repeat(&mut self, at: At, locals: &Object, again: Option<bool>) -> Attempt {
        let Some(settings) = self.graph.node(at.node).standard_loop() else { return Ok(()) };
        let Some(passes) = self.progress(at).map(|progress| progress.completed) else { return Ok(()) };
        if let Some(recurrence) = &settings.recurrence {
            return self.recur(at, recurrence, passes, locals);
        }
        let again = match (again, &settings.condition) {
            _ if settings.maximum.is_some_and(|maximum| passes >= maximum) => false,
            (Some(again), _) => again,
            (None, Guard::Condition(condition)) => {
                let read =
                    |name: &str| locals.get(name).cloned().or_else(|| (name == LOOP_COUNTER).then(|| passes.into()));
                let holds = condition.test(&self.environment(&Overlay(read, self.host.variables)));
                holds.map_err(|error| Fault::of_expression(self.graph, at.node, "its loop condition", &error))?
            }
            (None, Guard::Open) => return self.ask_first(at, Next::Repeat(Object::new(), None)),
            (None, _) => true,
        };
        if again {
            self.start_iteration(at, None)
        } else {
            self.close_loop(at)
        }
        Ok(())
    }

    fn count_members(&self, at: At, members: &Members) -> Result<(u64, Option<Items>), Box<Fault>> {
        let require = |role, expression: &Expression| {
            let value = expression.require(&self.environment(self.host.variables));
            value.map_err(|error| Fault::of_expression(self.graph, at.node, role, &error))
        };
        match members {
            Members::Branches(count) => Ok(((*count).into(), None)),
            Members::Collection(collection) => match require("its collection", collection)? {
                Value::List(items) => Ok((items.len() as u64, Some(items))),
                other => Err(self.wrong_value(at, "its collection", collection, &other, "a list")),
            },
            Members::Cardinality(cardinality) => {
                let value = require("its cardinality", cardinality)?;
                let count = value.as_i64().and_then(|count| u64::try_from(count).ok());
                let wrong = || self.wrong_value(at, "its cardinality", cardinality, &value, "a whole number from 0 up");
                Ok((count.ok_or_else(wrong)?, None))
            }
        }
    }

    /// The output of an iteration that has just completed, and whether the completion condition now holds.
    fn judge_iteration(
        &self,
        at: At,
        settings: &MultiInstance,
        index: u32,
        locals: &Object,
        answer: Option<bool>,
    ) -> Result<(Value, bool), Box<Fault>> {
        let Some(Role::Loop(progress)) = self.state.tokens.get(at.token).map(|token| &token.role) else {
            return Ok(Default::default());
        };
        let own = |name: &str| {
            let seeded = || self.iteration(at, index)?.variables(self.graph).find(|(it, _)| ***it == *name);
            locals.get(name).cloned().or_else(|| seeded().map(|(_, value)| value)).or_else(|| counter(progress, name))
        };
        let output = settings
            .output
            .as_ref()
            .map(|it| it.element.evaluate(&self.environment(&Overlay(own, self.host.variables))));
        let output = output
            .transpose()
            .map_err(|error| Fault::of_expression(self.graph, at.node, "its output element", &error))?;
        let output = output.unwrap_or_default();
        let outputs_so_far = || {
            self.host.budget.spend(progress.outputs.len() as u64);
            let outputs = (0..)
                .zip(progress.outputs.iter())
                .map(|(position, earlier)| if position == index { &output } else { earlier });
            Value::from(outputs.cloned().collect::<Vec<_>>())
        };
        let is_outputs = |name: &str| settings.output.as_ref().is_some_and(|output| *output.collection == *name);
        let variables = Overlay(
            |name: &str| if is_outputs(name) { Some(outputs_so_far()) } else { own(name) },
            self.host.variables,
        );
        let is_enough = settings
            .completion
            .as_ref()
            .map(|condition| answer.map_or_else(|| condition.test(&self.environment(&variables)), Ok));
        let is_enough = is_enough
            .transpose()
            .map_err(|error| Fault::of_expression(self.graph, at.node, "its completion condition", &error))?;
        Ok((output, is_enough.unwrap_or_default()))
    }

    pub(super) fn start_iteration(&mut self, looping: At, input: Option<Input>) {
        let Some(progress) = self.progress(looping) else { return };
        let index = progress.started;
        progress.started = index.saturating_add(1);
        self.host.budget.spend(Budget::VISIT);
        let at = self.open(looping.node, looping.token, Role::Iteration(index));
        self.note(DiagnosticKind::IterationStarted, at);
        let iteration = self.iteration(looping, index);
        let cause = if iteration.is_some() { SchedulingCause::MultiInstance } else { SchedulingCause::Loop };
        self.start_work(at, cause, iteration, input);
    }

    fn close_loop(&mut self, looping: At) {
        self.close_loop_with(looping, |progress| Some(std::mem::take(&mut progress.outputs).into_vec().into()));
    }

    /// Ends a loop, and leaves its activity with what `result` makes of it.
    pub(super) fn close_loop_with(&mut self, looping: At, result: impl FnOnce(&mut Loop) -> Option<Value>) {
        let Some((visit, mut progress)) = self.dissolve(looping) else { return };
        let value = result(&mut progress);
        self.leave_with(visit, value, Leaving { outcomes: progress.outcomes, ..Leaving::default() });
    }

    /// Takes a loop away, with all that listens on its activity, and gives the visit that is left.
    pub(super) fn dissolve(&mut self, looping: At) -> Option<(At, Box<Loop>)> {
        self.cancel_children(looping.token, Reason::CompletionConditionMet);
        let visit = self.owner_of(looping.token)?;
        let Role::Loop(progress) = self.take(looping.token)?.role else { return None };
        self.cancel_children(visit.token, Reason::HostCompleted);
        Some((visit, progress))
    }

    pub(super) fn leave_with(&mut self, visit: At, value: Option<Value>, leaving: Leaving) {
        match self.graph.node(visit.node).assignment().zip(value) {
            Some(((variable, _), value)) => {
                let input = Input::Assign(variable.clone(), value);
                self.send_errand(visit, Purpose::Assign, Next::Leave(leaving), Some(input));
            }
            None => self.attempt(visit, Next::Leave(leaving)),
        }
    }

    /// The values of one member of a multi-instance activity. A standard loop has none.
    pub(super) fn iteration(&self, looping: At, index: u32) -> Option<Iteration> {
        let settings = self.graph.node(looping.node).multi_instance()?;
        let Role::Loop(progress) = &self.state.tokens.get(looping.token)?.role else { return None };
        let item = progress.items.as_ref().and_then(|items| items.get(index as usize)).cloned();
        Some(Iteration::new(looping.node, index, settings.count_variable.as_ref().map(|_| progress.total), item))
    }

    pub(super) fn progress(&mut self, looping: At) -> Option<&mut Loop> {
        if let Role::Loop(progress) = self.state.tokens.role_mut(looping.token)? { Some(progress) } else { None }
    }
}

/// A counter under BPMN's name or Camunda 7's, as it stands once the iteration being judged is counted.
fn counter(progress: &Loop, name: &str) -> Option<Value> {
    let completed = progress.completed.saturating_add(1);
    let count = match Counter::named(name)? {
        Counter::All => progress.total,
        Counter::Completed => completed,
        Counter::Active => progress.started.saturating_sub(completed),
        Counter::Terminated => 0,
    };
    Some(count.into())
}
