//! Standard and multi-instance loop characteristics.

use super::{
    data,
    reader::Reader,
    tag::{Namespace, Tag},
    template,
};
use crate::{
    Severity,
    model::{Element, MultiInstance, StandardLoop},
};

pub fn read(reader: &mut Reader, element: &mut Element) {
    let mut loops = reader.tag.children().filter(|child| child.kind().ends_with("LoopCharacteristics"));
    match loops.next() {
        Some(tag) if tag.kind() == "standardLoopCharacteristics" => element.standard_loop = Some(standard(reader, tag)),
        Some(tag) => element.multi_instance = Some(multi_instance(reader, tag)),
        None => return,
    }
    if loops.next().is_some() {
        reader.defect("conflicting-settings", "has more than one loop".to_owned());
    }
}

fn standard(reader: &mut Reader, tag: Tag) -> Box<StandardLoop> {
    Box::new(StandardLoop {
        condition: reader.formula(tag, "loopCondition"),
        test_before: reader.flag(tag, "testBefore", false),
        maximum: reader.count(tag, "loopMaximum"),
    })
}

fn multi_instance<'a>(reader: &mut Reader<'_, 'a>, tag: Tag<'a>) -> Box<MultiInstance> {
    if let Some(behavior) = tag.attribute("behavior").filter(|behavior| !behavior.eq_ignore_ascii_case("All")) {
        let reason = format!("has the multi-instance behavior \"{behavior}\", and Tokenway runs only \"All\"");
        reader.defect("unsupported-loop-behavior", reason);
    }
    let extension = reader.extension(tag, Namespace::Zeebe, "loopCharacteristics");
    let zeebe = |name| extension?.owned(name);
    let [collection, item, index] = ["collection", "elementVariable", "elementIndexVariable"]
        .map(|name| reader.setting(tag, Namespace::Activiti, name));
    let data_item = |kind| tag.child(kind)?.name_or_id();
    let collection = zeebe("inputCollection")
        .or_else(|| collection.map(template::variable_or_juel))
        .or_else(|| loop_data(reader, tag, "loopDataInputRef").map(|name| template::variable_or_juel(&name)));
    let output_element = zeebe("outputElement").or_else(|| data_item("outputDataItem").map(template::variable));
    Box::new(MultiInstance {
        sequential: reader.flag(tag, "isSequential", false),
        cardinality: reader.formula(tag, "loopCardinality"),
        collection: collection.map(template::formula),
        item_variable: zeebe("inputElement").or_else(|| item.or(data_item("inputDataItem")).map(str::to_owned)),
        index_variable: index.or(reader.index.is_for_activiti().then_some("loopCounter")).map(str::to_owned),
        ordinal_variable: reader.index.reads_zeebe_counter().then(|| "loopCounter".to_owned()),
        count_variable: reader.index.is_for_activiti().then(|| "nrOfInstances".to_owned()),
        completion_condition: reader.formula(tag, "completionCondition"),
        output_collection: zeebe("outputCollection").or_else(|| loop_data(reader, tag, "loopDataOutputRef")),
        output_element: output_element.map(template::formula),
    })
}

/// The variable that the child `kind` refers to. Activiti's family writes its name in place of a reference.
fn loop_data<'a>(reader: &mut Reader<'_, 'a>, tag: Tag<'a>, kind: &'static str) -> Option<String> {
    let child = tag.child(kind)?;
    let reference = child.text()?;
    if let Some(name) = data::variable(reader, child, &reference) {
        return Some(name.to_owned());
    }
    if !reader.index.is_for_activiti() {
        let reason = format!("has the {kind} \"{reference}\", which is no data in the file and is read as a variable");
        reader.finding(Severity::Warning, "undeclared-loop-data", &reason);
    }
    Some(reference)
}
