//! Byte offsets to lines in constant time. The parser's own look-up scans from the start of the file.

use std::ops::Range;

const BLOCK_BYTES: usize = 128;

/// The lines of a file. Offsets count from the start of its markup, as the parser's do.
pub struct Lines<'a> {
    text: &'a str,
    markup_start: usize,
    /// The line on which each block of the text begins.
    block_lines: Vec<u32>,
}

impl<'a> Lines<'a> {
    /// Indexes `text`, which ends in `markup`.
    pub fn new(text: &'a str, markup: &str) -> Self {
        let mut line = 1;
        let mut block_lines = vec![line];
        for end in (BLOCK_BYTES..=text.len()).step_by(BLOCK_BYTES) {
            line += line_ends(text, end - BLOCK_BYTES..end);
            block_lines.push(line);
        }
        Self { text, markup_start: text.len() - markup.len(), block_lines }
    }

    pub fn line(&self, offset: usize) -> u32 {
        let offset = self.markup_start + offset;
        let block = offset / BLOCK_BYTES;
        self.block_lines[block] + line_ends(self.text, block * BLOCK_BYTES..offset)
    }

    /// Scans the line, so it is for errors only.
    pub fn column(&self, offset: usize) -> u32 {
        let before = self.text[..self.markup_start + offset].trim_start_matches('\u{feff}');
        before.chars().rev().take_while(|character| !matches!(character, '\n' | '\r')).count() as u32 + 1
    }
}

/// A line ends in a line feed, a carriage return, or both (XML 1.0, 2.11).
fn line_ends(text: &str, range: Range<usize>) -> u32 {
    let bytes = text.as_bytes();
    let is_end = |&(byte, next): &(&u8, usize)| *byte == b'\n' || *byte == b'\r' && bytes.get(next) != Some(&b'\n');
    bytes[range.clone()].iter().zip(range.start + 1..).filter(is_end).count() as u32
}
