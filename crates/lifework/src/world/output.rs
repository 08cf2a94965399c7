//! Writing worlds down.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::{OutputFile, World};
use crate::format::{Report, Snapshot, printable};
use crate::memory::MemoryLimit;
use crate::{Error, ErrorKind, Format, Result};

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
    settled: Option<bool>,
    warnings: Vec<String>,
}

impl<W: Write> Recorder<W> {
    /// Starts a series. It does its own buffering.
    pub fn new(format: Format, out: W) -> Self {
        Self {
            format,
            out: BufWriter::with_capacity(64 << 10, out),
            first: true,
            settled: None,
            warnings: Vec::new(),
        }
    }

    /// Writes one more generation, and flushes. One that is too large for the format writes nothing.
    pub fn record(&mut self, world: &World) -> Result<()> {
        let report = || Report { settled: self.settled, ..world.report() };
        let warning = self.format.write(self.first, report, || world.snapshot(), &mut self.out)?;
        if self.warnings.is_empty() {
            self.warnings.extend(warning);
        }
        self.first = false;
        Ok(self.out.flush()?)
    }

    /// Has the JSON and summaries from now on say whether the world has settled.
    #[doc(hidden)]
    pub fn set_settled(&mut self, is_settled: bool) {
        self.settled = Some(is_settled);
    }

    /// What a person should know in order to read the output back.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Ends the series, and gives the writer back.
    pub fn finish(self) -> Result<W> {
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
        let mut buffer = Buffer { bytes: Vec::new(), limit: self.memory() };
        self.write(format, &mut buffer).map_err(|error| match error.kind() {
            ErrorKind::Io(_) => self.memory().exceeded(format_args!("holding this world as {format}")),
            _ => error,
        })?;
        Ok(buffer.bytes)
    }

    /// Writes a file, whole or not at all, in the format that its extension names.
    ///
    /// A further `.gz`, as in `gun.mc.gz`, compresses it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let format = Format::from_path(path).ok_or_else(|| {
            let message =
                "its extension names no format; end it with .rle, .mc, .txt, .lif, .bin, .json or .csv";
            Error::argument(message).at(printable(&path.to_string_lossy()))
        })?;
        let mut file = OutputFile::create(path)?;
        self.write(format, &mut file)?;
        file.commit()
    }

    /// The (x, y) of each live cell, from top to bottom and then from left to right.
    ///
    /// Fails if the list would pass the memory limit, or a coordinate does not fit.
    pub fn live_cells(&self) -> Result<Vec<(i64, i64)>> {
        let (population, limit) = (self.population(), self.task.settings.memory);
        let count = population.to_u64().unwrap_or(u64::MAX);
        let bytes = u128::from(count) * size_of::<(i64, i64)>() as u128;
        limit.check(bytes, format_args!("a list of {population} cells"))?;
        let far =
            || Error::unsupported("a live cell lies past 64-bit coordinates; write the world as life106");
        self.state.cells()?.to_list().ok_or_else(far)
    }

    pub(super) fn report(&self) -> Report<'_> {
        let (population, bounds, rule, grid) = (self.population(), self.bounds(), self.rule(), self.grid());
        let background =
            (rule.has_birth_on_zero() && grid.size().is_none()).then(|| self.has_live_background());
        Report {
            background,
            generation: &self.generation,
            population,
            bounds,
            rule,
            grid,
            seed: self.seed(),
            settled: None,
        }
    }

    pub(super) fn snapshot(&self) -> Result<Snapshot<'_>> {
        let (cells, rule, grid) = (self.state.cells()?, self.rule(), self.grid());
        let limit = self.task.settings.memory;
        Ok(Snapshot { cells, rule, grid, generation: &self.generation, comments: &self.comments, limit })
    }
}

/// The [`Format::Text`] picture, or the [`Format::Summary`] if that would be over 2^28 cells.
impl fmt::Display for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = self.frame();
        let small = frame.is_none_or(|frame| frame.width() * frame.height() <= MOST_DISPLAYED_CELLS);
        let format = if small && self.state.cells().is_ok() { Format::Text } else { Format::Summary };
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
        self.0.write_str(&String::from_utf8_lossy(bytes)).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
