//! Finding and opening a GPU, making its buffers and shaders, and noticing that it has failed.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use lifework_kernel::{Netlist, States, Table};
use pollster::block_on;
use wgpu::{Backends, Buffer, BufferUsages, ComputePipeline, DeviceType, ErrorFilter, MemoryHints};

use crate::faults::Faults;

/// So many compiled shaders are kept, for a caller that makes world after world.
const PIPELINES_KEPT: usize = 64;

/// Why a GPU could not do something, as a clause for a person.
#[derive(Debug, Clone)]
pub enum Error {
    /// There is no such device, or it failed.
    Unusable(String),
    /// The work does not fit.
    TooLarge(String),
}

/// The outcome of work on a GPU.
pub type Result<T> = std::result::Result<T, Error>;

/// A GPU that the system knows of.
pub struct Adapter {
    /// The name that its driver gives, and a remark if it is only software.
    pub name: String,
    /// Whether the GPU is only a program on the processor.
    pub is_software: bool,
    /// Whether its buffers are in main memory, as they are for any GPU but a card.
    pub shares_memory: bool,
    inner: wgpu::Adapter,
    opened: Mutex<Option<Arc<Device>>>,
}

/// The system's GPUs: cards, then those within the processor, then software. The first call loads drivers.
///
/// A process that was forked after that has none, since a driver's threads are not copied.
pub fn adapters() -> &'static [Adapter] {
    static FOUND: OnceLock<(u32, Vec<Adapter>)> = OnceLock::new();
    let (process, adapters) = FOUND.get_or_init(|| {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let mut found = block_on(wgpu::Instance::new(descriptor).enumerate_adapters(Backends::PRIMARY));
        found.sort_by_key(|adapter| match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::Cpu => 3,
            _ => 2,
        });
        let described = found.into_iter().map(|inner| {
            let info = inner.get_info();
            let is_software = info.device_type == DeviceType::Cpu;
            let name = info.name + if is_software { ", in software" } else { "" };
            let shares_memory = info.device_type != DeviceType::DiscreteGpu;
            Adapter { name, is_software, shares_memory, inner, opened: Mutex::default() }
        });
        (std::process::id(), described.collect())
    });
    if *process == std::process::id() { adapters } else { &[] }
}

impl Adapter {
    /// The device that all callers share, until it fails.
    pub fn device(&self) -> Result<Arc<Device>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        match &*opened {
            Some(device) if device.check().is_ok() => Ok(device.clone()),
            _ => Ok(opened.insert(Arc::new(self.open()?)).clone()),
        }
    }

    /// A device for the caller alone.
    pub fn open(&self) -> Result<Device> {
        const NVIDIA: u32 = 0x10de;
        /// Even a slow card steps a buffer of this size before a display's watchdog would stop it.
        const MOST_BUFFER_BYTES: u64 = 256 << 20;
        let limits = self.inner.limits();
        // By default, the first buffer would take a block of 128 MiB.
        let memory_hints =
            if self.shares_memory { MemoryHints::MemoryUsage } else { MemoryHints::Performance };
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: limits.clone(), memory_hints, ..Default::default() };
        let (device, queue) = block_on(self.inner.request_device(&descriptor)).map_err(|cause| {
            Error::Unusable(format!("the GPU {} could not be opened: {cause}", self.name))
        })?;
        let failure = Arc::new(Failure::default());
        let (lost, faulty) = (failure.clone(), failure.clone());
        device.set_device_lost_callback(move |_, _| drop(lost.note("the device was lost")));
        device.on_uncaptured_error(Arc::new(move |error| drop(faulty.note(error))));
        let most_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let shared_bytes = limits.max_compute_workgroup_storage_size;
        // A thread may need over 100 registers, and a core has those in step with its shared memory.
        let most_threads = (shared_bytes / 128).min(512).min(limits.max_compute_invocations_per_workgroup);
        Ok(Device {
            name: self.name.clone(),
            most_buffer_bytes: most_bytes.min(MOST_BUFFER_BYTES),
            shares_memory: self.shares_memory,
            shared_bytes,
            most_threads: most_threads.min(limits.max_compute_workgroup_size_x),
            has_ternary: self.inner.get_info().vendor == NVIDIA,
            inner: device,
            queue,
            faults: Faults::default(),
            failure,
            pipelines: Mutex::default(),
            circuit: Mutex::default(),
        })
    }
}

/// The first thing that went wrong with a device.
#[derive(Default)]
struct Failure(Mutex<Option<String>>);

impl Failure {
    fn cause(&self) -> MutexGuard<'_, Option<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps a cause, on one line, unless there is one already. Returns the one that is kept.
    fn note(&self, cause: impl fmt::Display) -> String {
        let cause = Vec::from_iter(cause.to_string().split_whitespace()).join(" ");
        self.cause().get_or_insert(cause).clone()
    }
}

/// An open GPU. Once it has failed, all work on it fails.
pub struct Device {
    /// The name of its adapter.
    pub name: String,
    /// The size of the largest buffer. A larger grid is cut into several.
    pub most_buffer_bytes: u64,
    /// Whether any gate of three inputs is one instruction, as with NVIDIA's LOP3.
    pub has_ternary: bool,
    /// Whether its buffers are in main memory.
    pub shares_memory: bool,
    /// The most threads that a workgroup has for its lanes.
    pub most_threads: u32,
    /// The memory that a workgroup can share.
    pub(crate) shared_bytes: u32,
    pub(crate) inner: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) faults: Faults,
    failure: Arc<Failure>,
    pipelines: Mutex<VecDeque<(String, ComputePipeline)>>,
    circuit: Mutex<Option<(Table, States, Arc<Netlist>)>>,
}

impl Device {
    /// Gives up the device, as a reset of its driver would. All later work on it fails.
    pub fn destroy(&self) {
        self.inner.destroy();
    }

    /// Forgets any failure, and plans a fault for when so many chances of it have passed. Says whether the
    /// fault that was planned before has happened. This is for tests, and a release build lacks it.
    #[cfg(debug_assertions)]
    pub fn inject(&self, planned: Option<(crate::Fault, u32)>) -> bool {
        self.failure.cause().take();
        self.faults.replace(planned).is_none()
    }

    pub(crate) fn failed(&self, cause: impl fmt::Display) -> Error {
        Error::Unusable(format!("the GPU {} failed: {}", self.name, self.failure.note(cause)))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let cause = self.failure.cause().clone();
        cause.map_or(Ok(()), |cause| Err(self.failed(cause)))
    }

    /// A buffer for shaders.
    pub(crate) fn storage(&self, words: u64) -> Result<Buffer> {
        self.buffer(words, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    /// A buffer for a shader's constants. It is storage too, so that its checksum can be taken.
    pub(crate) fn uniform(&self, words: u64) -> Result<Buffer> {
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_DST;
        self.buffer(words.next_multiple_of(4), usage)
    }

    pub(crate) fn buffer(&self, words: u64, usage: BufferUsages) -> Result<Buffer> {
        let (scope, size) = (self.inner.push_error_scope(ErrorFilter::OutOfMemory), 4 * words);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.inner.create_buffer(&descriptor);
        match block_on(scope.pop()) {
            Some(_) => Err(Error::TooLarge(format!("the GPU {} has too little free memory", self.name))),
            None => self.check().map(|()| buffer),
        }
    }

    /// A rule's circuit. The latest is kept, since finding it takes as long as a card does over a slice of a sweep.
    pub(crate) fn netlist(&self, rule: Table, states: States) -> Arc<Netlist> {
        let mut kept = self.circuit.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|kept| (kept.0, kept.1) != (rule, states));
        kept.get_or_insert_with(|| (rule, states, Netlist::new(rule, states, self.has_ternary).into()))
            .2
            .clone()
    }

    /// Compiles a shader whose entry point is its only one.
    pub(crate) fn pipeline(&self, source: String) -> Result<ComputePipeline> {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pipeline)) = pipelines.iter().find(|(known, _)| *known == source) {
            return Ok(pipeline.clone());
        }
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source[..].into()) };
        let pipeline = self.inner.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.inner.create_shader_module(descriptor),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        self.check()?;
        pipelines.truncate(PIPELINES_KEPT - 1);
        pipelines.push_front((source, pipeline.clone()));
        Ok(pipeline)
    }

    /// Waits for all that has been submitted.
    pub(crate) fn wait(&self) -> Result<()> {
        // wgpu's own `poll` panics if the device is lost meanwhile, where its core returns an error.
        let core = self.inner.as_core().expect("only a browser's devices have no core");
        core.poll(wgpu::wgt::PollType::wait_indefinitely()).map_err(|cause| self.failed(cause))?;
        self.check()
    }
}
