//! What an operator can do to a scope that is running: move a token, or carry on under another revision.

use super::{At, Move, Step};
use crate::graph::{Behavior, Direction, Join, NodeId};
use crate::interpreter::state::{Phase, Role};
use crate::interpreter::{Reason, TokenId};

impl Step<'_> {
    pub(super) fn move_token(&mut self, token: TokenId, to: NodeId) {
        let arrival = self.arrival(token, to);
        let was_mapping = self.state.tokens.get(token).is_some_and(|it| self.graph.node(it.node).mapping.is_some());
        self.cancel(token, Reason::HostInterrupted);
        // The mappings of the start event would have opened the scope.
        if self.state.phase == Phase::Starting && was_mapping {
            self.open_scope();
        }
        self.schedule(arrival.unwrap_or(Move::Enter(to)));
    }

    /// A token that is moved to a join arrives there as it would have, so exactly one flow must lead from where it is.
    pub(super) fn arrival(&self, token: TokenId, to: NodeId) -> Option<Move> {
        let (graph, from) = (self.graph, self.state.tokens.get(token)?.node);
        if matches!(graph.node(to).join, Join::Merge) {
            return Some(Move::Enter(to));
        }
        let reached = graph.paths().walk(vec![from], to, Direction::Forward);
        let mut flows = graph.node(to).incoming.iter().filter(|&&flow| reached[graph.edge(flow).source.index()]);
        flows.next().filter(|_| from != to && flows.next().is_none()).map(|&flow| Move::Arrive(flow))
    }

    /// Arms each boundary event, event subprocess and side of a race in `added`, and fires a join that needs less.
    pub(in crate::interpreter) fn take_up(&mut self, added: &[NodeId]) {
        let graph = self.graph;
        let is_active = |id, role: &Role| match role {
            Role::Working => true,
            Role::Visit => self.state.tokens.children(id).any(|child| {
                self.state.tokens.get(child).is_some_and(|it| matches!(it.role, Role::Loop(_) | Role::Listener(..)))
            }),
            _ => false,
        };
        let active = self.state.tokens.iter().filter(|(id, token)| is_active(*id, &token.role));
        let scope = self.state.phase.is_listening().then(|| self.scope());
        for at in active.map(|(token, it)| At { token, node: it.node }).chain(scope).collect::<Vec<_>>() {
            let node = graph.node(at.node);
            let rivals = node.outgoing.iter().filter(|_| matches!(node.behavior, Behavior::Race));
            let listeners = node.catchers.iter().copied().chain(rivals.map(|&flow| graph.edge(flow).target));
            listeners.filter(|it| added.contains(it)).for_each(|listener| self.arm(at.token, listener));
        }
        for (join, _) in graph.nodes() {
            while self.fire_if_full(join) {}
        }
    }
}
