//! The rule as a relation among four rows: one above, one in the middle, one below, and what the middle one becomes.
//!
//! Given the other three, the rows that can lie below are the paths of an automaton that reads them from one end,
//! and remembers their last two cells. That works at any width, with no table of rows.

/// Cells side by side, with the leftmost as the lowest bit. Of a folded band only the right half is kept.
pub(super) type Row = u64;

/// What lies to the left of a row's first cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fold {
    None,
    /// The mirror image of the rest of the row, or of all of it.
    Odd,
    Even,
}

/// Rows are lined up in words in which the middle one starts at this bit.
pub(super) const ORIGIN: u32 = 3;

pub(super) struct Relation {
    /// For three cells above and three in the middle, a bit for each three below that give life.
    lives: [u8; 64],
    pub bits: u32,
    fold: Fold,
    /// How much further to the right the middle row starts than the one above, and the one below than that: 0 or 1.
    pub shears: [u32; 2],
}

/// What the middle row has to become.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Row(Row),
    Any,
    /// The row below, as at the speed of light with a period of 1.
    Below,
}

/// The rows that can lie below two others.
pub(super) struct Below {
    /// For each cell of the row, the values of the next cell up, that cell and the one before that the rule allows.
    triples: [u8; 64],
    /// For each cell, the values of the next cell up and that cell with which the lower cells can be chosen.
    pairs: [u8; 64],
    top: usize,
    offset: u32,
}

impl Relation {
    pub fn new(table: &[bool; 512], bits: u32, fold: Fold, shears: [u32; 2]) -> Self {
        // The table has the leftmost cell as the highest bit.
        let reversed = |three: usize| (three & 1) << 2 | three & 2 | three >> 2;
        let lives = std::array::from_fn(|upper| {
            let cells = |below| reversed(upper >> 3) << 6 | reversed(upper & 7) << 3 | reversed(below);
            (0..8).map(|below| u8::from(table[cells(below)]) << below).sum()
        });
        Self { lives, bits, fold, shears }
    }

    /// The row above (0), in the middle (1) or below (2), lined up with the others.
    #[inline]
    pub fn lined_up(&self, row: Row, which: usize) -> u64 {
        let image = match self.fold {
            Fold::None => 0,
            Fold::Odd => row >> 1 & 1,
            Fold::Even => row & 1,
        };
        (row << 1 | image) << [ORIGIN - 1 - self.shears[0], ORIGIN - 1, ORIGIN - 1 + self.shears[1]][which]
    }

    /// The bits of a lined-up word at which a cell could be born.
    pub fn columns(&self) -> std::ops::Range<u32> {
        (if self.fold == Fold::None { 1 } else { ORIGIN })..ORIGIN + self.bits + 2
    }

    /// A bit for each three cells below a column that give life to its cell.
    #[inline]
    pub fn lives(&self, above: u64, middle: u64, column: u32) -> u8 {
        self.lives[((above >> (column - 1) & 7) << 3 | middle >> (column - 1) & 7) as usize]
    }

    /// What the middle one of three rows becomes, unless a cell is born outside the band.
    pub fn next(&self, rows: [Row; 3], dying: Row) -> Option<Row> {
        let [above, middle, below] = std::array::from_fn(|which| self.lined_up(rows[which], which));
        let is_alive =
            |column| u64::from(self.lives(above, middle, column) >> (below >> (column - 1) & 7) & 1);
        let next = self.columns().fold(0, |next, column| next | is_alive(column) << column);
        (next & !(((1 << self.bits) - 1) << ORIGIN) == 0).then_some(next >> ORIGIN & !dying)
    }

    /// The rows that can lie below two others, if there are any. Dying cells of the middle one do not come alive.
    pub fn below(&self, above: Row, middle: Row, dying: Row, outcome: Outcome) -> Option<Below> {
        /// The values of three cells in which the first, the second or the third is alive.
        const ALIVE: [u8; 3] = [0xaa, 0xcc, 0xf0];
        let (above, middle) = (self.lined_up(above, 0), self.lined_up(middle, 1));
        let (offset, columns) = (ORIGIN + self.shears[1], self.columns());
        let mut below = Below { triples: [0; 64], pairs: [0; 64], top: columns.end as usize - 1, offset };
        let mut pairs = if self.fold == Fold::None { 1 } else { 0xf };
        for column in columns.clone() {
            let bit = column.checked_sub(ORIGIN).filter(|&bit| bit < self.bits);
            let is_dying = bit.is_some_and(|bit| dying >> bit & 1 == 1);
            let lives = if is_dying { 0 } else { self.lives(above, middle, column) };
            let wanted = match (bit, outcome) {
                (None, _) => 0,
                (Some(bit), Outcome::Row(row)) => 0_u8.wrapping_sub((row >> bit & 1) as u8),
                (Some(_), Outcome::Any) => lives,
                (Some(_), Outcome::Below) => ALIVE[1 + self.shears[1] as usize],
            };
            let mut triples = !(lives ^ wanted) & (pairs * 0x11);
            if !(offset..offset + self.bits).contains(&(column + 1)) {
                triples &= !ALIVE[2];
            }
            if column == columns.start && self.fold != Fold::None {
                triples &= !(ALIVE[0] ^ ALIVE[if self.fold == Fold::Odd { 2 } else { 1 }]);
            }
            let either = (triples | triples >> 1) & 0x55;
            pairs = (either | either >> 1) & 3 | (either >> 2 | either >> 3) & 12;
            if pairs == 0 {
                return None;
            }
            (below.triples[column as usize], below.pairs[column as usize]) = (triples, pairs);
        }
        Some(below)
    }
}

impl Below {
    /// The least of the rows that is at least `from`.
    pub fn first(&self, from: Row) -> Option<Row> {
        let (from, top) = (from << self.offset, self.top);
        let mut pairs = (from >> top..4).filter(|pair| self.pairs[top] >> pair & 1 == 1);
        pairs.find_map(|pair| self.complete(top, pair << top, from)).map(|word| word >> self.offset)
    }

    /// The least row, as a lined-up word from `from` on, that has these cells from a column up.
    fn complete(&self, column: usize, upper: u64, from: u64) -> Option<u64> {
        if column == self.offset as usize {
            return Some(upper);
        }
        let words = [upper, upper | 1 << (column - 1)].into_iter();
        let fits = |word: &u64| {
            self.triples[column] >> (word >> (column - 1) & 7) & 1 == 1
                && word >> (column - 1) >= from >> (column - 1)
        };
        words.filter(fits).find_map(|word| self.complete(column - 1, word, from))
    }
}
