use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::ErrorKind;
use crate::platform::MemoryLimit;
use crate::testing::seeded;

fn in_reading_order(cells: impl IntoIterator<Item = (i64, i64)>) -> Vec<(i64, i64)> {
    let rows: BTreeSet<_> = cells.into_iter().map(|(x, y)| (y, x)).collect();
    rows.into_iter().map(|(y, x)| (x, y)).collect()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn runs_in_any_order_come_back_as_the_same_cells(
        runs in prop::collection::vec((-300..300i64, -300..300i64, 1..150i64), 1..30),
    ) {
        let mut builder = CellsBuilder::new(MemoryLimit::default());
        for &(x, y, length) in &runs {
            builder.add_run(&x.into(), &y.into(), &length.into(), 1).unwrap();
        }
        let cells = builder.finish().unwrap();
        let list = in_reading_order(runs.iter().flat_map(|&(x, y, n)| (x..x + n).map(move |x| (x, y))));
        prop_assert_eq!(&cells.to_list().unwrap(), &list);
        prop_assert_eq!(cells.population(), list.len());
        let blocks: BTreeSet<_> = list.iter().map(|(x, y)| (x >> 6, y >> 6)).collect();
        prop_assert_eq!(cells.block_count(), blocks.len() as u64);

        let (left, right) = list.iter().fold((i64::MAX, i64::MIN), |(l, r), c| (l.min(c.0), r.max(c.0)));
        let (top, bottom) = (list[0].1, list[list.len() - 1].1);
        prop_assert_eq!(cells.bounds(), Some(Rect::new(left, top, right - left + 1, bottom - top + 1)));

        let window = cells.window(&(-70).into(), &(-33).into(), 201, 130);
        let inside = list.iter().map(|(x, y)| (x + 70, y + 33));
        let inside: Vec<_> = inside.filter(|(x, y)| (0..201).contains(x) && (0..130).contains(y)).collect();
        prop_assert_eq!(Cells::from_bitmap(&window).to_list().unwrap(), inside);
    }

    #[test]
    fn edits_match_a_plain_set(
        edits in prop::collection::vec((-4..4i64, -4..4i64, any::<bool>()), 0..60),
    ) {
        let (mut cells, mut set) = (Cells::default(), BTreeSet::new());
        for (x, y, alive) in edits {
            let (x, y) = (x * 47, y * 1001);
            cells.set(&x.into(), &y.into(), alive).unwrap();
            if alive { set.insert((x, y)) } else { set.remove(&(x, y)) };
            prop_assert_eq!(cells.get(&x.into(), &y.into()), alive);
        }
        prop_assert_eq!(cells.to_list().unwrap(), in_reading_order(set));
    }
}

#[test]
fn a_shared_tree_is_measured_exactly_past_64_bits() {
    let mut root = Tree::leaf(&[u64::MAX; BLOCK_SIDE]);
    for _ in BLOCK_LEVEL..MAX_LEVEL {
        root = Tree::branch(std::array::from_fn(|_| root.clone()));
    }
    let cells = Cells::from_tree(root, MAX_LEVEL, (-5).into(), 7.into());
    let side = Integer::power_of_two(MAX_LEVEL);
    assert_eq!(cells.population(), &side * &side);
    assert_eq!(cells.block_count(), u64::MAX);
    assert_eq!(cells.bounds(), Some(Rect::new(-5, 7, &side, &side)));
}

#[test]
fn an_endless_run_is_refused_at_once() {
    let mut builder = CellsBuilder::new(MemoryLimit::new(1 << 30));
    for length in ["1e15", "1e30"] {
        let error = builder.add_run(&0.into(), &0.into(), &length.parse().unwrap(), 1).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    }
}
