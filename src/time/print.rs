//! Writes dates, times and durations as ISO 8601 text.

use std::fmt;

use chrono::{Datelike, NaiveDate};

use super::civil::{DateTime, Duration, NANOS_PER_DAY, NANOS_PER_HOUR, NANOS_PER_MINUTE, NANOS_PER_SECOND, Time};

/// The text of a date.
pub fn date_text(date: NaiveDate) -> String {
    let sign = if date.year() < 0 { "-" } else { "" };
    format!("{sign}{:04}-{:02}-{:02}", date.year().unsigned_abs(), date.month(), date.day())
}

/// The text that follows whole seconds: nothing, or a point and up to nine digits.
fn fraction_text(nanos: i64) -> String {
    let digits = format!(".{:09}", nanos % NANOS_PER_SECOND);
    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.nanos / NANOS_PER_SECOND;
        let fraction = fraction_text(self.nanos);
        write!(formatter, "{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        let Some(offset) = self.offset else { return Ok(()) };
        if offset == 0 {
            return formatter.write_str("Z");
        }
        let (sign, offset) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
        write!(formatter, "{sign}{:02}:{:02}", offset / 3600, offset / 60 % 60)?;
        if offset % 60 == 0 { Ok(()) } else { write!(formatter, ":{:02}", offset % 60) }
    }
}

impl fmt::Display for DateTime {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}T{}", date_text(self.date), self.time)
    }
}

/// Writes the largest units that fit: `P1DT2H` for 26 hours.
impl fmt::Display for Duration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (months, nanos) = (self.months.unwrap_or(0), self.nanos.unwrap_or(0));
        if months == 0 && nanos == 0 {
            return formatter.write_str(if self.nanos.is_none() { "P0M" } else { "PT0S" });
        }
        formatter.write_str(if months < 0 || nanos < 0 { "-P" } else { "P" })?;
        let (days, clock) = (nanos / i128::from(NANOS_PER_DAY), (nanos % i128::from(NANOS_PER_DAY)).abs() as i64);
        let amount = |amount: i64, unit| if amount == 0 { String::new() } else { format!("{}{unit}", amount.abs()) };
        write!(formatter, "{}{}", amount(months / 12, 'Y'), amount(months % 12, 'M'))?;
        if days != 0 {
            write!(formatter, "{}D", days.abs())?;
        }
        if clock != 0 {
            write!(
                formatter,
                "T{}{}",
                amount(clock / NANOS_PER_HOUR, 'H'),
                amount(clock / NANOS_PER_MINUTE % 60, 'M')
            )?;
        }
        match clock % NANOS_PER_MINUTE {
            0 => Ok(()),
            rest => write!(formatter, "{}{}S", rest / NANOS_PER_SECOND, fraction_text(rest)),
        }
    }
}
