//! A JSON number: a 64-bit integer of either sign, or a finite double.

use std::cmp::Ordering;
use std::fmt;

use serde::{Serialize, Serializer};

/// A finite number. Numbers compare by value, so 3 equals 3.0.
#[derive(Clone, Copy, Debug)]
pub struct Number(Form);

#[derive(Clone, Copy, Debug)]
enum Form {
    Signed(i64),
    /// Only for what `Signed` cannot hold.
    Unsigned(u64),
    Double(f64),
}

impl Number {
    /// The number for a double, unless that is infinite or NaN.
    pub fn from_f64(double: f64) -> Option<Self> {
        double.is_finite().then_some(Self(Form::Double(double)))
    }

    /// The number, if it is whole and fits.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        match self.0 {
            Form::Signed(integer) => Some(integer),
            Form::Unsigned(_) => None,
            Form::Double(double) => {
                let fits = (i64::MIN as f64..i64::MAX as f64).contains(&double);
                (fits && double.fract() == 0.0).then_some(double as i64)
            }
        }
    }

    /// The number, if it was written as an integer and fits.
    #[inline]
    pub(crate) fn as_integer(self) -> Option<i64> {
        if let Form::Signed(integer) = self.0 { Some(integer) } else { None }
    }

    /// The nearest double.
    pub fn as_f64(self) -> f64 {
        match self.0 {
            Form::Signed(integer) => integer as f64,
            Form::Unsigned(integer) => integer as f64,
            Form::Double(double) => double,
        }
    }

    /// Orders two numbers exactly, even where an integer has no double of its own.
    #[inline]
    pub(crate) fn compare(self, other: Self) -> Ordering {
        if let (Form::Signed(left), Form::Signed(right)) = (self.0, other.0) {
            return left.cmp(&right);
        }
        match self.as_f64().partial_cmp(&other.as_f64()) {
            Some(Ordering::Equal) | None => self.truncated().cmp(&other.truncated()),
            Some(order) => order,
        }
    }

    /// The length of its JSON text.
    pub(crate) fn json_bytes(self) -> usize {
        match self.0 {
            Form::Signed(integer) => {
                integer.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(integer < 0)
            }
            _ => self.to_string().len(),
        }
    }

    fn truncated(self) -> i128 {
        match self.0 {
            Form::Signed(integer) => integer.into(),
            Form::Unsigned(integer) => integer.into(),
            Form::Double(double) => double as i128,
        }
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self(Form::Signed(integer))
    }
}

impl From<u64> for Number {
    fn from(integer: u64) -> Self {
        Self(i64::try_from(integer).map_or(Form::Unsigned(integer), Form::Signed))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.compare(*other).is_eq()
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Form::Signed(integer) => serializer.serialize_i64(integer),
            Form::Unsigned(integer) => serializer.serialize_u64(integer),
            Form::Double(double) => serializer.serialize_f64(double),
        }
    }
}

/// Writes the shortest JSON that reads back as the same number.
impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Form::Signed(integer) => integer.fmt(formatter),
            Form::Unsigned(integer) => integer.fmt(formatter),
            Form::Double(double) => serde_json::Number::from_f64(double).ok_or(fmt::Error)?.fmt(formatter),
        }
    }
}
