//! Parses what stands between the braces (JSR 245, 1.19).

use std::sync::Arc;

use super::coercion::parse_number;
use super::methods::{EXECUTION, METHODS};
use super::operators::{self, compare};
use crate::expr::cursor::{Cursor, Flaw, Lexicon, Mistake, Parsed};
use crate::expr::datum::{Comparison, Datum, Numeric};
use crate::expr::function::Function;
use crate::expr::scopes::Scopes;
use crate::expr::tree::{Binary, Link, Node, Unary};
use crate::value::excerpt;

static LEXICON: Lexicon = Lexicon {
    skip_blanks: str::trim_start,
    is_word_part: |part| {
        part.is_ascii_alphanumeric() || matches!(part, '_' | '$') || (part > '¿' && !part.is_whitespace())
    },
};

#[derive(Clone, Copy)]
enum Infix {
    Logic { decisive: bool },
    Equality(Binary),
    Other(Binary),
}

/// Each operator's two spellings and its precedence. A symbol comes before its prefixes.
static INFIXES: [([&str; 2], u8, Infix); 13] = [
    (["||", "or"], 0, Infix::Logic { decisive: true }),
    (["&&", "and"], 1, Infix::Logic { decisive: false }),
    (["==", "eq"], 2, Infix::Equality(|left, right, budget| compare(Comparison::Equal, left, right, budget))),
    (["!=", "ne"], 2, Infix::Equality(|left, right, budget| compare(Comparison::Unequal, left, right, budget))),
    (["<=", "le"], 3, Infix::Other(|left, right, budget| compare(Comparison::AtMost, left, right, budget))),
    (["<", "lt"], 3, Infix::Other(|left, right, budget| compare(Comparison::Less, left, right, budget))),
    ([">=", "ge"], 3, Infix::Other(|left, right, budget| compare(Comparison::AtLeast, left, right, budget))),
    ([">", "gt"], 3, Infix::Other(|left, right, budget| compare(Comparison::Greater, left, right, budget))),
    (["+", "+"], 4, Infix::Other(operators::add)),
    (["-", "-"], 4, Infix::Other(operators::subtract)),
    (["*", "*"], 5, Infix::Other(operators::multiply)),
    (["/", "div"], 5, Infix::Other(operators::divide)),
    (["%", "mod"], 5, Infix::Other(operators::remainder)),
];

static PREFIXES: [(&str, Unary); 4] =
    [("-", operators::negate), ("!", operators::not), ("not", operators::not), ("empty", operators::empty)];

/// Parses from the byte `start` through the closing brace, and says where that ends.
pub fn embedded(source: &str, start: usize, scopes: &mut Scopes) -> Parsed<(Node, usize)> {
    let mut parser = Parser { cursor: Cursor::new(source, start, &LEXICON)?, scopes };
    let (expression, end) = (parser.expression()?, parser.cursor.offset() + 1);
    parser.cursor.expect("}").map(|()| (expression, end))
}

#[inline(never)]
pub fn string(text: &str) -> Node {
    Node::Constant(Datum::Text(text.into()))
}

/// A variable that is being checked for null or emptiness may be missing.
fn optional(node: Node) -> Node {
    if let Node::Required(name) = node { Node::Name(name) } else { node }
}

fn as_boolean(node: Node) -> Node {
    node.then(Link::Unary(operators::to_boolean))
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    scopes: &'a mut Scopes,
}

impl Parser<'_> {
    fn expression(&mut self) -> Parsed<Node> {
        self.cursor.descend()?;
        let (mut arms, mut last) = (Vec::new(), self.operation(0)?);
        while self.cursor.eat("?") {
            arms.push((as_boolean(last), self.expression()?));
            self.cursor.expect(":")?;
            last = self.operation(0)?;
        }
        self.cursor.ascend();
        Ok(if arms.is_empty() { last } else { Node::Choice(arms, Box::new(last)) })
    }

    /// An operand, and the operators after it whose precedence is at least `loosest`.
    fn operation(&mut self, loosest: u8) -> Parsed<Node> {
        let mut left = self.prefixed()?;
        loop {
            let mut ahead = self.cursor;
            let next = INFIXES.iter().find(|([symbol, word], ..)| ahead.eat(symbol) || ahead.eat(word));
            let Some(&(_, precedence, infix)) = next.filter(|(_, precedence, _)| *precedence >= loosest) else {
                return Ok(left);
            };
            self.cursor = ahead;
            left = infix.join(left, self.operation(precedence + 1)?);
        }
    }

    fn prefixed(&mut self) -> Parsed<Node> {
        let mut prefixes = Vec::new();
        while let Some(prefix) = PREFIXES.iter().find(|(symbol, _)| self.cursor.eat(symbol)) {
            prefixes.push(prefix);
        }
        let operand = self.primary()?;
        Ok(prefixes.iter().rev().fold(self.suffixes(operand)?, |operand, &&(symbol, operator)| {
            if symbol == "empty" { optional(operand) } else { operand }.then(Link::Unary(operator))
        }))
    }

    fn suffixes(&mut self, mut node: Node) -> Parsed<Node> {
        loop {
            let link = if self.cursor.eat("[") {
                let key = self.expression()?;
                self.cursor.expect("]").map(|()| Link::Binary(operators::index, key))?
            } else if self.cursor.eat(".") {
                let (offset, name) = (self.cursor.offset(), self.identifier()?);
                if self.cursor.is_at("(") {
                    let (method, arguments) = self.method(offset, METHODS, Some(&node), &name)?;
                    node = node.then(Link::Unary(operators::not_null));
                    Link::Method(method, arguments)
                } else {
                    Link::Member(operators::member, name)
                }
            } else {
                return Ok(node);
            };
            node = node.then(link);
        }
    }

    fn primary(&mut self) -> Parsed<Node> {
        if self.cursor.eat("(") {
            let inside = self.expression()?;
            return self.cursor.expect(")").map(|()| inside);
        }
        if self.cursor.eat("execution .") {
            return self.execution();
        }
        self.literal()?.map_or_else(|| self.variable(), Ok)
    }

    #[inline(never)]
    fn literal(&mut self) -> Parsed<Option<Node>> {
        let start = self.cursor;
        if let Some(digits) = self.cursor.number() {
            let number =
                parse_number(digits).ok_or_else(|| start.expected("a number that a long or a double holds"))?;
            return Ok(Some(Node::Constant(Datum::Number(Numeric::Json(number)))));
        }
        if matches!(self.cursor.peek(), Some('"' | '\'')) {
            return Ok(Some(string(&unescape(self.cursor.quoted()?))));
        }
        Ok(self.cursor.constant_word().map(Node::Constant))
    }

    fn variable(&mut self) -> Parsed<Node> {
        let (offset, name) = (self.cursor.offset(), self.identifier()?);
        if self.cursor.is_at("(") {
            return Err(Mistake::new(Flaw::Meaning, offset, format_args!("there is no function `{}`", excerpt(&name))));
        }
        self.scopes.mention(&name);
        Ok(Node::Required(name))
    }

    /// What follows `execution.`. It is the engine's own object, of which only the variables exist here.
    #[inline(never)]
    fn execution(&mut self) -> Parsed<Node> {
        let (offset, name) = (self.cursor.offset(), self.identifier()?);
        if !self.cursor.is_at("(") {
            return Err(Mistake::new(Flaw::Meaning, offset, format_args!("`execution.{name}` is not supported")));
        }
        let (method, arguments) = self.method(offset, EXECUTION, None, &name)?;
        if let [Node::Constant(Datum::Text(variable))] = &arguments[..] {
            self.scopes.mention(variable);
            if method.is_named("getVariable") {
                return Ok(Node::Name(variable.clone()));
            }
        } else {
            self.scopes.mention(&crate::expr::ANY_VARIABLE.into());
        }
        Ok(Node::Call(method, arguments))
    }

    /// The arguments of a call to `name`, and the method among `known` that takes them. `execution` is no `receiver`.
    fn method(
        &mut self,
        offset: usize,
        known: &'static [Function],
        receiver: Option<&Node>,
        name: &str,
    ) -> Parsed<(&'static Function, Vec<Node>)> {
        self.cursor.expect("(")?;
        let mut arguments = Vec::new();
        while self.cursor.has_item(arguments.is_empty(), ")")? {
            arguments.push(self.expression()?);
        }
        let count = arguments.len() + usize::from(receiver.is_some());
        let method = known.iter().find(|method| method.is_named(name) && method.accepts(count));
        method.map(|method| (method, arguments)).ok_or_else(|| {
            let owner = receiver.map_or("execution", |node| node.name().map_or("…", |name| name));
            Mistake::new(
                Flaw::Meaning,
                offset,
                format_args!("`{owner}.{name}()` is not a supported method, and there are no beans"),
            )
        })
    }

    #[inline(never)]
    fn identifier(&mut self) -> Parsed<Arc<str>> {
        match self.cursor.word() {
            "" => Err(self.cursor.expected("a name or a value")),
            word => Ok(self.cursor.take(word.len()).into()),
        }
    }
}

impl Infix {
    #[inline(never)]
    fn join(self, left: Node, right: Node) -> Node {
        match self {
            Self::Logic { decisive } => as_boolean(left).then(Link::Logic { decisive, right: as_boolean(right) }),
            Self::Equality(operator) if left.is_null() || right.is_null() => {
                optional(left).then(Link::Binary(operator, optional(right)))
            }
            Self::Equality(operator) | Self::Other(operator) => left.then(Link::Binary(operator, right)),
        }
    }
}

/// A backslash quotes a quote or a backslash, and otherwise stands for itself.
fn unescape(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (quoted, after) = if escape.starts_with(['\\', '\'', '"']) { escape.split_at(1) } else { ("\\", escape) };
        text.extend([plain, quoted]);
        rest = after;
    }
    text + rest
}
