//! How high the pictures may be, where nothing but the output says so.

use super::marks::by_frequency;
use super::rows::Kind;

const LOWEST: usize = 3;
const HIGHEST_UNPARTED: usize = 2048;
/// The most fillers that are tried between two pictures.
const WIDEST_GAP: usize = 4;
const CELLS_STUDIED: usize = 2000;
/// Fewer cells, or fewer in the rarer state, might follow from others by chance.
const FEWEST_CELLS: (usize, u32) = (24, 3);

/// The likely heights, the likeliest first. Only `if_unparted` may one run of rows be several pictures.
pub(super) fn propose(kinds: &[Kind], if_unparted: bool) -> Vec<usize> {
    let blocks = kinds.split(|kind| kind.cells().is_none()).filter(|block| block.iter().any(Kind::is_row));
    let blocks = Vec::from_iter(blocks);
    let mut heights = Vec::new();
    let tallest = blocks.iter().rev().max_by_key(|block| block.len()).filter(|_| if_unparted);
    if let Some(block) = tallest.filter(|block| blocks.len() < 3 || block.len() > 2 * blocks[0].len()) {
        let first = block.iter().position(Kind::is_row).unwrap_or(0);
        let rows = Vec::from_iter(block[first..].iter().filter_map(Kind::cells));
        if let Some(stride) = stride(&rows) {
            let gap = block[first..first + stride].iter().rev().take_while(|kind| !kind.is_row()).count();
            heights.extend((0..=gap.min(WIDEST_GAP)).map(|kept| stride - gap + kept));
        }
    }
    let lengths = by_frequency(blocks.iter().map(|block| block.len()));
    let usual = lengths.iter().max_by_key(|&&(length, count)| length * count).map(|&(length, _)| length);
    for block in blocks.iter().filter(|block| Some(block.len()) == usual).take(1).chain(blocks.first()) {
        let fillers =
            |kinds: &mut dyn Iterator<Item = &Kind>| kinds.take_while(|kind| !kind.is_row()).count();
        let gap = fillers(&mut block.iter()) + fillers(&mut block.iter().rev());
        heights.extend((0..=gap.min(WIDEST_GAP)).map(|kept| block.len() - gap + kept).chain([block.len()]));
        // Where only fillers part the pictures, the first of them may end the first picture.
        heights.extend(block.split(|kind| !kind.is_row()).map(<[_]>::len).find(|&height| height >= LOWEST));
    }
    heights
}

/// After how many rows the next generation starts, if the rows are several pictures.
///
/// The program may be wrong, so the test is only that counts of neighbours foretell much of what is there.
fn stride(rows: &[&[bool]]) -> Option<usize> {
    let strides = LOWEST..=rows.len().saturating_sub(LOWEST).min(HIGHEST_UNPARTED);
    let rated = strides.map(|stride| (stride, surprise(rows, stride, 0).min(surprise(rows, stride, 4))));
    let rated = Vec::from_iter(rated);
    let least = rated.iter().map(|&(_, surprise)| surprise).fold(0.7, f64::min);
    rated.into_iter().find(|&(_, surprise)| surprise <= (least + 0.1).min(0.7)).map(|(stride, _)| stride)
}

/// The share of the doubt about a cell that is left once its neighbours `stride` rows up are counted.
///
/// The first `updated` of them are taken from the cell's own picture, as an update in place does.
fn surprise(rows: &[&[bool]], stride: usize, updated: usize) -> f64 {
    let inner_rows = (1..rows.len() - stride - 1).take(3 * stride).filter(|y| (y + 1) % stride > 1);
    let cells = inner_rows.flat_map(|y| (1..rows[0].len().saturating_sub(1)).map(move |x| (x, y)));
    let (mut tally, mut all) = ([[0u32; 2]; 20], [0u32; 2]);
    for (x, y) in cells.take(CELLS_STUDIED) {
        let is_alive = |&place: &usize| {
            rows[y + place / 3 - 1 + if place < updated { stride } else { 0 }][x + place % 3 - 1]
        };
        let next = usize::from(rows[y + stride][x]);
        tally[2 * (0..9).filter(is_alive).count() + usize::from(rows[y][x])][next] += 1;
        all[next] += 1;
    }
    if ((all[0] + all[1]) as usize) < FEWEST_CELLS.0 || all[0].min(all[1]) < FEWEST_CELLS.1 {
        return 1.0;
    }
    // A case that was seen once foretells itself, and so is given no credit.
    let doubt = |[dead, live]: [u32; 2]| match dead + live {
        1 => 0.25,
        cells => f64::from(dead) * f64::from(live) / f64::from(cells.max(2) - 1),
    };
    tally.into_iter().map(doubt).sum::<f64>() / doubt(all)
}
