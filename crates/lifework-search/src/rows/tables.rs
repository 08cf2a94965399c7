//! A relation as tables of sets of rows.
//!
//! One table for rows of 10 cells would have 2^30 entries. But the left half of what a row becomes depends only on
//! the left halves of the three rows, and the right half on their right halves, so each half has a table of its own,
//! which fits in a cache. The two halves of the row below overlap in two cells, its *joint*, on which they must
//! agree. Rows of up to 6 cells are not halved.

use super::relation::{ORIGIN, Relation, Row};

/// The widest rows that are not halved.
pub(super) const WIDEST_WHOLE: u32 = 6;

/// Some adjacent cells of a row.
#[derive(Clone, Copy)]
struct Window {
    first: u32,
    bits: u32,
}

impl Window {
    fn between(first: u32, end: u32) -> Self {
        Self { first, bits: end - first }
    }

    #[inline]
    fn of(self, row: Row) -> usize {
        (row >> self.first) as usize & ((1 << self.bits) - 1)
    }
}

/// A half's windows on the rows above, in the middle and below, and on the outcome.
#[derive(Clone, Copy)]
struct Windows([Window; 4]);

impl Windows {
    /// The windows that decide some cells of the outcome, in rows of so many bits with these shears.
    #[inline]
    fn new(outcome: Window, bits: u32, [up, down]: [u32; 2]) -> Self {
        let end = outcome.first + outcome.bits;
        let window = |right: u32, left: u32| {
            let first = if outcome.first == 0 { 0 } else { outcome.first + right - 1 - left };
            Window::between(first, if end == bits { end } else { end + 1 + right - left })
        };
        Self([window(up, 0), window(0, 0), window(0, down), outcome])
    }

    #[inline]
    fn pair(self, above: Row, middle: Row) -> usize {
        self.0[0].of(above) << self.0[1].bits | self.0[1].of(middle)
    }

    #[inline]
    fn triple(self, pair: usize, outcome: Row) -> usize {
        pair << self.0[3].bits | self.0[3].of(outcome)
    }
}

/// One half's tables. `N` words hold a set of its windows on the row below.
struct Half<const N: usize> {
    /// For each row above, middle row and outcome, the rows that can lie below.
    below: Vec<[u64; N]>,
    /// For each row above and middle row, and each joint, the outcomes.
    outcomes: Vec<[u64; 4]>,
}

impl<const N: usize> Half<N> {
    fn new(relation: &Relation, Windows(windows): Windows, joint: Window) -> Self {
        let (outcome, end) = (windows[3], windows[3].first + windows[3].bits);
        let words = |which: usize| {
            let Window { first, bits } = windows[which];
            Vec::from_iter((0..1 << bits).map(|value| relation.lined_up(value << first, which)))
        };
        let (all, [aboves, middles, belows]) = (relation.columns(), [0, 1, 2].map(words));
        let first = if outcome.first == 0 { all.start } else { ORIGIN + outcome.first };
        let columns = first..if end == relation.bits { all.end } else { ORIGIN + end };
        // For a column and its six upper cells, this has the column's share of the outcome for each row below.
        let shares =
            Vec::from_iter(columns.clone().flat_map(|column| (0..64).map(move |upper| (column, upper))).map(
                |(column, upper)| {
                    let lives = relation.lives(upper >> 3, upper & 7, 1);
                    let bit = column
                        .checked_sub(ORIGIN + outcome.first)
                        .filter(|&bit| bit < outcome.bits)
                        .unwrap_or(7);
                    Vec::from_iter(
                        belows.iter().map(|below| (lives >> (below >> (column - 1) & 7) & 1) << bit),
                    )
                },
            ));
        let pairs = aboves.len() * middles.len();
        let mut half = Self { below: vec![[0; N]; pairs << outcome.bits], outcomes: vec![[0; 4]; pairs] };
        let mut made = vec![0_u8; belows.len()];
        for pair in 0..pairs {
            let (above, middle) = (aboves[pair / middles.len()], middles[pair % middles.len()]);
            made.fill(0);
            for (column, shares) in columns.clone().zip(shares.chunks(64)) {
                let share = &shares[((above >> (column - 1) & 7) << 3 | middle >> (column - 1) & 7) as usize];
                made.iter_mut().zip(share).for_each(|(made, share)| *made |= share);
            }
            for (below, &made) in made.iter().enumerate().filter(|&(_, &made)| made < 1 << 7) {
                half.below[pair << outcome.bits | usize::from(made)][below / 64] |= 1 << (below % 64);
                half.outcomes[pair][joint.of((below as Row) << windows[2].first)] |= 1 << made;
            }
        }
        half
    }
}

/// A set of rows is `W` words, with a bit for each row.
pub(super) trait Tables<const W: usize>: Send + Sync + 'static {
    /// What is worked out once for a row above and a middle row.
    type Pair: Copy + Send;

    fn new(relation: &Relation) -> Self;

    fn pair(&self, above: Row, middle: Row) -> Self::Pair;

    /// Visits in order the rows of a set that can lie below a pair, in groups that differ only in their lowest cells.
    /// A group is its least possible row, and a bit for each row from that one on.
    fn below(&self, pair: Self::Pair, outcome: Row, among: &[u64; W], visit: impl FnMut(Row, u64));

    /// Adds to a set all that the rows of a group can become, beneath one row and above any.
    fn add_outcomes(&self, above: Row, group: (Row, u64), set: &mut [u64; W]);
}

pub(super) struct Whole {
    bits: u32,
    below: Vec<[u64; 1]>,
    outcomes: Vec<u64>,
}

impl Tables<1> for Whole {
    type Pair = usize;

    fn new(relation: &Relation) -> Self {
        let windows = Windows::new(Window::between(0, relation.bits), relation.bits, relation.shears);
        let Half { below, outcomes } = Half::new(relation, windows, Window::between(0, 0));
        Self { bits: relation.bits, below, outcomes: outcomes.iter().map(|outcomes| outcomes[0]).collect() }
    }

    #[inline]
    fn pair(&self, above: Row, middle: Row) -> usize {
        ((above << self.bits | middle) << self.bits) as usize
    }

    #[inline]
    fn below(&self, pair: usize, outcome: Row, among: &[u64; 1], mut visit: impl FnMut(Row, u64)) {
        visit(0, self.below[pair + outcome as usize][0] & among[0]);
    }

    #[inline]
    fn add_outcomes(&self, above: Row, (_, middles): (Row, u64), set: &mut [u64; 1]) {
        let outcomes = &self.outcomes[(above << self.bits) as usize..];
        set[0] |= ones(middles).fold(0, |all, middle| all | outcomes[middle as usize]);
    }
}

/// The tables for rows that have `64 * W` values. With their sizes as constants, a set stays in registers.
pub(super) struct Halved<const W: usize, const N: usize, const IS_SHEARED: bool> {
    shears: [u32; 2],
    below: [Vec<[u64; N]>; 2],
    /// For each row above and middle row, and each joint, the rows whose low half is an outcome. One word of that
    /// set is like every other. Then the same for the high half.
    low_outcomes: Vec<[u64; 4]>,
    high_outcomes: Vec<[[u64; W]; 4]>,
}

impl<const W: usize, const N: usize, const IS_SHEARED: bool> Halved<W, N, IS_SHEARED> {
    const BITS: u32 = 6 + W.ilog2();
    const SPLIT: u32 = Self::BITS.div_ceil(2);

    #[inline]
    fn windows(shears: [u32; 2]) -> [Windows; 2] {
        let shears = if IS_SHEARED { shears } else { [0; 2] };
        let half = |first, end| Windows::new(Window::between(first, end), Self::BITS, shears);
        [half(0, Self::SPLIT), half(Self::SPLIT, Self::BITS)]
    }
}

impl<const W: usize, const N: usize, const IS_SHEARED: bool> Tables<W> for Halved<W, N, IS_SHEARED> {
    type Pair = [usize; 2];

    fn new(relation: &Relation) -> Self {
        let windows = Self::windows(relation.shears);
        let joint = Window { first: windows[1].0[2].first, bits: 2 };
        let [low, high] = windows.map(|windows| Half::new(relation, windows, joint));
        let lows = u64::MAX >> (64 - (1 << Self::SPLIT));
        let spread = |highs: u64| {
            let mut set = [0; W];
            ones(highs)
                .map(|high| high << Self::SPLIT)
                .for_each(|row| set[row as usize / 64] |= lows << (row % 64));
            set
        };
        Self {
            shears: relation.shears,
            low_outcomes: low.outcomes.iter().map(|each| each.map(|own| own * (u64::MAX / lows))).collect(),
            high_outcomes: high.outcomes.iter().map(|each| each.map(spread)).collect(),
            below: [low.below, high.below],
        }
    }

    #[inline]
    fn pair(&self, above: Row, middle: Row) -> [usize; 2] {
        Self::windows(self.shears).map(|windows| windows.pair(above, middle))
    }

    #[inline]
    fn below(&self, pair: [usize; 2], outcome: Row, among: &[u64; W], mut visit: impl FnMut(Row, u64)) {
        let windows = Self::windows(self.shears);
        let [low, high] = [0, 1].map(|half| self.below[half][windows[half].triple(pair[half], outcome)]);
        let free = windows[1].0[2].first;
        let lows = |joint: u64| {
            low[(joint << free) as usize / 64 % N] >> ((joint << free) % 64) & !(!0 << (1 << free))
        };
        let joints =
            (0..4).map(|joint| u64::from(lows(joint) != 0) << joint).sum::<u64>() * 0x1111_1111_1111_1111;
        for (word, highs) in (0..).zip(high) {
            for upper in ones(highs & joints) {
                let least = (64 * word + upper) << free;
                visit(least, lows(upper % 4) & among[least as usize / 64 % W] >> (least % 64));
            }
        }
    }

    #[inline]
    fn add_outcomes(&self, above: Row, (least, middles): (Row, u64), set: &mut [u64; W]) {
        let ([low, high], mut lows) = (self.pair(above, least), [0; 4]);
        for middle in ones(middles) {
            lows.iter_mut().zip(&self.low_outcomes[low + middle as usize]).for_each(|(all, one)| *all |= one);
        }
        let highs = &self.high_outcomes[high];
        for (word, set) in set.iter_mut().enumerate() {
            *set |= (0..4).fold(0, |all, joint| all | lows[joint] & highs[joint][word]);
        }
    }
}

/// The places of a word's ones, from the lowest.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros().into());
        word &= word.wrapping_sub(1);
        place
    })
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::super::relation::{Fold, Outcome};
    use super::*;

    /// Compares the tables, and the automaton, with trying every row.
    fn check<const W: usize, T: Tables<W>>(bits: u32, fold: Fold, shears: [u32; 2]) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(bits.into());
        let table = std::array::from_fn(|cells| cells.count_ones() > 2 && random.next_u64() % 3 == 0);
        let (relation, mut found) = (Relation::new(&table, bits, fold, shears), 0);
        let tables = T::new(&relation);
        for _ in 0..40 {
            let [above, middle, one] =
                [(); 3].map(|()| random.next_u64() & random.next_u64() & !(!0 << bits));
            let outcomes =
                Vec::from_iter((0..1 << bits).map(|below| relation.next([above, middle, below], 0)));
            let outcome = outcomes[one as usize].unwrap_or(one);
            let right =
                Vec::from_iter((0..1 << bits).filter(|&below| outcomes[below as usize] == Some(outcome)));
            let automaton = relation.below(above, middle, 0, Outcome::Row(outcome));
            let after = |from| automaton.as_ref()?.first(from);
            assert_eq!(Vec::from_iter(std::iter::successors(after(0), |row| after(row + 1))), right);
            let (mut listed, mut set, mut all) = (Vec::new(), [0; W], [0; W]);
            tables.below(tables.pair(above, middle), outcome, &[!0; W], |least, group| {
                listed.extend(ones(group).map(|bit| least + bit));
                tables.add_outcomes(middle, (least, group), &mut set);
            });
            for made in
                right.iter().take(50).flat_map(|&below| (0..1 << bits).map(move |next| [middle, below, next]))
            {
                relation.next(made, 0).inspect(|&row| all[row as usize / 64] |= 1 << (row % 64));
            }
            assert_eq!(listed, right);
            assert!(set == all || right.len() > 50, "{bits} bits");
            found += right.len();
        }
        assert!(found > 10);
    }

    #[test]
    fn tables_hold_what_the_rule_gives_at_every_width() {
        for fold in [Fold::None, Fold::Odd, Fold::Even] {
            (1..=WIDEST_WHOLE).for_each(|bits| check::<1, Whole>(bits, fold, [0, 0]));
            check::<2, Halved<2, 1, false>>(7, fold, [0, 0]);
            check::<4, Halved<4, 1, false>>(8, fold, [0, 0]);
            check::<8, Halved<8, 1, false>>(9, fold, [0, 0]);
            check::<16, Halved<16, 1, false>>(10, fold, [0, 0]);
        }
        check::<32, Halved<32, 2, false>>(11, Fold::Odd, [0, 0]);
        check::<64, Halved<64, 2, false>>(12, Fold::None, [0, 0]);
        for shears in [[1, 1], [0, 1], [1, 0], [0, 0]] {
            check::<1, Whole>(5, Fold::None, shears);
            check::<2, Halved<2, 1, true>>(7, Fold::None, shears);
            check::<4, Halved<4, 1, true>>(8, Fold::None, shears);
            check::<8, Halved<8, 1, true>>(9, Fold::None, shears);
            check::<16, Halved<16, 2, true>>(10, Fold::None, shears);
            check::<32, Halved<32, 2, true>>(11, Fold::None, shears);
        }
    }
}
