//! Readers of single values. Clap puts the option and the text before each message.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;
use lifework::{Integer, Rect, Rule};

pub fn generations(text: &str) -> Result<Integer> {
    let generations: Integer = text.parse()?;
    ensure!(
        generations >= 0,
        "the number of generations cannot be negative; only `life run -n` can go backwards"
    );
    Ok(generations)
}

/// Generations that may lead backwards, which only the rule can refuse.
pub fn signed_generations(text: &str) -> Result<Integer> {
    Ok(text.parse()?)
}

pub fn interval(text: &str) -> Result<Integer> {
    let generations: Integer = text.parse()?;
    ensure!(generations > 0, "the interval must be at least 1 generation");
    Ok(generations)
}

/// A number of generations to look through. One past 2^64 is as good as no limit.
pub fn limit(text: &str) -> Result<u64> {
    Ok(generations(text)?.to_u64().unwrap_or(u64::MAX))
}

pub fn number(text: &str) -> Result<u64> {
    text.parse::<Integer>()?.to_u64().context("give a whole number from 0 to 2^64 - 1")
}

pub fn count(text: &str) -> Result<u64> {
    text.parse::<Integer>()?.to_u64().filter(|&count| count > 0).context("give a whole number, 1 or more")
}

pub fn plane_rule(text: &str) -> Result<Rule> {
    ensure!(!text.contains(':'), "soups run on the infinite plane; drop the suffix, or use `life sweep`");
    Ok(text.parse()?)
}

/// `80x40`: columns, then rows.
pub fn size(text: &str) -> Result<(u64, u64)> {
    let side = |side: &str| side.trim().parse::<Integer>().ok()?.to_u64();
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    let (width, height) = sides.context("write a size as columns by rows, such as 80x40")?;
    ensure!(width > 0 && height > 0, "a grid needs at least one column and one row");
    Ok((width, height))
}

/// `1,-2`: right, then down.
pub fn shift(text: &str) -> Result<(i64, i64)> {
    let far = |far: &str| far.trim().parse().ok();
    let both = text.trim_matches(['(', ')']).split_once(',').and_then(|(dx, dy)| far(dx).zip(far(dy)));
    both.context("write a move as cells to the right and cells down, such as 1,0")
}

/// `-20,-10,40x20`: the top left cell, then the size.
pub fn region(text: &str) -> Result<Rect> {
    let numbers: Result<Vec<Integer>, _> =
        text.split([',', 'x', 'X', '×']).map(|part| part.trim().parse()).collect();
    match numbers.as_deref() {
        Ok([x, y, width, height]) => Ok(Rect::new(x, y, width, height)),
        _ => bail!("write the top left cell and then the size, like -20,-10,40x20"),
    }
}

/// `0.35` or `35%`. The two give the very same number, which a division by 100 would not always do.
pub fn density(text: &str) -> Result<f64> {
    let number = match text.strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim_end()).parse(),
        None => text.parse(),
    };
    let chance = number.ok().filter(|chance| (0.0..=1.0).contains(chance)).map(f64::abs);
    chance.context("a density is a chance from 0 to 1, such as 0.35 or 35%")
}

pub fn chance(text: &str) -> Result<f64> {
    density(text).ok().context("give a chance from 0 to 1, such as 0.9 or 2%")
}

pub fn seed(text: &str) -> Result<u64> {
    let seed = text.parse::<Integer>().ok().and_then(|seed| seed.to_u64());
    seed.context("a seed is a whole number from 0 to 2^64 - 1")
}

pub fn threads(text: &str) -> Result<usize> {
    text.parse().ok().filter(|&threads| threads > 0).context("give a whole number of threads, 1 or more")
}

pub fn bytes(text: &str) -> Result<u64> {
    let bytes = text.parse::<ByteSize>().ok().map(|size| size.as_u64()).filter(|&bytes| bytes > 0);
    bytes.context("write an amount of memory like 2G, 500M or 1.5GiB")
}

pub fn frame_rate(text: &str) -> Result<f64> {
    let rate = text.parse().ok().filter(|&rate: &f64| rate >= 0.0);
    rate.context("give a number of pictures a second, or 0 for no limit")
}

pub fn seconds(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.context("give a number of seconds, such as 60 or 0.5")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_is_the_same_number_as_its_decimal() {
        for tenths in 0..1000 {
            let (percent, decimal) = (format!("{}.{}%", tenths / 10, tenths % 10), format!("0.{tenths:03}"));
            assert_eq!(density(&percent).unwrap().to_bits(), density(&decimal).unwrap().to_bits());
        }
    }

    #[test]
    fn sizes_and_amounts_read_in_their_usual_spellings() {
        assert_eq!(["80x40", "80X40", "80 × 40"].map(|text| size(text).unwrap()), [(80, 40); 3]);
        assert_eq!(size("2^10x1e3").unwrap(), (1024, 1000));
        assert_eq!(["2G", "2GiB"].map(|text| bytes(text).unwrap()), [2_000_000_000, 2 << 30]);
    }
}
