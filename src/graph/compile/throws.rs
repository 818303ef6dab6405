//! Throw and end events.

use super::triggers::suffix;
use super::{Compiler, Site, Subject};
use crate::graph::{Behavior, Binding, BindingId, Capability, Compensation, NodeId, SignalName, Throw, Work};
use crate::model::{ElementType, EventDefinition, Message, ScopeKind};

impl Compiler<'_> {
    pub(super) fn throw_event(&mut self, site: Site) {
        let events = &site.element.events;
        let mut effects: Vec<_> = (0..events.len()).filter_map(|position| self.effect(site, position)).collect();
        let has_message = events.iter().any(|event| matches!(event, EventDefinition::Message(_)));
        if !has_message && !site.element.message_flows.is_empty() {
            effects.push(self.send(site, if events.is_empty() { "" } else { "#message" }, None));
        }
        // What ends the token's path must come last, or the other results would never happen.
        let (mut effects, endings): (Vec<_>, Vec<_>) = effects.into_iter().partition(|effect| !ends_the_path(effect));
        if endings.len() > 1 {
            self.report.error(
                site.subject(),
                "misplaced-event",
                "has more than one error, cancel, terminate or link result",
            );
        }
        if !effects.iter().any(|effect| matches!(effect, Throw::Send(_))) {
            self.node(site).mapping = self.bind_mapping(site);
        }
        effects.extend(endings);
        if !effects.is_empty() {
            self.node(site).behavior = Behavior::Throw(effects);
        }
    }

    /// Work for the mappings of an event that has none of its own.
    pub(super) fn bind_mapping(&mut self, site: Site) -> Option<BindingId> {
        // What a `catch` gets is all that it lets out, and never the variables that happen to have the same names.
        let is_catch = self.is_authored() && site.is(ElementType::BoundaryEvent) && site.element.handler.is_none();
        let (filters, sets) = (is_catch || !site.element.outputs.is_empty(), is_catch || !site.element.sets.is_empty());
        if !filters && !sets {
            return None;
        }
        let mut binding = Binding { filters, sets, ..self.main_binding(site, "#mapping", Work::Mapping) };
        binding.outputs.splice(..0, self.assignments(site, &site.element.sets));
        Some(self.bind(binding))
    }

    fn effect(&mut self, site: Site, position: usize) -> Option<Throw> {
        let is_end = site.is(ElementType::EndEvent);
        Some(match &site.element.events[position] {
            EventDefinition::Message(message) => self.send(site, &suffix(site, position), Some(message)),
            EventDefinition::Signal { name } => {
                let work = Work::ThrowSignal(SignalName { signal: self.template(site, name.as_ref()) });
                let binding = self.main_binding(site, &suffix(site, position), work);
                Throw::Send(self.bind(binding))
            }
            EventDefinition::Escalation { code } => {
                self.need(site.node, Capability::ScopeSignalling);
                self.scope_work.yielding = self.bind_for_scope(self.scope_work.yielding, "#yield", Work::Yield);
                Throw::Escalate(self.own_template(site, code.as_ref()))
            }
            EventDefinition::Compensate { activity, detached } => self.compensate(site, activity.as_ref(), *detached),
            EventDefinition::Link { name } if !is_end => self.link(site, name.as_deref().unwrap_or_default())?,
            EventDefinition::Error { code, message } if is_end => {
                let payload = site.element.policy.as_ref().and_then(|policy| policy.payload.as_ref());
                let details = payload.or(message.as_ref());
                Throw::Error(self.own_template(site, code.as_ref()), self.own_template(site, details))
            }
            EventDefinition::Cancel if is_end && self.scope.kind == ScopeKind::Transaction => {
                self.need(site.node, Capability::SubtreeCancellation);
                Throw::Cancel
            }
            EventDefinition::Cancel if is_end => {
                self.report.error(
                    site.subject(),
                    "misplaced-event",
                    "cancels, but does not stand directly in a transaction",
                );
                return None;
            }
            EventDefinition::Terminate if is_end => {
                self.need(site.node, Capability::SubtreeCancellation);
                Throw::Terminate
            }
            other => {
                self.misplaced(site, other);
                return None;
            }
        })
    }

    fn send(&mut self, site: Site, suffix: &str, message: Option<&Message>) -> Throw {
        let work = site.element.task.as_deref().map_or(Work::ThrowMessage, |task| self.task(site, task));
        let binding = Binding { sends: self.outgoing_message(site, message), ..self.main_binding(site, suffix, work) };
        if matches!(binding.work, Work::ThrowMessage) {
            self.need(site.node, Capability::Throws);
            if binding.sends.is_none() {
                self.report.warn(
                    site.subject(),
                    "unaddressed-message",
                    "names no message and has no message flow to a flow node",
                );
            }
        }
        Throw::Send(self.bind(binding))
    }

    fn link(&mut self, site: Site, name: &str) -> Option<Throw> {
        if !self.node(site).outgoing.is_empty() {
            self.report.gap(site.subject(), "illegal-flow", "throws a link, so no sequence flow may leave it");
        }
        let catch = self.links.get(name).map(|&node| Throw::Link(NodeId(node as u32)));
        if catch.is_none() {
            self.report.gap(
                site.subject(),
                "dangling-link",
                &format!("throws the link {name:?}, which nothing in its scope catches"),
            );
        }
        catch
    }

    fn compensate(&mut self, site: Site, id: Option<&String>, detached: bool) -> Throw {
        let mut compensation = Compensation { activity: None, outer_activity: None, detached };
        let reaches_out = self.scope.kind == ScopeKind::EventSubProcess;
        match id {
            Some(id) if reaches_out && self.find(id).is_none() => compensation.outer_activity = Some(id.clone()),
            Some(id) => compensation.activity = self.compensated_activity(site.subject(), id),
            None => {}
        }
        if reaches_out {
            self.need(site.node, Capability::ScopeSignalling);
            self.need(site.node, Capability::ScopeCompensation);
            let bound = self.scope_work.await_compensation;
            self.scope_work.await_compensation =
                self.bind_for_scope(bound, "#awaitCompensation", Work::AwaitCompensation);
        }
        Throw::Compensate(compensation)
    }

    pub(super) fn compensated_activity(&mut self, thrower: Subject, id: &str) -> Option<NodeId> {
        let activity = self.find(id).filter(|site| site.element.element_type.is_activity());
        if activity.is_none() {
            let predicate = format!("compensates {id:?}, which is no activity of the scope that it covers");
            self.report.error(thrower, "invalid-compensation", &predicate);
        }
        activity.map(|site| site.node)
    }
}

fn ends_the_path(effect: &Throw) -> bool {
    matches!(effect, Throw::Link(_) | Throw::Error(..) | Throw::Cancel | Throw::Terminate)
}
