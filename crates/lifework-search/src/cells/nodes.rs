//! Giving each state of each cell of a layout its literal.
//!
//! Cells that must be equal share a variable: those that a symmetry or the period takes to each other, and a dying
//! cell and what it is one generation later.

use union_find::{QuickUnionUf, UnionBySize, UnionFind};

use super::builder::Builder;
use super::problem::Literal;
use super::scan::{Rank, Scan};
use crate::space::{Layout, Mark, Motion, Point, Recurrence, minus, plus};

const FALSE: usize = 0;
const TRUE: usize = 1;

/// A node stands for "this cell is in this state in this generation".
pub(super) struct Nodes<'a> {
    pub layout: &'a Layout,
    pub states: usize,
    literals: Vec<Literal>,
}

impl<'a> Nodes<'a> {
    /// The nodes of a layout, unless it contradicts itself.
    pub fn new(layout: &'a Layout, states: usize, scan: Scan, builder: &mut Builder) -> Option<Self> {
        let mut nodes = Self { layout, states, literals: Vec::new() };
        let mut classes = nodes.classes();
        let [never, always] = [FALSE, TRUE].map(|node| classes.find(node));
        if never == always {
            return None;
        }
        let mut ranks = vec![None::<Rank>; classes.size()];
        for (point, time, state) in nodes.all() {
            let (rank, class) = (scan.rank(point, time), classes.find(nodes.node(point, time, state)));
            ranks[class] = Some(ranks[class].map_or(rank, |earlier| earlier.min(rank)));
        }
        let of_class = Vec::from_iter(ranks.into_iter().enumerate().map(|(class, rank)| match rank {
            _ if class == always => Literal::TRUE,
            Some(rank) if class != never => builder.variable(rank),
            _ => Literal::FALSE,
        }));
        nodes.literals = (0..classes.size()).map(|node| of_class[classes.find(node)]).collect();
        Some(nodes)
    }

    pub fn generations(&self) -> i32 {
        self.layout.generations.len() as i32
    }

    /// The generation of the still life that cells with [`Mark::Still`] make.
    pub const STILL: i32 = -1;

    /// Whether a generation is in the layout, or follows from those that are by the period.
    pub fn has(&self, time: i32) -> bool {
        time < self.generations() || self.layout.recurrence.is_some()
    }

    /// Every place, generation and state but 0.
    pub fn all(&self) -> impl Iterator<Item = (Point, i32, usize)> + use<> {
        let (frame, states) = (self.layout.frame, self.states);
        let places =
            (Self::STILL..self.generations()).flat_map(move |time| frame.points().map(move |at| (at, time)));
        places.flat_map(move |(point, time)| (1..states).map(move |state| (point, time, state)))
    }

    pub fn literal(&self, point: Point, time: i32, state: usize) -> Literal {
        self.literals[self.node(point, time, state)]
    }

    fn node(&self, point: Point, time: i32, state: usize) -> usize {
        match self.layout.recurrence {
            Some(Recurrence { period, shift }) if time >= self.generations() => {
                self.node(minus(point, shift), time - period, state)
            }
            _ => self.layout.frame.index(point).map_or(FALSE, |index| {
                let cell = (time - Self::STILL) as usize * self.layout.frame.area() + index;
                2 + cell * (self.states - 1) + state - 1
            }),
        }
    }

    fn classes(&self) -> QuickUnionUf<UnionBySize> {
        let Layout { frame, generations, recurrence, group, .. } = self.layout;
        let mut classes = QuickUnionUf::new(2 + (generations.len() + 1) * frame.area() * (self.states - 1));
        // Each link is a motion, and the time after which a cell's image under it is as the cell was.
        let delay = recurrence.filter(|_| group.glides).map_or(0, |recurrence| recurrence.period / 2);
        let mut links = Vec::from_iter(group.motions[1..].iter().map(|&motion| (motion, delay)));
        links.extend(recurrence.map(|Recurrence { period, shift }| (Motion::by(shift), period)));
        for (point, time, state) in self.all() {
            let (node, index) = (self.node(point, time, state), frame.index(point).unwrap_or(0));
            if time == Self::STILL {
                if state > 1 || generations.iter().all(|marks| marks[index] != Mark::Still) {
                    classes.union(node, FALSE);
                }
                continue;
            }
            let mut join = |other| classes.union(node, other);
            match generations[time as usize][index] {
                Mark::State(given) => join(if usize::from(given) == state { TRUE } else { FALSE }),
                Mark::Still => join(self.node(point, Self::STILL, state)),
                Mark::Free => false,
            };
            for &(motion, delay) in &links {
                join(self.node(motion.of(point), time + delay, state));
                if time >= delay {
                    join(self.node(motion.inverse().of(point), time - delay, state));
                }
            }
            if state > 1 && state + 1 < self.states && self.has(time + 1) {
                join(self.node(point, time + 1, state + 1));
            }
            // A cell can be late in its dying only if it was dying before, and outside the frame none is.
            match recurrence {
                _ if state <= 2 => false,
                _ if time > 0 => join(self.node(point, time - 1, state - 1)),
                Some(Recurrence { period, shift }) => {
                    join(self.node(plus(point, *shift), period - 1, state - 1))
                }
                None => false,
            };
        }
        classes
    }
}
