//! Reading and writing rules.

use std::fmt;
use std::str::FromStr;

use super::{Counts, Rule};
use crate::error::quoted;
use crate::{Error, Result};

/// Reads `B3/S23`, `b3s23`, `S23/B3` and `23/3`.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse =
            |cause: String| Error::argument(format!("cannot read the rule {}: {cause}", quoted(text)));
        let compact: String = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let (birth, survival) = halves(&compact).ok_or_else(|| refuse("write it like B3/S23".into()))?;
        let (birth, survival) = (count_set(birth).map_err(refuse)?, count_set(survival).map_err(refuse)?);
        Ok(Self::from_counts(Counts { birth, survival }))
    }
}

/// The birth half and the survival half, without their letters.
fn halves(text: &str) -> Option<(&str, &str)> {
    fn split(text: &str, letter: char) -> Option<(&str, &str)> {
        let (first, second) = text.split_once(letter)?;
        Some((first.strip_suffix('/').unwrap_or(first), second))
    }
    if let Some(rest) = text.strip_prefix('b') {
        return split(rest, 's');
    }
    let (survival, birth) =
        text.strip_prefix('s').map_or_else(|| text.split_once('/'), |rest| split(rest, 'b'))?;
    Some((birth, survival))
}

fn count_set(digits: &str) -> Result<u16, String> {
    digits.chars().try_fold(0, |set, digit| match digit.to_digit(9) {
        Some(count) => Ok(set | 1 << count),
        None => Err(format!("{digit:?} is not a number of neighbours, which run from 0 to 8")),
    })
}

/// Golly's canonical spelling.
impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { birth, survival } = self.counts().ok_or(fmt::Error)?;
        let digits =
            |set: u16| (0..=8).filter(|n| set >> n & 1 == 1).map(|n| n.to_string()).collect::<String>();
        write!(formatter, "B{}/S{}", digits(birth), digits(survival))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_canonical_one() {
        for text in ["B36/S23", "b63s32", "S23/B36", "23/36", " B36 / S23 "] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), "B36/S23");
        }
        assert_eq!("/2".parse::<Rule>().unwrap().to_string(), "B2/S");
        assert_eq!("B012345678/S8".parse::<Rule>().unwrap().to_string(), "B012345678/S8");
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "B39/S23", "Wibble", "B3/S23/4", "B3//S23"] {
            assert!(text.parse::<Rule>().is_err(), "{text}");
        }
    }
}
