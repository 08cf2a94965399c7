//! Sending work to a GPU, with proof that it was done.
//!
//! Metal can abandon any part of a submission, and wgpu does not tell: a write, a launch or the rest of one, or
//! a copy for reading back. The buffers then hold old cells, which look as good as new ones. So the card keeps
//! two counters, the host works out what they must be, and nothing is believed until they are read back equal.
//!
//! - **Launches.** Each workgroup adds 1 to the first counter as it ends.
//! - **Writes.** A shader adds the checksum of the words that arrived to the second. The host adds that of the
//!   words that it sent.
//! - **Reads.** The same shader sums the words on the card, and the host sums the words that it got.
//! - **Stale proofs.** The counters start at random and are never reset, so an earlier reading does not pass.
//!
//! Clearing a new buffer is work that can fail too, so no shader counts on one being zero.

use std::hash::{BuildHasher, RandomState};
use std::num::Wrapping;
use std::ops::Range;
use std::sync::{Arc, mpsc};

use wgpu::{BindGroup, Buffer, BufferUsages, CommandEncoder, ComputePipeline};

use crate::faults::Fault;
use crate::shader::{self, CHECKSUM_WORDS, COUNTERS_BINDING, GROUPS_A_ROW};
use crate::{Device, Result};

/// A shader with its buffers, ready for the ledger that made it.
pub(crate) struct Launch {
    pipeline: ComputePipeline,
    bindings: BindGroup,
    /// The columns and rows of workgroups.
    groups: [u32; 2],
}

/// The only way to the buffers of one grid or batch. After an error, they mean nothing.
pub(crate) struct Ledger {
    pub device: Arc<Device>,
    counters: Buffer,
    /// What the counters will be, if all goes well.
    workgroups: Wrapping<u32>,
    checksums: Wrapping<u32>,
    summing: ComputePipeline,
    /// The launches that will sum what has been written since the last submission.
    checks: Vec<Launch>,
    /// Where the counters are read back, followed by any other words.
    inbox: Buffer,
}

impl Ledger {
    pub fn new(device: Arc<Device>) -> Result<Self> {
        let (counters, inbox) = (device.storage(2)?, Self::inbox(&device, 0)?);
        let start = [0, 1].map(|counter| RandomState::new().hash_one(counter) as u32);
        let ([workgroups, checksums], summing) = (start.map(Wrapping), device.pipeline(shader::checksum())?);
        let ledger = Self { device, counters, workgroups, checksums, summing, checks: Vec::new(), inbox };
        ledger.send(&ledger.counters, 0, &start);
        Ok(ledger)
    }

    fn inbox(device: &Device, words: u64) -> Result<Buffer> {
        device.buffer(2 + words, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    /// A shader with its buffers, in the order of their bindings.
    pub fn launch(&self, pipeline: &ComputePipeline, buffers: &[&Buffer], groups: u32) -> Launch {
        let buffers = (0..).zip(buffers.iter().copied()).chain([(COUNTERS_BINDING, &self.counters)]);
        let entries = buffers
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let (layout, entries) = (&pipeline.get_bind_group_layout(0), &Vec::from_iter(entries));
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries };
        let bindings = self.device.inner.create_bind_group(&descriptor);
        let groups = [GROUPS_A_ROW.min(groups), groups.div_ceil(GROUPS_A_ROW)];
        Launch { pipeline: pipeline.clone(), bindings, groups }
    }

    /// A shader's constants.
    pub fn uniform(&mut self, words: &[u32]) -> Result<Buffer> {
        let buffer = self.device.uniform(words.len() as u64)?;
        self.write(&buffer, 0, words).map(|()| buffer)
    }

    /// Writes words into a buffer, in time for whatever is submitted next.
    pub fn write(&mut self, buffer: &Buffer, first: u64, words: &[u32]) -> Result<()> {
        self.checks.push(self.sum(buffer, first..first + words.len() as u64)?);
        self.checksums += checksum(words);
        self.send(buffer, first, words);
        Ok(())
    }

    fn send(&self, buffer: &Buffer, first: u64, words: &[u32]) {
        let count = self.device.faults.words_moved(words.len() as u64, Fault::LostWrite, Fault::TornWrite);
        self.device.queue.write_buffer(buffer, 4 * first, bytemuck::cast_slice(&words[..count as usize]));
    }

    /// The launch that sums some words. Its own constants need no check, since wrong ones give a wrong sum.
    fn sum(&self, buffer: &Buffer, span: Range<u64>) -> Result<Launch> {
        let (constants, count) = (self.device.uniform(2)?, (span.end - span.start) as u32);
        self.send(&constants, 0, &[span.start as u32, count]);
        Ok(self.launch(&self.summing, &[&constants, buffer], count.div_ceil(CHECKSUM_WORDS)))
    }

    /// Starts some launches, each of which sees what those before have written. The next proof covers them.
    pub fn submit(&mut self, launches: &[&Launch]) {
        let encoder = self.encode(launches);
        self.finish(encoder);
    }

    /// Runs some launches, and proves all the work so far.
    pub fn run(&mut self, launches: &[&Launch]) -> Result<()> {
        let encoder = self.encode(launches);
        self.prove(encoder, 0).map(drop)
    }

    /// Runs some launches, proves all the work so far, and gives some words of a buffer.
    pub fn read(&mut self, launches: &[&Launch], buffer: &Buffer, span: Range<u64>) -> Result<Vec<u32>> {
        let (sum, count) = (self.sum(buffer, span.clone())?, span.end - span.start);
        if self.inbox.size() < 4 * (2 + count) {
            self.inbox = Self::inbox(&self.device, count)?;
        }
        let mut encoder = self.encode(&[launches, &[&sum]].concat());
        self.copy_to_inbox(&mut encoder, buffer, span, 2);
        self.prove(encoder, count)
    }

    fn encode(&mut self, launches: &[&Launch]) -> CommandEncoder {
        let checks = std::mem::take(&mut self.checks);
        let launches = || checks.iter().chain(launches.iter().copied());
        launches().for_each(|launch| self.workgroups += launch.groups[0] * launch.groups[1]);
        let mut encoder = self.device.inner.create_command_encoder(&Default::default());
        let (mut pass, faults) = (encoder.begin_compute_pass(&Default::default()), &self.device.faults);
        for launch in launches().filter(|_| !faults.strikes(Fault::SkippedLaunch)) {
            let is_cut = faults.strikes(Fault::CutLaunch);
            pass.set_pipeline(&launch.pipeline);
            pass.set_bind_group(0, &launch.bindings, &[]);
            pass.dispatch_workgroups(launch.groups[0] - u32::from(is_cut), launch.groups[1], 1);
            if is_cut {
                break;
            }
        }
        drop(pass);
        encoder
    }

    fn copy_to_inbox(&self, encoder: &mut CommandEncoder, buffer: &Buffer, span: Range<u64>, place: u64) {
        let count = self.device.faults.words_moved(span.end - span.start, Fault::LostCopy, Fault::TornCopy);
        encoder.copy_buffer_to_buffer(buffer, 4 * span.start, &self.inbox, 4 * place, 4 * count);
    }

    fn finish(&self, encoder: CommandEncoder) {
        if !self.device.faults.strikes(Fault::DroppedSubmission) {
            self.device.queue.submit([encoder.finish()]);
        }
    }

    /// Submits some work that leaves `count` words in the inbox, and gives them if the counters agree.
    fn prove(&mut self, mut encoder: CommandEncoder, count: u64) -> Result<Vec<u32>> {
        self.copy_to_inbox(&mut encoder, &self.counters, 0..2, 0);
        self.finish(encoder);
        let (device, bytes, (sender, mapped)) = (&self.device, ..4 * (2 + count), mpsc::channel());
        device.check()?;
        self.inbox.map_async(wgpu::MapMode::Read, bytes, move |outcome| drop(sender.send(outcome)));
        device.wait()?;
        mapped.recv().map_err(|cause| device.failed(cause))?.map_err(|cause| device.failed(cause))?;
        let view = self.inbox.get_mapped_range(bytes).map_err(|cause| device.failed(cause))?;
        let (counters, words) = bytemuck::cast_slice::<_, u32>(&view).split_at(2);
        let (counters, words) = ([counters[0], counters[1]].map(Wrapping), words.to_vec());
        drop(view);
        self.inbox.unmap();
        self.checksums += checksum(&words);
        if counters != [self.workgroups, self.checksums] {
            return Err(device.failed("it left some of its work undone"));
        }
        device.check().map(|()| words)
    }
}

/// A sum that depends on each word and on its place, as in `checksum.wgsl`.
fn checksum(words: &[u32]) -> u32 {
    let (mut sum, mut salt) = (0u32, 0u32);
    for word in words {
        salt = salt.wrapping_add(0x9e37_79b9);
        let once = (word ^ salt).wrapping_mul(0x85eb_ca6b);
        let twice = (once ^ (once >> 15)).wrapping_mul(0xc2b2_ae35);
        sum = sum.wrapping_add(twice ^ (twice >> 16));
    }
    sum
}
