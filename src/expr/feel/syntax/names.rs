//! Blanks, comments and names.
//!
//! The standard resolves names against the variables in scope, which are not known when a model is built. So a name
//! here is a run of words up to a keyword or a symbol, and any other name goes between backticks.

use std::sync::Arc;

use super::Parser;
use crate::expr::cursor::{Cursor, Lexicon, Parsed};

pub static LEXICON: Lexicon = Lexicon { skip_blanks, is_word_part };

/// The keywords that can follow an operand, and so end a name. `not in` is not FEEL, and must not pass for a name.
const ENDINGS: [&str; 10] =
    ["and", "or", "in", "not in", "between", "instance of", "then", "else", "return", "satisfies"];

fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        if let Some(comment) = text.strip_prefix("//") {
            text = comment.split_once('\n').map_or("", |(_, rest)| rest);
        } else if let Some((_, rest)) = text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            text = rest;
        } else {
            return text;
        }
    }
}

/// Grammar rules 28 and 29.
fn is_word_part(character: char) -> bool {
    matches!(character,
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '\u{B7}' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}'
        | '\u{F8}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}' | '\u{200C}'..='\u{200D}' | '\u{2070}'..='\u{218F}'
        | '\u{2C00}'..='\u{2FEF}' | '\u{3001}'..='\u{D7FF}' | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFFD}'
        | '\u{10000}'..='\u{EFFFF}')
}

pub fn is_at_ending(cursor: Cursor<'_>) -> bool {
    ENDINGS.iter().any(|ending| { cursor }.eat(ending))
}

impl Parser<'_> {
    /// A name, with one space between its words. The first may be a keyword, as in `order.in`.
    pub(super) fn name(&mut self) -> Parsed<Arc<str>> {
        if self.cursor.peek() == Some('`') {
            return Ok(self.cursor.quoted()?.into());
        }
        let first = self.cursor.word();
        if first.chars().next().is_none_or(|start| start.is_ascii_digit()) {
            return Err(self.cursor.expected("a name"));
        }
        let mut name = self.cursor.take(first.len()).to_owned();
        while !self.cursor.word().is_empty() && !is_at_ending(self.cursor) {
            name.push(' ');
            name.push_str(self.cursor.take(self.cursor.word().len()));
        }
        Ok(name.into())
    }

    /// The key of a context entry or a named argument, and its colon. That shows where it ends, so it may hold keywords
    /// and the symbols of grammar rule 30.
    pub(super) fn key(&mut self) -> Parsed<Arc<str>> {
        let key = match self.cursor.peek() {
            Some('"') => self.string()?,
            Some('`') => self.name()?,
            _ if self.cursor.word().is_empty() => return Err(self.cursor.expected("a key")),
            _ => {
                let rest = self.cursor.rest();
                let is_part = |part: char| is_word_part(part) || part.is_whitespace() || "./-'’+*".contains(part);
                let run = &rest[..rest.find(|part| !is_part(part)).unwrap_or(rest.len())];
                let comment = run.as_bytes().windows(2).position(|pair| matches!(pair, b"//" | b"/*"));
                let words = self.cursor.take(comment.unwrap_or(run.len()));
                words.split_whitespace().collect::<Vec<_>>().join(" ").into()
            }
        };
        self.cursor.expect(":").map(|()| key)
    }
}
