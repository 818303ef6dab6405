//! FEEL, and the surface that every expression shares.

mod expressions;

use std::cell::RefCell;
use std::sync::Arc;

use expressions::{check_manual, check_table, damaged_cases, evaluate, nested, on_a_small_stack};
use tokenway::expr::{Budget, Environment, Expression, NoVariables, Read, Variables};
use tokenway::value::{Object, Value};
use tokenway::{Error, ErrorCode};

const LANGUAGE: &str = include_str!("expressions/feel-language.txt");
const FUNCTIONS: &str = include_str!("expressions/feel-functions.txt");

type Method<T> = fn(&Expression, &Environment) -> Result<T, Error>;

fn run<T>(method: Method<T>, source: &str, variables: &dyn Variables, units: u64) -> Result<T, Error> {
    method(&Expression::template(source)?, &Environment { variables, now: None, budget: &Budget::new(units) })
}

fn code_of(feel: &str) -> Result<Value, ErrorCode> {
    evaluate(&format!("={feel}"), &Object::new()).map_err(|error| error.code)
}

#[test]
fn the_language_works() {
    check_table(LANGUAGE);
}

#[test]
fn the_functions_work() {
    check_table(FUNCTIONS);
}

#[test]
fn the_manual_is_right() {
    check_manual("feel");
}

#[test]
fn unmarked_text_is_feel_only_if_it_can_be() {
    let is_ours = |text, language| Expression::formula(text, language).map(|formula| formula.is_some());
    assert_eq!(is_ours("Vacation Approval = \"Approved\"", None), Ok(true));
    assert_eq!(is_ours("a > 1", Some("https://www.omg.org/spec/DMN/20191111/FEEL/")), Ok(true));
    assert_eq!(is_ours("= a > 1", Some("javascript")), Ok(true));
    assert_eq!(is_ours("a > 1", Some("javascript")), Ok(false));
    for foreign in
        ["a == b", "test.contains(\"a\")", "check(a) && b", "return true", "bpmn:getDataObject('a')", "Ok?", ""]
    {
        assert_eq!(is_ours(foreign, None), Ok(false), "{foreign}");
    }
    assert_eq!(is_ours("check(a)", None).unwrap_err().code, ErrorCode::InvalidExpression);
}

#[test]
fn one_compiled_expression_serves_other_threads() {
    let expression = Expression::template("= 1 < 2").unwrap();
    let test = || expression.test(&Environment { variables: &NoVariables, now: None, budget: &Budget::default() });
    assert_eq!(std::thread::scope(|scope| scope.spawn(test).join().unwrap()), Ok(true));
}

#[test]
fn a_mistake_has_a_place() {
    let error = Expression::template("= [\"é\",\n \"é\" 2]").unwrap_err();
    assert_eq!((error.code, error.line, error.column), (ErrorCode::InvalidExpression, Some(2), Some(6)));
}

#[test]
fn literals_are_constants() {
    let constant = |source| Expression::template(source).unwrap().constant().map(Value::to_string);
    assert_eq!(constant("= {a: [-1, @\"PT60M\"]}").as_deref(), Some(r#"{"a":[-1,"PT1H"]}"#));
    assert_eq!(constant("= [a]"), None);
    assert_eq!(constant("= now()"), None);
}

#[test]
fn only_free_names_are_variables() {
    let expression = Expression::template("= {a: b, c: for x in a return x + d.e, f: function(y) y + g[item > b]}");
    assert_eq!(expression.unwrap().variables(), ["b".into(), "d".into(), "g".into()]);
}

#[test]
fn an_undecided_condition_names_what_is_missing() {
    let variables = Object::from_json(r#"{"order": {"note": null}, "n": 3}"#).unwrap();
    for (source, cause) in [
        ("= amount > 1", "`amount` is missing"),
        ("= n > 1 and order.total.net > 1", "`order.total` is missing"),
        ("= not(order.note)", "`order.note` is null"),
        ("= a = null and get or else(b, 1) < c", "`c` is missing"),
        ("= if a then true else b", "`b` is missing"),
        ("= n", "found the number 3"),
    ] {
        let error = run(Expression::test, source, &variables, 1000).unwrap_err();
        assert!(error.message.contains(source) && error.message.contains(cause), "{error}");
    }
}

#[test]
fn a_required_value_names_what_is_missing() {
    let error = run(Expression::require, "= duration(delay)", &NoVariables, 1000).unwrap_err();
    assert!(error.message.contains("`delay` is missing"), "{error}");
    assert_eq!(run(Expression::require, "= [delay]", &NoVariables, 1000), Ok(vec![Value::Null].into()));
}

#[test]
fn the_time_must_be_given() {
    let error = run(Expression::evaluate, "= get or else(today(), 1)", &NoVariables, 1000).unwrap_err();
    assert!(error.message.contains("current time"), "{error}");
}

#[derive(Default)]
struct Recorder(RefCell<Vec<String>>);

impl Variables for Recorder {
    fn read(&self, name: &str) -> Read {
        self.0.borrow_mut().push(name.to_owned());
        if name == "blob" { Read::StoredExternally } else { Read::Value(true.into()) }
    }
}

#[test]
fn variables_are_read_only_when_reached() {
    let recorder = Recorder::default();
    assert_eq!(run(Expression::test, "= if a or blob then b else blob", &recorder, 1000), Ok(true));
    assert_eq!(*recorder.0.borrow(), ["a", "b"]);
}

#[test]
fn an_external_variable_is_never_null() {
    for source in ["= blob", "= is defined(blob)", "= blob = null", "= blob or true", "${empty blob}"] {
        let error = run(Expression::evaluate, source, &Recorder::default(), 1000).unwrap_err();
        assert!(error.message.contains("`blob` is stored externally"), "{error}");
    }
}

#[test]
fn a_variable_passes_through_shared_and_at_no_cost() {
    let order = Arc::new(Object::from_iter([("lines".into(), vec![Value::Null; 10_000].into())]));
    let stored = Value::Object(order.clone());
    stored.check_limits().unwrap();
    let variables = Object::from_iter([("order".into(), stored.clone()), ("orders".into(), vec![stored; 100].into())]);
    let result = |source| run(Expression::evaluate, source, &variables, 50).unwrap();
    for passed in
        [&result("= order"), &result("= orders[1]"), result("= {a: order}").as_object().unwrap().get("a").unwrap()]
    {
        assert!(matches!(passed, Value::Object(same) if Arc::ptr_eq(same, &order)));
    }
}

#[test]
fn work_is_linear_in_the_input() {
    let variables = Object::from_iter([("list".into(), (0..20_000u32).map(Value::from).collect::<Vec<_>>().into())]);
    for source in [
        "= count(distinct values(list))",
        "= count(for i in 1..count(list) return list[i] + count(partial))",
        "= count(get entries(context(for i in list return {key: string(i), value: i})))",
        r#"= count(split(string join(for i in list return "a", ", "), ",\s*"))"#,
        "= count(sort(reverse(list)))",
    ] {
        assert_eq!(run(Expression::evaluate, source, &variables, 200 * 20_000), Ok(20_000u32.into()), "{source}");
    }
}

#[test]
fn a_spent_budget_stays_spent() {
    let budget = Budget::new(10_000);
    let endless = Expression::template("= is defined(every i in 1..1000000000000 satisfies true)").unwrap();
    let error = endless.test(&Environment { variables: &NoVariables, now: None, budget: &budget }).unwrap_err();
    assert_eq!(error.code, ErrorCode::LimitExceeded);
    assert!(budget.is_spent() && !budget.spend(0));
}

#[test]
fn nesting_is_limited() {
    on_a_small_stack(|| {
        let pairs = [("(", ")"), ("[x, ", "]"), ("{a: x, b: ", "}"), ("abs(", ")"), ("1 + (", ")"), ("[1][", "]")];
        let loops = [("for i in [1] return ", ""), ("if true then ", " else 1"), ("{f: function() ", "}.f()")];
        for (open, close) in pairs.into_iter().chain(loops) {
            assert!(code_of(&nested(open, "1", close, 99)).is_ok(), "{open}");
            assert_eq!(code_of(&nested(open, "1", close, 101)), Err(ErrorCode::LimitExceeded), "{open}");
        }
        for open in [
            "x or x and x = x + x * x ** -abs(",
            "x or x and x = abs(",
            "x or x in (x and x = for i in ",
            "(< ",
            "[< ",
            "function() ",
            "]",
        ] {
            assert_eq!(code_of(&open.repeat(1000)), Err(ErrorCode::LimitExceeded), "{open}");
        }
        assert_eq!(code_of(&format!("x instance of {}", "list<".repeat(1000))), Err(ErrorCode::LimitExceeded));
    });
}

#[test]
fn length_is_not_nesting() {
    on_a_small_stack(|| {
        assert_eq!(code_of(&("1 + ".repeat(20_000) + "0")), Ok(20_000u32.into()));
        assert_eq!(code_of(&("x = 1 or ".repeat(20_000) + "true")), Ok(true.into()));
        assert_eq!(code_of(&("if false then 1 else ".repeat(20_000) + "2")), Ok(2u32.into()));
        assert_eq!(code_of(&("-".repeat(20_000) + "x" + &".a[1]".repeat(20_000))), Ok(Value::Null));
    });
}

#[test]
fn runaway_recursion_and_growth_are_stopped() {
    on_a_small_stack(|| {
        for runaway in [
            "{f: function(n) f(n + 1), r: f(1)}",
            "{f: function(n) sort([1, 2], function(a, b) f(n)), r: f(1)}",
            "{f: function(n) [1][some i in [1] satisfies f(n)], r: f(1)}",
            &format!("for {} i in [1] return i", "i in [1],".repeat(1000)),
            "for i in 1..1000 return [partial[-1]]",
            "for i in 1..1000 return [partial[-1]..1]",
            "for i in 1..1000 return {previous: partial[-1], f: function() previous}.f",
            "for i in 1..60 return [partial[-1], partial[-1]]",
            "for i in 1..60 return if i = 1 then \"a\" else partial[-1] + partial[-1]",
        ] {
            assert_eq!(code_of(runaway), Err(ErrorCode::LimitExceeded), "{runaway}");
        }
    });
}

#[test]
fn a_variable_cannot_grow_past_the_limits_over_many_evaluations() {
    for (source, limit) in [("= {a: x, b: x}", "16 MiB"), ("= [x]", "deeper")] {
        let mut variables = Object::new();
        let error = (0..200).find_map(|_| evaluate(source, &variables).map(|next| variables.insert("x", next)).err());
        assert!(error.is_some_and(|error| error.message.contains(limit)), "{source}");
    }
}

#[test]
fn damaged_text_gives_a_value_or_a_sentence() {
    for source in damaged_cases(LANGUAGE).chain(damaged_cases(FUNCTIONS)) {
        let outcome = run(Expression::evaluate, &source, &NoVariables, 10_000);
        assert!(outcome.err().is_none_or(|error| error.message.ends_with('.')), "{source}");
    }
}

#[test]
fn extreme_arguments_give_a_value_or_a_sentence() {
    let extremes = r#"null; -9223372036854775807 - 1; 9223372036854775807; 79228162514264337593543950335;
        1e-28; 1e308; 0; "é"; [1, 2];
        @"262141-12-31T23:59:59-18:00"; @"-P9223372036854775807D"; @"P9223372036854775807M"; @"00:00:00""#;
    let forms = "A + B; A - B; A * B; A / B; A ** B; A < B; A[B]; (A).days; abs(A); modulo(A, B); floor(A, B); exp(A); \
        log(A); sqrt(A); stddev(A, B); string(A); substring(A, B, B); sublist(A, 1, B); remove(A, B); partition(A, B); \
        date(A, B, B); time(A, B, B); time(1, 1, A, B); for i in A..B return i; for i in (A..B) return i";
    for form in forms.split(';') {
        for (first, second) in
            extremes.split(';').flat_map(|first| extremes.split(';').map(move |second| (first, second)))
        {
            let source = form.replace('A', &format!("({first})")).replace('B', &format!("({second})"));
            let error = run(Expression::evaluate, &format!("={source}"), &NoVariables, 5_000).err();
            assert!(
                error.is_none_or(|error| error.code != ErrorCode::InvalidExpression && error.message.ends_with('.')),
                "{source}"
            );
        }
    }
}

#[test]
fn a_failure_that_is_recovered_from_is_paid_for() {
    let failing = format!("{{f: function() 1}}.f({}: 1)", "a".repeat(100_000));
    for source in [format!("= is defined({failing})"), format!("= {failing} or true")] {
        let code = |units| run(Expression::test, &source, &NoVariables, units).err().map(|error| error.code);
        assert_eq!([code(100_000), code(10_000)], [None, Some(ErrorCode::LimitExceeded)]);
    }
}

#[test]
fn nested_functions_cannot_multiply_their_names() {
    let capturing = |names| {
        let names: String = (0..names).map(|n| format!("v{n}, ")).collect();
        Expression::template(&format!("= {}[{names}1]", "function() ".repeat(50))).map(drop)
    };
    assert_eq!(capturing(20_000), Ok(()));
    assert!(capturing(20_001).is_err_and(|error| error.message.contains("limit of 1000000 names")));
}
