//! Places, boxes, and the rotations and reflections of the grid.

use serde::{Deserialize, Serialize};

/// A column and a row, which grow to the right and downwards.
pub(crate) type Point = [i32; 2];

/// A place and its state, which is not 0.
pub(crate) type Cell = (Point, u8);

pub(crate) fn plus([x, y]: Point, [dx, dy]: Point) -> Point {
    [x + dx, y + dy]
}

pub(crate) fn minus([x, y]: Point, [dx, dy]: Point) -> Point {
    [x - dx, y - dy]
}

pub(crate) fn times([x, y]: Point, factor: i32) -> Point {
    [x * factor, y * factor]
}

pub(crate) fn dot([x, y]: Point, [a, b]: Point) -> i32 {
    x * a + y * b
}

/// A rectangle of cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub corner: Point,
    pub size: Point,
}

impl Frame {
    /// The smallest frame that holds some places, if there are any.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        let spans = points.into_iter().map(|point| [point; 2]);
        let [first, last] = spans.reduce(|[first, last], [[x, y], _]| {
            [[first[0].min(x), first[1].min(y)], [last[0].max(x), last[1].max(y)]]
        })?;
        Some(Self { corner: first, size: plus(minus(last, first), [1, 1]) })
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { corner: minus(self.corner, [margin; 2]), size: plus(self.size, [2 * margin; 2]) }
    }

    pub fn area(self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// A place's number in reading order, if it is within the frame.
    pub fn index(self, point: Point) -> Option<usize> {
        let ([x, y], [width, height]) = (minus(point, self.corner), self.size);
        ((0..width).contains(&x) && (0..height).contains(&y))
            .then(|| y as usize * width as usize + x as usize)
    }

    /// The places in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> + Clone {
        (0..self.size[1]).flat_map(move |y| (0..self.size[0]).map(move |x| plus(self.corner, [x, y])))
    }
}

/// A rotation or a reflection about (0, 0), as the rows of its matrix.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Turn(pub [Point; 2]);

impl Turn {
    pub const NONE: Self = Self([[1, 0], [0, 1]]);
    pub const HALF: Self = Self([[-1, 0], [0, -1]]);
    pub const QUARTER: Self = Self([[0, -1], [1, 0]]);
    pub const FLIP_X: Self = Self([[-1, 0], [0, 1]]);
    pub const FLIP_Y: Self = Self([[1, 0], [0, -1]]);
    pub const TRANSPOSE: Self = Self([[0, 1], [1, 0]]);
    pub const ANTI_TRANSPOSE: Self = Self([[0, -1], [-1, 0]]);
    /// On the hexagonal grid, where a cell has no north-east or south-west neighbour.
    pub const SIXTH: Self = Self([[1, -1], [1, 0]]);

    /// The eight of the square grid, or the twelve of the hexagonal one, with [`NONE`](Self::NONE) first.
    pub fn all(is_hexagonal: bool) -> Vec<Self> {
        let least = if is_hexagonal { Self::SIXTH } else { Self::QUARTER };
        let group = Motion::group(&[least, Self::TRANSPOSE].map(Motion::from));
        group.into_iter().map(|motion| motion.turn).collect()
    }

    pub fn of(self, point: Point) -> Point {
        self.0.map(|row| dot(row, point))
    }

    /// The turn that does `first`, and then this one.
    pub fn after(self, first: Self) -> Self {
        let [[a, b], [c, d]] = first.0;
        Self(self.0.map(|row| [dot(row, [a, c]), dot(row, [b, d])]))
    }

    fn determinant(self) -> i32 {
        let [[a, b], [c, d]] = self.0;
        a * d - b * c
    }

    pub fn inverse(self) -> Self {
        let [[a, b], [c, d]] = self.0;
        Self([[d, -b], [-c, a]].map(|row| times(row, self.determinant())))
    }

    /// Whether it takes rows and columns to rows and columns.
    pub fn keeps_axes(self) -> bool {
        self.0.iter().all(|row| row.contains(&0))
    }

    pub fn is_reflection(self) -> bool {
        self.determinant() < 0
    }
}

/// A turn, and then a shift.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Motion {
    pub turn: Turn,
    pub shift: Point,
}

impl From<Turn> for Motion {
    fn from(turn: Turn) -> Self {
        Self { turn, shift: [0, 0] }
    }
}

impl Motion {
    pub fn by(shift: Point) -> Self {
        Self { turn: Turn::NONE, shift }
    }

    /// The only motion with this turn that could take some places to themselves. It keeps their box's corner.
    pub fn keeping(turn: Turn, points: impl Iterator<Item = Point> + Clone) -> Option<Self> {
        let turned = Frame::around(points.clone().map(|point| turn.of(point)))?;
        Some(Self { turn, shift: minus(Frame::around(points)?.corner, turned.corner) })
    }

    /// All that some motions with a common centre make together, with the one that does nothing first.
    pub fn group(generators: &[Self]) -> Vec<Self> {
        let (mut group, mut done) = (vec![Self::from(Turn::NONE)], 0);
        while let Some(&known) = group.get(done) {
            for product in generators.iter().map(|generator| generator.after(known)) {
                if !group.contains(&product) {
                    group.push(product);
                }
            }
            done += 1;
        }
        group
    }

    pub fn of(self, point: Point) -> Point {
        plus(self.turn.of(point), self.shift)
    }

    /// The motion that does `first`, and then this one.
    pub fn after(self, first: Self) -> Self {
        Self { turn: self.turn.after(first.turn), shift: self.of(first.shift) }
    }

    pub fn inverse(self) -> Self {
        let turn = self.turn.inverse();
        Self { turn, shift: times(turn.of(self.shift), -1) }
    }

    /// What this motion becomes when the whole plane undergoes another.
    pub fn carried_by(self, other: Self) -> Self {
        other.after(self).after(other.inverse())
    }

    /// This motion about the centre, or in the mirror, that is of the same kind and is nearest to (0, 0).
    pub fn near_origin(self) -> Self {
        let key = |motion: &Self| (dot(motion.shift, motion.shift), motion.shift);
        let steps = Frame { corner: [-1, -1], size: [3, 3] }.points();
        let nearer = |motion: &Self| {
            let moved = steps.clone().map(|step| motion.carried_by(Self::by(step)));
            moved.min_by_key(key).filter(|moved| moved != motion)
        };
        std::iter::successors(Some(self), nearer).last().unwrap_or(self)
    }
}

/// The cells in reading order, with the corner of their box at (0, 0).
pub(crate) fn at_origin(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells = Vec::from_iter(cells);
    let corner = Frame::around(cells.iter().map(|&(point, _)| point)).map_or([0, 0], |frame| frame.corner);
    cells.iter_mut().for_each(|(point, _)| *point = minus(*point, corner));
    cells.sort_unstable_by_key(|&([x, y], _)| (y, x));
    cells
}
