//! Rules that list the conditions for birth and for survival: `B3/S23`, `B2-a/S12`, `B2/S34H`.

use std::collections::BTreeSet;

use super::{CENTRE, EIGHT, FOUR, NEIGHBOURHOODS, Neighbourhood, Rule, SIX, Table, hensel};

/// Each shape of neighbourhood, with the letter that follows a rule on it.
const SHAPES: [(&str, Neighbourhood); 3] = [("H", SIX), ("V", FOUR), ("", EIGHT)];

/// For each number of neighbours that gives life, the letters of the arrangements that do.
#[derive(Default)]
struct Conditions([Option<BTreeSet<char>>; 9]);

/// The canonical name and the table, from lower-case text without spaces. `None` means another notation.
pub(super) fn parse(text: &str) -> Option<Result<(String, Table), String>> {
    let (text, suffix, shape) = SHAPES
        .iter()
        .find_map(|&(suffix, shape)| Some((text.strip_suffix(&suffix.to_lowercase())?, suffix, shape)))?;
    let (birth, survival) = halves(text)?;
    Some(Conditions::parse(birth, shape).and_then(|birth| {
        let survival = Conditions::parse(survival, shape)?;
        let next =
            |cells: Neighbourhood| if cells & CENTRE == 0 { &birth } else { &survival }.hold(cells & shape);
        Ok((format!("B{}/S{}{suffix}", birth.spelling(), survival.spelling()), Table::from_fn(next)))
    }))
}

/// The birth half and the survival half, without their letters. Unlettered, survival comes first.
fn halves(text: &str) -> Option<(&str, &str)> {
    let second_letter =
        || text.rfind(['b', 's']).filter(|&place| place > 0).map(|place| text.split_at(place));
    let (first, second) = text
        .split_once(['/', '_'])
        .or_else(second_letter)
        .or_else(|| text.starts_with(['b', 's']).then_some((text, "")))?;
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    let halves = (birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival));
    let is_list = |half: &str| half.chars().next().is_none_or(|first| first.is_ascii_digit());
    (is_list(halves.0) && is_list(halves.1)).then_some(halves)
}

impl Rule {
    /// The least and the greatest rule that agree with an isotropic table on some neighbourhoods.
    ///
    /// With `by_letter` they are among the isotropic rules, and otherwise among those that only count.
    pub(crate) fn extremes(table: &Table, seen: &[bool; NEIGHBOURHOODS], by_letter: bool) -> [Self; 2] {
        let class = |cells: Neighbourhood| {
            (cells & CENTRE, cells.count_ones(), hensel::letter(cells).filter(|_| by_letter))
        };
        let fixed = BTreeSet::from_iter((0..NEIGHBOURHOODS).filter(|&cells| seen[cells]).map(class));
        [false, true].map(|otherwise| {
            let next = |cells| if fixed.contains(&class(cells)) { table.next(cells) } else { otherwise };
            let [birth, survival] =
                [0, CENTRE].map(|centre| Conditions::of(|cells| next(cells | centre)).spelling());
            Self::from_fn(format!("B{birth}/S{survival}"), next)
        })
    }
}

impl Conditions {
    fn of(gives_life: impl Fn(Neighbourhood) -> bool) -> Self {
        let mut conditions = Self::default();
        for neighbours in (0..NEIGHBOURHOODS).filter(|&cells| cells & CENTRE == 0 && gives_life(cells)) {
            let letters = conditions.0[neighbours.count_ones() as usize].get_or_insert_default();
            letters.extend(hensel::letter(neighbours));
        }
        conditions
    }

    fn parse(mut text: &str, shape: Neighbourhood) -> Result<Self, String> {
        let (mut conditions, most) = (Self::default(), shape.count_ones() as usize);
        while let Some(digit) = text.bytes().next() {
            let count = usize::from(digit - b'0');
            if count > most {
                return Err(format!("{count} is not a number of neighbours, which run from 0 to {most}"));
            }
            let end = text[1..].find(|next: char| next.is_ascii_digit()).map_or(text.len(), |at| at + 1);
            let named = &text[1..end];
            text = &text[end..];
            let (is_negated, named) =
                named.strip_prefix('-').map_or((named.is_empty(), named), |rest| (true, rest));
            if shape != EIGHT && !named.is_empty() {
                return Err("letters after a number are supported only with all eight neighbours".into());
            }
            let is_stray = |&letter: &char| !hensel::letters(count).any(|known| known == letter);
            if let Some(stray) = named.chars().find(is_stray) {
                return Err(format!("{stray:?} cannot follow {count}"));
            }
            let letters =
                hensel::letters(count).filter(|&letter| named.contains(letter) != is_negated).collect();
            // Programs differ on what `22a` means.
            if conditions.0[count].as_ref().is_some_and(|earlier| *earlier != letters) {
                return Err(format!("{count} is given twice; give all of its letters in one place"));
            }
            conditions.0[count] = Some(letters);
        }
        Ok(conditions)
    }

    fn hold(&self, neighbours: Neighbourhood) -> bool {
        let count = neighbours.count_ones() as usize;
        let has_all = |letters: &BTreeSet<char>| letters.len() == hensel::letters(count).count();
        let has_own =
            |letters: &BTreeSet<char>| hensel::letter(neighbours).is_some_and(|own| letters.contains(&own));
        self.0[count].as_ref().is_some_and(|letters| has_all(letters) || has_own(letters))
    }

    /// Golly's spelling: the letters that are left out, after a minus, only if that is shorter.
    fn spelling(&self) -> String {
        let spell = |(count, letters): (usize, &Option<BTreeSet<char>>)| {
            let letters = letters.as_ref()?;
            let absent: String = hensel::letters(count).filter(|letter| !letters.contains(letter)).collect();
            match (letters.len(), absent.len()) {
                (_, 0) => Some(count.to_string()),
                (0, _) => None,
                (present, missing) if missing + 1 < present => Some(format!("{count}-{absent}")),
                _ => Some(format!("{count}{}", String::from_iter(letters))),
            }
        };
        self.0.iter().enumerate().filter_map(spell).collect()
    }
}
