//! The two exercises: printing generations, and checking what another program printed.

use lifework::{Checker, Format, Integer, Recorder};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::export::Export;
use crate::error::{Error, Result, warnings};
use crate::request::{Request, filled_in};

/// A page would stall on more text than this.
const MOST_PRINTED_CELLS: u64 = 1 << 22;

/// Prints a generation as `life run` does, or with `each` all from the start up to it.
#[wasm_bindgen(js_name = printGenerations)]
pub fn print_generations(
    request: Ts<Request>,
    content: &[u8],
    generations: &str,
    format: &str,
    each: bool,
) -> Result<Export> {
    let mut world = request.to_rust()?.load(content, None)?;
    let (generations, warnings) =
        (filled_in::<Integer>(generations)?.unwrap_or_default(), warnings(world.hinted_warnings()));
    let (last, mut room) = (world.generation() + &generations, Integer::from(MOST_PRINTED_CELLS));
    if !each || generations < 0 {
        world.advance(generations)?;
    }
    let mut recorder = Recorder::new(format.parse::<Format>()?, Vec::new());
    loop {
        room -= world.frame().map_or(1.into(), |frame| (frame.width() + 1) * frame.height());
        if room < 0 {
            let advice = "ask for fewer, or save the world under Files";
            return Err(Error(format!("that is more than {MOST_PRINTED_CELLS} cells to show; {advice}")));
        }
        recorder.record(&world)?;
        if *world.generation() == last {
            return Ok(Export { bytes: recorder.finish()?, warnings });
        }
        world.advance(1)?;
    }
}

/// What a check finds in an output.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    verdict: String,
    summary: String,
    details: String,
    marked_picture: Option<String>,
}

/// Checks an output as `life check` does. Without the `start`'s content, the first picture is the start.
#[wasm_bindgen]
pub fn check(
    output: &[u8],
    request: Ts<Request>,
    start: Option<Vec<u8>>,
    generations: &str,
    is_strict: bool,
) -> Result<Ts<Diagnosis>> {
    let request = request.to_rust()?;
    let checker = match start {
        Some(content) => Checker::new(&request.load(&content, None)?)?,
        None => Checker::from_first_picture(request.loader(None)?)?,
    };
    let checker = filled_in::<Integer>(generations)?.into_iter().fold(checker, Checker::generations);
    let diagnosis = checker.strict(is_strict).parse(output)?;
    let answer = Diagnosis {
        verdict: diagnosis.verdict().to_string(),
        summary: diagnosis.summary().into(),
        details: diagnosis.details().into(),
        marked_picture: diagnosis.marked_picture(),
    };
    Ok(answer.into_ts()?)
}
