//! Runs a tree, within the budget and a bounded stack.

mod absence;
mod blocks;
mod chain;
mod closures;
mod loops;
mod names;

use std::sync::Arc;

use absence::Absence;
use names::Frame;

use super::datum::{ContextBuilder, Datum, ListBuilder};
use super::failure::{Failure, Kind, Outcome, fatal, invalid};
use super::function::{Call, Function};
use super::tree::{DEPTH_LIMIT, Node};
use super::{Budget, Environment};
use crate::time::Instant;

/// The cost of gathering the arguments of a call.
const CALL_COST: u64 = 3;

/// One evaluation. Creating it allocates nothing.
pub struct Evaluator<'a> {
    environment: &'a Environment<'a>,
    budget: &'a Budget,
    frames: Vec<Frame<'a>>,
    /// The frames below this one belong to callers, and are out of sight.
    base: usize,
    depth: usize,
    absence: Option<Absence>,
}

impl<'a> Evaluator<'a> {
    pub fn new(environment: &'a Environment<'a>) -> Self {
        Self { environment, budget: environment.budget, frames: Vec::new(), base: 0, depth: 0, absence: None }
    }

    #[inline(never)]
    pub fn evaluate(&mut self, node: &Node) -> Outcome {
        self.budget.charge(1)?;
        self.descend()?;
        let was_complete = self.absence.is_none();
        let outcome = self.dispatch(node);
        self.depth -= 1;
        self.forget_absence_unless_null(was_complete, &outcome);
        outcome
    }

    pub fn now(&self) -> Outcome<Instant> {
        self.environment.now.ok_or_else(|| fatal!("it needs the current time, and the host gave none"))
    }

    fn descend(&mut self) -> Outcome<()> {
        if self.depth == DEPTH_LIMIT {
            return Err(Failure::new(
                Kind::Limit,
                format_args!("its calls and operators are nested past the limit of {DEPTH_LIMIT}"),
            ));
        }
        self.depth += 1;
        Ok(())
    }

    fn dispatch(&mut self, node: &Node) -> Outcome {
        match node {
            Node::Constant(datum) => Ok(datum.clone()),
            Node::Name(name) => self.name(name),
            Node::Required(name) => self.required(name),
            Node::Identifier(name) => self.identifier(name),
            Node::List(items) => self.list(items),
            Node::Spread(list) => self.evaluate(list),
            Node::Block(statements) => self.body(statements),
            Node::Context(entries) => self.context(entries),
            Node::Chain(head, links) => self.chain(head, links),
            Node::Choice(arms, otherwise) => self.choice(arms, otherwise),
            Node::Loop(repetition) => self.repeat(repetition),
            Node::Lambda(lambda) => self.closure(lambda),
            Node::Call(function, arguments) => self.call(function, None, arguments),
        }
    }

    #[inline(never)]
    fn list(&mut self, items: &[Node]) -> Outcome {
        let mut list = ListBuilder::new(self.budget);
        for item in items {
            match (item, self.evaluate(item)?) {
                (Node::Spread(_), Datum::List(spread)) => list.extend(&spread, 0, spread.len())?,
                (_, value) => list.push(value)?,
            }
        }
        Ok(list.finish())
    }

    #[inline(never)]
    fn context(&mut self, entries: &[(Arc<str>, Node)]) -> Outcome {
        let mut context = ContextBuilder::new(self.budget);
        for (key, node) in entries {
            self.frames.push(Frame::Entries(context));
            let value = self.evaluate(node);
            let Some(Frame::Entries(so_far)) = self.frames.pop() else { unreachable!("frames are popped in order") };
            context = so_far;
            context.insert(key, value?)?;
        }
        Ok(context.finish())
    }

    #[inline(never)]
    fn choice(&mut self, arms: &[(Node, Node)], otherwise: &Node) -> Outcome {
        for (condition, result) in arms {
            if self.holds(condition)? {
                return self.evaluate(result);
            }
        }
        self.evaluate(otherwise)
    }

    /// Decides a condition inside an expression, where null counts as false.
    #[inline(never)]
    fn holds(&mut self, condition: &Node) -> Outcome<bool> {
        let earlier = self.absence.take();
        let verdict = self.evaluate(condition);
        self.absence = earlier;
        Ok(verdict?.truth()? == Some(true))
    }

    #[inline(never)]
    fn call(&mut self, function: &Function, receiver: Option<&Datum>, nodes: &[Node]) -> Outcome {
        self.budget.charge(CALL_COST)?;
        let mut arguments = Vec::with_capacity(1 + nodes.len());
        arguments.extend(receiver.cloned());
        for node in nodes {
            match (node, self.evaluate(node)?) {
                (Node::Spread(_), Datum::List(spread)) => spread.append_to(&mut arguments, self.budget)?,
                (_, value) => arguments.push(value),
            }
        }
        let outcome = (function.run)(&mut Call { arguments: &arguments, budget: self.budget, evaluator: self });
        outcome.or_else(|failure| match failure.kind() {
            Kind::Invalid => Err(invalid!("in {}(), {}", function.name(), failure.cause())),
            _ => failure.pass_null(self.budget),
        })
    }
}
