//! Saving a long run as it goes, and taking it up again.

mod advancing;
mod digest;
mod file;
mod label;

use std::path::Path;
use std::time::Duration;

pub(super) use advancing::Advancing;
pub(crate) use digest::of_cells as digest_of_cells;
use label::Run;

use super::forwards;
use crate::job::{CheckpointFile, read_checkpoint};
use crate::{Error, Integer, Result, World};

/// A file that holds the latest saved generation of one run, so that the run can be resumed.
///
/// It is an ordinary pattern file, compressed if its name ends in `.gz`, and is replaced whole or not
/// at all. A run is known by the world that it starts from: cells, rule, grid, generation, seed and chance.
/// [`Job::advance`](crate::Job::advance) does the loop below by itself.
///
/// ```
/// use std::time::Duration;
/// use lifework::{Checkpoint, World};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("soup.mc");
/// let seed = Checkpoint::saved_seed(&path)?.unwrap_or_else(lifework::fresh_seed);
/// let mut world = World::random(80, 40, 0.35, seed)?;
/// let mut checkpoint = Checkpoint::begin(&path, &mut world, 1000)?;
/// let mut remaining = checkpoint.remaining();
/// while remaining > 0 {
///     remaining = world.advance_for(remaining, Duration::from_millis(100))?;
///     checkpoint.save_if_due(&world)?;
/// }
/// checkpoint.save(&world)?;
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug)]
pub struct Checkpoint {
    file: CheckpointFile,
    run: Option<(Run, bool)>,
    last_generation: Integer,
    saved_generation: Integer,
}

impl Checkpoint {
    /// The seed that the saved run started from, if the file exists and its world is random or under chance.
    pub fn saved_seed(path: impl AsRef<Path>) -> Result<Option<u64>> {
        Ok(read_checkpoint(path.as_ref(), file::read_label)?.and_then(|label| label.run.seed()))
    }

    /// Starts or resumes a run of `generations` from `world`, which is as it was at the run's start.
    ///
    /// If there is no file, the start is saved. Otherwise `world` moves on to the saved generation.
    /// A file that is of another run, past the end of this one, damaged or no checkpoint at all is an
    /// error, which changes neither it nor `world`. So is one that another process has locked,
    /// as every checkpoint does until it is dropped.
    ///
    /// A run that release 372af11 began without the marks of its History or Super rule goes on without them.
    pub fn begin(path: impl AsRef<Path>, world: &mut World, generations: impl Into<Integer>) -> Result<Self> {
        let last_generation = world.generation() + forwards(generations.into())?;
        let (mut file, mut resumed) = (CheckpointFile::claim(path.as_ref(), None)?, world.try_clone()?);
        let mut work = Advancing::new(&mut resumed, last_generation, true)?;
        file.begin(&mut work, &mut |_| true)?;
        let Advancing { run, last_generation, .. } = work;
        *world = World { interrupter: world.interrupter(), ..resumed };
        Ok(Self { file, run, last_generation, saved_generation: world.generation().clone() })
    }

    /// Sets the time between saves. The default is 10 seconds, or 30 times as long as a save takes.
    pub fn set_interval(&mut self, interval: Duration) {
        self.file.interval = Some(interval);
    }

    /// The generation that the file holds.
    pub fn generation(&self) -> &Integer {
        &self.saved_generation
    }

    /// How many generations the run has to go from the saved one.
    pub fn remaining(&self) -> Integer {
        (&self.last_generation - &self.saved_generation).max(Integer::ZERO)
    }

    /// Saves as [`save`](Self::save) does, if the interval has passed since the last attempt.
    pub fn save_if_due(&mut self, world: &World) -> Result<()> {
        if self.file.time_to_next_save().is_zero() { self.save(world) } else { Ok(()) }
    }

    /// Saves `world`, which is the one given to [`begin`](Self::begin), advanced and not otherwise changed.
    ///
    /// Does nothing if that generation is saved already. After an error the file is as it was.
    pub fn save(&mut self, world: &World) -> Result<()> {
        if self.run.as_ref().is_some_and(|(run, _)| !run.has_rule_and_grid_of(world)) {
            return Err(Error::argument(
                "this checkpoint is of a run under another rule, grid or chance; begin a new one",
            ));
        }
        let work = Advancing { world, last_generation: self.last_generation.clone(), run: self.run.clone() };
        self.file.save(&work).map(|()| self.saved_generation = world.generation().clone())
    }
}
