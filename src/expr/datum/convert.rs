//! From variables to the values of expressions, and back.

use super::double::double_to_json;
use super::{Context, Datum, List, Numeric};
use crate::expr::Budget;
use crate::expr::failure::{Failure, Outcome, fatal};
use crate::headroom;
use crate::value::{Excess, Meter, Object, Value};

/// The cost of allocating or formatting one value.
const CONVERSION_COST: u64 = 3;

impl From<Value> for Datum {
    #[inline(never)]
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(value),
            Value::Number(number) => Self::Number(Numeric::Json(number)),
            Value::Text(text) => Self::Text(text),
            Value::List(items) => Self::List(List::Stored(items)),
            Value::Object(object) => Self::Context(Context::Stored(object)),
        }
    }
}

impl Datum {
    /// The JSON form, which must be within the limits if any of it was built here.
    pub fn to_value(&self, budget: &Budget) -> Outcome<Value> {
        let value = self.convert(budget)?;
        if matches!(self, Self::List(List::Computed(_)) | Self::Context(Context::Computed(_))) {
            let mut meter = Meter::default();
            meter.measure(&value).map_err(|excess| match excess {
                Excess::Bytes => Failure::too_large(),
                Excess::Depth => Failure::too_deep(),
            })?;
            budget.charge(meter.visits as u64 / 2)?;
        }
        Ok(value)
    }

    fn convert(&self, budget: &Budget) -> Outcome<Value> {
        Ok(match self {
            Self::Null | Self::Undefined => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Number(number) => Value::Number(number.to_json()),
            Self::Double(double) => Value::Number(double_to_json(*double).ok_or_else(|| self.has_no_json_form())?),
            Self::Text(text) => Value::Text(text.clone()),
            Self::List(List::Stored(items)) => Value::List(items.clone()),
            Self::Context(Context::Stored(object)) => Value::Object(object.clone()),
            Self::List(List::Computed(list)) => {
                budget.charge(CONVERSION_COST + list.content.len() as u64)?;
                headroom::keep();
                let mut items = Vec::with_capacity(list.content.len());
                for item in &list.content {
                    items.push(item.convert(budget)?);
                }
                items.into()
            }
            Self::Context(Context::Computed(context)) => {
                budget.charge(CONVERSION_COST * (2 + context.content.len() as u64))?;
                headroom::keep();
                let mut object = Object::new();
                for (key, value) in context.content.iter().filter(|(_, value)| !value.is_undefined()) {
                    object.insert(key.clone(), value.convert(budget)?);
                }
                object.into()
            }
            _ => {
                budget.charge(4 * CONVERSION_COST)?;
                self.scalar_text().ok_or_else(|| self.has_no_json_form())?.into()
            }
        })
    }

    #[cold]
    fn has_no_json_form(&self) -> Failure {
        fatal!("{} has no JSON form", self.describe())
    }
}
