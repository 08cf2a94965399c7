//! Curves as SVG, with error bars of one standard error.

use std::ops::Range;

use anyhow::Result;
use lifework::Estimate;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

const PANEL: (u32, u32) = (760, 380);
const LEGEND_LINE: u32 = 20;
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
/// A longer curve gets only about this many error bars, and a line through about ten times as many points.
const MOST_BARS: usize = 200;

type Panel<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub struct Curve {
    pub label: Option<String>,
    /// The points, from left to right. The line has a gap where a figure is missing.
    pub points: Vec<(f64, Option<Height>)>,
}

#[derive(Clone, Copy)]
pub struct Height {
    pub value: f64,
    pub error: f64,
}

impl From<Estimate> for Height {
    fn from(estimate: Estimate) -> Self {
        Self { value: estimate.mean(), error: estimate.standard_error().unwrap_or(0.0) }
    }
}

pub enum Axis {
    Linear(Range<f64>),
    Logarithmic(Range<f64>),
}

/// A panel for each name and its curves, one below the other, over one axis. All have the labels of the first.
pub fn stacked(
    [title, subtitle]: &[String; 2],
    x_label: &str,
    across: &Axis,
    panels: &[(&str, Vec<Curve>)],
) -> Result<String> {
    let labels =
        Vec::from_iter(panels.iter().take(1).flat_map(|(_, curves)| curves).flat_map(|curve| &curve.label));
    let legend_width = labels.iter().map(|label| 44 + 8 * label.chars().count() as u32).max().unwrap_or(0);
    let height = (panels.len() as u32 * PANEL.1).max(28 + LEGEND_LINE * labels.len() as u32);
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (PANEL.0 + legend_width, 60 + height)).into_drawing_area();
    page.fill(&WHITE)?;
    let body = page.margin(12, 0, 0, 0).titled(title, (FONT, 17))?.titled(subtitle, (FONT, 15))?;
    let (charts, legend) = body.split_horizontally(PANEL.0);
    for (area, (y_label, curves)) in charts.split_evenly((panels.len(), 1)).iter().zip(panels) {
        match across {
            Axis::Linear(range) => chart(area, range.clone(), [x_label, y_label], curves)?,
            Axis::Logarithmic(range) => chart(area, range.clone().log_scale(), [x_label, y_label], curves)?,
        }
    }
    for ((label, colour), y) in labels.into_iter().zip(colours()).zip((22..).step_by(LEGEND_LINE as usize)) {
        legend.draw(&PathElement::new([(0, y), (18, y)], colour.stroke_width(2)))?;
        legend.draw(&Text::new(label.as_str(), (26, y - 7), (FONT, 15)))?;
    }
    page.present()?;
    drop((page, body, charts, legend));
    Ok(svg)
}

/// The colours of the curves, which are paler each time that they come round.
fn colours() -> impl Iterator<Item = RGBAColor> {
    [1.0, 0.55, 0.3].into_iter().flat_map(|strength| COLOURS.map(|colour| colour.mix(strength))).cycle()
}

fn chart<X>(panel: &Panel, across: X, [x_label, y_label]: [&str; 2], curves: &[Curve]) -> Result<()>
where
    X: AsRangedCoord<Value = f64>,
    X::CoordDescType: ValueFormatter<f64>,
{
    let mut builder = ChartBuilder::on(panel);
    builder.margin(14).margin_right(36).x_label_area_size(48).y_label_area_size(76);
    let mut chart = builder.build_cartesian_2d(across, heights(curves))?;
    let tick = |value: &f64| format!("{value:.8}").trim_end_matches('0').trim_end_matches('.').to_owned();
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(x_label).y_desc(y_label).x_label_formatter(&tick).y_label_formatter(&tick);
    mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.1));
    mesh.label_style((FONT, 15)).axis_desc_style((FONT, 17)).draw()?;
    for (curve, colour) in curves.iter().zip(colours()) {
        for stretch in curve.points.split(|(_, y)| y.is_none()) {
            let some = |most: usize| {
                let points = stretch.iter().step_by(curve.points.len().div_ceil(most).max(1));
                points.filter_map(|&(x, y)| Some((x, y?)))
            };
            chart.draw_series(LineSeries::new(some(10 * MOST_BARS).map(|(x, y)| (x, y.value)), colour))?;
            chart.draw_series(some(MOST_BARS).map(|(x, Height { value, error })| {
                ErrorBar::new_vertical(x, value - error, value, value + error, colour.filled(), 5)
            }))?;
        }
    }
    Ok(())
}

fn heights(curves: &[Curve]) -> Range<f64> {
    let tops =
        curves.iter().flat_map(|curve| &curve.points).filter_map(|(_, y)| y.map(|y| y.value + y.error));
    0.0..tops.reduce(f64::max).filter(|&top| top > 0.0).map_or(1.0, |top| 1.05 * top)
}
