//! What an element catches or throws, with references resolved to the names and codes that events match by.

use super::{
    past_limit,
    reader::Reader,
    tag::{Namespace, Tag},
    task, template,
};
use crate::{
    Severity,
    limits::ELEMENT_EVENTS,
    model::{Element, ElementType, EventDefinition, Mapping, Message, ScopeKind, Timer},
};

pub fn read(reader: &mut Reader, element: &mut Element, scope: ScopeKind) {
    let tag = reader.tag;
    let is_reference = |child: &Tag| child.kind() == "eventDefinitionRef";
    let children = tag.children().filter(|child| is_reference(child) || child.kind().ends_with("EventDefinition"));
    for (position, child) in children.enumerate() {
        if position == ELEMENT_EVENTS {
            let error = past_limit(ELEMENT_EVENTS, "event definitions on one element");
            return reader.report.refuse(error.at_element(reader.id, element.line));
        }
        let definition = if is_reference(&child) {
            child.text().and_then(|id| reader.follow(child, &id, "EventDefinition"))
        } else {
            Some(child)
        };
        // Each further one reads the element's own extensions again.
        if let Some(definition) = definition.filter(|_| position == 0 || reader.report.afford(tag.bytes())) {
            add_definition(reader, element, definition);
        }
    }
    let is_sender = element.element_type == ElementType::SendTask && tag.attribute("messageRef").is_some();
    if is_sender || element.element_type == ElementType::ReceiveTask {
        element.events.push(message(reader, tag));
    }
    if is_catch(element) {
        read_catch(reader, element, scope);
    }
}

fn is_catch(element: &Element) -> bool {
    use ElementType::*;
    matches!(element.element_type, StartEvent | IntermediateCatchEvent | BoundaryEvent)
}

fn read_catch(reader: &mut Reader, element: &mut Element, scope: ScopeKind) {
    let tag = reader.tag;
    element.parallel = reader.flag(tag, "parallelMultiple", false);
    // Activiti 6 writes the attribute in its own namespace, and also where an error leaves no choice.
    let is_error = element.events.iter().any(|event| matches!(event, EventDefinition::Error { .. }));
    let qualified = reader.setting(tag, Namespace::Activiti, "isInterrupting").filter(|_| !is_error);
    let interrupts = match element.element_type {
        ElementType::BoundaryEvent => {
            element.attached_to = reader.index.reference(tag, "attachedToRef").map(str::to_owned);
            reader.flag(tag, "cancelActivity", true)
        }
        // BPMN ignores the attribute outside an event subprocess.
        ElementType::StartEvent if scope == ScopeKind::EventSubProcess => {
            let stated = tag.attribute("isInterrupting").or(qualified);
            stated.and_then(|value| reader.boolean("isInterrupting", value)).unwrap_or(true)
        }
        _ => true,
    };
    // Compensation follows completion, when there is nothing left to interrupt. Tools write either value.
    element.non_interrupting = !interrupts && !matches!(element.events[..], [EventDefinition::Compensate { .. }]);
}

fn add_definition<'a>(reader: &mut Reader<'_, 'a>, element: &mut Element, definition: Tag<'a>) {
    let event = match definition.kind() {
        "messageEventDefinition" => {
            if element.element_type.is_event() && !is_catch(element) && element.events.is_empty() {
                element.task = task::read(reader, &[reader.tag, definition]);
            }
            message(reader, definition)
        }
        "signalEventDefinition" => EventDefinition::Signal { name: named(reader, definition, "signal").0 },
        "timerEventDefinition" => EventDefinition::Timer { value: timer(reader, definition) },
        "conditionalEventDefinition" => {
            EventDefinition::Conditional { condition: reader.formula(definition, "condition") }
        }
        "errorEventDefinition" => {
            let (code, declaration) = coded(reader, element, definition, "error");
            let message = declaration.and_then(|error| reader.setting(error, Namespace::Activiti, "errorMessage"));
            let message = message.filter(|_| !is_catch(element)).map(template::text_from_activiti);
            EventDefinition::Error { code, message }
        }
        "escalationEventDefinition" => {
            EventDefinition::Escalation { code: coded(reader, element, definition, "escalation").0 }
        }
        "compensateEventDefinition" if is_catch(element) => {
            EventDefinition::Compensate { activity: None, detached: false }
        }
        "compensateEventDefinition" => EventDefinition::Compensate {
            activity: reader.index.reference(definition, "activityRef").map(str::to_owned),
            detached: !reader.flag(definition, "waitForCompletion", true),
        },
        "linkEventDefinition" => EventDefinition::Link { name: link_name(reader, element, definition) },
        "cancelEventDefinition" => EventDefinition::Cancel,
        "terminateEventDefinition" => EventDefinition::Terminate,
        kind => return reader.defect("unknown-element", format!("has a <{kind}>, which BPMN does not define")),
    };
    element.events.push(event);
}

/// The name of the message or signal that `from` refers to, and its declaration.
///
/// A reference that dangles stands in for the name, so that not even a sketch takes it for no reference at all.
fn named<'a>(reader: &mut Reader<'_, 'a>, from: Tag<'a>, kind: &str) -> (Option<String>, Option<Tag<'a>>) {
    let Some(reference) = from.attribute(&format!("{kind}Ref")) else { return (None, None) };
    let declaration = reader.follow(from, reference, kind);
    (Some(declaration.and_then(Tag::name_or_id).unwrap_or(reference).to_owned()), declaration)
}

fn message<'a>(reader: &mut Reader<'_, 'a>, from: Tag<'a>) -> EventDefinition {
    let (name, declaration) = named(reader, from, "message");
    let mut correlation_key = None;
    // The nearest subscription comes last, and wins.
    for holder in declaration.into_iter().chain([reader.tag, from]) {
        let subscription = reader.extension(holder, Namespace::Zeebe, "subscription");
        correlation_key = subscription.and_then(|found| found.owned("correlationKey")).or(correlation_key);
    }
    let own = reader.setting(from, Namespace::Tokenway, "correlationKey").map(str::to_owned);
    EventDefinition::Message(Message { name, correlation_key: own.or(correlation_key) })
}

/// The code of the error or escalation that `definition` refers to, and its declaration.
///
/// A catcher also gets the variables that it sets.
fn coded<'a>(
    reader: &mut Reader<'_, 'a>,
    element: &mut Element,
    definition: Tag<'a>,
    kind: &str,
) -> (Option<String>, Option<Tag<'a>>) {
    if is_catch(element) {
        for (suffix, source) in [("CodeVariable", "= code"), ("MessageVariable", "= message")] {
            let name = reader.setting(definition, Namespace::Activiti, &format!("{kind}{suffix}"));
            element.sets.extend(name.map(|name| Mapping { source: source.into(), target: reader.target(name) }));
        }
    }
    let Some(reference) = definition.attribute(&format!("{kind}Ref")) else { return (None, None) };
    // Activiti's family takes the reference to an undeclared error for its code, and Flowable's modeller relies on it.
    let index = reader.index;
    let may_be_code = kind == "error" && index.is_for_activiti() && !index.is_imported(definition, reference);
    let is_code = may_be_code && index.find(definition, reference).is_none();
    let declaration = if is_code { None } else { reader.follow(definition, reference, kind) };
    let code = declaration.map_or(Some(reference), |declaration| declaration.attribute(&format!("{kind}Code")));
    if code.is_none() && is_catch(element) {
        let reason = format!("catches every {kind}, because \"{reference}\" has no {kind}Code");
        reader.finding(Severity::Warning, "catch-without-code", &reason);
    }
    (code.map(str::to_owned), declaration)
}

fn timer(reader: &mut Reader, definition: Tag) -> Option<Timer> {
    let mut values = definition.children().filter_map(|child| match child.kind() {
        "timeDuration" => child.text().map(Timer::Duration),
        "timeDate" => child.text().map(Timer::Date),
        "timeCycle" => child.text().map(Timer::Cycle),
        _ => None,
    });
    let value = values.next();
    if values.next().is_some() {
        reader.defect("conflicting-settings", "has a timer with more than one value".to_owned());
    }
    value
}

fn link_name(reader: &mut Reader, element: &Element, definition: Tag) -> Option<String> {
    let name = reader.index.link_names.get(&definition.offset()).copied().or(element.name.as_deref())?;
    reader.report.afford(name.len()).then(|| name.to_owned())
}
