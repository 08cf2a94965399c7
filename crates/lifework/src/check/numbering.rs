//! Which generations the pictures may be meant to show.
//!
//! A numbering has an opening, a pace and a close. Each is proposed apart from the others, and the cells choose.

use std::rc::Rc;

use super::reading::{Ending, Picture, Reading};
use super::simulation::{Simulation, Truth};
use crate::job::Reporter;
use crate::{Integer, Result};

/// A larger number in a heading is no generation, but a seed or a time.
const LARGEST_HEADING: u64 = 100_000;
/// A picture that has no heading is looked for so many generations on.
pub(super) const FURTHEST_SEARCHED: usize = 2000;
/// So many empty grids may be printed before the start is made.
const MOST_EMPTY_FIRST: usize = 2;
const HEADING_PLACES: usize = 6;

/// One way to number the pictures, and how it fares.
#[derive(Clone)]
pub(super) struct Numbering {
    /// How many empty grids come before the first picture that counts.
    pub skipped: usize,
    first: Integer,
    /// Each picture's distance from the first, in generations.
    pace: Rc<[u64]>,
    /// The generation of the last picture, where that does not keep the pace.
    close: Option<Integer>,
    /// How many pictures from the first on are right, and how many cells of the next are wrong.
    pub right: usize,
    pub distance: usize,
}

impl Numbering {
    pub fn count(&self) -> usize {
        self.pace.len()
    }

    pub fn generation(&self, picture: usize) -> Integer {
        let close = self.close.clone().filter(|_| picture + 1 == self.count());
        close.unwrap_or_else(|| &self.first + self.pace[picture])
    }

    pub fn generations(&self) -> impl Iterator<Item = Integer> {
        (0..self.count()).map(|picture| self.generation(picture))
    }

    pub fn end(&self) -> Integer {
        self.generation(self.count() - 1)
    }

    pub fn is_right(&self) -> bool {
        self.right == self.count()
    }

    /// Whether a picture is the start, or at most a step after the one before.
    pub fn is_single_step(&self, picture: usize) -> bool {
        self.generation(picture)
            <= picture.checked_sub(1).map_or(Integer::ZERO, |last| self.generation(last)) + 1
    }

    /// Compares the pictures with the truth, from the first that is not known to be right.
    fn tested(mut self, pictures: &[Picture], truth: &mut Truth, reporter: &mut Reporter) -> Result<Self> {
        self.distance = 0;
        while self.right < self.count() && self.distance == 0 {
            let truth = truth.at(&self.generation(self.right), reporter)?;
            self.distance = truth.distance(&pictures[self.skipped + self.right].cells);
            self.right += usize::from(self.distance == 0);
        }
        Ok(self)
    }
}

/// What a program was asked to show.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    pub is_start_given: bool,
    pub last: Option<&'a Integer>,
}

impl Asked<'_> {
    /// Whether a numbering is right, and gets as far as it should.
    pub fn is_met_by(self, way: &Numbering) -> bool {
        let reaches = |last: &Integer| match self.is_start_given {
            true => way.end() != last + 1 && way.generations().any(|generation| generation == *last),
            false => way.end() >= *last,
        };
        way.is_right() && self.last.map_or(way.end() > 0, reaches)
    }
}

/// How many empty grids open a series that is not all empty.
pub(super) fn empty_first(pictures: &[Picture]) -> usize {
    let empty = pictures.iter().take_while(|picture| picture.cells.population() == 0).count();
    if empty < pictures.len() && empty <= MOST_EMPTY_FIRST { empty } else { 0 }
}

/// The numbering under which the pictures are right and whole, or else all of them, the likeliest first.
pub(super) fn numberings(
    reading: &Reading,
    asked: Asked,
    truth: &mut Truth,
    reporter: &mut Reporter,
) -> Result<Vec<Numbering>> {
    let (all, empty, mut ways) = (&reading.pictures, empty_first(&reading.pictures), Vec::new());
    for skipped in if asked.is_start_given && empty > 0 { vec![0, empty] } else { vec![empty] } {
        let pictures = &all[skipped..];
        let mut paces = paces(pictures, &reading.closing_numbers);
        let mut has_searched = false;
        while !paces.is_empty() {
            let pace: Rc<[u64]> = paces.remove(0).into();
            for first in openings(reading, pictures, &pace, asked) {
                let way =
                    Numbering { skipped, first, pace: pace.clone(), close: None, right: 0, distance: 0 };
                let plain = way.tested(all, truth, reporter)?;
                let closes = closes(reading, &plain, asked).into_iter().map(Some);
                for close in [None].into_iter().chain(closes) {
                    let right = plain.right.min(plain.count() - 1);
                    let way = Numbering { close, right, ..plain.clone() }.tested(all, truth, reporter)?;
                    if asked.is_met_by(&way) {
                        return Ok(vec![way]);
                    }
                    ways.push(way);
                }
            }
            if paces.is_empty() && !std::mem::replace(&mut has_searched, true) {
                paces.extend(unannounced_pace(pictures, asked, truth, reporter)?);
            }
        }
    }
    // Where nothing is right, distances are chance, and the plainest numbering is the likeliest.
    ways.sort_by_key(|way| {
        (!way.is_right(), std::cmp::Reverse(way.right), if way.right > 0 { way.distance } else { 0 })
    });
    Ok(ways)
}

/// The generations that the first picture may show.
fn openings(reading: &Reading, pictures: &[Picture], pace: &[u64], asked: Asked) -> Vec<Integer> {
    let span = pace[pace.len() - 1];
    let is_broken_off = reading.crash.is_some() || reading.ending != Ending::Clean;
    let mut openings = match asked.last {
        _ if !asked.is_start_given => return vec![Integer::ZERO],
        // A lone picture is meant as the last, however far it is from that.
        Some(last) if pictures.len() == 1 && !is_broken_off => return vec![last.clone()],
        Some(last) if pictures.len() == 1 => vec![last.clone(), Integer::ZERO, 1.into()],
        last => [Integer::ZERO, 1.into()].into_iter().chain(last.map(|last| last - span)).collect(),
    };
    openings.extend(pace.get(1).map(|&step| step.into()));
    openings
        .extend(pictures[0].numbers.iter().filter(|&&number| number <= LARGEST_HEADING).map(|&n| n.into()));
    openings.retain(|first| *first >= 0 && asked.last.is_none_or(|last| first <= last));
    distinct(openings)
}

/// The generations that the last picture may show, if it stands apart as the result.
fn closes(reading: &Reading, plain: &Numbering, asked: Asked) -> Vec<Integer> {
    let Some(before) = plain.count().checked_sub(2).map(|picture| plain.generation(picture)) else {
        return Vec::new();
    };
    let mut closes = Vec::from_iter(asked.last.cloned());
    if plain.right + 1 >= plain.count() {
        let numbers =
            reading.pictures[reading.pictures.len() - 1].numbers.iter().chain(&reading.closing_numbers);
        closes.extend(numbers.filter(|&&number| number <= LARGEST_HEADING).map(|&number| number.into()));
        closes.retain(|close| *close > before);
        closes.extend((before > 0 || asked.last == Some(&before)).then(|| before.clone()));
    }
    closes.retain(|close| *close >= before && *close != plain.end());
    // A first and a last picture are proposed whatever they show, so that a slip can be fitted to them.
    distinct(if plain.right + 1 >= plain.count() || plain.count() == 2 { closes } else { Vec::new() })
}

/// The ways in which the generations may go up from one picture to the next.
fn paces(pictures: &[Picture], closing_numbers: &[u64]) -> Vec<Vec<u64>> {
    let count = pictures.len();
    let mut paces = vec![Vec::from_iter(0..count as u64)];
    let is_repeat = |picture: usize| pictures[picture].cells == pictures[picture - 1].cells;
    // The start may be shown once by itself, and once more as the first of the series.
    let openings = if count > 2 && is_repeat(1) { &[false, true][..] } else { &[false] };
    for &is_start_twice in openings {
        let steps = |may_repeat: bool| {
            let (mut generation, mut has_repeated) = (0, false);
            let later = (1..count).map(move |picture| {
                let is_opening = is_start_twice && picture == 1;
                has_repeated = may_repeat && !is_opening && !has_repeated && is_repeat(picture);
                generation += u64::from(!is_opening && !has_repeated);
                generation
            });
            Vec::from_iter([0].into_iter().chain(later))
        };
        paces.push(steps(false));
        // Old and new grids may be printed at each step.
        paces.extend((count > 2 && !counts_by_ones(pictures)).then(|| steps(true)));
    }
    let above = Vec::from_iter(pictures.iter().map(|picture| &picture.numbers[..]));
    let below = Vec::from_iter(above[1..].iter().copied().chain([closing_numbers]));
    for (headings, place) in
        [above, below].iter().flat_map(|all| (0..HEADING_PLACES).map(move |at| (all, at)))
    {
        let from_end = |numbers: &[u64]| numbers.iter().rev().nth(place).copied();
        paces.extend(announced_paces(headings.iter().map(|numbers| from_end(numbers)).collect()));
        paces.extend(announced_paces(headings.iter().map(|numbers| numbers.get(place).copied()).collect()));
    }
    distinct(paces)
}

/// The paces that one number of each heading gives. The first and the last picture may lack theirs.
fn announced_paces(mut numbers: Vec<Option<u64>>) -> Vec<Vec<u64>> {
    if let [.., before, last @ None] = &mut numbers[..] {
        *last = *before;
    }
    // A title's numbers stand before the first picture too, so its own may be none of them.
    let firsts = numbers[0].into_iter().chain([0]);
    let pace_from = |first: u64| {
        let later = numbers[1..]
            .iter()
            .map(|number| (*number)?.checked_sub(first).filter(|&far| far <= LARGEST_HEADING));
        let pace: Vec<u64> = [Some(0)].into_iter().chain(later).collect::<Option<_>>()?;
        // A number that stands still, such as the grid's size, would excuse a program that does.
        let moves = pace.windows(4).all(|four| four[0] < four[3]) && pace.last() > Some(&0);
        (pace.is_sorted() && moves).then_some(pace)
    };
    firsts.filter_map(pace_from).collect()
}

/// Whether the headings say that each picture is one generation after the last.
fn counts_by_ones(pictures: &[Picture]) -> bool {
    let inner = &pictures[usize::from(pictures.len() > 3)..pictures.len() - usize::from(pictures.len() > 3)];
    let goes_up = |place: usize| {
        let number = |picture: &Picture| picture.numbers.iter().rev().nth(place).copied();
        inner
            .windows(2)
            .all(|pair| number(&pair[1]).is_some_and(|next| number(&pair[0]) == next.checked_sub(1)))
    };
    (0..HEADING_PLACES).any(goes_up)
}

/// The pace of a program that leaves generations out without saying so.
///
/// Every second generation is not accepted, since that is what a program shows that steps twice by mistake.
fn unannounced_pace(
    pictures: &[Picture],
    asked: Asked,
    truth: &Truth,
    reporter: &mut Reporter,
) -> Result<Option<Vec<u64>>> {
    let [first, second, rest @ ..] = pictures else { return Ok(None) };
    let is_open = !(counts_by_ones(pictures) || (rest.is_empty() && asked.last.is_some()));
    if !is_open || second.cells.population() == 0 || first.cells.size() != truth.start().size() {
        return Ok(None);
    }
    let furthest = if rest.is_empty() { FURTHEST_SEARCHED } else { FURTHEST_SEARCHED / 10 };
    let age = Simulation::new(&first.cells, &truth.task).age_of(&second.cells, furthest, reporter)?;
    Ok(age
        .filter(|&age| age > 2)
        .map(|age| (0..pictures.len()).map(|picture| (picture * age) as u64).collect()))
}

fn distinct<T: PartialEq>(values: Vec<T>) -> Vec<T> {
    let mut kept = Vec::new();
    for value in values {
        kept.extend((!kept.contains(&value)).then_some(value));
    }
    kept
}
