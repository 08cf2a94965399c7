//! Stepping each kind of [`Leaves`] in the store.

use lifework_kernel::fixed_tiles::{ByteRule, ByteWindow};
use lifework_kernel::leaf::{self, Leaf};
use lifework_kernel::small_leaf::{SmallLeaf, SmallRule};

use super::entries::{ByteLeaf, EMPTY, Id};
use super::leaves::Leaves;
use super::quarters::{Quarters, ids_of, quarters_of};
use super::store::{Room, Store};
use super::table::Entry;
use crate::rule::RuleTable;

/// Lists that are kept from batch to batch.
#[derive(Default)]
pub(super) struct Scratch {
    leaves: Vec<Leaf>,
    small_fours: Vec<[SmallLeaf; 4]>,
    small_leaves: Vec<SmallLeaf>,
    byte_leaves: Vec<ByteLeaf>,
    fours: Vec<Quarters>,
    ids: Vec<Id>,
}

impl Store {
    /// Appends to `ids`, for each four leaves, the number of their middle after `generations`.
    pub fn middles(
        &self,
        fours: &[[Id; 4]],
        generations: u32,
        room: &mut Room,
        scratch: &mut Scratch,
        ids: &mut Vec<Id>,
    ) {
        match &self.leaves {
            Leaves::Large(set, schedule, table) => {
                let middles = first(&mut scratch.leaves, fours.len(), Leaf::EMPTY);
                fours.as_flattened().iter().for_each(|&leaf| table.prefetch(leaf));
                leaf::advance(*set, schedule, &table.entries, fours, generations, middles);
                table.intern_all(middles, &mut room.leaves, ids);
            }
            Leaves::Small(rule, table) => {
                let (planes, is_joined) = (rule.planes(), matches!(rule, SmallRule::Planes(_)));
                let cells = |four: [Id; 4]| four.map(|leaf| table.get(leaf).key());
                scratch.small_fours.clear();
                for four in fours {
                    if is_joined {
                        let four = four.map(|leaf| self.planes_of_leaf(leaf, planes));
                        scratch.small_fours.extend((0..planes).map(|plane| cells(four.map(|ids| ids[plane]))));
                    } else {
                        scratch.small_fours.push(cells(*four));
                    }
                }
                let middles = first(&mut scratch.small_leaves, scratch.small_fours.len(), [0; 4]);
                rule.advance(&scratch.small_fours, generations, middles);
                if !is_joined {
                    return table.intern_all(middles, &mut room.leaves, ids);
                }
                scratch.ids.clear();
                table.intern_all(middles, &mut room.leaves, &mut scratch.ids);
                self.join_planes(planes, room, scratch, ids);
            }
            Leaves::Bytes(rule, table) => {
                let middles = first(&mut scratch.byte_leaves, fours.len(), ByteLeaf::default());
                for (middle, four) in middles.iter_mut().zip(fours) {
                    *middle = middle_by_table(rule, four.map(|leaf| table.get(leaf).key()), generations as usize);
                }
                table.intern_all(middles, &mut room.leaves, ids);
            }
        }
    }

    #[inline]
    pub fn planes_of_leaf(&self, leaf: Id, planes: usize) -> [Id; 8] {
        let halves = self.quarters(leaf);
        let half = |index: usize| self.quarters(halves[index]);
        let halves = if planes <= 4 { [halves, [EMPTY; 4]] } else { [half(0), half(1)] };
        std::array::from_fn(|plane| halves[plane / 4][plane % 4])
    }

    /// Appends to `ids` a leaf for each run of so many planes in the scratch list.
    fn join_planes(&self, planes: usize, room: &mut Room, scratch: &mut Scratch, ids: &mut Vec<Id>) {
        scratch.fours.clear();
        scratch.fours.extend(scratch.ids.chunks(planes).flat_map(|planes| planes.chunks(4)).map(padded));
        if planes <= 4 {
            return self.nodes.intern_all(&scratch.fours, &mut room.nodes, ids);
        }
        scratch.ids.clear();
        self.nodes.intern_all(&scratch.fours, &mut room.nodes, &mut scratch.ids);
        self.join_planes(2, room, scratch, ids);
    }
}

pub(super) fn padded(ids: &[Id]) -> Quarters {
    quarters_of(std::array::from_fn(|index| ids.get(index).copied().unwrap_or(EMPTY)))
}

fn first<T: Clone>(list: &mut Vec<T>, count: usize, filler: T) -> &mut [T] {
    list.resize(list.len().max(count), filler);
    &mut list[..count]
}

/// The leaf whose rows start with what `row` gives.
pub(super) fn byte_leaf<'a>(row: impl Fn(usize) -> &'a [u8]) -> ByteLeaf {
    quarters_of(std::array::from_fn(|y| u32::from_le_bytes(*row(y).first_chunk().expect("there are four states"))))
}

fn middle_by_table(table: &RuleTable, four: [ByteLeaf; 4], generations: usize) -> ByteLeaf {
    let four = four.map(ids_of);
    let mut cells: [[[u8; 4]; 2]; 8] =
        std::array::from_fn(|y| [four[y / 4 * 2][y % 4], four[y / 4 * 2 + 1][y % 4]].map(u32::to_le_bytes));
    let cells = cells.as_flattened_mut().as_flattened_mut();
    // Each generation is written in its own place, and needs one line less along every side.
    for margin in 2 - generations..2 {
        let before: [u8; 64] = *cells.first_chunk().expect("there are 64 cells");
        let size = [6 - 2 * margin; 2];
        let window = ByteWindow { cells: &before[9 * margin..], stride: 8, size, turn: 0, parity: 0 };
        table.step(&window, &mut cells[9 * (margin + 1)..], 8);
    }
    byte_leaf(|y| &cells[8 * (y + 2) + 2..])
}
