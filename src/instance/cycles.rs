//! Which points of fixed cycles an instance has had. A loop that comes back within the instant waits for the next one.

use serde::{Deserialize, Serialize};

use super::Unit;
use super::library::GraphId;
use crate::graph::NodeId;
use crate::time::Instant;

/// The timer events whose cycles had a point at the last instant that any had.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LastPoint {
    at: Instant,
    events: Vec<(GraphId, NodeId)>,
}

impl LastPoint {
    pub fn note(last: &mut Option<Box<Self>>, timer: &Unit, at: Instant) {
        let timer = (timer.graph, timer.node);
        match last {
            Some(last) if last.at == at && last.events.contains(&timer) => {}
            Some(last) if last.at == at => last.events.push(timer),
            _ => *last = Some(Box::new(Self { at, events: vec![timer] })),
        }
    }

    pub fn has_fired(&self, timer: &Unit, at: Instant) -> bool {
        self.at == at && self.events.contains(&(timer.graph, timer.node))
    }
}
