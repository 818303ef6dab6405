//! Telling a value that is worth sharing from one that is cheaper to write again.

use std::sync::Arc;

use super::{Object, Value};

/// Roughly the bytes of JSON up to which a value is small.
const SMALL: usize = 1024;

impl Value {
    /// Whether its JSON is more than about a kilobyte. This looks at no more of it than that.
    pub(crate) fn is_large(&self) -> bool {
        self.room_after(SMALL).is_none()
    }

    /// What all the copies of one text, list or object have in common, and no other value has while they live.
    pub(crate) fn address(&self) -> Option<u64> {
        Some(match self {
            Self::Text(text) => Arc::as_ptr(text).addr(),
            Self::List(items) => Arc::as_ptr(items).addr(),
            Self::Object(members) => Arc::as_ptr(members).addr(),
            _ => return None,
        } as u64)
    }

    fn room_after(&self, room: usize) -> Option<usize> {
        let room = room.checked_sub(4)?;
        match self {
            Self::Text(text) => room.checked_sub(text.len()),
            Self::List(items) => items.iter().try_fold(room, |room, item| item.room_after(room)),
            Self::Object(members) => members.room_after(room),
            _ => Some(room),
        }
    }
}

impl Object {
    /// What is left of `room`, roughly, once its JSON is in it. This stops as soon as nothing is.
    pub(crate) fn room_after(&self, room: usize) -> Option<usize> {
        self.iter().try_fold(room, |room, (key, value)| value.room_after(room.checked_sub(key.len())?))
    }
}
