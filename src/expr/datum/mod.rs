//! The values that expressions compute with: JSON, and what JSON has no type for.
//!
//! A variable's lists and objects are wrapped and never converted, so passing one through is exact and costs nothing.

mod compare;
mod context;
mod convert;
mod decimal;
mod double;
mod extent;
mod list;
mod numeric;
mod range;
mod sort;
mod text;
mod types;

use std::sync::Arc;

use chrono::NaiveDate;
pub use compare::Comparison;
pub use context::{Context, ContextBuilder};
pub use double::{EXACT_INTEGERS_END, double_text};
pub use extent::{Extent, Measured};
pub use list::{List, ListBuilder};
pub use numeric::Numeric;
pub use range::{Endpoint, Range};
pub use sort::sorted;
pub use text::TextBuilder;
pub use types::Type;

use super::failure::{Failure, Outcome};
use super::tree::Lambda;
use crate::time::civil::{DateTime, Time};
use crate::value::excerpt;

#[derive(Debug)]
pub enum Datum {
    Null,
    Bool(bool),
    Number(Numeric),
    Text(Arc<str>),
    List(List),
    Context(Context),
    Date(NaiveDate),
    Time(Time),
    DateTime(DateTime),
    /// A days and time duration.
    Nanos(i128),
    /// A years and months duration.
    Months(i64),
    Range(Arc<Measured<Range>>),
    Function(Arc<Closure>),
    /// JavaScript's `undefined`.
    Undefined,
    /// A number that JavaScript computed, which may be NaN or infinite.
    Double(f64),
}

/// A function literal, with the local values that it captured.
#[derive(Debug)]
pub struct Closure {
    pub lambda: Arc<Lambda>,
    pub captured: Context,
}

impl Datum {
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self, Self::Undefined)
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Null | Self::Undefined)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    #[inline(never)]
    pub fn text(&self) -> Outcome<&Arc<str>> {
        if let Self::Text(text) = self { Ok(text) } else { Err(Failure::mismatch("a string", self)) }
    }

    #[inline(never)]
    pub fn number(&self) -> Outcome<Numeric> {
        if let Self::Number(number) = self { Ok(*number) } else { Err(Failure::mismatch("a number", self)) }
    }

    #[inline(never)]
    pub fn integer(&self) -> Outcome<i64> {
        self.number()?.as_i64().ok_or_else(|| Failure::mismatch("a whole number", self))
    }

    #[inline(never)]
    pub fn context(&self) -> Outcome<&Context> {
        if let Self::Context(context) = self { Ok(context) } else { Err(Failure::mismatch("a context", self)) }
    }

    /// True, false, or for null unknown.
    pub fn truth(&self) -> Outcome<Option<bool>> {
        match self {
            Self::Bool(_) | Self::Null => Ok(self.as_bool()),
            other => Err(Failure::mismatch("true or false", other)),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Undefined => "undefined",
            Self::Number(_) | Self::Double(_) => "number",
            Self::Text(_) => "string",
            Self::List(_) => "list",
            Self::Context(_) => "context",
            Self::Date(_) => "date",
            Self::Time(_) => "time",
            Self::DateTime(_) => "date and time",
            Self::Nanos(_) => "days and time duration",
            Self::Months(_) => "years and months duration",
            Self::Range(_) => "range",
            Self::Function(_) => "function",
        }
    }

    /// The value as a message names it: `the number 3`, `a list`.
    #[cold]
    #[inline(never)]
    pub fn describe(&self) -> String {
        match (self, self.scalar_text()) {
            (Self::Null | Self::Undefined, _) => self.type_name().to_owned(),
            (Self::Text(text), _) => format!("the string \"{}\"", excerpt(text)),
            (_, Some(text)) => format!("the {} {text}", self.type_name()),
            (_, None) => format!("a {}", self.type_name()),
        }
    }
}

// By hand only to keep it out of line: inlined at every use, it outweighs the evaluator.
impl Clone for Datum {
    #[inline(never)]
    fn clone(&self) -> Self {
        match self {
            Self::Null => Self::Null,
            Self::Bool(value) => Self::Bool(*value),
            Self::Number(number) => Self::Number(*number),
            Self::Text(text) => Self::Text(text.clone()),
            Self::List(list) => Self::List(list.clone()),
            Self::Context(context) => Self::Context(context.clone()),
            Self::Date(date) => Self::Date(*date),
            Self::Time(time) => Self::Time(*time),
            Self::DateTime(date_time) => Self::DateTime(*date_time),
            Self::Nanos(nanos) => Self::Nanos(*nanos),
            Self::Months(months) => Self::Months(*months),
            Self::Range(range) => Self::Range(range.clone()),
            Self::Function(closure) => Self::Function(closure.clone()),
            Self::Undefined => Self::Undefined,
            Self::Double(double) => Self::Double(*double),
        }
    }
}

impl From<bool> for Datum {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

/// Three-valued logic, in which null is "unknown".
impl From<Option<bool>> for Datum {
    fn from(value: Option<bool>) -> Self {
        value.map_or(Self::Null, Self::Bool)
    }
}

impl From<i64> for Datum {
    fn from(integer: i64) -> Self {
        Self::Number(integer.into())
    }
}

impl From<usize> for Datum {
    fn from(count: usize) -> Self {
        (count as i64).into()
    }
}
