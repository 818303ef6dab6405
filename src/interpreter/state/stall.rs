//! Why the tokens at a join are not moving.

use super::{Role, State, Token};
use crate::collections::sort_by_number;
use crate::graph::{Direction, FlowId, Graph, Join, NodeId};

/// A join that holds tokens and has not fired.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stall {
    /// The gateway, or the activity with a start quantity.
    pub join: NodeId,
    /// The number of tokens that wait there.
    pub tokens: u32,
    /// The number that an activity needs.
    pub start_quantity: Option<u32>,
    /// The incoming flows that hold a token, or whose token a complex gateway has used.
    pub arrived: Vec<FlowId>,
    /// The other incoming flows.
    pub missing: Vec<FlowId>,
    /// Where the tokens are that could still arrive on a missing flow, or on any flow of an activity.
    pub upstream: Vec<NodeId>,
    /// The missing flows that no token can reach any more.
    pub unreachable: Vec<FlowId>,
    /// Whatever happens, it will never fire.
    pub is_hopeless: bool,
}

impl State {
    /// Every join that holds a token. This walks the graph, so it is for explaining and not for every step.
    pub(crate) fn stalls(&self, graph: &Graph) -> Vec<Stall> {
        let nodes_with = |test: fn(&Token) -> bool| {
            let mut nodes: Vec<_> = self.tokens.iter().filter(|(_, it)| test(it)).map(|(_, it)| it.node).collect();
            sort_by_number(&mut nodes, |&node| node.into());
            nodes.dedup();
            nodes
        };
        let joins = nodes_with(|token| matches!(token.role, Role::Queued(_) | Role::Spent(_)));
        if joins.is_empty() {
            return Vec::new();
        }
        let occupied = nodes_with(Token::is_on_its_way);
        let paths = graph.paths();
        let stall = |join: NodeId| {
            let is_filled = |flow: &FlowId| self.tokens.queued(*flow).or(self.tokens.spent(*flow)).is_some();
            let node = graph.node(join);
            let (arrived, missing): (Vec<_>, Vec<_>) = node.incoming.iter().copied().partition(is_filled);
            let start_quantity = if let Join::Quantity(quantity) = node.join { Some(quantity) } else { None };
            let awaited = if start_quantity.is_some() { &node.incoming } else { &missing };
            let leads_here =
                paths.walk(awaited.iter().map(|&flow| graph.edge(flow).source).collect(), join, Direction::Back);
            let upstream: Vec<_> = occupied.iter().copied().filter(|node| leads_here[node.index()]).collect();
            let reachable = paths.walk(upstream.clone(), join, Direction::Forward);
            let is_cut_off = |flow: &&FlowId| !reachable[graph.edge(**flow).source.index()];
            let unreachable: Vec<_> = missing.iter().filter(is_cut_off).copied().collect();
            let lacks_for_good = upstream.is_empty() || matches!(node.join, Join::Parallel) && !unreachable.is_empty();
            let is_hopeless = lacks_for_good && self.tokens.offer().is_none();
            Stall {
                join,
                tokens: self.tokens.tally(join).tokens,
                start_quantity,
                arrived,
                missing,
                upstream,
                unreachable,
                is_hopeless,
            }
        };
        joins.into_iter().map(stall).collect()
    }
}
