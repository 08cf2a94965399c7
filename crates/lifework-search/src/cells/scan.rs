//! The order in which the cells are taken, which changes the work by orders of magnitude.

use crate::space::{Frame, Group, Point, Recurrence, dot, minus, plus, times};

/// A line of the scan and three numbers for the order within it, and then how far a cell lies along the scan and across.
pub(super) type Rank = ([i32; 4], Point);

/// Cells are taken in lines across the frame, each in all generations, and a ship from its front. The lines lean by one
/// cell in two, so that the first are short and what fails in a corner fails early. That halves the work.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scan {
    /// The step from one line to the next.
    pub(super) onward: Point,
    /// Which way the lines lean: 1 or -1.
    sideways: i32,
    /// Whether all of generation 0 comes first, which suits a small frame and a long period.
    is_by_generation: bool,
    /// Where a generation is begun, if not at its corner.
    focus: Option<Point>,
    /// The length of a line that would be as hard to get past, if it did not move. The work grows exponentially with it.
    pub breadth: f64,
}

impl Scan {
    pub fn new(size: Point, recurrence: Option<Recurrence>, group: &Group) -> Self {
        let Recurrence { period, shift } = recurrence.unwrap_or(Recurrence { period: 1, shift: [0, 0] });
        let cells = f64::from(size[0]) * f64::from(size[1]) / group.motions.len() as f64;
        let breadth = |axis: usize| {
            let keeps_lines = |turn: [Point; 2]| turn[axis][axis] == 1 && turn[1 - axis][1 - axis] == -1;
            let is_halved = group.motions.iter().any(|motion| keeps_lines(motion.turn.0));
            // The faster a ship is, the less freedom its front has.
            let speed = f64::from(shift[axis].abs()) / f64::from(period);
            f64::from(size[1 - axis]) * if is_halved { 0.5 } else { 1.0 } * (1.0 - speed).max(0.4)
        };
        let axis = usize::from(breadth(1) <= breadth(0));
        let onward = times([[1, 0], [0, 1]][axis], if shift[axis] > 0 { -1 } else { 1 });
        let by_generation = cells / f64::from(period);
        let is_by_generation = recurrence.is_some() && period > 1 && by_generation < breadth(axis);
        let breadth = breadth(axis).min(1.25 * cells.sqrt());
        Self {
            onward,
            sideways: if shift[1 - axis] > 0 { -1 } else { 1 },
            is_by_generation,
            focus: None,
            breadth: if is_by_generation { by_generation } else { breadth },
        }
    }

    /// The scan that takes each generation outwards from the middle of some cells, where things first happen.
    pub fn by_generation(self, active: Option<Frame>) -> Self {
        let focus = active.map(|frame| plus(frame.corner, frame.size.map(|side| side / 2)));
        Self { is_by_generation: true, focus, ..self }
    }

    pub(super) fn rank(self, [x, y]: Point, time: i32) -> Rank {
        let [along, across] =
            if self.onward[0] == 0 { [y * self.onward[1], x] } else { [x * self.onward[0], y] };
        let slanted = 2 * along + self.sideways * across;
        let away = self.focus.map_or(along, |focus| dot(minus([x, y], focus), minus([x, y], focus)).isqrt());
        match self.is_by_generation {
            true => ([time, away, along, across], [time.max(0), away]),
            false => ([slanted.div_euclid(2), slanted, -along, time], [along, across]),
        }
    }
}
