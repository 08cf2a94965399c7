//! What HashLife's smallest squares are under each family of rules.
//!
//! The levels above them are alike under every rule, and ask only for the middle of four leaves, some
//! generations on.

use std::sync::Arc;

use lifework_kernel::leaf::LEAF_LEVEL;
use lifework_kernel::{InstructionSet, PlaneRule, Schedule};

use super::entries::BYTE_LEAF_LEVEL;
use crate::Result;
use crate::engine::Task;
use crate::rule::{Logic, RuleTable, States};

pub(super) enum Leaves {
    /// 32x32 cells of two states.
    Bits(Schedule),
    /// A leaf of bits for each plane. They are held together as the quarters of a node, or of two nodes under
    /// a third, which the collector can follow.
    Planes(PlaneRule),
    /// 4x4 bytes, under a rule table.
    Bytes(Arc<RuleTable>),
}

impl Leaves {
    pub fn of(task: &Task, set: InstructionSet) -> Result<Self> {
        Ok(match task.rule.logic() {
            Logic::Binary(_, States::Two) => Self::Bits(task.schedule(set)?),
            &Logic::Binary(table, states) => Self::Planes(PlaneRule::new(set, table, states)),
            Logic::Table(table) => Self::Bytes(table.clone()),
            _ => return Err(task.refusal()),
        })
    }

    /// The level of a node whose quarters are leaves.
    pub fn lowest_level(&self) -> u32 {
        1 + if let Self::Bytes(_) = self { BYTE_LEAF_LEVEL } else { LEAF_LEVEL }
    }

    /// Which of two rules that take turns is next.
    pub fn turn(&self) -> usize {
        if let Self::Bits(schedule) = self { schedule.turn() } else { 0 }
    }

    pub fn pass(&mut self, generations: u32) {
        if let Self::Bits(schedule) = self {
            schedule.pass(generations);
        }
    }

    /// The most entries that one leaf adds to the nodes, and to the leaves.
    pub fn entries(&self) -> (usize, usize) {
        if let Self::Planes(rule) = self { (3, rule.planes()) } else { (0, 1) }
    }
}
