//! The two methods that take a layout a cell at a time: backtracking, and clause learning.

mod backtrack;
mod breaking;
mod builder;
mod encode;
mod implications;
mod learn;
mod nodes;
mod pieces;
mod problem;
mod propagator;
mod scan;

pub(crate) use backtrack::backtracking;
pub(crate) use encode::encode;
pub(crate) use implications::Implications;
pub(crate) use learn::Learning;
pub(crate) use pieces::restrict;
pub(crate) use scan::Scan;
