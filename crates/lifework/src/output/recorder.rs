//! Writing worlds down.

use std::fmt;
use std::io::{self, BufWriter, Write};

use crate::files::compressed;
use crate::format::{Report, Snapshot, write_npy_series, write_rle};
use crate::job::Watched;
use crate::platform::MemoryLimit;
use crate::{Activity, Error, ErrorKind, Format, Result, World};

/// A larger picture is no use in a string, and is displayed as a summary.
const MOST_DISPLAYED_CELLS: u64 = 1 << 28;

/// Writes a series of generations.
///
/// Pictures and patterns are parted by an empty line, JSON is one object a line, and CSV has one header.
///
/// ```
/// use lifework::{Format, Recorder, World};
///
/// let mut blinker: World = "OOO".parse()?;
/// let mut recorder = Recorder::new(Format::Bits, Vec::new());
/// recorder.record(&blinker)?;
/// blinker.advance(1)?;
/// recorder.record(&blinker)?;
/// assert_eq!(recorder.finish()?, b"111\n\n1\n1\n1\n");
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug)]
pub struct Recorder<W: Write> {
    format: Format,
    out: BufWriter<W>,
    first: bool,
    /// How many generations an npy file is still to get, if it is to hold a series.
    frames_left: Option<u64>,
}

/// What a caller has found out about a generation, for a [`Recorder`] to add to its report.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Findings {
    /// Whether the world has settled, which JSON and the summary then say.
    pub is_settled: Option<bool>,
    /// Whether reports give births and deaths. CSV needs the same answer for every generation.
    pub shows_activity: bool,
    /// The births and deaths, which the start of a run does not have.
    pub activity: Option<Activity>,
}

impl<W: Write> Recorder<W> {
    /// Starts a series. The recorder does its own buffering.
    pub fn new(format: Format, out: W) -> Self {
        Self { format, out: BufWriter::with_capacity(64 << 10, out), first: true, frames_left: None }
    }

    /// Says how many generations will be recorded. With that, [`Format::Npy`] holds those of a finite grid as one
    /// array of shape (generations, height, width), which is written as they come.
    pub fn set_length(&mut self, generations: u64) {
        self.frames_left = Some(generations);
    }

    /// Writes one more generation, and flushes. A world that is too large for the format writes nothing.
    pub fn record(&mut self, world: &World) -> Result<()> {
        self.record_findings(world, &Findings::default())
    }

    /// Like [`record`](Self::record), with more to say in a report.
    pub fn record_findings(&mut self, world: &World, findings: &Findings) -> Result<()> {
        if self.format == Format::Apgcode {
            writeln!(self.out, "{}", world.without_marks()?.apgcode()?)?;
            return Ok(self.out.flush()?);
        }
        if let Some(left) = self.frames_left.filter(|_| self.format == Format::Npy) {
            write_npy_series(&world.snapshot()?, left, self.first, &mut self.out)?;
            (self.frames_left, self.first) = (Some(left - 1), false);
            return Ok(self.out.flush()?);
        }
        let changes = findings.activity.as_ref().map(|step| [&step.births, &step.deaths]);
        let (settled, activity) = (findings.is_settled, findings.shows_activity.then_some(changes));
        let report = || Ok(Report { settled, activity, ..world.report(self.format)? });
        let chance = world.chance().filter(|_| self.format.keeps_everything());
        let comments = &world.origin().comments.with_chance(chance);
        let has_only_two_states =
            !(self.format.keeps_everything() || self.format.is_report() || self.format == Format::Npy);
        let alive = has_only_two_states.then(|| world.cells_alive()).transpose()?;
        let snapshot = || {
            let whole = world.snapshot()?;
            Ok(Snapshot { cells: alive.as_ref().unwrap_or(whole.cells), comments, ..whole })
        };
        self.format.write(self.first, report, snapshot, &mut self.out)?;
        self.first = false;
        Ok(self.out.flush()?)
    }

    /// Ends the series, and gives the writer back.
    pub fn finish(self) -> Result<W> {
        if let Some(left @ 1..) = self.frames_left.filter(|_| self.format == Format::Npy) {
            let message = format!("the array lacks {left} of the generations that it was said to have");
            return Err(Error::argument(message));
        }
        self.out.into_inner().map_err(|error| error.into_error().into())
    }
}

impl World {
    /// Writes this generation. [`Recorder`] writes a series.
    pub fn write(&self, format: Format, out: impl Write) -> Result<()> {
        Recorder::new(format, out).record(self)
    }

    /// What [`write`](Self::write) would write, unless that would pass the memory limit.
    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>> {
        self.to_bytes_with(format, |_| true)
    }

    /// Like [`to_bytes`](Self::to_bytes). `report` is told the bytes so far, several times a second, and can
    /// stop it with `false`.
    pub fn to_bytes_with(&self, format: Format, mut report: impl FnMut(u64) -> bool) -> Result<Vec<u8>> {
        let mut buffer = Buffer { bytes: Vec::new(), limit: self.memory() };
        self.write(format, Watched::new(&mut buffer, &mut report)).map_err(|error| match error.kind() {
            ErrorKind::Io(_) => self.memory().exceeded(format_args!("holding this world as {format}")),
            _ => error,
        })?;
        Ok(buffer.bytes)
    }

    /// Writes this generation as [`Format::Rle`]. A program that calls this in place of
    /// [`write`](Self::write) is smaller, since it links no other writer, nor the search for an apgcode.
    pub fn write_rle(&self, out: impl Write) -> Result<()> {
        let (comments, mut out) = (&self.origin().comments.with_chance(self.chance()), BufWriter::new(out));
        write_rle(&Snapshot { comments, ..self.snapshot()? }, "", &mut out)?;
        Ok(out.flush()?)
    }

    /// Writes everything about this world in few bytes, for a program to keep and to read back with
    /// [`Loader::stored`](crate::Loader::stored).
    ///
    /// The bytes are gzipped macrocell or RLE, whichever suits the cells, so this works for any world that runs.
    pub fn write_compact(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(64 << 10, compressed(out));
        let comments = &self.origin().comments.with_chance(self.chance());
        Snapshot { stands_alone: true, comments, ..self.snapshot()? }.write_whole(None, &mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
        Ok(())
    }

    fn report(&self, format: Format) -> Result<Report<'_>> {
        let tells_states = self.rule().states() > 2 && format != Format::Csv;
        let states = tells_states.then(|| self.state_populations()).transpose();
        let (population, bounds, rule, grid) = (self.population(), self.bounds(), self.rule(), self.grid());
        let background =
            (rule.has_birth_on_zero() && grid.size().is_none()).then(|| self.has_live_background());
        Ok(Report {
            // A summary is what is left when the cells are too many to take out of their engine.
            states: states.or_else(|error| if format == Format::Summary { Ok(None) } else { Err(error) })?,
            background,
            generation: self.generation(),
            population,
            bounds,
            rule,
            grid,
            seed: self.chance().map(|chance| chance.seed()).or(self.seed()),
            chance: self.chance(),
            activity: None,
            settled: None,
        })
    }
}

/// The [`Format::Text`] picture, or the [`Format::Summary`] if that would be over 2^28 cells.
impl fmt::Display for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = self.frame();
        let small = frame.is_none_or(|frame| frame.width() * frame.height() <= MOST_DISPLAYED_CELLS);
        let format = if small && self.cells().is_ok() { Format::Text } else { Format::Summary };
        self.write(format, AsciiWriter(formatter)).map_err(|_| fmt::Error)
    }
}

/// Bytes in memory, with room left for the list to double and for the caller to copy it.
struct Buffer {
    bytes: Vec<u8>,
    limit: MemoryLimit,
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.limit.allows(3 * (self.bytes.len() + bytes.len()) as u128) {
            true => self.bytes.write(bytes),
            false => Err(io::ErrorKind::OutOfMemory.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct AsciiWriter<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl Write for AsciiWriter<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_str(&crate::format::decode(bytes)).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
