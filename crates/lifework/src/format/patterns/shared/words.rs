//! The small pieces of text that many formats have: signatures, numbers and coordinates.

use crate::cells::check_level;
use crate::error::quoted;
use crate::format::stream::Line;
use crate::{Error, Integer};

/// Whether a line is `#Life` and this version, in any case and spacing.
pub(crate) fn is_life_header(line: &str, version: &str) -> bool {
    let opening = line.strip_prefix('#').and_then(|rest| rest.trim_start().split_at_checked(4));
    opening.is_some_and(|(name, rest)| {
        name.eq_ignore_ascii_case("Life") && rest.split_whitespace().next() == Some(version)
    })
}

/// Reads `x y` or `x,y`.
pub(crate) fn coordinates(text: &str) -> Option<(Integer, Integer)> {
    let (x, y) = text.trim().split_once([',', ';']).or_else(|| text.trim().split_once([' ', '\t']))?;
    whole_number(x).zip(whole_number(y))
}

/// Reads plain decimal digits with or without a sign, up to the width of the widest pattern.
pub(crate) fn whole_number(text: &str) -> Option<Integer> {
    let text = text.trim();
    let plain = text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
    let number: Integer = plain.then(|| text.parse().ok())??;
    check_level(number.bit_length()).is_ok().then_some(number)
}

/// The character at `offset`, fit for a message.
pub(crate) fn symbol_at(text: &str, offset: usize) -> String {
    quoted(&text[offset..].chars().take(1).collect::<String>())
}

/// The refusal of the first character of `rest`, which is a part of `line`.
pub(crate) fn not_a_cell(line: &Line, rest: &str, advice: &str) -> Error {
    line.error_on(rest, format_args!("{} is not a cell; {advice}", symbol_at(rest, 0)))
}

/// A coordinate, which a table of floats has as `3.0` or `3.000e+00`.
pub(crate) fn coordinate(word: &str) -> Option<Integer> {
    let word = word.trim_matches('"');
    // With a leading zero, digits are rather a group of cells.
    if word.strip_prefix('0').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        return None;
    }
    // Three digits after a point may be thousands.
    let is_float =
        word.split_once('.').map_or(word.contains(['e', 'E']), |(_, decimals)| decimals.len() != 3);
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    match is_float {
        true => word.parse().ok().filter(is_exact).map(|number| (number as i64).into()),
        false => whole_number(word),
    }
}

/// Appends a number's digits, at a fraction of the cost of `write!`.
pub(crate) fn push_number(text: &mut Vec<u8>, number: &Integer) {
    match number.to_i64() {
        Some(small) => text.extend_from_slice(itoa::Buffer::new().format(small).as_bytes()),
        None => text.extend_from_slice(number.to_string().as_bytes()),
    }
}
