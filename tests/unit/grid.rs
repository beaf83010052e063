//! Unit tests of `src/physics/broad_phase/grid/mod.rs`.

use super::*;
use crate::physics::state::Body;
use crate::physics::state::grid_sizing;
use bevy::math::dvec2;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

#[test]
fn finds_every_overlapping_box_whatever_the_sizes_and_crowding() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut grid = Grid::default();
    for (spread, largest, origin) in
        [(20.0, 2.0, 0.0), (300.0, 3.0, -2e5), (300.0, 3.0, -1e7), (300.0, 200.0, 0.0), (1e5, 1e4, 5e8)]
    {
        let mut body = || Body {
            position: dvec2(random.random(), random.random()) * spread + origin,
            radius: libm::pow(largest, random.random::<f64>().powi(3)),
            ..Body::default()
        };
        let bodies: Vec<Body> = (0..700).map(|_| body()).collect();
        let mut found = CandidatePairs::new();
        grid.reset(bodies.len(), false, || grid_sizing(&bodies, 0.0));
        for (id, body) in bodies.iter().enumerate() {
            let level = grid.level_for(2.0 * body.radius, 0).0;
            grid.enter(id, Layers::ALL, Bounds::around(body.position, body.radius), level, usize::MAX, &mut found);
            for (other, earlier) in bodies[..id].iter().enumerate() {
                let overlap = (body.position - earlier.position).abs().max_element() <= body.radius + earlier.radius;
                assert!(!overlap || found.contains(&[id as u32, other as u32]), "{id} missed {other}");
            }
            found.clear();
        }
    }
}
