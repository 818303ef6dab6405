//! Powers, roots and logarithms, in decimal arithmetic so that every platform gives the same digits.

use rust_decimal::{Decimal, RoundingStrategy};

use crate::expr::Budget;
use crate::expr::datum::Numeric;
use crate::expr::failure::{Outcome, invalid};
use crate::value::Number;

/// The cost of a multiplication with all the digits, and of summing a series.
const PRODUCT_COST: u64 = 4;
const SERIES_COST: u64 = 400;
/// Enough terms of each series below for 28 places.
const TERMS: i64 = 32;
/// The digits of a series that rounding along the way leaves intact.
const SOUND_DIGITS: i64 = 24;

pub fn power(base: Numeric, exponent: Numeric, budget: &Budget) -> Outcome<Numeric> {
    match exponent.as_i64() {
        Some(whole) if whole >= 0 => whole_power(base, whole.unsigned_abs(), budget),
        // Whichever of the base and its reciprocal is above one keeps its digits when it is multiplied.
        Some(whole) if is_fraction(base)? => whole_power(reciprocal(base)?, whole.unsigned_abs(), budget),
        Some(whole) => reciprocal(whole_power(base, whole.unsigned_abs(), budget)?),
        None if base.sign().is_eq() && exponent.sign().is_gt() => Ok(base),
        None => exp(logarithm(base, budget)?.times(exponent)?, budget),
    }
}

/// Newton's method doubles the 16 digits of a double's root.
pub fn sqrt(number: Numeric, budget: &Budget) -> Outcome<Numeric> {
    budget.charge(10 * PRODUCT_COST)?;
    let estimate = Number::from_f64(number.to_json().as_f64().sqrt());
    let estimate = Numeric::Json(estimate.ok_or_else(|| invalid!("a negative number has no square root"))?);
    if number.sign().is_eq() {
        return Ok(number);
    }
    (0..2).try_fold(estimate, |root, _| root.plus(number.over(root)?)?.over(2.into()))
}

pub fn exp(exponent: Numeric, budget: &Budget) -> Outcome<Numeric> {
    budget.charge(SERIES_COST)?;
    let whole = exponent.rounded(0, RoundingStrategy::ToZero)?;
    let e_to_whole =
        power(exp_of_fraction(1.into())?, whole.as_i64().ok_or_else(Numeric::out_of_range)?.into(), budget)?;
    sound(e_to_whole.times(exp_of_fraction(exponent.minus(whole)?)?)?)
}

pub fn log(number: Numeric, budget: &Budget) -> Outcome<Numeric> {
    sound(logarithm(number, budget)?)
}

fn logarithm(number: Numeric, budget: &Budget) -> Outcome<Numeric> {
    if number.sign().is_le() {
        return Err(invalid!("only a positive number has a logarithm or a fractional power"));
    }
    if is_fraction(number)? {
        return logarithm(reciprocal(number)?, budget)?.negated();
    }
    budget.charge(2 * SERIES_COST)?;
    let (mut reduced, mut halvings) = (number, 0);
    while reduced.compare(2.into()).is_gt() {
        (reduced, halvings) = (reduced.over(2.into())?, halvings + 1);
    }
    log_up_to_two(2.into())?.times(halvings.into())?.plus(log_up_to_two(reduced)?)
}

fn whole_power(base: Numeric, exponent: u64, budget: &Budget) -> Outcome<Numeric> {
    (0..u64::BITS - exponent.leading_zeros()).rev().try_fold(Numeric::from(1), |result, bit| {
        budget.charge(2 * PRODUCT_COST)?;
        let square = result.times(result)?;
        if exponent >> bit & 1 == 1 { square.times(base) } else { Ok(square) }
    })
}

/// Taylor's series, by Horner's rule.
fn exp_of_fraction(fraction: Numeric) -> Outcome<Numeric> {
    (1..TERMS).rev().try_fold(Numeric::from(1), |tail, term| product(tail.over(term.into())?, fraction)?.plus(1.into()))
}

/// Twice the inverse hyperbolic tangent of (x - 1) / (x + 1), by Horner's rule.
fn log_up_to_two(number: Numeric) -> Outcome<Numeric> {
    let ratio = number.minus(1.into())?.over(number.plus(1.into())?)?;
    let square = product(ratio, ratio)?;
    let series = (0..TERMS)
        .rev()
        .try_fold(Numeric::from(0), |tail, term| product(tail, square)?.plus(reciprocal((2 * term + 1).into())?))?;
    product(series, ratio)?.times(2.into())
}

/// A product inside a series, where a term may vanish.
#[inline(never)]
fn product(left: Numeric, right: Numeric) -> Outcome<Numeric> {
    left.decimal()?.checked_mul(right.decimal()?).map(Numeric::Decimal).ok_or_else(Numeric::out_of_range)
}

#[inline(never)]
fn reciprocal(number: Numeric) -> Outcome<Numeric> {
    Numeric::from(1).over(number)
}

#[inline(never)]
fn is_fraction(number: Numeric) -> Outcome<bool> {
    Ok(number.decimal()?.abs() < Decimal::ONE)
}

/// Drops the digits that are noise, so that `4 ** 0.5` is 2.
fn sound(number: Numeric) -> Outcome<Numeric> {
    let decimal = number.decimal()?;
    let digits = i64::from(decimal.mantissa().unsigned_abs().checked_ilog10().unwrap_or(0)) + 1;
    number.rounded(SOUND_DIGITS - digits + i64::from(decimal.scale()), RoundingStrategy::MidpointNearestEven)
}
