//! HashLife's smallest squares under a rule with a large circuit. A step of four costs an eighth of what four
//! [large leaves](crate::leaf) do, and they are met again more often.

use crate::backend::{PlaneRule, Schedule};
use crate::isa::{InstructionSet, Isa, Vector, with_isa};
use crate::leaf::Leaf;
use crate::square::Square;

/// A small leaf is 2 to this power cells wide.
pub const SMALL_LEAF_LEVEL: u32 = 4;

/// 16 rows of 16 cells, least significant bit leftmost. A word has four rows, the uppermost in its low bits.
pub type SmallLeaf = [u64; 4];

/// Two squares of four small leaves each, side by side.
type Pair = Square<32>;

const ROW: u64 = 0xffff;

impl Leaf {
    /// The quarters, in reading order.
    pub fn split(&self) -> [SmallLeaf; 4] {
        let rows = self.rows();
        std::array::from_fn(|quarter| {
            let row = |y: usize| u64::from(rows[quarter / 2 * 16 + y] >> (quarter % 2 * 16)) & ROW;
            std::array::from_fn(|word| (0..4).fold(0, |all, y| all | row(4 * word + y) << (16 * y)))
        })
    }

    /// The leaf with these quarters, in reading order.
    pub fn joined(quarters: [SmallLeaf; 4]) -> Self {
        let half = |y: usize, east: usize| quarters[y / 16 * 2 + east][y / 4 % 4] >> (y % 4 * 16) & ROW;
        let row = |y: usize| half(y, 0) | half(y, 1) << 16;
        Self(std::array::from_fn(|word| row(2 * word) | row(2 * word + 1) << 32))
    }
}

/// A rule for small leaves.
#[derive(Debug)]
pub enum SmallRule {
    /// Two states.
    Bits(InstructionSet, Schedule),
    /// More states, with a leaf for each bit plane.
    Planes(PlaneRule),
}

impl SmallRule {
    /// The bits in a state.
    #[inline]
    pub fn planes(&self) -> usize {
        if let Self::Planes(rule) = self { rule.planes() } else { 1 }
    }

    /// For each four leaves, writes their middle after up to 8 generations. A square is a run of `fours` and
    /// of `middles`, with one for each plane.
    pub fn advance(&self, fours: &[[SmallLeaf; 4]], generations: u32, middles: &mut [SmallLeaf]) {
        if generations == 0 {
            return middles.iter_mut().zip(fours).for_each(|(middle, four)| *middle = middle_of(four));
        }
        let (Self::Bits(set, _) | Self::Planes(PlaneRule { set, .. })) = self;
        with_isa!(set, |isa| isa.run(
            #[inline(always)]
            || match self {
                Self::Bits(_, schedule) => {
                    let step = |pairs: &mut [Pair]| Pair::advance_some(pairs, 1, isa, schedule, generations);
                    advance_pairs(isa, &mut [Square([0; 32])], step, fours, middles);
                }
                Self::Planes(rule) => {
                    let pairs = &mut [Square([0; 32]); PlaneRule::MOST_PLANES][..rule.planes()];
                    advance_pairs(isa, pairs, |pairs| rule.advance(pairs, generations), fours, middles);
                }
            }
        ));
    }
}

/// Takes the squares through `step` two at a time. `pairs` has room for each plane.
#[inline(always)]
fn advance_pairs<I: Isa>(
    _: I,
    pairs: &mut [Pair],
    step: impl Fn(&mut [Pair]),
    fours: &[[SmallLeaf; 4]],
    middles: &mut [SmallLeaf],
) {
    let place = |row: usize| row % (32 / I::Vector::WORDS) * I::Vector::WORDS + row / (32 / I::Vector::WORDS);
    let planes = pairs.len();
    for (fours, middles) in fours.chunks(2 * planes).zip(middles.chunks_mut(2 * planes)) {
        // A square that has no partner is paired with itself.
        let second = fours.len() - planes;
        for (plane, pair) in pairs.iter_mut().enumerate() {
            let [left, right] = [&fours[plane], &fours[second + plane]];
            for group in 0..8 {
                let (west, word) = (group / 4 * 2, group % 4);
                let rows =
                    transposed([left[west][word], left[west + 1][word], right[west][word], right[west + 1][word]]);
                (0..4).for_each(|y| pair.0[place(4 * group + y)] = rows[y]);
            }
        }
        step(pairs);
        for (plane, pair) in pairs.iter().enumerate() {
            for word in 0..4 {
                let row = |y: usize| pair.0[place(8 + 4 * word + y)] >> 8;
                let [left, _, right, _] = transposed([row(0), row(1), row(2), row(3)]);
                (middles[plane][word], middles[second + plane][word]) = (left, right);
            }
        }
    }
}

/// Transposes four words as a 4x4 matrix of 16-bit numbers.
#[inline(always)]
fn transposed([a, b, c, d]: [u64; 4]) -> [u64; 4] {
    let swap = |first: u64, second: u64, bits: u32, low: u64| {
        let difference = (first >> bits ^ second) & low;
        (first ^ difference << bits, second ^ difference)
    };
    let ((a, c), (b, d)) = (swap(a, c, 32, 0xffff_ffff), swap(b, d, 32, 0xffff_ffff));
    let ((a, b), (c, d)) = (swap(a, b, 16, ROW << 32 | ROW), swap(c, d, 16, ROW << 32 | ROW));
    [a, b, c, d]
}

fn middle_of(four: &[SmallLeaf; 4]) -> SmallLeaf {
    const LEFT: u64 = 0x00ff_00ff_00ff_00ff;
    std::array::from_fn(|word| {
        let (west, word) = (word / 2 * 2, (word + 2) % 4);
        (four[west][word] >> 8 & LEFT) | (four[west + 1][word] & LEFT) << 8
    })
}
