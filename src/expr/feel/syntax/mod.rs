//! Parses FEEL (DMN 10.3.1.2). One parser, with a file for each group of constructs.

mod calls;
mod control;
mod literals;
mod names;
mod operators;
mod types;

use std::fmt;

use crate::expr::cursor::{Cursor, Flaw, Mistake, Parsed};
use crate::expr::scopes::Scopes;
use crate::expr::tree::{Node, Program};

/// Compiles `source` from the byte `offset` on.
pub fn parse(source: &str, offset: usize) -> Parsed<Program> {
    let cursor = Cursor::new(source, offset, &names::LEXICON)?;
    let mut parser = Parser { cursor, scopes: Scopes::default(), open_operations: 0, objection: None };
    let root = parser.expression()?;
    if parser.cursor.peek().is_some() {
        return Err(parser.cursor.expected("an operator or the end"));
    }
    parser.objection.map_or_else(|| parser.scopes.into_program(root), Err)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    scopes: Scopes,
    /// Each level of precedence takes stack of its own, within one level of nesting.
    open_operations: usize,
    /// The first mistake of meaning. It waits, because a later one of syntax would show that this is not FEEL at all.
    objection: Option<Mistake>,
}

impl Parser<'_> {
    #[inline(never)]
    fn expression(&mut self) -> Parsed<Node> {
        self.cursor.descend()?;
        let node = self.operation(operators::Precedence::Or)?;
        self.cursor.ascend();
        Ok(node)
    }

    /// Records a mistake of meaning, and returns a node to carry on with.
    #[cold]
    #[inline(never)]
    fn object(&mut self, offset: usize, cause: fmt::Arguments<'_>) -> Node {
        self.objection.get_or_insert_with(|| Mistake::new(Flaw::Meaning, offset, cause));
        Node::NULL
    }
}
