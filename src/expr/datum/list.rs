//! Lists, whether a variable's or computed.

use std::sync::Arc;

use super::{Datum, Extent, Measured};
use crate::expr::Budget;
use crate::expr::failure::Outcome;
use crate::headroom;
use crate::value::Items;

/// The cost of the memory for one item, and for an empty list.
const ITEM_COST: u64 = 4;
const LIST_COST: u64 = 8;

#[derive(Clone, Debug)]
pub enum List {
    Stored(Arc<Items>),
    Computed(Arc<Measured<Vec<Datum>>>),
}

impl List {
    #[inline(never)]
    pub fn of(items: &[Datum], budget: &Budget) -> Outcome<Self> {
        let mut list = ListBuilder::new(budget);
        items.iter().try_for_each(|item| list.push(item.clone()))?;
        Ok(list.into_list())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Stored(items) => items.len(),
            Self::Computed(items) => items.content.len(),
        }
    }

    #[inline(never)]
    pub fn get(&self, index: usize) -> Option<Datum> {
        match self {
            Self::Stored(items) => items.get(index).cloned().map(Datum::from),
            Self::Computed(items) => items.content.get(index).cloned(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Datum> {
        (0..).map_while(|index| self.get(index))
    }

    /// Adds the items to `items`, at the cost of their memory.
    #[inline(never)]
    pub fn append_to(&self, items: &mut Vec<Datum>, budget: &Budget) -> Outcome<()> {
        budget.charge(ITEM_COST * self.len() as u64).map(|()| items.extend(self.iter()))
    }

    /// The index of a position that counts from 1, or back from -1, among `length` things.
    pub fn index_of_position(position: i64, length: usize) -> Option<usize> {
        let index = if position < 0 { length as i64 + position } else { position - 1 };
        usize::try_from(index).ok().filter(|index| *index < length)
    }

    /// The first index from `start` of an item that equals `wanted`.
    pub fn find(&self, wanted: &Datum, start: usize, budget: &Budget) -> Outcome<Option<usize>> {
        let mut index = start;
        while let Some(item) = self.get(index) {
            if item.is_same(wanted, budget)? {
                return Ok(Some(index));
            }
            index += 1;
        }
        Ok(None)
    }
}

/// Builds a list within the budget and the limits.
pub struct ListBuilder<'a> {
    items: Arc<Measured<Vec<Datum>>>,
    budget: &'a Budget,
}

impl<'a> ListBuilder<'a> {
    #[inline(never)]
    pub fn new(budget: &'a Budget) -> Self {
        // An overdraft is reported by the next step, which spares every caller a failure path.
        budget.spend(LIST_COST);
        Self { items: Arc::new(Measured { content: Vec::new(), extent: Extent::EMPTY }), budget }
    }

    #[inline(never)]
    pub fn push(&mut self, item: Datum) -> Outcome<()> {
        let copied = if Arc::strong_count(&self.items) > 1 { self.items.content.len() as u64 } else { 0 };
        self.budget.charge(ITEM_COST * (1 + copied))?;
        headroom::keep();
        let items = Arc::make_mut(&mut self.items);
        items.extent.include(0, &item)?;
        items.content.push(item);
        Ok(())
    }

    /// Adds the items of `list` from `start` up to `end`, or as many of them as there are.
    #[inline(never)]
    pub fn extend(&mut self, list: &List, start: usize, end: usize) -> Outcome<()> {
        (start..end).map_while(|index| list.get(index)).try_for_each(|item| self.push(item))
    }

    /// The items so far. The next push copies them only if this is still held.
    pub fn snapshot(&self) -> Datum {
        Datum::List(List::Computed(self.items.clone()))
    }

    pub fn into_list(self) -> List {
        List::Computed(self.items)
    }

    pub fn finish(self) -> Datum {
        Datum::List(self.into_list())
    }
}
