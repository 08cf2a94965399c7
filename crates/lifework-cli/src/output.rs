//! Where results go, in which format, and how fast.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::{Args, ValueHint};
use lifework::{Findings, Format, Integer, Recorder, Rect, World};

use crate::arguments::{Source, WorldOptions, values};
use crate::messages::{self, WrongCall};
use crate::overwriting::{is_read_as, spare_patterns};
use crate::sink::{Sink, as_file};
use crate::{formats, hints, interrupt};

const MOST_CELLS_ON_A_TERMINAL: u64 = 1_000_000;
const TERMINAL_FRAME_RATE: f64 = 10.0;

#[derive(Debug, Args)]
pub struct OutputOptions {
    /// text, bits, packed, rle, mc (macrocell), cells, life105, life106, npy, pbm, apgcode, summary, json or csv
    /// [default: by the extension of -o, else text]
    #[arg(long, value_name = "F")]
    format: Option<Format>,

    /// Write to this file, whole or not at all; a name that ends in .gz compresses it
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// Write at most N generations a second; 0 is no limit [default: 10 for pictures on a terminal, else 0]
    #[arg(long, value_name = "N", value_parser = values::frame_rate, allow_negative_numbers = true)]
    fps: Option<f64>,
}

#[derive(Debug, Args)]
pub struct CropOption {
    /// Keep only these cells of the result: the top left one, and the size. (0,0) is the middle of a bounded grid
    #[arg(long, value_name = "X,Y,WxH", value_parser = values::region, allow_hyphen_values = true)]
    crop: Option<Rect>,
}

impl CropOption {
    /// What is to be written of a world, if that is not all of it.
    pub fn apply(&self, world: &World) -> Result<Option<World>> {
        let Some(region) = &self.crop else { return Ok(None) };
        let mut cropped = world.try_clone()?;
        cropped.set_pattern(&world.pattern()?.crop(region)?)?;
        Ok(Some(cropped))
    }
}

impl OutputOptions {
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().and_then(as_file)
    }

    pub fn open(&self, with_activity: bool) -> Result<Destination> {
        let format = formats::asked(self.format, self.file())?;
        if with_activity && !matches!(format, Some(Format::Csv | Format::Json | Format::Summary)) {
            bail!(WrongCall::new("--activity adds figures to a report; give --format csv, json or summary"));
        }
        Ok(Destination { fps: self.fps, ..Destination::open(self.file(), format, self.format.is_some())? })
    }
}

/// A place to write, opened before the work so that a bad one fails at once.
pub struct Destination {
    sink: Sink,
    format: Option<Format>,
    fps: Option<f64>,
    file: Option<PathBuf>,
    /// Whether the user named the format, and so accepts whatever it drops.
    is_named: bool,
}

impl Destination {
    pub fn open(file: Option<&Path>, format: Option<Format>, is_named: bool) -> Result<Self> {
        let sink = Sink::open(file)?;
        if let Some(format @ (Format::Packed | Format::Npy | Format::Pbm)) = format
            && sink.is_terminal()
        {
            let message = format!("{format} is binary, and would garble the terminal; write it to a file");
            bail!(WrongCall(message));
        }
        format.map_or(Ok(()), Format::check_writable)?;
        Ok(Self { sink, format, fps: None, file: file.map(Path::to_owned), is_named })
    }

    /// Refuses, before the work, to drop what a world's future depends on or to replace an input with less.
    pub fn check(&self, world: &World, source: &Source, options: &WorldOptions) -> Result<()> {
        let (file, format) = (self.file.as_deref(), self.format.unwrap_or(Format::Text));
        if let Some(path) = file.filter(|path| !self.is_named && Format::from_path(path).is_some()) {
            world.format_for(path)?;
        }
        spare_patterns((file, format), world, source.file(), options.inputs())?;
        let Some(path) = file else { return Ok(()) };
        world.origin().check_replacing(path, format)?;
        // The world does not know the files of its placed patterns, nor one that came as standard input.
        let mut others = options.inputs().chain(source.file().filter(|input| as_file(input).is_none()));
        let replaced = others.any(|input| is_read_as(path, input)).then(|| options.rule_finder().open(path));
        Ok(replaced.and_then(Result::ok).map_or(Ok(()), |own| own.origin().check_replacing(path, format))?)
    }

    /// Whether the records say for themselves if the world has settled.
    pub fn tells_settled(&self) -> bool {
        matches!(self.format, Some(Format::Json | Format::Summary))
    }

    /// Writes a world that is meant to stay the same in every way, down to its generation.
    pub fn write_copy(self, world: &World) -> Result<()> {
        let mut output = self.start(world);
        output.recorder.record(world)?;
        warn_of_losses(world, output.format, true);
        output.finish()
    }

    /// Settles what was left open, by the first world that will be written.
    pub fn start(self, first: &World) -> Output {
        let is_terminal = self.sink.is_terminal();
        let format =
            self.format.unwrap_or_else(|| if is_terminal { fit_to_watch(first) } else { Format::Text });
        let is_watched = is_terminal && matches!(format, Format::Text | Format::Bits);
        let fps = self.fps.or(is_watched.then_some(TERMINAL_FRAME_RATE)).filter(|&fps| fps > 0.0);
        let recorder = Recorder::new(format, self.sink);
        Output { recorder, format, fps, last_frame: Instant::now(), is_first: true }
    }

    pub fn is_terminal(&self) -> bool {
        self.sink.is_terminal()
    }
}

fn fit_to_watch(world: &World) -> Format {
    let frame = world.frame().unwrap_or_else(|| Rect::new(0, 0, 1, 1));
    let (width, height) = (frame.width(), frame.height());
    if width * height <= MOST_CELLS_ON_A_TERMINAL {
        return Format::Text;
    }
    let hint = "use -o FILE.mc or -o FILE.rle, or --format text to see it anyway";
    messages::say(format_args!("a {width}x{height} picture is too large for a terminal; {hint}"));
    Format::Summary
}

/// A series of generations being written.
pub struct Output {
    recorder: Recorder<Sink>,
    format: Format,
    fps: Option<f64>,
    last_frame: Instant,
    is_first: bool,
}

impl Output {
    pub fn wait_for_next_frame(&mut self) -> Result<()> {
        let Some(fps) = self.fps else { return Ok(()) };
        loop {
            interrupt::check()?;
            let seconds = 1.0 / fps - self.last_frame.elapsed().as_secs_f64();
            if seconds <= 0.0 {
                break;
            }
            thread::sleep(Duration::from_secs_f64(seconds.min(interrupt::SLICE.as_secs_f64())));
        }
        self.last_frame = Instant::now();
        Ok(())
    }

    /// An array starts with its shape, so it has to be told how many generations there will be.
    pub fn expect_series(&mut self, first: &World, total: Option<&Integer>, every: &Integer) -> Result<()> {
        if self.format != Format::Npy {
            return Ok(());
        }
        let (Some(total), Some(_)) = (total, first.grid().extent()) else {
            bail!(WrongCall::new(
                "an npy file holds one generation, or a series on a finite grid with an end; give --size and -n"
            ));
        };
        // The most whole steps that fall short of the end, found a bit at a time, since integers have no division.
        let fewer = (0..64)
            .rev()
            .fold(0u64, |fewer, bit| fewer | u64::from(every * (fewer | 1 << bit) < *total) << bit);
        let steps = fewer.saturating_add((*total > 0).into());
        self.recorder.set_length(steps.saturating_add(1));
        Ok(())
    }

    pub fn record(&mut self, world: &World, findings: &Findings) -> Result<()> {
        self.recorder.record_findings(world, findings)?;
        if std::mem::take(&mut self.is_first) {
            warn_of_losses(world, self.format, false);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.recorder.finish()?.finish()
    }
}

/// Leaves out what reading the world has warned of already.
fn warn_of_losses(world: &World, format: Format, minds_generation: bool) {
    let is_new =
        |loss: &String| !world.hinted_warnings().iter().any(|shown| hints::warning(shown).ends_with(loss));
    let losses = world.warnings_for(format, minds_generation);
    losses.iter().map(hints::warning).filter(is_new).for_each(messages::warn);
}
