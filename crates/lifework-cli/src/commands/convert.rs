//! `life convert`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};
use lifework::Format;

use crate::arguments::{HELP_TEMPLATE, Source, WorldOptions};
use crate::output::{CropOption, Destination};
use crate::{formats, sink};

const OPENING: &str = "\
Write a pattern in another format

Examples:
  life convert breeder.rle breeder.mc.gz
  life convert gosper-gun - --format cells                a built-in pattern, to standard output
  life convert matrix.csv torus.rle --edges wrap --rule HighLife";

#[derive(Debug, Args)]
#[command(before_help = OPENING, help_template = HELP_TEMPLATE)]
pub struct Convert {
    /// A pattern file, compressed or not; - for standard input; else a built-in name or an apgcode
    #[arg(value_name = "IN", value_hint = ValueHint::FilePath)]
    input: PathBuf,

    /// The file to write, whole or not at all, or - for standard output; a name that ends in .gz
    /// compresses it
    #[arg(value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    /// rle, mc (macrocell), cells, life105, life106, text, bits, packed, npy, pbm or apgcode [default: by the
    /// extension of OUT, else rle]
    #[arg(long, value_name = "F")]
    format: Option<Format>,

    #[command(flatten)]
    crop: CropOption,

    #[command(flatten)]
    world: WorldOptions,
}

impl Convert {
    pub fn execute(self) -> Result<()> {
        let file = sink::as_file(&self.output);
        let format = formats::asked_for_cells(self.format, file)?;
        let destination = Destination::open(file, Some(format), self.format.is_some())?;
        let source = Source::of_pattern(self.input);
        let world = source.load(&self.world, None)?;
        destination.check(&world, &source, &self.world)?;
        destination.write_copy(&self.crop.apply(&world)?.unwrap_or(world))
    }
}
