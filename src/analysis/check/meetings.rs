//! Two tokens on one flow.
//!
//! A token crosses a flow in no time, so no state shows two there. They meet if one takes the flow while another,
//! which owes nothing to the first, could take it too. The graph says whether that may be so, and a search then looks
//! for the run.

use super::bounds::has_fired_enough;
use super::loudness::splits;
use super::moves::{Move, Replies};
use super::problem::{Problem, ProblemKind};
use super::search::Search;
use super::space::{BEFORE, StateId};
use super::terrain::{Shape, Terrain};
use super::witness::Witness;
use crate::Error;
use crate::analysis::atlas::{Atlas, Site};
use crate::analysis::world::{Happening, Wait, World};
use crate::collections::sort_by_number;
use crate::graph::{Direction, FlowId, Graph, Join, NodeId};
use crate::instance::{GraphId, WorkId};
use crate::interpreter::{DiagnosticKind, Grain, Position};

/// The suspicions kept for each flow, and the moves tried for each.
const SUSPICIONS: u8 = 4;
const MOVES: usize = 1000;

pub(super) struct Meetings {
    suspicions: Vec<Suspicion>,
    /// By flow.
    counts: Vec<u8>,
}

/// The move `via` takes `flow`, and another token may follow.
#[derive(Clone, Copy)]
struct Suspicion {
    from: StateId,
    via: Move,
    graph: GraphId,
    flow: FlowId,
}

impl Meetings {
    pub fn new(atlas: &Atlas) -> Self {
        Self { suspicions: Vec::new(), counts: vec![0; atlas.flow_count] }
    }
}

impl Search<'_> {
    /// Looks at the last move, and says whether it shows that a scope was wrongly taken for safe.
    pub(super) fn note_meetings(&mut self, from: StateId, via: Move) -> bool {
        let mut was_misled = false;
        for (graph, flow) in suspects(self.world, self.terrain, &self.meetings.counts) {
            let source = self.world.atlas.graph(graph).edge(flow).source;
            self.meetings.counts[self.world.atlas.flow_number(graph, flow)] += 1;
            self.meetings.suspicions.push(Suspicion { from, via, graph, flow });
            let is_inclusive = matches!(self.world.atlas.graph(graph).node(source).join, Join::Inclusive);
            if is_inclusive || self.terrain.shape(graph).is_on_a_cycle(source) {
                was_misled |= self.terrain.loudness.distrust(graph);
            }
        }
        was_misled
    }

    /// Only the first meeting on a path is told, and none that only the firings of a listener can bring about.
    pub(super) fn report_meetings(&mut self) -> Result<Vec<Problem>, Error> {
        let mut suspicions = std::mem::take(&mut self.meetings.suspicions);
        let source_of = |world: &World, it: &Suspicion| world.atlas.graph(it.graph).edge(it.flow).source;
        let rank = |it: &Suspicion| self.terrain.shape(it.graph).rank(source_of(self.world, it));
        sort_by_number(&mut suspicions, |it| u64::from(it.graph) << 32 | u64::from(rank(it)));
        let mut problems = Vec::new();
        for of_one_scope in suspicions.chunk_by(|a, b| a.graph == b.graph) {
            let graph = of_one_scope[0].graph;
            let mut is_news = self.terrain.shape(graph).main_stream(&self.world.atlas, graph);
            for suspicion in of_one_scope {
                let node = source_of(self.world, suspicion);
                let Some(steps) = (if is_news[node.index()] { self.confirm(suspicion)? } else { None }) else {
                    continue;
                };
                let told = self.terrain.shape(graph).downstream(node);
                is_news.iter_mut().zip(told).for_each(|(is_news, is_told)| *is_news &= !is_told);
                problems.push(problem_at(&self.world.atlas, Site { graph, node }, suspicion.flow).shown_by(steps));
            }
        }
        Ok(problems)
    }

    fn confirm(&mut self, suspicion: &Suspicion) -> Result<Option<Vec<super::problem::ScenarioStep>>, Error> {
        let mut way = self.space.way(BEFORE, suspicion.from);
        way.push(suspicion.via);
        Witness::after(self.world, self.cast, &way)?;
        let is_it = |it: &Happening| it.graph == suspicion.graph && it.step.flow() == Some(suspicion.flow);
        let Some(first) = self.world.happenings.iter().position(is_it) else { return Ok(None) };
        let run = self.world.happenings[first].run;
        let Some(rest) = second_passage(self.world, self.terrain.shape(suspicion.graph), first)? else {
            return Ok(None);
        };
        way.extend(rest);
        Ok(Some(Witness::after(self.world, self.cast, &way)?.conclude(run)))
    }
}

fn problem_at(atlas: &Atlas, site: Site, flow: FlowId) -> Problem {
    let flow = &atlas.graph(site.graph).flow(flow).id;
    let cause = match atlas.node(site) {
        node if node.incoming.len() > 1 && matches!(node.join, Join::Merge) => "does not wait for its incoming flows",
        _ => "can send a token before the last one has moved on",
    };
    let message =
        format!("{} {cause}, so two tokens can meet on {flow:?}, and what follows runs twice.", atlas.describe(site));
    let mut problem = Problem::new(ProblemKind::TwoTokens, atlas, &[site], message);
    problem.element_ids.push(flow.clone());
    problem
}

/// The flows that the last move took, and that another token may take too. Tokens can first meet only where flows
/// merge, or where a split is passed again and again.
fn suspects(world: &World, terrain: &Terrain, counts: &[u8]) -> Vec<(GraphId, FlowId)> {
    let mut found = Vec::new();
    for (position, happening) in world.happenings.iter().enumerate() {
        let Some(flow) = happening.step.flow() else { continue };
        let (graph, shape) = (world.atlas.graph(happening.graph), terrain.shape(happening.graph));
        let source = graph.edge(flow).source;
        let node = graph.node(source);
        let is_watched = node.incoming.len() > 1 && !matches!(node.join, Join::Parallel)
            || splits(node) && (node.split.quantity > 1 || shape.is_on_a_cycle(source));
        let is_new = || {
            counts[world.atlas.flow_number(happening.graph, flow)] < SUSPICIONS
                && !found.contains(&(happening.graph, flow))
        };
        if is_watched && is_new() {
            let passage = Passage { world, graph, shape, flow, position };
            if passage.is_repeated() || passage.may_be_followed() {
                found.push((happening.graph, flow));
            }
        }
    }
    found
}

/// A token has taken `flow`, as the happening at `position` of the last move.
struct Passage<'a> {
    world: &'a World,
    graph: &'a Graph,
    shape: &'a Shape,
    flow: FlowId,
    position: usize,
}

impl Passage<'_> {
    fn source(&self) -> NodeId {
        self.graph.edge(self.flow).source
    }

    /// The flows that the same move took afterwards, in the same scope.
    fn later_flows(&self) -> impl Iterator<Item = FlowId> {
        let Happening { run, scope, .. } = self.world.happenings[self.position];
        let later = self.world.happenings[self.position + 1..].iter();
        later.filter(move |it| (it.run, it.scope) == (run, scope)).filter_map(|it| it.step.flow())
    }

    fn is_repeated(&self) -> bool {
        self.later_flows().any(|flow| flow == self.flow)
    }

    fn tokens(&self) -> impl Iterator<Item = Position> {
        let Happening { run, scope, .. } = self.world.happenings[self.position];
        self.world.instance(run).and_then(|it| it.state_of(scope)).into_iter().flat_map(|it| it.positions())
    }

    /// The tokens of the scope that do not descend from this one, and that are not already past the flow.
    fn bystanders(&self) -> Vec<Position> {
        let mut tokens: Vec<_> =
            self.tokens().filter(|it| self.shape.rank(it.node) <= self.shape.rank(self.source())).collect();
        if !tokens.is_empty() && self.shape.is_on_a_cycle(self.source()) {
            let mut own = vec![self.flow];
            let leads_to = |own: &[FlowId], node: NodeId| {
                let mut targets = own.iter().map(|&flow| self.graph.edge(flow).target);
                targets.any(|target| target == node || self.graph.node(target).link() == Some(node))
            };
            for flow in self.later_flows() {
                own.extend(leads_to(&own, self.graph.edge(flow).source).then_some(flow));
            }
            tokens.retain(|it| !it.queued_on.map_or_else(|| leads_to(&own, it.node), |flow| own.contains(&flow)));
        }
        tokens
    }

    /// Whether an inclusive join on the same cycle would wait for this token, or fire with it.
    fn holds_back(&self, join: NodeId, is_filled: &[bool]) -> bool {
        let leads_here = self.shape.paths.walk(vec![self.graph.edge(self.flow).target], join, Direction::Forward);
        let is_its_way = |flow: &&FlowId| **flow == self.flow || leads_here[self.graph.edge(**flow).source.index()];
        let mut ways = self.graph.node(join).incoming.iter().filter(is_its_way).peekable();
        ways.peek().is_some() && ways.all(|flow| !is_filled[flow.index()])
    }

    /// Whether the bystanders could get past the source by themselves, if every choice went their way.
    fn may_be_followed(&self) -> bool {
        let (mut nodes, mut flows) = (Vec::new(), Vec::new());
        for Position { node, queued_on, .. } in self.bystanders() {
            match queued_on {
                Some(flow) => flows.push(flow),
                None => nodes.push(node),
            }
        }
        if nodes.is_empty() && flows.is_empty() {
            return false;
        }
        let limit = self.shape.rank(self.source());
        let mut is_passed = vec![false; self.graph.scope_node().index()];
        let mut is_filled = vec![false; self.graph.scope().flows.len()];
        loop {
            for flow in flows.drain(..) {
                is_filled[flow.index()] = true;
                let target = self.graph.edge(flow).target;
                let passes = match self.graph.node(target).join {
                    Join::Merge => true,
                    Join::Parallel => self.graph.node(target).incoming.iter().all(|flow| is_filled[flow.index()]),
                    _ => {
                        target == self.source()
                            || self.shape.rank(target) != limit
                            || !self.holds_back(target, &is_filled)
                    }
                };
                nodes.extend(passes.then_some(target));
            }
            match nodes.pop() {
                None => return false,
                Some(node) if node == self.source() => return true,
                Some(node)
                    if self.shape.rank(node) > limit || std::mem::replace(&mut is_passed[node.index()], true) => {}
                Some(node) => {
                    let node = self.graph.node(node);
                    flows.extend(&node.outgoing);
                    nodes.extend(node.catchers.iter().copied().chain(node.link()));
                }
            }
        }
    }
}

/// What may move while the token of a passage stands still.
struct Leeway {
    passage: Happening,
    /// By node: whether a path leads from it to the flow, and whether one leads from the flow to it.
    is_before: Vec<bool>,
    is_after: Vec<bool>,
    /// The work that is no bystander's, and the joins where the token itself may be waiting.
    frozen: Vec<WorkId>,
    own_joins: Vec<NodeId>,
}

impl Leeway {
    fn of(passage: &Passage) -> Self {
        let Passage { world, graph, shape, flow, position } = *passage;
        let (first, bystanders) = (world.happenings[position], passage.bystanders());
        let is_before = shape.upstream(passage.source());
        let is_at_bystander = |node: NodeId| {
            let mut hosts = std::iter::once(&node).chain(&shape.paths.predecessors[node.index()]);
            hosts.any(|host| bystanders.iter().any(|token| token.node == *host))
        };
        let holders = world.waits().into_iter().filter_map(|wait| holder(world, &wait, &first));
        let is_own = |it: &Position| it.queued_on.is_some() && is_before[it.node.index()] && !bystanders.contains(it);
        Self {
            passage: first,
            frozen: holders.filter(|(_, node)| !is_at_bystander(*node)).map(|(work, _)| work).collect(),
            own_joins: passage.tokens().filter(is_own).map(|token| token.node).collect(),
            is_after: shape.downstream(graph.edge(flow).target),
            is_before,
        }
    }

    /// What lies off the way may move too if it talks, since a bystander may be waiting for what it sends.
    fn lets_move(&self, world: &World, wait: &Wait) -> bool {
        let is_free = |(work, node): (WorkId, NodeId)| {
            self.is_before[node.index()] && !self.frozen.contains(&work)
                || !self.is_after[node.index()] && world.atlas.talks(Site { graph: self.passage.graph, node })
        };
        holder(world, wait, &self.passage).is_none_or(is_free) && !has_fired_enough(world, wait, false)
    }

    /// Whether the last move took the flow again, or else let a join take the token away. `None` if it did neither.
    fn is_followed(&self, world: &World) -> Option<bool> {
        let in_scope =
            world.happenings.iter().filter(|it| (it.run, it.scope) == (self.passage.run, self.passage.scope));
        in_scope.map(|it| it.step).find_map(|step| {
            let is_taken_away =
                step.kind == DiagnosticKind::Dequeued && step.node().is_some_and(|node| self.own_joins.contains(&node));
            (step == self.passage.step || is_taken_away).then_some(!is_taken_away)
        })
    }
}

/// Moves by which a second token takes the flow of the happening at `position`, while the first one stands still.
fn second_passage(world: &mut World, shape: &Shape, position: usize) -> Result<Option<Vec<Move>>, Error> {
    let first = world.happenings[position];
    let Some(flow) = first.step.flow() else { return Ok(None) };
    let passage = Passage { world, graph: world.atlas.graph(first.graph), shape, flow, position };
    if passage.is_repeated() {
        return Ok(Some(Vec::new()));
    }
    let leeway = Leeway::of(&passage);
    let (mut seen, mut pending, mut moves) = (Vec::new(), vec![(world.leave(), Vec::new())], 0);
    while let Some((moment, way)) = pending.pop().filter(|_| moves < MOVES) {
        world.resume(moment.clone());
        let waits = world.waits();
        let movers = (0..waits.len()).filter(|&it| leeway.lets_move(world, &waits[it]));
        for (mover, replies) in movers.map(|it| (it, Replies::to(world, &waits[it]))).collect::<Vec<_>>() {
            for number in 0..replies.len().min(MOVES) {
                moves += 1;
                world.resume(moment.clone());
                world.reply(&waits[mover], &replies.get(world.atlas.graph(waits[mover].work.graph), number))?;
                let way = [&way[..], &[Move::of(&waits, mover, number)]].concat();
                match leeway.is_followed(world) {
                    Some(true) => return Ok(Some(way)),
                    Some(false) => continue,
                    None => {}
                }
                let key = world.key(Grain::Coarse, &[]);
                let is_alive = world.instance(first.run).and_then(|it| it.state_of(first.scope)).is_some();
                if is_alive && !seen.contains(&key) {
                    seen.push(key);
                    pending.push((world.leave(), way));
                }
            }
        }
    }
    Ok(None)
}

/// The work in the scope of `place` that is `wait`, or that `wait` lies inside, with its node. A compensation handler
/// is on no path, and counts as outside.
fn holder(world: &World, wait: &Wait, place: &Happening) -> Option<(WorkId, NodeId)> {
    let holder = world.ancestry(wait).find(|work| wait.run == place.run && work.scope == place.scope)?;
    let is_handler = world.atlas.is_handler(Site { graph: holder.graph, node: holder.node });
    (!is_handler).then_some((holder.id, holder.node))
}
