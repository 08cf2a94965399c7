//! Answers about worlds: what one becomes, and what many random ones do on average.

mod census;
mod identify;
mod objects;
mod sweep;

pub use census::{Census, Soup};
pub(crate) use identify::own_motion;
pub use identify::{Fate, Identity};
pub use objects::ObjectCount;
pub use sweep::{DensityRow, Ensemble, Estimate, Figure, Run, SeriesRow, Sweep};
