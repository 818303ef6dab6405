//! Cycles with a higher count than a check tries.
//!
//! A run that is still stuck when the firings stop is stuck for good only if they have begun to change nothing.

use std::collections::HashSet;

use super::bounds::{self, FIRINGS_WHEN_STUCK};
use super::space::{Fate, Space, StateId, traps};
use crate::analysis::atlas::{Atlas, Site};
use crate::analysis::world::{Wait, World};
use crate::collections::Digest;
use crate::interpreter::Grain;

#[derive(Default)]
pub(super) struct LongCycles {
    /// The stuck states in which every cycle was let fire again, whatever their firings so far.
    fired_on: HashSet<Digest>,
    /// The states in which one was not, with its site.
    stopped: Vec<(StateId, Digest, Site)>,
}

impl LongCycles {
    /// Notes the state `id`, which the world is in.
    pub fn note(&mut self, world: &World, id: StateId, waits: &[Wait], is_stuck: bool) {
        let key = || world.key(Grain::Uncounted, &[]);
        match waits.iter().find(|wait| bounds::has_fired_enough(world, wait, true)) {
            Some(cycle) => self.stopped.push((id, key(), cycle.site())),
            None => self.fired_on.extend(is_stuck.then(key)),
        }
    }

    /// Leaves open the fate of the runs that more firings might free, and says why if there are any.
    pub fn reopen(&self, space: &mut Space, atlas: &Atlas) -> Option<String> {
        if self.stopped.is_empty() {
            return None;
        }
        let trapped: HashSet<_> = traps(&space.paths(|_| true)).into_iter().flatten().collect();
        let mut reason = None;
        for &(id, key, cycle) in &self.stopped {
            if trapped.contains(&id) && !self.fired_on.contains(&key) {
                space.states[id as usize].fate = Fate::Open;
                reason.get_or_insert_with(|| {
                    let cycle = atlas.describe(cycle);
                    format!("{cycle} might free a stuck run by firing more than the {FIRINGS_WHEN_STUCK} times tried.")
                });
            }
        }
        reason
    }
}
