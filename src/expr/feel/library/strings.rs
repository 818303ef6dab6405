//! Strings. Positions and lengths count code points.

use crate::expr::datum::{Datum, List, TextBuilder};
use crate::expr::failure::{Outcome, invalid};
use crate::expr::function::{Call, Function, function};
use crate::expr::pattern::Pattern;

pub static FUNCTIONS: &[Function] = &[
    function("string(from)", string),
    function("string length(string)", |call| Ok(call.text(0)?.chars().count().into())),
    function("substring(string,start position,length?)", substring),
    function("substring before(string,match)", |call| call.new_text(around(call)?.unwrap_or_default().0)),
    function("substring after(string,match)", |call| call.new_text(around(call)?.unwrap_or_default().1)),
    function("upper case(string)", |call| call.recased(str::to_uppercase)),
    function("lower case(string)", |call| call.recased(str::to_lowercase)),
    function("contains(string,match)", |call| Ok(around(call)?.is_some().into())),
    function("starts with(string,match)", |call| Ok(call.text(0)?.starts_with(call.text(1)?).into())),
    function("ends with(string,match)", |call| Ok(call.text(0)?.ends_with(call.text(1)?).into())),
    function("trim(string)", |call| call.new_text(call.text(0)?.trim())),
    function("is blank(string)", |call| Ok(call.text(0)?.trim().is_empty().into())),
    function("string join(list,delimiter?)", join),
    function("string join(list,delimiter,prefix,suffix)", join),
    function("matches(input,pattern,flags?)", |call| pattern(call, 2)?.is_in(call.text(0)?).map(Datum::from)),
    function("replace(input,pattern,replacement,flags?)", |call| {
        pattern(call, 3)?.replace(call.text(0)?, call.text(2)?)
    }),
    function("split(string,delimiter)", |call| pattern(call, 2)?.split(call.text(0)?).map(Datum::List)),
    function("extract(string,pattern)", |call| pattern(call, 2)?.extract(call.text(0)?)),
    function("to base64(value)", base64),
];

fn string(call: &mut Call) -> Outcome {
    match call.any(0) {
        same @ (Datum::Null | Datum::Text(_)) => Ok(same.clone()),
        other => {
            let mut text = TextBuilder::new(call.budget);
            text.push_literal(other).map(|()| text.finish())
        }
    }
}

fn substring(call: &mut Call) -> Outcome {
    let (text, position) = (call.text(0)?, call.truncated(1)?);
    let length = if call.has(2) { call.truncated(2)? } else { i64::MAX };
    if position == 0 || length < 0 {
        return Err(invalid!("positions count from 1 or -1, and a length cannot be negative"));
    }
    let count = text.chars().count();
    let start = List::index_of_position(position, count).unwrap_or(if position < 0 { 0 } else { count });
    let rest = &text[byte_offset(text, start)..];
    call.new_text(&rest[..byte_offset(rest, length.min(count as i64) as usize)])
}

fn byte_offset(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(offset, _)| offset)
}

/// The first argument before and after the first occurrence of the second.
#[inline(never)]
fn around<'c>(call: &Call<'c, '_>) -> Outcome<Option<(&'c str, &'c str)>> {
    Ok(call.text(0)?.split_once(call.text(1)?))
}

fn join(call: &mut Call) -> Outcome {
    let (delimiter, mut text) = (call.text_or_empty(1)?, TextBuilder::new(call.budget));
    text.push(call.text_or_empty(2)?)?;
    for (index, item) in call.whole_list(0)?.iter().filter(|item| !item.is_null()).enumerate() {
        text.push(if index == 0 { "" } else { delimiter })?;
        text.push(item.text()?)?;
    }
    text.push(call.text_or_empty(3)?).map(|()| text.finish())
}

fn pattern<'a>(call: &Call<'_, 'a>, flags_index: usize) -> Outcome<Pattern<'a>> {
    Pattern::new(call.text(1)?, call.text_or_empty(flags_index)?, call.budget)
}

fn base64(call: &mut Call) -> Outcome {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut encoded = String::new();
    for group in call.text(0)?.as_bytes().chunks(3) {
        let bits = group.iter().fold(0, |bits, byte| bits << 8 | usize::from(*byte)) << (8 * (3 - group.len()));
        for place in 0..4 {
            encoded.push(if place > group.len() { '=' } else { DIGITS[bits >> (18 - 6 * place) & 63].into() });
        }
    }
    call.new_text(&encoded)
}
