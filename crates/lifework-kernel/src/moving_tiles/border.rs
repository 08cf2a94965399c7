//! Visits at a dead edge or a torus's seam, where tiles and windows have any size.

use super::axis::Axis;
use super::page::{HALO, Job, PAGE, Place};
use super::step::Step;
use crate::bits;
use crate::isa::Isa;
use crate::square::{Square, place_of_row};

/// How a window lies on two tiles along one axis.
#[derive(Clone, Copy)]
struct Overlap {
    /// The lines of the first tile that come before the window.
    skipped: usize,
    /// The lines in each tile. On a torus that is thinner than a window, the second repeats.
    sizes: [usize; 2],
    /// The lines in the tile that is visited.
    kept: usize,
}

impl Overlap {
    fn new(axis: Axis, tile: i64, phase: usize) -> Self {
        let first = axis.beside(tile, -(phase as i64));
        let sizes = [axis.size(first), axis.size(axis.beside(first, 1))];
        let skipped =
            if phase == 0 { 0 } else { (-2 * HALO as isize).rem_euclid(sizes[0] as isize) as usize };
        Self { skipped, sizes, kept: sizes[phase] }
    }

    /// For each line of the window, which square has it and where.
    fn lines(self) -> impl Iterator<Item = (usize, usize)> {
        let first = (self.skipped..self.sizes[0]).map(|line| (0, HALO + line));
        first.chain((0..self.sizes[1]).map(|line| (1, HALO + line)).cycle()).take(self.kept + 2 * HALO)
    }

    /// A row of the window, from that row of the two squares.
    fn join(self, first: u64, second: u64) -> u64 {
        let (mut row, mut filled) = (first >> (HALO + self.skipped), self.sizes[0] - self.skipped);
        while filled < self.kept + 2 * HALO {
            row |= second >> HALO << filled;
            filled += self.sizes[1];
        }
        row & bits(0..self.kept + 2 * HALO)
    }
}

impl Step<'_> {
    #[inline(never)]
    pub(super) fn visit_border<I: Isa>(&self, isa: I, job: &mut Job, slot: usize, square: &mut Square) {
        let (place, quarters) =
            (self.tiles[job.page * PAGE + slot].place, self.quarters(job.page, slot, self.phase));
        let [across, down] = [0, 1].map(|axis| Overlap::new(self.axes[axis], place[axis], self.phase));
        let mut window = Square::EMPTY;
        for (row, (half, source)) in down.lines().enumerate() {
            let [left, right] = [0, 1].map(|side| quarters[2 * half + side].row_on::<I>(source));
            window.0[place_of_row::<I::Vector>(row)] = across.join(left, right);
        }
        let is_blank = window == Square::EMPTY;
        if !is_blank {
            self.advance_within_edges(isa, place, &mut window);
            window.intersect(&crossing::<I>([across, down].map(|overlap| bits(HALO..HALO + overlap.kept))));
        }
        job.blank |= u64::from(is_blank) << slot;
        job.note(slot, [window != *square; 4]);
        *square = window;
    }

    fn advance_within_edges<I: Isa>(&self, isa: I, place: Place, window: &mut Square) {
        let inside = [0, 1].map(|axis| self.axes[axis].inside(place[axis], self.phase));
        if inside == [u64::MAX; 2] {
            return window.advance_on(isa, self.schedule, self.generations);
        }
        window.advance_inside(&crossing::<I>(inside), isa, self.schedule, self.generations);
    }
}

/// The cells where some columns cross some rows, given a bit for each line.
fn crossing<I: Isa>([columns, rows]: [u64; 2]) -> Square {
    let mut square = Square::EMPTY;
    for row in 0..64 {
        square.0[place_of_row::<I::Vector>(row)] = columns * (rows >> row & 1);
    }
    square
}
