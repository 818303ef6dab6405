//! Reads the ISO 8601 text of dates, times and durations, for timers and expressions alike.

use chrono::{Datelike, NaiveDate};

use super::civil::{
    DateTime, Duration, NANOS_PER_DAY, NANOS_PER_HOUR, NANOS_PER_MINUTE, NANOS_PER_SECOND, Time, WIDEST_OFFSET_SECONDS,
};

/// Why a text was not read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Malformed,
    NamedZone,
    OutOfRange,
    /// Months with days, which a timer accepts and FEEL does not.
    MixedUnits,
}

impl Flaw {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Malformed => "it does not follow ISO 8601",
            Self::NamedZone => "a named time zone is not supported, so give an offset such as +02:00",
            Self::OutOfRange => "it is outside the supported range",
            Self::MixedUnits => "a FEEL duration has either years and months or days and time",
        }
    }
}

/// Reads `2030-01-31`.
pub fn date(text: &str) -> Result<NaiveDate, Flaw> {
    let mut scanner = Scanner(text);
    let sign = if scanner.eat('-') { -1 } else { 1 };
    let year = scanner.digits();
    if year.len() < 4 || (year.len() > 4 && year.starts_with('0')) {
        return Err(Flaw::Malformed);
    }
    let (month, day) = (scanner.field('-')?, scanner.field('-')?);
    scanner.end()?;
    let year = year.parse::<i32>().ok().filter(|year| *year < NaiveDate::MAX.year()).ok_or(Flaw::OutOfRange)?;
    NaiveDate::from_ymd_opt(sign * year, month, day).ok_or(Flaw::Malformed)
}

/// Reads `09:30`, `09:30:15.5Z` or `09:30:15+02:00`.
pub fn time(text: &str) -> Result<Time, Flaw> {
    time_up_to_24(text).map(|time| Time { nanos: time.nanos % NANOS_PER_DAY, ..time })
}

/// Reads a date and a time joined by `T`, or a date alone, which stands for its local midnight.
pub fn date_time(text: &str) -> Result<DateTime, Flaw> {
    let (day, time) = text.split_once('T').unwrap_or((text, "00:00"));
    DateTime { date: date(day)?, time: time_up_to_24(time)? }.plus(0, 0).ok_or(Flaw::OutOfRange)
}

/// Reads `Z`, `UTC` or `+02:00`, as seconds east of UTC.
pub fn zone(text: &str) -> Result<i32, Flaw> {
    let mut scanner = Scanner(if text == "UTC" { "Z" } else { text });
    scanner.offset()?.filter(|_| scanner.0.is_empty()).ok_or(Flaw::NamedZone)
}

fn time_up_to_24(text: &str) -> Result<Time, Flaw> {
    let mut scanner = Scanner(text);
    let (hour, minute) = (scanner.two_digits()?, scanner.field(':')?);
    let (second, fraction) = if scanner.eat(':') { (scanner.two_digits()?, scanner.fraction()?) } else { (0, 0) };
    let nanos = i64::from((hour * 60 + minute) * 60 + second) * NANOS_PER_SECOND + fraction;
    if minute > 59 || second > 59 || nanos > NANOS_PER_DAY {
        return Err(Flaw::Malformed);
    }
    let offset = scanner.offset()?;
    let is_bracketed_zone = scanner.0.starts_with('[') && scanner.0.ends_with(']');
    match offset {
        None if is_bracketed_zone || scanner.0.starts_with('@') => Err(Flaw::NamedZone),
        // Java writes the zone after the offset, which already fixes the instant.
        Some(_) if is_bracketed_zone => Ok(Time { nanos, offset }),
        _ => scanner.end().map(|()| Time { nanos, offset }),
    }
}

/// Reads `P1Y2M`, `-P3W` or `P1DT2H30.5S`.
pub fn duration(text: &str) -> Result<Duration, Flaw> {
    let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let body = unsigned.strip_prefix('P').filter(|body| !body.is_empty() && !body.ends_with('T'));
    let body = body.ok_or(Flaw::Malformed)?;
    let (days, clock) = body.split_once('T').unwrap_or((body, ""));
    let (mut days, mut clock) = (Scanner(days), Scanner(clock));
    let months = days.sum(&[('Y', 12), ('M', 1)])?;
    let whole_days = days.sum(&[('W', 7 * NANOS_PER_DAY), ('D', NANOS_PER_DAY)])?;
    let rest = clock.sum(&[('H', NANOS_PER_HOUR), ('M', NANOS_PER_MINUTE), ('S', NANOS_PER_SECOND)])?;
    days.end().and(clock.end())?;
    let months = months.map(|months| i64::try_from(sign * months)).transpose().map_err(|_| Flaw::OutOfRange)?;
    let nanos = whole_days.or(rest).map(|_| sign * (whole_days.unwrap_or(0) + rest.unwrap_or(0)));
    Ok(Duration { months, nanos })
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    #[inline(never)]
    fn eat(&mut self, expected: char) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    fn end(self) -> Result<(), Flaw> {
        if self.0.is_empty() { Ok(()) } else { Err(Flaw::Malformed) }
    }

    #[inline(never)]
    fn digits(&mut self) -> &'a str {
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        self.0 = rest;
        digits
    }

    #[inline(never)]
    fn two_digits(&mut self) -> Result<u32, Flaw> {
        let [tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..] = *self.0.as_bytes() else { return Err(Flaw::Malformed) };
        self.0 = &self.0[2..];
        Ok(u32::from((tens - b'0') * 10 + (ones - b'0')))
    }

    fn field(&mut self, separator: char) -> Result<u32, Flaw> {
        if self.eat(separator) { self.two_digits() } else { Err(Flaw::Malformed) }
    }

    /// An optional fraction, in billionths. Zeros may follow the ninth place.
    #[inline(never)]
    fn fraction(&mut self) -> Result<i64, Flaw> {
        let digits = if self.eat('.') || self.eat(',') { self.digits().trim_end_matches('0') } else { "" };
        let padding = 9usize.checked_sub(digits.len()).ok_or(Flaw::OutOfRange)?;
        Ok(digits.parse().unwrap_or(0) * 10i64.pow(padding as u32))
    }

    fn offset(&mut self) -> Result<Option<i32>, Flaw> {
        if self.eat('Z') || self.eat('z') {
            return Ok(Some(0));
        }
        let is_west = self.eat('-');
        if !is_west && !self.eat('+') {
            return Ok(None);
        }
        let hours = self.two_digits()?;
        self.eat(':');
        let minutes = self.two_digits()?;
        let seconds = if self.eat(':') { self.two_digits()? } else { 0 };
        let offset = ((hours * 60 + minutes) * 60 + seconds) as i32;
        let is_valid = minutes < 60 && seconds < 60 && offset <= WIDEST_OFFSET_SECONDS;
        if is_valid { Ok(Some(if is_west { -offset } else { offset })) } else { Err(Flaw::Malformed) }
    }

    /// Adds up the amounts that come next, given each unit's letter and size in the order that they may appear.
    fn sum(&mut self, units: &[(char, i64)]) -> Result<Option<i128>, Flaw> {
        let mut total = None;
        for &(letter, size) in units {
            let mut ahead = *self;
            let (whole, billionths) = (ahead.digits(), ahead.fraction()?);
            if whole.is_empty() || !ahead.eat(letter) {
                continue;
            }
            let whole = i128::from(whole.parse::<i64>().map_err(|_| Flaw::OutOfRange)?);
            let (part, billion) = (i128::from(billionths) * i128::from(size), i128::from(NANOS_PER_SECOND));
            // Half a year is six months, but half a month has no fixed length.
            if part % billion != 0 {
                return Err(Flaw::Malformed);
            }
            total = Some(total.unwrap_or(0) + whole * i128::from(size) + part / billion);
            *self = ahead;
        }
        Ok(total)
    }
}
