//! The grids that a program is questioned on. They are the same for every program, so that marks are fair.

use crate::Result;
use crate::cells::Bitmap;
use crate::random::RandomCells;

/// The first seed whose soup, at 80x40, holds all 512 neighbourhoods away from its edges.
const COVERING_SEED: u64 = 6;
/// Each corner's four cells can be in so many states.
pub(super) const CORNER_STATES: u64 = 16;

fn soup((width, height): (usize, usize), density: f64, seed: u64) -> Result<Bitmap> {
    let cells = RandomCells::new(density, seed)?;
    let mut soup = Bitmap::new(width, height);
    for y in 0..height {
        for (column, word) in soup.row_mut(y).iter_mut().enumerate() {
            *word =
                cells.word(column as u64, y as u64) & u64::MAX >> (64 * (column + 1)).saturating_sub(width);
        }
    }
    Ok(soup)
}

/// A soup from which one step gives a program's whole rule.
pub(super) fn every_neighbourhood(size: (usize, usize)) -> Result<Bitmap> {
    soup(size, 0.5, COVERING_SEED)
}

/// A grid whose file holds every byte, and the pair that ends a line on Windows. It starts and ends with white space.
pub(super) fn every_byte((width, height): (usize, usize)) -> Bitmap {
    let byte = |place: usize| match place {
        0 => b' ',
        300 => b'\r',
        301 | 399 => b'\n',
        _ => (place * 167 + 53) as u8,
    };
    Bitmap::from_fn(width, height, |x, y| byte((y * width + x) / 8) << ((y * width + x) % 8) >= 0x80)
}

/// A soup whose four cells in each corner are in the state of this number.
pub(super) fn corners(size @ (width, height): (usize, usize), state: u64) -> Result<Bitmap> {
    let soup = soup(size, 0.35, 100 + state)?;
    Ok(Bitmap::from_fn(width, height, |x, y| match (x.min(width - 1 - x), y.min(height - 1 - y)) {
        // Each corner meets the states in an order of its own, since on a torus they see each other.
        (across @ 0..2, down @ 0..2) => {
            let corner = u64::from(across != x) + 2 * u64::from(down != y);
            (state * (2 * corner + 1) + 5 * corner) >> (2 * down + across) & 1 == 1
        }
        _ => soup.get(x, y),
    }))
}

/// A lone glider, whose population never changes, and beside which most rows are empty.
pub(super) fn glider((width, height): (usize, usize)) -> Bitmap {
    let cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (x + width / 3, y + height / 3));
    Bitmap::from_fn(width, height, |x, y| cells.contains(&(x, y)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::super::model::{cells_of, packed};
    use super::*;

    #[test]
    fn the_grids_hold_every_neighbourhood_byte_and_corner() {
        let soup = every_neighbourhood((80, 40)).unwrap();
        let around = |(x, y): (usize, usize)| {
            Vec::from_iter((0..9).map(|place| soup.get(x + place % 3, y + place / 3)))
        };
        assert_eq!(
            BTreeSet::from_iter((0..38).flat_map(|y| (0..78).map(move |x| (x, y))).map(around)).len(),
            512
        );
        assert_eq!(BTreeSet::from_iter(packed(&cells_of(&every_byte((80, 40))))).len(), 256);
        for (x, y) in [(0, 0), (78, 0), (0, 38), (78, 38)] {
            let grids = (0..CORNER_STATES).map(|state| corners((80, 40), state).unwrap());
            let states = grids.map(|grid| [0, 1, 2, 3].map(|place| grid.get(x + place % 2, y + place / 2)));
            assert_eq!(BTreeSet::from_iter(states).len(), 16);
        }
    }
}
