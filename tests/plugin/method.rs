//! The lesson's example, held to the engine.

#[path = "../../examples/method.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod example;

use bevy::math::{DVec2, dvec2};
use carom::physics::{Ball, Settings, Shape, Wall, World};
use proptest::prelude::*;

fn pair(reach: f64) -> impl Strategy<Value = DVec2> {
    (-reach..reach, -reach..reach).prop_map(DVec2::from)
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    /// Each frame starts from the engine's state, since any rounding grows from hit to hit.
    #[test]
    fn the_example_ends_each_frame_where_the_engine_does(
        balls in prop::collection::vec((pair(150.0), 2.0..18.0, 0.5..4.0), 1..5),
        tip in pair(90.0),
    ) {
        let corners = [dvec2(-200.0, -100.0), dvec2(200.0, -100.0), dvec2(200.0, 150.0), dvec2(-200.0, 150.0)];
        let mut walls: Vec<[DVec2; 2]> = (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect();
        walls.push([dvec2(0.0, 0.0), dvec2(tip.x, -tip.y.abs())]);
        let mut world = World::default();
        world.set_settings(Settings { frame_rate: 1.0, ..Settings::default() });
        for &[start, end] in &walls {
            world.add_wall(Wall::new(Shape::segment(start, end)));
        }
        for (place, (movement, radius, mass)) in (0..).zip(balls) {
            world.add_ball(Ball { mass, ..Ball::new(dvec2(f64::from(place * 60 - 90), 60.0), movement, radius) });
        }
        for _ in 0..10 {
            let copy = |ball: Ball| example::Ball { p: ball.position, a: ball.velocity, r: ball.radius, mass: ball.mass };
            let mut copies: Vec<_> = world.balls().map(copy).collect();
            example::frame(&mut copies, &walls);
            world.step();
            for (copy, ball) in copies.iter().zip(world.balls()) {
                prop_assert!(copy.p.distance(ball.position) + copy.a.distance(ball.velocity) < 1e-6);
            }
        }
    }
}
