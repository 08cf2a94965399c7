//! What the page is told for each frame.

use lifework::{Chance, Integer, Rect};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::Session;
use crate::error::Result;

/// A window of dots, and where it lies.
#[wasm_bindgen]
pub struct Dots {
    /// In dots.
    pub columns: usize,
    /// In pixels.
    pub left: f64,
    /// In pixels.
    pub top: f64,
    /// Of a dot, in pixels.
    pub width: f64,
    pixels: Vec<u8>,
}

#[wasm_bindgen]
impl Dots {
    /// Red, green, blue and opacity for each, row by row. This frees the rest.
    #[wasm_bindgen(js_name = intoPixels)]
    pub fn into_pixels(self) -> Vec<u8> {
        self.pixels
    }
}

#[wasm_bindgen]
impl Session {
    /// The cells in view.
    pub fn dots(&mut self) -> Result<Dots> {
        self.viewer.camera = self.view.camera();
        let (picture, held) = (self.viewer.picture()?, self.held().map(|cells| cells.world()).transpose()?);
        let shown = (self.viewer.world(), &self.viewer.figures().generation);
        let pixels = self.colouring.pixels(&picture, shown, held.as_ref())?.into_flattened();
        let window = picture.camera.window();
        let (left, top) = self.view.place(&window.corner);
        Ok(Dots { columns: window.columns, left, top, width: self.view.dot_width(window.zoom), pixels })
    }

    /// All else that the page shows, as its `Status`.
    pub fn status(&self) -> String {
        let (viewer, editor) = (&self.viewer, &self.viewer.editor);
        let (figures, playback, rule, grid) =
            (viewer.figures(), &viewer.playback, viewer.world().rule(), viewer.world().grid());
        let (dx, dy) = self.moved_by().unwrap_or_default();
        let selection = editor
            .selection
            .as_ref()
            .map(|rect| Rect::new(rect.x() + dx, rect.y() + dy, rect.width(), rect.height()));
        let state = |(state, colour)| json!({"colour": colour, "name": rule.state_name(state as u8)});
        let chance = |chance: Chance| json!({"synchrony": chance.synchrony(), "noise": chance.noise(), "seed": chance.seed().to_string(), "words": chance.to_string()});
        json!({
            "title": viewer.title(),
            "revision": viewer.revision(),
            "generation": figures.generation.to_string(),
            "population": figures.population.to_string(),
            "populations": Value::from_iter(viewer.populations().map(|population| population.min(f64::MAX))),
            "graphStart": viewer.first_generation_shown().to_string(),
            "goal": playback.goal.as_ref().filter(|_| !playback.is_playing).map(Integer::to_string),
            "isPlaying": playback.is_playing,
            "speed": playback.notch().0,
            "topSpeed": playback.notch().1,
            "speedName": playback.describe_speed(),
            "follows": self.follows,
            "rule": rule.to_string(),
            "edges": grid.edges().to_string(),
            "width": grid.width(),
            "height": grid.height(),
            "chance": viewer.world().chance().map(chance),
            "engine": self.engine.to_string(),
            "states": Value::from_iter(self.colouring.theme.colours(rule).into_iter().enumerate().map(state)),
            "drawingState": viewer.drawing_state(),
            "canUndo": viewer.can_undo()[0],
            "canRedo": viewer.can_undo()[1],
            "isPlacing": editor.stamp.is_some(),
            "scale": self.view.scale(),
            "grid": self.view.edges(&self.grid_in_view()),
            "selection": selection.as_ref().map(|rect| self.area(rect)),
            "cursor": self.cursor().map(|cell| self.area(&cell)),
        })
        .to_string()
    }
}

impl Session {
    fn area(&self, rect: &Rect) -> Value {
        let numbers = [rect.x(), rect.y(), rect.width(), rect.height()].map(Integer::to_string);
        json!({"edges": self.view.edges(rect), "cells": numbers})
    }

    /// An infinite side reaches well past the view.
    fn grid_in_view(&self) -> Rect {
        const PAST: f64 = 1e5;
        let (first, last) = (self.view.cell_at((-PAST, -PAST)), self.view.cell_at((PAST, PAST)));
        let span = |side: Option<u64>, first: Integer, last: Integer| match side {
            Some(side) => (Integer::from(0) - side / 2, side.into()),
            None => (first.clone(), last - first),
        };
        let grid = self.viewer.world().grid();
        let ((x, width), (y, height)) =
            (span(grid.width(), first.0, last.0), span(grid.height(), first.1, last.1));
        Rect::new(x, y, width, height)
    }
}
