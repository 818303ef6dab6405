//! A document that is stored in parts, and names that keep those in order.

use std::collections::BTreeMap;
use std::ops::Bound;

/// Where a document that is stored in parts keeps them, by name, so that a change writes only those that it touches.
pub(crate) trait Shelf {
    fn put(&mut self, name: String, json: String);
    /// Removes every part whose name begins with `prefix`.
    fn remove(&mut self, prefix: &str);
    fn has(&self, name: &str) -> bool;
}

/// The parts of a document as they are read back.
pub(crate) type Parts<'a> = BTreeMap<&'a str, &'a str>;

/// The parts whose names begin with `prefix`, in order, each with the rest of its name.
pub(crate) fn parts_under<'a>(parts: &Parts<'a>, prefix: &str) -> Vec<(&'a str, &'a str)> {
    let from = parts.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
    from.map_while(|(name, json)| Some((name.strip_prefix(prefix)?, *json))).collect()
}

/// Appends `number` so that texts sort as their numbers do: a letter for the count of digits, then those in base 32.
pub(crate) fn push_ordered(text: &mut String, number: u64) {
    let digits = (u64::BITS - (number | 1).leading_zeros()).div_ceil(5);
    text.push(char::from(b'A' + digits as u8 - 1));
    text.extend((0..digits).rev().filter_map(|place| char::from_digit((number >> (place * 5)) as u32 % 32, 32)));
}

/// `prefix` and then `number`, in [order](push_ordered). No such name begins with another.
pub(crate) fn numbered(prefix: &str, number: u64) -> String {
    let mut name = String::with_capacity(prefix.len() + 16);
    name.push_str(prefix);
    push_ordered(&mut name, number);
    name
}
