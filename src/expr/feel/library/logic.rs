//! Booleans, and checks for null.

use crate::expr::datum::Datum;
use crate::expr::failure::{Outcome, fatal};
use crate::expr::function::{Call, Function, function};
use crate::value::excerpt;

pub static FUNCTIONS: &[Function] = &[
    function("not(negand)", |call| Ok(call.any(0).truth()?.map(|value| !value).into())),
    function("all(list*)", |call| decide(call, false)),
    function("and(list*)", |call| decide(call, false)),
    function("any(list*)", |call| decide(call, true)),
    function("or(list*)", |call| decide(call, true)),
    function("is(value1?,value2?)", is),
    function("is defined(value)", |call| Ok(call.has(0).into())),
    function("get or else(value,default)", |call| Ok(call.any(usize::from(!call.has(0))).clone())),
    function("assert(value,condition,cause?)", assert),
];

/// `decisive` if any item is; otherwise unknown if any item is.
fn decide(call: &mut Call, decisive: bool) -> Outcome {
    let mut verdict = Some(!decisive);
    for item in call.items()?.iter() {
        match item.truth()? {
            Some(value) if value == decisive => return Ok(item),
            Some(_) => {}
            None => verdict = None,
        }
    }
    Ok(verdict.into())
}

/// Stricter than `=`: the same instant at another offset is another value.
fn is(call: &mut Call) -> Outcome {
    let (left, right) = (call.any(0), call.any(1));
    Ok(Datum::from(match (left, right) {
        (Datum::Time(left), Datum::Time(right)) => left == right,
        (Datum::DateTime(left), Datum::DateTime(right)) => left == right,
        _ => left.is_same(right, call.budget)?,
    }))
}

fn assert(call: &mut Call) -> Outcome {
    match (call.any(1), call.text_or_empty(2)?) {
        (Datum::Bool(true), _) => Ok(call.any(0).clone()),
        (_, "") => Err(fatal!("an assertion does not hold")),
        (_, cause) => Err(fatal!("an assertion does not hold ({})", excerpt(cause))),
    }
}
