//! What HashLife's smallest squares are under each family of rules.
//!
//! The levels above them are alike under every rule, and ask only for the middle of four leaves, some
//! generations on.

use std::sync::Arc;

use lifework_kernel::leaf::{LEAF_LEVEL, SharedLeaf};
use lifework_kernel::small_leaf::{SMALL_LEAF_LEVEL, SmallRule};
use lifework_kernel::{InstructionSet, PlaneRule, Schedule};

use super::entries::{BYTE_LEAF_LEVEL, Words};
use super::table::Table;
use crate::Result;
use crate::engine::Task;
use crate::rule::{Logic, RuleTable, States};

/// A rule, and the leaves that have been met under it.
pub(super) enum Leaves {
    /// 32x32 cells of two states, under a rule that only counts its neighbours.
    Large(InstructionSet, Schedule, Table<SharedLeaf>),
    /// 16x16 cells of two states. With more states there is one for each bit plane, and they are held together
    /// as the quarters of a node, or of two nodes under a third, which the collector can follow.
    Small(SmallRule, Table<Words<4>>),
    /// 4x4 bytes, under a rule table.
    Bytes(Arc<RuleTable>, Table<Words<2>>),
}

/// Evaluates `$body` with `$table` bound to the table of some [`Leaves`].
macro_rules! with_table {
    ($leaves:expr, |$table:ident| $body:expr) => {
        match $leaves {
            Leaves::Large(.., $table) => $body,
            Leaves::Small(_, $table) => $body,
            Leaves::Bytes(_, $table) => $body,
        }
    };
}
pub(super) use with_table;

impl Leaves {
    pub fn of(task: &Task, set: InstructionSet) -> Result<Self> {
        let small = |rule| Self::Small(rule, Table::default());
        Ok(match task.rule.logic() {
            Logic::Binary(table, States::Two) if std::env::var("LEAF").map_or(table.counts().is_some(), |v| v == "32") => {
                Self::Large(set, task.schedule(set)?, Table::default())
            }
            Logic::Binary(_, States::Two) => small(SmallRule::Bits(set, task.schedule(set)?)),
            &Logic::Binary(table, states) => small(SmallRule::Planes(PlaneRule::new(set, table, states))),
            Logic::Table(table) => Self::Bytes(table.clone(), Table::default()),
            _ => return Err(task.refusal()),
        })
    }

    /// The level of a node whose quarters are leaves.
    pub fn lowest_level(&self) -> u32 {
        1 + match self {
            Self::Large(..) => LEAF_LEVEL,
            Self::Small(..) => SMALL_LEAF_LEVEL,
            Self::Bytes(..) => BYTE_LEAF_LEVEL,
        }
    }

    pub fn has_two_states(&self) -> bool {
        matches!(self, Self::Large(..) | Self::Small(SmallRule::Bits(..), _))
    }

    /// Which of two rules that take turns is next.
    pub fn turn(&self) -> usize {
        match self {
            Self::Large(_, schedule, _) | Self::Small(SmallRule::Bits(_, schedule), _) => schedule.turn(),
            _ => 0,
        }
    }

    pub fn pass(&mut self, generations: u32) {
        if let Self::Large(_, schedule, _) | Self::Small(SmallRule::Bits(_, schedule), _) = self {
            schedule.pass(generations);
        }
    }

    /// The most entries that one leaf adds to the nodes, and to the leaves.
    #[inline]
    pub fn entries(&self) -> (usize, usize) {
        if let Self::Small(SmallRule::Planes(rule), _) = self { (3, rule.planes()) } else { (0, 1) }
    }
}
