//! `life convert`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueHint};
use lifework::{Edges, Format, Rule, World};

use crate::arguments::{HELP_TEMPLATE, Source, WorldOptions};
use crate::messages::{self, WrongCall};
use crate::output::{self, Destination};

const OPENING: &str = "\
Write a pattern in another format

Examples:
  life convert breeder.rle breeder.mc.gz
  life convert gosper-gun - --format cells                a built-in pattern, to standard output
  life convert matrix.csv torus.rle --edges wrap --rule HighLife";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
pub struct Convert {
    /// A pattern file, gzipped or not; - for standard input; else a built-in name or an apgcode
    #[arg(value_name = "IN", value_hint = ValueHint::FilePath)]
    input: PathBuf,

    /// The file to write, whole or not at all, or - for standard output; a name that ends in .gz
    /// compresses it
    #[arg(value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    /// rle, mc (macrocell), cells, life105, life106, text, bits or packed [default: by the extension of
    /// OUT, else rle]
    #[arg(long, value_name = "F")]
    format: Option<Format>,

    #[command(flatten)]
    world: WorldOptions,
}

impl Convert {
    pub fn execute(self) -> Result<()> {
        let file = output::as_file(&self.output);
        let format = output::asked_format(self.format, file)?.unwrap_or(Format::Rle);
        if matches!(format, Format::Summary | Format::Json | Format::Csv) {
            let advice =
                format!("choose a pattern format such as rle or bits, or use `life run --format {format}`");
            bail!(WrongCall(format!("{format} is a report, which holds no cells; {advice}")));
        }
        let destination = Destination::open(file, Some(format))?;
        let world = Source::of_pattern(self.input).load(&self.world, None)?;
        let mut output = destination.start(&world);
        output.record(&world)?;
        output.finish()?;

        let dropped = dropped_by(format, &world).join(" or ");
        if !dropped.is_empty() {
            messages::warn(format_args!("{format} does not record {dropped}; rle and mc keep everything"));
        }
        Ok(())
    }
}

/// What would make the written file run differently from `world`.
fn dropped_by(format: Format, world: &World) -> Vec<String> {
    let (rule, grid, generation) = (world.rule(), world.grid(), world.generation());
    let keeps_grid = match format {
        Format::Rle | Format::Macrocell => return Vec::new(),
        Format::Life105 => true,
        // Its writer warns of the size.
        Format::Packed => grid.edges() == Edges::Dead && grid.extent().is_some(),
        _ => grid.edges() == Edges::None,
    };
    let grid = match grid.edges() {
        Edges::None => "that the grid is infinite".into(),
        _ => format!("the grid {grid}"),
    };
    let facts = [
        (format != Format::Life105 && *rule != Rule::default()).then(|| format!("the rule {rule}")),
        (!keeps_grid).then_some(grid),
        (*generation != 0).then(|| format!("the generation {generation}")),
    ];
    facts.into_iter().flatten().collect()
}
