//! Choosing which methods race, and on which spaces.
//!
//! The question is one or more spaces, each of which some method has to search to its end before the answer can be
//! `none`. Short cuts run beside those: the same question in a smaller box, or with a symmetry. Each is exponentially
//! less work than the next, so together they cost little, and they find most patterns far sooner.

use super::entrant::{Entrant, Extent, Technique};
use crate::cells::Scan;
use crate::question::{Question, Region};
use crate::rows::can_look_ahead;
use crate::space::{Group, Likeness, Point, Recurrence, Turn};

/// What is added to an entrant's breadth for being less suited than another.
const SECOND_CHOICE: f64 = 1.5;
const LAST_RESORT: f64 = 4.0;
/// A short cut has to be narrower than the whole question by this much, and no side of it is longer than this.
const SHORTER_BY: f64 = 0.6;
const LONGEST_SIDE: i32 = 64;
/// A box whose breadth times the period is no more than this is searched within a millisecond or two.
const TINY: f64 = 12.0;

pub(super) struct Field {
    /// Those that can rule a space out come first, and then the short cuts from the narrowest on.
    pub entrants: Vec<Entrant>,
    pub spaces: usize,
}

impl Field {
    pub fn new(question: &Question, wants_all: bool) -> Self {
        let mut field = Self { entrants: Vec::new(), spaces: 0 };
        for group in distinct(question, &question.groups) {
            field.cover(question, &group, wants_all);
        }
        let whole = field.entrants.iter().map(|entrant| entrant.breadth).fold(f64::INFINITY, f64::min);
        let is_endless = matches!(question.region, Region::Width(_));
        if let Some(recurrence) =
            question.recurrence.filter(|_| field.spaces > 0 && (!wants_all || is_endless))
        {
            let mut short_cuts = short_cuts(question, recurrence, wants_all);
            short_cuts.retain(|entrant| entrant.breadth <= whole - SHORTER_BY);
            // Setting up a tiny box takes longer than searching it, so of those with one symmetry only the largest is
            // kept. Those with none all stay, since they give the simplest patterns.
            let is_tiny = |entrant: &Entrant| {
                entrant.technique != Technique::Rows
                    && entrant.group.motions.len() > 1
                    && entrant.breadth * f64::from(recurrence.period) <= TINY
            };
            short_cuts.dedup_by(|smaller, larger| {
                is_tiny(smaller) && is_tiny(larger) && smaller.group == larger.group
            });
            short_cuts.sort_by(|one, other| one.breadth.total_cmp(&other.breadth));
            field.entrants.extend(short_cuts);
        }
        field
    }

    /// Adds the spaces of one group, and the entrants for them.
    fn cover(&mut self, question: &Question, group: &Group, wants_all: bool) {
        let (first, likeness) = (self.spaces, question.likeness);
        let mut enter = |technique, extent, breadth, spaces| {
            self.entrants.push(Entrant {
                technique,
                extent,
                likeness,
                group: group.clone(),
                breadth,
                spaces,
            });
        };
        self.spaces += match question.region {
            Region::Box(size) => {
                let (frames, breadth) =
                    (group.placements(size), Scan::new(size, question.recurrence, group).breadth);
                let rows =
                    by_rows(question, Extent::Box(size), likeness, group).filter(|_| !frames.is_empty());
                // The two kinds of method cut a space into different pieces, so a piece has to keep to one kind.
                let is_piece = question.piece.count > 1;
                let rows =
                    rows.filter(|rows| rows.breadth < breadth + if is_piece { 0.0 } else { LAST_RESORT });
                for (space, &frame) in (first..).zip(&frames).filter(|_| !is_piece || rows.is_none()) {
                    enter(Technique::Backtracking, Extent::Frame(frame), breadth, space..space + 1);
                    enter(
                        Technique::Learning,
                        Extent::Frame(frame),
                        breadth + SECOND_CHOICE,
                        space..space + 1,
                    );
                }
                rows.inspect(|rows| {
                    enter(rows.technique, rows.extent, rows.breadth, first..first + frames.len())
                });
                frames.len()
            }
            Region::Width(width) => {
                let rows = by_rows(question, Extent::Width(width), likeness, group);
                rows.map(|rows| enter(rows.technique, rows.extent, rows.breadth, first..first + 1))
                    .iter()
                    .len()
            }
            Region::Parent { .. } | Region::Template(_) => {
                // In a template of many generations, as for a catalyst, the later ones mostly follow from the first.
                let is_long =
                    matches!(&question.region, Region::Template(template) if template.generations() > 2);
                let extents: &[_] = match (is_long, question.piece.count) {
                    (false, _) => &[Extent::Given],
                    (true, 1) => &[Extent::Forward, Extent::Given],
                    (true, _) => &[Extent::Forward],
                };
                for &extent in extents {
                    let is_even = wants_all || question.recurrence.is_some() || extent == Extent::Forward;
                    enter(Technique::Learning, extent, 0.0, first..first + 1);
                    enter(
                        Technique::Backtracking,
                        extent,
                        if is_even { 0.0 } else { LAST_RESORT },
                        first..first + 1,
                    );
                }
                1
            }
        };
    }
}

/// The groups, without those that a turn of the whole question takes to an earlier one.
fn distinct(question: &Question, groups: &[Group]) -> Vec<Group> {
    let (&Region::Box(size), Some(Recurrence { shift, .. })) = (&question.region, question.recurrence) else {
        return groups.to_vec();
    };
    let keeps_box = |turn: &&Turn| turn.keeps_axes() && turn.of(size).map(i32::abs) == size;
    let turns =
        Vec::from_iter(question.law.turns.iter().filter(keeps_box).filter(|turn| turn.of(shift) == shift));
    let mut kept = Vec::<Group>::new();
    for group in groups {
        if !turns.iter().any(|&&turn| kept.iter().any(|known| known.turned(turn).kind() == group.kind())) {
            kept.push(group.clone());
        }
    }
    kept
}

/// The short cut that searches a space by rows, if that can be done, and is of use beside a box's other methods.
fn by_rows(question: &Question, extent: Extent, likeness: Likeness, group: &Group) -> Option<Entrant> {
    let recurrence @ Recurrence { period, shift } = question.recurrence?;
    let mut entrant = Entrant {
        technique: Technique::Rows,
        extent,
        likeness,
        group: group.clone(),
        breadth: 0.0,
        spaces: 0..0,
    };
    let bits = entrant.band_bits(question);
    let (looks_ahead, is_straight) =
        (can_look_ahead(question.law.states, recurrence, bits), shift.contains(&0));
    let speed = f64::from(shift[0].abs().max(shift[1].abs())) / f64::from(period);
    // A glide or a slanting mirror ties half of the cells, but only after they have been looked ahead to.
    let freedom = if group.motions.len() > 1 && !group.folds() { 0.65 } else { 1.0 }
        * if is_straight { 1.0 } else { 0.8 };
    entrant.breadth =
        f64::from(bits) * freedom * (1.0 - speed).max(0.4) + if looks_ahead { -1.0 } else { 1.0 };
    (bits > 0 && (matches!(extent, Extent::Width(_)) || (looks_ahead && is_straight))).then_some(entrant)
}

fn short_cuts(question: &Question, recurrence: Recurrence, wants_all: bool) -> Vec<Entrant> {
    let Recurrence { period, shift } = recurrence;
    let is_plain = question.likeness == Likeness::default();
    let along = usize::from(shift[1].abs() >= shift[0].abs());
    let (limit, width) = match question.region {
        Region::Box(size) => (size, size[1 - along]),
        Region::Width(width) if shift.contains(&0) => {
            (if along == 1 { [width, LONGEST_SIDE] } else { [LONGEST_SIDE, width] }, width)
        }
        // What is found in a box may be too wide for a slanting lane, and is then passed over.
        Region::Width(width) => ([width; 2], width),
        _ => return Vec::new(),
    };
    let has_lanes = shift.contains(&0) && can_look_ahead(question.law.states, recurrence, 1);
    let mut entrants = Vec::new();
    for likeness in Likeness::all().filter(|&likeness| is_plain || likeness == question.likeness) {
        for group in distinct(question, &likeness.groups(&question.law, period, shift)) {
            let rows = |extent| by_rows(question, extent, likeness, &group);
            let in_box = |size: Point| {
                // The ship that a longer period needs is also longer, and is seldom found from its side.
                let breadth = Scan::new(size, Some(recurrence), &group).breadth
                    + if has_lanes { 0.25 * f64::from(period - 2) } else { 0.0 };
                Entrant {
                    technique: Technique::Backtracking,
                    extent: Extent::Box(size),
                    likeness,
                    group: group.clone(),
                    breadth,
                    spaces: 0..0,
                }
            };
            let with = |axis: usize, side: i32| {
                std::array::from_fn(|own| if own == axis { side } else { limit[own].min(LONGEST_SIDE) })
            };
            // The shorter side of a box decides most of the work, so the other may as well be longer.
            let nearly_square = |side: i32| {
                let (longer, more) =
                    (usize::from(limit[1] >= limit[0]), if group.motions.len() == 1 { 2 } else { 0 });
                std::array::from_fn(|axis| limit[axis].min(side + if axis == longer { more } else { 0 }))
            };
            // A symmetry uses only every other size.
            let sides =
                |longest: i32| (3..=longest.min(LONGEST_SIDE)).rev().step_by(group.motions.len().min(2));
            let is_endless = matches!(question.region, Region::Width(_));
            if is_endless && (shift != [0, 0] || group.motions.len() == 1) {
                entrants.extend(sides(width).filter_map(|side| rows(Extent::Width(side))));
            }
            if !is_endless && has_lanes {
                entrants.extend(
                    sides(width)
                        .map(|side| with(1 - along, side))
                        .map(|size| rows(Extent::Box(size)).unwrap_or_else(|| in_box(size))),
                );
            }
            if wants_all {
                continue;
            }
            match has_lanes {
                // A ship that is wide and short is best scanned from its side.
                true => entrants
                    .extend(sides(limit[along].min(width * 2 / 3)).map(|side| in_box(with(along, side)))),
                false => {
                    entrants.extend(sides(limit[0].max(limit[1])).map(|side| in_box(nearly_square(side))))
                }
            }
        }
    }
    entrants.dedup_by(|one, other| {
        (one.technique, one.extent, &one.group) == (other.technique, other.extent, &other.group)
    });
    entrants
}
