use proptest::prelude::*;

use super::*;
use crate::cells::Cells;
use crate::engine::tests::{by_reference, soup};
use crate::kernel::{Simd, with_isa};
use crate::random::Noise;
use crate::testing::{any_finite_grid, any_rule, seeded};
use crate::topology::first_line;
use crate::{Edges, Grid};

fn check<I: Isa, S: Stacker<I>>(isa: I, task: &Task, seed: u64) {
    let (width, height) = task.grid.size().unwrap();
    let stacker = S::new(isa, task, (width as usize, height as usize));
    let grids = [0, S::SLOTS / 2 - 1, S::SLOTS / 2, S::SLOTS - 1].map(|slot| (slot, seed ^ slot as u64));
    let (mut even, mut odd) = (stacker.empty(), stacker.empty());
    assert!(even.0.len() as u128 <= S::vectors((width as usize, height as usize)));
    stacker.load(&mut even, &grids, |&seed, x, y| Noise::new(0.4, seed).unwrap().word(x as u64, y as u64));
    let start = even.clone();
    stacker.step(&mut even, &mut odd);
    let changes = stacker.step(&mut odd, &mut even);
    assert_eq!(changes.words(), stacker.differences(&even, &start).words());
    for (slot, seed) in grids {
        let (words, expected) =
            (stacker.unload(&even, slot), by_reference(&soup(width, height, 0.4, seed), task, 2));
        let cells = Cells::from_words(width as usize, height as usize, |x, y| {
            words[y * width.div_ceil(64) as usize + x]
        });
        assert_eq!(
            cells.translated(&first_line(width).into(), &first_line(height).into()).to_list(),
            expected.to_list()
        );
        assert_eq!(expected.population(), stacker.populations(&even)(slot));
        assert_eq!(changes.lane(slot), words != stacker.unload(&start, slot));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_lane_equals_the_reference(rule in any_rule(), grid in prop_oneof![any_finite_grid(6), any_finite_grid(70)], seed: u64) {
        let task = Task { rule, grid, ..Task::default() };
        for simd in Simd::available() {
            with_isa!(simd, |isa| check::<_, ByLane<_>>(isa, &task, seed)).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_word_equals_the_reference(
        rule in any_rule(),
        width in prop_oneof![1..5u64, 62..67u64, 127..131u64, 1..200u64],
        height in 1..14u64,
        edges in prop_oneof![Just(Edges::Dead), Just(Edges::Wrap)],
        seed: u64,
    ) {
        let task = Task { rule, grid: Grid::new(width, height, edges).unwrap(), ..Task::default() };
        for simd in Simd::available() {
            with_isa!(simd, |isa| check::<_, ByWord<_>>(isa, &task, seed)).unwrap();
        }
    }
}
