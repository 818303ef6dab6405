//! The times that JavaScript passes.

use wasm_bindgen::prelude::*;

use crate::simulation::{EPOCH, time_after};
use crate::time::{Instant, Period};
use crate::value::Value;
use crate::{Error, ErrorCode};

/// A time that a caller gave in JSON, as ISO 8601 text or as milliseconds since 1970, if it gave one.
pub(super) fn time(json: &str) -> Result<Option<Instant>, Error> {
    let value = Value::from_json(json)?;
    match (&value, value.as_i64()) {
        (Value::Null, _) => Ok(None),
        (Value::Text(text), _) => Instant::parse(text).map(Some),
        (_, Some(millis)) => Ok(Some(Instant::from_millis(millis))),
        _ => Err(Error::new(ErrorCode::InvalidArgument, "A time must be a Date, ISO 8601 text or whole milliseconds.")),
    }
}

/// A duration that a caller gave in JSON, as ISO 8601 text or as milliseconds.
pub(super) fn period(json: &str) -> Result<Period, Error> {
    let refusal = || Error::new(ErrorCode::InvalidArgument, "A duration must be ISO 8601 text or whole milliseconds.");
    match Value::from_json(json)? {
        Value::Text(text) => Period::parse(&text),
        other => other.as_i64().map(Period::from_millis).ok_or_else(refusal),
    }
}

/// The time, in milliseconds, that is a duration after `from`, or else after the start of a simulation. Both are JSON.
#[wasm_bindgen(js_name = timeAfter)]
pub fn millis_after(from: &str, duration: &str) -> Result<f64, Error> {
    Ok(time_after(time(from)?.unwrap_or(EPOCH), period(duration)?)?.millis() as f64)
}
