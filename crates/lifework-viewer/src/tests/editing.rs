//! Edits that could lose or tear cells.

use lifework::{Rect, Transform};

use super::*;

fn cells(viewer: &Viewer) -> Vec<(i64, i64)> {
    viewer.world().live_cells().unwrap()
}

fn draw(viewer: &mut Viewer, cells: &[(i64, i64)]) {
    for &(x, y) in cells {
        viewer.draw_to((x.into(), y.into())).unwrap();
        viewer.editor.stroke = None;
    }
}

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn glider_on(grid: &str) -> (Viewer, Simulation) {
    let (mut viewer, simulation) = viewer_of(&World::new(grid.parse().unwrap()));
    draw(&mut viewer, &GLIDER);
    viewer.select_all();
    (viewer, simulation)
}

#[test]
fn reset_returns_to_the_last_edit() {
    let (mut viewer, mut simulation) = glider_on("");
    go_to(&mut viewer, &mut simulation, 9);
    viewer.undo(false).unwrap();
    viewer.undo(true).unwrap();
    assert_eq!(viewer.figures().generation, 9);
    viewer.reset();
    assert_eq!(cells(&viewer), GLIDER);

    let (mut viewer, mut simulation) = viewer_of(&gun());
    go_to(&mut viewer, &mut simulation, 100);
    viewer.select_all();
    viewer.clear_selected().unwrap();
    draw(&mut viewer, &GLIDER);
    go_to(&mut viewer, &mut simulation, 130);
    viewer.reset();
    assert!(cells(&viewer) == GLIDER && viewer.figures().generation == 100);
}

#[test]
fn lifted_cells_stay_until_they_are_put_down() {
    let (mut viewer, mut simulation) = glider_on("");
    let selection = viewer.editor.selection.clone();
    viewer.lift().unwrap();
    viewer.move_by(5, 0);
    viewer.editor.let_go();
    assert!(cells(&viewer) == GLIDER && viewer.editor.selection == selection);
    assert!(viewer.editor.clipboard.is_none());

    viewer.lift().unwrap();
    viewer.move_by(1, 0);
    viewer.press().unwrap();
    assert_eq!(cells(&viewer), GLIDER.map(|(x, y)| (x + 1, y)));
    viewer.undo(false).unwrap();
    assert!(cells(&viewer) == GLIDER && viewer.editor.selection == selection);

    viewer.lift().unwrap();
    go_to(&mut viewer, &mut simulation, 4);
    assert!(viewer.editor.stamp.is_none() && viewer.editor.selection == selection);
}

#[test]
fn a_turn_after_an_undone_turn_is_the_same_turn() {
    let (mut viewer, _) = viewer_of(&gun());
    viewer.select_all();
    viewer.transform_selected(Transform::Rot90).unwrap();
    let turned = cells(&viewer);
    viewer.undo(false).unwrap();
    viewer.transform_selected(Transform::Rot90).unwrap();
    assert_eq!(cells(&viewer), turned);
}

#[test]
fn a_selection_stays_whole_over_an_edge_and_over_other_cells() {
    for grid in ["T12,10", "T12+3,10", "K12,10*", "K12*,10", "C12,10", "T12,0"] {
        for (dx, dy) in [(4, 0), (5, 0), (-7, -1), (0, 3), (-3, -3)] {
            let (mut viewer, _) = glider_on(grid);
            draw(&mut viewer, &[(-3, -3), (-2, -2)]);
            let before = cells(&viewer);
            viewer.move_selected(&dx.into(), &dy.into()).unwrap();
            for _ in 0..4 {
                viewer.transform_selected(Transform::Rot90).unwrap();
                assert_eq!(viewer.movable().unwrap().population(), 5, "{grid} {dx} {dy}");
            }
            viewer.move_selected(&(-dx).into(), &(-dy).into()).unwrap();
            assert_eq!(cells(&viewer), before, "{grid} {dx} {dy}");
        }
    }
}

#[test]
fn a_selection_over_an_edge_is_copied_advanced_and_cleared_whole() {
    let (mut viewer, _) = glider_on("T12,10");
    viewer.editor.select(Some(Rect::new(-1, -1, 5, 5)));
    viewer.move_selected(&5.into(), &0.into()).unwrap();
    assert_eq!(viewer.selected().unwrap().population(), 5);
    let mut expected = viewer.world().try_clone().unwrap();
    expected.advance(1).unwrap();
    viewer.advance_selected().unwrap();
    assert_eq!(cells(&viewer), expected.live_cells().unwrap());
    viewer.clear_selected().unwrap();
    assert_eq!(cells(&viewer), []);
}

#[test]
fn a_turn_that_would_lay_cells_on_each_other_is_refused() {
    let (mut viewer, _) = viewer_of(&"x = 8, y = 1, rule = B3/S23:T12,5\n8o!".parse().unwrap());
    viewer.select_all();
    assert!(matches!(viewer.transform_selected(Transform::Rot90), Err(Error::OverlapsItself)));
    assert!(cells(&viewer).len() == 8 && viewer.opening_after_undo(false).is_none());
}
