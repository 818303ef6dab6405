//! What belongs to a scope as a whole: where it starts, and the work that it binds for all its elements.

use std::sync::OnceLock;

use super::catches::link_caught_by;
use super::{Compiler, Site, bare_binding};
use crate::graph::{
    Activity, AdHoc, Behavior, BindingId, Capability, Cause, Graph, Join, Node, Throw, Undo, Upstream, Work,
};
use crate::model::{ElementType, ScopeKind};

impl Compiler<'_> {
    pub(super) fn finish(mut self) -> Graph {
        for defect in &self.scope.defects {
            self.report.gap(self.subject, &defect.code, &defect.reason);
        }
        let mut listens = vec![false; self.nodes.len()];
        self.sites().for_each(|site| self.find_start(site, &mut listens));
        self.need_scope_compensation();
        let mut ad_hoc = (self.scope.kind == ScopeKind::AdHocSubProcess).then(|| self.ad_hoc());
        if self.is_dataless() {
            self.drop_data(ad_hoc.as_mut());
        }
        let has_condition = ad_hoc.as_ref().is_some_and(|it| it.completion.is_some());
        if self.is_sketch() && (self.starts.is_ambiguous(self.scope.kind) || has_condition) {
            let decision = self.bind_for_scope(None, "#decision", Work::Decision);
            self.nodes[self.scope.elements.len()].decision = decision;
        }
        if self.can_fault || self.has_cycle() {
            self.scope_work.incident = self.bind_for_scope(None, "#incident", Work::Incident);
        }
        let looks_upstream = self.nodes.iter().any(|node| matches!(node.join, Join::Inclusive | Join::Complex(_)));
        let is_embedded = !matches!(self.scope.kind, ScopeKind::Process | ScopeKind::EventSubProcess);
        Graph {
            source: self.source.clone(),
            position: self.position,
            stamp: OnceLock::new(),
            id: self.subject.id.into(),
            line: self.subject.line,
            upstream: looks_upstream.then(|| Upstream::new(&self.nodes, &self.edges)),
            compensable: is_embedded && self.nodes.iter().any(can_undo),
            nodes: self.nodes,
            edges: self.edges,
            bindings: self.bindings,
            nodes_by_id: self.nodes_by_id,
            bindings_by_ref: self.bindings_by_ref,
            reads: self.reads,
            starts: self.starts,
            scope_work: self.scope_work,
            ad_hoc,
        }
    }

    /// Binds `work` for the scope, unless it is already `bound`.
    pub(super) fn bind_for_scope(&mut self, bound: Option<BindingId>, suffix: &str, work: Work) -> Option<BindingId> {
        bound.or_else(|| Some(self.bind(bare_binding(self.subject.id, self.scope_node(), suffix, work))))
    }

    /// Only a scope that compensates makes its host enter a finished subprocess again.
    fn need_scope_compensation(&mut self) {
        let mut effects = self.nodes.iter().flat_map(Node::effects);
        let compensates = effects.any(|effect| matches!(effect, Throw::Compensate(_) | Throw::Cancel));
        for site in self.sites().filter(|_| compensates || self.scope_work.release.is_some()).collect::<Vec<_>>() {
            if matches!(self.node(site).activity(), Some(Activity { undo: Some(Undo::Body), .. })) {
                self.need(site.node, Capability::ScopeCompensation);
            }
        }
    }

    /// Whether some flow is left after taking away, again and again, the nodes that no flow enters.
    fn has_cycle(&self) -> bool {
        let mut waiting: Vec<_> = self.nodes.iter().map(|node| node.incoming.len()).collect();
        let mut free: Vec<_> = self.nodes.iter().filter(|node| node.incoming.is_empty()).collect();
        while let Some(node) = free.pop() {
            for target in node.outgoing.iter().map(|flow| self.edges[flow.index()].target.index()) {
                waiting[target] -= 1;
                free.extend((waiting[target] == 0).then(|| &self.nodes[target]));
            }
        }
        waiting.iter().any(|&flows| flows > 0)
    }

    /// `listens` marks the events that an instantiating gateway leads to, since several flows may lead to one.
    fn find_start(&mut self, site: Site, listens: &mut [bool]) {
        let node = &self.nodes[site.node.index()];
        let stands_apart = site.is(ElementType::StartEvent)
            || site.is(ElementType::EndEvent)
            || matches!(node.behavior, Behavior::Boundary | Behavior::EventSubProcess(_))
            || (site.element.for_compensation || self.handlers[site.node.index()])
            || link_caught_by(site).is_some();
        if stands_apart || !node.incoming.is_empty() {
            return;
        }
        if !site.element.instantiates || self.scope.kind != ScopeKind::Process {
            return self.starts.implicit.push(site.node);
        }
        self.starts.triggered.push(site.node);
        if site.is(ElementType::EventBasedGateway) {
            for flow in self.node(site).outgoing.clone() {
                let event = self.edges[flow.index()].target;
                if !std::mem::replace(&mut listens[event.index()], true) {
                    self.listen_for_start(self.site(event));
                }
            }
        } else {
            self.listen_for_start(site);
        }
    }

    fn ad_hoc(&mut self) -> AdHoc {
        let node = self.scope_node();
        let settings = self.scope.ad_hoc.clone().unwrap_or_default();
        if !self.starts.plain.is_empty() {
            self.report.gap(self.subject, "misplaced-event", "is ad hoc, so it may not have a start event");
        }
        self.need(node, Capability::SubtreeCancellation);
        self.scope_work.offer = self.bind_for_scope(None, "#activation", Work::Activation);
        AdHoc {
            sequential: settings.sequential,
            active_elements: self.own_formula(node, "a list of active elements", settings.active_elements.as_ref()),
            completion: self.own_formula(node, "a completion condition", settings.completion_condition.as_ref()),
            awaits_remaining: settings.awaits_remaining,
        }
    }
}

fn can_undo(node: &Node) -> bool {
    match &node.behavior {
        Behavior::Activity(activity) => activity.undo.is_some(),
        Behavior::EventSubProcess(_) => node.triggers.iter().any(|it| matches!(it.cause, Cause::Compensation)),
        _ => false,
    }
}
