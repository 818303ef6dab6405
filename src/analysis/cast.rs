//! Which processes run together, and the ways in which they can begin.
//!
//! Pools that message flows join are one cast, and so is a process with those that it starts or calls. Each member
//! that something outside the model can start is started once.

use super::wiring::Wiring;
use crate::graph::{Direction, NodeId, Paths};
use crate::instance::{Library, ProcessId};
use crate::model::ElementType;

#[derive(Debug)]
pub(super) struct Cast {
    /// Those that stand on their own, in the order loaded.
    pub leads: Vec<ProcessId>,
    /// The leads, and all that they call.
    pub members: Vec<ProcessId>,
    pub starters: Vec<Starter>,
}

#[derive(Debug)]
pub(super) struct Starter {
    pub process: ProcessId,
    /// Where it may start. None if it has no start event.
    pub starts: Vec<NodeId>,
}

/// A process, and where it starts if it has a start event. An opening has one for each starter.
pub(super) type Entrance = (ProcessId, Option<NodeId>);

const NOWHERE: u64 = u64::MAX;

impl Cast {
    /// Every process is a member of at least one. `wanted` is a lead, even if another process calls it.
    pub fn all_of(library: &Library, wiring: &Wiring, wanted: Option<ProcessId>) -> Vec<Self> {
        let calls = paths_of(library, wiring.calls.iter().copied());
        let families = families_of(library, &calls, wanted);
        let leads_of = |process: ProcessId| {
            families.iter().filter(move |(_, family)| family[process.0 as usize]).map(|&(lead, _)| lead)
        };
        let pairs = wiring.links.iter().flat_map(|&(from, to)| {
            leads_of(from).flat_map(move |one| leads_of(to).flat_map(move |other| [(one, other), (other, one)]))
        });
        let partners = paths_of(library, pairs);
        let (mut casts, mut is_cast) = (Vec::new(), vec![false; calls.successors.len()]);
        for &(first, _) in &families {
            if !is_cast[first.0 as usize] {
                let leads = reached(library, &partners, &[first]);
                leads.iter().for_each(|lead| is_cast[lead.0 as usize] = true);
                casts.push(Self::new(library, wiring, reached(library, &calls, &leads), leads));
            }
        }
        casts.retain(|cast| wanted.is_none_or(|process| cast.leads.contains(&process)));
        casts
    }

    /// The number of ways to begin.
    pub fn openings(&self) -> usize {
        self.starters.iter().fold(1, |count, starter| count.saturating_mul(starter.starts.len().max(1)))
    }

    /// Where each process starts in one of them.
    pub fn opening(&self, mut number: usize) -> impl Iterator<Item = Entrance> {
        self.starters.iter().map(move |Starter { process, starts }| {
            let position = number % starts.len().max(1);
            number /= starts.len().max(1);
            (*process, starts.get(position).copied())
        })
    }

    fn new(library: &Library, wiring: &Wiring, members: Vec<ProcessId>, leads: Vec<ProcessId>) -> Self {
        let starter = |&process: &ProcessId| {
            let mut starts = starts_of(library, process);
            let has_starts = !starts.is_empty();
            starts.retain(|&start| !is_started_inside(library, wiring, process, start));
            (!has_starts || !starts.is_empty()).then_some(Starter { process, starts })
        };
        let mut starters: Vec<_> = leads.iter().filter_map(starter).collect();
        if starters.is_empty() {
            starters.push(Starter { process: leads[0], starts: starts_of(library, leads[0]) });
        }
        Self { leads, members, starters }
    }
}

fn paths_of(library: &Library, pairs: impl Iterator<Item = (ProcessId, ProcessId)>) -> Paths<u64> {
    let mut successors = vec![Vec::new(); library.processes().count()];
    pairs.for_each(|(from, to)| successors[from.0 as usize].push(to.0.into()));
    Paths::of(successors)
}

fn reached(library: &Library, paths: &Paths<u64>, from: &[ProcessId]) -> Vec<ProcessId> {
    let is_reached = paths.walk(from.iter().map(|process| process.0.into()).collect(), NOWHERE, Direction::Forward);
    library.processes().filter(|process| is_reached[process.0 as usize]).collect()
}

/// Each lead, with whether it calls each process. Of processes that only call each other, the first is a lead.
fn families_of(library: &Library, calls: &Paths<u64>, wanted: Option<ProcessId>) -> Vec<(ProcessId, Vec<bool>)> {
    let stands_alone = |process: &ProcessId| {
        calls.predecessors[process.0 as usize].is_empty()
            || !library.root(*process).starts.triggered.is_empty()
            || wanted == Some(*process)
    };
    let family = |lead: ProcessId| (lead, calls.walk(vec![lead.0.into()], NOWHERE, Direction::Forward));
    let mut families: Vec<_> = library.processes().filter(stands_alone).map(family).collect();
    for process in library.processes().filter(|process| !stands_alone(process)) {
        if !families.iter().any(|(_, family)| family[process.0 as usize]) {
            families.push(family(process));
        }
    }
    families
}

fn starts_of(library: &Library, process: ProcessId) -> Vec<NodeId> {
    let graph = library.root(process);
    let is_start = |node: &NodeId| {
        graph.element(*node).is_some_and(|element| element.element_type == ElementType::StartEvent)
            || graph.start_listeners().iter().any(|listener| listener.node == *node)
    };
    graph.nodes().map(|(node, _)| node).filter(is_start).collect()
}

fn is_started_inside(library: &Library, wiring: &Wiring, process: ProcessId, start: NodeId) -> bool {
    let graph = library.root(process);
    let mut listeners = graph.start_listeners().iter().filter(|listener| listener.node == start);
    graph.element(start).is_some_and(|element| element.events.len() <= 1 && wiring.has_flow_to(process, &element.id))
        || listeners.next().is_some_and(|only| listeners.next().is_none() && wiring.is_started_by_name(process, only))
}
