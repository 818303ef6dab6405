//! JUEL's type conversions (JSR 245, 1.18).

use crate::expr::Budget;
use crate::expr::datum::{Datum, Numeric, TextBuilder};
use crate::expr::failure::{Failure, Outcome, fatal};
use crate::value::{Number, Value};

/// Null is false, and a string is true only if it says so.
pub fn boolean(datum: &Datum) -> Outcome<bool> {
    match datum {
        Datum::Null => Ok(false),
        Datum::Bool(value) => Ok(*value),
        Datum::Text(text) => Ok(text.eq_ignore_ascii_case("true")),
        other => Err(inconvertible(other, "true or false")),
    }
}

/// Null and the empty string are zero.
#[inline(never)]
pub fn number(datum: &Datum) -> Outcome<Number> {
    match datum {
        Datum::Null => Ok(0i64.into()),
        Datum::Number(number) => Ok(number.to_json()),
        Datum::Text(text) if text.is_empty() => Ok(0i64.into()),
        Datum::Text(text) => parse_number(text).ok_or_else(|| inconvertible(datum, "a number")),
        other => Err(inconvertible(other, "a number")),
    }
}

/// A long, or a double if it has a point or an exponent.
pub fn parse_number(text: &str) -> Option<Number> {
    const LONGEST: usize = 64;
    if text.len() > LONGEST {
        return None;
    }
    if let Ok(integer) = text.parse::<i64>() {
        return Some(integer.into());
    }
    let double = Numeric::parse(text).ok().filter(|_| text.contains(['.', 'e', 'E']))?.to_json().as_f64();
    Number::from_f64(double)
}

pub fn integer(datum: &Datum) -> Outcome<i64> {
    number(datum)?.as_i64().ok_or_else(|| inconvertible(datum, "a whole number"))
}

/// Null is the empty string. A list or an object is its JSON.
pub fn push_text(text: &mut TextBuilder, datum: &Datum, budget: &Budget) -> Outcome<()> {
    match datum.to_value(budget)? {
        Value::Null => Ok(()),
        Value::Text(string) => text.push(&string),
        other => {
            let json = other.to_string();
            budget.charge(json.len() as u64 / 2).and_then(|()| text.push(&json))
        }
    }
}

#[cold]
pub fn inconvertible(datum: &Datum, target: &str) -> Failure {
    fatal!("expected {target}, but found {}", datum.describe())
}
