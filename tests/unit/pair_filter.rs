//! Unit tests of `src/physics/sweep/plan/filter.rs`.

use super::*;
use crate::physics::state::Body;
use crate::physics::state::Motion;
use bevy::math::{DVec2, dvec2};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const SECONDS: f64 = 1.0 / 60.0;

/// A ball that has this position and velocity at `time`, as it was at `clock`.
fn traced(at_time: Body, time: f64, clock: f64, gravity: DVec2, drag: f64) -> Body {
    let back = clock - time;
    let (velocity, position) = if drag == 0.0 {
        (at_time.velocity + gravity * back, at_time.velocity * back + gravity * (back * back / 2.0))
    } else {
        let excess = at_time.velocity - gravity / drag;
        let decay = libm::exp(-drag * back);
        (gravity / drag + excess * decay, gravity / drag * back + excess * ((1.0 - decay) / drag))
    };
    Body { position: at_time.position + position, velocity, clock, ..at_time }
}

/// Each pair is made at the instant of its hit, and then traced back, so the hit is known without a sweep.
#[test]
fn passes_every_hit_however_slight_and_few_clear_misses() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut filter = PairFilter::default();
    filter.make_room(2);
    // Origin, size, gravity, drag, and a pull that the filter is told only the size of.
    let worlds = [
        (0.0, 5.0, 0.0, 0.0, 0.0),
        (3e3, 5.0, 900.0, 0.0, 0.0),
        (3e3, 5.0, 900.0, 2.0, 0.0),
        (3e3, 5.0, 900.0, 0.0, 500.0),
        (-1e7, 5.0, 900.0, 0.0, 0.0),
        (1e-3, 1e-6, 1e-4, 0.0, 0.0),
        (1e9, 1e8, 0.0, 0.0, 0.0),
    ];
    for (origin, size, gravity, drag, stray) in worlds {
        let gravity = dvec2(0.0, -gravity);
        filter.reset(Forces { gravity, drag }, SECONDS, 0.0);
        let mut misses_passed = 0;
        for round in 0..8000 {
            let is_miss = round % 4 == 0;
            let mut share = || random.random::<f64>();
            let time = SECONDS * share();
            let now = time * share();
            let normal = DVec2::from_angle(7.0 * share());
            let slop = if share() < 0.5 { 0.0 } else { size * 8.0 * share() } as f32;
            let closing = f64::from(slop) + size * 100.0 * share().powi(12);
            let common = DVec2::from_angle(7.0 * share()) * size * 300.0 * share().powi(3);
            let radii = [size, size * (1.0 + share())];
            let distance = radii[0] + radii[1] + if is_miss { 4.0 * size } else { 0.0 };
            let velocities = [common, common - normal * closing + normal.perp() * size * 200.0 * share().powi(3)];
            for (ball, position) in [DVec2::splat(origin), origin + normal * distance].into_iter().enumerate() {
                let is_free = share() < 0.6;
                let motion = if is_free { Motion::Free } else { Motion::Constrained };
                let body =
                    Body { position, velocity: velocities[ball], radius: radii[ball], slop, motion, ..Body::default() };
                let (gravity, drag) = if is_free { (gravity, drag) } else { (DVec2::ZERO, 0.0) };
                let body = traced(body, time, now * share(), gravity + DVec2::from_angle(7.0 * share()) * stray, drag);
                filter.keep(ball, CoarsePath::new(&body, DVec2::ZERO, stray), body.clock);
            }
            let passes = filter.survivors(&[[[0, 1], [1, 0], [0, 1], [1, 0]]], now).may_hit;
            assert!(is_miss || passes == 0b1111, "round {round} at {origin} was dropped");
            misses_passed += usize::from(is_miss && passes != 0);
        }
        let is_too_far_out = origin == -1e7;
        assert!(misses_passed < 20 || is_too_far_out, "{misses_passed} misses at {origin} were passed");
    }
}
