//! Joints and links as components.

use crate::assert_near;
use crate::basics::{app, position, run, shoot, upright};
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use carom::{
    Angle, Ball, CaromSettings, FixedTo, Joint, Link, Physics, Position, Shape, Snapshot, Spin, Tension, Velocity, Wall,
};

fn falling() -> App {
    let mut app = app();
    app.world_mut().resource_mut::<CaromSettings>().gravity = dvec2(0.0, -900.0);
    app
}

/// A ball of mass 1 that hangs from the origin, and its rope.
fn hang(app: &mut App) -> (Entity, Entity) {
    let ball = app.world_mut().spawn((Ball::new(10.0), Position(dvec2(0.0, -100.0)))).id();
    (ball, app.world_mut().spawn(Link::rope(ball, DVec2::ZERO, 100.0)).id())
}

#[test]
fn a_slider_of_the_balls_own_mass_takes_its_velocity() {
    let mut app = app();
    let wall = app.world_mut().spawn((upright(25.0), Joint::slider(0.25, dvec2(25.0, 0.0), DVec2::X))).id();
    let ball = shoot(&mut app, 0.0);
    app.update();
    assert_near(position(&app, ball), [20.0, 0.0]);
    assert_near(position(&app, wall), [105.0, 0.0]);
    assert_near(app.world().get::<Velocity>(wall).unwrap().0, [6400.0, 0.0]);
}

#[test]
fn a_wall_turns_with_the_one_that_it_is_fixed_to_until_that_has_gone() {
    let mut app = app();
    let arm = app.world_mut().spawn((upright(0.0), Joint::hinge(1.0), Spin(1.0))).id();
    let peg = (Wall::new(Shape::Peg { radius: 5.0 }), Position(dvec2(0.0, 60.0)), FixedTo { wall: arm, mass: 2.0 });
    let peg = app.world_mut().spawn(peg).id();
    run(&mut app, 64);
    let turned = [-60.0 * 1.0_f64.sin(), 60.0 * 1.0_f64.cos()];
    assert_near(position(&app, peg), turned);
    assert!((app.world().get::<Angle>(arm).unwrap().0 - 1.0).abs() < 1e-9);
    app.world_mut().despawn(arm);
    run(&mut app, 5);
    assert_near(position(&app, peg), turned);
}

#[test]
fn a_rope_reports_its_load_and_can_be_winched_and_cut() {
    let mut app = falling();
    let (ball, rope) = hang(&mut app);
    run(&mut app, 10);
    assert!((app.world().get::<Tension>(rope).unwrap().0 - 900.0).abs() < 0.5);
    for _ in 0..40 {
        app.world_mut().get_mut::<Link>(rope).unwrap().length -= 1.0;
        app.update();
    }
    run(&mut app, 10);
    assert!(position(&app, ball).distance(dvec2(0.0, -60.0)) < 0.01, "{}", position(&app, ball));
    app.world_mut().despawn(rope);
    run(&mut app, 64);
    assert!(position(&app, ball).distance(dvec2(0.0, -510.0)) < 0.05, "{}", position(&app, ball));
}

#[test]
fn a_link_waits_for_a_disabled_ball_and_goes_with_a_despawned_one() {
    let mut app = falling();
    let (ball, rope) = hang(&mut app);
    run(&mut app, 2);
    app.world_mut().entity_mut(ball).insert(Disabled);
    run(&mut app, 2);
    app.world_mut().entity_mut(ball).remove::<Disabled>();
    run(&mut app, 30);
    assert!(position(&app, ball).distance(dvec2(0.0, -100.0)) < 0.01);
    app.world_mut().despawn(ball);
    run(&mut app, 2);
    assert!(app.world().get_entity(rope).is_err());
    assert_eq!(app.world().resource::<Physics>().links().count(), 0);
}

#[test]
fn a_snapshot_of_a_machine_goes_on_to_the_same_bits() {
    let mut app = falling();
    let (ball, rope) = hang(&mut app);
    let world = app.world_mut();
    world.entity_mut(ball).insert(Velocity(dvec2(400.0, 0.0)));
    let other = world.spawn((Ball::new(8.0), Position(dvec2(0.0, -140.0)))).id();
    world.spawn(Link::spring(other, ball, 40.0, 80.0));
    let gate = (Wall::new(Shape::segment(DVec2::ZERO, dvec2(0.0, -150.0))), Position(dvec2(50.0, 0.0)));
    let gate = world.spawn((gate, Joint::hinge(2.0))).id();
    let head = (Wall::new(Shape::Peg { radius: 9.0 }), Position(dvec2(50.0, -150.0)));
    world.spawn((head, FixedTo { wall: gate, mass: 1.0 }));
    run(&mut app, 20);

    let snapshot = Snapshot::take(app.world_mut());
    let later = |app: &mut App| {
        run(app, 90);
        let physics = app.world().resource::<Physics>();
        let angles: Vec<f64> = physics.jointed_walls().map(|wall| wall.total_angle()).collect();
        (physics.balls().collect::<Vec<_>>(), angles, physics.links().count())
    };
    let first = later(&mut app);
    assert!(first.1.len() == 2 && first.1[0] != 0.0 && first.2 == 2);
    for entity in [rope, other, gate] {
        _ = app.world_mut().try_despawn(entity);
        run(&mut app, 3);
        snapshot.restore(app.world_mut());
        assert!(later(&mut app) == first);
    }
}

#[test]
fn a_fixed_wall_moves_the_same_when_it_is_a_child_of_its_carrier() {
    let [apart, as_child] = [false, true].map(|is_child| {
        let mut app = falling();
        let plank = Wall::new(Shape::segment(dvec2(-150.0, 0.0), dvec2(150.0, 0.0)));
        let plank = app.world_mut().spawn((plank, Transform::default(), Joint::hinge(5.0))).id();
        let weight = (Wall::new(Shape::Peg { radius: 15.0 }), Transform::from_xyz(-150.0, 0.0, 0.0));
        let weight = app.world_mut().spawn((weight, FixedTo { wall: plank, mass: 2.0 })).id();
        if is_child {
            app.world_mut().entity_mut(plank).add_child(weight);
        }
        run(&mut app, 50);
        position(&app, weight)
    });
    assert!(apart.y < -50.0 && apart.distance(as_child) < 1e-9, "{apart}, {as_child}");
}

#[test]
fn a_link_that_does_nothing_has_no_tension_and_one_to_a_wall_is_invalid() {
    let mut app = falling();
    let (ball, rope) = hang(&mut app);
    let wall = app.world_mut().spawn(upright(500.0)).id();
    let to_wall = app.world_mut().spawn(Link::rope(ball, wall, 600.0)).id();
    run(&mut app, 2);
    assert!(app.world().entity(to_wall).contains::<carom::Invalid>());
    assert!(app.world().get::<Tension>(rope).unwrap().0 > 0.0);
    app.world_mut().entity_mut(ball).insert(Disabled);
    run(&mut app, 2);
    assert_eq!(app.world().get::<Tension>(rope), Some(&Tension(0.0)));
}
