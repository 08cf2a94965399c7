//! Finding and opening a GPU, and the few things that are asked of it.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};

use pollster::block_on;
use wgpu::{Backends, Buffer, BufferUsages, CommandEncoder, ComputePipeline, DeviceType, ErrorFilter};

/// So many compiled shaders are kept, for a caller that makes world after world.
const PIPELINES_KEPT: usize = 64;
/// A device need take only 65,535 workgroups along one axis, so a larger launch is laid out in rows of this
/// many. The shaders count on this number.
pub(crate) const GROUPS_A_ROW: u32 = 1 << 15;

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
            Adapter { name, is_software, inner, opened: Mutex::default() }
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
        let descriptor = wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) = block_on(self.inner.request_device(&descriptor)).map_err(|cause| {
            Error::Unusable(format!("the GPU {} could not be opened: {cause}", self.name))
        })?;
        let failure = Arc::new(OnceLock::new());
        let (lost, faulty) = (failure.clone(), failure.clone());
        device.set_device_lost_callback(move |_, _| drop(lost.set("the device was lost".to_string())));
        device.on_uncaptured_error(Arc::new(move |error| drop(faulty.set(error.to_string()))));
        let most_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        Ok(Device {
            name: self.name.clone(),
            most_buffer_bytes: most_bytes.min(MOST_BUFFER_BYTES),
            shared_bytes: limits.max_compute_workgroup_storage_size,
            has_ternary: self.inner.get_info().vendor == NVIDIA,
            device,
            queue,
            failure,
            pipelines: Mutex::default(),
        })
    }
}

/// An open GPU.
pub struct Device {
    /// The name of its adapter.
    pub name: String,
    /// The size of the largest buffer. A larger grid is cut into several.
    pub most_buffer_bytes: u64,
    /// Whether any gate of three inputs is one instruction, as with NVIDIA's LOP3.
    pub has_ternary: bool,
    /// The memory that a workgroup can share.
    pub(crate) shared_bytes: u32,
    device: wgpu::Device,
    queue: wgpu::Queue,
    failure: Arc<OnceLock<String>>,
    pipelines: Mutex<VecDeque<(String, ComputePipeline)>>,
}

impl Device {
    /// Gives up the device, as a reset of its driver would. All later work on it fails.
    pub fn destroy(&self) {
        self.device.destroy();
    }

    fn failed(&self, cause: impl fmt::Display) -> Error {
        let cause = self.failure.get_or_init(|| cause.to_string());
        let cause = Vec::from_iter(cause.split_whitespace()).join(" ");
        Error::Unusable(format!("the GPU {} failed: {cause}", self.name))
    }

    fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(self.failed(cause)))
    }

    /// A buffer of zeros for shaders.
    pub(crate) fn storage(&self, words: u64) -> Result<Buffer> {
        self.buffer(4 * words, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    /// A shader's constants.
    pub(crate) fn uniform(&self, words: &[u32]) -> Result<Buffer> {
        let bytes = size_of_val(words).next_multiple_of(16) as u64;
        let buffer = self.buffer(bytes, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
        self.write(&buffer, 0, words);
        Ok(buffer)
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> Result<Buffer> {
        let scope = self.device.push_error_scope(ErrorFilter::OutOfMemory);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        match block_on(scope.pop()) {
            Some(_) => Err(Error::TooLarge(format!("the GPU {} has too little free memory", self.name))),
            None => self.check().map(|()| buffer),
        }
    }

    /// Writes words into a buffer, in time for whatever is submitted next.
    pub(crate) fn write(&self, buffer: &Buffer, first: u64, words: &[u32]) {
        self.queue.write_buffer(buffer, 4 * first, bytemuck::cast_slice(words));
    }

    /// Compiles a shader whose entry point is its only one.
    pub(crate) fn pipeline(&self, source: String) -> Result<ComputePipeline> {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pipeline)) = pipelines.iter().find(|(known, _)| *known == source) {
            return Ok(pipeline.clone());
        }
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source[..].into()) };
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.device.create_shader_module(descriptor),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        self.check()?;
        pipelines.truncate(PIPELINES_KEPT - 1);
        pipelines.push_front((source, pipeline.clone()));
        Ok(pipeline)
    }

    /// A shader with its buffers, in the order of their bindings.
    pub(crate) fn launch(&self, pipeline: &ComputePipeline, buffers: &[&Buffer], groups: u32) -> Launch {
        let entries = (0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let (layout, entries) = (&pipeline.get_bind_group_layout(0), &Vec::from_iter(entries));
        let bindings =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        Launch { pipeline: pipeline.clone(), bindings, groups }
    }

    fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Starts some launches, each of which sees what those before have written.
    pub(crate) fn submit<'a>(&self, launches: impl IntoIterator<Item = &'a Launch>) {
        let mut encoder = self.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Launch { pipeline, bindings, groups } in launches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(GROUPS_A_ROW.min(*groups), groups.div_ceil(GROUPS_A_ROW), 1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// Waits for all that has been submitted.
    pub(crate) fn wait(&self) -> Result<()> {
        self.check()?;
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|cause| self.failed(cause))?;
        self.check()
    }

    /// Waits for all submitted work, and appends some words of a buffer to `words`.
    pub(crate) fn read(&self, buffer: &Buffer, first: u64, count: u64, words: &mut Vec<u32>) -> Result<()> {
        let staging = self.buffer(4 * count, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        let (mut encoder, (sender, mapped)) = (self.encoder(), mpsc::channel());
        encoder.copy_buffer_to_buffer(buffer, 4 * first, &staging, 0, 4 * count);
        self.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        self.wait()?;
        mapped.recv().map_err(|cause| self.failed(cause))?.map_err(|cause| self.failed(cause))?;
        let bytes = staging.get_mapped_range(..).map_err(|cause| self.failed(cause))?;
        words.extend_from_slice(bytemuck::cast_slice(&bytes));
        self.check()
    }
}

pub(crate) struct Launch {
    pipeline: ComputePipeline,
    bindings: wgpu::BindGroup,
    groups: u32,
}
