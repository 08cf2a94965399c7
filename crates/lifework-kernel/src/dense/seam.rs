//! Passing cells between neighbouring patches, which is the only time that they change lanes.

use super::layout::{Axis, Layout};
use crate::isa::{Isa, Vector};

/// Turns each group of lanes by a fixed step, towards high lanes if `UP`.
///
/// A lane's new bit is either *near*, further along its own word, or *far*, at the other end of
/// its group or in another word.
#[derive(Clone, Copy)]
pub(super) struct Rotation<V, const UP: bool> {
    near_places: u32,
    far_places: u32,
    near_lanes: V,
    far_lanes: V,
    far_words: V,
}

impl<V: Vector, const UP: bool> Rotation<V, UP> {
    /// `step` and `group` are powers of two. What would come round a group is lost unless it `wraps`.
    fn new(isa: impl Isa<Vector = V>, step: usize, group: usize, wraps: bool) -> Self {
        let (span, words) = (group.min(64), group.div_ceil(64));
        let places = step.min(span);
        let is_past =
            |lane: usize, first: usize, of: usize| (if UP { lane } else { !lane }) & (of - 1) >= first;
        let near_lanes = isa.mask(|lane| is_past(lane, places, span));
        let far_lanes = isa.mask(|lane| wraps || is_past(lane, step, group)).and_not(near_lanes);
        let word_step = if UP { words - step.div_ceil(64) } else { step.div_ceil(64) };
        let far_words = isa.permutation(|word| word / words * words + (word + word_step) % words);
        Self {
            near_places: places as u32 % 64,
            far_places: (span - places) as u32,
            near_lanes,
            far_lanes,
            far_words,
        }
    }

    #[inline(always)]
    pub fn apply(&self, cells: V) -> V {
        let far = cells.permute(self.far_words);
        let (near, far) = match UP {
            true => (cells.shift_up(self.near_places), far.shift_down(self.far_places)),
            false => (cells.shift_down(self.near_places), far.shift_up(self.far_places)),
        };
        V::ternary::<0xea>(near, self.near_lanes, far.and(self.far_lanes))
    }
}

/// The joins between patches along one axis.
#[derive(Clone, Copy)]
pub(super) struct Seam<V> {
    /// What takes a line to the next patch and to the one before, if no patch is short.
    pub onwards: Rotation<V, true>,
    pub backwards: Rotation<V, false>,
    short: V,
    follows_short: V,
    /// The lanes of all patches but the first, and of all but the last.
    pub inner: [V; 2],
}

impl<V: Vector> Seam<V> {
    /// The seams between columns of patches, then those between rows.
    pub fn both(isa: impl Isa<Vector = V>, layout: &Layout, wraps: bool) -> [Self; 2] {
        [
            Self::new(isa, &layout.columns, 1, wraps),
            Self::new(isa, &layout.rows, layout.columns.patches, wraps),
        ]
    }

    /// Neighbouring patches along `axis` are `step` lanes apart.
    fn new(isa: impl Isa<Vector = V>, axis: &Axis, step: usize, wraps: bool) -> Self {
        let patch = |lane: usize| lane >> step.ilog2() & (axis.patches - 1);
        let onwards = Rotation::new(isa, step, step * axis.patches, wraps);
        let short = isa.mask(|lane| axis.is_short(patch(lane)));
        Self {
            onwards,
            backwards: Rotation::new(isa, step, step * axis.patches, wraps),
            short,
            follows_short: onwards.apply(short),
            inner: [0, axis.patches - 1].map(|end| isa.mask(|lane| patch(lane) != end)),
        }
    }

    /// The lanes whose last line is a copy.
    pub fn short(&self) -> V {
        self.short
    }

    /// The nth line before each patch, from the nth line from the end of each, and the one before.
    #[inline(always)]
    pub fn before(&self, line: V, earlier_line: V) -> V {
        self.onwards.apply(self.short.select(earlier_line, line))
    }

    /// The nth line after each patch, from the nth line of each, and the one after.
    #[inline(always)]
    pub fn after(&self, line: V, later_line: V) -> V {
        self.backwards.apply(self.follows_short.select(later_line, line))
    }
}
