//! The whole grid as bands, and the halos that pass between them.

use rayon::prelude::*;

use super::band::{Band, Plan};
use super::layout::{Blocking, Layout};
use super::seam::Seam;
use crate::Edges;
use crate::cells::Cells;
use crate::engine::Task;
use crate::kernel::{Isa, Program, Vector};

pub(super) struct Lattice<I: Isa> {
    pub isa: I,
    pub plan: Plan<I::Vector>,
    pub bands: Vec<Band<I::Vector>>,
    /// What each band sent after the last batch, and room for what it sends after the next. Having
    /// two lets a band finish while another has yet to start, so threads meet only once a batch.
    post: [Vec<Halos<I::Vector>>; 2],
    post_is_current: bool,
}

/// A band's first rows, as the band above needs them, and its last, as the band below does.
#[derive(Clone)]
struct Halos<V> {
    upwards: Vec<V>,
    downwards: Vec<V>,
}

impl<I: Isa> Lattice<I> {
    /// A grid of `cells`, whose (0, 0) is its top left cell, in `count` bands.
    pub fn new(isa: I, cells: &Cells, layout: Layout, blocking: Blocking, count: usize, task: &Task) -> Self {
        let wraps = task.grid.joins() == Edges::Wrap.into();
        let [column_seam, row_seam] = Seam::both(isa, &layout, wraps);
        let program = Program::new(&task.rule);
        let plan = Plan { layout, blocking, program, column_seam, row_seam, wraps };
        let start = |band: usize| band * layout.rows.lines / count;
        let filled = |band| {
            let mut band = Band::new(isa.zero(), &plan, start(band)..start(band + 1));
            band.fill(isa, &plan, cells);
            band
        };
        let bands =
            if count == 1 { vec![filled(0)] } else { (0..count).into_par_iter().map(filled).collect() };
        let halo = vec![isa.zero(); if count > 1 { blocking.depth * layout.stride() } else { 0 }];
        let post = vec![Halos { upwards: halo.clone(), downwards: halo }; count];
        Self { isa, plan, bands, post: [post.clone(), post], post_is_current: false }
    }

    pub fn advance(&mut self, mut generations: usize) {
        if let [band] = &mut self.bands[..] {
            let (isa, plan) = (self.isa, &self.plan);
            return isa.run(
                #[inline(always)]
                || {
                    while generations > 0 {
                        let depth = generations.min(plan.blocking.depth);
                        let (above, own, below) = band.with_halos(depth);
                        plan.halo_above(above, own);
                        plan.halo_below(below, own);
                        band.sweep(isa, plan, depth);
                        generations -= depth;
                    }
                },
            );
        }
        if !self.post_is_current {
            self.advance_bands(0);
            self.post_is_current = true;
        }
        while generations > 0 {
            let depth = generations.min(self.plan.blocking.depth);
            self.advance_bands(depth);
            generations -= depth;
        }
    }

    fn advance_bands(&mut self, depth: usize) {
        let (isa, plan, count) = (self.isa, &self.plan, self.bands.len());
        let [received, sent] = &mut self.post;
        self.bands.par_iter_mut().zip(sent).enumerate().for_each(|(index, (band, sent))| {
            isa.run(
                #[inline(always)]
                || {
                    if depth > 0 {
                        let (above, _, below) = band.with_halos(depth);
                        above.copy_from_slice(tail(
                            &received[(index + count - 1) % count].downwards,
                            above.len(),
                        ));
                        below.copy_from_slice(&received[(index + 1) % count].upwards[..below.len()]);
                        band.sweep(isa, plan, depth);
                    }
                    let (own, length) = (band.vectors(), sent.upwards.len());
                    match index == 0 {
                        true => plan.halo_below(&mut sent.upwards, own),
                        false => sent.upwards.copy_from_slice(&own[..length]),
                    }
                    match index == count - 1 {
                        true => plan.halo_above(&mut sent.downwards, own),
                        false => sent.downwards.copy_from_slice(tail(own, length)),
                    }
                },
            );
        });
        self.post.swap(0, 1);
    }
}

impl<V: Vector> Plan<V> {
    /// Fills the halo above every patch from `rows`, which end with the patches' last row.
    #[inline(always)]
    fn halo_above(&self, halo: &mut [V], rows: &[V]) {
        let (seam, overlap) = (self.row_seam, self.layout.rows.overlap() * self.layout.stride());
        let (last, earlier) = (tail(rows, halo.len()), tail(rows, halo.len() + overlap));
        for (halo, (&last, &earlier)) in halo.iter_mut().zip(last.iter().zip(earlier)) {
            *halo = seam.before(last, earlier);
        }
    }

    /// Fills the halo below every patch from `rows`, which start with the patches' first row.
    #[inline(always)]
    fn halo_below(&self, halo: &mut [V], rows: &[V]) {
        let (seam, overlap) = (self.row_seam, self.layout.rows.overlap() * self.layout.stride());
        for (halo, (&first, &later)) in halo.iter_mut().zip(rows.iter().zip(&rows[overlap..])) {
            *halo = seam.after(first, later);
        }
    }
}

#[inline(always)]
fn tail<V>(vectors: &[V], length: usize) -> &[V] {
    &vectors[vectors.len() - length..]
}
