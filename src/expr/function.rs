//! A built-in function, and the call that it is given.

use std::fmt;

use rust_decimal::RoundingStrategy;

use super::Budget;
use super::datum::{Context, Datum, List, Numeric};
use super::eval::Evaluator;
use super::failure::{Failure, Outcome};

/// One overload of a built-in function.
pub struct Function {
    /// Such as `substring(string,start position,length?)`. `?` marks an optional parameter, and `*` one that repeats.
    signature: &'static str,
    pub run: fn(&mut Call<'_, '_>) -> Outcome,
}

pub const fn function(signature: &'static str, run: fn(&mut Call<'_, '_>) -> Outcome) -> Function {
    Function { signature, run }
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.split().0
    }

    #[inline(never)]
    pub fn is_named(&self, name: &str) -> bool {
        self.signature.strip_prefix(name).is_some_and(|rest| rest.starts_with('('))
    }

    /// The signature as a message shows it.
    pub fn synopsis(&self) -> String {
        format!("`{}({})`", self.name(), self.parameters().collect::<Vec<_>>().join(", "))
    }

    /// Whether it takes `count` arguments.
    pub fn accepts(&self, count: usize) -> bool {
        let required = self.parameters().filter(|parameter| !parameter.contains('?')).count();
        count >= required && (count <= self.parameters().count() || self.signature.ends_with("*)"))
    }

    /// The parameters, with their marks.
    pub fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.split().1.split_terminator(',')
    }

    #[inline(never)]
    fn split(&self) -> (&'static str, &'static str) {
        self.signature.trim_end_matches(')').split_once('(').unwrap_or_default()
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.signature)
    }
}

/// The arguments of one call. Asking for one by type fails on any other type, and makes the call null on null.
pub struct Call<'c, 'a> {
    pub arguments: &'c [Datum],
    pub budget: &'a Budget,
    pub evaluator: &'c mut Evaluator<'a>,
}

impl<'c> Call<'c, '_> {
    /// An argument, or null if it was left out.
    #[inline(never)]
    pub fn any(&self, index: usize) -> &'c Datum {
        self.arguments.get(index).unwrap_or(&Datum::Null)
    }

    /// Whether an optional argument was given. Null counts as left out.
    pub fn has(&self, index: usize) -> bool {
        !self.any(index).is_null()
    }

    /// A string, and the cost of reading it once.
    #[inline(never)]
    pub fn text(&self, index: usize) -> Outcome<&'c str> {
        let text = self.any(index).text()?;
        self.budget.charge_text(text.len()).map(|()| &**text)
    }

    #[inline(never)]
    pub fn text_or_empty(&self, index: usize) -> Outcome<&'c str> {
        if self.has(index) { self.text(index) } else { Ok("") }
    }

    #[inline(never)]
    pub fn number(&self, index: usize) -> Outcome<Numeric> {
        self.any(index).number()
    }

    #[inline(never)]
    pub fn integer(&self, index: usize) -> Outcome<i64> {
        self.any(index).integer()
    }

    /// A number without its fraction.
    #[inline(never)]
    pub fn truncated(&self, index: usize) -> Outcome<i64> {
        Datum::Number(self.number(index)?.rounded(0, RoundingStrategy::ToZero)?).integer()
    }

    pub fn context(&self, index: usize) -> Outcome<&'c Context> {
        self.any(index).context()
    }

    /// A list. Any other value stands for a list of itself alone (DMN 10.3.2.9.4).
    #[inline(never)]
    pub fn list(&self, index: usize) -> Outcome<List> {
        match self.any(index) {
            Datum::List(list) => Ok(list.clone()),
            Datum::Null => Err(Failure::mismatch("a list", &Datum::Null)),
            single => List::of(std::slice::from_ref(single), self.budget),
        }
    }

    /// A list, and the cost of reading it once.
    #[inline(never)]
    pub fn whole_list(&self, index: usize) -> Outcome<List> {
        let list = self.list(index)?;
        self.budget.charge(list.len() as u64).map(|()| list)
    }

    /// The items of a function that takes either one list or the items themselves.
    #[inline(never)]
    pub fn items(&self) -> Outcome<List> {
        if self.arguments.len() == 1 { self.whole_list(0) } else { List::of(self.arguments, self.budget) }
    }

    /// A string result.
    #[inline(never)]
    pub fn new_text(&self, text: &str) -> Outcome {
        Datum::new_text(text, self.budget)
    }

    /// The first argument in another case. Beyond ASCII, that takes a table lookup for each character.
    #[inline(never)]
    pub fn recased(&self, convert: fn(&str) -> String) -> Outcome {
        let text = self.text(0)?;
        self.budget.charge(if text.is_ascii() { 0 } else { text.len() as u64 })?;
        self.new_text(&convert(text))
    }
}
