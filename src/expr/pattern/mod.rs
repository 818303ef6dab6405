//! Regular expressions. Matching never backtracks, and its worst case is charged before it runs.

mod shape;

use regex_lite::{Captures, Regex, RegexBuilder};
use shape::Shape;

use super::Budget;
use super::datum::{Datum, List, ListBuilder, TextBuilder};
use super::failure::{Failure, Kind, Outcome, fatal, invalid};
use crate::value::excerpt;

/// The largest [`Shape::weight`], which bounds the memory of a match.
const WEIGHT_LIMIT: u64 = 50_000;
/// The cost of compiling: a fixed part, and one for each unit of weight.
const COMPILE_COST: (u64, u64) = (40, 4);
/// Room to spare for any automaton. One that needs more was underestimated, and is refused.
const BYTES_PER_WEIGHT: usize = 256;
const MATCH_COST: u64 = 8;
/// The characters beyond ASCII that are another case of one within it.
const FOLDED_INTO_ASCII: [char; 4] = ['\u{130}', '\u{131}', '\u{17F}', '\u{212A}'];

pub struct Pattern<'a> {
    regex: Regex,
    shape: Shape,
    ignores_case: bool,
    budget: &'a Budget,
}

impl<'a> Pattern<'a> {
    /// `flags` are XPath's: `i`, `m`, `s`, `x` and `q`.
    pub fn new(source: &str, flags: &str, budget: &'a Budget) -> Outcome<Self> {
        if !flags.chars().all(|flag| "imsxq".contains(flag)) {
            return Err(invalid!("the flags \"{}\" are not among i, m, s, x and q", excerpt(flags)));
        }
        budget.charge(source.len() as u64)?;
        let has = |flag| flags.as_bytes().contains(&flag);
        let (source, shape) =
            Shape::read(&if has(b'q') { regex_lite::escape(source) } else { source.into() }, has(b'x') && !has(b'q'));
        if shape.weight > WEIGHT_LIMIT {
            return Err(Failure::new(Kind::Limit, format_args!("a regular expression is past the limit on its size")));
        }
        budget.charge(COMPILE_COST.0 + COMPILE_COST.1 * shape.weight)?;
        let ignores_case = has(b'i') || shape.has_inline_flag_i;
        if ignores_case && source.chars().any(has_case_beyond_ascii) {
            return Err(case_unsupported());
        }
        let mut builder = RegexBuilder::new(&source);
        builder.case_insensitive(has(b'i')).multi_line(has(b'm')).dot_matches_new_line(has(b's')).crlf(true);
        builder.size_limit(BYTES_PER_WEIGHT * shape.weight as usize);
        // What is refused here may be good in Java, such as a backreference, so null would be the wrong answer.
        let regex = builder
            .build()
            .map_err(|error| fatal!("the pattern \"{}\" is not supported ({error})", excerpt(&source)))?;
        Ok(Self { regex, shape, ignores_case, budget })
    }

    pub fn is_in(&self, text: &str) -> Outcome<bool> {
        self.admit(text)?;
        Ok(self.regex.captures(text).is_some())
    }

    /// Replaces every match. In `replacement`, `$1` is a group and a backslash quotes the next character.
    pub fn replace(&self, text: &str, replacement: &str) -> Outcome {
        let mut result = TextBuilder::new(self.budget);
        let rest = self.scan(text, &mut |gap, groups| {
            result.push(gap)?;
            expand(replacement, groups, &mut result)
        })?;
        result.push(rest).map(|()| result.finish())
    }

    /// The text between matches. An empty match at either end separates nothing.
    pub fn split(&self, text: &str) -> Outcome<List> {
        let mut parts = ListBuilder::new(self.budget);
        let mut is_finished = false;
        let rest = self.scan(text, &mut |gap, groups| {
            let empty_at = groups.get(0).filter(|found| found.is_empty()).map(|found| found.start());
            is_finished = empty_at == Some(text.len()) && !text.is_empty();
            if empty_at == Some(0) { Ok(()) } else { parts.push(Datum::new_text(gap, self.budget)?) }
        })?;
        if !is_finished {
            parts.push(Datum::new_text(rest, self.budget)?)?;
        }
        Ok(parts.into_list())
    }

    /// The text of every match.
    pub fn extract(&self, text: &str) -> Outcome {
        let mut found = ListBuilder::new(self.budget);
        self.scan(text, &mut |_, groups| found.push(Datum::new_text(&groups[0], self.budget)?))?;
        Ok(found.finish())
    }

    /// Visits each match with the text since the one before, and returns the text after the last.
    fn scan<'t>(&self, text: &'t str, visit: &mut dyn FnMut(&str, &Captures) -> Outcome<()>) -> Outcome<&'t str> {
        self.admit(text)?;
        let mut end = 0;
        for groups in self.regex.captures_iter(text) {
            let Some(found) = groups.get(0) else { break };
            visit(&text[end..found.start()], &groups)?;
            end = found.end();
            let overshoot = if self.shape.may_overshoot { text.len() - end } else { self.shape.weight as usize };
            self.budget.charge(MATCH_COST + self.shape.weight * overshoot.min(text.len() - end) as u64 / 8)?;
        }
        Ok(&text[end..])
    }

    /// Charges for one pass over `text`, if it can be matched exactly.
    fn admit(&self, text: &str) -> Outcome<()> {
        self.budget.charge((self.shape.weight + 4) * text.len() as u64 / 8)?;
        if self.ignores_case && text.contains(FOLDED_INTO_ASCII) { Err(case_unsupported()) } else { Ok(()) }
    }
}

fn has_case_beyond_ascii(character: char) -> bool {
    !character.is_ascii() && !character.to_lowercase().eq(character.to_uppercase())
}

fn case_unsupported() -> Failure {
    fatal!("ignoring case in a pattern is not supported beyond ASCII")
}

fn expand(mut replacement: &str, groups: &Captures, result: &mut TextBuilder) -> Outcome<()> {
    while let Some(at) = replacement.find(['$', '\\']) {
        result.push(&replacement[..at])?;
        let rest = &replacement[at + 1..];
        let (text, bytes) = match rest.chars().next() {
            Some(quoted) if replacement[at..].starts_with('\\') => (&rest[..quoted.len_utf8()], quoted.len_utf8()),
            Some('0'..='9') => group(rest, groups),
            _ => return Err(invalid!("in a replacement, `$` needs a digit after it, and `\\` a character")),
        };
        result.push(text)?;
        replacement = &rest[bytes..];
    }
    result.push(replacement)
}

/// The group that `digits` begin with, and how many of them name it: two if there is such a group.
fn group<'t>(digits: &str, groups: &Captures<'t>) -> (&'t str, usize) {
    let number = |length| digits.get(..length)?.parse::<usize>().ok().filter(|number| *number < groups.len());
    let length = if number(2).is_some() { 2 } else { 1 };
    (number(length).and_then(|number| groups.get(number)).map_or("", |group| group.as_str()), length)
}
