//! Opening the graphics driver. Bevy would not tell wgpu of the display, and without that OpenGL cannot draw to it.

use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::RenderCreation;
use bevy::tasks::block_on;
use std::sync::Arc;
use wgpu::{Adapter, Backend, Backends, DeviceDescriptor, DeviceType, Instance, InstanceDescriptor};
use winit::event_loop::OwnedDisplayHandle;

const NO_DRIVER: &str = "no graphics driver was found. Carom needs Vulkan, Metal, Direct3D 12 or OpenGL 3.3.";

/// Opens the best adapter that will open.
pub fn open(display: &OwnedDisplayHandle) -> Result<RenderCreation, String> {
    let instance = Instance::new(InstanceDescriptor::new_with_display_handle_from_env(Box::new(display.clone())));
    let mut adapters = block_on(instance.enumerate_adapters(Backends::all()));
    adapters.sort_by_key(rank);
    let mut failure = NO_DRIVER.to_owned();
    for adapter in adapters {
        match open_adapter(&instance, adapter) {
            Ok(renderer) => return Ok(renderer),
            Err(error) => failure = format!("the graphics driver could not be opened: {error}"),
        }
    }
    Err(failure)
}

/// The lowest is the best.
fn rank(adapter: &Adapter) -> (u8, bool) {
    let info = adapter.get_info();
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    (kind, info.backend == Backend::Gl)
}

fn open_adapter(instance: &Instance, adapter: Adapter) -> Result<RenderCreation, wgpu::RequestDeviceError> {
    let wanted = DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = block_on(adapter.request_device(&wanted))?;
    Ok(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance.clone()))),
    ))
}
