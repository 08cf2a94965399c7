//! Stepping each kind of [`Leaves`] in the store.

use lifework_kernel::fixed_tiles::ByteRule;
use lifework_kernel::leaf::{self, Leaf};
use lifework_kernel::small_leaf::SmallRule;

use super::entries::{ByteLeaf, Id, Words};
use super::leaves::Leaves;
use super::quarters::{ids_of, quarters_of};
use super::stacks::{stack, unstack};
use super::store::{Room, Store};
use super::table::{Entry, Reservation, Table};

/// Lists that are kept from batch to batch.
#[derive(Default)]
pub(super) struct Scratch {
    leaves: Vec<Leaf>,
    /// The numbers of the large leaves that are stepped, a plane at a time, and of their middles.
    planes: Vec<[Id; 4]>,
    ids: Vec<Id>,
    /// The words of the small leaves that are stepped, a plane at a time, and of their middles.
    fours: Vec<[u64; 4]>,
    middles: Vec<u64>,
    byte_leaves: Vec<ByteLeaf>,
}

impl Store {
    /// Appends to `ids`, for each four leaves, the number of their middle after `generations`.
    pub fn middles(
        &self,
        fours: &[[Id; 4]],
        generations: u32,
        Room { nodes: node_room, leaves: room }: &mut Room,
        scratch: &mut Scratch,
        ids: &mut Vec<Id>,
    ) {
        match &self.leaves {
            Leaves::Large(set, schedule, table) => {
                let middles = first(&mut scratch.leaves, fours.len(), Leaf::EMPTY);
                fours.as_flattened().iter().for_each(|&leaf| table.prefetch(leaf));
                leaf::advance(*set, schedule, &table.entries, fours, generations, middles);
                table.intern_all(middles, room, ids);
            }
            Leaves::Planes(rule, table) => {
                let planes = rule.planes();
                fours.as_flattened().iter().for_each(|&leaf| self.nodes.prefetch(leaf));
                scratch.planes.clear();
                for four in fours {
                    let four = four.map(|leaf| unstack(&self.nodes, leaf, planes));
                    scratch.planes.extend((0..planes).map(|plane| four.map(|ids| ids[plane])));
                }
                scratch.planes.as_flattened().iter().for_each(|&leaf| table.prefetch(leaf));
                let middles = first(&mut scratch.leaves, scratch.planes.len(), Leaf::EMPTY);
                leaf::advance_planes(rule, &table.entries, &scratch.planes, generations, middles);
                scratch.ids.clear();
                table.intern_all(middles, room, &mut scratch.ids);
                let stacked = |planes| stack(planes, |key| self.nodes.intern_reserved(key, node_room));
                ids.extend(scratch.ids.chunks(planes).map(stacked));
            }
            Leaves::Small(rule, turn, table) => {
                scratch.step_small(rule, table, fours, generations, *turn);
                scratch.intern_small(rule, table, room, ids);
            }
            Leaves::Deep(rule, table) => {
                scratch.step_small(rule, table, fours, generations, 0);
                scratch.intern_small(rule, table, room, ids);
            }
            Leaves::Bytes(rule, _, table) => {
                let middles = first(&mut scratch.byte_leaves, fours.len(), ByteLeaf::default());
                for (middle, four) in middles.iter_mut().zip(fours) {
                    *middle = middle_by_table(
                        rule.as_ref(),
                        four.map(|leaf| table.get(leaf).key()),
                        generations as usize,
                    );
                }
                table.intern_all(middles, room, ids);
            }
        }
    }
}

impl Scratch {
    fn step_small<const PLANES: usize>(
        &mut self,
        rule: &SmallRule,
        table: &Table<Words<PLANES>>,
        fours: &[[Id; 4]],
        generations: u32,
        turn: usize,
    ) {
        let (planes, table) = (rule.planes(), table.view());
        self.fours.resize(fours.len() * planes, [0; 4]);
        for (words, four) in self.fours.chunks_mut(planes).zip(fours) {
            for (quarter, &leaf) in four.iter().enumerate() {
                words.iter_mut().zip(table.get(leaf).key()).for_each(|(words, word)| words[quarter] = word);
            }
        }
        self.middles.resize(self.fours.len(), 0);
        rule.advance(&self.fours, generations, turn, &mut self.middles);
    }

    fn intern_small<const PLANES: usize>(
        &self,
        rule: &SmallRule,
        table: &Table<Words<PLANES>>,
        room: &mut Reservation,
        ids: &mut Vec<Id>,
    ) {
        let leaf = |words: &[u64]| std::array::from_fn(|plane| words.get(plane).copied().unwrap_or(0));
        ids.extend(self.middles.chunks(rule.planes()).map(|words| table.intern_reserved(&leaf(words), room)));
    }
}

fn first<T: Clone>(list: &mut Vec<T>, count: usize, filler: T) -> &mut [T] {
    list.resize(list.len().max(count), filler);
    &mut list[..count]
}

/// The leaf whose rows start with what `row` gives.
pub(super) fn byte_leaf<'a>(row: impl Fn(usize) -> &'a [u8]) -> ByteLeaf {
    quarters_of(std::array::from_fn(|y| {
        u32::from_le_bytes(*row(y).first_chunk().expect("there are four states"))
    }))
}

fn middle_by_table(rule: &dyn ByteRule, four: [ByteLeaf; 4], generations: usize) -> ByteLeaf {
    let four = four.map(ids_of);
    let mut cells: [[[u8; 4]; 2]; 8] =
        std::array::from_fn(|y| [four[y / 4 * 2][y % 4], four[y / 4 * 2 + 1][y % 4]].map(u32::to_le_bytes));
    let cells = cells.as_flattened_mut().as_flattened_mut().first_chunk_mut().expect("there are 64 cells");
    rule.advance_square(cells, generations);
    byte_leaf(|y| &cells[8 * (y + 2) + 2..])
}
