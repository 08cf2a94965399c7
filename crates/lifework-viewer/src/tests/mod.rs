mod editing;
mod model;

use std::time::Duration;

use lifework::{Engine, Loader, Settings, World};
use web_time::Instant;

use super::*;

fn gun() -> World {
    Loader::default().settings(Settings::default().engine(Engine::HashLife)).find("gosper-gun").unwrap()
}

fn viewer_of(world: &World) -> (Viewer, Simulation) {
    let screen = Screen { width: 100, height: 60, tallness: 0, detail: 0 };
    (Viewer::new(world, screen, (), false).unwrap(), Simulation::default())
}

fn run_job(viewer: &mut Viewer, simulation: &mut Simulation, seconds_later: u64) {
    let job = viewer.next_job(Instant::now() + Duration::from_secs(seconds_later)).unwrap();
    viewer.receive(simulation.run(job)).unwrap();
}

fn go_to(viewer: &mut Viewer, simulation: &mut Simulation, generation: u64) {
    viewer.go_to(generation.into()).unwrap();
    while viewer.playback.goal.is_some() {
        run_job(viewer, simulation, 0);
    }
}

#[test]
fn drawing_goes_to_the_engine_that_is_running() {
    let (mut expected, (mut viewer, mut simulation)) = (gun(), viewer_of(&gun()));
    go_to(&mut viewer, &mut simulation, 40);
    expected.advance(40).unwrap();
    for x in [-9, -7] {
        viewer.draw_to((x.into(), (-9).into())).unwrap();
    }
    (-9..=-7).for_each(|x| expected.set(x, -9).unwrap());
    viewer.go_to(41.into()).unwrap();
    let job = viewer.next_job(Instant::now()).unwrap();
    assert!(job.start.is_none());
    viewer.receive(simulation.run(job)).unwrap();
    go_to(&mut viewer, &mut simulation, 45);
    expected.advance(5).unwrap();
    assert_eq!(viewer.world().live_cells().unwrap(), expected.live_cells().unwrap());

    viewer.undo(false).unwrap();
    go_to(&mut viewer, &mut simulation, 45);
    assert_eq!(viewer.world().population(), expected.population() - 3);
}

#[test]
fn a_world_that_is_slow_to_copy_is_drawn_from_its_engine_until_it_is_needed() {
    let (mut expected, (mut viewer, mut simulation)) = (gun(), viewer_of(&gun()));
    go_to(&mut viewer, &mut simulation, 1);
    simulation.latest_copy = Some((Instant::now(), Duration::from_secs(3600)));
    (viewer.playback.is_playing, viewer.follows) = (true, true);
    (1..=200).for_each(|second| run_job(&mut viewer, &mut simulation, second));
    expected.advance(201).unwrap();
    assert!(!viewer.is_current() && *viewer.world().generation() == 1);
    assert_eq!(&viewer.figures().generation, expected.generation());
    assert_eq!(viewer.figures().population, expected.population());
    let frame = viewer.picture().unwrap();
    assert!(frame.camera == viewer.camera);

    viewer.catch_up();
    run_job(&mut viewer, &mut simulation, 0);
    assert!(viewer.is_current() && viewer.picture().unwrap().densities == frame.densities);
    assert_eq!(viewer.world().live_cells().unwrap(), expected.live_cells().unwrap());
    assert_eq!(viewer.graph().populations().len(), 202);
    go_to(&mut viewer, &mut simulation, 30);
    assert_eq!(viewer.figures().population, 41);
}

#[test]
fn undo_goes_back_past_an_opened_world_to_the_last_one_with_its_past() {
    let (mut viewer, mut simulation) = viewer_of(&gun());
    go_to(&mut viewer, &mut simulation, 30);
    viewer.open(World::load("glider").unwrap(), 7);
    go_to(&mut viewer, &mut simulation, 4);
    assert_eq!((viewer.opening(), viewer.opening_after_undo(false)), (7, Some(0)));
    viewer.undo(false).unwrap();
    assert!(viewer.opening() == 0 && viewer.figures().population == 41 && viewer.remembers(7));
    go_to(&mut viewer, &mut simulation, 29);
    viewer.reset();
    assert_eq!(viewer.world().pattern().unwrap(), gun().pattern().unwrap());
    viewer.edit(|world| world.set(-9, -9)).unwrap();
    assert!(!viewer.remembers(7));
}

#[test]
fn the_stages_bring_back_the_start_the_edits_and_the_generation() {
    let (mut viewer, mut simulation) = viewer_of(&gun());
    assert!(viewer.stages().iter().all(Option::is_none));
    viewer.edit(|world| world.set(-9, -9)).unwrap();
    go_to(&mut viewer, &mut simulation, 30);
    viewer.edit(|world| world.set(-7, -7)).unwrap();
    go_to(&mut viewer, &mut simulation, 60);

    let [start, edited, latest] = viewer.stages().map(|world| world.unwrap().try_clone().unwrap());
    let (mut restored, _) = viewer_of(&start);
    restored.restore(Some(edited), Some(latest));
    assert!(restored.world().has_same_cells(viewer.world()).unwrap() && restored.figures().generation == 60);
    restored.reset();
    assert!(restored.figures().generation == 30 && restored.figures().population == 42);
    restored.undo(false).unwrap();
    assert!(restored.figures().generation == 0 && restored.figures().population == 37);
}

#[test]
fn a_world_is_small_only_if_its_grid_and_all_its_stages_are() {
    assert!(viewer_of(&gun()).0.is_small());
    assert!(viewer_of(&World::random(100, 100, 0.5, 1).unwrap()).0.is_small());
    assert!(!viewer_of(&World::random(3000, 3000, 0.0, 1).unwrap()).0.is_small());

    let (mut viewer, mut simulation) = viewer_of(&World::random(200, 200, 1.0, 1).unwrap());
    go_to(&mut viewer, &mut simulation, 2);
    assert!(viewer.figures().population == 0 && !viewer.is_small());
}

#[test]
fn the_graph_claims_no_more_than_it_has_seen() {
    let (mut viewer, mut simulation) = viewer_of(&World::load("r-pentomino").unwrap());
    let told = |viewer: &Viewer| {
        let (graph, number) = (viewer.graph(), |number: &lifework::Integer| number.to_u64().unwrap());
        (graph.range().unwrap().map(number), number(graph.start().unwrap()), graph.has_gaps())
    };
    (1..=4).for_each(|generation| viewer.go_to(generation.into()).unwrap());
    go_to(&mut viewer, &mut simulation, 5);
    assert_eq!(told(&viewer), ([5, 9], 0, false));
    go_to(&mut viewer, &mut simulation, 1103);
    assert_eq!(told(&viewer), ([116, 116], 1103, false));
    viewer.playback.is_playing = true;
    viewer.playback.change_speed(4);
    run_job(&mut viewer, &mut simulation, 1);
    assert_eq!(told(&viewer), ([116, 116], 1103, true));
}
