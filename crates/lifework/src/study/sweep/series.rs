//! The generations at which a series is measured, and how a run's cycle stands in for the late ones.

use super::Run;
use crate::platform::MemoryLimit;
use crate::{Error, Result};

/// Ten steps to a factor of ten, in hundredths: Renard's preferred numbers.
const DECADE: [u128; 10] = [100, 125, 160, 200, 250, 315, 400, 500, 630, 800];

/// Generations in rising order.
#[derive(Debug, Default)]
pub(super) struct Samples(Vec<u64>);

impl Samples {
    /// The samples from generation 0 to `last`, both included.
    pub fn new(every: Option<u64>, last: u64, bytes_a_sample: usize, memory: MemoryLimit) -> Result<Self> {
        let check = |count: u128| {
            memory.check(count * bytes_a_sample as u128, format_args!("a series of {count} generations"))
        };
        let mut generations = match every {
            Some(0) => return Err(Error::argument("the interval of a series must be at least 1 generation")),
            Some(every) => {
                check(u128::from(last / every) + 1)?;
                Vec::from_iter((0..=last / every).map(|sample| sample * every))
            }
            None => {
                let spaced = (0..20).flat_map(|power| DECADE.map(|step| step * 10u128.pow(power) / 100));
                let spaced = spaced.take_while(|&generation| generation < last.into());
                Vec::from_iter([0].into_iter().chain(spaced.map(|generation| generation as u64)))
            }
        };
        generations.push(last);
        generations.dedup();
        check(generations.len() as u128).map(|()| Self(generations))
    }

    pub fn generations(&self) -> &[u64] {
        &self.0
    }

    /// The last generation of a run that has to be seen.
    pub fn last_needed(&self, run: &Run) -> u64 {
        run.cycle.map_or(self.last(), |(lifespan, period)| lifespan + period - 1)
    }

    fn last(&self) -> u64 {
        self.0.last().copied().unwrap_or(0)
    }

    /// Which sample a generation is, if any.
    pub fn find(&self, generation: u64) -> Option<usize> {
        self.0.binary_search(&generation).ok()
    }

    /// Visits each sample at which `run` is as at `generation`, counting only its first cycle.
    /// `own` is what [`find`](Self::find) gives for that generation.
    pub fn for_each_like(&self, run: &Run, generation: u64, own: Option<usize>, visit: impl FnMut(usize)) {
        let period = match run.cycle {
            Some((lifespan, period)) if generation >= lifespan + period => return,
            Some((lifespan, period)) if generation >= lifespan => period,
            _ => return own.into_iter().for_each(visit),
        };
        let (first, returns) =
            (self.0.partition_point(|&at| at < generation), (self.last() - generation) / period);
        if returns < (self.0.len() - first) as u64 {
            (0..=returns).filter_map(|count| self.find(generation + count * period)).for_each(visit);
        } else {
            let is_return = |&at: &usize| (self.0[at] - generation).is_multiple_of(period);
            (first..self.0.len()).filter(is_return).for_each(visit);
        }
    }
}
