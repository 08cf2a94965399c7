//! What is searched: the rule, the grid's symmetries, and the cells that are free.

mod geometry;
mod law;
mod layout;
mod symmetry;

pub(crate) use geometry::{Cell, Frame, Motion, Point, Turn, at_origin, dot, minus, plus, times};
pub(crate) use law::{Law, NEIGHBOURHOOD};
pub(crate) use layout::{Layout, Mark, Recurrence};
pub(crate) use symmetry::Group;
pub use symmetry::Likeness;
