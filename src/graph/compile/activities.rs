//! Tasks, subprocesses and call activities, and the work that they bind.

use super::{Compiler, Site};
use crate::expr::Expression;
use crate::graph::{
    Activity, Behavior, Binding, CallWork, Cause, MessageName, OutgoingMessage, ScriptWork, SubProcessWork, TaskWork,
    Template, Trigger, Undo, Work,
};
use crate::model::{Call, ElementType, EventDefinition, Formula, Message, ScopeKind, Task};

impl Compiler<'_> {
    pub(super) fn activity(&mut self, site: Site) {
        let kind = self.body_of(site).map(|body| body.kind());
        // In a race it is no more than a catch, and as one its outputs are mapped once it has won.
        let is_mapped_receive = site.is(ElementType::ReceiveTask) && !site.element.outputs.is_empty();
        if is_mapped_receive && self.has_rivals(site) && self.scope.kind != ScopeKind::AdHocSubProcess {
            return self.catch_event(site);
        }
        let work = self.activity_work(site);
        let mut binding = self.main_binding(site, "", work);
        if site.is(ElementType::SendTask) || !site.element.message_flows.is_empty() {
            binding.sends =
                self.outgoing_message(site, message_of(site).filter(|_| !site.is(ElementType::ReceiveTask)));
        }
        binding.iteration_local = self.iteration_local(site);
        let work = self.bind(binding);
        if kind == Some(ScopeKind::EventSubProcess) {
            self.node(site).behavior = Behavior::EventSubProcess(work);
            return self.event_subprocess(site);
        }
        if site.is(ElementType::ReceiveTask) {
            let cause = Cause::Work { binding: work, firings: None };
            self.node(site).triggers.push(Trigger {
                cause,
                start: None,
                interrupting: true,
                parallel: false,
                mapping: None,
            });
        }
        let is_transaction = kind == Some(ScopeKind::Transaction);
        self.can_fault |= is_transaction;
        let (repetition, undo) = (self.repetition(site, is_transaction).map(Box::new), self.undo(site));
        self.node(site).behavior = Behavior::Activity(Activity { work, repetition, undo, is_transaction });
    }

    /// Work that carries the element's mappings.
    pub(super) fn main_binding(&mut self, site: Site, suffix: &str, work: Work) -> Binding {
        let inputs = self.assignments(site, &site.element.inputs);
        let outputs = self.assignments(site, &site.element.outputs);
        Binding { inputs, outputs, policy: self.policy(site, &work), ..Self::binding(site, suffix, work) }
    }

    pub(super) fn outgoing_message(&mut self, site: Site, message: Option<&Message>) -> Option<Box<OutgoingMessage>> {
        let name = message.map(|message| self.message_name(site, message)).unwrap_or_default();
        let targets = site.element.message_flows.clone();
        (name.message.is_some() || !targets.is_empty()).then(|| Box::new(OutgoingMessage { name, targets }))
    }

    pub(super) fn activity_work(&mut self, site: Site) -> Work {
        if self.is_placeholder(site) {
            return self.call(site, None);
        }
        if let Some(body) = self.body_of(site) {
            return Work::SubProcess(SubProcessWork { body: body.clone(), data: body.scope().data.clone() });
        }
        match site.element.element_type {
            ElementType::CallActivity => self.call(site, site.element.call.as_deref()),
            ElementType::ReceiveTask => {
                Work::Message(message_of(site).map_or_else(MessageName::default, |it| self.message_name(site, it)))
            }
            ElementType::SendTask
                if !self.is_dataless() && site.element.policy.as_ref().is_some_and(|it| it.interaction.is_some()) =>
            {
                Work::ThrowMessage
            }
            _ => self.task(site, site.element.task.as_deref().unwrap_or(&Task::default())),
        }
    }

    pub(super) fn task(&mut self, site: Site, task: &Task) -> Work {
        if let Some(script) = &task.script
            && let Some(expression) = self.script(site, task, &script.source)
        {
            let result_variable = script.result_variable.as_deref().map(Into::into);
            return Work::Script(ScriptWork { script: expression.into(), result_variable });
        }
        let task_type = self.template(site, task.task_type.as_ref());
        Work::Task(Box::new(TaskWork {
            element_type: site.element.element_type,
            task_type: task_type.unwrap_or_else(|| Template::Text(site.element.id.as_str().into())),
            headers: task.headers.clone(),
            assignee: self.template(site, task.assignee.as_ref()),
            candidate_users: self.template(site, task.candidate_users.as_ref()),
            candidate_groups: self.template(site, task.candidate_groups.as_ref()),
            script: task.script.clone(),
        }))
    }

    /// A service task's `expression` that calls a bean is no mistake, but work for a handler.
    fn script(&mut self, site: Site, task: &Task, source: &Formula) -> Option<Expression> {
        if task.headers.contains_key("expression") {
            let expression = self.parse_formula(&source.text, source.language.as_deref()).ok()?;
            return expression.inspect(|it| self.note_reads(site.subject(), it));
        }
        self.formula(site.subject(), source)
    }

    fn call(&mut self, site: Site, call: Option<&Call>) -> Work {
        if call.is_none() {
            self.report.warn(site.subject(), "missing-call-target", "names no process to call");
        }
        Work::Call(Box::new(CallWork {
            process: self.template(site, call.map(|call| &call.process)),
            passes_all: call.is_some_and(|call| call.passes_all),
            passes: call.map(|call| self.assignments(site, &call.passes)).unwrap_or_default(),
            returns_on_error: call.is_some_and(|call| call.returns_on_error),
            returns_all: call.is_some_and(|call| call.returns_all),
            returns: call.map(|call| self.assignments(site, &call.returns)).unwrap_or_default(),
        }))
    }

    /// A handler on the boundary takes the place of whatever the body would undo. Undoing is itself never undone.
    fn undo(&mut self, site: Site) -> Option<Undo> {
        if site.element.for_compensation || self.handlers[site.node.index()] {
            return None;
        }
        let boundaries = self.nodes[site.node.index()].catchers.iter().map(|&boundary| self.site(boundary));
        let handlers: Vec<_> =
            boundaries.filter_map(|boundary| self.find(boundary.element.handler.as_ref()?)).collect();
        if handlers.len() > 1 {
            self.report.error(site.subject(), "invalid-compensation", "has more than one compensation handler");
        }
        if let Some(handler) = handlers.first() {
            return Some(Undo::Handler(handler.node));
        }
        self.body_of(site).filter(|body| body.compensable).map(|_| Undo::Body)
    }
}

fn message_of(site: Site<'_>) -> Option<&Message> {
    site.element.events.iter().find_map(|event| if let EventDefinition::Message(it) = event { Some(it) } else { None })
}
