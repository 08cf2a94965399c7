//! Answers about worlds: what one becomes, and what many random ones do on average.

mod census;
mod identify;
mod objects;
mod sweep;

pub use census::{Census, Soup, Symmetry};
pub(crate) use identify::own_motion;
pub use identify::{Cycle, Fate, GrowthOrder, Identity, Mechanism, MechanismKind, Place};
pub(crate) use identify::{End, Limits, Search};
pub use objects::ObjectCount;
pub(crate) use objects::Partition;
pub use sweep::{DensityRow, Ensemble, Estimate, Figure, Run, SeriesRow, Survey, Sweep};
