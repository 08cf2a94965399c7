//! The rows of a ship in all of its generations, as one sequence.
//!
//! The ship is turned so that it moves up by `lag` rows in a period, and lies in a band along its path. Row `y` of
//! generation `t` has the place `y * period + t * lag` in the sequence, which is the same for row `y - lag` a period
//! later, as it must be. Rows that tie are taken in the order of their generations.
//!
//! A row is then the last of the four that one use of the rule relates: the two above it, and what the nearer of
//! those becomes. Only at the speed of light can that fourth one come later.

use num_integer::{Integer, gcd};

use super::relation::{Fold, Relation, Row};
use crate::space::{Cell, Group, Law, Motion, Point, Recurrence, Turn, dot};

/// A row has to fit in a word together with its surroundings.
pub(crate) const WIDEST: i32 = 56;

/// The widest rows that have tables.
const WIDEST_WITH_TABLES: i32 = 12;

/// Whether rows of so many bits can have tables and look far ahead, which makes the search over ten times as fast.
pub(crate) fn can_look_ahead(states: usize, Recurrence { period, shift }: Recurrence, bits: i32) -> bool {
    let (lag, is_sheared) = (shift[0].abs().max(shift[1].abs()), shift[0] != 0 && shift[1] != 0);
    states == 2 && (1..period).contains(&lag) && bits + i32::from(is_sheared) <= WIDEST_WITH_TABLES
}

/// What is particular to a place in the sequence. Other rows are given by how far ahead they are.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Step {
    /// The same row in the next generation, and in the one before.
    pub later: isize,
    pub earlier: isize,
    /// Under Generations, the same row in each generation whose live cells may still be dying.
    pub dying: Vec<isize>,
    /// Which relation holds with this row in the middle.
    pub relation: usize,
    /// The cells that a symmetry keeps dead, and those that it makes equal to a cell of a row that is no later.
    pub forbidden: Row,
    pub ties: Vec<(u32, isize, u32)>,
    /// For each shorter period by its number, the earlier row that it would make equal to this one.
    pub echoes: Vec<(usize, isize)>,
}

pub(crate) struct Band {
    pub(super) period: usize,
    pub(super) lag: usize,
    /// The number of bits in a row.
    pub(super) bits: u32,
    pub(super) relations: Vec<Relation>,
    /// The steps repeat after so many places.
    pub(super) steps: Vec<Step>,
    /// How many of the latest rows decide what can follow.
    pub(super) memory: usize,
    /// The first row that is not empty can be taken to be among so many from place 0.
    pub(super) starts: usize,
    pub(super) shorter_periods: usize,
    /// Whether a ship's mirror image is another of the band's ships.
    pub(super) can_flip: bool,
    pub(super) can_look_ahead: bool,
    states: usize,
    fold: Fold,
    /// The band's cells are those for which `x * lag - y * slope` is from `edge` on.
    slope: i32,
    edge: i32,
    /// The turn that makes the ship move up.
    turn: Turn,
}

impl Band {
    /// The band of a width for a recurrence that is no faster than light. Its group has at most one reflection.
    pub fn new(law: &Law, recurrence: Recurrence, width: i32, group: &Group) -> Self {
        let Recurrence { period, shift } = recurrence;
        let is_upward = |turn: &Turn| matches!(turn.of(shift), [dx, dy] if dy <= dx && dx <= 0);
        let turn = Turn::all(false).into_iter().find(is_upward).unwrap_or(Turn::NONE);
        let [slope, lag] = turn.of(shift).map(|move_| -move_);
        let (across, mirror) = ([lag.max(1), -slope], group.turned(turn).motions.get(1).copied());
        // The band is laid along the mirror. If their parities differ, its last column has no image and stays empty.
        let (unit, twice_axis) = (gcd(across[0], slope), mirror.map(|mirror| dot(across, mirror.shift)));
        let edge = twice_axis
            .map_or(0, |twice| Integer::div_ceil(&(twice + unit - width * across[0]), &(2 * unit)) * unit);
        let fold =
            match mirror {
                Some(Motion { turn: Turn::FLIP_X, shift: [twice, _] }) if !group.glides => {
                    if twice.is_even() { Fold::Odd } else { Fold::Even }
                }
                _ => Fold::None,
            };
        let (bits, edge) = match fold {
            Fold::None => (width, edge),
            Fold::Odd => ((width + 1) / 2, 0),
            Fold::Even => (width / 2, 0),
        };
        let (table, rows_a_cycle) = (law.turned(turn), across[0] / unit);
        let mut band = Self {
            period: period as usize,
            lag: lag as usize,
            bits: bits as u32,
            relations: Vec::new(),
            steps: Vec::new(),
            memory: 2 * period as usize,
            starts: if rows_a_cycle == 1 { 1 } else { gcd(lag, period * rows_a_cycle) as usize },
            shorter_periods: recurrence.shorter().count(),
            can_flip: mirror.is_none() && slope == 0 && law.turned(Turn::FLIP_X.after(turn)) == table,
            can_look_ahead: can_look_ahead(law.states, recurrence, bits),
            states: law.states,
            fold,
            slope,
            edge,
            turn,
        };
        let mirror = mirror
            .filter(|_| fold == Fold::None)
            .map(|mirror| (mirror, if group.glides { period / 2 } else { 0 }));
        for place in 0..period * rows_a_cycle {
            let step = band.step(place as isize, &table, recurrence, mirror);
            band.steps.push(step);
        }
        let repeats =
            |length: &usize| band.steps.chunks(*length).all(|chunk| chunk == &band.steps[..*length]);
        band.steps.truncate((1..band.steps.len()).find(repeats).unwrap_or(band.steps.len()));
        band
    }

    fn step(
        &mut self,
        place: isize,
        table: &[bool; 512],
        recurrence: Recurrence,
        mirror: Option<(Motion, i32)>,
    ) -> Step {
        let (y, time) = self.row_at(place);
        let shears =
            [self.left(y) - self.left(y - 1), self.left(y + 1) - self.left(y)].map(|shear| shear as u32);
        let relation =
            self.relations.iter().position(|relation| relation.shears == shears).unwrap_or_else(|| {
                self.relations.push(Relation::new(table, self.bits, self.fold, shears));
                self.relations.len() - 1
            });
        let ahead = |y, time| self.place(y, time) - place;
        let mut step =
            Step { later: ahead(y, time + 1), earlier: ahead(y, time - 1), relation, ..Step::default() };
        step.dying = (1..self.states as i32 - 1).map(|age| ahead(y, time - age)).collect();
        for (number, Recurrence { period, shift }) in recurrence.shorter().enumerate() {
            let up = self.turn.of(shift)[1];
            let both = [ahead(y + up, time + period), ahead(y - up, time - period)];
            step.echoes.extend(both.into_iter().filter(|&ahead| ahead < 0).map(|ahead| (number, ahead)));
        }
        for (bit, (mirror, delay)) in (0..self.bits).filter_map(|bit| Some((bit, mirror?))) {
            let [x, image_y] = mirror.of([self.left(y) + bit as i32, y]);
            match u32::try_from(x - self.left(image_y)).ok().filter(|&image| image < self.bits) {
                None => step.forbidden |= 1 << bit,
                Some(image) => step.ties.push((bit, ahead(image_y, time + delay), image)),
            }
        }
        step.ties.retain(|&(_, ahead, _)| ahead <= 0);
        // A row's dying cells matter until the row below it is placed, and at the speed of light a period longer.
        let oldest = step.dying.iter().map(|ahead| ahead - 2 * self.period as isize);
        let oldest = oldest.chain(step.ties.iter().map(|&(_, ahead, _)| ahead)).min();
        self.memory = self.memory.max(oldest.map_or(0, |ahead| ahead.min(0).unsigned_abs()));
        if self.lag == self.period {
            self.memory = self.memory.max(2 * self.period + 1);
        }
        step
    }

    /// The column of a row's first cell.
    fn left(&self, y: i32) -> i32 {
        Integer::div_ceil(&(self.edge + y * self.slope), &(self.lag.max(1) as i32))
    }

    /// The place of a row of any generation.
    fn place(&self, y: i32, time: i32) -> isize {
        let (period, lag) = (self.period as isize, self.lag as isize);
        let rank = (time as isize).rem_euclid(period) / (period / gcd(period, lag));
        y as isize * period + time as isize * lag + rank
    }

    /// The row and the generation of a place.
    pub(super) fn row_at(&self, place: isize) -> (i32, i32) {
        let period = self.period as isize;
        let time = (0..period as i32).find(|&time| (place - self.place(0, time)) % period == 0).unwrap_or(0);
        (((place - self.place(0, time)) / period) as i32, time)
    }

    #[inline]
    pub(super) fn step_at(&self, place: usize) -> &Step {
        if let [only] = &self.steps[..] { only } else { &self.steps[place % self.steps.len()] }
    }

    /// The cells of a row that are dying.
    #[inline]
    pub(super) fn dying(&self, rows: &[Row], place: usize) -> Row {
        let lately = self
            .step_at(place)
            .dying
            .iter()
            .fold(0, |all, &ahead| all | rows[place.wrapping_add_signed(ahead)]);
        lately & !rows[place]
    }

    /// The number of cells that a row stands for.
    pub(super) fn population(&self, row: Row) -> u32 {
        match self.fold {
            Fold::None => row.count_ones(),
            Fold::Odd => 2 * row.count_ones() - (row & 1) as u32,
            Fold::Even => 2 * row.count_ones(),
        }
    }

    /// The cells of a generation, the way up that was asked for. Rows outside of `rows` are empty.
    pub(super) fn cells(&self, rows: &[Row], time: i32) -> Vec<Cell> {
        let row = |y, time| {
            usize::try_from(self.place(y, time)).ok().and_then(|at| rows.get(at)).map_or(0, |&row| row)
        };
        let top = -(self.place(0, time).div_euclid(self.period as isize) as i32) - 1;
        let mut cells = Vec::new();
        for y in top..top + (rows.len() / self.period + self.states + 3) as i32 {
            for bit in 0..self.bits as i32 {
                let Some(age) = (0..self.states - 1).find(|&age| row(y, time - age as i32) >> bit & 1 == 1)
                else {
                    continue;
                };
                let x = self.left(y) + bit;
                let image = match self.fold {
                    Fold::Odd if x > 0 => Some(-x),
                    Fold::Even => Some(-1 - x),
                    _ => None,
                };
                let places =
                    [x].into_iter().chain(image).map(|x| -> Point { self.turn.inverse().of([x, y]) });
                cells.extend(places.map(|point| (point, age as u8 + 1)));
            }
        }
        cells
    }
}
