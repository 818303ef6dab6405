//! JUEL, through the public surface.

mod expressions;

use expressions::{check_manual, check_table, damaged_cases, evaluate, nested, on_a_small_stack};
use tokenway::ErrorCode;
use tokenway::expr::{Budget, Environment, Expression};
use tokenway::value::Object;

const CASES: &str = include_str!("expressions/juel.txt");

#[test]
fn the_language_works() {
    check_table(CASES);
}

#[test]
fn the_manual_is_right() {
    check_manual("juel");
}

#[test]
fn plain_text_is_a_constant() {
    assert_eq!(Expression::template(" PT1H ").unwrap().constant(), Some(&" PT1H ".into()));
    assert_eq!(Expression::template("a ${b}").unwrap().constant(), None);
}

#[test]
fn variables_are_listed_once() {
    let expression = Expression::template("${a.x + b[a]} ${execution.getVariable('c')}").unwrap();
    assert_eq!(expression.variables(), ["a".into(), "b".into(), "c".into()]);
}

#[test]
fn a_condition_may_be_laid_out_on_its_own_line() {
    let condition = Expression::formula("\n  ${1 < 2}\n", Some("juel")).unwrap().unwrap();
    assert_eq!(
        condition.test(&Environment { variables: &Object::new(), now: None, budget: &Budget::default() }),
        Ok(true)
    );
}

#[test]
fn nesting_is_limited_and_length_is_not() {
    on_a_small_stack(|| {
        let run = |body: String| evaluate(&format!("${{{body}}}"), &Object::new()).map_err(|error| error.code);
        assert_eq!(run(nested("1 + (", "1", ")", 100)), Ok(101u32.into()));
        for (open, close) in [("(", ")"), ("a[", "]"), ("a.concat(", ")"), ("a ? ", " : 1"), ("a||a&&a==a<a+a*-(", ")")]
        {
            assert_eq!(run(nested(open, "1", close, 101)), Err(ErrorCode::LimitExceeded), "{open}");
        }
        assert_eq!(run("1 + ".repeat(20_000) + "0"), Ok(20_000u32.into()));
        assert_eq!(run("!".repeat(20_000) + "true"), Ok(true.into()));
        assert_eq!(run("false ? 1 : ".repeat(20_000) + "2"), Ok(2u32.into()));
        assert_eq!(run("'a'".to_owned() + &".trim()".repeat(20_000)), Ok("a".into()));
    });
}

#[test]
fn damaged_text_gives_a_value_or_a_sentence() {
    for source in damaged_cases(CASES) {
        assert!(evaluate(&source, &Object::new()).err().is_none_or(|error| error.message.ends_with('.')), "{source}");
    }
}
