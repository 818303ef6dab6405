//! Instants, ISO 8601 durations, and the schedules of timers.
//!
//! There is no clock here and no time-zone database: time is an argument, and a zone is a fixed offset.

pub(crate) mod civil;
mod instant;
pub(crate) mod parse;
mod period;
pub(crate) mod print;
mod schedule;

pub use instant::Instant;
pub use period::Period;
pub use schedule::Schedule;

use crate::error::{Error, ErrorCode};
use crate::value::excerpt;

/// Refuses `text`, which should have been `expected`.
#[inline(never)]
fn refusal(text: &str, expected: &str, reason: &str) -> Error {
    Error::new(ErrorCode::InvalidArgument, format!("\"{}\" is not {expected}: {reason}.", excerpt(text)))
}
