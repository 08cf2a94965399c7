//! Larger than Life: counts over a wide neighbourhood, compared with intervals.

use std::ops::RangeInclusive;

use super::bytes::{ByteRule, ByteWindow, CHUNK, chunk, chunk_mut};
use super::convolution::{Convolution, Lane};
use super::taps::Plan;
use crate::isa::{InstructionSet, Isa, with_isa};

/// The counts at which a cell in state 0 is born, and those at which one in state 1 survives.
pub type RangeCounts = [Vec<RangeInclusive<i64>>; 2];

/// A Larger than Life rule, ready to run.
pub struct RangeKernel {
    set: InstructionSet,
    range: usize,
    /// For the cells whose column and row add up to an even number, and any other for the rest.
    plans: Vec<Plan>,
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
        let side = weights.len().isqrt();
        let mut plans = vec![Plan::of(weights)];
        plans.extend(flips.then(|| Plan::of(&Vec::from_iter(weights.rchunks(side).flatten().copied()))));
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
        let of_empty_space = (positive + negative) * i64::from(values[0]);
        let possible = |counts: &RangeInclusive<i64>| {
            let (first, last) =
                ((counts.start() - of_empty_space).max(least), (counts.end() - of_empty_space).min(most));
            (first <= last).then_some((first, last - first))
        };
        let is_plain = (0..).zip(&relative).all(|(state, &value)| value == i64::from(state == 1));
        Self {
            set,
            range: side / 2,
            plans,
            values: (!is_plain).then(|| {
                Box::new(std::array::from_fn(|state| relative.get(state).map_or(0, |&value| value as i8)))
            }),
            last_state: (values.len() - 1) as u8,
            span: most - least,
            intervals: turns
                .map(|counts| counts.each_ref().map(|list| list.iter().filter_map(possible).collect())),
        }
    }

    #[inline(never)]
    fn step_with<T: Lane>(&self, isa: impl Isa, window: &ByteWindow, next: &mut [u8], stride: usize) {
        T::buffers().with_borrow_mut(|buffers| {
            isa.run(
                #[inline(always)]
                || {
                    for (index, plan) in self.plans.iter().enumerate() {
                        self.step_by::<T>(plan, index, window, (next, stride), buffers);
                    }
                },
            );
        });
    }

    /// The first plan writes every cell, and any second one writes over every other.
    #[inline(always)]
    fn step_by<T: Lane>(
        &self,
        plan: &Plan,
        index: usize,
        window: &ByteWindow,
        (next, stride): (&mut [u8], usize),
        buffers: &mut [Vec<T>; 2],
    ) {
        let first = self.range * (window.stride + 1);
        let convolution = Convolution::new(
            plan,
            (window.cells, window.stride, first),
            #[inline(always)]
            |cells| match &self.values {
                None => std::array::from_fn(|x| u8::from(cells[x] == 1).into()),
                Some(values) => cells.map(|state| T::wrapped(values[usize::from(state)].into())),
            },
            buffers,
        );
        let [births, survivals] = &self.intervals[window.turn];
        for y in 0..window.size[1] {
            for x in (0..window.size[0]).step_by(CHUNK) {
                let (counts, states) = (
                    convolution.counts(y * window.stride + x),
                    chunk(window.cells, first + y * window.stride + x),
                );
                let (is_born, survives) = (are_among(&counts, births), are_among(&counts, survivals));
                let later: [u8; CHUNK] = std::array::from_fn(|x| {
                    let decayed = if states[x] == self.last_state { 0 } else { states[x].wrapping_add(1) };
                    let stays = if states[x] == 1 { survives[x] } else { 0 };
                    if states[x] == 0 {
                        is_born[x]
                    } else if stays == 1 {
                        1
                    } else {
                        decayed
                    }
                });
                let next = chunk_mut(next, y * stride + x);
                let parity = (window.parity + y) as u8;
                *next = std::array::from_fn(|x| {
                    if index == 0 || parity.wrapping_add(x as u8) & 1 == 1 { later[x] } else { next[x] }
                });
            }
        }
    }
}

/// 1 for each count that is in one of the intervals.
#[inline(always)]
fn are_among<T: Lane>(counts: &[T; CHUNK], intervals: &[(i64, i64)]) -> [u8; CHUNK] {
    let mut found = [0; CHUNK];
    for &(first, length) in intervals {
        let (first, length) = (T::wrapped(first), T::wrapped(length));
        found = std::array::from_fn(|x| found[x] | u8::from(counts[x].minus(first) <= length));
    }
    found
}

impl ByteRule for RangeKernel {
    fn measures(&self) -> (usize, usize, usize) {
        // A larger tile wastes less on its halo, and a smaller one skips more of what has settled.
        let side = (5 * self.range).next_multiple_of(CHUNK).clamp(2 * CHUNK, 1024);
        (side, self.range, 100 + 4 * self.plans.iter().map(Plan::cost).sum::<usize>())
    }

    fn step(&self, window: &ByteWindow, next: &mut [u8], stride: usize) {
        with_isa!(self.set, |isa| match self.span {
            ..0x100 => self.step_with::<u8>(isa, window, next, stride),
            0x100..0x1_0000 => self.step_with::<u16>(isa, window, next, stride),
            _ => self.step_with::<u32>(isa, window, next, stride),
        });
    }
}
