//! The names of types (grammar rule 52).

use super::Parser;
use crate::expr::cursor::Parsed;
use crate::expr::datum::Type;

/// A name comes before its prefixes.
const NAMES: [&str; 12] = [
    "number",
    "string",
    "boolean",
    "date and time",
    "date",
    "time",
    "days and time duration",
    "years and months duration",
    "list",
    "context",
    "range",
    "function",
];

impl Parser<'_> {
    pub(super) fn type_name(&mut self) -> Parsed<Type> {
        if self.cursor.eat("Any") {
            return Ok(Type::Any);
        }
        let Some(name) = NAMES.iter().find(|name| self.cursor.eat(name)) else {
            return Err(self.cursor.expected("a type"));
        };
        if !self.cursor.eat("<") {
            return Ok(Type::Named(name));
        }
        self.cursor.descend()?;
        let generic = match *name {
            "list" => Type::List(self.type_argument()?),
            "range" => Type::Range(self.type_argument()?),
            "context" => self.context_type()?,
            "function" => self.signature()?,
            _ => return Err(self.cursor.expected("no type arguments")),
        };
        self.cursor.ascend();
        Ok(generic)
    }

    fn type_argument(&mut self) -> Parsed<Box<Type>> {
        let argument = Box::new(self.type_name()?);
        self.cursor.expect(">").map(|()| argument)
    }

    fn context_type(&mut self) -> Parsed<Type> {
        let mut entries = Vec::new();
        while self.cursor.has_item(entries.is_empty(), ">")? {
            entries.push((self.key()?, self.type_name()?));
        }
        Ok(Type::Context(entries))
    }

    fn signature(&mut self) -> Parsed<Type> {
        let mut is_first = true;
        while self.cursor.has_item(std::mem::take(&mut is_first), ">")? {
            self.type_name()?;
        }
        self.cursor.expect("->")?;
        self.type_name().map(|_| Type::Signature)
    }
}
