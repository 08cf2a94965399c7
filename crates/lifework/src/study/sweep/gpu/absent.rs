//! What stands for runs on a GPU in a build without it.

use std::ops::Range;

use super::method::{Method, Work};
use super::{Run, Sweep};
use crate::Result;

pub(super) fn method(_: &Sweep, _: u64) -> Result<Box<dyn Method>> {
    unreachable!("the engine has been refused")
}

pub(super) struct Trial;

impl Trial {
    pub fn new(_: &Sweep, _: u64) -> Self {
        Self
    }

    pub fn run(
        &mut self,
        _: &Sweep,
        slice: Range<u64>,
        _: u64,
        work: Work,
        runs: &mut Vec<Run>,
    ) -> Result<()> {
        work(slice, None).map(|found| *runs = found)
    }
}
