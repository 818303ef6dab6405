//! Leaving all data open. No variable is ever set, and whatever would read one is asked of the host instead.
//!
//! An expression stays only if it is a constant, or reads nothing but the counters that the interpreter supplies.

use std::sync::Arc;

use super::{Compiler, Site};
use crate::expr::Expression;
use crate::graph::names::{ACTIVATION_COUNT, BRANCH, Counter, LOOP_COUNTER, WAITING_FOR_START};
use crate::graph::{
    AdHoc, Behavior, Binding, Graph, Guard, Join, Members, MessageName, Node, Policy, Repetition, Template, Throw, Work,
};
use crate::model::{Child, ScopeKind};

const GATE: [&str; 2] = [ACTIVATION_COUNT, WAITING_FOR_START];

impl Compiler<'_> {
    /// Whether it is an empty subprocess in a drawing, which stands for details that are drawn elsewhere.
    pub(super) fn is_placeholder(&self, site: Site) -> bool {
        let is_empty = |body: &Arc<Graph>| body.kind() == ScopeKind::SubProcess && body.scope().elements.is_empty();
        self.is_dataless() && !self.source.definition.executable && self.body_of(site).is_some_and(is_empty)
    }

    pub(super) fn drop_data(&mut self, ad_hoc: Option<&mut AdHoc>) {
        for edge in &mut self.edges {
            let source = &mut self.nodes[edge.source.index()];
            let is_gate = matches!(source.join, Join::Complex(_));
            source.split.asks |= open_guard(&mut edge.guard, |name| name == BRANCH || is_gate && GATE.contains(&name));
        }
        self.nodes.iter_mut().for_each(open_node);
        self.bindings.iter_mut().chain(&mut self.starts.listeners).for_each(open_binding);
        if let Some(ad_hoc) = ad_hoc {
            ad_hoc.active_elements = None;
            ad_hoc.completion.iter_mut().for_each(|condition| open_condition(condition, |_| false));
        }
    }
}

fn is_known(expression: &Expression, is_supplied: impl Fn(&str) -> bool) -> bool {
    let names = expression.variables();
    expression.constant().is_some_and(|value| value.as_bool().is_some())
        || !names.is_empty() && names.iter().all(|name| is_supplied(name))
}

/// Says whether it had to.
fn open_guard(guard: &mut Guard, is_supplied: impl Fn(&str) -> bool) -> bool {
    let reads_data = matches!(guard, Guard::Condition(condition) if !is_known(condition, is_supplied));
    if reads_data {
        *guard = Guard::Open;
    }
    reads_data
}

/// A sketch asks about a condition that is neither true nor false.
fn open_condition(condition: &mut Expression, is_supplied: impl Fn(&str) -> bool) {
    if !is_known(condition, is_supplied)
        && let Ok(unknown) = Expression::template("= null")
    {
        *condition = unknown;
    }
}

fn open_node(node: &mut Node) {
    if let Join::Complex(condition) = &mut node.join {
        open_condition(condition, |name| GATE.contains(&name));
    }
    match &mut node.behavior {
        Behavior::Activity(activity) => activity.repetition.iter_mut().for_each(|it| open_repetition(it)),
        Behavior::Throw(effects) => effects.iter_mut().for_each(open_throw),
        _ => {}
    }
}

fn open_repetition(repetition: &mut Repetition) {
    match repetition {
        Repetition::Standard(settings) => {
            open_guard(&mut settings.condition, |name| name == LOOP_COUNTER);
            if settings.recurrence.take().is_some() {
                settings.condition = Guard::Open;
            }
        }
        Repetition::MultiInstance(settings) => {
            let is_counter = |name: &str| Counter::named(name).is_some();
            settings.members.take_if(|members| !matches!(members, Members::Branches(_)));
            settings.completion.iter_mut().for_each(|condition| open_condition(condition, is_counter));
            settings.output = None;
            if let Some(group) = &mut settings.group {
                (group.key, group.domain, group.result) = (None, None, None);
            }
        }
    }
}

fn open_throw(effect: &mut Throw) {
    if let Throw::Error(_, details) = effect {
        *details = None;
    }
    if let Throw::Error(code, _) | Throw::Escalate(code) = effect {
        code.take_if(|code| code.fixed().is_none());
    }
}

fn open_binding(binding: &mut Binding) {
    (binding.inputs, binding.outputs, binding.iteration_local) = Default::default();
    (binding.filters, binding.sets) = (false, false);
    if let Some(policy) = binding.policy.take() {
        // What code sends is addressed by data. A child is waited for whether or not it is detached.
        binding.sends = None;
        let child = policy.child.map(|child| Child { detached: false, ..child });
        binding.policy = child.map(|child| Box::new(Policy { child: Some(child), ..Policy::default() }));
    }
    binding.sends.iter_mut().for_each(|message| open_message(&mut message.name));
    match &mut binding.work {
        Work::Task(task) => {
            stand_for_itself(&mut task.task_type);
            (task.assignee, task.candidate_users, task.candidate_groups) = (None, None, None);
        }
        Work::Script(work) => {
            stand_for_itself(&mut work.script);
            work.result_variable = None;
        }
        Work::Call(call) => {
            call.process.take_if(|process| process.fixed().is_none());
            (call.passes, call.passes_all, call.returns, call.returns_all) = Default::default();
        }
        Work::Timer(work) => work.timer = None,
        Work::Condition(work) => work.condition = None,
        Work::Message(message) => open_message(message),
        Work::Signal(signal) | Work::ThrowSignal(signal) => signal.signal.iter_mut().for_each(stand_for_itself),
        _ => {}
    }
}

fn open_message(message: &mut MessageName) {
    message.message.iter_mut().for_each(stand_for_itself);
    message.correlation_key = None;
}

/// A computed name matches one that is computed in the same words.
fn stand_for_itself(template: &mut Template) {
    if let Template::Expression { expression } = template {
        *template = Template::Text(expression.source().into());
    }
}
