//! A next state for every neighbourhood, in one array, where there are few enough neighbourhoods.
//!
//! A [tree](super::tree) takes a load for each cell that is looked at, and each waits for the last. Here the
//! cells are the digits of a number, which is worked out for a whole row in vectors, and then one load is left.

use lifework_kernel::fixed_tiles::ByteWindow;

use super::tree::Tree;

/// A larger array would take too long to fill for a short run, and would not stay in the second cache.
const MOST_NEIGHBOURHOODS: usize = 1 << 18;
/// The cells whose numbers are worked out together.
pub(super) const TOGETHER: usize = 8;

pub(super) struct Flat {
    states: u32,
    next_states: Vec<u8>,
}

impl Flat {
    /// The array for a tree that looks at so many cells, unless it would be too large.
    pub fn of(tree: &Tree, states: usize, cells: usize) -> Option<Self> {
        fn fill(tree: &Tree, states: usize, node: u32, part: &mut [u8]) {
            let (branches, length) = (&tree.entries[node as usize..][..states], part.len() / states);
            for (state, &branch) in branches.iter().enumerate() {
                match branches[..state].iter().position(|&earlier| earlier == branch) {
                    _ if length == 1 => part[state] = branch as u8,
                    Some(same) => part.copy_within(same * length..(same + 1) * length, state * length),
                    None => fill(tree, states, branch, &mut part[state * length..][..length]),
                }
            }
        }
        let count = states.checked_pow(cells as u32).filter(|&count| count <= MOST_NEIGHBOURHOODS)?;
        let mut next_states = vec![0; count];
        fill(tree, states, tree.root, &mut next_states);
        Some(Self { states: states as u32, next_states })
    }

    #[inline(always)]
    pub fn next<const CELLS: usize>(&self, cells: [u8; CELLS]) -> u8 {
        self.next_states[cells.iter().fold(0, |number, &state| number * self.states + u32::from(state)) as usize]
    }

    /// Steps a window that is at least [`TOGETHER`] wide. The last two pieces of a row may overlap.
    pub fn step<const CELLS: usize>(&self, window: &ByteWindow, places: &[usize], next: &mut [u8], stride: usize) {
        let offsets: [usize; CELLS] = std::array::from_fn(|cell| places[cell] / 3 * window.stride + places[cell] % 3);
        let [width, height] = window.size;
        for y in 0..height {
            for x in (0..width).step_by(TOGETHER).map(|x| x.min(width - TOGETHER)) {
                let cells = &window.cells[y * window.stride + x..];
                let rows = offsets.map(|offset| *cells[offset..].first_chunk().expect("the piece is inside"));
                self.step_row(&rows, 0, &mut next[y * stride + x..][..TOGETHER]);
            }
        }
    }

    /// Writes the next states of some neighbourhoods side by side, from the `first` on.
    #[inline(always)]
    pub fn step_row<const CELLS: usize>(&self, rows: &[[u8; TOGETHER]; CELLS], first: usize, next: &mut [u8]) {
        // Each half of a number fits in 16 bits, which any processor can multiply in vectors.
        let (mut halves, scale) = ([[0u16; TOGETHER]; 2], self.states.pow(CELLS as u32 / 2) as usize);
        for (cell, states) in rows.iter().enumerate() {
            let half = &mut halves[usize::from(cell >= CELLS.div_ceil(2))];
            *half = std::array::from_fn(|x| half[x] * self.states as u16 + u16::from(states[x]));
        }
        for (x, next) in (first..).zip(next) {
            *next = self.next_states[usize::from(halves[0][x]) * scale + usize::from(halves[1][x])];
        }
    }
}
