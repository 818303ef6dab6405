//! Input and output mappings: Zeebe's `ioMapping` and Camunda 7's `inputOutput`.

use super::{
    reader::Reader,
    tag::{Namespace, Tag},
    template,
};
use crate::{
    limits,
    model::{Element, Mapping},
};

pub fn read(reader: &mut Reader, element: &mut Element) {
    let zeebe = reader.extension(reader.tag, Namespace::Zeebe, "ioMapping");
    let camunda = reader.extension(reader.tag, Namespace::Activiti, "inputOutput");
    for entry in zeebe.into_iter().chain(camunda).flat_map(Tag::children) {
        match entry.name() {
            "input" => element.inputs.extend(zeebe_mapping(reader, entry)),
            "output" => element.outputs.extend(zeebe_mapping(reader, entry)),
            "inputParameter" => element.inputs.extend(parameter(reader, entry)),
            "outputParameter" => element.outputs.extend(parameter(reader, entry)),
            _ => reader.unsupported(&format!("a {} among its mappings", entry.spelling())),
        }
    }
}

fn zeebe_mapping<'a>(reader: &mut Reader<'_, 'a>, entry: Tag<'a>) -> Option<Mapping> {
    let source = template::from_zeebe(entry.attribute("source").unwrap_or(template::NULL));
    Some(Mapping { source, target: reader.required(entry, "target")?.to_owned() })
}

fn parameter<'a>(reader: &mut Reader<'_, 'a>, entry: Tag<'a>) -> Option<Mapping> {
    let target = reader.required(entry, "name")?;
    let source = match entry.children().next() {
        None => Some(entry.text().map_or(template::NULL.to_owned(), |text| template::from_activiti(&text))),
        Some(script) if script.name() == "script" => script_source(script),
        Some(structure) => {
            let mut feel = String::from("= ");
            write_feel(structure, 0, &mut feel).map(|()| feel)
        }
    };
    if source.is_none() {
        reader.unsupported(&format!("a script, or an expression inside a list or map, in the parameter \"{target}\""));
    }
    Some(Mapping { source: source?, target: reader.target(target) })
}

fn script_source(script: Tag) -> Option<String> {
    match script.attribute("scriptFormat")?.to_ascii_lowercase().as_str() {
        "feel" => Some(format!("= {}", script.text()?)),
        "juel" => Some(template::from_activiti(&script.text()?)),
        _ => None,
    }
}

/// Writes a list, a map or one of their values as FEEL, if FEEL can say the same.
fn write_feel(value: Tag, depth: usize, feel: &mut String) -> Option<()> {
    let [open, close] = match (value.name(), value.children().next()) {
        _ if depth > limits::VALUE_DEPTH => return None,
        ("list", _) => ['[', ']'],
        ("map", _) => ['{', '}'],
        ("value" | "entry", Some(inner)) => return write_feel(inner, depth + 1, feel),
        ("value" | "entry", None) => {
            feel.push_str(&value.text().map_or(Some("null".to_owned()), |text| template::juel_as_feel(&text))?);
            return Some(());
        }
        _ => return None,
    };
    feel.push(open);
    for (position, member) in value.children().enumerate() {
        if position > 0 {
            feel.push_str(", ");
        }
        if value.name() == "map" {
            feel.push_str(&template::feel_string(member.verbatim("key").filter(|key| !template::has_juel(key))?));
            feel.push_str(": ");
        }
        write_feel(member, depth + 1, feel)?;
    }
    feel.push(close);
    Some(())
}
