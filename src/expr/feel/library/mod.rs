//! The built-in functions (DMN 10.3.4), and Camunda's additions. Each file is a table and what it needs.
//!
//! Overloads are tried in order, and the first that fits the arguments' number and names is called.

mod contexts;
mod lists;
mod logic;
mod numbers;
mod ordering;
mod ranges;
mod statistics;
mod strings;
mod temporal;

pub use temporal::temporal_literal;

use crate::expr::function::Function;

/// The names that the parser would otherwise end at a keyword.
pub const NAMES_WITH_KEYWORDS: [&str; 5] = ["date and time", "years and months duration", "get or else", "and", "or"];
/// The functions that check their first argument for null, and so recover from its failure.
pub const NULL_CHECKS: [&str; 2] = ["get or else", "is defined"];

static TABLES: [&[Function]; 8] = [
    logic::FUNCTIONS,
    strings::FUNCTIONS,
    lists::FUNCTIONS,
    statistics::FUNCTIONS,
    numbers::FUNCTIONS,
    temporal::FUNCTIONS,
    contexts::FUNCTIONS,
    ranges::FUNCTIONS,
];

/// The functions of that name, which a table lists next to each other.
pub fn overloads(name: &str) -> &'static [Function] {
    let from_first = TABLES.iter().find_map(|table| Some(&table[table.iter().position(|f| f.is_named(name))?..]));
    let from_first = from_first.unwrap_or_default();
    &from_first[..from_first.iter().take_while(|function| function.is_named(name)).count()]
}
