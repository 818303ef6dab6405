//! Sequence flows, and how nodes join and split them.

use super::{Compiler, Site, Subject};
use crate::graph::{Edge, FlowId, Guard, Join, NodeId, Split};
use crate::limits;
use crate::model::{ElementType, Flow, Formula, ScopeKind};
use crate::value::excerpt;

impl<'a> Compiler<'a> {
    pub(super) fn connect_flows(&mut self) {
        for (id, flow) in (0..).map(FlowId).zip(&self.scope.flows) {
            let ends = self.end_of(flow, "source", &flow.source).zip(self.end_of(flow, "target", &flow.target));
            let (source, target) = ends.map_or((self.scope_node(), self.scope_node()), |(a, b)| (a.node, b.node));
            self.edges.push(Edge { source, target, guard: Guard::Always, outcome: None });
            if let Some((source, target)) = ends {
                self.check_ends(flow, source, target);
                self.node(source).outgoing.push(id);
                self.node(target).incoming.push(id);
            }
        }
    }

    fn end_of(&mut self, flow: &Flow, end: &str, id: &str) -> Option<Site<'a>> {
        let site = self.find(id);
        if site.is_none() {
            let (code, predicate) = match self.homes.get(id) {
                _ if id.is_empty() => ("dangling-flow", format!("has no {end}")),
                Some(&home) if home != self.position => {
                    ("flow-crosses-scope", format!("crosses the edge of a subprocess to reach its {end} {id:?}"))
                }
                _ => ("dangling-flow", format!("has the {end} {id:?}, which is no flow node of its process")),
            };
            self.report.error(flow.into(), code, &predicate);
        }
        site
    }

    fn check_ends(&mut self, flow: &Flow, source: Site, target: Site) {
        let is_outside_the_flow = |site: Site| {
            site.element.for_compensation
                || self.body_of(site).is_some_and(|it| it.kind() == ScopeKind::EventSubProcess)
        };
        let no_exit = source.is(ElementType::EndEvent) || is_outside_the_flow(source);
        let no_entry =
            target.is(ElementType::StartEvent) || target.is(ElementType::BoundaryEvent) || is_outside_the_flow(target);
        for (illegal, verb, site) in [(no_exit, "leave", source), (no_entry, "enter", target)] {
            if illegal {
                let Subject { noun, id, .. } = site.subject();
                self.report.error(
                    flow.into(),
                    "illegal-flow",
                    &format!("{verb}s the {noun} {id:?}, which no flow may {verb}"),
                );
            }
        }
    }

    pub(super) fn join(&mut self, site: Site) {
        let several = self.node(site).incoming.len() > 1;
        let condition = site.element.activation_condition.as_ref();
        let join = match site.element.element_type {
            ElementType::ParallelGateway if several => Join::Parallel,
            ElementType::InclusiveGateway if several => Join::Inclusive,
            ElementType::ComplexGateway if several || condition.is_some() => {
                if condition.is_none() {
                    self.report.gap(
                        site.subject(),
                        "missing-condition",
                        "joins flows, but has no activation condition",
                    );
                }
                self.own_formula(site.node, "an activation condition", condition).map_or(Join::Inclusive, Join::Complex)
            }
            _ => match self.quantity(site, "startQuantity", site.element.start_quantity, 1) {
                1 => Join::Merge,
                quantity => Join::Quantity(quantity),
            },
        };
        // Splits followed by merges multiply tokens, and so can run past the limit on steps.
        self.can_fault |= several && !matches!(join, Join::Parallel);
        if self.is_sketch() && matches!(join, Join::Complex(_)) {
            self.bind_decision(site);
        }
        self.node(site).join = join;
    }

    pub(super) fn split(&mut self, site: Site) {
        let outgoing = self.node(site).outgoing.clone();
        let quantity = self.quantity(site, "completionQuantity", site.element.completion_quantity, outgoing.len());
        self.node(site).split = Split { exclusive: site.is(ElementType::ExclusiveGateway), asks: false, quantity };
        if let Some(default) = &site.element.default_flow
            && !outgoing.iter().any(|flow| self.scope.flows[flow.index()].id == *default)
        {
            let predicate = format!("has the default flow {default:?}, which is not one of its outgoing flows");
            self.report.gap(site.subject(), "dangling-default", &predicate);
        }
        outgoing.iter().for_each(|&flow| self.guard(site, flow));
        if self.leaves_the_choice_open(site, &outgoing) {
            for edge in outgoing.iter().map(|flow| flow.index()) {
                if matches!(self.edges[edge].guard, Guard::Always) {
                    self.edges[edge].guard = Guard::Open;
                }
            }
        }
        let any = |test: fn(&Guard) -> bool| outgoing.iter().any(|flow| test(&self.edges[flow.index()].guard));
        if any(|guard| matches!(guard, Guard::Open)) {
            self.can_fault = true;
            self.node(site).split.asks = true;
            self.report.inform(site.subject(), "host-decides", "cannot choose a flow by itself, and will ask the host");
            self.bind_decision(site);
        } else if self.is_sketch() && any(|guard| matches!(guard, Guard::Condition(_))) {
            self.bind_decision(site);
        }
    }

    fn guard(&mut self, site: Site, id: FlowId) {
        let flow = &self.scope.flows[id.index()];
        let is_default = site.element.default_flow.as_ref() == Some(&flow.id);
        let takes_all = site.is(ElementType::ParallelGateway) || site.is(ElementType::EventBasedGateway);
        if is_default || takes_all {
            if flow.condition.is_some() || flow.outcome.is_some() {
                let reason = if takes_all { "its gateway takes every flow" } else { "it is a default flow" };
                self.report.warn(
                    flow.into(),
                    "ignored-condition",
                    &format!("has a condition, which BPMN ignores as {reason}"),
                );
            }
            self.edges[id.index()].guard = if takes_all { Guard::Always } else { Guard::Default };
            return;
        }
        // A gateway has no work but a decision, so an outcome there is one more name for that answer.
        let at_gateway = site.element.element_type.is_gateway();
        let guard = match &flow.condition {
            _ if at_gateway && flow.outcome.is_some() => Guard::Open,
            None => Guard::Always,
            Some(condition) => self.condition(site.node, flow.into(), condition),
        };
        self.can_fault |= flow.outcome.is_some();
        let edge = &mut self.edges[id.index()];
        (edge.guard, edge.outcome) = (guard, flow.outcome.as_deref().filter(|_| !at_gateway).map(Into::into));
    }

    fn condition(&mut self, node: NodeId, subject: Subject, condition: &Formula) -> Guard {
        let findings = self.report.findings.len();
        let Some(expression) = self.formula(subject, condition) else {
            // With no language named, it is as likely to be a slip as to be meant for the host.
            if condition.language.is_none() && self.report.findings.len() == findings {
                let text = excerpt(&condition.text);
                let predicate = format!("has the condition {text:?}, which is not FEEL or JUEL, so the host decides");
                self.report.warn(subject, "foreign-condition", &predicate);
            }
            return Guard::Open;
        };
        self.evaluates(node, &expression);
        Guard::Condition(expression)
    }

    /// Whether flows with no condition stand for a choice that the model does not make.
    fn leaves_the_choice_open(&self, site: Site, outgoing: &[FlowId]) -> bool {
        let count =
            |test: fn(&Guard) -> bool| outgoing.iter().filter(|flow| test(&self.edges[flow.index()].guard)).count();
        let plain = count(|guard| matches!(guard, Guard::Always));
        // Analysis must see an executable process as an engine will.
        let is_drawing = self.is_sketch() && !(self.is_dataless() && self.source.definition.executable);
        let drawn_only = is_drawing && outgoing.len() > 1 && count(|guard| matches!(guard, Guard::Condition(_))) == 0;
        match site.element.element_type {
            ElementType::ExclusiveGateway => plain > 1 || drawn_only,
            ElementType::InclusiveGateway | ElementType::ComplexGateway => drawn_only,
            _ => false,
        }
    }

    fn quantity(&mut self, site: Site, name: &str, quantity: Option<u32>, flows: usize) -> u32 {
        let most = limits::LOOP_MEMBERS / flows.max(1) as u32;
        match quantity {
            None | Some(1) => 1,
            Some(quantity) if (2..=most).contains(&quantity) => {
                self.can_fault = true;
                quantity
            }
            Some(quantity) => {
                let predicate = format!("has a {name} of {quantity}, which must be from 1 to {most}");
                self.report.error(site.subject(), "invalid-quantity", &predicate);
                1
            }
        }
    }
}
