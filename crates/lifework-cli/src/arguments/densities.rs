//! Lists and ranges of densities or other chances, worked out in exact decimals.

use anyhow::{Context, Result, bail, ensure};

use super::values;

/// Ranges count in units of ten to the minus this.
const PLACES: usize = 18;
const MOST_DENSITIES: u64 = 100_000;
const EXAMPLES: &str = "write a chance from 0 to 1, a list such as 0.2,35%, or a range such as 0.1:0.9:0.1";

#[derive(Debug, Clone)]
pub struct Densities(pub Vec<f64>);

/// Values and inclusive ranges, parted by commas: `0.1,0.2:0.4:0.05`.
pub fn parse(text: &str) -> Result<Densities> {
    let mut densities = Vec::new();
    for item in text.split(',') {
        match Vec::from_iter(item.split(':').map(str::trim))[..] {
            [value] => densities.push(values::density(value).context(EXAMPLES)?),
            [first, last, step] => densities.extend(range(units(first)?, units(last)?, units(step)?)?),
            _ => bail!(EXAMPLES),
        }
    }
    Ok(Densities(densities))
}

fn range(first: u64, last: u64, step: u64) -> Result<impl Iterator<Item = f64>> {
    ensure!(first <= last, "the range runs backwards, so it is empty; put the lower value first");
    ensure!(step > 0, "the step of a range must be more than 0");
    let steps = (last - first) / step;
    ensure!(steps < MOST_DENSITIES, "the range has over {MOST_DENSITIES} densities; take a longer step");
    let density = move |index| format!("{}e-{PLACES}", first + index * step).parse().expect("it is a number");
    Ok((0..=steps).map(density))
}

/// A density prints as the shortest decimal that gives it, which is the one that was typed.
fn units(text: &str) -> Result<u64> {
    let decimal = values::density(text)?.to_string();
    let (whole, fraction) = decimal.split_once('.').unwrap_or((&decimal, ""));
    let units = format!("{whole}{fraction:0<PLACES$}").parse().ok().filter(|_| fraction.len() <= PLACES);
    units.with_context(|| format!("a range takes at most {PLACES} decimal places"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_gives_the_very_numbers_that_would_be_typed() {
        assert_eq!(parse("0.1:0.7:0.1").unwrap().0, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]);
        assert_eq!(parse("0, 5%:20%:7%, 1:1:1").unwrap().0, [0.0, 0.05, 0.12, 0.19, 1.0]);
    }
}
