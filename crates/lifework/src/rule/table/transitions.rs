//! Reading a `@TABLE`: its settings, variables and transitions, as they are written.

use rustc_hash::FxHashMap;

use super::{Line, error};
use crate::Result;
use crate::error::quoted;
use crate::rule::RuleSymmetry;

/// Each neighbourhood's name, the cell and then its neighbours clockwise, and its symmetries.
const NEIGHBOURHOODS: [(&str, &[usize], &[&str]); 4] = [
    ("vonNeumann", &[4, 1, 5, 7, 3], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[4, 1, 2, 5, 8, 7, 6, 3, 0],
        &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"],
    ),
    ("hexagonal", &[4, 1, 5, 8, 7, 3, 0], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[4, 3, 5], &["reflect"]),
];

pub(super) struct Table<'a> {
    pub states: usize,
    pub places: &'static [usize],
    pub symmetry: Symmetry,
    /// Each variable's name, and its states in the order written. A plain state is a variable with no name.
    pub variables: Vec<(&'a str, Vec<u8>)>,
    /// The variable of each cell, and then that of the next state.
    pub transitions: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub(super) enum Symmetry {
    Turns {
        turns: usize,
        reflects: bool,
    },
    /// The neighbours may be in any order.
    Permute,
}

impl Table<'_> {
    pub fn declared_symmetry(&self) -> RuleSymmetry {
        use Symmetry::{Permute, Turns};
        match (self.places.len(), self.symmetry) {
            (5 | 9, Permute | Turns { turns: 4 | 8, reflects: true }) => RuleSymmetry::Isotropic,
            (7, Permute | Turns { turns: 6, reflects: true }) => RuleSymmetry::Hexagonal,
            _ => RuleSymmetry::Other,
        }
    }
}

pub(super) fn parse<'a>(title: Line, body: &[Line<'a>]) -> Result<Table<'a>> {
    let (header, body) = body.split_at(body.iter().take_while(|(_, line)| line.contains(':')).count());
    let mut table = settings(body.first().copied().unwrap_or(title), header)?;
    // A name can be given new states, so it stands for its latest variable.
    let mut named = FxHashMap::default();
    for &line in body {
        let is_variable = line.1.strip_prefix("var").is_some_and(|rest| rest.starts_with([' ', '\t']));
        let separators: &[char] =
            if is_variable { &[' ', '\t', ',', '=', '{', '}'] } else { &[' ', '\t', ','] };
        let mut words = Vec::from_iter(line.1.split(separators).filter(|word| !word.is_empty()));
        let variable = |word: &str| {
            let highest = table.states - 1;
            let state = || word.parse().ok().filter(|&state: &usize| state <= highest);
            let cause = || {
                format!("{} is neither a variable nor a state, which run from 0 to {highest}", quoted(word))
            };
            named.get(word).copied().or_else(state).ok_or_else(|| error(line, cause()))
        };
        if is_variable {
            let [_, name, ref members @ ..] = words[..] else {
                return Err(error(line, "write a variable like var a={1,2}"));
            };
            let mut states = Vec::new();
            for member in members {
                for &state in &table.variables[variable(member)?].1 {
                    states.extend((!states.contains(&state)).then_some(state));
                }
            }
            if states.is_empty() {
                return Err(error(line, "the variable has no states; write it like var a={1,2}"));
            }
            named.insert(name, table.variables.len());
            table.variables.push((name, states));
            continue;
        }
        let wanted = table.places.len() + 1;
        let is_digits = words.first().is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        if table.states <= 10 && !line.1.contains(',') && words.len() < wanted && is_digits {
            words = (0..words[0].len()).map(|place| &words[0][place..=place]).collect();
        }
        // Golly reads no further than it needs, and people have left remarks there.
        let cause = || format!("{} is not a transition, which here has {wanted} entries", quoted(line.1));
        let entries = words.get(..wanted).ok_or_else(|| error(line, cause()))?;
        let entries: Vec<usize> = entries.iter().map(|word| variable(word)).collect::<Result<_>>()?;
        let (next, cells) = entries.split_last().expect("there are entries");
        if table.variables[*next].1.len() > 1 && !cells.contains(next) {
            let cause = "the next state is a variable that none of the cells has, so it has no one value";
            return Err(error(line, cause));
        }
        table.transitions.push(entries);
    }
    Ok(table)
}

fn settings<'a>(after: Line, header: &[Line]) -> Result<Table<'a>> {
    const KEYS: [&str; 3] = ["n_states", "neighborhood", "symmetries"];
    fn split<'a>(line: &Line<'a>) -> (&'a str, &'a str) {
        line.1.split_once(':').map(|(key, value)| (key.trim(), value.trim())).unwrap_or_default()
    }
    if let Some(line) = header.iter().find(|line| !KEYS.contains(&split(line).0)) {
        return Err(error(*line, format_args!("{} is none of {}", quoted(split(line).0), KEYS.join(", "))));
    }
    let [states, neighbourhood, symmetry] = KEYS.map(|key| {
        let line = header.iter().rfind(|line| split(line).0 == key);
        line.map(|line| (*line, split(line).1))
            .ok_or_else(|| error(after, format_args!("the table has to start with {key}:")))
    });
    let (line, states) = states?;
    let states = states.parse().ok().filter(|states| (2..=256).contains(states));
    let states = states.ok_or_else(|| error(line, "n_states must be from 2 to 256"))?;
    let (line, name) = neighbourhood?;
    let known = NEIGHBOURHOODS.iter().find(|known| known.0.eq_ignore_ascii_case(name));
    let cause =
        || format!("the neighborhood must be one of {}", NEIGHBOURHOODS.map(|known| known.0).join(", "));
    let &(name, places, symmetries) = known.ok_or_else(|| error(line, cause()))?;
    let symmetry = match symmetry? {
        (_, "permute") => Symmetry::Permute,
        (_, "none") => Symmetry::Turns { turns: 1, reflects: false },
        // With two neighbours, swapping them is a half turn.
        (_, "reflect") if places.len() == 3 => Symmetry::Turns { turns: 2, reflects: false },
        (_, symmetry) if symmetries.contains(&symmetry) => {
            let turns = symmetry.chars().find_map(|symbol| symbol.to_digit(10)).unwrap_or(1) as usize;
            Symmetry::Turns { turns, reflects: symmetry.contains("reflect") }
        }
        (line, _) => {
            let cause = format!("the symmetries of {name} are none, {} and permute", symmetries.join(", "));
            return Err(error(line, cause));
        }
    };
    let variables = (0..states).map(|state| ("", vec![state as u8])).collect();
    Ok(Table { states, places, symmetry, variables, transitions: Vec::new() })
}
