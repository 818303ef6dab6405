//! Reads and writes values as JSON, within the limits.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Excess, Number, Object, Value};
use crate::error::{Error, ErrorCode};
use crate::limits::{VALUE_BYTES, VALUE_DEPTH};

impl Value {
    /// Reads JSON text of at most [`VALUE_BYTES`], nested at most [`VALUE_DEPTH`] deep.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        Nested::VALUE.read(json)
    }
}

impl Object {
    /// Reads a JSON object of at most [`VALUE_BYTES`], each of whose members may be [`VALUE_DEPTH`] deep.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        into_object(Nested::VARIABLES.read(json)?)
    }
}

fn into_object(value: Value) -> Result<Object, Error> {
    match value {
        Value::Object(object) => Ok(Arc::unwrap_or_clone(object)),
        other => Err(Error::new(ErrorCode::InvalidArgument, format!("Expected an object, not {}.", other.type_name()))),
    }
}

/// Reads a value that may open `room` more levels.
#[derive(Clone, Copy)]
struct Nested {
    room: usize,
}

impl Nested {
    const VALUE: Self = Self { room: VALUE_DEPTH };
    const VARIABLES: Self = Self { room: VALUE_DEPTH + 1 };

    fn read(self, json: &str) -> Result<Value, Error> {
        if json.len() > VALUE_BYTES {
            return Err(Excess::Bytes.into());
        }
        let mut deserializer = serde_json::Deserializer::from_str(json);
        self.deserialize(&mut deserializer).and_then(|value| deserializer.end().map(|()| value)).map_err(refusal)
    }

    fn inside<E: de::Error>(self) -> Result<Self, E> {
        self.room.checked_sub(1).map(|room| Self { room }).ok_or_else(|| E::custom(Error::from(Excess::Depth)))
    }
}

fn refusal(error: serde_json::Error) -> Error {
    // Any JSON is a value, so depth is the only complaint about data as opposed to syntax.
    if error.is_data() {
        return Excess::Depth.into();
    }
    let cause = error.to_string();
    let message = if cause.contains("hex escape") {
        format!("A string holds a lone surrogate, which is not Unicode text ({cause}).")
    } else {
        format!("The text is not JSON: {cause}.")
    };
    Error::new(ErrorCode::InvalidArgument, message)
}

impl<'de> DeserializeSeed<'de> for Nested {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Nested {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Value, E> {
        Ok(integer.into())
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Value, E> {
        Ok(Value::Number(integer.into()))
    }

    fn visit_f64<E: de::Error>(self, double: f64) -> Result<Value, E> {
        Number::from_f64(double).map(Value::Number).ok_or_else(|| E::custom("a number must be finite"))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let (inside, mut items) = (self.inside()?, Vec::new());
        while let Some(item) = sequence.next_element_seed(inside)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let (inside, mut object) = (self.inside()?, Object::new());
        while let Some(key) = members.next_key_seed(Key)? {
            object.insert(key, members.next_value_seed(inside)?);
        }
        Ok(object.into())
    }
}

/// Reads a key with one allocation; serde's own `Arc<str>` takes two.
struct Key;

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Arc<str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Arc<str>, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Arc<str>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Arc<str>, E> {
        Ok(key.into())
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Nested::VALUE.deserialize(deserializer)
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        into_object(Nested::VARIABLES.deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => items.serialize(serializer),
            Self::Object(object) => object.serialize(serializer),
        }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// Writes compact JSON.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// Writes compact JSON.
impl fmt::Display for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
