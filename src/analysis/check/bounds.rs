//! What a model may repeat as often as it likes, and how often a check lets it. `docs/analysis.md` lists the same.

use super::pile_ups::Marking;
use super::terrain::{Terrain, is_sideline};
use crate::analysis::atlas::Site;
use crate::analysis::wiring::Origin;
use crate::analysis::world::{Wait, World};
use crate::graph::Guard;
use crate::interpreter::DiagnosticKind;

/// Of one listener that does not interrupt, each time that it is armed.
const FIRINGS: u32 = 2;
/// Likewise where the run would otherwise be stuck. One with no count of its own comes back to a state that was seen.
pub(super) const FIRINGS_WHEN_STUCK: u32 = 100;
/// Of a multi-instance activity whose count comes from data, and of one whose count is a constant.
pub(super) const OPEN_MEMBERS: [u32; 3] = [1, 2, 0];
pub(super) const FIXED_MEMBERS: u32 = 3;
/// Likewise if it [talks](crate::analysis::atlas::Atlas::talks), since the other side may be counting.
pub(super) const TALKING_MEMBERS: u32 = 100;
/// Of a loop that has a maximum. One that has none comes back to a state that was seen.
pub(super) const PASSES: u32 = 3;
pub(super) const ACTIVE_IN_AD_HOC: usize = 2;
/// Instances of one process that run at once, messages that wait for one catch, and calls of a process inside itself.
const COPIES: usize = 3;
/// Instances of a process that starts itself. Each multiplies the states, and two are enough to show how they meet.
const SELF_STARTED: usize = 2;

/// Whether `wait` is a listener that could fire again, but has fired often enough.
pub(super) fn has_fired_enough(world: &World, wait: &Wait, is_stuck: bool) -> bool {
    let most = if is_stuck { FIRINGS_WHEN_STUCK } else { FIRINGS };
    wait.nature.repeats()
        && wait.nature.origin() != Origin::Inside
        && !(is_stuck && wait.nature.is_endless())
        && world.state_around(wait).is_some_and(|state| state.firings(wait.work.token) >= most)
}

/// Whether the activity at `site` could have more members, passes or activities at once than are tried.
pub(super) fn is_tried_in_part(world: &World, site: Site) -> bool {
    let node = world.atlas.node(site);
    let has_open_count = node.multi_instance().is_some_and(|settings| settings.members.is_none());
    has_open_count && world.fixed_members(site).is_none_or(|count| count > TALKING_MEMBERS)
        || node.standard_loop().is_some_and(|it| matches!(it.condition, Guard::Open) && it.maximum > Some(PASSES))
        || world.atlas.inside(site).is_some_and(|body| world.atlas.graph(body).ad_hoc.is_some())
}

/// Whether the last move, made from a state with the tokens `before`, has gone past a bound.
pub(super) fn is_exceeded(world: &World, terrain: &Terrain, before: &Marking, new_waits: &[Wait]) -> bool {
    crowds_a_sideline(world, terrain, before)
        || has_copies(world.letters().collect())
        || has_too_many_instances(world)
        || new_waits.iter().any(|wait| is_deep_in_recursion(world, wait))
}

/// In a loop a listener is armed again and again, so it must also wait while two tokens stand in one place after it.
/// Those may be another's that never move on, so one that has not fired in any run yet is let through.
fn crowds_a_sideline(world: &World, terrain: &Terrain, before: &Marking) -> bool {
    let mut fired = world
        .sites_of(DiagnosticKind::Entered)
        .filter(|&site| is_sideline(&world.atlas, site) && terrain.entered[world.atlas.site_number(site)]);
    let is_fed_by = |listener: Site, crowd: Site| {
        let shape = terrain.shape(listener.graph);
        crowd == listener
            || crowd.graph == listener.graph
                && shape.rank(crowd.node) > shape.rank(listener.node)
                && shape.downstream(listener.node)[crowd.node.index()]
    };
    let crowds = || before.crowds(FIRINGS as usize).map(|place| place.last_node(&world.atlas));
    crowds().next().is_some() && fired.any(|listener| crowds().any(|crowd| is_fed_by(listener, crowd)))
}

fn has_too_many_instances(world: &World) -> bool {
    if world.instance_count() <= SELF_STARTED {
        return false;
    }
    let running = world.instances().filter(|(_, instance)| !instance.status().has_ended());
    let processes: Vec<_> = running.map(|(_, instance)| instance.process(world.library())).collect();
    processes.iter().any(|&process| {
        let most = if world.atlas.wiring.links.contains(&(process, process)) { SELF_STARTED } else { COPIES };
        processes.iter().filter(|&&other| other == process).count() > most
    })
}

fn has_copies<T: PartialEq>(items: Vec<T>) -> bool {
    items.len() > COPIES && items.iter().any(|item| items.iter().filter(|&other| other == item).count() > COPIES)
}

fn is_deep_in_recursion(world: &World, wait: &Wait) -> bool {
    !world.atlas.wiring.calls.is_empty()
        && world.ancestry(wait).filter(|work| work.graph == wait.work.graph).count() > COPIES
}
