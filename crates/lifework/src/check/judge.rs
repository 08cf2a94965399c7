//! The verdict on an output's pictures.

use super::choice::{Seen, Start};
use super::explain::{self, Mismatch};
use super::model::{Effort, Evidence, Fit, ONE_TOO_MANY, fit};
use super::numbering::{Asked, Numbering};
use super::reading::Ending;
use super::{Cause, Diagnosis, Verdict};
use crate::job::Reporter;
use crate::{Hint, Integer, Result};

/// So many pictures past the first wrong one tell one slip from another.
const PICTURES_PAST_A_FAULT: usize = 12;
/// A series that breaks off after so many right generations was stopped, and did not crash.
const ENOUGH_TO_BE_STOPPED: u64 = 10;
const NUMBERINGS_FITTED: usize = 3;

const EDGES_UNTRIED: &str = "So far, dead and joined edges give the same pictures, on some sides or all, \
    so your edges are untested.\n\
    Check a later generation too, or a start with live cells at the edge.\n";

pub(super) struct Judge<'a> {
    asked: Asked<'a>,
    origin: Integer,
    /// Whether the output goes on, but was read no further.
    is_cut: bool,
}

impl<'a> Judge<'a> {
    pub fn new(start: &Start, last: Option<&'a Integer>, is_cut: bool) -> Self {
        let origin = if let Start::Given { origin, .. } = start { Some(origin.clone()) } else { None };
        Self {
            asked: Asked { is_start_given: origin.is_some(), last },
            origin: origin.unwrap_or_default(),
            is_cut,
        }
    }

    /// Whether a reading is right and whole.
    pub fn accepts(&self, seen: &Seen) -> bool {
        self.asked.is_met_by(seen.way()) && !matches!(seen.reading.ending, Ending::Trouble(_))
    }

    /// Whether more of a stream could not change the verdict on this reading of it.
    pub fn has_enough(&self, seen: &Seen) -> bool {
        let way = seen.way();
        match self.asked.last {
            _ if !way.is_right() => way.count() > way.right + PICTURES_PAST_A_FAULT / 2,
            // One picture too many is a slip, and more are a program that has no last generation.
            Some(last) => way.end() > last + 1 && way.count() > 2,
            None => false,
        }
    }

    /// `readings` are equally good, and the first has the fewest wrong cells.
    pub fn judge(&self, mut readings: Vec<Seen>, reporter: &mut Reporter) -> Result<Diagnosis> {
        if readings[0].way().is_right() {
            return self.judge_right_cells(&readings[0], reporter);
        }
        if let Some(found) = self.judge_unnumbered(&readings[0], reporter)? {
            return Ok(found);
        }
        let (diagnosis, is_definite) = self.explain(&mut readings, reporter)?;
        // Pictures that were right for some steps, or that a slip gives, show that they are read rightly. But a
        // cursor can at any time be moved in a way that is not followed.
        Ok(
            match readings[0]
                .reading
                .doubt
                .as_ref()
                .filter(|_| !is_definite && (readings[0].way().right < 3 || readings[0].reading.is_addressed))
            {
                Some(doubt) => in_doubt(doubt),
                None => diagnosis,
            },
        )
    }

    /// The verdict on a lone picture that is right for some generation, where none was asked for.
    fn judge_unnumbered(&self, seen: &Seen, reporter: &mut Reporter) -> Result<Option<Diagnosis>> {
        if self.asked.last.is_some() || seen.way().count() > 1 {
            return Ok(None);
        }
        let generation =
            explain::true_age(&seen.truth, seen.last_picture(), reporter)?.map(|age| &self.origin + age);
        Ok(generation.map(|generation| {
            let summary =
                format!("it shows generation {generation} rightly, but which was wanted is not known");
            let hints = vec![Hint::Generations];
            Diagnosis { right_up_to: Some(generation), hints, ..Diagnosis::new(Verdict::Incomplete, summary) }
        }))
    }

    /// A wrong verdict, and whether its slips are such as no misreading would give.
    fn explain(&self, readings: &mut [Seen], reporter: &mut Reporter) -> Result<(Diagnosis, bool)> {
        let mut unexplained = None;
        for (effort, most) in [(Effort::UsualSlips, readings.len()), (Effort::Full, 2)] {
            for seen in readings.iter_mut().take(most) {
                for way in Self::worth_fitting(seen, effort) {
                    let evidence = self.evidence(seen, &way)?;
                    let found = if Self::is_telling(seen, &way) {
                        fit(&evidence, effort, reporter)?
                    } else {
                        Fit::default()
                    };
                    if !found.slips.is_empty() {
                        return Ok((
                            self.wrong(seen, &way, (&found, &evidence), reporter)?,
                            found.is_definite(),
                        ));
                    }
                    if effort == Effort::Full && unexplained.is_none() {
                        unexplained = Some(self.wrong(seen, &way, (&found, &evidence), reporter)?);
                    }
                }
            }
        }
        Ok((unexplained.expect("a reading has a numbering"), false))
    }

    /// The likeliest numberings. One that is right for longer by chance must not hide the plain one.
    fn worth_fitting(seen: &Seen, effort: Effort) -> Vec<Numbering> {
        let is_plain =
            |way: &&Numbering| way.generations().zip(0u64..).all(|(generation, place)| generation == place);
        let plain = seen.ways.iter().find(is_plain);
        let ends = seen
            .ways
            .iter()
            .filter(|way| way.count() == 2 && way.generation(0) == 0)
            .max_by_key(|way| way.end());
        let likeliest = seen.ways.iter().take(if effort == Effort::Full { 1 } else { NUMBERINGS_FITTED });
        let mut ways = Vec::<Numbering>::new();
        for way in ends.into_iter().chain(likeliest).chain(plain) {
            let is_new = !ways.iter().any(|known| known.generations().eq(way.generations()));
            ways.extend(is_new.then(|| way.clone()));
        }
        ways
    }

    /// Whether the pictures could tell slips apart. Long after the start, many slips leave an empty grid.
    fn is_telling(seen: &Seen, way: &Numbering) -> bool {
        way.is_single_step(way.right) || seen.picture(way, way.right).population() > 0
    }

    fn evidence(&self, seen: &Seen, way: &Numbering) -> Result<Evidence> {
        let is_lone = self.asked.is_start_given && way.count() == 1;
        let mut evidence = Evidence::new(&seen.truth.task, self.asked.is_start_given, is_lone)?;
        let pictures =
            way.generations().enumerate().map(|(place, generation)| (generation, seen.picture(way, place)));
        evidence.add(seen.truth.start(), pictures.take(way.right + 1 + PICTURES_PAST_A_FAULT));
        Ok(evidence)
    }

    fn wrong(
        &self,
        seen: &mut Seen,
        way: &Numbering,
        found: (&Fit, &Evidence),
        reporter: &mut Reporter,
    ) -> Result<Diagnosis> {
        let (theirs, age) = (seen.picture(way, way.right).clone(), way.generation(way.right));
        let mismatch = Mismatch {
            is_single_step: way.is_single_step(way.right),
            is_repeat: way.right > 0 && way.generation(way.right - 1) == age,
            is_after_right_one: way.right > 0,
            has_last: self.asked.last.is_some(),
            ..Mismatch::new(theirs, age, self.origin.clone(), &mut seen.truth, reporter)?
        };
        let right_up_to = way.right.checked_sub(1).map(|picture| &self.origin + way.generation(picture));
        Ok(Diagnosis { right_up_to, ..explain::wrong(mismatch, found, reporter)? })
    }

    /// A diagnosis of pictures that are all right.
    fn right_so_far(&self, way: &Numbering, verdict: Verdict, remark: &str) -> Diagnosis {
        let reached = self.asked.last.filter(|&last| verdict == Verdict::Right && *last < way.end());
        let (first, end) =
            (&self.origin + way.generation(0), &self.origin + reached.cloned().unwrap_or(way.end()));
        let shown = match way.count() {
            _ if first == end => format!("generation {end}"),
            2 if !way.is_single_step(1) => format!("generations {first} and {end}"),
            count if (1..count).all(|picture| way.is_single_step(picture)) => {
                format!("generations {first} to {end}")
            }
            _ => format!("some generations from {first} to {end}"),
        };
        let manner = if verdict == Verdict::Right { "" } else { " rightly" };
        Diagnosis {
            right_up_to: Some(end),
            is_series: way.count() > 1,
            ..Diagnosis::new(verdict, format!("it shows {shown}{manner}{remark}"))
        }
    }

    fn judge_right_cells(&self, seen: &Seen, reporter: &mut Reporter) -> Result<Diagnosis> {
        let (reading, Asked { is_start_given, last }) = (&seen.reading, self.asked);
        let is_one_too_many =
            |way: &&Numbering| way.is_right() && last.is_some_and(|last| way.end() == last + 1);
        let too_many = seen.ways.iter().find(is_one_too_many).filter(|_| is_start_given && !self.is_cut);
        let (way, is_met) = (too_many.unwrap_or(seen.way()), self.asked.is_met_by(seen.way()));
        let verdict = |verdict, remark: &str| self.right_so_far(way, verdict, remark);
        let was_stopped = last.is_some() || way.end() >= ENOUGH_TO_BE_STOPPED;
        Ok(match (&reading.ending, &reading.crash) {
            (Ending::Trouble(problem), _) => verdict(Verdict::Unreadable, &format!(", but then {problem}")),
            (_, Some(crash)) => {
                verdict(Verdict::Incomplete, &format!(", and then crashes: {}", crate::error::quoted(crash)))
            }
            (Ending::CutShort(problem), _) if !(is_met && (was_stopped || self.is_cut)) => {
                verdict(Verdict::Incomplete, &format!(", and then breaks off: {problem}"))
            }
            _ if too_many.is_some() => Diagnosis {
                details: format!("{ONE_TOO_MANY}\n"),
                right_up_to: last.map(|last| &self.origin + last),
                ..verdict(Verdict::Wrong, ", which is one generation too many").caused_by(Cause::OffByOne)
            },
            _ if !is_met => self.judge_short(way),
            _ if !is_start_given
                && reading.pictures.iter().all(|picture| picture.cells.population() == 0) =>
            {
                verdict(Verdict::Incomplete, ", but no cell is ever alive, so nothing was tested")
            }
            _ if self.is_cut && last.is_none() => Diagnosis {
                hints: vec![Hint::Generations],
                ..verdict(Verdict::Right, ", and was read no further")
            },
            _ if self.evidence(seen, way)?.leaves_edges_untested(reporter)? => Diagnosis {
                details: EDGES_UNTRIED.into(),
                leaves_edges_untested: true,
                ..verdict(Verdict::Right, "")
            },
            _ => verdict(Verdict::Right, ""),
        })
    }

    fn judge_short(&self, way: &Numbering) -> Diagnosis {
        let incomplete = |remark: &str| self.right_so_far(way, Verdict::Incomplete, remark);
        match self.asked.last {
            _ if way.count() == 1 && !self.asked.is_start_given => Diagnosis {
                summary: "it has one picture, which is taken for the start, so nothing could be checked"
                    .into(),
                details: "If that is the last generation, give the start and the number of generations.\n\
                          If it is several pictures with nothing between them, give their size.\n"
                    .into(),
                hints: vec![Hint::Start, Hint::Generations, Hint::Size(None)],
                ..incomplete("")
            },
            None => Diagnosis { hints: vec![Hint::Generations], ..incomplete(", but no later one") },
            Some(last) if way.end() > *last => {
                incomplete(&format!(", but not generation {}", &self.origin + last))
            }
            Some(last) => {
                let hint = "It is one short. With the start, N generations make N + 1 pictures.\n";
                let details = if way.end() + 1 == *last { hint.into() } else { String::new() };
                Diagnosis {
                    details,
                    ..incomplete(&format!(", but stops before generation {}", &self.origin + last))
                }
            }
        }
    }
}

/// The verdict on wrong cells that no slip explains, under a layout that is in doubt.
pub(super) fn in_doubt(doubt: &str) -> Diagnosis {
    Diagnosis::new(Verdict::Unreadable, format!("its cells seem wrong, but may be misread: {doubt}"))
}
