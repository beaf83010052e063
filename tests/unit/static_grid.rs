//! Unit tests of `src/physics/broad_phase/static_grid.rs`.

use super::*;
use bevy::math::dvec2;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

#[test]
fn a_look_finds_every_box_that_it_overlaps_and_none_that_is_far() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut static_grid = StaticGrid::default();
    for (count, largest, origin) in [(50, 60.0, 0.0), (400, 3.0, -2e5), (400, 3.0, -1e7), (1500, 4.0, 5e8)] {
        let mut any_box = |largest: f64| {
            let min = dvec2(random.random(), random.random()) * 200.0 + origin;
            Bounds { min, max: min + dvec2(random.random(), random.random()) * largest }
        };
        let boxes: Vec<Bounds> = (0..count).map(|_| any_box(largest)).collect();
        static_grid.build(boxes.iter().copied().collect(), 8.0, boxes.iter().copied().zip(0..));
        let mut answered = 0;
        for query in (0..2000).map(|_| any_box(9.0)) {
            let (near, unknown) = static_grid.any_near(&query.into(), 1);
            assert!(
                near | unknown != 0 || !boxes.iter().any(|bounds| bounds.overlaps(query)),
                "{query:?} is not clear"
            );
            assert!(near == 0 || origin != 0.0 || boxes.iter().any(|bounds| bounds.overlaps(query.grown(0.25))));
            let Some(matches) = static_grid.query(query) else { continue };
            let mut found = Vec::new();
            matches.for_each(|item| found.push(item));
            for (item, bounds) in boxes.iter().enumerate() {
                assert!(!bounds.overlaps(query) || found.contains(&item), "{query:?} missed {bounds:?}");
            }
            assert!(found.iter().all(|&item| boxes[item].overlaps(query.grown(0.25))));
            answered += 1;
        }
        assert!(answered > 800, "only {answered} were answered");
    }
}
