//! Work that a GPU silently leaves undone, at every place where it could, must end in an error.

use lifework_gpu::Fault::*;

use super::tests::{own_device, task};
use super::*;
use crate::engine::tests::{assert_holds, by_reference, soup};

/// Does some `work` once for each chance of each fault, and then with none. It says whether it met an error.
/// A write that is lost may have been of what the buffer held anyway, but any other fault has to be noticed.
pub(crate) fn with_every_fault(device: &Device, mut work: impl FnMut() -> bool) {
    for fault in [DroppedSubmission, SkippedLaunch, CutLaunch, LostWrite, TornWrite, LostCopy, TornCopy] {
        let mut noticed = 0;
        for chances in 0.. {
            device.inject(Some((fault, chances)));
            let has_failed = work();
            if !device.inject(None) {
                assert!(!has_failed && noticed > 0, "{fault:?}");
                break;
            }
            let may_be_harmless = matches!(fault, LostWrite | TornWrite | TornCopy);
            assert!(has_failed || may_be_harmless, "{fault:?} passed unseen after {chances} chances");
            noticed += u32::from(has_failed);
        }
    }
}

/// Loads a grid, and twice advances and reads it. Whatever is given out, before a failure or after, is true.
fn check(device: &Arc<Device>, start: &Start, task: &Task) {
    let (width, height) = task.grid.size().unwrap();
    let truth = Vec::from_iter((0..=5).map(|age| by_reference(&soup(width, height, 0.4, 1), task, age)));
    let shape = Some(Shape { words: 2, depth: 2, rows: 9 });
    with_every_fault(device, || {
        let Ok(mut engine) = Gpu::new(device.clone(), shape, start.clone(), task) else { return true };
        let mut age = Integer::ZERO;
        let cells_at = |age: &Integer| &truth[age.to_u64().unwrap() as usize];
        assert_eq!((engine.population(), engine.bounds()), (truth[0].population(), truth[0].bounds()));
        for generations in [2, 3] {
            let mut remaining = generations.into();
            let outcome = engine.advance(&mut remaining, &Deadline::default());
            age += Integer::from(generations) - remaining;
            if outcome.is_ok() && engine.cells().is_err() {
                let mut remaining = 1.into();
                engine.advance(&mut remaining, &Deadline::default()).unwrap_err();
                age += Integer::from(1) - remaining;
            }
            assert_holds(&engine, cells_at(&age), task);
        }
        engine.grid().is_err()
    });
}

#[test]
fn no_fault_in_uploading_stepping_measuring_or_downloading_goes_unseen() {
    check(
        &own_device(|_| ()),
        &Start::Cells(soup(70, 20, 0.4, 1)),
        &task(crate::Rule::default(), (70, 20), true),
    );
}

#[test]
fn no_fault_in_filling_or_in_any_band_goes_unseen_in_a_race() {
    let device = own_device(|device| device.most_buffer_bytes = 1200);
    let task = Task { is_racing: true, ..task(crate::Rule::default(), (20, 40), false) };
    check(&device, &Start::Random(RandomCells::new(0.4, 1).unwrap()), &task);
}

#[test]
fn a_submission_that_is_dropped_while_shapes_are_tried_is_seen_at_once() {
    let (device, start) = (own_device(|_| ()), soup(70, 20, 0.4, 1));
    let task = task(crate::Rule::default(), (70, 20), true);
    for chances in 0..12 {
        let mut engine = Gpu::new(device.clone(), None, Start::Cells(start.clone()), &task).unwrap();
        device.inject(Some((DroppedSubmission, chances)));
        // No step after the dropped one may succeed, or the tuner would have timed work that was not done.
        let steps = (0..20).take_while(|_| engine.on_card(|grid| grid.advance(64)).is_ok()).count();
        assert!(device.inject(None) && steps <= chances as usize);
        engine.advance(&mut 1.into(), &Deadline::default()).unwrap_err();
        assert_holds(&engine, &start, &task);
    }
}
