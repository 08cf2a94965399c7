//! The three orders in which a circuit is taken over cells.

mod lines;
mod rows;
mod square;
mod square_step;

pub(crate) use lines::LineStep;
pub(crate) use rows::{Row, RowStep};
pub use square::Square;
pub(crate) use square::place_of_row;
