//! The plugin in an ordinary `App`, as a game would use it.

use crate::assert_near;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use carom::{
    Ball, CaromPlugin, CaromSettings, Hit, Impact, Invalid, Layers, MoveTo, Physics, Position, Sensed, Shape, Velocity,
    Wall,
};
use std::time::Duration;

/// One fixed frame for each update, at Bevy's 64 a second.
pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CaromPlugin)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.update();
    app
}

pub fn upright(x: f64) -> (Wall, Position) {
    (Wall::new(Shape::segment(dvec2(0.0, -50.0), dvec2(0.0, 50.0))), Position(dvec2(x, 0.0)))
}

/// Radius 5, and 100 to the right a frame.
pub fn shoot(app: &mut App, y: f64) -> Entity {
    app.world_mut().spawn((Ball::new(5.0), Position(dvec2(0.0, y)), Velocity(dvec2(6400.0, 0.0)))).id()
}

pub fn position(app: &App, entity: Entity) -> DVec2 {
    app.world().get::<Position>(entity).unwrap().0
}

pub fn drain<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut().resource_mut::<Messages<M>>().drain().collect()
}

pub fn run(app: &mut App, ticks: u32) {
    for _ in 0..ticks {
        app.update();
    }
}

#[test]
fn hits_and_sensors_name_their_entities() {
    let mut app = app();
    let wall = app.world_mut().spawn(upright(25.0)).id();
    let sensor = app.world_mut().spawn((Wall { sensor: true, ..upright(0.0).0 }, Position(dvec2(-25.0, 0.0)))).id();
    let ball = shoot(&mut app, 0.0);
    app.update();
    assert_near(position(&app, ball), [-60.0, 0.0]);
    assert_eq!(
        drain::<Hit>(&mut app).iter().map(|hit| (hit.ball, hit.other, hit.t2)).collect::<Vec<_>>(),
        [(ball, wall, Some(0.5))]
    );
    assert_eq!(drain::<Sensed>(&mut app).iter().map(|hit| (hit.ball, hit.other)).collect::<Vec<_>>(), [(ball, sensor)]);
}

#[test]
fn edits_and_despawns_take_effect_and_harm_no_other_ball() {
    let mut app = app();
    let balls = [0.0, 100.0, 200.0].map(|y| shoot(&mut app, y));
    app.update();
    app.world_mut().despawn(balls[0]);
    app.world_mut().get_mut::<Velocity>(balls[2]).unwrap().0 = dvec2(0.0, 64.0);
    let late = shoot(&mut app, 300.0);
    app.update();
    assert_near(position(&app, balls[1]), [200.0, 100.0]);
    assert_near(position(&app, balls[2]), [100.0, 201.0]);
    assert_near(position(&app, late), [100.0, 300.0]);
}

#[test]
fn a_bad_value_is_reported_and_sits_out_until_it_is_mended() {
    let mut app = app();
    let [good, lost] = [0.0, 100.0].map(|y| shoot(&mut app, y));
    let inside_out = app.world_mut().spawn((Ball::new(-1.0), Position(dvec2(50.0, 0.0)))).id();
    app.update();
    app.world_mut().get_mut::<Velocity>(lost).unwrap().x = f64::NAN;
    app.world_mut().resource_mut::<CaromSettings>().gravity.y = f64::INFINITY;
    app.update();
    assert_near(position(&app, good), [200.0, 0.0]);
    assert_eq!([inside_out, lost].map(|ball| app.world().get::<Invalid>(ball).unwrap().0.name), ["radius", "velocity"]);

    app.world_mut().get_mut::<Velocity>(lost).unwrap().x = 64.0;
    app.update();
    assert_near(position(&app, lost), [101.0, 100.0]);
    assert!(app.world().get::<Invalid>(lost).is_none());
}

#[test]
fn an_observer_breaks_a_wall_in_mid_frame_and_its_commands_apply_after() {
    let mut app = app();
    let brick = app.world_mut().spawn((upright(25.0).0.refereed(), upright(25.0).1)).id();
    app.world_mut().spawn(upright(65.0));
    let ball = shoot(&mut app, 0.0);
    app.add_observer(|mut impact: On<Impact>, mut commands: Commands| {
        (impact.ruling.pass, impact.ruling.break_wall) = (true, true);
        commands.entity(impact.hit.ball).insert(Velocity(dvec2(0.0, 64.0)));
    });
    app.update();
    assert_near(position(&app, ball), [20.0, 0.0]);
    assert!(app.world().get_entity(brick).is_err());
    app.update();
    assert_near(position(&app, ball), [20.0, 1.0]);
}

#[test]
fn a_paddle_is_swept_to_where_it_is_sent() {
    let mut app = app();
    let paddle = app.world_mut().spawn((upright(-105.0), MoveTo(dvec2(95.0, 0.0)))).id();
    let ball = app.world_mut().spawn(Ball::new(5.0)).id();
    app.update();
    // Struck half way through the frame, the ball leaves at twice the paddle's 200 a frame.
    assert_near(position(&app, ball), [200.0, 0.0]);
    app.update();
    assert_near(position(&app, paddle), [95.0, 0.0]);
}

#[test]
fn layers_decide_who_meets_and_a_cast_obeys_them() {
    let mut app = app();
    let glass = Wall { layers: Layers { member: 2, meets: 2 }, ..upright(25.0).0 };
    let [glass, wall] = [(glass, upright(25.0).1), upright(85.0)].map(|wall| app.world_mut().spawn(wall).id());
    let ball = shoot(&mut app, 0.0);
    app.update();
    assert_near(position(&app, ball), [60.0, 0.0]);
    let cast = |member| {
        let found = app.world().resource::<Physics>().cast(
            dvec2(0.0, 30.0),
            dvec2(100.0, 0.0),
            5.0,
            Layers { member, meets: u32::MAX },
        );
        found.map(|(entity, touch)| (entity, touch.t))
    };
    assert_eq!([cast(1), cast(2)], [Some((wall, 0.8)), Some((glass, 0.2))]);
}

#[test]
fn transforms_start_a_ball_and_then_follow_its_true_path() {
    let mut app = app();
    app.world_mut().spawn(upright(55.0));
    let ball =
        app.world_mut().spawn((Ball::new(5.0), Velocity(dvec2(6400.0, 0.0)), Transform::from_xyz(10.0, 0.0, 7.0))).id();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 256));
    let drawn = [(); 7].map(|()| {
        app.update();
        app.world().get::<Transform>(ball).unwrap().translation
    });
    assert_eq!(drawn, [10.0, 10.0, 10.0, 10.0, 35.0, 40.0, 15.0].map(|x| Vec3::new(x, 0.0, 7.0)));
}

#[test]
fn pausing_virtual_time_pauses_the_balls() {
    let mut app = app();
    let ball = shoot(&mut app, 0.0);
    app.update();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.update();
    assert_near(position(&app, ball), [100.0, 0.0]);
}
