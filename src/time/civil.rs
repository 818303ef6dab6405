//! Dates, times of day and durations as calendars and clocks show them, to the nanosecond.

use chrono::{Datelike, Months, NaiveDate};

pub const NANOS_PER_MILLI: i64 = 1_000_000;
pub const NANOS_PER_SECOND: i64 = 1_000 * NANOS_PER_MILLI;
pub const NANOS_PER_MINUTE: i64 = 60 * NANOS_PER_SECOND;
pub const NANOS_PER_HOUR: i64 = 60 * NANOS_PER_MINUTE;
pub const NANOS_PER_DAY: i64 = 24 * NANOS_PER_HOUR;
/// The widest offset from UTC that Java, and so Camunda, accepts.
pub const WIDEST_OFFSET_SECONDS: i32 = 18 * 3600;
/// 1 January 1970, counted as chrono counts days.
const EPOCH_DAY: i32 = 719_163;

/// A time of day.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time {
    /// Since midnight.
    pub nanos: i64,
    /// Seconds east of UTC; `None` for a local time.
    pub offset: Option<i32>,
}

/// A date with a time of day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DateTime {
    pub date: NaiveDate,
    pub time: Time,
}

/// The two halves of a duration, each present if the text mentions it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Duration {
    pub months: Option<i64>,
    pub nanos: Option<i128>,
}

impl Time {
    /// Nanoseconds since midnight in UTC, taking a local time as UTC.
    pub fn utc_nanos(self) -> i64 {
        self.nanos - i64::from(self.offset.unwrap_or(0)) * NANOS_PER_SECOND
    }
}

impl DateTime {
    /// What the clocks at `offset` show `nanos` after the epoch.
    #[inline(never)]
    pub fn from_epoch_nanos(nanos: i128, offset: Option<i32>) -> Option<Self> {
        let local = nanos.checked_add((i64::from(offset.unwrap_or(0)) * NANOS_PER_SECOND).into())?;
        let day = i32::try_from(local.div_euclid(NANOS_PER_DAY.into())).ok()?.checked_add(EPOCH_DAY)?;
        let time = Time { nanos: local.rem_euclid(NANOS_PER_DAY.into()) as i64, offset };
        Some(Self { date: NaiveDate::from_num_days_from_ce_opt(day)?, time })
    }

    /// Nanoseconds since the epoch, taking a local time as UTC.
    #[inline(never)]
    pub fn epoch_nanos(self) -> i128 {
        i128::from(self.date.num_days_from_ce() - EPOCH_DAY) * i128::from(NANOS_PER_DAY)
            + i128::from(self.time.utc_nanos())
    }

    /// Adds calendar months, keeping within a shorter month, and then exact time.
    #[inline(never)]
    pub fn plus(self, months: i64, nanos: i128) -> Option<Self> {
        let count = Months::new(months.unsigned_abs().try_into().ok()?);
        let date = if months < 0 { self.date.checked_sub_months(count) } else { self.date.checked_add_months(count) }?;
        Self::from_epoch_nanos(Self { date, ..self }.epoch_nanos().checked_add(nanos)?, self.time.offset)
    }
}
