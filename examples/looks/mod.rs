//! The window that the pinball and fruit examples share. None of it is physics.

use bevy::camera::ScalingMode;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, egui};
use carom::physics::geometry::Curve;
use carom::{CaromGizmos, DebugDrawPlugin, Wall};

/// A wall with this is drawn in its colour.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility)]
pub struct Tint(pub Color);

/// A window that shows this much of the world around the origin. D shows Carom's own outlines.
pub fn window(size: Vec2, background: Color) -> impl Plugin {
    move |app: &mut App| {
        let scaling_mode = ScalingMode::AutoMin { min_width: size.x, min_height: size.y };
        let projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
        app.add_plugins((DefaultPlugins, EguiPlugin::default(), DebugDrawPlugin));
        app.insert_resource(ClearColor(background)).add_systems(Update, (dress_walls, toggle_outlines));
        app.add_systems(Startup, move |mut commands: Commands, mut gizmos: ResMut<GizmoConfigStore>| {
            commands.spawn((Camera2d, Projection::from(projection.clone())));
            gizmos.config_mut::<CaromGizmos>().0.enabled = false;
        });
    }
}

#[derive(SystemParam)]
pub struct Paint<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

pub type Painted = (Mesh2d, MeshMaterial2d<ColorMaterial>, Transform);

impl Paint<'_> {
    pub fn shape(&mut self, mesh: impl Into<Mesh>, color: Color, at: Vec3) -> Painted {
        (Mesh2d(self.meshes.add(mesh)), MeshMaterial2d(self.materials.add(color)), Transform::from_translation(at))
    }

    pub fn disc(&mut self, radius: f32, color: Color, at: Vec3) -> Painted {
        self.shape(Circle::new(radius).mesh().resolution(64), color, at)
    }

    /// A light that fades to nothing at this radius.
    pub fn glow(&mut self, radius: f32, color: Color, at: Vec3) -> Painted {
        let mesh = Mesh::from(Annulus::new(0.0, radius).mesh().resolution(48));
        // The ring's corners are inner and outer in turn.
        let fading: Vec<[f32; 4]> = (0..mesh.count_vertices()).map(|at| [1.0, 1.0, 1.0, (1 - at % 2) as f32]).collect();
        self.shape(mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, fading), color, at)
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, half_width: f32, color: Color, depth: f32) -> Painted {
        let capsule = Capsule2d::new(half_width, from.distance(to));
        let (mesh, material, at) = self.shape(capsule, color, from.midpoint(to).extend(depth));
        (mesh, material, at.with_rotation(Quat::from_rotation_z((from - to).perp().to_angle())))
    }
}

fn dress_walls(walls: Query<(Entity, &Wall, &Tint), Added<Tint>>, mut paint: Paint, mut commands: Commands) {
    for (entity, wall, &Tint(color)) in &walls {
        let wall = wall.plain();
        let half_width = (wall.half_width() as f32).max(1.5);
        for curve in wall.curves() {
            let parts = if let Curve::Round(_) = curve { 48 } else { 1 };
            for part in 0..parts {
                let [from, to] = [part, part + 1].map(|end| curve.at(f64::from(end) / f64::from(parts)).as_vec2());
                commands.entity(entity).with_child(paint.line(from, to, half_width, color, 1.0));
                if half_width > 6.0 {
                    commands.entity(entity).with_child(paint.line(from, to, half_width - 3.5, color.darker(0.3), 1.1));
                }
            }
        }
    }
}

fn toggle_outlines(keys: Res<ButtonInput<KeyCode>>, mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<CaromGizmos>().0.enabled ^= keys.just_pressed(KeyCode::KeyD);
}

/// A large figure with lines under it, at the window's left.
pub fn board(contexts: &mut EguiContexts, figure: u32, color: egui::Color32, lines: &[&str]) -> Result {
    let area = egui::Area::new("board".into()).anchor(egui::Align2::LEFT_TOP, [48.0, 40.0]).interactable(false);
    area.show(contexts.ctx_mut()?, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.label(egui::RichText::new(figure.to_string()).size(72.0).color(color));
        for line in lines {
            ui.label(egui::RichText::new(*line).size(19.0).color(color.gamma_multiply(0.8)));
        }
    });
    Ok(())
}

/// Large words across the middle of the window.
pub fn banner(contexts: &mut EguiContexts, words: &str) -> Result {
    let area = egui::Area::new("banner".into()).anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]).interactable(false);
    let plate = egui::Frame::new().fill(egui::Color32::from_black_alpha(215)).corner_radius(16).inner_margin(24);
    let words = egui::Label::new(egui::RichText::new(words).size(56.0).color(egui::Color32::WHITE)).extend();
    area.show(contexts.ctx_mut()?, |ui| plate.show(ui, |ui| ui.add(words)));
    Ok(())
}
