//! What is not XML, not BPMN, or past a limit.

use tokenway::{Error, ErrorCode, Model, limits, xml};

use crate::{check_defect, extended, file, findings, process, read};

#[track_caller]
fn refusal(text: &str, code: ErrorCode, cause: &str) -> Error {
    let error = xml::read(text).map(|_| ()).unwrap_err();
    assert_eq!(error.code, code, "{error}");
    assert!(error.message.contains(cause), "{error}");
    error
}

#[test]
fn malformed_xml_is_placed_in_the_text_as_given() {
    let cases = [
        ("", "empty", (1, 1)),
        ("\n\n<a>\n <b></a>", "expected 'b' tag, not 'a'.", (4, 5)),
        ("\r\r\n<a>\r é<b></a>", "expected 'b' tag, not 'a'.", (4, 6)),
        ("\u{feff}  <a></b>", "line 1, column 6", (1, 6)),
        ("<a>\n<b>é", "truncated", (2, 5)),
        ("<?xml version=\"1.0\"?>\n<!DOCTYPE a [<!ENTITY b \"c\">]><a/>", "DTD", (2, 1)),
    ];
    for (text, cause, (line, column)) in cases {
        let error = refusal(text, ErrorCode::InvalidXml, cause);
        assert_eq!((error.line, error.column), (Some(line), Some(column)), "{text}");
    }
}

#[test]
fn lines_are_the_same_however_they_end() {
    let text = file(&process(&(0..200).map(|n| format!("\n<task id='t{n}'/>")).collect::<String>()));
    for ending in ["\n", "\r\n", "\r"] {
        let document = xml::read(&text.replace('\n', ending)).unwrap();
        let lines = document.definitions[0].scopes[0].elements.iter().map(|it| it.line);
        assert!(lines.eq((2..202).map(Some)), "{ending:?}");
    }
}

#[test]
fn a_file_cut_anywhere_is_invalid() {
    let text = file(&process("<!-- é --><task id='a' name='ü>'><?pi ?><script><![CDATA[<ß]]>&amp;</script></task>"));
    for (end, _) in text.char_indices() {
        refusal(&text[..end], ErrorCode::InvalidXml, "line 1");
    }
}

#[test]
fn another_root_is_named() {
    refusal("<html/>", ErrorCode::NotBpmn, "<html> in no namespace");
    refusal("<definitions xmlns='urn:dmn'/>", ErrorCode::NotBpmn, "<definitions> in urn:dmn");
}

#[test]
fn subprocesses_nest_up_to_the_limit() {
    let nested = |depth| process(&("<subProcess>".repeat(depth) + &"</subProcess>".repeat(depth)));
    assert_eq!(read(&nested(limits::FILE_DEPTH)).definitions[0].scopes.len(), limits::FILE_DEPTH + 1);
    refusal(&file(&nested(limits::FILE_DEPTH + 1)), ErrorCode::LimitExceeded, "256 nested subprocesses");
}

#[test]
fn elements_are_counted_over_the_whole_file() {
    let flows = (1..limits::FILE_ELEMENTS).map(|n| format!("<sequenceFlow id='f{n}' sourceRef='a'/>\n"));
    let full = process(&format!("<task id='a'/>{}", flows.collect::<String>()));
    assert_eq!(read(&full).definitions[0].scopes[0].flows.last().unwrap().line, Some(199_999));
    refusal(&file(&(full + "<process><task/></process>")), ErrorCode::LimitExceeded, "200000 elements");
}

#[test]
fn size_is_checked_first() {
    refusal(&" ".repeat(limits::FILE_BYTES + 1), ErrorCode::LimitExceeded, "64 MiB");
}

#[test]
fn deep_markup_needs_no_stack() {
    let nested = |name| format!("<{name}>").repeat(100_000) + &format!("</{name}>").repeat(100_000);
    let contents = format!("<extensionElements>{}{}</extensionElements>", nested("there:a"), nested("lane"));
    assert_eq!(findings(&read(&process(&contents))), ["ignored-namespace"]);
}

#[test]
fn markup_that_would_take_quadratic_time_is_refused() {
    let attributes: String = (0..257).map(|n| format!(" a{n}='>'")).collect();
    refusal(&format!("<a{attributes}/>"), ErrorCode::LimitExceeded, "256 attributes");
    let prefixes: String = (0..129).map(|n| format!("<a xmlns:n{n}='urn:n'>")).collect();
    refusal(&prefixes, ErrorCode::LimitExceeded, "128 namespace prefixes");
    refusal(&format!("<a xmlns='{}'/>", "u".repeat(2048)), ErrorCode::LimitExceeded, "2048 bytes");

    let siblings: String =
        (0..200).map(|n| format!("<lane xmlns:n{n}='urn:n'/><lane xmlns:m{n}='u'></lane>")).collect();
    let harmless = format!("<!-- {prefixes} --><documentation><![CDATA[{prefixes}]]></documentation>{siblings}");
    assert_eq!(findings(&read(&harmless)), ["no-process"]);
}

#[test]
fn references_cannot_multiply_a_small_file() {
    let message = format!("<message id='m' name='m'><documentation>{}</documentation></message>", "x".repeat(1 << 20));
    let receivers = "<receiveTask id='r' messageRef='m'/>".repeat(300);
    refusal(&file(&(message + &process(&receivers))), ErrorCode::LimitExceeded, "256 MiB");
}

#[test]
fn an_element_has_event_definitions_up_to_the_limit() {
    let catch =
        |count| file(&process(&format!("<endEvent id='e'>{}</endEvent>", "<messageEventDefinition/>".repeat(count))));
    let model = Model::from_xml(&catch(limits::ELEMENT_EVENTS)).unwrap();
    let error = refusal(&catch(limits::ELEMENT_EVENTS + 1), ErrorCode::LimitExceeded, "256 event definitions");
    assert_eq!(error.element_id.as_deref(), Some("e"));

    let mut definition = (**model.definition("p").unwrap()).clone();
    definition.scopes[0].elements[0].events.extend_from_within(..1);
    assert!(definition.check_shape().is_err_and(|error| error.message.contains("256 event definitions")));
}

#[test]
fn compiling_cannot_multiply_a_small_file() {
    let long = "x".repeat(1 << 20);
    let mapped = |id: &str, inputs: &str| {
        format!(
            "<task id='{id}'><extensionElements><zeebe:ioMapping>{inputs}</zeebe:ioMapping></extensionElements></task>"
        )
    };
    let symbols = process(&mapped("a", &format!("<zeebe:input target='a' source='={}'/>", ")".repeat(3 << 20))));
    let script = |language| {
        let text = ")".repeat(3 << 20);
        process(&format!("<scriptTask id='s' scriptFormat='{language}'><script>{text}</script></scriptTask>"))
    };
    assert!(Model::from_xml(&file(&(symbols.clone() + &script("groovy").repeat(2)))).is_ok());
    for declarations in [
        symbols.repeat(3),
        script("feel").repeat(3),
        process(&mapped(&long, &"<zeebe:input target='.'/>".repeat(200))),
        process(&format!("<endEvent id='e' name='{long}'>{}</endEvent>", "<signalEventDefinition/>".repeat(100))),
    ] {
        let error = Model::from_xml(&file(&declarations)).map(drop).unwrap_err();
        assert!(error.code == ErrorCode::LimitExceeded && error.message.contains("512 MiB"), "{error}");
    }
}

#[test]
fn a_scope_is_amended_once() {
    let amendment = "<scope xmlns='urn:tokenway:bpmn' kind='transaction'/>";
    check_defect(&extended("subProcess", "", &amendment.repeat(2)), "unsupported-extension");
}
