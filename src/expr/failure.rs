//! Why an evaluation stopped.

use std::fmt;

use super::Budget;
use super::datum::Datum;
use crate::error::{Error, ErrorCode};
use crate::limits::{VALUE_BYTES, VALUE_DEPTH};
use crate::value::excerpt;

/// The cost of formatting a message, beside that of its length.
const MESSAGE_COST: u64 = 8;

pub type Outcome<T = Datum> = Result<T, Failure>;

/// Boxed, so that the path on which nothing fails moves one word for it.
#[derive(Debug)]
pub struct Failure(Box<(Kind, String)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A function was given null where it needs a value. Its result is null.
    NullArgument,
    /// Wrong data, for which FEEL defines the result as null. An expression that checks for null recovers from it.
    Invalid,
    /// No right answer can be given, so nothing may recover.
    Fatal,
    /// A limit was reached.
    Limit,
}

/// A [`Kind::Invalid`] failure whose cause is formatted.
macro_rules! invalid {
    ($($cause:tt)*) => {
        $crate::expr::failure::Failure::new($crate::expr::failure::Kind::Invalid, format_args!($($cause)*))
    };
}

/// A [`Kind::Fatal`] failure whose cause is formatted.
macro_rules! fatal {
    ($($cause:tt)*) => {
        $crate::expr::failure::Failure::new($crate::expr::failure::Kind::Fatal, format_args!($($cause)*))
    };
}

pub(super) use {fatal, invalid};

impl Failure {
    /// `cause` is a clause that follows a colon.
    #[cold]
    #[inline(never)]
    pub fn new(kind: Kind, cause: fmt::Arguments<'_>) -> Self {
        Self(Box::new((kind, fmt::format(cause))))
    }

    #[cold]
    #[inline(never)]
    pub fn out_of_budget() -> Self {
        Self::new(Kind::Limit, format_args!("it passed the limit on steps without waiting"))
    }

    #[cold]
    #[inline(never)]
    pub fn too_large() -> Self {
        Self::new(Kind::Limit, format_args!("a value is larger than the limit of {} MiB", VALUE_BYTES >> 20))
    }

    #[cold]
    #[inline(never)]
    pub fn too_deep() -> Self {
        Self::new(Kind::Limit, format_args!("a value is nested deeper than the limit of {VALUE_DEPTH}"))
    }

    /// `found` is not what was `expected`; or it is null, which a function passes on.
    #[cold]
    #[inline(never)]
    pub fn mismatch(expected: &str, found: &Datum) -> Self {
        let kind = if found.is_null() { Kind::NullArgument } else { Kind::Invalid };
        Self::new(kind, format_args!("expected {expected}, but found {}", found.describe()))
    }

    pub fn kind(&self) -> Kind {
        self.0.0
    }

    pub fn cause(&self) -> &str {
        &self.0.1
    }

    /// Pays for its message. Whatever carries on after a failure must, or a loop could make them for nothing.
    #[cold]
    #[inline(never)]
    pub fn pay(&self, budget: &Budget) -> Outcome<()> {
        budget.charge(MESSAGE_COST + self.cause().len() as u64 / 2)
    }

    /// Turns the failure into null if null was its cause.
    #[inline(never)]
    pub fn pass_null(self, budget: &Budget) -> Outcome {
        if self.kind() == Kind::NullArgument { self.pay(budget).map(|()| Datum::Null) } else { Err(self) }
    }

    #[cold]
    #[inline(never)]
    pub fn into_error(self, source: &str) -> Error {
        let code = if self.kind() == Kind::Limit { ErrorCode::LimitExceeded } else { ErrorCode::ExpressionFailed };
        Error::new(code, format!("The expression `{}` failed: {}.", excerpt(source.trim()), self.cause()))
    }
}
