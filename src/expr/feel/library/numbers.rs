//! Numbers.

use std::ops::RangeInclusive;

use rust_decimal::RoundingStrategy::{
    self, AwayFromZero, MidpointAwayFromZero, MidpointNearestEven, MidpointTowardZero, ToNegativeInfinity,
    ToPositiveInfinity, ToZero,
};

use crate::expr::datum::{Datum, Numeric};
use crate::expr::failure::{Outcome, invalid};
use crate::expr::feel::{arithmetic, powers};
use crate::expr::function::{Call, Function, function};

/// The scales that DMN allows, which are those of decimal128.
const SCALES: RangeInclusive<i64> = -6111..=6176;

pub static FUNCTIONS: &[Function] = &[
    function("number(from)", number),
    function("number(from,grouping separator,decimal separator)", number),
    function("decimal(n,scale)", |call| round(call, MidpointNearestEven)),
    function("floor(n,scale?)", |call| round(call, ToNegativeInfinity)),
    function("ceiling(n,scale?)", |call| round(call, ToPositiveInfinity)),
    function("round up(n,scale?)", |call| round(call, AwayFromZero)),
    function("round down(n,scale?)", |call| round(call, ToZero)),
    function("round half up(n,scale?)", |call| round(call, MidpointAwayFromZero)),
    function("round half down(n,scale?)", |call| round(call, MidpointTowardZero)),
    function("abs(n)", abs),
    function("modulo(dividend,divisor)", |call| {
        arithmetic::numeric(call.number(0)?, call.number(1)?, Numeric::modulo, call.budget)
    }),
    function("sqrt(number)", |call| powers::sqrt(call.number(0)?, call.budget).map(Datum::Number)),
    function("exp(number)", |call| powers::exp(call.number(0)?, call.budget).map(Datum::Number)),
    function("log(number)", |call| powers::log(call.number(0)?, call.budget).map(Datum::Number)),
    function("even(number)", |call| has_parity(call, 0)),
    function("odd(number)", |call| has_parity(call, 1)),
];

fn number(call: &mut Call) -> Outcome {
    if let [number @ Datum::Number(_)] = call.arguments {
        return Ok(number.clone());
    }
    let (text, grouping, point) = (call.text(0)?, call.text_or_empty(1)?, call.text_or_empty(2)?);
    if !matches!(grouping, "" | " " | "," | ".")
        || !matches!(point, "" | "," | ".")
        || (call.has(1) && grouping == point)
    {
        return Err(invalid!("the separators must differ, and be a comma, a period or, for grouping, a space"));
    }
    call.budget.charge(text.len() as u64)?;
    let ungrouped = text.trim().chars().filter(|character| !grouping.starts_with(*character));
    let plain: String = ungrouped.map(|character| if point.starts_with(character) { '.' } else { character }).collect();
    Numeric::parse(&plain).map(Datum::Number)
}

#[inline(never)]
fn round(call: &Call, strategy: RoundingStrategy) -> Outcome {
    let (number, scale) = (call.number(0)?, if call.arguments.len() > 1 { call.truncated(1)? } else { 0 });
    if !SCALES.contains(&scale) {
        return Err(invalid!("the scale must be from {} to {}", SCALES.start(), SCALES.end()));
    }
    call.budget.charge(number.cost())?;
    number.rounded(scale, strategy).map(Datum::Number)
}

fn abs(call: &mut Call) -> Outcome {
    let is_negative = match *call.any(0) {
        Datum::Nanos(nanos) => nanos < 0,
        Datum::Months(months) => months < 0,
        _ => call.number(0)?.sign().is_lt(),
    };
    if is_negative { arithmetic::negate(call.any(0)) } else { Ok(call.any(0).clone()) }
}

fn has_parity(call: &Call, remainder: i64) -> Outcome {
    Ok((call.number(0)?.modulo(2.into())?.as_i64() == Some(remainder)).into())
}
