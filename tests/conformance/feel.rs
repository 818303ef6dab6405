//! Runs the FEEL cases of the DMN TCK: `cargo run --example feel-conformance -- CORPUS`.
//!
//! `CORPUS` is the folder with `cases.json`, or the one above it. A miss must be a refusal, and never a wrong value.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use serde::Deserialize;
use serde_json::Value as Json;
use tokenway::expr::{Budget, Environment, Expression};
use tokenway::time::Instant;
use tokenway::value::{Object, Value};

const TARGET: usize = 1_600;
/// As in the TCK's own runners.
const TOLERANCE: f64 = 1e-8;

#[derive(Deserialize)]
struct Case {
    id: String,
    expression: String,
    inputs: BTreeMap<String, Json>,
    #[serde(default)]
    expected: Json,
    #[serde(default)]
    error: bool,
}

enum Verdict {
    Passed,
    Refused(String),
    Wrong(String),
}

fn main() -> ExitCode {
    let cases = env::args().nth(1).ok_or("Usage: feel-conformance CORPUS".to_owned()).and_then(|path| load(&path));
    match cases {
        Ok(cases) if report(&cases) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn load(folder: &str) -> Result<Vec<Case>, String> {
    let read = |file| fs::read_to_string(Path::new(folder).join(file));
    let text = read("cases.json").or_else(|_| read("feel/cases.json"));
    let text = text.map_err(|error| format!("Cannot read cases.json in {folder}: {error}"))?;
    serde_json::from_str(&text).map_err(|error| format!("cases.json is damaged: {error}"))
}

/// Lists the misses and the totals, and says whether they are good enough.
fn report(cases: &[Case]) -> bool {
    let (mut values, mut errors, mut refused, mut wrong) = (0, 0, 0, 0);
    for case in cases {
        match judge(case) {
            Verdict::Passed if case.error => errors += 1,
            Verdict::Passed => values += 1,
            Verdict::Refused(reason) => {
                refused += 1;
                println!("refused {}: {reason}", case.id);
            }
            Verdict::Wrong(reason) => {
                wrong += 1;
                println!("WRONG {}: {reason}", case.id);
            }
        }
    }
    let error_cases = cases.iter().filter(|case| case.error).count();
    println!("FEEL: {} of {} (target {TARGET})", values + errors, cases.len());
    println!("  values: {values} of {}", cases.len() - error_cases);
    println!("  errors: {errors} of {error_cases}");
    println!("  refused: {refused}, wrong: {wrong}");
    wrong == 0 && values + errors >= TARGET
}

fn judge(case: &Case) -> Verdict {
    let inputs: Vec<_> = case.inputs.iter().map(|(name, value)| format!("\"{name}\": {}, ", literal(value))).collect();
    // JSON has no dates, so inputs are bound in FEEL, where they keep their types.
    let expression = match inputs.is_empty() {
        true => case.expression.clone(),
        false => format!("{{{}tck result: {}\n}}.tck result", inputs.concat(), case.expression),
    };
    match evaluate(&expression) {
        Err(_) | Ok(Value::Null) if case.error => Verdict::Passed,
        Err(reason) => Verdict::Refused(reason.replace('\n', " ")),
        Ok(found) if case.error => Verdict::Wrong(format!("`{expression}` gave {found}, not an error")),
        Ok(found) if matches(&found, &case.expected, &format!("({expression}\n)")) => Verdict::Passed,
        Ok(found) => Verdict::Wrong(format!("`{expression}` gave {found}, not {}", literal(&case.expected))),
    }
}

fn evaluate(feel: &str) -> Result<Value, String> {
    let now = Some(Instant::from_millis(0));
    let environment = Environment { variables: &Object::new(), now, budget: &Budget::default() };
    let expression = Expression::template(&format!("={feel}"));
    expression.and_then(|expression| expression.evaluate(&environment)).map_err(|error| error.message)
}

/// `source` is FEEL for `found`. It is asked about types, which JSON does not keep.
fn matches(found: &Value, expected: &Json, source: &str) -> bool {
    let holds = |feel: String| evaluate(&feel) == Ok(true.into());
    match (found, expected, tagged(expected)) {
        (Value::Number(found), _, Some(("number", Json::String(digits)))) => {
            digits.parse::<f64>().is_ok_and(|expected| (found.as_f64() - expected).abs() < TOLERANCE)
        }
        (Value::Object(found), _, Some(("context", Json::Object(entries)))) => {
            let has = |(key, entry): (&String, &Json)| {
                let source = format!("get value({source}, {})", Json::from(key.as_str()));
                found.get(key).is_some_and(|found| matches(found, entry, &source))
            };
            found.len() == entries.len() && entries.iter().all(has)
        }
        (Value::Text(found), _, Some((_, Json::String(text)))) => {
            !holds(format!("{source} instance of string"))
                && (**found == **text || holds(format!("is({source}, {})", literal(expected))))
        }
        (Value::List(found), Json::Array(items), _) => {
            let has = |(index, item)| matches(&found[index], item, &format!("{source}[{}]", index + 1));
            found.len() == items.len() && items.iter().enumerate().all(has)
        }
        (Value::Text(found), Json::String(text), _) => {
            **found == **text && holds(format!("{source} instance of string"))
        }
        (Value::Bool(found), Json::Bool(expected), _) => found == expected,
        (Value::Null, Json::Null, _) => true,
        _ => false,
    }
}

/// The corpus writes a typed value as an object with one key.
fn tagged(value: &Json) -> Option<(&str, &Json)> {
    value.as_object()?.iter().next().map(|(tag, content)| (tag.as_str(), content))
}

fn literal(value: &Json) -> String {
    match (value, tagged(value)) {
        (Json::Array(items), _) => format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
        (_, Some(("number", Json::String(digits)))) => digits.clone(),
        (_, Some((_, Json::Object(entries)))) => {
            let entry = |(key, entry): (&String, _)| format!("{}: {}", Json::from(key.as_str()), literal(entry));
            format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        (_, Some((_, text))) => format!("@{text}"),
        _ => value.to_string(),
    }
}
