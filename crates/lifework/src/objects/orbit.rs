//! The phases of a pattern that comes back to itself.

use num_integer::Integer as _;

use super::{Point, Shape};
use crate::Rule;
use crate::job::Reporter;
use crate::rule::Table;

/// The most live cells, summed over generations, that are followed one by one for any single answer.
pub(crate) const MOST_WORK: u64 = 1 << 24;

/// The rules for this generation and the next, which then take turns. Neither has birth on 0.
#[derive(Debug, Clone)]
pub(crate) struct Dynamics([Table; 2]);

impl Dynamics {
    /// The tables on the plane from a phase on, if the rule has two states and sees the nearest neighbours.
    pub fn new(rule: &Rule, phase: u64) -> Option<Self> {
        Some(Self([rule.against_background(phase).table()?, rule.against_background(phase + 1).table()?]))
    }

    pub fn rule(&self, generation: u64) -> &Table {
        &self.0[generation as usize % 2]
    }

    /// Whether equal cells this many generations apart have the same future.
    pub fn repeats_after(&self, generations: u64) -> bool {
        generations.is_multiple_of(2) || self.0[0] == self.0[1]
    }

    /// `shape`, and then each of its generations.
    pub fn history(&self, shape: Shape) -> impl Iterator<Item = Shape> {
        let mut generation = 0;
        std::iter::successors(Some(shape), move |shape| {
            generation += 1;
            Some(shape.next(self.rule(generation - 1)))
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Motion {
    pub period: u64,
    pub displacement: Point,
}

impl Motion {
    pub fn in_place(period: u64) -> Self {
        Self { period, displacement: Point::ZERO }
    }

    pub fn is_moving(self) -> bool {
        self.displacement != Point::ZERO
    }

    /// The usual notation for the speed of what moves: `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`.
    pub fn speed(self) -> Option<String> {
        let [across, down] = [self.displacement.x, self.displacement.y].map(i64::unsigned_abs);
        let common = self.period.gcd(&across).gcd(&down);
        let (most, least, period) =
            (across.max(down) / common, across.min(down) / common, self.period / common);
        let (cells, direction) = match least {
            0 => (most.to_string(), "orthogonal"),
            _ if least == most => (most.to_string(), "diagonal"),
            _ => (format!("({most},{least})"), "oblique"),
        };
        let cells = if cells == "1" { "" } else { &cells };
        let time = if period == 1 { String::new() } else { format!("/{period}") };
        self.is_moving().then(|| format!("{cells}c{time} {direction}"))
    }

    /// Cells a generation. Division rounds rightly, so equal speeds are equal numbers.
    pub fn velocity(self) -> [f64; 2] {
        [self.displacement.x, self.displacement.y].map(|cells| cells as f64 / self.period as f64)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Orbit {
    /// One least period, which is never empty.
    pub phases: Vec<Shape>,
    pub displacement: Point,
}

impl Orbit {
    /// Runs `shape` alone for at most `longest` generations, to see whether it comes back.
    pub fn find(shape: Shape, dynamics: &Dynamics, longest: u64, reporter: &mut Reporter) -> Option<Self> {
        let (mut work, mut phases) = (shape.population(), vec![shape]);
        for period in 1..=longest {
            let next = phases[phases.len() - 1].next(dynamics.rule(period - 1));
            let displacement = next.displacement_from(&phases[0]).filter(|_| dynamics.repeats_after(period));
            if let Some(displacement) = displacement {
                return Some(Self { phases, displacement });
            }
            reporter.spend(next.population())?;
            work += next.population();
            if next.population() == 0 || work > MOST_WORK {
                break;
            }
            phases.push(next);
        }
        None
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn motion(&self) -> Motion {
        Motion { period: self.period(), displacement: self.displacement }
    }

    /// The same orbit, from some generations before its first phase.
    pub fn rewound(&self, generations: u64) -> Self {
        let periods = generations.div_ceil(self.period());
        let (first, back) =
            (periods * self.period() - generations, self.displacement.times(-(periods as i64)));
        let phase = |generation| self.cells_at(first + generation).map(|cell| cell + back).collect();
        Self { phases: (0..self.period()).map(phase).collect(), displacement: self.displacement }
    }

    /// The cells some generations after the first phase.
    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = Point> {
        let moved = self.displacement.times((generation / self.period()) as i64);
        self.phases[(generation % self.period()) as usize].cells().iter().map(move |&cell| cell + moved)
    }
}
