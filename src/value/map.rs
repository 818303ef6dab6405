//! A map from names that keeps insertion order: a bare vector while it is small, indexed once it is not.

use std::collections::HashMap;
use std::iter::Flatten;
use std::sync::Arc;
use std::vec;

/// Up to this many entries, a scan beats a hash and the vector grows one slot at a time.
const SCANNED: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct Map<V> {
    /// A removal from an indexed map leaves a hole, so that no other position changes.
    slots: Vec<Option<(Arc<str>, V)>>,
    index: Option<Box<Index>>,
}

/// The slot of each key. It is never iterated, so hash order cannot show.
#[derive(Clone, Debug, Default)]
struct Index(HashMap<Arc<str>, usize>);

pub(crate) type IntoIter<V> = Flatten<vec::IntoIter<Option<(Arc<str>, V)>>>;

impl<V> Map<V> {
    pub const fn new() -> Self {
        Self { slots: Vec::new(), index: None }
    }

    pub fn len(&self) -> usize {
        self.index.as_ref().map_or(self.slots.len(), |index| index.0.len())
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        self.slots[self.position(key)?].as_ref().map(|(_, value)| value)
    }

    /// Sets `key`, which keeps its place if it has one, and returns the value that it had.
    pub fn insert(&mut self, key: Arc<str>, value: V) -> Option<V> {
        if let Some(position) = self.position(&key) {
            return self.slots[position].replace((key, value)).map(|(_, previous)| previous);
        }
        match &mut self.index {
            Some(index) => index.record(&key, self.slots.len()),
            None => self.slots.reserve_exact(1),
        }
        self.slots.push(Some((key, value)));
        if self.index.is_none() && self.slots.len() > SCANNED {
            self.reindex();
        }
        None
    }

    pub fn remove(&mut self, key: &str) -> Option<V> {
        let position = self.position(key)?;
        let (_, value) = self.slots[position].take()?;
        if let Some(index) = &mut self.index {
            index.0.remove(key);
        }
        if self.index.is_none() || self.len() < self.slots.len() / 2 {
            self.reindex();
        }
        Some(value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<str>, &V)> + Clone {
        self.slots.iter().flatten().map(|(key, value)| (key, value))
    }

    fn position(&self, key: &str) -> Option<usize> {
        match &self.index {
            Some(index) => index.find(key),
            None => self.slots.iter().position(|slot| slot.as_ref().is_some_and(|(name, _)| **name == *key)),
        }
    }

    /// Closes the holes, and indexes the map if it is large enough to need it.
    fn reindex(&mut self) {
        self.slots.retain(Option::is_some);
        self.index = (self.slots.len() > SCANNED).then(|| {
            let mut index = Box::<Index>::default();
            self.iter().enumerate().for_each(|(position, (key, _))| index.record(key, position));
            index
        });
    }
}

// Out of line, so that hashing is compiled once and stays off the path of small maps.
impl Index {
    #[inline(never)]
    fn find(&self, key: &str) -> Option<usize> {
        self.0.get(key).copied()
    }

    #[inline(never)]
    fn record(&mut self, key: &Arc<str>, position: usize) {
        self.0.insert(key.clone(), position);
    }
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V> IntoIterator for Map<V> {
    type Item = (Arc<str>, V);
    type IntoIter = IntoIter<V>;

    fn into_iter(self) -> IntoIter<V> {
        self.slots.into_iter().flatten()
    }
}
