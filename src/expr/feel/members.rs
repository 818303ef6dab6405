//! Paths: the entries of contexts, and the properties of dates, times, durations and ranges (DMN table 66).

use chrono::{Datelike, NaiveDate};

use crate::expr::Budget;
use crate::expr::datum::{Datum, ListBuilder, Numeric, Range};
use crate::expr::failure::{Outcome, invalid};
use crate::time::civil::{NANOS_PER_DAY, NANOS_PER_HOUR, NANOS_PER_MINUTE, NANOS_PER_SECOND, Time};

/// `subject.name`. JSON of another shape than a path expects has no such member, which is not a failure.
pub fn member(subject: &Datum, name: &str, budget: &Budget) -> Outcome<Option<Datum>> {
    match subject {
        Datum::Context(context) => Ok(context.get(name)),
        Datum::List(list) => {
            let mut members = ListBuilder::new(budget);
            for item in list.iter() {
                budget.charge_text(name.len())?;
                members.push(member(&item, name, budget)?.unwrap_or(Datum::Null))?;
            }
            Ok(Some(members.finish()))
        }
        Datum::Null | Datum::Bool(_) | Datum::Number(_) | Datum::Text(_) => Ok(None),
        _ => property(subject, name).map(Some).ok_or_else(|| invalid!("{} has no `{name}`", subject.describe())),
    }
}

#[inline(never)]
fn property(subject: &Datum, name: &str) -> Option<Datum> {
    match (subject, name) {
        (Datum::Date(date), _) => of_date(*date, name),
        (Datum::Time(time), _) => of_time(*time, name),
        (Datum::DateTime(both), _) => of_date(both.date, name).or_else(|| of_time(both.time, name)),
        (Datum::Months(months), "years") => Some((months / 12).into()),
        (Datum::Months(months), "months") => Some((months % 12).into()),
        (Datum::Nanos(nanos), "days") => i64::try_from(nanos / i128::from(NANOS_PER_DAY)).ok().map(Datum::from),
        (Datum::Nanos(nanos), _) => of_clock((nanos % i128::from(NANOS_PER_DAY)) as i64, name.strip_suffix('s')?),
        (Datum::Range(range), _) => of_range(&range.content, name),
        _ => None,
    }
}

fn of_date(date: NaiveDate, name: &str) -> Option<Datum> {
    Some(Datum::from(match name {
        "year" => i64::from(date.year()),
        "month" => date.month().into(),
        "day" => date.day().into(),
        "weekday" => date.weekday().number_from_monday().into(),
        _ => return None,
    }))
}

fn of_time(time: Time, name: &str) -> Option<Datum> {
    match (name, time.offset) {
        ("time offset", Some(seconds)) => Some(Datum::Nanos((i64::from(seconds) * NANOS_PER_SECOND).into())),
        ("time offset" | "timezone", _) => Some(Datum::Null),
        _ => of_clock(time.nanos, name),
    }
}

fn of_clock(nanos: i64, unit: &str) -> Option<Datum> {
    match unit {
        "hour" => Some((nanos / NANOS_PER_HOUR).into()),
        "minute" => Some((nanos / NANOS_PER_MINUTE % 60).into()),
        "second" => Numeric::from(nanos % NANOS_PER_MINUTE).over(NANOS_PER_SECOND.into()).ok().map(Datum::Number),
        _ => None,
    }
}

fn of_range(range: &Range, name: &str) -> Option<Datum> {
    let [start, end] = range.endpoints();
    match name {
        "start" => Some(start.value),
        "end" => Some(end.value),
        "start included" => Some(start.is_included.into()),
        "end included" => Some(end.is_included.into()),
        _ => None,
    }
}
