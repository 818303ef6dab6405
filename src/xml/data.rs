//! Data objects and properties, which are variables by name, and the associations between them.

use std::collections::HashSet;

use super::{
    reader::Reader,
    tag::{self, Namespace, Tag},
    template,
};
use crate::{Severity, model::Mapping, value::Value};

/// The property that bpmn-js adds only because the schema wants a data association to have a target.
const PLACEHOLDER: &str = "__targetRef_placeholder";

/// The names that the process or subprocess being read declares.
pub fn declared(reader: &mut Reader) -> Vec<String> {
    let mut seen = HashSet::from([PLACEHOLDER]);
    let data = reader.tag.children().filter(|child| matches!(child.kind(), "dataObject" | "property"));
    data.filter_map(|tag| name_of(reader, tag)).filter(|name| seen.insert(name)).map(str::to_owned).collect()
}

/// The name of the variable that `reference` leads to, if it leads to data.
///
/// By the specification a loop refers to its activity's own input or output, which an association ties to the data.
pub fn variable<'a>(reader: &mut Reader<'_, 'a>, from: Tag<'a>, reference: &str) -> Option<&'a str> {
    let data = reader.index.find(from, reference)?;
    let associated = match data.kind() {
        "dataInput" => far_end(reader, data, "dataInputAssociation", ["targetRef", "sourceRef"]),
        "dataOutput" => far_end(reader, data, "dataOutputAssociation", ["sourceRef", "targetRef"]),
        _ => None,
    };
    name_of(reader, associated.unwrap_or(data))
}

fn far_end<'a>(reader: &Reader<'_, 'a>, data: Tag, kind: &'static str, ends: [&'static str; 2]) -> Option<Tag<'a>> {
    reader.tag.all(kind).find_map(|association| {
        let [near, far] = ends.map(|end| reader.index.find(association, &association.child(end)?.text()?));
        far.filter(|_| near.is_some_and(|near| near.offset() == data.offset()))
    })
}

fn name_of<'a>(reader: &mut Reader<'_, 'a>, data: Tag<'a>) -> Option<&'a str> {
    let index = reader.index;
    let mut visit = |tag: Tag<'a>| reader.report.afford(tag.bytes()).then_some(tag);
    let data = match visit(data)?.kind() {
        "dataObjectReference" => {
            data.attribute("dataObjectRef").and_then(|id| index.find(data, id)).and_then(visit).unwrap_or(data)
        }
        "dataObject" | "property" | "dataInput" | "dataOutput" => data,
        _ => return None,
    };
    // Many tools name only the reference, which is what they draw.
    let id = data.attribute("id");
    let name = data.attribute("name").or_else(|| index.data_label(id?)).or(id)?;
    reader.report.afford(name.len()).then_some(name)
}

/// Objects to data associations that compute something. The others only draw which variables are used.
pub fn check_associations(reader: &mut Reader) {
    let is_association = |tag: &Tag| matches!(tag.kind(), "dataInputAssociation" | "dataOutputAssociation");
    for association in reader.tag.children().filter(is_association) {
        let computing = association.children().find(|part| {
            matches!(part.kind(), "transformation" | "assignment") && part.descendants().any(|tag| tag.text().is_some())
        });
        if let Some(part) = computing {
            let reason = format!("has a data association whose {} Tokenway cannot carry out", part.kind());
            reader.defect("unsupported-data-association", reason);
        } else if reader.report.is_news("data-association") {
            let reason = "has a data association; throughout the file these copy nothing, as data is shared by name";
            reader.finding(Severity::Info, "data-association", reason);
        }
    }
}

/// The values that Flowable and Activiti give the data objects of the process or subprocess being read, in FEEL.
fn initial_values(reader: &mut Reader) -> Vec<(String, String)> {
    let mut values = Vec::new();
    for object in reader.tag.all("dataObject") {
        let Some(text) = reader.extension(object, Namespace::Activiti, "value").and_then(Tag::text) else { continue };
        let value_type =
            object.attribute("itemSubjectRef").and_then(|name| name.rsplit(':').next()).unwrap_or("string");
        let literal = match value_type {
            "int" | "long" | "double" => {
                Value::from_json(&text).ok().filter(|it| matches!(it, Value::Number(_))).map(|_| text.clone())
            }
            "boolean" => tag::boolean(&text).map(|flag| flag.to_string()),
            "string" | "datetime" => Some(template::feel_string(&text)),
            _ => None,
        };
        match (name_of(reader, object), literal) {
            (Some(name), Some(literal)) => values.push((reader.target(name), literal)),
            _ => reader.unsupported(&format!("a data object whose {value_type} value is {text:?}")),
        }
    }
    values
}

/// The input mappings that give the data objects of a subprocess their initial values.
pub fn subprocess_values(reader: &mut Reader) -> Vec<Mapping> {
    let mapping = |(target, literal)| Mapping { source: format!("= {literal}"), target };
    initial_values(reader).into_iter().map(mapping).collect()
}

/// The mappings with which each start event of a process sets the data objects that the caller did not.
pub fn process_values(reader: &mut Reader) -> Vec<Mapping> {
    let mapping = |(target, literal): (String, String)| Mapping {
        source: format!("= get or else({}, {literal})", template::feel_name(&target)),
        target,
    };
    // With no start event to carry them, the values stay unread, and the audit objects.
    if reader.tag.child("startEvent").is_some() {
        initial_values(reader).into_iter().map(mapping).collect()
    } else {
        Vec::new()
    }
}
