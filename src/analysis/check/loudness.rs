//! Where the order of moves can matter. A move that passes such a place is loud, and no other is put off for its sake.
//!
//! - Sending what the model may take, taking it, escalating and compensating reach beyond the token's own path.
//! - A start quantity depends on who comes when. A complex gateway and an ad-hoc subprocess look at their whole scope.
//! - What follows a join or the end of a scope happens in the step of the last token to get there. Moving one token
//!   early changes which that is, and so matters if the last one could also do something else in the same step.
//! - Reduction assumes that no two tokens meet on a cycle or at an inclusive join. Where they do, or where the
//!   drawing alone says that they could before such a join, the whole scope is loud.

use super::terrain::{Shape, is_sideline};
use crate::analysis::atlas::{Atlas, Site};
use crate::analysis::prompt::Branches;
use crate::analysis::wiring::Origin;
use crate::analysis::world::{Happening, Wait, World};
use crate::graph::{Behavior, BindingId, Cause, Direction, Join, Node, NodeId, Throw, Undo};
use crate::instance::GraphId;
use crate::interpreter::DiagnosticKind;

pub(super) struct Loudness {
    /// By site.
    loud_nodes: Vec<bool>,
    loud_joins: Vec<bool>,
    scopes: Vec<Character>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Character {
    /// Every move in it is loud.
    is_loud: bool,
    /// Something in or under it is loud, or can be undone later.
    leaves_traces: bool,
    /// Something in or under it throws an error or terminates.
    can_abort: bool,
    /// Undoing it may take more than a row of plain tasks.
    undoes_loudly: bool,
}

impl Loudness {
    pub fn new(atlas: &Atlas, shapes: &[Shape]) -> Self {
        let mut loudness = Self {
            loud_nodes: vec![false; atlas.site_count],
            loud_joins: vec![false; atlas.site_count],
            scopes: vec![Character::default(); shapes.len()],
        };
        for ((id, scope), shape) in atlas.scopes().zip(shapes) {
            let has_gate = scope.graph.nodes().any(|(_, node)| matches!(node.join, Join::Complex(_)));
            loudness.scopes[id.0 as usize].is_loud =
                has_gate || scope.graph.ad_hoc.is_some() || may_share_a_way_in(atlas, id, shape);
            for (position, binding) in (0..).zip(scope.graph.bindings()) {
                let takes = atlas.nature(atlas.work_number(id, BindingId(position))).origin() != Origin::Outside;
                if takes || atlas.wiring.is_heard(binding) {
                    loudness.loud_nodes[atlas.site_number(Site { graph: id, node: binding.node })] = true;
                }
            }
        }
        // Bodies come after their parents, so only calls need more than one round.
        while atlas.scopes().rev().fold(false, |has_changed, (id, _)| loudness.size_up(atlas, id) | has_changed) {}
        atlas.scopes().zip(shapes).for_each(|((id, _), shape)| loudness.judge_joins(atlas, id, shape));
        loudness
    }

    /// Makes every move in a scope loud, and says whether that is news.
    pub fn distrust(&mut self, graph: GraphId) -> bool {
        !std::mem::replace(&mut self.scopes[graph.0 as usize].is_loud, true)
    }

    /// Whether the last move was loud. An answer may change a scope without anything happening in it yet.
    pub fn hears(&self, world: &World, mover: &Wait) -> bool {
        self.of(mover.work.graph).is_loud
            || self.loud_nodes[world.atlas.site_number(mover.site())]
            || world.happenings.iter().any(|happening| self.is_loud(world, happening))
    }

    /// Whether the last move threw an error or terminated, in an instance in which nothing leaves traces.
    pub fn sees_quiet_abort(&self, world: &World, mover: &Wait) -> bool {
        let aborts = |happening: &Happening| match happening.step.kind {
            DiagnosticKind::ErrorCaught | DiagnosticKind::ErrorPropagated => true,
            DiagnosticKind::Entered => happening.site().is_some_and(|site| can_abort(world.atlas.node(site))),
            _ => false,
        };
        let root = world.instance(mover.run).and_then(|it| world.library().entry(it.process(world.library())).ok());
        root.is_some_and(|root| !self.of(root).leaves_traces) && world.happenings.iter().any(aborts)
    }

    fn of(&self, graph: GraphId) -> Character {
        self.scopes[graph.0 as usize]
    }

    fn is_loud(&self, world: &World, happening: &Happening) -> bool {
        let Some(site) = happening.site() else { return false };
        let (node, number) = (world.atlas.node(site), world.atlas.site_number(site));
        self.of(site.graph).is_loud
            || match happening.step.kind {
                DiagnosticKind::Entered => self.loud_nodes[number] && node.activity().is_none(),
                DiagnosticKind::Queued => self.loud_nodes[number] || self.loud_joins[number],
                DiagnosticKind::IterationCompleted => {
                    let is_parallel = node.multi_instance().is_some_and(|settings| !settings.sequential);
                    self.loud_nodes[number] || is_parallel && self.inner(&world.atlas, site).leaves_traces
                }
                DiagnosticKind::Completed => {
                    self.loud_nodes[number] || node.outgoing.is_empty() && self.minds_who_is_last(world, happening)
                }
                _ => false,
            }
    }

    /// A token has ended before others of its scope. That matters only to what listens on the scope, or waits for it.
    fn minds_who_is_last(&self, world: &World, Happening { run, scope, graph, .. }: &Happening) -> bool {
        let (state, shape) = (world.instance(*run).and_then(|it| it.state_of(*scope)), world.atlas.graph(*graph));
        let is_watched = *scope != crate::instance::WorkId::ROOT || !shape.node(shape.scope_node()).catchers.is_empty();
        is_watched && self.of(*graph).leaves_traces && state.is_some_and(|state| state.positions().next().is_some())
    }

    fn inner(&self, atlas: &Atlas, site: Site) -> Character {
        atlas.inside(site).map(|inner| self.of(inner)).unwrap_or_default()
    }

    /// Works out the character of a scope from those inside it, and says whether it has changed.
    fn size_up(&mut self, atlas: &Atlas, graph: GraphId) -> bool {
        let mut own = self.of(graph);
        for (id, node) in atlas.graph(graph).nodes() {
            let (site, undo) = (Site { graph, node: id }, node.activity().and_then(|activity| activity.undo));
            let (number, inner) = (atlas.site_number(site), self.inner(atlas, site));
            let undoes_loudly = match undo {
                Some(Undo::Handler(node)) => !self.is_plain(atlas, Site { graph, node }),
                Some(Undo::Body) => inner.undoes_loudly,
                None => matches!(node.behavior, Behavior::EventSubProcess(_)) && is_for_undoing(node),
            };
            self.loud_nodes[number] |= undoes_loudly || is_loud_by_kind(node);
            own.leaves_traces |= self.loud_nodes[number] || undo.is_some() || inner.leaves_traces;
            own.can_abort |= can_abort(node) || inner.can_abort;
            own.undoes_loudly |= undoes_loudly;
        }
        std::mem::replace(&mut self.scopes[graph.0 as usize], own) != own
    }

    fn is_plain(&self, atlas: &Atlas, site: Site) -> bool {
        !self.loud_nodes[atlas.site_number(site)]
            && atlas.inside(site).is_none()
            && atlas.node(site).catchers.is_empty()
    }

    fn judge_joins(&mut self, atlas: &Atlas, graph: GraphId, shape: &Shape) {
        if !self.of(graph).leaves_traces && !self.of(graph).can_abort {
            return;
        }
        let is_noisy = |site: Site| self.loud_nodes[atlas.site_number(site)] || self.inner(atlas, site).leaves_traces;
        let disturbs = |node: NodeId| {
            let site = Site { graph, node };
            let mut armed = shape.paths.successors[node.index()].iter().map(|&node| Site { graph, node });
            let arms = rests(atlas, site) && armed.any(|it| !atlas.node(it).triggers.is_empty() && is_noisy(it));
            is_noisy(site) || arms || can_abort(atlas.node(site)) || self.inner(atlas, site).can_abort
        };
        let does_more = |node: NodeId| splits(atlas.graph(graph).node(node)) || is_noisy(Site { graph, node });
        let mut step = OneStep { atlas, graph, seen_by: vec![None; shape.paths.successors.len()], walks: 0 };
        let joins =
            atlas.graph(graph).nodes().filter(|(_, node)| matches!(node.join, Join::Parallel | Join::Inclusive));
        let (after, before) = (&shape.paths.successors, &shape.paths.predecessors);
        let loud: Vec<_> = joins
            .filter(|&(join, _)| step.finds(join, after, disturbs) && step.finds(join, before, does_more))
            .collect();
        for (node, join) in loud {
            self.loud_joins[atlas.site_number(Site { graph, node })] = true;
            // A token that turns away may also be what lets an inclusive join fire.
            self.scopes[graph.0 as usize].is_loud |= matches!(join.join, Join::Inclusive);
        }
    }
}

/// Walks as far as a token gets without waiting.
struct OneStep<'a> {
    atlas: &'a Atlas,
    graph: GraphId,
    seen_by: Vec<Option<u32>>,
    walks: u32,
}

impl OneStep<'_> {
    fn finds(&mut self, from: NodeId, neighbours: &[Vec<NodeId>], is_wanted: impl Fn(NodeId) -> bool) -> bool {
        self.walks += 1;
        let mut pending = neighbours[from.index()].clone();
        while let Some(node) = pending.pop() {
            if self.seen_by[node.index()].replace(self.walks) == Some(self.walks) {
                continue;
            }
            if is_wanted(node) {
                return true;
            }
            if !rests(self.atlas, Site { graph: self.graph, node }) {
                pending.extend(&neighbours[node.index()]);
            }
        }
        false
    }
}

/// Whether two tokens may have a way to one flow of an inclusive join, though no run need show them meet there.
///
/// A token that could still take a flow which another has filled does not hold the join back, even if it never does
/// take it, so who comes first matters. Such a way may lie along a flow that is never taken, through a listener that
/// has fired and left its activity running, or where branches that run side by side merge.
fn may_share_a_way_in(atlas: &Atlas, id: GraphId, shape: &Shape) -> bool {
    let graph = atlas.graph(id);
    let joins: Vec<_> = graph.nodes().filter(|(_, it)| matches!(it.join, Join::Inclusive)).map(|(id, _)| id).collect();
    if joins.is_empty() {
        return false;
    }
    let is_before_one = shape.paths.walk(joins, graph.scope_node(), Direction::Back);
    let mut before = graph.nodes().map(|(node, _)| node).filter(|node| is_before_one[node.index()]);
    before.any(|node| Branches::leave_out_a_flow(graph, node) || is_sideline(atlas, Site { graph: id, node }))
        || shape.forks_and_merges().into_iter().any(|(fork, merge)| {
            is_before_one[merge.index()] && splits(graph.node(fork)) && matches!(graph.node(merge).join, Join::Merge)
        })
}

/// Whether a token always waits here, so that what comes before and what comes after happen in different steps.
fn rests(atlas: &Atlas, site: Site) -> bool {
    let node = atlas.node(site);
    let is_script = |work| matches!(atlas.graph(site.graph).binding(work).work, crate::graph::Work::Script(_));
    node.split.asks
        || match &node.behavior {
            Behavior::Activity(activity) => atlas.inside(site).is_none() && !is_script(activity.work),
            behavior => matches!(behavior, Behavior::Catch | Behavior::Race),
        }
}

/// Whether one token that enters can become several.
pub(super) fn splits(node: &Node) -> bool {
    node.split.quantity > 1
        || node.outgoing.len() > 1 && !node.split.exclusive && !matches!(node.behavior, Behavior::Race)
}

fn is_loud_by_kind(node: &Node) -> bool {
    matches!(node.join, Join::Quantity(_))
        || node.effects().iter().any(|it| matches!(it, Throw::Escalate(_) | Throw::Compensate(_) | Throw::Cancel))
}

fn can_abort(node: &Node) -> bool {
    node.effects().iter().any(|effect| matches!(effect, Throw::Error(..) | Throw::Terminate))
}

pub(super) fn is_for_undoing(node: &Node) -> bool {
    node.triggers.iter().any(|trigger| matches!(trigger.cause, Cause::Compensation))
}
