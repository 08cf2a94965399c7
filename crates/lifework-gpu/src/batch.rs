//! Thousands of small grids on the card, each in a *slot* with a workgroup of its own.
//!
//! A slot holds two grids: the *lead*, and the *mark* with which that is compared. The caller decides what to
//! do with them, a launch at a time.

use std::sync::Arc;

use lifework_kernel::Netlist;
use wgpu::{Buffer, ComputePipeline};

use crate::device::GROUPS_A_ROW;
use crate::{Design, Device, Error, Fill, Result, shader};

/// The words of the shader's `Order` and `State`.
const ORDER_WORDS: usize = 7;
const STATE_WORDS: usize = 6;
/// Mesa's software driver ends any thread's loops after 65,535 turns in all, so a launch stays far below.
const MOST_WORDS_A_THREAD: u64 = 2048;
/// About the words that one launch steps in all its slots, and in one thread.
const WORDS_A_LAUNCH: u64 = 1 << 28;
const WORDS_A_THREAD: u64 = 4096;

/// What to do with a slot, in the order of the fields. The default is nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Order {
    /// A random field to fill both grids from.
    pub fill: Option<Fill>,
    /// Make the mark a copy of the lead.
    pub marks: bool,
    /// Advance the lead by up to [`Batch::most_steps`].
    pub steps: u32,
    /// Advance the mark with the lead.
    pub moves_mark: bool,
    /// Stop when the lead equals the mark or, if that stays, one of its own last two generations.
    pub stops: bool,
    /// Count each generation, for [`Batch::histories`].
    pub logs: bool,
}

/// What came of an order.
#[derive(Debug, Clone, Copy)]
pub struct Outcome {
    /// How many steps were taken.
    pub steps: u32,
    /// 1 or 2, if the last step gave the generation so far back, and the mark stayed.
    pub short_period: Option<u32>,
    /// Whether the last step made the two grids equal.
    pub is_at_mark: bool,
    /// The population of the lead.
    pub population: u32,
}

/// Slots for grids of one design.
pub struct Batch {
    device: Arc<Device>,
    pipeline: ComputePipeline,
    /// The orders, the states, the cells and the histories.
    buffers: [Buffer; 4],
    slots: usize,
    most_steps: u32,
}

impl Batch {
    /// A batch with as many of the `wanted` slots as fit.
    pub fn new(device: Arc<Device>, design: Design, wanted: u64) -> Result<Self> {
        let (width, height) = design.size;
        let words = u64::from(width.div_ceil(32)) * u64::from(height);
        let (threads, grid) =
            (words.div_ceil(2).next_power_of_two().clamp(32, 256), words * design.states.planes() as u64);
        let fitting = device.most_buffer_bytes / (16 * grid);
        if grid > MOST_WORDS_A_THREAD * threads || fitting == 0 {
            let cause = format!("grids of {width}x{height} cells are too large for a sweep on a GPU");
            return Err(Error::TooLarge(cause));
        }
        let slots = wanted.min(fitting).min(GROUPS_A_ROW.into()).max(1);
        let most_steps =
            (WORDS_A_THREAD / grid.div_ceil(threads)).min(WORDS_A_LAUNCH / (slots * grid)).clamp(1, 256);
        let most_steps = most_steps.min(device.most_buffer_bytes / (8 * slots)) as u32;
        // A workgroup that took all of the shared memory would have a core to itself.
        let near_words = if 16 * grid <= (device.shared_bytes / 2).into() { 4 * grid as u32 } else { 1 };
        let netlist = Netlist::new(design.rule, design.states, device.has_ternary);
        let pipeline =
            device.pipeline(shader::batch(&design, &netlist, threads as u32, near_words, most_steps))?;
        let [orders, states, cells, histories] =
            [ORDER_WORDS as u64, STATE_WORDS as u64, 4 * grid, 2 * u64::from(most_steps)]
                .map(|words| device.storage(slots * words));
        let buffers = [orders?, states?, cells?, histories?];
        Ok(Self { device, pipeline, buffers, slots: slots as usize, most_steps })
    }

    /// How many slots there are.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// The most steps that one order may ask for.
    pub fn most_steps(&self) -> u32 {
        self.most_steps
    }

    /// Carries out an order in each of the first slots. The outcome of one to do nothing means nothing.
    pub fn run(&mut self, orders: &[Order]) -> Result<Vec<Outcome>> {
        let words = orders.iter().flat_map(|order| {
            let flags = [order.fill.is_some(), order.marks, order.moves_mark, order.stops, order.logs];
            let flags = flags.into_iter().rev().fold(0, |flags, flag| flags << 1 | u32::from(flag));
            let fill = order.fill.map_or([0; 5], Fill::words);
            fill.into_iter().chain([flags, order.steps.min(self.most_steps)])
        });
        self.device.write(&self.buffers[0], 0, &Vec::from_iter(words));
        let launch = self.device.launch(&self.pipeline, &self.buffers.each_ref(), orders.len() as u32);
        self.device.submit([&launch]);
        let mut states = Vec::new();
        self.device.read(&self.buffers[1], 0, (orders.len() * STATE_WORDS) as u64, &mut states)?;
        let outcome = |&[steps, differences, population, ..]: &[u32; STATE_WORDS]| Outcome {
            steps,
            short_period: (1..=2).find(|period| differences & period == 0),
            is_at_mark: differences & 4 == 0,
            population,
        };
        Ok(states.as_chunks().0.iter().map(outcome).collect())
    }

    /// For the first slots, [`most_steps`](Self::most_steps) each: the population after each step that was
    /// logged in the latest launch, and the births and deaths in it.
    pub fn histories(&self, slots: usize) -> Result<Vec<[u32; 2]>> {
        let mut words = Vec::new();
        self.device.read(&self.buffers[3], 0, 2 * slots as u64 * u64::from(self.most_steps), &mut words)?;
        Ok(words.as_chunks().0.to_vec())
    }
}
