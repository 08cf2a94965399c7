//! What is asked, and whether a pattern answers it.

mod answer;
mod builder;
mod template;

use lifework::{Integer, Rule};
use serde::Serialize;

pub(crate) use self::answer::Key;
pub use self::answer::Solution;
pub use self::builder::Search;
pub use self::template::Template;
use crate::method::Piece;
use crate::space::{Cell, Group, Law, Likeness, Point, Recurrence};

/// Where the pattern has to lie.
#[derive(Debug, Clone, Serialize)]
pub(crate) enum Region {
    Box(Point),
    Width(i32),
    /// The child has the corner of its box at (0, 0).
    Parent {
        child: Vec<Cell>,
        margin: i32,
        generations: i32,
    },
    Template(Template),
}

/// A search that has been checked, in the terms that the methods use.
pub(crate) struct Question {
    pub rule: Rule,
    pub law: Law,
    pub region: Region,
    pub recurrence: Option<Recurrence>,
    pub likeness: Likeness,
    /// The ways in which a pattern can have the symmetry. There are none if no pattern can do what is asked.
    pub groups: Vec<Group>,
    pub most: Option<usize>,
    pub wants_smallest: bool,
    pub wants_all: bool,
    pub piece: Piece,
    /// Where (0, 0) is in the caller's coordinates.
    pub origin: [Integer; 2],
    pub namer: Option<lifework::internal::Namer>,
}

impl Question {
    /// All that decides the answer, by which a checkpoint is known to be of this search.
    pub fn description(&self) -> serde_json::Value {
        let table = String::from_iter(self.law.table.map(|lives| if lives { '1' } else { '0' }));
        let region = match &self.region {
            Region::Box(_) | Region::Width(_) => serde_json::json!(self.region),
            large => crate::digest::digest(&serde_json::json!(large).to_string()).into(),
        };
        serde_json::json!({
            "rule": crate::digest::digest(&format!("{table} {} {}", self.law.states, self.law.is_hexagonal)),
            "period or move": self.recurrence,
            "size, width, parent or template": region,
            "symmetry": self.likeness.to_string(),
            "limit on population": (self.most, self.wants_smallest),
            "number of solutions": if self.wants_all { "all" } else { "one" },
            "piece": self.piece,
        })
    }
}
