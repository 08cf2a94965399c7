//! `lifework._native`: the library's calls, in plain types. The package's Python gives them their public form.

mod analysis;
mod calls;
mod check;
mod hints;
mod numbers;
mod options;
mod pattern;
mod world;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::analysis::{census, census_of_patterns, columns, ensemble_rows, merge_censuses, soup, sweep};
    #[pymodule_export]
    use crate::check::check;
    #[pymodule_export]
    use crate::pattern::Pattern;
    #[pymodule_export]
    use crate::world::World;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn fresh_seed() -> u64 {
        lifework::fresh_seed()
    }

    #[pyfunction]
    fn patterns() -> Vec<&'static str> {
        lifework::Classic::all().iter().map(lifework::Classic::name).collect()
    }
}
