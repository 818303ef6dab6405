//! Call activities: what is called, and which variables go in and come back.

use std::collections::HashSet;

use super::{
    audit,
    reader::Reader,
    tag::{Namespace, Tag},
    task, template,
};
use crate::model::{Call, Element, ElementType, Mapping};

/// Reads the call of `element`, whose mappings have been read.
pub fn read(reader: &mut Reader, element: &mut Element) {
    let tag = reader.tag;
    let zeebe = reader.extension(tag, Namespace::Zeebe, "calledElement");
    let zeebe_process = zeebe.and_then(|zeebe| zeebe.attribute("processId"));
    if zeebe_process.is_none()
        && let Some(global) = tag.attribute("calledElement").and_then(|target| reader.index.find(tag, target))
        && let Some(task_type) = global_task_type(global)
    {
        element.element_type = task_type;
        element.task = reader.adopt(global).and_then(|global| task::read(reader, &[tag, global]));
        return;
    }
    let call = match zeebe {
        Some(zeebe) => zeebe_variables(reader, element, zeebe),
        None => activiti_variables(reader, element).unwrap_or_else(|| all_variables(element)),
    };
    let process = zeebe_process.or_else(|| reader.index.reference(tag, "calledElement"));
    element.call = process.map(|process| Box::new(Call { process: process.to_owned(), ..call }));
}

fn global_task_type(tag: Tag) -> Option<ElementType> {
    Some(match tag.kind() {
        "globalTask" => ElementType::Task,
        "globalUserTask" => ElementType::UserTask,
        "globalManualTask" => ElementType::ManualTask,
        "globalScriptTask" => ElementType::ScriptTask,
        "globalBusinessRuleTask" => ElementType::BusinessRuleTask,
        _ => return None,
    })
}

fn all_variables(element: &Element) -> Call {
    Call { passes_all: true, returns_all: element.outputs.is_empty(), ..Call::default() }
}

fn zeebe_variables(reader: &mut Reader, element: &Element, zeebe: Tag) -> Call {
    if zeebe.attribute("bindingType") == Some("versionTag") {
        audit::ignored_version(reader, "a versionTag");
    }
    let passes_all = reader.flag(zeebe, "propagateAllParentVariables", true);
    Call {
        passes_all,
        passes: if passes_all { Vec::new() } else { passed_on(element.locals()) },
        returns_all: reader.flag(zeebe, "propagateAllChildVariables", true) && element.outputs.is_empty(),
        ..Call::default()
    }
}

/// Passes each of these variables under its own name.
fn passed_on<'n>(names: impl Iterator<Item = &'n str>) -> Vec<Mapping> {
    let mut seen = HashSet::new();
    let names = names.filter(|name| seen.insert(*name));
    names.map(|name| Mapping { source: template::variable(name), target: name.to_owned() }).collect()
}

/// What `in` and `out` name, unless neither the call nor its file is for Activiti's family.
fn activiti_variables(reader: &mut Reader, element: &Element) -> Option<Call> {
    let tag = reader.tag;
    let [ins, outs] = ["in", "out"].map(|name| reader.extensions(tag, Namespace::Activiti, name));
    let inherits = reader.setting(tag, Namespace::Activiti, "inheritVariables");
    if ins.is_empty() && outs.is_empty() && inherits.is_none() && !reader.index.is_for_activiti() {
        return None;
    }
    let passes_all = inherits.and_then(|value| reader.boolean("inheritVariables", value)).unwrap_or(false);
    let mut call = Call { passes_all, ..Call::default() };
    let mut passes_locals = false;
    // The manuals of Flowable and Activiti have no such rule.
    let is_camunda = |uri: &str| uri.ends_with("/schema/1.0/bpmn");
    call.returns_on_error = outs.iter().any(|out| out.namespace_uri().is_some_and(is_camunda));
    for binding in ins.into_iter().chain(outs) {
        let is_all = binding.attribute("variables") == Some("all");
        match (binding.name(), is_all, reader.flag(binding, "local", false)) {
            ("in", true, false) => call.passes_all = true,
            ("in", true, true) => passes_locals = true,
            ("in", false, false) => call.passes.extend(mapping(reader, binding)),
            (_, true, false) => call.returns_all = true,
            (_, false, false) => call.returns.extend(mapping(reader, binding)),
            (_, _, true) => reader.unsupported(&format!("a local {}", binding.spelling())),
        }
    }
    if passes_locals {
        call.passes = [passed_on(element.inputs.iter().map(Mapping::variable)), call.passes].concat();
    }
    Some(call)
}

fn mapping<'a>(reader: &mut Reader<'_, 'a>, binding: Tag<'a>) -> Option<Mapping> {
    let source = match binding.attribute("sourceExpression") {
        Some(expression) => template::from_activiti(expression),
        // A business key labels an instance, and is no variable.
        None if binding.attribute("businessKey").is_some() && binding.attribute("source").is_none() => return None,
        None => template::variable_or_juel(reader.required(binding, "source")?),
    };
    let target = reader.required(binding, "target")?;
    Some(Mapping { source, target: reader.target(target) })
}
