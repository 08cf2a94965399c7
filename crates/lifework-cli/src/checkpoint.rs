//! `--checkpoint`: when to save, and what to tell the user.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueHint};
use lifework::{Checkpoint, FileLock, Integer, World};
use same_file::Handle;

use crate::arguments::values;
use crate::messages::{self, WrongCall};
use crate::overwriting::{is_read_as, is_stream};
use crate::progress::Progress;
use crate::sink::is_one_file;
use crate::{hints, interrupt};

#[derive(Debug, Args)]
#[command(next_help_heading = "Long runs")]
pub struct CheckpointOptions {
    /// Save progress here, now and then and on Ctrl-C. The same command resumes from it, and a larger
    /// -n extends it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,

    /// The time between saves [default: 10, or more if saving would take over 3% of the time]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, allow_negative_numbers = true)]
    #[arg(requires = "checkpoint")]
    checkpoint_every: Option<Duration>,
}

impl CheckpointOptions {
    pub fn file(&self) -> Option<&Path> {
        self.checkpoint.as_deref()
    }

    pub fn interval(&self) -> Option<Duration> {
        self.checkpoint_every
    }

    /// Refuses a checkpoint that is also the pattern or the result.
    pub fn check(&self, input: Option<&Path>, output: Option<&Path>) -> Result<()> {
        let Some(path) = &self.checkpoint else { return Ok(()) };
        let is_input = input.is_some_and(|input| is_read_as(path, input));
        let is_output =
            output.map_or_else(|| is_stream(path, Handle::stdout), |file| is_one_file(path, file));
        let cause = match () {
            _ if path == Path::new("-") => "a stream",
            _ if is_input => "the input too",
            _ if is_output => "the output too",
            _ => return Ok(()),
        };
        bail!(WrongCall(format!(
            "{}: the checkpoint cannot be {cause}; give it a file of its own",
            path.display()
        )))
    }

    /// Keeps other processes from the checkpoint, from before it is first read.
    pub fn lock(&self) -> Result<Option<FileLock>> {
        let lock = self.checkpoint.as_ref().map(FileLock::acquire).transpose()?;
        if let Some(path) = lock.as_ref().and_then(FileLock::path) {
            interrupt::remove_on_exit(path);
        }
        Ok(lock)
    }

    pub fn saved_seed(&self) -> Result<Option<u64>> {
        Ok(self.checkpoint.as_ref().map(Checkpoint::saved_seed).transpose()?.flatten())
    }

    /// Moves `world` on to the saved generation, if there is one.
    pub fn begin(&self, world: &mut World, generations: Integer) -> Result<Option<SavedRun>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        // A first save is finished, so that its temporary file is not left. A reading need not be.
        let _unsaved = (!path.exists()).then(interrupt::postpone_exit);
        let (start, rule) = (world.generation().clone(), world.rule().clone());
        let mut checkpoint = Checkpoint::begin(path, world, generations)?;
        if let Some(interval) = self.checkpoint_every {
            checkpoint.set_interval(interval);
        }
        if *world.rule() != rule {
            messages::say(format_args!(
                "{}: this run began without marks, and goes on as {}",
                path.display(),
                world.rule()
            ));
        }
        if *world.generation() > start {
            messages::say(format_args!(
                "{}: resuming from generation {}",
                path.display(),
                world.generation()
            ));
        }
        Ok(Some(SavedRun { checkpoint, path: path.clone(), failed_at: None }))
    }
}

/// A run that has a checkpoint.
pub struct SavedRun {
    checkpoint: Checkpoint,
    path: PathBuf,
    /// The generation that the file held when a save last failed.
    failed_at: Option<Integer>,
}

impl SavedRun {
    pub fn remaining(&self) -> Integer {
        self.checkpoint.remaining()
    }

    /// Advances to the end, and saves however the advance ends.
    pub fn advance(&mut self, world: &mut World, progress: &mut Progress) -> Result<()> {
        let _unsaved = interrupt::postpone_exit();
        let outcome = progress.advance(world, self.remaining(), |world, progress| {
            self.attempt(progress, |checkpoint| checkpoint.save_if_due(world));
        });
        progress.hide();
        if interrupt::check().is_err() && io::stderr().is_terminal() {
            messages::say("saving the checkpoint; press Ctrl-C again to leave at once");
        }
        self.attempt(progress, |checkpoint| checkpoint.save(world));
        if outcome.is_err() {
            let (path, generation) = (self.path.display(), self.checkpoint.generation());
            messages::say(format_args!("{path} holds generation {generation}; the run can resume from it"));
        }
        outcome
    }

    /// Fails if the last save did, which a script that means to extend the run has to learn.
    pub fn finish(self) -> Result<()> {
        let (path, generation) = (self.path.display(), self.checkpoint.generation());
        ensure!(
            self.remaining() == 0,
            "{path}: the result is written, but the checkpoint could not be saved past generation {generation}; \
             mend the cause, and run the same command again"
        );
        Ok(())
    }

    /// A failed save costs neither the run nor its result. A string of failures gets one warning.
    fn attempt(
        &mut self,
        progress: &mut Progress,
        save: impl FnOnce(&mut Checkpoint) -> lifework::Result<()>,
    ) {
        let Err(error) = save(&mut self.checkpoint) else { return };
        let held = self.checkpoint.generation();
        if self.failed_at.replace(held.clone()).as_ref() != Some(held) {
            progress.hide();
            messages::warn(format_args!(
                "the checkpoint stays at generation {held}: {}",
                hints::error(&error.into())
            ));
        }
    }
}
