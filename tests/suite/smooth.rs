//! Walls that curve through their points.

use crate::scene;
use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::Curve;
use carom::physics::{Shape, Wall};
use carom::rules::Rollout;
use carom::scene::Scene;
use proptest::prelude::*;

fn smooth(points: &[DVec2]) -> Wall {
    Wall::new(Shape::Smooth { points: points.into() })
}

#[test]
fn points_on_a_circle_give_that_circle() {
    let wall = smooth(&[dvec2(50.0, 0.0), dvec2(40.0, 30.0), dvec2(0.0, 50.0), dvec2(-30.0, 40.0)]);
    let arcs =
        wall.curves().into_iter().filter_map(|curve| if let Curve::Round(arc) = curve { Some(arc) } else { None });
    let arcs: Vec<_> = arcs.collect();
    assert!(arcs.len() == 6 && arcs.iter().all(|arc| arc.center.length() + (arc.radius - 50.0).abs() < 1e-9));
}

const SLIDE: &str = "[[0, 400], [100, 250], [250, 180], [400, 170], [600, 120], [800, 130], [900, 160]]";

/// The hits of a ball that is let go on the slide, and the share of its energy that it has at the far end.
fn ride(keys: &str, friction: f64) -> (usize, f64) {
    let world = format!("[world]\ngravity = [0, -500]\nrestitution = 0\nfriction = {friction}");
    let ball = "[[ball]]\nposition = [257, 200]\nvelocity = [60, 0]";
    let mut rollout = Rollout::new(scene(&format!("{world}\n[[wall]]\npoints = {SLIDE}\n{keys}\n{ball}")).into());
    rollout.run_to(45);
    let (energy, mut hits) = (rollout.state.energy(), 0);
    while rollout.state.ball(0).position.x < 810.0 {
        assert!(rollout.play.frame < 900);
        rollout.step();
        hits += rollout.state.hits().len();
    }
    (hits, rollout.state.energy() / energy)
}

#[test]
fn a_ball_slides_and_rolls_along_one_without_a_hit_or_a_loss_where_corners_cost_it_both() {
    for friction in [0.0, 1.0] {
        let (hits, kept) = ride("smooth = true", friction);
        assert!(hits == 0 && (kept - 1.0).abs() < 1e-4, "{hits} hits, and {kept} kept");
        let (hits, kept) = ride("", friction);
        assert!(hits > 0 && kept < 0.995, "{hits} hits, and {kept} kept");
    }
}

#[test]
fn one_that_would_spin_is_refused() {
    let error = Scene::parse(&format!("[[wall]]\npoints = {SLIDE}\nsmooth = true\nspin = 1")).unwrap_err();
    assert!(error.to_string().contains("cannot turn"), "{error}");
    assert!(Wall { spin: 1.0, ..smooth(&[DVec2::ZERO, DVec2::X]) }.check().is_err());
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    /// So coarse a grid makes repeated points, straight runs and hairpins common.
    #[test]
    fn it_meets_its_points_and_holds_a_fast_ball(cells in prop::collection::vec((0..5u8, 0..4u8), 1..7), speed in 10.0..9e4f64) {
        let points: Vec<DVec2> = cells.iter().map(|&(x, y)| dvec2(x.into(), y.into()) * 100.0).collect();
        let wall = smooth(&points);
        prop_assert!(wall.bounds().size().is_finite() && points.iter().all(|&point| wall.distance(point) < 1e-9));

        let mut world = carom::physics::World::default();
        let start = dvec2(150.0, wall.bounds().max.y + 50.0);
        world.add_wall(wall.clone());
        world.add_ball(carom::physics::Ball::new(start, (points[0] - start).normalize() * speed, 5.0));
        let mut hits = 0;
        for _ in 0..(60.0 * start.distance(points[0]) / speed).ceil() as u32 {
            world.step();
            hits += world.hits().len();
            prop_assert!(wall.distance(world.ball(0).position) > 5.0 - 1e-6);
        }
        prop_assert!(hits > 0);
    }
}
