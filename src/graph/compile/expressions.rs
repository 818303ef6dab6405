//! Expressions, compiled once at graph build.

use std::sync::Arc;

use super::{Compiler, Site, Subject};
use crate::Error;
use crate::expr::Expression;
use crate::graph::{Assignment, Capability, MessageName, NodeId, Template};
use crate::limits::VALUE_DEPTH;
use crate::model::{Formula, Mapping, Message};
use crate::value::excerpt;

type Parsed = Result<Option<Expression>, Error>;

impl Compiler<'_> {
    /// The expression, or `None` if it is foreign, or broken and reported.
    pub(super) fn formula(&mut self, subject: Subject, formula: &Formula) -> Option<Expression> {
        self.parse_formula(&formula.text, formula.language.as_deref())
            .unwrap_or_else(|error| self.reject(subject, &error))
            .inspect(|expression| self.note_reads(subject, expression))
    }

    /// An expression that the interpreter itself evaluates at `node`, so that it may not be foreign.
    pub(super) fn own_formula(&mut self, node: NodeId, role: &str, formula: Option<&Formula>) -> Option<Expression> {
        let formula = formula?;
        let subject = self.scope.elements.get(node.index()).map_or(self.subject, Subject::from);
        let expression = match self.parse_formula(&formula.text, formula.language.as_deref()) {
            Ok(Some(expression)) => expression,
            Ok(None) => {
                let predicate = format!("has {role} that is neither FEEL nor JUEL: {:?}", formula.text);
                self.report.gap(subject, "foreign-expression", &predicate);
                return None;
            }
            Err(error) => return self.reject(subject, &error),
        };
        self.note_reads(subject, &expression);
        self.evaluates(node, &expression);
        Some(expression)
    }

    /// Notes that the interpreter evaluates `expression` at `node`.
    pub(super) fn evaluates(&mut self, node: NodeId, expression: &Expression) {
        self.can_fault = true;
        if !expression.variables().is_empty() {
            self.need(node, Capability::ScopeVariables);
        }
    }

    pub(super) fn template(&mut self, site: Site, text: Option<&String>) -> Option<Template> {
        let parsed = self.parse(text?, &|text| Expression::template(text).map(Some));
        let expression = parsed.unwrap_or_else(|error| self.reject(site.subject(), &error))?;
        self.note_reads(site.subject(), &expression);
        Some(expression.into())
    }

    pub(super) fn message_name(&mut self, site: Site, message: &Message) -> MessageName {
        MessageName {
            message: self.template(site, message.name.as_ref()),
            correlation_key: self.template(site, message.correlation_key.as_ref()),
        }
    }

    pub(super) fn assignments(&mut self, site: Site, mappings: &[Mapping]) -> Vec<Assignment> {
        let assignment = |mapping: &Mapping| {
            let target: Vec<Arc<str>> =
                mapping.target.split('.').take(VALUE_DEPTH + 1).map(|key| key.trim().into()).collect();
            if target.len() > VALUE_DEPTH || target.iter().any(|key| key.is_empty()) {
                let predicate = format!("maps to {:?}, which is not a name or a path", excerpt(&mapping.target));
                self.report.gap(site.subject(), "invalid-mapping", &predicate);
                return None;
            }
            Some(Assignment { source: self.template(site, Some(&mapping.source))?, target })
        };
        mappings.iter().filter_map(assignment).collect()
    }

    pub(super) fn note_reads(&mut self, subject: Subject, expression: &Expression) {
        for name in expression.variables() {
            if self.visibility.is_some_and(|it| !it.sees(self.position, name)) {
                let predicate = format!("reads {name:?}, which nothing binds in its scope or in one around it");
                self.report.error(subject, "invisible-binding", &predicate);
            }
            self.reads.push(name.clone());
        }
    }

    pub(super) fn parse_formula(&mut self, text: &str, language: Option<&str>) -> Parsed {
        if Expression::is_foreign(text, language) {
            return Ok(None);
        }
        self.parse(text, &|text| Expression::formula(text, language))
    }

    /// Accounts for what `compile` makes of `text`, even if that is thrown away. With no room left, it is not called.
    fn parse(&mut self, text: &str, compile: &dyn Fn(&str) -> Parsed) -> Parsed {
        if self.report.room.is_none() {
            return Ok(None);
        }
        let parsed = compile(text);
        self.report.afford(match &parsed {
            Ok(Some(expression)) => expression.bytes(),
            Ok(None) | Err(_) => Expression::tree_bytes(text),
        });
        parsed
    }

    fn reject(&mut self, subject: Subject, error: &Error) -> Option<Expression> {
        self.report.gap(subject, "invalid-expression", &format!("has an expression that cannot be used. {error}"));
        None
    }
}
