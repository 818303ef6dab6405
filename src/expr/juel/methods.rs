//! The methods of Java's strings, lists and maps that expressions commonly call. The receiver is the first argument.
//!
//! As in Java, positions in strings count UTF-16 units from 0, and a method of null is a failure.

use super::coercion::{inconvertible, integer, push_text};
use super::operators::{empty, index};
use crate::expr::datum::{Datum, ListBuilder, TextBuilder};
use crate::expr::failure::{Outcome, fatal};
use crate::expr::function::{Call, Function, function};
use crate::expr::pattern::Pattern;

pub static METHODS: &[Function] = &[
    function("size(this)", size),
    function("length(this)", |call| Ok(units(text(call, 0)?).into())),
    function("isEmpty(this)", |call| empty(call.any(0))),
    function("isBlank(this)", |call| Ok(text(call, 0)?.trim().is_empty().into())),
    function("equals(this,other)", |call| call.any(0).is_same(call.any(1), call.budget).map(Datum::from)),
    function("equalsIgnoreCase(this,other)", equals_ignoring_case),
    function("contains(this,part)", |call| Ok(position(call)?.is_some().into())),
    function("indexOf(this,part)", |call| Ok(position(call)?.map_or((-1i64).into(), Datum::from))),
    function("startsWith(this,prefix)", |call| Ok(text(call, 0)?.starts_with(text(call, 1)?).into())),
    function("endsWith(this,suffix)", |call| Ok(text(call, 0)?.ends_with(text(call, 1)?).into())),
    function("toUpperCase(this)", |call| call.recased(str::to_uppercase)),
    function("toLowerCase(this)", |call| call.recased(str::to_lowercase)),
    function("trim(this)", |call| call.new_text(text(call, 0)?.trim_matches(|character| character <= ' '))),
    function("substring(this,start,end?)", substring),
    function("concat(this,other)", concatenate),
    function("toString(this)", concatenate),
    function("replace(this,target,replacement)", replace),
    function("replaceAll(this,regex,replacement)", |call| pattern(call)?.replace(text(call, 0)?, text(call, 2)?)),
    function("matches(this,regex)", matches),
    function("split(this,regex)", split),
    function("get(this,key)", get),
    function("containsKey(this,key)", |call| Ok(call.context(0)?.get(text(call, 1)?).is_some().into())),
    function("intValue(this)", |call| call.truncated(0).map(Datum::from)),
    function("longValue(this)", |call| call.truncated(0).map(Datum::from)),
];

/// The methods of `execution`, which take no receiver.
pub static EXECUTION: &[Function] = &[
    function("getVariable(name)", |call| Ok(call.evaluator.variable(text(call, 0)?)?.unwrap_or(Datum::Null))),
    function("hasVariable(name)", |call| Ok(call.evaluator.has_variable(text(call, 0)?).into())),
];

/// Joins the parts of a composite such as `Dear ${name},`.
pub static COMPOSITE: Function = function("text(part*)", concatenate);

#[inline(never)]
fn text<'c>(call: &Call<'c, '_>, index: usize) -> Outcome<&'c str> {
    if call.has(index) { call.text(index) } else { Err(inconvertible(&Datum::Null, "a string")) }
}

fn units(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

fn size(call: &mut Call) -> Outcome {
    match call.any(0) {
        Datum::List(list) => Ok(list.len().into()),
        Datum::Context(context) => Ok(context.len().into()),
        other => Err(inconvertible(other, "a list or an object")),
    }
}

fn equals_ignoring_case(call: &mut Call) -> Outcome {
    let (left, right) = (text(call, 0)?, call.text_or_empty(1)?);
    call.budget.charge((left.len() + right.len()) as u64)?;
    Ok((call.has(1) && left.to_lowercase() == right.to_lowercase()).into())
}

fn position(call: &Call) -> Outcome<Option<usize>> {
    match call.any(0) {
        Datum::List(list) => list.find(call.any(1), 0, call.budget),
        _ => Ok(text(call, 0)?.split_once(text(call, 1)?).map(|(before, _)| units(before))),
    }
}

fn substring(call: &mut Call) -> Outcome {
    let whole = text(call, 0)?;
    let offset = |index| -> Outcome<Option<usize>> {
        let (mut left, mut rest) = (integer(call.any(index))?, whole.chars());
        while left > 0
            && let Some(character) = rest.next()
        {
            left -= character.len_utf16() as i64;
        }
        Ok((left == 0).then(|| whole.len() - rest.as_str().len()))
    };
    let end = if call.arguments.len() > 2 { offset(2)? } else { Some(whole.len()) };
    let part = offset(1)?.zip(end).and_then(|(start, end)| whole.get(start..end));
    call.new_text(part.ok_or_else(|| fatal!("substring() was given positions that the string does not have"))?)
}

fn concatenate(call: &mut Call) -> Outcome {
    let mut joined = TextBuilder::new(call.budget);
    call.arguments.iter().try_for_each(|part| push_text(&mut joined, part, call.budget))?;
    Ok(joined.finish())
}

fn replace(call: &mut Call) -> Outcome {
    let (replacement, mut result) = (text(call, 2)?, TextBuilder::new(call.budget));
    for (index, part) in text(call, 0)?.split(text(call, 1)?).enumerate() {
        result.push(if index == 0 { "" } else { replacement })?;
        result.push(part)?;
    }
    Ok(result.finish())
}

fn pattern<'a>(call: &Call<'_, 'a>) -> Outcome<Pattern<'a>> {
    Pattern::new(text(call, 1)?, "", call.budget)
}

/// The whole string must match.
fn matches(call: &mut Call) -> Outcome {
    Pattern::new(&format!(r"\A(?:{})\z", text(call, 1)?), "", call.budget)?.is_in(text(call, 0)?).map(Datum::from)
}

/// Java drops the empty strings at the end, unless nothing was split off.
fn split(call: &mut Call) -> Outcome {
    let (parts, mut kept) = (pattern(call)?.split(text(call, 0)?)?, ListBuilder::new(call.budget));
    let is_empty = |index| matches!(parts.get(index), Some(Datum::Text(part)) if part.is_empty());
    let last = (0..parts.len()).rfind(|index| parts.len() == 1 || !is_empty(*index));
    kept.extend(&parts, 0, last.map_or(0, |last| last + 1)).map(|()| kept.finish())
}

fn get(call: &mut Call) -> Outcome {
    match call.any(0) {
        Datum::List(list) if !(0..list.len() as i64).contains(&integer(call.any(1))?) => {
            Err(fatal!("get() was given an index that a list of {} does not have", list.len()))
        }
        subject => index(subject, call.any(1), call.budget),
    }
}
