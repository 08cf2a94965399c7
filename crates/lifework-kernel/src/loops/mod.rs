//! The three orders in which a rule is taken over cells. Each is written out for B3/S23, and calls
//! [compiled code](crate::backend) for any other rule.

mod life;
mod lines;
mod rows;
mod square;
mod square_step;

pub(crate) use life::{Sum, next_of_nine};
pub(crate) use lines::step_lines;
pub(crate) use rows::step_two_rows;
pub(crate) use square_step::{advance_inwards, advance_life};
