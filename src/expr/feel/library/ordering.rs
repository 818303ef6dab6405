//! Sorts and groups values without comparing every pair.

use std::sync::Arc;

use crate::expr::Budget;
use crate::expr::datum::{Datum, List, ListBuilder, TextBuilder};
use crate::expr::failure::Outcome;

/// The cost of moving an item through one round of merging, and of keeping a key in a set.
const MERGE_COST: u64 = 1;
const KEY_COST: u64 = 8;

type Precedes<'a> = &'a mut dyn FnMut(&Datum, &Datum) -> Outcome<bool>;

/// A stable merge sort. The standard library's cannot stop on a failure, and may panic on an inconsistent order.
pub fn sorted(list: &List, budget: &Budget, precedes: Precedes<'_>) -> Outcome<Vec<Datum>> {
    budget.charge(4 * list.len() as u64)?;
    let mut items: Vec<Datum> = list.iter().collect();
    let mut run = 1;
    while run < items.len() {
        budget.charge(MERGE_COST * items.len() as u64)?;
        let mut merged = Vec::with_capacity(items.len());
        for pair in items.chunks(2 * run) {
            let (mut left, mut right) = pair.split_at(run.min(pair.len()));
            while let (Some(first), Some(second)) = (left.first(), right.first()) {
                let side = if precedes(second, first)? { &mut right } else { &mut left };
                merged.extend(side.split_off_first().cloned());
            }
            merged.extend_from_slice(if left.is_empty() { right } else { left });
        }
        (items, run) = (merged, 2 * run);
    }
    Ok(items)
}

pub fn ascending(list: &List, budget: &Budget) -> Outcome<Vec<Datum>> {
    sorted(list, budget, &mut |first, second| Ok(first.order(second, budget)?.is_lt()))
}

/// A key that two values share exactly if they are equal.
pub fn identity(datum: &Datum, budget: &Budget) -> Outcome<Arc<str>> {
    budget.charge(KEY_COST)?;
    let mut key = TextBuilder::new(budget);
    write_identity(datum, &mut key, budget)?;
    Ok(key.as_str().into())
}

fn write_identity(datum: &Datum, key: &mut TextBuilder, budget: &Budget) -> Outcome<()> {
    match (datum, datum.on_timeline()) {
        (_, Some((line, place))) => key.push(&format!("@{line}:{place}")),
        (Datum::List(list), _) => {
            key.push("[")?;
            list.iter().try_for_each(|item| write_identity(&item, key, budget))
        }
        (Datum::Context(context), _) => {
            let mut names = ListBuilder::new(budget);
            context.entries(budget)?.into_iter().try_for_each(|(name, _)| names.push(Datum::Text(name)))?;
            key.push("{")?;
            ascending(&names.into_list(), budget)?.iter().try_for_each(|name| {
                key.push_literal(name)?;
                write_identity(&context.get(name.text()?).unwrap_or(Datum::Null), key, budget)
            })
        }
        _ => key.push_literal(datum),
    }?;
    key.push(";")
}
