//! Parses `const` declarations and then one expression (ECMA-262, 13 to 15).

mod arrows;
mod calls;
mod literals;
mod operations;
mod patterns;
mod statements;
mod tokens;

use std::fmt;
use std::sync::Arc;

use super::units::is_blank;
use crate::expr::cursor::{Cursor, Flaw, Lexicon, Mistake, Parsed};
use crate::expr::datum::Datum;
use crate::expr::scopes::Scopes;
use crate::expr::tree::{Link, Node, Program, Reading, Statement};

static LEXICON: Lexicon = Lexicon {
    skip_blanks: |text| text.trim_start_matches(is_blank),
    is_word_part: |part| {
        part.is_ascii_alphanumeric() || matches!(part, '_' | '$') || !(part.is_ascii() || is_blank(part))
    },
};

/// Compiles `source` from the byte `offset`.
pub fn parse(source: &str, offset: usize) -> Parsed<Program> {
    let mut parser = Parser {
        cursor: Cursor::new(source, offset, &LEXICON)?,
        source: source.into(),
        scopes: Scopes::default(),
        opens_parameters: arrows::find_parameter_lists(source),
        temporaries: 0,
    };
    let root = parser.program()?;
    parser.scopes.into_program(root)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    source: Arc<str>,
    /// Every scope is opened as a function's, which remembers the names that were used before being declared.
    scopes: Scopes,
    /// For each byte, whether it is the `(` of an arrow function.
    opens_parameters: Vec<bool>,
    temporaries: usize,
}

impl Parser<'_> {
    fn program(&mut self) -> Parsed<Node> {
        self.scopes.open_function();
        let mut statements = Vec::new();
        while self.cursor.eat("const") {
            self.declarations(&mut statements)?;
            self.cursor.expect(";")?;
        }
        let result = self.expression()?;
        if self.cursor.peek().is_some() {
            return Err(self.cursor.expected("an operator or the end"));
        }
        Ok(after(statements, result))
    }

    /// Steps through a list that may end with a comma: true before each item, and false once it has taken `closer`.
    #[inline(never)]
    fn has_item(&mut self, is_first: bool, closer: &str) -> Parsed<bool> {
        Ok(self.cursor.has_item(is_first, closer)? && !self.cursor.eat(closer))
    }

    /// The check that the source from `start` to `end` gives something that has properties.
    #[inline(never)]
    fn present(&self, start: usize, end: usize, property: Option<Arc<str>>) -> Link {
        Link::Present(Box::new(Reading { source: self.source.clone(), subject: start..end, property }))
    }
}

/// `result`, once `statements` have run.
fn after(mut statements: Vec<Statement>, result: Node) -> Node {
    if statements.is_empty() {
        return result;
    }
    statements.push(Statement::Return(result));
    Node::Block(statements)
}

#[inline(never)]
fn string(text: &str) -> Node {
    Node::Constant(Datum::Text(text.into()))
}

fn number(double: f64) -> Node {
    Node::Constant(Datum::Double(double))
}

/// A mistake in text that may well be JavaScript.
#[cold]
fn refusal(offset: usize, cause: fmt::Arguments<'_>) -> Mistake {
    Mistake::new(Flaw::Meaning, offset, cause)
}
