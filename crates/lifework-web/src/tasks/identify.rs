//! What a world becomes.

use js_sys::Function;
use lifework::ObjectCount;
use lifework_viewer::{infobox, listed_objects};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::request::{number, unpack};

/// What a packed world becomes, as the page's `Identity`. `progress` is told the generations examined.
#[wasm_bindgen]
pub fn identify(world: &[u8], limit: &str, progress: &Function) -> Result<String> {
    let limit = number(limit, "limit")?;
    let report = |done: u64| progress.call1(&JsValue::NULL, &(done as f64).into()).is_ok();
    let identity = unpack(world)?.identify_with(limit, report)?;
    let (objects, are_emitted) = listed_objects(&identity).unwrap_or_default();
    let object =
        |kind: &ObjectCount| json!({"count": kind.count(), "name": kind.name(), "apgcode": kind.apgcode()});
    let answer = json!({
        "lines": infobox(&identity, limit, "the limit"),
        "objects": Value::from_iter(objects.iter().map(object)),
        "areEmitted": are_emitted,
        "json": identity.to_json(),
    });
    Ok(answer.to_string())
}
