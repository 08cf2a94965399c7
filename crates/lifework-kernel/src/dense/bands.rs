//! The whole grid as bands, and the halos that pass between them.

use super::band::{Band, Plan};
use crate::Threads;
use crate::isa::{Isa, Vector};

#[derive(Clone)]
pub(super) struct Bands<I: Isa> {
    pub isa: I,
    pub plan: Plan<I::Vector>,
    pub list: Vec<Band<I::Vector>>,
    /// What each band sent after the last batch, and room for what it sends after the next. Having
    /// two lets a band finish while another has yet to start, so there is only one barrier a batch.
    halos: [Vec<Halos<I::Vector>>; 2],
    halos_are_current: bool,
}

/// A band's first rows, as the band above needs them, and its last, as the band below does.
#[derive(Clone)]
struct Halos<V> {
    upwards: Vec<V>,
    downwards: Vec<V>,
}

impl<I: Isa> Bands<I> {
    /// A grid in `count` bands, each of which has yet to be filled.
    pub fn new(isa: I, plan: Plan<I::Vector>, count: usize) -> Self {
        let Plan { layout, blocking, .. } = plan;
        let start = |band: usize| band * layout.rows.lines / count;
        let list = (0..count).map(|band| Band::new(&plan, start(band)..start(band + 1))).collect();
        let halo = vec![isa.zero(); if count > 1 { blocking.depth * layout.stride() } else { 0 }];
        let halos = vec![Halos { upwards: halo.clone(), downwards: halo }; count];
        Self { isa, plan, list, halos: [halos.clone(), halos], halos_are_current: false }
    }

    /// One stored row, with its ghost columns.
    pub fn row_mut(&mut self, row: usize) -> &mut [I::Vector] {
        self.halos_are_current = false;
        let (stride, band) =
            (self.plan.layout.stride(), self.list.partition_point(|band| band.rows.end <= row));
        let start = (row - self.list[band].rows.start) * stride;
        &mut self.list[band].vectors_mut()[start..][..stride]
    }

    /// The other is cut into the same bands.
    pub fn copy_from(&mut self, other: &Self) {
        self.halos_are_current = false;
        for (own, other) in self.list.iter_mut().zip(&other.list) {
            own.vectors_mut().copy_from_slice(other.vectors());
        }
    }

    pub fn advance(&mut self, mut generations: usize, threads: &dyn Threads) {
        if let [band] = &mut self.list[..] {
            let (isa, plan) = (self.isa, &self.plan);
            return isa.run(
                #[inline(always)]
                || {
                    while generations > 0 {
                        let depth = generations.min(plan.blocking.depth);
                        let (above, own, below) = band.with_halos(depth);
                        plan.halo_above(above, own);
                        plan.halo_below(below, own);
                        band.advance(isa, plan, depth);
                        generations -= depth;
                    }
                },
            );
        }
        if !self.halos_are_current {
            self.advance_bands(0, threads);
            self.halos_are_current = true;
        }
        while generations > 0 {
            let depth = generations.min(self.plan.blocking.depth);
            self.advance_bands(depth, threads);
            generations -= depth;
        }
    }

    fn advance_bands(&mut self, depth: usize, threads: &dyn Threads) {
        let (isa, plan, count) = (self.isa, &self.plan, self.list.len());
        let [received, sent] = &mut self.halos;
        threads.for_each(self.list.iter_mut().zip(sent).enumerate(), |(index, (band, sent))| {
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
                        band.advance(isa, plan, depth);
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
        self.halos.swap(0, 1);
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
