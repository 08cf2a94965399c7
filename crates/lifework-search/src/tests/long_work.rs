//! Stopping, saving and resuming, and the memory limit.

use std::fs;
use std::path::Path;
use std::time::Duration;

use lifework::{ErrorKind, Event, Job, Settings};

use super::{cells_of, solve, threads};
use crate::race::Technique;
use crate::{Outcome, Search, Searching};

/// Goes on from a checkpoint for so many saves.
fn resume(
    search: &Search,
    path: &Path,
    technique: Option<Technique>,
    settings: &Settings,
    mut saves: u32,
) -> Searching {
    let mut searching = search.start(settings).unwrap();
    technique.inspect(|&technique| assert!(searching.keep_only(technique)));
    let outcome = searching.run(&mut Job::with_checkpoint(path, Some(Duration::ZERO)).unwrap(), |event| {
        saves = saves.saturating_sub(matches!(event, Event::Progress(_)).into());
        saves > 0
    });
    assert!(outcome.is_ok() || outcome.unwrap_err().kind() == ErrorKind::Interrupted);
    searching
}

#[test]
fn a_search_that_is_stopped_again_and_again_ends_as_one_that_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let searches = [
        (Search::in_box(6, 5).period(1).all(), Some(Technique::Backtracking)),
        (Search::in_box(5, 6).period(2).all(), Some(Technique::Learning)),
        (Search::in_box(7, 9).period(4).moving(0, 2).all(), Some(Technique::Rows)),
        (Search::of_width(9).period(3).moving(1, 0), None),
        (Search::in_box(7, 5).period(4).moving(2, 0).smallest().all(), None),
    ];
    for (number, (search, technique)) in searches.into_iter().enumerate() {
        let (path, mut runs) = (folder.path().join(number.to_string()), 1);
        while resume(&search, &path, technique, &threads(1 + (runs - 1) % 3), 3 * runs as u32).outcome()
            == Outcome::Stopped
        {
            runs += 1;
        }
        let found =
            Vec::from_iter(resume(&search, &path, None, &threads(1), 1).solutions().iter().map(cells_of));
        assert_eq!(Some(found), solve(&search, None, &threads(1)), "{search:?}");
        assert!(runs > 1, "{search:?}");
    }
}

#[test]
fn a_checkpoint_that_is_damaged_or_of_another_search_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (path, search) = (folder.path().join("saved.json"), Search::in_box(6, 6).period(3));
    assert_eq!(resume(&search, &path, None, &threads(1), 9).outcome(), Outcome::Stopped);
    let text = fs::read_to_string(&path).unwrap();
    for (search, text, cause) in [
        (search.clone().period(4), text.clone(), "another period or move"),
        (search.clone().all(), text.clone(), "another number of solutions"),
        (search.clone().rule("HighLife".parse().unwrap()), text.clone(), "another rule"),
        (search.clone(), text.replace("\"Any\"", "\"Nothing\""), "has been changed"),
        (search.clone(), text[..text.len() / 2].into(), "no whole checkpoint"),
        (search.clone(), text.replace("\"search_version\":1", "\"search_version\":2"), "needs the release"),
    ] {
        fs::write(&path, &text).unwrap();
        let mut searching = search.start(&threads(1)).unwrap();
        let error = searching.run(&mut Job::with_checkpoint(&path, None).unwrap(), |_| true).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!((searching.outcome(), fs::read_to_string(&path).unwrap()), (Outcome::Stopped, text));
    }
}

#[test]
fn a_search_that_runs_out_of_memory_has_stopped_and_can_go_on_with_more() {
    let folder = tempfile::tempdir().unwrap();
    let (path, search) = (folder.path().join("saved.json"), Search::in_box(7, 6).period(1).all());
    for (search, bytes) in
        [(Search::in_box(5000, 5000).period(900).all(), 1 << 30), (search.clone(), 1 << 20)]
    {
        fs::remove_file(&path).ok();
        let mut searching = search.start(&threads(2).max_memory(bytes)).unwrap();
        let error = searching.run(&mut Job::with_checkpoint(&path, None).unwrap(), |_| true).unwrap_err();
        assert_eq!((error.kind(), searching.outcome()), (ErrorKind::OutOfMemory, Outcome::Stopped));
    }
    let mut searching = search.start(&threads(2)).unwrap();
    searching.run(&mut Job::with_checkpoint(&path, None).unwrap(), |_| true).unwrap();
    let found = searching.solutions();
    assert_eq!(Some(Vec::from_iter(found.iter().map(cells_of))), solve(&search, None, &threads(1)));
}

#[test]
fn an_endless_list_is_given_one_at_a_time() {
    let mut searching = Search::of_width(3).period(1).all().start(&threads(2)).unwrap();
    let codes = searching.by_ref().take(300).map(|solution| solution.unwrap().apgcode().unwrap().to_owned());
    assert_eq!(std::collections::BTreeSet::from_iter(codes).len(), 300);
    assert_eq!(searching.outcome(), Outcome::Stopped);
}

#[test]
fn a_stopped_search_has_a_partial_result() {
    let folder = tempfile::tempdir().unwrap();
    let watch = resume(
        &Search::of_width(12).period(7).moving(0, 1),
        &folder.path().join("saved"),
        None,
        &threads(1),
        40,
    )
    .watch();
    assert!(watch.partial().unwrap().population() > 4 && watch.activity().starts_with("row by row"));
}

/// A piece with no room for its tables would grow another tree than the others, and take the wrong share of it.
#[test]
fn a_piece_never_makes_do_with_less_memory() {
    let search = Search::of_width(10).period(3).moving(1, 0).piece(0, 2);
    let mut searching = search.start(&threads(1).max_memory(10 << 20)).unwrap();
    assert_eq!(searching.run(&mut Job::default(), |_| true).unwrap_err().kind(), ErrorKind::OutOfMemory);
}
