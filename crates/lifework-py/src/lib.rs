//! `lifework._native`: the library's calls, in plain types. The package's Python gives them their public form.

mod calls;
mod census;
mod check;
mod explore;
mod hints;
mod numbers;
mod options;
mod pattern;
mod rules;
mod search;
mod sweep;
mod world;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    use crate::calls::OrRaise;
    use crate::numbers::Count;
    use crate::options::Keywords;

    #[pymodule_export]
    use crate::census::{
        census, census_of_patterns, merge_censuses, save_census_sheet, saved_census_seed, soup,
    };
    #[pymodule_export]
    use crate::check::{check, check_programs, check_step};
    #[pymodule_export]
    use crate::explore::{check_exploration, explore, rule_space, saved_exploration_seed};
    #[pymodule_export]
    use crate::pattern::Pattern;
    #[pymodule_export]
    use crate::rules::{named_rules, rule_facts};
    #[pymodule_export]
    use crate::search::Searching;
    #[pymodule_export]
    use crate::sweep::{ensemble_rows, saved_sweep_seed, sweep, sweep_outline};
    #[pymodule_export]
    use crate::world::World;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn fresh_seed() -> u64 {
        lifework::fresh_seed()
    }

    #[pyfunction]
    fn check_memory(settings: Keywords, bytes: Count, work: &str) -> PyResult<()> {
        crate::options::settings(&settings)?.check_memory(bytes.0, work).or_raise()
    }

    #[pyfunction]
    fn command(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| life::main(arguments))
    }

    #[pyfunction]
    fn process_arguments() -> Vec<std::ffi::OsString> {
        life::process_arguments()
    }

    #[pyfunction]
    fn patterns() -> Vec<&'static str> {
        lifework::Classic::all().iter().map(lifework::Classic::name).collect()
    }
}
