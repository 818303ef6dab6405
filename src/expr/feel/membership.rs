//! `in` and `between` (DMN table 55).

use crate::expr::Budget;
use crate::expr::datum::Datum;
use crate::expr::failure::Outcome;
use crate::expr::tree::Binary;

/// `value in test`, where the test is a range, a list of values and ranges, or a value.
pub fn passes(value: &Datum, test: &Datum, budget: &Budget) -> Outcome {
    match test {
        Datum::List(_) if value.is_same(test, budget)? => Ok(true.into()),
        Datum::List(_) => any(value, test, matches, budget),
        Datum::Null if !value.is_null() => Ok(Datum::Null),
        _ => matches(value, test, budget),
    }
}

/// `value in (test, test)`.
pub fn passes_any(value: &Datum, tests: &Datum, budget: &Budget) -> Outcome {
    let passes_one = |value: &Datum, test: &Datum, budget: &Budget| match test {
        Datum::List(_) => passes(value, test, budget),
        _ => matches(value, test, budget),
    };
    any(value, tests, passes_one, budget)
}

fn matches(value: &Datum, test: &Datum, budget: &Budget) -> Outcome {
    budget.charge(1)?;
    match test {
        Datum::Range(range) => range.content.contains(value, budget).map(Datum::from),
        _ => value.is_same(test, budget).map(Datum::from),
    }
}

/// Three-valued: unknown if no test passes and one is unknown.
fn any(value: &Datum, tests: &Datum, check: Binary, budget: &Budget) -> Outcome {
    let Datum::List(tests) = tests else { return check(value, tests, budget) };
    let mut verdict = Some(false);
    for test in tests.iter() {
        match check(value, &test, budget)?.as_bool() {
            Some(true) => return Ok(true.into()),
            Some(false) => {}
            None => verdict = None,
        }
    }
    Ok(verdict.into())
}
