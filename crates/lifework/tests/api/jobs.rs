//! Every kind of long work is stopped, saved and resumed by one policy.

use std::fs;
use std::path::Path;
use std::time::Duration;

use lifework::{
    Census, ErrorKind, Event, Format, Integer, Job, Result, Rule, Settings, Survey, Sweep, World,
};

/// Does so much of one kind of work, which starts from a seed, and gives its result as text.
type Work = fn(&mut Job, u64, u64, &mut dyn FnMut(Event) -> bool) -> Result<String>;

const KINDS: [Work; 3] = [
    |job, seed, generations, listener| {
        let mut world = World::random(64, 64, 0.5, seed)?;
        world.set_rule("Seeds".parse()?)?;
        job.advance(&mut world, generations, listener)?;
        Ok(String::from_utf8(world.to_bytes(Format::Rle)?).unwrap())
    },
    |job, seed, runs, listener| {
        let (survey, mut ensembles) =
            (Survey::from(Sweep::new("T12,12".parse()?, [0.4], runs, seed)?), Vec::new());
        job.sweep(&survey, &mut ensembles, None, listener).map(|()| ensembles[0].to_json())
    },
    |job, seed, soups, listener| {
        let mut census = Census::new(Rule::default())?;
        job.census(&mut census, &seed.to_string(), 0..soups, &Settings::default(), listener)?;
        Ok(census.to_json())
    },
];
const ENDLESS: u64 = 1 << 50;

fn saving_always(path: &Path) -> Job {
    Job::with_checkpoint(path, Some(Duration::ZERO)).unwrap()
}

/// The amount from which a checkpoint resumes, without any more work being done.
fn saved_amount(work: Work, path: &Path, amount: u64) -> Integer {
    let mut start = None;
    let stopped = work(&mut saving_always(path), 1, amount, &mut |event| {
        let Event::Started(done) = event else { panic!("{event:?} came after the work was stopped") };
        start = Some(done.clone());
        false
    });
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
    start.unwrap()
}

#[test]
fn finished_work_is_read_back_and_other_work_is_refused() {
    for (work, name) in KINDS.into_iter().flat_map(|work| [(work, "saved"), (work, "saved.gz")]) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        let plain = work(&mut Job::default(), 1, 60, &mut |_| true).unwrap();
        for _ in 0..2 {
            assert_eq!(work(&mut saving_always(&path), 1, 60, &mut |_| true).unwrap(), plain);
        }
        assert_eq!(saved_amount(work, &path, 60), 60);
        let held = fs::read(&path).unwrap();
        let refusal = work(&mut saving_always(&path), 2, 60, &mut |_| true).unwrap_err().to_string();
        assert!(refusal.contains(name) && refusal.contains("it is left as it is"), "{refusal}");
        assert_eq!((fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (held, 1));
    }
}

#[test]
fn work_that_is_stopped_is_saved_before_any_save_is_due() {
    for work in KINDS {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut seen) = (folder.path().join("saved"), Integer::from(0));
        let mut job = Job::with_checkpoint(&path, Some(Duration::MAX)).unwrap();
        let stopped = work(&mut job, 1, ENDLESS, &mut |event| {
            if let Event::Progress(done) = event {
                seen = done.clone();
            }
            seen < 100
        });
        assert_eq!((stopped.unwrap_err().kind(), job.is_saved()), (ErrorKind::Interrupted, true));
        let saved = saved_amount(work, &path, ENDLESS);
        assert!(saved > 0 && job.saved().unwrap().contains(&saved.to_string()), "{job:?}");
    }
}

#[test]
fn work_that_is_saved_after_every_short_slice_still_hears_its_listener() {
    let (folder, mut census) = (tempfile::tempdir().unwrap(), Census::new(Rule::default()).unwrap());
    let (mut job, settings) = (saving_always(&folder.path().join("saved")), Settings::default().threads(1));
    let stopped =
        job.census(&mut census, "k", 0..100, &settings, |event| !matches!(event, Event::Progress(_)));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
    assert!(census.soups() <= 4 && job.is_saved(), "{}", census.soups());
}

#[test]
#[cfg(unix)]
fn saves_that_fail_give_one_warning_and_do_not_cost_the_result() {
    for work in KINDS {
        let (folder, mut warnings) = (tempfile::tempdir().unwrap(), Vec::new());
        let mut job = saving_always(&folder.path().join("saved"));
        let result = work(&mut job, 1, 60, &mut |event| {
            match event {
                Event::Started(_) => fs::remove_dir_all(folder.path()).unwrap(),
                Event::Warning(warning) => warnings.push(warning.to_string()),
                _ => {}
            }
            true
        });
        assert_eq!(result.unwrap(), work(&mut Job::default(), 1, 60, &mut |_| true).unwrap());
        assert!(matches!(&warnings[..], [only] if only.contains("the checkpoint stays at")), "{warnings:?}");
        assert!(!job.is_saved());
        // The failure is not held against later work of the same job.
        fs::create_dir(folder.path()).unwrap();
        work(&mut job, 1, 60, &mut |_| true).unwrap();
        assert!(job.is_saved());
    }
}
