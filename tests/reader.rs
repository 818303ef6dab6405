//! `xml::read`, on small models. What they yield is compared in its JSON form.

mod reader {
    mod activiti;
    mod events;
    mod refusals;
    mod standard;
    mod zeebe;
}

use serde_json::{Value, json};
use tokenway::xml::{self, Document};

/// A file on one line that declares every vendor's namespace, as modellers do.
fn file(declarations: &str) -> String {
    let namespaces = [
        r#"xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL""#,
        r#"xmlns:zeebe="http://camunda.org/schema/zeebe/1.0""#,
        r#"xmlns:camunda="http://camunda.org/schema/1.0/bpmn""#,
        r#"xmlns:flowable="http://flowable.org/bpmn""#,
        r#"xmlns:here="urn:here" xmlns:there="urn:there" targetNamespace="urn:here""#,
    ];
    format!("<definitions {}>{declarations}</definitions>", namespaces.join(" "))
}

/// The process `p`.
fn process(contents: &str) -> String {
    format!(r#"<process id="p">{contents}</process>"#)
}

/// The element `e`, with vendors' extensions.
fn extended(kind: &str, attributes: &str, extensions: &str) -> String {
    format!(r#"<{kind} id="e" {attributes}><extensionElements>{extensions}</extensionElements></{kind}>"#)
}

#[track_caller]
fn read(declarations: &str) -> Document {
    let document = xml::read(&file(declarations)).unwrap();
    document.definitions.iter().for_each(|definition| definition.check_shape().unwrap());
    document
}

/// One field of each flow node in the first process's own scope.
fn each(document: &Document, field: &str) -> Value {
    document.definitions[0].scopes[0].elements.iter().map(|element| json!(element)[field].clone()).collect()
}

/// Checks that the first flow node in `contents` has the fields in `expected`, and that nothing has a defect.
#[track_caller]
fn check(contents: &str, expected: Value) {
    let document = read(&process(contents));
    assert_eq!(defects(&document), [""; 0]);
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&each(&document, field)[0], value, "{field} of {contents}");
    }
}

#[track_caller]
fn check_defect(contents: &str, code: &str) {
    assert_eq!(defects(&read(&process(contents))), [code], "{contents}");
}

fn defects(document: &Document) -> Vec<&str> {
    let scopes = document.definitions.iter().flat_map(|definition| &definition.scopes);
    let all = scopes.flat_map(|scope| scope.elements.iter().flat_map(|element| &element.defects).chain(&scope.defects));
    all.map(|defect| defect.code.as_str()).collect()
}

fn findings(document: &Document) -> Vec<&str> {
    document.findings.iter().map(|finding| finding.code.as_str()).collect()
}
