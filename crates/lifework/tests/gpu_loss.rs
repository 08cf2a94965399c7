//! Losing the GPU that all worlds share. This test is a program of its own, since it would fail any other.
#![cfg(feature = "gpu")]

use std::time::Duration;

use lifework::{Checkpoint, Engine, Loader, Settings, World};

#[test]
fn a_run_that_loses_its_gpu_stops_with_its_checkpoint_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.mc");
    let start =
        |engine| Loader::default().settings(Settings::default().engine(engine)).random(200, 99, 0.4, 1);
    let mut world = start(Engine::Gpu).unwrap();
    let mut checkpoint = Checkpoint::begin(&path, &mut world, 300).unwrap();
    world.advance(40).unwrap();
    checkpoint.save(&world).unwrap();
    world.advance(9).unwrap();

    lifework_gpu::adapters()[0].device().unwrap().destroy();
    let failure = world.advance_for(100, Duration::MAX).unwrap_err().to_string();
    assert!(failure.contains("at generation 40") && failure.contains("the GPU"), "{failure}");
    checkpoint.save(&world).unwrap();
    drop(checkpoint);

    // The next world opens the device anew.
    let (mut resumed, mut unbroken) = (start(Engine::Gpu).unwrap(), World::random(200, 99, 0.4, 1).unwrap());
    Checkpoint::begin(&path, &mut resumed, 300).unwrap();
    assert_eq!(*resumed.generation(), 40);
    resumed.advance(260).unwrap();
    unbroken.advance(300).unwrap();
    assert_eq!(resumed.to_string(), unbroken.to_string());
}
