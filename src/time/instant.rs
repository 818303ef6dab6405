//! A point in time.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::civil::{DateTime, NANOS_PER_MILLI};
use super::{Period, parse, refusal};
use crate::error::Error;

/// Milliseconds since 1970-01-01T00:00:00Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Instant(i64);

impl Instant {
    /// The instant `millis` after the epoch.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// Milliseconds since the epoch.
    pub const fn millis(self) -> i64 {
        self.0
    }

    /// Reads an ISO 8601 date, or date and time, to the millisecond. With no offset it is UTC.
    #[inline(never)]
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse_date_time(text).map(Self::of)
    }

    /// The instant one `period` later in UTC, if the calendar reaches that far.
    pub fn plus(self, period: Period) -> Option<Self> {
        period.repeated_from(self.at_offset(0)?, 1)
    }

    #[inline(never)]
    pub(super) fn of(date_time: DateTime) -> Self {
        Self(date_time.epoch_nanos().div_euclid(NANOS_PER_MILLI.into()) as i64)
    }

    /// What the clocks show `offset` seconds east of UTC, if the calendar reaches that far.
    #[inline(never)]
    pub(crate) fn at_offset(self, offset: i32) -> Option<DateTime> {
        DateTime::from_epoch_nanos(i128::from(self.0) * i128::from(NANOS_PER_MILLI), Some(offset))
    }
}

pub(super) fn parse_date_time(text: &str) -> Result<DateTime, Error> {
    parse::date_time(text.trim()).map_err(|flaw| refusal(text, "a date such as 2030-01-31T09:00:00Z", flaw.reason()))
}

/// Writes ISO 8601 in UTC.
impl fmt::Display for Instant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.at_offset(0) {
            Some(date_time) => date_time.fmt(formatter),
            None => write!(formatter, "{} ms from 1970", self.0),
        }
    }
}
