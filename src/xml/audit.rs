//! Accounts for whatever reading an element left unread.
//!
//! An engine's extension is a defect unless it was honoured or is known to be harmless, so one that is new, or in the
//! wrong place, is never dropped in silence.

use super::{
    element,
    reader::Reader,
    tag::{Namespace, Tag, filled},
};
use crate::Severity;

/// Engines' extensions that cannot change the path or the variables of a run, as lists of words.
const HARMLESS: [&str; 6] = [
    // Transaction boundaries, retries and priorities.
    "async asyncBefore asyncAfter asyncLeave asyncLeaveExclusive completeAsync noWaitStatesAsyncLeave exclusive \
     failedJobRetryTimeCycle retryCounter jobCategory jobPriority jobPriorityDefinition taskPriority",
    // Forms.
    "formData formDefinition formFieldValidation formHandlerClass formKey formProperty formRef formRefBinding \
     formRefVersion userTask userTaskForm work-form-field-validation",
    // Task lists and permissions.
    "candidateStarterGroups candidateStarterUsers category dueDate followUpDate isStartableInTasklist \
     potentialStarter priority priorityDefinition taskSchedule task-candidates-type owner customResource",
    // History and documentation.
    "businessId businessKey extensionId history historyLevel historyTimeToLive includeInHistory inheritBusinessKey \
     localization modelerConfigurationName modelerConfigurationTemplate modelerTemplate modelerTemplateIcon \
     modelerTemplateVersion processInstanceName properties property versionTag",
    // Deployment. A version that is really pinned has an attribute of its own.
    "calledElementBinding decisionRefBinding fallbackToDefaultTenant isEagerExecutionFetching sameDeployment",
    // Flowable writes these on every error event. They only qualify `errorVariableName`, which is refused.
    "errorVariableLocalScope errorVariableTransient",
];

/// The attributes that are read of the extensions that are honoured, or that say nothing more. The common ones are first.
const SETTINGS: &str = "source target type key value name retries id expression resultVariable correlationKey \
    inputCollection inputElement outputCollection outputElement activeElementsCollection processId decisionId \
    propagateAllChildVariables propagateAllParentVariables bindingType assignee candidateUsers candidateGroups \
    sourceExpression variables local stringValue scriptFormat";

/// What a flow node may contain, beside event definitions.
const PARTS: &str = "incoming outgoing extensionElements documentation auditing monitoring categoryValueRef \
    ioSpecification property dataInput dataOutput inputSet outputSet dataInputAssociation dataOutputAssociation \
    resourceRole performer humanPerformer potentialOwner rendering script eventDefinitionRef conditionExpression \
    activationCondition completionCondition standardLoopCharacteristics multiInstanceLoopCharacteristics";

/// What else a process or subprocess may contain, beside flow nodes and sequence flows.
const SCOPE_PARTS: &str = "laneSet association group textAnnotation dataObject dataObjectReference dataStoreReference \
    ioBinding supportedInterfaceRef supports correlationSubscription";

/// Whether `tag`, a child of a process or subprocess, is a flow node, be it of a kind that BPMN does not have.
pub fn is_flow_node(tag: Tag) -> bool {
    let kind = tag.kind();
    element::type_of(kind).is_some()
        || !(matches!(kind, "" | "sequenceFlow") || is_part(kind) || is_listed(SCOPE_PARTS, kind))
}

fn is_part(kind: &str) -> bool {
    is_listed(PARTS, kind) || kind.ends_with("EventDefinition")
}

fn is_listed(words: &str, word: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

/// Checks `subject` and its parts. The flow nodes and sequence flows inside it have readers of their own.
pub fn check<'a>(reader: &mut Reader<'_, 'a>, subject: Tag<'a>) {
    let is_scope = subject.kind() == "process" || element::has_body(subject);
    check_attributes(reader, subject);
    for part in subject.children() {
        match part.kind() {
            "incoming" | "outgoing" => {}
            "sequenceFlow" if is_scope => {}
            _ if is_scope && is_flow_node(part) => {}
            kind if !is_scope && subject.offset() == reader.tag.offset() && !kind.is_empty() && !is_part(kind) => {
                unknown(reader, part);
            }
            _ if part.namespace() == Namespace::None => unknown(reader, part),
            _ => check_part(reader, part),
        }
    }
}

fn check_part<'a>(reader: &mut Reader<'_, 'a>, part: Tag<'a>) {
    let mut pending = vec![part];
    while let Some(tag) = pending.pop() {
        match tag.kind() {
            "" => check_extension(reader, tag),
            "documentation" => {}
            _ => {
                check_attributes(reader, tag);
                let first_child = pending.len();
                pending.extend(tag.children());
                pending[first_child..].reverse();
            }
        }
    }
}

fn unknown(reader: &mut Reader, tag: Tag) {
    reader.defect("unknown-element", format!("contains <{}>, which BPMN does not allow there", tag.spelling()));
}

fn check_attributes<'a>(reader: &mut Reader<'_, 'a>, tag: Tag<'a>) {
    for (namespace, attribute) in tag.vendor_attributes() {
        let (name, offset) = (attribute.name(), attribute.range().start);
        let Some(value) = filled(attribute.value()).filter(|_| !reader.has_honoured(offset)) else { continue };
        match (namespace, name, value) {
            (Namespace::None | Namespace::Bpmn, ..) => {}
            (Namespace::Other, ..) => note_namespace(reader, attribute.namespace()),
            // These spell out a default.
            (_, "scope", "global") | (_, "calledElementType", "key") | (_, _, "false") => {}
            (_, "calledElementVersion" | "calledElementVersionTag" | "calledElementTenantId", _) => {
                ignored_version(reader, tag.spelling_at(offset));
            }
            (_, "initiator", _) => {
                let reason = format!("expects its initiator in \"{value}\", which whoever starts it must pass");
                reader.finding(Severity::Warning, "initiator-not-set", &reason);
            }
            _ if is_harmless(name) => {}
            _ => reader.unsupported(&format!("{}=\"{value}\"", tag.spelling_at(offset))),
        }
    }
}

fn check_extension<'a>(reader: &mut Reader<'_, 'a>, tag: Tag<'a>) {
    match (tag.namespace(), tag.name()) {
        (Namespace::Tokenway, _) if reader.has_honoured(tag.offset()) => {}
        _ if reader.has_honoured(tag.offset()) => tag.descendants().for_each(|part| check_settings(reader, part)),
        // jBPM's listeners.
        (Namespace::Other, "onEntry-script" | "onExit-script") => reader.unsupported(&format!("a {}", tag.spelling())),
        (Namespace::None | Namespace::Other, _) => note_namespace(reader, tag.namespace_uri()),
        // Modellers leave a container behind when its last entry is deleted.
        (_, "executionListeners" | "taskListeners" | "taskHeaders" | "linkedResources")
            if tag.children().next().is_none() => {}
        (_, name) if is_harmless(name) => {}
        _ => reader.unsupported(&format!("a {}", tag.spelling())),
    }
}

/// Checks the attributes of an extension that was honoured, or of a tag inside one.
fn check_settings<'a>(reader: &mut Reader<'_, 'a>, tag: Tag<'a>) {
    check_attributes(reader, tag);
    for (name, value) in tag.plain_attributes() {
        if !(is_listed(SETTINGS, name) || matches!(filled(value), None | Some("false")) || is_harmless(name)) {
            reader.unsupported(&format!("a {} with {name}=\"{value}\"", tag.spelling()));
        }
    }
}

fn is_harmless(name: &str) -> bool {
    HARMLESS.iter().any(|words| is_listed(words, name))
}

/// Warns that a call's choice among deployed versions has no effect.
pub fn ignored_version(reader: &mut Reader, setting: &str) {
    let reason = format!("has {setting}, but calls whichever process is loaded under that id");
    reader.finding(Severity::Warning, "ignored-version", &reason);
}

fn note_namespace<'a>(reader: &mut Reader<'_, 'a>, uri: Option<&'a str>) {
    let uri = uri.unwrap_or("no namespace");
    // XML's own attributes, such as `xsi:type`, are no extensions.
    if !uri.starts_with("http://www.w3.org/") && reader.report.is_news(uri) {
        let reason = format!("has extensions in {uri}, which are ignored throughout the file");
        reader.finding(Severity::Info, "ignored-namespace", &reason);
    }
}
