//! The extensions of Camunda 7, Flowable and Activiti.

use serde_json::json;
use tokenway::{expr::Expression, xml};

use crate::{check, check_defect, defects, each, extended, file, findings, process, read};

fn parameter(value: &str) -> String {
    let parameter = format!("<camunda:inputParameter name='x'>{value}</camunda:inputParameter>");
    extended("task", "", &format!("<camunda:inputOutput>{parameter}</camunda:inputOutput>"))
}

#[test]
fn a_service_task_is_for_a_handler() {
    check("<serviceTask id='s' camunda:type='external' camunda:topic='pay'/>", json!({ "task": { "type": "pay" } }));
    check(
        &extended("serviceTask", "flowable:class='a.B'", "<flowable:field name='to' stringValue='me'/>"),
        json!({ "task": { "headers": { "class": "a.B", "to": "me" } } }),
    );
    check(
        "<endEvent id='e'><messageEventDefinition camunda:topic='mail'/></endEvent>",
        json!({ "task": { "type": "mail" } }),
    );
    check(
        "<userTask id='u' flowable:assignee='${owner}' flowable:candidateUsers='a,b' flowable:formKey='f'/>",
        json!({ "task": { "assignee": "${owner}", "candidateUsers": "a,b" } }),
    );
}

#[test]
fn an_expression_is_a_script_unless_it_is_called_for_its_effect() {
    check(
        "<serviceTask id='s' flowable:expression='${a + 1}' flowable:resultVariableName='b'/>",
        json!({ "task": {
            "headers": { "expression": "${a + 1}", "resultVariable": "b" },
            "script": { "source": { "text": "${a + 1}" }, "resultVariable": "b" },
        } }),
    );
    check(
        "<serviceTask id='s' camunda:expression='${mail.send()}'/>",
        json!({ "task": { "headers": { "expression": "${mail.send()}" } } }),
    );
    let greeting = read(&process("<serviceTask id='s' camunda:expression='Hi ${a}' camunda:resultVariable='b'/>"));
    assert_eq!(each(&greeting, "task")[0]["script"]["source"]["text"], "${''}Hi ${a}");
}

#[test]
fn parameters_become_templates() {
    let list = "<camunda:list><camunda:value>a\"</camunda:value><camunda:value>${b.in}</camunda:value></camunda:list>";
    let map =
        format!("<camunda:map><camunda:entry key='k'>{list}</camunda:entry><camunda:entry key='n'/></camunda:map>");
    let cases = [
        ("Dear ${name}", "Dear ${name}"),
        ("", "= null"),
        ("=1", "= \"=1\""),
        ("=${a}", "${'='}${a}"),
        ("<camunda:script scriptFormat='FEEL'>a + 1</camunda:script>", "= a + 1"),
        (&map, r#"= {"k": ["a\"", b.`in`], "n": null}"#),
    ];
    for (value, source) in cases {
        check(&parameter(value), json!({ "inputs": [{ "source": source, "target": "x" }] }));
        assert!(Expression::template(source).is_ok(), "{source}");
    }
}

#[test]
fn a_parameter_that_feel_cannot_express_is_a_defect() {
    let values = [
        "<camunda:script scriptFormat='groovy'>1</camunda:script>",
        "<camunda:list><camunda:value>${a + 1}</camunda:value></camunda:list>",
        "<camunda:list><camunda:value>${execution.processInstanceId}</camunda:value></camunda:list>",
        &("<camunda:list>".repeat(50_000) + &"</camunda:list>".repeat(50_000)),
    ];
    for value in values {
        check_defect(&parameter(value), "unsupported-extension");
    }
}

#[test]
fn a_bare_collection_is_a_variable() {
    check(
        "<task id='a'><multiInstanceLoopCharacteristics camunda:collection='xs' camunda:elementVariable='x'/></task>",
        json!({ "multiInstance": {
            "collection": { "text": "= xs" },
            "itemVariable": "x",
            "indexVariable": "loopCounter",
            "countVariable": "nrOfInstances",
        } }),
    );
    let by_reference = |attribute| {
        format!(
            "<task id='a'><multiInstanceLoopCharacteristics {attribute}><loopDataInputRef>xs</loopDataInputRef>
             </multiInstanceLoopCharacteristics></task>"
        )
    };
    check(
        &by_reference("flowable:elementIndexVariable='i'"),
        json!({ "multiInstance": { "collection": { "text": "= xs" }, "indexVariable": "i", "countVariable": "nrOfInstances" } }),
    );
    assert_eq!(findings(&read(&process(&by_reference("")))), ["undeclared-loop-data"]);
}

#[test]
fn a_call_passes_only_what_it_names() {
    let bindings = "<camunda:in source='a' target='b'/><camunda:in sourceExpression='${c}' target='d'/>
        <camunda:in businessKey='${key}'/><camunda:out source='e' target='f'/>";
    let passes = json!([{ "source": "= a", "target": "b" }, { "source": "${c}", "target": "d" }]);
    let returns = json!([{ "source": "= e", "target": "f" }]);
    check(
        &extended("callActivity", "calledElement='c'", bindings),
        json!({ "call": { "process": "c", "passes": passes, "returns": returns, "returnsOnError": true } }),
    );
    check(
        &extended("callActivity", "calledElement='c'", "<camunda:in variables='all'/><camunda:out variables='all'/>"),
        json!({ "call": { "process": "c", "passesAll": true, "returnsAll": true, "returnsOnError": true } }),
    );
    check(
        "<callActivity id='a' calledElement='${c}' flowable:inheritVariables='true'/>",
        json!({ "call": { "process": "${c}", "passesAll": true } }),
    );
}

#[test]
fn a_file_is_a_vendors_by_use_and_not_by_declaration() {
    let passes_all = |platform: &str, other: &str| {
        let text = file(&process(&format!("<callActivity id='a' calledElement='c'/>{other}")));
        let text = text.replacen(' ', &format!(" there:executionPlatform='{platform}' "), 1);
        each(&xml::read(&text).unwrap(), "call")[0]["passesAll"] == true
    };
    let camunda_7 = "<task id='b' camunda:asyncBefore='true'/>";
    assert!(passes_all("", ""));
    assert!(!passes_all("", camunda_7));
    assert!(!passes_all("Camunda Platform", ""));
    assert!(passes_all("Camunda Cloud", camunda_7));
    assert!(passes_all("", &(extended("task", "", "<zeebe:ioMapping/>") + camunda_7)));
}

#[test]
fn a_catcher_maps_the_code_and_the_message() {
    let catcher = "<boundaryEvent id='b'>
        <errorEventDefinition camunda:errorCodeVariable='c' camunda:errorMessageVariable='m'/></boundaryEvent>";
    let sets = json!([{ "source": "= code", "target": "c" }, { "source": "= message", "target": "m" }]);
    check(catcher, json!({ "sets": sets }));
}

#[test]
fn activiti_6_says_in_its_own_namespace_whether_a_start_interrupts() {
    let carries_on = |value: &str, kind: &str| {
        let start =
            format!("<startEvent id='s' flowable:isInterrupting='{value}'><{kind}EventDefinition/></startEvent>");
        let document =
            read(&process(&format!("<subProcess id='e' triggeredByEvent='true'>{start}</subProcess>{start}")));
        assert!(defects(&document).is_empty());
        document.definitions[0].scopes[1].elements[0].non_interrupting
    };
    assert!(carries_on("false", "signal"));
    assert!(!carries_on("true", "signal") && !carries_on("false", "error"));
}

#[test]
fn a_dot_in_the_name_of_a_variable_is_not_taken_for_a_path() {
    for element in [
        extended("task", "", "<camunda:inputOutput><camunda:inputParameter name='a.b'/></camunda:inputOutput>"),
        extended("callActivity", "calledElement='c'", "<camunda:out source='a' target='a.b'/>"),
        extended("dataObject", "name='a.b'", "<flowable:value>1</flowable:value>") + "<startEvent id='s'/>",
        "<boundaryEvent id='b'><errorEventDefinition camunda:errorCodeVariable='a.b'/></boundaryEvent>".to_owned(),
    ] {
        check_defect(&element, "unsupported-extension");
    }
}

#[test]
fn a_setting_of_an_honoured_extension_is_not_passed_over() {
    let call = |setting| extended("callActivity", "", &format!("<flowable:in source='a' target='b' {setting}/>"));
    check_defect(&call("transient='true'"), "unsupported-extension");
    check_defect(&call("targetType='json'"), "unsupported-extension");
    check(&call("transient='false' targetType=''"), json!({}));
}

#[test]
fn a_resource_is_a_candidate_group_unless_the_task_names_its_own_people() {
    let groups = |settings: &str| {
        let task = format!("<userTask id='u' {settings}><potentialOwner><resourceRef>r</resourceRef></potentialOwner>");
        each(&read(&(process(&(task + "</userTask>")) + "<resource id='r' name='sales'/>")), "task")[0].clone()
    };
    assert_eq!(groups(""), json!({ "candidateGroups": "sales" }));
    assert_eq!(groups("camunda:assignee='ann'"), json!({ "assignee": "ann" }));
}

#[test]
fn extensions_that_change_results_are_defects() {
    for extension in ["<camunda:taskListener/>", "<camunda:connector/>", "<camunda:in variables='all'/>"] {
        check_defect(&extended("userTask", "", extension), "unsupported-extension");
    }
    check_defect("<task id='a' flowable:skipExpression='${skip}'/>", "unsupported-extension");
    let thrower = process("<endEvent id='e'><signalEventDefinition signalRef='s'/></endEvent>");
    assert_eq!(
        defects(&read(&(thrower + "<signal id='s' flowable:scope='processInstance'/>"))),
        ["unsupported-extension"]
    );
}

#[test]
fn the_source_of_a_flow_takes_its_defects() {
    let flow = extended("sequenceFlow", "sourceRef='a'", "<camunda:executionListener/>");
    let document = read(&process(&format!("<task id='a'/>{flow}")));
    let reason = "has the sequence flow \"e\", which has a camunda:executionListener, which Tokenway cannot honour";
    assert_eq!(each(&document, "defects")[0][0]["reason"], reason);
}

#[test]
fn an_initiator_is_a_warning() {
    let document = read(&process("<startEvent id='s' flowable:initiator='who' camunda:formKey='f'/>"));
    assert_eq!((findings(&document), defects(&document)), (vec!["initiator-not-set"], vec![]));
}

#[test]
fn a_level_of_history_changes_nothing() {
    let document = read("<process id='p' flowable:history='full' camunda:historyTimeToLive='P5D'/>");
    assert_eq!((findings(&document), defects(&document)), (vec![], vec![]));
}
