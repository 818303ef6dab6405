//! One flow node: its type, and the attributes that BPMN gives that type.

use super::{
    call, data, event, loops, mappings,
    reader::Reader,
    tag::{Namespace, Tag},
    task, template,
};
use crate::model::{AdHoc, Element, ElementType, Scope, ScopeKind};

pub fn type_of(kind: &str) -> Option<ElementType> {
    Some(match kind {
        "startEvent" => ElementType::StartEvent,
        "endEvent" => ElementType::EndEvent,
        "intermediateCatchEvent" => ElementType::IntermediateCatchEvent,
        "intermediateThrowEvent" => ElementType::IntermediateThrowEvent,
        "boundaryEvent" => ElementType::BoundaryEvent,
        "task" => ElementType::Task,
        "serviceTask" => ElementType::ServiceTask,
        "userTask" => ElementType::UserTask,
        "manualTask" => ElementType::ManualTask,
        "scriptTask" => ElementType::ScriptTask,
        "businessRuleTask" => ElementType::BusinessRuleTask,
        "sendTask" => ElementType::SendTask,
        "receiveTask" => ElementType::ReceiveTask,
        "callActivity" => ElementType::CallActivity,
        "subProcess" | "transaction" | "adHocSubProcess" => ElementType::SubProcess,
        "exclusiveGateway" => ElementType::ExclusiveGateway,
        "parallelGateway" => ElementType::ParallelGateway,
        "inclusiveGateway" => ElementType::InclusiveGateway,
        "eventBasedGateway" => ElementType::EventBasedGateway,
        "complexGateway" => ElementType::ComplexGateway,
        _ => return None,
    })
}

pub fn has_body(tag: Tag) -> bool {
    type_of(tag.kind()) == Some(ElementType::SubProcess)
}

/// Reads a flow node and, for a subprocess, its body with nothing in it yet.
pub fn read(mut reader: Reader, scope: ScopeKind) -> (Element, Option<Scope>) {
    let tag = reader.tag;
    // One of an unknown kind stands in as a task, so that its flows do not dangle as well.
    let element_type = type_of(tag.kind()).unwrap_or_else(|| {
        reader.defect("unknown-element", format!("is a <{}>, which is no flow node of a BPMN process", tag.kind()));
        ElementType::Task
    });
    let mut element = Element {
        id: reader.id.to_owned(),
        element_type,
        name: tag.owned("name"),
        line: reader.report.line(tag),
        default_flow: reader.index.reference(tag, "default").map(str::to_owned),
        ..Element::default()
    };
    if element_type.is_gateway() {
        read_gateway(&mut reader, &mut element);
    } else {
        mappings::read(&mut reader, &mut element);
        data::check_associations(&mut reader);
    }
    loops::read(&mut reader, &mut element);
    event::read(&mut reader, &mut element, scope);
    if element_type.is_activity() {
        read_activity(&mut reader, &mut element);
    }
    if has_body(tag) {
        element.inputs.extend(data::subprocess_values(&mut reader));
    }
    let body = has_body(tag).then(|| read_body(&mut reader));
    (Element { defects: reader.finish(), ..element }, body)
}

fn read_gateway(reader: &mut Reader, element: &mut Element) {
    let tag = reader.tag;
    element.activation_condition = reader.formula(tag, "activationCondition");
    if element.element_type == ElementType::EventBasedGateway {
        element.instantiates = reader.flag(tag, "instantiate", false);
        element.parallel = reader.opts_for(tag, "eventGatewayType", "Parallel", "Exclusive");
    }
}

fn read_activity(reader: &mut Reader, element: &mut Element) {
    let tag = reader.tag;
    element.for_compensation = reader.flag(tag, "isForCompensation", false);
    element.start_quantity = reader.count(tag, "startQuantity").filter(|&tokens| tokens != 1);
    element.completion_quantity = reader.count(tag, "completionQuantity").filter(|&tokens| tokens != 1);
    match element.element_type {
        ElementType::SubProcess => {}
        ElementType::CallActivity => call::read(reader, element),
        ElementType::ReceiveTask => element.instantiates = reader.flag(tag, "instantiate", false),
        _ => element.task = task::read(reader, &[tag]),
    }
}

fn read_body(reader: &mut Reader) -> Scope {
    let kind = match (reader.tag.kind(), reader.flag(reader.tag, "triggeredByEvent", false)) {
        ("transaction", false) => ScopeKind::Transaction,
        ("adHocSubProcess", false) => ScopeKind::AdHocSubProcess,
        (_, false) => ScopeKind::SubProcess,
        ("subProcess", true) => ScopeKind::EventSubProcess,
        (_, true) => {
            reader.defect("invalid-attribute", "is triggeredByEvent, which only a plain subprocess can be".to_owned());
            ScopeKind::EventSubProcess
        }
    };
    let ad_hoc = (kind == ScopeKind::AdHocSubProcess).then(|| read_ad_hoc(reader));
    Scope { kind, ad_hoc, data: data::declared(reader), ..Scope::default() }
}

fn read_ad_hoc(reader: &mut Reader) -> AdHoc {
    let tag = reader.tag;
    let zeebe = reader.extension(tag, Namespace::Zeebe, "adHoc");
    if zeebe.is_some_and(|zeebe| zeebe.attribute("outputCollection").is_some()) {
        reader.unsupported("an ad-hoc outputCollection");
    }
    AdHoc {
        sequential: reader.opts_for(tag, "ordering", "Sequential", "Parallel"),
        active_elements: zeebe.and_then(|zeebe| zeebe.owned("activeElementsCollection")).map(template::formula),
        completion_condition: reader.formula(tag, "completionCondition"),
        awaits_remaining: !reader.flag(tag, "cancelRemainingInstances", true),
    }
}
