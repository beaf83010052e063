//! The game that the tutorial in `docs/plugin.md` builds: one hole of minigolf. Click to putt towards the pointer.

use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use carom::{Ball, CaromPlugin, CaromSettings, DebugDrawPlugin, Position, Sensed, Shape, Spin, Velocity, Wall};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CaromPlugin, DebugDrawPlugin))
        .insert_resource(ClearColor(Color::srgb(0.05, 0.22, 0.13)))
        .init_resource::<Strokes>()
        .add_systems(Startup, build_course)
        .add_systems(Update, (tee_up, putt, keep_score))
        .run();
}

fn build_course(mut commands: Commands, mut settings: ResMut<CaromSettings>) {
    commands.spawn(Camera2d);
    settings.restitution = 0.8;
    settings.braking = 300.0;

    commands.spawn(Wall::new(Shape::rectangle(1000.0, 500.0)));
    let sail = Shape::segment(dvec2(0.0, -170.0), dvec2(0.0, 170.0));
    commands.spawn((Wall { thickness: 12.0, ..Wall::new(sail) }, Spin(1.0)));
    commands.spawn((Wall::drain(Shape::Peg { radius: 12.0 }), Position(dvec2(380.0, 0.0))));
}

fn tee_up(
    balls: Query<(), With<Ball>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    if balls.is_empty() {
        commands.spawn((
            Ball::new(10.0),
            Transform::from_xyz(-380.0, 0.0, 0.0),
            Mesh2d(meshes.add(Circle::new(10.0))),
            MeshMaterial2d(materials.add(Color::WHITE)),
        ));
    }
}

#[derive(Resource, Default)]
struct Strokes(u32);

fn putt(
    ball: Single<(&Position, &mut Velocity), With<Ball>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    window: Single<&Window>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut strokes: ResMut<Strokes>,
    mut gizmos: Gizmos,
) {
    let (position, mut velocity) = ball.into_inner();
    let (camera, camera_transform) = *camera;
    let Some(pointer) = window.cursor_position() else { return };
    let Ok(target) = camera.viewport_to_world_2d(camera_transform, pointer) else { return };
    if velocity.0 != DVec2::ZERO {
        return;
    }
    gizmos.line_2d(position.as_vec2(), target, Color::srgb(1.0, 0.9, 0.3));
    if buttons.just_pressed(MouseButton::Left) {
        velocity.0 = 3.0 * (target.as_dvec2() - position.0);
        strokes.0 += 1;
    }
}

fn keep_score(mut sensed: MessageReader<Sensed>, mut strokes: ResMut<Strokes>, mut window: Single<&mut Window>) {
    for _ in sensed.read() {
        window.title = format!("Holed in {}", strokes.0);
        strokes.0 = 0;
    }
}
