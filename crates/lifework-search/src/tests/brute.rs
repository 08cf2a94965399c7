//! Random rules, and the plainest way of running patterns under them.

use std::collections::{BTreeMap, BTreeSet};

use lifework::{Rule, Symmetry};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::Likeness;
use crate::space::{Point, Turn};

/// Places and their states, in reading order.
pub type Cells = Vec<(Point, u8)>;

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: u64) -> u64 {
        self.0.next_u64() % count
    }
}

pub struct Universe {
    pub rule: Rule,
    table: Vec<bool>,
    pub states: u8,
    /// The turns of the grid, and those of them that keep the rule.
    grid: Vec<Turn>,
    turns: Vec<Turn>,
}

/// A pattern that comes back, with all of its phases.
pub struct Orbit {
    pub phases: Vec<Cells>,
    pub shift: Point,
}

fn bit([x, y]: Point) -> usize {
    if x.abs().max(y.abs()) > 1 { 0 } else { 1 << (4 - x - 3 * y) }
}

fn turned_neighbourhood(cells: usize, turn: Turn) -> usize {
    let places = (0..9).map(|place| [place % 3 - 1, place / 3 - 1]);
    places.filter(|&place| cells & bit(place) != 0).map(|place| bit(turn.of(place))).sum()
}

pub fn sorted(cells: impl IntoIterator<Item = (Point, u8)>) -> Cells {
    let mut cells = Cells::from_iter(cells);
    cells.sort_by_key(|&([x, y], _)| (y, x));
    cells
}

/// The cells turned, with the first of them at (0, 0).
pub fn shape(cells: &Cells, turn: Turn) -> Cells {
    let cells = sorted(cells.iter().map(|&(point, state)| (turn.of(point), state)));
    cells.iter().map(|&([x, y], state)| ([x - cells[0].0[0], y - cells[0].0[1]], state)).collect()
}

/// How many values a function of the place spans.
pub fn span(phases: &[Cells], of: impl Fn(Point) -> i32) -> i32 {
    let values = Vec::from_iter(phases.iter().flatten().map(|&(point, _)| of(point)));
    values.iter().max().unwrap() - values.iter().min().unwrap() + 1
}

impl Universe {
    /// Isotropic, hexagonal, with one mirror or with no symmetry, by the seed; and sometimes with dying states.
    pub fn random(seed: u64) -> Self {
        let (mut dice, is_hexagonal) = (Dice::new(seed), seed % 5 == 2);
        let grid = Turn::all(is_hexagonal);
        let kept = match seed % 10 {
            4 => vec![Turn::NONE],
            9 => vec![Turn::NONE, Turn::FLIP_X],
            _ => grid.clone(),
        };
        let class = |cells: usize| {
            let cells = if is_hexagonal { cells & 0b110_111_011 } else { cells };
            kept.iter().map(|&turn| turned_neighbourhood(cells, turn)).min().unwrap()
        };
        let (classes, states) =
            (Vec::from_iter((0..512).map(class)), [2, 2, 2, 3, 2, 2, 4][seed as usize % 7]);
        let mut universe = Self {
            rule: Rule::default(),
            table: Vec::new(),
            states: states as u8,
            grid: Vec::new(),
            turns: Vec::new(),
        };
        // Few rules have a small ship, so rules are drawn until one has, and a slow one if the seed says so.
        let (least_period, is_slow) =
            [(1, false), (2, true), (3, true), (4, true), (2, false), (2, true)][dice.below(6) as usize];
        for _ in 0..3000 {
            let births = [0, 0, 20 + dice.below(30), 40, 30, 30];
            let chance =
                |cells: usize| if cells & 16 == 0 { births[cells.count_ones().min(5) as usize] } else { 40 };
            let draws = Vec::from_iter(
                (0..512).map(|cells| classes[cells] == cells && dice.below(100) < chance(cells)),
            );
            universe.table = classes.iter().map(|&class| draws[class]).collect();
            let is_ship = |_| {
                let cells =
                    Cells::from_iter((0..9).filter(|_| dice.below(5) < 2).map(|at| ([at % 3, at / 3], 1)));
                let is_small = |phases: &[Cells]| span(phases, |[x, _]| x).max(span(phases, |[_, y]| y)) <= 4;
                let orbit =
                    (!cells.is_empty()).then(|| universe.step(&cells)).filter(|next| !next.is_empty());
                orbit.and_then(|cells| universe.orbit(cells, 4, is_small)).is_some_and(
                    |Orbit { phases, shift: [dx, dy] }| {
                        phases.len() >= least_period
                            && (1..=phases.len() as i32 - i32::from(is_slow))
                                .contains(&dx.abs().max(dy.abs()))
                    },
                )
            };
            if (0..12).any(is_ship) {
                break;
            }
        }
        let table = universe.table;
        let digit = |six: &[bool]| {
            let value = (0..6).map(|at| usize::from(six.get(at) == Some(&true)) << (5 - at)).sum::<usize>();
            char::from(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[value])
        };
        let name =
            format!("MAP{}{}", String::from_iter(table.chunks(6).map(digit)), ["", "/3", "/4"][states - 2]);
        let is_kept =
            |turn: &&Turn| (0..512).all(|cells| table[cells] == table[turned_neighbourhood(cells, **turn)]);
        let turns = grid.iter().filter(is_kept).copied().collect();
        Self { rule: name.parse().unwrap(), table, states: states as u8, grid, turns }
    }

    pub fn step(&self, cells: &Cells) -> Cells {
        let (Some(&([_, top], _)), Some(&([_, bottom], _))) = (cells.first(), cells.last()) else {
            return Cells::new();
        };
        let left = cells.iter().map(|&([x, _], _)| x).min().unwrap() - 1;
        let width = cells.iter().map(|&([x, _], _)| x).max().unwrap() + 2 - left;
        let index = |x: i32, y: i32| ((y + 1 - top) * width + x - left) as usize;
        let mut grid = vec![(0, 0); index(left, bottom + 2)];
        for &([x, y], state) in cells {
            grid[index(x, y)].0 = state;
            for [dx, dy] in (0..9).map(|place| [place % 3 - 1, place / 3 - 1]).filter(|_| state == 1) {
                grid[index(x - dx, y - dy)].1 |= bit([dx, dy]);
            }
        }
        let next = (0..).zip(grid).map(|(at, (state, around))| {
            let state = match state {
                0 | 1 if self.table[around] => 1,
                0 => 0,
                _ => (state + 1) % self.states,
            };
            ([left + at % width, top - 1 + at / width], state)
        });
        next.filter(|&(_, state)| state != 0).collect()
    }

    pub fn history(&self, cells: &Cells) -> impl Iterator<Item = Cells> {
        std::iter::successors(Some(cells.clone()), |cells| Some(self.step(cells)))
    }

    /// The least shape among the orientations of a pattern's first phases.
    pub fn form(&self, cells: &Cells, phases: usize) -> Cells {
        let shapes = |phase: Cells| self.turns.iter().map(move |&turn| shape(&phase, turn));
        self.history(cells).take(phases).flat_map(shapes).min().unwrap()
    }

    /// Every way of filling some places, given in reading order, that is not empty.
    pub fn fillings(&self, places: Vec<Point>) -> impl Iterator<Item = Cells> + use<> {
        let states = u64::from(self.states);
        (1..states.pow(places.len() as u32)).map(move |number| {
            let state = |(digit, &place)| (place, (number / states.pow(digit) % states) as u8);
            (0..).zip(&places).map(state).filter(|&(_, state)| state != 0).collect()
        })
    }

    /// The orbit of a pattern that is back within so many generations, and meanwhile `fits`.
    pub fn orbit(&self, cells: Cells, longest: usize, fits: impl Fn(&[Cells]) -> bool) -> Option<Orbit> {
        let mut phases = vec![cells];
        while phases.len() <= longest && fits(&phases) {
            let (first, next) = (&phases[0], self.step(phases.last()?));
            let shift = [0, 1].map(|axis| next.first().map_or(0, |cell| cell.0[axis]) - first[0].0[axis]);
            if next.len() == first.len() && shape(&next, Turn::NONE) == shape(first, Turn::NONE) {
                return Some(Orbit { phases, shift });
            }
            next.first()?;
            phases.push(next);
        }
        None
    }

    /// All orbits that a box holds, by their periods and moves.
    pub fn orbits(&self, [width, height]: Point, longest: usize) -> BTreeMap<(usize, Point), Vec<Orbit>> {
        let fits = |phases: &[Cells]| span(phases, |[x, _]| x) <= width && span(phases, |[_, y]| y) <= height;
        let is_in_corner = |cells: &Cells| cells[0].0[1] == 0 && cells.iter().any(|&([x, _], _)| x == 0);
        let mut orbits = BTreeMap::<_, Vec<_>>::new();
        for cells in self
            .fillings((0..width * height).map(|at| [at % width, at / width]).collect())
            .filter(is_in_corner)
        {
            if let Some(orbit) = self.orbit(cells, longest, fits) {
                orbits.entry((orbit.phases.len(), orbit.shift)).or_default().push(orbit);
            }
        }
        orbits
    }

    /// The periods and moves of the ships that have a phase within 3x3.
    pub fn small_ships(&self) -> Vec<(usize, Point)> {
        let is_small = |phases: &[Cells]| phases.iter().all(|phase| phase.len() < 10);
        let fillings =
            self.fillings((0..if self.states == 2 { 9 } else { 6 }).map(|at| [at % 3, at / 3]).collect());
        let motions = fillings
            .filter_map(|cells| self.orbit(cells, 4, is_small))
            .map(|orbit| (orbit.phases.len(), orbit.shift));
        BTreeSet::from_iter(motions).into_iter().filter(|&(_, shift)| shift != [0, 0]).collect()
    }

    /// The symmetries that can be asked for under the rule.
    pub fn likenesses(&self) -> Vec<Likeness> {
        let is_asked = |&likeness: &Likeness| {
            crate::Search::in_box(1, 1)
                .period(2)
                .rule(self.rule.clone())
                .symmetry(likeness)
                .start(&Default::default())
                .is_ok()
        };
        Likeness::all().filter(is_asked).collect()
    }

    /// Whether an orbit has a symmetry. Its centre, or its mirror, has to be at the mean of the cells.
    pub fn has(&self, Orbit { phases, shift }: &Orbit, likeness: Likeness) -> bool {
        use Symmetry::*;
        let takes = |turn: Turn, time: usize| {
            self.turns.contains(&turn)
                && turn.of(*shift) == *shift
                && shape(&phases[0], turn) == shape(&phases[time], Turn::NONE)
        };
        let Likeness::Always(symmetry) = likeness else {
            return phases.len() % 2 == 0
                && self.grid.iter().any(|&turn| turn.is_reflection() && takes(turn, phases.len() / 2));
        };
        let (third, [x, y, up, down]) = (
            Turn::SIXTH.after(Turn::SIXTH),
            [Turn::FLIP_X, Turn::FLIP_Y, Turn::ANTI_TRANSPOSE, Turn::TRANSPOSE],
        );
        // The centre lies between cells on so many of the axes that count.
        let (turns, axes, between): (&[Turn], usize, usize) = match symmetry {
            C2Cell => (&[Turn::HALF], 2, 0),
            C2Edge => (&[Turn::HALF], 2, 1),
            C2Corner => (&[Turn::HALF], 2, 2),
            C4Cell => (&[Turn::QUARTER], 2, 0),
            C4Corner => (&[Turn::QUARTER], 2, 2),
            D2Odd => (&[x], 1, 0),
            D2Even => (&[x], 1, 1),
            D2Diagonal => (&[up], 0, 0),
            D2Along => (&[down], 0, 0),
            D4Cell => (&[x, y], 2, 0),
            D4Edge => (&[x, y], 2, 1),
            D4Corner => (&[x, y], 2, 2),
            D4DiagonalCell => (&[up, down], 2, 0),
            D4DiagonalCorner => (&[up, down], 2, 2),
            D8Cell => (&[x, up], 2, 0),
            D8Corner => (&[x, up], 2, 2),
            C3Cell => (&[third], 2, 0),
            C6 => (&[Turn::SIXTH], 2, 0),
            D6Across => (&[third, up], 2, 0),
            D6Along => (&[third, down], 2, 0),
            D12 => (&[Turn::SIXTH, up], 2, 0),
            _ => (&[], 0, 0),
        };
        self.grid.iter().any(|&way| {
            let sum =
                |axis: usize| phases[0].iter().map(|&(point, _)| way.inverse().of(point)[axis]).sum::<i32>();
            let off_cell = (0..axes).filter(|&axis| sum(axis) % phases[0].len() as i32 != 0).count();
            between == off_cell && turns.iter().all(|&turn| takes(way.after(turn).after(way.inverse()), 0))
        })
    }
}
