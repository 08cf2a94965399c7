//! Which engines enter the race, in what order, and how many seconds a challenger is given.

use crate::cells::{BLOCK_BYTES, BLOCK_SIDE, Cells};
use crate::engine::capabilities::Capabilities;
use crate::engine::{Engine, Task};
use crate::rule::RuleFamily;

/// How much faster a challenger must be to become the incumbent.
pub(super) const MARGIN: f64 = 1.3;
/// A shorter trial would measure only the warming of caches.
pub(super) const SHORTEST_TRIAL: f64 = 1e-3;

/// About what loading a driver, opening a GPU and compiling a shader take.
const GPU_OPENING: f64 = 0.5;
/// In a brief trial, HashLife would not get past the first steps of a larger pattern.
const FEW_BLOCKS: u64 = 128;

/// The engines that can run this world, the likeliest first.
pub(super) fn candidates(cells: &Cells, task: &Task) -> Vec<Engine> {
    use Engine::{Dense, Gpu, HashLife, Tiled};
    /// On a smaller grid, a launch takes longer than the processor would.
    const FEWEST_GPU_BLOCKS: u64 = 256;
    /// A grid of so few blocks takes the dense engine less time than the others need for bookkeeping.
    const TINY: u64 = 16;
    let (blocks, area) = (cells.block_count(), area_in_blocks(task));
    let takes = |engine: &Engine| Capabilities::of(*engine, &task.rule).check(task).is_ok();
    // Beyond two states on the nearest neighbours, the dense engine is only another name for tiles.
    let has_lattice = task.rule.is_two_state_3x3();
    // A rule table is slow a cell at a time, and mostly draws circuits and loops, which suit HashLife.
    let is_table = task.rule.family() == RuleFamily::Table;
    let order = match area.filter(|_| has_lattice) {
        Some(..=TINY) if takes(&Dense) => return vec![Dense],
        Some(area) if blocks >= area / 8 => [Dense, Tiled, HashLife],
        _ if is_table || cells.has_at_most_distinct_blocks(blocks / 8) => [HashLife, Tiled, Dense],
        _ => [Tiled, HashLife, Dense],
    };
    let gpu = (area >= Some(FEWEST_GPU_BLOCKS) && task.on(Gpu).check().is_ok()).then_some(Gpu);
    order.into_iter().filter(|&engine| has_lattice || engine != Dense).filter(takes).chain(gpu).collect()
}

fn area_in_blocks(task: &Task) -> Option<u64> {
    let (width, height) = task.grid.size()?;
    Some(width.div_ceil(BLOCK_SIDE as u64) * height.div_ceil(BLOCK_SIDE as u64))
}

/// Whether an engine is worth keeping when it is behind.
pub(super) fn learns(engine: Engine) -> bool {
    Capabilities::in_race(engine).learns
}

pub(super) fn is_on_device(engine: Engine) -> bool {
    Capabilities::in_race(engine).has_device.is_some()
}

fn holds_whole_grid(engine: Engine) -> bool {
    Capabilities::in_race(engine).bytes_for_grid.is_some()
}

/// The time and the bytes that it takes to move a world of `blocks` from one engine into another.
pub(super) fn entry_cost(from: Engine, into: Engine, blocks: u64, task: &Task) -> (f64, f64) {
    let size =
        |engine| if holds_whole_grid(engine) { area_in_blocks(task).unwrap_or(blocks) } else { blocks } as f64;
    if is_on_device(into) {
        // The cells are held only on their way.
        let blocks = area_in_blocks(task).unwrap_or(blocks) as f64;
        return (4e-6 * blocks, BLOCK_BYTES as f64 * blocks);
    }
    let blocks = size(from) + size(into);
    (2e-6 * blocks, 1e3 * blocks)
}

/// Whether a GPU is worth opening, when the processor has had `spent` and needs `ahead` more. A soup soon
/// settles, and so speeds up, which is why a first look is not enough.
pub(crate) fn repays_gpu(spent: f64, ahead: f64, entry: f64) -> bool {
    spent >= GPU_OPENING / 4.0 && ahead >= 8.0 * (GPU_OPENING + entry)
}

/// A trial should repay the time of `entry`, and grows with the time already `tried`.
pub(super) fn trial_length(entry: f64, tried: f64) -> f64 {
    entry.max(tried / 4.0).max(SHORTEST_TRIAL)
}

/// The most time that `challenger` may have had in all, after the incumbents have had `spent` and while
/// the present one needs `ahead` more.
///
/// A twentieth of the whole is lost if the incumbent was right. But if it has ages to go, the only
/// hope is in an engine that learns, and that gets most of the time.
pub(super) fn allowance(incumbent: Engine, challenger: Engine, spent: f64, ahead: f64, blocks: u64) -> f64 {
    const SHARE: f64 = 0.05;
    const UNNOTICED: f64 = 0.01;
    let unnoticed = if blocks <= FEW_BLOCKS { UNNOTICED } else { 0.0 };
    let is_only_hope = learns(challenger) && !learns(incumbent);
    let (free, most) =
        if is_only_hope { (ahead.min(unnoticed), 5.0 * spent) } else { (0.0, 2.0 * SHARE * spent) };
    free + SHARE * spent + (SHARE * ahead).min(most)
}

/// Whether a trial can run beside the incumbent, and so cost no time. Early in the run of a small pattern,
/// neither has a use for a second thread.
pub(super) fn has_spare_thread(blocks: u64, spent: f64, task: &Task) -> bool {
    blocks <= 4 * FEW_BLOCKS && spent < 0.1 && task.settings.threads_for(2) == 2
}

/// Whether an engine that needs `catching_up` to reach the leader should start again from there, at
/// the loss of `invested`. HashLife's early rate says little of its later one, so the bar is high.
pub(super) fn is_left_behind(catching_up: f64, invested: f64) -> bool {
    catching_up > 8.0 * invested.max(0.02)
}

/// The memory that all candidates may have together, apart from the limit. A grid that the dense engine is
/// running stays within four bits a cell and 24 MB, which leaves the process within 32, however much more is
/// allowed.
pub(super) fn most_bytes(incumbent: Engine, task: &Task) -> f64 {
    let area = task.grid.size().filter(|_| holds_whole_grid(incumbent));
    area.map_or(f64::INFINITY, |(width, height)| width as f64 * height as f64 / 2.0 + 24e6)
}
