//! The random choices for a generation. The method is a promise, which the manual gives under "Chance".
//!
//! Each word of 64 cells has an SFC64 generator of its own, seeded by the generation and the word's place, so no
//! result depends on the order of work. That generator only adds, shifts and takes exclusive ors, as every
//! instruction set can do to a whole vector.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::isa::{InstructionSet, Isa, Vector, with_isa};

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
/// The outputs that SFC64's own seeding throws away.
const DISCARDED: usize = 12;
/// The draws between looks at whether all cells are decided. Two such groups nearly always do, which keeps the
/// branch predictable.
const GROUP: usize = 6;

/// A seed, and two chances.
#[derive(Debug, Clone)]
pub struct Draws {
    key: u64,
    /// Unless every cell follows the rule.
    synchrony: Option<Threshold>,
    noise: Option<Threshold>,
    flips_all: bool,
}

/// A number's bits, most significant first and each as a whole word, up to its last one.
#[derive(Debug, Clone)]
struct Threshold(Vec<[u64; GROUP]>);

impl Threshold {
    fn new(number: u64) -> Self {
        let bit = |place: usize| (number.unbounded_shl(place as u32) as i64 >> 63) as u64;
        let groups = (0..64 - number.trailing_zeros() as usize).step_by(GROUP);
        Self(groups.map(|first| std::array::from_fn(|place| bit(first + place))).collect())
    }

    /// Those of the `open` cells whose numbers are below this one. Each draw settles half of what is open.
    #[inline(always)]
    fn select<I: Isa>(&self, isa: I, keys: &[u64; 3], offsets: I::Vector, mut open: I::Vector) -> I::Vector {
        let mut generator = Sfc64 {
            a: isa.splat(keys[0]).add(offsets),
            b: isa.splat(keys[1]).add(offsets),
            c: isa.splat(keys[2]).add(offsets),
            counter: isa.splat(1),
        };
        for _ in 0..DISCARDED {
            generator.next(isa);
        }
        let mut below = isa.zero();
        for group in &self.0 {
            for &bit in group {
                let differs = generator.next(isa).xor(isa.splat(bit));
                below = below.or(open.and(differs).and(isa.splat(bit)));
                open = open.and_not(differs);
            }
            if open.is_zero() {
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
    /// The chances are in units of 2^-64, and so go up to 2^64.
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
    /// They are the grid's words in reading order, from its `first`. Bits past the width may come alive.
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
                let mut offsets = isa.vector_of_words(|word| ((first + word) as u64).wrapping_mul(GOLDEN));
                for (now, next) in now.chunks(words).zip(next.chunks_mut(words)) {
                    if now.len() == words && next.len() == words {
                        let cells = self.decide(isa, &keys, offsets, isa.load(now), isa.load(next));
                        next.copy_from_slice(cells.words());
                    } else {
                        let padded =
                            |words: &[u64]| isa.vector_of_words(|word| words.get(word).copied().unwrap_or(0));
                        let cells = self.decide(isa, &keys, offsets, padded(now), padded(next));
                        next.copy_from_slice(&cells.words()[..next.len()]);
                    }
                    offsets = offsets.add(isa.splat((words as u64).wrapping_mul(GOLDEN)));
                }
            },
        );
    }

    #[inline(always)]
    fn decide<I: Isa>(
        &self,
        isa: I,
        keys: &[[u64; 3]; 2],
        offsets: I::Vector,
        now: I::Vector,
        mut next: I::Vector,
    ) -> I::Vector {
        // Only a cell that the rule would change needs its draw.
        if let Some(synchrony) = &self.synchrony
            && !now.xor(next).is_zero()
        {
            next = now.xor(synchrony.select(isa, &keys[0], offsets, now.xor(next)));
        }
        match &self.noise {
            Some(noise) => next.xor(noise.select(isa, &keys[1], offsets, isa.splat(u64::MAX))),
            None if self.flips_all => next.not(),
            None => next,
        }
    }
}
