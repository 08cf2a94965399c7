//! Options and values that several commands take.

pub mod densities;
mod placement;
pub mod sizes;
pub mod values;
mod world;

pub use world::{SettingsOptions, Source, WorldOptions, read_standard_input};

/// A help page that opens with its `before_help`, which holds the examples.
pub const HELP_TEMPLATE: &str = "{before-help}{usage-heading} {usage}\n\n{all-args}";
