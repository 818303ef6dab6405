use std::collections::BTreeSet;
use std::marker::PhantomData;

/// Ids grouped under keys, such as the children of each parent.
///
/// Keys and members are stored as plain numbers, so that every use shares one copy of the tree's code.
#[derive(Clone, Debug)]
pub(crate) struct Groups<K, M> {
    pairs: BTreeSet<(u64, u64)>,
    types: PhantomData<(K, M)>,
}

impl<K, M> Default for Groups<K, M> {
    fn default() -> Self {
        Self { pairs: BTreeSet::new(), types: PhantomData }
    }
}

impl<K: Into<u64> + From<u64>, M: Into<u64> + From<u64>> Groups<K, M> {
    pub fn insert(&mut self, key: K, member: M) {
        self.pairs.insert((key.into(), member.into()));
    }

    pub fn remove(&mut self, key: K, member: M) {
        self.pairs.remove(&(key.into(), member.into()));
    }

    /// The members under `key`, lowest first.
    pub fn members(&self, key: K) -> impl DoubleEndedIterator<Item = M> {
        let key = key.into();
        self.pairs.range((key, 0)..=(key, u64::MAX)).map(|&(_, member)| member.into())
    }

    /// The lowest member under `key`.
    pub fn first(&self, key: K) -> Option<M> {
        if self.pairs.is_empty() { None } else { self.members(key).next() }
    }

    /// The lowest member of the lowest key that is at least `key`.
    pub fn first_from(&self, key: K) -> Option<(K, M)> {
        let pair = self.pairs.range((key.into(), 0)..=(u64::MAX, u64::MAX)).next();
        pair.map(|&(key, member)| (key.into(), member.into()))
    }
}
