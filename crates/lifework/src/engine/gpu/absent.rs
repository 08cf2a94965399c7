//! What stands for the GPU engine in a build without it.

use super::{Settings, Stepper, Task};
use crate::cells::Cells;
use crate::random::RandomCells;
use crate::{Error, Result};

fn refusal() -> Error {
    Error::unsupported(
        "this build has no gpu engine; build it with the cargo feature gpu, as in `cargo install --locked --path \
         crates/lifework-cli --features gpu`, or use the Python package",
    )
}

pub(super) fn check_build() -> Result<()> {
    Err(refusal())
}

pub(super) fn has_hardware(_: &Settings) -> bool {
    false
}

pub(super) fn load(_: &Cells, _: &Task) -> Result<Box<dyn Stepper>> {
    Err(refusal())
}

pub(crate) fn load_random(_: RandomCells, _: &Task) -> Result<Box<dyn Stepper>> {
    Err(refusal())
}
