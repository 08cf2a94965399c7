//! Curves as SVG, with error bars of one standard error.

use std::ops::Range;

use anyhow::Result;
use lifework::Estimate;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

const PANEL: (u32, u32) = (760, 380);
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
    /// From left to right.
    pub points: Vec<(f64, Estimate)>,
}

/// A panel for each name and its curves, one below the other, over one linear axis.
pub fn stacked(
    title: &str,
    x_label: &str,
    across: Range<f64>,
    panels: &[(&str, Vec<Curve>)],
) -> Result<String> {
    draw(title, panels.len() as u32, |areas| {
        let mut each = areas.iter().zip(panels);
        each.try_for_each(|(area, (y_label, curves))| chart(area, across.clone(), [x_label, y_label], curves))
    })
}

/// One panel, over a logarithmic axis.
pub fn logarithmic(title: &str, labels: [&str; 2], across: Range<f64>, curves: &[Curve]) -> Result<String> {
    draw(title, 1, |panels| chart(&panels[0], across.log_scale(), labels, curves))
}

fn draw(title: &str, panels: u32, fill: impl FnOnce(&[Panel]) -> Result<()>) -> Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (PANEL.0, 40 + panels * PANEL.1)).into_drawing_area();
    page.fill(&WHITE)?;
    fill(&page.margin(12, 0, 0, 0).titled(title, (FONT, 17))?.split_evenly((panels as usize, 1)))?;
    page.present()?;
    drop(page);
    Ok(svg)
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
    mesh.max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 15))
        .axis_desc_style((FONT, 17));
    mesh.draw()?;
    // Each later round of colours is paler.
    let rounds = [1.0, 0.55, 0.3].into_iter().flat_map(|strength| COLOURS.map(|colour| colour.mix(strength)));
    for (curve, colour) in curves.iter().zip(rounds.cycle()) {
        let some = |most: usize| curve.points.iter().step_by(curve.points.len().div_ceil(most).max(1));
        let line =
            chart.draw_series(LineSeries::new(some(10 * MOST_BARS).map(|(x, y)| (*x, y.mean())), colour))?;
        if let Some(label) = &curve.label {
            line.label(label)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2)));
        }
        chart.draw_series(some(MOST_BARS).map(|&(x, y)| {
            let error = y.standard_error().unwrap_or(0.0);
            ErrorBar::new_vertical(x, y.mean() - error, y.mean(), y.mean() + error, colour.filled(), 5)
        }))?;
    }
    if curves.iter().any(|curve| curve.label.is_some()) {
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperRight)
            .label_font((FONT, 15))
            .background_style(WHITE.mix(0.8));
        legend.draw()?;
    }
    Ok(())
}

fn heights(curves: &[Curve]) -> Range<f64> {
    let tops = curves
        .iter()
        .flat_map(|curve| &curve.points)
        .map(|(_, y)| y.mean() + y.standard_error().unwrap_or(0.0));
    0.0..tops.reduce(f64::max).filter(|&top| top > 0.0).map_or(1.0, |top| 1.05 * top)
}
