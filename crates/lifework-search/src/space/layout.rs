//! A block of space and time in which each cell is given or free.

use serde::{Deserialize, Serialize};

use super::geometry::{Cell, Frame, Point};
use super::symmetry::Group;

/// What is said of one cell in one generation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mark {
    State(u8),
    Free,
    /// The cell is the same wherever it has this mark, and all such cells together are a still life.
    Still,
}

/// Generation `period` is generation 0 moved by `shift`, and no earlier one is generation 0 anywhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Recurrence {
    pub period: i32,
    pub shift: Point,
}

impl Recurrence {
    /// The shorter recurrences at the same speed that have to be ruled out. Any other would imply one of them.
    pub fn shorter(self) -> impl Iterator<Item = Self> {
        let common = self.shift.into_iter().fold(self.period, num_integer::gcd);
        let primes = (2..=common).filter(move |&n| common % n == 0 && (2..n).all(|divisor| n % divisor != 0));
        primes
            .map(move |prime| Self { period: self.period / prime, shift: self.shift.map(|all| all / prime) })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Layout {
    /// Every cell outside the frame is dead in each of the generations.
    pub frame: Frame,
    /// The marks of each generation in reading order. There are at least as many generations as a period has.
    pub generations: Vec<Vec<Mark>>,
    pub recurrence: Option<Recurrence>,
    pub group: Group,
    /// Whether a solution's place does not matter, since the frame is only a limit on its size.
    pub floats: bool,
}

impl Layout {
    /// The box of the cells that generation 0 is given.
    pub fn first_cells(&self) -> Option<Frame> {
        let marks = self.frame.points().zip(self.generations.first()?);
        Frame::around(marks.filter(|(_, mark)| matches!(mark, Mark::State(1..))).map(|(point, _)| point))
    }

    /// The generations that lead up to a `child`. The first lies in the frame `start`, and the rest may spread.
    pub fn of_ancestors(child: &[Cell], start: Frame, generations: i32, group: Group) -> Self {
        let frame = start.grown(generations - 1);
        let free = |age| {
            let mark = |point| start.grown(age).index(point).map_or(Mark::State(0), |_| Mark::Free);
            frame.points().map(mark).collect()
        };
        let mut last = vec![Mark::State(0); frame.area()];
        for (index, state) in child.iter().filter_map(|&(point, state)| Some((frame.index(point)?, state))) {
            last[index] = Mark::State(state);
        }
        let generations = (0..generations).map(free).chain([last]).collect();
        Self { frame, generations, recurrence: None, group, floats: false }
    }
}
