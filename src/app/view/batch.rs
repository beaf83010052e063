//! Getting a canvas to the screen in one draw call: a fixed mesh of quads, and a buffer of shapes.

use super::canvas::{Canvas, Packed};
use bevy::asset::{AssetEventSystems, RenderAssetUsages, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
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
pub struct Shapes {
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
        targets.for_each(|target| target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING));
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
        .add_systems(Startup, set_up);
}

fn set_up(
    mut commands: Commands,
    mut shaders: ResMut<Assets<Shader>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Shapes>>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) -> Result {
    shaders.insert(&SHADER, Shader::from_wgsl(include_str!("../../../assets/shaders/shapes.wgsl"), "shapes.wgsl"))?;
    // The shader smooths its own edges.
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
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
pub struct Capacity(usize);

#[derive(SystemParam)]
pub struct Batch<'w, 's> {
    entity: Single<'w, 's, (&'static Mesh2d, &'static MeshMaterial2d<Shapes>, &'static mut Capacity)>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<Shapes>>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
    adapter: Res<'w, RenderAdapterInfo>,
}

impl Batch<'_, '_> {
    pub fn is_software(&self) -> bool {
        self.adapter.device_type == wgpu_types::DeviceType::Cpu
    }

    pub fn upload(&mut self, canvas: &Canvas, pixels_per_point: f32) {
        let (mesh, material, capacity) = &mut *self.entity;
        let needed = canvas.shapes.len().next_power_of_two().max(LEAST_CAPACITY);
        if needed > capacity.0 || needed * 8 <= capacity.0 {
            capacity.0 = needed;
            _ = self.meshes.insert(&mesh.0, quads(needed));
        }
        let Some(mut material) = self.materials.get_mut(&material.0) else { return };
        material.screen = Vec4::new(canvas.screen.width(), canvas.screen.height(), pixels_per_point, 0.0);
        if !canvas.specks.pixels.is_empty()
            && let Some(mut specks) = self.buffers.get_mut(&material.specks)
        {
            canvas.specks.pixels.as_flattened().clone_into(specks.data.get_or_insert_default());
        }
        let Some(mut buffer) = self.buffers.get_mut(&material.buffer) else { return };
        let bytes = buffer.data.get_or_insert_default();
        bytes.clear();
        bytes.extend_from_slice(canvas.shapes.as_flattened().as_flattened());
        bytes.resize(capacity.0 * size_of::<Packed>(), 0);
    }
}
