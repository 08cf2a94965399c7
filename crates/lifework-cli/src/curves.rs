//! Which curves a sweep's plots have.

use std::collections::HashSet;

use anyhow::{Result, bail};
use lifework::{Case, DensityRow, Ensemble, SeriesRow, Survey};

use crate::messages::WrongCall;
use crate::plot::{self, Axis, Curve, Height};

/// More could not be told apart.
const MOST_CURVES: usize = 21;

/// What can lie along the axis of a plot, by its column's name, with its label. The first wins a tie.
const AXES: [(&str, &str); 4] = [
    ("density", "Starting density"),
    ("synchrony", "Synchrony"),
    ("noise", "Noise"),
    ("size", "Width of the grid"),
];

/// A case at one density: each name with its value in words and as a number, and whether it differs among them.
struct Setting(Vec<(&'static str, String, f64, bool)>);

impl Setting {
    fn new(survey: &Survey, case: u64, density: f64, has_densities: bool) -> Self {
        let (Case { grid, rule, synchrony, noise, .. }, columns) = (survey.case(case), survey.row_columns());
        let (width, height) = grid.width().zip(grid.height()).unwrap_or_default();
        let all = [
            ("size", format!("{width}x{height}"), width as f64),
            ("rule", rule.to_string(), 0.0),
            ("synchrony", format!("synchrony {synchrony}"), synchrony),
            ("noise", format!("noise {noise}"), noise),
            ("density", format!("from {density}"), density),
        ];
        let varies = |name| if name == "density" { has_densities } else { columns.contains(&name) };
        Self(all.map(|(name, words, value)| (name, words, value, varies(name))).into())
    }

    fn value(&self, axis: &str) -> f64 {
        self.0.iter().find(|(name, ..)| *name == axis).map_or(0.0, |&(_, _, value, _)| value)
    }

    /// What tells this setting from the others, but for its place along `axis`.
    fn label(&self, axis: &str) -> String {
        let shown = self.0.iter().filter(|&&(name, _, _, varies)| varies && name != axis);
        Vec::from_iter(shown.map(|(_, words, ..)| words.as_str())).join(", ")
    }
}

fn settings(survey: &Survey, densities: &[f64]) -> Vec<Setting> {
    let of_case =
        |case| densities.iter().map(move |&density| Setting::new(survey, case, density, densities.len() > 1));
    survey.cases().flat_map(of_case).collect()
}

/// The name and the label of the axis that takes the most values.
fn axis(settings: &[Setting]) -> (&'static str, &'static str) {
    let values = |axis: &str| {
        let places = HashSet::<u64>::from_iter(settings.iter().map(|setting| setting.value(axis).to_bits()));
        let all = settings.iter().flat_map(|setting| &setting.0).filter(|(name, ..)| *name == axis);
        // Sizes that share a width would share a place.
        let values = HashSet::<&String>::from_iter(all.map(|(_, words, ..)| words));
        if values.len() > places.len() { 0 } else { places.len() }
    };
    AXES.into_iter().rev().max_by_key(|(name, _)| values(name)).unwrap_or(AXES[0])
}

/// Refuses, before the sweep is run, a plot that would have too many curves.
pub fn check(survey: &Survey, densities: &[f64], has_plot: bool, has_series_plot: bool) -> Result<()> {
    if survey.cases().end == 1 || !(has_plot || has_series_plot) {
        return Ok(());
    }
    let settings = settings(survey, densities);
    let axis = if has_series_plot { "" } else { axis(&settings).0 };
    match HashSet::<String>::from_iter(settings.iter().map(|setting| setting.label(axis))).len() {
        ..=MOST_CURVES => Ok(()),
        curves => bail!(WrongCall(format!(
            "the plot would have {curves} curves, and can show {MOST_CURVES}; shorten a list, or write the figures to a file"
        ))),
    }
}

fn densities_of(ensembles: &[Ensemble]) -> Vec<f64> {
    ensembles[0].rows().iter().map(DensityRow::density).collect()
}

fn title(survey: &Survey, ensembles: &[Ensemble], settings: &[Setting]) -> [String; 2] {
    let is_usual = |name: &str, value: f64| [("synchrony", 1.0), ("noise", 0.0)].contains(&(name, value));
    let fixed = |wanted: &[&str]| {
        let unvarying = settings[0].0.iter().filter(|(.., varies)| !varies);
        let shown =
            unvarying.filter(|&&(name, _, value, _)| wanted.contains(&name) && !is_usual(name, value));
        String::from_iter(shown.map(|(_, words, ..)| format!("{words}, ")))
    };
    let (edges, runs) = (survey.case(0).grid.edges(), ensembles[0].rows()[0].runs());
    let each = if ensembles.len() > 1 { "each" } else { "a density" };
    let (rule, others) = (fixed(&["rule"]), fixed(&["size", "synchrony", "noise"]));
    [
        format!("{rule}{others}{edges} edges, {runs} runs {each}"),
        format!("Seed {}; bars are one standard error", ensembles[0].seed()),
    ]
}

/// Lifespan, final density and any averages, against whatever takes the most values.
pub fn of_rows(survey: &Survey, ensembles: &[Ensemble]) -> Result<String> {
    let settings = settings(survey, &densities_of(ensembles));
    let ((axis, x_label), rows) =
        (axis(&settings), Vec::from_iter(ensembles.iter().flat_map(Ensemble::rows)));
    let curves = |value: fn(&DensityRow) -> Option<Height>| {
        let mut curves = Vec::<Curve>::new();
        for (setting, row) in settings.iter().zip(&rows) {
            let label = Some(setting.label(axis)).filter(|label| !label.is_empty());
            let place = curves.iter().position(|curve| curve.label == label).unwrap_or(curves.len());
            if place == curves.len() {
                curves.push(Curve { label, points: Vec::new() });
            }
            curves[place].points.push((setting.value(axis), value(row)));
        }
        curves.iter_mut().for_each(|curve| curve.points.sort_by(|one, other| one.0.total_cmp(&other.0)));
        curves
    };
    let mut panels = Vec::new();
    if rows.iter().any(|row| row.lifespan().is_some()) {
        panels.push(("Mean lifespan (generations)", curves(|row| row.lifespan().map(Height::from))));
    }
    if rows.iter().any(|row| row.lifespan().is_none() && row.lifespan_median().is_some()) {
        let median = |row: &DensityRow| row.lifespan_median().map(|value| Height { value, error: 0.0 });
        panels.push(("Median lifespan (generations)", curves(median)));
    }
    if rows[0].mean_density().is_some() {
        panels.push(("Mean density", curves(|row| row.mean_density().map(Height::from))));
        let activity = curves(|row| row.mean_activity().map(Height::from));
        panels.push(("Activity (births and deaths a cell)", activity));
    } else {
        let have_settled = rows.iter().all(|row| row.settled() == row.runs());
        let label = if have_settled { "Final density" } else { "Density when settled or stopped" };
        panels.push((label, curves(|row| Some(row.final_density().into()))));
    }
    let places = settings.iter().map(|setting| setting.value(axis));
    let (least, most) = (places.clone().fold(f64::MAX, f64::min), places.fold(0.0, f64::max));
    let margin = if most > least { (most - least) / 20.0 } else { 0.005 };
    let end = if axis == "size" { f64::MAX } else { 1.0 };
    let across = match least > 0.0 && most >= 100.0 * least {
        true => Axis::Logarithmic(least / 1.2..most * 1.2),
        false => Axis::Linear((least - margin).max(0.0)..(most + margin).min(end)),
    };
    plot::stacked(&title(survey, ensembles, &settings), x_label, &across, &panels)
}

/// The live fraction against time, with a curve for each case and density.
pub fn of_series(survey: &Survey, ensembles: &[Ensemble], is_logarithmic: bool) -> Result<String> {
    let (densities, rows) =
        (densities_of(ensembles), Vec::from_iter(ensembles.iter().flat_map(Ensemble::series)));
    let (settings, last) =
        (settings(survey, &densities), rows.iter().map(SeriesRow::generation).max().unwrap_or(0));
    let is_logarithmic = is_logarithmic && last >= 10;
    let curve = |(rows, setting): (&[SeriesRow], &Setting)| {
        let shown = rows.iter().filter(|row| !is_logarithmic || row.generation() > 0);
        let points = shown.map(|row| (row.generation() as f64, Some(row.live_fraction().into()))).collect();
        let label = if settings.len() > 1 { setting.label("") } else { format!("from {}", densities[0]) };
        Curve { label: Some(label), points }
    };
    let curves = Vec::from_iter(rows.chunks(rows.len() / settings.len()).zip(&settings).map(curve));
    let end = last.max(1) as f64;
    let across = if is_logarithmic { Axis::Logarithmic(1.0..end) } else { Axis::Linear(0.0..end) };
    let panels = [("Density (live fraction)", curves)];
    plot::stacked(&title(survey, ensembles, &settings), "Generation", &across, &panels)
}
