//! What happens to a cell.

mod birth_survival;
mod file;
mod hensel;
mod map;
mod notation;
mod range;
mod table;

#[cfg(test)]
mod tests;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use file::{RuleFile, mix, opened_rule_name};
use lifework_kernel::Table;
pub(crate) use lifework_kernel::{Counts, Marks, States};
pub(crate) use map::{is_hexagonal as is_hexagonal_map, respelled_from_reading_order};
pub(crate) use notation::{is_built_in_name, is_file_name};
pub(crate) use range::RangeRule;
pub(crate) use table::RuleTable;

use crate::error::quoted;

/// A cell and its eight neighbours, as nine bits in reading order: north-west is the most
/// significant, the cell itself is [`CENTRE`], and south-east is the least significant.
pub(crate) type Neighbourhood = usize;

pub(crate) const CENTRE: Neighbourhood = 1 << 4;
/// The neighbours that count: all, those of a hexagonal grid leaning left, and von Neumann's.
const EIGHT: Neighbourhood = 0b111_101_111;
const SIX: Neighbourhood = 0b110_101_011;
const FOUR: Neighbourhood = 0b010_101_010;
const NEIGHBOURHOODS: usize = 1 << 9;

/// Decides the state of a cell in the next generation.
///
/// It prints in Golly's canonical spelling. Two rules are equal if they do the same, however written.
///
/// Parsing looks for no rule file, as [`Loader::find_rule`](crate::Loader::find_rule) does.
///
/// ```
/// use lifework::Rule;
///
/// let high_life: Rule = "b36/s23".parse()?;
/// assert_eq!(high_life.to_string(), "B36/S23");
/// assert_eq!(Rule::default().to_string(), "B3/S23");
/// assert_eq!("B2/S345/C4".parse::<Rule>()?.states(), 4);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    name: Arc<str>,
    family: Family,
    /// The text that defines it, and its colours and names, if it is from a rule file.
    file: Option<Arc<RuleFile>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// The table says which cells live, from which of the nine are alive.
    Binary(Table, States),
    Range(Arc<RangeRule>),
    Table(Arc<RuleTable>),
}

impl Rule {
    /// How many states a cell can be in, from 2 to 256. State 0 is dead.
    pub fn states(&self) -> usize {
        match &self.family {
            Family::Binary(_, states) => states.count(),
            Family::Range(rule) => rule.states(),
            Family::Table(table) => table.states(),
        }
    }

    /// What a state is called, if the rule says.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        const MARKS: [&str; 13] = [
            "dead",
            "alive",
            "once alive",
            "marked, alive",
            "marked, dead",
            "alive from the start",
            "boundary",
            "trail's end, alive",
            "trail's end, dead",
            "second trail, alive",
            "second trail",
            "third trail, alive",
            "third trail",
        ];
        match &self.file {
            Some(file) => file.names.get(&state).map(String::as_str),
            None if !self.has_marks() || usize::from(state) >= self.states() => None,
            None => MARKS.get(usize::from(state)).copied().or(Some(if state % 2 == 1 {
                "alive, no trail"
            } else {
                "label"
            })),
        }
    }

    fn new(name: impl Into<Arc<str>>, family: Family) -> Self {
        Self { name: name.into(), family, file: None }
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    pub(crate) fn file(&self) -> Option<&RuleFile> {
        self.file.as_deref()
    }

    /// What tells it from another rule of its name, if it is from a file and is not the built-in one.
    pub(crate) fn definition(&self) -> Option<String> {
        self.file.as_ref().filter(|_| !self.name.parse().is_ok_and(|built_in: Self| built_in == *self))?;
        Some(match &self.family {
            Family::Table(table) => table.definition.clone(),
            _ => format!("{:x?}", self.table().0),
        })
    }

    /// Whether it has two states and sees only the nearest neighbours, as [`table`](Self::table) needs.
    pub(crate) fn is_two_state_3x3(&self) -> bool {
        matches!(self.family, Family::Binary(_, States::Two))
    }

    pub(crate) fn has_marks(&self) -> bool {
        matches!(self.family, Family::Binary(_, States::Marked(..)))
    }

    /// Whether a cell in this state is alive. Under History and Super, the even states only mark dead cells.
    pub(crate) fn is_alive(&self, state: u8) -> bool {
        if self.has_marks() { state % 2 == 1 } else { state != 0 }
    }

    /// How far a cell sees.
    pub(crate) fn range(&self) -> usize {
        if let Family::Range(rule) = &self.family { rule.range() } else { 1 }
    }

    /// Whether a pattern does the same when it is moved by so much.
    pub(crate) fn allows_move(&self, dx: i64, dy: i64) -> bool {
        !matches!(&self.family, Family::Range(rule) if rule.flips) || (dx ^ dy) & 1 == 0
    }

    /// Refuses a state that the rule does not have.
    pub(crate) fn check_state(&self, state: u64) -> Result<u8, String> {
        let highest = self.states() - 1;
        let refusal = || format!("the rule {} has only states 0 to {highest}", quoted(&self.name));
        u8::try_from(state).ok().filter(|&state| usize::from(state) <= highest).ok_or_else(refusal)
    }

    pub(crate) fn from_fn(name: impl Into<Arc<str>>, next: impl Fn(Neighbourhood) -> bool) -> Self {
        Self::new(name, Family::Binary(Table::from_fn(next), States::Two))
    }

    pub(crate) fn from_counts(counts: Counts) -> Self {
        let digits = |set: u16| {
            String::from_iter(
                ('0'..='8').zip(0..).filter(|(_, count)| set >> count & 1 == 1).map(|(digit, _)| digit),
            )
        };
        let name = format!("B{}/S{}", digits(counts.birth), digits(counts.survival));
        Self::new(name, Family::Binary(Table::from_counts(counts), States::Two))
    }

    /// Whether the centre cell is alive in the next generation.
    #[inline]
    pub(crate) fn next(&self, cells: Neighbourhood) -> bool {
        self.table().next(cells)
    }

    /// The rule as counts, if the places of the live neighbours make no difference to it.
    pub(crate) fn counts(&self) -> Option<Counts> {
        self.table().counts()
    }

    #[inline]
    pub(crate) fn table(&self) -> &Table {
        let Family::Binary(table, States::Two) = &self.family else {
            panic!("{self} is not a two-state 3x3 rule")
        };
        table
    }

    /// Whether it is the same in every rotation and reflection of the square grid.
    pub(crate) fn is_isotropic(&self) -> bool {
        self.table().is_isotropic()
    }

    /// Whether empty space comes alive.
    pub(crate) fn has_birth_on_zero(&self) -> bool {
        self.keeps_or_makes_life(false)
    }

    /// Whether space that is all dead, or all in state 1, is alive in the next generation.
    fn keeps_or_makes_life(&self, is_alive: bool) -> bool {
        match &self.family {
            Family::Binary(table, _) => table.next(if is_alive { EIGHT | CENTRE } else { 0 }),
            Family::Range(rule) => rule.next_of_uniform(is_alive.into()) != 0,
            Family::Table(table) => table.next([is_alive.into(); 9]) != 0,
        }
    }

    /// Whether an infinite grid can be run by the cells that differ from the background, under birth on 0.
    pub(crate) fn can_have_background(&self) -> bool {
        self.states() == 2 && !matches!(self.family, Family::Table(_))
    }

    /// Whether the endless rest of an infinite world is alive, in an odd or an even generation.
    ///
    /// By Golly's convention, a background that would stay alive has been so from the start.
    pub(crate) fn has_live_background(&self, is_odd: bool) -> bool {
        self.has_birth_on_zero() && (is_odd || self.keeps_or_makes_life(true))
    }

    /// The rule for the cells that differ from the background, from an odd or an even generation to
    /// the next. It never has birth on 0.
    pub(crate) fn against_background(&self, is_odd: bool) -> Self {
        let [before, after] = [is_odd, !is_odd].map(|is_odd| self.has_live_background(is_odd));
        if let Family::Range(rule) = &self.family {
            return Self::new(self.name.clone(), Family::Range(rule.inverted(before, after).into()));
        }
        let before = if before { EIGHT | CENTRE } else { 0 };
        Self::from_fn(self.name.clone(), |cells| self.next(cells ^ before) != after)
    }
}

/// Conway's own rule, B3/S23.
impl Default for Rule {
    fn default() -> Self {
        Self::from_counts(Counts::LIFE)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.family == other.family
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.family.hash(state);
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Rule({self})")
    }
}
