//! JUEL's operators (JSR 245, 1.6 to 1.10).

use super::coercion::{boolean, inconvertible, integer, number};
use crate::expr::Budget;
use crate::expr::datum::{Comparison, Datum, Numeric};
use crate::expr::failure::{Outcome, fatal};
use crate::value::Number;

/// The cost of reading a number from a string.
const PARSE_COST: u64 = 10;

pub fn add(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    arithmetic(numbers(left, right, budget)?, Some(i64::checked_add), |left, right| left + right)
}

pub fn subtract(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    arithmetic(numbers(left, right, budget)?, Some(i64::checked_sub), |left, right| left - right)
}

pub fn multiply(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    arithmetic(numbers(left, right, budget)?, Some(i64::checked_mul), |left, right| left * right)
}

/// Always in doubles, so `7 / 2` is 3.5.
pub fn divide(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    arithmetic(numbers(left, right, budget)?, None, |left, right| left / right)
}

pub fn remainder(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    arithmetic(numbers(left, right, budget)?, Some(i64::checked_rem), |left, right| left % right)
}

pub fn negate(operand: &Datum) -> Outcome {
    arithmetic((0i64.into(), number(operand)?), Some(i64::checked_sub), |left, right| left - right)
}

#[inline(never)]
fn numbers(left: &Datum, right: &Datum, budget: &Budget) -> Outcome<(Number, Number)> {
    if matches!(left, Datum::Text(_)) || matches!(right, Datum::Text(_)) {
        budget.charge(PARSE_COST)?;
    }
    Ok((number(left)?, number(right)?))
}

/// Where Java would wrap around or give infinity, this fails.
#[inline(never)]
fn arithmetic(
    (left, right): (Number, Number),
    long: Option<fn(i64, i64) -> Option<i64>>,
    double: fn(f64, f64) -> f64,
) -> Outcome {
    let result = match (long, left.as_integer(), right.as_integer()) {
        (Some(long), Some(left), Some(right)) => long(left, right).map(Number::from),
        _ => Number::from_f64(double(left.as_f64(), right.as_f64())),
    };
    let cause = if right.as_f64() == 0.0 { "it divides by zero" } else { "a number overflows" };
    result.map(|number| Datum::Number(Numeric::Json(number))).ok_or_else(|| fatal!("{cause}"))
}

/// Compares as numbers if either side is one, or else as booleans if either is one.
#[inline(never)]
pub fn compare(comparison: Comparison, left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
    let order = match (left, right) {
        (Datum::Null, Datum::Null) => std::cmp::Ordering::Equal,
        (Datum::Null, _) | (_, Datum::Null) => return Ok((comparison == Comparison::Unequal).into()),
        (Datum::Number(_), _) | (_, Datum::Number(_)) => {
            let (left, right) = numbers(left, right, budget)?;
            left.compare(right)
        }
        (Datum::Bool(_), _) | (_, Datum::Bool(_)) => boolean(left)?.cmp(&boolean(right)?),
        (Datum::Text(_), Datum::Text(_)) => left.order(right, budget)?,
        _ if is_equality => return Ok((left.is_same(right, budget)? == (comparison == Comparison::Equal)).into()),
        _ => return Err(fatal!("{} cannot be compared with {}", left.describe(), right.describe())),
    };
    Ok(comparison.admits(order).into())
}

pub fn to_boolean(operand: &Datum) -> Outcome {
    boolean(operand).map(Datum::from)
}

pub fn not(operand: &Datum) -> Outcome {
    Ok((!boolean(operand)?).into())
}

/// Guards the receiver of a method.
pub fn not_null(operand: &Datum) -> Outcome {
    if operand.is_null() { Err(fatal!("it calls a method of null")) } else { Ok(operand.clone()) }
}

pub fn empty(operand: &Datum) -> Outcome {
    Ok(Datum::from(match operand {
        Datum::Text(text) => text.is_empty(),
        Datum::List(list) => list.len() == 0,
        Datum::Context(context) => context.len() == 0,
        other => other.is_null(),
    }))
}

/// `subject.name`.
pub fn member(subject: &Datum, name: &str, _: &Budget) -> Outcome<Option<Datum>> {
    match subject {
        Datum::Null => Ok(None),
        Datum::Context(context) => Ok(context.get(name)),
        other => Err(inconvertible(other, &format!("an object with a `{name}`"))),
    }
}

/// `subject[key]`. Lists count from 0, and what is not there is null.
pub fn index(subject: &Datum, key: &Datum, budget: &Budget) -> Outcome {
    let found = match (subject, key) {
        (Datum::Null, _) | (_, Datum::Null) => None,
        (Datum::List(list), _) => usize::try_from(integer(key)?).ok().and_then(|index| list.get(index)),
        (Datum::Context(context), Datum::Text(name)) => budget.charge_text(name.len()).map(|()| context.get(name))?,
        (Datum::Context(_), _) => None,
        _ => return Err(inconvertible(subject, "a list or an object")),
    };
    Ok(found.unwrap_or(Datum::Null))
}
