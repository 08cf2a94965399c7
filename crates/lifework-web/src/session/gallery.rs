//! The built-in patterns.

use lifework::Classic;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::Session;
use crate::error::Result;
use crate::request::loader;

#[wasm_bindgen]
impl Session {
    /// The built-in patterns, as the page's `Classic`s.
    pub fn gallery(&self) -> Result<String> {
        let entry = |classic: &Classic| {
            Ok(json!({
                "name": classic.name(),
                "title": classic.title(),
                "kind": classic.kind().to_string(),
                "description": classic.description(),
                "finder": classic.finder(),
                "year": classic.year(),
                "cells": loader().classic(classic)?.live_cells()?,
            }))
        };
        Ok(Classic::all().iter().map(entry).collect::<Result<Value>>()?.to_string())
    }
}
