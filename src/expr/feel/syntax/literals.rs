//! Operands: literals of every kind, ranges and parentheses.

use std::sync::Arc;

use super::Parser;
use crate::expr::cursor::{Flaw, Mistake, Parsed};
use crate::expr::datum::{Comparison, Datum, Endpoint, Numeric, Range};
use crate::expr::eval::Evaluator;
use crate::expr::failure::Outcome;
use crate::expr::feel::library::temporal_literal;
use crate::expr::function::{Function, function};
use crate::expr::scopes::Holds;
use crate::expr::tree::Node;
use crate::expr::{Budget, Environment, NoVariables};

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Parsed<Node> {
        if self.cursor.eat("(") {
            let start = self.cursor;
            let inside = <[Node; 1]>::try_from(self.parenthesized()?);
            return inside.map(|[node]| node).map_err(|_| start.expected("one expression in these parentheses"));
        }
        match self.cursor.peek() {
            Some('[' | ']') => self.bracketed(),
            Some('{') => self.context(),
            Some('"' | '@' | '.' | '0'..='9') => self.scalar(),
            _ => self.worded(),
        }
    }

    #[inline(never)]
    fn scalar(&mut self) -> Parsed<Node> {
        let offset = self.cursor.offset();
        let datum: Outcome = if let Some(digits) = self.cursor.number() {
            Numeric::parse(digits).map(Datum::Number)
        } else if self.cursor.eat("@") {
            temporal_literal(&self.string()?)
        } else {
            Ok(Datum::Text(self.string()?))
        };
        Ok(datum.map_or_else(|failure| self.object(offset, format_args!("{}", failure.cause())), Node::Constant))
    }

    pub(super) fn string(&mut self) -> Parsed<Arc<str>> {
        let offset = self.cursor.offset();
        if self.cursor.peek() != Some('"') {
            return Err(self.cursor.expected("a string"));
        }
        let text = unescape(self.cursor.quoted()?).map(Arc::from);
        text.ok_or_else(|| Mistake::new(Flaw::Syntax, offset, format_args!("this string has a broken Unicode escape")))
    }

    /// What follows a `(`, up to its end: a range, or tests separated by commas.
    pub(super) fn parenthesized(&mut self) -> Parsed<Vec<Node>> {
        let first = self.item()?;
        if self.cursor.eat("..") {
            return Ok(vec![self.range_from(first, false)?]);
        }
        self.items_after(first, ")")
    }

    /// A list or a range.
    #[inline(never)]
    fn bracketed(&mut self) -> Parsed<Node> {
        let is_opening = self.cursor.take(1) == "[";
        if is_opening && self.cursor.eat("]") {
            return Ok(list(Vec::new()));
        }
        let first = self.item()?;
        if is_opening && !self.cursor.is_at("..") {
            return self.items_after(first, "]").map(list);
        }
        self.cursor.expect("..")?;
        self.range_from(first, is_opening)
    }

    fn items_after(&mut self, first: Node, closer: &str) -> Parsed<Vec<Node>> {
        let mut items = vec![first];
        while self.cursor.has_item(false, closer)? {
            items.push(self.item()?);
        }
        Ok(items)
    }

    /// An expression, or a test such as `< 10`.
    #[inline(never)]
    pub(super) fn item(&mut self) -> Parsed<Node> {
        self.unary_test()?.map_or_else(|| self.expression(), Ok)
    }

    fn range_from(&mut self, start: Node, has_start: bool) -> Parsed<Node> {
        let end = self.expression()?;
        let has_end = self.cursor.eat("]");
        if !has_end && !self.cursor.eat(")") && !self.cursor.eat("[") {
            return Err(self.cursor.expected("the end of the range"));
        }
        Ok(interval(start, end, [has_start, has_end]))
    }

    #[inline(never)]
    fn context(&mut self) -> Parsed<Node> {
        self.cursor.expect("{")?;
        self.scopes.open();
        let mut entries = Vec::new();
        while self.cursor.has_item(entries.is_empty(), "}")? {
            let (offset, key) = (self.cursor.offset(), self.key()?);
            let (value, holds) = if self.cursor.eat("function (") {
                (self.lambda(Some(key.clone()))?, Holds::Function)
            } else {
                (self.expression()?, Holds::Anything)
            };
            if !self.scopes.declare(&key, holds) {
                self.object(offset, format_args!("the context has the key `{key}` twice"));
            }
            entries.push((key, value));
        }
        self.scopes.close();
        let is_constant = entries.iter().all(|(_, value)| value.as_constant().is_some());
        Ok(folded(Node::Context(entries), is_constant))
    }
}

#[inline(never)]
pub fn list(items: Vec<Node>) -> Node {
    let is_constant = are_constant(&items);
    folded(Node::List(items), is_constant)
}

#[inline(never)]
pub fn interval(start: Node, end: Node, [has_start, has_end]: [bool; 2]) -> Node {
    static INTERVAL: Function = function("range(start,start included,end,end included)", |call| {
        let endpoint = |index| Endpoint {
            value: call.any(index).clone(),
            is_included: call.any(index + 1).as_bool() == Some(true),
        };
        Range::Interval(endpoint(0), endpoint(2)).into_datum(call.budget)
    });
    range(&INTERVAL, vec![start, Node::Constant(has_start.into()), end, Node::Constant(has_end.into())])
}

#[inline(never)]
pub fn unary_test(comparison: Comparison, operand: Node) -> Node {
    static TEST: Function = function("range(comparison,operand)", |call| {
        Range::Test(Comparison::ALL[call.integer(0)? as usize], call.any(1).clone()).into_datum(call.budget)
    });
    range(&TEST, vec![Node::Constant((comparison as usize).into()), operand])
}

fn range(constructor: &'static Function, parts: Vec<Node>) -> Node {
    let is_constant = are_constant(&parts);
    folded(Node::Call(constructor, parts), is_constant)
}

fn are_constant(nodes: &[Node]) -> bool {
    nodes.iter().all(|node| node.as_constant().is_some())
}

/// Builds a container of constants now, so that `x in [1, 2]` allocates nothing when it runs.
#[inline(never)]
fn folded(node: Node, is_constant: bool) -> Node {
    if !is_constant {
        return node;
    }
    let environment = Environment { variables: &NoVariables, now: None, budget: &Budget::default() };
    Evaluator::new(&environment).evaluate(&node).map_or(node, Node::Constant)
}

/// Grammar rule 64. Any other backslash stays, so that `"\d+"` is the pattern that it looks like.
fn unescape(mut rest: &str) -> Option<String> {
    let mut text = String::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (character, bytes) = match escape.as_bytes().first()? {
            b'n' => ('\n', 1),
            b'r' => ('\r', 1),
            b't' => ('\t', 1),
            &quoted @ (b'"' | b'\'' | b'\\') => (quoted.into(), 1),
            b'u' | b'U' => code_point(escape)?,
            _ => ('\\', 0),
        };
        text.push_str(plain);
        text.push(character);
        rest = &escape[bytes..];
    }
    Some(text + rest)
}

/// Reads `U01F40E`, `u00E9` or a surrogate pair, and says how long it was.
fn code_point(escape: &str) -> Option<(char, usize)> {
    let hex =
        |start, end| escape.get(start..end)?.chars().try_fold(0, |code, digit| Some(code * 16 + digit.to_digit(16)?));
    if escape.starts_with('U') {
        return Some((char::from_u32(hex(1, 7)?)?, 7));
    }
    let unit = hex(1, 5)?;
    char::from_u32(unit).map(|character| (character, 5)).or_else(|| {
        let low = hex(7, 11).filter(|_| escape[5..].starts_with("\\u"))?;
        Some((char::decode_utf16([unit as u16, low as u16]).next()?.ok()?, 11))
    })
}
