use super::*;
use crate::job::counting;
use crate::{Ensemble, ErrorKind, Job, Settings};

/// Runs, each with its case.
type Runs = Vec<(u64, Run)>;

fn survey(threads: usize, seed: u64) -> Survey {
    let loader = Loader::default().settings(Settings::default().threads(threads));
    let survey = Survey::new(&loader, &[(9, 7), (12, 12)], &["Life", "B36/S23", "B2/S"], [0.2, 0.5], 3, seed);
    let survey = survey.unwrap().synchronies([0.5, 0.9, 1.0]).unwrap().noises([0.0, 0.1]).unwrap();
    survey.with(|sweep| sweep.limit(40).average_from(25).series(Some(10)))
}

/// Stops once `most` runs are done.
fn results(survey: &Survey, most: u64) -> Result<(Runs, Vec<Ensemble>)> {
    let mut runs = Vec::new();
    let mut keep = |case, run: &Run| {
        runs.push((case, *run));
        Ok(())
    };
    let ensembles = survey.run_with(Some(&mut keep), |_| (), |done| done < most)?;
    Ok((runs, ensembles))
}

#[test]
fn each_case_gives_what_a_sweep_of_it_alone_does() {
    let mut alone = Vec::new();
    for grid in ["T9,7", "T12,12"] {
        for rule in ["B3/S23", "B36/S23", "B2/S"] {
            for (synchrony, noise) in [0.5, 0.9, 1.0].into_iter().flat_map(|own| [(own, 0.0), (own, 0.1)]) {
                let sweep = Sweep::new(grid.parse().unwrap(), [0.2, 0.5], 3, 1).unwrap();
                let sweep = sweep.rule(rule.parse().unwrap()).chance(synchrony, noise).unwrap();
                alone.push(sweep.limit(40).average_from(25).series(Some(10)).run().unwrap());
            }
        }
    }
    for threads in [1, 2, 16] {
        assert_eq!(survey(threads, 1).run().unwrap(), alone);
    }
    assert_eq!(survey(1, 1).only(30..99).run().unwrap(), alone[30..]);
    let texts = ["12x12", "B36/S23"].map(|text| Figure::Text(text.into()));
    assert_eq!(survey(1, 1).labels(27), [&texts[..], &[Figure::Real(0.9), Figure::Real(0.1)]].concat());
}

#[test]
fn all_life_like_rules_come_once_each() {
    let survey = Survey::new(&Loader::default(), &[(8, 8)], &["all-life-like"], [0.5], 1, 1).unwrap();
    let rule = |case| survey.case(case).rule.to_string();
    assert_eq!(survey.cases(), 0..262_144);
    assert_eq!([0, 8 * 512 + 12, 262_143].map(rule), ["B/S", "B3/S23", "B012345678/S012345678"]);
}

#[test]
fn a_survey_that_is_stopped_again_and_again_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    // One has cases side by side, and the other is cut within its one case.
    for (plan, stops) in [(survey(1, 1), [1, 50, 170]), (survey(1, 1).only(4..5), [1, 2, 4])] {
        let saving = plan.clone().checkpoint(&path, None);
        for most in stops {
            let before = std::fs::read(&path).ok();
            if let Err(error) = results(&saving, most) {
                assert_eq!(error.kind(), ErrorKind::Interrupted);
            }
            assert!(most > 1 || before != std::fs::read(&path).ok());
        }
        for _ in 0..2 {
            assert_eq!(results(&saving, u64::MAX).unwrap(), results(&plan, u64::MAX).unwrap());
        }
        std::fs::remove_file(&path).unwrap();
    }
}

#[test]
fn the_checkpoint_of_another_survey_or_a_damaged_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    survey(1, 1).checkpoint(&path, None).run().unwrap();
    let saved = std::fs::read_to_string(&path).unwrap();
    assert_eq!(Survey::saved_seed(&path).unwrap(), Some(1));
    let cases = [
        (survey(1, 2), saved.clone(), "its seed is 1, not 2"),
        (survey(1, 1).noises([0.0, 0.2]).unwrap(), saved.clone(), "a different sweep"),
        (survey(1, 1).with(|sweep| sweep.limit(41)), saved.clone(), "a different sweep"),
        (survey(1, 1), saved[..saved.len() - 9].into(), "damaged"),
        (survey(1, 1), saved.replace("\"version\":1,\"seed\"", "\"version\":2,\"seed\""), "newer release"),
        (survey(1, 1), String::new(), "not the checkpoint of a sweep"),
    ];
    for (survey, text, cause) in cases {
        std::fs::write(&path, &text).unwrap();
        let refusal = survey.checkpoint(&path, None).run().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
#[cfg(unix)]
fn a_finished_checkpoint_is_read_from_a_folder_that_cannot_be_written() {
    let folder = tempfile::tempdir().unwrap();
    let permit = |mode| std::fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(mode));
    let saving = survey(1, 1).checkpoint(folder.path().join("saved.json"), None);
    let first = saving.run().unwrap();
    let again = permit(0o555).map(|()| saving.run());
    permit(0o755).unwrap();
    assert_eq!(again.unwrap().unwrap(), first);
}

#[test]
fn a_checkpoint_without_lifespans_gets_them_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    std::fs::write(&path, include_str!("../../../../tests/fixtures/sweep-1.json")).unwrap();
    let survey = Survey::new(&Loader::default(), &[(12, 10), (9, 9)], &["Life"], [0.5], 3, 1).unwrap();
    let survey = survey.noises([0.0, 0.1]).unwrap().with(|sweep| sweep.limit(100).average_from(50));
    let (_, ensembles) = results(&survey.checkpoint(&path, None), u64::MAX).unwrap();
    let medians = Vec::from_iter(ensembles.iter().map(|ensemble| ensemble.rows()[0].lifespan_median()));
    assert_eq!(medians, [Some(70.0), None, Some(69.0), None]);
}

#[test]
fn a_median_outlasts_a_stop_after_any_block() {
    let folder = tempfile::tempdir().unwrap();
    let loader = Loader::default().settings(Settings::default().threads(1));
    let survey = Survey::new(&loader, &[(12, 12)], &["Life"], [0.3, 0.4], 21, 1).unwrap();
    let rows = survey.run().unwrap()[0].rows();
    let saving = survey.with(|sweep| sweep.limit(90)).checkpoint(folder.path().join("saved.json"), None);
    let one_block = |_| {
        let mut reports = 0..1;
        saving.run_with(None, |_| (), |_| reports.next().is_some()).ok()
    };
    let resumed = (0..200).find_map(one_block).unwrap()[0].rows();
    for (resumed, row) in resumed.iter().zip(rows) {
        assert_eq!(resumed.lifespan(), None);
        assert_eq!(resumed.lifespan_median().unwrap(), row.lifespan_median().unwrap());
    }
}

#[test]
fn a_stopped_survey_leaves_what_one_of_fewer_runs_would() {
    for threads in [1, 3] {
        let loader = Loader::default().settings(Settings::default().threads(threads));
        let survey = |runs| Survey::new(&loader, &[(40, 40)], &["Life"], [0.5], runs, 1).unwrap();
        let mut ensembles = Vec::new();
        let stopped =
            Job::default().sweep(&survey(1 << 40), &mut ensembles, None, counting(|done| done < 5000));
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
        let rows = ensembles[0].rows();
        assert_eq!(rows, survey(rows[0].runs()).run().unwrap()[0].rows());
    }
}

#[test]
fn a_history_or_super_rule_gives_the_results_of_the_rule_that_it_marks() {
    let all = |rules: &[&str]| {
        let survey = Survey::new(&Loader::default(), &[(12, 9)], rules, [0.4], 30, 1).unwrap();
        let survey = survey.noises([0.0, 0.1]).unwrap().with(|sweep| sweep.limit(80).series(None));
        (results(&survey, u64::MAX).unwrap(), survey.labels(0), survey.plan_digest(true))
    };
    assert_eq!(all(&["LifeHistory", "B36/S23Super"]), all(&["Life", "B36/S23"]));
    let alone = |rule| {
        let rule = Loader::default().find_rule(rule).unwrap();
        Sweep::new("T12,9".parse().unwrap(), [0.4], 30, 1).unwrap().rule(rule).run().unwrap()
    };
    assert_eq!(alone("LifeHistory"), alone("Life"));
}

#[test]
fn a_checkpoint_with_lifespans_gives_its_median_without_any_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    std::fs::write(&path, include_str!("../../../../tests/fixtures/sweep-1-lifespans.json")).unwrap();
    let survey = Survey::new(&Loader::default(), &[(12, 12)], &["Life"], [0.3], 21, 1).unwrap();
    let survey = survey.with(|sweep| sweep.limit(90).follow_unsettled(false)).checkpoint(&path, None);
    assert_eq!(survey.run().unwrap()[0].rows()[0].lifespan_median(), Some(64.0));
}
