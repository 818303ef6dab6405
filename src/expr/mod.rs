//! Expressions: FEEL, JUEL and JavaScript, compiled to one tree and run by one evaluator.
//!
//! A front end (`feel`, `juel`, `javascript`) parses its language and supplies its own operators and functions. The
//! evaluator knows only scopes, control flow and the limits. `docs/expressions.md` describes the languages.

mod cursor;
mod datum;
mod environment;
mod eval;
mod failure;
mod feel;
mod function;
mod javascript;
mod juel;
mod pattern;
mod scopes;
mod tree;

use std::sync::Arc;

use datum::Datum;
pub use environment::{Budget, Environment, NoVariables, Read, Variables};
use eval::Evaluator;
use failure::Failure;
use tree::{Node, Program};

use crate::error::Error;
use crate::value::Value;

/// Stands among an expression's variables for one whose name is computed, and so could be any.
pub const ANY_VARIABLE: &str = "";

/// A compiled expression. Cloning one shares it.
#[derive(Clone, Debug)]
pub struct Expression(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    source: Box<str>,
    program: Program,
    constant: Option<Value>,
}

impl Expression {
    /// Compiles text that is meant to compute something, such as a condition. `None` means a foreign language.
    ///
    /// A leading `=>` marks JavaScript, `=` marks FEEL, and `${` or `#{` marks JUEL. Other text is FEEL if it parses as
    /// FEEL and `language` is absent or names FEEL.
    pub fn formula(text: &str, language: Option<&str>) -> Result<Option<Self>, Error> {
        if is_marked(text) {
            return Self::template(text).map(Some);
        }
        if Self::is_foreign(text, language) {
            return Ok(None);
        }
        match feel::parse(text, 0) {
            Ok(program) => Ok(Some(Self::new(text, program))),
            Err(mistake) if mistake.is_syntax() => Ok(None),
            Err(mistake) => Err(mistake.into_error(text)),
        }
    }

    /// Whether a formula is known to be in a foreign language without being parsed.
    pub(crate) fn is_foreign(text: &str, language: Option<&str>) -> bool {
        !is_marked(text) && language.is_some_and(|language| !language.to_ascii_lowercase().contains("feel"))
    }

    /// Compiles text that stands for itself unless it begins with `=>` (JavaScript) or `=` (FEEL), or contains `${…}`
    /// or `#{…}` (JUEL).
    pub fn template(text: &str) -> Result<Self, Error> {
        let program = match text.trim_start().strip_prefix('=') {
            Some(body) if body.starts_with('>') => javascript::parse(text, text.len() - body.len() + 1),
            Some(body) => feel::parse(text, text.len() - body.len()),
            None => juel::parse(text),
        };
        program.map(|program| Self::new(text, program)).map_err(|mistake| mistake.into_error(text))
    }

    fn new(source: &str, program: Program) -> Self {
        let literal = program.root.as_constant().filter(|datum| !datum.is_undefined());
        let constant = literal.and_then(|datum| datum.to_value(&Budget::default()).ok());
        Self(Arc::new(Compiled { source: source.into(), program, constant }))
    }

    /// The text that was compiled.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// Roughly the memory that it takes. It is reckoned from the text, so that it is the same on every platform.
    pub(crate) fn bytes(&self) -> usize {
        let is_text = matches!(self.constant(), Some(Value::Text(_)));
        let tree = if is_text { 0 } else { Self::tree_bytes(self.source()) };
        256 + 2 * self.source().len() + tree + 16 * self.0.program.captures
    }

    /// Likewise, that of the tree that `source` would be compiled to: 64 bytes for each word or symbol.
    pub(crate) fn tree_bytes(source: &str) -> usize {
        let is_word_part = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let tokens = source.as_bytes().chunk_by(|first, second| is_word_part(first) && is_word_part(second));
        tokens.filter(|token| !token[0].is_ascii_whitespace()).count().saturating_mul(64)
    }

    /// The value, if this is a literal or plain text.
    pub fn constant(&self) -> Option<&Value> {
        self.0.constant.as_ref()
    }

    /// The variables that it may read, in order of first mention. One may be [`ANY_VARIABLE`].
    pub fn variables(&self) -> &[Arc<str>] {
        &self.0.program.variables
    }

    /// Whether it mentions the variable `name`.
    pub(crate) fn reads(&self, name: &str) -> bool {
        self.variables().iter().any(|variable| **variable == *name)
    }

    /// Computes the value, with dates and durations as ISO 8601 text. Missing data gives null, and wrong data an error.
    pub fn evaluate(&self, environment: &Environment<'_>) -> Result<Value, Error> {
        self.evaluate_optional(environment).map(Option::unwrap_or_default)
    }

    /// Like [`Self::evaluate`], but `None` for JavaScript's `undefined`. FEEL and JUEL always give a value.
    pub fn evaluate_optional(&self, environment: &Environment<'_>) -> Result<Option<Value>, Error> {
        if let Some(constant) = self.constant() {
            return Ok(Some(constant.clone()));
        }
        let result = Evaluator::new(environment).evaluate(self.root()).and_then(|datum| match datum {
            Datum::Undefined => Ok(None),
            _ => datum.to_value(environment.budget).map(Some),
        });
        result.map_err(|failure| self.refusal(failure))
    }

    /// Decides a condition. Any result but true or false is an error that says what was missing or found.
    pub fn test(&self, environment: &Environment<'_>) -> Result<bool, Error> {
        let mut evaluator = Evaluator::new(environment);
        match evaluator.evaluate(self.root()) {
            Ok(Datum::Bool(holds)) => Ok(holds),
            Ok(found) => Err(self.refusal(evaluator.explain(&found, "true or false"))),
            Err(failure) => Err(self.refusal(failure)),
        }
    }

    /// Computes a value that must be there. Null is an error that says what was missing.
    pub fn require(&self, environment: &Environment<'_>) -> Result<Value, Error> {
        let mut evaluator = Evaluator::new(environment);
        let result = evaluator.evaluate(self.root()).and_then(|datum| match datum {
            Datum::Null | Datum::Undefined => Err(evaluator.explain(&datum, "a value")),
            _ => datum.to_value(environment.budget),
        });
        result.map_err(|failure| self.refusal(failure))
    }

    fn root(&self) -> &Node {
        &self.0.program.root
    }

    fn refusal(&self, failure: Failure) -> Error {
        failure.into_error(self.source())
    }
}

/// Whether the way that `text` begins says which language it is in.
fn is_marked(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('=') || juel::is_opening(text)
}
