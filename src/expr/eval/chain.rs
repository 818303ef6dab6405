//! Applies a chain's links to a value, one after another and without recursion.

use super::Evaluator;
use super::absence::unreadable;
use super::names::Frame;
use crate::expr::datum::{Datum, List, ListBuilder};
use crate::expr::failure::{Kind, Outcome};
use crate::expr::tree::{Link, Node};

impl Evaluator<'_> {
    pub(super) fn chain(&mut self, head: &Node, links: &[Link]) -> Outcome {
        let was_complete = self.absence.is_none();
        let mut outcome = self.evaluate(head);
        let mut remaining = links.iter().enumerate();
        while let Some((index, link)) = remaining.next() {
            self.budget.charge(1)?;
            outcome = match (link, outcome) {
                (_, Err(failure)) if failure.kind() != Kind::Invalid => return Err(failure),
                (Link::Logic { decisive, right }, left) => self.logic(*decisive, left, right),
                (Link::Recover, Err(failure)) => failure.pay(self.budget).map(|()| Datum::Null),
                (_, Err(failure)) => Err(failure),
                (Link::Optional(skipped), Ok(Datum::Null | Datum::Undefined)) => {
                    self.budget.charge(*skipped as u64 / 8)?;
                    remaining.by_ref().take(*skipped).for_each(drop);
                    Ok(Datum::Undefined)
                }
                (_, Ok(left)) => self.apply(&left, link, head, &links[..=index]),
            };
            self.forget_absence_unless_null(was_complete, &outcome);
        }
        outcome
    }

    /// `link` is the last of `path`, which follows `head`.
    fn apply(&mut self, left: &Datum, link: &Link, head: &Node, path: &[Link]) -> Outcome {
        match link {
            Link::Unary(operator) => operator(left),
            Link::Binary(operator, Node::Constant(right)) => operator(left, right, self.budget),
            Link::Binary(operator, right) => operator(left, &self.evaluate(right)?, self.budget),
            Link::Member(access, name) => {
                self.budget.charge(name.len() as u64 / 32)?;
                access(left, name, self.budget).map(|found| self.or_absent(found, head.name(), path))
            }
            Link::Filter(selector) => self.filter(left, selector),
            Link::InstanceOf(expected) => Ok((!left.is_null() && expected.admits(left, self.budget)?).into()),
            Link::Method(function, arguments) => self.call(function, Some(left), arguments),
            Link::Invoke(arguments) => self.invoke(left, arguments),
            Link::ReplaceIf(test, replacement) if test(left) => self.evaluate(replacement),
            Link::Present(reading) if left.is_nullish() => Err(unreadable(left, reading)),
            Link::Logic { .. } | Link::Recover | Link::ReplaceIf(..) | Link::Optional(_) | Link::Present(_) => {
                Ok(left.clone())
            }
        }
    }

    /// A side that decides makes the other irrelevant, even if that one failed on wrong data (DMN table 50).
    fn logic(&mut self, decisive: bool, left: Outcome, right: &Node) -> Outcome {
        let decides = |side: &Outcome| matches!(side, Ok(Datum::Bool(value)) if *value == decisive);
        if decides(&left) {
            return left;
        }
        if let Err(failure) = &left {
            failure.pay(self.budget)?;
        }
        let right = self.evaluate(right);
        if decides(&right) {
            return right;
        }
        Ok(right?.as_bool().and(left?.as_bool()).into())
    }

    /// Only its value tells a position from a condition, so the selector is first tried on the first item.
    #[inline(never)]
    fn filter(&mut self, subject: &Datum, selector: &Node) -> Outcome {
        let list = match subject {
            Datum::Null => return Ok(Datum::Null),
            Datum::List(list) => list.clone(),
            single => List::of(std::slice::from_ref(single), self.budget)?,
        };
        let mut verdict = match self.select(list.get(0).unwrap_or(Datum::Null), selector) {
            // With no item, the names of its entries were taken for variables, which may be of any type.
            Err(failure) if list.len() == 0 && failure.kind() == Kind::Invalid => {
                failure.pay(self.budget).map(|()| Datum::Null)
            }
            outcome => outcome,
        }?;
        if let Datum::Number(_) = verdict {
            let index = List::index_of_position(verdict.integer()?, list.len());
            return Ok(index.and_then(|index| list.get(index)).unwrap_or(Datum::Null));
        }
        let mut kept = ListBuilder::new(self.budget);
        for (index, item) in list.iter().enumerate() {
            if index > 0 {
                verdict = self.select(item.clone(), selector)?;
            }
            if verdict.truth()? == Some(true) {
                kept.push(item)?;
            }
        }
        Ok(kept.finish())
    }

    #[inline(never)]
    fn select(&mut self, item: Datum, selector: &Node) -> Outcome {
        self.enter(Frame::Item(item));
        let verdict = self.evaluate(selector);
        self.leave();
        verdict
    }
}
