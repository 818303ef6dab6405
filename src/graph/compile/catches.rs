//! Everything that waits for an event: start, catch and boundary events, event subprocesses and event-based gateways.

use super::triggers::suffix;
use super::{Compiler, Site};
use crate::graph::{Behavior, Capability, Cause, NodeId, Throw, Work};
use crate::model::{ElementType, EventDefinition, ScopeKind};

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
        // A catch behind an instantiating gateway may have bound its mapping already.
        let bound = self.node(site).triggers.iter().find_map(|trigger| trigger.mapping);
        self.node(site).mapping = bound.or_else(|| self.bind_mapping(site));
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
                let Throw::Compensate(compensation) = effect else { continue };
                self.scope_work.release = self.bind_for_scope(self.scope_work.release, "#release", Work::Release);
                if let Some(id) = &compensation.outer_activity {
                    self.compensated_activity(element.into(), id);
                }
            }
        }
    }

    pub(super) fn event_gateway(&mut self, site: Site) {
        self.node(site).behavior = Behavior::Race;
        if self.is_authored() {
            self.rank_clauses(site);
        }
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
}

pub(super) fn link_caught_by(site: Site<'_>) -> Option<&str> {
    match &site.element.events[..] {
        [EventDefinition::Link { name }] if site.is(ElementType::IntermediateCatchEvent) => {
            Some(name.as_deref().unwrap_or_default())
        }
        _ => None,
    }
}
