//! What all of Tokenway's JSON documents share.

mod parts;
mod sealed;

use std::io;

use serde::Serialize;
use sha2::{Digest, Sha256};

pub(crate) use parts::{Parts, Shelf, numbered, parts_under, push_ordered};
pub(crate) use sealed::Sealed;

/// Writes one of the crate's own types, which are all plain data with text keys.
pub(crate) fn write(document: &impl Serialize) -> String {
    write_at_most(document, usize::MAX).expect("plain data always serializes")
}

pub(crate) fn write_at_most(document: &impl Serialize, limit_bytes: usize) -> Option<String> {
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
        // Most pieces are a few bytes, and in wasm a block copy costs as much as twenty.
        match *bytes {
            [byte] => self.bytes.push(byte),
            _ if bytes.len() <= 16 => bytes.iter().for_each(|&byte| self.bytes.push(byte)),
            _ => self.bytes.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The SHA-256 of `text`, in hex.
pub(crate) fn digest(text: &str) -> String {
    let nibbles = Sha256::digest(text).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
}

/// Ids must stay exact as JavaScript numbers.
pub(crate) const MAX_ID: u64 = 1 << 53;
