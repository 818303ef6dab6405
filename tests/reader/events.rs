//! Events, and the message flows and associations between them.

use serde_json::json;

use crate::{check, check_defect, defects, each, findings, process, read};

fn catches(definitions: &[&str]) -> String {
    process(&definitions.iter().map(|part| format!("<boundaryEvent id='b'>{part}</boundaryEvent>")).collect::<String>())
}

#[test]
fn references_become_names_and_codes() {
    let declarations = "<message id='m' name='paid'/><signal id='s'/><error id='e' name='E' errorCode='42'/>
        <escalation id='x' name='X'/><signalEventDefinition id='shared' signalRef='s'/>";
    let events = catches(&[
        "<messageEventDefinition messageRef='here:m'/>",
        "<eventDefinitionRef>shared</eventDefinitionRef>",
        "<errorEventDefinition errorRef='e'/>",
        "<errorEventDefinition errorRef=''/>",
        "<escalationEventDefinition escalationRef='x'/>",
    ]);
    let document = read(&(events + declarations));
    let expected = json!([
        [{ "message": { "name": "paid" } }],
        [{ "signal": { "name": "s" } }],
        [{ "error": { "code": "42" } }],
        [{ "error": {} }],
        [{ "escalation": {} }],
    ]);
    assert_eq!(each(&document, "events"), expected);
    assert_eq!((findings(&document), defects(&document)), (vec!["catch-without-code"], vec![]));
}

#[test]
fn a_reference_that_leads_nowhere_is_never_a_catch_all() {
    let events = catches(&[
        "<errorEventDefinition errorRef='gone'/>",
        "<signalEventDefinition signalRef='e'/>",
        "<eventDefinitionRef>gone</eventDefinitionRef>",
        "<errorEventDefinition errorRef='there:e'/>",
    ]);
    let document = read(&(events + "<import namespace='urn:there'/><error id='e' errorCode='42'/>"));
    assert_eq!(defects(&document), [&["dangling-reference"; 3][..], &["imported-reference"]].concat());
    assert_eq!(each(&document, "events")[0], json!([{ "error": { "code": "gone" } }]));
}

#[test]
fn catches_keep_their_attributes() {
    check(
        "<boundaryEvent id='b' attachedToRef='here:a' cancelActivity='0' parallelMultiple='true'>
           <timerEventDefinition><timeDate/><timeCycle> R2/PT1S </timeCycle></timerEventDefinition>
           <conditionalEventDefinition><condition/></conditionalEventDefinition>
         </boundaryEvent>",
        json!({
            "attachedTo": "a", "nonInterrupting": true, "parallel": true,
            "events": [{ "timer": { "value": { "cycle": "R2/PT1S" } } }, { "conditional": {} }],
        }),
    );
    let timer = "<timerEventDefinition><timeDate>a</timeDate><timeCycle>b</timeCycle></timerEventDefinition>";
    check_defect(&format!("<startEvent id='s'>{timer}</startEvent>"), "conflicting-settings");
    check_defect("<endEvent id='e'><magicEventDefinition/></endEvent>", "unknown-element");
}

#[test]
fn only_the_start_of_an_event_subprocess_can_be_non_interrupting() {
    let start = "<startEvent id='s' isInterrupting='false'/>";
    let document = read(&process(&format!("{start}<subProcess id='e' triggeredByEvent='1'>{start}</subProcess>")));
    let starts = document.definitions[0].scopes.iter().map(|scope| scope.elements[0].non_interrupting);
    assert_eq!(starts.collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_receive_task_always_has_a_message_and_a_send_task_only_if_it_names_one() {
    let tasks = "<receiveTask id='a' instantiate='true'/><sendTask id='b'/><sendTask id='c' messageRef='m'/>";
    let document = read(&(process(tasks) + "<message id='m'/>"));
    assert_eq!(each(&document, "events"), json!([[{ "message": {} }], null, [{ "message": { "name": "m" } }]]));
    assert_eq!(each(&document, "instantiates")[0], true);
}

#[test]
fn a_link_is_named_by_its_definition_then_its_other_end_then_its_label() {
    let document = read(&catches(&[
        "<linkEventDefinition id='throw1'><target>catch1</target></linkEventDefinition>",
        "<linkEventDefinition id='throw2' name='A'><target>catch1</target></linkEventDefinition>",
        "<linkEventDefinition id='catch1'/>",
        "<linkEventDefinition id='throw3'/>",
        "<linkEventDefinition id='catch2'><source>throw3</source></linkEventDefinition>",
    ]));
    assert_eq!(
        each(&document, "events"),
        json!(["A", "A", "A", "throw3", "throw3"].map(|name| json!([{ "link": { "name": name } }])))
    );
    check(
        "<intermediateThrowEvent id='t' name='B'><linkEventDefinition name=''/></intermediateThrowEvent>",
        json!({ "events": [{ "link": { "name": "B" } }] }),
    );
}

#[test]
fn a_compensation_handler_is_found_in_either_direction_and_any_scope() {
    let model = |associations: &str| {
        format!(
            "<boundaryEvent id='b' cancelActivity='false'><compensateEventDefinition/></boundaryEvent>
             <task id='undo'/><textAnnotation id='note'/><association sourceRef='b' targetRef='note'/>
             <subProcess id='s'>{associations}</subProcess>"
        )
    };
    let [forward, back] =
        ["<association sourceRef='b' targetRef='undo'/>", "<association sourceRef='undo' targetRef='b'/>"];
    let dangling = "<association sourceRef='b' targetRef='gone'/>";
    check(&model(forward), json!({ "handler": "undo", "nonInterrupting": null }));
    check(&model(&[dangling, back].concat()), json!({ "handler": "undo" }));
    check(&model(dangling), json!({ "handler": "gone" }));
    check_defect(&model(&[forward, "<association sourceRef='b' targetRef='s'/>"].concat()), "conflicting-settings");
    check(
        "<endEvent id='e'><compensateEventDefinition activityRef='a' waitForCompletion='false'/></endEvent>",
        json!({ "events": [{ "compensate": { "activity": "a", "detached": true } }] }),
    );
}

#[test]
fn message_flows_join_flow_nodes_only() {
    let collaboration = "<collaboration><participant id='pool'/>
        <messageFlow id='f' sourceRef='a' targetRef='here:b' messageRef='m'/>
        <messageFlow id='g' sourceRef='a' targetRef='pool'/><messageFlow id='h' sourceRef='a' targetRef='gone'/>
        </collaboration><message id='m' name='paid'/>";
    let receiver = "<process id='q'><subProcess id='s'><receiveTask id='b'/></subProcess></process>";
    let document = read(&[collaboration, &process("<task id='a'/>"), receiver].concat());
    assert_eq!(each(&document, "messageFlows"), json!([[{ "process": "q", "element": "b" }]]));
    assert_eq!(json!(document.definitions[1].scopes[1].elements[0].events), json!([{ "message": {} }]));
    assert_eq!(findings(&document), ["dangling-message-flow"]);
}
