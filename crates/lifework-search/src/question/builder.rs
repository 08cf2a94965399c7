//! Putting a question, and checking that it makes sense.

use lifework::{Error, ErrorKind, Integer, Pattern, Result, Rule, RuleSymmetry, Symmetry, internal};

use super::{Question, Region, Template};
use crate::method::Piece;
use crate::rows::WIDEST;
use crate::space::{Frame, Group, Law, Likeness, Mark, Recurrence, Turn};

/// No side, margin or number of generations may be larger. That is far past what any search could finish.
const LARGEST: u64 = 10_000;
/// The longest period of a search by width.
const LONGEST_BY_WIDTH: i32 = 256;

/// Every centre of a box has to be tried for a hexagonal symmetry, so its sides are kept to this.
const WIDEST_HEXAGON: i32 = 200;

#[derive(Debug, Clone)]
enum Subject {
    Box(u64, u64),
    Width(u64),
    Parent(Box<Pattern>),
    Template(Template),
}

/// What to look for. [`start`](Self::start) or [`first`](Self::first) does the looking.
///
/// ```
/// use lifework_search::Search;
///
/// let glider = Search::in_box(4, 4).period(4).moving(1, 1).first()?.unwrap();
/// assert_eq!(glider.apgcode(), Some("xq4_153"));
/// assert!(Search::in_box(3, 3).period(4).moving(1, 1).first()?.is_none());
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Search {
    subject: Subject,
    rule: Option<Rule>,
    period: Option<u64>,
    shift: Option<[i64; 2]>,
    likeness: Likeness,
    margin: Option<u64>,
    generations: Option<u64>,
    most: Option<u64>,
    wants_smallest: bool,
    wants_all: bool,
    piece: Piece,
}

fn wrong(message: impl Into<String>) -> Error {
    internal::error(ErrorKind::InvalidArgument, message.into())
}

fn within(number: u64, least: u64, noun: &str) -> Result<i32> {
    let is_within = (least..=LARGEST).contains(&number);
    is_within
        .then_some(number as i32)
        .ok_or_else(|| wrong(format!("{noun} has to be from {least} to {LARGEST}, not {number}")))
}

impl Search {
    fn of(subject: Subject) -> Self {
        Self {
            subject,
            rule: None,
            period: None,
            shift: None,
            likeness: Likeness::default(),
            margin: None,
            generations: None,
            most: None,
            wants_smallest: false,
            wants_all: false,
            piece: Piece::WHOLE,
        }
    }

    /// A pattern of some [period](Self::period) whose generations, from 0 to the last before it is back, all lie in
    /// a box. It runs on the plane, so nothing may be born outside.
    pub fn in_box(width: u64, height: u64) -> Self {
        Self::of(Subject::Box(width, height))
    }

    /// A ship of any length that never leaves a lane of this width along its path. A slanting lane is measured along
    /// a row or a column, whichever crosses it sooner.
    pub fn of_width(width: u64) -> Self {
        Self::of(Subject::Width(width))
    }

    /// A pattern that becomes exactly this one, under its rule unless [another](Self::rule) is given.
    pub fn parents_of(child: Pattern) -> Self {
        Self::of(Subject::Parent(child.into()))
    }

    /// A pattern whose generations are as a template shows. One picture with no period is that of a still life.
    pub fn of_template(template: Template) -> Self {
        Self::of(Subject::Template(template))
    }

    /// A two-state or Generations rule on the nearest neighbours, without birth on 0. The default is Life.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// The least number of generations after which the pattern is back. A still life has 1.
    pub fn period(self, period: u64) -> Self {
        Self { period: Some(period), ..self }
    }

    /// How far the pattern moves right and down in a period.
    pub fn moving(self, dx: i64, dy: i64) -> Self {
        Self { shift: Some([dx, dy]), ..self }
    }

    /// A symmetry that the pattern has at least. Its mirrors may lie either way.
    pub fn symmetry(self, symmetry: impl Into<Likeness>) -> Self {
        Self { likeness: symmetry.into(), ..self }
    }

    /// How far a parent may reach past its child's box on each side. The default is 1.
    pub fn margin(self, margin: u64) -> Self {
        Self { margin: Some(margin), ..self }
    }

    /// How many generations a parent takes to become its child. The default is 1.
    pub fn generations(self, generations: u64) -> Self {
        Self { generations: Some(generations), ..self }
    }

    /// The most cells that generation 0 may have, dying ones included.
    pub fn max_population(self, most: u64) -> Self {
        Self { most: Some(most), ..self }
    }

    /// Asks for the fewest cells that generation 0 can have.
    pub fn smallest(self) -> Self {
        Self { wants_smallest: true, ..self }
    }

    /// Asks for every solution, once whatever its place, phase and orientation.
    pub fn all(self) -> Self {
        Self { wants_all: true, ..self }
    }

    /// Keeps to one of `count` pieces of the work, numbered from 0. Between them they have every solution, though
    /// several may have the same. So there is none only if no piece has one.
    pub fn piece(self, index: u64, count: u64) -> Self {
        Self { piece: Piece { index, count }, ..self }
    }

    pub(crate) fn question(&self) -> Result<Question> {
        let own =
            if let Subject::Parent(child) = &self.subject { child.rule().clone() } else { Rule::default() };
        let rule = self.rule.clone().unwrap_or(own).without_marks();
        let law = Law::new(&rule)?;
        self.check_choices()?;
        let (region, origin) = self.region(&rule)?;
        let is_still = matches!(&region, Region::Template(template) if template.generations() == 1);
        let period =
            self.period.or(is_still.then_some(1)).map(|period| within(period, 1, "a period")).transpose()?;
        // A move that is too large to hold is as impossible as any other that is faster than light.
        let shift =
            self.shift.unwrap_or([0, 0]).map(|far| far.clamp(-2 * LARGEST as i64, 2 * LARGEST as i64) as i32);
        let recurrence = period.map(|period| Recurrence { period, shift });
        let mut groups = self.groups(&rule, &law, &region, recurrence)?;
        if self.most == Some(0)
            || recurrence.is_some_and(|Recurrence { period, shift }| law.forbids(shift, period))
        {
            groups.clear();
        }
        if matches!(region, Region::Width(_)) && !groups.is_empty() && period > Some(LONGEST_BY_WIDTH) {
            return Err(wrong(format!(
                "a search by width can have a period of at most {LONGEST_BY_WIDTH}; give a size"
            )));
        }
        let Self { likeness, wants_smallest, wants_all, piece, .. } = *self;
        let (most, namer) =
            (self.most.map(|most| most.min(u32::MAX.into()) as usize), internal::Namer::new(&rule));
        Ok(Question {
            rule,
            law,
            region,
            recurrence,
            likeness,
            groups,
            most,
            wants_smallest,
            wants_all,
            piece,
            origin,
            namer,
        })
    }

    fn check_choices(&self) -> Result<()> {
        let (is_parent, has_period) = (matches!(self.subject, Subject::Parent(_)), self.period.is_some());
        Err(wrong(match self.subject {
            Subject::Box(..) | Subject::Width(_) if !has_period => {
                "give the period to look for; a still life has 1"
            }
            _ if is_parent && (has_period || self.shift.is_some()) => {
                "a parent has no period or move; leave them out"
            }
            _ if !is_parent && self.margin.or(self.generations).is_some() => {
                "a margin and a number of generations are only for a parent; leave them out"
            }
            _ if self.shift.is_some() && !has_period => "a move needs the period in which it is made",
            _ if self.likeness == Likeness::Glide && !has_period => "glide symmetry needs a period",
            _ if self.piece.index >= self.piece.count => {
                "a piece's number has to be less than the count of pieces"
            }
            _ if self.piece.count > u32::MAX.into() => "there cannot be so many pieces",
            _ if self.wants_smallest && self.piece.count > 1 => {
                "no one piece can tell which solution is the smallest; lower a limit on population until no piece has one"
            }
            _ => return Ok(()),
        }))
    }

    fn region(&self, rule: &Rule) -> Result<(Region, [Integer; 2])> {
        let unsuited = |message| internal::error(ErrorKind::InvalidPattern, message);
        let check = |state: u8| match usize::from(state) < rule.states() {
            true => Ok(()),
            false => Err(unsuited(format!(
                "there is a cell in state {state}, which {rule} does not have; give the rule that is meant"
            ))),
        };
        let region = match &self.subject {
            &Subject::Box(width, height) => {
                Region::Box([within(width, 1, "a side")?, within(height, 1, "a side")?])
            }
            &Subject::Width(width) => Region::Width(within(width, 1, "a width")?),
            Subject::Template(template) => {
                let mut marks = template.pictures.iter().flat_map(|(_, marks)| marks);
                marks.try_for_each(
                    |mark| if let Mark::State(state) = *mark { check(state) } else { Ok(()) },
                )?;
                Region::Template(template.clone())
            }
            Subject::Parent(child) => {
                let plain = child.rule().without_marks();
                let child =
                    if plain == *child.rule() { Pattern::clone(child) } else { child.with_rule(plain)? };
                let empty =
                    || unsuited("the pattern is empty, so it has no box for its parent to lie in".into());
                let bounds = child.bounds().ok_or_else(empty)?;
                if *bounds.width().max(bounds.height()) > LARGEST {
                    return Err(unsuited(format!(
                        "the pattern is over {LARGEST} cells across, which is too large to search"
                    )));
                }
                let child = super::answer::cells_of(&child.shift(-bounds.x(), -bounds.y()))?;
                child.iter().try_for_each(|&(_, state)| check(state))?;
                let margin = within(self.margin.unwrap_or(1), 0, "a margin")?;
                let generations = within(self.generations.unwrap_or(1), 1, "the number of generations")?;
                return Ok((
                    Region::Parent { child, margin, generations },
                    [bounds.x().clone(), bounds.y().clone()],
                ));
            }
        };
        Ok((region, Default::default()))
    }

    fn groups(
        &self,
        rule: &Rule,
        law: &Law,
        region: &Region,
        recurrence: Option<Recurrence>,
    ) -> Result<Vec<Group>> {
        let (likeness, Recurrence { period, shift }) =
            (self.likeness, recurrence.unwrap_or(Recurrence { period: 1, shift: [0, 0] }));
        let groups = ways_of(likeness, rule, law, Recurrence { period, shift })?;
        let about = |points: Vec<_>| Vec::from_iter(groups.iter().filter_map(|group| group.about(&points)));
        let is_plain = likeness == Symmetry::C1.into();
        match region {
            Region::Width(_) if shift == [0, 0] && !is_plain => {
                Err(wrong("only a ship can have both a width and a symmetry; give a size"))
            }
            &Region::Width(width)
                if groups.iter().any(|group| width > WIDEST * if group.folds() { 2 } else { 1 }) =>
            {
                Err(wrong(format!(
                    "a width can be at most {WIDEST}, or twice that with a mirror along a row or a column; give a size"
                )))
            }
            Region::Box([width, height])
                if *width.max(height) > WIDEST_HEXAGON && groups.iter().any(Group::is_hexagonal) =>
            {
                Err(wrong(format!("with the symmetry {likeness}, a side can be at most {WIDEST_HEXAGON}")))
            }
            Region::Box(_) | Region::Width(_) => Ok(groups),
            _ if is_plain => Ok(groups),
            // A child has its parent's symmetry, so it shows where the centre is.
            Region::Parent { child, .. } => Ok(about(child.iter().map(|&(point, _)| point).collect())),
            Region::Template(_) if likeness == Likeness::Glide && shift != [0, 0] => {
                Err(wrong("a template cannot say where a ship's glide mirror lies; leave the symmetry out"))
            }
            Region::Template(Template { size, .. }) => {
                let own = about(Frame { corner: [0, 0], size: *size }.points().collect());
                let cause = format!(
                    "a template of {}x{} cells cannot have the symmetry {likeness} about its middle",
                    size[0], size[1]
                );
                (groups.is_empty() || !own.is_empty())
                    .then_some(own)
                    .ok_or_else(|| wrong(cause + "; add a row or a column"))
            }
        }
    }
}

/// The ways in which a pattern can have a symmetry. One that the rule does not keep could be there by chance, in a
/// way that no method looks for, so the question is then refused.
fn ways_of(
    likeness: Likeness,
    rule: &Rule,
    law: &Law,
    Recurrence { period, shift }: Recurrence,
) -> Result<Vec<Group>> {
    let (grid, name) = if law.is_hexagonal {
        (RuleSymmetry::Hexagonal, "hexagonal")
    } else {
        (RuleSymmetry::Isotropic, "square")
    };
    let suits = |own: &Likeness| {
        *own == Likeness::Glide || Symmetry::under(grid).any(|symmetry| *own == symmetry.into())
    };
    let known = Vec::from_iter(Likeness::all().filter(suits));
    if !known.contains(&likeness) {
        let names = Vec::from_iter(known.iter().map(Likeness::to_string)).join(", ");
        return Err(wrong(format!(
            "the {name} grid of {rule} has no symmetry {likeness}; choose from {names}"
        )));
    }
    let (groups, whole) =
        (likeness.groups(law, period, shift), Law { turns: Turn::all(law.is_hexagonal), ..law.clone() });
    match likeness.groups(&whole, period, shift).len() == groups.len() {
        true => Ok(groups),
        false => Err(wrong(format!(
            "{rule} does not keep the symmetry {likeness} in every direction that could have it; leave it out"
        ))),
    }
}
