//! Variables on their way to a handler. A large value crosses once, however many handlers can see it.

use std::sync::Arc;

use crate::value::{Object, Value};

/// Roughly the bytes of JSON below which sending a value again costs less than remembering it.
const SMALL: usize = 1024;

/// The large values whose text JavaScript holds: those of the last job that saw any.
#[derive(Default)]
pub struct Shown(Object);

impl Shown {
    /// The variables as a JSON object. If any is large, an array of two instead: the variables with null in the place
    /// of each large value, and the text of each of those, or null if it is as before.
    pub fn show(&mut self, variables: Object) -> String {
        if variables.iter().all(|(_, value)| room_after(value, SMALL).is_some()) {
            return crate::json::write(&variables);
        }
        let before = std::mem::take(&mut self.0);
        let mut large = Object::new();
        let mut set_aside = |name: &Arc<str>, value: Value| {
            let is_known = before.get(name).is_some_and(|known| is_same(known, &value));
            large.insert(name.clone(), if is_known { Value::Null } else { value.to_string().into() });
            self.0.insert(name.clone(), value);
            Value::Null
        };
        let keep_small = |(name, value)| {
            let value = if room_after(&value, SMALL).is_some() { value } else { set_aside(&name, value) };
            (name, value)
        };
        let small = variables.into_iter().map(keep_small).collect();
        crate::json::write(&[small, large])
    }
}

/// What is left of `room` once `value` is in it. This stops as soon as nothing is.
fn room_after(value: &Value, room: usize) -> Option<usize> {
    let room = room.checked_sub(4)?;
    match value {
        Value::Text(text) => room.checked_sub(text.len()),
        Value::List(items) => items.iter().try_fold(room, |room, item| room_after(item, room)),
        Value::Object(members) => {
            members.iter().try_fold(room, |room, (key, it)| room_after(it, room.checked_sub(key.len())?))
        }
        _ => Some(room),
    }
}

fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => Arc::ptr_eq(a, b),
        (Value::List(a), Value::List(b)) => Arc::ptr_eq(a, b),
        (Value::Object(a), Value::Object(b)) => Arc::ptr_eq(a, b),
        _ => false,
    }
}
