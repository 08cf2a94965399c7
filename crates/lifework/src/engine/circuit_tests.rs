//! The kernel's circuits, on every neighbourhood.

use lifework_kernel::{InstructionSet, Schedule, Square, Table};
use proptest::prelude::*;

use crate::testing::{any_rule, instruction_sets, seeded};

/// Puts each neighbourhood on each of the four rows that a circuit takes together.
fn check_every_neighbourhood(set: InstructionSet, rule: Table) {
    let schedule = Schedule::new(set, [rule; 2]);
    for (top, half) in (0..4).flat_map(|top| [(top, 0..256), (top, 256..512)]) {
        let corner = |cells: usize| (cells % 16 * 3, top + cells % 256 / 16 * 3);
        let mut square = Square::EMPTY;
        for (cells, place) in half.clone().flat_map(|cells| (0..9).map(move |place| (cells, place))) {
            let (x, y) = corner(cells);
            *square.row_mut(set, y + place / 3) |= (cells as u64 >> (8 - place) & 1) << (x + place % 3);
        }
        square.advance(set, &schedule, 1);
        for (cells, (x, y)) in half.map(|cells| (cells, corner(cells))) {
            assert_eq!(square.row(set, y + 1) >> (x + 1) & 1 == 1, rule.next(cells), "{cells:o}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_gates_equal_the_rule_for_every_neighbourhood(rule in any_rule()) {
        for set in instruction_sets() {
            check_every_neighbourhood(set, rule.table().unwrap());
        }
    }
}
