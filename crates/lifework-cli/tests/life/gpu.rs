use crate::{Folder, stderr};

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_the_gpu_engine_says_how_to_get_it() {
    for call in ["garden 1 --engine gpu", "sweep --size 9x9 --seed 1 --engine gpu"] {
        assert!(stderr(&Folder::new().run(call).code(1).stdout("")).contains("--features gpu"), "{call}");
    }
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_gives_the_processors_output_and_is_named() {
    let folder = Folder::new();
    for call in
        ["garden 100", "run --random 70x33 --seed 1 -n 20 --every 9", "sweep --size 9x9 --seed 1 --per-run"]
    {
        let on_gpu = folder.run(&format!("{call} --engine gpu")).success();
        assert_eq!(crate::stdout(&on_gpu), folder.output(call));
    }
    assert!(stderr(&folder.run("garden 1 --engine gpu --stats").success()).contains("\ngpu:  "));
    for (call, cause) in [
        ("garden 1 --gpu 99", "there is no GPU 99: 0 is"),
        ("run glider -n 1", "plain torus or within dead edges"),
        ("run --random 9x9 --seed 1 --rule Bosco", "Generations"),
        ("run garden -n 1 --seed 1 --noise 0.1", "chance"),
    ] {
        assert!(stderr(&folder.run(&format!("{call} --engine gpu")).code(1)).contains(cause), "{call}");
    }
}

#[cfg(all(feature = "gpu", target_os = "linux"))]
#[test]
fn without_a_driver_only_the_gpu_engine_is_refused_and_a_short_run_looks_for_none() {
    let folder = Folder::new();
    let said = |call: &str| {
        let mut command = folder.command(call);
        let output =
            command.env("VK_DRIVER_FILES", "none.json").env("VK_LOADER_DEBUG", "all").output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    let (is_done, words) = said("garden 1 --engine gpu");
    assert!(!is_done && words.contains("no GPU was found") && words.contains("none.json"), "{words}");
    assert_eq!(said("run --random 2000x2000 --seed 1 -n 9 --format summary"), (true, String::new()));
}

#[cfg(all(feature = "gpu", unix))]
#[test]
fn ctrl_c_leaves_a_checkpoint_of_a_true_generation() {
    let (folder, job) = (Folder::new(), "run --random 200x200 --rule B2/S --seed 1 --format rle");
    let mut child = folder
        .command(&format!("{job} -n 1e15 --engine gpu --checkpoint run.mc --checkpoint-every 0"))
        .spawn()
        .unwrap();
    let saved = || {
        std::fs::read_to_string(folder.path("run.mc"))
            .ok()?
            .lines()
            .find_map(|line| line.strip_prefix("#G ")?.parse::<u64>().ok())
    };
    while saved() <= Some(0) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    crate::signals::send(&child, nix::sys::signal::Signal::SIGINT);
    assert_eq!(crate::signals::shell_code(child.wait().unwrap()), Some(130));
    let job = format!("{job} -n {}", saved().unwrap() + 1);
    assert_eq!(
        crate::stdout(&folder.run(&format!("{job} --checkpoint run.mc")).success()),
        folder.output(&job)
    );
}
