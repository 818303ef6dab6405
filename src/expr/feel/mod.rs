//! FEEL, the expression language of DMN 1.5 chapter 10, with Camunda's common additions.
//!
//! The standard answers every problem with null. Here missing data is null and spreads, while wrong data is a failure
//! that only a check for null recovers from.

mod arithmetic;
mod library;
mod members;
mod membership;
mod powers;
mod syntax;

pub use syntax::parse;
