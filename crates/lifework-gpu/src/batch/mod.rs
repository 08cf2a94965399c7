//! Thousands of small grids on the card, each in a *slot*.
//!
//! A slot holds two grids: the *lead*, and the *mark* with which that is compared. The caller decides what to
//! do with them, a launch at a time. Grids are stepped in [`lanes`] if they fit, and otherwise in [`words`].

mod lanes;
mod words;

use std::sync::Arc;

use wgpu::{Buffer, ComputePipeline};

use crate::ledger::Ledger;
use crate::{Design, Device, Error, Fill, Result};

/// So many slots fill a large card. A batch that logs has fewer, since all their histories cross the bus.
const MOST_SLOTS: u64 = 1 << 15;
const LOGGED_SLOTS: u64 = 1 << 14;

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
    /// Stop when the lead equals the mark or, if that stays, one of its own last two generations. A slot that
    /// has stopped has to be filled again.
    pub stops: bool,
    /// Count each generation, for [`Batch::histories`].
    pub logs: bool,
}

impl Order {
    /// The flags as `slot.wgsl` has them.
    fn flags(&self) -> u32 {
        u32::from(self.fill.is_some())
            | u32::from(self.marks) << 1
            | u32::from(self.moves_mark) << 2
            | u32::from(self.stops) << 3
            | u32::from(self.logs) << 4
    }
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

impl Outcome {
    /// `differences` has a bit each for the generation before, the one before that, and the mark.
    fn new(steps: u32, differences: u32, population: u32) -> Self {
        let short_period = [1, 2].into_iter().find(|period| differences & period == 0);
        Self { steps, short_period, is_at_mark: differences & 4 == 0, population }
    }
}

/// What a word holds while it is stepped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// One cell of each of 32 runs.
    Lanes,
    /// 32 cells of one run.
    Words,
}

struct Plan {
    packing: Packing,
    shader: String,
    /// The most words of a slot's order, and the words of its outcome and of its cells.
    slot_words: [u64; 3],
    most_slots: u64,
    most_steps: u32,
}

fn grid_words(design: &Design) -> u64 {
    u64::from(design.size.0.div_ceil(32)) * u64::from(design.size.1) * design.states.planes() as u64
}

/// What a batch will be, before it has any buffers.
pub struct Layout {
    device: Arc<Device>,
    plan: Plan,
    /// The words of a slot's history.
    history_words: u64,
    slots: u64,
}

impl Layout {
    /// A layout with as many of the `wanted` slots as suit the device. Only with `logs` may an order log.
    pub fn new(device: Arc<Device>, design: Design, wanted: u64, logs: bool) -> Result<Self> {
        let netlist = device.netlist(design.rule, design.states);
        let plan = lanes::plan(&device, &design, &netlist, logs)
            .or_else(|| words::plan(&device, &design, &netlist, wanted.max(1), logs));
        let Some(plan) = plan else {
            let (width, height) = design.size;
            let cause = format!("grids of {width}x{height} cells are too large for a sweep on a GPU");
            return Err(Error::TooLarge(cause));
        };
        let history_words = if logs { 2 * u64::from(plan.most_steps) } else { 0 };
        let fitting =
            device.most_buffer_bytes / 4 / plan.slot_words.into_iter().fold(history_words, u64::max);
        let slots = wanted.min(fitting).min(plan.most_slots).max(1);
        Ok(Self { device, plan, history_words, slots })
    }

    /// The main memory that each slot takes, with the copies that cross the bus. It is none on a card.
    pub fn shared_bytes_a_slot(&self) -> u64 {
        let [order, outcome, cells] = self.plan.slot_words;
        u64::from(self.device.shares_memory) * 4 * (cells + 2 * (order + outcome + self.history_words))
    }

    /// Makes the batch, with at most so many slots, and at least one.
    pub fn batch(self, most_slots: u64) -> Result<Batch> {
        let (slots, Self { device, plan, history_words, .. }) = (self.slots.min(most_slots).max(1), self);
        let [orders, outcomes, cells] = plan.slot_words.map(|words| device.storage(slots * words));
        let buffers = [orders?, outcomes?, cells?, device.storage((slots * history_words).max(2))?];
        let Plan { packing, shader, most_steps, slot_words: [_, outcome_words, _], .. } = plan;
        let (pipeline, ledger) = (device.pipeline(shader)?, Ledger::new(device)?);
        Ok(Batch { ledger, pipeline, buffers, packing, outcome_words, slots: slots as usize, most_steps })
    }
}

/// Slots for grids of one design. After an error their cells mean nothing.
pub struct Batch {
    ledger: Ledger,
    pipeline: ComputePipeline,
    /// The orders, the outcomes, the cells and the histories.
    buffers: [Buffer; 4],
    packing: Packing,
    outcome_words: u64,
    slots: usize,
    most_steps: u32,
}

impl Batch {
    /// How the grids are stepped.
    pub fn packing(&self) -> Packing {
        self.packing
    }

    /// How many slots there are.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// The most steps that one order may ask for.
    pub fn most_steps(&self) -> u32 {
        self.most_steps
    }

    /// Carries out an order in each of the first slots. A slot's first order has to fill it, and some order has
    /// to do something. The outcome of one to do nothing means nothing.
    pub fn run(&mut self, orders: &[Order]) -> Result<Vec<Outcome>> {
        let ((program, groups), outcome): (_, fn(&[u32]) -> Outcome) = match self.packing {
            Packing::Lanes => (lanes::program(orders, self.most_steps), lanes::outcome),
            Packing::Words => (words::program(orders, self.most_steps), words::outcome),
        };
        self.ledger.write(&self.buffers[0], 0, &program)?;
        let launch = self.ledger.launch(&self.pipeline, &self.buffers.each_ref(), groups as u32);
        let words =
            self.ledger.read(&[&launch], &self.buffers[1], 0..orders.len() as u64 * self.outcome_words)?;
        Ok(words.chunks(self.outcome_words as usize).map(outcome).collect())
    }

    /// For the first slots, [`most_steps`](Self::most_steps) each: the population after each step that was
    /// logged in the latest launch, and the births and deaths in it.
    pub fn histories(&mut self, slots: usize) -> Result<Vec<[u32; 2]>> {
        let words =
            self.ledger.read(&[], &self.buffers[3], 0..2 * slots as u64 * u64::from(self.most_steps))?;
        Ok(words.as_chunks().0.to_vec())
    }
}
