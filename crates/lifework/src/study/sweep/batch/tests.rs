use lifework_kernel::InstructionSet;
use lifework_kernel::batch::Packing;
use proptest::prelude::*;

use crate::cells::Cells;
use crate::engine::Task;
use crate::engine::tests::{by_reference, soup};
use crate::random::RandomCells;
use crate::testing::{any_finite_grid, any_rule, instruction_sets, seeded};
use crate::topology::first_line;
use crate::{Edges, Grid};

fn check(set: InstructionSet, packing: Packing, task: &Task, seed: u64) {
    let (width, height) = task.grid.size().unwrap();
    let size = (width as usize, height as usize);
    let kernel = packing.batch(set, task.table().unwrap(), size, &|x, y| task.grid.seen_from_corner(x, y));
    let slots = [0, kernel.slots() / 2 - 1, kernel.slots() / 2, kernel.slots() - 1];
    let grids = slots.map(|slot| (slot, seed ^ slot as u64));
    let (mut even, mut odd) = (kernel.empty(), kernel.empty());
    assert!(kernel.vectors() as u128 <= packing.vectors(size));
    kernel.load(&mut even, &slots, &|index, x, y| {
        RandomCells::new(0.4, grids[index].1).unwrap().word(x as u64, y as u64)
    });
    let start = kernel.duplicate(&even);
    kernel.step(&mut even, &mut odd);
    let changes = kernel.step(&mut odd, &mut even);
    assert_eq!(changes, kernel.differences(&even, &start));
    for (slot, seed) in grids {
        let (words, expected) =
            (kernel.unload(&even, slot), by_reference(&soup(width, height, 0.4, seed), task, 2));
        let cells = Cells::from_words(size.0, size.1, |x, y| words[y * size.0.div_ceil(64) + x]);
        let cells = cells.translated(&first_line(width).into(), &first_line(height).into());
        assert_eq!(cells.to_list(), expected.to_list());
        assert_eq!(expected.population(), kernel.populations(&even)(slot));
        assert_eq!(changes.contains(slot), words != kernel.unload(&start, slot));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_lane_equals_the_reference(
        rule in any_rule(),
        grid in prop_oneof![any_finite_grid(6), any_finite_grid(70)],
        seed: u64,
    ) {
        let task = Task { rule, grid, ..Task::default() };
        for set in instruction_sets() {
            check(set, Packing::ByLane, &task, seed);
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
        for set in instruction_sets() {
            check(set, Packing::ByWord, &task, seed);
        }
    }
}
