//! What builds up while a definition is compiled: findings that name their element, needs, and the memory taken.

use crate::graph::{Capability, Graph, Mode, NodeId};
use crate::model::{Definition, Element, Flow};
use crate::{Finding, Severity, headroom};

/// What a finding is taken to cost beside its text.
const FINDING_BYTES: usize = 128;

#[derive(Debug)]
pub(crate) struct Report {
    pub findings: Vec<Finding>,
    pub needs: Vec<Need>,
    /// What is left of the limit on compiled bytes, unless that has been passed.
    pub room: Option<usize>,
    mode: Mode,
}

/// One element's need of one capability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Need {
    pub scope: usize,
    /// One past the last element is the scope itself.
    pub element: usize,
    pub capability: Capability,
}

/// What a finding is about.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub noun: &'static str,
    pub id: &'a str,
    pub line: Option<u32>,
}

impl Report {
    pub fn new(mode: Mode, room: usize) -> Self {
        Self { findings: Vec::new(), needs: Vec::new(), room: Some(room), mode }
    }

    /// Accounts for memory that the limit on elements does not bound. Once this says no, the definition will be refused.
    pub(super) fn afford(&mut self, bytes: usize) -> bool {
        headroom::keep();
        self.room = self.room.and_then(|room| room.checked_sub(bytes));
        self.room.is_some()
    }

    /// The model is malformed: nothing can run it.
    pub(super) fn error(&mut self, subject: Subject, code: &str, predicate: &str) {
        self.add(Severity::Error, subject, code, predicate);
    }

    /// The model cannot run as it stands, but a sketch can play it.
    pub(super) fn gap(&mut self, subject: Subject, code: &str, predicate: &str) {
        let severity = if self.mode.is_sketch() { Severity::Warning } else { Severity::Error };
        self.add(severity, subject, code, predicate);
    }

    pub(super) fn warn(&mut self, subject: Subject, code: &str, predicate: &str) {
        self.add(Severity::Warning, subject, code, predicate);
    }

    pub(super) fn inform(&mut self, subject: Subject, code: &str, predicate: &str) {
        self.add(Severity::Info, subject, code, predicate);
    }

    /// The model, a refusal and its message each hold a copy of a finding.
    fn add(&mut self, severity: Severity, Subject { noun, id, line }: Subject, code: &str, predicate: &str) {
        if self.afford(4 * (FINDING_BYTES + id.len() + predicate.len())) {
            let message = format!("The {noun} {id:?} {}.", predicate.trim_end_matches('.'));
            self.findings.push(Finding::new(severity, code, id, line, message));
        }
    }
}

impl Need {
    /// Its place in document order.
    pub fn rank(&self) -> u64 {
        (self.scope as u64) << 32 | (self.element as u64) << 8 | self.capability as u64
    }

    /// `graph` is that of its scope.
    pub fn finding(&self, graph: &Graph) -> Finding {
        let node = NodeId(self.element as u32);
        let message = format!("{} needs {}.", graph.describe(node), self.capability.name());
        Finding::new(Severity::Error, "missing-capability", graph.id_of(node), graph.line_of(node), message)
    }
}

impl<'a> From<&'a Definition> for Subject<'a> {
    fn from(definition: &'a Definition) -> Self {
        Self { noun: "process", id: &definition.id, line: definition.line }
    }
}

impl<'a> From<&'a Element> for Subject<'a> {
    fn from(element: &'a Element) -> Self {
        Self { noun: element.element_type.noun(), id: &element.id, line: element.line }
    }
}

impl<'a> From<&'a Flow> for Subject<'a> {
    fn from(flow: &'a Flow) -> Self {
        Self { noun: "sequence flow", id: &flow.id, line: flow.line }
    }
}
