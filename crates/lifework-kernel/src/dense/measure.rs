//! Looking at the cells where they lie, which is far quicker than moving them out.

use std::ops::Range;

use super::bands::Bands;
use super::layout::Axis;
use crate::Bitmap;
use crate::isa::{Isa, Vector};

impl<I: Isa> Bands<I> {
    /// Every stored row, without its ghost columns.
    fn rows(&self) -> impl Iterator<Item = &[I::Vector]> {
        let layout = self.plan.layout;
        let rows = self.list.iter().flat_map(move |band| band.vectors().chunks_exact(layout.stride()));
        rows.map(move |row| &row[layout.planes..][..layout.columns.lines * layout.planes])
    }

    /// One stored row, without its ghost columns.
    pub fn row(&self, row: usize) -> &[I::Vector] {
        let (layout, band) = (&self.plan.layout, self.list.partition_point(|band| band.rows.end <= row));
        let start = (row - self.list[band].rows.start) * layout.stride() + layout.planes;
        &self.list[band].vectors()[start..][..layout.columns.lines * layout.planes]
    }

    /// The lanes that hold a patch.
    pub fn used_lanes(&self) -> I::Vector {
        let lanes = self.plan.layout.lanes();
        self.isa.vector_of_words(|word| u64::MAX.unbounded_shr((64 * word + 64).saturating_sub(lanes) as u32))
    }

    /// The state at a column and row of the grid, counted from its top left cell.
    pub fn get(&self, x: usize, y: usize) -> u8 {
        let layout = &self.plan.layout;
        let ((patch_column, column), (patch_row, row)) = (layout.columns.find(x), layout.rows.find(y));
        let lane = patch_column + layout.columns.patches * patch_row;
        let planes = &self.row(row)[column * layout.planes..][..layout.planes];
        planes.iter().rfold(0, |state, cells| state << 1 | u8::from(cells.lane(lane)))
    }

    /// Some columns and rows of a plane, a cell at a time.
    pub fn window(&self, plane: usize, columns: Range<usize>, rows: Range<usize>) -> Bitmap {
        let layout = &self.plan.layout;
        let places = Vec::from_iter(columns.map(|x| layout.columns.find(x)));
        let mut window = Bitmap::new(places.len(), rows.len());
        for (y, (patch_row, row)) in rows.map(|y| layout.rows.find(y)).enumerate() {
            let (row, first_lane) = (self.row(row), layout.columns.patches * patch_row);
            for (word, places) in window.row_mut(y).iter_mut().zip(places.chunks(64)) {
                let cells = places.iter().rev().map(|&(patch, column)| {
                    row[column * layout.planes + plane].words()[(first_lane + patch) / 64]
                        >> ((first_lane + patch) % 64)
                });
                *word = cells.fold(0, |word, cell| word << 1 | cell & 1);
            }
        }
        window
    }

    pub fn population(&self) -> u64 {
        let (plan, used) = (&self.plan, self.used_lanes());
        self.isa.run(
            #[inline(always)]
            || {
                let (mut population, planes) = (0, plan.layout.planes);
                for (index, row) in self.rows().enumerate() {
                    let is_last = index + 1 == plan.layout.rows.lines;
                    let counted = if is_last { used.and_not(plan.row_seam.short()) } else { used };
                    let (others, last) = row.split_at(row.len() - planes);
                    if planes == 1 {
                        for cells in others {
                            population += count(cells.and(counted));
                        }
                    } else {
                        for cells in others.chunks(planes) {
                            population += count(live(cells).and(counted));
                        }
                    }
                    population += count(live(last).and(counted).and_not(plan.column_seam.short()));
                }
                population
            },
        )
    }

    /// The columns and the rows that the live cells span.
    pub fn live_spans(&self) -> Option<[Range<usize>; 2]> {
        let layout = &self.plan.layout;
        let mut columns = vec![self.isa.zero(); layout.columns.lines];
        let mut rows = Vec::with_capacity(layout.rows.lines);
        self.isa.run(
            #[inline(always)]
            || {
                for row in self.rows() {
                    let mut any = self.isa.zero();
                    for (column, cells) in columns.iter_mut().zip(row.chunks(layout.planes)) {
                        let cells = live(cells);
                        (*column, any) = (column.or(cells), any.or(cells));
                    }
                    rows.push(any);
                }
            },
        );
        let columns = self.span(&columns, &layout.columns, |lane| layout.patch(lane).0)?;
        Some([columns, self.span(&rows, &layout.rows, |lane| layout.patch(lane).1)?])
    }

    /// The grid's first and last live line, given for each stored line the lanes in which it is alive.
    fn span(&self, lines: &[I::Vector], axis: &Axis, patch: impl Fn(usize) -> usize) -> Option<Range<usize>> {
        let any = lines.iter().fold(self.isa.zero(), |any, &line| any.or(line));
        let patches = (0..self.plan.layout.lanes()).filter(|&lane| any.lane(lane)).map(&patch);
        let (first, last) = (patches.clone().min()?, patches.max()?);
        let used = self.used_lanes();
        let [first_lanes, last_lanes] =
            [first, last].map(|end| self.isa.mask(|lane| patch(lane) == end).and(used));
        let start = lines.iter().position(|line| !line.and(first_lanes).is_zero())?;
        let end = lines.iter().rposition(|line| !line.and(last_lanes).is_zero())?;
        Some(axis.start(first) + start..axis.start(last) + end + 1)
    }
}

/// The cells of a stored column that are in any state but 0.
#[inline(always)]
fn live<V: Vector>(planes: &[V]) -> V {
    let mut any = planes[0];
    for &cells in &planes[1..] {
        any = any.or(cells);
    }
    any
}

#[inline(always)]
fn count(cells: impl Vector) -> u64 {
    cells.population().into()
}
