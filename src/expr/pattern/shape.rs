//! Estimates what a pattern costs from its text, which gives the same answer on every platform.

use std::str::Chars;

pub struct Shape {
    /// About the work for each character of input: the automaton's states, and more if they track many groups.
    pub weight: u64,
    /// Whether finding one match may read on to the end of the input, which makes finding them all quadratic.
    ///
    /// That takes an endless repetition with something after it that can fail.
    pub may_overshoot: bool,
    /// Whether a group such as `(?i)` turns on ignoring case.
    pub has_inline_flag_i: bool,
}

impl Shape {
    /// Returns the pattern, without the whitespace outside its classes if it `is_spaced`, and its shape.
    pub fn read(source: &str, is_spaced: bool) -> (String, Self) {
        let source = if is_spaced { without_spacing(source) } else { source.to_owned() };
        let (mut states, mut last_atom, mut groups) = (1u64, 0u64, 0u64);
        let (mut open_groups, mut has_endless, mut may_overshoot) = (Vec::new(), false, false);
        let mut has_inline_flag_i = false;
        let (mut rest, mut previous) = (source.chars(), '|');
        while let Some(character) = rest.next() {
            may_overshoot |= has_endless && !matches!(character, ')' | '?');
            let mut added = 1;
            match character {
                '(' => {
                    open_groups.push(states);
                    groups += 1;
                    let flags = rest.as_str().strip_prefix('?').unwrap_or_default().bytes();
                    has_inline_flag_i |= flags.take_while(u8::is_ascii_alphabetic).any(|flag| flag == b'i');
                }
                ')' => last_atom = states - open_groups.pop().unwrap_or(0),
                '?' | '|' => {}
                '*' | '+' | '{' => {
                    let (copies, is_endless) = if character == '{' { counts(&mut rest) } else { (1, true) };
                    may_overshoot |= is_endless && previous == ')';
                    has_endless |= is_endless;
                    added = last_atom.saturating_mul(copies.saturating_sub(1)).saturating_add(1);
                    last_atom = last_atom.saturating_add(added - 1);
                }
                _ => {
                    added += skip_atom(character, &mut rest) / 8;
                    last_atom = added;
                }
            }
            (states, previous) = (states.saturating_add(added), character);
        }
        let weight = states.saturating_mul(1 + groups / 8);
        (source, Self { weight, may_overshoot, has_inline_flag_i })
    }
}

/// Reads what follows a `{`: the largest count, and whether there is no upper one.
fn counts(rest: &mut Chars) -> (u64, bool) {
    let (mut largest, mut count, mut is_endless) = (0, 0u64, false);
    for character in rest.take_while(|character| *character != '}') {
        count = character.to_digit(10).map_or(0, |digit| count.saturating_mul(10).saturating_add(digit.into()));
        (largest, is_endless) = (largest.max(count), character == ',');
    }
    (largest, is_endless)
}

/// Skips the rest of the escape or the class that `first` begins, and returns its length.
fn skip_atom(first: char, rest: &mut Chars) -> u64 {
    let before = rest.as_str().len();
    if first == '\\' {
        rest.next();
    } else if first == '[' {
        // A bracket that comes first in a class is a member of it.
        let inside = rest.as_str().strip_prefix('^').unwrap_or(rest.as_str());
        *rest = inside.strip_prefix(']').unwrap_or(inside).chars();
        while let Some(member) = rest.next().filter(|member| *member != ']') {
            if member == '\\' {
                rest.next();
            }
        }
    }
    (before - rest.as_str().len()) as u64
}

fn without_spacing(source: &str) -> String {
    let (mut is_in_class, mut is_escaped) = (false, false);
    let is_kept = |character: &char| {
        if character.is_ascii_whitespace() && !is_in_class {
            return false;
        }
        is_in_class = if is_escaped { is_in_class } else { *character == '[' || (is_in_class && *character != ']') };
        is_escaped = !is_escaped && *character == '\\';
        true
    };
    source.chars().filter(is_kept).collect()
}
