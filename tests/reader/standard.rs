//! Processes, flows, activities and data, with no vendor.

use serde_json::json;
use tokenway::{model::ScopeKind, xml};

use crate::{check, check_defect, defects, each, extended, file, findings, process, read};

#[test]
fn names_are_read_by_namespace_and_lines_count_from_the_first_byte() {
    let text = "\u{feff}\r\n <?xml version='1.0' encoding='ISO-8859-1'?>\r
        <x:definitions xmlns:x='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:bpmn='urn:not bpmn'>\r
        <bpmn:process id='decoy'/><x:process id=' p ' name='P' isExecutable='1'>\r
        <x:task bpmn:name='decoy' id='a' name='A&#10;B'/></x:process></x:definitions>";
    let scope = json!({ "kind": "process", "flows": [], "elements": [
        { "id": "a", "type": "task", "name": "A\nB", "line": 5 },
    ] });
    let expected = json!([{ "format": 1, "id": "p", "name": "P", "line": 4, "executable": true, "scopes": [scope] }]);
    assert_eq!(json!(xml::read(text).unwrap().definitions), expected);
}

#[test]
fn scopes_are_flat_and_depth_first() {
    let document = read(&process(
        "<transaction id='a'><subProcess id='b' triggeredByEvent='true'/></transaction>
         <adHocSubProcess id='c' ordering='Sequential' cancelRemainingInstances='0'>
           <completionCondition>done</completionCondition>
         </adHocSubProcess>",
    ));
    let scopes = &document.definitions[0].scopes;
    let kinds: Vec<_> = scopes.iter().map(|scope| scope.kind).collect();
    assert_eq!(kinds[1..], [ScopeKind::Transaction, ScopeKind::EventSubProcess, ScopeKind::AdHocSubProcess]);
    assert_eq!(each(&document, "body"), json!([1, 3]));
    let ad_hoc = json!({ "sequential": true, "completionCondition": { "text": "done" }, "awaitsRemaining": true });
    assert_eq!(json!(scopes[3].ad_hoc), ad_hoc);
}

#[test]
fn a_missing_id_is_made_up_and_is_unique() {
    let document = read(&process("<task/><task id='task_1'/>\n<task id=' '/>"));
    assert_eq!(each(&document, "id"), json!(["task_2", "task_1", "task_3"]));
    assert_eq!(findings(&document), ["missing-id", "missing-id"]);
    assert_eq!((document.findings[1].element_id.as_deref(), document.findings[1].line), (Some("task_3"), Some(2)));
}

#[test]
fn flows_follow_the_outgoing_list_only_where_it_is_complete() {
    let order = |listed: &[&str]| {
        let outgoing: String = listed.iter().map(|id| format!("<outgoing> {id} </outgoing>")).collect();
        let flows = [("x", "g"), ("other", "h"), ("y", "g"), ("z", "g")]
            .map(|(id, source)| format!("<sequenceFlow id='{id}' sourceRef='{source}'/>"));
        let document = read(&process(&format!("{}<task id='g'>{outgoing}</task>", flows.concat())));
        document.definitions[0].scopes[0].flows.iter().map(|flow| flow.id.clone()).collect::<Vec<_>>()
    };
    assert_eq!(order(&["here:z", "gone", "x", "z", "y"]), ["z", "other", "x", "y"]);
    assert_eq!(order(&["z", "x", "other"]), ["x", "other", "y", "z"]);
}

#[test]
fn flows_are_normalised_but_not_validated() {
    let document = read(&process(concat!(
        "<task id='a'/><task id='here:a'/><task id='b'/>",
        "<sequenceFlow id='f' sourceRef='here:a' targetRef=' here:b '>",
        "<conditionExpression language='feel'> x <!-- or y --><![CDATA[< 1]]> </conditionExpression></sequenceFlow>",
        "<sequenceFlow id='g' targetRef='gone'><conditionExpression> </conditionExpression></sequenceFlow>",
    )));
    let condition = json!({ "text": "x < 1", "language": "feel" });
    let expected = json!([
        { "id": "f", "line": 1, "source": "here:a", "target": "b", "condition": condition },
        { "id": "g", "line": 1, "source": "", "target": "gone" },
    ]);
    assert_eq!(json!(document.definitions[0].scopes[0].flows), expected);
    assert!(document.findings.is_empty());
}

#[test]
fn a_flow_moves_to_the_scope_of_both_its_ends() {
    let document = read(&process(
        "<sequenceFlow id='inner' sourceRef='a' targetRef='b'/><sequenceFlow id='crossing' sourceRef='a' targetRef='s'/>
         <subProcess id='s'><task id='a'/><task id='b'/></subProcess>",
    ));
    let scopes = &document.definitions[0].scopes;
    assert_eq!([&scopes[0].flows[0].id, &scopes[1].flows[0].id], ["crossing", "inner"]);
    assert_eq!(findings(&document), ["misplaced-flow"]);
}

#[test]
fn processes_that_share_ids_keep_their_own_flows() {
    let document = read(&process("<task id='a'/><sequenceFlow id='f' sourceRef='a' targetRef='a'/>").repeat(2));
    assert!(document.definitions.iter().all(|definition| definition.scopes[0].flows.len() == 1));
    assert_eq!(findings(&document), ["duplicate-declaration"]);
}

#[test]
fn an_outcome_survives_a_misspelt_namespace() {
    for (prefix, uri) in [("t", "urn:tokenway:bpmn"), ("t", "https://tokenway.example"), ("tokenway", "urn:x")] {
        let document = read(&process(&format!("<sequenceFlow id='f' xmlns:{prefix}='{uri}' {prefix}:outcome='ok'/>")));
        assert_eq!(document.definitions[0].scopes[0].flows[0].outcome.as_deref(), Some("ok"));
    }
    check_defect("<task id='a' xmlns:t='urn:tokenway:bpmn' t:outcome='ok'/>", "unsupported-extension");
}

#[test]
fn activities_and_gateways_keep_their_attributes() {
    check(
        "<task id='a' default='f' isForCompensation='1' startQuantity='1' completionQuantity='0'/>",
        json!({ "defaultFlow": "f", "forCompensation": true, "startQuantity": null, "completionQuantity": 0 }),
    );
    check(
        "<eventBasedGateway id='g' instantiate='true' eventGatewayType='Parallel'/>",
        json!({ "instantiates": true, "parallel": true }),
    );
    check(
        "<complexGateway id='g'><activationCondition>ready</activationCondition></complexGateway>",
        json!({ "activationCondition": { "text": "ready" } }),
    );
    check(
        "<task id='a'><standardLoopCharacteristics testBefore='true' loopMaximum='3'>
           <loopCondition>again</loopCondition></standardLoopCharacteristics></task>",
        json!({ "standardLoop": { "condition": { "text": "again" }, "testBefore": true, "maximum": 3 } }),
    );
}

#[test]
fn a_script_is_foreign_unless_something_says_otherwise() {
    let language = |default: &str, format: &str, script: &str| {
        let text = file(&process(&format!("<scriptTask id='s' {format}><script>{script}</script></scriptTask>")));
        let document = xml::read(&text.replacen(' ', &format!(" {default} "), 1)).unwrap();
        each(&document, "task")[0]["script"]["source"]["language"].clone()
    };
    assert_eq!(language("", "", "run"), "unspecified");
    assert_eq!(language("", "", "= 1"), json!(null));
    assert_eq!(language("expressionLanguage='urn:feel'", "", "1"), "urn:feel");
    assert_eq!(language("expressionLanguage='urn:feel'", "scriptFormat='groovy'", "1"), "groovy");
}

#[test]
fn a_call_names_a_process_or_becomes_its_global_task() {
    let calls = ["here:global", "there:child", "odd:id", ""].map(|id| format!("<callActivity calledElement='{id}'/>"));
    let global = "<globalScriptTask id='global' scriptLanguage='js'><script>go()</script></globalScriptTask>";
    let document = read(&(process(&calls.concat()) + global));
    assert_eq!(each(&document, "type")[0], "scriptTask");
    assert_eq!(each(&document, "task")[0], json!({ "script": { "source": { "text": "go()", "language": "js" } } }));
    let call = |id| json!({ "process": id, "passesAll": true, "returnsAll": true });
    assert_eq!(each(&document, "call"), json!([null, call("child"), call("odd:id"), null]));
}

#[test]
fn loop_data_is_read_by_name() {
    let document = read(&process(
        "<dataObject id='o'/><dataObjectReference id='r' name='order lines' dataObjectRef='o'/>
         <property id='q' name='totals'/><property id='x' name='__targetRef_placeholder'/>
         <task id='a'>
           <ioSpecification><dataInput id='in' name='lines'/></ioSpecification>
           <dataInputAssociation><sourceRef>r</sourceRef><targetRef>in</targetRef></dataInputAssociation>
           <multiInstanceLoopCharacteristics isSequential='true'>
             <loopDataInputRef>in</loopDataInputRef><loopDataOutputRef>q</loopDataOutputRef>
             <inputDataItem id='i' name='line'/><outputDataItem id='total'/>
           </multiInstanceLoopCharacteristics>
         </task>",
    ));
    assert_eq!(document.definitions[0].scopes[0].data, ["order lines", "totals"]);
    let expected = json!([{
        "sequential": true, "collection": { "text": "= `order lines`" }, "itemVariable": "line",
        "outputCollection": "totals", "outputElement": { "text": "= total" },
    }]);
    assert_eq!(each(&document, "multiInstance"), expected);
    assert_eq!(findings(&document), ["data-association"]);
}

#[test]
fn resource_roles_assign_a_task() {
    let role = |kind, text| {
        let expression = format!("<formalExpression>{text}</formalExpression>");
        format!("<{kind}><resourceAssignmentExpression>{expression}</resourceAssignmentExpression></{kind}>")
    };
    let roles = role("humanPerformer", "ann") + &role("potentialOwner", "user(bo), group(hr), ${pick(a, b)}");
    let task = json!({ "assignee": "ann", "candidateUsers": "bo", "candidateGroups": "hr,${pick(a, b)}" });
    check(&format!("<userTask id='u'>{roles}</userTask>"), json!({ "task": task }));
}

#[test]
fn what_a_definition_cannot_hold_is_a_defect() {
    let parts = [
        ("<standardLoopCharacteristics loopMaximum='-1'/>", "invalid-attribute"),
        ("<multiInstanceLoopCharacteristics isSequential='yes'/>", "invalid-attribute"),
        ("<multiInstanceLoopCharacteristics behavior='One'/>", "unsupported-loop-behavior"),
        ("<multiInstanceLoopCharacteristics/><standardLoopCharacteristics/>", "conflicting-settings"),
        (
            "<dataInputAssociation><assignment><from>1</from></assignment></dataInputAssociation>",
            "unsupported-data-association",
        ),
        ("<task id='inner'/>", "unknown-element"),
    ];
    for (part, code) in parts {
        check_defect(&format!("<task id='a'>{part}</task>"), code);
    }
    check_defect("<servicetask id='a'/>", "unknown-element");
    check_defect("<task xmlns='' id='a'/>", "unknown-element");
    let condition = "<conditionExpression><there:rule/></conditionExpression>";
    check_defect(&format!("<sequenceFlow id='f'>{condition}</sequenceFlow>"), "unsupported-expression");
}

#[test]
fn a_drawing_tools_extensions_are_mentioned_once() {
    let document = read(&process(&extended("task", "there:colour='red'", "<there:style/>").repeat(2)));
    assert_eq!((findings(&document), defects(&document)), (vec!["ignored-namespace"], vec![]));
}
