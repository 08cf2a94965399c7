//! Finding the first transition that matches, 64 at a time.

use lifework_kernel::ones;

use super::expand::List;

pub(super) struct Masks {
    /// For each cell and each state, a bit for each transition that allows it.
    rows: Vec<Vec<u64>>,
    states: usize,
    next_states: Vec<u8>,
}

impl Masks {
    pub fn of(list: &List) -> Self {
        let row = |cell: usize, state: usize| {
            let add =
                |word: u64, (sets, _): &([u32; 9], u8)| word << 1 | u64::from(list.has(sets[cell], state));
            list.transitions.chunks(64).map(|some| some.iter().rfold(0, add)).collect()
        };
        let rows = (0..list.cells * list.states).map(|index| row(index / list.states, index % list.states));
        let next_states = list.transitions.iter().map(|&(_, next)| next).collect();
        Self { rows: rows.collect(), states: list.states, next_states }
    }

    pub fn next<const CELLS: usize>(&self, cells: [u8; CELLS]) -> u8 {
        self.next_states[self.matches(cells).next().expect("a transition always matches")]
    }

    /// The places of the transitions that match, in order.
    #[inline]
    pub fn matches<const CELLS: usize>(&self, cells: [u8; CELLS]) -> impl Iterator<Item = usize> {
        let rows: [&[u64]; CELLS] =
            std::array::from_fn(|cell| &self.rows[cell * self.states + usize::from(cells[cell])][..]);
        let words =
            (0..rows[0].len()).map(move |word| rows.iter().fold(u64::MAX, |all, row| all & row[word]));
        let words = words.enumerate().filter(|&(_, matches)| matches != 0);
        words.flat_map(|(word, matches)| ones(matches).map(move |bit| 64 * word + bit))
    }
}
