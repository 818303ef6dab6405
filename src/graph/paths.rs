//! Where a token can go: along sequence flows, out through boundary events, and across links.

use super::{Edge, Node, NodeId, Throw};

#[derive(Debug)]
pub(crate) struct Paths {
    pub successors: Vec<Vec<NodeId>>,
    pub predecessors: Vec<Vec<NodeId>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Forward,
    Back,
}

impl Paths {
    pub fn new(nodes: &[Node], edges: &[Edge]) -> Self {
        let targets = |node: &Node| {
            let links = node.effects().iter().filter_map(|it| if let Throw::Link(to) = it { Some(*to) } else { None });
            let flows = node.outgoing.iter().map(|flow| edges[flow.index()].target);
            flows.chain(node.catchers.iter().copied()).chain(links).collect()
        };
        let successors: Vec<Vec<NodeId>> = nodes.iter().map(targets).collect();
        let mut predecessors = vec![Vec::new(); nodes.len()];
        for (source, targets) in (0..).zip(&successors) {
            targets.iter().for_each(|target| predecessors[target.index()].push(NodeId(source)));
        }
        Self { successors, predecessors }
    }

    /// Whether each node lies on a path from `starts` that avoids `barrier`.
    pub fn walk(&self, mut starts: Vec<NodeId>, barrier: NodeId, direction: Direction) -> Vec<bool> {
        let neighbours = match direction {
            Direction::Forward => &self.successors,
            Direction::Back => &self.predecessors,
        };
        let mut seen = vec![false; neighbours.len()];
        while let Some(node) = starts.pop() {
            if node != barrier && !std::mem::replace(&mut seen[node.index()], true) {
                starts.extend(&neighbours[node.index()]);
            }
        }
        seen
    }

    /// Every node, in an order in which only a cycle leads to an earlier one.
    pub fn reverse_postorder(&self) -> Vec<NodeId> {
        let all = || (0..self.successors.len() as u32).map(NodeId);
        let mut seen = vec![false; self.successors.len()];
        let mut order = Vec::with_capacity(self.successors.len());
        let mut path = Vec::new();
        for root in all().filter(|node| self.predecessors[node.index()].is_empty()).chain(all()) {
            let mut next = Some(root);
            loop {
                if let Some(node) = next.filter(|node| !std::mem::replace(&mut seen[node.index()], true)) {
                    path.push((node, self.successors[node.index()].iter()));
                }
                let Some((node, rest)) = path.last_mut() else { break };
                next = rest.next().copied();
                if next.is_none() {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// The strongly connected component of each node, by Kosaraju's second pass over a reverse postorder.
    pub fn components(&self, order: &[NodeId]) -> Vec<u32> {
        let mut component = vec![u32::MAX; order.len()];
        let mut pending = Vec::new();
        for (rank, &target) in (0..).zip(order) {
            pending.push(target);
            while let Some(node) = pending.pop() {
                if component[node.index()] == u32::MAX {
                    component[node.index()] = rank;
                    pending.extend(&self.predecessors[node.index()]);
                }
            }
        }
        component
    }
}
