//! The walk over every process and the subprocesses inside it, which lays the scopes out flat and depth first.

use std::collections::HashMap;

use super::{
    amendments, audit, data, element,
    index::Index,
    past_limit,
    reader::Reader,
    report::{RECORD_BYTES, Report},
    tag::{self, Tag},
};
use crate::{
    Error, Severity, headroom, limits,
    model::{Definition, Element, ElementType, FORMAT, Mapping, Scope},
};

/// Where a scope is among the definitions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScopePlace {
    pub process: usize,
    pub scope: usize,
}

/// Where a flow node is among the definitions, and in the file.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub scope: ScopePlace,
    pub position: usize,
    pub tag: Tag<'a>,
}

/// A sequence flow that waits until all the flow nodes are known.
pub struct DeclaredFlow<'a> {
    pub id: String,
    pub tag: Tag<'a>,
    pub scope: ScopePlace,
}

/// The definitions of a file, while nothing yet connects their flow nodes.
#[derive(Default)]
pub struct Processes<'a> {
    pub definitions: Vec<Definition>,
    pub flows: Vec<DeclaredFlow<'a>>,
    /// The flow nodes that have amendments.
    pub amended: Vec<Place<'a>>,
    /// Each flow node by id, both within its process and within the file: pools that were copied may share ids.
    places: HashMap<(Option<usize>, &'a str), Place<'a>>,
    element_count: usize,
    generated_ids: usize,
}

impl<'a> Processes<'a> {
    pub fn read(index: &Index<'a>, report: &mut Report<'a>) -> Result<Self, Error> {
        let mut processes = Self::default();
        for process in index.root.all("process") {
            if !report.afford(2 * RECORD_BYTES) {
                break;
            }
            let (definition, initial_values) = processes.read_process(process, index, report);
            processes.definitions.push(definition);
            processes.read_contents(process, index, report)?;
            let root = processes.scope(ScopePlace { process: processes.definitions.len() - 1, scope: 0 });
            let bytes = initial_values.iter().map(|it| RECORD_BYTES + it.source.len()).sum();
            for start in root.elements.iter_mut().filter(|element| element.element_type == ElementType::StartEvent) {
                if report.afford(bytes) {
                    start.sets.extend_from_slice(&initial_values);
                }
            }
        }
        if processes.definitions.is_empty() {
            report.warn("no-process", index.root, "has no process, so there is nothing to run");
        }
        Ok(processes)
    }

    /// The flow node `id`, in the process `near` if that has one.
    pub fn find(&self, id: &'a str, near: Option<usize>) -> Option<Place<'a>> {
        self.places.get(&(near, id)).or_else(|| self.places.get(&(None, id))).copied()
    }

    pub fn scope(&mut self, place: ScopePlace) -> &mut Scope {
        &mut self.definitions[place.process].scopes[place.scope]
    }

    pub fn element(&mut self, place: Place) -> &mut Element {
        &mut self.scope(place.scope).elements[place.position]
    }

    fn read_process(&mut self, tag: Tag<'a>, index: &Index<'a>, report: &mut Report<'a>) -> (Definition, Vec<Mapping>) {
        let id = self.identify(tag, index, report);
        let mut reader = Reader::new(index, report, tag, &id);
        let (data, initial_values) = (data::declared(&mut reader), data::process_values(&mut reader));
        let definition = Definition {
            revision: None,
            format: FORMAT,
            fingerprint: None,
            name: tag.owned("name"),
            executable: tag.attribute("isExecutable").and_then(tag::boolean).unwrap_or(false),
            scopes: vec![Scope { data, defects: reader.finish(), ..Scope::default() }],
            line: report.line(tag),
            id,
        };
        (definition, initial_values)
    }

    fn read_contents(&mut self, tag: Tag<'a>, index: &Index<'a>, report: &mut Report<'a>) -> Result<(), Error> {
        let process = self.definitions.len() - 1;
        let mut open = vec![(ScopePlace { process, scope: 0 }, tag.children())];
        while let Some((scope, children)) = open.last_mut() {
            let scope = *scope;
            let Some(tag) = children.find(|&tag| tag.kind() == "sequenceFlow" || audit::is_flow_node(tag)) else {
                open.pop();
                continue;
            };
            headroom::keep();
            self.element_count += 1;
            if self.element_count > limits::FILE_ELEMENTS {
                return Err(past_limit(limits::FILE_ELEMENTS, "elements"));
            }
            let id = self.identify(tag, index, report);
            if tag.kind() == "sequenceFlow" {
                self.flows.push(DeclaredFlow { id, tag, scope });
            } else if let Some(body) = self.add_element(Reader::new(index, report, tag, &id), scope) {
                if open.len() > limits::FILE_DEPTH {
                    return Err(past_limit(limits::FILE_DEPTH, "nested subprocesses").at_element(&id, report.line(tag)));
                }
                open.push((body, tag.children()));
            }
        }
        Ok(())
    }

    /// Returns the place of its body, if it is a subprocess.
    fn add_element(&mut self, reader: Reader<'_, 'a>, scope: ScopePlace) -> Option<ScopePlace> {
        let place = Place { scope, position: self.scope(scope).elements.len(), tag: reader.tag };
        if let Some(id) = place.tag.attribute("id") {
            self.places.entry((Some(scope.process), id)).or_insert(place);
            self.places.entry((None, id)).or_insert(place);
        }
        self.amended.extend(amendments::of(place.tag).next().map(|_| place));
        let (element, body) = element::read(reader, self.scope(scope).kind);
        let scopes = &mut self.definitions[scope.process].scopes;
        let body = body.map(|body| {
            scopes.push(body);
            ScopePlace { scope: scopes.len() - 1, ..scope }
        });
        scopes[scope.scope].elements.push(Element { body: body.map(|body| body.scope as u32), ..element });
        body
    }

    /// The id of `tag`. One that is made up is counted, not taken from the line, so reformatting keeps the fingerprint.
    fn identify(&mut self, tag: Tag, index: &Index, report: &mut Report) -> String {
        if let Some(id) = tag.owned("id") {
            return id;
        }
        loop {
            self.generated_ids += 1;
            let id = format!("{}_{}", tag.kind(), self.generated_ids);
            if !index.has_id(&id) {
                report.add(
                    Severity::Warning,
                    "missing-id",
                    tag,
                    Some(&id),
                    "has no id in the file, and was given this",
                );
                return id;
            }
        }
    }
}
