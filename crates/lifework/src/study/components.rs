//! Taking a pattern apart into the groups of cells that lie near each other.

use crate::cells::{BLOCK_BYTES, CellsBuilder};
use crate::objects::Partition;
use crate::{Error, Pattern, Result};

impl Pattern {
    /// The groups of cells that are joined by steps of at most `reach` along each axis, in reading order.
    ///
    /// With a reach of 1 they touch. With 2 they have a neighbour in common, so they can act on each other.
    ///
    /// ```
    /// let blocks: lifework::Pattern = "2ob2o$2ob2o!".parse()?;
    /// assert_eq!((blocks.components(1)?.len(), blocks.components(2)?.len()), (2, 1));
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn components(&self, reach: u64) -> Result<Vec<Self>> {
        if reach == 0 {
            return Err(Error::argument("the reach of a component must be at least 1 cell"));
        }
        let cells = self.live_states()?;
        let (mut rows, mut joined) = (Vec::<std::ops::Range<usize>>::new(), Partition::new(cells.len()));
        for row in cells.chunk_by(|one, other| one.1 == other.1) {
            let start = rows.last().map_or(0, |row| row.end);
            rows.push(start..start + row.len());
            for earlier in rows.iter().rev().take_while(|earlier| &cells[earlier.start].1 + reach >= row[0].1)
            {
                // The cells of a row on either side of a column are joined already, so the nearest will do.
                let mut next = earlier.start;
                for (index, (x, ..)) in (start..).zip(row) {
                    next += cells[next..earlier.end].partition_point(|other| other.0 < *x);
                    let nearest = next.saturating_sub(1).max(earlier.start)..(next + 1).min(earlier.end);
                    let is_near =
                        |&other: &usize| &cells[other].0 + reach >= *x && x + reach >= cells[other].0;
                    nearest.filter(is_near).for_each(|other| _ = joined.join(index, other));
                }
            }
        }
        let groups = joined.group(cells);
        let bytes = groups.len() as u128 * 2 * u128::from(BLOCK_BYTES);
        self.limit().check(bytes, format_args!("a list of {} components", groups.len()))?;
        let component = |group: Vec<_>| {
            let mut builder = CellsBuilder::new(self.limit());
            group.iter().try_for_each(|(x, y, state)| builder.add_run(x, y, &1.into(), *state))?;
            Ok(self.with_cells(builder.finish()?))
        };
        groups.into_iter().map(component).collect()
    }
}
