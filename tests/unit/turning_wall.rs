//! Unit tests of `src/physics/time_of_impact/advancement/turning_wall.rs`.

use super::*;
use crate::physics::state::Ballistic;
use crate::physics::state::Collider;
use crate::physics::state::Forces;
use crate::physics::time_of_impact::SweptBall;
use crate::physics::{Shape, Wall};
use bevy::math::{DVec2, dvec2};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

#[test]
fn clears_no_ball_that_sampling_finds_in_the_wall_and_most_of_the_others() {
    const STEP: f64 = 1.0 / 60.0;
    const RADIUS: f64 = 5.0;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut any = |most: f64| most * random.random_range(-1.0..1.0f64).powi(3);
    let (mut clear, mut cleared, mut sunk) = (0, 0, 0);
    for round in 0..20_000 {
        let shape = Shape::Chain { points: [dvec2(-400.0, -100.0), dvec2(400.0, -100.0)].into(), closed: false };
        let wall = Wall { spin: any(30.0), velocity: dvec2(any(200.0), any(200.0)), ..Wall::new(shape) };
        let mut colliders = Vec::new();
        Collider::cut(&wall, 0, |collider| colliders.push(collider));
        let (collider, start) = (colliders[0], any(STEP / 2.0).abs());
        let position = collider.drive.carry(dvec2(any(200.0), RADIUS - 100.0 + any(2.0).abs()), 0.0, start);
        let velocity = collider.drive.velocity_at(position, start) + dvec2(any(500.0), any(300.0));
        let forces = Forces { gravity: DVec2::new(any(3000.0), any(3000.0)), drag: any(20.0).max(0.0) };
        let path = Path::Flying(start, Ballistic { position, velocity, forces });
        let swept = SweptBall { path, radius: RADIUS, end: STEP, duration: STEP };
        let mut times = (0..=50).map(|part| start + (STEP - start) * f64::from(part) / 50.0);
        let sinks = times.any(|time| collider.curve_at(time).distance(path.at(time).position) < RADIUS - 1e-7);
        let keeps = Advancement::new(&swept, &collider).keeps_to_its_side();
        assert!(!(keeps && sinks), "round {round}");
        sunk += usize::from(sinks);
        clear += usize::from(!sinks);
        cleared += usize::from(keeps);
    }
    assert!(sunk > 4000 && cleared > clear * 9 / 10, "{sunk} sank, and {cleared} of {clear} were cleared");
}
