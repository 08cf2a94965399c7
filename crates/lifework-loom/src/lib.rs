//! HashLife's own table and memo, compiled with loom's atomics. It is a crate of its own so that the other
//! tests need not build loom.
#![cfg(test)]

#[path = "../../lifework/src/engine/hashlife/memo.rs"]
#[expect(dead_code, reason = "a collection has the nodes to itself")]
mod memo;
#[path = "../../lifework/src/engine/hashlife/table.rs"]
#[expect(dead_code, reason = "growth has the table to itself")]
mod table;

use loom::sync::{Arc, atomic};
use loom::thread;

use atomic::AtomicU64;
use atomic::Ordering::Relaxed;
use memo::Memo;
use table::{Entry, Reservation, Table};

/// A key of two words, so that a reader could see half of one. All keys collide.
#[derive(Default)]
struct Node([AtomicU64; 2], Memo);

impl Entry for Node {
    type Key = [u64; 2];

    const EMPTY: [u64; 2] = [0; 2];
    const MARK: u32 = 0;

    fn key(&self) -> [u64; 2] {
        self.0.each_ref().map(|word| word.load(Relaxed))
    }

    fn set_key(&self, key: &[u64; 2]) {
        self.0.iter().zip(key).for_each(|(own, &word)| own.store(word, Relaxed));
    }

    fn has_key(&self, key: &[u64; 2]) -> bool {
        self.key() == *key
    }

    fn hash(_: &[u64; 2]) -> u64 {
        0
    }
}

fn table() -> Table<Node> {
    let mut table = Table::new(8);
    table.entries.resize_with(6, Node::default);
    table.is_shared = true;
    table
}

fn intern(table: &Table<Node>, keys: &[[u64; 2]]) -> Vec<u32> {
    let (mut own, mut ids) = (Reservation::default(), Vec::new());
    assert!(table.reserve(&mut own, keys.len()));
    table.intern_all(keys, &mut own, &mut ids);
    ids
}

/// Runs `work` on two threads, and gives the table and what each returned.
fn on_two<R: 'static>(table: Table<Node>, work: fn(&Table<Node>, usize) -> R) -> (Arc<Table<Node>>, [R; 2]) {
    let table = Arc::new(table);
    let shared = table.clone();
    let other = thread::spawn(move || work(&shared, 1));
    let own = work(&table, 0);
    (table, [own, other.join().unwrap()])
}

#[test]
fn a_key_gets_one_number_and_one_entry() {
    const KEYS: [[[u64; 2]; 2]; 2] = [[[1, 2], [1, 3]], [[1, 3], [1, 0]]];
    loom::model(|| {
        let (table, ids) = on_two(table(), |table, thread| intern(table, &KEYS[thread]));
        assert_eq!(ids[0][1], ids[1][0]);
        assert!(ids.concat().into_iter().map(|id| table.get(id).key()).eq(KEYS.concat()));
        assert_eq!(table.entries.iter().filter(|entry| entry.key() != Node::EMPTY).count(), 3);
    });
}

#[test]
fn entries_that_are_indexed_by_two_threads_are_all_found() {
    loom::model(|| {
        let table = table();
        (1..3).for_each(|index| table.entries[index].set_key(&[index as u64, 1]));
        table.taken.store(3, Relaxed);
        let (table, _) = on_two(table, |table, thread| table.index(1 + thread..2 + thread));
        assert_eq!(intern(&table, &[[1, 1], [2, 1]]), [1, 2]);
    });
}

#[test]
fn one_thread_claims_a_node_and_the_other_sees_the_whole_of_its_result() {
    const TAG: u16 = 3;
    loom::model(|| {
        let table = table();
        table.get(0).1.publish(5, TAG + 2);
        let (_, claims) = on_two(table, |table, _| {
            let memo = &table.get(0).1;
            let is_mine = memo.claim(TAG, true);
            if is_mine {
                memo.publish(intern(table, &[[7, 8]])[0], TAG);
            }
            if let (result, true) = memo.result(TAG) {
                assert_eq!(table.get(result).key(), [7, 8]);
            }
            is_mine
        });
        assert_ne!(claims[0], claims[1]);
    });
}
