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

/// The faults here come from below wgpu, so this needs lavapipe even where there is a card.
#[cfg(all(feature = "gpu", target_os = "linux"))]
#[test]
fn a_driver_that_fails_gives_an_error_and_no_panic_and_the_checkpoint_resumes() {
    let folder = Folder::new();
    let (source, driver) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/life/faulty_driver.c"), folder.path("faulty.so"));
    let mut compiler = std::process::Command::new("cc");
    assert!(
        compiler.args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&driver).status().unwrap().success()
    );
    let manifest =
        r#"{"file_format_version": "1.0.0", "ICD": {"library_path": "./faulty.so", "api_version": "1.3.0"}}"#;
    std::fs::write(folder.path("faulty.json"), manifest).unwrap();
    let faults = [("wait", "lost"), ("submit", "lost"), ("dispatch", "undone")];
    for (number, (fault, cause)) in faults.into_iter().enumerate() {
        for (job, saved) in [
            ("run --random 40x40 --seed 1 -n 3000 --format rle", "mc"),
            ("sweep --size 9x9 --seed 1 --runs 200 --per-run", "json"),
        ] {
            let resuming = format!("{job} --checkpoint {number}.{saved} --checkpoint-every 0");
            let mut command = folder.command(&format!("{resuming} --engine gpu"));
            command.env("VK_DRIVER_FILES", folder.path("faulty.json")).env("FAULT", fault);
            let output =
                command.env("FAULT_AFTER", if fault == "dispatch" { "30" } else { "8" }).output().unwrap();
            let words = String::from_utf8(output.stderr).unwrap();
            assert!(
                words.contains("the GPU") && words.contains(cause) && !words.contains("panic"),
                "{words}"
            );
            assert_eq!(output.status.code(), Some(1), "{words}");
            assert_eq!(crate::stdout(&folder.run(&resuming).success()), folder.output(job), "{fault}");
        }
    }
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
