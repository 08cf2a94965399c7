//! What the engines' tests share: running a world, and comparing the outcome with the reference.

use super::*;
use crate::random::Soup;
use crate::topology::first_line;

/// Random cells in a box that is centred as a grid of its size would be.
pub(crate) fn soup(width: u64, height: u64, density: f64, seed: u64) -> Cells {
    let cells = Soup::new(density, seed).unwrap().cells(width as usize, height as usize);
    cells.translated(&first_line(width).into(), &first_line(height).into())
}

/// An engine that has advanced by each of `steps` in turn.
pub(crate) fn advanced(cells: &Cells, task: &Task, steps: &[u64]) -> Box<dyn Stepper> {
    let mut stepper = load(cells, task).unwrap();
    for &step in steps.iter().filter(|&&step| step > 0) {
        let mut remaining = step.into();
        stepper.advance(&mut remaining, &Pace::default()).unwrap();
        assert_eq!(remaining, 0);
    }
    stepper
}

pub(crate) fn by_reference(cells: &Cells, task: &Task, generations: u64) -> Cells {
    let task = Task { settings: Settings::default().engine(Engine::Reference), ..task.clone() };
    advanced(cells, &task, &[generations]).cells().unwrap()
}

/// Checks every way of looking into an engine.
#[track_caller]
pub(crate) fn assert_holds(stepper: &dyn Stepper, expected: &Cells, task: &Task) {
    let list = expected.to_list();
    assert!(stepper.cells().unwrap().to_list() == list, "the cells differ in {task:?}");
    assert_eq!(stepper.population(), expected.population(), "{task:?}");
    assert_eq!(stepper.bounds(), expected.bounds(), "{task:?}");
    for &(x, y) in list.iter().step_by(list.len() / 50 + 1) {
        for (x, y) in [(x, y), (x + 1, y), (x, y - 1)]
            .into_iter()
            .filter_map(|(x, y)| task.grid.locate(&x.into(), &y.into()))
        {
            assert_eq!(stepper.is_alive(&x, &y), expected.get(&x, &y), "({x}, {y}) in {task:?}");
        }
    }
}
