//! `+`, `-`, `*`, `/` and `**` on numbers, strings, dates, times and durations (DMN tables 56 to 62).

use chrono::NaiveDate;
use rust_decimal::{Decimal, RoundingStrategy};

use super::powers;
use crate::expr::Budget;
use crate::expr::datum::{Datum, Numeric, TextBuilder};
use crate::expr::failure::{Failure, Outcome, fatal, invalid};
use crate::time::civil::{DateTime, NANOS_PER_DAY, Time};

/// The cost of a trip through the calendar.
const CALENDAR_COST: u64 = 4;

pub fn add(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    match (left, right) {
        (Datum::Number(left), Datum::Number(right)) => numeric(*left, *right, Numeric::plus, budget),
        (Datum::Text(left), Datum::Text(right)) => {
            let mut text = TextBuilder::new(budget);
            text.push(left).and_then(|()| text.push(right)).map(|()| text.finish())
        }
        _ => {
            budget.charge(CALENDAR_COST)?;
            shifted(left, right).or_else(|| shifted(right, left)).unwrap_or_else(|| undefined(left, "+", right))
        }
    }
}

pub fn subtract(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    let difference = match (left, right) {
        (Datum::Number(left), Datum::Number(right)) => return numeric(*left, *right, Numeric::minus, budget),
        (_, Datum::Nanos(_) | Datum::Months(_)) => shifted(left, &negate(right)?),
        _ => distance(left, right).map(|nanos| Ok(Datum::Nanos(nanos))),
    };
    budget.charge(CALENDAR_COST)?;
    difference.unwrap_or_else(|| undefined(left, "-", right))
}

pub fn multiply(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    match (left, right) {
        (Datum::Number(left), Datum::Number(right)) => numeric(*left, *right, Numeric::times, budget),
        (Datum::Number(factor), duration @ (Datum::Nanos(_) | Datum::Months(_)))
        | (duration @ (Datum::Nanos(_) | Datum::Months(_)), Datum::Number(factor)) => {
            resized(duration, length(duration)?.times(*factor)?, budget)
        }
        _ => undefined(left, "*", right),
    }
}

pub fn divide(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    match (left, right) {
        (Datum::Number(_), Datum::Number(_))
        | (Datum::Nanos(_), Datum::Nanos(_))
        | (Datum::Months(_), Datum::Months(_)) => {
            budget.charge(2)?;
            numeric(length(left)?, length(right)?, Numeric::over, budget)
        }
        (Datum::Nanos(_) | Datum::Months(_), Datum::Number(divisor)) => {
            resized(left, length(left)?.over(*divisor)?, budget)
        }
        _ => undefined(left, "/", right),
    }
}

pub fn raise(left: &Datum, right: &Datum, budget: &Budget) -> Outcome {
    match (left, right) {
        (Datum::Number(base), Datum::Number(exponent)) => powers::power(*base, *exponent, budget).map(Datum::Number),
        _ => undefined(left, "**", right),
    }
}

pub fn negate(operand: &Datum) -> Outcome {
    match operand {
        Datum::Null => Ok(Datum::Null),
        Datum::Nanos(nanos) => nanos.checked_neg().map(Datum::Nanos).ok_or_else(off_the_calendar),
        Datum::Months(months) => months.checked_neg().map(Datum::Months).ok_or_else(off_the_calendar),
        _ => operand.number()?.negated().map(Datum::Number),
    }
}

/// A date counts as its midnight in UTC.
pub fn midnight(date: NaiveDate) -> DateTime {
    DateTime { date, time: Time { nanos: 0, offset: Some(0) } }
}

#[cold]
pub fn off_the_calendar() -> Failure {
    fatal!("a date or a duration is outside the supported range")
}

/// Applies `operator`, and pays for it.
#[inline(never)]
pub fn numeric(
    left: Numeric,
    right: Numeric,
    operator: fn(Numeric, Numeric) -> Outcome<Numeric>,
    budget: &Budget,
) -> Outcome {
    budget.charge(left.cost() + right.cost())?;
    operator(left, right).map(Datum::Number)
}

/// `subject` plus a duration; `None` for types that do not add up.
#[inline(never)]
fn shifted(subject: &Datum, duration: &Datum) -> Option<Outcome> {
    let (months, nanos) = match *duration {
        Datum::Months(months) => (months, 0),
        Datum::Nanos(nanos) => (0, nanos),
        _ => return None,
    };
    let sum = match (subject, duration) {
        (Datum::Months(own), Datum::Months(_)) => own.checked_add(months).map(Datum::Months),
        (Datum::Nanos(own), Datum::Nanos(_)) => own.checked_add(nanos).map(Datum::Nanos),
        (Datum::DateTime(date_time), _) => date_time.plus(months, nanos).map(Datum::DateTime),
        (Datum::Date(date), _) => midnight(*date).plus(months, nanos).map(|sum| Datum::Date(sum.date)),
        (Datum::Time(time), Datum::Nanos(_)) => {
            let nanos = (time.nanos + (nanos % i128::from(NANOS_PER_DAY)) as i64).rem_euclid(NANOS_PER_DAY);
            Some(Datum::Time(Time { nanos, ..*time }))
        }
        _ => return None,
    };
    Some(sum.ok_or_else(off_the_calendar))
}

/// The nanoseconds from `earlier` to `later`, unless only one of them is local.
fn distance(later: &Datum, earlier: &Datum) -> Option<i128> {
    let place = |datum: &Datum| match *datum {
        Datum::Time(time) => Some((("time", time.offset.is_some()), time.utc_nanos().into())),
        Datum::Date(date) => Some((("date", true), midnight(date).epoch_nanos())),
        Datum::DateTime(both) => Some((("date", both.time.offset.is_some()), both.epoch_nanos())),
        _ => None,
    };
    let ((line, later), (other_line, earlier)) = (place(later)?, place(earlier)?);
    (line == other_line).then_some(later - earlier)
}

/// A duration in its smallest unit, or a number as it is.
#[inline(never)]
fn length(quantity: &Datum) -> Outcome<Numeric> {
    match *quantity {
        Datum::Months(months) => Ok(months.into()),
        Datum::Nanos(nanos) => {
            Decimal::try_from_i128_with_scale(nanos, 0).map(Numeric::Decimal).map_err(|_| off_the_calendar())
        }
        _ => quantity.number(),
    }
}

/// A duration of the same kind as `duration` and of a new `length`, less any part of its smallest unit.
#[inline(never)]
fn resized(duration: &Datum, length: Numeric, budget: &Budget) -> Outcome {
    budget.charge(3 * CALENDAR_COST)?;
    let units = length.rounded(0, RoundingStrategy::ToZero)?.decimal()?.mantissa();
    match duration {
        Datum::Months(_) => i64::try_from(units).map(Datum::Months).map_err(|_| off_the_calendar()),
        _ => Ok(Datum::Nanos(units)),
    }
}

#[inline(never)]
fn undefined(left: &Datum, operator: &str, right: &Datum) -> Outcome {
    if left.is_null() || right.is_null() {
        return Ok(Datum::Null);
    }
    Err(invalid!("`{operator}` is not defined for {} and {}", left.describe(), right.describe()))
}
