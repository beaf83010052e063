//! Times what real games do, through the plugin. Give a word to run only the cases that have it in their names.
//!
//! Most cases change one thing about a gas, and are compared with the bare simulation of that gas.

use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use carom::physics::geometry::direction;
use carom::{
    Ball, CaromPlugin, CaromSettings, Force, Impact, Layers, Physics, Position, Shape, Snapshot, Spin, TickBudget,
    Touches, Velocity, Wall, Zone, physics,
};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use std::f64::consts::TAU;
use std::time::Instant;

const COUNTS: [usize; 2] = [1000, 10_000];
const PAIRS: usize = 5;
const WARM_UP: u32 = 20;
const FRAMES: u32 = 120;
const RADIUS: f64 = 5.0;
/// The side of the square that each ball of a gas has to itself, so that the balls fill a fifth of their box.
const PITCH: f64 = 20.0;

/// Builds a game with about this many balls.
type Case = (&'static str, fn(usize) -> App);

const GASES: &[Case] = &[
    ("the plugin alone", gas),
    ("one ball has a `Force`", |count| with_one_ball(count, Force(dvec2(0.0, -200.0)))),
    ("one ball has a strong `Force`", |count| with_one_ball(count, Force(dvec2(0.0, -20_000.0)))),
    ("one ball has its own drag", |count| with_one_ball(count, Ball { drag: Some(1.0), ..Ball::new(RADIUS) })),
    ("there is one small `Zone`", |count| with_body(count, Zone { drag: Some(1.0), ..Zone::new(Shape::circle(40.0)) })),
    ("the world has braking", |count| with_settings(count, |settings| settings.braking = 10.0)),
    ("every ball has a `Force` that is set each tick", steered),
    ("every ball has `Touches`", |count| with_each_ball(gas(count), Touches::default())),
    ("one region with `Touches` holds them all", in_one_region),
    ("every ball has a `Transform` under one parent", under_one_parent),
    ("a snapshot is taken and restored each tick", rolled_back),
    ("the gas lies 2 million radii from the origin", |count| gas_at(count, DVec2::splat(2e6 * RADIUS))),
    ("the world has drag", |count| with_settings(count, |settings| settings.drag = 0.05)),
    ("the world has friction", |count| with_settings(count, |settings| settings.friction = 0.02)),
    ("one `Zone` holds them all", |count| {
        with_body(count, Zone { drag: Some(0.05), ..Zone::new(room(2 * count).shape) })
    }),
    ("there is a `Zone` for every 100 balls", |count| {
        with_scattered(count, Zone { drag: Some(0.5), ..Zone::new(Shape::circle(30.0)) })
    }),
    ("there is a sensor for every 100 balls", |count| {
        with_scattered(count, (Wall::sensor(Shape::circle(30.0)), Touches::default()))
    }),
    ("there is a turning wall for every 100 balls", |count| {
        with_scattered(count, (Wall::new(Shape::segment(DVec2::X * -20.0, DVec2::X * 20.0)), Spin(1.0)))
    }),
    ("there is a sensor ball for every 100 balls", |count| {
        with_scattered(count, (Ball::sensor(3.0), Velocity(dvec2(900.0, 500.0))))
    }),
    ("every hit is refereed", refereed),
    ("every ball's `Velocity` is set each tick", held_to_speed),
    ("one ball respawns each tick", respawning),
];

const OTHERS: &[Case] = &[
    ("200 or 2,000 balls sleep, with `Touches`", |count| with_each_ball(asleep(count / 5), Touches::default())),
    ("200 or 2,000 balls sleep, while a far zone moves", |count| with_moving_zone(asleep(count / 5))),
    ("500 or 5,000 packed chasers are steered, with `Touches`, and 2% respawn", |count| chasers(count / 2, false)),
    ("those chasers all respawn in turn, on top of each other", |count| chasers(count / 2, true)),
];

fn empty() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CaromPlugin));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.insert_resource(Time::<Fixed>::from_hz(60.0));
    app.insert_resource(TickBudget(physics::Budget::UNLIMITED));
    app
}

fn side(count: usize) -> f64 {
    (count as f64).sqrt().ceil() * PITCH
}

/// A place in each square of a lattice that is centred on the origin, and a random heading.
fn scatter(count: usize) -> impl Iterator<Item = (DVec2, DVec2)> {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().expect("SEED is a whole number"));
    let mut random = SmallRng::seed_from_u64(seed);
    let columns = (side(count) / PITCH) as usize;
    (0..count).map(move |number| {
        let middle = dvec2((number % columns) as f64 + 0.5, (number / columns) as f64 + 0.5) * PITCH;
        let shift = dvec2(random.random_range(-4.0..4.0), random.random_range(-4.0..4.0));
        (middle + shift - side(count) / 2.0, direction(random.random_range(0.0..TAU)))
    })
}

fn room(count: usize) -> Wall {
    Wall::new(Shape::rectangle(side(count), side(count)))
}

fn gas_at(count: usize, center: DVec2) -> App {
    let mut app = empty();
    app.world_mut().spawn((room(count), Position(center)));
    for (place, heading) in scatter(count) {
        app.world_mut().spawn((Ball::new(RADIUS), Position(center + place), Velocity(heading * 200.0)));
    }
    app
}

fn gas(count: usize) -> App {
    gas_at(count, DVec2::ZERO)
}

fn balls_of(app: &mut App) -> Vec<Entity> {
    let world = app.world_mut();
    world.query_filtered::<Entity, With<Ball>>().iter(world).collect()
}

fn with_body(count: usize, body: impl Bundle) -> App {
    let mut app = gas(count);
    app.world_mut().spawn(body);
    app
}

fn with_one_ball(count: usize, components: impl Bundle) -> App {
    let mut app = gas(count);
    let ball = balls_of(&mut app)[count / 2];
    app.world_mut().entity_mut(ball).insert(components);
    app
}

fn with_each_ball(mut app: App, components: impl Bundle + Clone) -> App {
    for ball in balls_of(&mut app) {
        app.world_mut().entity_mut(ball).insert(components.clone());
    }
    app
}

fn with_settings(count: usize, change: fn(&mut physics::Settings)) -> App {
    let mut app = gas(count);
    change(&mut app.world_mut().resource_mut::<CaromSettings>());
    app
}

fn with_scattered(count: usize, body: impl Bundle + Clone) -> App {
    let mut app = gas(count);
    for (place, _) in scatter(count / 100) {
        app.world_mut().spawn((body.clone(), Position(place * side(count) / side(count / 100))));
    }
    app
}

fn refereed(count: usize) -> App {
    let mut app = with_each_ball(gas(count), Ball::new(RADIUS).refereed());
    app.add_observer(|mut impact: On<Impact>| impact.ruling.speed = Some(200.0));
    app
}

fn held_to_speed(count: usize) -> App {
    let mut app = gas(count);
    app.add_systems(FixedUpdate, |mut velocities: Query<&mut Velocity, With<Ball>>| {
        for mut velocity in &mut velocities {
            velocity.0 = direction(0.01).rotate(velocity.normalize_or_zero()) * 200.0;
        }
    });
    app
}

fn respawning(count: usize) -> App {
    let mut app = gas(count);
    app.add_systems(FixedUpdate, |balls: Query<(Entity, &Ball, &Position, &Velocity)>, mut commands: Commands| {
        for (entity, &ball, &position, &velocity) in balls.iter().take(1) {
            commands.entity(entity).despawn();
            commands.spawn((ball, position, velocity));
        }
    });
    app
}

fn steered(count: usize) -> App {
    let mut app = with_each_ball(gas(count), Force::default());
    app.add_systems(FixedUpdate, |mut balls: Query<(&Velocity, &mut Force)>| {
        for (velocity, mut force) in &mut balls {
            force.0 = velocity.perp() * 0.25;
        }
    });
    app
}

fn in_one_region(count: usize) -> App {
    let region = Shape::rectangle(side(count) + 100.0, side(count) + 100.0);
    with_body(count, (Wall::sensor(region), Touches::default()))
}

fn under_one_parent(count: usize) -> App {
    let mut app = gas(count);
    let parent = app.world_mut().spawn(Transform::from_xyz(30.0, 40.0, 0.0)).id();
    with_each_ball(app, (Transform::default(), ChildOf(parent)))
}

fn rolled_back(count: usize) -> App {
    let mut app = gas(count);
    app.add_systems(Update, |world: &mut World, mut kept: Local<Option<Snapshot>>| {
        // Each tick goes back to the snapshot of the tick before, so every ball has to be moved.
        if let Some(earlier) = kept.replace(Snapshot::take(world)) {
            earlier.restore(world);
        }
    });
    app
}

fn asleep(count: usize) -> App {
    let mut app = gas(count);
    let mut settings = app.world_mut().resource_mut::<CaromSettings>();
    settings.gravity = dvec2(0.0, -900.0);
    settings.restitution = 0.2;
    settings.friction = 0.5;
    app.update();
    app.update();
    while !app.world().resource::<Physics>().is_at_rest() {
        app.update();
    }
    app
}

fn with_moving_zone(mut app: App) -> App {
    app.world_mut().spawn((Zone { drag: Some(1.0), ..Zone::new(Shape::circle(40.0)) }, Position(dvec2(9000.0, 0.0))));
    app.add_systems(FixedUpdate, |mut zone: Single<&mut Position, With<Zone>>| zone.x += 1.0);
    app
}

/// They all walk towards the origin, and have packed around it before they are timed. In each tick, one in fifty
/// respawns on a ring outside the pack. If they all `take_turns` at that, none lives to get far from the ring.
fn chasers(count: usize, take_turns: bool) -> App {
    let chaser = |place| (Ball { restitution: Some(0.0), ..Ball::new(RADIUS) }, Position(place), Touches::default());
    let mut app = empty();
    let mut all: Vec<Entity> = scatter(count).map(|(place, _)| app.world_mut().spawn(chaser(place)).id()).collect();
    app.add_systems(FixedUpdate, |mut chasers: Query<(&Position, &mut Velocity)>| {
        for (position, mut velocity) in &mut chasers {
            velocity.0 = -position.normalize_or_zero() * 120.0;
        }
    });
    let respawn = move |mut ticks: Local<usize>, mut commands: Commands| {
        *ticks += 1;
        for number in (if take_turns { *ticks % 50 } else { 0 }..count).step_by(50) {
            commands.entity(all[number]).despawn();
            let place = direction((number / 50 + *ticks * count / 50) as f64 * 2.4) * side(count) * 0.4;
            all[number] = commands.spawn(chaser(place)).id();
        }
    };
    app.add_systems(FixedUpdate, respawn);
    for _ in 0..240 {
        app.update();
    }
    app
}

/// Balls that ignore each other, and all start on one spot.
fn sparks(count: usize) -> App {
    let mut app = empty();
    app.world_mut().spawn(room(count));
    app.update();
    let spark = Ball { layers: Layers { member: 2, meets: 1 }, ..Ball::new(RADIUS) };
    for (place, _) in scatter(count) {
        app.world_mut().spawn((spark, Velocity(place * 0.5)));
    }
    app
}

fn milliseconds(mut frame: impl FnMut(), frames: u32) -> f64 {
    let began = Instant::now();
    for _ in 0..frames {
        frame();
    }
    1e3 * began.elapsed().as_secs_f64() / f64::from(frames)
}

fn mean_frame(mut frame: impl FnMut()) -> f64 {
    milliseconds(&mut frame, WARM_UP);
    milliseconds(frame, FRAMES)
}

fn through_plugin(mut app: App) -> f64 {
    mean_frame(|| app.update())
}

fn bare_gas(count: usize) -> f64 {
    let mut app = gas(count);
    carom::import_now(app.world_mut());
    let mut world = physics::World::clone(app.world().resource::<Physics>());
    mean_frame(|| world.step())
}

/// The mean of the first few frames, in which the sparks are still on top of each other.
fn first_frames(mut app: App) -> f64 {
    milliseconds(|| app.update(), 5)
}

fn median(mut measure: impl FnMut() -> f64) -> f64 {
    let mut values: Vec<f64> = (0..PAIRS).map(|_| measure()).collect();
    values.sort_by(f64::total_cmp);
    values[PAIRS / 2]
}

fn main() {
    let word = std::env::args().skip(1).find(|argument| argument != "--bench").unwrap_or_default();
    let row = |name: &str, cell: &dyn Fn(usize) -> String| {
        if name.contains(&word) {
            println!("| {name} | {} |", COUNTS.map(cell).join(" | "));
        }
    };
    println!("| What a game does | 1,000 balls | 10,000 balls |\n| --- | --- | --- |");
    row("the bare gas", &|count| format!("{:.3} ms", median(|| bare_gas(count))));
    for &(name, game) in GASES {
        row(name, &|count| format!("{:.2}×", median(|| through_plugin(game(count)) / bare_gas(count))));
    }
    row("sparks start on one spot", &|count| format!("{:.2} ms", median(|| first_frames(sparks(count)))));
    for &(name, game) in OTHERS {
        row(name, &|count| format!("{:.3} ms", median(|| through_plugin(game(count)))));
    }
}
