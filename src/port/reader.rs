//! The variable reader: three answers, and two type hints.

use std::cell::RefCell;

use crate::expr::{Read, Variables};
use crate::value::{Object, Value};
use crate::{Error, ErrorCode};

/// The hint for a whole number. The other hint that Tokenway knows, `any`, asks nothing of a value.
const INTEGER: &str = "integer";

/// What a host says of one variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// There is no such variable.
    Missing,
    /// It exists, but cannot be read.
    StoredExternally,
    /// It has a value, which may be null.
    Value {
        /// The value.
        json: String,
        /// The host's name for its type.
        type_hint: Option<String>,
    },
}

/// A host's variables for the length of one call, in which each value crosses at most once.
pub struct Reader<'a> {
    host: &'a dyn Fn(&str) -> Reply,
    known: RefCell<Object>,
    failure: RefCell<Option<Error>>,
}

impl<'a> Reader<'a> {
    /// Lends `call` the variables of `host`.
    ///
    /// A reply that cannot be used reads as unreadable, and then replaces whatever `call` made of that.
    pub fn serve<T>(
        host: &'a dyn Fn(&str) -> Reply,
        call: impl FnOnce(&dyn Variables) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let reader = Self { host, known: RefCell::default(), failure: RefCell::default() };
        let result = call(&reader);
        reader.failure.into_inner().map_or(result, Err)
    }

    fn ask(&self, name: &str) -> Result<Read, Error> {
        let (json, type_hint) = match (self.host)(name) {
            Reply::Missing => return Ok(Read::Missing),
            Reply::StoredExternally => return Ok(Read::StoredExternally),
            Reply::Value { json, type_hint } => (json, type_hint),
        };
        let failed = |code, cause: &str| Error::new(code, format!("The variable {name:?} cannot be read. {cause}"));
        let value = Value::from_json(&json).map_err(|error| match error.code {
            ErrorCode::LimitExceeded => failed(error.code, &error.message),
            _ => failed(ErrorCode::ReaderFailed, &error.message),
        })?;
        if type_hint.as_deref() == Some(INTEGER) && !matches!(value, Value::Null) && value.as_i64().is_none() {
            return Err(failed(ErrorCode::ReaderFailed, "Its type hint is \"integer\", but it is not a whole number."));
        }
        self.known.borrow_mut().insert(name, value.clone());
        Ok(Read::Value(value))
    }
}

impl Variables for Reader<'_> {
    fn read(&self, name: &str) -> Read {
        if let Some(value) = self.known.borrow().get(name) {
            return Read::Value(value.clone());
        }
        if self.failure.borrow().is_some() {
            return Read::StoredExternally;
        }
        self.ask(name).unwrap_or_else(|failure| {
            self.failure.replace(Some(failure));
            Read::StoredExternally
        })
    }
}
