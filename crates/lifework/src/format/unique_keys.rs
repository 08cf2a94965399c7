//! JSON objects in which no key may come twice. Serde would keep the last value without a word.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::quoted;

#[derive(Serialize)]
pub(crate) struct UniqueKeys<V>(pub IndexMap<String, V>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for UniqueKeys<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(IndexMap::new()))
    }
}

/// An empty map visits an object, and takes in its entries.
impl<'de, V: Deserialize<'de>> Visitor<'de> for UniqueKeys<V> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            if self.0.contains_key(&key) {
                return Err(A::Error::custom(format_args!("the key {} comes twice", quoted(&key))));
            }
            self.0.insert(key, entries.next_value()?);
        }
        Ok(self)
    }
}
