//! Casts and overlaps, against testing everything.

use crate::arenas::Dice;
use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::{Line, sweep_circle, sweep_segment};
use carom::physics::{Ball, BallId, Layers, Method, Obstacle, Settings, Shape, Wall, WallId, World};

fn any_wall(dice: &mut Dice) -> Wall {
    let points: Vec<DVec2> = (0..dice.pick(&[2, 2, 3])).map(|_| dice.heading() * dice.scale(2.0, 60.0)).collect();
    let spin = dice.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0]);
    Wall { position: dice.point() * 4.0, thickness: dice.pick(&[0.0, 3.0]), spin, ..Wall::new(Shape::chain(points)) }
}

/// Adds, replaces and removes walls, so that pieces lie in both trees and some are dead.
fn churn(world: &mut World, dice: &mut Dice) {
    for _ in 0..dice.pick(&[1, 5, 150]) {
        let (id, wall) = (WallId(dice.between(0.0, 600.0) as usize), any_wall(dice));
        match dice.pick(&[0, 1, 2]) {
            0 => _ = world.add_wall(wall),
            1 => world.set_wall(id, wall),
            _ => world.remove_wall(id),
        }
    }
}

fn crowded(dice: &mut Dice) -> World {
    let mut world = World::default();
    for _ in 0..600 {
        world.add_wall(any_wall(dice));
    }
    for _ in 0..300 {
        world.add_ball(Ball::new(dice.point() * 4.0, dice.heading() * 900.0, dice.scale(1.0, 30.0)));
    }
    world
}

fn first_of_all(world: &World, path: Line, radius: f64) -> Option<f64> {
    let walls = world.walls().flat_map(|(_, wall)| {
        wall.segments().into_iter().map(move |side| sweep_segment(path, &side, radius + wall.half_width()))
    });
    let outside = world.balls().filter(|ball| ball.position.distance(path.anchor) > ball.radius);
    let balls = outside.map(|ball| sweep_circle(path, ball.position, ball.radius + radius));
    walls.chain(balls).flatten().map(|touch| touch.t).filter(|&t| t <= 1.0).min_by(f64::total_cmp)
}

fn all_overlapped(world: &World, center: DVec2, radius: f64) -> Vec<Obstacle> {
    let balls = world.balls().enumerate().filter(|(_, ball)| ball.position.distance(center) <= ball.radius + radius);
    let walls = world.walls().filter(|(_, wall)| wall.distance(center) <= radius);
    balls.map(|(number, _)| Obstacle::Ball(BallId(number))).chain(walls.map(|(id, _)| Obstacle::Wall(id))).collect()
}

#[test]
fn casts_and_overlaps_find_what_testing_everything_finds_through_any_edits() {
    let mut dice = Dice::new(3);
    let mut world = crowded(&mut dice);
    let mut found = 0;
    for round in 0..80 {
        if round % 2 == 0 {
            churn(&mut world, &mut dice)
        } else {
            world.step()
        }
        for _ in 0..25 {
            let path = Line { anchor: dice.point() * 4.0, direction: dice.heading() * dice.scale(1.0, 9000.0) };
            let radius = dice.scale(0.5, 90.0);
            let cast = world.cast(path, radius, Layers::ALL).map(|cast| cast.touch.t);
            assert_eq!(cast, first_of_all(&world, path, radius), "round {round}");
            let overlaps: Vec<_> =
                world.overlaps(path.anchor, radius, Layers::ALL).iter().map(|one| one.obstacle).collect();
            assert_eq!(overlaps, all_overlapped(&world, path.anchor, radius), "round {round}");
            found += overlaps.len().min(usize::from(cast.is_some()));
        }
    }
    assert!(found > 200, "only {found} found anything");
}

#[test]
fn the_sweep_misses_no_wall_through_any_edits() {
    let mut worlds = [Method::Sweep, Method::BruteForce].map(|method| {
        let mut dice = Dice::new(4);
        let mut world = crowded(&mut dice);
        world.retain_balls(|id| id.0 < 60);
        world.set_settings(Settings { method, ..Settings::default() });
        (world, dice)
    });
    for frame in 0..60 {
        for (world, dice) in &mut worlds {
            churn(world, dice);
            world.step();
        }
        assert!(worlds[0].0.balls().eq(worlds[1].0.balls()), "frame {frame}");
    }
}

#[test]
fn a_cast_passes_a_gate_from_behind_and_finds_nothing_with_a_bad_number() {
    let mut world = World::default();
    world.add_wall(Wall { one_way: true, ..Wall::new(Shape::segment(dvec2(0.0, -9.0), dvec2(0.0, 9.0))) });
    let cast = |from: f64, radius| world.cast(Line::through(dvec2(from, 0.0), dvec2(-from, 0.0)), radius, Layers::ALL);
    assert_eq!([cast(-10.0, 2.0), cast(10.0, 2.0)].map(|cast| cast.map(|cast| cast.touch.t)), [Some(0.4), None]);
    assert_eq!([cast(f64::NAN, 2.0), cast(-10.0, f64::INFINITY)], [None, None]);
}
