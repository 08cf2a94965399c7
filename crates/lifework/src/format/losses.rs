//! What would make a later run differ, when a world goes through a file.

use super::Format;
use crate::{Edges, Grid, Integer, Rect, Rule, Warning};

impl Format {
    /// A warning of what this format drops. With `minds_generation` that includes any generation but 0.
    pub(crate) fn loss(
        self,
        rule: &Rule,
        grid: &Grid,
        generation: &Integer,
        minds_generation: bool,
    ) -> Option<String> {
        let keeps_grid = match self {
            Self::Rle | Self::Macrocell | Self::Summary | Self::Json | Self::Csv => return None,
            Self::Life105 => true,
            // The size has a warning of its own.
            Self::Packed => grid.edges() == Edges::Dead && grid.size().is_some(),
            _ => grid.edges() == Edges::None,
        };
        let described_grid = match grid.edges() {
            Edges::None => "that the grid is infinite".into(),
            edges => format!("the grid {grid} ({edges} edges)"),
        };
        let background_differs = grid.size().is_none()
            && rule.has_live_background(generation.bit(0)) != rule.has_live_background(false);
        let needs_file = rule.file().is_some_and(|file| file.travels_with_pattern);
        let facts = [
            (rule.states() > 2 && self != Self::Npy).then(|| "which state a live cell is in".into()),
            ((self != Self::Life105 || needs_file) && *rule != Rule::default())
                .then(|| format!("the rule {rule}")),
            (!keeps_grid).then_some(described_grid),
            (minds_generation && *generation != 0).then(|| format!("the generation {generation}")),
            background_differs.then(|| "that the generation is odd, and so the background alive".into()),
        ];
        let dropped = Vec::from_iter(facts.into_iter().flatten()).join(" or ");
        (!dropped.is_empty()).then(|| format!("{self} does not record {dropped}; rle and mc keep everything"))
    }
}

/// Warnings of where Golly takes a file for another world than we do.
///
/// `rule` is the one that the file names, and `bounds` gives the box of its live cells.
pub(crate) fn golly_differences(
    format: Format,
    rule: Option<&Rule>,
    grid: &Grid,
    bounds: impl FnOnce() -> Option<Rect>,
) -> impl Iterator<Item = Warning> {
    let is_literal = rule
        .is_some_and(|rule| rule.has_birth_on_zero() && (rule.can_have_background() || rule.has_marks()))
        && grid.size().is_some();
    let is_far = |bounds: Rect| {
        let numbers =
            [bounds.x(), bounds.y(), bounds.width(), bounds.height(), &bounds.right(), &bounds.bottom()];
        numbers.iter().any(|number| number.to_i64().is_none_or(|number| i32::try_from(number).is_err()))
    };
    let is_far =
        matches!(format, Format::Rle | Format::Life105 | Format::Life106) && bounds().is_some_and(is_far);
    let birth = "under birth on 0, a finite grid's cells are taken literally here; Golly takes them for those \
                 that differ from the background, so it runs this file differently";
    let position = "Golly reads positions past 32 bits wrongly in this format; it reads them rightly in mc";
    let range = rule.map_or(1, Rule::range) as u64;
    let is_narrow = range > 1
        && grid.edges() != Edges::None
        && grid.sides().iter().any(|side| side.is_none_or(|side| side < 2 * range));
    let narrow = "under Larger than Life, Golly makes a side that is infinite, or shorter than twice the range, that long";
    [(is_literal, birth), (is_far, position), (is_narrow, narrow)]
        .into_iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, text)| Warning::new(text))
}
