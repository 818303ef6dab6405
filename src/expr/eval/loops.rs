//! `for`, `some` and `every` (DMN 10.3.2.14).

use chrono::{Datelike, NaiveDate};

use super::Evaluator;
use super::names::Frame;
use crate::expr::datum::{Datum, List, ListBuilder};
use crate::expr::failure::{Failure, Outcome, invalid};
use crate::expr::tree::{Generator, Loop, LoopKind};

/// What a generator runs through. A span is never built as a list.
enum Domain {
    Items(List),
    Span { first: i64, step: i64, count: u64, is_of_days: bool },
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn repeat(&mut self, repetition: &Loop) -> Outcome {
        let mut results = ListBuilder::new(self.budget);
        match (self.generate(repetition, &repetition.generators, &mut results), repetition.kind) {
            (Ok(_), LoopKind::For) => Ok(results.finish()),
            (Ok(is_decided), kind) => Ok((is_decided == (kind == LoopKind::Some)).into()),
            (Err(failure), _) => failure.pass_null(self.budget),
        }
    }

    /// Runs the body for each combination of `generators`. True if a quantifier was decided, which ends the loop.
    fn generate(
        &mut self,
        repetition: &Loop,
        generators: &[Generator],
        results: &mut ListBuilder<'_>,
    ) -> Outcome<bool> {
        let Some((generator, inner)) = generators.split_first() else { return self.run_body(repetition, results) };
        let domain = self.domain(generator)?;
        self.descend()?;
        let mut is_decided = Ok(false);
        for value in (0..).map_while(|index| domain.get(index)) {
            self.enter(Frame::Named(generator.name.clone(), value));
            is_decided = self.generate(repetition, inner, results);
            self.leave();
            if !matches!(is_decided, Ok(false)) {
                break;
            }
        }
        self.depth -= 1;
        is_decided
    }

    fn run_body(&mut self, repetition: &Loop, results: &mut ListBuilder<'_>) -> Outcome<bool> {
        self.budget.charge(1)?;
        if repetition.kind != LoopKind::For {
            return Ok(self.holds(&repetition.body)? == (repetition.kind == LoopKind::Some));
        }
        self.enter(Frame::Partial(results.snapshot()));
        let result = self.evaluate(&repetition.body);
        self.leave();
        results.push(result?).map(|()| false)
    }

    #[inline(never)]
    fn domain(&mut self, generator: &Generator) -> Outcome<Domain> {
        match (&self.evaluate(&generator.source)?, &generator.end) {
            (first, Some(last)) => Domain::span(first, &self.evaluate(last)?, [true, true]),
            (Datum::List(list), None) => Ok(Domain::Items(list.clone())),
            (Datum::Range(range), None) => {
                let [start, end] = &range.content.endpoints();
                match Domain::span(&start.value, &end.value, [start.is_included, end.is_included])? {
                    Domain::Span { step: -1, .. } => Err(invalid!("a range ends before it starts")),
                    span => Ok(span),
                }
            }
            (other, None) => Err(Failure::mismatch("a list", other)),
        }
    }
}

impl Domain {
    #[inline(never)]
    fn span(first: &Datum, last: &Datum, [has_first, has_last]: [bool; 2]) -> Outcome<Self> {
        let (first, last, is_of_days) = match (first, last) {
            (Datum::Date(first), Datum::Date(last)) => {
                (first.num_days_from_ce().into(), last.num_days_from_ce().into(), true)
            }
            _ => (first.integer()?, last.integer()?, false),
        };
        let step = if last < first { -1 } else { 1 };
        let count = first.abs_diff(last).saturating_add(u64::from(has_first) + u64::from(has_last)).saturating_sub(1);
        Ok(Self::Span { first: first.saturating_add(step * i64::from(!has_first)), step, count, is_of_days })
    }

    /// The budget ends a loop long before `index` could overflow.
    fn get(&self, index: u64) -> Option<Datum> {
        match *self {
            Self::Items(ref list) => list.get(index as usize),
            Self::Span { count, .. } if index >= count => None,
            Self::Span { first, step, is_of_days: false, .. } => Some((first + step * index as i64).into()),
            Self::Span { first, step, .. } => {
                NaiveDate::from_num_days_from_ce_opt((first + step * index as i64) as i32).map(Datum::Date)
            }
        }
    }
}
