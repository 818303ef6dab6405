//! What an event catches or throws.

use super::{
    element::formula,
    file::{File, Process},
};
use crate::{
    model::{EventDefinition, Message, Timer},
    xml::template,
};

#[inline(never)]
pub fn write<'d>(file: &mut File<'d>, process: &Process, event: &'d EventDefinition) {
    let kind = match event {
        EventDefinition::Message(_) => "message",
        EventDefinition::Signal { .. } => "signal",
        EventDefinition::Timer { .. } => "timer",
        EventDefinition::Conditional { .. } => "conditional",
        EventDefinition::Error { .. } => "error",
        EventDefinition::Escalation { .. } => "escalation",
        EventDefinition::Compensate { .. } => "compensate",
        EventDefinition::Link { .. } => "link",
        EventDefinition::Cancel => "cancel",
        EventDefinition::Terminate => "terminate",
    };
    let markup = file.markup.open(&format!("{kind}EventDefinition"));
    match event {
        EventDefinition::Message(sent) => message(file, sent),
        EventDefinition::Signal { name }
        | EventDefinition::Error { code: name, .. }
        | EventDefinition::Escalation { code: name } => file.refer(kind, name.as_deref()),
        EventDefinition::Timer { value: Some(timer) } => {
            let (kind, text) = match timer {
                Timer::Duration(text) => ("timeDuration", text),
                Timer::Date(text) => ("timeDate", text),
                Timer::Cycle(text) => ("timeCycle", text),
            };
            formula(markup, kind, Some(&template::formula(text.clone())));
        }
        // The schema wants a condition, and a name for a link, even if they are empty.
        EventDefinition::Conditional { condition } => {
            formula(markup, "condition", Some(&condition.clone().unwrap_or_default()));
        }
        EventDefinition::Link { name } => _ = markup.attribute("name", name.as_deref().unwrap_or_default()),
        EventDefinition::Compensate { activity, detached } => {
            markup.optional("activityRef", activity.as_ref().and_then(|id| process.ids.element(id)));
            markup.attribute_if(*detached, "waitForCompletion", "false");
        }
        EventDefinition::Timer { value: None } | EventDefinition::Cancel | EventDefinition::Terminate => {}
    }
    file.markup.close();
}

/// The attributes of the open tag, which sends or awaits `message`.
pub fn message<'d>(file: &mut File<'d>, message: &'d Message) {
    file.refer("message", message.name.as_deref());
    file.markup.optional("tokenway:correlationKey", message.correlation_key.as_deref());
}
