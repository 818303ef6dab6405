//! Tokenway is a BPMN 2.0 process interpreter.
//!
//! The modules are layers, and each uses only those declared before it. `docs/architecture.md` says what each must
//! not know.

pub mod error;
pub mod limits;

pub mod time;
pub mod value;

pub mod expr;

pub mod model;
pub mod xml;

pub use error::{Error, ErrorCode, Finding, Severity};
