//! Lists and ranges of sizes.

use anyhow::{Context, Result, bail, ensure};

use super::values;

const MOST_SIZES: u64 = 100_000;
const EXAMPLES: &str =
    "write a size such as 80x40, a list such as 32x32,64x64, or a range such as 16x16:64x64:16";

#[derive(Debug, Clone)]
pub struct Sizes(pub Vec<(u64, u64)>);

/// Sizes and inclusive ranges, parted by commas. A step is one number for both sides, or a size.
pub fn parse(text: &str) -> Result<Sizes> {
    // A lone size may have commas in its numbers.
    if text.matches(['x', 'X', '×']).count() < 2 {
        return values::size(text).map(|size| Sizes(vec![size]));
    }
    let mut sizes = Vec::new();
    for item in text.split(',') {
        match Vec::from_iter(item.split(':').map(str::trim))[..] {
            [size] => sizes.push(values::size(size).context(EXAMPLES)?),
            [first, last, step] => {
                let step = values::count(step).map(|step| (step, step)).or_else(|_| values::size(step));
                sizes.extend(range(values::size(first)?, values::size(last)?, step.context(EXAMPLES)?)?);
            }
            _ => bail!(EXAMPLES),
        }
    }
    Ok(Sizes(sizes))
}

fn range(first: (u64, u64), last: (u64, u64), step: (u64, u64)) -> Result<impl Iterator<Item = (u64, u64)>> {
    ensure!(first.0 <= last.0 && first.1 <= last.1, "the range runs backwards; put the smaller size first");
    let (across, down) = ((last.0 - first.0) / step.0, (last.1 - first.1) / step.1);
    let steps = across.max(down);
    ensure!(
        across == down || first.0 == last.0 || first.1 == last.1,
        "the two sides take different numbers of steps; give the step as WxH"
    );
    ensure!(steps < MOST_SIZES, "the range has over {MOST_SIZES} sizes; take a longer step");
    // A side that starts at its end stays there.
    Ok((0..=steps)
        .map(move |index| (first.0 + index.min(across) * step.0, first.1 + index.min(down) * step.1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_are_told_from_numbers_with_commas() {
        assert_eq!(parse("1,000x2,000").unwrap().0, [(1000, 2000)]);
        assert_eq!(parse("100x100,200x50").unwrap().0, [(100, 100), (200, 50)]);
        assert_eq!(
            parse("8x8:20x20:6, 8x4:16x8:8x4").unwrap().0,
            [(8, 8), (14, 14), (20, 20), (8, 4), (16, 8)]
        );
        assert!(parse("8x4:16x8:4").is_err());
    }
}
