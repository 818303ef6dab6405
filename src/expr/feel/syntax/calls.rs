//! Calls. One to a built-in function is resolved here, so that a wrong name or argument is found at build.

use std::sync::Arc;

use super::Parser;
use super::names::is_at_ending;
use crate::expr::cursor::{Flaw, Mistake, Parsed};
use crate::expr::feel::library;
use crate::expr::function::Function;
use crate::expr::scopes::Holds;
use crate::expr::tree::{Argument, Link, Node};
use crate::value::excerpt;

impl Parser<'_> {
    pub(super) fn name_or_call(&mut self) -> Parsed<Node> {
        let offset = self.cursor.offset();
        let name = self.operand_name()?;
        let is_call = self.cursor.is_at("(");
        // A local such as `count` hides the built-in function only if it is known to be a function itself.
        let is_local = is_call
            && self
                .scopes
                .local(&name)
                .is_some_and(|holds| holds == Holds::Function || library::overloads(&name).is_empty());
        if !is_call || is_local {
            self.scopes.mention(&name);
            return Ok(Node::Name(name));
        }
        let arguments = self.arguments()?;
        Ok(self.built_in(offset, &name, arguments))
    }

    fn operand_name(&mut self) -> Parsed<Arc<str>> {
        for name in library::NAMES_WITH_KEYWORDS {
            let mut ahead = self.cursor;
            if ahead.eat(name) && ahead.is_at("(") {
                self.cursor = ahead;
                return Ok(name.into());
            }
        }
        if is_at_ending(self.cursor) || (self.cursor.word().is_empty() && !self.cursor.is_at("`")) {
            return Err(self.cursor.expected("a value"));
        }
        self.name()
    }

    /// A call of the function value `callee`.
    pub(super) fn invocation(&mut self, callee: &Node) -> Parsed<Link> {
        // Variables are JSON and hold no functions, so this is a method call in some other language.
        if let Node::Chain(head, links) = callee
            && let (Node::Name(variable), Some(Link::Member(_, method))) = (&**head, links.last())
            && self.scopes.local(variable).is_none()
        {
            return Err(Mistake::new(
                Flaw::Syntax,
                self.cursor.offset(),
                format_args!("FEEL has no methods, such as `{method}`"),
            ));
        }
        self.arguments().map(Link::Invoke)
    }

    fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        self.cursor.expect("(")?;
        let mut arguments: Vec<Argument> = Vec::new();
        while self.cursor.has_item(arguments.is_empty(), ")")? {
            let start = self.cursor;
            let name = self.key().inspect_err(|_| self.cursor = start).ok();
            if arguments.first().is_some_and(|first| first.name.is_some() != name.is_some()) {
                return Err(start.expected("every argument to be named, or none"));
            }
            arguments.push(Argument { name, value: self.item()? });
        }
        Ok(arguments)
    }

    #[inline(never)]
    fn built_in(&mut self, offset: usize, name: &str, arguments: Vec<Argument>) -> Node {
        let overloads = library::overloads(name);
        let Some((function, positions)) = overloads.iter().find_map(|f| Some((f, positions(f, &arguments)?))) else {
            let known: Vec<_> = overloads.iter().map(Function::synopsis).collect();
            return match known.is_empty() {
                true => self.object(offset, format_args!("there is no function `{}`", excerpt(name))),
                false => self.object(offset, format_args!("the arguments do not fit {}", known.join(" or "))),
            };
        };
        let mut nodes = Vec::new();
        nodes.resize_with(positions.iter().max().map_or(0, |last| last + 1), || Node::NULL);
        for (position, Argument { value, .. }) in positions.into_iter().zip(arguments) {
            let is_checked = position == 0 && library::NULL_CHECKS.contains(&name);
            nodes[position] = if is_checked { value.then(Link::Recover) } else { value };
        }
        Node::Call(function, nodes)
    }
}

/// The parameter that each argument is for, if they fit `function`.
fn positions(function: &Function, arguments: &[Argument]) -> Option<Vec<usize>> {
    if !function.accepts(arguments.len()) {
        return None;
    }
    let mut positions = Vec::new();
    for (index, argument) in arguments.iter().enumerate() {
        positions.push(match &argument.name {
            None => index,
            Some(name) => {
                let position = function.parameters().position(|known| known.trim_end_matches(['?', '*']) == &**name);
                position.filter(|position| !positions.contains(position))?
            }
        });
    }
    let is_given = |(position, parameter): (usize, &str)| parameter.ends_with('?') || positions.contains(&position);
    function.parameters().enumerate().all(is_given).then_some(positions)
}
