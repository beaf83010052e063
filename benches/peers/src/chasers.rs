//! The game of packed chasers from `benches/games.rs`, on Avian's plugin at its defaults.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use std::time::Instant;

const COUNT: usize = 5000;
const RADIUS: f32 = 5.0;
const PITCH: f32 = 20.0;
/// The frames in which they pack, and the frames that are timed.
const WARM_UP: u32 = 260;
const FRAMES: u32 = 120;

fn chaser(place: Vec2) -> impl Bundle {
    let body = (RigidBody::Dynamic, Collider::circle(RADIUS), Restitution::ZERO, Friction::ZERO);
    (body, Transform::from_translation(place.extend(0.0)), CollidingEntities::default())
}

fn steer(mut chasers: Query<(&Position, &mut LinearVelocity)>) {
    for (position, mut velocity) in &mut chasers {
        velocity.0 = -position.normalize_or_zero() * 120.0;
    }
}

/// The mean time of a frame, in milliseconds.
pub fn mean_ms() -> f64 {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default().with_length_unit(10.0 * RADIUS)))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Gravity::ZERO);
    app.finish();
    app.cleanup();

    let columns = (COUNT as f32).sqrt().ceil() as usize;
    let side = columns as f32 * PITCH;
    let place = |number: usize| {
        let middle = vec2((number % columns) as f32 + 0.5, (number / columns) as f32 + 0.5) * PITCH;
        middle + Vec2::from_angle(number as f32 * 2.4) * 3.0 - side / 2.0
    };
    let mut all: Vec<Entity> = (0..COUNT).map(|number| app.world_mut().spawn(chaser(place(number))).id()).collect();
    let respawn = move |mut ticks: Local<usize>, mut commands: Commands| {
        *ticks += 1;
        for number in (0..COUNT).step_by(50) {
            commands.entity(all[number]).despawn();
            let place = Vec2::from_angle((number / 50 + *ticks * COUNT / 50) as f32 * 2.4) * side * 0.4;
            all[number] = commands.spawn(chaser(place)).id();
        }
    };
    app.add_systems(FixedUpdate, (steer, respawn));

    (0..WARM_UP).for_each(|_| app.update());
    let began = Instant::now();
    (0..FRAMES).for_each(|_| app.update());
    1e3 * began.elapsed().as_secs_f64() / f64::from(FRAMES)
}
