//! How long each cell in view has been seen alive, or dead.

use lifework::Integer;

use crate::camera::Point;

/// A cell that has just come into view is taken to be this old.
const OLD: i16 = 255;

/// The ages in the latest window.
#[derive(Default)]
pub struct Ages {
    corner: Point,
    columns: usize,
    generation: Integer,
    ages: Vec<i16>,
}

impl Ages {
    /// The ages of the cells of a window, from those of the window before. A dead cell has a negative one.
    pub fn update(
        &mut self,
        corner: Point,
        columns: usize,
        generation: &Integer,
        densities: &[f32],
    ) -> &[i16] {
        let elapsed = (generation - &self.generation).to_f64();
        let offset = |now: &Integer, earlier: &Integer| isize::try_from((now - earlier).to_i64()?).ok();
        let shift = offset(&corner.0, &self.corner.0).zip(offset(&corner.1, &self.corner.1));
        let before = |x: usize, y: usize| {
            let (dx, dy) = shift.filter(|_| elapsed >= 0.0)?;
            let (x, y) = (x.checked_add_signed(dx)?, y.checked_add_signed(dy)?);
            self.ages.get(y.checked_mul(self.columns).filter(|_| x < self.columns)?.checked_add(x)?).copied()
        };
        let elapsed = elapsed.min(OLD.into()) as i16;
        let mut ages = Vec::with_capacity(densities.len());
        for (y, row) in densities.chunks(columns).enumerate() {
            ages.extend(row.iter().enumerate().map(|(x, &density)| match (before(x, y), density > 0.0) {
                (None, true) => OLD,
                (Some(..=0), true) => 1,
                (Some(age), true) => (age + elapsed).min(OLD),
                (Some(age @ ..=0), false) => (age - elapsed).max(-OLD),
                (Some(_), false) if elapsed > 0 => -elapsed,
                // A cell that is erased has not died.
                (_, false) => -OLD,
            }));
        }
        *self = Self { corner, columns, generation: generation.clone(), ages };
        &self.ages
    }
}
