//! Byte offsets to lines in constant time. The parser's own look-up scans from the start of the file.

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
        for block in text.as_bytes().chunks_exact(BLOCK_BYTES) {
            line += line_feeds(block);
            block_lines.push(line);
        }
        Self { text, markup_start: text.len() - markup.len(), block_lines }
    }

    pub fn line(&self, offset: usize) -> u32 {
        let offset = self.markup_start + offset;
        let block = offset / BLOCK_BYTES;
        self.block_lines[block] + line_feeds(&self.text.as_bytes()[block * BLOCK_BYTES..offset])
    }

    /// Scans the line, so it is for errors only.
    pub fn column(&self, offset: usize) -> u32 {
        let before = self.text[..self.markup_start + offset].trim_start_matches('\u{feff}');
        before.chars().rev().take_while(|&character| character != '\n').count() as u32 + 1
    }
}

fn line_feeds(bytes: &[u8]) -> u32 {
    bytes.iter().map(|&byte| u32::from(byte == b'\n')).sum()
}
