//! What an expression is given to run with: variables, the time, and a budget of work.

use std::cell::Cell;

use super::failure::{Failure, Outcome};
use crate::limits::VISITS_WITHOUT_WAITING;
use crate::time::Instant;
use crate::value::{Object, Value};

/// Everything that an evaluation can depend on.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    /// Asked for a variable only when the evaluation reaches its name.
    pub variables: &'a dyn Variables,
    /// What `now()` answers. Without it, asking is an error.
    pub now: Option<Instant>,
    /// The work that is left.
    pub budget: &'a Budget,
}

/// Variables, by name.
pub trait Variables {
    /// Looks up one variable.
    fn read(&self, name: &str) -> Read;
}

/// The three answers of a variable reader.
#[derive(Clone, Debug, PartialEq)]
pub enum Read {
    /// There is no such variable.
    Missing,
    /// Its value.
    Value(Value),
    /// It exists, but the host cannot hand it over. Reading it is an error.
    StoredExternally,
}

impl Variables for Object {
    fn read(&self, name: &str) -> Read {
        self.get(name).cloned().map_or(Read::Missing, Read::Value)
    }
}

/// A reader for which every variable is missing.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoVariables;

impl Variables for NoVariables {
    fn read(&self, _name: &str) -> Read {
        Read::Missing
    }
}

/// Work that may still be done. It is counted and not timed, so it runs out at the same point on every machine.
///
/// One step of an expression costs one unit. So do about eight bytes of memory, which bounds that too.
#[derive(Debug)]
pub struct Budget {
    left: Cell<Option<u64>>,
    units: u64,
}

impl Budget {
    /// What the interpreter spends on visiting one element.
    pub(crate) const VISIT: u64 = 20;

    /// A budget of `units`.
    pub const fn new(units: u64) -> Self {
        Self { left: Cell::new(Some(units)), units }
    }

    /// A budget for this many element visits.
    pub(crate) fn of_visits(visits: u32) -> Self {
        Self::new(u64::from(visits) * Self::VISIT)
    }

    /// The element visits that it began with.
    pub(crate) fn visits(&self) -> u64 {
        self.units / Self::VISIT
    }

    /// How much less it has than it began with.
    pub(crate) fn spent(&self) -> u64 {
        self.units.saturating_sub(self.left.get().unwrap_or(0))
    }

    /// Gives it back all that it began with.
    pub(crate) fn renew(&self) {
        self.left.set(Some(self.units));
    }

    /// Adds `units`, unless it has run out.
    pub(crate) fn grant(&self, units: u64) {
        self.left.set(self.left.get().map(|left| left.saturating_add(units)));
    }

    /// Takes `units`. False if there were not that many, and from then on.
    #[inline]
    pub fn spend(&self, units: u64) -> bool {
        self.left.set(self.left.get().and_then(|left| left.checked_sub(units)));
        !self.is_spent()
    }

    /// Whether more was asked of it than it had.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left.get().is_none()
    }

    pub(super) fn charge(&self, units: u64) -> Outcome<()> {
        if self.spend(units) { Ok(()) } else { Err(Failure::out_of_budget()) }
    }

    /// Charges for reading or writing `bytes` of text.
    pub(super) fn charge_text(&self, bytes: usize) -> Outcome<()> {
        self.charge(bytes as u64 / 8)
    }
}

/// About a second of work in WebAssembly.
impl Default for Budget {
    fn default() -> Self {
        Self::of_visits(VISITS_WITHOUT_WAITING)
    }
}
