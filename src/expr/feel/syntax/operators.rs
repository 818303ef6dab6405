//! Operators, by precedence climbing.

use super::Parser;
use super::literals::{interval, list, unary_test};
use super::names::is_at_ending;
use crate::expr::cursor::Parsed;
use crate::expr::datum::{Comparison, Datum};
use crate::expr::feel::{arithmetic, members, membership};
use crate::expr::scopes::Holds;
use crate::expr::tree::{Binary, DEPTH_LIMIT, ITEM, Link, Node};

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
    Operand,
}

#[derive(Clone, Copy)]
enum Infix {
    Logic { decisive: bool },
    Compare(Comparison),
    Arithmetic(Binary),
    In,
    Between,
    InstanceOf,
}

/// Each operator, how tightly it binds, and how tightly its right side does. A symbol comes before its prefixes.
static INFIXES: [(&str, Infix, Precedence, Precedence); 16] = {
    use Precedence::{And, Comparison as Relation, Operand, Or, Power, Product, Sum};
    [
        ("or", Infix::Logic { decisive: true }, Or, And),
        ("and", Infix::Logic { decisive: false }, And, Relation),
        ("=", Infix::Compare(Comparison::Equal), Relation, Sum),
        ("!=", Infix::Compare(Comparison::Unequal), Relation, Sum),
        ("<=", Infix::Compare(Comparison::AtMost), Relation, Sum),
        ("<", Infix::Compare(Comparison::Less), Relation, Sum),
        (">=", Infix::Compare(Comparison::AtLeast), Relation, Sum),
        (">", Infix::Compare(Comparison::Greater), Relation, Sum),
        ("in", Infix::In, Relation, Sum),
        ("between", Infix::Between, Relation, Sum),
        ("instance of", Infix::InstanceOf, Relation, Sum),
        ("+", Infix::Arithmetic(arithmetic::add), Sum, Product),
        ("-", Infix::Arithmetic(arithmetic::subtract), Sum, Product),
        ("**", Infix::Arithmetic(arithmetic::raise), Power, Operand),
        ("*", Infix::Arithmetic(arithmetic::multiply), Product, Power),
        ("/", Infix::Arithmetic(arithmetic::divide), Product, Power),
    ]
};

impl Parser<'_> {
    /// An operand, and the operators after it that bind at least as tightly as `loosest`.
    pub(super) fn operation(&mut self, loosest: Precedence) -> Parsed<Node> {
        if self.open_operations == DEPTH_LIMIT {
            return Err(self.cursor.too_deep(DEPTH_LIMIT));
        }
        self.open_operations += 1;
        let mut left = self.signed()?;
        while let Some((infix, right_side)) = self.infix(loosest) {
            left = match infix {
                Infix::In => self.membership(left),
                Infix::Between => self.between(left),
                Infix::InstanceOf => self.type_name().map(|expected| left.then(Link::InstanceOf(Box::new(expected)))),
                Infix::Logic { decisive } => {
                    self.operation(right_side).map(|right| left.then(Link::Logic { decisive, right }))
                }
                Infix::Compare(comparison) => self.operation(right_side).map(|right| compared(left, comparison, right)),
                Infix::Arithmetic(operator) => {
                    self.operation(right_side).map(|right| left.then(Link::Binary(operator, right)))
                }
            }?;
        }
        self.open_operations -= 1;
        Ok(left)
    }

    fn infix(&mut self, loosest: Precedence) -> Option<(Infix, Precedence)> {
        let mut ahead = self.cursor;
        let &(_, infix, precedence, right_side) = INFIXES.iter().find(|(symbol, ..)| ahead.eat(symbol))?;
        (precedence >= loosest).then(|| {
            self.cursor = ahead;
            (infix, right_side)
        })
    }

    /// A test such as `< 10`, if one comes next.
    pub(super) fn unary_test(&mut self) -> Parsed<Option<Node>> {
        let before = self.cursor;
        let Some((Infix::Compare(comparison), right_side)) = self.infix(Precedence::Comparison) else {
            self.cursor = before;
            return Ok(None);
        };
        self.cursor.descend()?;
        let operand = self.operation(right_side)?;
        self.cursor.ascend();
        Ok(Some(unary_test(comparison, operand)))
    }

    fn membership(&mut self, left: Node) -> Parsed<Node> {
        let link = if self.cursor.eat("(") {
            match <[Node; 1]>::try_from(self.parenthesized()?) {
                Ok([test]) => Link::Binary(membership::passes, self.suffixes(test)?),
                Err(tests) => Link::Binary(membership::passes_any, list(tests)),
            }
        } else if let Some(test) = self.unary_test()? {
            Link::Binary(membership::passes, test)
        } else {
            Link::Binary(membership::passes, self.operation(Precedence::Sum)?)
        };
        Ok(left.then(link))
    }

    fn between(&mut self, left: Node) -> Parsed<Node> {
        let start = self.operation(Precedence::Sum)?;
        self.cursor.expect("and")?;
        let end = self.operation(Precedence::Sum)?;
        Ok(left.then(Link::Binary(membership::passes, interval(start, end, [true, true]))))
    }

    /// A minus sign binds more tightly than `**`, so `-3 ** 2` is 9.
    fn signed(&mut self) -> Parsed<Node> {
        let mut signs = 0;
        while self.cursor.eat("-") {
            signs += 1;
        }
        let operand = self.primary()?;
        Ok((0..signs).fold(self.suffixes(operand)?, |operand, _| negated(operand)))
    }

    /// Paths, filters and calls.
    fn suffixes(&mut self, mut node: Node) -> Parsed<Node> {
        loop {
            let link = if !self.cursor.is_at("..") && self.cursor.eat(".") {
                Link::Member(members::member, self.name()?)
            } else if self.is_at_filter() {
                self.filter()?
            } else if self.cursor.is_at("(") {
                self.invocation(&node)?
            } else {
                return Ok(node);
            };
            node = node.then(link);
        }
    }

    /// A `[` may also close a range, as in `[1..10[`. Then no operand follows it.
    fn is_at_filter(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat("[") && !is_at_ending(ahead) && ahead.peek().is_some_and(|next| !")]},=!".contains(next))
    }

    fn filter(&mut self) -> Parsed<Link> {
        self.cursor.expect("[")?;
        self.scopes.open();
        self.scopes.declare(&ITEM.into(), Holds::Anything);
        let selector = self.expression()?;
        self.scopes.close();
        self.cursor.expect("]").map(|()| Link::Filter(selector))
    }
}

/// A check for null is how a FEEL author handles a failure, so its subject recovers.
fn compared(left: Node, comparison: Comparison, right: Node) -> Node {
    let (left, right) = match comparison {
        Comparison::Equal | Comparison::Unequal if right.is_null() => (left.then(Link::Recover), right),
        Comparison::Equal | Comparison::Unequal if left.is_null() => (left, right.then(Link::Recover)),
        _ => (left, right),
    };
    left.then(Link::Binary(comparator(comparison), right))
}

fn comparator(comparison: Comparison) -> Binary {
    match comparison {
        Comparison::Equal => |left, right, budget| Comparison::Equal.decide(left, right, budget).map(Datum::from),
        Comparison::Unequal => |left, right, budget| Comparison::Unequal.decide(left, right, budget).map(Datum::from),
        Comparison::Less => |left, right, budget| Comparison::Less.decide(left, right, budget).map(Datum::from),
        Comparison::AtMost => |left, right, budget| Comparison::AtMost.decide(left, right, budget).map(Datum::from),
        Comparison::Greater => |left, right, budget| Comparison::Greater.decide(left, right, budget).map(Datum::from),
        Comparison::AtLeast => |left, right, budget| Comparison::AtLeast.decide(left, right, budget).map(Datum::from),
    }
}

fn negated(operand: Node) -> Node {
    match operand.as_constant().map(arithmetic::negate) {
        Some(Ok(negative)) => Node::Constant(negative),
        _ => operand.then(Link::Unary(arithmetic::negate)),
    }
}
