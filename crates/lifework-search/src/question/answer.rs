//! Running what a method has found on the library's engine, and holding it to the question.
//!
//! Nothing here shares code with the methods, so a fault in one of them cannot become a wrong pattern.

use lifework::{ErrorKind, Pattern, Result, Settings, internal};

use super::{Question, Region, Template};
use crate::space::{Cell, Frame, Group, Mark, Motion, Point, Recurrence, at_origin, dot, minus, plus};

/// A pattern that is not asked to recur gets an apgcode if it does so within this many generations.
const LONGEST_UNASKED: u64 = 64;

/// A pattern that a search has found, and that has been run to check it.
#[derive(Debug, Clone)]
pub struct Solution {
    pattern: Pattern,
    apgcode: Option<String>,
    key: Key,
    pub(crate) cells: Vec<Cell>,
}

impl Solution {
    /// Generation 0. A parent lies where it has to for its child, and a template's top left cell is (0, 0).
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> u64 {
        self.cells.len() as u64
    }

    /// Catagolue's code for the pattern as a whole, if it recurs and its rule is isotropic or hexagonal.
    pub fn apgcode(&self) -> Option<&str> {
        self.apgcode.as_deref()
    }

    /// Bytes that two solutions have alike just if they differ only in place, phase and orientation. By them, what
    /// several [pieces](super::Search::piece) have found can be put together. They may change between releases.
    pub fn key(&self) -> &[u8] {
        &self.key
    }
}

/// What all places and orientations of some cells have in common.
pub(crate) type Key = Box<[u8]>;

/// The cells of a pattern that lies near (0, 0), in reading order.
pub(super) fn cells_of(pattern: &Pattern) -> Result<Vec<Cell>> {
    let near = |line: lifework::Integer| line.to_i64().unwrap_or(0) as i32;
    Ok(pattern.states()?.into_iter().map(|(x, y, state)| ([near(x), near(y)], state)).collect())
}

fn moved(cells: &[Cell], motion: Motion) -> Vec<Cell> {
    let mut cells = Vec::from_iter(cells.iter().map(|&(point, state)| (motion.of(point), state)));
    cells.sort_unstable_by_key(|&([x, y], _)| (y, x));
    cells
}

impl Question {
    pub fn pattern(&self, cells: &[Cell]) -> Result<Pattern> {
        Pattern::from_states(cells.iter().map(|&([x, y], state)| (x, y, state)))?.with_rule(self.rule.clone())
    }

    pub fn key(&self, cells: &[Cell]) -> Key {
        let turned = self
            .law
            .turns
            .iter()
            .map(|&turn| at_origin(cells.iter().map(|&(at, state)| (turn.of(at), state))));
        let bytes = |([x, y], state): Cell| {
            [x as u8, (x >> 8) as u8, (x >> 16) as u8, y as u8, (y >> 8) as u8, (y >> 16) as u8, state]
        };
        turned.min().unwrap_or_default().into_iter().flat_map(bytes).collect()
    }

    /// Runs a pattern, and gives it as a solution with the key of each of its phases, unless it is too large to fit.
    /// It is an error, and a fault of ours, if it does anything else than was asked.
    pub fn judge(&self, cells: &[Cell], most: Option<usize>) -> Result<Option<(Solution, Vec<Key>)>> {
        let period = self.recurrence.map_or(0, |recurrence| recurrence.period as usize);
        let last = match &self.region {
            Region::Parent { generations, .. } => *generations as usize,
            Region::Template(template) => period.max(template.generations() - 1),
            Region::Box(_) | Region::Width(_) => period,
        };
        let history = self.history(cells, last)?;
        let is_in_place = match &self.region {
            Region::Parent { child, margin, .. } => {
                let room =
                    Frame::around(child.iter().map(|&(point, _)| point)).map(|frame| frame.grown(*margin));
                history[last] == *child
                    && cells.iter().all(|&(point, _)| room.and_then(|room| room.index(point)).is_some())
            }
            Region::Template(template) => self.follows(template, &history)?,
            Region::Box(_) | Region::Width(_) => true,
        };
        let is_right = is_in_place
            && (1..=most.unwrap_or(usize::MAX)).contains(&cells.len())
            && self.recurrence.is_none_or(|recurrence| recurs(&history, recurrence))
            && self.groups.iter().any(|group| self.has_symmetry(&history, group));
        if !is_right {
            return Err(self.fault(cells));
        }
        let cells = match self.region {
            Region::Box(_) | Region::Width(_) => self.least_copy(&history[..period]),
            _ => Some(history[0].clone()),
        };
        let Some(cells) = cells else { return Ok(None) };
        let longest = if period > 0 { period as u64 } else { LONGEST_UNASKED };
        let listed = cells.iter().map(|&([x, y], state)| (x.into(), y.into(), state));
        let apgcode = self.namer.as_ref().and_then(|namer| namer.apgcode(listed, longest));
        let pattern = self.pattern(&cells)?.shift(self.origin[0].clone(), self.origin[1].clone());
        let keys = Vec::from_iter(history[..period.max(1)].iter().map(|phase| self.key(phase)));
        let key = keys.iter().min().cloned().unwrap_or_default();
        Ok(Some((Solution { pattern, apgcode, key, cells }, keys)))
    }

    pub fn fault(&self, cells: &[Cell]) -> lifework::Error {
        let message = format!(
            "the search has found a pattern that is no solution, which is a bug in Lifework: {cells:?}"
        );
        internal::error(ErrorKind::Unsupported, message)
    }

    /// Generations 0 to `last`.
    fn history(&self, cells: &[Cell], last: usize) -> Result<Vec<Vec<Cell>>> {
        let (mut world, mut history) =
            (self.pattern(cells)?.world()?, vec![moved(cells, Motion::by([0, 0]))]);
        world.set_settings(Settings::default().threads(1))?;
        for _ in 0..last {
            world.advance(1)?;
            history.push(cells_of(&world.pattern()?)?);
        }
        Ok(history)
    }

    fn follows(&self, template: &Template, history: &[Vec<Cell>]) -> Result<bool> {
        let frame = Frame { corner: [0, 0], size: template.size };
        let period = self.recurrence.map_or(0, |recurrence| recurrence.period as usize);
        let mut inside = history[..template.generations().max(period)].iter().flatten();
        let (mut follows, mut still) =
            (inside.all(|&(point, _)| frame.index(point).is_some()), vec![None; frame.area()]);
        for (generation, marks) in &template.pictures {
            let mut states = vec![0; frame.area()];
            for (index, state) in
                history[*generation].iter().filter_map(|&(at, state)| Some((frame.index(at)?, state)))
            {
                states[index] = state;
            }
            follows &= marks.iter().zip(states).zip(&mut still).all(|((mark, state), still)| match *mark {
                Mark::State(given) => state == given,
                Mark::Still => state == *still.get_or_insert(state),
                Mark::Free => true,
            });
        }
        let still = frame
            .points()
            .zip(still)
            .filter_map(|(point, state)| Some((point, state.filter(|&state| state > 0)?)));
        let still = self.history(&Vec::from_iter(still), 1)?;
        Ok(follows && still[0] == still[1])
    }

    fn has_symmetry(&self, history: &[Vec<Cell>], group: &Group) -> bool {
        let half =
            self.recurrence.filter(|_| group.glides).map_or(0, |recurrence| recurrence.period as usize / 2);
        group.motions[1..].iter().all(|motion| {
            let turned = moved(&history[0], motion.turn.into());
            let shift = minus(history[half].first().map_or([0, 0], |cell| cell.0), turned[0].0);
            let own = Motion { turn: motion.turn, shift };
            moved(&history[0], own) == history[half] && own.near_origin() == motion.near_origin()
        })
    }

    /// Of the phases and orientations that fit, the one with the fewest cells that comes first. So the same is given
    /// whichever of them was found.
    fn least_copy(&self, phases: &[Vec<Cell>]) -> Option<Vec<Cell>> {
        let shift = self.recurrence.map_or([0, 0], |recurrence| recurrence.shift);
        let mut copies = Vec::new();
        for &turn in self.law.turns.iter().filter(|turn| turn.of(shift) == shift) {
            let turned = Vec::from_iter(phases.iter().map(|phase| moved(phase, turn.into())));
            let spans = Vec::from_iter(turned.iter().map(|phase| self.span(phase, shift)));
            for (first, cells) in turned.iter().enumerate() {
                let lap = |time: usize| {
                    if time < first && matches!(self.region, Region::Box(_)) { shift } else { [0, 0] }
                };
                let corners = spans
                    .iter()
                    .enumerate()
                    .flat_map(|(time, span)| span.map(|corner| plus(corner, lap(time))));
                let size = Frame::around(corners)?.size;
                let fits = match self.region {
                    Region::Box([width, height]) => size[0] <= width && size[1] <= height,
                    Region::Width(width) => size[0] <= width * shift[0].abs().max(shift[1].abs()).max(1),
                    _ => true,
                };
                copies.extend(fits.then(|| at_origin(cells.iter().copied())));
            }
        }
        let least = copies.into_iter().min_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
        least.filter(|least| least.len() <= phases[0].len())
    }

    /// The corners of a phase's box; or for a width, of its extent across the path.
    fn span(&self, phase: &[Cell], [dx, dy]: Point) -> [Point; 2] {
        let across = if [dx, dy] == [0, 0] { [1, 0] } else { [dy, -dx] };
        let place = |&(point, _): &Cell| {
            if let Region::Width(_) = self.region { [dot(across, point), 0] } else { point }
        };
        Frame::around(phase.iter().map(place))
            .map_or([[0, 0]; 2], |frame| [frame.corner, plus(frame.corner, plus(frame.size, [-1, -1]))])
    }
}

fn recurs(history: &[Vec<Cell>], Recurrence { period, shift }: Recurrence) -> bool {
    let first = at_origin(history[0].iter().copied());
    let is_first =
        |phase: &Vec<Cell>| phase.len() == first.len() && at_origin(phase.iter().copied()) == first;
    history[period as usize] == moved(&history[0], Motion::by(shift))
        && !history[1..period as usize].iter().any(is_first)
}
