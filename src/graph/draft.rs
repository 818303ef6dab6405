//! A graph that may still be refused.

use std::sync::{Arc, OnceLock};

use super::compile::{Report, compile};
use super::{Binding, Capabilities, Graph, Source};
use crate::limits::COMPILED_BYTES;
use crate::model::Definition;
use crate::{Error, ErrorCode, Finding, Severity};

/// What to do where a model leaves something open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Refuse it.
    #[default]
    Strict,
    /// Ask the host, as decision work, and play on past what Tokenway cannot honour.
    Sketch,
    /// As a sketch, with all data and all times left open too. Nothing sets a variable, and no timer is ever due.
    SketchAll,
}

impl Mode {
    /// Whether anything is asked of the host that would otherwise be refused.
    pub(crate) fn is_sketch(self) -> bool {
        self != Self::Strict
    }
}

/// A definition that has been through every check, with all that they found.
#[derive(Debug)]
pub(crate) struct Draft {
    /// In the order of the definition's scopes, of which there is at least one.
    graphs: Vec<Arc<Graph>>,
    report: Report,
}

impl Draft {
    /// Checks `definition` and every scope inside it. This fails only if it is malformed or past a limit.
    pub fn new(definition: impl Into<Arc<Definition>>, capabilities: Capabilities, mode: Mode) -> Result<Self, Error> {
        Self::within(definition.into(), capabilities, mode, &mut { COMPILED_BYTES })
    }

    /// Likewise, for the processes of one file, which take their compiled bytes from one `room`.
    pub fn within(
        definition: Arc<Definition>,
        capabilities: Capabilities,
        mode: Mode,
        room: &mut usize,
    ) -> Result<Self, Error> {
        definition.check_shape()?;
        let source = Arc::new(Source { definition, fingerprint: OnceLock::new(), capabilities, mode });
        let mut report = Report::new(mode, *room);
        let Some((graphs, left)) = compile(&source, &mut report).zip(report.room) else {
            let limit = COMPILED_BYTES >> 20;
            let message = format!("The file is past the limit of {limit} MiB for compiled expressions and findings.");
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        };
        *room = left;
        Ok(Self { graphs, report })
    }

    /// Spares it working out a fingerprint that the definition has just been checked against.
    pub(crate) fn with_fingerprint(self, fingerprint: Option<String>) -> Self {
        if let Some(fingerprint) = fingerprint {
            self.graphs[0].source.fingerprint.get_or_init(|| fingerprint);
        }
        self
    }

    /// The definition that was checked.
    pub fn definition(&self) -> &Arc<Definition> {
        self.graphs[0].definition()
    }

    /// Its fingerprint.
    pub fn fingerprint(&self) -> &str {
        self.graphs[0].fingerprint()
    }

    /// Everything that the checks found, by line.
    pub fn findings(&self) -> &[Finding] {
        &self.report.findings
    }

    /// The work that the outermost scope can start.
    pub fn bindings(&self) -> &[Binding] {
        self.graphs[0].bindings()
    }

    /// The capabilities that a host needs for every scope of the definition.
    pub fn requirements(&self) -> Capabilities {
        self.report.needs.iter().fold(Capabilities::NONE, |set, need| set.with(need.capability))
    }

    /// The graph, unless the definition has errors or needs a capability that was not declared.
    pub fn build(&self) -> Result<Arc<Graph>, Error> {
        let errors = self.findings().iter().filter(|finding| finding.severity == Severity::Error);
        self.refuse(ErrorCode::InvalidModel, "cannot run", errors.cloned().collect())?;
        let missing = self.report.needs.iter().filter(|need| !self.graphs[0].capabilities().has(need.capability));
        let missing = missing.map(|need| need.finding(&self.graphs[need.scope])).collect();
        self.refuse(ErrorCode::MissingCapability, "needs capabilities that the host did not declare", missing)?;
        Ok(self.graphs[0].clone())
    }

    /// Like [`build`](Self::build), for a host that lists the work it will carry out: each binding exactly once.
    pub fn build_with<'a>(&self, binding_refs: impl IntoIterator<Item = &'a str>) -> Result<Arc<Graph>, Error> {
        let graph = self.build()?;
        let mut problems = Vec::new();
        let mut report = |code: &str, binding: Option<&Binding>, message| {
            let (id, line) = binding.map_or((graph.id(), None), |it| (&it.element_id, graph.line_of(it.node)));
            problems.push(Finding::new(Severity::Error, code, id, line, message));
        };
        let mut supplied = vec![false; graph.bindings().len()];
        for name in binding_refs {
            match graph.find_binding(name) {
                None => report("unknown-binding", None, format!("No element binds {name:?}.")),
                Some(id) if std::mem::replace(&mut supplied[id.index()], true) => {
                    report("duplicate-binding", Some(graph.binding(id)), format!("{name:?} is supplied twice."));
                }
                Some(_) => {}
            }
        }
        for (binding, _) in graph.bindings().iter().zip(supplied).filter(|(_, supplied)| !supplied) {
            report("missing-binding", Some(binding), format!("{:?} is not supplied.", binding.binding_ref));
        }
        self.refuse(ErrorCode::InvalidBoundWork, "needs one entry of bound work for each binding", problems)?;
        Ok(graph)
    }

    /// The graph of every scope. None may be run unless [`build`](Self::build) succeeds.
    pub(crate) fn scopes(&self) -> &[Arc<Graph>] {
        &self.graphs
    }

    fn refuse(&self, code: ErrorCode, complaint: &str, findings: Vec<Finding>) -> Result<(), Error> {
        if findings.is_empty() {
            return Ok(());
        }
        Err(Error::listing(code, &format!("The process {:?} {complaint}", self.graphs[0].id()), findings))
    }
}
