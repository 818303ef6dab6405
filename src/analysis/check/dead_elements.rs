//! Elements that no run has entered. Each is told once, with the first of those that lead to it.

use super::bounds::is_tried_in_part;
use super::loudness::is_for_undoing;
use super::problem::{Problem, ProblemKind, quoted_ids};
use super::terrain::{Terrain, is_sideline};
use crate::analysis::atlas::{Atlas, Scope, Site};
use crate::analysis::cast::Cast;
use crate::analysis::world::World;
use crate::collections::sort_by_number;
use crate::graph::names::WAITING_FOR_START;
use crate::graph::{Behavior, Cause, Direction, Graph, Guard, Join, Node, NodeId, Throw, Undo};
use crate::instance::GraphId;
use crate::model::ElementType;

/// Adds the problems. If only data or more repetitions could tell whether some element runs, it says so instead.
pub(super) fn report(world: &World, terrain: &Terrain, casts: &[Cast], problems: &mut Vec<Problem>) -> Option<String> {
    let (atlas, mut doubt) = (&world.atlas, None);
    let mut has_run = vec![false; atlas.scopes().count()];
    for (graph, scope) in atlas.scopes() {
        let is_lead = casts.iter().any(|cast| cast.leads.contains(&scope.process));
        has_run[graph.0 as usize] |= is_lead && graph == scope.root;
        let entered = scope
            .graph
            .nodes()
            .map(|(node, _)| Site { graph, node })
            .filter(|&it| terrain.entered[atlas.site_number(it)]);
        // A called process with start events of its own is judged by its own cast.
        let is_judged =
            |inner: &GraphId| *inner != atlas.scope(*inner).root || atlas.graph(*inner).starts.triggered.is_empty();
        entered
            .filter_map(|site| atlas.inside(site))
            .filter(is_judged)
            .for_each(|inner| has_run[inner.0 as usize] = true);
    }
    let graphs = atlas.scopes().map(|(graph, _)| graph).filter(|graph| has_run[graph.0 as usize]);
    let regions: Vec<_> = graphs.flat_map(|graph| dead_regions(atlas, terrain, graph)).collect();
    // If that one ran after all, any of the others might follow.
    if let Some(site) = first_that_counts(world, terrain, &regions.concat()) {
        let subject = atlas.describe(site);
        return Some(format!("{subject} may or may not run. That could take more repetitions than a check tries."));
    }
    for sites in regions {
        if hangs_on_data(atlas, sites[0]) {
            let subject = atlas.describe(sites[0]);
            doubt =
                Some(format!("{subject} may or may not run. That is up to data, or to a process that is not loaded."));
        } else {
            problems.push(problem_at(atlas, &sites));
        }
    }
    doubt
}

/// The first of the `dead` that more tokens, messages or signals than the [bounds](super::bounds) allow might reach.
///
/// One more token can go only where the first could, unless it completes what a join or a row of catches has gathered.
fn first_that_counts(world: &World, terrain: &Terrain, dead: &[Site]) -> Option<Site> {
    if dead.is_empty() {
        return None;
    }
    let atlas = &world.atlas;
    let is_entered = |site: Site| terrain.entered[atlas.site_number(site)];
    let mut could_run_more = Vec::with_capacity(atlas.site_count);
    for (graph, scope) in atlas.scopes() {
        let sites = || scope.graph.nodes().map(|(node, _)| Site { graph, node });
        let is_cut_short = |site: Site| terrain.cut_short[atlas.site_number(site)];
        let listeners = sites().filter(|&site| is_cut_short(site) && is_sideline(atlas, site)).map(|site| site.node);
        let is_fed = terrain.shape(graph).paths.walk(listeners.collect(), scope.graph.scope_node(), Direction::Forward);
        could_run_more.extend(sites().map(|site| {
            is_fed[site.node.index()] || is_cut_short(site) || is_entered(site) && is_tried_in_part(world, site)
        }));
    }
    let is_talk_cut_short = (0..atlas.site_count)
        .any(|number| could_run_more[number] && terrain.entered[number] && atlas.talks(atlas.site_at(number)));
    dead.iter().copied().find(|&site| {
        let (graph, node) = (atlas.graph(site.graph), atlas.node(site));
        let mut sources = node.incoming.iter().map(|&flow| Site { node: graph.edge(flow).source, ..site });
        let gathers = match node.join {
            Join::Merge => sources.clone().any(|it| is_entered(it) && matches!(atlas.node(it).join, Join::Complex(_))),
            Join::Parallel => sources.clone().all(is_entered),
            _ => sources.clone().any(is_entered),
        };
        let awaits_talk =
            !node.triggers.is_empty() && atlas.talks(site) || sources.any(|it| is_entered(it) && atlas.talks(it));
        gathers && could_run_more[atlas.site_number(site)] || is_talk_cut_short && (gathers || awaits_talk)
    })
}

fn dead_regions(atlas: &Atlas, terrain: &Terrain, graph: GraphId) -> Vec<Vec<Site>> {
    let (shape, scope) = (terrain.shape(graph), atlas.graph(graph));
    let is_dead = |(id, node): (_, &Node)| {
        let site = Site { graph, node: id };
        scope.element(id).is_some() && !terrain.entered[atlas.site_number(site)] && !is_excused(atlas, site, node)
    };
    let mut untold: Vec<_> = scope.nodes().map(is_dead).collect();
    if !untold.contains(&true) {
        return Vec::new();
    }
    let mut regions = Vec::new();
    for head in shape.paths.reverse_postorder() {
        let (mut region, mut pending) = (Vec::new(), vec![head]);
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut untold[node.index()], false) {
                region.push(Site { graph, node });
                pending
                    .extend(shape.paths.successors[node.index()].iter().rev().filter(|_| node != scope.scope_node()));
                let undo = scope.node(node).activity().and_then(|activity| activity.undo);
                pending.extend(if let Some(Undo::Handler(handler)) = undo { Some(handler) } else { None });
            }
        }
        regions.extend((!region.is_empty()).then_some(region));
    }
    sort_by_number(&mut regions, |region| region[0].node.into());
    regions
}

/// A compensation boundary event only points at its handler. A compensation event subprocess also runs when an
/// operator cancels the instance, and may then call any handler.
fn is_excused(atlas: &Atlas, site: Site, node: &Node) -> bool {
    let scope = atlas.scope(site.graph);
    let mut of_the_process = atlas.scopes().filter(|(_, other)| other.process == scope.process);
    is_for_undoing(node)
        || atlas.is_handler(site) && of_the_process.any(|(_, other)| other.graph.has_cancellation_handler())
}

/// The activity of a boundary event, or the scope of an event subprocess.
fn host_of(graph: &Graph, catcher: NodeId) -> Option<NodeId> {
    graph.nodes().find(|(_, host)| host.catchers.contains(&catcher)).map(|(host, _)| host)
}

fn hangs_on_data(atlas: &Atlas, site: Site) -> bool {
    let (scope, node) = (atlas.scope(site.graph), atlas.node(site));
    let is_open_reset = |&flow| {
        matches!(scope.graph.edge(flow).guard, Guard::Open) && scope.written.edge(flow).guard.reads(WAITING_FOR_START)
    };
    let takes_throws = node.triggers.iter().any(|it| matches!(it.cause, Cause::Error(_) | Cause::Escalation(_)));
    let covers_a_scope =
        |host| host == scope.graph.scope_node() || scope.graph.body_of(host).is_some() || is_call(&scope.graph, host);
    node.incoming.iter().any(is_open_reset)
        || takes_throws && host_of(&scope.graph, site.node).is_some_and(covers_a_scope) && throws_blindly(atlas)
}

/// Whether the model computes the code of some throw, or calls a process that is not known.
fn throws_blindly(atlas: &Atlas) -> bool {
    let is_computed =
        |it: &Throw| matches!(it, Throw::Error(Some(code), _) | Throw::Escalate(Some(code)) if code.fixed().is_none());
    atlas.scopes().any(|(graph, Scope { written, .. })| {
        written.nodes().any(|(id, node)| {
            node.effects().iter().any(is_computed)
                || is_call(written, id) && atlas.inside(Site { graph, node: id }).is_none()
        })
    })
}

fn is_call(graph: &Graph, node: NodeId) -> bool {
    graph.element(node).is_some_and(|element| element.element_type == ElementType::CallActivity)
}

fn problem_at(atlas: &Atlas, sites: &[Site]) -> Problem {
    let (graph, node) = (atlas.graph(sites[0].graph), atlas.node(sites[0]));
    let body = host_of(graph, sites[0].node).and_then(|host| graph.body_of(host));
    let cause = match (&node.join, &node.behavior) {
        _ if atlas.is_handler(sites[0]) => "nothing compensates its activity once that has completed",
        (_, Behavior::Boundary) if body.is_some_and(|body| body.scope().elements.is_empty()) => {
            "its subprocess is empty, and ends at once"
        }
        _ if node.triggers.iter().any(|it| matches!(it.cause, Cause::Escalation(_))) => {
            "nothing that it covers escalates to it"
        }
        (_, Behavior::Boundary | Behavior::EventSubProcess(_)) => "its event never occurs while it listens",
        _ if node.incoming.is_empty() && graph.position() > 0 => "its subprocess never gets to start it",
        (Join::Merge, _) if node.incoming.is_empty() => "nothing starts it",
        (Join::Merge, Behavior::Catch) => "no token gets there, or its event never occurs",
        (Join::Merge, _) => "no flow to it is ever taken",
        _ => "it never has all the tokens that it waits for",
    };
    let rest = match sites.len() - 1 {
        0 => String::new(),
        1..=3 => format!(" Nor can {}.", quoted_ids(atlas, &sites[1..])),
        count => format!(" Nor can the {count} elements after it."),
    };
    let message = format!("{} can never run: {cause}.{rest}", atlas.describe(sites[0]));
    Problem::new(ProblemKind::DeadElement, atlas, sites, message)
}
