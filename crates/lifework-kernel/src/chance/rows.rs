//! A grid as plain rows of words, the order in which the [`Draws`] come.
//!
//! A vector is some neighbouring words of a row, and the cells left and right of them come from loads that
//! are a word earlier and later. Whatever is seen past the edges is written around the rows before each
//! generation.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::draws::Draws;
use crate::backend::Program;
use crate::circuit::Table;
use crate::dense::{Lattice, Source};
use crate::isa::{InstructionSet, Isa, Vector, with_isa};
use crate::loops::step_lines;
use crate::{Bitmap, Boundary, Strips, Threads, bits, word_at};

/// So many rows get their draws while they are still in the cache.
const ROWS_TOGETHER: usize = 64;

/// All about a grid under chance but its cells.
pub struct RowDesign<'a> {
    /// The rule.
    pub rule: Table,
    /// The width and the height.
    pub size: (usize, usize),
    /// Whether the grid is a plain torus.
    pub wraps: bool,
    /// What is seen past the edges, unless they are dead or those of a plain torus.
    pub boundary: Option<Boundary<'a>>,
    /// The chances.
    pub draws: Draws,
    /// The generation of the cells, modulo 2^64.
    pub generation: u64,
}

struct Plan {
    program: Program,
    width: usize,
    height: usize,
    /// The words in a row.
    words: usize,
    wraps: bool,
    /// Places just past the edges, counted from (-1, -1), each with the cell that is seen there.
    ring: Vec<[(u32, u32); 2]>,
    draws: Draws,
}

#[derive(Clone)]
struct Rows<I> {
    isa: I,
    plan: Arc<Plan>,
    generation: u64,
    /// A spare word, the row above the grid, its own rows, two below, and a spare vector.
    cells: Vec<u64>,
    /// For each stored row, the cells past its left and right ends, as words of ones or zeros.
    ends: Vec<[u64; 2]>,
    /// Room for the next generation, once one has been computed.
    next: Vec<u64>,
}

impl RowDesign<'_> {
    /// The memory that such a lattice takes.
    pub fn bytes((width, height): (usize, usize), has_ring: bool) -> u128 {
        let ring = if has_ring { 32 * (width as u128 + height as u128) } else { 0 };
        16 * (width.div_ceil(64) as u128 + 1) * (height as u128 + 3) + ring
    }

    /// Makes the lattice.
    pub fn fill(self, set: InstructionSet, source: Source) -> Box<dyn Lattice> {
        let Self { rule, size: (width, height), wraps, boundary, draws, generation } = self;
        let (right, bottom, words) = (width as u32 + 1, height as u32 + 1, width.div_ceil(64));
        let ring = boundary.map_or_else(Vec::new, |boundary| {
            let across = (0..=right).flat_map(|x| [(x, 0), (x, bottom)]);
            let seen = |(x, y): (u32, u32)| {
                let source = boundary(i64::from(x) - 1, i64::from(y) - 1)?;
                Some([(x, y), (source.0 as u32, source.1 as u32)])
            };
            across.chain((1..bottom).flat_map(|y| [(0, y), (right, y)])).filter_map(seen).collect()
        });
        let plan =
            Arc::new(Plan { program: Program::new(set, rule), width, height, words, wraps, ring, draws });
        let (mut cells, ends) = (vec![0; 2 + (height + 3) * words + set.words()], vec![[0; 2]; height + 3]);
        for top in (0..height).step_by(64) {
            let strip = source(0, top, 64.min(height - top));
            (0..strip.height())
                .for_each(|y| cells[plan.rows(top + y..top + y + 1)].copy_from_slice(strip.row(y)));
        }
        with_isa!(set, |isa| Box::new(Rows { isa, plan, generation, cells, ends, next: Vec::new() }))
    }
}

impl Plan {
    /// Where some of the grid's rows are.
    #[inline(always)]
    fn rows(&self, rows: Range<usize>) -> Range<usize> {
        1 + (rows.start + 1) * self.words..1 + (rows.end + 1) * self.words
    }
}

impl<I: Isa> Rows<I> {
    fn row(&self, y: usize) -> &[u64] {
        &self.cells[self.plan.rows(y..y + 1)]
    }

    fn own(&self) -> &[u64] {
        &self.cells[self.plan.rows(0..self.plan.height)]
    }

    fn same_kind(other: &dyn Lattice) -> &Self {
        (other as &dyn Any).downcast_ref().expect("the two lattices have one design")
    }

    fn write_past_edges(&mut self) {
        let (plan, cells) = (&*self.plan, &mut self.cells);
        let Plan { width, height, words, .. } = *plan;
        let spread = |word: u64, x: usize| (word >> (x % 64) & 1).wrapping_neg();
        if plan.wraps {
            cells.copy_within(plan.rows(height - 1..height), 1);
            cells.copy_within(plan.rows(0..1), plan.rows(0..height).end);
            for (ends, row) in self.ends.iter_mut().zip(cells[1..].chunks_exact(words)) {
                *ends = [spread(row[words - 1], width - 1), spread(row[0], 0)];
            }
        }
        for &[(x, y), source] in &plan.ring {
            let [x, y, column, row] = [x, y, source.0, source.1].map(|line| line as usize);
            let seen = spread(cells[plan.rows(row..row).start + column / 64], column);
            if x == 0 || x > width {
                self.ends[y][usize::from(x > 0)] = seen;
            } else {
                let (word, bit) = (&mut cells[1 + y * words + (x - 1) / 64], 1 << ((x - 1) % 64));
                *word = *word & !bit | seen & bit;
            }
        }
    }

    /// Writes what the rule makes of some whole rows, from the row `top` on.
    #[inline(never)]
    fn follow_rule(&self, top: usize, next: &mut [u64]) {
        let (isa, Plan { program, width, words, .. }) = (self.isa, &*self.plan);
        let (words, lines) = (*words, (next.len() / words).next_multiple_of(2));
        let (cells, ends) = (&self.cells[top * words..], &self.ends[top..][..lines + 2]);
        isa.run(
            #[inline(always)]
            || {
                // A row's last vector runs into the next row, which vectors further left then write over.
                for first in (0..words.div_ceil(I::Vector::WORDS)).rev().map(|strip| strip * I::Vector::WORDS)
                {
                    let has_west = isa.vector_of_words(|word| u64::from(first + word > 0));
                    let has_east = isa.vector_of_words(|word| u64::from(first + word + 1 < words) << 63);
                    let left_end = has_west.xor(isa.splat(1));
                    let right_end = isa
                        .vector_of_words(|word| u64::from(first + word + 1 == words) << ((width - 1) % 64));
                    step_lines(
                        isa,
                        program,
                        lines,
                        #[inline(always)]
                        |y| {
                            let near = &cells[y * words + first..][..I::Vector::WORDS + 2];
                            let (west, own, east) =
                                (isa.load(near), isa.load(&near[1..]), isa.load(&near[2..]));
                            let left =
                                west.shift_down(63).and(has_west).or(isa.splat(ends[y][0]).and(left_end));
                            let right =
                                east.shift_up(63).and(has_east).or(isa.splat(ends[y][1]).and(right_end));
                            [own.shift_up(1).or(left), own, own.shift_down(1).or(right)]
                        },
                        #[inline(always)]
                        |y, cells| {
                            let rest = next.get_mut(y * words + first..).unwrap_or_default();
                            match rest.get_mut(..I::Vector::WORDS) {
                                Some(whole) => whole.copy_from_slice(cells.words()),
                                None => rest
                                    .iter_mut()
                                    .zip(cells.words())
                                    .for_each(|(word, cells)| *word = *cells),
                            }
                        },
                    );
                }
            },
        );
    }

    fn step_band(&self, top: usize, band: &mut [u64]) {
        let Plan { width, words, ref draws, .. } = *self.plan;
        for (top, next) in (top..).step_by(ROWS_TOGETHER).zip(band.chunks_mut(ROWS_TOGETHER * words)) {
            self.follow_rule(top, next);
            draws.apply_on(
                self.isa,
                self.generation,
                top * words,
                &self.own()[top * words..][..next.len()],
                next,
            );
            if width % 64 > 0 {
                next.chunks_exact_mut(words).for_each(|row| row[words - 1] &= bits(0..width % 64));
            }
        }
    }
}

impl<I: Isa> Lattice for Rows<I> {
    fn advance(&mut self, generations: usize, threads: &dyn Threads) {
        let (own, band) = (self.plan.rows(0..self.plan.height), self.plan.height.div_ceil(threads.count()));
        let mut next = std::mem::take(&mut self.next);
        next.resize(self.cells.len(), 0);
        for _ in 0..generations {
            self.write_past_edges();
            let bands = (0..).step_by(band).zip(next[own.clone()].chunks_mut(band * self.plan.words));
            threads.for_each(bands, |(top, band)| self.step_band(top, band));
            std::mem::swap(&mut self.cells, &mut next);
            self.generation = self.generation.wrapping_add(1);
        }
        self.next = next;
    }

    fn get(&self, x: usize, y: usize) -> u8 {
        word_at(self.row(y), x) as u8 & 1
    }

    fn set(&mut self, x: usize, y: usize, state: u8) {
        let word = &mut self.cells[self.plan.rows(y..y).start + x / 64];
        *word = *word & !(1 << (x % 64)) | u64::from(state != 0) << (x % 64);
    }

    fn population(&self) -> u64 {
        self.isa.run(
            #[inline(always)]
            || self.own().iter().map(|word| u64::from(word.count_ones())).sum(),
        )
    }

    fn live_spans(&self) -> Option<[Range<usize>; 2]> {
        let (own, words) = (self.own(), self.plan.words);
        let ends = |words: &[u64]| {
            Some((words.iter().position(|&word| word != 0)?, words.iter().rposition(|&word| word != 0)?))
        };
        let mut any = vec![0; words];
        own.chunks_exact(words).for_each(|row| any.iter_mut().zip(row).for_each(|(any, word)| *any |= word));
        let ((first, last), (left, right)) = (ends(own)?, ends(&any)?);
        let columns =
            64 * left + any[left].trailing_zeros() as usize..64 * right + any[right].ilog2() as usize + 1;
        Some([columns, first / words..last / words + 1])
    }

    fn window(&self, _: usize, columns: Range<usize>, rows: Range<usize>) -> Bitmap {
        let mut window = Bitmap::new(columns.len(), rows.len());
        for (index, y) in rows.enumerate() {
            for (word, x) in window.row_mut(index).iter_mut().zip(columns.clone().step_by(64)) {
                *word = word_at(self.row(y), x) & bits(0..64.min(columns.end - x));
            }
        }
        window
    }

    fn strips(&self, _: usize) -> Strips {
        let mut strips = Strips::new(self.plan.width, self.plan.height);
        (0..self.plan.height).for_each(|y| strips.row_mut(y).copy_from_slice(self.row(y)));
        strips
    }

    fn duplicate(&self) -> Box<dyn Lattice> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, other: &dyn Lattice) {
        let other = Self::same_kind(other);
        self.cells.copy_from_slice(&other.cells);
        self.generation = other.generation;
    }

    fn equals(&self, other: &dyn Lattice, _: &mut usize) -> bool {
        self.own() == Self::same_kind(other).own()
    }

    fn differences(&self, other: &dyn Lattice) -> [u64; 2] {
        let pairs = self.own().iter().zip(Self::same_kind(other).own());
        self.isa.run(
            #[inline(always)]
            || {
                let mut counts = [0; 2];
                for (own, other) in pairs {
                    counts[0] += u64::from((own & !other).count_ones());
                    counts[1] += u64::from((other & !own).count_ones());
                }
                counts
            },
        )
    }
}
