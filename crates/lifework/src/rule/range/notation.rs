//! The spellings of Larger than Life:
//!
//! ```text
//! R5,C0,M1,S34..58,B34..45,NM    Mirek Wójtowicz's, in which M1 has a cell count itself
//! 5,34,45,34,58                  Kellie Evans's: range, birth and survival, counting the cell itself
//! R5,C2,S33-57,B34-45            HROT, with lists, and never counting the cell itself
//! r5b34t45s34t58                 Catagolue's for Evans's, after g and the states if there are more than two
//! r2b0000c0s0001e0               Catagolue's for HROT, with a bit for each count from 1
//! ```

use std::ops::RangeInclusive;

use super::RangeRule;
use super::shapes::Shape;
use crate::Rule;
use crate::error::quoted;

type Counts = Vec<RangeInclusive<i64>>;

struct Written {
    range: i64,
    states: i64,
    /// The number after M, which HROT lacks.
    middle: Option<i64>,
    birth: Counts,
    survival: Counts,
    shape: String,
}

/// Reads lower-case text without spaces. `None` means another notation.
pub(in crate::rule) fn parse(text: &str) -> Option<Result<Rule, String>> {
    let starts_with_range =
        text.strip_prefix('r').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    let written = match evans(text.split(','), 0).or_else(|| catagolue(text)) {
        None if starts_with_range && text.contains(',') => lettered(&text.to_ascii_uppercase()),
        written => Ok(written?),
    };
    Some(written.and_then(Written::into_rule))
}

fn number(text: &str) -> Option<i64> {
    text.parse::<u32>().ok().map(i64::from)
}

fn evans<'a>(numbers: impl Iterator<Item = &'a str>, states: i64) -> Option<Written> {
    let numbers: Vec<i64> = numbers.map(number).collect::<Option<_>>()?;
    let [range, first_birth, last_birth, first_survival, last_survival] = numbers.try_into().ok()?;
    let (birth, survival) = (vec![first_birth..=last_birth], vec![first_survival..=last_survival]);
    Some(Written { range, states, middle: Some(1), birth, survival, shape: "M".into() })
}

fn catagolue(text: &str) -> Option<Written> {
    let (states, rest) = text.split_once('r')?;
    let states = if states.is_empty() { 0 } else { number(states.strip_prefix('g')?)? };
    let (range, rest) = rest.split_once('b')?;
    let (birth, survival) = rest.split_once('s')?;
    if let Some(((a, b), (c, d))) = birth.split_once('t').zip(survival.split_once('t')) {
        return evans([range, a, b, c, d].into_iter(), states);
    }
    let range = number(range).filter(|&range| range <= 500)?;
    let counts = |digits: &str| {
        let values: Vec<u32> = digits.chars().rev().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        let bits = values.iter().flat_map(|value| (0..4).map(move |bit| value >> bit & 1 == 1));
        let counts = (1..).zip(bits).filter(|&(_, is_set)| is_set).map(|(count, _)| count..=count);
        (values.len() as i64 == range * (range + 1)).then(|| counts.collect::<Counts>())
    };
    // A last z stands for survival with no neighbour.
    let alone = survival.ends_with('z').then_some(0..=0);
    let survival = counts(survival.strip_suffix('z').unwrap_or(survival))?.into_iter().chain(alone).collect();
    Some(Written { range, states, middle: None, birth: counts(birth)?, survival, shape: "M".into() })
}

fn lettered(text: &str) -> Result<Written, String> {
    let (text, shape) = text.split_once(",N").unwrap_or((text, "M"));
    // Each letter, with its items up to the next.
    let mut fields: Vec<(char, Vec<&str>)> = Vec::new();
    for item in text.split(',') {
        match (item.chars().next(), fields.last_mut()) {
            (Some(letter @ 'A'..='Z'), _) => fields.push((letter, vec![&item[1..]])),
            (_, Some((_, items))) => items.push(item),
            _ => {}
        }
    }
    let mut take = |letter: char| Some(fields.remove(fields.iter().position(|field| field.0 == letter)?).1);
    let advice = "write it like R5,C2,S33-57,B34-45 or R5,C0,M1,S34..58,B34..45,NM";
    let single = |items: Vec<&str>| {
        let value = if let [item] = items[..] { number(item) } else { None };
        value.ok_or(format!("R, C and M each take a number; {advice}"))
    };
    let missing = |letter: char| format!("it has no {letter}; {advice}");
    let written = Written {
        range: single(take('R').ok_or(missing('R'))?)?,
        states: single(take('C').ok_or(missing('C'))?)?,
        middle: take('M').map(single).transpose()?,
        survival: list(&take('S').ok_or(missing('S'))?)?,
        birth: list(&take('B').ok_or(missing('B'))?)?,
        shape: shape.into(),
    };
    fields.first().map_or(Ok(written), |(letter, _)| Err(format!("the {letter} is out of place; {advice}")))
}

fn list(items: &[&str]) -> Result<Counts, String> {
    let interval = |item: &&str| {
        let (first, last) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        let counts = number(first).zip(number(last)).map(|(first, last)| first..=last);
        let cause = || format!("{} is not a count, such as 7, or an interval, such as 7-12", quoted(item));
        counts.ok_or_else(cause)
    };
    items.iter().filter(|item| !item.is_empty()).map(interval).collect()
}

/// The intervals in order, with any that touch made one.
fn merged(mut list: Counts) -> Counts {
    list.sort_by_key(|counts| *counts.start());
    list.dedup_by(|next, kept| {
        let touches = *next.start() <= kept.end() + 1;
        if touches {
            *kept = *kept.start()..=*kept.end().max(next.end());
        }
        touches
    });
    list
}

impl Written {
    fn into_rule(mut self) -> Result<Rule, String> {
        let Shape { weights, flips, values, weighs_centre } = Shape::parse(&self.shape, self.range)?;
        if self.states > 256 || self.middle > Some(1) {
            return Err("C must be from 0 to 256, and M must be 0 or 1".into());
        }
        let states = self.states.max(2) as usize;
        let values = values.unwrap_or_else(|| (0..states).map(|state| (state == 1).into()).collect());
        if values.len() != states {
            return Err(format!("it has {states} states, but weights for {}", values.len()));
        }
        let own = if weighs_centre { 0 } else { self.middle.unwrap_or(0) };
        let most = weights.iter().map(|&weight| i64::from(weight.max(0))).sum::<i64>()
            * i64::from(*values.iter().max().unwrap_or(&1));
        let most = most + self.middle.unwrap_or(0);
        for counts in self.birth.iter().chain(&self.survival) {
            let (first, last) = (*counts.start(), *counts.end());
            if first > last {
                return Err(format!("the interval from {first} to {last} runs backwards"));
            }
            if last > most {
                return Err(format!("{last} is more than the greatest count, which is {most}"));
            }
        }
        (self.birth, self.survival) = (merged(self.birth), merged(self.survival));
        // Lists are spelled without M, so a count that only M1 allows, and no cell reaches, would be refused.
        if self.middle == Some(1) && (self.birth.len(), self.survival.len()) != (1, 1) {
            let reachable = |list: &Counts| -> Counts {
                let list = list.iter().filter(|counts| *counts.start() < most);
                list.map(|counts| *counts.start()..=(most - 1).min(*counts.end())).collect()
            };
            self.birth = reachable(&self.birth);
            if weighs_centre {
                self.survival = reachable(&self.survival);
            }
        }
        let survival = self.survival.iter().filter(|counts| *counts.end() >= own);
        let survival = survival.map(|counts| (counts.start() - own).max(0)..=counts.end() - own).collect();
        let rule =
            RangeRule { weights: weights.into(), flips, values, counts: [self.birth.clone(), survival] };
        Ok(rule.into_rule(self.name()))
    }

    /// Golly's spelling, which stays with the first notation where it was used.
    fn name(&self) -> String {
        let Self { range, shape, .. } = self;
        let states = if self.states > 2 { self.states } else { 0 };
        if let (Some(middle), [birth], [survival]) = (self.middle, &self.birth[..], &self.survival[..]) {
            let [birth, survival] =
                [birth, survival].map(|counts| format!("{}..{}", counts.start(), counts.end()));
            return format!("R{range},C{states},M{middle},S{survival},B{birth},N{shape}");
        }
        let own = self.middle.filter(|_| !shape.starts_with('W')).unwrap_or(0);
        let spell = |list: &Counts, less: i64| {
            let items = list.iter().filter(|counts| *counts.end() >= less).map(|counts| {
                match ((counts.start() - less).max(0), counts.end() - less) {
                    (first, last) if first == last => first.to_string(),
                    (first, last) => format!("{first}-{last}"),
                }
            });
            Vec::from_iter(items).join(",")
        };
        let shape = if shape == "M" { String::new() } else { format!(",N{shape}") };
        format!("R{range},C{states},S{},B{}{shape}", spell(&self.survival, own), spell(&self.birth, 0))
    }
}
