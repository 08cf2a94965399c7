//! A ship as it grows from its front, a row at a time.

use std::sync::Arc;

use num_integer::Integer;

use super::band::Band;
use super::guide::Guide;
use super::relation::Row;
use crate::method::{Memo, Node, Ticks, Tree};
use crate::space::{Cell, Frame, Point};

/// The limits on a ship beside its width.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Limits {
    /// A box that has to hold a period of generations, for a ship that moves along one of its sides.
    pub size: Option<Point>,
    pub population: Option<usize>,
}

/// In most searches paths seldom meet, so only one state in so many is looked up in the memo. After one has been found
/// there, each of so many is, since otherwise paths would multiply among the states that are passed over.
const SAMPLING: u64 = 16;
/// The states on a short loop may all be ones that are passed over, so every so often any state is looked up.
const ODD_LOOK: u32 = 61;
const EAGER_LOOKS: u32 = 200;

/// A wide band has billions of rows that fail, so a search looks up after so many.
const MOST_TRIED: u32 = 1000;

/// What is known of all rows so far, as bits: that one has a cell, that one is not its own mirror image, and that each
/// shorter period has been broken.
type Traits = u64;
const BEGUN: Traits = 1;
const LOPSIDED: Traits = 2;
const FIRST_PERIOD: usize = 2;

/// What all threads share.
pub(super) struct Shipyard {
    pub band: Arc<Band>,
    pub limits: Limits,
    /// The rows before `start` and from `end` on are empty.
    pub start: usize,
    pub end: usize,
    /// Whether a ship may be followed by others. Otherwise it ends at its first gap of empty rows.
    pub allows_gaps: bool,
    /// The states that have been reached. One is as good as another only if any ship will do.
    pub memo: Option<Memo>,
    /// The generation of each place of a period.
    pub generations: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Level {
    traits: Traits,
    /// The place after the latest row that has a cell.
    stern: usize,
    /// A hash of the latest rows. Those that no longer matter have been shifted out of it.
    hash: u64,
}

pub(super) struct Ship<G> {
    yard: Arc<Shipyard>,
    guide: G,
    rows: Vec<Row>,
    levels: Vec<Level>,
    /// The cells of each generation so far, if they are limited.
    populations: Vec<usize>,
    key: Vec<u64>,
    looks: u32,
    eager_looks: u32,
    ticks: Ticks,
}

impl<G: Guide> Ship<G> {
    pub fn new(yard: Arc<Shipyard>, guide: G) -> Self {
        let band = &yard.band;
        let root = Level { traits: if band.can_flip { 0 } else { LOPSIDED }, stern: yard.start, hash: 0 };
        let (rows, populations) = (vec![0; yard.start], vec![0; band.period]);
        Self {
            guide,
            rows,
            levels: vec![root],
            populations,
            key: Vec::new(),
            looks: 0,
            eager_looks: 0,
            ticks: 0,
            yard,
        }
    }

    /// The level of the latest row, unless that breaks a symmetry or a limit.
    #[inline]
    fn level(&self) -> Option<Level> {
        let (Shipyard { band, start, end, .. }, place) = (&*self.yard, self.rows.len() - 1);
        let (Level { mut traits, stern, hash }, step, row) =
            (*self.levels.last()?, band.step_at(place), self.rows[place]);
        let at = |ahead: isize| self.rows[place.wrapping_add_signed(ahead)];
        let is_untied = |&(bit, ahead, image): &(u32, isize, u32)| (row >> bit ^ at(ahead) >> image) & 1 == 1;
        if row & step.forbidden != 0 || step.ties.iter().any(is_untied) || (place >= *end && row != 0) {
            return None;
        }
        if traits & (BEGUN | LOPSIDED) != BEGUN | LOPSIDED {
            let image = row.reverse_bits() >> (64 - band.bits);
            if (traits & LOPSIDED == 0 && image < row)
                || (traits & BEGUN == 0 && row == 0 && place + 1 == start + band.starts)
            {
                return None;
            }
            traits |= if row != 0 { BEGUN } else { 0 } | if row != image { LOPSIDED } else { 0 };
        }
        for &(number, ahead) in &step.echoes {
            traits |= u64::from(at(ahead) != row) << (FIRST_PERIOD + number);
        }
        let hash = (hash << 64_usize.div_ceil(band.memory))
            .wrapping_add(row.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 16);
        Some(Level { traits, stern: if row == 0 && traits & BEGUN != 0 { stern } else { place + 1 }, hash })
    }

    fn has_full_period(&self, level: Level) -> bool {
        (level.traits >> FIRST_PERIOD).trailing_ones() as usize == self.yard.band.shorter_periods
    }

    /// What the latest row has made, unless that leads to nothing new.
    #[inline]
    fn node(&mut self, level: Level, retraced: bool) -> Option<Node> {
        let Shipyard { band, end, allows_gaps, .. } = &*self.yard;
        let stern = if *allows_gaps { *end } else { level.stern };
        if let Some(beyond) = self.rows.len().checked_sub(stern + band.memory) {
            if self.has_full_period(level) {
                return Some(Node::Solution);
            }
            // Two ships of shorter periods can have the full one together. The second may start in any phase, but
            // nothing is gained by its starting later than that needs.
            if level.traits >> FIRST_PERIOD == 0
                || *allows_gaps
                || beyond >= band.period.lcm(&band.steps.len())
            {
                return None;
            }
        }
        (retraced || !self.is_known(level)).then_some(Node::Branch)
    }

    /// Adds the latest row to its generation's population or takes it away, and says whether one is within the limit.
    #[inline]
    fn count(&mut self, sign: isize) -> bool {
        let (Shipyard { band, limits, generations, .. }, place) = (&*self.yard, self.rows.len() - 1);
        let Some(most) = limits.population else { return true };
        // A pattern that does not move may have dying cells that show only in a later row.
        let former = band
            .step_at(place)
            .dying
            .iter()
            .filter_map(|&ahead| self.rows.get(place.wrapping_add_signed(ahead)));
        let row = former.fold(self.rows[place], |all, row| all | row);
        let own = &mut self.populations[generations[place % band.period]];
        *own = own.wrapping_add_signed(sign * band.population(row) as isize);
        self.populations.iter().any(|&population| population <= most)
    }

    /// Whether the state has been reached before, which it now has.
    #[inline]
    fn is_known(&mut self, level: Level) -> bool {
        let Shipyard { band, memo, limits, .. } = &*self.yard;
        self.looks = (self.looks + 1) % ODD_LOOK;
        let is_sampled = self.looks == 0
            || self.eager_looks > 0
            || level.hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) <= u64::MAX / SAMPLING;
        let Some(memo) = memo.as_ref().filter(|_| is_sampled && level.traits & BEGUN != 0) else {
            return false;
        };
        let latest = self.rows[self.rows.len() - band.memory..].chunks((64 / band.bits) as usize);
        self.key.clear();
        self.key.push(level.traits << 32 | (self.rows.len() % band.steps.len()) as u64);
        self.key.extend(latest.map(|rows| rows.iter().fold(0, |word, row| word << band.bits | row)));
        if let Some(most) = limits.population {
            self.key.push((self.rows.len() % band.period) as u64);
            self.key.extend(self.populations.iter().map(|&population| population.min(most + 1) as u64));
        }
        self.ticks += 100;
        let is_known = memo.replace(&self.key, 1) != 0;
        self.eager_looks = if is_known { EAGER_LOOKS } else { self.eager_looks.saturating_sub(1) };
        is_known
    }
}

impl<G: Guide> Tree for Ship<G> {
    const IS_BINARY: bool = false;

    #[inline]
    fn descend(&mut self, mut from: u64, retraced: bool) -> Option<(u64, Node)> {
        let place = self.rows.len();
        for _ in 0..MOST_TRIED {
            let row = self.guide.next(&self.rows, place, from)?;
            from = row + 1;
            self.rows.push(row);
            if let Some(level) = self.level()
                && self.guide.admits(&self.rows, place)
            {
                if self.count(1)
                    && let Some(node) = self.node(level, retraced)
                {
                    self.levels.push(level);
                    return Some((row, node));
                }
                self.count(-1);
            }
            self.rows.pop();
        }
        Some((from - 1, Node::Passed))
    }

    #[inline]
    fn ascend(&mut self, _: bool) {
        self.count(-1);
        self.rows.pop();
        self.levels.pop();
    }

    fn has_more(&self, depth: usize, choice: u64) -> bool {
        self.guide.has_more(self.yard.start + depth, choice)
    }

    /// The generation with the fewest cells, of those from which the ship keeps to its limits.
    fn patterns(&self) -> Vec<Vec<Cell>> {
        let Shipyard { band, limits, .. } = &*self.yard;
        let generations =
            Vec::from_iter((0..2 * band.period as i32).map(|time| band.cells(&self.rows, time)));
        let fits = |period: &&[Vec<Cell>]| {
            let frame = Frame::around(period.iter().flatten().map(|&(point, _)| point));
            limits
                .size
                .zip(frame)
                .is_none_or(|(size, frame)| frame.size[0] <= size[0] && frame.size[1] <= size[1])
        };
        let firsts = generations.windows(band.period).filter(fits).map(|period| &period[0]);
        let least = firsts.min_by_key(|cells| cells.len());
        Vec::from_iter(
            least.filter(|cells| limits.population.is_none_or(|most| cells.len() <= most)).cloned(),
        )
    }

    fn settled(&self) -> u64 {
        let has_full_period = self.has_full_period(self.levels[self.levels.len() - 1]);
        u64::from(has_full_period) * self.levels.len() as u64 * u64::from(self.yard.band.bits)
    }

    fn partial(&self) -> Vec<Cell> {
        self.yard.band.cells(&self.rows, 0)
    }

    fn goes_round(&self) -> bool {
        let Shipyard { band, start, memo, .. } = &*self.yard;
        let summary = |depth: usize| (self.levels[depth].hash, self.levels[depth].traits);
        let latest = |depth: usize| &self.rows[start + depth - band.memory..start + depth];
        let depth = self.levels.len() - 1;
        let mut earlier = (0..=depth).rev().step_by(band.steps.len()).skip(1);
        let is_alike = |earlier| summary(earlier) == summary(depth) && latest(earlier) == latest(depth);
        memo.is_some() && summary(depth).1 & BEGUN != 0 && earlier.any(is_alike)
    }

    fn ticks(&self) -> Ticks {
        self.ticks + self.guide.ticks()
    }
}
