//! How a shape that is alone on the plane changes, under a rule of any family.

use super::Shape;
use crate::engine::Task;
use crate::{Engine, Rule, Settings, World};

#[derive(Debug, Clone)]
pub(crate) struct Dynamics {
    /// The rules for this generation and the next, which then take turns.
    rules: [Rule; 2],
    settings: Settings,
}

impl Dynamics {
    /// The dynamics from an odd or an even generation. Only a two-state 3x3 rule may have birth on 0.
    pub fn new(rule: &Rule, is_odd: bool, settings: &Settings) -> Self {
        let rule =
            |is_odd| if rule.has_birth_on_zero() { rule.against_background(is_odd) } else { rule.clone() };
        Self {
            rules: [is_odd, !is_odd].map(rule),
            settings: settings.clone().engine(Engine::Tiled).threads(1),
        }
    }

    pub fn rule(&self, generation: u64) -> &Rule {
        &self.rules[generation as usize % 2]
    }

    /// Cells this far apart along both axes, or nearer, have a neighbour in common.
    pub fn reach(&self) -> i64 {
        2 * self.rules[0].range() as i64
    }

    /// Whether equal cells this many generations apart have the same future.
    pub fn repeats_after(&self, generations: u64) -> bool {
        generations.is_multiple_of(2) || self.rules[0] == self.rules[1]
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
            if generation > 0 && self.steps_lists() {
                shape = shape.next(self.rule(generation - 1));
            } else if generation > 0 {
                let world = world.get_or_insert_with(|| self.world(&shape)).as_mut()?;
                shape = Shape::of_cells(world.advance(1).and_then(|()| world.cells()).ok()?)?;
            }
            Some(shape.clone())
        })
    }
}
