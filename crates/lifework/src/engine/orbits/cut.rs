//! Cutting a pattern into boxes along empty rows and columns, again and again: a *recursive XY-cut*.

use crate::cells::{Cells, Point};
use crate::{Integer, Rect};

/// The first and the last line of a run of cells, along each axis.
type Run = [[i64; 2]; 2];

/// A corner of the cells, and boxes that hold them all and lie more than `reach` lines apart.
pub(super) fn boxes(cells: &Cells, reach: i64) -> Option<([Integer; 2], Vec<Rect>)> {
    let (bounds, mut runs) = (cells.bounds()?, Vec::<Run>::new());
    let listed = cells.try_for_each_run(|x, y, length| {
        let Point { x, y } = Point::within(x, y, [bounds.x(), bounds.y()]).ok_or(())?;
        runs.push([[x, x + length as i64 - 1], [y, y]]);
        Ok::<_, ()>(())
    });
    // Each part comes with the axis to cut it along, and whether the other is known to have no gap.
    let (mut parts, mut boxes) = (vec![(&mut runs[..], 1, false)], Vec::new());
    while let Some((mut rest, axis, is_last_chance)) = parts.pop() {
        rest.sort_unstable_by_key(|run| run[axis][0]);
        let whole = rest.len();
        while let Some(&first) = rest.first() {
            let mut end = first[axis][1];
            let is_near = |run: &&Run| {
                let is_near = run[axis][0] <= end + reach;
                end = end.max(run[axis][1]);
                is_near
            };
            let count = rest.iter().take_while(is_near).count();
            let part = rest.split_off_mut(..count)?;
            match is_last_chance && count == whole {
                true => boxes.push(bounds.part([0, 1].map(|axis| span(part, axis)))),
                false => parts.push((part, 1 - axis, true)),
            }
        }
    }
    listed.ok().map(|()| ([bounds.x().clone(), bounds.y().clone()], boxes))
}

fn span(runs: &[Run], axis: usize) -> std::ops::Range<i64> {
    runs.iter().fold(runs[0][axis][0]..i64::MIN, |lines, run| {
        lines.start.min(run[axis][0])..lines.end.max(run[axis][1] + 1)
    })
}
