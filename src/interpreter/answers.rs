//! The words that answer a decision.

/// Whether a loop makes another pass.
pub(crate) const AGAIN: &str = "again";
pub(crate) const DONE: &str = "done";
/// Whether a completion or activation condition holds.
pub(crate) const YES: &str = "yes";
pub(crate) const NO: &str = "no";
