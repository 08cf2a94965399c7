use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use proptest::prelude::*;
use proptest::sample::select;

use crate::testing::seeded;
use crate::{Integer, Needle, Pattern, Rect, Transform};

/// States by (y, x), which is reading order.
type Plain = BTreeMap<(i64, i64), u8>;

/// On and beside the boundaries of blocks and of larger squares.
fn any_offset() -> impl Strategy<Value = i64> {
    (select(vec![0, 0, 0, 64, -64, 128, -256, 4096, 1 << 40]), -2..3i64)
        .prop_map(|(boundary, beside)| boundary + beside)
}

/// The pattern's own blocks start at any offset from the cells.
fn any_pattern() -> impl Strategy<Value = (Pattern, Plain)> {
    let cells =
        prop::collection::btree_map((any_offset(), any_offset()), select(vec![1, 1, 1, 2, 200u8]), 0..60);
    (cells, any_offset(), any_offset()).prop_map(|(plain, dx, dy)| {
        let moved = plain.iter().map(|(&(y, x), &state)| (x - dx, y - dy, state));
        (Pattern::from_states(moved).unwrap().shift(dx, dy), plain)
    })
}

fn plain(pattern: &Pattern) -> Plain {
    let cell = |(x, y, state): (Integer, Integer, u8)| ((y.to_i64().unwrap(), x.to_i64().unwrap()), state);
    pattern.states().unwrap().into_iter().map(cell).collect()
}

fn moved_to(cells: &Plain, x: i64, y: i64) -> Plain {
    let (left, top) = corner(cells);
    cells.iter().map(|(&(row, column), &state)| ((row - top + y, column - left + x), state)).collect()
}

fn corner(cells: &Plain) -> (i64, i64) {
    (cells.keys().map(|cell| cell.1).min().unwrap_or(0), cells.keys().map(|cell| cell.0).min().unwrap_or(0))
}

fn around((y, x): (i64, i64), reach: i64) -> impl Iterator<Item = (i64, i64)> {
    (-reach..=reach).flat_map(move |dy| (-reach..=reach).map(move |dx| (y + dy, x + dx)))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_operators_are_those_of_sets((a, left) in any_pattern(), (b, right) in any_pattern()) {
        let only = |own: &Plain, other: &Plain, is_shared| {
            Plain::from_iter(own.clone().into_iter().filter(|(cell, _)| other.contains_key(cell) == is_shared))
        };
        prop_assert_eq!(plain(&a.union(&b)?), Plain::from_iter(left.clone().into_iter().chain(right.clone())));
        prop_assert_eq!(plain(&a.intersection(&b)?), only(&left, &right, true));
        prop_assert_eq!(plain(&a.difference(&b)?), only(&left, &right, false));
        let either = only(&left, &right, false).into_iter().chain(only(&right, &left, false));
        prop_assert_eq!(plain(&a.symmetric_difference(&b)?), Plain::from_iter(either));
        prop_assert_eq!(a == b, left == right);
        let (again, hasher) = (a.difference(&b)?.union(&a.intersection(&b)?)?, std::hash::RandomState::new());
        prop_assert!(again == a && hasher.hash_one(&again) == hasher.hash_one(&a));
    }

    #[test]
    fn a_transform_moves_each_cell((pattern, cells) in any_pattern()) {
        for transform in Transform::all() {
            let image = |(y, x): (i64, i64)| {
                let (x, y) = [(x, y), (-y, x), (-x, -y), (y, -x), (-x, y), (x, -y), (y, x), (-y, -x)][transform as usize];
                (y, x)
            };
            let (turned, (x, y)) = (cells.iter().map(|(&cell, &state)| (image(cell), state)).collect(), corner(&cells));
            prop_assert_eq!(plain(&pattern.transform(transform)?), moved_to(&turned, x, y));
        }
    }

    #[test]
    fn cropping_keeps_a_rectangle((pattern, mut cells) in any_pattern(), lines in [any_offset(), any_offset(), any_offset(), any_offset()]) {
        let [(left, right), (top, bottom)] = [0, 2].map(|at| (lines[at].min(lines[at + 1]), lines[at].max(lines[at + 1])));
        cells.retain(|(y, x), _| (left..right).contains(x) && (top..bottom).contains(y));
        prop_assert_eq!(plain(&pattern.crop(&Rect::new(left, top, right - left, bottom - top))?), cells);
    }

    #[test]
    fn components_are_those_of_a_flood_fill((pattern, mut cells) in any_pattern(), reach in 1..4i64) {
        let mut expected = Vec::new();
        while let Some((first, state)) = cells.pop_first() {
            let (mut component, mut pending) = (Plain::from([(first, state)]), vec![first]);
            while let Some(from) = pending.pop() {
                let near = Vec::from_iter(around(from, reach).filter_map(|cell| cells.remove_entry(&cell)));
                pending.extend(near.iter().map(|&(cell, _)| cell));
                component.extend(near);
            }
            expected.push(component);
        }
        prop_assert_eq!(Vec::from_iter(pattern.components(reach as u64)?.iter().map(plain)), expected);
    }

    #[test]
    fn finding_and_replacing_try_every_place(
        (pattern, _) in any_pattern(),
        (other, other_cells) in any_pattern(),
        needle in prop::collection::btree_map((select(vec![0, 1, 62, 63i64]), select(vec![0, 1, 63, 130i64])), 1..3u8, 1..4),
        planted in prop::collection::vec((any_offset(), any_offset()), 0..4),
    ) {
        let sought = Pattern::from_states(needle.iter().map(|(&(y, x), &state)| (x, y, state)))?;
        let pattern = planted.iter().try_fold(pattern, |all, &(x, y)| all.union(&sought.at(x, y)))?;
        let (mut cells, (top, first)) = (plain(&pattern), *moved_to(&needle, 0, 0).keys().next().unwrap());
        let is_match = |&(y, x): &(i64, i64)| {
            let here = moved_to(&needle, x, y);
            here.keys().flat_map(|&cell| around(cell, 1)).all(|cell| cells.get(&cell) == here.get(&cell))
        };
        let expected = Vec::from_iter(cells.keys().map(|&(y, x)| (y - top, x - first)).filter(is_match));
        let found = pattern.find(&Needle::new(sought.clone()))?;
        prop_assert_eq!(Vec::from_iter(found.iter().map(|at| (at.y.to_i64().unwrap(), at.x.to_i64().unwrap()))), &expected[..]);

        expected.iter().flat_map(|&(y, x)| moved_to(&needle, x, y)).for_each(|(cell, _)| _ = cells.remove(&cell));
        cells.extend(expected.iter().flat_map(|&(y, x)| moved_to(&other_cells, x, y)));
        let replaced = plain(&pattern.replace(&Needle::new(sought), &other)?);
        // Copies that overlap each other may do so in either order.
        prop_assert_eq!(BTreeSet::from_iter(replaced.keys()), BTreeSet::from_iter(cells.keys()));
        prop_assert!(expected.len() > 1 || replaced == cells);
    }
}
