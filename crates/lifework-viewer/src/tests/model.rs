//! Random actions, against a model of undo that is two plain lists of everything that can be seen.

use lifework::{Integer, Rect, Transform};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::*;

#[derive(Debug, Clone, PartialEq)]
struct Seen {
    /// The world, and what reset returns to, as RLE with their rules, places and generations.
    worlds: [String; 2],
    opening: u32,
    revision: u32,
    populations: Vec<f64>,
    selection: Option<Rect>,
    camera: (Point, i32, bool),
}

fn seen(viewer: &Viewer) -> Seen {
    let text = |world: &World| String::from_utf8(world.to_bytes(lifework::Format::Rle).unwrap()).unwrap();
    Seen {
        worlds: [viewer.world(), viewer.origin()].map(text),
        opening: viewer.opening(),
        revision: viewer.revision(),
        populations: viewer.graph().populations().collect(),
        selection: viewer.editor.selection.clone().or(viewer.editor.lifted.clone()),
        camera: (viewer.camera.centre.clone(), viewer.camera.level, viewer.follows),
    }
}

fn soup(random: &mut SplitMix64) -> World {
    let rules =
        ["Life:T14,12", "HighLife:P14,12", "Life:K14,12*", "/2/3:T14,12", "LifeHistory:T0,12", "Life:"];
    let rule = rules[random.next_u32() as usize % rules.len()];
    Loader::default().rule(rule).unwrap().random(8, 8, 0.4, random.next_u64()).unwrap()
}

/// Does anything but undo and redo.
fn act(viewer: &mut Viewer, simulation: &mut Simulation, random: &mut SplitMix64) -> Result<()> {
    let cell: Point = [(); 2].map(|()| Integer::from(i64::from(random.next_u32() % 15) - 7)).into();
    match random.next_u32() % 22 {
        0 | 1 => {
            viewer.draw_to(cell)?;
            viewer.editor.stroke = None;
        }
        2 | 3 => {
            viewer.go_to(viewer.heading() + cell.0)?;
            while viewer.playback.goal.is_some() {
                run_job(viewer, simulation, 0);
            }
        }
        4 => viewer.reset(),
        5 => viewer.open(soup(random), random.next_u32()),
        6 => viewer.select_all(),
        7 => {
            viewer.start_selection(Point::default());
            viewer.select_to(cell);
            viewer.editor.anchor = None;
        }
        8 | 9 => viewer.move_selected(&cell.0, &cell.1)?,
        10 => viewer.transform_selected(Transform::Rot90)?,
        11 => viewer.cut()?,
        12 => viewer.paste()?,
        13 => viewer.lift()?,
        14 => {
            viewer.editor.cursor = Some(cell);
            viewer.press()?;
        }
        15 => viewer.editor.let_go(),
        16 => viewer.advance_selected()?,
        17 => viewer.clear_outside()?,
        18 => viewer.edit(|world| world.set_rule("B36/S23".parse()?))?,
        19 => viewer.camera.centre = cell,
        20 => viewer.follows ^= true,
        _ => viewer.camera.level = -(random.next_u32() as i32 & 1),
    }
    Ok(())
}

/// Undoes or redoes, in the viewer and in the model, whose two lists are the states before and those undone.
fn undo(viewer: &mut Viewer, lists: &mut [Vec<Seen>; 2], redo: bool) -> bool {
    let (present, expected) = (seen(viewer), lists[usize::from(redo)].pop());
    assert_eq!(viewer.undo(redo).is_ok(), expected.is_some());
    assert_eq!(seen(viewer), *expected.as_ref().unwrap_or(&present));
    lists[usize::from(!redo)].extend(expected.is_some().then_some(present));
    expected.is_some()
}

#[test]
fn undoing_all_and_redoing_all_pass_through_the_same_states() {
    let mut changes = 0;
    for seed in 0..150 {
        let mut random = SplitMix64::seed_from_u64(seed);
        let ((mut viewer, mut simulation), mut lists) = (viewer_of(&soup(&mut random)), [vec![], vec![]]);
        for _ in 0..60 {
            if random.next_u32() % 6 == 0 {
                undo(&mut viewer, &mut lists, random.next_u32() % 3 == 0);
                continue;
            }
            let before = seen(&viewer);
            let (is_refused, after) =
                (act(&mut viewer, &mut simulation, &mut random).is_err(), seen(&viewer));
            assert!(!is_refused || after == before, "seed {seed}: {before:?} {after:?}");
            if after.revision == before.revision {
                assert_eq!(after.worlds[1], before.worlds[1], "seed {seed}");
            } else {
                lists[0].push(before);
                lists[1].clear();
            }
            let mut expected = viewer.origin().try_clone().unwrap();
            expected.advance(viewer.world().generation() - expected.generation()).unwrap();
            assert!(expected.has_same_cells(viewer.world()).unwrap(), "seed {seed}");
        }
        for redo in [false, true, false] {
            while undo(&mut viewer, &mut lists, redo) {}
        }
        changes += lists[1].len();
    }
    assert!(changes > 1000, "{changes}");
}
