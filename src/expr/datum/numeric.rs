//! Numbers, and decimal arithmetic on them.

use std::cmp::Ordering;

use rust_decimal::{Decimal, RoundingStrategy};

use super::decimal::{Scientific, short_decimal, short_double};
use crate::expr::failure::{Failure, Outcome, fatal, invalid};
use crate::value::Number;

/// No double needs a larger mantissa to be written exactly.
const DOUBLE_MANTISSA_END: i128 = 10i128.pow(17);

/// A number stays as JSON gave it until arithmetic needs a decimal, and whole numbers never do while they fit.
#[derive(Clone, Copy, Debug)]
pub enum Numeric {
    Json(Number),
    Decimal(Decimal),
}

impl Numeric {
    /// Reads `-12.5` or `1e-3`. What no decimal holds may still be a double, which can be compared and passed on.
    pub fn parse(text: &str) -> Outcome<Self> {
        let number = Scientific::parse(text);
        let number = number.ok_or_else(|| invalid!("\"{}\" is not a number", crate::value::excerpt(text)))?;
        let fits_double = number.mantissa.abs() < DOUBLE_MANTISSA_END;
        match number.to_decimal() {
            Some(decimal) if !(fits_double && number.has_too_many_places()) => {
                Ok(Self::Decimal(decimal).as_i64().map_or(Self::Decimal(decimal), Self::from))
            }
            _ => number.to_double().filter(|_| fits_double).map(Self::Json).ok_or_else(Self::out_of_range),
        }
    }

    #[cold]
    pub fn out_of_range() -> Failure {
        fatal!("a number is outside the range of decimal arithmetic, 1e-28 to 7.9e28")
    }

    /// The number, if it is whole and fits.
    #[inline(never)]
    pub fn as_i64(self) -> Option<i64> {
        match self {
            Self::Json(number) => number.as_i64(),
            Self::Decimal(decimal) => {
                let decimal = decimal.normalize();
                i64::try_from(decimal.mantissa()).ok().filter(|_| decimal.scale() == 0)
            }
        }
    }

    /// A double counts as the decimal that it prints as, so 0.1 is one tenth.
    #[inline(never)]
    pub fn decimal(self) -> Outcome<Decimal> {
        match self {
            Self::Decimal(decimal) => Ok(decimal),
            Self::Json(number) => (number.as_integer().map(Decimal::from))
                .or_else(|| short_decimal(number.as_f64()))
                .or_else(|| self.scientific()?.to_decimal())
                .ok_or_else(Self::out_of_range),
        }
    }

    /// The same integer if 64 bits hold it, or else the nearest double.
    #[inline(never)]
    pub fn to_json(self) -> Number {
        let decimal = match self {
            Self::Json(number) => return number,
            Self::Decimal(decimal) => decimal.normalize(),
        };
        let whole = (decimal.scale() == 0).then(|| decimal.mantissa());
        whole
            .and_then(|whole| i64::try_from(whole).map(Number::from).or(u64::try_from(whole).map(Number::from)).ok())
            .or_else(|| short_double(decimal))
            .or_else(|| Scientific::of(decimal).to_double())
            .expect("every decimal is within the range of doubles")
    }

    /// The digits, with no exponent and no trailing zeros.
    pub fn text(self) -> String {
        self.scientific().map(Scientific::text).unwrap_or_default()
    }

    #[inline(never)]
    fn scientific(self) -> Option<Scientific> {
        match self {
            Self::Json(number) => Scientific::parse(&number.to_string()),
            Self::Decimal(decimal) => Some(Scientific::of(decimal)),
        }
    }

    #[inline(never)]
    pub fn compare(self, other: Self) -> Ordering {
        let cheap = |numeric| match numeric {
            Self::Json(number) => Some(number),
            Self::Decimal(decimal) => short_double(decimal),
        };
        if let (Some(left), Some(right)) = (cheap(self), cheap(other)) {
            return left.compare(right);
        }
        match (self.decimal(), other.decimal()) {
            (Ok(left), Ok(right)) => left.cmp(&right),
            _ => self.to_json().compare(other.to_json()),
        }
    }

    #[inline(never)]
    pub fn sign(self) -> Ordering {
        self.compare(0.into())
    }

    #[inline(never)]
    pub fn negated(self) -> Outcome<Self> {
        match self {
            Self::Json(number) if number.as_i64().is_none() && self.decimal().is_err() => {
                Number::from_f64(-number.as_f64()).map(Self::Json).ok_or_else(Self::out_of_range)
            }
            _ => Self::from(0).minus(self),
        }
    }

    #[inline(never)]
    pub fn plus(self, other: Self) -> Outcome<Self> {
        self.combine(other, i64::checked_add, Decimal::checked_add)
    }

    #[inline(never)]
    pub fn minus(self, other: Self) -> Outcome<Self> {
        self.combine(other, i64::checked_sub, |left, right| left.checked_add(-right))
    }

    #[inline(never)]
    pub fn times(self, other: Self) -> Outcome<Self> {
        self.combine(other, i64::checked_mul, |left, right| {
            left.checked_mul(right).filter(|product| !product.is_zero() || left.is_zero() || right.is_zero())
        })
    }

    #[inline(never)]
    pub fn over(self, divisor: Self) -> Outcome<Self> {
        let exact = |left: i64, right| left.checked_div(right).filter(|quotient| quotient * right == left);
        self.combine(divisor.nonzero()?, exact, |left, right| {
            left.checked_div(right).filter(|quotient| !quotient.is_zero() || left.is_zero())
        })
    }

    /// The remainder, with the sign of the divisor.
    pub fn modulo(self, divisor: Self) -> Outcome<Self> {
        let remainder = self.combine(divisor.nonzero()?, i64::checked_rem, Decimal::checked_rem)?;
        if remainder.sign() == divisor.sign().reverse() { remainder.plus(divisor) } else { Ok(remainder) }
    }

    /// Rounds to `places` after the point, or before it if that is negative.
    #[inline(never)]
    pub fn rounded(self, places: i64, strategy: RoundingStrategy) -> Outcome<Self> {
        if let Ok(places) = u32::try_from(places) {
            return Ok(Self::Decimal(self.decimal()?.round_dp_with_strategy(places, strategy)));
        }
        let unit = Scientific { mantissa: 1, exponent: places.saturating_neg() }.to_decimal();
        let unit = Self::Decimal(unit.ok_or_else(Self::out_of_range)?);
        self.over(unit)?.rounded(0, strategy)?.times(unit)
    }

    fn nonzero(self) -> Outcome<Self> {
        if self.sign().is_eq() { Err(invalid!("it divides by zero")) } else { Ok(self) }
    }

    #[inline(never)]
    fn combine(
        self,
        other: Self,
        whole: fn(i64, i64) -> Option<i64>,
        decimal: fn(Decimal, Decimal) -> Option<Decimal>,
    ) -> Outcome<Self> {
        if let (Self::Json(left), Self::Json(right)) = (self, other)
            && let Some(result) = left.as_integer().zip(right.as_integer()).and_then(|(left, right)| whole(left, right))
        {
            return Ok(result.into());
        }
        decimal(self.decimal()?, other.decimal()?).map(Self::Decimal).ok_or_else(Self::out_of_range)
    }

    /// What arithmetic on this number costs beyond a step.
    pub fn cost(self) -> u64 {
        match self {
            Self::Json(number) if number.as_integer().is_some() => 0,
            Self::Json(_) => 8,
            Self::Decimal(_) => 2,
        }
    }
}

impl From<i64> for Numeric {
    fn from(integer: i64) -> Self {
        Self::Json(integer.into())
    }
}
