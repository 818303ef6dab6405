//! Converts between decimals, their text and doubles.

use rust_decimal::Decimal;

use crate::value::{Number, Value};

const MAX_SCALE: i64 = Decimal::MAX_SCALE as i64;
const MANTISSA_END: i128 = 1 << 96;
/// Decimals with a smaller mantissa each have a double of their own, which prints as they do.
const SHORT_MANTISSA_END: i64 = 10i64.pow(15);
/// The powers of ten up to this one are exact as doubles.
const EXACT_POWERS: u32 = 22;

/// `mantissa` times ten to the `exponent`.
#[derive(Clone, Copy)]
pub struct Scientific {
    pub mantissa: i128,
    pub exponent: i64,
}

impl Scientific {
    /// Reads `-12.5` or `1e-3`, keeping more digits than a decimal can.
    pub fn parse(text: &str) -> Option<Self> {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (sign, digits) = digits.strip_prefix('-').map_or((1, digits), |digits| (-1, digits));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut number =
            Self { mantissa: 0, exponent: i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64 };
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = i128::from(digit.to_digit(10)?);
            if number.mantissa.abs() < i128::MAX / 100 {
                number.mantissa = number.mantissa * 10 + sign * digit;
            } else {
                number.exponent += 1;
            }
        }
        (whole.len() + fraction.len() > 0).then(|| number.without_trailing_zeros())
    }

    pub fn of(decimal: Decimal) -> Self {
        Self { mantissa: decimal.mantissa(), exponent: -i64::from(decimal.scale()) }.without_trailing_zeros()
    }

    #[inline(never)]
    fn without_trailing_zeros(mut self) -> Self {
        if self.mantissa == 0 {
            self.exponent = 0;
        }
        while self.mantissa != 0 && self.mantissa % 10 == 0 {
            self = Self { mantissa: self.mantissa / 10, exponent: self.exponent + 1 };
        }
        self
    }

    pub fn has_too_many_places(self) -> bool {
        self.exponent < -MAX_SCALE
    }

    /// The nearest decimal, unless the number is too large for one or would vanish.
    #[inline(never)]
    pub fn to_decimal(self) -> Option<Decimal> {
        let Self { mut mantissa, mut exponent } = self;
        while exponent > 0 {
            (mantissa, exponent) = (mantissa.checked_mul(10)?, exponent - 1);
        }
        let mut dropped = 0;
        while mantissa != 0 && (exponent < -MAX_SCALE || (exponent < 0 && mantissa.abs() >= MANTISSA_END - 1)) {
            (mantissa, dropped, exponent) = (mantissa / 10, mantissa % 10, exponent + 1);
        }
        let decimal = Decimal::try_from_i128_with_scale(mantissa + dropped / 5, u32::try_from(-exponent).ok()?).ok()?;
        (decimal.is_zero() == (self.mantissa == 0)).then_some(decimal)
    }

    /// The nearest double, unless the number is too large for one or would vanish.
    pub fn to_double(self) -> Option<Number> {
        // The JSON reader rounds correctly, and the standard library's would be a second one in the binary.
        match Value::from_json(&format!("{}e{}", self.mantissa, self.exponent)) {
            Ok(Value::Number(number)) if (number.as_f64() == 0.0) == (self.mantissa == 0) => Some(number),
            _ => None,
        }
    }

    /// The digits with no exponent.
    pub fn text(self) -> String {
        let (sign, digits) = (if self.mantissa < 0 { "-" } else { "" }, self.mantissa.abs().to_string());
        let places = self.exponent.unsigned_abs() as usize;
        if self.exponent >= 0 {
            return format!("{sign}{digits}{}", "0".repeat(places));
        }
        let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - places);
        format!("{sign}{whole}.{fraction}")
    }
}

/// The double that prints as `decimal` does, if it can be had by one division.
#[inline(never)]
pub fn short_double(decimal: Decimal) -> Option<Number> {
    let mantissa = i64::try_from(decimal.mantissa()).ok()?;
    if mantissa.unsigned_abs() >= SHORT_MANTISSA_END as u64 || decimal.scale() > EXACT_POWERS {
        return None;
    }
    Number::from_f64(mantissa as f64 / (0..decimal.scale()).fold(1.0, |power, _| power * 10.0))
}

/// The decimal that `double` prints as, if that is short enough to be found without printing it.
pub fn short_decimal(double: f64) -> Option<Decimal> {
    let mut power = 1.0;
    for scale in 0..=EXACT_POWERS {
        let scaled = double * power;
        if scaled.abs() >= SHORT_MANTISSA_END as f64 {
            break;
        }
        let mantissa = (scaled + 0.5f64.copysign(double)) as i64;
        if mantissa as f64 / power == double {
            return Decimal::try_new(mantissa, scale).ok();
        }
        power *= 10.0;
    }
    None
}
