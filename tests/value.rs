//! Values come back as they went in, and stay within the limits.

use tokenway::ErrorCode;
use tokenway::limits::{VALUE_BYTES, VALUE_DEPTH};
use tokenway::value::{Object, Value};

fn json(text: &str) -> Value {
    Value::from_json(text).unwrap()
}

fn lists(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn json_comes_back_exactly() {
    let text = r#"{"z":[1e+308,5e-324,-0.0,0.1,3.0],"__proto__":18446744073709551615,"é\n":-9223372036854775808}"#;
    assert_eq!(json(text).to_string(), text);
    assert_eq!(serde_json::from_str::<Object>(text).unwrap().to_string(), text);
}

#[test]
fn a_value_is_three_words() {
    assert!(size_of::<Value>() <= 24);
}

#[test]
fn equality_ignores_spelling_and_key_order() {
    assert_eq!(json(r#"{"a":3,"b":[1]}"#), json(r#"{"b":[1.0],"a":3e0}"#));
    assert_ne!(json("9007199254740993"), json("9007199254740992.0"));
}

#[test]
fn only_whole_numbers_that_fit_are_integers() {
    let integers = ["3.0", "3.5", "9223372036854775808", "1e19", "\"3\""].map(|text| json(text).as_i64());
    assert_eq!(integers, [Some(3), None, None, None, None]);
}

#[test]
fn bad_json_is_refused_with_its_cause() {
    for (text, cause) in [
        (r#"{"a":"\ud800"}"#, "lone surrogate"),
        (r#"{"a":"\udc00"}"#, "lone surrogate"),
        ("{} x", "not JSON"),
        ("[]", "not a list"),
    ] {
        let error = Object::from_json(text).unwrap_err();
        assert!(error.code == ErrorCode::InvalidArgument && error.message.contains(cause), "{error}");
    }
}

#[test]
fn depth_is_limited_for_each_variable() {
    json(&lists(VALUE_DEPTH)).check_limits().unwrap();
    Object::from_json(&format!(r#"{{"a":{}}}"#, lists(VALUE_DEPTH))).unwrap();
    let too_deep = lists(VALUE_DEPTH + 1);
    assert_eq!(Value::from_json(&too_deep).unwrap_err().code, ErrorCode::LimitExceeded);
    assert_eq!(Object::from_json(&format!(r#"{{"a":{too_deep}}}"#)).unwrap_err().code, ErrorCode::LimitExceeded);
    assert!(serde_json::from_str::<Value>(&too_deep).is_err());
    assert!(Value::from(vec![json(&lists(VALUE_DEPTH))]).check_limits().is_err());
}

#[test]
fn size_is_limited_to_the_byte() {
    let padded = |bytes: usize| Value::from(vec![json(r#"{"a":[-10,0.5,null,{}]}"#), "x".repeat(bytes).into()]);
    let room = VALUE_BYTES - padded(0).to_string().len();
    assert_eq!(padded(room).check_limits(), Ok(()));
    assert_eq!(padded(room + 1).check_limits().unwrap_err().code, ErrorCode::LimitExceeded);
    assert_eq!(Value::from_json(&" ".repeat(VALUE_BYTES + 1)).unwrap_err().code, ErrorCode::LimitExceeded);
}

#[test]
fn sharing_does_not_hide_size() {
    let doubled = (0..90).fold(Value::from("x".repeat(100)), |half, _| vec![half; 2].into());
    assert_eq!(doubled.check_limits().unwrap_err().code, ErrorCode::LimitExceeded);
}

#[test]
fn a_changed_object_is_measured_again() {
    let measured = json(r#"{"a":1}"#);
    measured.check_limits().unwrap();
    let mut changed = measured.as_object().unwrap().clone();
    changed.insert("b", json(&lists(VALUE_DEPTH)));
    assert!(Value::from(changed).check_limits().is_err());
}

#[test]
fn an_object_keeps_its_order_at_every_size() {
    for size in [3, 13, 40, 100_000u32] {
        let mut object: Object = (0..size).rev().map(|n| (n.to_string().into(), n.into())).collect();
        for n in (0..size).filter(|n| n % 3 != 0) {
            assert_eq!(object.remove(&n.to_string()), Some(n.into()));
        }
        assert_eq!(object.insert("1", 1u32.into()), None);
        assert_eq!(object.insert("0", 0u32.into()), Some(0u32.into()));
        let expected: Vec<u32> = (0..size).rev().filter(|n| n % 3 == 0).chain([1]).collect();
        assert_eq!(object.len(), expected.len());
        assert!(expected.iter().all(|&n| object.get(&n.to_string()) == Some(&n.into())));
        assert!(object.into_iter().map(|(_, value)| value).eq(expected.into_iter().map(Value::from)));
    }
}
