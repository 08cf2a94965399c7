//! Grids whose edges meet with a twist or a shift.
//!
//! A deep halo will not do for them: a mirrored copy evolves wrongly under a rule that is not
//! symmetric, and a sphere's corners have no flat one. So the lattice is one cell larger all round,
//! with dead edges, and before each generation that ring is set to what the edge cells see there.

use std::cell::Cell;

use super::band::fill_ghosts;
use super::lattice::Lattice;
use super::layout::Layout;
use crate::Grid;
use crate::kernel::{Isa, Vector};
use crate::topology::first_line;

/// A vector of the lattice's only band, and a lane of it.
#[derive(Clone, Copy)]
struct Spot {
    vector: usize,
    lane: usize,
}

/// Each spot that holds a cell of the ring, with the spot that it copies.
pub(super) struct Ring(Vec<(Spot, Spot)>);

impl Ring {
    /// Overlapping patches hold some cells twice.
    pub const BYTES_A_CELL: usize = 2 * size_of::<(Spot, Spot)>();

    pub fn new(grid: &Grid, layout: &Layout) -> Self {
        let (right, bottom) = (layout.columns.side - 1, layout.rows.side - 1);
        let [left, top] = [right, bottom].map(|end| first_line(end as u64 - 1) - 1);
        let across = (0..=right).flat_map(|column| [(column, 0), (column, bottom)]);
        let down = (1..bottom).flat_map(|row| [(0, row), (right, row)]);
        let copies = across.chain(down).filter_map(|(column, row)| {
            let (x, y) = grid.locate(&(left + column as i64).into(), &(top + row as i64).into())?;
            let source = spots(layout, (x - left).to_u64()? as usize, (y - top).to_u64()? as usize).next()?;
            Some(spots(layout, column, row).map(move |spot| (spot, source)))
        });
        Self(copies.flatten().collect())
    }

    /// Leaves the ring dead, so that the lattice holds the grid's cells and no others.
    pub fn advance<I: Isa>(&self, lattice: &mut Lattice<I>, generations: usize) {
        for _ in 0..generations {
            let (vectors, plan) = (lattice.bands[0].vectors_mut(), &lattice.plan);
            for &(spot, source) in &self.0 {
                let alive = vectors[source.vector].lane(source.lane).into();
                spot.set(vectors, alive);
            }
            lattice.isa.run(
                #[inline(always)]
                || {
                    for row in Cell::from_mut(vectors).as_slice_of_cells().chunks(plan.layout.stride()) {
                        fill_ghosts(row, plan.layout.columns.lines, &plan.column_seam);
                    }
                },
            );
            lattice.advance(1);
        }
        self.0.iter().for_each(|(spot, _)| spot.set(lattice.bands[0].vectors_mut(), 0));
    }
}

impl Spot {
    #[inline(always)]
    fn set<V: Vector>(self, vectors: &mut [V], alive: u64) {
        let word = &mut vectors[self.vector].words_mut()[self.lane / 64];
        *word = *word & !(1 << (self.lane % 64)) | alive << (self.lane % 64);
    }
}

fn spots(layout: &Layout, column: usize, row: usize) -> impl Iterator<Item = Spot> {
    layout.rows.copies(row).flat_map(move |(patch_row, row)| {
        layout.columns.copies(column).map(move |(patch_column, column)| Spot {
            vector: row * layout.stride() + 1 + column,
            lane: patch_column + layout.columns.patches * patch_row,
        })
    })
}
