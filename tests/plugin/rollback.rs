//! Going back, and stepping by hand.

use crate::assert_near;
use crate::basics::{app, position, shoot, upright};
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use carom::physics::{self, Budget, Progress};
use carom::{
    AfterSweep, Angle, Ball, CaromSettings, Force, MoveTo, Physics, Position, Shape, Snapshot, Source, TickBudget,
    TimeLimit, Touches, TurnTo, Wall, Zone, between_frames, import_now, restore, tick_now,
};
use std::time::Duration;

/// A heap that a source adds to, a flipper stirs and a drain takes from.
fn busy_table() -> (App, Vec<Entity>, Entity) {
    let mut app = app();
    let mut settings = app.world_mut().resource_mut::<CaromSettings>();
    (settings.gravity, settings.restitution, settings.friction) = (dvec2(0.0, -900.0), 0.2, 0.4);
    let world = app.world_mut();
    world.spawn(Wall::new(Shape::rectangle(200.0, 400.0)));
    world.spawn((Wall::drain(Shape::Peg { radius: 2.0 }), Position(dvec2(-90.0, -170.0))));
    world.spawn((Zone { drag: Some(3.0), ..Zone::new(Shape::circle(60.0)) }, Position(dvec2(0.0, -90.0))));
    world.spawn((
        Source { ball: Ball::new(8.0), velocity: dvec2(70.0, -300.0), rate: 9.0 },
        Position(dvec2(0.0, 180.0)),
    ));
    let flipper = world.spawn((upright(40.0), TurnTo { angle: 40.0, rate: 7.0 })).id();
    let place = |number: u8| dvec2(f64::from(number % 8) * 21.0 - 70.0, f64::from(number / 8) * 21.0 - 185.0);
    let balls =
        (0..40).map(|number| world.spawn((Ball::new(9.5), Position(place(number)), Touches::default())).id()).collect();
    (app, balls, flipper)
}

fn run(app: &mut App, frames: u32) -> (Vec<physics::Ball>, Vec<(DVec2, f64)>) {
    for _ in 0..frames {
        app.update();
    }
    let physics = app.world().resource::<Physics>();
    let entities = physics.ball_ids().iter().map(|&id| physics.ball_entity(id).unwrap());
    let poses = entities.map(|ball| (position(app, ball), app.world().get::<Angle>(ball).unwrap().0));
    (physics.balls().collect(), poses.collect())
}

#[test]
fn a_snapshot_goes_on_to_the_same_bits_whatever_was_done_since() {
    let (mut app, balls, flipper) = busy_table();
    run(&mut app, 60);
    let balls: Vec<Entity> = balls.into_iter().filter(|&ball| app.world().get_entity(ball).is_ok()).collect();
    for &ball in &balls {
        app.world_mut().entity_mut(ball).insert(Force(dvec2(30.0, 0.0)));
    }
    let absent = app.world_mut().spawn((Ball::new(30.0), Disabled)).id();
    let snapshot = Snapshot::take(app.world_mut());
    let touching =
        |app: &mut App| app.world_mut().query::<&Touches>().iter(app.world()).map(|all| all.len()).sum::<usize>();
    let touches = touching(&mut app);
    let first = run(&mut app, 90);
    // The drain has had some of them by now.
    let balls: Vec<Entity> = balls.into_iter().filter(|&ball| app.world().get_entity(ball).is_ok()).collect();
    for _ in 0..2 {
        let world = app.world_mut();
        _ = world.try_despawn(balls[0]);
        world.entity_mut(balls[1]).insert(Disabled);
        world.entity_mut(absent).remove::<Disabled>();
        world.entity_mut(balls[2]).remove::<Force>();
        world.entity_mut(flipper).remove::<TurnTo>().insert(MoveTo(dvec2(0.0, 9.0)));
        world.resource_mut::<CaromSettings>().gravity.x = 500.0;
        let late = world.spawn(upright(-50.0)).id();
        run(&mut app, 5);

        let respawned = snapshot.restore(app.world_mut());
        assert!(respawned.contains_key(&balls[0]) && !respawned.contains_key(&balls[1]));
        assert!(app.world().get_entity(late).is_err() && app.world().get::<Disabled>(absent).is_some());
        assert_eq!(position(&app, absent), DVec2::ZERO);
        assert_eq!(touching(&mut app), touches);
        assert!(run(&mut app, 90) == first);
    }
}

#[test]
fn a_copy_of_a_paused_frame_finishes_that_frame() {
    let (mut app, ..) = busy_table();
    app.insert_resource(TickBudget(Budget::new(0)));
    while app.world().resource::<Physics>().births().is_empty() {
        assert_eq!(tick_now(app.world_mut()), Progress::Paused);
    }
    let paused = physics::World::clone(app.world().resource::<Physics>());
    app.insert_resource(TickBudget::default());
    let first = run(&mut app, 30);
    restore(app.world_mut(), paused);
    assert!(run(&mut app, 30) == first);
}

#[test]
fn a_snapshot_in_a_paused_frame_has_what_was_just_spawned_and_restoring_drops_old_messages() {
    let mut app = app();
    app.insert_resource(TickBudget(Budget::new(0))).world_mut().spawn(upright(125.0));
    shoot(&mut app, 0.0);
    assert_eq!(tick_now(app.world_mut()), Progress::Paused);
    let late = shoot(&mut app, 200.0);
    let snapshot = Snapshot::take(app.world_mut());
    app.insert_resource(TickBudget::default());
    for _ in 0..2 {
        snapshot.restore(app.world_mut());
        app.update();
        assert_eq!((position(&app, late).x, app.world().resource::<Messages<carom::Hit>>().len()), (100.0, 1));
    }
}

#[test]
fn a_body_on_a_moving_body_keeps_its_place_however_often_it_is_drawn_or_taken_back() {
    let mut app = app();
    let mill = (upright(0.0), carom::Velocity(dvec2(640.0, 0.0)), carom::Spin(6.4), Transform::default());
    let mill = app.world_mut().spawn(mill).id();
    let sail = app.world_mut().spawn((upright(0.0).0, Transform::from_xyz(10.0, 0.0, 0.0), ChildOf(mill))).id();
    run(&mut app, 10);
    let snapshot = Snapshot::take(app.world_mut());
    run(&mut app, 10);
    let drawn = position(&app, sail);
    assert_near(drawn, [200.0 + 10.0 * 2_f64.cos(), 10.0 * 2_f64.sin()]);
    snapshot.restore(app.world_mut());
    for _ in 0..10 {
        tick_now(app.world_mut());
    }
    import_now(app.world_mut());
    assert_eq!(position(&app, sail), drawn);
}

#[test]
fn restoring_a_plain_world_keeps_entities_by_number_and_spawns_what_is_lacking() {
    let mut app = app();
    let [kept, surplus] = [0.0, 100.0].map(|y| shoot(&mut app, y));
    import_now(app.world_mut());
    let mut state = physics::World::default();
    state.add_wall(physics::Wall::new(Shape::segment(dvec2(25.0, -9.0), dvec2(25.0, 9.0))));
    state.add_ball(physics::Ball::new(DVec2::ZERO, dvec2(6000.0, 0.0), 5.0));
    restore(app.world_mut(), state);
    assert_eq!(tick_now(app.world_mut()), Progress::Finished);
    assert_near(position(&app, kept), [-60.0, 0.0]);
    assert!(app.world().get_entity(surplus).is_err());
    assert_eq!(app.world_mut().query::<&Wall>().iter(app.world()).count(), 1);
}

#[derive(Resource, Default)]
struct Spells {
    all: u32,
    finished: u32,
}

#[test]
fn a_time_limit_pauses_a_hard_frame_and_after_sweep_runs_for_each_spell() {
    let mut app = app();
    app.init_resource::<Spells>().insert_resource(TimeLimit(Some(Duration::ZERO)));
    let finished = |mut spells: ResMut<Spells>| spells.finished += 1;
    app.add_systems(AfterSweep, (|mut spells: ResMut<Spells>| spells.all += 1, finished.run_if(between_frames)));
    app.world_mut().spawn(Wall::new(Shape::rectangle(20.0, 20.0)));
    // 20,000 crossings of the 10 units that it has.
    let ball = app.world_mut().spawn((Ball::new(5.0), carom::Velocity(dvec2(64.0 * 200_001.0, 0.0)))).id();
    while app.world().resource::<Spells>().finished == 0 {
        app.update();
    }
    assert!(app.world().resource::<Spells>().all > 3);
    assert!(position(&app, ball).distance(dvec2(1.0, 0.0)) < 1e-4);
}
