//! What has happened in an instance. It is kept as positions, and given names only when someone reads it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::library::GraphId;
use super::trace_event::{HostEvent, StepEvent, TraceDetail, TraceEvent};
use super::{Instance, Library, WorkId};
use crate::graph::NodeId;
use crate::interpreter::{Diagnostic, Log};
use crate::limits::TRACE_EVENTS;
use crate::time::Instant;

/// How much an instance records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tracing {
    /// Nothing.
    Off,
    /// Every step.
    #[default]
    Steps,
    /// Every step, and every call of the interpreter with its answer.
    Port,
}

/// Absent when tracing is off.
#[derive(Clone, Debug)]
pub(super) struct Trace(Option<Box<Records>>);

/// Steps are nearly all of a trace, and many in a row share a place, so they are kept apart and as small as they come.
#[derive(Clone, Debug, Default)]
struct Records {
    shows_port: bool,
    steps: Vec<Diagnostic>,
    /// Each with its position in the whole trace.
    notes: Vec<Note>,
    /// Each with the position of its first event.
    places: Vec<(u32, Place)>,
}

type Note = (u32, NodeId, Box<HostEvent>);

/// Where and when something happens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub graph: GraphId,
    pub scope: WorkId,
    pub now: Instant,
}

/// A stretch of a trace that has all happened at one time, packed for storing.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedTrace(Log, Vec<Note>, Vec<(u32, GraphId, WorkId)>);

/// All of a trace, packed likewise, with the time of each place in milliseconds.
#[derive(Serialize, Deserialize)]
pub(crate) struct WholeTrace<'a>(Log, Cow<'a, [Note]>, Vec<(u32, GraphId, WorkId, i64)>);

impl SavedTrace {
    pub fn len(&self) -> usize {
        self.0.len() + self.1.len()
    }

    /// Hands each event at the `wanted` positions to `read`. `None` if the trace does not fit `library`.
    pub fn read(
        self,
        library: &Library,
        now: Instant,
        wanted: std::ops::Range<usize>,
        read: &mut dyn FnMut(TraceEvent),
    ) -> Option<()> {
        let Self(steps, notes, places) = self;
        let places = places.into_iter().map(|(first, graph, scope)| (first, Place { graph, scope, now })).collect();
        let records = Records { shows_port: false, steps: steps.records().collect::<Option<_>>()?, notes, places };
        (wanted.start..wanted.end.min(records.len()))
            .try_for_each(|position| records.event(library, position as u32).map(&mut *read))
    }
}

impl Trace {
    pub fn new(tracing: Tracing) -> Self {
        let records = || Box::new(Records { shows_port: tracing == Tracing::Port, ..Records::default() });
        Self((tracing != Tracing::Off).then(records))
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub fn shows_port(&self) -> bool {
        self.0.as_ref().is_some_and(|records| records.shows_port)
    }

    pub fn steps(&mut self, place: Place, diagnostics: &[Diagnostic]) {
        if let Some(records) = &mut self.0 {
            let room = records.room_at(place);
            records.steps.extend_from_slice(&diagnostics[..room.min(diagnostics.len())]);
            if room < diagnostics.len() {
                records.truncate();
            }
        }
    }

    pub fn note(&mut self, place: Place, node: NodeId, event: HostEvent) {
        if let Some(records) = &mut self.0 {
            match records.room_at(place) {
                0 => records.truncate(),
                _ => records.notes.push((records.len() as u32, node, Box::new(event))),
            }
        }
    }

    /// Gives back the room that a finished trace will not need.
    pub fn close(&mut self) {
        if let Some(records) = &mut self.0 {
            records.steps.shrink_to_fit();
            records.places.shrink_to_fit();
        }
    }
}

impl Records {
    fn len(&self) -> usize {
        self.steps.len() + self.notes.len()
    }

    /// Moves to `place`, and counts the events that still fit before the one that says that no more do.
    fn room_at(&mut self, place: Place) -> usize {
        if self.len() < TRACE_EVENTS && self.places.last().is_none_or(|(_, latest)| *latest != place) {
            self.places.push((self.len() as u32, place));
        }
        (TRACE_EVENTS - 1).saturating_sub(self.len())
    }

    fn truncate(&mut self) {
        if self.len() < TRACE_EVENTS {
            self.notes.push((self.len() as u32, NodeId(u32::MAX), Box::new(HostEvent::TraceTruncated)));
        }
    }

    fn event<'a>(&'a self, library: &'a Library, position: u32) -> Option<TraceEvent<'a>> {
        let (_, place) = *self.places[..self.places.partition_point(|(first, _)| *first <= position)].last()?;
        let graph = library.has_graph(place.graph).then(|| library.graph(place.graph))?;
        let (detail, element, flow) = match self.notes.binary_search_by_key(&position, |(position, ..)| *position) {
            Ok(note) => (TraceDetail::Host(&self.notes[note].2), graph.element(self.notes[note].1), None),
            Err(notes_before) => {
                let step = *self.steps.get((position as usize).checked_sub(notes_before)?)?;
                let element = step.node().and_then(|node| graph.element(node));
                let event = StepEvent {
                    kind: step.kind,
                    element_type: element.map(|it| it.element_type),
                    token_id: step.token.into(),
                };
                (
                    TraceDetail::Step(event),
                    element,
                    step.flow().filter(|&flow| graph.has_flow(flow)).map(|flow| graph.flow(flow)),
                )
            }
        };
        let (element_id, name) = match (flow, element) {
            (Some(flow), _) => (&*flow.id, flow.name.as_deref()),
            (_, Some(element)) => (&*element.id, element.name.as_deref()),
            _ => (&**graph.id(), None),
        };
        Some(TraceEvent {
            detail,
            element_id,
            name,
            process_id: &graph.definition().id,
            scope_id: place.scope,
            at: place.now.to_string(),
        })
    }
}

impl Instance {
    /// The number of events in its trace, which is none when tracing is off.
    pub fn trace_len(&self) -> usize {
        self.trace.0.as_ref().map_or(0, |records| records.len())
    }

    /// What has happened, from the event at position `from` on.
    pub fn trace<'a>(&'a self, library: &'a Library, from: usize) -> impl Iterator<Item = TraceEvent<'a>> {
        (from..self.trace_len()).filter_map(|position| self.trace.0.as_ref()?.event(library, position as u32))
    }

    /// Empties the trace, and hands over each step in it with its scope.
    pub(crate) fn drain_steps(&mut self, take: &mut dyn FnMut(WorkId, GraphId, Diagnostic)) {
        let Some(Records { steps, notes, places, .. }) = self.trace.0.as_deref_mut() else { return };
        let (mut notes, mut places) = (notes.drain(..).peekable(), places.drain(..).peekable());
        let (mut position, mut place) = (0, None);
        for step in steps.drain(..) {
            while notes.next_if(|(at, ..)| *at == position).is_some() {
                position += 1;
            }
            while let Some((_, next)) = places.next_if(|(first, _)| *first <= position) {
                place = Some(next);
            }
            place.iter().for_each(|place| take(place.scope, place.graph, step));
            position += 1;
        }
    }

    pub(crate) fn whole_trace(&self) -> Option<WholeTrace<'_>> {
        let Records { steps, notes, places, .. } = self.trace.0.as_deref()?;
        let places = places.iter().map(|&(first, it)| (first, it.graph, it.scope, it.now.millis())).collect();
        Some(WholeTrace(Log::of(steps), notes.into(), places))
    }

    pub(crate) fn set_whole_trace(&mut self, trace: Option<WholeTrace>) {
        let place = |(first, graph, scope, now)| (first, Place { graph, scope, now: Instant::from_millis(now) });
        self.trace.0 = trace.map(|WholeTrace(steps, notes, places)| {
            let (steps, places) = (steps.records().flatten().collect(), places.into_iter().map(place).collect());
            Box::new(Records { shows_port: false, steps, notes: notes.into_owned(), places })
        });
    }

    /// Takes the trace so far out of the instance, which goes on recording, in pieces of at most `most` events.
    pub(crate) fn take_trace(&mut self, most: usize) -> Vec<SavedTrace> {
        let Some(records) = &mut self.trace.0 else { return Vec::new() };
        let length = records.len() as u32;
        let (mut notes, steps) = (records.notes.drain(..).peekable(), std::mem::take(&mut records.steps));
        let mut rest = &steps[..];
        let places = std::mem::take(&mut records.places);
        let piece = |first: u32| {
            let end = length.min(first + most as u32);
            let own = std::iter::from_fn(|| notes.next_if(|(position, ..)| *position < end));
            let own: Vec<_> = own.map(|(position, node, event)| (position - first, node, event)).collect();
            let log = Log::of(rest.split_off(..(end - first) as usize - own.len()).unwrap_or_default());
            let begun = places.partition_point(|(position, _)| *position <= first).saturating_sub(1);
            let around = places[begun..].iter().take_while(|(position, _)| *position < end);
            SavedTrace(
                log,
                own,
                around.map(|(position, it)| (position.saturating_sub(first), it.graph, it.scope)).collect(),
            )
        };
        (0..length).step_by(most).map(piece).collect()
    }
}
