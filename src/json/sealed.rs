//! The format number and the checksum of a stored document.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh32::xxh32;

use super::{write, write_at_most};
use crate::{Error, ErrorCode};

const CHECK: &str = r#","check":"#;

/// A stored document: one JSON object with a `format`, whose last member is a checksum of the text before it.
pub(crate) trait Sealed: Serialize + DeserializeOwned {
    /// Its name in a sentence.
    const NOUN: &'static str;
    const FORMAT: u32;

    /// The format and the checksum that were read.
    fn seal(&self) -> (u32, u32);

    fn write(&self) -> String {
        sealed(unsealed(self))
    }

    /// With further members, which `append` writes as text, each after a comma.
    fn write_with(&self, append: impl FnOnce(&mut String)) -> String {
        let mut json = unsealed(self);
        append(&mut json);
        sealed(json)
    }

    /// For a document that can be far larger as text than in memory, where its values are shared.
    fn write_within(&self, limit_bytes: usize) -> Option<String> {
        let mut json = write_at_most(self, limit_bytes)?;
        json.pop();
        Some(sealed(json))
    }

    fn read(json: &str) -> Result<Self, Error> {
        let other_format = |format| {
            let message =
                format!("The {} has format {format}, and this release reads format {}.", Self::NOUN, Self::FORMAT);
            Error::new(ErrorCode::InvalidState, message)
        };
        let document: Self = serde_json::from_str(json).map_err(|cause| {
            let format = format_of(json).filter(|&format| format != Self::FORMAT);
            format.map_or_else(|| Self::damaged(&cause.to_string()), other_format)
        })?;
        let (format, check) = document.seal();
        let fits = |text: &str| xxh32(text.as_bytes(), 0) == check;
        match format {
            _ if format != Self::FORMAT => Err(other_format(format)),
            // A JSON column or a pretty-printer may respace or reorder the text and lose nothing.
            _ if json.rsplit_once(',').is_some_and(|(unsealed, _)| fits(unsealed)) || fits(&unsealed(&document)) => {
                Ok(document)
            }
            _ => Err(Self::damaged("it has been altered since it was written")),
        }
    }

    fn damaged(reason: &str) -> Error {
        Error::new(ErrorCode::InvalidState, format!("The {} is damaged: {reason}.", Self::NOUN))
    }
}

fn sealed(mut json: String) -> String {
    let check = xxh32(json.as_bytes(), 0);
    json.extend([CHECK, itoa::Buffer::new().format(check), "}"]);
    json
}

fn unsealed(document: &impl Serialize) -> String {
    let mut json = write(document);
    json.pop();
    json
}

/// The format version of a stored document that could not be read as the current one.
fn format_of(json: &str) -> Option<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    serde_json::from_str::<Versioned>(json).ok().map(|document| document.format)
}
