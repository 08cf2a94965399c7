//! The symmetries that can be asked for, and the ways in which a pattern can have each.
//!
//! A name such as `D2_+1` leaves open which way the mirror lies, and where. Each answer to the first is a [`Group`],
//! and each answer to the second that could matter is one of its [placements](Group::placements).

use std::fmt;
use std::str::FromStr;

use lifework::{Error, ErrorKind, Result, Symmetry, internal};

use super::geometry::{Frame, Motion, Point, Turn, dot, minus, times};
use super::law::Law;

/// A symmetry that a search can ask of a pattern.
///
/// ```
/// use lifework::Symmetry;
/// use lifework_search::Likeness;
///
/// assert_eq!("D2_+1".parse::<Likeness>()?, Symmetry::D2Odd.into());
/// assert_eq!("glide".parse::<Likeness>()?, Likeness::Glide);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Likeness {
    /// Each generation has at least this symmetry.
    Always(Symmetry),
    /// After half of its period the pattern is its own mirror image.
    Glide,
}

impl Default for Likeness {
    fn default() -> Self {
        Self::Always(Symmetry::C1)
    }
}

impl From<Symmetry> for Likeness {
    fn from(symmetry: Symmetry) -> Self {
        Self::Always(symmetry)
    }
}

impl FromStr for Likeness {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::all().find(|likeness| likeness.to_string().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names = Vec::from_iter(Self::all().map(|likeness| likeness.to_string())).join(", ");
            let message = format!("{} is no symmetry; choose from {names}", internal::quoted(text));
            internal::error(ErrorKind::InvalidArgument, message)
        })
    }
}

impl fmt::Display for Likeness {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Always(symmetry) => symmetry.fmt(formatter),
            Self::Glide => formatter.pad("glide"),
        }
    }
}

/// Each symmetry's turns, and twice the place of their centre.
const DEFINITIONS: [(Symmetry, &[Turn], Point); 22] = {
    use Symmetry::*;
    const THIRD: Turn = Turn([[0, -1], [1, -1]]);
    const AXES: &[Turn] = &[Turn::FLIP_X, Turn::FLIP_Y];
    const DIAGONALS: &[Turn] = &[Turn::TRANSPOSE, Turn::ANTI_TRANSPOSE];
    [
        (C1, &[], [0, 0]),
        (C2Cell, &[Turn::HALF], [0, 0]),
        (C2Edge, &[Turn::HALF], [1, 0]),
        (C2Corner, &[Turn::HALF], [1, 1]),
        (C4Cell, &[Turn::QUARTER], [0, 0]),
        (C4Corner, &[Turn::QUARTER], [1, 1]),
        (D2Odd, &[Turn::FLIP_X], [0, 0]),
        (D2Even, &[Turn::FLIP_X], [1, 0]),
        (D2Diagonal, &[Turn::ANTI_TRANSPOSE], [0, 0]),
        (D4Cell, AXES, [0, 0]),
        (D4Edge, AXES, [1, 0]),
        (D4Corner, AXES, [1, 1]),
        (D4DiagonalCell, DIAGONALS, [0, 0]),
        (D4DiagonalCorner, DIAGONALS, [1, 1]),
        (D8Cell, &[Turn::QUARTER, Turn::FLIP_X], [0, 0]),
        (D8Corner, &[Turn::QUARTER, Turn::FLIP_X], [1, 1]),
        (C3Cell, &[THIRD], [0, 0]),
        (C6, &[Turn::SIXTH], [0, 0]),
        (D2Along, &[Turn::TRANSPOSE], [0, 0]),
        (D6Across, &[THIRD, Turn::ANTI_TRANSPOSE], [0, 0]),
        (D6Along, &[THIRD, Turn::TRANSPOSE], [0, 0]),
        (D12, &[Turn::SIXTH, Turn::TRANSPOSE], [0, 0]),
    ]
};

impl Likeness {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        DEFINITIONS.iter().map(|&(symmetry, ..)| symmetry.into()).chain([Self::Glide])
    }

    /// The ways in which a pattern that moves by `shift` in a period can have this symmetry, under a rule.
    pub(crate) fn groups(self, law: &Law, period: i32, shift: Point) -> Vec<Group> {
        let mut groups = Vec::<Group>::new();
        let mut add = |group: Group| {
            let is_kept =
                |motion: &Motion| law.turns.contains(&motion.turn) && motion.turn.of(shift) == shift;
            if group.motions.iter().all(is_kept) && groups.iter().all(|known| known.kind() != group.kind()) {
                groups.push(group);
            }
        };
        if let Some(&(_, turns, centre)) = DEFINITIONS.iter().find(|&&(own, ..)| self == own.into()) {
            let about =
                |&turn: &Turn| Motion { turn, shift: minus(centre, turn.of(centre)).map(|twice| twice / 2) };
            let grid = Turn::all(law.is_hexagonal);
            if turns.iter().all(|turn| grid.contains(turn)) {
                let motions = Motion::group(&Vec::from_iter(turns.iter().map(about)));
                grid.iter()
                    .for_each(|&turn| add(Group { motions: motions.clone(), glides: false }.turned(turn)));
            }
        } else if self == Self::Glide && period % 2 == 0 {
            for &turn in law.turns.iter().filter(|turn| turn.is_reflection()) {
                for half in (Frame { corner: shift.map(|whole| whole / 2), size: [1, 1] }).grown(2).points() {
                    let glide = Motion { turn, shift: half };
                    if glide.after(glide) == Motion::by(shift) {
                        add(Group { motions: vec![Turn::NONE.into(), glide.near_origin()], glides: true });
                    }
                }
            }
        }
        groups
    }
}

/// The motions that take a pattern to itself. The first does nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Group {
    pub motions: Vec<Motion>,
    /// Whether the one other motion takes each generation to that which comes half a period later.
    pub glides: bool,
}

impl Default for Group {
    fn default() -> Self {
        Self { motions: vec![Turn::NONE.into()], glides: false }
    }
}

impl Group {
    pub fn turned(&self, turn: Turn) -> Self {
        let motions = self.motions.iter().map(|motion| motion.carried_by(turn.into()));
        Self { motions: motions.collect(), ..*self }
    }

    /// What the group has in common with those that differ from it only in place.
    pub fn kind(&self) -> Vec<Motion> {
        let mut kind = Vec::from_iter(self.motions.iter().map(|motion| motion.near_origin()));
        kind.sort_unstable();
        kind
    }

    /// Whether the group has a turn that only the hexagonal grid has.
    pub fn is_hexagonal(&self) -> bool {
        self.motions.iter().any(|motion| !motion.turn.keeps_axes())
    }

    /// Whether the group is one mirror along a row or a column, so that half of each line across it says all.
    pub fn folds(&self) -> bool {
        !self.glides && matches!(self.motions[1..], [Motion { turn: Turn::FLIP_X | Turn::FLIP_Y, .. }])
    }

    /// Whether a shift of the pattern leaves the motions as they are.
    pub fn slides_along(&self, step: Point) -> bool {
        self.motions.iter().all(|motion| motion.turn.of(step) == step)
    }

    /// The group of this kind that takes some places to themselves, if there is one.
    pub fn about(&self, points: &[Point]) -> Option<Self> {
        let sorted = |motion: Motion| {
            let mut images = Vec::from_iter(points.iter().map(|&point| motion.of(point)));
            images.sort_unstable();
            images
        };
        let own = sorted(Turn::NONE.into());
        let keeping = |motion: &Motion| {
            Motion::keeping(motion.turn, points.iter().copied()).filter(|&motion| sorted(motion) == own)
        };
        let group = Self { motions: self.motions.iter().map(keeping).collect::<Option<_>>()?, ..*self };
        (group.kind() == self.kind()).then_some(group)
    }

    /// Frames of one size, such that a pattern of this group that fits in any frame of that size fits in one of
    /// these, after a shift along its mirror if it has just one.
    ///
    /// A cell's images must lie in the frame too, so each side of the frame bounds the pattern in several
    /// directions. A placement is of no use if another is at least as generous in all of them.
    pub fn placements(&self, size: Point) -> Vec<Frame> {
        if self.motions.len() == 1 {
            return vec![Frame { corner: [0, 0], size }];
        }
        let sides = Vec::from_iter(self.motions.iter().flat_map(|motion| {
            [(0, 1), (0, -1), (1, 1), (1, -1)]
                .map(|(axis, sign)| (times(motion.turn.0[axis], sign), motion, axis, sign))
        }));
        let mut directions = Vec::from_iter(sides.iter().map(|&(direction, ..)| direction));
        directions.sort_unstable();
        directions.dedup();
        let slide = [[1, 0], [0, 1], [1, 1], [1, -1], [2, 1], [1, 2]]
            .into_iter()
            .find(|&step| self.slides_along(step));
        let reach = self.motions.iter().flat_map(|motion| motion.shift).map(i32::abs).max().unwrap_or(0) + 1;
        let mut kept = Vec::<(Frame, Vec<i32>)>::new();
        // The square grid's turns keep a box square to the axes, so there the best placements are near the middle.
        let corners = match self.is_hexagonal() {
            false => Frame { corner: size.map(|side| -side / 2), size: [1, 1] },
            true => Frame { corner: times(size, -1), size },
        };
        for corner in corners.grown(reach).points() {
            let mut bounds = vec![i32::MAX; directions.len()];
            for &(direction, motion, axis, sign) in &sides {
                let edge = corner[axis] + if sign > 0 { size[axis] - 1 } else { 0 };
                let bound = &mut bounds[directions.partition_point(|&other| other < direction)];
                *bound = (*bound).min(sign * (edge - motion.shift[axis]));
            }
            // The directions are in order, so each is opposite to the one that is as far from the other end.
            if bounds.iter().zip(bounds.iter().rev()).any(|(one, opposite)| one + opposite < 0) {
                continue;
            }
            if let Some(step) = slide {
                let ahead = directions.iter().position(|&direction| dot(direction, step) > 0).unwrap_or(0);
                let steps = bounds[ahead].div_euclid(dot(directions[ahead], step));
                bounds.iter_mut().zip(&directions).for_each(|(bound, &way)| *bound -= steps * dot(way, step));
            }
            let holds =
                |outer: &[i32], inner: &[i32]| outer.iter().zip(inner).all(|(outer, inner)| outer >= inner);
            if !kept.iter().any(|(_, known)| holds(known, &bounds)) {
                kept.retain(|(_, known)| !holds(&bounds, known));
                kept.push((Frame { corner, size }, bounds));
            }
        }
        kept.into_iter().map(|(frame, _)| frame).collect()
    }
}
