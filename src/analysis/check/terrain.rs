//! The shape of each scope, and what the searches have learnt about it so far.

use super::loudness::Loudness;
use crate::analysis::atlas::{Atlas, Site};
use crate::graph::{Behavior, Direction, Graph, NodeId, Paths};
use crate::instance::GraphId;

pub(super) struct Terrain {
    shapes: Vec<Shape>,
    pub loudness: Loudness,
    /// By site: whether some run has entered it.
    pub entered: Vec<bool>,
    /// By site: whether a bound has kept it from running once more.
    pub cut_short: Vec<bool>,
}

pub(super) struct Shape {
    pub paths: Paths,
    /// Nodes on one cycle share a rank, and no path leads to a lower one.
    ranks: Vec<u32>,
    barrier: NodeId,
}

impl Terrain {
    pub fn new(atlas: &Atlas) -> Self {
        let shapes: Vec<_> = atlas.scopes().map(|(_, scope)| Shape::new(&scope.graph)).collect();
        let (entered, cut_short) = (vec![false; atlas.site_count], vec![false; atlas.site_count]);
        Self { loudness: Loudness::new(atlas, &shapes), shapes, entered, cut_short }
    }

    pub fn shape(&self, graph: GraphId) -> &Shape {
        &self.shapes[graph.0 as usize]
    }
}

impl Shape {
    fn new(graph: &Graph) -> Self {
        let paths = graph.paths();
        Self { ranks: paths.components(&paths.reverse_postorder()), paths, barrier: graph.scope_node() }
    }

    pub fn rank(&self, node: NodeId) -> u32 {
        self.ranks[node.index()]
    }

    pub fn is_on_a_cycle(&self, node: NodeId) -> bool {
        self.paths.successors[node.index()].iter().any(|&next| self.rank(next) == self.rank(node))
    }

    /// Whether a path leads from `node` to each node.
    pub fn downstream(&self, node: NodeId) -> Vec<bool> {
        self.paths.walk(vec![node], self.barrier, Direction::Forward)
    }

    pub fn upstream(&self, node: NodeId) -> Vec<bool> {
        self.paths.walk(vec![node], self.barrier, Direction::Back)
    }

    /// Where ways that have parted meet again: each such node, after the last node that all those ways pass.
    pub fn forks_and_merges(&self) -> Vec<(NodeId, NodeId)> {
        // Immediate dominators, without the flows that close a cycle. Places count from 1, under one common root.
        let order = self.paths.reverse_postorder();
        let (mut places, mut dominators) = (vec![0; order.len()], vec![0]);
        let mut pairs = Vec::new();
        for &node in &order {
            let earlier =
                self.paths.predecessors[node.index()].iter().map(|it| places[it.index()]).filter(|&it| it > 0);
            let common = earlier.clone().reduce(|mut one, mut other| {
                while one != other {
                    (one, other) = (one.min(other), dominators[one.max(other)]);
                }
                one
            });
            let dominator = common.unwrap_or_default();
            pairs.extend((dominator > 0 && earlier.count() > 1).then(|| (order[dominator - 1], node)));
            places[node.index()] = dominators.len();
            dominators.push(dominator);
        }
        pairs
    }

    /// Whether each node can be reached without any listener that leaves its activity running.
    pub fn main_stream(&self, atlas: &Atlas, graph: GraphId) -> Vec<bool> {
        let mut is_reached = vec![false; self.ranks.len()];
        let sources = atlas.graph(graph).nodes().map(|(node, _)| node);
        let mut pending: Vec<_> = sources.filter(|node| self.paths.predecessors[node.index()].is_empty()).collect();
        while let Some(node) = pending.pop() {
            if !is_sideline(atlas, Site { graph, node }) && !std::mem::replace(&mut is_reached[node.index()], true) {
                pending.extend(&self.paths.successors[node.index()]);
            }
        }
        is_reached
    }
}

/// Whether it is a boundary event or an event subprocess that does not interrupt, and so adds a token when it fires.
pub(super) fn is_sideline(atlas: &Atlas, site: Site) -> bool {
    let node = atlas.node(site);
    matches!(node.behavior, Behavior::Boundary | Behavior::EventSubProcess(_))
        && node.triggers.iter().any(|trigger| !trigger.interrupting)
}
