//! Turning a neighbourhood into running sums and a few look-ups, which are called *taps*.
//!
//! The plain way to count a neighbourhood has a tap for each of its cells. If the cells are first summed
//! along some direction, a run of equal weights in that direction needs a tap only at each end, as in a
//! summed-area table. Sums across and down leave a box four taps at any range, and sums along both
//! diagonals leave a diamond eight. A short search finds the directions that suit any other shape.

/// A step right and down.
pub(super) type Offset = (i32, i32);

const DIRECTIONS: [Offset; 6] = [(0, 1), (1, 0), (1, 1), (-1, 1), (0, 2), (2, 0)];
/// The most running sums that are taken of each other.
pub(super) const MOST_SUMS: usize = 4;
/// How many plans of each length the search goes on from.
const BEAM: usize = 6;
/// Weights that leave more taps after a running sum have no runs, and going on with them would take seconds.
const MOST_TAPS: usize = 1 << 15;

#[derive(Clone)]
pub(super) struct Plan {
    /// The directions of the running sums.
    pub sums: Vec<Offset>,
    /// Each tap with its factor, in reading order.
    pub taps: Vec<(Offset, i32)>,
}

impl Plan {
    /// The cheapest plan that is found for a square of weights, row by row.
    pub fn of(weights: &[i16]) -> Self {
        let side = weights.len().isqrt() as i32;
        let cells = (0..).zip(weights).filter(|&(_, &weight)| weight != 0);
        let taps =
            cells.map(|(index, &weight)| ((index % side - side / 2, index / side - side / 2), weight.into()));
        let mut beam = vec![Self { sums: Vec::new(), taps: taps.collect() }];
        let mut best = None::<Self>;
        for length in 0..=MOST_SUMS {
            let Some(cheapest) = beam.first() else { break };
            if best.as_ref().is_none_or(|best| cheapest.cost() < best.cost()) {
                best = Some(cheapest.clone());
            }
            if length < MOST_SUMS {
                beam = Self::longer(&beam);
            }
        }
        best.expect("there is a plan")
    }

    /// The most promising plans with one more running sum, the cheapest first.
    fn longer(plans: &[Self]) -> Vec<Self> {
        let mut longer: Vec<Self> = Vec::new();
        for (plan, direction) in plans.iter().flat_map(|plan| DIRECTIONS.map(|direction| (plan, direction))) {
            let mut sums = [&plan.sums[..], &[direction]].concat();
            sums.sort_unstable();
            if longer.iter().all(|known| known.sums != sums) {
                longer.push(Self { sums, taps: differences(&plan.taps, direction) });
                let fewest = longer.iter().map(|plan| plan.taps.len()).min().unwrap_or(0);
                longer.retain(|plan| plan.taps.len() <= MOST_TAPS.min(2 * fewest + 16));
            }
        }
        longer.sort_by_key(Self::cost);
        longer.truncate(BEAM);
        longer
    }

    /// The cost of a cell, in plain taps. A running sum along a row takes several passes.
    pub fn cost(&self) -> usize {
        let sums = self.sums.iter().map(|&(_, down)| if down == 0 { 24 } else { 6 });
        sums.chain(self.taps.iter().map(|(_, factor)| if factor.abs() == 1 { 1 } else { 2 })).sum()
    }
}

/// The taps that give the same from running sums. A cell is its own sum less the one a step back.
fn differences(taps: &[(Offset, i32)], (across, down): Offset) -> Vec<(Offset, i32)> {
    let mut behind = taps.iter().map(|&((x, y), factor)| ((x - across, y - down), -factor)).peekable();
    let mut merged = Vec::new();
    for &((x, y), factor) in taps {
        merged.extend(std::iter::from_fn(|| behind.next_if(|&((left, top), _)| (top, left) < (y, x))));
        let factor = factor + behind.next_if(|&(place, _)| place == (x, y)).map_or(0, |(_, other)| other);
        merged.extend((factor != 0).then_some(((x, y), factor)));
    }
    merged.extend(behind);
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_shapes_take_few_taps_at_any_range() {
        type Holds = fn(i32, i32, i32) -> bool;
        let shapes: [(Holds, usize); 4] = [
            (|_, _, _| true, 4),
            (|x, y, range| x.abs() + y.abs() <= range, 8),
            (|x, y, range| (x - y).abs() <= range, 12),
            (|x, y, _| (x + y) % 2 != 0, 8),
        ];
        for ((holds, most), range) in shapes.into_iter().flat_map(|shape| [(shape, 40), (shape, 90)]) {
            let cells =
                (-range..=range).flat_map(|y| (-range..=range).map(move |x| holds(x, y, range).into()));
            assert!(Plan::of(&Vec::from_iter(cells)).taps.len() <= most);
        }
    }
}
