//! The `key = value` pairs that a reader does not know. Most only describe a pattern, and some would change
//! its run.

use crate::Rule;
use crate::error::quoted;
use crate::rule::is_built_in_name;

/// A key that holds one of these stems is about the rule or the edges.
const STEMS: [&str; 8] = ["rule", "surviv", "neighbo", "wrap", "torus", "toroid", "boundar", "topolog"];
/// These keys are about the rule, the edges or chance.
const OF_THE_WORLD: [&str; 10] =
    ["b", "s", "birth", "born", "states", "edges", "periodic", "bounded", "noise", "synchrony"];
/// These keys put a pattern on a grid, in space or in time.
const OF_THE_PLACE: [&str; 9] =
    ["grid", "board", "size", "width", "height", "pos", "position", "gen", "generation"];
/// The values of these keys are free text, which may happen to be the name of a rule.
const OF_TEXT: [&str; 10] =
    ["name", "title", "author", "comment", "description", "pattern", "type", "label", "date", "version"];

/// Why a key cannot be passed over, if it is a misspelling of one of the `known` or is about the rule or the
/// edges.
pub(crate) fn objection(key: &str, value: &str, known: &[&str]) -> Option<String> {
    let (name, shown) = (key.to_lowercase(), quoted(key));
    let is_near =
        |known: &&&str| name.len() < 16 && strsim::damerau_levenshtein(&name, &known.to_lowercase()) <= 1;
    if let Some(meant) = known.iter().find(is_near) {
        return Some(format!("the key {shown} is not known; if it means '{meant}', spell it so"));
    }
    let is_of_world = OF_THE_WORLD.contains(&&*name) || STEMS.iter().any(|stem| name.contains(stem));
    let is_of_rule = !OF_TEXT.contains(&&*name) && value.parse::<f64>().is_err() && is_rule(value);
    (is_of_world || is_of_rule).then(|| {
        format!(
            "the key {shown} is not known, and seems to be about the rule or the grid; remove it, or state \
             both as in rule = B36/S23:T80,40"
        )
    })
}

/// Like [`objection`], where a key about the size, the position or the generation cannot be passed over
/// either.
pub(crate) fn objection_in_header(key: &str, value: &str, known: &[&str]) -> Option<String> {
    let advice = "remove it, or use RLE, which has a grid as in rule = B3/S23:T80,40 and a place as in \
                  #CXRLE Pos=-5,7 Gen=100";
    let is_of_place = OF_THE_PLACE.contains(&&*key.to_lowercase());
    let refusal = || format!("the key {} is not read here; {advice}", quoted(key));
    objection(key, value, known).or_else(|| is_of_place.then(refusal))
}

/// Whether a text is a rule that needs no file, with or without a grid.
pub(crate) fn is_rule(text: &str) -> bool {
    text.split(':').next().is_some_and(|rule| !rule.trim().is_empty() && rule.parse::<Rule>().is_ok())
}

/// Whether a text is meant as a rule in the notation of birth and survival, be it sound or not.
pub(crate) fn is_like_rule(text: &str) -> bool {
    text.contains('/') && text.contains(|c: char| c.is_ascii_digit()) && !text.contains(' ')
}

/// Whether a word spells out a rule's births and survivals, as `B36/S23`, `b36s23` and `R2,C2,S7-10,B7-8` do.
/// Names and bare numbers do not count, since a title may hold those by chance.
pub(crate) fn spells_rule(word: &str) -> bool {
    let has_each = word.contains(['B', 'b']) && word.contains(['S', 's']);
    has_each && word.contains(|c: char| c.is_ascii_digit()) && !word.contains(' ') && is_rule(word)
}

/// The rule in a line such as `Rule: B36/S23` or `Rule: HighLife (B36/S23)`. Whatever is meant as one is
/// given, be it sound or not, so that it is refused rather than passed over. A sentence about the rule is
/// not.
pub(crate) fn stated_rule(text: &str) -> Option<&str> {
    let is_mark = |c: char| c.is_whitespace() || ":=,;\"".contains(c);
    let (key, rest) = text.trim_matches(is_mark).split_once(is_mark)?;
    let rest = rest.trim_start_matches(is_mark);
    // A few names end in brackets, and mean another rule without them.
    let rule =
        rest.split_once(" (").filter(|_| !is_built_in_name(rest)).map_or(rest, |(rule, _)| rule.trim_end());
    let first = rule.split_whitespace().next()?;
    let is_notation =
        first.starts_with(|c: char| c.is_ascii_digit() || "BbSs".contains(c)) && is_like_rule(first);
    let is_name = (first == rule && rule.starts_with(char::is_alphabetic)) || is_built_in_name(rule);
    (key.eq_ignore_ascii_case("rule") && (is_rule(rule) || is_notation || is_name)).then_some(rule)
}
