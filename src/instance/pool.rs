//! Large values in a stored form. Each iteration of a call holds the same collection, and it is written once.

use std::sync::Arc;

use crate::collections::Groups;
use crate::interpreter::State;
use crate::value::{Object, Value};

/// The large values of all the instances that are saved together.
pub(crate) struct Pool {
    pub values: Vec<Value>,
    /// The position of each value, by its address.
    positions: Groups<u64, u64>,
    /// The bytes left for states, whose compensation logs hold values that are not pooled.
    room: usize,
}

/// The variables whose values are in the pool, with their positions there.
pub(super) type Pooled = Vec<(Arc<str>, u32)>;

impl Pool {
    pub fn new(room: usize) -> Self {
        Self { values: Vec::new(), positions: Groups::default(), room }
    }

    pub(super) fn write(&mut self, state: &State) -> Option<String> {
        let json = state.to_json_within(self.room)?;
        self.room = self.room.saturating_sub(json.len());
        Some(json)
    }

    /// `variables` with null in the place of each large value, and where those have gone.
    pub(super) fn stow(&mut self, variables: &Object) -> (Object, Pooled) {
        let (mut small, mut pooled) = (variables.clone(), Pooled::new());
        for (name, value) in variables.iter() {
            let Some(address) = value.address().filter(|_| value.is_large()) else { continue };
            let position = self.positions.first(address).unwrap_or_else(|| {
                self.positions.insert(address, self.values.len() as u64);
                self.values.push(value.clone());
                self.values.len() as u64 - 1
            });
            small.insert(name.clone(), Value::Null);
            pooled.push((name.clone(), position as u32));
        }
        (small, pooled)
    }
}

/// The reverse of [`Pool::stow`], or `None` if the pool lacks a value.
pub(super) fn unstow(mut variables: Object, pooled: Pooled, pool: &[Value]) -> Option<Object> {
    for (name, position) in pooled {
        variables.insert(name, pool.get(position as usize)?.clone());
    }
    Some(variables)
}
