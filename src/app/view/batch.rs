//! Getting a canvas to the screen in one draw call: a fixed mesh of quads, and a buffer of shapes.

use super::canvas::{Canvas, Packed};
use super::specks;
use super::viewport::Layer;
use crate::app::gui::Gui;
use bevy::asset::{AssetEventSystems, RenderAssetUsages, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, BlendState, BufferUsages, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::render::renderer::RenderAdapterInfo;
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin};
use bevy_egui::EguiPostUpdateSet;

const SHADER: Handle<Shader> = uuid_handle!("6f0c3b52-8a41-4f0e-9d57-c2a7e1b4d9a3");
const LEAST_CAPACITY: usize = 4096;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Shapes {
    /// The window's width and height in points, the pixels to a point, and its width in pixels.
    #[uniform(0)]
    screen: Vec4,
    #[storage(1, read_only)]
    buffer: Handle<ShaderBuffer>,
    #[storage(2, read_only)]
    specks: Handle<ShaderBuffer>,
}

impl Material2d for Shapes {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let targets = descriptor.fragment.iter_mut().flat_map(|fragment| fragment.targets.iter_mut().flatten());
        for target in targets {
            target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        }
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins(Material2dPlugin::<Shapes>::default())
        .insert_resource(ClearColor(Color::BLACK))
        // Shapes and new glyphs are made in egui's pass, and must reach the screen in that frame.
        .configure_sets(
            PostUpdate,
            (EguiPostUpdateSet::EndPass, EguiPostUpdateSet::PostProcessOutput).before(AssetEventSystems),
        )
        .add_systems(Startup, (set_up, note_renderer))
        .add_systems(Update, upload.after(Layer::Front));
}

fn set_up(
    mut commands: Commands,
    mut shaders: ResMut<Assets<Shader>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Shapes>>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) -> Result {
    shaders.insert(&SHADER, Shader::from_wgsl(include_str!("../../../assets/shaders/shapes.wgsl"), "shapes.wgsl"))?;
    let mut buffer = ShaderBuffer::new(&vec![0; LEAST_CAPACITY * size_of::<Packed>()], RenderAssetUsages::default());
    buffer.buffer_description.usage |= BufferUsages::COPY_DST;
    let specks = buffers.add(buffer.clone());
    let material = materials.add(Shapes { screen: Vec4::ONE, buffer: buffers.add(buffer), specks });
    commands.spawn((
        Mesh2d(meshes.add(quads(LEAST_CAPACITY))),
        MeshMaterial2d(material),
        NoFrustumCulling,
        Capacity(LEAST_CAPACITY),
    ));
    Ok(())
}

fn quads(count: usize) -> Mesh {
    let corners = (0..count)
        .flat_map(|shape| [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [x, y, shape as f32]));
    let indices = (0..count as u32).flat_map(|shape| [0, 1, 2, 0, 2, 3].map(|corner| 4 * shape + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners.collect::<Vec<[f32; 3]>>())
        .with_inserted_indices(Indices::U32(indices.collect()))
}

/// The shapes that the mesh and the buffer have room for. Resizing replaces both, so it is rare.
#[derive(Component)]
struct Capacity(usize);

fn note_renderer(adapter: Res<RenderAdapterInfo>, mut canvas: ResMut<Canvas>) {
    canvas.is_software = adapter.device_type == wgpu::DeviceType::Cpu;
}

fn upload(
    (mut canvas, gui): (ResMut<Canvas>, Res<Gui>),
    batch: Single<(&Mesh2d, &MeshMaterial2d<Shapes>, &mut Capacity)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Shapes>>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) {
    let (mesh, material, mut capacity) = batch.into_inner();
    let needed = canvas.shapes.len().next_power_of_two().max(LEAST_CAPACITY);
    if needed > capacity.0 || needed * 8 <= capacity.0 {
        capacity.0 = needed;
        _ = meshes.insert(&mesh.0, quads(needed));
    }
    let Some(mut material) = materials.get_mut(&material.0) else { return };
    let screen = gui.context.viewport_rect();
    let pixels_per_point = gui.context.pixels_per_point();
    let pixels = (Vec2::new(screen.width(), screen.height()) * pixels_per_point).ceil();
    material.screen = Vec4::new(screen.width(), screen.height(), pixels_per_point, pixels.x);
    if let Some(mut buffer) = buffers.get_mut(&material.buffer) {
        let bytes = buffer.data.get_or_insert_default();
        bytes.clear();
        bytes.extend_from_slice(canvas.shapes.as_flattened().as_flattened());
        bytes.resize(capacity.0 * size_of::<Packed>(), 0);
    }
    canvas.end();
    // This stands in for a graphics card's work, so it is not timed as preparing.
    if !canvas.specks.is_empty()
        && let Some(mut picture) = buffers.get_mut(&material.specks)
    {
        specks::paint(&canvas.specks, pixels.as_uvec2(), pixels_per_point, picture.data.get_or_insert_default());
    }
}
