//! Matching a table's transitions as they are written, for one that is too large to spell out.
//!
//! One line can stand for 40,320 orders of the neighbours, times 256 states for each bound variable. But nine
//! cells hold at most nine states, so only those are tried, and an order is found by bipartite matching.

use super::expand::{List, bound_variables, for_each_image};
use super::masks::Masks;
use super::transitions::{Symmetry, Table};

/// The number of a set for each cell, and then that of the next state.
type Sets = [u32; 10];

pub(super) struct Matcher {
    /// The sets, and for each transition a looser one: any neighbour may be as any entry allows.
    list: List,
    /// The masks of the looser transitions, which rule out most lines at once.
    masks: Masks,
    transitions: Vec<Transition>,
    /// The states of each variable, in the order written.
    variables: Vec<Vec<u8>>,
    /// The orders in which the entries may see the neighbours, unless that is any.
    orders: Option<Vec<Vec<u32>>>,
}

struct Transition {
    sets: Sets,
    /// Each bound variable with a bit for each entry that it is, the slowest to change first.
    bound: Vec<(usize, u16)>,
}

impl Matcher {
    pub fn of(table: &Table) -> Self {
        let (mut list, sets) = List::of_variables(table);
        let mut transitions = Vec::new();
        for entries in &table.transitions {
            let places = |variable: usize| {
                entries.iter().rev().fold(0, |places, &entry| places << 1 | u16::from(entry == variable))
            };
            let bound = bound_variables(table, entries).into_iter().rev();
            let bound = bound.filter(|&variable| table.variables[variable].1.len() > 1);
            let transition = Transition {
                sets: std::array::from_fn(|place| entries.get(place).map_or(0, |&variable| sets[variable])),
                bound: bound.map(|variable| (variable, places(variable))).collect(),
            };
            let mut loose = [list.union(&transition.sets[1..list.cells]); 9];
            loose[0] = transition.sets[0];
            list.transitions.push((loose, 0));
            transitions.push(transition);
        }
        let orders = matches!(table.symmetry, Symmetry::Turns { .. }).then(|| {
            let (mut orders, places) = (Vec::new(), Vec::from_iter(1..list.cells as u32));
            for_each_image(table.symmetry, &places, &mut |order| orders.push(order.to_vec()));
            orders
        });
        let variables = table.variables.iter().map(|(_, states)| states.clone()).collect();
        Self { masks: Masks::of(&list), list, transitions, variables, orders }
    }

    pub fn next<const CELLS: usize>(&self, cells: [u8; CELLS]) -> u8 {
        let mut transitions = self.masks.matches(cells).map(|place| &self.transitions[place]);
        let next = transitions.find_map(|Transition { sets, bound }| self.outcome(*sets, bound, &cells));
        next.unwrap_or(cells[0])
    }

    /// The next state, with the first states of the `bound` variables with which the cells match.
    fn outcome(&self, sets: Sets, bound: &[(usize, u16)], cells: &[u8]) -> Option<u8> {
        if !self.fits(&sets, cells) {
            return None;
        }
        // The number of the set of one state is that state.
        let Some((&(variable, places), others)) = bound.split_first() else {
            return Some(sets[cells.len()] as u8);
        };
        self.variables[variable].iter().filter(|state| cells.contains(state)).find_map(|&state| {
            let set = |place: usize| if places >> place & 1 == 1 { state.into() } else { sets[place] };
            self.outcome(std::array::from_fn(set), others, cells)
        })
    }

    /// Whether each set has the state of a cell of its own, in some order that the symmetry allows.
    fn fits(&self, sets: &Sets, cells: &[u8]) -> bool {
        let has = |entry: usize, cell: usize| self.list.has(sets[entry], cells[cell].into());
        let neighbours = 1..cells.len();
        let in_order =
            |order: &Vec<u32>| order.iter().zip(1..).all(|(&entry, cell)| has(entry as usize, cell));
        let in_any_order = || {
            let mut pairing = Pairing::default();
            neighbours.clone().all(|entry| {
                pairing.allowed[entry] =
                    neighbours.clone().fold(0, |allowed, cell| allowed | u16::from(has(entry, cell)) << cell);
                pairing.place(entry, &mut 0)
            })
        };
        has(0, 0) && self.orders.as_ref().map_or_else(in_any_order, |orders| orders.iter().any(in_order))
    }
}

/// A matching of entries with neighbours, grown by augmenting paths.
#[derive(Default)]
struct Pairing {
    /// For each entry, a bit for each cell that it may take.
    allowed: [u16; 9],
    /// For each cell, the entry that has it, or 0.
    holders: [usize; 9],
}

impl Pairing {
    /// Finds an entry a cell that has not been `tried`, moving other entries if need be.
    fn place(&mut self, entry: usize, tried: &mut u16) -> bool {
        while let untried @ 1.. = self.allowed[entry] & !*tried {
            let cell = untried.trailing_zeros() as usize;
            *tried |= 1 << cell;
            if self.holders[cell] == 0 || self.place(self.holders[cell], tried) {
                self.holders[cell] = entry;
                return true;
            }
        }
        false
    }
}
