//! The states that a search has seen, and the moves between them.

use std::collections::HashMap;

use super::moves::Move;
use super::pile_ups::Marking;
use crate::collections::Digest;
use crate::graph::Paths;

/// A position among the states, in the order in which they were found.
pub(super) type StateId = u32;

/// Stands for the time before anything has started. Its moves are the openings.
pub(super) const BEFORE: StateId = 0;

pub(super) struct Space {
    pub states: Vec<Seen>,
    pub edges: Vec<Edge>,
    by_key: HashMap<Digest, StateId>,
}

pub(super) struct Seen {
    /// The last move of a shortest way here.
    pub parent: StateId,
    pub via: Move,
    pub marking: Marking,
    pub fate: Fate,
    /// A listener was kept from firing again, and would be let if the run were stuck.
    pub is_hushed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// Its moves have not been tried, or lead past a bound. For all that is known, it can finish.
    Open,
    Finished,
    /// Some of its moves were put off.
    Reduced,
    Expanded,
    /// It has not finished, and only a listener could move it.
    Stalled,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: StateId,
    pub to: StateId,
    pub via: Move,
    /// It ends work whose moves were put off, so it cannot be the way to get round to them.
    pub is_drastic: bool,
    /// An event subprocess interrupts its scope.
    pub is_takeover: bool,
}

impl Seen {
    pub fn new(parent: StateId, via: Move, marking: Marking) -> Self {
        Self { parent, via, marking, fate: Fate::Open, is_hushed: false }
    }
}

impl Space {
    pub fn new() -> Self {
        let before = Seen::new(BEFORE, Move::default(), Marking::default());
        Self { states: vec![before], edges: Vec::new(), by_key: HashMap::new() }
    }

    pub fn find(&self, key: Digest) -> Option<StateId> {
        self.by_key.get(&key).copied()
    }

    pub fn add(&mut self, key: Digest, state: Seen) -> StateId {
        let id = self.states.len() as StateId;
        self.by_key.insert(key, id);
        self.states.push(state);
        id
    }

    pub fn get(&self, id: StateId) -> &Seen {
        &self.states[id as usize]
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        0..self.states.len() as StateId
    }

    /// `id`, and then each state on the way back from it.
    pub fn ancestry(&self, id: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(id), |&id| Some(self.get(id).parent)).take_while(|&id| id != BEFORE)
    }

    /// The moves of the shortest way from `ancestor` to `id`.
    pub fn way(&self, ancestor: StateId, id: StateId) -> Vec<Move> {
        let mut moves: Vec<_> = self.ancestry(id).take_while(|&id| id != ancestor).map(|id| self.get(id).via).collect();
        moves.reverse();
        moves
    }

    /// Without a move back to an earlier state there is no cycle.
    pub fn may_have_cycles(&self) -> bool {
        self.edges.iter().any(|edge| edge.to <= edge.from)
    }

    /// One state of each loop that goes round for ever while other moves are put off.
    pub fn neglectful_states(&self) -> Vec<StateId> {
        let is_reduced = |id: StateId| self.get(id).fate == Fate::Reduced;
        if !self.may_have_cycles() || !self.ids().any(is_reduced) {
            return Vec::new();
        }
        let traps = traps(&self.paths(|edge| !edge.is_drastic));
        traps.iter().filter(|trap| trap.iter().copied().all(is_reduced)).map(|trap| trap[0]).collect()
    }

    /// The states in which a run seems stuck for good, but has a listener that could fire again.
    pub fn hushed_states(&self) -> Vec<StateId> {
        if !self.states.iter().any(|state| state.is_hushed) {
            return Vec::new();
        }
        let mut is_trapped = vec![false; self.states.len()];
        for paths in std::iter::once(self.paths(|_| true)).chain(self.undisturbed_paths()) {
            traps(&paths).into_iter().flatten().for_each(|id| is_trapped[id as usize] = true);
        }
        self.ids().filter(|&id| is_trapped[id as usize] && self.get(id).is_hushed).collect()
    }

    /// For a search that stops early. What a loop has put off, or one more firing, might have ended the run.
    pub fn reopen_unsettled_states(&mut self) {
        for id in [self.neglectful_states(), self.hushed_states()].concat() {
            self.states[id as usize].fate = Fate::Open;
        }
    }

    /// Without the moves in which an event subprocess interrupts its scope, if there are any.
    pub fn undisturbed_paths(&self) -> Option<Paths<u64>> {
        self.edges.iter().any(|edge| edge.is_takeover).then(|| self.paths(|edge| !edge.is_takeover))
    }

    pub fn paths(&self, counts: impl Fn(&Edge) -> bool) -> Paths<u64> {
        let mut successors = vec![Vec::new(); self.states.len()];
        for edge in self.edges.iter().filter(|edge| counts(edge)) {
            successors[edge.from as usize].push(edge.to.into());
        }
        Paths::of(successors)
    }
}

/// The sets of states that a run can never leave and in which it can get from each to each, lowest state first.
pub(super) fn traps(paths: &Paths<u64>) -> Vec<Vec<StateId>> {
    let components = paths.components(&paths.reverse_postorder());
    let mut members = vec![Some(Vec::new()); components.len()];
    for (state, (&component, successors)) in (0..).zip(components.iter().zip(&paths.successors)) {
        let slot = &mut members[component as usize];
        slot.take_if(|_| successors.iter().any(|&next| components[next as usize] != component));
        slot.iter_mut().for_each(|members| members.push(state));
    }
    members.into_iter().flatten().filter(|members| !members.is_empty()).collect()
}
