//! What is known of the file as a whole before any process is read: its ids, and the engine that it is for.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::{
    links::{self, LinkNames},
    report::Report,
    tag::{Namespace, Tag},
};

pub struct Index<'a> {
    pub root: Tag<'a>,
    /// The associations and message flows, each with the position of the process that declares it, if one does.
    pub connections: Vec<(Tag<'a>, Option<usize>)>,
    /// The language of scripts that name none.
    pub default_language: Option<&'a str>,
    pub link_names: LinkNames<'a>,
    ids: HashMap<&'a str, Tag<'a>>,
    /// The name of the first named reference to each data object, by the object's id.
    data_labels: HashMap<&'a str, &'a str>,
    imported_namespaces: HashSet<&'a str>,
    platform: Option<&'a str>,
    uses_zeebe: bool,
    mentions_loop_counter: OnceCell<bool>,
    uses_activiti: bool,
}

impl<'a> Index<'a> {
    pub fn new(root: Tag<'a>, report: &mut Report) -> Self {
        let platform = root.vendor_attributes().find(|(_, attribute)| attribute.name() == "executionPlatform");
        let mut index = Self {
            root,
            connections: Vec::new(),
            default_language: root.attribute("expressionLanguage"),
            link_names: LinkNames::new(),
            ids: HashMap::new(),
            data_labels: HashMap::new(),
            imported_namespaces: imported_namespaces(root),
            platform: platform.map(|(_, attribute)| attribute.value()),
            uses_zeebe: false,
            mentions_loop_counter: OnceCell::new(),
            uses_activiti: false,
        };
        // The diagram, which is most of a file, is in another namespace.
        let declarations = || root.children().filter(|tag| !tag.kind().is_empty());
        // These go first, so that a flow node with the id of a message does not hide it.
        declarations().for_each(|tag| index.declare(tag, report));
        let mut links = Vec::new();
        let mut positions = 0..;
        for declaration in declarations() {
            let process = if declaration.kind() == "process" { positions.next() } else { None };
            for tag in declaration.descendants() {
                index.note_vendors(tag);
                index.note(tag, process, &mut links);
            }
        }
        index.link_names = links::names(&links, &index, report);
        index
    }

    fn declare(&mut self, tag: Tag<'a>, report: &mut Report) {
        if let Some(id) = tag.attribute("id")
            && self.ids.entry(id).or_insert(tag).offset() != tag.offset()
        {
            report.warn("duplicate-declaration", tag, "has the id of an earlier declaration, to which references lead");
        }
    }

    fn note(&mut self, tag: Tag<'a>, process: Option<usize>, links: &mut Vec<Tag<'a>>) {
        match tag.kind() {
            "" => return,
            "association" | "messageFlow" => self.connections.push((tag, process)),
            "linkEventDefinition" => links.push(tag),
            "dataObjectReference" => {
                if let (Some(object), Some(label)) = (tag.attribute("dataObjectRef"), tag.attribute("name")) {
                    self.data_labels.entry(object).or_insert(label);
                }
            }
            _ => {}
        }
        if let Some(id) = tag.attribute("id") {
            self.ids.entry(id).or_insert(tag);
        }
    }

    fn note_vendors(&mut self, tag: Tag<'a>) {
        for namespace in tag.vendor_attributes().map(|(namespace, _)| namespace).chain([tag.namespace()]) {
            self.uses_zeebe |= namespace == Namespace::Zeebe;
            self.uses_activiti |= namespace == Namespace::Activiti;
        }
    }

    /// Whether the file expects the `loopCounter` of Camunda 8, be it only for its workers or the processes that it calls.
    pub fn reads_zeebe_counter(&self) -> bool {
        self.platform == Some("Camunda Cloud")
            || self.uses_zeebe && *self.mentions_loop_counter.get_or_init(|| self.root.mentions("loopCounter"))
    }

    /// Whether the file is for Camunda 7, Flowable or Activiti. Declaring a namespace proves nothing: modellers
    /// declare every one that they know.
    pub fn is_for_activiti(&self) -> bool {
        match self.platform {
            _ if self.uses_zeebe => false,
            Some("Camunda Cloud") => false,
            Some("Camunda Platform") => true,
            _ => self.uses_activiti,
        }
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains_key(id)
    }

    /// The id that a QName written on `from` stands for. An id that really contains a colon wins.
    pub fn id_of<'r>(&self, from: Tag, reference: &'r str) -> &'r str {
        match reference.split_once(':') {
            Some((prefix, id)) if !self.has_id(reference) && (self.has_id(id) || from.uri_of(prefix).is_some()) => id,
            _ => reference,
        }
    }

    /// The id in the reference attribute `name` of `from`.
    pub fn reference(&self, from: Tag<'a>, name: &str) -> Option<&'a str> {
        from.attribute(name).map(|reference| self.id_of(from, reference))
    }

    /// Whether `reference` leads into an imported file, even if this one has the same id.
    pub fn is_imported(&self, from: Tag, reference: &str) -> bool {
        let uri = reference.split_once(':').and_then(|(prefix, _)| from.uri_of(prefix));
        uri.is_some_and(|uri| self.imported_namespaces.contains(uri)) && !self.has_id(reference)
    }

    /// The tag in this file that `reference` leads to.
    pub fn find(&self, from: Tag, reference: &str) -> Option<Tag<'a>> {
        self.entry(from, reference).map(|(_, tag)| tag)
    }

    /// The id and the tag in this file that `reference` leads to.
    pub fn entry(&self, from: Tag, reference: &str) -> Option<(&'a str, Tag<'a>)> {
        let (&id, &tag) = self.ids.get_key_value(self.id_of(from, reference))?;
        (!self.is_imported(from, reference)).then_some((id, tag))
    }

    /// How the diagram labels the data object `id`.
    pub fn data_label(&self, id: &str) -> Option<&'a str> {
        self.data_labels.get(id).copied()
    }
}

fn imported_namespaces(root: Tag<'_>) -> HashSet<&str> {
    let own = root.attribute("targetNamespace");
    root.all("import").filter_map(|import| import.attribute("namespace")).filter(|&uri| Some(uri) != own).collect()
}
