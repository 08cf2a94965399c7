//! Grids whose edges meet with a twist or a shift.
//!
//! A deep halo will not do for them: a mirrored copy evolves wrongly under a rule that is not
//! symmetric, and a sphere's corners have no flat one. So the lattice is one cell larger all round,
//! with dead edges, and before each generation that ring is set to what the edge cells see there.

use std::cell::Cell;

use super::band::Ghosts;
use super::bands::Bands;
use super::layout::{Layout, Spot};
use crate::isa::{Isa, Vector};
use crate::{Boundary, Threads};

/// Each spot that holds a cell of the ring, with the spot that it copies. The lattice has one band.
pub struct Ring(Vec<(Spot, Spot)>);

impl Ring {
    /// The memory for each cell of the ring. Overlapping patches hold some twice.
    pub const BYTES_A_CELL: usize = 2 * size_of::<(Spot, Spot)>();

    /// The ring for a `layout` that includes it, and the `boundary` of the grid inside.
    pub fn new(layout: &Layout, boundary: Boundary) -> Self {
        let (right, bottom) = (layout.columns.side - 1, layout.rows.side - 1);
        let across = (0..=right).flat_map(|column| [(column, 0), (column, bottom)]);
        let down = (1..bottom).flat_map(|row| [(0, row), (right, row)]);
        let copies = across.chain(down).filter_map(|(column, row)| {
            let (x, y) = boundary(column as i64 - 1, row as i64 - 1)?;
            let source = layout.spots(x as usize + 1, y as usize + 1).next()?;
            Some(layout.spots(column, row).map(move |spot| (spot, source)))
        });
        Self(copies.flatten().collect())
    }

    /// Advances, and leaves the ring dead, so that the lattice holds the grid's cells and no others.
    pub(super) fn advance<I: Isa>(&self, bands: &mut Bands<I>, generations: usize, threads: &dyn Threads) {
        let planes = bands.plan.layout.planes;
        for _ in 0..generations {
            let (vectors, plan) = (bands.list[0].vectors_mut(), &bands.plan);
            for plane in 0..planes {
                for &(spot, source) in &self.0 {
                    let bit = vectors[source.vector + plane].lane(source.lane);
                    vectors[spot.vector + plane].set_lane(spot.lane, bit);
                }
            }
            bands.isa.run(
                #[inline(always)]
                || {
                    for row in Cell::from_mut(vectors).as_slice_of_cells().chunks(plan.layout.stride()) {
                        Ghosts::of(plan).fill(row);
                    }
                },
            );
            bands.advance(1, threads);
        }
        let vectors = bands.list[0].vectors_mut();
        for (spot, _) in &self.0 {
            vectors[spot.vector..][..planes].iter_mut().for_each(|cells| cells.set_lane(spot.lane, false));
        }
    }
}
