//! Getting a canvas to the screen in one draw call, after its backdrop's: each shape is an instance of a quad.
//!
//! It uses no storage buffer, so OpenGL 3.3 is enough.

use super::backdrop::Backdrop;
use super::canvas::{Canvas, Packed};
use super::specks;
use super::viewport::{Layer, Viewport};
use crate::app::gui::Gui;
use bevy::core_pipeline::core_2d::main_transparent_pass_2d;
use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::render_resource::RawBufferVec;
use bevy::render::renderer::{RenderAdapterInfo, RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{Extract, RenderApp};
use bevy_egui::EguiPostUpdateSet;
use std::collections::BTreeMap;
use wgpu::{BufferUsages, TextureUsages};

/// These match `Shape` in shapes.wgsl.
const ATTRIBUTES: [wgpu::VertexAttribute; 6] =
    wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32, 3 => Float32, 4 => Unorm8x4, 5 => Uint32];
const CORNERS: u32 = 4;

/// What the graphics driver has of the canvas.
#[derive(Resource)]
struct Batch {
    shapes: RawBufferVec<Packed>,
    /// The window's width and height in points, and the pixels to a point.
    screen: RawBufferVec<[f32; 4]>,
    specks: wgpu::Texture,
    backdrop: RawBufferVec<[[f32; 4]; 3]>,
    /// The backdrop's entry point in its shader.
    place: &'static str,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::BLACK))
        // New glyphs are made in egui's pass, and must reach the screen in that frame.
        .configure_sets(
            PostUpdate,
            (EguiPostUpdateSet::EndPass, EguiPostUpdateSet::PostProcessOutput).before(bevy::asset::AssetEventSystems),
        )
        .add_systems(Startup, note_renderer)
        .add_systems(Update, end_canvas.after(Layer::Front));
    app.sub_app_mut(RenderApp)
        .add_systems(bevy::render::RenderStartup, set_up)
        .add_systems(
            ExtractSchedule,
            (upload_shapes, upload_backdrop, upload_specks).chain().run_if(resource_exists::<Batch>),
        )
        .add_systems(
            Core2d,
            (draw_backdrop, draw).chain().in_set(Core2dSystems::MainPass).after(main_transparent_pass_2d),
        );
}

fn note_renderer(adapter: Res<RenderAdapterInfo>, mut canvas: ResMut<Canvas>) {
    canvas.is_software = adapter.device_type == wgpu::DeviceType::Cpu;
}

fn end_canvas(mut canvas: ResMut<Canvas>) {
    canvas.end();
}

fn set_up(device: Res<RenderDevice>, mut commands: Commands) {
    commands.insert_resource(Batch {
        shapes: RawBufferVec::new(BufferUsages::VERTEX),
        screen: RawBufferVec::new(BufferUsages::UNIFORM),
        specks: picture(&device, UVec2::ONE),
        backdrop: RawBufferVec::new(BufferUsages::UNIFORM),
        place: Backdrop::default().entry_point(),
    });
}

fn picture(device: &RenderDevice, size: UVec2) -> wgpu::Texture {
    device.wgpu_device().create_texture(&wgpu::TextureDescriptor {
        label: Some("specks"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    })
}

fn upload_shapes(
    (canvas, gui): (Extract<Res<Canvas>>, Extract<Res<Gui>>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut batch: ResMut<Batch>,
) {
    let size = gui.context.viewport_rect().size();
    batch.screen.clear();
    batch.screen.push([size.x, size.y, gui.context.pixels_per_point(), 0.0]);
    batch.screen.write_buffer(&device, &queue);
    batch.shapes.values_mut().clone_from(&canvas.shapes);
    batch.shapes.reserve(canvas.shapes.len().next_power_of_two(), &device);
    batch.shapes.write_buffer(&device, &queue);
}

fn upload_backdrop(
    (backdrop, viewport): (Extract<Res<Backdrop>>, Extract<Res<Viewport>>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut batch: ResMut<Batch>,
) {
    let uniform = backdrop.uniform(batch.screen.values()[0], viewport.view);
    batch.place = backdrop.entry_point();
    batch.backdrop.clear();
    batch.backdrop.push(uniform);
    batch.backdrop.write_buffer(&device, &queue);
}

fn upload_specks(
    (canvas, gui): (Extract<Res<Canvas>>, Extract<Res<Gui>>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut batch: ResMut<Batch>,
    mut bytes: Local<Vec<u8>>,
) {
    if canvas.specks.is_empty() {
        return;
    }
    let pixels_per_point = gui.context.pixels_per_point();
    let pixels = (gui.context.viewport_rect().size() * pixels_per_point).ceil();
    let size = Vec2::new(pixels.x, pixels.y).as_uvec2().max(UVec2::ONE);
    if size != UVec2::new(batch.specks.width(), batch.specks.height()) {
        batch.specks = picture(&device, size);
    }
    specks::paint(&canvas.specks, size, pixels_per_point, &mut bytes);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.x), ..default() };
    queue.write_texture(batch.specks.as_image_copy(), &bytes, layout, batch.specks.size());
}

/// Each place has a pipeline of its own, so that a machine with no graphics card pays for only one.
fn draw_backdrop(
    view: ViewQuery<&ViewTarget>,
    (batch, device): (Res<Batch>, Res<RenderDevice>),
    mut context: RenderContext,
    mut pipelines: Local<BTreeMap<&'static str, wgpu::RenderPipeline>>,
) {
    let Some(uniform) = batch.backdrop.binding() else { return };
    let (target, device) = (view.into_inner(), device.wgpu_device());
    let pipeline = pipelines.entry(batch.place).or_insert_with(|| {
        let shader = wgpu::include_wgsl!("../../../assets/shaders/backdrop.wgsl");
        create_pipeline(device, target, shader, batch.place, &[])
    });
    begin_pass(&mut context, device, target, pipeline, &[uniform]).draw(0..CORNERS, 0..1);
}

fn draw(
    view: ViewQuery<&ViewTarget>,
    (batch, device): (Res<Batch>, Res<RenderDevice>),
    mut context: RenderContext,
    mut pipeline: Local<Option<wgpu::RenderPipeline>>,
) {
    let Some((shapes, screen)) = batch.shapes.buffer().zip(batch.screen.binding()) else { return };
    let (target, device) = (view.into_inner(), device.wgpu_device());
    let pipeline = pipeline.get_or_insert_with(|| {
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Packed>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &ATTRIBUTES,
        };
        let shader = wgpu::include_wgsl!("../../../assets/shaders/shapes.wgsl");
        create_pipeline(device, target, shader, "fragment", &[instances])
    });
    let specks = batch.specks.create_view(&default());
    let resources = [screen, wgpu::BindingResource::TextureView(&specks)];
    let mut pass = begin_pass(&mut context, device, target, pipeline, &resources);
    pass.set_vertex_buffer(0, *shapes.slice(..));
    pass.draw(0..CORNERS, 0..batch.shapes.len() as u32);
}

/// The resources are bound in their order.
fn begin_pass<'a>(
    context: &'a mut RenderContext,
    device: &wgpu::Device,
    target: &ViewTarget,
    pipeline: &wgpu::RenderPipeline,
    resources: &[wgpu::BindingResource],
) -> wgpu::RenderPass<'a> {
    let entries: Vec<_> = (0..)
        .zip(resources.iter().cloned())
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
    let color_attachments = &[Some(target.get_color_attachment())];
    let mut pass =
        context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..default() });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass
}

fn create_pipeline(
    device: &wgpu::Device,
    target: &ViewTarget,
    shader: wgpu::ShaderModuleDescriptor,
    fragment: &str,
    buffers: &[wgpu::VertexBufferLayout],
) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(shader);
    let format = target.main_texture_format();
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
    let entry_point = Some(fragment);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: entry_point,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: default(), buffers },
        fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: default(), targets }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..default() },
        depth_stencil: None,
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}
