//! Files in, checked processes out.

use std::collections::HashMap;
use std::sync::Arc;

use crate::error::quoted_list;
use crate::graph::{Capabilities, Draft, Mode};
use crate::model::Definition;
use crate::{Error, ErrorCode, Finding, Severity, limits, xml};

const SEVERAL: u32 = u32::MAX;

/// The processes of one or more files, which may call each other.
///
/// Reading and validating are separate: a model loads with whatever is wrong in it as [`findings`](Self::findings),
/// and it is whatever would run a process that refuses it.
#[derive(Debug, Default)]
pub struct Model {
    processes: Vec<Process>,
    findings: Vec<Finding>,
    sources: u32,
    /// The position of the process that has each id, or [`SEVERAL`].
    positions: HashMap<Arc<str>, u32>,
}

/// One process of a [`Model`].
#[derive(Debug)]
pub struct Process {
    /// The position of its file among those loaded.
    pub source: u32,
    /// Its graph, checked against every capability.
    pub(crate) draft: Draft,
}

impl Process {
    /// Its canonical definition.
    pub fn definition(&self) -> &Arc<Definition> {
        self.draft.definition()
    }
}

impl Model {
    /// Reads one BPMN file.
    pub fn from_xml(text: &str) -> Result<Self, Error> {
        let mut model = Self::default();
        model.add_xml(text)?;
        Ok(model)
    }

    /// Reads a further BPMN file. It fails only if the text is not BPMN XML, or is past a limit.
    pub fn add_xml(&mut self, text: &str) -> Result<(), Error> {
        let document = xml::read(text)?;
        self.add(document.definitions, document.findings)
    }

    /// Adds a definition, such as one that a host has stored.
    pub fn add_definition(&mut self, definition: Definition) -> Result<(), Error> {
        self.add(vec![definition], Vec::new())
    }

    /// Every process, in the order loaded.
    pub fn processes(&self) -> &[Process] {
        &self.processes
    }

    /// What reading and checking found, by file and line.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The process that has this id. With no id: the only process, or else the only executable one.
    pub fn process(&self, id: Option<&str>) -> Result<&Process, Error> {
        if let Some(process) = id.and_then(|id| self.processes.get(*self.positions.get(id)? as usize)) {
            return Ok(process);
        }
        let fits = |process: &&Process| match id {
            Some(id) => process.definition().id == id,
            None => self.processes.len() == 1 || process.definition().executable,
        };
        let mut fitting = self.processes.iter().filter(fits);
        let (code, complaint) = match (fitting.next(), fitting.next(), id) {
            (Some(process), None, _) => return Ok(process),
            (None, _, _) if self.processes.is_empty() => {
                return Err(Error::new(ErrorCode::NotFound, "The model has no process."));
            }
            (None, _, Some(id)) => (ErrorCode::NotFound, format!("The model has no process {id:?}")),
            (Some(_), _, Some(id)) => {
                (ErrorCode::InvalidModel, format!("The model has several processes with the id {id:?}"))
            }
            (_, _, None) => (ErrorCode::InvalidArgument, "Name the process that you mean".to_owned()),
        };
        let ids = quoted_list(self.processes.iter().map(|process| process.definition().id.as_str()));
        Err(Error::new(code, format!("{complaint}. Its processes are {ids}.")))
    }

    /// The definition of the [`process`](Self::process) that has this id.
    pub fn definition(&self, id: &str) -> Result<&Arc<Definition>, Error> {
        Ok(self.process(Some(id))?.definition())
    }

    fn add(&mut self, definitions: Vec<Definition>, mut findings: Vec<Finding>) -> Result<(), Error> {
        let mut room = limits::COMPILED_BYTES;
        let check = |definition| Draft::within(Arc::new(definition), Capabilities::FULL, Mode::Strict, &mut room);
        for draft in definitions.into_iter().map(check).collect::<Result<Vec<_>, _>>()? {
            let Definition { id, line, .. } = &**draft.definition();
            if self.positions.insert(id.as_str().into(), self.processes.len() as u32).is_some() {
                self.positions.insert(id.as_str().into(), SEVERAL);
                let message = format!("The process {id:?} has the id of another process.");
                findings.push(Finding::new(Severity::Error, "duplicate-id", id, *line, message));
            }
            findings.extend_from_slice(draft.findings());
            self.processes.push(Process { source: self.sources, draft });
        }
        Finding::sort_by_line(&mut findings);
        if self.sources == 1 {
            self.findings.iter_mut().for_each(|finding| finding.source = Some(0));
        }
        let source = (self.sources > 0).then_some(self.sources);
        self.findings.extend(findings.into_iter().map(|finding| Finding { source, ..finding }));
        self.sources += 1;
        Ok(())
    }
}
