//! Repetition in the latest part of a series of populations.

/// A repetition in the latest changes of population.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Trend {
    pub period: u64,
    /// What the population gains in a period.
    pub gain: i64,
    /// For how many generations the changes have repeated.
    pub length: u64,
}

impl Trend {
    /// The longest-standing repetition that has held for at least `periods` periods.
    pub fn of(populations: &[u64], periods: u64) -> Option<Self> {
        let last = populations.len().checked_sub(1)?;
        let change = |back: usize| populations[last - back].wrapping_sub(populations[last - back - 1]);
        // The failure function of Knuth, Morris and Pratt, backwards, gives each tail's least period.
        let (mut borders, mut longest) = (vec![0; last + 1], None);
        for length in 2..=last {
            let mut border = borders[length - 1];
            while border > 0 && change(border) != change(length - 1) {
                border = borders[border];
            }
            borders[length] = border + usize::from(change(border) == change(length - 1));
            let period = length - borders[length];
            if length >= periods as usize * period {
                longest = Some((period, length));
            }
        }
        let (period, length) = longest?;
        let gain = populations[last].wrapping_sub(populations[last - period]) as i64;
        Some(Self { period: period as u64, gain, length: length as u64 })
    }
}

/// Whether the peaks have grown with each of the last doublings of the age, while the troughs stayed low.
///
/// The copies of a replicator nearly all cancel at each power of two, so it never settles, and yet its
/// population stays small for a million generations.
pub(super) fn is_sawtooth(populations: &[u64]) -> bool {
    const DOUBLINGS: usize = 5;
    const FEWEST_GENERATIONS: usize = 1 << 14;
    if populations.len() < FEWEST_GENERATIONS {
        return false;
    }
    let extremes: [(u64, u64); DOUBLINGS] = std::array::from_fn(|doubling| {
        let end = populations.len() >> (DOUBLINGS - 1 - doubling);
        populations[end / 2..end]
            .iter()
            .fold((u64::MAX, 0), |(least, most), &now| (least.min(now), most.max(now)))
    });
    let first_trough = extremes[0].0;
    extremes.windows(2).all(|pair| pair[1].1 / 3 >= pair[0].1 / 2 && pair[1].0 / 2 <= first_trough)
        && extremes[DOUBLINGS - 1].1 / 8 >= first_trough
}

/// The least period over which the differences of some `order` vanish, through the last `length` populations
/// and at least so many `periods`. At order 2 each phase rises at its own rate, and at order 3 as a parabola.
pub(super) fn vanishing_period(
    populations: &[u64],
    order: usize,
    periods: usize,
    length: usize,
) -> Option<usize> {
    // A generation that spoils one period spoils most, so it is tried first.
    let (count, mut spoiler) = (populations.len(), 0);
    (1..=count.checked_sub(1).filter(|&last| last >= length)? / periods).find(|&period| {
        let ages = count - length.max(periods * period) + order * period..count;
        let mut tried = Some(spoiler).filter(|age| ages.contains(age)).into_iter().chain(ages);
        let failure = tried.find(|&age| difference(populations, age, period, order) != 0);
        spoiler = failure.unwrap_or(spoiler);
        failure.is_none()
    })
}

/// The difference of some order, back from an age in steps of a period.
pub(super) fn difference(populations: &[u64], age: usize, period: usize, order: usize) -> i128 {
    match order {
        0 => populations[age].into(),
        _ => {
            difference(populations, age, period, order - 1)
                - difference(populations, age - period, period, order - 1)
        }
    }
}

/// Whether each of the last doublings of the age has added about four times as many cells as the one before.
pub(super) fn looks_quadratic(populations: &[u64]) -> bool {
    const FEWEST_GENERATIONS: usize = 1 << 10;
    let mean = |halvings: usize| {
        let stretch = &populations[populations.len() >> (halvings + 1)..populations.len() >> halvings];
        stretch.iter().map(|&population| population as f64).sum::<f64>() / stretch.len() as f64
    };
    let gain = |halvings| mean(halvings) - mean(halvings + 1);
    populations.len() >= FEWEST_GENERATIONS
        && gain(0) > 1000.0
        && [0, 1].iter().all(|&halvings| (3.3..4.8).contains(&(gain(halvings) / gain(halvings + 1))))
}
