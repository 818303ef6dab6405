//! Two ordered collections for records with counter ids. Both iterate in id order, which keeps runs reproducible.

mod groups;
mod table;

pub(crate) use groups::Groups;
pub(crate) use table::Table;
