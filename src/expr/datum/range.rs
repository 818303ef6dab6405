//! Ranges: `[1..10)`, and tests such as `< 10` (DMN 10.3.2.7).

use std::sync::Arc;

use super::{Comparison, Datum, Extent, Measured};
use crate::expr::Budget;
use crate::expr::failure::Outcome;

/// The cost of the memory for one range.
const RANGE_COST: u64 = 14;

#[derive(Debug)]
pub enum Range {
    Interval(Endpoint, Endpoint),
    Test(Comparison, Datum),
}

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub value: Datum,
    pub is_included: bool,
}

impl Range {
    #[inline(never)]
    pub fn into_datum(self, budget: &Budget) -> Outcome {
        budget.charge(RANGE_COST)?;
        let mut extent = Extent::EMPTY;
        match &self {
            Self::Interval(start, end) => extent.include(0, &start.value).and(extent.include(0, &end.value)),
            Self::Test(_, operand) => extent.include(0, operand),
        }?;
        Ok(Datum::Range(Arc::new(Measured { content: self, extent })))
    }

    /// Whether `value` is in the range; unknown if that depends on a null.
    pub fn contains(&self, value: &Datum, budget: &Budget) -> Outcome<Option<bool>> {
        let (start, end) = match self {
            Self::Test(comparison, operand) => return comparison.decide(value, operand, budget),
            Self::Interval(start, end) => (start, end),
        };
        let above = if start.is_included { Comparison::AtLeast } else { Comparison::Greater };
        let below = if end.is_included { Comparison::AtMost } else { Comparison::Less };
        let (above, below) = (above.decide(value, &start.value, budget)?, below.decide(value, &end.value, budget)?);
        Ok(above.zip(below).map(|(above, below)| above && below))
    }

    /// The start and the end. One that a test leaves open is null.
    #[inline(never)]
    pub fn endpoints(&self) -> [Endpoint; 2] {
        let (comparison, operand) = match self {
            Self::Interval(start, end) => return [start.clone(), end.clone()],
            Self::Test(comparison, operand) => (*comparison, operand),
        };
        let open = || Endpoint { value: Datum::Null, is_included: false };
        let bound = || Endpoint { value: operand.clone(), is_included: comparison.admits(std::cmp::Ordering::Equal) };
        match comparison {
            Comparison::Less | Comparison::AtMost => [open(), bound()],
            Comparison::Greater | Comparison::AtLeast => [bound(), open()],
            Comparison::Equal => [bound(), bound()],
            Comparison::Unequal => [open(), open()],
        }
    }
}
