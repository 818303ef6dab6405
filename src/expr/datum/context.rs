//! Contexts, whether a variable's objects or computed.

use std::sync::Arc;

use super::{Datum, Extent, Measured};
use crate::expr::Budget;
use crate::expr::failure::Outcome;
use crate::headroom;
use crate::value::{Map, Object};

/// The cost of the memory and the hashing for one entry, and for an empty context.
const ENTRY_COST: u64 = 10;

#[derive(Clone, Debug)]
pub enum Context {
    Stored(Arc<Object>),
    Computed(Arc<Measured<Map<Datum>>>),
}

impl Context {
    pub fn len(&self) -> usize {
        match self {
            Self::Stored(object) => object.len(),
            Self::Computed(entries) => entries.content.len(),
        }
    }

    #[inline(never)]
    pub fn get(&self, key: &str) -> Option<Datum> {
        match self {
            Self::Stored(object) => object.get(key).cloned().map(Datum::from),
            Self::Computed(entries) => entries.content.get(key).cloned(),
        }
    }

    /// The entries in order, and the cost of reading their keys.
    #[inline(never)]
    pub fn entries(&self, budget: &Budget) -> Outcome<Vec<(Arc<str>, Datum)>> {
        let entries: Vec<(Arc<str>, Datum)> = match self {
            Self::Stored(object) => object.iter().map(|(key, value)| (key.clone(), value.clone().into())).collect(),
            Self::Computed(map) => map.content.iter().map(|(key, datum)| (key.clone(), datum.clone())).collect(),
        };
        budget.charge(entries.iter().map(|(key, _)| 2 + key.len() as u64 / 8).sum()).map(|()| entries)
    }
}

/// Builds a context within the budget and the limits.
pub struct ContextBuilder<'a> {
    entries: Measured<Map<Datum>>,
    budget: &'a Budget,
}

impl<'a> ContextBuilder<'a> {
    #[inline(never)]
    pub fn new(budget: &'a Budget) -> Self {
        // An overdraft is reported by the next step, which spares every caller a failure path.
        budget.spend(ENTRY_COST);
        Self { entries: Measured { content: Map::new(), extent: Extent::EMPTY }, budget }
    }

    pub fn get(&self, key: &str) -> Option<&Datum> {
        self.entries.content.get(key)
    }

    /// Sets `key`, which keeps its place if it has one.
    #[inline(never)]
    pub fn insert(&mut self, key: &Arc<str>, value: Datum) -> Outcome<()> {
        self.budget.charge(ENTRY_COST + key.len() as u64 / 8)?;
        headroom::keep();
        self.entries.extent.include(key.len() + 3, &value)?;
        self.entries.content.insert(key.clone(), value);
        Ok(())
    }

    pub fn extend(&mut self, context: &Context) -> Outcome<()> {
        context.entries(self.budget)?.iter().try_for_each(|(key, value)| self.insert(key, value.clone()))
    }

    #[inline(never)]
    pub fn into_context(self) -> Context {
        Context::Computed(Arc::new(self.entries))
    }

    pub fn finish(self) -> Datum {
        Datum::Context(self.into_context())
    }
}
