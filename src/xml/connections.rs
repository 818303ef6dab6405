//! Message flows, and the associations that give compensation its handlers.

use super::{
    index::Index,
    processes::{Place, Processes},
    report::Report,
    tag::Tag,
};
use crate::model::{Defect, EventDefinition, MessageTarget};

const ENDS: [&str; 2] = ["sourceRef", "targetRef"];

pub fn read<'a>(processes: &mut Processes<'a>, index: &Index<'a>, report: &mut Report) {
    let mut unresolved = Vec::new();
    for &(tag, process) in &index.connections {
        if tag.kind() == "messageFlow" {
            add_message_flow(processes, tag, index, report);
            continue;
        }
        let [source, target] = ENDS.map(|end| index.reference(tag, end).unwrap_or_default());
        for (near, far) in [(source, target), (target, source)] {
            let Some(event) = compensation_boundary(processes, near, process) else { continue };
            if processes.find(far, process).is_some() {
                set_handler(processes, event, far);
            } else if !far.is_empty() && !index.has_id(far) {
                unresolved.push((event, far));
            }
        }
    }
    // An end that dangles may have been a note, so it is taken for the handler only if there is no other.
    for (event, handler) in unresolved {
        processes.element(event).handler.get_or_insert_with(|| handler.to_owned());
    }
}

fn compensation_boundary<'a>(processes: &mut Processes<'a>, id: &'a str, near: Option<usize>) -> Option<Place<'a>> {
    let place = processes.find(id, near).filter(|place| place.tag.kind() == "boundaryEvent")?;
    matches!(processes.element(place).events.first(), Some(EventDefinition::Compensate { .. })).then_some(place)
}

fn set_handler(processes: &mut Processes, event: Place, handler: &str) {
    let event = processes.element(event);
    if event.handler.get_or_insert_with(|| handler.to_owned()) != handler {
        let reason = format!("is associated with a second compensation handler, \"{handler}\"");
        event.defects.push(Defect { code: "conflicting-settings".to_owned(), reason });
    }
}

fn add_message_flow<'a>(processes: &mut Processes<'a>, tag: Tag<'a>, index: &Index<'a>, report: &mut Report) {
    let [source, target] = ENDS.map(|end| {
        let reference = tag.attribute(end).unwrap_or_default();
        if index.find(tag, reference).is_none() {
            let reason = match reference {
                "" => format!("carries nothing, because it has no {end}"),
                _ => format!("carries nothing, because its {end} \"{reference}\" is not in the file"),
            };
            report.warn("dangling-message-flow", tag, &reason);
            return None;
        }
        // A pool is a proper end too, but has no token to send or to wake.
        processes.find(index.id_of(tag, reference), None)
    });
    let (Some(source), Some(target)) = (source, target) else { return };
    let process = &processes.definitions[target.scope.process].id;
    if report.afford(process.len()) {
        let target = MessageTarget { process: process.clone(), element: processes.element(target).id.clone() };
        processes.element(source).message_flows.push(target);
    }
}
