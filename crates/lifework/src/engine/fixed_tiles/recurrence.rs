//! Noticing that a finite grid has come back to an earlier state, by Brent's cycle detection.

use lifework_kernel::fixed_tiles::TileRule;
use rustc_hash::FxHashMap;

use super::tiles::Tiles;
use super::tiling::Position;
use crate::Integer;
use crate::brent::Brent;

/// A shorter run could not repay the snapshot.
const WORTH_WATCHING: u64 = 4096;
/// The generations between comparisons, which any step's length divides.
const INTERVAL: u64 = 24;

#[derive(Default)]
pub(super) struct Recurrence<Unit> {
    snapshot: Option<FxHashMap<Position, Box<[Unit]>>>,
    brent: Brent<256, 1>,
    /// The generations since watching began.
    age: u64,
    /// A number of generations after which the grid is known to be the same again.
    period: Option<u64>,
}

impl<Unit: Clone + PartialEq> Recurrence<Unit> {
    /// Takes whole periods off a run, or starts to watch for one.
    pub fn shorten(&mut self, tiles: &Tiles<impl TileRule<Unit = Unit>>, remaining: &mut Integer) {
        if let Some(period) = self.period {
            *remaining = remaining.modulo(period).into();
        } else if self.snapshot.is_none()
            && *remaining >= WORTH_WATCHING
            && tiles.tiling.tile_counts().is_some()
        {
            (self.brent, self.age) = Default::default();
            self.take_snapshot(tiles);
        }
    }

    fn take_snapshot(&mut self, tiles: &Tiles<impl TileRule<Unit = Unit>>) {
        self.snapshot = None;
        if tiles.limit.allows(u128::from(tiles.bytes()) * 2) {
            self.snapshot = Some(tiles.iter().map(|(position, cells)| (position, cells.into())).collect());
        }
    }

    /// Looks at the grid after some more generations.
    pub fn observe(&mut self, tiles: &Tiles<impl TileRule<Unit = Unit>>, generations: u64) {
        let Some(snapshot) = &self.snapshot else { return };
        self.age += generations;
        if !self.brent.period(self.age).is_multiple_of(INTERVAL) {
            return;
        }
        // What has just changed is the likeliest to differ.
        let positions = tiles.changes.iter().map(|(position, _)| position).chain(snapshot.keys());
        let is_same =
            |position: &Position| tiles.get(*position) == snapshot.get(position).map(|cells| &cells[..]);
        if positions.into_iter().all(is_same) && tiles.iter().count() == snapshot.len() {
            (self.period, self.snapshot) = (Some(self.brent.period(self.age)), None);
        } else if self.brent.renews(self.age) {
            self.take_snapshot(tiles);
        }
    }

    pub fn stop_watching(&mut self) {
        self.snapshot = None;
    }

    pub fn bytes(&self) -> u64 {
        let size = |snapshot: &FxHashMap<_, Box<[Unit]>>| {
            snapshot.values().next().map_or(0, |cells| size_of_val(&cells[..])) * snapshot.len()
        };
        self.snapshot.as_ref().map_or(0, size) as u64
    }
}
