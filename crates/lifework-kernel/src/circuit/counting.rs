//! Any B/S rule, in 12 to 14 ternary gates a cell.
//!
//! The total of the nine cells, modulo 8, is on three wires, so births are one ternary gate and
//! survivals another. A gate's table is part of its instruction, so a jump picks it. The jump always
//! goes the same way, and costs far less than the 17 selects that tables held in vectors would.

use seq_macro::seq;

use super::sums::{Circuit, Pair, Sum};
use super::table::Counts;
use crate::isa::Vector;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Counting {
    /// Bit n is the next state when the total is n, modulo 8.
    birth: u8,
    survival: u8,
    /// Modulo 8, eight neighbours look like none. Whether that is wrong for a dead cell, and a live.
    eight_differs: [bool; 2],
}

impl Counting {
    pub fn new(Counts { birth, survival }: Counts) -> Self {
        let eight_differs = [birth, survival].map(|set| set >> 8 != set & 1);
        Self { birth: birth as u8, survival: (survival as u8).rotate_left(1), eight_differs }
    }
}

impl Circuit for Counting {
    const IS_SHORT: bool = false;

    #[inline(always)]
    fn next<V: Vector, const N: usize>(self, pairs: [Pair<V>; N]) -> [[V; 2]; N] {
        let mut next = [pairs[0].cells; N];
        let (mut cells, mut many, mut totals) = (next, next, [[[next[0][0]; 3]; 2]; N]);
        for (index, &Pair { cells: pair, sums: [a, b, c, d] }) in pairs.iter().enumerate() {
            cells[index] = pair;
            for (side, outer) in [(0, a), (1, d)] {
                let ones = Sum::of(outer.ones, b.ones, c.ones);
                let twos = Sum::of(outer.twos, b.twos, c.twos);
                let fours = V::ternary::<0x78>(twos.twos, twos.ones, ones.twos);
                totals[index][side] = [fours, twos.ones.xor(ones.twos), ones.ones];
                many[index][side] = twos.twos;
            }
        }
        let (cells, many, totals) = (cells.as_flattened(), many.as_flattened(), totals.as_flattened());
        let (state, mut survives) = (next.as_flattened_mut(), [pairs[0].cells; N]);
        let survives = survives.as_flattened_mut();
        // From here on `state` is a dead cell's next state, and whether to invert a live cell's.
        look_up(self.birth, totals, state);
        match self.eight_differs {
            [false, false] => (0..2 * N).for_each(
                #[inline(always)]
                |cell| state[cell] = state[cell].and_not(cells[cell]),
            ),
            [true, false] => invert_crowded::<V, 0x30>(state, cells, many, totals),
            [false, true] => invert_crowded::<V, 0x80>(state, cells, many, totals),
            [true, true] => invert_crowded::<V, 0xb0>(state, cells, many, totals),
        }
        look_up(self.survival, totals, survives);
        for cell in 0..2 * N {
            state[cell] = V::ternary::<0x78>(state[cell], cells[cell], survives[cell]);
        }
        next
    }
}

/// `CROWDED` picks the cells to invert from: a total of 8 or 9, the cell itself, an odd total.
#[inline(always)]
fn invert_crowded<V: Vector, const CROWDED: i32>(
    state: &mut [V],
    cells: &[V],
    many: &[V],
    totals: &[[V; 3]],
) {
    for cell in 0..state.len() {
        let [fours, _, odd] = totals[cell];
        let crowded = V::ternary::<CROWDED>(many[cell].and_not(fours), cells[cell], odd);
        state[cell] = V::ternary::<0x9a>(state[cell], cells[cell], crowded);
    }
}

/// Applies the gate with this truth table to up to four sets of inputs.
#[inline(always)]
fn look_up<V: Vector>(table: u8, inputs: &[[V; 3]], outputs: &mut [V]) {
    let last = inputs.len() - 1;
    let inputs = [inputs[0], inputs[1.min(last)], inputs[2.min(last)], inputs[3.min(last)]];
    let found = if const { V::HAS_TERNARY } {
        seq!(TABLE in 0..256 {
            match table {
                #(TABLE => gates::<V, TABLE>(&inputs),)*
            }
        })
    } else {
        let (base, change) = (look_up_two(table, inputs), look_up_two(table ^ table >> 4, inputs));
        seq!(N in 0..4 { [#(base[N].xor(inputs[N][0].and(change[N])),)*] })
    };
    outputs.copy_from_slice(&found[..=last]);
}

/// Applies a gate to the last two inputs only; the low four bits are its table.
#[inline(always)]
#[expect(clippy::identity_op, clippy::erasing_op, reason = "one table is 0")]
fn look_up_two<V: Vector>(table: u8, inputs: [[V; 3]; 4]) -> [V; 4] {
    seq!(TABLE in 0..16 {
        match table % 16 {
            #(TABLE => gates::<V, { TABLE * 0x11 }>(&inputs),)*
            _ => unreachable!(),
        }
    })
}

#[inline(always)]
fn gates<V: Vector, const TABLE: i32>(inputs: &[[V; 3]; 4]) -> [V; 4] {
    seq!(N in 0..4 { [#(V::ternary::<TABLE>(inputs[N][0], inputs[N][1], inputs[N][2]),)*] })
}
