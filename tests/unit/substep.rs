//! Unit tests of `src/physics/solver/substep/mod.rs`.

use super::wall::Surface;
use super::*;
use crate::physics::solver::contact::PairContact;
use bevy::math::{Vec2, Vec3, vec2, vec3};
use wide::f32x4;

/// Bodies of radius 1 with these masses and velocities, which gravity changes by this much in a substep.
fn with_bodies(bodies: &[(f32, Vec3)], gravity: Vec2, softness: Softness) -> Substeps {
    let mut substeps = Substeps::default();
    substeps.bodies.reset(bodies.len());
    for (body, &(mass, velocity)) in bodies.iter().chain([&(1.0, Vec3::ZERO)]).enumerate() {
        substeps.bodies.start(body, velocity, gravity);
        substeps.properties.push(Properties { size: f32x4::from_array([1.0, mass, 1.0, 1.0]), softness });
    }
    substeps.pairs.set_up(&[], &[], &substeps.properties, &mut []);
    substeps
}

/// Joins the first two bodies by this pair.
fn join(substeps: &mut Substeps, pair: &[PairContact; 1]) {
    let edges = [Edge { pair: 0, bodies: [0, 1] }];
    substeps.pairs.set_up(&edges, pair, &substeps.properties, &mut substeps.bodies.velocities);
}

fn add_wall(substeps: &mut Substeps, body: u32, normal: Vec2, friction: f32, impulse: Vec2) {
    let surface = Surface { normal, turn: Vec2::X, ..Surface::default() };
    let wall = WallConstraint::new(body, surface, 1.0, friction, impulse);
    wall.warm_start(&mut substeps.bodies);
    substeps.walls.push(wall);
}

fn take(substeps: &mut Substeps, count: u32, passes: u32) {
    for _ in 0..count {
        substeps.take(passes);
    }
}

#[test]
fn two_balls_that_close_go_on_at_the_velocity_of_their_centre_of_mass() {
    for mass in [0.001, 1.0, 1000.0] {
        let mut substeps = with_bodies(&[(mass, Vec3::X * 0.01), (1.0, Vec3::ZERO)], Vec2::ZERO, Softness::RIGID);
        join(&mut substeps, &[PairContact { offset: vec2(-2.0, 0.0), ..PairContact::UNUSED }]);
        take(&mut substeps, 5, 1);
        for body in 0..2 {
            assert!(
                (substeps.bodies.last_velocity(body).x / (0.01 * mass / (mass + 1.0)) - 1.0).abs() < 1e-3,
                "{mass}"
            );
        }
    }
}

/// The contact gives the two an acceleration of twice gravity between them, over a stiffness of a quarter.
#[test]
fn a_ball_on_another_sinks_by_its_load_over_the_square_of_the_frequency() {
    let (mut height, mut velocity) = (2.0, Vec3::ZERO);
    let mut pairs = [PairContact::UNUSED];
    let mut on_wall = Vec2::ZERO;
    for _ in 0..200 {
        let bodies = [(1.0, velocity), (1.0, Vec3::ZERO)];
        let mut substeps = with_bodies(&bodies, Vec2::NEG_Y * 1e-3, Softness::new(0.5, 0.05, 0.0));
        pairs[0].offset = vec2(0.0, height);
        join(&mut substeps, &pairs);
        add_wall(&mut substeps, 1, Vec2::Y, 0.0, on_wall);
        take(&mut substeps, 10, 1);
        substeps.pairs.finish(&mut pairs);
        height += substeps.bodies.shift(0).y;
        velocity = substeps.bodies.last_velocity(0);
        on_wall = substeps.walls[0].impulse;
    }
    assert!((2.0 - height - 8e-3).abs() < 1e-5, "{height}");
}

#[test]
fn a_disc_that_skids_ends_up_rolling_at_two_thirds_of_its_speed() {
    let mut substeps = with_bodies(&[(1.0, Vec3::X * 0.03)], Vec2::NEG_Y * 1e-3, Softness::RIGID);
    add_wall(&mut substeps, 0, Vec2::Y, 0.5, Vec2::ZERO);
    take(&mut substeps, 10, 1);
    assert!(substeps.bodies.last_velocity(0).distance(vec3(0.025, 0.0, -0.01)) < 1e-6);
    take(&mut substeps, 30, 1);
    assert!(substeps.bodies.last_velocity(0).distance(vec3(0.02, 0.0, -0.02)) < 1e-6);
}

#[test]
fn one_pass_holds_a_ball_still_in_a_shallow_vee_and_in_a_narrow_wedge() {
    for slope in [0.003_f32, 0.5, 10.0] {
        let mut substeps = with_bodies(&[(1.0, Vec3::ZERO)], Vec2::NEG_Y, Softness::RIGID);
        for side in [-1.0, 1.0] {
            add_wall(&mut substeps, 0, vec2(side * slope, 1.0).normalize(), 0.0, Vec2::ZERO);
        }
        take(&mut substeps, 1, 1);
        assert!(substeps.bodies.last_velocity(0).length() < 1e-4, "{slope}: {}", substeps.bodies.last_velocity(0));
    }
}
