//! A short cut for a pattern that is made of oscillators and spaceships: find their periods, and skip them.
//!
//! HashLife pays for every phase of such a pattern at every level, and for a collection it pays for their
//! combinations too. Here the pattern is [`cut`] into pieces, and each is run alone until it is back. If their
//! courses never come within reach of each other, the pattern's future is theirs put together, and each needs
//! only the generations that are left over from its periods.
//!
//! The cut is a guess, and the rest is proof. Pieces that were wrongly cut apart are joined again. If that
//! does not help, the *attempt* fails, and the race makes another from a later generation, with more patience.
//!
//! The work is written as one `async` function, only so that it can be left at a deadline and taken up again.

mod cut;
mod orbit;
mod piece;

#[cfg(test)]
mod tests;

use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use orbit::Orbit;
use piece::Piece;

use super::capabilities::Capabilities;
use super::unloaded::Unloaded;
use super::{Engine, Stepper, Task, sparse};
use crate::cells::{Cells, CellsBuilder};
use crate::job::Deadline;
use crate::platform::Instant;
use crate::{Error, Integer};

/// A larger pattern is seldom all periodic, and takes too long and too much memory to find out about.
const MOST_CELLS: u64 = 1 << 16;
const MOST_PIECES: usize = 2048;
/// Positions this far apart are still exact, with room to spare, in a course.
const WIDEST: u64 = 1 << 40;
/// Unequal velocities with shorter periods than this also differ as floating-point numbers.
const LONGEST_PERIOD: u64 = 1 << 24;
/// The memory that an attempt may use.
pub(super) const MOST_BYTES: u64 = 16 << 20;

/// How far an attempt goes before it gives up. Each is more patient than the one before.
#[derive(Clone, Copy)]
struct Patience {
    /// How many generations are looked at for the cut, and how far apart.
    samples: u64,
    stride: u64,
    /// The lines by which a piece may outgrow twice its size.
    growth: u64,
    /// How often a piece may fail to be periodic, and be joined to another.
    failures: u32,
}

impl Patience {
    fn of(attempt: u32) -> Self {
        let attempt = attempt.min(7);
        Self {
            samples: 10 << attempt.min(5),
            stride: 7 + 2 * u64::from(attempt),
            growth: 32 << attempt,
            failures: 9 + attempt,
        }
    }
}

/// The cells after some generations, unless the attempt fails.
type Leap = Pin<Box<dyn Future<Output = Option<Cells>> + Send>>;

/// Whether a pattern is small enough for an attempt.
pub(super) fn suits(cells: &Cells) -> bool {
    cells.population() <= MOST_CELLS
        && cells.bounds().is_some_and(|live| *live.width().max(live.height()) < WIDEST)
}

/// An engine that goes all of the way that it was asked to when it set out, or none of it.
pub(super) fn load(cells: &Cells, task: &Task, attempt: u32) -> Box<dyn Stepper> {
    let settings = task.settings.clone().threads(1).max_memory(MOST_BYTES / 2);
    let (mut task, mut begun) = (Task { settings, ..task.clone() }, Mutex::new(None::<(Integer, Leap)>));
    let advance = move |cells: &mut Cells, remaining: &mut Integer, deadline: &Deadline| {
        let begun = begun.get_mut().unwrap_or_else(PoisonError::into_inner);
        while *remaining > 0 {
            deadline.interrupter.check()?;
            let (length, mut leap) =
                begun.take().filter(|(length, _)| length <= remaining).unwrap_or_else(|| {
                    let leap = leap(cells.clone(), task.clone(), remaining.clone(), Patience::of(attempt));
                    (remaining.clone(), Box::pin(leap))
                });
            match leap.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Pending => *begun = Some((length, leap)),
                Poll::Ready(later) => {
                    *cells =
                        later.ok_or_else(|| Error::unsupported("the pattern is not known to be periodic"))?;
                    task.generation = task.rule.phase(&(&length + task.generation));
                    *remaining -= length;
                }
            }
            if deadline.is_due() {
                break;
            }
        }
        Ok(())
    };
    Box::new(Unloaded { cells: cells.clone(), engine: Engine::Tiled, advance })
}

async fn leap(start: Cells, task: Task, generations: Integer, patience: Patience) -> Option<Cells> {
    let survey = patience.samples * patience.stride;
    let generations = Some(generations - survey).filter(|left| *left > survey)?;
    let (mut engine, mut envelope) = (load_piece(&start, &task)?, CellsBuilder::new(task.settings.memory));
    let mut cells = start;
    for _ in 0..patience.samples {
        advance(engine.as_mut(), patience.stride).await?;
        cells = engine.cells().ok().filter(suits)?;
        cells.blocks().try_for_each(|(x, y, block)| envelope.add_block(&x, &y, block.rows())).ok()?;
    }
    drop(engine);
    let task = Task { generation: task.generation.wrapping_add(survey), ..task };
    let (origin, boxes) = cut::boxes(&envelope.finish().ok()?, 2 * task.rule.range() as i64)?;
    let longest_period = generations.to_u64().map_or(u64::MAX, |left| left / 2).min(LONGEST_PERIOD);
    let mut pieces = Vec::new();
    for region in Some(boxes).filter(|boxes| boxes.len() <= MOST_PIECES)? {
        pieces.extend(Piece::of(cells.cropped(&region, task.settings.memory).ok()?, &origin));
        pause().await;
    }
    let orbits = orbits_of(pieces, &origin, &task, longest_period, patience).await?;
    let mut later = CellsBuilder::new(task.settings.memory);
    for orbit in orbits {
        let piece = orbit.after(&generations, &task).await?;
        piece.blocks().try_for_each(|(x, y, block)| later.add_planes(&x, &y, block.planes())).ok()?;
    }
    later.finish().ok()
}

/// Orbits whose courses never meet, and that hold all of the pieces.
///
/// A piece that is not periodic alone may be part of something that is, so it is joined to the nearest others,
/// and to twice as many each time. Two pieces that may meet are joined too.
async fn orbits_of(
    mut pieces: Vec<Piece>,
    origin: &[Integer; 2],
    task: &Task,
    longest_period: u64,
    patience: Patience,
) -> Option<Vec<Orbit>> {
    let (mut orbits, mut failures) = (Vec::<Orbit>::new(), 0);
    while let Some(mut piece) = pieces.pop() {
        let orbit = Orbit::find(&piece, origin, task, longest_period, patience.growth).await;
        if let Some(orbit) = orbit {
            let Some(other) = orbits.iter().position(|other| other.course.may_meet(&orbit.course, 0)) else {
                orbits.push(orbit);
                failures = 0;
                continue;
            };
            piece = piece.joined(&orbits.swap_remove(other).start, task.settings.memory)?;
        } else {
            if failures == patience.failures || pieces.len() + orbits.len() == 0 {
                return None;
            }
            let nearest = |pieces: &[Piece], orbits: &[Orbit], piece: &Piece| {
                let others = pieces.iter().chain(orbits.iter().map(|orbit| &orbit.start));
                others.enumerate().min_by_key(|(_, other)| piece.distance(other)).map(|(place, _)| place)
            };
            let failed = piece.clone();
            for _ in 0..1 << failures.saturating_sub(1) {
                let other = match nearest(&pieces, &orbits, &failed) {
                    Some(place) if place < pieces.len() => pieces.remove(place),
                    Some(place) => orbits.swap_remove(place - pieces.len()).start,
                    None => break,
                };
                piece = piece.joined(&other, task.settings.memory)?;
            }
            failures += 1;
        }
        pieces.push(piece);
        pause().await;
    }
    Some(orbits)
}

/// The engine that is quickest to load, and to look at in every generation.
fn load_piece(cells: &Cells, task: &Task) -> Option<Box<dyn Stepper>> {
    let load =
        if sparse::takes(task) { sparse::load } else { Capabilities::of(Engine::Tiled, &task.rule).load };
    load(cells, &task.on(Engine::Tiled)).ok()
}

/// Advances an engine, with a pause after every moment.
async fn advance(engine: &mut dyn Stepper, generations: u64) -> Option<()> {
    const MOMENT: Duration = Duration::from_micros(50);
    let mut remaining = Integer::from(generations);
    while remaining > 0 {
        engine.advance(&mut remaining, &Deadline::default().at_latest(Instant::now() + MOMENT)).ok()?;
        pause().await;
    }
    Some(())
}

/// Hands control back once.
async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|_| {
        if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}
