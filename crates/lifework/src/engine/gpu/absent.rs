//! What stands for the GPU engine in a build without it.

use super::{Settings, Stepper, Task};
use crate::cells::Cells;
use crate::random::RandomCells;
use crate::{Error, Result};

const REFUSAL: &str = "this build has no gpu engine; build it with the cargo feature gpu, as in \
    `cargo install --locked --path crates/lifework-cli --features gpu`, or use the Python package";

pub(super) fn check_build() -> Result<()> {
    Err(Error::unsupported(REFUSAL))
}

pub(super) fn has_hardware(_: &Settings) -> bool {
    false
}

pub(super) fn shared_bytes(_: &Task) -> u128 {
    0
}

pub(super) fn load(_: &Cells, _: &Task) -> Result<Box<dyn Stepper>> {
    Err(Error::unsupported(REFUSAL))
}

pub(crate) fn load_random(_: RandomCells, _: &Task) -> Result<Box<dyn Stepper>> {
    Err(Error::unsupported(REFUSAL))
}
