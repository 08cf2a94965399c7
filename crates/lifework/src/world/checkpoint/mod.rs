//! Saving a long run as it goes, and taking it up again.

mod digest;
mod file;
mod label;

pub(crate) use digest::of_cells as digest_of_cells;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::job::Timer;
use label::{Label, Run};

use crate::error::printable;
use crate::platform::Instant;
use crate::world::forwards;
use crate::{Error, ErrorKind, FileLock, Integer, OutputFile, Result, World};

/// A file that holds the latest saved generation of one run, so that the run can be resumed.
///
/// It is an ordinary pattern file, compressed if its name ends in `.gz`, and is replaced whole or not
/// at all. A run is known by the world that it starts from: cells, rule, grid, generation, seed and chance.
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
    path: PathBuf,
    run: Run,
    /// What each save gives its [`Label`].
    denies_marks: bool,
    last_generation: Integer,
    saved_generation: Integer,
    timer: Timer,
    _lock: FileLock,
}

impl Checkpoint {
    /// The seed that the saved run started from, if the file exists and its world is random or under chance.
    pub fn saved_seed(path: impl AsRef<Path>) -> Result<Option<u64>> {
        let label = file::read_label(path.as_ref()).map_err(|error| refusal(path.as_ref(), error))?;
        Ok(label.and_then(|label| label.run.seed()))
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
        let (path, generations) = (path.as_ref(), forwards(generations.into())?);
        let lock = FileLock::acquire(path)?;
        let label = file::read_label(path).map_err(|error| refusal(path, error))?;
        let started = Instant::now();
        let mut checkpoint = Self {
            path: path.into(),
            run: Run::starting_from(world)?,
            denies_marks: world.rule().is_two_state_3x3(),
            last_generation: world.generation() + generations,
            saved_generation: world.generation().clone(),
            timer: Timer::new(None),
            _lock: lock,
        };
        match label {
            Some(label) => checkpoint.resume(&label, world).map_err(|error| refusal(path, error))?,
            None => file::write(path, &checkpoint.run, checkpoint.denies_marks, world)?,
        }
        checkpoint.timer.record(started);
        Ok(checkpoint)
    }

    fn resume(&mut self, label: &Label, world: &mut World) -> Result<()> {
        let saved_run = label.run.migrated();
        let may_lack_marks = world.rule().has_marks() && !label.denies_marks;
        let unmarked = may_lack_marks
            .then(|| world.without_marks().ok())
            .flatten()
            .filter(|start| Run::starting_from(start).is_ok_and(|run| run == saved_run));
        if saved_run != self.run && unmarked.is_none() {
            let difference = saved_run.difference(&self.run);
            return Err(Error::pattern(format!("it is the checkpoint of a different run: {difference}")));
        }
        let (generation, cells) = file::read(&self.path, label, world.memory())?;
        if generation > self.last_generation {
            return Err(Error::unsupported(format!(
                "its run has already gone {} generations, more than the {} asked for",
                &generation - world.generation(),
                &self.last_generation - world.generation()
            )));
        }
        // This clears away what a killed save left, and shows now, not after hours, if saves will fail.
        if let Err(error) = OutputFile::create(&self.path)
            && generation < self.last_generation
        {
            return Err(error);
        }
        if let Some(start) = unmarked {
            world.set_rule(start.rule().clone())?;
        }
        (self.run, self.denies_marks, self.saved_generation) =
            (saved_run, label.denies_marks, generation.clone());
        world.resume_at(generation, cells);
        Ok(())
    }

    /// Sets the time between saves. The default is 10 seconds, or 30 times as long as a save takes.
    pub fn set_interval(&mut self, interval: Duration) {
        self.timer.interval = Some(interval);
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
        if self.timer.is_due() { self.save(world) } else { Ok(()) }
    }

    /// Saves `world`, which is the one given to [`begin`](Self::begin), advanced and not otherwise changed.
    ///
    /// Does nothing if that generation is saved already. After an error the file is as it was.
    pub fn save(&mut self, world: &World) -> Result<()> {
        if !self.run.has_rule_and_grid_of(world) {
            return Err(Error::argument(
                "this checkpoint is of a run under another rule, grid or chance; begin a new one",
            ));
        }
        if *world.generation() == self.saved_generation {
            return Ok(());
        }
        let outcome = self.timer.time(|| file::write(&self.path, &self.run, self.denies_marks, world));
        outcome.map(|()| self.saved_generation = world.generation().clone())
    }
}

/// Names the file in an error from reading it, and says what to do.
pub(crate) fn refusal(path: &Path, error: Error) -> Error {
    let error = error.at(printable(&path.to_string_lossy()));
    match error.kind() {
        kind @ (ErrorKind::InvalidPattern | ErrorKind::Unsupported) => Error::new(
            kind,
            format!("{error}; it is left as it is, so name another checkpoint file to start afresh"),
        ),
        _ => error,
    }
}
