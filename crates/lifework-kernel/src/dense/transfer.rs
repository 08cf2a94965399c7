//! Moving cells between rows of bits and lanes.
//!
//! A *tile* is up to 64 cells of every patch. With one patch's cells in each word, it is a few
//! 64x64 matrices of bits, and transposing them puts each patch in its lane.

use std::cell::Cell;
use std::ops::Range;

use super::band::{Band, Ghosts, Plan};
use super::bands::Bands;
use super::lattice::Source;
use super::layout::Layout;
use crate::isa::{Isa, Vector, transpose};
use crate::{Strips, add_word, word_at};

/// Part of one row of every patch, and the bit of the tile at which it starts.
struct Piece {
    row: usize,
    columns: Range<usize>,
    bit: usize,
}

/// The tiles that cover `rows`: each has several whole rows, or 64 columns of one.
fn tiles(layout: &Layout, rows: Range<usize>) -> impl Iterator<Item = impl Iterator<Item = Piece> + Clone> {
    let (columns, end) = (layout.columns.lines, rows.end);
    let height = (64 / columns).max(1);
    let corners =
        rows.step_by(height).flat_map(move |top| (0..columns).step_by(64).map(move |left| (left, top)));
    corners.map(move |(left, top)| {
        let piece =
            move |row| Piece { row, columns: left..columns.min(left + 64), bit: (row - top) * columns };
        (top..end.min(top + height)).map(piece)
    })
}

/// The grid's column at which each column of patches starts.
fn starts(layout: &Layout) -> Vec<usize> {
    (0..layout.columns.patches).map(|patch| layout.columns.start(patch)).collect()
}

impl<V: Vector> Band<V> {
    /// Copies in this band's part of the grid.
    pub fn fill(&mut self, isa: impl Isa<Vector = V>, plan: &Plan<V>, source: Source) {
        self.clear(isa.zero(), plan);
        let (layout, starts) = (&plan.layout, starts(&plan.layout));
        let (Range { start, end }, stride) = (self.rows.clone(), layout.stride());
        for (top, vectors) in (start..end).step_by(64).zip(self.vectors_mut().chunks_mut(64 * stride)) {
            let height = vectors.len() / stride;
            for plane in 0..layout.planes {
                let strips = Vec::from_iter(
                    (0..layout.rows.patches)
                        .map(|patch| source(plane, layout.rows.start(patch) + top, height)),
                );
                isa.run(
                    #[inline(always)]
                    || {
                        for pieces in tiles(layout, 0..height) {
                            let mut tile = [isa.zero(); 64];
                            for Piece { row, columns, bit } in pieces.clone() {
                                let wanted = u64::MAX >> (64 - columns.len());
                                for (patch, strip) in strips.iter().enumerate() {
                                    let line = strip.row(row);
                                    for (lane, x) in (patch * starts.len()..).zip(&starts) {
                                        let cells = word_at(line, x + columns.start) & wanted;
                                        tile[lane % 64].words_mut()[lane / 64 % V::WORDS] |= cells << bit;
                                    }
                                }
                            }
                            transpose(isa, &mut tile);
                            for Piece { row, columns, bit } in pieces {
                                for (column, &cells) in columns.zip(&tile[bit..]) {
                                    vectors[row * stride + (1 + column) * layout.planes + plane] = cells;
                                }
                            }
                        }
                    },
                );
            }
            isa.run(
                #[inline(always)]
                || {
                    for row in Cell::from_mut(vectors).as_slice_of_cells().chunks(stride) {
                        Ghosts::of(plan).fill(row);
                    }
                },
            );
        }
    }
}

impl<I: Isa> Bands<I> {
    pub fn strips(&self, plane: usize) -> Strips {
        let (isa, layout) = (self.isa, self.plan.layout);
        let (mut strips, starts) = (Strips::new(layout.columns.side, layout.rows.side), starts(&layout));
        for band in &self.list {
            isa.run(
                #[inline(always)]
                || {
                    for pieces in tiles(&layout, band.rows.clone()) {
                        let mut tile = [isa.zero(); 64];
                        for Piece { row, columns, bit } in pieces.clone() {
                            let row = &band.vectors()[(row - band.rows.start) * layout.stride()..];
                            for (column, cells) in columns.zip(&mut tile[bit..]) {
                                *cells = row[(1 + column) * layout.planes + plane];
                            }
                        }
                        transpose(isa, &mut tile);
                        for Piece { row, columns, bit } in pieces {
                            let wanted = u64::MAX >> (64 - columns.len());
                            for patch in 0..layout.rows.patches {
                                let line = strips.row_mut(layout.rows.start(patch) + row);
                                for (lane, x) in (patch * starts.len()..).zip(&starts) {
                                    let cells =
                                        tile[lane % 64].words()[lane / 64 % I::Vector::WORDS] >> bit & wanted;
                                    add_word(line, x + columns.start, cells);
                                }
                            }
                        }
                    }
                },
            );
        }
        strips
    }
}
