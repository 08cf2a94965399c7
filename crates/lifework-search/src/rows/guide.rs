//! Which rows can come next, and a guide that works for any band.

use std::sync::Arc;

use super::band::Band;
use super::relation::{Below, Outcome, Row};
use crate::method::Ticks;

pub(super) trait Guide: Send {
    /// The least row from `from` on that may come at a place, after the earlier `rows`.
    fn next(&mut self, rows: &[Row], place: usize, from: Row) -> Option<Row>;

    /// Whether more rows may follow the one at a place. It is asked for each place in turn before a later one.
    fn admits(&mut self, rows: &[Row], place: usize) -> bool;

    /// Whether there may be a row past this one at a place that has been reached.
    fn has_more(&self, place: usize, row: Row) -> bool;

    fn ticks(&self) -> Ticks;
}

/// A guide that runs the relation's automaton, and looks ahead only to the row that a new one has to be made with.
pub(super) struct Automaton {
    band: Arc<Band>,
    /// The rows that can come at each place, from when the first of them was asked for.
    choices: Vec<Option<Option<Below>>>,
    ticks: Ticks,
}

impl Automaton {
    pub fn new(band: Arc<Band>) -> Self {
        Self { band, choices: Vec::new(), ticks: 0 }
    }

    fn below(&self, rows: &[Row], middle: usize, outcome: Outcome) -> Option<Below> {
        let Band { relations, period, .. } = &*self.band;
        let relation = &relations[self.band.step_at(middle).relation];
        relation.below(rows[middle - period], rows[middle], self.band.dying(rows, middle), outcome)
    }

    /// The place of the row that becomes this one, and of the row below that.
    fn makers(&self, place: usize) -> (usize, usize) {
        let middle = place.wrapping_add_signed(self.band.step_at(place).earlier);
        (middle, middle + self.band.period)
    }
}

impl Guide for Automaton {
    fn next(&mut self, rows: &[Row], place: usize, from: Row) -> Option<Row> {
        self.ticks += 20 + 4 * u64::from(self.band.bits);
        self.choices.resize_with(place + 1, || None);
        if self.choices[place].is_none() {
            let middle = place - self.band.period;
            let outcome = match middle.wrapping_add_signed(self.band.step_at(middle).later) {
                later if later < place => Outcome::Row(rows[later]),
                later if later == place => Outcome::Below,
                _ => Outcome::Any,
            };
            self.choices[place] = Some(self.below(rows, middle, outcome));
        }
        let (choices, (middle, below)) = (self.choices[place].as_ref()?.as_ref()?, self.makers(place));
        if below >= place {
            return choices.first(from);
        }
        let relation = &self.band.relations[self.band.step_at(middle).relation];
        let made = relation.next(
            [middle - self.band.period, middle, below].map(|at| rows[at]),
            self.band.dying(rows, middle),
        )?;
        (made >= from && choices.first(made) == Some(made)).then_some(made)
    }

    fn admits(&mut self, rows: &[Row], place: usize) -> bool {
        self.ticks += 20 + 4 * u64::from(self.band.bits);
        self.choices.truncate(place + 1);
        let (middle, below) = self.makers(place);
        let mut needed = self.band.step_at(middle).dying.iter().chain(&[0]);
        let can_tell = below > place && needed.all(|&ahead| middle.wrapping_add_signed(ahead) <= place);
        !can_tell || self.below(rows, middle, Outcome::Row(rows[place])).is_some()
    }

    fn has_more(&self, place: usize, row: Row) -> bool {
        self.choices.get(place).and_then(|choices| choices.as_ref()?.as_ref()?.first(row + 1)).is_some()
    }

    fn ticks(&self) -> Ticks {
        self.ticks
    }
}
