//! A JSON object, and a set of variables.

use std::fmt;
use std::sync::Arc;

use super::extent::KnownExtent;
use super::{Map, Value, map};

/// Values by name, in the order in which the names were first set. Order does not affect equality.
#[derive(Clone, Default)]
pub struct Object {
    members: Map<Value>,
    pub(super) extent: KnownExtent,
}

impl Object {
    /// An empty object, which allocates nothing.
    pub const fn new() -> Self {
        Self { members: Map::new(), extent: KnownExtent::unknown() }
    }

    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.members.get(key)
    }

    /// Sets `key`, which keeps its place if it has one, and returns the value that it had.
    pub fn insert(&mut self, key: impl Into<Arc<str>>, value: Value) -> Option<Value> {
        self.extent = KnownExtent::unknown();
        self.members.insert(key.into(), value)
    }

    /// Removes `key` and returns its value. The other keys keep their order.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.extent = KnownExtent::unknown();
        self.members.remove(key)
    }

    /// The members, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&Arc<str>, &Value)> + Clone {
        self.members.iter()
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

impl Extend<(Arc<str>, Value)> for Object {
    fn extend<I: IntoIterator<Item = (Arc<str>, Value)>>(&mut self, members: I) {
        for (key, value) in members {
            self.insert(key, value);
        }
    }
}

impl FromIterator<(Arc<str>, Value)> for Object {
    fn from_iter<I: IntoIterator<Item = (Arc<str>, Value)>>(members: I) -> Self {
        let mut object = Self::new();
        object.extend(members);
        object
    }
}

impl IntoIterator for Object {
    type Item = (Arc<str>, Value);
    type IntoIter = map::IntoIter<Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.members.into_iter()
    }
}
