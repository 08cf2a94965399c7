//! Answers about worlds: what one becomes, and what many random ones do on average.

mod census;
mod identify;
#[cfg(test)]
mod series_tests;
mod settle;
mod sweep;

pub use census::{Census, Soup, Symmetry};
pub(crate) use identify::own_motion;
pub use identify::{Cycle, Fate, GrowthOrder, Identity, Mechanism, MechanismKind, Place};
pub(crate) use identify::{End, Limits, Search};
pub use sweep::{DensityRow, Ensemble, Estimate, Figure, Run, SeriesRow, Survey, Sweep};
