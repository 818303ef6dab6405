//! Tokenway's own extension elements, which say in the definition's words what the standard markup does not.
//!
//! Each is named after a field, and is merged into what was read, so a new field needs no code here.

use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};

use super::{
    processes::{Processes, ScopePlace},
    tag::{Namespace, Tag},
};
use crate::{
    json, limits,
    model::{Defect, Scope},
    value::{Object, Value},
};

/// The tag that amends the body of a process or subprocess.
pub const SCOPE: &str = "scope";
/// The tag of each member of a list.
pub const ITEM: &str = "item";
/// The tag of a field whose name, in its `key`, cannot be that of a tag.
pub const ENTRY: &str = "entry";

/// What only the structure of the file can say.
const STRUCTURE: [&str; 6] = ["body", "elements", "fingerprint", "format", "line", "scopes"];

/// The amendments of a process, a flow node or a sequence flow.
pub fn of(holder: Tag<'_>) -> impl Iterator<Item = Tag<'_>> {
    holder.all("extensionElements").flat_map(Tag::children).filter(|tag| tag.namespace() == Namespace::Tokenway)
}

/// Amends the processes and flow nodes. This comes last, because until then they are found by the file's ids.
pub fn read(processes: &mut Processes, root: Tag) {
    for place in std::mem::take(&mut processes.amended) {
        let element = processes.element(place);
        let body = element.body;
        let defect = amend(element, place.tag, body.is_some());
        element.defects.extend(defect);
        if let Some(body) = body {
            amend_scope(processes.scope(ScopePlace { scope: body as usize, ..place.scope }), place.tag);
        }
    }
    for (definition, tag) in processes.definitions.iter_mut().zip(root.all("process")) {
        let mut scopes = std::mem::take(&mut definition.scopes);
        let defect = amend(definition, tag, true);
        if let Some(scope) = scopes.first_mut() {
            amend_scope(scope, tag);
            scope.defects.extend(defect);
        }
        definition.scopes = scopes;
    }
}

/// Merges the amendments of `holder` into `subject`, or else leaves it as it is and says why.
pub fn amend<T: Serialize + DeserializeOwned>(subject: &mut T, holder: Tag, has_scope: bool) -> Option<Defect> {
    let tags: Vec<_> = of(holder).filter(|tag| !(has_scope && tag.name() == SCOPE)).collect();
    if tags.is_empty() { None } else { apply(subject, fields(Object::default(), &tags, 0)) }
}

fn amend_scope(scope: &mut Scope, holder: Tag) {
    let mut tags = of(holder).filter(|tag| tag.name() == SCOPE);
    let Some(tag) = tags.next() else { return };
    let changes = tags.next().map_or_else(|| value_of(tag, 0), |_| Err(given_twice(SCOPE)));
    let elements = std::mem::take(&mut scope.elements);
    let defect = apply(scope, changes);
    scope.elements = elements;
    scope.defects.extend(defect);
}

fn apply<T: Serialize + DeserializeOwned>(subject: &mut T, changes: Result<Value, String>) -> Option<Defect> {
    let amended = merged_json(&json::write(subject), changes);
    amended.and_then(|json| serde_json::from_str(&json).map_err(cause_of)).map(|it| *subject = it).err().map(defect)
}

fn merged_json(json: &str, changes: Result<Value, String>) -> Result<String, String> {
    let changes = changes?;
    if let Some(name) = STRUCTURE.iter().find(|name| changes.as_object().is_some_and(|it| it.get(name).is_some())) {
        return Err(format!("`{name}` cannot be set"));
    }
    Ok(json::write(&merged(Value::from_json(json).map_err(|error| error.message)?, &changes)))
}

/// The position is one in JSON that the file's author never saw.
fn cause_of(error: serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    cause.split(", expected one of").next().unwrap_or(cause).to_owned()
}

fn defect(cause: String) -> Defect {
    let reason = format!("has a tokenway extension that cannot be read: {cause}");
    Defect { code: "unsupported-extension".to_owned(), reason }
}

/// Objects are merged field by field, where null removes one. Anything else replaces what was there.
fn merged(base: Value, changes: &Value) -> Value {
    let Some(changes) = changes.as_object() else { return changes.clone() };
    let mut object = base.as_object().cloned().unwrap_or_default();
    for (name, change) in changes.iter() {
        match change {
            Value::Null => object.remove(name),
            _ => object.insert(name.clone(), merged(object.get(name).cloned().unwrap_or_default(), change)),
        };
    }
    object.into()
}

fn value_of(tag: Tag, depth: usize) -> Result<Value, String> {
    if depth > limits::VALUE_DEPTH {
        return Err("it is nested too deeply".to_owned());
    }
    let children: Vec<_> = tag.children().collect();
    let own = tag.plain_attributes().filter(|(name, _)| (tag.name(), *name) != (ENTRY, "key"));
    let attributes: Object = own.map(|(name, text)| (Arc::from(name), scalar(text))).collect();
    match tag.text() {
        Some(text) if children.is_empty() && attributes.is_empty() => Ok(scalar(&text)),
        Some(_) => Err(format!("<{}> has both text and fields", tag.spelling())),
        None if attributes.is_empty() && !children.is_empty() && children.iter().all(|it| it.name() == ITEM) => {
            children.iter().map(|&item| value_of(item, depth + 1)).collect::<Result<Vec<_>, _>>().map(Value::from)
        }
        None => fields(attributes, &children, depth + 1),
    }
}

fn fields(mut object: Object, tags: &[Tag], depth: usize) -> Result<Value, String> {
    for &tag in tags {
        let name = tag.verbatim("key").filter(|_| tag.name() == ENTRY).unwrap_or(tag.name());
        if object.insert(name, value_of(tag, depth)?).is_some() {
            return Err(given_twice(name));
        }
    }
    Ok(object.into())
}

fn given_twice(name: &str) -> String {
    format!("`{name}` is given twice")
}

/// Text is itself, unless it is a number, `true`, `false`, `null` or a quoted string in JSON.
pub fn scalar(text: &str) -> Value {
    match Value::from_json(text) {
        Ok(Value::List(_) | Value::Object(_)) | Err(_) => text.into(),
        Ok(value) => value,
    }
}
