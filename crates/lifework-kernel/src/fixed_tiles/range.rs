//! Larger than Life: counts over a wide neighbourhood, compared with intervals.

use std::ops::{Range, RangeInclusive};

use super::box_sums::BoxSums;
use super::bytes::{ByteRule, ByteWindow, CHUNK, chunk, chunk_mut};
use super::convolution::{Convolution, Lane, aligned};
use super::taps::Plan;
use super::transform::Transform;
use crate::isa::{InstructionSet, Isa, with_isa};

/// So many rows go through each pass together, so that a pass does not wait on what the last has just stored.
const STRIP: usize = 8;
/// A transform costs a cell about as much as this many plain taps.
const TRANSFORM_COST: usize = 3000;
/// Among more intervals, a count is found by bisection.
const FEW_INTERVALS: usize = 64;

/// The counts at which a cell in state 0 is born, and those at which one in state 1 survives.
pub type RangeCounts = [Vec<RangeInclusive<i64>>; 2];

/// A Larger than Life rule, ready to run.
pub struct RangeKernel {
    set: InstructionSet,
    range: usize,
    /// A plan for the cells whose column and row add up to an even number, and any other for the rest. A full
    /// square has none.
    plans: Vec<Plan>,
    /// The transforms that take the place of plans that would cost more.
    transforms: Vec<Transform>,
    /// What each state counts for, less what state 0 does, unless only state 1 counts.
    values: Option<Box<[i8; 256]>>,
    last_state: u8,
    /// The greatest count less the least.
    span: i64,
    /// For each turn, and for birth and survival, the first count and the length of each interval.
    intervals: [[Vec<(i64, i64)>; 2]; 2],
}

impl RangeKernel {
    /// `weights` is a square, row by row, with the cell itself in the middle. If it `flips`, it is upside
    /// down for every other cell. `values` is what each state counts for, and `turns` has the counts of two
    /// rules that take turns.
    pub fn new(
        set: InstructionSet,
        weights: &[i16],
        flips: bool,
        values: &[u8],
        turns: [&RangeCounts; 2],
    ) -> Self {
        let (side, centre) = (weights.len().isqrt(), weights.len() / 2);
        let is_plain = (0..).zip(values).all(|(state, &value)| value == u8::from(state == 1));
        // A cell that counts itself only shifts the counts for survival, and leaves no hole in the plan.
        let own = if is_plain && weights[centre] == 0 { weights[centre.saturating_sub(2)] } else { 0 };
        let weights = &[&weights[..centre], &[weights[centre] + own], &weights[centre + 1..]].concat();
        let relative = Vec::from_iter(values.iter().map(|&value| i64::from(value) - i64::from(values[0])));
        let (low, high) =
            relative.iter().fold((0, 0), |(low, high), &value| (value.min(low), value.max(high)));
        let total = |sign: i16| {
            weights
                .iter()
                .filter(|weight| weight.signum() == sign)
                .map(|&weight| i64::from(weight))
                .sum::<i64>()
        };
        let (positive, negative) = (total(1), total(-1));
        let (least, most) = (positive * low + negative * high, positive * high + negative * low);
        let (mut plans, mut transforms) = (Vec::new(), Vec::new());
        if !is_plain || weights.iter().any(|&weight| weight != 1) {
            let flipped = flips.then(|| Vec::from_iter(weights.rchunks(side).flatten().copied()));
            plans.push(Plan::of(weights));
            if plans.pop_if(|plan| plan.cost() > TRANSFORM_COST).is_some() {
                let squares = [weights.clone()].into_iter().chain(flipped);
                transforms.extend(squares.map(|weights| Transform::new(weights, least)));
            } else {
                plans.extend(flipped.as_deref().map(Plan::of));
            }
        }
        let of_empty_space = (positive + negative) * i64::from(values[0]);
        let possible = |counts: &RangeInclusive<i64>, state: usize| {
            let shift = state as i64 * i64::from(own) - of_empty_space;
            let (first, last) = ((counts.start() + shift).max(least), (counts.end() + shift).min(most));
            (first <= last).then_some((first, last - first))
        };
        Self {
            set,
            range: side / 2,
            plans,
            transforms,
            values: (!is_plain).then(|| {
                Box::new(std::array::from_fn(|state| relative.get(state).map_or(0, |&value| value as i8)))
            }),
            last_state: (values.len() - 1) as u8,
            span: most - least,
            intervals: turns.map(|counts| {
                [0, 1]
                    .map(|state| counts[state].iter().filter_map(|counts| possible(counts, state)).collect())
            }),
        }
    }

    #[inline(never)]
    fn step_with<T: Lane>(&self, isa: impl Isa, window: &ByteWindow, next: &mut [u8], stride: usize) {
        T::buffers().with_borrow_mut(|[counts, sums, spare]| {
            isa.run(
                #[inline(always)]
                || {
                    // The first plan writes every cell, and any second one writes over every other.
                    for index in 0..self.plans.len().max(1) {
                        let mut counter = self.counter(self.plans.get(index), window, [sums, spare]);
                        for top in (0..window.size[1]).step_by(STRIP) {
                            let rows = top..window.size[1].min(top + STRIP);
                            let counts = counter.count(window, &rows, counts);
                            self.finish::<T>(window, rows, counts, index > 0, (next, stride));
                        }
                    }
                },
            );
        });
    }

    #[inline(never)]
    fn step_by_transform(&self, isa: impl Isa, window: &ByteWindow, next: &mut [u8], stride: usize) {
        let value =
            |state: u8| self.values.as_ref().map_or((state == 1).into(), |values| values[usize::from(state)]);
        u32::buffers().with_borrow_mut(|[_, buffer, _]| {
            isa.run(
                #[inline(always)]
                || {
                    for (index, transform) in self.transforms.iter().enumerate() {
                        let counts = transform.count(window, value, buffer);
                        self.finish(window, 0..window.size[1], counts, index > 0, (next, stride));
                    }
                },
            );
        });
    }

    #[inline(always)]
    fn counter<'a, T: Lane>(
        &self,
        plan: Option<&Plan>,
        window: &'a ByteWindow,
        buffers: [&'a mut Vec<T>; 2],
    ) -> Counter<'a, T> {
        let Some(plan) = plan else {
            let [buffer, _] = buffers;
            return Counter::Box(BoxSums::new(window, self.range, STRIP, buffer));
        };
        Counter::Plan(Convolution::new(
            plan,
            (window.cells, window.stride, self.range * (window.stride + 1)),
            #[inline(always)]
            |cells| match &self.values {
                None => std::array::from_fn(|x| u8::from(cells[x] == 1).into()),
                Some(values) => cells.map(|state| T::wrapped(values[usize::from(state)].into())),
            },
            buffers,
        ))
    }

    /// Writes the next states of some rows, or of `only_odd` cells. Counts and states come with strides.
    #[inline(always)]
    fn finish<T: Lane>(
        &self,
        window: &ByteWindow,
        rows: Range<usize>,
        counts: (&[T], usize),
        only_odd: bool,
        next: (&mut [u8], usize),
    ) {
        let [births, survivals] = &self.intervals[window.turn];
        let (cells, last_state) = (&window.cells[self.range * (window.stride + 1)..], self.last_state);
        // One interval of each kind is usual, and then nothing needs a loop.
        let single = match (&births[..], &survivals[..]) {
            (&[birth], &[survival]) => {
                Some([birth, survival].map(|(first, length)| (T::wrapped(first), T::wrapped(length))))
            }
            _ => None,
        };
        for x in (0..window.size[0]).step_by(CHUNK) {
            for (row, y) in rows.clone().enumerate() {
                let (counts, states) =
                    (chunk(counts.0, row * counts.1 + x), chunk(cells, y * window.stride + x));
                let later = match single {
                    Some([birth, survival]) => next_states(
                        states,
                        last_state,
                        &are_within(counts, birth),
                        &are_within(counts, survival),
                    ),
                    None => next_states(
                        states,
                        last_state,
                        &are_among(counts, births),
                        &are_among(counts, survivals),
                    ),
                };
                let (next, parity) = (chunk_mut(next.0, y * next.1 + x), (window.parity + y) as u8);
                match only_odd {
                    true => {
                        *next = std::array::from_fn(|x| {
                            if parity.wrapping_add(x as u8) & 1 == 1 { later[x] } else { next[x] }
                        })
                    }
                    false => *next = later,
                }
            }
        }
    }
}

enum Counter<'a, T> {
    Box(BoxSums<'a, T>),
    Plan(Convolution<'a, T>),
}

impl<T: Lane> Counter<'_, T> {
    /// The counts of the next strip of rows, and their stride.
    #[inline(always)]
    fn count<'b>(
        &mut self,
        window: &ByteWindow,
        rows: &Range<usize>,
        buffer: &'b mut Vec<T>,
    ) -> (&'b [T], usize) {
        match self {
            Self::Box(sums) => {
                let counts = aligned(buffer, rows.len() * sums.stride);
                sums.count(rows.start, counts);
                (counts, sums.stride)
            }
            Self::Plan(convolution) => {
                let length = (rows.len() - 1) * window.stride + window.size[0].next_multiple_of(CHUNK);
                let counts = aligned(buffer, length.next_multiple_of(CHUNK));
                convolution.count(rows.start * window.stride, counts);
                (counts, window.stride)
            }
        }
    }
}

#[inline(always)]
fn next_states(
    states: &[u8; CHUNK],
    last_state: u8,
    is_born: &[bool; CHUNK],
    survives: &[bool; CHUNK],
) -> [u8; CHUNK] {
    std::array::from_fn(|x| {
        let decayed =
            if (states[x] == last_state) | (states[x] == 0) { 0 } else { states[x].wrapping_add(1) };
        if (states[x] == 0) & is_born[x] | (states[x] == 1) & survives[x] { 1 } else { decayed }
    })
}

#[inline(always)]
fn are_within<T: Lane>(counts: &[T; CHUNK], (first, length): (T, T)) -> [bool; CHUNK] {
    std::array::from_fn(|x| counts[x].minus(first) <= length)
}

#[inline(always)]
fn are_among<T: Lane>(counts: &[T; CHUNK], intervals: &[(i64, i64)]) -> [bool; CHUNK] {
    if intervals.len() > FEW_INTERVALS {
        return are_among_many(counts, intervals);
    }
    let mut found = [0; CHUNK];
    for &(first, length) in intervals {
        let within = are_within(counts, (T::wrapped(first), T::wrapped(length)));
        found = std::array::from_fn(|x| found[x] | u8::from(within[x]));
    }
    std::array::from_fn(|x| found[x] != 0)
}

/// The intervals are in order. Counts wrap, so they are compared by how far they lie past the first.
#[inline(never)]
fn are_among_many<T: Lane>(counts: &[T; CHUNK], intervals: &[(i64, i64)]) -> [bool; CHUNK] {
    let past_first = |count: T| count.minus(T::wrapped(intervals[0].0));
    counts.map(|count| {
        let begun =
            intervals.partition_point(|&(first, _)| past_first(T::wrapped(first)) <= past_first(count));
        let (first, length) = intervals[begun - 1];
        count.minus(T::wrapped(first)) <= T::wrapped(length)
    })
}

impl ByteRule for RangeKernel {
    fn measures(&self) -> (usize, usize, usize) {
        if !self.transforms.is_empty() {
            return (
                Transform::tile_side(self.range),
                self.range,
                4 * TRANSFORM_COST * self.transforms.len(),
            );
        }
        // A larger tile wastes less on its halo, and a smaller one skips more of what has settled.
        let side = (5 * self.range).next_multiple_of(CHUNK).clamp(2 * CHUNK, 1024);
        (side, self.range, 100 + 4 * self.plans.iter().map(Plan::cost).sum::<usize>())
    }

    fn step(&self, window: &ByteWindow, next: &mut [u8], stride: usize) {
        with_isa!(self.set, |isa| match self.span {
            _ if !self.transforms.is_empty() => self.step_by_transform(isa, window, next, stride),
            ..0x100 => self.step_with::<u8>(isa, window, next, stride),
            0x100..0x1_0000 => self.step_with::<u16>(isa, window, next, stride),
            _ => self.step_with::<u32>(isa, window, next, stride),
        });
    }
}
