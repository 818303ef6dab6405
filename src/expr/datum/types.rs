//! Types, as `instance of` and a function's parameters name them (DMN 10.3.2.9).

use std::sync::Arc;

use super::Datum;
use crate::expr::Budget;
use crate::expr::failure::{Outcome, fatal};

#[derive(Debug)]
pub enum Type {
    Any,
    /// Every value whose [`Datum::type_name`] this is.
    Named(&'static str),
    List(Box<Type>),
    Range(Box<Type>),
    /// A context with at least these entries.
    Context(Vec<(Arc<str>, Type)>),
    /// A function with given parameter and result types.
    Signature,
}

impl Type {
    /// Whether `datum` conforms. Null conforms to every type.
    pub fn admits(&self, datum: &Datum, budget: &Budget) -> Outcome<bool> {
        budget.charge(1)?;
        match (self, datum) {
            (Self::Any, _) | (_, Datum::Null) => Ok(true),
            (Self::Named(name), _) => Ok(*name == datum.type_name()),
            (Self::List(item_type), Datum::List(list)) => {
                for item in list.iter() {
                    if !item_type.admits(&item, budget)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (Self::Range(point_type), Datum::Range(range)) => {
                let [start, end] = &range.content.endpoints();
                Ok(point_type.admits(&start.value, budget)? && point_type.admits(&end.value, budget)?)
            }
            (Self::Context(entry_types), Datum::Context(context)) => {
                for (key, entry_type) in entry_types {
                    budget.charge_text(key.len())?;
                    match context.get(key) {
                        Some(entry) if entry_type.admits(&entry, budget)? => {}
                        _ => return Ok(false),
                    }
                }
                Ok(true)
            }
            (Self::Signature, Datum::Function(_)) => Err(fatal!("testing a function's signature is not supported")),
            _ => Ok(false),
        }
    }
}
