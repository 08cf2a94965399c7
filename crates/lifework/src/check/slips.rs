//! The usual mistakes in a Life program, each simulated to see whether it gives the pictures seen.

use super::Cause;
use super::gather::Seen;
use super::numbering::Numbering;
use super::simulation::Simulation;
use crate::cells::Bitmap;
use crate::engine::Task;
use crate::job::Reporter;
use crate::rule::{Counts, Neighbourhood};
use crate::{Edges, Grid, Integer, Result, Rule};

/// The most cells times generations for a slip that no engine can run, and that goes a cell at a time.
const MOST_WORK: u64 = 1 << 27;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Slip {
    /// The generations that are taken beyond those asked for.
    OffBy(i8),
    Transposed,
    Edges(Edges),
    BitOrder,
    CountsItself,
    InPlace,
    /// Whether the flat index wraps round, or is dead past its ends.
    FlatIndex {
        wraps: bool,
    },
    FrozenBorder(Border),
    NegativeModulo(MinusOne),
    /// An index of -1 is the last line, as in Python, and one past the end is dead.
    NegativeIndex,
}

/// What the outermost cells hold if they are never written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Border {
    Kept,
    /// The next grid starts empty, and is copied over the last.
    Emptied,
    /// The next grid starts empty, and the two change places.
    Alternating,
}

/// What `-1 % side` leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MinusOne {
    /// The cell before, in one block of memory, before which there are zeros.
    EarlierInMemory,
    Dead,
    /// The remainder of this number, as which an unsigned type holds -1.
    Unsigned(u64),
}

/// The slips that are tried. Where several give the same pictures, the first is named.
const SLIPS: [Slip; 18] = [
    Slip::OffBy(1),
    Slip::OffBy(-1),
    Slip::Transposed,
    Slip::Edges(Edges::Wrap),
    Slip::Edges(Edges::Dead),
    Slip::InPlace,
    Slip::CountsItself,
    Slip::BitOrder,
    Slip::FlatIndex { wraps: false },
    Slip::FlatIndex { wraps: true },
    Slip::FrozenBorder(Border::Kept),
    Slip::FrozenBorder(Border::Emptied),
    Slip::FrozenBorder(Border::Alternating),
    Slip::NegativeModulo(MinusOne::EarlierInMemory),
    Slip::NegativeModulo(MinusOne::Dead),
    Slip::NegativeModulo(MinusOne::Unsigned(u32::MAX as u64)),
    Slip::NegativeModulo(MinusOne::Unsigned(u64::MAX)),
    Slip::NegativeIndex,
];

impl Slip {
    pub fn cause(self) -> Cause {
        match self {
            Self::OffBy(_) => Cause::OffByOne,
            Self::Transposed => Cause::Transposed,
            Self::Edges(Edges::Dead) => Cause::DeadEdges,
            Self::Edges(_) | Self::NegativeIndex => Cause::WrappedEdges,
            Self::BitOrder => Cause::BitOrder,
            Self::CountsItself => Cause::CountsItself,
            Self::InPlace => Cause::InPlaceUpdate,
            Self::FlatIndex { .. } => Cause::RowsRunTogether,
            Self::FrozenBorder(_) => Cause::FrozenBorder,
            Self::NegativeModulo(_) => Cause::NegativeModulo,
        }
    }
}

pub(super) struct Found {
    /// The slips that give exactly the pictures seen, one for each cause.
    pub slips: Vec<Slip>,
    /// Whether some slips were too much work to try.
    pub is_partial: bool,
}

impl Found {
    pub fn none(seen: &Seen, way: &Numbering) -> Self {
        Self { slips: Vec::new(), is_partial: work(seen, way) > MOST_WORK }
    }
}

pub(super) fn find(seen: &Seen, way: &Numbering, reporter: &mut Reporter) -> Result<Found> {
    let mut found = Found::none(seen, way);
    for slip in SLIPS {
        if found.slips.iter().all(|known| known.cause() != slip.cause())
            && gives_pictures(slip, seen, way, reporter)?
        {
            found.slips.push(slip);
        }
    }
    Ok(found)
}

/// Whether dead and joined edges both give the pictures, on some sides or all, where that is quick to tell.
pub(super) fn other_edges_agree(seen: &Seen, way: &Numbering, reporter: &mut Reporter) -> Result<bool> {
    let other = if seen.task.grid.edges() == Edges::Dead { Edges::Wrap } else { Edges::Dead };
    let work = work(seen, way);
    Ok((work <= MOST_WORK && gives_pictures(Slip::Edges(other), seen, way, reporter)?)
        || (work <= MOST_WORK / 32 && gives_pictures(Slip::NegativeIndex, seen, way, reporter)?))
}

/// The cells times the generations.
fn work(seen: &Seen, way: &Numbering) -> Integer {
    way.end() * (seen.start.width() * seen.start.height())
}

fn gives_pictures(slip: Slip, seen: &Seen, way: &Numbering, reporter: &mut Reporter) -> Result<bool> {
    let Some(mut program) = Program::with(slip, seen)? else { return Ok(false) };
    for (index, picture) in seen.pictures[..way.count].iter().enumerate() {
        let generation = match (slip, way.generation(index)) {
            (Slip::OffBy(more), generation) if generation > 0 || way.count == 1 => generation + more,
            (_, generation) => generation,
        };
        let printed = match &mut program {
            _ if generation < 0 => None,
            Program::Engine(run) if slip == Slip::Transposed => {
                Some(run.picture_at(&generation, reporter)?.transposed())
            }
            Program::Engine(run) => Some(run.picture_at(&generation, reporter)?),
            Program::Plain(plain) => plain.picture_at(&generation, reporter)?,
        };
        if printed.as_ref() != Some(picture) {
            return Ok(false);
        }
    }
    Ok(true)
}

enum Program<'a> {
    /// The slip amounts to another start, rule or grid.
    Engine(Box<Simulation>),
    Plain(Plain<'a>),
}

impl<'a> Program<'a> {
    /// The program that makes a slip, unless the slip cannot be made in this world.
    fn with(slip: Slip, seen: &'a Seen) -> Result<Option<Self>> {
        let (Seen { start, task, .. }, (width, height)) = (seen, seen.start.size());
        let run = match slip {
            Slip::OffBy(_) | Slip::Transposed => Some(seen.true_run()),
            Slip::Edges(edges) => {
                let grid = Grid::new(width as u64, height as u64, edges)?;
                (grid != task.grid).then(|| Simulation::new(start, &Task { grid, ..task.clone() }))
            }
            Slip::NegativeIndex if task.grid.edges() != Edges::Dead => None,
            Slip::BitOrder => seen.is_start_given.then(|| {
                let mirrored = |cell: usize| cell < width * height && start.get(cell % width, cell / width);
                Simulation::new(&Bitmap::from_fn(width, height, |x, y| mirrored((y * width + x) ^ 7)), task)
            }),
            Slip::CountsItself => task.rule.counts().map(|counts| {
                let rule = Rule::from_counts(Counts { survival: counts.survival >> 1, ..counts });
                Simulation::new(start, &Task { rule, ..task.clone() })
            }),
            _ => {
                let cells = (0..width * height).map(|cell| start.get(cell % width, cell / width)).collect();
                return Ok(Some(Self::Plain(Plain::new(slip, seen, cells))));
            }
        };
        Ok(run.map(|run| Self::Engine(Box::new(run))))
    }
}

/// A program as a student would write it, with a flat array and a loop over its cells.
struct Plain<'a> {
    slip: Slip,
    seen: &'a Seen,
    cells: Vec<bool>,
    next: Vec<bool>,
    generation: u64,
    /// For each cell at an edge, in reading order, the cells that the program takes for its neighbourhood.
    edge_neighbours: Vec<[Option<usize>; 9]>,
}

impl<'a> Plain<'a> {
    fn new(slip: Slip, seen: &'a Seen, cells: Vec<bool>) -> Self {
        let size = seen.start.size();
        let around = |(x, y): (usize, usize)| {
            std::array::from_fn(|place| {
                locate(slip, seen, (x + place % 3) as i64 - 1, (y + place / 3) as i64 - 1)
            })
        };
        let edge_neighbours = places(size).filter(|&place| is_at_edge(place, size)).map(around).collect();
        let next =
            if slip == Slip::FrozenBorder(Border::Kept) { cells.clone() } else { vec![false; cells.len()] };
        Self { slip, seen, cells, next, generation: 0, edge_neighbours }
    }

    /// The program's picture of a generation, unless reaching it is too much work.
    fn picture_at(&mut self, generation: &Integer, reporter: &mut Reporter) -> Result<Option<Bitmap>> {
        if generation * self.cells.len() > MOST_WORK {
            return Ok(None);
        }
        while *generation > self.generation {
            reporter.check()?;
            self.step();
        }
        let (width, height) = self.seen.start.size();
        Ok(Some(Bitmap::from_fn(width, height, |x, y| self.cells[y * width + x])))
    }

    fn step(&mut self) {
        let (size @ (width, _), mut edge_neighbours) = (self.seen.start.size(), self.edge_neighbours.iter());
        for (x, y) in places(size) {
            let add = |around: Neighbourhood, is_alive: bool| around << 1 | usize::from(is_alive);
            let around = match is_at_edge((x, y), size) {
                true if matches!(self.slip, Slip::FrozenBorder(_)) => continue,
                true => {
                    let cells = edge_neighbours.next().into_iter().flatten();
                    cells.map(|cell| cell.is_some_and(|cell| self.cells[cell])).fold(0, add)
                }
                false => {
                    let cells = (y - 1..y + 2).flat_map(|row| &self.cells[row * width + x - 1..][..3]);
                    cells.copied().fold(0, add)
                }
            };
            let written = if self.slip == Slip::InPlace { &mut self.cells } else { &mut self.next };
            written[y * width + x] = self.seen.table.next(around);
        }
        match self.slip {
            Slip::InPlace => {}
            Slip::FrozenBorder(Border::Emptied) => self.cells.copy_from_slice(&self.next),
            _ => std::mem::swap(&mut self.cells, &mut self.next),
        }
        self.generation += 1;
    }
}

/// The column and row of each cell of a grid, in reading order.
pub(super) fn places((width, height): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

pub(super) fn is_at_edge((x, y): (usize, usize), (width, height): (usize, usize)) -> bool {
    x == 0 || y == 0 || x + 1 == width || y + 1 == height
}

/// The flat index that a program reads for the place (`x`, `y`), which may be one past an edge.
fn locate(slip: Slip, seen: &Seen, x: i64, y: i64) -> Option<usize> {
    let (width, height) = (seen.start.width() as i64, seen.start.height() as i64);
    let index = match slip {
        Slip::FlatIndex { wraps: false } => y * width + x,
        Slip::FlatIndex { wraps: true } => (y * width + x).rem_euclid(width * height),
        Slip::NegativeIndex if x == width || y == height => return None,
        Slip::NegativeIndex => y.rem_euclid(height) * width + x.rem_euclid(width),
        Slip::NegativeModulo(minus_one) => {
            let remainder = |line: i64, side: i64| match minus_one {
                MinusOne::Dead if line < 0 => None,
                MinusOne::Unsigned(greatest) if line < 0 => Some((greatest % side as u64) as i64),
                _ => Some(line % side),
            };
            remainder(y, height)? * width + remainder(x, width)?
        }
        _ => {
            let (x, y) = seen.task.grid.seen_from_corner(x, y)?;
            y * width + x
        }
    };
    (0..width * height).contains(&index).then_some(index as usize)
}
