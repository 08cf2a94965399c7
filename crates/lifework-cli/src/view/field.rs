//! Drawing the cells: as squares of several characters, half blocks, braille or plain ASCII.

use std::ops::Range;

use lifework::{Integer, Theme};
use lifework_viewer::{Picture, Window, scaled};
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

use super::App;

const STAMP: Color = Color::Indexed(213);
const SELECTED: Color = Color::Indexed(60);
const OUTSIDE: Color = Color::Indexed(240);

/// A square of cells, as it is to be drawn.
#[derive(Clone, Copy, Default)]
struct Dot {
    density: f32,
    colour: Option<Color>,
}

impl Dot {
    fn is_lit(self) -> bool {
        self.density > 0.0
    }
}

impl App {
    pub(super) fn draw_field(&mut self, buffer: &mut Buffer) -> lifework::Result<()> {
        let Picture { camera, densities, states } = self.viewer.picture()?;
        let (window, first_dot) = (camera.window(), Window::first_dot);
        let Window { ref corner, columns, zoom, spread, .. } = window;
        let is_braille = spread > 0;
        let dots = self.dots(&window, &densities, states.as_deref())?;
        let inside = |start: &Integer, side: Option<u64>| {
            side.map_or(0..usize::MAX, |side| {
                dots_within(&(Integer::from(0) - side / 2 - start), &side.into(), zoom)
            })
        };
        let grid = self.viewer.world().grid();
        let (inside_columns, inside_rows) =
            (inside(&corner.0, grid.width()), inside(&corner.1, grid.height()));
        let cursor = self.viewer.editor.cursor.as_ref().and_then(|cell| window.place(cell));
        let selected = self.viewer.editor.selection.as_ref().map(|rect| {
            let columns = dots_within(&(rect.x() - &corner.0), rect.width(), zoom);
            [columns, dots_within(&(rect.y() - &corner.1), rect.height(), zoom)]
        });
        // The picture may be from before a change of size.
        let width = camera.screen.width.min(self.viewer.camera.screen.width);
        let height = camera.screen.height.min(self.viewer.camera.screen.height);

        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let span = |at: u16, spread| {
                first_dot(at, spread)..first_dot(at + 1, spread).max(first_dot(at, spread) + 1)
            };
            let (across, down, cell) = (span(x, spread), span(y, spread + 1), &mut buffer[(x, y)]);
            let dot = |column: usize, row: usize| dots[(down.start + row) * columns + across.start + column];
            let overlaps = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
            if !overlaps(&across, &inside_columns) || !overlaps(&down, &inside_rows) {
                cell.set_char(if self.preferences.is_ascii { '/' } else { '░' });
                cell.set_fg(if self.preferences.has_colour { OUTSIDE } else { Color::Reset });
            } else if is_braille {
                draw_braille(cell, std::array::from_fn(|index| dot(index % 2, index / 2)));
            } else {
                draw_halves(cell, [dot(0, 0), dot(0, down.len() - 1)], self.preferences.is_ascii);
            }
            if let Some([columns, rows]) = &selected
                && overlaps(&across, columns)
                && overlaps(&down, rows)
            {
                match self.preferences.has_colour {
                    true if cell.bg == Color::Reset => cell.bg = SELECTED,
                    true => {}
                    false => cell.modifier.insert(Modifier::REVERSED),
                }
            }
            if cursor.is_some_and(|(column, row)| across.contains(&column) && down.contains(&row)) {
                cell.set_char(if dot(0, 0).is_lit() { '*' } else { '+' }).modifier.insert(Modifier::REVERSED);
            }
        }
        Ok(())
    }

    fn dots(
        &mut self,
        window: &Window,
        densities: &[f32],
        states: Option<&[u8]>,
    ) -> lifework::Result<Vec<Dot>> {
        let Window { ref corner, columns, rows, zoom, .. } = *window;
        let mut dots: Vec<Dot> = densities.iter().map(|&density| Dot { density, colour: None }).collect();
        if let Some(states) = states.filter(|_| self.preferences.has_colour) {
            let colours = Theme::Dark.colours(self.viewer.world().rule());
            let colour = |state: u8| colours.get(usize::from(state)).copied().map(nearest_colour);
            dots.iter_mut().zip(states).for_each(|(dot, &state)| dot.colour = colour(state));
        } else if self.preferences.has_colour && zoom == 0 {
            let ages =
                self.ages.update(corner.clone(), columns, &self.viewer.figures().generation, densities);
            dots.iter_mut().zip(ages).for_each(|(dot, &age)| dot.colour = Some(colour_of_age(age)));
        } else if self.preferences.has_colour {
            let most = densities.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            dots.iter_mut().for_each(|dot| dot.colour = Some(colour_of_density(dot.density / most)));
        }
        if let Some(stamp) = self.viewer.editor.placed_stamp() {
            let stamped = stamp.world()?.densities(&corner.0, &corner.1, (columns, rows), zoom as u32)?;
            for (dot, _) in dots.iter_mut().zip(stamped).filter(|&(_, density)| density > 0.0) {
                *dot = Dot { density: 1.0, colour: self.preferences.has_colour.then_some(STAMP) };
            }
        }
        Ok(dots)
    }
}

/// The dots that touch `side` lines from `first` on.
fn dots_within(first: &Integer, side: &Integer, zoom: i32) -> Range<usize> {
    let clamped = |dot: Integer| dot.to_f64().max(0.0) as usize;
    clamped(scaled(first, -zoom))..clamped(scaled(first + side - 1, -zoom) + 1)
}

fn draw_halves(cell: &mut Cell, [upper, lower]: [Dot; 2], is_ascii: bool) {
    let is_faint = upper.density.max(lower.density) < 0.25;
    let (symbol, ascii, shown) = match (upper.is_lit(), lower.is_lit()) {
        (false, false) => return,
        (true, false) => ('▀', if is_faint { '\'' } else { '"' }, upper),
        (false, true) => ('▄', if is_faint { '.' } else { 'o' }, lower),
        (true, true) => {
            (if upper.colour == lower.colour { '█' } else { '▀' }, if is_faint { ':' } else { '#' }, upper)
        }
    };
    cell.set_char(if is_ascii { ascii } else { symbol }).set_fg(shown.colour.unwrap_or_default());
    if !is_ascii && symbol == '▀' && lower.is_lit() {
        cell.set_bg(lower.colour.unwrap_or_default());
    }
}

/// Draws eight dots as a braille character. They come in reading order, two to a row.
fn draw_braille(cell: &mut Cell, dots: [Dot; 8]) {
    const BITS: [u32; 8] = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];
    let bits: u32 = dots.iter().zip(BITS).filter(|(dot, _)| dot.is_lit()).map(|(_, bit)| bit).sum();
    let fullest = dots.into_iter().max_by(|a, b| a.density.total_cmp(&b.density)).unwrap_or_default();
    if let Some(symbol) = char::from_u32(0x2800 + bits).filter(|_| bits != 0) {
        cell.set_char(symbol).set_fg(fullest.colour.unwrap_or_default());
    }
}

/// A cell's colour, from warm to cool as it ages, in tones that show on a light background as well as on a
/// dark.
fn colour_of_age(age: i16) -> Color {
    Color::Indexed([214, 178, 106, 71, 36, 37, 32, 33][age.max(1).ilog2() as usize])
}

/// The nearest in the cube of 216 colours, which every terminal with colour has.
fn nearest_colour(colour: [u8; 3]) -> Color {
    let level = |part: u8| if part < 48 { 0 } else { (part.max(75) - 35) / 40 };
    Color::Indexed(16 + colour.into_iter().fold(0, |index, part| 6 * index + level(part)))
}

fn colour_of_density(share_of_fullest: f32) -> Color {
    Color::Indexed([25, 31, 37, 43, 78, 148, 214][(share_of_fullest.sqrt() * 6.0).round() as usize])
}
