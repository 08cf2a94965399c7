//! Alan Hensel's letters, which name the ways that live neighbours can lie, up to turns and flips.

use super::{CENTRE, EIGHT, Neighbourhood};

const NW: Neighbourhood = 1 << 8;
const N: Neighbourhood = 1 << 7;
const NE: Neighbourhood = 1 << 6;
const W: Neighbourhood = 1 << 5;
const E: Neighbourhood = 1 << 3;
const SW: Neighbourhood = 1 << 2;
const S: Neighbourhood = 1 << 1;
const SE: Neighbourhood = 1;

/// One example of each letter for up to four neighbours. Past four, a letter names where the dead ones lie.
#[rustfmt::skip]
const EXAMPLES: [&[(char, Neighbourhood)]; 5] = [
    &[],
    &[('c', NE), ('e', N)],
    &[('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW)],
    &[
        ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', NW | N | NE), ('j', N | NE | W),
        ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW), ('r', N | NE | S), ('y', N | SE | SW),
    ],
    &[
        ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W), ('i', N | NE | SE | S),
        ('j', N | NE | S | W), ('k', N | NE | SE | W), ('n', N | NE | SE | NW), ('q', N | NE | E | SW),
        ('r', N | NE | E | S), ('t', N | NE | S | NW), ('w', N | NE | SW | W), ('y', N | NE | SE | SW),
        ('z', N | NE | S | SW),
    ],
];

/// The letters that go with a number of neighbours, in alphabetical order.
pub(super) fn letters(count: usize) -> impl Iterator<Item = char> + Clone {
    EXAMPLES[count.min(8 - count)].iter().map(|&(letter, _)| letter)
}

/// The letter of a neighbourhood; none and eight neighbours have none.
pub(super) fn letter(cells: Neighbourhood) -> Option<char> {
    let live = cells & !CENTRE;
    let fewer = if live.count_ones() > 4 { live ^ EIGHT } else { live };
    let ring = as_ring(fewer);
    let is_alike =
        |example: u8| (0..4).any(|turns| [ring, mirrored(ring)].contains(&example.rotate_left(2 * turns)));
    let mut examples = EXAMPLES[fewer.count_ones() as usize].iter();
    examples.find(|&&(_, example)| is_alike(as_ring(example))).map(|&(letter, _)| letter)
}

/// The neighbours clockwise from north, so that a quarter turn is a rotation by two bits.
fn as_ring(cells: Neighbourhood) -> u8 {
    let places = [N, NE, E, SE, S, SW, W, NW].into_iter().enumerate();
    places.map(|(bit, place)| u8::from(cells & place != 0) << bit).sum()
}

fn mirrored(ring: u8) -> u8 {
    ring.reverse_bits().rotate_left(1)
}
