//! What the outside could do to work that waits, if data could be anything.

use std::sync::Arc;

use super::atlas::{Nature, Site};
use super::world::{Reply, Wait, World};
use crate::expr::{Budget, Environment, Expression, NoVariables};
use crate::graph::{Cause, FlowId, Graph, Guard, Members, NodeId};
use crate::interpreter::{Asked, catcher_of};
use crate::value::Value;

pub(super) enum Prompt {
    Event,
    /// It completes, or throws one of the errors that something around it catches.
    Task(Vec<Catchable>),
    Question(Asked),
}

pub(super) struct Catchable {
    pub code: String,
    pub catcher: Site,
}

/// The flows that data could have a node take. It is assumed to take at least one.
pub(super) enum Branches {
    One(Vec<FlowId>),
    Some(Subsets),
}

pub(super) struct Subsets {
    pub free: Vec<FlowId>,
    /// Those whose condition is the constant `true`.
    certain: Vec<FlowId>,
    /// What is taken, besides any plain flows, when none of the free ones is. `None` if there would be nothing at all.
    pub otherwise: Option<Vec<FlowId>>,
}

impl World {
    pub fn prompt(&self, wait: &Wait) -> Option<Prompt> {
        match wait.nature {
            _ if wait.work.has_incident => None,
            Nature::Task => Some(Prompt::Task(self.catchable(wait))),
            Nature::Question => {
                self.state_around(wait)?.asked(self.atlas.graph(wait.work.graph), wait.work.token).map(Prompt::Question)
            }
            Nature::Catch(_) | Nature::Listener { .. } => Some(Prompt::Event),
        }
    }

    /// Innermost first, and up to the first catcher that takes every error.
    fn catchable(&self, wait: &Wait) -> Vec<Catchable> {
        let mut errors: Vec<Catchable> = Vec::new();
        for work in self.ancestry(wait) {
            let graph = self.atlas.graph(work.graph);
            let Some(state) = self.instance(wait.run).and_then(|instance| instance.state_of(work.scope)) else { break };
            let catchers = [work.node, graph.scope_node()].into_iter().flat_map(|node| &graph.node(node).catchers);
            let codes = catchers.flat_map(|&catcher| &graph.node(catcher).triggers).filter_map(|it| match &it.cause {
                Cause::Error(code) => Some(code.as_deref().unwrap_or_default()),
                _ => None,
            });
            for code in codes.chain(graph.node(work.node).group().map(|_| "")) {
                let node = catcher_of(graph, state, work.token, Some(code));
                if let Some(node) = node.filter(|_| errors.iter().all(|known| known.code != code)) {
                    errors.push(Catchable { code: code.to_owned(), catcher: Site { graph: work.graph, node } });
                }
            }
            if errors.iter().any(|error| error.code.is_empty()) {
                break;
            }
        }
        errors
    }

    /// The number of members that a multi-instance activity has whatever the data, if there is one.
    pub fn fixed_members(&self, site: Site) -> Option<u32> {
        match self.atlas.scope(site.graph).written.node(site.node).multi_instance()?.members.as_ref()? {
            Members::Cardinality(count) => u32::try_from(fixed_value(count)?.as_i64()?).ok(),
            Members::Collection(items) => u32::try_from(fixed_value(items)?.as_list()?.len()).ok(),
            Members::Branches(count) => Some(*count),
        }
    }
}

impl Branches {
    pub fn of(graph: &Graph, node: NodeId) -> Self {
        let (mut free, mut certain, mut default, mut has_plain) = (Vec::new(), Vec::new(), None, false);
        let node = graph.node(node);
        for &flow in &node.outgoing {
            match (&graph.edge(flow).guard, constant_of(graph, flow)) {
                (Guard::Default, _) => default = Some(flow),
                (_, Some(false)) => {}
                (Guard::Always, _) | (_, Some(true)) if node.split.exclusive => {
                    free.push(flow);
                    return Self::One(free);
                }
                (Guard::Always, _) => has_plain = true,
                (_, Some(true)) => certain.push(flow),
                _ => free.push(flow),
            }
        }
        if free.is_empty() && certain.is_empty() && default.is_none() {
            return Self::Some(Subsets { free, certain, otherwise: Some(Vec::new()) });
        }
        if node.split.exclusive {
            return Self::One(free.into_iter().chain(default).collect());
        }
        let otherwise =
            if has_plain || !certain.is_empty() { Some(certain.clone()) } else { default.map(|it| vec![it]) };
        Self::Some(Subsets { free, certain, otherwise })
    }

    /// Whether the node has a flow that no data could make it take.
    pub fn leave_out_a_flow(graph: &Graph, node: NodeId) -> bool {
        let outgoing = &graph.node(node).outgoing;
        match Self::of(graph, node) {
            Self::One(flows) => flows.len() < outgoing.len(),
            Self::Some(Subsets { otherwise, .. }) => outgoing.iter().any(|&flow| match graph.edge(flow).guard {
                Guard::Default => !otherwise.iter().flatten().any(|&it| it == flow),
                _ => constant_of(graph, flow) == Some(false),
            }),
        }
    }

    /// Whether conditions choose the flows, and nothing would be taken if none held.
    pub fn lack_a_default(graph: &Graph, node: NodeId) -> bool {
        let outgoing = &graph.node(node).outgoing;
        let is_conditional = |&flow: &FlowId| {
            graph.flow(flow).condition.is_some()
                && !matches!(graph.edge(flow).guard, Guard::Default | Guard::Always)
                && constant_of(graph, flow) != Some(true)
        };
        !outgoing.is_empty() && outgoing.iter().all(is_conditional)
    }
}

impl Subsets {
    /// The reply that takes each free flow whose position `is_taken`.
    pub fn reply(&self, graph: &Graph, is_taken: impl Fn(usize) -> bool) -> Reply {
        let taken: Vec<_> = (0..self.free.len()).filter(|&it| is_taken(it)).map(|it| self.free[it]).collect();
        match &self.otherwise {
            Some(otherwise) if taken.is_empty() => choice_of(graph, otherwise),
            _ => choice_of(graph, &[&taken[..], &self.certain].concat()),
        }
    }
}

pub(super) fn choice_of(graph: &Graph, flows: &[FlowId]) -> Reply {
    Reply::Choose(flows.iter().map(|&flow| graph.flow(flow).id.clone()).collect())
}

pub(super) fn word(answer: &str) -> Reply {
    Reply::Choose(vec![answer.to_owned()])
}

/// The ways in which a task can complete: each outcome by the first flow that names it, and with no outcome if some
/// flow needs none.
pub(super) fn completions(graph: &Graph, node: NodeId) -> Vec<(Option<FlowId>, Reply)> {
    let outgoing = &graph.node(node).outgoing;
    let mut named: Vec<(FlowId, &Arc<str>)> = Vec::new();
    for (flow, outcome) in outgoing.iter().filter_map(|&flow| Some((flow, graph.edge(flow).outcome.as_ref()?))) {
        if named.iter().all(|(_, known)| *known != outcome) {
            named.push((flow, outcome));
        }
    }
    let needs_none = outgoing.is_empty() || outgoing.iter().any(|&flow| graph.edge(flow).outcome.is_none());
    let named = named.into_iter().map(|(flow, outcome)| (Some(flow), Reply::Complete(vec![outcome.to_string()])));
    needs_none.then(|| (None, Reply::Complete(Vec::new()))).into_iter().chain(named).collect()
}

/// The value of an expression that reads neither a variable nor the clock.
pub(super) fn fixed_value(expression: &Expression) -> Option<Value> {
    let environment = Environment { variables: &NoVariables, now: None, budget: &Budget::default() };
    expression.variables().is_empty().then(|| expression.evaluate(&environment).ok())?
}

fn constant_of(graph: &Graph, flow: FlowId) -> Option<bool> {
    if let Guard::Condition(condition) = &graph.edge(flow).guard { condition.constant()?.as_bool() } else { None }
}
