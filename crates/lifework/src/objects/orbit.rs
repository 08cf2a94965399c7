//! The phases of a pattern that comes back to itself.

use super::recurrence::Sample;
use super::shape::Cell;
use super::{Course, Dynamics, MOST_WORK, Motion, Point, Shape};
use crate::job::Reporter;

#[derive(Debug, Clone)]
pub(crate) struct Orbit {
    /// One least period, which is never empty.
    pub phases: Vec<Shape>,
    pub displacement: Point,
    pub course: Course,
}

impl Orbit {
    fn new(phases: Vec<Shape>, displacement: Point, dynamics: &Dynamics) -> Option<Self> {
        let velocity = Motion { period: phases.len() as u64, displacement }.velocity();
        let boxes = (0..).zip(&phases).map(|(age, phase)| Course::through(phase.corners(), age, velocity));
        let course = boxes.reduce(Course::union)?.with_reach(dynamics.reach());
        Some(Self { phases, displacement, course })
    }

    /// Runs `shape` alone for at most `longest` generations, to see whether it comes back.
    pub fn find(shape: Shape, dynamics: &Dynamics, longest: u64, reporter: &mut Reporter) -> Option<Self> {
        if !dynamics.steps_lists() {
            return Self::find_in_engine(shape, dynamics, longest, reporter);
        }
        let (mut work, mut phases) = (shape.population(), vec![shape]);
        for period in 1..=longest {
            let next = phases[phases.len() - 1].next(&dynamics.table(period - 1)?);
            let displacement = next.displacement_from(&phases[0]).filter(|_| dynamics.repeats_after(period));
            if let Some(displacement) = displacement {
                return Self::new(phases, displacement, dynamics);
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

    /// Listing an engine's cells costs more than stepping them, so only what is seen to recur is listed.
    fn find_in_engine(
        shape: Shape,
        dynamics: &Dynamics,
        longest: u64,
        reporter: &mut Reporter,
    ) -> Option<Self> {
        let mut world = dynamics.world(&shape)?;
        let mut first = Sample::new(&world, 0).ok()?;
        for period in 1..=longest as usize {
            reporter.advance(&mut world, 1).ok()?;
            let population = world.population().to_u64()?;
            if let Some(displacement) = first.find_in(&world, Some(population)).ok()? {
                let mut history = dynamics.history(shape);
                let phases = (0..period).map(|_| reporter.spend(population).and_then(|()| history.next()));
                return Self::new(phases.collect::<Option<_>>()?, displacement, dynamics);
            }
            // A piece of something larger may die or explode when it is alone.
            if population == 0 || population > 64 * shape.population() + 1024 {
                break;
            }
        }
        None
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn motion(&self) -> Motion {
        Motion { period: self.period(), displacement: self.displacement }
    }

    /// The orbit that starts some generations before this one's first phase.
    pub fn rewound(&self, generations: u64) -> Self {
        let phases = (0..self.period()).map(|age| self.cells_at(age as i64 - generations as i64).collect());
        Self { phases: phases.collect(), course: self.course.moved(Point::ZERO, generations as f64), ..*self }
    }

    /// The cells some generations after the first phase, or before it had they always been alone.
    pub fn cells_at(&self, generation: i64) -> impl Iterator<Item = Cell> {
        let period = self.period() as i64;
        let moved = self.displacement.times(generation.div_euclid(period));
        self.phases[generation.rem_euclid(period) as usize]
            .cells()
            .map(move |(at, state)| (at + moved, state))
    }
}
