//! Checkpoints that a release has saved, which every later one must resume. They are never made again.

use std::collections::BTreeSet;
use std::fs;

use lifework::{Event, Job, Pattern, Settings};
use lifework_search::{Outcome, Search, Searching};

/// Each was saved at its first solution, while its methods still had work left.
#[test]
fn the_first_version_resumes() {
    let corner = "OO???\nO.???\n?????\n?????\n?????".parse().unwrap();
    let glider = Pattern::load("glider").unwrap();
    for (saved, search, count) in [
        (include_str!("fixtures/search-1-box.json"), Search::in_box(6, 5).period(2), 6),
        (
            include_str!("fixtures/search-1-width.json"),
            Search::of_width(6).period(4).moving(2, 0).max_population(13),
            1,
        ),
        (include_str!("fixtures/search-1-parent.json"), Search::parents_of(glider).max_population(6), 23),
        (include_str!("fixtures/search-1-template.json"), Search::of_template(corner), 16),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved.json");
        fs::write(&path, saved).unwrap();
        let search = search.all();
        let [mut resumed, mut unbroken] =
            [(); 2].map(|()| search.start(&Settings::default().threads(1)).unwrap());
        let mut has_kept_its_solution = false;
        let listener = |event: Event| {
            has_kept_its_solution |= matches!(event, Event::Started(solutions) if *solutions == 1);
            true
        };
        resumed.run(&mut Job::with_checkpoint(&path, None).unwrap(), listener).unwrap();
        unbroken.run(&mut Job::default(), |_| true).unwrap();
        let keys = |searching: &Searching| {
            BTreeSet::from_iter(searching.solutions().iter().map(|solution| solution.key().to_vec()))
        };
        assert!(has_kept_its_solution, "{search:?}");
        assert_eq!((resumed.outcome(), resumed.solutions().len()), (Outcome::Found, count), "{search:?}");
        assert_eq!(keys(&resumed), keys(&unbroken), "{search:?}");
    }
}
