//! The verdict on some pictures.

use super::gather::Seen;
use super::numbering::{Numbering, numberings};
use super::pictures::Ending;
use super::{Cause, Diagnosis, Verdict, explain, slips};
use crate::job::Reporter;
use crate::{Hint, Result};

pub(super) fn judge(seen: &Seen, reporter: &mut Reporter) -> Result<Diagnosis> {
    let numberings = numberings(seen, reporter)?;
    let is_whole =
        |way: &&Numbering| way.is_right() && seen.last.as_ref().is_none_or(|last| way.end() == *last);
    // Where the grid recurs, several numberings fit. A series from the start says the most.
    let whole = numberings.iter().filter(is_whole).min_by_key(|way| (way.first.clone(), way.jump.is_some()));
    if let Some(way) = whole {
        return judge_whole(seen, way, reporter);
    }
    let short = numberings.iter().find(|way| way.is_right());
    // A lone picture that is one short of the end is more likely meant as the end than as a beginning.
    let may_be_a_slip =
        seen.pictures.len() == 1 && seen.is_start_given && seen.last.as_ref().is_some_and(|last| *last > 1);
    let is_suspect = |way: &Numbering| short.is_none() || (may_be_a_slip && way.first > 1);
    let wrong = Vec::from_iter(numberings.iter().filter(|way| !way.is_right() && is_suspect(way)));
    // A slip has to give all the pictures that any numbering covers.
    let most = wrong.iter().map(|way| way.count).max();
    for way in wrong.iter().filter(|way| Some(way.count) == most) {
        let found = slips::find(seen, way, reporter)?;
        if found.slips.first().is_some_and(|slip| short.is_none() || slip.cause() == Cause::OffByOne) {
            return explain::wrong(seen, way, &found, reporter);
        }
    }
    match short {
        Some(way) => Ok(judge_short(seen, way)),
        None => explain::wrong(seen, wrong[0], &slips::Found::none(seen, wrong[0]), reporter),
    }
}

/// A diagnosis of pictures that are all right.
fn right_so_far(seen: &Seen, way: &Numbering, verdict: Verdict, remark: &str) -> Diagnosis {
    let (first, end) = (&seen.origin + &way.first, &seen.origin + way.end());
    let shown = match way.jump {
        _ if way.count == 1 => format!("generation {end}"),
        Some(_) => format!("generations {first} and {end}"),
        None => format!("generations {first} to {end}"),
    };
    let manner = if verdict == Verdict::Right { "" } else { " rightly" };
    Diagnosis {
        right_up_to: Some(end),
        is_series: way.count > 1,
        ..Diagnosis::new(verdict, format!("it shows {shown}{manner}{remark}"))
    }
}

fn judge_whole(seen: &Seen, way: &Numbering, reporter: &mut Reporter) -> Result<Diagnosis> {
    let (count, has_end) = (seen.pictures.len(), seen.last.is_some());
    if count == way.count + 1 && seen.is_start_given && seen.ending == Some(Ending::Clean) {
        let longer = Numbering::new(seen, way.first.clone(), None, count, reporter)?;
        if longer.is_right() {
            let remark = format!(", but then goes on to generation {}", &seen.origin + longer.end());
            let (cause, details) = (Some(Cause::OffByOne), format!("{}\n", explain::ONE_TOO_MANY));
            return Ok(Diagnosis { cause, details, ..right_so_far(seen, way, Verdict::Wrong, &remark) });
        }
    }
    // After a series, a broken picture is where the program was stopped. After a lone one, it is too many
    // rows.
    let is_series = way.count > 1 && way.jump.is_none() && way.first <= 1;
    Ok(match &seen.ending {
        _ if count > way.count => right_so_far(seen, way, Verdict::Right, "; what follows is not checked"),
        Some(Ending::CutShort(problem) | Ending::Unreadable(problem)) if has_end && !is_series => {
            right_so_far(seen, way, Verdict::Unreadable, &format!(", but more rows follow: {problem}"))
        }
        Some(Ending::CutShort(_) | Ending::Unreadable(_)) if !has_end => judge_short(seen, way),
        _ if count == 1 && !seen.is_start_given && !has_end => judge_short(seen, way),
        _ if !seen.is_start_given && seen.pictures.iter().all(|picture| picture.population() == 0) => {
            right_so_far(seen, way, Verdict::Incomplete, ", but no cell is ever alive, so nothing was tested")
        }
        None if !has_end => Diagnosis {
            hints: vec![Hint::Generations],
            ..right_so_far(seen, way, Verdict::Right, ", and was read no further")
        },
        _ if slips::other_edges_agree(seen, way, reporter)? => Diagnosis {
            details: explain::EDGES_UNTRIED.into(),
            ..right_so_far(seen, way, Verdict::Right, "")
        },
        _ => right_so_far(seen, way, Verdict::Right, ""),
    })
}

fn judge_short(seen: &Seen, way: &Numbering) -> Diagnosis {
    let incomplete = |remark: String| right_so_far(seen, way, Verdict::Incomplete, &remark);
    match (&seen.ending, &seen.last) {
        (Some(Ending::Unreadable(problem)), _) => {
            right_so_far(seen, way, Verdict::Unreadable, &format!(", but {problem}"))
        }
        (Some(Ending::CutShort(problem)), _) => incomplete(format!(", and then breaks off: {problem}")),
        _ if way.count == 1 && !seen.is_start_given => Diagnosis {
            summary: "it has one picture, which is taken for the start, so nothing could be checked".into(),
            details: "If that is the last generation, give the start and the number of generations.\n\
                      If it is several pictures with nothing between them, give their size.\n"
                .into(),
            hints: vec![Hint::Start, Hint::Generations, Hint::Size(None)],
            ..incomplete(String::new())
        },
        (_, last) => {
            let last = last.clone().unwrap_or_default();
            let hint = "It is one short. With the start, N generations make N + 1 pictures.\n";
            let details = if way.end() + 1 == last { hint.into() } else { String::new() };
            let remark = format!(", but stops before generation {}", &seen.origin + last);
            Diagnosis { details, ..incomplete(remark) }
        }
    }
}
