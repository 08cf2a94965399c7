//! The three orders in which a rule is taken over cells. Each is written out for B3/S23, and calls
//! [compiled code](crate::backend) for any other rule.

mod life;
mod lines;
mod rows;
mod square;
mod square_step;

pub(crate) use life::Sum;
pub(crate) use lines::step_lines;
pub(crate) use rows::{Row, step_two_rows};
pub use square::Square;
pub(crate) use square::place_of_row;
pub(crate) use square_step::{advance_inwards, advance_life};
