//! Which cells go on which pixels.

use super::Picture;
use super::palette::Palette;
use crate::{Error, Grid, Integer, Rect, Result, World};

const LONGEST_SIDE: u64 = 16384;
const USUAL_SIDE: u64 = 800;
const USUAL_LARGEST_CELL: u64 = 24;

/// A *dot* is a square of 2^`zoom` cells a side, drawn `dot_size` pixels a side. One of the two is 1.
pub(super) struct Canvas {
    pub width: usize,
    pub height: usize,
    pub dot_size: i64,
    pub zoom: u32,
    pub palette: Palette,
    /// The cells that are asked for, and the pixel at which they start.
    frame: Rect,
    offset: (i64, i64),
    has_lines: bool,
    /// The region outside which no cell is drawn.
    region: Option<Rect>,
}

impl Canvas {
    /// The canvas for a pattern that stays within `bounds`.
    pub fn new(picture: &Picture, world: &World, bounds: Option<Rect>) -> Result<Self> {
        let (grid, palette) = (world.grid(), Palette::new(picture.theme, world.rule()));
        let (bounds, region) = (bounds.unwrap_or_else(|| Rect::new(0, 0, 1, 1)), picture.region.clone());
        let frame =
            region.clone().or_else(|| grid.frame(Some(with_margin(bounds)))).expect("there are bounds");
        if *frame.width() < 1 || *frame.height() < 1 || picture.cell_size == Some(0) {
            return Err(Error::argument("a region must hold a cell, and a cell must take a pixel"));
        }
        let (dot_size, zoom) = scale(picture, &frame);
        let [needed_width, needed_height] =
            [frame.width(), frame.height()].map(|side| dots(side, zoom) * dot_size);
        let asked = picture.size.map(|(width, height)| (width.into(), height.into()));
        let (width, height) = asked.unwrap_or((needed_width.clone(), needed_height.clone()));
        let allowed =
            |side: &Integer| side.to_i64().filter(|&side| (1..=LONGEST_SIDE as i64).contains(&side));
        let (Some(columns), Some(rows)) = (allowed(&width), allowed(&height)) else {
            return Err(Error::argument(format!(
                "a picture cannot be {width}x{height} pixels; each side must be from 1 to {LONGEST_SIDE}, so ask for smaller cells or a region"
            )));
        };
        let centred = |room: i64, needed: &Integer| {
            allowed(needed).filter(|&needed| needed <= room).map(|needed| (room - needed) / 2)
        };
        let offset = centred(columns, &needed_width).zip(centred(rows, &needed_height)).ok_or_else(|| {
            Error::argument(format!("the cells need {needed_width}x{needed_height} pixels, more than {width}x{height}; give only one size"))
        })?;
        let has_lines = dot_size >= 3 && picture.grid_lines.unwrap_or(dot_size >= 8);
        let (width, height, dot_size) = (columns as usize, rows as usize, dot_size as i64);
        Ok(Self { width, height, dot_size, zoom, palette, frame, offset, has_lines, region })
    }

    /// A place in the palette for each pixel, with the view moved right and down by `pan` pixels.
    pub fn paint(&self, world: &World, pan: (i64, i64)) -> Result<Vec<u8>> {
        /// Densities take four bytes a dot, so only this many rows of them are held.
        const BAND: i64 = 256;
        // An encoder may hold as much again.
        let (width, height) = (self.width, self.height);
        let bytes = 2 * width as u128 * height as u128;
        world.memory().check(bytes, format_args!("a picture of {width}x{height}"))?;
        let place = |pixel: i64| {
            (pixel.div_euclid(self.dot_size), self.has_lines && pixel.rem_euclid(self.dot_size) == 0)
        };
        let axis = |start: i64, pixels: usize| Vec::from_iter((start..start + pixels as i64).map(place));
        let (across, down) = (axis(pan.0 - self.offset.0, width), axis(pan.1 - self.offset.1, height));
        let (first, columns) = (across[0].0, (across[self.width - 1].0 - across[0].0 + 1) as usize);
        let cell = |start: &Integer, dot: i64| (&Integer::from(dot) << self.zoom) + start;
        let shown = self.shown_dots(world.grid());
        let mut pixels = Vec::with_capacity(self.width * self.height);
        for band in down.chunk_by(|a, b| a.0.div_euclid(BAND) == b.0.div_euclid(BAND)) {
            let (top, rows) = (band[0].0, (band[band.len() - 1].0 - band[0].0 + 1) as usize);
            let (x, y) = (cell(self.frame.x(), first), cell(self.frame.y(), top));
            let densities = world.densities(&x, &y, (columns, rows), self.zoom)?;
            let mut places = match world.rule().states() {
                2 => vec![1; densities.len()],
                _ => world.states(x, y, (columns, rows), self.zoom)?,
            };
            for (place, density) in places.iter_mut().zip(densities) {
                *place = self.palette.shade(*place, density);
            }
            for &(row, is_on_line) in band {
                let places = &places[(row - top) as usize * columns..];
                pixels.extend(across.iter().map(|&(column, is_line)| match () {
                    () if !shown[0].contains(&column) || !shown[1].contains(&row) => self.palette.outside,
                    () if is_line || is_on_line => self.palette.line,
                    () => places[(column - first) as usize],
                }));
            }
        }
        Ok(pixels)
    }

    /// The columns and the rows of dots that touch the grid and any region.
    fn shown_dots(&self, grid: &Grid) -> [std::ops::Range<i64>; 2] {
        let far = &Integer::from(i64::MAX / 4) << self.zoom;
        let around = Rect::new(self.frame.x() - &far, self.frame.y() - &far, &far * 2, &far * 2);
        let limits = [grid.frame(Some(around)), self.region.clone()];
        let span = |origin: &Integer, start: fn(&Rect) -> Integer, end: fn(&Rect) -> Integer| {
            let dot = |line: Integer| {
                (&(line - origin) >> self.zoom).clamp(i64::MIN.into(), i64::MAX.into()).to_i64().unwrap_or(0)
            };
            let limits = limits.iter().flatten();
            let first = limits.clone().map(|limit| dot(start(limit))).max().unwrap_or(0);
            first..limits.map(|limit| dot(end(limit) - 1).saturating_add(1)).min().unwrap_or(0)
        };
        [
            span(self.frame.x(), |rect| rect.x().clone(), Rect::right),
            span(self.frame.y(), |rect| rect.y().clone(), Rect::bottom),
        ]
    }
}

fn with_margin(bounds: Rect) -> Rect {
    let margin = (bounds.width().max(bounds.height()) >> 6) + 2;
    let [width, height] = [bounds.width(), bounds.height()].map(|side| &margin * 2 + side);
    Rect::new(bounds.x() - &margin, bounds.y() - &margin, width, height)
}

fn dots(cells: &Integer, zoom: u32) -> Integer {
    (&(cells - 1) >> zoom) + 1
}

/// The pixels a dot, and the zoom.
fn scale(picture: &Picture, frame: &Rect) -> (u64, u32) {
    if let Some(cell_size) = picture.cell_size {
        return (cell_size, 0);
    }
    let (width, height) = picture.size.unwrap_or((USUAL_SIDE, USUAL_SIDE));
    let fitting = |pixels: u64, cells: &Integer| cells.to_u64().map_or(0, |cells| pixels / cells);
    match fitting(width, frame.width()).min(fitting(height, frame.height())) {
        0 => {
            // Each zoom halves the picture, so the usual size is only the least that it comes to.
            let slack = if picture.size.is_some() { 1 } else { 2 };
            let fits = |&zoom: &u32| {
                dots(frame.width(), zoom) <= width.max(1).saturating_mul(slack)
                    && dots(frame.height(), zoom) <= height.max(1).saturating_mul(slack)
            };
            (1, (0..).find(fits).expect("one dot holds everything in the end"))
        }
        cell_size if picture.size.is_some() => (cell_size, 0),
        cell_size => (cell_size.min(USUAL_LARGEST_CELL), 0),
    }
}
