//! Camunda 8's extensions.

use serde_json::json;

use crate::{check, check_defect, defects, each, extended, findings, process, read};

#[test]
fn a_job_has_a_type_headers_and_mappings() {
    let extensions = "<zeebe:taskDefinition type='charge' retries='3'/>
        <zeebe:taskHeaders><zeebe:header key='k' value=' v'/></zeebe:taskHeaders>
        <zeebe:ioMapping><zeebe:input source='= a' target='b.c'/><zeebe:input source='${as is}' target='d'/>
        <zeebe:output target='e'/></zeebe:ioMapping>";
    let expected = json!({
        "task": { "type": "charge", "headers": { "k": " v" } },
        "inputs": [{ "source": "= a", "target": "b.c" }, { "source": "= \"${as is}\"", "target": "d" }],
        "outputs": [{ "source": "= null", "target": "e" }],
    });
    check(&extended("serviceTask", "", extensions), expected);
}

#[test]
fn scripts_decisions_and_assignments_are_task_settings() {
    check(
        &extended("scriptTask", "", "<zeebe:script expression='= n + 1' resultVariable='n'/>"),
        json!({ "task": { "script": { "source": { "text": "= n + 1" }, "resultVariable": "n" } } }),
    );
    check(
        &extended("businessRuleTask", "", "<zeebe:calledDecision decisionId='risk' resultVariable='r'/>"),
        json!({ "task": { "headers": { "decisionId": "risk", "resultVariable": "r" } } }),
    );
    check(
        &extended(
            "userTask",
            "",
            "<zeebe:userTask/><zeebe:assignmentDefinition assignee='= a' candidateGroups='b,c'/>",
        ),
        json!({ "task": { "assignee": "= a", "candidateGroups": "b,c" } }),
    );
}

#[test]
fn a_message_throw_may_be_a_job() {
    let job = "<extensionElements><zeebe:taskDefinition type='mail'/></extensionElements>";
    check(
        &format!("<endEvent id='e'>{job}<messageEventDefinition/></endEvent>"),
        json!({ "task": { "type": "mail" } }),
    );
    check_defect(&format!("<endEvent id='e'>{job}</endEvent>"), "unsupported-extension");
}

#[test]
fn the_nearest_subscription_gives_the_key() {
    let subscription = |key| format!("<zeebe:subscription correlationKey='{key}'/>");
    let tasks = ["", &subscription("= own")].map(|own| extended("receiveTask", "messageRef='e'", own));
    let document = read(&(process(&tasks.concat()) + &extended("message", "name='paid'", &subscription("= shared"))));
    let events = ["= shared", "= own"].map(|key| json!([{ "message": { "name": "paid", "correlationKey": key } }]));
    assert_eq!(each(&document, "events"), json!(events));
    assert!(defects(&document).is_empty());
}

#[test]
fn loops_and_ad_hoc_subprocesses_take_their_collections() {
    let settings = "<zeebe:loopCharacteristics inputCollection='= xs' inputElement='x' outputCollection='ys'
        outputElement='= y'/>";
    let expected = json!({
        "collection": { "text": "= xs" }, "itemVariable": "x",
        "outputCollection": "ys", "outputElement": { "text": "= y" },
    });
    let characteristics = extended("multiInstanceLoopCharacteristics", "", settings);
    check(&format!("<task id='a'>{characteristics}</task>"), json!({ "multiInstance": expected }));
    let document = read(&process(&extended("adHocSubProcess", "", "<zeebe:adHoc activeElementsCollection='= ids'/>")));
    assert_eq!(json!(document.definitions[0].scopes[1].ad_hoc), json!({ "activeElements": { "text": "= ids" } }));
}

#[test]
fn a_call_honours_its_propagation_flags() {
    let call = |flags, mappings| {
        let extensions =
            format!("<zeebe:calledElement processId='c' {flags}/><zeebe:ioMapping>{mappings}</zeebe:ioMapping>");
        extended("callActivity", "", &extensions)
    };
    check(&call("", ""), json!({ "call": { "process": "c", "passesAll": true, "returnsAll": true } }));
    let keeps_results = json!({ "call": { "process": "c", "passesAll": true } });
    check(&call("propagateAllChildVariables='false'", ""), keeps_results.clone());
    check(&call("", "<zeebe:output source='= a' target='b'/>"), keeps_results);
    check(
        &call("propagateAllParentVariables='false'", "<zeebe:input target='a.x'/><zeebe:input target='a.y'/>"),
        json!({ "call": { "process": "c", "passes": [{ "source": "= a", "target": "a" }], "returnsAll": true } }),
    );
    assert_eq!(findings(&read(&process(&call("bindingType='versionTag'", "")))), ["ignored-version"]);
}

#[test]
fn an_extension_that_is_not_honoured_is_a_defect() {
    let listeners = "<zeebe:executionListeners><zeebe:executionListener type='t'/></zeebe:executionListeners>";
    for extensions in [listeners, "<zeebe:somethingNew/>", "<zeebe:ioMapping/><zeebe:ioMapping/>"] {
        check_defect(&extended("task", "", extensions), "unsupported-extension");
    }
    check_defect(&format!("<extensionElements>{listeners}</extensionElements>"), "unsupported-extension");
    let input = |setting| {
        extended("task", "", &format!("<zeebe:ioMapping><zeebe:input target='a' {setting}/></zeebe:ioMapping>"))
    };
    check_defect(&input("somethingNew='1'"), "unsupported-extension");
    check(&input("modelerConfigurationName='n'"), json!({}));
    check_defect(&extended("scriptTask", "", "<zeebe:script/>"), "incomplete-extension");
    check(&extended("task", "", "<zeebe:executionListeners/><zeebe:properties/>"), json!({ "task": null }));
}
