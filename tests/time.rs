//! Instants, periods and the firings of timers.

use tokenway::time::{Instant, Period, Schedule};

fn at(text: &str) -> Instant {
    Instant::parse(text).unwrap()
}

/// Up to four firings of a timer armed at the start of 2030.
#[track_caller]
fn check(schedule: Result<Schedule, tokenway::Error>, expected: &[&str]) {
    let schedule = schedule.unwrap();
    let firings: Vec<_> = (0..4).map_while(|n| schedule.occurrence(at("2030-01-01"), n)).collect();
    assert_eq!(firings, expected.iter().copied().map(at).collect::<Vec<_>>());
    assert_eq!(serde_json::from_str::<Schedule>(&serde_json::to_string(&schedule).unwrap()).unwrap(), schedule);
}

#[test]
fn instants_are_read_at_any_offset_and_written_in_utc() {
    assert_eq!(at("1970-01-02").millis(), 86_400_000);
    for (text, utc) in [
        ("2030-01-01T00:30:00+02:00", "2029-12-31T22:30:00Z"),
        (" 2030-01-01T09:00 ", "2030-01-01T09:00:00Z"),
        ("2030-01-01T09:00:00-0130", "2030-01-01T10:30:00Z"),
        ("2030-07-01T09:00:00+02:00[Europe/Berlin]", "2030-07-01T07:00:00Z"),
        ("2030-01-31T24:00:00Z", "2030-02-01T00:00:00Z"),
        ("1969-12-31T23:59:59.999999Z", "1969-12-31T23:59:59.999Z"),
    ] {
        assert_eq!(at(text).to_string(), utc);
    }
}

#[test]
fn periods_follow_the_calendar() {
    for (period, sum) in [
        ("P1M", "2032-02-29"),
        ("P1Y1M1D", "2033-03-01"),
        ("P2W", "2032-02-14"),
        ("P0.5Y", "2032-07-31"),
        ("PT1,5H", "2032-01-31T01:30"),
        ("-PT0.25S", "2032-01-30T23:59:59.75"),
    ] {
        assert_eq!(at("2032-01-31").plus(Period::parse(period).unwrap()), Some(at(sum)), "{period}");
    }
    assert_eq!(Period::parse("P14MT36H").unwrap().to_string(), "P1Y2M1DT12H");
}

#[test]
fn the_end_of_the_calendar_is_none() {
    assert_eq!(at("2030-01-01").plus(Period::parse("P999999999Y").unwrap()), None);
    assert_eq!(Instant::from_millis(i64::MAX).plus(Period::from_millis(1)), None);
    assert_eq!(Schedule::cycle("R/P1000Y").unwrap().occurrence(at("2030-01-01"), u32::MAX), None);
}

#[test]
fn a_date_or_a_duration_fires_once() {
    check(Schedule::duration("P2M"), &["2030-03-01"]);
    check(Schedule::date("2020-01-01T02:00:00+02:00"), &["2020-01-01"]);
}

#[test]
fn a_cycle_fires_its_count_and_stops_at_its_end() {
    check(Schedule::cycle("R2/P1D"), &["2030-01-02", "2030-01-03"]);
    check(Schedule::cycle("R0/P1D"), &[]);
    check(Schedule::cycle("R/P1D/2030-01-03T00:00:00Z"), &["2030-01-02", "2030-01-03"]);
    check(Schedule::cycle("R9/2030-01-05/P1D/2030-01-06"), &["2030-01-05", "2030-01-06"]);
    check(Schedule::cycle("R2/2030-01-05/2030-01-08"), &["2030-01-05", "2030-01-08"]);
    assert_eq!(["R/P1D", "R3/P1D"].map(|text| Schedule::cycle(text).unwrap().repetitions()), [None, Some(3)]);
}

#[test]
fn a_cycle_keeps_to_its_anchor() {
    check(Schedule::cycle("R3/2030-01-31/P1M"), &["2030-01-31", "2030-02-28", "2030-03-31"]);
    check(Schedule::cycle("R2/2030-03-01T00:00+01:00[Europe/Berlin]/P1M"), &["2030-02-28T23:00", "2030-03-31T23:00"]);
}

#[test]
fn a_cycle_skips_what_came_before_it_was_armed() {
    check(Schedule::cycle("R4/2029-12-30/P1D"), &["2030-01-01", "2030-01-02"]);
    check(Schedule::cycle("R3/2020-01-01/PT0S"), &[]);
    let dense = Schedule::cycle("R/0001-01-01/PT0.001S").unwrap();
    assert_eq!(dense.occurrence(at("2030-01-01"), 5), Some(at("2030-01-01T00:00:00.005")));
}

#[test]
fn what_cannot_be_scheduled_is_refused_by_name() {
    for (schedule, cause) in [
        (Schedule::cycle("0 0/5 * * * ?"), "cron"),
        (Schedule::cycle("R/PT0S"), "zero"),
        (Schedule::cycle("R3/-PT1H"), "negative"),
        (Schedule::cycle("R3"), "needs a period"),
        (Schedule::cycle("Rx/PT1H"), "count"),
        (Schedule::cycle("R/2030-01-01T00:00:00@Europe/Berlin/P1D"), "named time zone"),
        (Schedule::date("2030-01-01T00:00:00[Europe/Berlin]"), "named time zone"),
        (Schedule::date("2030-02-30"), "ISO 8601"),
        (Schedule::duration("P1.5M"), "ISO 8601"),
        (Schedule::duration("P1H"), "ISO 8601"),
        (Schedule::duration("PT"), "ISO 8601"),
        (Schedule::duration("P99999999999999999999D"), "range"),
    ] {
        let error = schedule.unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}
