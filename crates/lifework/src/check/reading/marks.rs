//! The text that a program prints for a dead cell, for a live one, and between two.
//!
//! No list of marks is needed. From one live cell to the next, a row holds the live cell's text and then the
//! dead cell's some number of times. So the commonest stretches between two uses of a character give both texts,
//! whether they are `O` and a space, `[X]` and `[ ]`, or `True, ` and `False, `.

use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::screen::Line;
use crate::format::is_live_mark;

/// So many lines at each end of an output, and characters of each, are studied.
const SAMPLE: (usize, usize) = (150, 1000);
const COMMON_CHARACTERS: usize = 10;
const COMMON_STRETCHES: usize = 5;
const LONGEST_STRETCH: usize = 48;
const MOST_PROPOSED: usize = 8;
/// The mark of a state that the output never shows.
const UNSEEN: &str = "\u{10ffff}";

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Marks {
    pub dead: String,
    pub live: String,
    pub between: String,
}

/// The longest stretch of a line that is all cells.
pub(super) struct Run {
    pub bytes: Range<usize>,
    pub cells: Vec<bool>,
}

impl Run {
    pub fn is_mixed(&self) -> bool {
        self.cells.contains(&true) && self.cells.contains(&false)
    }
}

impl Marks {
    fn new(dead: &str, live: &str, between: &str) -> Self {
        Self { dead: dead.into(), live: live.into(), between: between.into() }
    }

    /// The marks of two cells' whole texts. What the texts share at their ends stands between cells.
    fn of_cells(dead: &str, live: &str) -> Self {
        let start = shared(dead.chars(), live.chars());
        let end = shared(dead[start..].chars().rev(), live[start..].chars().rev());
        let between = dead[dead.len() - end..].to_owned() + &dead[..start];
        Self::new(&dead[start..dead.len() - end], &live[start..live.len() - end], &between)
    }

    /// Whether dead cells leave no trace, so that a row may end early and an empty line may be a row.
    pub fn is_blank(&self) -> bool {
        self.dead.trim().is_empty() && self.between.trim().is_empty()
    }

    fn is_sound(&self) -> bool {
        let is_visible = !self.alphabet().any(char::is_control) && !self.live.trim().is_empty();
        // Cells that are found by their place have to be equally wide, as an emoji and two spaces are.
        let is_even =
            !self.is_blank() || !self.live.is_ascii() || self.live.len() == self.dead.chars().count();
        is_visible && is_even && !self.dead.is_empty() && self.dead != self.live
    }

    pub fn alphabet(&self) -> impl Iterator<Item = char> {
        self.dead.chars().chain(self.live.chars()).chain(self.between.chars())
    }

    /// The ways round in which these two marks may be meant, the likelier first.
    fn both_ways(self) -> Vec<Self> {
        let swapped = Self::new(&self.live, &self.dead, &self.between);
        let looks_alive = |marks: &Self| marks.live.starts_with(is_live_mark) && !marks.dead.starts_with('O');
        match deadness(&self.dead).cmp(&deadness(&self.live)) {
            std::cmp::Ordering::Greater => vec![self],
            std::cmp::Ordering::Less => vec![swapped],
            _ if looks_alive(&self) || self.live == UNSEEN => vec![self, swapped],
            _ => vec![swapped, self],
        }
    }

    pub fn run(&self, line: &str) -> Run {
        let (mut best, mut at) = (Run { bytes: line.len()..line.len(), cells: Vec::new() }, 0);
        let is_blank = self.is_blank();
        let worth = |run: &Run| (is_blank && run.cells.contains(&true), run.cells.len());
        while let Some(symbol) = line[at..].chars().next() {
            let Some(run) = self.run_through(line, at) else {
                at += symbol.len_utf8();
                continue;
            };
            at = run.bytes.end;
            if worth(&run) > worth(&best) {
                best = run;
            }
        }
        best
    }

    /// The run that has a cell at the byte `at`. It reaches back over blanks, which fit at any offset.
    fn run_through(&self, line: &str, at: usize) -> Option<Run> {
        let (text, between) = (line.as_bytes(), self.between.as_bytes());
        let marks = [(self.live.as_bytes(), true), (self.dead.as_bytes(), false)];
        let cell_at = |at: usize| marks.into_iter().find(|(mark, _)| starts_with(&text[at..], mark));
        let (mark, is_alive) = cell_at(at)?;
        // The 0 of a row number such as 10 is no cell.
        if !between.is_empty()
            && mark[0].is_ascii_digit()
            && text[..at].last().is_some_and(u8::is_ascii_digit)
        {
            return None;
        }
        let (mut bytes, mut cells) = (at..at + mark.len(), Vec::new());
        while is_alive
            && let Some(rest) = text[..bytes.start].strip_suffix(between)
            && let Some(rest) = rest.strip_suffix(self.dead.as_bytes())
        {
            bytes.start = rest.len();
            cells.push(false);
        }
        cells.push(is_alive);
        while starts_with(&text[bytes.end..], between)
            && let Some((mark, is_alive)) = cell_at(bytes.end + between.len())
        {
            bytes.end += between.len() + mark.len();
            cells.push(is_alive);
        }
        Some(Run { bytes, cells })
    }

    /// The characters in the lines that are rows, and in those among them that have cells of both states.
    fn coverage(&self, sample: &[&str]) -> (usize, usize) {
        /// A row's number and borders take no more characters than this.
        const MOST_BESIDE: usize = 8;
        let (mut all, mut mixed) = (0, 0);
        for line in sample {
            let run = self.run(line);
            let beside = [&line[..run.bytes.start], &line[run.bytes.end..]].map(str::trim);
            let is_words = |text: &&str| {
                text.contains(|symbol: char| {
                    symbol.is_alphabetic() && !self.alphabet().any(|own| own == symbol)
                })
            };
            let marks: usize =
                beside.iter().filter(|text| !is_words(text)).map(|text| text.chars().count()).sum();
            let is_stray = self.is_blank() && !run.cells.contains(&true) && beside != ["", ""];
            if run.cells.len() > 1
                && 5 * run.bytes.len() >= 2 * line.len()
                && marks <= MOST_BESIDE
                && !is_stray
            {
                all += line.chars().count();
                mixed += if run.is_mixed() { line.chars().count() } else { 0 };
            }
        }
        (all, mixed)
    }
}

/// A mark is a byte or two, for which a call of `memcmp` would take most of the time of reading.
fn starts_with(text: &[u8], mark: &[u8]) -> bool {
    text.len() >= mark.len() && mark.iter().zip(text).all(|(one, other)| one == other)
}

/// How surely a mark means a dead cell. Of two that are equal in this, either may be the live one.
fn deadness(mark: &str) -> i8 {
    match mark.trim().to_lowercase().as_str() {
        "" => 3,
        mark if mark.chars().all(|symbol| ".·_-".contains(symbol)) => 2,
        "0" | "00" | "f" | "fals" | "false" | "dead" => 1,
        "1" | "t" | "tru" | "true" | "alive" => -1,
        _ => 0,
    }
}

/// The bytes for which two texts agree.
fn shared(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(symbol, _)| symbol.len_utf8()).sum()
}

/// The values in order of how often they come, the commonest first.
pub(super) fn by_frequency<T: Hash + Ord>(values: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = FxHashMap::default();
    values.into_iter().for_each(|value| *counts.entry(value).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by(|(one, first), (other, second)| (second, one).cmp(&(first, other)));
    counts
}

/// The marks that the lines may be drawn with, each with the characters that it reads, the most first.
pub(super) fn propose(lines: &[Line]) -> Vec<(Marks, usize)> {
    let lines = Vec::from_iter(lines.iter().map(|line| line.text.as_str()).filter(|text| !text.is_empty()));
    let is_sampled = |&(index, _): &(usize, &&str)| index < SAMPLE.0 || index + SAMPLE.0 >= lines.len();
    let sample = lines.iter().enumerate().filter(is_sampled);
    let sample = Vec::from_iter(sample.map(|(_, text)| &text[..text.floor_char_boundary(SAMPLE.1)]));
    let common = by_frequency(sample.iter().flat_map(|line| line.chars()));
    let common = Vec::from_iter(common.into_iter().take(COMMON_CHARACTERS).map(|(symbol, _)| symbol));

    let mut found = vec![Marks::new(" ", "O", "")];
    for &symbol in &common {
        found.extend(of_stretches(&sample, symbol));
    }
    // A picture with few live cells has too few stretches.
    for (place, one) in common.iter().enumerate().take(2) {
        for (other, between) in common.iter().skip(place + 1).flat_map(|other| [(other, ""), (other, " ")]) {
            found.push(Marks::new(&one.to_string(), &other.to_string(), between));
        }
    }
    let mut found = Vec::from_iter(found.into_iter().filter_map(|marks| marks.both_ways().into_iter().min()));
    found.sort();
    found.dedup();
    let ways = found.into_iter().map(Marks::both_ways).filter(|ways| ways[0].is_sound());
    let rated = Vec::from_iter(ways.map(|ways| (ways[0].coverage(&sample), ways)));
    // Among few live cells, every second cell can be taken for what parts the others. Dense rows then do not fit.
    let is_outdone = |((_, mixed), ways): &((usize, usize), Vec<Marks>)| {
        let is_made_of =
            |other: &Marks| ways[0].alphabet().all(|symbol| other.alphabet().any(|own| own == symbol));
        rated.iter().any(|((_, more), others)| 10 * mixed < 9 * more && is_made_of(&others[0]))
    };
    let kept = rated.iter().filter(|rated| !is_outdone(rated)).map(|((all, _), ways)| (*all, ways.clone()));
    let mut rated =
        Vec::from_iter(kept.filter(|(all, ways)| *all > 0 || ways[0] == Marks::new(" ", "O", "")));
    // Of marks that read as much, the longer are less likely to do so by chance.
    rated.sort_by_key(|(coverage, ways)| {
        let has_live = sample.iter().any(|line| line.contains(&ways[0].live));
        Reverse((
            *coverage,
            has_live,
            ways[0].alphabet().count() * usize::from(has_live),
            ways[0].live == "O",
        ))
    });
    let rated =
        rated.into_iter().flat_map(|(coverage, ways)| ways.into_iter().map(move |way| (way, coverage)));
    rated.take(MOST_PROPOSED).collect()
}

/// The marks that would give the commonest stretches from one use of a character to the next.
fn of_stretches(sample: &[&str], symbol: char) -> Vec<Marks> {
    let stretches = sample.iter().flat_map(|line| {
        let places = line.match_indices(symbol).map(|(place, _)| place);
        places.clone().zip(places.skip(1)).map(|(from, to)| &line[from..to])
    });
    let stretches = by_frequency(stretches.filter(|stretch| stretch.len() <= LONGEST_STRETCH));
    let stretches = Vec::from_iter(stretches.into_iter().take(COMMON_STRETCHES).map(|(stretch, _)| stretch));
    let mut found = Vec::new();
    if let Some((mark, between)) = stretches.first().map(|stretch| stretch.split_at(symbol.len_utf8()))
        && !between.contains(char::is_alphanumeric)
        && (deadness(mark) > 0 || is_live_mark(symbol))
    {
        let (dead, live) = if deadness(mark) > 0 { (mark, UNSEEN) } else { (" ", mark) };
        found.push(Marks::new(dead, live, between));
    }
    for (short, long) in stretches.iter().flat_map(|short| stretches.iter().map(move |long| (short, long))) {
        let (head, tail) = short.split_at(shared(short.chars(), long.chars()));
        let Some(other) = long[head.len()..].strip_suffix(tail).filter(|other| !other.is_empty()) else {
            continue;
        };
        let (cell, unit) = (tail.to_owned() + head, repeated_unit(other));
        // A doubled mark looks like two cells, and several dead cells look like one.
        for cell in (1..=if cell.chars().count() == 1 { 3 } else { 1 }).map(|times| cell.repeat(times)) {
            let as_wide = unit.repeat((cell.chars().count() / unit.chars().count()).max(1));
            found.extend([other, &as_wide].map(|other| Marks::of_cells(other, &cell)));
        }
    }
    found
}

/// The shortest text that `text` is a repetition of.
fn repeated_unit(text: &str) -> &str {
    let units = text.char_indices().skip(1).map(|(end, _)| &text[..end]);
    units.into_iter().find(|unit| unit.repeat(text.len() / unit.len()) == text).unwrap_or(text)
}
