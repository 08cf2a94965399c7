//! The random choices for a generation. The method is a promise, which the manual gives under "Chance".
//!
//! Each word of 64 cells has an SFC64 generator of its own, seeded by the generation and the word's place, so
//! no result depends on the order of work. That generator only adds, shifts and takes exclusive ors, as every
//! instruction set can do to a whole vector.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::isa::{InstructionSet, Isa, Vector, with_isa};

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
/// The outputs that SFC64's own seeding throws away.
const DISCARDED: usize = 12;
/// The draws between looks at whether all cells are decided. Three such groups mostly do, and two hardly
/// ever, which keeps the branch predictable.
const GROUP: usize = 4;

/// Each output of a generator waits for the last, so two run side by side.
type Pair<I> = [<I as Isa>::Vector; 2];

/// A seed, and two chances.
#[derive(Debug, Clone)]
pub struct Draws {
    key: u64,
    /// The chance that a cell follows the rule, unless every cell does.
    synchrony: Option<Threshold>,
    noise: Option<Threshold>,
    flips_all: bool,
}

/// A number's bits, most significant first, up to its last one.
#[derive(Debug, Clone)]
struct Threshold(Vec<[bool; GROUP]>);

impl Threshold {
    fn new(number: u64) -> Self {
        let bit = |place: usize| number.unbounded_shl(place as u32) >> 63 == 1;
        let groups = (0..64 - number.trailing_zeros() as usize).step_by(GROUP);
        Self(groups.map(|first| std::array::from_fn(|place| bit(first + place))).collect())
    }

    /// The `open` cells whose numbers are below the threshold. Each draw settles half of what is open.
    #[inline(always)]
    fn select<I: Isa>(&self, isa: I, keys: &[u64; 3], offsets: Pair<I>, mut open: Pair<I>) -> Pair<I> {
        let mut generators = [Sfc64::new(isa, keys, offsets[0]), Sfc64::new(isa, keys, offsets[1])];
        for _ in 0..DISCARDED {
            generators[0].next(isa);
            generators[1].next(isa);
        }
        let mut below = [isa.zero(); 2];
        for group in &self.0 {
            for &bit in group {
                let draws = [generators[0].next(isa), generators[1].next(isa)];
                let zeros = [open[0].and_not(draws[0]), open[1].and_not(draws[1])];
                // This branch goes one way for every vector, and costs less than the gates that it saves.
                if bit {
                    below = [below[0].or(zeros[0]), below[1].or(zeros[1])];
                    open = [open[0].xor(zeros[0]), open[1].xor(zeros[1])];
                } else {
                    open = zeros;
                }
            }
            if open[0].or(open[1]).is_zero() {
                break;
            }
        }
        below
    }
}

/// Chris Doty-Humphrey's Small Fast Chaotic generator, in each word.
struct Sfc64<V> {
    a: V,
    b: V,
    c: V,
    counter: V,
}

impl<V: Vector> Sfc64<V> {
    #[inline(always)]
    fn new(isa: impl Isa<Vector = V>, &[a, b, c]: &[u64; 3], offsets: V) -> Self {
        let (a, b, c) = (isa.splat(a).add(offsets), isa.splat(b).add(offsets), isa.splat(c).add(offsets));
        Self { a, b, c, counter: isa.splat(1) }
    }

    #[inline(always)]
    fn next(&mut self, isa: impl Isa<Vector = V>) -> V {
        let Self { a, b, c, counter } = *self;
        let output = a.add(counter).add(b);
        *self = Self {
            a: b.xor(b.shift_down(11)),
            b: c.add(c.shift_up(3)),
            c: c.rotate_up(24).add(output),
            counter: counter.add(isa.splat(1)),
        };
        output
    }
}

impl Draws {
    /// The draws for two chances, which are in units of 2^-64 and so go up to 2^64.
    pub fn new(seed: u64, synchrony: u128, noise: u128) -> Self {
        let [synchrony, noise] = [synchrony, noise].map(|chance| u64::try_from(chance).ok());
        Self {
            key: SplitMix64::seed_from_u64(seed.wrapping_add(GOLDEN)).next_u64(),
            synchrony: synchrony.map(Threshold::new),
            noise: noise.filter(|&noise| noise > 0).map(Threshold::new),
            flips_all: noise.is_none(),
        }
    }

    /// Turns `next`, which is what the rule makes of `now` at `generation`, into what chance does.
    ///
    /// Both hold the grid's words in reading order, from its `first`. Bits past the width may come alive.
    pub fn apply(&self, set: InstructionSet, generation: u64, first: usize, now: &[u64], next: &mut [u64]) {
        with_isa!(set, |isa| self.apply_on(isa, generation, first, now, next));
    }

    #[inline(never)]
    pub(super) fn apply_on<I: Isa>(
        &self,
        isa: I,
        generation: u64,
        first: usize,
        now: &[u64],
        next: &mut [u64],
    ) {
        let mut source =
            SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(self.key ^ generation).next_u64());
        let keys: [[u64; 3]; 2] = [(); 2].map(|()| [(); 3].map(|()| source.next_u64()));
        isa.run(
            #[inline(always)]
            || {
                let words = I::Vector::WORDS;
                let stride = isa.splat((words as u64).wrapping_mul(GOLDEN));
                let mut offsets = isa.vector_of_words(|word| ((first + word) as u64).wrapping_mul(GOLDEN));
                for (now, next) in now.chunks(2 * words).zip(next.chunks_mut(2 * words)) {
                    let both = [offsets, offsets.add(stride)];
                    let cells = self.decide(isa, &keys, both, load(isa, now), load(isa, next));
                    if next.len() == 2 * words {
                        next[..words].copy_from_slice(cells[0].words());
                        next[words..].copy_from_slice(cells[1].words());
                    } else {
                        next.iter_mut()
                            .zip(cells.iter().flat_map(Vector::words))
                            .for_each(|(word, own)| *word = *own);
                    }
                    offsets = both[1].add(stride);
                }
            },
        );
    }

    #[inline(always)]
    fn decide<I: Isa>(
        &self,
        isa: I,
        keys: &[[u64; 3]; 2],
        offsets: Pair<I>,
        now: Pair<I>,
        mut next: Pair<I>,
    ) -> Pair<I> {
        // Only a cell that the rule would change needs its draw.
        let (changes, all) = (xor::<I>(now, next), [isa.splat(u64::MAX); 2]);
        if let Some(synchrony) = &self.synchrony
            && !changes[0].or(changes[1]).is_zero()
        {
            next = xor::<I>(now, synchrony.select(isa, &keys[0], offsets, changes));
        }
        match &self.noise {
            Some(noise) => xor::<I>(next, noise.select(isa, &keys[1], offsets, all)),
            None if self.flips_all => xor::<I>(next, all),
            None => next,
        }
    }
}

#[inline(always)]
fn xor<I: Isa>(one: Pair<I>, other: Pair<I>) -> Pair<I> {
    [one[0].xor(other[0]), one[1].xor(other[1])]
}

/// Two vectors from some words. Any words that are missing are zero.
#[inline(always)]
fn load<I: Isa>(isa: I, words: &[u64]) -> Pair<I> {
    let half = I::Vector::WORDS;
    if words.len() == 2 * half {
        return [isa.load(words), isa.load(&words[half..])];
    }
    [0, half].map(|first| isa.vector_of_words(|word| words.get(first + word).copied().unwrap_or(0)))
}
