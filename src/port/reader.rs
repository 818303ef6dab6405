//! The variable reader: three answers, and two type hints.

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Callbacks;
use crate::expr::{Read, Variables};
use crate::value::{Object, Value};
use crate::{Error, ErrorCode};

/// The hint for a whole number. The other hint that Tokenway knows, `any`, asks nothing of a value.
const INTEGER: &str = "integer";

/// A host's variables for the length of one call, in which each value crosses at most once.
pub struct Reader<'a> {
    host: &'a dyn Callbacks,
    known: RefCell<Object>,
    failure: RefCell<Option<Error>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply<'a> {
    #[serde(borrow)]
    value: Option<&'a RawValue>,
    type_hint: Option<String>,
    #[serde(default)]
    stored_externally: bool,
}

impl<'a> Reader<'a> {
    /// Reads through `host`.
    pub fn new(host: &'a dyn Callbacks) -> Self {
        Self { host, known: RefCell::default(), failure: RefCell::default() }
    }

    /// The first failure of the host's reader. After one, every read was answered as unreadable.
    pub fn finish(self) -> Result<(), Error> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn ask(&self, name: &str) -> Result<Read, Error> {
        let Some(json) = self.host.read(name)? else { return Ok(Read::Missing) };
        let failed = |code, cause: &str| Error::new(code, format!("The variable {name:?} cannot be read. {cause}"));
        let reply: Reply = serde_json::from_str(&json)
            .map_err(|cause| failed(ErrorCode::ReaderFailed, &crate::json::cause(&cause)))?;
        if reply.stored_externally {
            return Ok(Read::StoredExternally);
        }
        let value = Value::from_json(reply.value.map_or("null", RawValue::get))
            .map_err(|error| failed(error.code, &error.message))?;
        if reply.type_hint.as_deref() == Some(INTEGER) && value != Value::Null && value.as_i64().is_none() {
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
