//! Loops that give a search no end of states.
//!
//! A state that has all the tokens of an earlier one and more suggests a pile-up (Karp and Miller). Joins and
//! cancellation can make that wrong, so the moves between the two are made again and again to see that it goes on.

use super::bounds;
use super::moves::Move;
use super::problem::{Problem, ProblemKind, quoted_ids};
use super::search::{Halt, Search};
use super::space::{BEFORE, StateId};
use super::witness::Witness;
use crate::analysis::atlas::{Atlas, Site};
use crate::analysis::world::{Wait, World};
use crate::collections::sort_by_number;
use crate::graph::{FlowId, Join};
use crate::instance::IncidentCode;
use crate::simulation::Moment;

/// Tokens in one place that are worth a look.
const CROWD: usize = 3;
const ROUNDS: usize = 12;

/// Where a token stands: the number of a site in the high half, and at a join, its flow from 1 in the low half.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place(u64);

/// The place of each token, in order. Those that an activity is counting up to its start quantity are left out.
#[derive(Default)]
pub(super) struct Marking(Vec<Place>);

impl Place {
    pub fn site(self, atlas: &Atlas) -> Site {
        atlas.site_at((self.0 >> 32) as usize)
    }

    /// The last node that its token has been in.
    pub fn last_node(self, atlas: &Atlas) -> Site {
        let site = self.site(atlas);
        let flow = (self.0 as u32).checked_sub(1).map(FlowId);
        flow.map_or(site, |flow| Site { node: atlas.graph(site.graph).edge(flow).source, ..site })
    }
}

impl Marking {
    pub fn of(world: &World) -> Self {
        let mut places = Vec::new();
        for (_, _, graph, state) in world.states() {
            for token in state.positions() {
                let site = Site { graph, node: token.node };
                if token.queued_on.is_none() || !matches!(world.atlas.node(site).join, Join::Quantity(_)) {
                    let flow = token.queued_on.map_or(0, |flow| u64::from(flow) + 1);
                    places.push(Place((world.atlas.site_number(site) as u64) << 32 | flow));
                }
            }
        }
        sort_by_number(&mut places, |place| place.0);
        Self(places)
    }

    /// The places with at least `least` tokens.
    pub fn crowds(&self, least: usize) -> impl Iterator<Item = Place> {
        self.0.chunk_by(|a, b| a == b).filter(move |tokens| tokens.len() >= least).map(|tokens| tokens[0])
    }

    /// The places where it has more tokens than `other`, if it has all of those of `other`.
    fn surplus_over(&self, other: &Self) -> Option<Vec<Place>> {
        let mut lesser = other.0.iter().peekable();
        let surplus: Vec<_> = self.0.iter().copied().filter(|place| lesser.next_if_eq(&place).is_none()).collect();
        (lesser.next().is_none() && !surplus.is_empty()).then_some(surplus)
    }
}

pub(super) fn check_for_growth(search: &mut Search, id: StateId, moment: &Moment) -> Result<(), Halt> {
    let marking = &search.space.get(id).marking;
    let crowds: Vec<_> = marking.crowds(CROWD).collect();
    if crowds.is_empty() {
        return Ok(());
    }
    let ancestors: Vec<_> = search.space.ancestry(id).skip(1).collect();
    let grown = ancestors.iter().find_map(|&ancestor| {
        let surplus = marking.surplus_over(&search.space.get(ancestor).marking)?;
        surplus.iter().any(|place| crowds.contains(place)).then_some((ancestor, surplus))
    });
    search.spend(ancestors.len())?;
    let Some((ancestor, surplus)) = grown else { return Ok(()) };
    search.world.resume(moment.clone());
    let round = search.space.way(ancestor, id);
    if !grows_on(search, &round)? {
        return Ok(());
    }
    let atlas = &search.world.atlas;
    let mut sites: Vec<_> = surplus.iter().map(|place| place.site(atlas)).collect();
    sites.dedup();
    let message = format!(
        "Tokens pile up without bound at {}: each round of a loop leaves more there.",
        quoted_ids(atlas, &sites)
    );
    let problem = Problem::new(ProblemKind::PileUp, atlas, &sites, message);
    Err(Halt::Unbounded(Box::new(problem.shown_by(search.witness(id)?.conclude_at(sites[0])))))
}

fn grows_on(search: &mut Search, round: &[Move]) -> Result<bool, Halt> {
    let mut before = Marking::of(search.world);
    for _ in 0..ROUNDS {
        for step in round {
            search.spend(before.0.len())?;
            let next =
                step.resolve(search.world).filter(|(wait, _)| !bounds::has_fired_enough(search.world, wait, false));
            let Some((wait, reply)) = next else { return Ok(false) };
            let (marking, last_work) = (Marking::of(search.world), search.world.last_work());
            search.world.reply(&wait, &reply)?;
            if bounds::is_exceeded(search.world, search.terrain, &marking, &search.world.waits_after(last_work)) {
                return Ok(false);
            }
        }
        let after = Marking::of(search.world);
        if after.surplus_over(&before).is_none() {
            return Ok(false);
        }
        before = after;
    }
    Ok(true)
}

/// A loop in which nothing waits runs into the limit on steps within one move.
pub(super) fn check_for_runaway(search: &mut Search, from: StateId, via: Move, new_waits: &[Wait]) -> Result<(), Halt> {
    let world = &*search.world;
    let past_a_limit = |wait: &Wait| {
        let incident = world.instance(wait.run)?.incident(world.library(), wait.work.id)?;
        (incident.code == IncidentCode::LimitExceeded).then_some((wait.site(), incident.message))
    };
    let Some((site, cause)) = new_waits.iter().filter(|wait| wait.work.has_incident).find_map(past_a_limit) else {
        return Ok(());
    };
    let (kind, effect) = match Marking::of(world).crowds(ROUNDS).next() {
        Some(_) => (ProblemKind::PileUp, "Tokens pile up in a loop in which nothing waits."),
        None => (ProblemKind::EndlessLoop, "A run can never finish: it goes round a loop in which nothing waits."),
    };
    let problem = Problem::new(kind, &world.atlas, &[site], format!("{effect} {cause}"));
    let way = [search.space.way(BEFORE, from), vec![via]].concat();
    let steps = Witness::after(search.world, search.cast, &way)?.conclude_at(site);
    Err(Halt::Unbounded(Box::new(problem.shown_by(steps))))
}
