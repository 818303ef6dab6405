//! Everything that waits for an event: start, catch and boundary events, event subprocesses and event-based gateways.

use std::sync::Arc;

use super::{Compiler, Site};
use crate::expr::Expression;
use crate::graph::{
    Behavior, Binding, Capability, Cause, ConditionWork, Effect, NodeId, SignalName, Template, TimerType, TimerValue,
    TimerWork, Trigger, Work,
};
use crate::model::{ElementType, EventDefinition, Formula, ScopeKind, Timer};

impl<'a> Compiler<'a> {
    /// Makes the connections that are not sequence flows, before any node needs to know of them.
    pub(super) fn attach(&mut self, site: Site<'a>) {
        if site.is(ElementType::BoundaryEvent) {
            self.attach_boundary(site);
        }
        if let Some(name) = link_caught_by(site)
            && self.links.insert(name, site.node.index()).is_some()
        {
            self.report.error(site.subject(), "duplicate-link", &format!("catches the link {name:?}, as another does"));
        }
    }

    fn attach_boundary(&mut self, site: Site) {
        let id = site.element.attached_to.as_deref().unwrap_or_default();
        match self.find(id).filter(|&host| self.is_plain_activity(host) && !host.element.for_compensation) {
            Some(host) => self.node(host).catchers.push(site.node),
            None => {
                let predicate = format!("is attached to {id:?}, which is no activity in the flow of its scope");
                self.report.error(site.subject(), "dangling-boundary", &predicate);
            }
        }
        let Some(id) = &site.element.handler else { return };
        let is_apart =
            |node: NodeId| self.nodes[node.index()].incoming.len() + self.nodes[node.index()].outgoing.len() == 0;
        match self.find(id).filter(|&handler| self.is_plain_activity(handler)) {
            Some(handler) if is_apart(handler.node) => self.handlers[handler.node.index()] = true,
            _ => {
                let predicate = format!("has the handler {id:?}, which is not an activity of its scope with no flows");
                self.report.error(site.subject(), "invalid-compensation", &predicate);
            }
        }
    }

    fn is_plain_activity(&self, site: Site) -> bool {
        site.element.element_type.is_activity()
            && self.body_of(site).is_none_or(|body| body.kind() != ScopeKind::EventSubProcess)
    }

    pub(super) fn start_event(&mut self, site: Site) {
        let is_plain = site.element.events.is_empty();
        match self.scope.kind {
            // The enclosing scope listens, and applies the mappings.
            ScopeKind::EventSubProcess => self.starts.triggered.push(site.node),
            ScopeKind::Process if !is_plain => {
                self.starts.triggered.push(site.node);
                self.listen_for_start(site);
            }
            _ => {
                if !is_plain {
                    self.report.gap(site.subject(), "misplaced-event", "has a trigger, but starts a plain subprocess");
                }
                self.starts.plain.push(site.node);
                self.node(site).mapping = self.bind_mapping(site);
            }
        }
    }

    /// Tells hosts that the events of `site` start a new instance.
    pub(super) fn listen_for_start(&mut self, site: Site) {
        self.node(site).mapping = self.bind_mapping(site);
        for (position, event) in site.element.events.iter().enumerate() {
            match self.awaited(site, event) {
                Some(work) => self.starts.listeners.push(Self::binding(site, &suffix(site, position), work)),
                None => self.misplaced(site, event),
            }
        }
    }

    pub(super) fn catch_event(&mut self, site: Site) {
        if link_caught_by(site).is_some() {
            self.can_fault = true;
            self.node(site).mapping = self.bind_mapping(site);
        } else {
            self.node(site).behavior = Behavior::Catch;
            self.add_triggers(site, None);
        }
        if self.node(site).triggers.len() > 1 && !site.element.parallel {
            self.need(site.node, Capability::SubtreeCancellation);
        }
    }

    pub(super) fn boundary_event(&mut self, site: Site) {
        self.node(site).behavior = Behavior::Boundary;
        self.add_triggers(site, None);
        let has = |test: fn(&Cause) -> bool| self.nodes[site.node.index()].triggers.iter().any(|it| test(&it.cause));
        let listens = has(|cause| matches!(cause, Cause::Work { .. }));
        let interrupts = has(|cause| matches!(cause, Cause::Escalation(_))) && !site.element.non_interrupting;
        let (cancels, compensates) =
            (has(|it| matches!(it, Cause::Cancel)), has(|it| matches!(it, Cause::Compensation)));
        if listens || interrupts {
            self.need(site.node, Capability::SubtreeCancellation);
        }
        let host = site.element.attached_to.as_ref().and_then(|id| self.find(id));
        if cancels && host.and_then(|host| self.body_of(host)).is_none_or(|body| body.kind() != ScopeKind::Transaction)
        {
            self.report.error(site.subject(), "misplaced-event", "catches a cancel, but is not on a transaction");
        }
        if compensates && site.element.handler.is_none() {
            self.report.warn(site.subject(), "missing-handler", "is associated with no activity, so it undoes nothing");
        }
        if compensates && !self.node(site).outgoing.is_empty() {
            self.report.gap(
                site.subject(),
                "illegal-flow",
                "has a sequence flow, where an association should lead to its handler",
            );
        }
    }

    pub(super) fn event_subprocess(&mut self, site: Site) {
        let Some(body) = self.body_of(site) else { return };
        let scope_node = self.scope_node();
        self.nodes[scope_node.index()].catchers.push(site.node);
        self.need(site.node, Capability::SubtreeCancellation);
        if site.element.multi_instance.is_some() || site.element.standard_loop.is_some() {
            self.report.gap(
                site.subject(),
                "invalid-loop",
                "is started by an event, and may not have loop characteristics",
            );
        }
        if body.starts.triggered.is_empty() {
            self.report.gap(site.subject(), "missing-start", "is an event subprocess with no start event");
        }
        for &start in &body.starts.triggered {
            if let Some(element) = body.element(start) {
                self.add_triggers(Site { node: site.node, element }, Some(start));
            }
        }
        for (node, element) in (0..).map(NodeId).zip(&body.scope().elements) {
            for effect in body.node(node).effects() {
                let Effect::Compensate(compensation) = effect else { continue };
                self.scope_work.release = self.bind_for_scope(self.scope_work.release, "#release", Work::Release);
                if let Some(id) = &compensation.outer_activity {
                    self.compensated_activity(element.into(), id);
                }
            }
        }
    }

    pub(super) fn event_gateway(&mut self, site: Site) {
        self.node(site).behavior = Behavior::Race;
        self.need(site.node, Capability::SubtreeCancellation);
        for flow in self.node(site).outgoing.clone() {
            let target = self.site(self.edges[flow.index()].target);
            let is_catch = target.is(ElementType::IntermediateCatchEvent) && link_caught_by(target).is_none();
            let is_bare_receive = target.is(ElementType::ReceiveTask)
                && self.node(target).catchers.is_empty()
                && (target.element.multi_instance.is_none() && target.element.standard_loop.is_none());
            if !is_catch && !is_bare_receive {
                let predicate = format!(
                    "leads to {:?}, which is not a catch event, or a receive task with no loop and no boundary event",
                    target.element.id
                );
                self.report.error(site.subject(), "invalid-race", &predicate);
            }
        }
    }

    /// Gives the node of `site` a trigger for each of the element's events.
    fn add_triggers(&mut self, site: Site, start: Option<NodeId>) {
        let events = &site.element.events;
        let mut causes = Vec::new();
        if events.is_empty() {
            self.report.warn(site.subject(), "missing-trigger", "does not say what it waits for");
            causes.push(self.listen(site, "", Work::Trigger));
        }
        let takes_thrown = site.is(ElementType::BoundaryEvent) || start.is_some();
        for (position, event) in events.iter().enumerate() {
            match (self.awaited(site, event), self.thrown(site, event)) {
                (Some(work), _) => causes.push(self.listen(site, &suffix(site, position), work)),
                (_, Some(Cause::Cancel)) if start.is_some() => self.misplaced(site, event),
                (_, Some(cause)) if takes_thrown && !(site.element.parallel && events.len() > 1) => causes.push(cause),
                _ => self.misplaced(site, event),
            }
        }
        let has_thrown = causes.iter().any(|cause| !matches!(cause, Cause::Work { .. }));
        let mapping = if has_thrown { self.bind_mapping(site) } else { None };
        for cause in causes {
            let always_interrupts = matches!(cause, Cause::Error(_) | Cause::Cancel);
            if always_interrupts && site.element.non_interrupting {
                self.report.gap(
                    site.subject(),
                    "misplaced-event",
                    "is non-interrupting, but errors and cancels always interrupt",
                );
            }
            let interrupting = always_interrupts || !site.element.non_interrupting;
            let mapping = mapping.filter(|_| !matches!(cause, Cause::Work { .. }));
            self.node(site).triggers.push(Trigger {
                cause,
                start,
                interrupting,
                parallel: site.element.parallel,
                mapping,
            });
        }
    }

    fn listen(&mut self, site: Site, suffix: &str, work: Work) -> Cause {
        let firings = match &work {
            Work::Timer(TimerWork { timer: Some(timer) }) if timer.timer_type != TimerType::Cycle => Some(1),
            Work::Timer(TimerWork { timer: Some(timer) }) => timer.schedule.as_ref().and_then(|it| it.repetitions()),
            _ => None,
        };
        let binding = Binding { sends: self.outgoing_message(site, None), ..self.main_binding(site, suffix, work) };
        Cause::Work { binding: self.bind(binding), firings }
    }

    /// The work that waits for `event`, if it is of a kind that a host waits for.
    fn awaited(&mut self, site: Site, event: &EventDefinition) -> Option<Work> {
        Some(match event {
            EventDefinition::Message(message) => Work::Message(self.message_name(site, message)),
            EventDefinition::Signal { name } => Work::Signal(SignalName { signal: self.template(site, name.as_ref()) }),
            EventDefinition::Timer { value } => Work::Timer(TimerWork { timer: self.timer(site, value.as_ref()) }),
            EventDefinition::Conditional { condition } => {
                Work::Condition(ConditionWork { condition: self.watched(site, condition.as_ref()) })
            }
            _ => return None,
        })
    }

    /// The cause for `event`, if it is of a kind that the interpreter itself delivers.
    fn thrown(&mut self, site: Site, event: &EventDefinition) -> Option<Cause> {
        Some(match event {
            EventDefinition::Error { code } => Cause::Error(self.caught_code(site, code.as_ref())),
            EventDefinition::Escalation { code } => {
                self.need(site.node, Capability::ScopeSignalling);
                Cause::Escalation(self.caught_code(site, code.as_ref()))
            }
            EventDefinition::Cancel => Cause::Cancel,
            EventDefinition::Compensate { .. } => Cause::Compensation,
            _ => return None,
        })
    }

    fn caught_code(&mut self, site: Site, code: Option<&String>) -> Option<Arc<str>> {
        let template = self.template(site, code)?;
        if template.fixed().is_none() {
            self.report.gap(
                site.subject(),
                "invalid-expression",
                "has an expression for its code, which only a throw may have",
            );
        }
        Some(template.fixed().cloned().unwrap_or_default())
    }

    fn watched(&mut self, site: Site, condition: Option<&Formula>) -> Option<Template> {
        let expression = condition.and_then(|condition| self.formula(site.subject(), condition));
        if expression.is_none() {
            self.report.warn(site.subject(), "missing-trigger", "has no condition in FEEL or JUEL");
        }
        expression.map(|expression| Template::Expression { expression })
    }

    fn timer(&mut self, site: Site, timer: Option<&Timer>) -> Option<TimerValue> {
        let (timer_type, text) = match timer {
            Some(Timer::Duration(text)) => (TimerType::Duration, text),
            Some(Timer::Date(text)) => (TimerType::Date, text),
            Some(Timer::Cycle(text)) => (TimerType::Cycle, text),
            None => {
                self.report.warn(site.subject(), "missing-trigger", "is a timer with no duration, date or cycle");
                return None;
            }
        };
        let value = self.template(site, Some(text))?;
        let error = match value.fixed().map(|text| timer_type.read(text)).transpose() {
            Ok(schedule) => return Some(TimerValue { timer_type, value, schedule }),
            Err(error) => error,
        };
        match Expression::formula(text, None) {
            Ok(Some(expression)) if expression.constant().is_none() && !is_meant_as_iso(text) => {
                Some(TimerValue { timer_type, value: expression.into(), schedule: None })
            }
            _ => {
                self.report.gap(site.subject(), "invalid-timer", &format!("has a time that cannot be read. {error}"));
                None
            }
        }
    }

    pub(super) fn misplaced(&mut self, site: Site, event: &EventDefinition) {
        self.report.error(site.subject(), "misplaced-event", &format!("cannot have {} here", event.noun()));
    }
}

/// A mistyped `PT5X` or `2030-13-01` would also parse as FEEL, and then fail far from its cause.
fn is_meant_as_iso(text: &str) -> bool {
    text.trim_start_matches(['P', 'R', 'T', 'p', 'r', 't', '/', '-']).starts_with(|first: char| first.is_ascii_digit())
        || text.starts_with("R/")
        || matches!(text, "P" | "PT")
}

/// What tells the bindings of a multiple event apart.
pub(super) fn suffix(site: Site, position: usize) -> String {
    if site.element.events.len() > 1 { format!("#{position}") } else { String::new() }
}

pub(super) fn link_caught_by(site: Site<'_>) -> Option<&str> {
    match &site.element.events[..] {
        [EventDefinition::Link { name }] if site.is(ElementType::IntermediateCatchEvent) => {
            Some(name.as_deref().unwrap_or_default())
        }
        _ => None,
    }
}
