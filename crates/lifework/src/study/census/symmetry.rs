//! Catagolue's symmetries: how the 256 bits of a digest become a soup.

use lifework_kernel::ones;

use crate::cells::{Bitmap, Block};
use crate::{Error, Result, Rule, RuleSymmetry, Transform};

const SIDE: usize = 16;

crate::named::named! {
    /// The shape of a [`Soup`](crate::Soup), by Catagolue's name for it.
    ///
    /// `C` is for rotations alone and `D` for reflections too, in the axes (`+`) or the diagonals (`x`). The
    /// last digit is the number of cells that touch the centre, or the thickness of the mirror line. On a hexagonal
    /// grid the mirror lines run along rows of cells in a name with `o`, and otherwise across them.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    #[expect(missing_docs, reason = "the names are explained together")]
    pub enum Symmetry: "symmetry" {
        #[default]
        C1 = "C1",
        C2Cell = "C2_1",
        C2Edge = "C2_2",
        C2Corner = "C2_4",
        C4Cell = "C4_1",
        C4Corner = "C4_4",
        D2Odd = "D2_+1",
        D2Even = "D2_+2",
        D2Diagonal = "D2_x",
        D4Cell = "D4_+1",
        D4Edge = "D4_+2",
        D4Corner = "D4_+4",
        D4DiagonalCell = "D4_x1",
        D4DiagonalCorner = "D4_x4",
        D8Cell = "D8_1",
        D8Corner = "D8_4",
        Strip8x32 = "8x32",
        Strip4x64 = "4x64",
        Strip2x128 = "2x128",
        Strip1x256 = "1x256",
        C3Cell = "C3_1",
        C6 = "C6",
        D2Along = "D2_xo",
        D6Across = "D6_1",
        D6Along = "D6_1o",
        D12 = "D12",
    }
}

use Symmetry::*;

impl Symmetry {
    /// Every symmetry of the square grid.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::under(RuleSymmetry::Isotropic)
    }

    /// Every symmetry that soups can have under a rule with a [symmetry](Rule::symmetry).
    pub fn under(rule: RuleSymmetry) -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().map(|(symmetry, _)| symmetry).filter(move |symmetry| symmetry.suits(rule))
    }

    /// Whether the grid of a rule with some symmetry has this one.
    fn suits(self, rule: RuleSymmetry) -> bool {
        match self {
            C3Cell | C6 | D2Along | D6Across | D6Along | D12 => rule == RuleSymmetry::Hexagonal,
            C2Edge | C4Cell | C4Corner | D2Odd | D2Even | D4Cell | D4Edge | D4Corner | D8Cell | D8Corner => {
                rule == RuleSymmetry::Isotropic
            }
            _ => true,
        }
    }

    /// Refuses a rule on a grid that lacks this symmetry.
    pub(in crate::study) fn check(self, rule: &Rule) -> Result<()> {
        let own = if rule.is_hexagonal() { RuleSymmetry::Hexagonal } else { RuleSymmetry::Isotropic };
        let names = || Vec::from_iter(Self::under(own).map(|symmetry| symmetry.to_string()));
        let grid = if own == RuleSymmetry::Hexagonal { "hexagonal" } else { "square" };
        self.suits(own).then_some(()).ok_or_else(|| {
            let advice = format!("choose from {}", names().join(", "));
            Error::argument(format!("{rule} is on the {grid} grid, which has no symmetry {self}; {advice}"))
        })
    }

    /// The soup of a digest, which is of a text that starts with `seed`.
    pub(super) fn soup(self, digest: &[u8], seed: &str) -> Bitmap {
        let height = match self {
            C1 => SIDE,
            Strip8x32 => 8,
            Strip4x64 => 4,
            Strip2x128 => 2,
            Strip1x256 => 1,
            C3Cell | C6 | D2Along | D6Across | D6Along | D12 => return self.on_hexagons(digest, seed),
            _ => return self.of_square(&rows(digest, SIDE), seed),
        };
        rows(digest, height)
    }

    /// A soup of the square grid, and its images under some of the hexagonal grid's rotations.
    fn on_hexagons(self, digest: &[u8], seed: &str) -> Bitmap {
        // Each has the corner of that soup from the centre, whether it is upside down, and its sixths of a turn.
        let (plain, corner, is_flipped, sixths) = match self {
            C3Cell => (C1, [-7, 8], false, 2),
            C6 => (C2Cell, [-15, -15], false, 2),
            D2Along => (D2Diagonal, [0, 0], true, 6),
            D6Across => (D2Diagonal, [-15, 0], false, 2),
            D6Along => (D2Diagonal, [-15, -15], true, 2),
            _ => (D2Diagonal, [-15, 0], false, 1),
        };
        let (plain, mut cells) = (plain.soup(digest, seed), Vec::new());
        for y in 0..plain.height() {
            for x in ones(plain.row(if is_flipped { plain.height() - 1 - y } else { y })[0]) {
                let first = [corner[0] + x as i64, corner[1] + y as i64];
                let images = std::iter::successors(Some(first), |&[x, y]| Some([x - y, x]));
                cells.extend(images.take(6).step_by(sixths));
            }
        }
        let lines = |axis: usize| cells.iter().map(move |cell| cell[axis]);
        let [left, top] = [0, 1].map(|axis| lines(axis).min().unwrap_or(0));
        let side = |axis, first| (lines(axis).max().unwrap_or(0) - first + 1) as usize;
        let mut soup = Bitmap::new(side(0, left), side(1, top));
        cells.iter().for_each(|[x, y]| soup.row_mut((y - top) as usize)[0] |= 1 << (x - left));
        soup
    }

    /// The soup with `square` as its south-west quarter. Quarters overlap by a line if the centre is on one.
    fn of_square(self, square: &Bitmap, seed: &str) -> Bitmap {
        let plain: Block = std::array::from_fn(|y| if y < SIDE { square.row(y)[0] } else { 0 });
        let reflected = transformed(Transform::AntiTranspose, plain);
        // Each half of the square, to either side of its rising diagonal, can be reflected to fill it.
        let halves = |upper: Block, lower: Block| -> Block {
            std::array::from_fn(|y| {
                0xffff_u64.checked_shr(y as u32).map_or(0, |above| upper[y] & above | lower[y] & !above)
            })
        };
        let (own, beside) = match self {
            D2Diagonal | D8Cell | D8Corner => (halves(plain, reflected), halves(plain, reflected)),
            D4DiagonalCell | D4DiagonalCorner => (halves(plain, reflected), halves(reflected, plain)),
            C4Cell | C4Corner => (plain, reflected),
            // apgsearch keeps an older layout for C2_2, except under its seeds that start with `l_`.
            C2Edge if !seed.starts_with("l_") => (reflected, reflected),
            _ => (plain, plain),
        };
        let (right, down) = match self {
            D2Diagonal => (0, 0),
            D2Odd => (0, SIDE - 1),
            D2Even => (0, SIDE),
            C2Cell | C4Cell | D4Cell | D4DiagonalCell | D8Cell => (SIDE - 1, SIDE - 1),
            C2Edge | D4Edge => (SIDE, SIDE - 1),
            _ => (SIDE, SIDE),
        };
        let has_four = right > 0 && !matches!(self, C2Cell | C2Edge | C2Corner);
        let quarters = [
            (true, Transform::Identity, own, 0, down),
            (right > 0, Transform::Rot180, own, right, 0),
            (has_four || matches!(self, D2Odd | D2Even), Transform::FlipY, beside, 0, 0),
            (has_four, Transform::FlipX, beside, right, down),
        ];
        let mut soup = Bitmap::new(SIDE + right, SIDE + down);
        for (_, transform, quarter, left, top) in quarters.into_iter().filter(|quarter| quarter.0) {
            let quarter = transformed(transform, quarter);
            (0..SIDE).for_each(|y| soup.row_mut(top + y)[0] |= quarter[y] << left);
        }
        soup
    }
}

/// Cuts a digest into rows. Each is a big-endian number, whose least significant bit is its leftmost cell.
fn rows(digest: &[u8], height: usize) -> Bitmap {
    let mut soup = Bitmap::new(8 * digest.len() / height, height);
    for (y, bytes) in digest.chunks(digest.len() / height).enumerate() {
        for (word, bytes) in soup.row_mut(y).iter_mut().zip(bytes.rchunks(8)) {
            *word = bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        }
    }
    soup
}

/// A square in the top left corner of a block, turned within its own box.
fn transformed(transform: Transform, square: Block) -> Block {
    let (block, corner) =
        (transform.of_block(square), transform.of_rect(&crate::Rect::new(0, 0, SIDE, SIDE)));
    let [left, top] = [corner.x(), corner.y()].map(|start| if *start < 0 { block.len() - SIDE } else { 0 });
    std::array::from_fn(|y| if y < SIDE { block[top + y] >> left } else { 0 })
}
