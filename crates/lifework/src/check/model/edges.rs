//! Which cells a program with some slips takes for a cell's neighbours.

use super::slip::{BOTTOM, LEFT, MinusOne, Modulus, Past, RIGHT, Sides, Slip, TOP};
use crate::Grid;

/// What is read at a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Cell(u32),
    Dead,
    Alive,
    Unknown,
}

/// Where a column or a row leads.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    /// A line of the grid, or one past an edge that is then treated rightly.
    At(i64),
    /// A line past an edge that goes into a flat index, and what is read if that is outside the grid.
    Flat(i64, Option<Source>),
    Is(Source),
}

/// The nine sources of each cell that does not simply read the cells around it.
pub(super) struct Surroundings {
    /// For each cell its place in `sources`, or `PLAIN`.
    places: Vec<u32>,
    sources: Vec<[Source; 9]>,
    /// Whether each row is plain, but for its first and last cells.
    plain_rows: Vec<bool>,
}

const PLAIN: u32 = u32::MAX;

impl Surroundings {
    pub fn new(slips: &[Slip], grid: &Grid, (width, height): (usize, usize)) -> Self {
        let lines = |side: usize, other: usize, ends| {
            let three = |own: i64| {
                [-1, 0, 1].map(|offset| reach(slips, (own, offset), (side as i64, other as i64), ends))
            };
            Vec::from_iter((0..side as i64).map(three))
        };
        let (columns, rows) = (lines(width, height, (LEFT, RIGHT)), lines(height, width, (TOP, BOTTOM)));
        let is_plain = |lines: &[[Line; 3]], at: usize| {
            (1..lines.len() - 1).contains(&at)
                && lines[at] == [-1, 0, 1].map(|offset| Line::At(at as i64 + offset))
        };
        let breaks_off = slips.iter().find_map(|slip| match slip {
            Slip::CountBreaksOff { by_columns, .. } => Some(*by_columns),
            _ => None,
        });
        let swap = slips.iter().find_map(|slip| match slip {
            Slip::SwapsIndices { is_whole } if width == height => Some(*is_whole),
            _ => None,
        });
        let plain_columns = Vec::from_iter((0..width).map(|x| swap.is_none() && is_plain(&columns, x)));
        let (mut places, mut sources) = (vec![PLAIN; width * height], Vec::new());
        for y in 0..height {
            let is_plain_row = is_plain(&rows, y);
            for x in (0..width).filter(|&x| !(is_plain_row && plain_columns[x])) {
                let (column, row) = if swap.is_some() { (y, x) } else { (x, y) };
                places[y * width + x] = sources.len() as u32;
                let mut nine = std::array::from_fn(|place| match place {
                    4 if swap == Some(true) => Source::Cell((row * width + column) as u32),
                    4 => Source::Cell((y * width + x) as u32),
                    _ => source(columns[column][place % 3], rows[row][place / 3], grid, (width, height)),
                });
                if let Some(by_columns) = breaks_off {
                    let order = (0..9).map(|turn| if by_columns { turn % 3 * 3 + turn / 3 } else { turn });
                    let unreached = Vec::from_iter(order.skip_while(|&place| nine[place] != Source::Dead));
                    unreached
                        .into_iter()
                        .filter(|&place| place != 4)
                        .for_each(|place| nine[place] = Source::Dead);
                }
                sources.push(nine);
            }
        }
        if let Some(Slip::Corners(past)) = slips.iter().find(|slip| matches!(slip, Slip::Corners(_))) {
            for (cell, place) in [(0, 0), (width - 1, 2), (width * (height - 1), 6), (width * height - 1, 8)]
            {
                sources[places[cell] as usize][place] =
                    if *past == Past::Dead { Source::Dead } else { Source::Unknown };
            }
        }
        let is_plain_row = |row: &[u32]| width > 2 && row[1..width - 1].iter().all(|&place| place == PLAIN);
        Self { plain_rows: places.chunks(width).map(is_plain_row).collect(), places, sources }
    }

    pub fn is_plain_row(&self, y: usize) -> bool {
        self.plain_rows[y]
    }

    pub fn of(&self, cell: usize) -> Option<&[Source; 9]> {
        self.sources.get(self.places[cell] as usize)
    }
}

/// Where the column or row at an `offset` from a cell's `own` leads, in a direction that
/// is `side` long and has these two `ends`.
fn reach(slips: &[Slip], (own, offset): (i64, i64), (side, other): (i64, i64), ends: (Sides, Sides)) -> Line {
    let line = own + offset;
    let end = if line < 0 { ends.0 } else { ends.1 * Sides::from(line >= side) };
    let inward = |depth: i64| (if line < 0 { depth } else { side - 1 - depth }).clamp(0, side - 1);
    let mut reached = Line::At(line);
    // A slip at one side goes over one at all of them, whichever was found first.
    let is_of_sides = |slip: &&Slip| matches!(slip, Slip::Past(..));
    for &slip in slips.iter().filter(|slip| !is_of_sides(slip)).chain(slips.iter().filter(is_of_sides)) {
        reached = match slip {
            Slip::Past(sides, past) if sides & end != 0 => match past {
                Past::Dead => Line::Is(Source::Dead),
                Past::Alive => Line::Is(Source::Alive),
                Past::Unknown => Line::Is(Source::Unknown),
                Past::Opposite => Line::At(inward(side - 1)),
                Past::BeforeOpposite => Line::At(inward(side - 2)),
                Past::OtherSide => Line::At(inward(other - 1)),
                Past::Own(depth) => Line::At(inward(depth.into())),
                Past::Flat { wraps } => Line::Flat(line, (!wraps).then_some(Source::Dead)),
            },
            Slip::NegativeModulo(minus_one) if line < 0 => match minus_one {
                MinusOne::EarlierInMemory { is_known: true } => Line::Flat(line, Some(Source::Dead)),
                MinusOne::EarlierInMemory { is_known: false } => Line::Flat(line, Some(Source::Unknown)),
                MinusOne::Dead => Line::Is(Source::Dead),
                MinusOne::Unknown => Line::Is(Source::Unknown),
                MinusOne::Unsigned(greatest) => Line::At((greatest % side as u64) as i64),
            },
            Slip::NegativeModulo(_) => Line::At(line % side),
            Slip::Modulus(sides, modulus) if sides & ends.0 != 0 => {
                let wrapped = match modulus {
                    Modulus::OneShort => line.rem_euclid((side - 1).max(1)),
                    Modulus::OtherSide { adds_own } => (line + side * i64::from(adds_own)).rem_euclid(other),
                };
                match wrapped {
                    wrapped if wrapped < side => Line::At(wrapped),
                    _ if end != 0 => Line::Is(Source::Unknown),
                    // Whole lines of unknown neighbours would excuse any picture.
                    _ => Line::Is(Source::Dead),
                }
            }
            Slip::Blind(sides)
                if (line <= 0 && sides & ends.0 != 0) || (line >= side - 1 && sides & ends.1 != 0) =>
            {
                Line::Is(Source::Dead)
            }
            Slip::WrapsEarly { sides, even_own }
                if (offset < 0 || even_own) && line <= 0 && sides & ends.0 != 0 =>
            {
                Line::At(side - 1)
            }
            Slip::WrapsEarly { sides, even_own }
                if (offset > 0 || even_own) && line >= side - 1 && sides & ends.1 != 0 =>
            {
                Line::At(0)
            }
            Slip::SeesSquare if line >= other => Line::Is(Source::Dead),
            Slip::CountBreaksOff { minus_one_wraps: true, .. } if line < 0 => Line::At(side - 1),
            Slip::CountBreaksOff { .. } if end != 0 => Line::Is(Source::Dead),
            Slip::Slices if own == 0 || end != 0 => Line::Is(Source::Dead),
            _ => reached,
        };
    }
    reached
}

fn source(column: Line, row: Line, grid: &Grid, (width, height): (usize, usize)) -> Source {
    let (width, height) = (width as i64, height as i64);
    let seen = |x: i64, y: i64| match (0..width).contains(&x) && (0..height).contains(&y) {
        true => Some((x, y)),
        false => grid.seen_from_corner(x, y),
    };
    let (place, outside) = match (column, row) {
        (Line::Is(Source::Unknown), _) | (_, Line::Is(Source::Unknown)) => return Source::Unknown,
        (Line::Is(source), _) | (_, Line::Is(source)) => return source,
        (Line::At(x), Line::At(y)) => (seen(x, y), None),
        (Line::Flat(x, outside), Line::At(y)) => (seen(0, y).map(|(_, y)| (x, y)), outside),
        (Line::At(x), Line::Flat(y, outside)) => (seen(x, 0).map(|(x, _)| (x, y)), outside),
        (Line::Flat(x, outside), Line::Flat(y, _)) => (Some((x, y)), outside),
    };
    let Some(index) = place.map(|(x, y)| y * width + x) else { return Source::Dead };
    let outside = outside.filter(|_| !(0..width * height).contains(&index));
    outside.unwrap_or(Source::Cell(index.rem_euclid(width * height) as u32))
}
