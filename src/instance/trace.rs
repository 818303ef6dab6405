//! What has happened in an instance. It is kept as positions, and given names only when someone reads it.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::library::GraphId;
use super::{IncidentCode, Instance, Library, Status, WorkId};
use crate::graph::NodeId;
use crate::interpreter::{Diagnostic, DiagnosticKind};
use crate::limits::TRACE_EVENTS;
use crate::model::ElementType;
use crate::time::Instant;

/// One thing that has happened. It holds no values of variables.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TraceEvent<'a> {
    /// What it was.
    #[serde(flatten)]
    #[tsify(type = "(StepEvent | HostEvent)")]
    pub detail: Detail<'a>,
    /// The element or sequence flow, or the process for what concerns the instance as a whole.
    pub element_id: &'a str,
    /// That element's label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
    /// The process that the element stands in, which may be a called one.
    pub process_id: &'a str,
    /// The running scope that it happened in. The root is 0.
    #[tsify(type = "number")]
    pub scope_id: WorkId,
    /// The time on the clock, in ISO 8601.
    pub at: String,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Detail<'a> {
    Step(StepEvent),
    Host(&'a HostEvent),
}

/// A decision of the interpreter.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StepEvent {
    #[serde(rename = "type")]
    pub kind: DiagnosticKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_type: Option<ElementType>,
    /// With the scope, what pairs an `entered` with its `completed` or `cancelled`.
    pub token_id: u64,
}

/// Something that the host has done or been told.
#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum HostEvent {
    InstanceStarted,
    InstanceEnded {
        status: Status,
    },
    VariablesSet {
        #[tsify(type = "string[]")]
        names: Vec<Arc<str>>,
    },
    IncidentRaised {
        code: IncidentCode,
        message: String,
    },
    IncidentResolved,
    /// A message or signal has left. One that no catch took, and that started no process, was not `received`.
    Sent {
        received: bool,
    },
    /// The trace has reached its limit, and records nothing further. The instance runs on.
    TraceTruncated,
}

/// Absent when tracing is off.
#[derive(Debug)]
pub(super) struct Trace(Option<Box<Records>>);

#[derive(Debug, Default)]
struct Records {
    records: Vec<Record>,
    /// Each time on the clock, with the position of its first record.
    times: Vec<(usize, Instant)>,
}

#[derive(Debug)]
struct Record {
    graph: GraphId,
    scope: WorkId,
    event: Event,
}

#[derive(Debug)]
enum Event {
    Step(Diagnostic),
    Host(NodeId, Box<HostEvent>),
}

/// Where and when something happens.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub graph: GraphId,
    pub scope: WorkId,
    pub now: Instant,
}

impl Trace {
    pub fn new(is_on: bool) -> Self {
        Self(is_on.then(Box::default))
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub fn steps(&mut self, place: Place, diagnostics: &[Diagnostic]) {
        if let Some(records) = &mut self.0 {
            diagnostics.iter().for_each(|&diagnostic| records.push(place, Event::Step(diagnostic)));
        }
    }

    pub fn note(&mut self, place: Place, node: NodeId, event: impl FnOnce() -> HostEvent) {
        if let Some(records) = &mut self.0 {
            records.push(place, Event::Host(node, Box::new(event())));
        }
    }
}

impl Records {
    fn push(&mut self, Place { graph, scope, now }: Place, event: Event) {
        let event = match TRACE_EVENTS - self.records.len() {
            0 => return,
            1 => Event::Host(NodeId(u32::MAX), Box::new(HostEvent::TraceTruncated)),
            _ => event,
        };
        if self.times.last().is_none_or(|(_, latest)| *latest != now) {
            self.times.push((self.records.len(), now));
        }
        self.records.push(Record { graph, scope, event });
    }
}

impl Instance {
    /// What has happened, from the event at position `from` on. It is empty when tracing is off.
    pub fn trace<'a>(&'a self, library: &'a Library, from: usize) -> impl Iterator<Item = TraceEvent<'a>> {
        self.trace.0.iter().flat_map(move |trace| {
            let Records { records, times } = &**trace;
            (from..).zip(records.get(from..).unwrap_or_default()).map(move |(position, record)| {
                let (_, at) = times[times.partition_point(|(first, _)| *first <= position) - 1];
                record.spell_out(library, at)
            })
        })
    }
}

impl Record {
    fn spell_out<'a>(&'a self, library: &'a Library, at: Instant) -> TraceEvent<'a> {
        let graph = library.graph(self.graph);
        let (node, flow) = match &self.event {
            Event::Step(diagnostic) => (diagnostic.node(), diagnostic.flow().map(|flow| graph.flow(flow))),
            Event::Host(node, _) => (Some(*node), None),
        };
        let element = node.and_then(|node| graph.element(node));
        let detail = match &self.event {
            Event::Host(_, event) => Detail::Host(event),
            Event::Step(it) => Detail::Step(StepEvent {
                kind: it.kind,
                element_type: element.map(|it| it.element_type),
                token_id: it.token.into(),
            }),
        };
        let (element_id, name) = match (flow, element) {
            (Some(flow), _) => (&*flow.id, flow.name.as_deref()),
            (_, Some(element)) => (&*element.id, element.name.as_deref()),
            _ => (&**graph.id(), None),
        };
        TraceEvent {
            detail,
            element_id,
            name,
            process_id: &graph.definition().id,
            scope_id: self.scope,
            at: at.to_string(),
        }
    }
}
