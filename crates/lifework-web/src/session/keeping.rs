//! Handing the world out, to be worked on or stored, and taking it back.

use lifework::Pattern;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Session;
use crate::error::Result;
use crate::packing::{Preview, pack, unpack};
use crate::request::Request;

/// Which cells a question is about.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    /// The generation shown.
    Shown,
    Selection,
    /// The world as it was opened or last edited.
    Origin,
}

/// How far the user's work has got.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    opening: u32,
    revision: u32,
    generation: String,
    population: f64,
    /// Whether the world has stopped, and is neither playing nor on its way to a generation.
    is_resting: bool,
    is_in_stroke: bool,
    /// Whether all that is kept of the world can be packed in a moment.
    is_small: bool,
}

#[wasm_bindgen]
impl Session {
    /// A part of the world, packed.
    pub fn packed(&mut self, part: Ts<Part>) -> Result<Vec<u8>> {
        let part = part.to_rust()?;
        if !matches!(part, Part::Origin) {
            self.catch_up()?;
        }
        match part {
            Part::Shown => pack(self.viewer.world()),
            Part::Selection => pack(&self.viewer.selected()?.near_origin().world()?),
            Part::Origin => pack(self.viewer.origin()),
        }
    }

    /// What was last copied, as RLE, unless it is too large for a clipboard.
    pub fn copied(&self) -> Result<Option<String>> {
        const MOST_CELLS: u64 = 2_000_000;
        let fits = |pattern: &&Pattern| pattern.population() <= MOST_CELLS;
        let Some(pattern) = self.viewer.editor.clipboard.as_ref().filter(fits) else { return Ok(None) };
        // `to_bytes` would add every format's writer to the download before the first frame.
        let mut rle = Vec::new();
        pattern.near_origin().world()?.write_rle(&mut rle)?;
        Ok(Some(String::from_utf8_lossy(&rle).into()))
    }

    /// How far the user's work has got.
    pub fn progress(&self) -> Result<Ts<Progress>> {
        let (viewer, playback) = (&self.viewer, &self.viewer.playback);
        let progress = Progress {
            opening: viewer.opening(),
            revision: viewer.revision(),
            generation: viewer.figures().generation.to_string(),
            population: viewer.figures().population.to_f64().min(f64::MAX),
            is_resting: !playback.is_playing && playback.goal.is_none() && viewer.is_current(),
            is_in_stroke: viewer.editor.stroke.is_some(),
            is_small: viewer.is_small(),
        };
        Ok(progress.into_ts()?)
    }

    /// Whether undo, or with `redo` that, would show another of the worlds that have been opened.
    #[wasm_bindgen(js_name = undoLeaves)]
    pub fn undo_leaves(&self, redo: bool) -> bool {
        self.viewer.opening_after_undo(redo).is_some_and(|opening| opening != self.viewer.opening())
    }

    /// Whether the world that was opened under this number can still be shown.
    pub fn remembers(&self, opening: u32) -> bool {
        self.viewer.remembers(opening)
    }

    /// Whether the world's rule has a table that is not built in.
    #[wasm_bindgen(js_name = hasOwnTable)]
    pub fn has_own_table(&self) -> bool {
        self.viewer.world().rule().carried_file().is_some()
    }

    /// What a list shows of the world, as it was opened or last edited.
    pub fn preview(&self) -> Result<Ts<Preview>> {
        Ok(Preview::of(self.viewer.origin())?.into_ts()?)
    }

    /// One of the viewer's stages, packed.
    pub fn stage(&self, index: usize) -> Result<Option<Vec<u8>>> {
        self.viewer.stages()[index].map(pack).transpose()
    }

    /// Opens a world under a number, with its last two [stages](Self::stage). After an error the last world is as
    /// it was.
    ///
    /// An earlier release may have read a file that this one refuses. The earliest stage then stands in for
    /// that, and the answer is false.
    pub fn restore(
        &mut self,
        request: Ts<Request>,
        content: &[u8],
        edited: Option<Vec<u8>>,
        latest: Option<Vec<u8>>,
        opening: u32,
    ) -> Result<bool> {
        let [edited, latest] = [edited, latest].map(|stage| stage.as_deref().map(unpack).transpose());
        let (mut edited, mut latest) = (edited?, latest?);
        let source = request.to_rust()?.load(content, None);
        let is_whole = source.is_ok();
        self.show(source.or_else(|error| edited.take().or_else(|| latest.take()).ok_or(error))?, opening)?;
        self.viewer.restore(edited, latest);
        self.fit();
        Ok(is_whole)
    }
}
