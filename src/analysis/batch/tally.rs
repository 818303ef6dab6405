//! What the runs have done, added up.
//!
//! The time spent at an element is the sum of the times at which tokens left it, less those at which they entered.

use std::collections::HashMap;

use serde::Serialize;
use tsify::Tsify;

use crate::analysis::atlas::{Atlas, Site};
use crate::analysis::world::World;
use crate::collections::{Digest, sort_by_number};
use crate::graph::Behavior;
use crate::instance::{GraphId, WorkId};
use crate::interpreter::{Diagnostic, DiagnosticKind};

/// How a run came to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum EndingStatus {
    /// Every instance has run to an end.
    Completed,
    /// An error end event was not caught.
    Failed,
    /// It waits for what never comes.
    Stuck,
    /// It is held by an incident.
    Incident,
}

/// What one move adds to the tally.
#[derive(Default)]
pub(super) struct Footprint {
    visits: Vec<u32>,
    flows: Vec<u32>,
    /// Sites, each with 1 for a token that left or -1 for one that entered.
    stays: Vec<(u32, i8)>,
    /// Where the flow of a process has ended, or what holds up a run that has stopped.
    pub ends: Vec<u32>,
}

pub(super) struct Tally {
    /// By site, by flow and by the number of the work.
    pub visits: Vec<u64>,
    pub flows: Vec<u64>,
    pub replies: Vec<u64>,
    pub millis: Vec<i128>,
    pub endings: Vec<(EndingStatus, Vec<u32>, u32)>,
    endings_by_key: HashMap<Digest, u32>,
    /// Of the runs that have completed or failed.
    pub durations: Vec<u64>,
}

impl Footprint {
    /// That of the last move.
    pub fn of(world: &World) -> Self {
        let mut footprint = Self::default();
        for happening in &world.happenings {
            footprint.note(&world.atlas, happening.graph, happening.step);
            let is_done = happening.step.kind == DiagnosticKind::Completed && happening.scope == WorkId::ROOT;
            let end = happening.site().filter(|&site| is_done && is_an_end(&world.atlas, site));
            footprint.ends.extend(end.map(|site| world.atlas.site_number(site) as u32));
        }
        footprint
    }

    /// That of a run that stops here. The tokens that are left stay no longer.
    pub fn of_stop(world: &World) -> (EndingStatus, Self) {
        let mut footprint = Self::default();
        for (_, _, graph, state) in world.states() {
            state.cancellations().for_each(|step| footprint.note(&world.atlas, graph, step));
        }
        footprint.ends.extend(world.blockages().into_iter().map(|(site, _)| world.atlas.site_number(site) as u32));
        let status = match () {
            () if world.waits().iter().any(|wait| wait.work.has_incident) => EndingStatus::Incident,
            () if !world.has_ended() => EndingStatus::Stuck,
            () if world.has_failed() => EndingStatus::Failed,
            () => EndingStatus::Completed,
        };
        (status, footprint)
    }

    /// A loop counts each of its passes as a visit.
    fn note(&mut self, atlas: &Atlas, graph: GraphId, step: Diagnostic) {
        let Some(node) = step.node() else {
            return self.flows.extend(step.flow().map(|flow| atlas.flow_number(graph, flow) as u32));
        };
        let site = Site { graph, node };
        let number = atlas.site_number(site) as u32;
        match step.kind {
            DiagnosticKind::Entered | DiagnosticKind::Queued => self.stays.push((number, -1)),
            DiagnosticKind::Completed | DiagnosticKind::Cancelled | DiagnosticKind::Dequeued => {
                self.stays.push((number, 1))
            }
            _ => {}
        }
        let counted = if atlas.node(site).repetition().is_some() {
            DiagnosticKind::IterationStarted
        } else {
            DiagnosticKind::Entered
        };
        self.visits.extend((step.kind == counted).then_some(number));
    }
}

/// An end event, anything else that no flow leaves, or an event subprocess that has taken over.
fn is_an_end(atlas: &Atlas, site: Site) -> bool {
    let node = atlas.node(site);
    match node.behavior {
        Behavior::EventSubProcess(_) => node.takes_over(),
        _ => node.outgoing.is_empty() && node.link().is_none() && !atlas.is_handler(site),
    }
}

impl Tally {
    pub fn new(atlas: &Atlas) -> Self {
        Self {
            visits: vec![0; atlas.site_count],
            flows: vec![0; atlas.flow_count],
            replies: vec![0; atlas.work_count()],
            millis: vec![0; atlas.site_count],
            endings: Vec::new(),
            endings_by_key: HashMap::new(),
            durations: Vec::new(),
        }
    }

    /// Adds a move that was made `count` times, at times that add up to `millis`.
    pub fn add(&mut self, footprint: &Footprint, count: u64, millis: i128) {
        footprint.visits.iter().for_each(|&site| self.visits[site as usize] += count);
        footprint.flows.iter().for_each(|&flow| self.flows[flow as usize] += count);
        footprint
            .stays
            .iter()
            .for_each(|&(site, sign)| self.millis[site as usize] += if sign < 0 { -millis } else { millis });
    }

    pub fn end(&mut self, status: EndingStatus, sites: &mut Vec<u32>, millis: i64) {
        sort_by_number(sites, |&site| site.into());
        sites.dedup();
        let key = sites.iter().fold(Digest::default().then(status as u8), |key, &site| key.then(site));
        let position = *self.endings_by_key.entry(key).or_insert(self.endings.len() as u32) as usize;
        if position == self.endings.len() {
            self.endings.push((status, sites.clone(), 0));
        }
        self.endings[position].2 += 1;
        if matches!(status, EndingStatus::Completed | EndingStatus::Failed) {
            self.durations.push(millis as u64);
        }
    }
}
