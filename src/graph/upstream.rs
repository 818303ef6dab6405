//! Which tokens an inclusive join must wait for (BPMN 13.4.3).
//!
//! A token holds a join back if it can reach one of the join's empty incoming flows but none of its filled ones, by
//! paths that do not pass through the join. Boundary events and link pairs count as paths.
//!
//! Only the *region* between a join and the split that it closes needs a look. A token further up must pass that
//! split, from which it can reach every incoming flow, so it never holds the join back.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::sync::OnceLock;

use super::{Edge, FlowId, Node, NodeId, Paths};
use crate::collections::sort_by_number;

#[derive(Debug)]
pub(crate) struct Upstream {
    paths: Paths,
    /// Each node's place in reverse postorder, where only a cycle leads to a lower rank.
    rank: Vec<u32>,
    /// A number that two nodes share when each can reach the other.
    cycle: Vec<u32>,
    /// For each join, its incoming flows with their sources.
    entries: Vec<Vec<(NodeId, FlowId)>>,
    /// Found when first needed, since in a tangled model all of them together can be far larger than the model.
    regions: Vec<OnceLock<Region>>,
}

/// The nodes from which a token may hold one join back.
#[derive(Debug)]
struct Region {
    /// Sorted by node.
    nodes: Vec<(NodeId, Reach)>,
    /// The join's incoming flows, sorted by source.
    entries: Vec<(NodeId, FlowId)>,
}

/// Which of the join's incoming flows a node can reach.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reach {
    One(FlowId),
    Several,
}

impl Upstream {
    pub fn new(nodes: &[Node], edges: &[Edge]) -> Self {
        let paths = Paths::new(nodes, edges);
        let order = paths.reverse_postorder();
        let mut rank = vec![0; nodes.len()];
        (0..).zip(&order).for_each(|(place, node)| rank[node.index()] = place);
        let cycle = paths.components(&order);
        let entries_of = |node: &Node| node.incoming.iter().map(|&flow| (edges[flow.index()].source, flow)).collect();
        let entries = nodes.iter().map(entries_of).collect();
        Self { paths, rank, cycle, entries, regions: nodes.iter().map(|_| OnceLock::new()).collect() }
    }

    /// The first token that holds `join` back.
    ///
    /// `occupied` gives the first node that holds a token from a given node on, with that token. It and the region are
    /// both sorted, so the search skips through whichever is sparser.
    pub fn blocker<T>(
        &self,
        join: NodeId,
        filled: &dyn Fn(FlowId) -> bool,
        mut occupied: impl FnMut(NodeId) -> Option<(NodeId, T)>,
    ) -> Option<T> {
        let region = self.regions[join.index()].get_or_init(|| self.region_of(join));
        let mut rest = &region.nodes[..];
        loop {
            let (node, token) = occupied(rest.first()?.0)?;
            rest = &rest[rest.partition_point(|(each, _)| *each < node)..];
            if rest.first()?.0 == node {
                if !self.reaches(region, node, filled) {
                    return Some(token);
                }
                rest = &rest[1..];
            }
        }
    }

    fn reaches(&self, region: &Region, from: NodeId, filled: &dyn Fn(FlowId) -> bool) -> bool {
        let mut seen = BTreeSet::new();
        let mut pending = vec![from];
        while let Some(node) = pending.pop() {
            match region.reach_of(node) {
                Some(Reach::One(flow)) if filled(flow) => return true,
                Some(Reach::Several) if seen.insert(node) => {
                    if region.entries_from(node).any(filled) {
                        return true;
                    }
                    pending.extend(&self.paths.successors[node.index()]);
                }
                _ => {}
            }
        }
        false
    }

    fn region_of(&self, join: NodeId) -> Region {
        let split = self.split_of(join);
        let near = self.walk_back(join, split);
        match split {
            Some(split) if self.is_headed_by(&near, split) => self.without_returns(near, join, split),
            Some(_) => self.walk_back(join, None),
            None => near,
        }
    }

    /// The nearest node that all ways to `join` pass through.
    fn split_of(&self, join: NodeId) -> Option<NodeId> {
        let mut seen = BTreeSet::from([join]);
        let mut frontier = BinaryHeap::new();
        let mut node = join;
        loop {
            let fresh = self.paths.predecessors[node.index()].iter().filter(|&&it| seen.insert(it));
            frontier.extend(fresh.map(|&it| (self.rank[it.index()], it)));
            node = frontier.pop()?.1;
            if frontier.is_empty() {
                return Some(node);
            }
        }
    }

    /// The region that ends at `split`. A node's label changes at most twice, so this is linear.
    fn walk_back(&self, join: NodeId, split: Option<NodeId>) -> Region {
        let mut entries = self.entries[join.index()].clone();
        sort_by_number(&mut entries, |&(source, _)| source.into());
        let mut labels = BTreeMap::new();
        let mut pending: Vec<_> = entries.iter().map(|&(source, flow)| (source, Reach::One(flow))).collect();
        while let Some((node, reach)) = pending.pop() {
            let known = labels.get(&node).copied();
            let merged = if known.is_none_or(|known| known == reach) { reach } else { Reach::Several };
            if node == join || known == Some(merged) {
                continue;
            }
            labels.insert(node, merged);
            if Some(node) != split {
                pending.extend(self.paths.predecessors[node.index()].iter().map(|&earlier| (earlier, merged)));
            }
        }
        Region { nodes: labels.into_iter().collect(), entries }
    }

    /// Whether `split` reaches all of the region, and so every incoming flow.
    fn is_headed_by(&self, region: &Region, split: NodeId) -> bool {
        let reached = region.flood(vec![split], &self.paths.successors);
        reached.iter().all(|&is_reached| is_reached)
            && region.entries.iter().all(|&(source, _)| region.reach_of(source).is_some())
    }

    /// Leaves out the nodes from which a token can get back to `split`, and from there to any incoming flow.
    ///
    /// Every way into the region passes `split`, so a way back from outside it exists just when the two share a cycle.
    fn without_returns(&self, mut region: Region, join: NodeId, split: NodeId) -> Region {
        let is_outside = |node: NodeId| node != join && region.reach_of(node).is_none();
        let leads_back =
            |&next: &NodeId| next == split || is_outside(next) && self.cycle[next.index()] == self.cycle[split.index()];
        let exits = region
            .nodes
            .iter()
            .map(|&(node, _)| node)
            .filter(|node| self.paths.successors[node.index()].iter().any(leads_back));
        let mut returns = region.flood(exits.collect(), &self.paths.predecessors).into_iter();
        region.nodes.retain(|_| returns.next() == Some(false));
        region
    }
}

impl Region {
    fn position(&self, node: NodeId) -> Option<usize> {
        self.nodes.binary_search_by_key(&node, |(node, _)| *node).ok()
    }

    fn reach_of(&self, node: NodeId) -> Option<Reach> {
        self.position(node).map(|position| self.nodes[position].1)
    }

    /// For each of its nodes, whether `neighbours` lead there from `pending` without leaving the region.
    fn flood(&self, mut pending: Vec<NodeId>, neighbours: &[Vec<NodeId>]) -> Vec<bool> {
        let mut seen = vec![false; self.nodes.len()];
        while let Some(node) = pending.pop() {
            if self.position(node).is_some_and(|position| !std::mem::replace(&mut seen[position], true)) {
                pending.extend(&neighbours[node.index()]);
            }
        }
        seen
    }

    fn entries_from(&self, node: NodeId) -> impl Iterator<Item = FlowId> {
        let first = self.entries.partition_point(|(source, _)| *source < node);
        self.entries[first..].iter().take_while(move |(source, _)| *source == node).map(|(_, flow)| *flow)
    }
}
