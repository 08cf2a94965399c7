//! One large grid on the card, cut into bands of rows that each fit a buffer.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use wgpu::Buffer;

use crate::device::Launch;
use crate::shader::{self, Shape, Stage, THREADS};
use crate::tuner::Tuner;
use crate::{Design, Device, Error, Fill, Result};

/// One plane of 64x64 cells, least significant bit leftmost.
pub type Block = [u64; 64];

/// Cells cross the bus about so many words at a time.
const WORDS_A_TRANSFER: u64 = 1 << 22;
/// The card starts on so many launches while the next are being written down.
const LAUNCHES_AT_ONCE: usize = 32;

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
    /// They take turns to hold the present generation. Cells come and go through the other, the *spare*, unwoven.
    cells: [Buffer; 2],
}

impl Band {
    fn height(&self) -> u64 {
        self.rows.len() as u64
    }
}

/// A grid, whose top left cell is (0, 0). After an error its cells mean nothing.
pub struct Grid {
    device: Arc<Device>,
    design: Design,
    stage: Stage,
    /// The words from one plane's row to the next.
    stride: u64,
    bands: Vec<Band>,
    turn: usize,
    tuner: Tuner,
    /// For each shape in use, and each turn, the launches that take the whole grid through its generations.
    rounds: Vec<(Shape, [Vec<Launch>; 2])>,
    /// The latest shader for stepping, after its depth and its fences. The trials of many heights share it.
    step: Option<((u32, bool), String)>,
}

impl Grid {
    /// A grid of dead cells. Without a `shape`, it tries several as it runs.
    pub fn new(device: Arc<Device>, design: Design, shape: Option<Shape>) -> Result<Self> {
        let stage = Stage::new(design.rule, design.states, device.has_ternary);
        let (width, height) = design.size;
        let stride = 4 * u64::from(width.div_ceil(128) + 2);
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
        let tuner = shape.map_or_else(
            || Tuner::new(&stage, device.has_ternary, stride / 4, u64::from(height).div_ceil(count)),
            Tuner::fixed,
        );
        Ok(Self { device, design, stage, stride, bands, turn: 0, tuner, rounds: Vec::new(), step: None })
    }

    /// The device that holds the grid.
    pub fn device(&self) -> &Device {
        &self.device
    }

    fn pitch(&self) -> u64 {
        self.stride * self.stage.planes() as u64
    }

    fn around(&self, band: usize) -> [&Band; 3] {
        [self.bands.len() - 1, 0, 1].map(|step| &self.bands[(band + step) % self.bands.len()])
    }

    /// Runs `source` on so many threads, with the band's constants before the other buffers.
    fn launch(
        &self,
        source: &str,
        band: usize,
        strip: u32,
        buffers: &[&Buffer],
        threads: u64,
    ) -> Result<Launch> {
        let ((width, height), planes) = (self.design.size, self.stage.planes() as u32);
        let [above, own, below] = self.around(band).map(|band| band.rows.len() as u32);
        let top = self.bands[band].rows.start;
        let constants = self.device.uniform(&[
            width,
            height,
            self.stride as u32 / 4,
            planes,
            top,
            own,
            above,
            below,
            strip,
            1,
        ])?;
        let pipeline = self.device.pipeline(source.into())?;
        Ok(self.device.launch(
            &pipeline,
            &[&[&constants], buffers].concat(),
            threads.div_ceil(THREADS) as u32,
        ))
    }

    /// Weaves the spare buffers into the present ones, or unweaves the present into the spare.
    fn weave(&self, weaves: bool) -> Result<()> {
        let (source, given) = (shader::weave(weaves), self.turn ^ usize::from(weaves));
        for (index, band) in self.bands.iter().enumerate() {
            let (buffers, chunks) =
                ([&band.cells[given], &band.cells[1 - given]], band.height() * self.pitch() / 4);
            self.device.submit([&self.launch(&source, index, 0, &buffers, chunks)?]);
        }
        self.device.wait()
    }

    /// Fills a grid that is still empty.
    pub fn fill(&mut self, fill: Fill) -> Result<()> {
        let (source, fill) = (shader::fill(), self.device.uniform(&fill.words())?);
        for (index, band) in self.bands.iter().enumerate() {
            let words = band.height() * u64::from(self.design.size.0.div_ceil(32));
            let launch = self.launch(&source, index, 0, &[&band.cells[1 - self.turn], &fill], words)?;
            self.device.submit([&launch]);
        }
        self.weave(true)
    }

    /// Advances by up to `most` generations, for a moment, and returns by how many.
    pub fn advance(&mut self, most: u64) -> Result<u64> {
        let tuned = self.tuner.shape;
        let shape = if most >= tuned.depth.into() { tuned } else { tuned.single() };
        self.compile_for(shape)?;
        let (_, rounds) = self.rounds.iter().find(|(known, _)| *known == shape).expect("it was just made");
        let (count, start) = ((most / u64::from(shape.depth)).min(self.tuner.rounds()), Instant::now());
        let launches = Vec::from_iter((0..count as usize).flat_map(|round| &rounds[(self.turn + round) % 2]));
        let at_once = if self.bands.len() == 1 { LAUNCHES_AT_ONCE } else { 1 };
        launches.chunks(at_once).for_each(|launches| self.device.submit(launches.iter().copied()));
        self.device.wait()?;
        let (time, generations) = (start.elapsed(), count * u64::from(shape.depth));
        self.turn = (self.turn + count as usize) % 2;
        if shape == tuned && count == self.tuner.rounds() {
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
            self.rounds.retain(|(known, _)| [tuned, tuned.single()].contains(known));
            let (key, has_subgroups) =
                ((shape.depth, shape.has_fences), self.device.subgroup_lanes.is_some());
            let step = match self.step.take() {
                Some((known, step)) if known == key => step,
                _ => shader::step(&self.stage, self.design.wraps, has_subgroups, shape),
            };
            self.rounds.push((shape, [self.round(&step, shape.rows, 0)?, self.round(&step, shape.rows, 1)?]));
            self.step = Some((key, step));
            self.tuner.compiling += start.elapsed();
        }
        Ok(())
    }

    fn round(&self, step: &str, rows: u32, turn: usize) -> Result<Vec<Launch>> {
        let has_ghosts = self.design.wraps && !self.design.size.0.is_multiple_of(128);
        let (ghosts, lanes) = (shader::ghosts(), self.device.subgroup_lanes.map_or(THREADS, u64::from));
        let wrapped = self.bands.iter().enumerate().filter(|_| has_ghosts).map(|(index, band)| {
            self.launch(&ghosts, index, 0, &[&band.cells[turn]], band.height() * self.stage.planes() as u64)
        });
        let stepped = self.bands.iter().enumerate().map(|(index, band)| {
            let [above, own, below] = self.around(index).map(|band| &band.cells[turn]);
            let strip = band.height().min(rows.into());
            // Two threads of each team are its halo.
            let threads = (band.height().div_ceil(strip) * self.stride / 4).div_ceil(lanes - 2) * lanes;
            self.launch(step, index, strip as u32, &[above, own, below, &band.cells[1 - turn]], threads)
        });
        wrapped.chain(stepped).collect()
    }

    /// Counts and bounds the live cells. Only a few words a band cross the bus.
    pub fn measure(&self) -> Result<Measures> {
        let (source, mut totals) = (shader::measure(), Vec::new());
        for (index, band) in self.bands.iter().enumerate() {
            let found = self.device.storage(5)?;
            let launch = self.launch(
                &source,
                index,
                0,
                &[&band.cells[self.turn], &found],
                band.height().div_ceil(32) * 4 * u64::from(self.design.size.0.div_ceil(128)),
            )?;
            self.device.submit([&launch]);
            self.device.read(&found, 0, 5, &mut totals)?;
        }
        let population = totals.iter().step_by(5).map(|&count| u64::from(count)).sum();
        let [right, bottom, left, top] =
            [1, 2, 3, 4].map(|total| totals[total..].iter().step_by(5).fold(0, |a, &b| b.max(a)));
        Ok(Measures { population, live_spans: (population > 0).then_some([!left..right, !top..bottom]) })
    }

    /// The state of one cell.
    pub fn state(&self, x: u32, y: u32) -> Result<u8> {
        let row = self.read_rows(self.turn, y..y + 1)?;
        let words = row.chunks(self.stride as usize).map(|plane| plane[(4 * (1 + x / 128) + x % 4) as usize]);
        Ok(words.rev().fold(0, |state, word| state << 1 | (word >> (x / 4 % 32)) as u8 & 1))
    }

    /// The rows in runs that start at a multiple of 64.
    fn transfers(&self) -> impl Iterator<Item = Range<u32>> {
        let (rows, height) = ((WORDS_A_TRANSFER / self.pitch() / 64).max(1) as u32 * 64, self.design.size.1);
        (0..height).step_by(rows as usize).map(move |top| top..height.min(top + rows))
    }

    /// Where some rows are in one `turn`'s buffers: a buffer, the first word and how many.
    fn pieces(&self, turn: usize, rows: Range<u32>) -> impl Iterator<Item = (&Buffer, u64, u64)> {
        self.bands.iter().filter_map(move |band| {
            let (top, bottom) = (rows.start.max(band.rows.start), rows.end.min(band.rows.end));
            let words = |rows: u32| u64::from(rows) * self.pitch();
            (top < bottom).then(|| (&band.cells[turn], words(top - band.rows.start), words(bottom - top)))
        })
    }

    fn read_rows(&self, turn: usize, rows: Range<u32>) -> Result<Vec<u32>> {
        let mut words = Vec::new();
        for (buffer, first, count) in self.pieces(turn, rows) {
            self.device.read(buffer, first, count, &mut words)?;
        }
        Ok(words)
    }

    /// Where a block's row starts, among rows that start with the block's first.
    fn place(&self, column: usize, plane: usize, y: usize) -> usize {
        y * self.pitch() as usize + plane * self.stride as usize + 4 + 2 * column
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
            for (buffer, first, count) in self.pieces(1 - self.turn, rows) {
                self.device.write(
                    buffer,
                    first,
                    rest.split_off(..count as usize).expect("the rows are there"),
                );
            }
            self.device.submit([]);
            self.device.wait()?;
        }
        self.weave(true)
    }

    /// Shows `visit` the planes of every block, in reading order.
    pub fn read(&self, visit: &mut dyn FnMut(&[Block])) -> Result<()> {
        self.weave(false)?;
        let (width, mut planes) = (self.design.size.0 as usize, vec![[0; 64]; self.stage.planes()]);
        for rows in self.transfers() {
            for strip in self.read_rows(1 - self.turn, rows)?.chunks(64 * self.pitch() as usize) {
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
