//! Dates, times and durations.

use chrono::{Datelike, NaiveDate};
use rust_decimal::RoundingStrategy;

use crate::expr::datum::Datum;
use crate::expr::failure::{Failure, Kind, Outcome, invalid};
use crate::expr::feel::arithmetic::{midnight, off_the_calendar};
use crate::expr::function::{Call, Function, function};
use crate::time::civil::{DateTime, Duration, NANOS_PER_MINUTE, NANOS_PER_SECOND, Time, WIDEST_OFFSET_SECONDS};
use crate::time::parse::{self, Flaw};
use crate::value::excerpt;

const WEEKDAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";
const MONTHS: &str = "January February March April May June July August September October November December";
/// The cost of parsing a date, a time or a duration.
const PARSE_COST: u64 = 8;

pub static FUNCTIONS: &[Function] = &[
    function("now()", |call| now(call).map(Datum::DateTime)),
    function("today()", |call| Ok(Datum::Date(now(call)?.date))),
    function("date(from)", |call| {
        convert(call, |text| parse::date(text).map(Datum::Date), |from| Datum::Date(from.date))
    }),
    function("date(year,month,day)", date_from_parts),
    function("time(from)", time),
    function("time(hour,minute,second,offset?)", time_from_parts),
    function("date and time(from)", |call| convert(call, date_time_from_text, Datum::DateTime)),
    function("date and time(date,time)", combine),
    function("date and time(date,timezone)", combine),
    function("duration(from)", duration),
    function("years and months duration(from,to)", months_between),
    function("day of year(date)", |call| Ok(i64::from(date(call)?.ordinal()).into())),
    function("week of year(date)", |call| Ok(i64::from(date(call)?.iso_week().week()).into())),
    function("day of week(date)", |call| nth_word(call, WEEKDAYS, date(call)?.weekday().num_days_from_monday())),
    function("month of year(date)", |call| nth_word(call, MONTHS, date(call)?.month0())),
    function("last day of month(date)", last_day_of_month),
    function("cycle(interval)", |call| cycle(call, String::new(), call.any(0))),
    function("cycle(repetitions,interval)", |call| cycle(call, call.integer(0)?.to_string(), call.any(1))),
];

/// `@"…"`, whose shape tells its type.
pub fn temporal_literal(text: &str) -> Outcome {
    read(text, |text| match text.as_bytes() {
        [b'P', ..] | [b'-', b'P', ..] => duration_from_text(text),
        [_, _, b':', ..] => time_from_text(text),
        _ if text.contains('T') => date_time_from_text(text),
        _ => parse::date(text).map(Datum::Date),
    })
}

type Reader = fn(&str) -> Result<Datum, Flaw>;

#[inline(never)]
fn read(text: &str, reader: Reader) -> Outcome {
    reader(text).map_err(|flaw| {
        // A named zone or a distant year is good FEEL, so null would be the wrong answer.
        let kind = if matches!(flaw, Flaw::NamedZone | Flaw::OutOfRange) { Kind::Fatal } else { Kind::Invalid };
        Failure::new(kind, format_args!("\"{}\" cannot be read, as {}", excerpt(text), flaw.reason()))
    })
}

fn time_from_text(text: &str) -> Result<Datum, Flaw> {
    parse::time(text.strip_prefix('T').unwrap_or(text)).map(Datum::Time)
}

fn date_time_from_text(text: &str) -> Result<Datum, Flaw> {
    parse::date_time(text).map(Datum::DateTime)
}

fn duration_from_text(text: &str) -> Result<Datum, Flaw> {
    match parse::duration(text)? {
        Duration { months: Some(months), nanos: None } => Ok(Datum::Months(months)),
        Duration { months: None | Some(0), nanos: Some(nanos) } => Ok(Datum::Nanos(nanos)),
        _ => Err(Flaw::MixedUnits),
    }
}

fn now(call: &Call) -> Outcome<DateTime> {
    call.evaluator.now()?.at_offset(0).ok_or_else(off_the_calendar)
}

/// A date and time, or a date as its midnight.
#[inline(never)]
fn date_time(datum: &Datum) -> Outcome<DateTime> {
    match *datum {
        Datum::DateTime(date_time) => Ok(date_time),
        Datum::Date(date) => Ok(midnight(date)),
        _ => Err(Failure::mismatch("a date", datum)),
    }
}

#[inline(never)]
fn date(call: &Call) -> Outcome<NaiveDate> {
    Ok(date_time(call.any(0))?.date)
}

/// Reads the only argument if it is text, and takes a part of it if it is a date.
#[inline(never)]
fn convert(call: &Call, reader: Reader, part: fn(DateTime) -> Datum) -> Outcome {
    match call.any(0) {
        Datum::Text(_) => call.budget.charge(PARSE_COST).and_then(|()| read(call.text(0)?, reader)),
        other => date_time(other).map(part),
    }
}

fn time(call: &mut Call) -> Outcome {
    match call.any(0) {
        time @ Datum::Time(_) => Ok(time.clone()),
        _ => convert(call, time_from_text, |from| Datum::Time(from.time)),
    }
}

fn duration(call: &mut Call) -> Outcome {
    match call.any(0) {
        duration @ (Datum::Nanos(_) | Datum::Months(_)) => Ok(duration.clone()),
        _ => call.budget.charge(PARSE_COST).and_then(|()| read(call.text(0)?, duration_from_text)),
    }
}

fn date_from_parts(call: &mut Call) -> Outcome {
    let (year, month, day) = (call.integer(0)?, call.integer(1)?, call.integer(2)?);
    let year = i32::try_from(year).ok().filter(|year| NaiveDate::from_yo_opt(*year, 1).is_some());
    let year = year.ok_or_else(off_the_calendar)?;
    let parts = u32::try_from(month).ok().zip(u32::try_from(day).ok());
    let date = parts.and_then(|(month, day)| NaiveDate::from_ymd_opt(year, month, day));
    date.map(Datum::Date).ok_or_else(|| invalid!("there is no day {day} in month {month} of {year}"))
}

fn time_from_parts(call: &mut Call) -> Outcome {
    let (hour, minute) = (call.integer(0)?, call.integer(1)?);
    let nanos = call.number(2)?.times(NANOS_PER_SECOND.into())?.rounded(0, RoundingStrategy::ToZero)?.as_i64();
    let nanos = nanos
        .filter(|nanos| (0..NANOS_PER_MINUTE).contains(nanos) && (0..24).contains(&hour) && (0..60).contains(&minute));
    let nanos = nanos.ok_or_else(|| invalid!("there is no such time of day"))?;
    let offset = call.has(3).then(|| offset_seconds(call.any(3))).transpose()?;
    Ok(Datum::Time(Time { nanos: (hour * 60 + minute) * NANOS_PER_MINUTE + nanos, offset }))
}

fn offset_seconds(offset: &Datum) -> Outcome<i32> {
    let second = i128::from(NANOS_PER_SECOND);
    match *offset {
        Datum::Nanos(nanos) if nanos % second == 0 && (nanos / second).abs() <= WIDEST_OFFSET_SECONDS.into() => {
            Ok((nanos / second) as i32)
        }
        _ => Err(Failure::mismatch("an offset in whole seconds of at most 18 hours", offset)),
    }
}

/// A date with a time; or, as Camunda adds, the same instant at an offset such as `"+02:00"`.
fn combine(call: &mut Call) -> Outcome {
    let from = date_time(call.any(0))?;
    match (call.any(0), call.any(1)) {
        (_, Datum::Time(time)) => Ok(Datum::DateTime(DateTime { time: *time, ..from })),
        (Datum::DateTime(_), Datum::Text(zone)) if from.time.offset.is_some() => {
            let zone = read(zone, |zone| parse::zone(zone).map(|seconds| i64::from(seconds).into()))?.integer()?;
            let moved = DateTime::from_epoch_nanos(from.epoch_nanos(), Some(zone as i32));
            moved.map(Datum::DateTime).ok_or_else(off_the_calendar)
        }
        (_, other) => Err(Failure::mismatch("a time", other)),
    }
}

/// The whole months from one date to another.
fn months_between(call: &mut Call) -> Outcome {
    let (from, to) = (date(call)?, date_time(call.any(1))?.date);
    let months = i64::from(to.year() - from.year()) * 12 + i64::from(to.month()) - i64::from(from.month());
    let is_last_partial = if months > 0 { to.day() < from.day() } else { to.day() > from.day() };
    Ok(Datum::Months(months - months.signum() * i64::from(is_last_partial)))
}

fn nth_word(call: &Call, words: &str, index: u32) -> Outcome {
    call.new_text(words.split(' ').nth(index as usize).unwrap_or_default())
}

fn last_day_of_month(call: &mut Call) -> Outcome {
    let date = date(call)?;
    date.with_day(date.num_days_in_month().into()).map(Datum::Date).ok_or_else(off_the_calendar)
}

/// The text of a timer cycle, as Zeebe's function of this name gives it.
fn cycle(call: &Call, count: String, interval: &Datum) -> Outcome {
    let text = interval.scalar_text().filter(|_| matches!(interval, Datum::Nanos(_) | Datum::Months(_)));
    call.new_text(&format!("R{count}/{}", text.ok_or_else(|| Failure::mismatch("a duration", interval))?))
}
