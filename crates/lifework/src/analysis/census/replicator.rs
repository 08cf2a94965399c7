//! Recognising a soup that holds a replicator, without following it a generation at a time.
//!
//! A replicator's copies nearly all cancel at each power of two, so its population keeps collapsing, from
//! ever greater heights. Nothing that has settled or grows steadily does that. One can still be destroyed
//! after thousands of generations, so HashLife is sent ahead to see that it outlasts the search's limit.

use crate::engine::Task;
use crate::platform::Reporter;
use crate::{Engine, ErrorKind, Result, World};

/// The populations that are taken in a stretch of generations.
const SAMPLES: usize = 48;
/// The generations between them at first, and past the limit.
const EARLY_STEP: u64 = 16;
const LATE_STEP: u64 = 2048;
/// A collapse loses at least this many cells, and a fifth of all.
const LEAST_COLLAPSE: u64 = 128;
/// A larger world is more likely an explosion, on which HashLife would be slow.
const MOST_CELLS: u64 = 1 << 18;

/// Whether the population collapses now, and does so far more when `limit` generations have passed.
pub(super) fn replicates(world: &World, task: &Task, limit: u64, reporter: &mut Reporter) -> Result<bool> {
    let mut world = world.try_clone()?;
    let Some(early) = greatest_collapse(&mut world, EARLY_STEP, SAMPLES, reporter)? else { return Ok(false) };
    world.set_settings(task.settings.clone().engine(Engine::HashLife))?;
    // Chaos that has only had a lull is found out in the first stretch, before it has cost much.
    let first = SAMPLES / 4;
    for samples in [first, limit.div_ceil(LATE_STEP) as usize - first, SAMPLES] {
        match greatest_collapse(&mut world, LATE_STEP, samples, reporter) {
            Ok(Some(late)) if late >= 2 * early || samples == first => {}
            Err(error) if error.kind() != ErrorKind::OutOfMemory => return Err(error),
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// The most cells that are lost from one sample to a later one, in any collapse.
fn greatest_collapse(
    world: &mut World,
    step: u64,
    samples: usize,
    reporter: &mut Reporter,
) -> Result<Option<u64>> {
    let (mut peak, mut greatest) = (0, None);
    for _ in 0..samples {
        let Some(population) = world.population().to_u64().filter(|&cells| cells <= MOST_CELLS) else {
            return Ok(None);
        };
        peak = population.max(peak);
        greatest = greatest.max(Some(peak - population).filter(|&lost| lost >= LEAST_COLLAPSE.max(peak / 5)));
        reporter.advance(world, step)?;
    }
    Ok(greatest)
}
