//! Equality and order (DMN 10.3.2.15, tables 53 and 54).

use std::cmp::Ordering;

use super::{Context, Datum, List, Numeric, Range};
use crate::expr::Budget;
use crate::expr::failure::{Failure, Outcome, invalid};
use crate::time::civil::{NANOS_PER_MILLI, Time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// In the order of declaration.
    pub const ALL: [Self; 6] = [Self::Equal, Self::Unequal, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    pub fn symbol(self) -> &'static str {
        ["=", "!=", "<", "<=", ">", ">="][self as usize]
    }

    pub fn admits(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// Whether it holds. Null equals only null, and whether it is less or greater is unknown.
    #[inline(never)]
    pub fn decide(self, left: &Datum, right: &Datum, budget: &Budget) -> Outcome<Option<bool>> {
        if matches!(self, Self::Equal | Self::Unequal) {
            let is_equal = left.equals(right, budget)?.ok_or_else(|| incomparable(left, right))?;
            return Ok(Some(is_equal == (self == Self::Equal)));
        }
        if left.is_null() || right.is_null() {
            return Ok(None);
        }
        Ok(Some(self.admits(left.order(right, budget)?)))
    }
}

impl Datum {
    /// Equality in which values of different types simply differ, as the items of a list do.
    #[inline(never)]
    pub fn is_same(&self, other: &Self, budget: &Budget) -> Outcome<bool> {
        budget.charge(1)?;
        Ok(self.equals(other, budget)? == Some(true))
    }

    #[inline(never)]
    pub fn order(&self, other: &Self, budget: &Budget) -> Outcome<Ordering> {
        self.try_order(other, budget)?.ok_or_else(|| incomparable(self, other))
    }

    /// `None` for values that cannot be compared.
    #[inline(never)]
    fn equals(&self, other: &Self, budget: &Budget) -> Outcome<Option<bool>> {
        Ok(Some(match (self, other) {
            (Self::Null, _) | (_, Self::Null) => self.is_null() && other.is_null(),
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::List(left), Self::List(right)) => same_items(left, right, budget)?,
            (Self::Context(left), Self::Context(right)) => same_entries(left, right, budget)?,
            (Self::Range(left), Self::Range(right)) => same_ranges(&left.content, &right.content, budget)?,
            _ => return Ok(self.try_order(other, budget)?.map(Ordering::is_eq)),
        }))
    }

    #[inline(never)]
    fn try_order(&self, other: &Self, budget: &Budget) -> Outcome<Option<Ordering>> {
        Ok(match (self, other) {
            (Self::Number(Numeric::Json(left)), Self::Number(Numeric::Json(right))) => Some(left.compare(*right)),
            (Self::Number(left), Self::Number(right)) => {
                budget.charge(left.cost() + right.cost())?;
                Some(left.compare(*right))
            }
            (Self::Text(left), Self::Text(right)) => {
                budget.charge_text(left.len().min(right.len()))?;
                Some(left.cmp(right))
            }
            _ => match (self.on_timeline(), other.on_timeline()) {
                (Some((line, left)), Some((other_line, right))) if line == other_line => Some(left.cmp(&right)),
                _ => None,
            },
        })
    }

    /// Which line of comparable values a date, a time or a duration is on, and where.
    ///
    /// Local times are not on the line of those with an offset. Times compare to the millisecond, like timers.
    #[inline(never)]
    pub fn on_timeline(&self) -> Option<(u8, i128)> {
        let millis = |nanos: i128| nanos.div_euclid(NANOS_PER_MILLI.into());
        let zoned = |time: Time| u8::from(time.offset.is_some());
        Some(match *self {
            Self::Months(months) => (0, months.into()),
            Self::Nanos(nanos) => (1, nanos),
            Self::Date(date) => (2, chrono::Datelike::num_days_from_ce(&date).into()),
            Self::Time(time) => (3 + zoned(time), millis(time.utc_nanos().into())),
            Self::DateTime(date_time) => (5 + zoned(date_time.time), millis(date_time.epoch_nanos())),
            _ => return None,
        })
    }
}

#[cold]
fn incomparable(left: &Datum, right: &Datum) -> Failure {
    invalid!("{} cannot be compared with {}", left.describe(), right.describe())
}

fn same_items(left: &List, right: &List, budget: &Budget) -> Outcome<bool> {
    if left.len() != right.len() {
        return Ok(false);
    }
    for (left, right) in left.iter().zip(right.iter()) {
        if !left.is_same(&right, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn same_entries(left: &Context, right: &Context, budget: &Budget) -> Outcome<bool> {
    if left.len() != right.len() {
        return Ok(false);
    }
    for (key, value) in &left.entries(budget)? {
        match right.get(key) {
            Some(other) if value.is_same(&other, budget)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

fn same_ranges(left: &Range, right: &Range, budget: &Budget) -> Outcome<bool> {
    Ok(match (left, right) {
        (Range::Test(comparison, operand), Range::Test(other, other_operand)) => {
            comparison == other && operand.is_same(other_operand, budget)?
        }
        (Range::Interval(start, end), Range::Interval(other_start, other_end)) => {
            (start.is_included, end.is_included) == (other_start.is_included, other_end.is_included)
                && start.value.is_same(&other_start.value, budget)?
                && end.value.is_same(&other_end.value, budget)?
        }
        _ => false,
    })
}
