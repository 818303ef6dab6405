//! Visiting the states of one cast, breadth first, so that the way to each is a short one.

use std::collections::VecDeque;

use super::dead_ends::Standstill;
use super::long_cycles::LongCycles;
use super::meetings::Meetings;
use super::moves::{Move, Replies};
use super::pile_ups::{self, Marking};
use super::problem::Problem;
use super::reduction::{Effect, Trial, choose};
use super::space::{BEFORE, Edge, Fate, Seen, Space, StateId};
use super::terrain::Terrain;
use super::witness::Witness;
use super::{bounds, dead_ends};
use crate::Error;
use crate::analysis::atlas::{Nature, Site};
use crate::analysis::cast::Cast;
use crate::analysis::prompt::{Branches, Prompt};
use crate::analysis::world::{Wait, World};
use crate::collections::Digest;
use crate::instance::WorkId;
use crate::interpreter::{Asked, DiagnosticKind, Grain};
use crate::simulation::Moment;

/// The tokens that may be copied for each state allowed. Without it, wide states with many moves would take minutes.
const EFFORT_PER_STATE: usize = 100;
/// To start instances takes about this many times as long as to copy them.
const EFFORT_OF_STARTING: usize = 5;

/// What all the searches of one check draw on.
pub(super) struct Limits {
    pub states_seen: u32,
    max_states: u32,
    effort_left: usize,
    reduce: bool,
}

pub(super) struct Findings {
    pub problems: Vec<Problem>,
    /// Why some runs were not seen.
    pub reason: Option<String>,
}

/// Why a search ends before it has seen every state.
pub(super) enum Halt {
    OutOfBudget,
    /// The states have no end, and this is why.
    Unbounded(Box<Problem>),
    /// The order of moves has turned out to matter where it was assumed not to.
    Misled,
    Refused(Error),
}

pub(super) struct Search<'a> {
    pub world: &'a mut World,
    pub terrain: &'a mut Terrain,
    pub cast: &'a Cast,
    pub space: Space,
    pub meetings: Meetings,
    pub standstills: Vec<Standstill>,
    /// The splits that lack a default flow, with the first state in which each is asked.
    pub bare_splits: Vec<(Site, StateId)>,
    long_cycles: LongCycles,
    limits: &'a mut Limits,
    queue: VecDeque<(StateId, Moment)>,
}

/// Which moves of a state are tried.
#[derive(Clone, Copy, PartialEq)]
enum Breadth {
    Reduced,
    Full,
    /// The run seems stuck, so listeners that have fired often enough fire again too.
    LastResort,
}

/// A state whose moves are being tried.
pub(super) struct Visit {
    pub id: StateId,
    pub waits: Vec<Wait>,
    pub replies: Vec<Replies>,
    moment: Moment,
    size: usize,
    last_work: WorkId,
}

/// Where a move has led.
pub(super) struct Arrival {
    via: Move,
    key: Digest,
    is_takeover: bool,
    /// Absent if the state is known.
    news: Option<(Moment, Marking)>,
}

impl Limits {
    pub fn new(max_states: u32, reduce: bool) -> Self {
        Self { states_seen: 0, max_states, effort_left: (max_states as usize).max(10_000) * EFFORT_PER_STATE, reduce }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl<'a> Search<'a> {
    pub fn run(world: &mut World, terrain: &mut Terrain, cast: &Cast, limits: &mut Limits) -> Result<Findings, Error> {
        let states_before = limits.states_seen;
        loop {
            limits.states_seen = states_before;
            let (space, meetings) = (Space::new(), Meetings::new(&world.atlas));
            let (standstills, bare_splits, long_cycles, queue) = Default::default();
            let mut search =
                Search { world, terrain, cast, space, meetings, standstills, bare_splits, long_cycles, limits, queue };
            let (mut problems, reason) = match search.explore() {
                Ok(()) => (Vec::new(), None),
                Err(Halt::Misled) => continue,
                Err(Halt::Refused(error)) => return Err(error),
                Err(Halt::OutOfBudget) => (Vec::new(), Some(search.budget_reason())),
                Err(Halt::Unbounded(problem)) => (
                    vec![*problem],
                    Some("The check stopped at a loop that would give it no end of states.".to_owned()),
                ),
            };
            if reason.is_some() {
                search.space.reopen_unsettled_states();
            }
            let reason = reason.or(search.long_cycles.reopen(&mut search.space, &search.world.atlas));
            problems.extend(dead_ends::report(&mut search)?);
            problems.extend(search.report_meetings()?);
            problems.extend(dead_ends::report_bare_splits(&mut search)?);
            return Ok(Findings { problems, reason });
        }
    }

    /// Takes the world to the state `id`, by a way that a scenario can follow.
    pub fn witness(&mut self, id: StateId) -> Result<Witness<'_>, Error> {
        Witness::after(self.world, self.cast, &self.space.way(BEFORE, id))
    }

    pub fn spend(&mut self, effort: usize) -> Result<(), Halt> {
        self.limits.effort_left = self.limits.effort_left.checked_sub(effort).ok_or(Halt::OutOfBudget)?;
        Ok(())
    }

    fn budget_reason(&self) -> String {
        let Limits { states_seen, max_states, .. } = *self.limits;
        let cause = if states_seen < max_states { ", which were large or had many moves" } else { "" };
        format!("The check used up its budget after {states_seen} states{cause}. A higher maxStates lets it go on.")
    }

    fn explore(&mut self) -> Result<(), Halt> {
        for opening in 0..self.cast.openings() {
            self.world.open(self.cast.opening(opening))?;
            self.spend(self.world.size() * EFFORT_OF_STARTING)?;
            let arrival =
                self.arrive(BEFORE, Move { reply: opening as u32, ..Move::default() }, &self.world.waits())?;
            self.admit(BEFORE, arrival, false)?;
        }
        loop {
            while let Some((id, moment)) = self.queue.pop_front() {
                self.world.resume(moment);
                self.expand(id, if self.limits.reduce { Breadth::Reduced } else { Breadth::Full })?;
            }
            let (unsettled, breadth) = match self.space.neglectful_states() {
                neglectful if neglectful.is_empty() => (self.space.hushed_states(), Breadth::LastResort),
                neglectful => (neglectful, Breadth::Full),
            };
            if unsettled.is_empty() {
                return Ok(());
            }
            self.spend(self.space.edges.len())?;
            for id in unsettled {
                self.spend(self.space.ancestry(id).count())?;
                self.witness(id)?;
                self.expand(id, breadth)?;
            }
        }
    }

    /// Tries the moves of the state that the world is in.
    fn expand(&mut self, id: StateId, breadth: Breadth) -> Result<(), Halt> {
        let waits = self.world.waits();
        let can_move_on = waits.iter().any(|wait| wait.nature.is_way_on() && !wait.work.has_incident);
        let fate = match () {
            () if self.world.has_ended() => Fate::Finished,
            () if can_move_on => Fate::Expanded,
            () => Fate::Stalled,
        };
        if fate == Fate::Stalled && breadth != Breadth::LastResort {
            self.standstills.push(Standstill::of(self.world, id));
        }
        waits.iter().for_each(|wait| self.note_bare_split(id, wait));
        self.long_cycles.note(self.world, id, &waits, breadth == Breadth::LastResort);
        let (replies, is_hushed) = self.replies_to(&waits, breadth);
        let (size, last_work) = (self.world.size(), self.world.last_work());
        let mut visit = Visit { id, waits, replies, size, last_work, moment: self.world.leave() };
        let choice = choose(self, &mut visit, breadth == Breadth::Reduced)?;
        let is_blocked = can_move_on && !choice.moves_on;
        for (arrival, is_drastic) in choice.arrivals {
            self.admit(id, arrival, is_drastic)?;
        }
        let seen = &mut self.space.states[id as usize];
        seen.is_hushed = is_hushed;
        seen.fate = match () {
            () if is_blocked => Fate::Open,
            () if choice.is_partial => Fate::Reduced,
            () => fate,
        };
        Ok(())
    }

    /// The replies to try for each wait, and whether a last resort would have more.
    fn replies_to(&mut self, waits: &[Wait], breadth: Breadth) -> (Vec<Replies>, bool) {
        let mut is_hushed = false;
        let replies = |wait: &Wait| {
            if !bounds::has_fired_enough(self.world, wait, breadth == Breadth::LastResort) {
                return Replies::to(self.world, wait);
            }
            is_hushed |= !bounds::has_fired_enough(self.world, wait, true);
            self.terrain.cut_short[self.world.atlas.site_number(wait.site())] = true;
            Replies::Listed(Vec::new())
        };
        (waits.iter().map(replies).collect(), is_hushed)
    }

    /// Makes every move of one wait. One that goes past a bound gives no trial.
    pub fn try_wait(&mut self, visit: &mut Visit, position: usize) -> Result<Vec<Trial>, Halt> {
        let (wait, count) = (visit.waits[position], visit.replies[position].len());
        self.spend(count.saturating_mul(visit.size))?;
        if count > self.limits.max_states as usize {
            return Err(Halt::OutOfBudget);
        }
        let mut trials = Vec::with_capacity(count);
        for number in 0..count {
            let is_last = visit.waits.len() == 1 && number + 1 == count;
            self.world.resume(if is_last { std::mem::take(&mut visit.moment) } else { visit.moment.clone() });
            self.world.reply(&wait, &visit.replies[position].get(self.world.atlas.graph(wait.work.graph), number))?;
            let new_waits = self.world.waits_after(visit.last_work);
            if bounds::is_exceeded(self.world, self.terrain, &self.space.get(visit.id).marking, &new_waits) {
                for site in self.world.sites_of(DiagnosticKind::Entered).chain([wait.site()]) {
                    self.terrain.cut_short[self.world.atlas.site_number(site)] = true;
                }
            } else {
                let effect = Effect::of(self.world, &self.terrain.loudness, &visit.waits, position, &new_waits);
                let arrival = self.arrive(visit.id, Move::of(&visit.waits, position, number), &new_waits)?;
                trials.push(Trial { arrival, effect });
            }
        }
        Ok(trials)
    }

    /// Notes what the last move has shown, whether or not the search goes on from where it has led.
    fn arrive(&mut self, from: StateId, via: Move, new_waits: &[Wait]) -> Result<Arrival, Halt> {
        let mut is_takeover = false;
        for site in self.world.sites_of(DiagnosticKind::Entered) {
            self.terrain.entered[self.world.atlas.site_number(site)] = true;
            is_takeover |= self.world.atlas.node(site).takes_over();
        }
        pile_ups::check_for_runaway(self, from, via, new_waits)?;
        if self.note_meetings(from, via) && self.limits.reduce {
            return Err(Halt::Misled);
        }
        let key = self.world.key(Grain::Coarse, &[]);
        let marking = self.space.find(key).is_none().then(|| Marking::of(self.world));
        Ok(Arrival { via, key, is_takeover, news: marking.map(|marking| (self.world.leave(), marking)) })
    }

    fn admit(
        &mut self,
        from: StateId,
        Arrival { via, key, is_takeover, news }: Arrival,
        is_drastic: bool,
    ) -> Result<(), Halt> {
        let to = match (self.space.find(key), news) {
            (Some(known), _) => known,
            (None, Some((moment, marking))) if self.limits.states_seen < self.limits.max_states => {
                self.limits.states_seen += 1;
                let id = self.space.add(key, Seen::new(from, via, marking));
                pile_ups::check_for_growth(self, id, &moment)?;
                self.queue.push_back((id, moment));
                id
            }
            (None, _) => return Err(Halt::OutOfBudget),
        };
        self.space.edges.push(Edge { from, to, via, is_drastic, is_takeover });
        Ok(())
    }

    /// Code has had its choices checked by the compiler.
    fn note_bare_split(&mut self, id: StateId, wait: &Wait) {
        let (site, graph) = (wait.site(), self.world.atlas.graph(wait.work.graph));
        let is_split = wait.nature == Nature::Question
            && !graph.is_authored()
            && matches!(self.world.prompt(wait), Some(Prompt::Question(Asked::Flows)));
        if is_split && Branches::lack_a_default(graph, site.node) && self.bare_splits.iter().all(|(it, _)| *it != site)
        {
            self.bare_splits.push((site, id));
        }
    }
}
