//! Tracks names while parsing, to learn which are variables and which a function literal must capture.

use std::sync::Arc;

use super::cursor::{Flaw, Mistake, Parsed};
use super::tree::{Node, Program};
use crate::value::Map;

/// A name is captured by every function around it, so the size of the source alone does not bound their memory.
const CAPTURES: usize = 1_000_000;

/// What a local name is known to hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Anything,
    Function,
}

#[derive(Default)]
pub struct Scopes {
    open: Vec<Scope>,
    variables: Map<()>,
    captures: usize,
}

#[derive(Default)]
struct Scope {
    declared: Map<Holds>,
    /// What was mentioned inside and not declared here. Only a function keeps track.
    captures: Option<Map<()>>,
}

impl Scopes {
    #[inline(never)]
    pub fn open(&mut self) {
        self.open.push(Scope::default());
    }

    pub fn open_function(&mut self) {
        self.open.push(Scope { declared: Map::new(), captures: Some(Map::new()) });
    }

    /// Ends the innermost scope, and returns its captures if it is a function's.
    #[inline(never)]
    pub fn close(&mut self) -> Box<[Arc<str>]> {
        self.open.pop().and_then(|scope| scope.captures).map(names).unwrap_or_default()
    }

    /// Adds `name` to the innermost scope. False if it was there already.
    #[inline(never)]
    pub fn declare(&mut self, name: &Arc<str>, holds: Holds) -> bool {
        self.open.last_mut().is_some_and(|scope| scope.declared.insert(name.clone(), holds).is_none())
    }

    #[inline(never)]
    pub fn local(&self, name: &str) -> Option<Holds> {
        self.open.iter().rev().find_map(|scope| scope.declared.get(name).copied())
    }

    /// Whether the innermost scope, a function's, has already taken `name` from around it.
    pub fn has_captured(&self, name: &str) -> bool {
        self.open.last().and_then(|scope| scope.captures.as_ref()?.get(name)).is_some()
    }

    /// Notes that `name` is read here.
    #[inline(never)]
    pub fn mention(&mut self, name: &Arc<str>) {
        for scope in self.open.iter_mut().rev() {
            if scope.declared.get(name).is_some() {
                return;
            }
            if let Some(captures) = &mut scope.captures {
                // If it has been here before, it has been further out too.
                if self.captures > CAPTURES || captures.insert(name.clone(), ()).is_some() {
                    return;
                }
                self.captures += 1;
            }
        }
        self.variables.insert(name.clone(), ());
    }

    pub fn into_program(self, root: Node) -> Parsed<Program> {
        if self.captures > CAPTURES {
            return Err(Mistake::new(
                Flaw::Limit,
                0,
                format_args!("its functions are past the limit of {CAPTURES} names taken from around them"),
            ));
        }
        Ok(Program { root, variables: names(self.variables), captures: self.captures })
    }
}

fn names(set: Map<()>) -> Box<[Arc<str>]> {
    set.into_iter().map(|(name, ())| name).collect()
}
