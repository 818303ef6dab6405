//! Runs that can never finish: from where they stand, no moves lead to an end.

use std::collections::VecDeque;

use super::moves::Move;
use super::problem::{Problem, ProblemKind, quoted_ids};
use super::search::Search;
use super::space::{Edge, Fate, Space, StateId, traps};
use super::witness::Witness;
use crate::Error;
use crate::analysis::atlas::Site;
use crate::analysis::world::{Reply, World};
use crate::collections::sort_by_number;
use crate::graph::{Direction, Paths, Work};
use crate::interpreter::DiagnosticKind;
use crate::simulation::EPOCH;

/// A scenario for a split that lies deeper than this starts at the split, if it can.
const LONG_WAY: usize = 100;

/// A state that only a listener could move.
pub(super) struct Standstill {
    id: StateId,
    blockages: Vec<Site>,
    hopeless_joins: Vec<Site>,
}

impl Standstill {
    pub fn of(world: &World, id: StateId) -> Self {
        let all = world.blockages();
        let hopeless_joins = all.iter().filter(|(_, is_hopeless)| *is_hopeless).map(|&(site, _)| site).collect();
        let mut blockages: Vec<_> = all.into_iter().map(|(site, _)| site).collect();
        if blockages.is_empty() {
            let scopes =
                world.states().map(|(_, _, graph, _)| Site { graph, node: world.atlas.graph(graph).scope_node() });
            blockages.extend(scopes.last());
        }
        Self { id, blockages, hopeless_joins }
    }
}

/// The problems so far, and the elements that they name.
#[derive(Default)]
struct Report {
    problems: Vec<Problem>,
    blamed: Vec<Site>,
}

pub(super) fn report(search: &mut Search) -> Result<Vec<Problem>, Error> {
    if search.standstills.is_empty() && !search.space.may_have_cycles() {
        return Ok(Vec::new());
    }
    let paths = search.space.paths(|_| true);
    let can_finish = finishers(&search.space, &paths);
    let (rescued, doomed): (Vec<_>, Vec<_>) =
        std::mem::take(&mut search.standstills).into_iter().partition(|it| can_finish[it.id as usize]);
    let mut report = Report::default();
    for Standstill { id, blockages, .. } in doomed {
        report.standstill(search, ProblemKind::Deadlock, id, blockages)?;
    }
    if can_finish.contains(&false) {
        report.loops(search, ProblemKind::EndlessLoop, &paths)?;
    }
    let undisturbed = search.space.undisturbed_paths();
    let finishes_undisturbed = undisturbed.as_ref().map_or(can_finish, |paths| finishers(&search.space, paths));
    for Standstill { id, blockages, hopeless_joins } in rescued {
        let sites = if finishes_undisturbed[id as usize] { hopeless_joins } else { blockages };
        report.standstill(search, ProblemKind::StuckWait, id, sites)?;
    }
    undisturbed.iter().try_for_each(|paths| report.loops(search, ProblemKind::StuckLoop, paths))?;
    Ok(report.problems)
}

/// Whether each state leads to an end, or to one of which that is not known.
fn finishers(space: &Space, paths: &Paths<u64>) -> Vec<bool> {
    let hopeful = space.ids().filter(|&id| matches!(space.get(id).fate, Fate::Finished | Fate::Open));
    paths.walk(hopeful.map(u64::from).collect(), u64::MAX, Direction::Back)
}

impl Report {
    /// Those of `sites` that were not blamed until now.
    fn blame(&mut self, sites: Vec<Site>) -> Vec<Site> {
        let known = self.blamed.len();
        for site in sites {
            self.blamed.extend((!self.blamed.contains(&site)).then_some(site));
        }
        self.blamed[known..].to_vec()
    }

    fn standstill(
        &mut self,
        search: &mut Search,
        kind: ProblemKind,
        id: StateId,
        sites: Vec<Site>,
    ) -> Result<(), Error> {
        let sites = self.blame(sites);
        if !sites.is_empty() {
            self.problems.push(standstill(kind, search.witness(id)?, &sites));
        }
        Ok(())
    }

    /// A loop is told only if it has an element that nothing before it has.
    fn loops(&mut self, search: &mut Search, kind: ProblemKind, paths: &Paths<u64>) -> Result<(), Error> {
        let is_moving = |&id: &StateId| matches!(search.space.get(id).fate, Fate::Expanded | Fate::Reduced);
        for trap in traps(paths).into_iter().filter(|trap| trap.iter().all(is_moving)).collect::<Vec<_>>() {
            let round = shortest_round(&search.space, &trap);
            let (sites, problem) = endless_loop(kind, search.witness(trap[0])?, &round)?;
            let is_news = !self.blame(sites).is_empty();
            self.problems.extend(problem.filter(|_| is_news));
        }
        Ok(())
    }
}

pub(super) fn report_bare_splits(search: &mut Search) -> Result<Vec<Problem>, Error> {
    let mut problems = Vec::new();
    for (site, id) in std::mem::take(&mut search.bare_splits) {
        let atlas = &search.world.atlas;
        let message = format!(
            "{} has no default flow, so if none of its conditions holds, that is an incident.",
            atlas.describe(site)
        );
        let problem = Problem::new(ProblemKind::NoDefault, atlas, &[site], message);
        let is_in_reach = atlas.scope(site.graph).root == site.graph && atlas.node(site).activity().is_none();
        let mut witness = match is_in_reach && search.space.ancestry(id).nth(LONG_WAY).is_some() {
            true => Witness::at(search.world, site)?,
            false => search.witness(id)?,
        };
        let decision = witness.world.atlas.node(site).decision;
        let waits = witness.world.waits();
        if let Some(wait) = waits.iter().find(|wait| wait.site() == site && Some(wait.work.binding) == decision) {
            witness.reply(wait, &Reply::Choose(Vec::new()))?;
        }
        problems.push(problem.shown_by(witness.conclude_at(site)));
    }
    Ok(problems)
}

fn standstill(kind: ProblemKind, witness: Witness, sites: &[Site]) -> Problem {
    let mut causes: Vec<_> = sites.iter().map(|&site| cause_at(witness.world, site)).collect();
    causes.dedup();
    let effect = match kind {
        ProblemKind::Deadlock => "A run can never finish",
        _ => "A run hangs until a boundary event or an event subprocess interrupts it",
    };
    let message = format!("{effect}. {}", causes.join(" "));
    Problem::new(kind, &witness.world.atlas, sites, message).shown_by(witness.conclude_at(sites[0]))
}

fn cause_at(world: &World, site: Site) -> String {
    let (id, process) = (world.atlas.id_of(site), &world.atlas.graph(site.graph).definition().id);
    let Some(wait) = world.waits().into_iter().find(|wait| wait.site() == site) else {
        let waits = world.instances().flat_map(|(_, instance)| instance.explain(world.library(), EPOCH).waits);
        let mut joins = waits.filter(|wait| wait.element_id == id && wait.process_id == *process);
        return joins.next().map(|join| join.message).unwrap_or_default();
    };
    let incident = world.instance(wait.run).and_then(|instance| instance.incident(world.library(), wait.work.id));
    match (incident, &world.atlas.graph(site.graph).binding(wait.work.binding).work) {
        (Some(incident), _) => incident.message.to_owned(),
        (_, Work::Signal(_)) => {
            format!("{} waits for a signal that its process will not throw now.", world.atlas.describe(site))
        }
        _ => format!("{} waits for a message that no pool will send now.", world.atlas.describe(site)),
    }
}

/// Goes round once, and blames the elements on the way.
fn endless_loop(
    kind: ProblemKind,
    mut witness: Witness,
    round: &[Move],
) -> Result<(Vec<Site>, Option<Problem>), Error> {
    let mut sites = Vec::new();
    for &step in round {
        let Some((wait, reply)) = step.resolve(witness.world) else { break };
        witness.reply(&wait, &reply)?;
        sites.extend(witness.world.sites_of(DiagnosticKind::Entered).chain([wait.site()]));
    }
    let atlas = &witness.world.atlas;
    sort_by_number(&mut sites, |&site| atlas.site_number(site) as u64);
    sites.dedup();
    let Some(&first) = sites.first() else { return Ok((sites, None)) };
    let message = match (kind, quoted_ids(atlas, &sites)) {
        (ProblemKind::EndlessLoop, ids) => format!("A run can never finish: the loop through {ids} has no way out."),
        (_, ids) => format!("The loop through {ids} has no way out, unless an event subprocess interrupts it."),
    };
    let problem = Problem::new(kind, atlas, &sites, message);
    Ok((sites, Some(problem.shown_by(witness.conclude_at(first)))))
}

/// The moves of a shortest way from the first state of `trap` back to it.
fn shortest_round(space: &Space, trap: &[StateId]) -> Vec<Move> {
    let start = trap[0];
    let mut edges: Vec<&Edge> = space.edges.iter().filter(|edge| trap.binary_search(&edge.to).is_ok()).collect();
    sort_by_number(&mut edges, |edge| edge.from.into());
    let mut came_by: Vec<Option<&Edge>> = vec![None; space.states.len()];
    let mut pending = VecDeque::from([start]);
    while let Some(from) = pending.pop_front().filter(|_| came_by[start as usize].is_none()) {
        for &edge in edges[edges.partition_point(|edge| edge.from < from)..].iter().take_while(|edge| edge.from == from)
        {
            if came_by[edge.to as usize].is_none() {
                came_by[edge.to as usize] = Some(edge);
                pending.push_back(edge.to);
            }
        }
    }
    let back = std::iter::successors(came_by[start as usize], |edge| {
        came_by[edge.from as usize].filter(|_| edge.from != start)
    });
    let mut round: Vec<_> = back.map(|edge| edge.via).collect();
    round.reverse();
    round
}
