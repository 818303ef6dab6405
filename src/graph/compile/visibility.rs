//! Which bindings the expressions of a process written as code can see. Any other would read as `undefined`.

use std::collections::BTreeMap;

use crate::graph::names::INPUT;
use crate::model::Definition;

#[derive(Default)]
pub(super) struct Visibility<'a> {
    /// For each binding, the scopes that have it, in order. One that a subprocess sets and none declares is seen everywhere.
    homes: BTreeMap<&'a str, Vec<usize>>,
    /// The scope around each scope.
    parents: BTreeMap<usize, usize>,
}

impl<'a> Visibility<'a> {
    pub fn of(definition: &'a Definition) -> Self {
        let mut known = Self::default();
        for (position, scope) in definition.scopes.iter().enumerate() {
            for name in &scope.data {
                known.homes.entry(name).or_default().push(position);
            }
            for element in &scope.elements {
                known.parents.extend(element.body.map(|body| (body as usize, position)));
                for name in element.results() {
                    known.homes.entry(name).or_default().extend((position == 0).then_some(position));
                }
                // The element's own expressions, such as a partition's key, read these too.
                for name in element.locals() {
                    known.homes.entry(name).or_default().push(position);
                }
            }
        }
        known
    }

    /// The input, and the names that begin with `$$`, are the host's to give.
    pub fn sees(&self, scope: usize, name: &str) -> bool {
        if name.strip_prefix(INPUT).is_none_or(|rest| rest.is_empty() || rest.starts_with(INPUT)) {
            return true;
        }
        let mut around = std::iter::successors(Some(scope), |scope| self.parents.get(scope).copied());
        self.homes
            .get(name)
            .is_some_and(|homes| homes.is_empty() || around.any(|scope| homes.binary_search(&scope).is_ok()))
    }
}
