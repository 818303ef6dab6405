//! The tree that every language is compiled to.
//!
//! Operators are function pointers, so each language brings its own rules. Whatever a source can repeat without
//! nesting (`a + b + c`, `a.b.c`, `else if`) is flat here too, so the limit on nesting bounds every recursion.

use std::ops::Range;
use std::sync::Arc;

use super::Budget;
use super::datum::{Datum, Type};
use super::failure::Outcome;
use super::function::Function;
use crate::limits::VALUE_DEPTH;

/// Nodes inside one another. A level of source makes several, and at run time recursion makes any number.
pub const DEPTH_LIMIT: usize = 4 * VALUE_DEPTH;

pub type Unary = fn(&Datum) -> Outcome;
pub type Binary = fn(&Datum, &Datum, &Budget) -> Outcome;
/// Reads a member by name; `None` if there is none.
pub type Access = fn(&Datum, &str, &Budget) -> Outcome<Option<Datum>>;

#[derive(Debug)]
pub struct Program {
    pub root: Node,
    pub variables: Box<[Arc<str>]>,
    /// How many names its functions capture between them.
    pub captures: usize,
}

#[derive(Debug)]
pub enum Node {
    Constant(Datum),
    /// A local name or a variable, and null if there is neither.
    Name(Arc<str>),
    /// A variable that must exist.
    Required(Arc<str>),
    /// A local name or a variable, and undefined if there is neither.
    Identifier(Arc<str>),
    List(Vec<Node>),
    /// A list whose items take its place among the items of a list or the arguments of a call.
    Spread(Box<Node>),
    /// What the first `return` that is reached gives, or else undefined.
    Block(Vec<Statement>),
    /// Each entry sees those before it.
    Context(Vec<(Arc<str>, Node)>),
    /// A value, and what is done to it from left to right.
    Chain(Box<Node>, Vec<Link>),
    /// The result of the first condition that holds, or else the last node.
    Choice(Vec<(Node, Node)>, Box<Node>),
    Loop(Box<Loop>),
    Lambda(Arc<Lambda>),
    Call(&'static Function, Vec<Node>),
}

#[derive(Debug)]
pub enum Link {
    Unary(Unary),
    Binary(Binary, Node),
    Member(Access, Arc<str>),
    /// Three-valued `and` (false decides) or `or` (true decides). The right side runs only if it is needed.
    Logic {
        decisive: bool,
        right: Node,
    },
    /// An item by position, or the items for which a condition holds.
    Filter(Node),
    InstanceOf(Box<Type>),
    /// Calls a built-in function, with the value as its first argument.
    Method(&'static Function, Vec<Node>),
    /// Calls a function value.
    Invoke(Vec<Argument>),
    /// Turns a failure on wrong data into null.
    Recover,
    /// Puts the node in the place of a value that passes the test.
    ReplaceIf(fn(&Datum) -> bool, Node),
    /// If the value is null or undefined, makes it undefined and skips this many links.
    Optional(usize),
    /// Fails if the value is null or undefined.
    Present(Box<Reading>),
}

/// Where properties are read, for the message if there is nothing to read them from.
#[derive(Debug)]
pub struct Reading {
    pub source: Arc<str>,
    /// The bytes of `source` that give the value.
    pub subject: Range<usize>,
    pub property: Option<Arc<str>>,
}

#[derive(Debug)]
pub enum Statement {
    /// Names a value for the rest of its block.
    Bind(Arc<str>, Node),
    /// Runs the block of the first condition that holds.
    Branch(Vec<(Node, Vec<Statement>)>),
    Return(Node),
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Arc<str>>,
    pub value: Node,
}

#[derive(Debug)]
pub struct Loop {
    pub kind: LoopKind,
    /// The first is the outermost.
    pub generators: Vec<Generator>,
    pub body: Node,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoopKind {
    For,
    Some,
    Every,
}

/// `name in source`, or `name in source..end`.
#[derive(Debug)]
pub struct Generator {
    pub name: Arc<str>,
    pub source: Node,
    pub end: Option<Node>,
}

#[derive(Debug)]
pub struct Lambda {
    /// The context entry that it defines, by which it may call itself.
    pub name: Option<Arc<str>>,
    pub parameters: Vec<(Arc<str>, Type)>,
    /// Whether the last parameter takes all the remaining arguments, as a list.
    pub has_rest: bool,
    /// The names that its body takes from around it.
    pub captures: Box<[Arc<str>]>,
    pub body: Node,
}

/// The name of the current item in a filter.
pub const ITEM: &str = "item";
/// The name of the results so far in a `for`.
pub const PARTIAL: &str = "partial";

impl Node {
    pub const NULL: Self = Self::Constant(Datum::Null);

    /// This node with one more thing done to its value.
    #[inline(never)]
    pub fn then(self, link: Link) -> Self {
        match self {
            Self::Chain(head, mut links) => {
                links.push(link);
                Self::Chain(head, links)
            }
            head => Self::Chain(Box::new(head), vec![link]),
        }
    }

    pub fn as_constant(&self) -> Option<&Datum> {
        if let Self::Constant(datum) = self { Some(datum) } else { None }
    }

    /// The name, if this is one.
    pub fn name(&self) -> Option<&Arc<str>> {
        if let Self::Name(name) | Self::Required(name) = self { Some(name) } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Constant(Datum::Null))
    }
}
