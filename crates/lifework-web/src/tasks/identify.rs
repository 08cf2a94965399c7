//! What a world becomes.

use js_sys::Function;
use lifework::ObjectCount;
use lifework_viewer::{infobox, listed_objects};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::packing::unpack;
use crate::request::number;

/// What a world becomes, in words and as the JSON of `life identify`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    /// Each label of the infobox, with its value.
    lines: Vec<(&'static str, String)>,
    objects: Vec<Counted>,
    /// Whether the objects are what a machine emits in each period.
    are_emitted: bool,
    json: String,
}

#[derive(Serialize, Tsify)]
struct Counted {
    count: u64,
    name: Option<&'static str>,
    apgcode: String,
}

/// Finds out what a packed world becomes. `progress` is told the generations examined.
#[wasm_bindgen]
pub fn identify(world: &[u8], limit: &str, progress: &Function) -> Result<Ts<Identity>> {
    let limit = number(limit, "limit")?;
    let report = |done: u64| progress.call1(&JsValue::NULL, &(done as f64).into()).is_ok();
    let identity = unpack(world)?.identify_with(limit, report)?;
    let (objects, are_emitted) = listed_objects(&identity).unwrap_or_default();
    let object = |kind: &ObjectCount| Counted {
        count: kind.count(),
        name: kind.name(),
        apgcode: kind.apgcode().into(),
    };
    let (lines, objects) = (infobox(&identity, limit, "the limit"), objects.iter().map(object).collect());
    Ok(Identity { lines, objects, are_emitted, json: identity.to_json() }.into_ts()?)
}
