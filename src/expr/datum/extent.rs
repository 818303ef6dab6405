//! Bounds computed values as they are built, so that none is ever too deep to drop or too large to write.

use super::{Context, Datum, List, Numeric};
use crate::expr::failure::{Failure, Outcome};
use crate::limits::{VALUE_BYTES, VALUE_DEPTH};

/// The least size and depth that a value has as JSON.
///
/// It does not look inside a variable's lists and objects. A result is measured in full when it leaves.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    bytes: usize,
    depth: usize,
}

/// A computed container and its extent.
#[derive(Clone, Debug)]
pub struct Measured<T> {
    pub content: T,
    pub extent: Extent,
}

impl Extent {
    pub const EMPTY: Self = Self { bytes: 1, depth: 1 };

    /// Grows a container by `member`, whose key takes `key_bytes`.
    #[inline(never)]
    pub fn include(&mut self, key_bytes: usize, member: &Datum) -> Outcome<()> {
        let inner = Self::of(member);
        self.bytes += key_bytes + inner.bytes + 1;
        self.depth = self.depth.max(inner.depth + 1);
        if self.depth > VALUE_DEPTH {
            return Err(Failure::too_deep());
        }
        if self.bytes > VALUE_BYTES { Err(Failure::too_large()) } else { Ok(()) }
    }

    fn of(datum: &Datum) -> Self {
        match datum {
            Datum::List(List::Computed(list)) => list.extent,
            Datum::Context(Context::Computed(context)) => context.extent,
            Datum::Range(range) => range.extent,
            Datum::Function(closure) => match &closure.captured {
                Context::Computed(captured) => captured.extent,
                Context::Stored(_) => Self::EMPTY,
            },
            Datum::Text(text) => Self { bytes: text.len() + 2, depth: 0 },
            Datum::Number(Numeric::Json(number)) if number.as_integer().is_some() => {
                Self { bytes: number.json_bytes(), depth: 0 }
            }
            _ => Self { bytes: 1, depth: 0 },
        }
    }
}
