//! All the work of an instance, oldest first, with indexes for the instances that need them.

use xxhash_rust::xxh32::xxh32;

use super::{Library, Unit, WorkId};
use crate::collections::{Groups, Table};
use crate::expr::ANY_VARIABLE;
use crate::graph::{Template, Work};

/// Below this, looking through every unit is quicker than keeping an index.
const WIDE: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Units {
    table: Table<Unit>,
    index: Option<Box<Index>>,
}

/// Keys are hashes of names, so whoever looks one up checks what it finds.
#[derive(Debug, Default)]
struct Index {
    /// Conditional events, by each variable that they read.
    watchers: Groups<u64, WorkId>,
    /// Built the first time that a wide instance is asked for an element.
    by_element: Option<Groups<u64, WorkId>>,
}

impl Units {
    pub fn get(&self, id: WorkId) -> Option<&Unit> {
        self.table.get(id)
    }

    pub fn get_mut(&mut self, id: WorkId) -> Option<&mut Unit> {
        self.table.get_mut(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (WorkId, &Unit)> {
        self.table.iter().map(|(id, unit)| (id.into(), unit))
    }

    pub fn insert(&mut self, library: &Library, id: WorkId, unit: Unit) {
        for name in watched(library, &unit) {
            self.index.get_or_insert_default().watchers.insert(key(name), id);
        }
        if let Some(by_element) = self.index.as_mut().and_then(|index| index.by_element.as_mut()) {
            by_element.insert(key(unit.element_id(library)), id);
        }
        self.table.insert(id, unit);
    }

    pub fn remove(&mut self, library: &Library, id: WorkId) -> Option<Unit> {
        let unit = self.table.remove(id)?;
        if let Some(index) = &mut self.index {
            watched(library, &unit).iter().for_each(|name| index.watchers.remove(key(name), id));
            if let Some(by_element) = &mut index.by_element {
                by_element.remove(key(unit.element_id(library)), id);
            }
        }
        Some(unit)
    }

    /// The conditional events that may read the variable `name`.
    pub fn watching(&self, name: &str) -> impl Iterator<Item = WorkId> {
        self.index
            .iter()
            .flat_map(move |index| index.watchers.members(key(name)).chain(index.watchers.members(key(ANY_VARIABLE))))
    }

    /// The oldest unit of an element that `fits`.
    pub fn oldest(&mut self, library: &Library, element: &str, fits: &dyn Fn(&Unit) -> bool) -> Option<WorkId> {
        let fits = |unit: &Unit| unit.element_id(library) == element && fits(unit);
        if self.table.len() < WIDE {
            return self.iter().find(|(_, unit)| fits(unit)).map(|(id, _)| id);
        }
        let by_element = self.index.get_or_insert_default().by_element.get_or_insert_with(|| {
            let mut by_element = Groups::default();
            self.table.iter().for_each(|(id, unit)| by_element.insert(key(unit.element_id(library)), id.into()));
            by_element
        });
        by_element.members(key(element)).find(|&id| self.table.get(id).is_some_and(fits))
    }
}

fn watched<'a>(library: &'a Library, unit: &Unit) -> &'a [std::sync::Arc<str>] {
    match &unit.binding(library).work {
        Work::Condition(work) => match &work.condition {
            Some(Template::Expression { expression }) => expression.variables(),
            _ => &[],
        },
        _ => &[],
    }
}

fn key(name: &str) -> u64 {
    xxh32(name.as_bytes(), 0).into()
}
