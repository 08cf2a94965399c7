//! One large grid on the card, cut into bands of rows that each fit a buffer.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wgpu::Buffer;

use crate::ledger::{Launch, Ledger};
use crate::shader::{self, Shape, Stage, THREADS};
use crate::tuner::Tuner;
use crate::{Design, Device, Error, Fill, Result};

/// One plane of 64x64 cells, least significant bit leftmost.
pub type Block = [u64; 64];

/// Cells cross the bus about so many words at a time.
const WORDS_A_TRANSFER: u64 = 1 << 22;
/// About the longest that the card is given work for at once, which keeps Ctrl-C prompt.
const SUBMISSION: Duration = Duration::from_millis(20);

/// What is counted on the card.
#[derive(Debug, Clone)]
pub struct Measures {
    /// The cells in any state but 0.
    pub population: u64,
    /// The columns and the rows that the live cells span.
    pub live_spans: Option<[Range<u32>; 2]>,
}

struct Band {
    rows: Range<u32>,
    /// Two buffers that take turns to hold the present generation.
    cells: [Buffer; 2],
}

/// A grid, whose top left cell is (0, 0). After an error its cells mean nothing.
pub struct Grid {
    ledger: Ledger,
    design: Design,
    stage: Stage,
    /// The words from one plane's row to the next.
    stride: u64,
    bands: Vec<Band>,
    turn: usize,
    tuner: Tuner,
    /// For each shape in use, and each turn, the launches that take the whole grid through its generations.
    rounds: Vec<(Shape, [Vec<Launch>; 2])>,
    rounds_a_submission: u64,
}

fn stride(design: &Design) -> u64 {
    u64::from(design.size.0.div_ceil(32) + Shape::MOST_WORDS + 1)
}

fn rows_a_transfer(pitch: u64) -> u32 {
    (WORDS_A_TRANSFER / pitch / 64).max(1) as u32 * 64
}

impl Grid {
    /// The bytes of a grid's buffers: two generations, and the rows that cross the bus at once.
    pub fn bytes(design: &Design) -> u64 {
        let (pitch, height) = (stride(design) * design.states.planes() as u64, u64::from(design.size.1));
        (4 * pitch).saturating_mul(2 * height + height.min(rows_a_transfer(pitch).into()))
    }

    /// A grid that has yet to be filled or written. Without a `shape`, it tries several as it runs.
    pub fn new(device: Arc<Device>, design: Design, shape: Option<Shape>) -> Result<Self> {
        let stage = Stage::new(&device.netlist(design.rule, design.states));
        let (width, height) = design.size;
        let stride = stride(&design);
        let pitch = stride * stage.planes() as u64;
        // A halo has to lie within the next band.
        let most_rows = device.most_buffer_bytes / 4 / pitch;
        if most_rows < u64::from(height.min(2 * Shape::MOST_DEPTH)) {
            let cause = format!("rows of {width} cells are too long for the GPU {}", device.name);
            return Err(Error::TooLarge(cause));
        }
        let count = u64::from(height).div_ceil(most_rows);
        let band = |band: u64| {
            let [top, bottom] = [band, band + 1].map(|band| (band * u64::from(height) / count) as u32);
            let words = u64::from(bottom - top) * pitch;
            Ok(Band { rows: top..bottom, cells: [device.storage(words)?, device.storage(words)?] })
        };
        let bands = (0..count).map(band).collect::<Result<_>>()?;
        let tuner = shape.map_or_else(|| Tuner::new(&stage, design.size), Tuner::fixed);
        let (ledger, rounds) = (Ledger::new(device)?, Vec::new());
        Ok(Self { ledger, design, stage, stride, bands, turn: 0, tuner, rounds, rounds_a_submission: 1 })
    }

    fn pitch(&self) -> u64 {
        self.stride * self.stage.planes() as u64
    }

    fn around(&self, band: usize) -> [&Band; 3] {
        [self.bands.len() - 1, 0, 1].map(|step| &self.bands[(band + step) % self.bands.len()])
    }

    /// Runs `source` on so many threads, with the band's constants before the other buffers.
    fn launch(
        &mut self,
        source: &str,
        band: usize,
        strip: u32,
        buffers: &[&Buffer],
        threads: u64,
    ) -> Result<Launch> {
        let ((width, height), planes) = (self.design.size, self.stage.planes() as u32);
        let [above, own, below] = self.around(band).map(|band| band.rows.len() as u32);
        let top = self.bands[band].rows.start;
        let constants = [width, height, self.stride as u32, planes, top, own, above, below, strip];
        let (constants, pipeline) =
            (self.ledger.uniform(&constants)?, self.ledger.device.pipeline(source.into())?);
        let groups = threads.div_ceil(THREADS) as u32;
        Ok(self.ledger.launch(&pipeline, &[&[&constants], buffers].concat(), groups))
    }

    /// The threads that a band needs, where each has so many words and rows.
    fn threads(&self, band: usize, words: u32, rows: u32) -> u64 {
        u64::from(self.design.size.0.div_ceil(32 * words))
            * self.bands[band].rows.len().div_ceil(rows as usize) as u64
    }

    /// The buffer with a band's cells at a turn.
    fn cells(&self, band: usize, turn: usize) -> Buffer {
        self.bands[band].cells[turn].clone()
    }

    /// Sets the cells at random.
    pub fn fill(&mut self, fill: Fill) -> Result<()> {
        let (source, fill) = (shader::fill(), self.ledger.uniform(&fill.words())?);
        for band in 0..self.bands.len() {
            let launch = self.launch(
                &source,
                band,
                0,
                &[&self.cells(band, self.turn), &fill],
                self.threads(band, 1, 1),
            )?;
            self.ledger.submit(&[&launch]);
        }
        self.ledger.run(&[])
    }

    /// Advances by up to `most` generations, for a moment, and returns by how many.
    pub fn advance(&mut self, most: u64) -> Result<u64> {
        let tuned = self.tuner.shape;
        let shape = if most >= tuned.depth.into() { tuned } else { Shape { depth: 1, ..tuned } };
        self.compile_for(shape)?;
        let (_, rounds) = self.rounds.iter().find(|(known, _)| *known == shape).expect("it was just made");
        let (count, start) = ((most / u64::from(shape.depth)).min(self.rounds_a_submission), Instant::now());
        let mut launches =
            Vec::from_iter((0..count as usize).flat_map(|round| &rounds[(self.turn + round) % 2]));
        if self.bands.len() > 1 {
            launches.drain(..).for_each(|launch| self.ledger.submit(&[launch]));
        }
        self.ledger.run(&launches)?;
        let (time, generations) = (start.elapsed(), count * u64::from(shape.depth));
        self.turn = (self.turn + count as usize) % 2;
        if shape == tuned && count == self.rounds_a_submission {
            self.rounds_a_submission =
                ((count as f64 * SUBMISSION.div_duration_f64(time).min(4.0)) as u64).clamp(1, 1024);
            self.tuner.record(generations, time);
        }
        Ok(generations)
    }

    /// Does now what the first advance would, so that it can be timed fairly.
    pub fn compile(&mut self) -> Result<()> {
        self.compile_for(self.tuner.shape)
    }

    fn compile_for(&mut self, shape: Shape) -> Result<()> {
        if self.rounds.iter().all(|(known, _)| *known != shape) {
            let (start, tuned) = (Instant::now(), self.tuner.shape);
            self.rounds.retain(|(known, _)| [tuned, Shape { depth: 1, ..tuned }].contains(known));
            let rounds = [self.round(shape, 0)?, self.round(shape, 1)?];
            // The checks of the new constants would otherwise be timed with the shape.
            self.ledger.run(&[])?;
            self.rounds.push((shape, rounds));
            self.tuner.compiling += start.elapsed();
        }
        Ok(())
    }

    fn round(&mut self, shape: Shape, turn: usize) -> Result<Vec<Launch>> {
        let (ghosts, step) = (shader::ghosts(), shader::step(&self.stage, self.design.wraps, shape));
        let (mut wrapped, mut stepped) = (Vec::new(), Vec::new());
        for band in 0..self.bands.len() {
            let [above, own, below] = self.around(band).map(|band| band.cells[turn].clone());
            if self.design.wraps {
                let threads = (self.bands[band].rows.len() * self.stage.planes()) as u64;
                wrapped.push(self.launch(&ghosts, band, 0, &[&own], threads)?);
            }
            let (next, threads) =
                (self.cells(band, 1 - turn), self.threads(band, shape.words - 1, shape.rows));
            stepped.push(self.launch(&step, band, shape.rows, &[&above, &own, &below, &next], threads)?);
        }
        Ok(wrapped.into_iter().chain(stepped).collect())
    }

    /// Counts and bounds the live cells. Only a few words a band cross the bus.
    pub fn measure(&mut self) -> Result<Measures> {
        let (source, found, mut totals) = (shader::measure(), self.ledger.device.storage(5)?, Vec::new());
        for band in 0..self.bands.len() {
            self.ledger.write(&found, 0, &[0; 5])?;
            let (cells, threads) = (self.cells(band, self.turn), self.threads(band, 1, 32));
            let launch = self.launch(&source, band, 0, &[&cells, &found], threads)?;
            totals.extend(self.ledger.read(&[&launch], &found, 0..5)?);
        }
        let population = totals.iter().step_by(5).map(|&count| u64::from(count)).sum();
        let [right, bottom, left, top] =
            [1, 2, 3, 4].map(|total| totals[total..].iter().step_by(5).fold(0, |a, &b| b.max(a)));
        Ok(Measures { population, live_spans: (population > 0).then_some([!left..right, !top..bottom]) })
    }

    /// The state of one cell.
    pub fn state(&mut self, x: u32, y: u32) -> Result<u8> {
        let row = self.read_rows(y..y + 1)?;
        let words = row.chunks(self.stride as usize).map(|plane| plane[1 + x as usize / 32]);
        Ok(words.rev().fold(0, |state, word| state << 1 | (word >> (x % 32)) as u8 & 1))
    }

    /// The rows in runs that start at a multiple of 64.
    fn transfers(&self) -> impl Iterator<Item = Range<u32>> + use<> {
        let (rows, height) = (rows_a_transfer(self.pitch()), self.design.size.1);
        (0..height).step_by(rows as usize).map(move |top| top..height.min(top + rows))
    }

    /// The buffers that some rows are in, and at which words.
    fn pieces(&self, rows: Range<u32>) -> Vec<(Buffer, Range<u64>)> {
        let piece = |band: &Band| {
            let (top, bottom) = (rows.start.max(band.rows.start), rows.end.min(band.rows.end));
            let word = |row: u32| u64::from(row - band.rows.start) * self.pitch();
            (top < bottom).then(|| (band.cells[self.turn].clone(), word(top)..word(bottom)))
        };
        self.bands.iter().filter_map(piece).collect()
    }

    fn read_rows(&mut self, rows: Range<u32>) -> Result<Vec<u32>> {
        let mut words = Vec::new();
        for (buffer, span) in self.pieces(rows) {
            words.append(&mut self.ledger.read(&[], &buffer, span)?);
        }
        Ok(words)
    }

    /// Where a block's row starts, among rows that start with the block's first.
    fn place(&self, column: usize, plane: usize, y: usize) -> usize {
        y * self.pitch() as usize + plane * self.stride as usize + 1 + 2 * column
    }

    /// Sets the cells from the planes of each block, given its column and row. Missing planes are empty.
    pub fn write<'a>(&mut self, planes_at: &dyn Fn(usize, usize) -> &'a [Block]) -> Result<()> {
        for rows in self.transfers() {
            let mut words = vec![0; rows.len() * self.pitch() as usize];
            for (row, strip) in (rows.start as usize / 64..).zip(words.chunks_mut(64 * self.pitch() as usize))
            {
                for column in 0..self.design.size.0.div_ceil(64) as usize {
                    for (plane, block) in planes_at(column, row).iter().enumerate().take(self.stage.planes())
                    {
                        for (y, cells) in block.iter().enumerate().take(strip.len() / self.pitch() as usize) {
                            strip[self.place(column, plane, y)..][..2]
                                .copy_from_slice(&[*cells as u32, (cells >> 32) as u32]);
                        }
                    }
                }
            }
            let mut rest = &words[..];
            for (buffer, span) in self.pieces(rows) {
                let words = rest.split_off(..(span.end - span.start) as usize).expect("the rows are there");
                self.ledger.write(&buffer, span.start, words)?;
            }
            self.ledger.run(&[])?;
        }
        Ok(())
    }

    /// Shows `visit` the planes of every block, in reading order.
    pub fn read(&mut self, visit: &mut dyn FnMut(&[Block])) -> Result<()> {
        let (width, mut planes) = (self.design.size.0 as usize, vec![[0; 64]; self.stage.planes()]);
        for rows in self.transfers() {
            for strip in self.read_rows(rows)?.chunks(64 * self.pitch() as usize) {
                for column in 0..width.div_ceil(64) {
                    let inside = lifework_kernel::bits(0..64.min(width - 64 * column));
                    for (plane, block) in planes.iter_mut().enumerate() {
                        *block = std::array::from_fn(|y| match strip.get(self.place(column, plane, y)..) {
                            Some(&[low, high, ..]) => (u64::from(low) | u64::from(high) << 32) & inside,
                            _ => 0,
                        });
                    }
                    visit(&planes);
                }
            }
        }
        Ok(())
    }
}
