//! What all of Tokenway's JSON documents share.

use serde::{Deserialize, Serialize};

use crate::time::Instant;
use crate::value::Value;
use crate::{Error, ErrorCode};

/// Writes one of the crate's own types, which are all plain data with text keys.
pub(crate) fn write(document: &impl Serialize) -> String {
    serde_json::to_string(document).expect("plain data always serializes")
}

/// The format version of a stored document that could not be read as the current one.
pub(crate) fn format_of(json: &str) -> Option<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    serde_json::from_str::<Versioned>(json).ok().map(|document| document.format)
}

/// Why JSON that Tokenway's own bindings wrote was refused. Its line and column would mean nothing to the caller.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    if cause.contains("hex escape") {
        "some text has a lone surrogate, which is not Unicode".into()
    } else {
        cause.into()
    }
}

/// A time that a caller gave as ISO 8601 text or as milliseconds since 1970, if it gave one.
pub(crate) fn instant(value: &Value) -> Result<Option<Instant>, Error> {
    match (value, value.as_i64()) {
        (Value::Null, _) => Ok(None),
        (Value::Text(text), _) => Instant::parse(text).map(Some),
        (_, Some(millis)) => Ok(Some(Instant::from_millis(millis))),
        _ => Err(Error::new(ErrorCode::InvalidArgument, "A time must be a Date, ISO 8601 text or whole milliseconds.")),
    }
}
