//! Times queries and single edits among 10,000 walls or balls, through the plugin.

use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use carom::physics::geometry::direction;
use carom::{Ball, CaromPlugin, Filter, Layers, Physics, Position, Shape, Velocity, Wall, tick_now};
use std::hint::black_box;
use std::time::Instant;

const SIDE: u32 = 100;
const SPACING: f64 = 30.0;
const QUERIES: u32 = 1000;
/// Enough edits that the walls are all indexed afresh several times.
const EDITS: u32 = 2000;

fn place(number: u32) -> DVec2 {
    dvec2((number % SIDE).into(), (number / SIDE % SIDE).into()) * SPACING
}

fn wall(number: u32) -> (Wall, Position) {
    let half = direction(number.into()) * 10.0;
    (Wall::new(Shape::segment(-half, half)), Position(place(number)))
}

fn ball(number: u32) -> (Ball, Position, Velocity) {
    (Ball::new(5.0), Position(place(number)), Velocity(direction(number.into()) * 60.0))
}

fn app_with<B: Bundle>(body: fn(u32) -> B) -> (App, Vec<Entity>) {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CaromPlugin)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    let entities = (0..SIDE * SIDE).map(|number| app.world_mut().spawn(body(number)).id()).collect();
    app.update();
    app.update();
    (app, entities)
}

fn report(name: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    println!("| {name} | {mean:.3} | {:.3} | {:.3} |", times[times.len() / 2], times[times.len() - 1]);
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    1e3 * began.elapsed().as_secs_f64()
}

/// Each batch comes just after a frame, and so pays for whatever index it needs.
fn time_queries(name: &str, app: &mut App, query: impl Fn(&Physics, DVec2, DVec2)) {
    let batch = |_| {
        tick_now(app.world_mut());
        let physics = app.world().resource::<Physics>();
        milliseconds(|| {
            for number in 0..QUERIES {
                query(physics, place(number * 7919) + SPACING / 2.0, direction(number.into()) * 2.0 * SPACING);
            }
        })
    };
    report(name, (0..200).map(batch).collect());
}

/// With the whole tick that takes the edit in. One ball flies among the walls.
fn time_edits(name: &str, edit: impl Fn(&mut World, Entity, u32)) {
    let (mut app, walls) = app_with(wall);
    app.world_mut().spawn(ball(5050)).insert(Position(place(5050) + SPACING / 2.0));
    let tick = |number: u32| {
        milliseconds(|| {
            edit(app.world_mut(), walls[(number * 7919) as usize % walls.len()], number);
            tick_now(app.world_mut());
        })
    };
    report(name, (0..EDITS).map(tick).collect());
}

fn main() {
    println!("| In milliseconds | Mean | Median | Worst |\n| --- | --- | --- | --- |");
    for (kind, (mut app, _)) in [("walls", app_with(wall)), ("balls", app_with(ball))] {
        time_queries(&format!("1,000 casts among {kind}"), &mut app, |physics, from, movement| {
            black_box(physics.cast(from, movement, 3.0, Layers::default()));
        });
        time_queries(&format!("1,000 overlaps among {kind}"), &mut app, |physics, center, _| {
            black_box(physics.overlaps(center, SPACING, Filter::default()));
        });
    }
    time_edits("a tick with no edit", |_, _, _| {});
    time_edits("adding a wall", |world, _, number| _ = world.spawn(wall(number * 7919)));
    time_edits("moving a wall", |world, entity, number| _ = world.entity_mut(entity).insert(Position(place(number))));
    time_edits("removing a wall", |world, entity, _| _ = world.despawn(entity));
}
