//! A parser's place in its text, and the mistakes that it reports from there.

use std::fmt;

use super::datum::Datum;
use crate::error::{Error, ErrorCode};
use crate::headroom;
use crate::limits::VALUE_DEPTH;
use crate::value::excerpt;

/// A byte of source can become a node of the tree, so this bounds the memory of compiling.
const SOURCE_BYTES: usize = 4 * 1024 * 1024;

pub type Parsed<T> = Result<T, Mistake>;

/// Why a text does not compile.
#[derive(Debug)]
pub struct Mistake(Box<(Flaw, usize, String)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// The text is not in this language.
    Syntax,
    /// It is, but asks for something that does not exist.
    Meaning,
    Limit,
}

impl Mistake {
    /// A mistake at the byte `offset`.
    #[cold]
    #[inline(never)]
    pub fn new(flaw: Flaw, offset: usize, cause: fmt::Arguments<'_>) -> Self {
        Self(Box::new((flaw, offset, fmt::format(cause))))
    }

    pub fn is_syntax(&self) -> bool {
        self.0.0 == Flaw::Syntax
    }

    pub fn into_error(self, source: &str) -> Error {
        let (flaw, offset, cause) = *self.0;
        let (line, column) = source[..offset].chars().fold((1, 1), |(line, column), character| match character {
            '\n' => (line + 1, 1),
            _ => (line, column + 1),
        });
        let place = if line == 1 { format!("column {column}") } else { format!("its line {line}, column {column}") };
        let code = if flaw == Flaw::Limit { ErrorCode::LimitExceeded } else { ErrorCode::InvalidExpression };
        let message = format!("The expression `{}` is not valid at {place}: {cause}.", excerpt(source.trim()));
        Error::new(code, message).at_position(line, column)
    }
}

/// What a language counts as blank, and as part of a word.
pub struct Lexicon {
    /// The text after any leading blanks and comments.
    pub skip_blanks: fn(&str) -> &str,
    pub is_word_part: fn(char) -> bool,
}

/// Always rests on the start of a token. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    lexicon: &'static Lexicon,
    source_bytes: usize,
    rest: &'a str,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str, offset: usize, lexicon: &'static Lexicon) -> Parsed<Self> {
        if source.len() > SOURCE_BYTES {
            return Err(Mistake::new(
                Flaw::Limit,
                0,
                format_args!("it is past the limit of {} MiB", SOURCE_BYTES >> 20),
            ));
        }
        Ok(Self { lexicon, source_bytes: source.len(), rest: (lexicon.skip_blanks)(&source[offset..]), depth: 0 })
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn offset(&self) -> usize {
        self.source_bytes - self.rest.len()
    }

    #[inline(never)]
    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// Takes a token of `bytes`.
    #[inline(never)]
    pub fn take(&mut self, bytes: usize) -> &'a str {
        headroom::keep();
        let (token, rest) = self.rest.split_at(bytes);
        self.rest = (self.lexicon.skip_blanks)(rest);
        token
    }

    /// The word that comes next, which may be empty.
    #[inline(never)]
    pub fn word(&self) -> &'a str {
        let end = self.rest.find(|character| !(self.lexicon.is_word_part)(character));
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    /// Whether `token` comes next. A keyword must not be just the start of a longer word.
    #[inline(never)]
    pub fn is_at(&self, token: &str) -> bool {
        let is_word_part = self.lexicon.is_word_part;
        self.rest
            .strip_prefix(token)
            .is_some_and(|rest| !(token.ends_with(is_word_part) && rest.starts_with(is_word_part)))
    }

    /// Takes `tokens`, which are separated by spaces, if they all come next.
    #[inline(never)]
    pub fn eat(&mut self, tokens: &str) -> bool {
        if self.rest.as_bytes().first() != tokens.as_bytes().first() {
            return false;
        }
        let mut ahead = *self;
        for token in tokens.split(' ') {
            if !ahead.is_at(token) {
                return false;
            }
            ahead.take(token.len());
        }
        *self = ahead;
        true
    }

    #[inline(never)]
    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// Steps through a list with commas: true before each item, and false once it has taken `closer`.
    #[inline(never)]
    pub fn has_item(&mut self, is_first: bool, closer: &str) -> Parsed<bool> {
        if self.eat(closer) {
            return Ok(false);
        }
        if is_first || self.eat(",") { Ok(true) } else { Err(self.expected(&format!("`,` or `{closer}`"))) }
    }

    /// Takes a number such as `12`, `.5` or `1.5e-3`, if one comes next.
    pub fn number(&mut self) -> Option<&'a str> {
        let bytes = self.rest.as_bytes();
        let after_digits = |start: usize| {
            let count = bytes.iter().skip(start).take_while(|byte| byte.is_ascii_digit()).count();
            (count > 0).then_some(start + count)
        };
        let mut end = after_digits(0).unwrap_or(0);
        if bytes.get(end) == Some(&b'.') {
            end = after_digits(end + 1).unwrap_or(end);
        }
        if end > 0 && matches!(bytes.get(end), Some(b'e' | b'E')) {
            end = after_digits(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')))).unwrap_or(end);
        }
        (end > 0).then(|| self.take(end))
    }

    /// Takes `true`, `false` or `null`, if one comes next.
    pub fn constant_word(&mut self) -> Option<Datum> {
        let words = [("true", Some(true)), ("false", Some(false)), ("null", None)];
        words.iter().find(|(word, _)| self.eat(word)).map(|&(_, value)| value.into())
    }

    /// Takes the text between the quote that comes next and its partner, with escapes as they were written.
    pub fn quoted(&mut self) -> Parsed<&'a str> {
        let bytes = self.rest.as_bytes();
        let mut end = 1;
        while let Some(&byte) = bytes.get(end) {
            if byte == bytes[0] {
                return Ok(&self.take(end + 1)[1..end]);
            }
            end += if byte == b'\\' { 2 } else { 1 };
        }
        Err(Mistake::new(Flaw::Syntax, self.offset(), format_args!("this quote is never closed")))
    }

    /// Goes one level deeper, until the matching [`Self::ascend`].
    #[inline(never)]
    pub fn descend(&mut self) -> Parsed<()> {
        if self.depth > VALUE_DEPTH {
            return Err(self.too_deep(VALUE_DEPTH));
        }
        self.depth += 1;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    #[cold]
    pub fn too_deep(&self, limit: usize) -> Mistake {
        Mistake::new(Flaw::Limit, self.offset(), format_args!("it is nested deeper than the limit of {limit}"))
    }

    #[cold]
    #[inline(never)]
    pub fn expected(&self, what: &str) -> Mistake {
        let found = match (self.peek(), self.word()) {
            (None, _) => "the end".to_owned(),
            (Some(symbol), "") => format!("`{symbol}`"),
            (_, word) => format!("`{}`", excerpt(word)),
        };
        Mistake::new(Flaw::Syntax, self.offset(), format_args!("expected {what}, but found {found}"))
    }
}
