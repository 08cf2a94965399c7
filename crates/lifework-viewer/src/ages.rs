//! How long each cell in view has been seen alive.

use lifework::Integer;

use crate::camera::Point;

/// A cell that has just come into view is taken to be this old.
const OLD: u8 = u8::MAX;

/// The ages in the latest window.
#[derive(Default)]
pub struct Ages {
    corner: Point,
    columns: usize,
    generation: Integer,
    /// Row by row; 0 for a dead cell.
    ages: Vec<u8>,
}

impl Ages {
    /// The ages of the cells of a window, from those of the window before.
    pub fn update(
        &mut self,
        corner: Point,
        columns: usize,
        generation: &Integer,
        densities: &[f32],
    ) -> &[u8] {
        let elapsed = (generation - &self.generation).to_f64();
        let shift = (&corner.0 - &self.corner.0)
            .to_i64()
            .zip((&corner.1 - &self.corner.1).to_i64())
            .filter(|_| elapsed >= 0.0);
        let before = |index: usize| {
            let (x, y) = (
                (index % columns).checked_add_signed(shift?.0 as isize)?,
                (index / columns).checked_add_signed(shift?.1 as isize)?,
            );
            self.ages.get(y.checked_mul(self.columns).filter(|_| x < self.columns)? + x).copied()
        };
        let age = |(index, &density): (usize, &f32)| match before(index) {
            _ if density == 0.0 => 0,
            Some(0) => 1,
            Some(age) => age.saturating_add(elapsed as u8),
            None => OLD,
        };
        let ages = densities.iter().enumerate().map(age).collect();
        *self = Self { corner, columns, generation: generation.clone(), ages };
        &self.ages
    }
}
