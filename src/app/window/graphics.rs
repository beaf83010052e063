//! Opening the graphics driver. Bevy would not tell wgpu of the display, and without that OpenGL cannot draw to it.

use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::RenderCreation;
use bevy::tasks::block_on;
use std::sync::Arc;
use wgpu::{DeviceDescriptor, DownlevelFlags, Instance, InstanceDescriptor, PowerPreference, RequestAdapterOptions};
use winit::event_loop::OwnedDisplayHandle;

const NO_DRIVER: &str = "no graphics driver was found. Carom needs Vulkan, Metal, Direct3D 12 or OpenGL 4.3.";

pub fn open(display: &OwnedDisplayHandle) -> Result<RenderCreation, String> {
    let instance = Instance::new(InstanceDescriptor::new_with_display_handle_from_env(Box::new(display.clone())));
    let power_preference = PowerPreference::from_env().unwrap_or(PowerPreference::HighPerformance);
    let wanted = RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = block_on(instance.request_adapter(&wanted)).map_err(|_| NO_DRIVER)?;
    let can_run_the_shader = adapter.get_downlevel_capabilities().flags.contains(DownlevelFlags::VERTEX_STORAGE);
    if !can_run_the_shader {
        return Err(NO_DRIVER.into());
    }
    let wanted = DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = block_on(adapter.request_device(&wanted))
        .map_err(|error| format!("the graphics driver could not be opened: {error}"))?;
    Ok(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}
