//! One pass over the raw text, which refuses what the parser would take quadratic time or memory over.
//!
//! The parser compares each attribute of a tag with all the others, and copies every prefix in scope for each tag that
//! declares one. Whether the text is well-formed is left to it.

use super::past_limit;
use crate::Error;

const TAG_ATTRIBUTES: usize = 256;
const PREFIXES_IN_SCOPE: usize = 128;
const DECLARATIONS: usize = 1_000_000;
const DECLARATION_BYTES: usize = 2048;

pub fn check_limits(markup: &str) -> Result<(), Error> {
    let mut scan = Scan::default();
    let mut rest = markup;
    while let Some(start) = rest.bytes().position(|byte| byte == b'<') {
        let tag = &rest[start + 1..];
        rest = match tag.as_bytes() {
            [b'!', b'-', b'-', ..] => after(&tag[3..], "-->"),
            [b'!', b'[', ..] => after(tag, "]]>"),
            [b'?', ..] => after(tag, "?>"),
            // A DTD, at which the parser stops.
            [b'!', ..] => break,
            [b'/', ..] => {
                scan.close();
                tag
            }
            _ => scan.start_tag(tag)?,
        };
    }
    Ok(())
}

fn after<'a>(text: &'a str, end: &str) -> &'a str {
    text.split_once(end).map_or("", |(_, rest)| rest)
}

#[derive(Default)]
struct Scan<'a> {
    depth: usize,
    declarations: usize,
    /// Each `xmlns` attribute in scope, with the depth of its outermost use.
    prefixes: Vec<(&'a str, usize)>,
}

impl<'a> Scan<'a> {
    /// Returns the text after the tag.
    fn start_tag(&mut self, mut rest: &'a str) -> Result<&'a str, Error> {
        self.depth += 1;
        for _ in 0..=TAG_ATTRIBUTES {
            let Some(stop) = rest.bytes().position(|byte| matches!(byte, b'"' | b'\'' | b'>')) else { return Ok("") };
            let (before, mark, tail) = (&rest[..stop], rest.as_bytes()[stop], &rest[stop + 1..]);
            if mark == b'>' {
                if before.ends_with('/') {
                    self.close();
                }
                return Ok(tail);
            }
            let Some(length) = tail.bytes().position(|byte| byte == mark) else { return Ok("") };
            if let Some(name) = declaration_name(before) {
                self.declare(name, length)?;
            }
            rest = &tail[length + 1..];
        }
        Err(past_limit(TAG_ATTRIBUTES, "attributes on one tag"))
    }

    fn declare(&mut self, name: &'a str, uri_bytes: usize) -> Result<(), Error> {
        self.declarations += 1;
        if self.prefixes.iter().all(|&(known, _)| known != name) {
            self.prefixes.push((name, self.depth));
        }
        let measures = [
            (self.prefixes.len(), PREFIXES_IN_SCOPE, "namespace prefixes in scope"),
            (self.declarations, DECLARATIONS, "namespace declarations"),
            (name.len() + uri_bytes, DECLARATION_BYTES, "bytes in one namespace declaration"),
        ];
        match measures.into_iter().find(|(amount, limit, _)| amount > limit) {
            Some((_, limit, unit)) => Err(past_limit(limit, unit)),
            None => Ok(()),
        }
    }

    fn close(&mut self) {
        while self.prefixes.pop_if(|(_, depth)| *depth == self.depth).is_some() {}
        self.depth = self.depth.saturating_sub(1);
    }
}

/// The name of the attribute whose value follows `before`, if it declares a namespace.
fn declaration_name(before: &str) -> Option<&str> {
    let named = before.trim_ascii_end().strip_suffix('=')?.trim_ascii_end();
    let name = &named[named.bytes().rposition(|byte| byte.is_ascii_whitespace())? + 1..];
    (name.starts_with("xmlns") || name.ends_with(":xmlns")).then_some(name)
}
