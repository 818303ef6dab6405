//! From event definitions to the triggers of a node, and the work that waits for them.

use std::sync::Arc;

use super::{Compiler, Site};
use crate::graph::{
    Binding, Capability, Cause, ConditionWork, NodeId, SignalName, Template, TimerType, TimerValue, TimerWork, Trigger,
    Work,
};
use crate::model::{ElementType, EventDefinition, Formula, Timer};

impl Compiler<'_> {
    /// Gives the node of `site` a trigger for each of the element's events.
    pub(super) fn add_triggers(&mut self, site: Site, start: Option<NodeId>) {
        let events = &site.element.events;
        let mut causes = Vec::new();
        if events.is_empty() {
            self.report.warn(site.subject(), "missing-trigger", "does not say what it waits for");
            causes.push(self.listen(site, "", Work::Trigger, false));
        }
        let takes_thrown = site.is(ElementType::BoundaryEvent) || start.is_some();
        for (position, event) in events.iter().enumerate() {
            match (self.awaited(site, event), self.thrown(site, event)) {
                (Some(work), _) => causes.push(self.listen(site, &suffix(site, position), work, takes_thrown)),
                (_, Some(Cause::Cancel)) if start.is_some() => self.misplaced(site, event),
                (_, Some(cause)) if takes_thrown && !(site.element.parallel && events.len() > 1) => causes.push(cause),
                _ => self.misplaced(site, event),
            }
        }
        let maps_afterwards = |compiler: &Self, cause: &Cause| match cause {
            Cause::Work { binding, .. } => compiler.bindings[binding.index()].filters,
            _ => true,
        };
        let mapping = if causes.iter().any(|it| maps_afterwards(self, it)) { self.bind_mapping(site) } else { None };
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
            let mapping = mapping.filter(|_| maps_afterwards(self, &cause));
            self.node(site).triggers.push(Trigger {
                cause,
                start,
                interrupting,
                parallel: site.element.parallel,
                mapping,
            });
        }
    }

    fn listen(&mut self, site: Site, suffix: &str, work: Work, is_catcher: bool) -> Cause {
        let firings = match &work {
            Work::Timer(TimerWork { timer: Some(timer) }) if timer.timer_type != TimerType::Cycle => Some(1),
            Work::Timer(TimerWork { timer: Some(timer) }) => timer.schedule.as_ref().and_then(|it| it.repetitions()),
            _ => None,
        };
        let mut binding = Binding { sends: self.outgoing_message(site, None), ..self.main_binding(site, suffix, work) };
        let is_contested = is_catcher || binding.inputs.is_empty() && self.has_rivals(site);
        // The event happens first and is mapped second, or a failed mapping would lose it to one that came later.
        if is_contested && !site.element.parallel && binding.sends.is_none() && binding.policy.is_none() {
            binding.filters = !std::mem::take(&mut binding.outputs).is_empty();
        }
        Cause::Work { binding: self.bind(binding), firings }
    }

    /// Whether a catch has several triggers, or stands in a race within a running instance.
    pub(super) fn has_rivals(&self, site: Site) -> bool {
        let mut sources =
            self.nodes[site.node.index()].incoming.iter().map(|it| self.site(self.edges[it.index()].source));
        site.element.events.len() > 1
            || sources.any(|it| it.is(ElementType::EventBasedGateway) && !it.element.instantiates)
    }

    /// The work that waits for `event`, if it is of a kind that a host waits for.
    pub(super) fn awaited(&mut self, site: Site, event: &EventDefinition) -> Option<Work> {
        Some(match event {
            EventDefinition::Message(message) => Work::Message(self.message_name(site, message)),
            EventDefinition::Signal { name } => Work::Signal(SignalName { signal: self.template(site, name.as_ref()) }),
            EventDefinition::Timer { value } => Work::Timer(TimerWork { timer: self.timer(site, value.as_ref()) }),
            EventDefinition::Conditional { condition } => {
                Work::Condition(ConditionWork { condition: self.watched(site, condition.as_ref()) })
            }
            EventDefinition::Escalation { .. }
                if self.is_placeholder(self.find(site.element.attached_to.as_ref()?)?) =>
            {
                Work::Trigger
            }
            _ => return None,
        })
    }

    /// The cause for `event`, if it is of a kind that the interpreter itself delivers.
    fn thrown(&mut self, site: Site, event: &EventDefinition) -> Option<Cause> {
        Some(match event {
            EventDefinition::Error { code, .. } => Cause::Error(self.caught_code(site, code.as_ref())),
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
        match self.parse_formula(text, None) {
            Ok(Some(expression)) if expression.constant().is_none() && !is_meant_as_iso(text) => {
                self.note_reads(site.subject(), &expression);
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
