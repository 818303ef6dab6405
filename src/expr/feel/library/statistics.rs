//! Aggregates. Each takes one list or the items themselves, and is null for none.

use std::cmp::Ordering;

use super::ordering::ascending;
use crate::expr::datum::{Datum, List, Numeric};
use crate::expr::failure::{Failure, Outcome, invalid};
use crate::expr::feel::powers;
use crate::expr::function::{Call, Function, function};

pub static FUNCTIONS: &[Function] = &[
    function("min(list*)", |call| extreme(call, Ordering::Less)),
    function("max(list*)", |call| extreme(call, Ordering::Greater)),
    function("sum(list*)", |call| fold(call, &numbers(call)?, Numeric::plus).map(Datum::Number)),
    function("product(list*)", |call| fold(call, &numbers(call)?, Numeric::times).map(Datum::Number)),
    function("mean(list*)", |call| mean(call, &numbers(call)?).map(Datum::Number)),
    function("median(list*)", median),
    function("stddev(list*)", stddev),
    function("mode(list*)", mode),
];

fn extreme(call: &Call, wanted: Ordering) -> Outcome {
    let items = call.items()?;
    let mut best = items.get(0).unwrap_or(Datum::Null);
    for item in items.iter() {
        if item.is_null() {
            return Ok(item);
        }
        if item.order(&best, call.budget)? == wanted {
            best = item;
        }
    }
    Ok(best)
}

/// The items, once they are known to be numbers.
#[inline(never)]
fn numbers(call: &Call) -> Outcome<List> {
    let items = call.items()?;
    items.iter().try_for_each(|item| item.number().map(drop))?;
    Ok(items)
}

#[inline(never)]
fn fold(call: &Call, numbers: &List, combine: fn(Numeric, Numeric) -> Outcome<Numeric>) -> Outcome<Numeric> {
    let first = numbers.get(0).ok_or_else(|| Failure::mismatch("a number", &Datum::Null))?.number()?;
    numbers.iter().skip(1).try_fold(first, |total, item| {
        let number = item.number()?;
        call.budget.charge(total.cost() + number.cost())?;
        combine(total, number)
    })
}

fn mean(call: &Call, numbers: &List) -> Outcome<Numeric> {
    fold(call, numbers, Numeric::plus)?.over((numbers.len() as i64).into())
}

fn median(call: &mut Call) -> Outcome {
    let sorted = ascending(&numbers(call)?, call.budget)?;
    let middle = &sorted[sorted.len().saturating_sub(1) / 2..sorted.len().min(sorted.len() / 2 + 1)];
    mean(call, &List::of(middle, call.budget)?).map(Datum::Number)
}

/// The standard deviation of a sample.
fn stddev(call: &mut Call) -> Outcome {
    let numbers = numbers(call)?;
    let (mean, mut squares) = (mean(call, &numbers)?, Numeric::from(0));
    if numbers.len() < 2 {
        return Err(invalid!("a sample needs at least two numbers"));
    }
    for item in numbers.iter() {
        call.budget.charge(16)?;
        let deviation = item.number()?.minus(mean)?;
        squares = squares.plus(deviation.times(deviation)?)?;
    }
    powers::sqrt(squares.over((numbers.len() as i64 - 1).into())?, call.budget).map(Datum::Number)
}

/// The most frequent numbers, in ascending order.
fn mode(call: &mut Call) -> Outcome {
    let sorted = ascending(&numbers(call)?, call.budget)?;
    let (mut modes, mut longest, mut run) = (Vec::new(), 0, 0);
    for (index, number) in sorted.iter().enumerate() {
        run = if index > 0 && number.is_same(&sorted[index - 1], call.budget)? { run + 1 } else { 1 };
        if run > longest {
            longest = run;
            modes.clear();
        }
        if run == longest {
            modes.push(number.clone());
        }
    }
    List::of(&modes, call.budget).map(Datum::List)
}
