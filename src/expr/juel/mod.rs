//! JUEL, the expression language of Camunda 7, Flowable and Activiti (JSR 245), over JSON values and without beans.
//!
//! Unlike FEEL it coerces freely, computes with Java's longs and doubles, and fails on a missing variable.

mod coercion;
mod methods;
mod operators;
mod syntax;
mod template;

pub use template::{is_opening, parse};
