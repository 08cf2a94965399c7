//! Depth-first search that can be shared among threads, saved, and cut into pieces.
//!
//! All that is left to do is a list of [`Cursor`]s. One is split by handing its shallowest choices to another.
//!
//! A tree may have endless branches. Then each cursor waits at a depth, which grows when all have come to it or
//! have ended. No node is searched twice, as it would be by iterative deepening, and while the cursors are few
//! enough to be split at every level, the search is in effect breadth first.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Headway, Method, Piece, Ticks, Turn, lock};
use crate::space::Cell;

pub(crate) enum Node {
    Branch,
    Solution,
    /// The children up to this one lead nowhere, and the tree has stayed where it was.
    Passed,
}

/// A place in a tree whose children are numbered, though not all numbers need be used.
pub(crate) trait Tree: Send {
    /// Whether the root has one child and every other node two, so that a subtree's share of the whole is known.
    const IS_BINARY: bool;

    /// Goes down to the first child from this number on that may lead to a solution, and gives its number.
    ///
    /// A path that is `retraced` has been walked before, which is no reason to turn back from it now.
    fn descend(&mut self, from: u64, retraced: bool) -> Option<(u64, Node)>;

    /// Goes up one level. A node `is_barren` if all below it has just been searched in vain.
    fn ascend(&mut self, is_barren: bool);

    /// Whether the node at a depth of this path may have a child past this number.
    fn has_more(&self, depth: usize, choice: u64) -> bool;

    /// The patterns of the solution here.
    fn patterns(&self) -> Vec<Vec<Cell>>;

    /// How many cells are settled here.
    fn settled(&self) -> u64;

    fn partial(&self) -> Vec<Cell>;

    /// Whether this node is in the same state as one above it, and so leads to nothing new.
    fn goes_round(&self) -> bool {
        false
    }

    fn ticks(&self) -> Ticks;
}

/// The children from `from` on of the node at the end of a path, and then the later children of each node on the
/// path that is as deep as `floor`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Cursor {
    path: Vec<u64>,
    from: u64,
    floor: usize,
}

impl Cursor {
    /// Its share of a binary tree.
    fn share(&self) -> f64 {
        let later = |depth: usize, from: u64| (2 - from.min(2)) as f64 * 0.5_f64.powi(depth as i32);
        let above = (self.floor.max(1)..self.path.len()).map(|depth| later(depth, self.path[depth] + 1));
        above.sum::<f64>() + if self.path.is_empty() { 1.0 } else { later(self.path.len(), self.from) }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Frontier {
    /// The cursors that can go on, the next one last, and those that wait at the depth.
    ready: Vec<Cursor>,
    waiting: Vec<Cursor>,
    depth: usize,
    ticks: Ticks,
    /// The share of a binary tree that has been searched.
    done: f64,
    #[serde(skip)]
    busy: usize,
    #[serde(skip)]
    best: u64,
}

/// Each cursor has to retrace its path in each round, so there is one for only so much work done.
const TICKS_A_CURSOR: Ticks = 200_000;
const FEWEST_CURSORS: usize = 64;

pub(crate) struct Walk<T> {
    frontier: Mutex<Frontier>,
    idle: Mutex<Vec<Walker<T>>>,
    plant: Box<dyn Fn() -> T + Send + Sync>,
    /// How much the depth grows in a round, in a tree that may be endless.
    stride: Option<usize>,
    threads: usize,
    bytes: u64,
}

struct Walker<T> {
    tree: T,
    path: Vec<u64>,
}

/// Why a walker has left its cursor.
enum Pause {
    Ended,
    Deep,
    Due,
}

impl<T: Tree> Walk<T> {
    /// A search of the trees that `plant` makes, whose cursors may take so many bytes.
    pub fn new(
        plant: impl Fn() -> T + Send + Sync + 'static,
        stride: Option<usize>,
        threads: usize,
        bytes: u64,
    ) -> Self {
        let depth = stride.map_or(usize::MAX, |stride| 2 * stride);
        let frontier = Mutex::new(Frontier { ready: vec![Cursor::default()], depth, ..Frontier::default() });
        Self { frontier, idle: Mutex::default(), plant: Box::new(plant), stride, threads, bytes }
    }

    /// Keeps only one piece of the tree. Every piece grows the same top of it, and takes its share of the tips.
    pub fn of_piece(self, piece: Piece) -> Self {
        if piece.count == 1 {
            return self;
        }
        let mut walker = self.walker();
        let (mut tips, mut closed) = (std::collections::VecDeque::from([Cursor::default()]), Vec::new());
        // A narrow tree may go on for ever, and a wide one has too many children to list.
        let wanted = piece.subtrees();
        for _ in 0..16 * wanted {
            let is_enough = tips.len() + closed.len() >= wanted;
            let Some(tip) = (!is_enough).then(|| tips.pop_front()).flatten() else { break };
            walker.retrace(&tip.path);
            match walker.tree.descend(tip.from, true) {
                Some((choice, Node::Branch)) => {
                    walker.path.push(choice);
                    tips.push_front(Cursor { from: choice + 1, ..tip });
                    tips.push_back(Cursor { path: walker.path.clone(), from: 0, floor: walker.path.len() });
                }
                Some((choice, Node::Solution)) => {
                    walker.path.push(choice);
                    closed.push(tip);
                }
                Some((choice, Node::Passed)) => tips.push_front(Cursor { from: choice + 1, ..tip }),
                None => {}
            }
        }
        let own = (0..).zip(closed.into_iter().chain(tips)).filter(|&(number, _)| piece.has(number));
        lock(&self.frontier).ready = own.map(|(_, cursor)| cursor).collect();
        self
    }

    fn walker(&self) -> Walker<T> {
        let idle = lock(&self.idle).pop();
        idle.unwrap_or_else(|| Walker { tree: (self.plant)(), path: Vec::new() })
    }

    /// The next cursor, and the depth at which it has to wait.
    fn take(&self, turn: &mut Turn) -> Option<(Cursor, usize)> {
        let frontier = &mut *lock(&self.frontier);
        if frontier.ready.is_empty() && !frontier.waiting.is_empty() {
            frontier.depth += self.stride.unwrap_or(0);
            if Self::bytes_of(frontier.waiting.len(), frontier.depth) > self.bytes {
                turn.is_full = true;
                return None;
            }
            // Neighbours in this order share most of their paths.
            frontier.waiting.sort_unstable_by(|one, other| other.cmp(one));
            std::mem::swap(&mut frontier.ready, &mut frontier.waiting);
        }
        turn.is_exhausted = frontier.ready.is_empty() && frontier.busy == 0;
        let cursor = frontier.ready.pop()?;
        frontier.busy += 1;
        Some((cursor, frontier.depth))
    }

    fn bytes_of(cursors: usize, depth: usize) -> u64 {
        cursors as u64 * (8 * depth as u64 + 96)
    }

    /// Returns a cursor whose path the walker is on, split if that is of use.
    fn put_back(&self, mut cursor: Cursor, pause: Pause, walker: &Walker<T>, ticks: Ticks) {
        let frontier = &mut *lock(&self.frontier);
        (frontier.busy, frontier.ticks) = (frontier.busy - 1, frontier.ticks + ticks);
        let splits = match pause {
            Pause::Ended => return,
            Pause::Due => (4 * (self.threads - 1)).saturating_sub(frontier.ready.len()),
            Pause::Deep => {
                let room = (self.bytes / 4 / Self::bytes_of(1, frontier.depth)) as usize;
                let most = (FEWEST_CURSORS + (frontier.ticks / TICKS_A_CURSOR) as usize).min(room);
                most.saturating_sub(frontier.ready.len() + frontier.waiting.len())
            }
        };
        let levels = (cursor.floor..cursor.path.len())
            .filter(|&depth| walker.tree.has_more(depth, cursor.path[depth]));
        for depth in levels.take(splits) {
            frontier.ready.push(Cursor {
                path: cursor.path[..depth].to_vec(),
                from: cursor.path[depth] + 1,
                floor: depth,
            });
            cursor.floor = depth + 1;
        }
        if matches!(pause, Pause::Deep) { &mut frontier.waiting } else { &mut frontier.ready }.push(cursor);
    }
}

impl<T: Tree> Walker<T> {
    /// Goes to the end of a path, or as far as the tree now allows, and says how far that is.
    fn retrace(&mut self, path: &[u64]) -> usize {
        let shared = self.path.iter().zip(path).take_while(|(own, other)| own == other).count();
        self.path.drain(shared..).for_each(|_| self.tree.ascend(false));
        for &choice in &path[shared..] {
            match self.tree.descend(choice, true) {
                Some((found, Node::Branch)) if found == choice => self.path.push(choice),
                None | Some((_, Node::Passed)) => break,
                Some(_) => {
                    self.tree.ascend(false);
                    break;
                }
            }
        }
        self.path.len()
    }

    fn run(
        &mut self,
        cursor: &mut Cursor,
        deepest: usize,
        until: Ticks,
        best: &mut u64,
        turn: &mut Turn,
    ) -> Pause {
        let reached = self.retrace(&cursor.path);
        if reached < cursor.floor {
            return Pause::Ended;
        }
        let mut from = cursor.path.get(reached).copied().unwrap_or(cursor.from);
        // The nodes past this depth have been searched from their start in this run, and have had no solution.
        let mut barren = reached;
        let pause = loop {
            let is_barren = match self.tree.descend(from, false) {
                Some((choice, Node::Solution)) => {
                    self.path.push(choice);
                    turn.found.extend(self.tree.patterns());
                    barren = self.path.len();
                    false
                }
                Some((choice, Node::Branch)) => {
                    self.path.push(choice);
                    from = 0;
                    if self.tree.settled() > *best {
                        *best = self.tree.settled();
                        turn.partial = Some((*best, self.tree.partial()));
                    }
                    match () {
                        _ if self.tree.ticks() >= until => break Pause::Due,
                        _ if self.path.len() < deepest => continue,
                        _ if !self.tree.goes_round() => break Pause::Deep,
                        _ => false,
                    }
                }
                Some((choice, Node::Passed)) => {
                    from = choice + 1;
                    if self.tree.ticks() >= until { break Pause::Due } else { continue }
                }
                None if self.path.len() == cursor.floor => return Pause::Ended,
                None => self.path.len() > barren,
            };
            self.tree.ascend(is_barren);
            from = self.path.pop().map_or(0, |choice| choice + 1);
            barren = barren.min(self.path.len());
            if !turn.found.is_empty() {
                break Pause::Due;
            }
        };
        cursor.path.clone_from(&self.path);
        cursor.from = from;
        pause
    }
}

impl<T: Tree> Method for Walk<T> {
    fn work(&self, ticks: Ticks) -> Turn {
        let (mut turn, mut walker, mut best) = (Turn::default(), None, lock(&self.frontier).best);
        let mut done = 0.0;
        while turn.ticks < ticks
            && turn.found.is_empty()
            && let Some((mut cursor, deepest)) = self.take(&mut turn)
        {
            let walker = walker.get_or_insert_with(|| self.walker());
            let (start, share) = (walker.tree.ticks(), T::IS_BINARY.then(|| cursor.share()));
            let pause = walker.run(&mut cursor, deepest, start + ticks - turn.ticks, &mut best, &mut turn);
            let spent = walker.tree.ticks() - start + 200;
            let left = |_| if matches!(pause, Pause::Ended) { 0.0 } else { cursor.share() };
            done += share.unwrap_or(0.0) - share.map_or(0.0, left);
            self.put_back(cursor, pause, walker, spent);
            turn.ticks += spent;
        }
        lock(&self.idle).extend(walker);
        let frontier = &mut *lock(&self.frontier);
        (frontier.best, frontier.done) = (frontier.best.max(best), frontier.done + done);
        turn.headway = match frontier.ready.len() + frontier.waiting.len() + frontier.busy {
            _ if T::IS_BINARY => Headway::Share(frontier.done),
            open => Headway::Branches(open),
        };
        turn
    }

    fn save(&self) -> Value {
        serde_json::json!(*lock(&self.frontier))
    }

    fn restore(&mut self, saved: &Value) -> Option<()> {
        *lock(&self.frontier) = Frontier::deserialize(saved).ok()?;
        Some(())
    }
}
