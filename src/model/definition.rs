//! A process and the scopes inside it.

use std::mem::take;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Defect, Element, Flow, Formula, is_default};
use crate::limits::{self, ELEMENT_EVENTS};
use crate::{Error, ErrorCode};

/// The version of the JSON form.
pub const FORMAT: u32 = 1;

/// One process, or the body of one subprocess, with everything inside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Definition {
    /// The version of this document's form.
    pub format: u32,
    /// The SHA-256 that `to_json` wrote. A document that carries one must still match it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// The id of the process or subprocess.
    pub id: String,
    /// Its label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its line in the source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Whether the file marks it `isExecutable`. It runs either way, but one that is not is analysed as a drawing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub executable: bool,
    /// Only a process written as code has one, and only there do policies apply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
    /// Its own scope, then every subprocess body, depth first. The list is flat so that nothing has to recurse.
    pub scopes: Vec<Scope>,
}

/// The flow nodes and sequence flows that stand directly in one process or subprocess.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Scope {
    /// What it is the body of.
    pub kind: ScopeKind,
    /// The flow nodes, in document order.
    pub elements: Vec<Element>,
    /// The sequence flows. Those that share a source are in the order in which they are tried.
    pub flows: Vec<Flow>,
    /// The names of the data objects and properties that it declares.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub data: Vec<String>,
    /// The settings of an ad-hoc subprocess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ad_hoc: Option<AdHoc>,
    /// What the source said of the scope as a whole that this form cannot hold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defects: Vec<Defect>,
}

/// What a [`Scope`] is the body of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "BPMN's own names")]
pub enum ScopeKind {
    #[default]
    Process,
    SubProcess,
    EventSubProcess,
    Transaction,
    AdHocSubProcess,
}

/// The settings of an ad-hoc subprocess.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct AdHoc {
    /// Only one inner activity runs at a time.
    #[serde(skip_serializing_if = "is_default")]
    pub sequential: bool,
    /// Gives the ids of the inner activities that start with the subprocess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active_elements: Option<Formula>,
    /// Ends the subprocess. It is tested each time an inner activity completes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completion_condition: Option<Formula>,
    /// Running activities may finish once the condition holds: BPMN's `cancelRemainingInstances="false"`.
    #[serde(skip_serializing_if = "is_default")]
    pub awaits_remaining: bool,
}

impl Definition {
    /// Reads the JSON form.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        Ok(Self::read(json)?.0)
    }

    /// Likewise, and gives the fingerprint that it has been checked against, if it stated one.
    pub(crate) fn read(json: &str) -> Result<(Self, Option<String>), Error> {
        if json.len() > limits::FILE_BYTES {
            return Err(Error::new(ErrorCode::LimitExceeded, "The definition is past the limit of 64 MiB."));
        }
        let mut definition: Self = serde_json::from_str(json).map_err(|cause| damaged(&cause.to_string()))?;
        definition.check_shape()?;
        let stated = definition.fingerprint.take();
        if stated.as_ref().is_some_and(|stated| *stated != definition.digest()) {
            return Err(damaged("it does not match its fingerprint. If you edited it, remove the fingerprint"));
        }
        Ok((definition, stated))
    }

    /// Writes the JSON form, with its fingerprint.
    pub fn to_json(&self) -> String {
        self.clone().signed().written()
    }

    /// The definition with its fingerprint filled in.
    #[must_use]
    pub(crate) fn signed(mut self) -> Self {
        Self { fingerprint: Some(self.digest()), ..self }
    }

    /// The SHA-256, in hex, of the JSON form without labels, lines and `executable`: of all that decides a run.
    pub fn fingerprint(&self) -> String {
        self.clone().digest()
    }

    /// The body of the subprocess `element`, as a definition of its own.
    pub fn nested(&self, element: &Element) -> Option<Self> {
        let first = element.body?;
        let mut scopes = self.scopes.get(self.subtree(first as usize))?.to_vec();
        for inner in scopes.iter_mut().flat_map(|scope| &mut scope.elements) {
            inner.body = inner.body.map(|body| body.saturating_sub(first));
        }
        let Element { id, name, line, .. } = element;
        let (id, name) = (id.clone(), name.clone());
        Some(Self {
            format: self.format,
            fingerprint: None,
            id,
            name,
            line: *line,
            executable: self.executable,
            revision: self.revision,
            scopes,
        })
    }

    /// Checks what every other layer relies on: the scopes form one tree, depth first, within the limits.
    pub fn check_shape(&self) -> Result<(), Error> {
        if self.format != FORMAT {
            return Err(damaged(&format!("its format is {}, and this release reads format {FORMAT}", self.format)));
        }
        let past = |limit: String| Error::new(ErrorCode::LimitExceeded, format!("The definition is past {limit}."));
        if self.scopes.iter().map(|scope| scope.elements.len() + scope.flows.len()).sum::<usize>()
            > limits::FILE_ELEMENTS
        {
            return Err(past(format!("the limit of {} elements", limits::FILE_ELEMENTS)));
        }
        let mut pending = vec![(0, 0)];
        let mut expected = 0;
        while let Some((index, depth)) = pending.pop() {
            let scope = self.scopes.get(index).filter(|_| index == expected);
            let scope = scope.ok_or_else(|| damaged("its scopes are not listed depth first"))?;
            if depth > limits::FILE_DEPTH {
                return Err(past(format!("the limit of {} nested subprocesses", limits::FILE_DEPTH)));
            }
            if let Some(Element { id, line, .. }) = scope.elements.iter().find(|it| it.events.len() > ELEMENT_EVENTS) {
                let limit = format!("the limit of {ELEMENT_EVENTS} event definitions on one element");
                return Err(past(limit).at_element(id, *line));
            }
            pending.extend(scope.bodies().rev().map(|body| (body, depth + 1)));
            expected += 1;
        }
        if expected < self.scopes.len() {
            return Err(damaged("it has a scope that is the body of no subprocess"));
        }
        Ok(())
    }

    /// The fingerprint, with what it leaves out set aside for the while. A copy would cost more than the hash.
    fn digest(&mut self) -> String {
        let (format, id, revision, scopes) = (self.format, self.id.clone(), self.revision, take(&mut self.scopes));
        let mut bare = Self { format, id, revision, scopes, ..Self::default() };
        let labels: Vec<_> = bare.labels().map(|(name, line)| (name.take(), line.take())).collect();
        let digest = crate::json::digest(&bare.written());
        bare.labels().zip(labels).for_each(|((name, line), label)| (*name, *line) = label);
        self.scopes = bare.scopes;
        digest
    }

    fn labels(&mut self) -> impl Iterator<Item = (&mut Option<String>, &mut Option<u32>)> {
        self.scopes.iter_mut().flat_map(|Scope { elements, flows, .. }| {
            let of_flows = flows.iter_mut().map(|it| (&mut it.name, &mut it.line));
            elements.iter_mut().map(|it| (&mut it.name, &mut it.line)).chain(of_flows)
        })
    }

    fn subtree(&self, first: usize) -> Range<usize> {
        let mut last = first;
        while let Some(inner) = self.scopes.get(last).and_then(|scope| scope.bodies().next_back()).filter(|&i| i > last)
        {
            last = inner;
        }
        first..last + 1
    }

    fn written(&self) -> String {
        crate::json::write(self)
    }
}

impl Scope {
    /// The positions in [`Definition::scopes`] of the subprocess bodies directly inside.
    pub(crate) fn bodies(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.elements.iter().filter_map(|element| element.body).map(|body| body as usize)
    }
}

fn damaged(reason: &str) -> Error {
    Error::new(ErrorCode::InvalidDefinition, format!("This is not a Tokenway definition: {reason}."))
}
