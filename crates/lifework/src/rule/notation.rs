//! Reading a rule in any notation, and naming the family of one that is not ours.

use std::str::FromStr;

use super::{CENTRE, Rule, birth_survival, map};
use crate::error::quoted;
use crate::{Error, Result};

/// In lower case, with only their letters and digits.
const NAMES: [(&str, &str); 33] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("2x2", "B36/S125"),
    ("34life", "B34/S34"),
    ("amoeba", "B357/S1358"),
    ("anneal", "B4678/S35678"),
    ("antilife", "B0123478/S01234678"),
    ("assimilation", "B345/S4567"),
    ("coagulations", "B378/S235678"),
    ("coral", "B3/S45678"),
    ("dayandnight", "B3678/S34678"),
    ("daynight", "B3678/S34678"),
    ("diamoeba", "B35678/S5678"),
    ("drylife", "B37/S23"),
    ("eightlife", "B3/S238"),
    ("gnarl", "B1/S1"),
    ("highlife", "B36/S23"),
    ("honeylife", "B38/S238"),
    ("justfriends", "B2-a/S12"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("livefreeordie", "B2/S0"),
    ("longlife", "B345/S5"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("pedestrianlife", "B38/S23"),
    ("replicator", "B1357/S1357"),
    ("seeds", "B2/S"),
    ("tlife", "B3/S2-i34q"),
];

/// Reads `B3/S23` in all its spellings, Hensel's letters, `V` and `H` rules, `MAP`, Wolfram's `W30`,
/// and common names such as `HighLife`.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact: String = text.split_whitespace().collect();
        let rule = match compact.split_at_checked(3) {
            Some((opening, table)) if opening.eq_ignore_ascii_case("map") => map::parse(table),
            _ => other_rule(&compact.to_ascii_lowercase()),
        };
        rule.map_err(|cause| Error::argument(format!("cannot use the rule {}: {cause}", quoted(text.trim()))))
    }
}

fn other_rule(text: &str) -> Result<Rule, String> {
    // These only add marks to the cells of the rule that they follow.
    let text = match ["history", "super"].iter().find_map(|marks| text.strip_suffix(marks)) {
        Some("") => "life",
        unmarked => unmarked.unwrap_or(text),
    };
    let name: String = text.chars().filter(|&symbol| !"-_'&".contains(symbol)).collect();
    if let Some((_, rule)) = NAMES.iter().find(|&&(known, _)| known == name) {
        return other_rule(&rule.to_ascii_lowercase());
    }
    if let Some(number) = text.strip_prefix('w').and_then(|number| number.parse().ok()) {
        return wolfram_rule(number);
    }
    let starts_like = |key: char| {
        text.strip_prefix(key).is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
    };
    let family = |family: &str| {
        Err(format!("it is {family}, and only two-state rules on the nearest neighbours are supported"))
    };
    if text.contains(',') && starts_like('r')
        || text.split(',').filter(|part| part.parse::<u32>().is_ok()).count() == 5
    {
        return family("a Larger than Life rule");
    }
    match generations(text) {
        Some((rule, "2")) => other_rule(&rule),
        Some(_) => family("a Generations rule"),
        None if text.contains(':') => Err("a grid is no part of a rule here".into()),
        None => birth_survival::parse(text).unwrap_or_else(|| {
            Err("it is not written like B3/S23 and is no name that is known; if it names a rule table, those are not supported".into())
        }),
    }
}

/// Splits `345/2/4`, `B2/S/C3` or `g3b2s` into a two-state rule and a number of states.
fn generations(text: &str) -> Option<(String, &str)> {
    let is_number = |states: &&str| !states.is_empty() && states.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(rest) = text.strip_prefix('g') {
        let (states, rule) = rest.split_at(rest.find('b')?);
        return Some((rule.into(), Some(states.trim_end_matches('/')).filter(is_number)?));
    }
    let (rule, last) = text.rsplit_once('/').filter(|(rule, _)| rule.matches('/').count() == 1)?;
    let (states, shape) = last.split_at(last.trim_end_matches(['h', 'v']).len());
    Some((format!("{rule}{shape}"), Some(states.trim_start_matches(['c', 'g'])).filter(is_number)?))
}

/// As in Golly, each row is the next generation of the one above, and no cell dies.
fn wolfram_rule(number: u64) -> Result<Rule, String> {
    if number > 254 || number % 2 == 1 {
        return Err("a Wolfram rule is an even number from 0 to 254".into());
    }
    Ok(Rule::from_fn(format!("W{number}"), |cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1))
}
