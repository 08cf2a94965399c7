//! The little that the kernel asks of an instruction set.

/// A row of vectors. It is shared and mutable, because a step writes over the rows that it reads.
pub(crate) type Row<'a, V> = &'a [std::cell::Cell<V>];

/// A value whose existence proves that the processor has an instruction set.
///
/// Vectors come only from such a value, which is why their methods can be safe.
pub(crate) trait Isa: Copy + Send + Sync + 'static {
    type Vector: Vector;

    /// A vector with `word` in each of its words.
    fn splat(self, word: u64) -> Self::Vector;

    /// The operand with which [`Vector::permute`] fills each word from word `source(word)`.
    fn permutation(self, source: impl Fn(usize) -> usize) -> Self::Vector;

    /// Calls `work` from a function that is compiled for this instruction set.
    ///
    /// Only code inlined into that function gets the instructions, so `work` and all that it calls
    /// on vectors must be `#[inline(always)]`. Anything else is right, but many times slower.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.splat(0)
    }

    #[inline(always)]
    fn vector_of_words(self, word: impl Fn(usize) -> u64) -> Self::Vector {
        let mut vector = self.zero();
        for (index, slot) in vector.words_mut().iter_mut().enumerate() {
            *slot = word(index);
        }
        vector
    }

    /// The first words of a slice that has enough.
    #[inline(always)]
    fn load(self, words: &[u64]) -> Self::Vector {
        let mut vector = self.zero();
        vector.words_mut().copy_from_slice(&words[..Self::Vector::WORDS]);
        vector
    }

    /// A vector with a one in each lane that is `chosen`.
    fn mask(self, chosen: impl Fn(usize) -> bool) -> Self::Vector {
        self.vector_of_words(|word| (0..64).map(|bit| u64::from(chosen(64 * word + bit)) << bit).sum())
    }
}

/// Some 64-bit words. Lane n is bit n % 64 of word n / 64.
pub(crate) trait Vector: Copy + Send + Sync + 'static {
    const WORDS: usize = size_of::<Self>() / 8;
    const LANES: usize = 64 * Self::WORDS;
    /// Whether [`ternary`](Self::ternary) is one instruction, which decides the best circuit.
    const HAS_TERNARY: bool = false;

    fn words(&self) -> &[u64];
    fn words_mut(&mut self) -> &mut [u64];

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn not(self) -> Self;

    /// Adds each word to its partner, and drops the carry.
    fn add(self, other: Self) -> Self;

    /// Shifts each word towards its high bits, by fewer than 64 places.
    fn shift_up(self, places: u32) -> Self;
    /// Shifts each word towards its low bits, by fewer than 64 places.
    fn shift_down(self, places: u32) -> Self;
    /// Reorders the words; see [`Isa::permutation`].
    fn permute(self, permutation: Self) -> Self;

    /// Replaces each byte by that entry of a table, or by 0 if it is past the table's end.
    #[inline(always)]
    fn shuffle(mut self, table: &[u8; 16]) -> Self {
        let entry = |byte: u8| table.get(usize::from(byte)).copied().unwrap_or(0);
        self.words_mut()
            .iter_mut()
            .for_each(|word| *word = u64::from_ne_bytes(word.to_ne_bytes().map(entry)));
        self
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self.and(other.not())
    }

    /// Rotates each word towards its high bits, by fewer than 64 places.
    #[inline(always)]
    fn rotate_up(self, places: u32) -> Self {
        self.shift_up(places).or(self.shift_down(places.wrapping_neg() % 64))
    }

    /// Any gate of three inputs: its output is bit `4a + 2b + c` of `TABLE`.
    ///
    /// The fallback is the exclusive or of products of inputs; `TABLE` picks them at compile time.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let terms = const {
            let terms = TABLE ^ (TABLE & 0x55) << 1;
            let terms = terms ^ (terms & 0x33) << 2;
            terms ^ (terms & 0x0f) << 4
        };
        sum_of_products(terms, b, c).xor(a.and(sum_of_products(terms >> 4, b, c)))
    }

    /// `ones` in the lanes where `self` is one, and `zeros` in the others.
    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        Self::ternary::<0xca>(self, ones, zeros)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.words().iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    fn population(self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> bool {
        self.words()[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, is_one: bool) {
        let word = &mut self.words_mut()[lane / 64];
        *word = *word & !(1 << (lane % 64)) | u64::from(is_one) << (lane % 64);
    }
}

/// The exclusive or of those of 1, `c`, `b` and `b & c` that the low four bits of `terms` name.
#[inline(always)]
fn sum_of_products<V: Vector>(terms: i32, b: V, c: V) -> V {
    let zero = b.xor(b);
    let linear = [zero, zero.not(), c, c.not()];
    linear[terms as usize & 3].xor(b.and(linear[terms as usize >> 2 & 3]))
}

/// Transposes the 64x64 matrix in each word, by swapping ever smaller blocks across the diagonal.
#[inline(always)]
pub(crate) fn transpose<I: Isa>(isa: I, tile: &mut [I::Vector; 64]) {
    for size in [32, 16, 8, 4, 2, 1] {
        let low_halves = isa.splat(u64::MAX / ((1 << size) + 1));
        for block in tile.chunks_exact_mut(2 * size as usize) {
            let (upper, lower) = block.split_at_mut(size as usize);
            for (a, b) in upper.iter_mut().zip(lower) {
                (*a, *b) =
                    (low_halves.select(*a, b.shift_up(size)), low_halves.select(a.shift_down(size), *b));
            }
        }
    }
}
