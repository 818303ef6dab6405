//! What all of Tokenway's JSON documents share.

use std::io;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh32::xxh32;

use crate::{Error, ErrorCode};

/// Writes one of the crate's own types, which are all plain data with text keys.
pub(crate) fn write(document: &impl Serialize) -> String {
    write_at_most(document, usize::MAX).expect("plain data always serializes")
}

fn write_at_most(document: &impl Serialize, limit_bytes: usize) -> Option<String> {
    let mut text = Bounded { bytes: Vec::with_capacity(256), limit_bytes };
    serde_json::to_writer(&mut text, document).ok()?;
    String::from_utf8(text.bytes).ok()
}

struct Bounded {
    bytes: Vec<u8>,
    limit_bytes: usize,
}

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline(never)]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() > self.limit_bytes - self.bytes.len() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Ids must stay exact as JavaScript numbers.
pub(crate) const MAX_ID: u64 = 1 << 53;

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
