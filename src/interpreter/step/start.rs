//! Starting a scope (BPMN 13.2, 13.3.4 and 13.5.1).
//!
//! One start event gets a token, or all of a subprocess's plain ones. Nodes with no incoming flow start with their
//! scope, and its event subprocesses are armed before any of them, though after the mappings of its start event.

use super::{Move, Step};
use crate::graph::{Behavior, Graph, NodeId};
use crate::interpreter::state::{Leaving, Next, Phase};
use crate::interpreter::{Entry, Reason, TokenId};
use crate::model::{ElementType, ScopeKind};
use crate::value::Object;
use crate::{Error, ErrorCode};

impl Step<'_> {
    pub(in crate::interpreter) fn start(&mut self, entry: Entry) -> Result<(), Error> {
        self.check_entry(entry)?;
        match entry {
            Entry::Compensate => self.resume_to_compensate(),
            Entry::Cancel => self.cancel_scope(),
            Entry::Halt => self.clear_scope(Reason::ScopeTerminated, Phase::Completed),
            Entry::Move(token, to) => self.move_token(token, to),
            _ => self.start_afresh(entry),
        }
        Ok(())
    }

    fn start_afresh(&mut self, entry: Entry) {
        let graph = self.graph;
        if !self.host.scope_instance_id.is_empty() {
            self.state.scope_instance_id = Some(self.host.scope_instance_id.into());
        }
        let first = match (entry, graph.starts.candidates()) {
            (Entry::Trigger(node), _) | (Entry::Default, &[node])
                if graph.ad_hoc.is_none() && !graph.starts.implicit.contains(&node) =>
            {
                Some(node)
            }
            _ => None,
        };
        let is_mapped = |node| {
            graph.node(node).mapping.is_some()
                && (entry != Entry::Default || matches!(graph.node(node).behavior, Behavior::Pass))
        };
        if first.is_some_and(is_mapped) {
            self.state.phase = Phase::Starting;
        } else {
            self.open_scope();
        }
        match entry {
            Entry::Element(node) => self.schedule(Move::Enter(node)),
            _ if graph.ad_hoc.is_some() => self.attempt(self.scope(), Next::OpenAdHoc),
            Entry::Trigger(node) => self.begin(Some(node)),
            _ if graph.starts.is_ambiguous(graph.kind()) => self.ask(self.scope(), Next::Begin(None)),
            _ => self.begin(None),
        }
    }

    pub(super) fn open_scope(&mut self) {
        self.state.phase = if self.graph.ad_hoc.is_some() { Phase::Idle } else { Phase::Running };
        self.arm_catchers(self.scope());
    }

    pub(super) fn begin(&mut self, trigger: Option<NodeId>) {
        let starts = &self.graph.starts;
        match trigger {
            Some(node) if starts.implicit.contains(&node) => {}
            Some(node) if matches!(self.graph.node(node).behavior, Behavior::Catch | Behavior::Activity(_)) => {
                self.instantiate(node)
            }
            Some(node) => self.schedule(Move::Enter(node)),
            None => starts.candidates().iter().for_each(|&node| self.schedule(Move::Enter(node))),
        }
        if !matches!(self.state.phase, Phase::Failed(_)) {
            starts.implicit.iter().for_each(|&node| self.schedule(Move::Enter(node)));
        }
    }

    /// The event of a receive task, or of a catch after an instantiating gateway, is what started the process.
    fn instantiate(&mut self, node: NodeId) {
        let graph = self.graph;
        if let Some(gateway) = instantiating_gateway(graph, node) {
            let at = self.visit(gateway, TokenId::SCOPE);
            self.win_race(at, node);
            if graph.element(gateway).is_some_and(|element| element.parallel) {
                let others = graph.node(gateway).outgoing.iter().filter(|&&flow| graph.edge(flow).target != node);
                others.for_each(|&flow| self.take_flow(flow));
            }
        }
        let at = self.visit(node, TokenId::SCOPE);
        self.log_compensable(node, None, None, &Object::new());
        self.map_then(at, Next::Leave(Leaving::default()));
    }

    fn check_entry(&self, entry: Entry) -> Result<(), Error> {
        let graph = self.graph;
        let refuse = |node: NodeId, predicate: &str| {
            let message = format!("{} {predicate}.", graph.describe(node));
            Err(Error::new(ErrorCode::InvalidStart, message).at_element(graph.id_of(node), graph.line_of(node)))
        };
        let scope = graph.scope_node();
        let has_finished = matches!(self.state.phase, Phase::Completed | Phase::Terminated);
        match entry {
            Entry::Compensate if has_finished && graph.compensable => Ok(()),
            Entry::Compensate => {
                refuse(scope, "can be compensated only once, from a state that completed as compensable")
            }
            Entry::Halt => Ok(()),
            Entry::Cancel if self.state.phase == Phase::Compensating => {
                refuse(scope, "is already being cancelled or compensated")
            }
            Entry::Cancel if self.state.tokens.alive() > 0 => Ok(()),
            Entry::Cancel => refuse(scope, "is not running, so it cannot be cancelled"),
            Entry::Move(_, node) if graph.has_node(node) && !is_in_the_flow(graph, node) => {
                refuse(node, "cannot be given a token")
            }
            Entry::Move(token, node) if graph.has_node(node) && self.state.tokens.get(token).is_some() => {
                match self.arrival(token, node) {
                    Some(_) => Ok(()),
                    None => refuse(
                        node,
                        "joins flows, and not exactly one of them leads from that token. Move it to the element after",
                    ),
                }
            }
            Entry::Move(..) => refuse(scope, "has no such token or element"),
            _ if self.state.phase != Phase::Fresh => refuse(scope, "has already started in this state"),
            Entry::Trigger(node) | Entry::Element(node) if !graph.has_node(node) => {
                refuse(scope, "has no such element")
            }
            Entry::Trigger(node) if !is_start(graph, node) => refuse(node, "is not where its process can start"),
            Entry::Element(node) if !is_in_the_flow(graph, node) => refuse(node, "cannot be given a token"),
            Entry::Default if graph.starts.is_ambiguous(graph.kind()) && graph.node(scope).decision.is_none() => {
                let ids: Vec<_> =
                    graph.starts.candidates().iter().map(|&node| format!("{:?}", graph.id_of(node))).collect();
                refuse(scope, &format!("can start at {}. Name one", ids.join(" or ")))
            }
            _ => Ok(()),
        }
    }
}

fn is_start(graph: &Graph, node: NodeId) -> bool {
    let starts = &graph.starts;
    [&starts.plain, &starts.triggered, &starts.implicit].iter().any(|nodes| nodes.contains(&node))
        || instantiating_gateway(graph, node).is_some()
}

fn is_in_the_flow(graph: &Graph, node: NodeId) -> bool {
    graph.element(node).is_some_and(|element| !element.for_compensation)
        && graph.body_of(node).is_none_or(|body| body.kind() != ScopeKind::EventSubProcess)
}

fn instantiating_gateway(graph: &Graph, catch: NodeId) -> Option<NodeId> {
    let is_gateway =
        |node: &NodeId| graph.element(*node).is_some_and(|it| it.element_type == ElementType::EventBasedGateway);
    let mut sources = graph.node(catch).incoming.iter().map(|&flow| graph.edge(flow).source);
    sources.find(|source| is_gateway(source) && graph.starts.triggered.contains(source))
}
