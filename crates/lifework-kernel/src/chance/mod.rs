//! Steps in which chance decides which cells follow the rule, and which are flipped.

mod draws;
mod rows;

pub use draws::Draws;
pub use rows::RowDesign;
