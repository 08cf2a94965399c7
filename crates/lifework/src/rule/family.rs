//! Every question whose answer depends on a rule's family.

use std::sync::Arc;

use lifework_kernel::fixed_tiles::{ByteRule, RangeKernel};
use lifework_kernel::{InstructionSet, PlaneRule};

use super::{CENTRE, EIGHT, Logic, Marks, RangeRule, Rule, RuleSymmetry, States, Table};

/// A family of rules. It goes by what a rule does, so `R1,C0,M0,S2..3,B3..3,NM` is in Life's family.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RuleFamily {
    /// Two states on the nearest neighbours, such as `B3/S23`, `B2/S34H` and `MAP` rules.
    TwoState,
    /// A two-state rule under which a dying cell passes through more states, such as `345/2/4`.
    Generations,
    /// A two-state rule with 7 states, which mark where cells have lived, such as `LifeHistory`.
    History,
    /// History with 26 states, which add trails and labels, such as `LifeSuper`.
    Super,
    /// Counts over a wide or weighted neighbourhood, such as `R5,C2,S33-57,B34-45`.
    LargerThanLife,
    /// The table or tree of a rule file, such as `WireWorld`.
    Table,
}

/// How a tile is stepped: as bit planes under a circuit, or as a byte for each cell.
pub(crate) enum TileStep {
    Planes(PlaneRule),
    Bytes(Arc<dyn ByteRule>),
}

impl Rule {
    /// The family that the rule belongs to, which decides the engines and tools that take it.
    ///
    /// ```
    /// use lifework::{Rule, RuleFamily, RuleSymmetry};
    ///
    /// let rule: Rule = "B2/S34/3H".parse()?;
    /// assert_eq!((rule.family(), rule.symmetry()), (RuleFamily::Generations, RuleSymmetry::Hexagonal));
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn family(&self) -> RuleFamily {
        match self.logic {
            Logic::Binary(_, States::Two) => RuleFamily::TwoState,
            Logic::Binary(_, States::Generations(_)) => RuleFamily::Generations,
            Logic::Binary(_, States::Marked(Marks::History, _)) => RuleFamily::History,
            Logic::Binary(_, States::Marked(..)) => RuleFamily::Super,
            Logic::Range(_) => RuleFamily::LargerThanLife,
            Logic::Table(_) => RuleFamily::Table,
        }
    }

    /// The rotations and reflections that make no difference to a pattern's future.
    ///
    /// Larger than Life is judged by its neighbourhood, and a table by the symmetries that it declares.
    pub fn symmetry(&self) -> RuleSymmetry {
        match &self.logic {
            Logic::Binary(table, States::Marked(_, seen)) => RuleSymmetry::of_table(table, (*seen).into()),
            Logic::Binary(table, _) => RuleSymmetry::of_table(table, 0),
            Logic::Range(rule) => RuleSymmetry::of_weights(&rule.weights, rule.flips),
            Logic::Table(table) => table.symmetry,
        }
    }

    /// How many states a cell can be in, from 2 to 256. State 0 is dead.
    pub fn states(&self) -> usize {
        match &self.logic {
            Logic::Binary(_, states) => states.count(),
            Logic::Range(rule) => rule.states(),
            Logic::Table(table) => table.states,
        }
    }

    /// How far a cell sees.
    pub(crate) fn range(&self) -> usize {
        match &self.logic {
            Logic::Binary(..) | Logic::Table(_) => 1,
            Logic::Range(rule) => rule.range(),
        }
    }

    /// Whether a pattern does the same when it is moved by so much.
    pub(crate) fn allows_move(&self, dx: i64, dy: i64) -> bool {
        match &self.logic {
            Logic::Binary(..) | Logic::Table(_) => true,
            Logic::Range(rule) => !rule.flips || (dx ^ dy) & 1 == 0,
        }
    }

    /// Whether space that is all dead, or all in state 1, is alive in the next generation.
    pub(super) fn keeps_or_makes_life(&self, is_alive: bool) -> bool {
        match &self.logic {
            Logic::Binary(table, _) => table.next(if is_alive { EIGHT | CENTRE } else { 0 }),
            Logic::Range(rule) => rule.next_of_uniform(is_alive.into()) != 0,
            Logic::Table(table) => table.next([is_alive.into(); 9]) != 0,
        }
    }

    /// Whether an infinite grid can be run by the cells that differ from the background, under birth on 0.
    pub(crate) fn can_have_background(&self) -> bool {
        self.states() == 2 && matches!(self.logic, Logic::Binary(..) | Logic::Range(_))
    }
}

impl Logic {
    /// Swaps live and dead before a generation, or after it, in a rule that can have a background.
    pub(super) fn inverted(&self, before: bool, after: bool) -> Self {
        let swapped = if before { EIGHT | CENTRE } else { 0 };
        match self {
            Self::Binary(table, states) => {
                Self::Binary(Table::from_fn(|cells| table.next(cells ^ swapped) != after), *states)
            }
            Self::Range(rule) => Self::Range(rule.inverted(before, after).into()),
            Self::Table(_) => self.clone(),
        }
    }
}

impl TileStep {
    /// The step under two rules that take turns, which differ only in the counts of Larger than Life.
    pub fn new(set: InstructionSet, [first, second]: &[Rule; 2]) -> Self {
        match &first.logic {
            Logic::Binary(table, states) => Self::Planes(PlaneRule::new(set, *table, *states)),
            Logic::Range(rule) => {
                let RangeRule { weights, flips, values, counts } = &**rule;
                let then = if let Logic::Range(other) = &second.logic { &other.counts } else { counts };
                Self::Bytes(Arc::new(RangeKernel::new(set, weights, *flips, values, [counts, then])))
            }
            Logic::Table(table) => Self::Bytes(table.byte_rule(set)),
        }
    }
}
