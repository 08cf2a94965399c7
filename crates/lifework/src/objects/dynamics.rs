//! How a shape that is alone on the plane changes, under a rule of any family.

use super::Shape;
use crate::engine::Task;
use crate::rule::Table;
use crate::{Engine, Rule, Settings, World};

#[derive(Debug, Clone)]
pub(crate) struct Dynamics {
    /// The rule for each generation of a period from this one on. None of them has birth on 0.
    rules: Vec<Rule>,
    settings: Settings,
}

impl Dynamics {
    /// The dynamics from a phase of the rule on.
    pub fn new(rule: &Rule, phase: u64, settings: &Settings) -> Self {
        let rules = Vec::from_iter((0..rule.period()).map(|later| rule.against_background(phase + later)));
        Self { rules, settings: settings.clone().engine(Engine::Tiled).threads(1) }
    }

    /// The truth table for a generation, if the rule has two states and sees only the nearest neighbours.
    pub fn table(&self, generation: u64) -> Option<Table> {
        self.rules[generation as usize & (self.rules.len() - 1)].table()
    }

    /// Cells this far apart along both axes, or nearer, have a neighbour in common.
    pub fn reach(&self) -> i64 {
        2 * self.rules[0].range() as i64
    }

    /// Whether equal cells this many generations apart have the same future.
    pub fn repeats_after(&self, generations: u64) -> bool {
        generations.is_multiple_of(self.rules.len() as u64)
            || self.rules.iter().all(|rule| *rule == self.rules[0])
    }

    /// Whether a shape is stepped as the list that it is. Under the other families it is run in an engine.
    pub fn steps_lists(&self) -> bool {
        self.rules[0].is_two_state_3x3()
    }

    /// A world that holds only `shape`, if there is the memory for one.
    pub(super) fn world(&self, shape: &Shape) -> Option<World> {
        let task = Task { rule: self.rules[0].clone(), settings: self.settings.clone(), ..Task::default() };
        Some(World::from_cells(shape.to_cells(self.settings.memory).ok()?, task))
    }

    /// `shape`, and then each of its generations. They end only if an engine runs out of memory.
    pub fn history(&self, mut shape: Shape) -> impl Iterator<Item = Shape> {
        let mut world = None;
        (0..).map_while(move |generation| {
            if generation > 0
                && let Some(table) = self.table(generation - 1)
            {
                shape = shape.next(&table);
            } else if generation > 0 {
                let world = world.get_or_insert_with(|| self.world(&shape)).as_mut()?;
                shape = Shape::of_cells(world.advance(1).and_then(|()| world.cells()).ok()?)?;
            }
            Some(shape.clone())
        })
    }
}
