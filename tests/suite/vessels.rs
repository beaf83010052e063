//! A few slow balls in bowls, domes, vees and drums, for minutes on end. Faults of contact grow too
//! slowly to show in a short run of fast balls. Each test names the seed that fails.

use crate::arenas::Dice;
use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::{Line, direction};
use carom::physics::{Ball, Settings, Shape, Wall, World};
use std::f64::consts::TAU;

/// The distance from a vessel's middle to its farthest corner.
const SIZE: f64 = 200.0;
const LARGEST_RADIUS: f64 = 14.0;
const MINUTES: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Vessel {
    Bowl,
    /// A bowl of up to 2,000 segments.
    FineBowl,
    /// A bowl with a large peg in it.
    Dome,
    Vee,
    /// A vee whose sides are 20° to 50° apart.
    Wedge,
    Box,
}

const ALL: [Vessel; 6] = [Vessel::Bowl, Vessel::FineBowl, Vessel::Dome, Vessel::Vee, Vessel::Wedge, Vessel::Box];

fn polygon(corners: u32) -> Shape {
    let points = (0..corners).map(|i| direction(TAU * f64::from(i) / f64::from(corners)) * SIZE);
    Shape::Chain { points: points.collect(), closed: true }
}

/// Wall 0 is the vessel. Some of the balls start lying on it, and the rest in the air.
fn fill(dice: &mut Dice, vessel: Vessel, count: usize, settings: Settings) -> World {
    let mut world = World::default();
    let down = dice.heading();
    let frame_rate = dice.pick(&[24.0, 60.0, 60.0, 144.0]);
    world.set_settings(Settings { gravity: down * dice.scale(300.0, 2000.0), frame_rate, ..settings });
    let corner_down = libm::atan2(down.y, down.x);
    let (shape, angle) = match vessel {
        Vessel::Bowl | Vessel::Dome => (Shape::circle(SIZE), 0.0),
        Vessel::FineBowl => (polygon(dice.scale(50.0, 2000.0) as u32), 0.0),
        Vessel::Vee => (polygon(dice.pick(&[3, 4, 6])), corner_down + dice.between(-0.2, 0.2)),
        Vessel::Wedge => {
            let width = dice.between(0.3, 0.8) * SIZE;
            let points = [dvec2(SIZE, 0.0), dvec2(-0.7 * SIZE, width), dvec2(-0.7 * SIZE, -width)];
            (Shape::Chain { points: points.into(), closed: true }, corner_down)
        }
        Vessel::Box => (polygon(4), corner_down + TAU / 8.0),
    };
    world.add_wall(Wall { angle, ..Wall::new(shape) });
    if vessel == Vessel::Dome {
        world.add_wall(Wall { position: down * 150.0, ..Wall::new(Shape::Peg { radius: 90.0 }) });
    }
    while world.ball_count() < count {
        let radius = dice.between(6.0, LARGEST_RADIUS);
        let mut position = dice.heading() * dice.between(0.0, SIZE);
        let is_clear = world.walls().all(|(_, wall)| wall.distance(position) > radius)
            && world.balls().all(|other| other.position.distance(position) > other.radius + radius);
        if !is_clear || !world.wall(0).unwrap().encloses(position) {
            continue;
        }
        let mut velocity = dice.heading() * dice.between(0.0, 50.0);
        if dice.chance(0.6) {
            let fall = Line { anchor: position, direction: down * 2.0 * SIZE };
            position = fall.at(world.cast(fall, radius, Default::default()).unwrap().touch.t);
            velocity = DVec2::ZERO;
        }
        world.add_ball(Ball::new(position, velocity, radius));
    }
    world
}

/// The energy of lifting every ball by the vessel's size.
fn energy_scale(world: &World) -> f64 {
    world.balls().map(|ball| ball.mass * world.settings().gravity.length() * SIZE).sum()
}

/// Runs the world, and returns the first fault: what `check` finds, a ball in a wall, or deep overlap.
fn run(
    world: &mut World,
    minutes: f64,
    most_overlap: f64,
    mut check: impl FnMut(&World) -> Option<String>,
) -> Option<String> {
    for frame in 1..=(minutes * 60.0 * world.settings().frame_rate) as u32 {
        world.step();
        let in_wall = |ball: Ball| {
            let sunk = world.walls().any(|(_, wall)| wall.distance(ball.position) < ball.radius * (1.0 - 1e-3));
            sunk || !world.wall(0).unwrap().encloses(ball.position)
        };
        let is_looked_at = frame % 16 == 0;
        let fault = if is_looked_at && world.balls().any(in_wall) {
            Some("a ball is in a wall".into())
        } else if is_looked_at && world.worst_overlap() > most_overlap {
            Some(format!("balls overlap by {}", world.worst_overlap()))
        } else {
            check(world)
        };
        if let Some(fault) = fault {
            return Some(format!("frame {frame}: {fault}"));
        }
        if world.is_at_rest() {
            break;
        }
    }
    None
}

fn for_seeds(count: u64, mut find_fault: impl FnMut(&mut Dice) -> Option<String>) {
    let faults: Vec<String> =
        (0..count).filter_map(|seed| Some(format!("seed {seed}, {}", find_fault(&mut Dice::new(seed))?))).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

fn lossy(dice: &mut Dice) -> Settings {
    let restitution = dice.pick(&[0.0, 0.3, 0.7, 0.9, 1.0]);
    Settings {
        restitution,
        friction: dice.pick(&[0.0, 0.1, 0.8]),
        drag: dice.pick(&[0.0, 0.0, 0.1]),
        ..Settings::default()
    }
}

#[test]
fn energy_is_kept_when_nothing_dissipates_it() {
    for_seeds(40, |dice| {
        let (vessel, count) = (dice.pick(&ALL), dice.pick(&[1, 2, 3, 6]));
        let mut world = fill(dice, vessel, count, Settings::default());
        let (first, scale) = (world.energy(), energy_scale(&world));
        run(&mut world, MINUTES, 0.01, |world| {
            let gain = (world.energy() - first) / scale;
            (gain.abs() > 1e-4).then(|| format!("{count} in a {vessel:?} gain {gain:e}"))
        })
    });
}

#[test]
fn a_ball_that_rolls_without_slip_keeps_its_energy() {
    for_seeds(20, |dice| {
        let settings = Settings { restitution: dice.pick(&[0.0, 0.3, 1.0]), friction: 1.0, ..Settings::default() };
        let mut world = fill(dice, Vessel::Bowl, 0, settings);
        let (radius, down) = (dice.scale(1.0, 150.0), world.settings().gravity.normalize());
        let position = direction(dice.between(0.1, 1.0)).rotate(down) * (SIZE - radius);
        world.add_ball(Ball::new(position, DVec2::ZERO, radius));
        let (first, scale) = (world.energy(), energy_scale(&world));
        run(&mut world, MINUTES, 0.0, |world| {
            let gain = (world.energy() - first) / scale;
            (gain.abs() > 1e-5 || !world.hits().is_empty()).then(|| format!("gain {gain:e}, {:?}", world.hits()))
        })
    });
}

#[test]
fn energy_never_rises_among_still_walls() {
    for_seeds(80, |dice| {
        let (vessel, count, settings) = (dice.pick(&ALL), dice.pick(&[1, 2, 3, 6, 12]), lossy(dice));
        let mut world = fill(dice, vessel, count, settings);
        let (first, scale) = (world.energy(), energy_scale(&world));
        let (mut least, mut deepest) = (first, 0.0_f64);
        run(&mut world, MINUTES, 0.25, |world| {
            least = least.min(world.energy());
            deepest = deepest.max(world.worst_overlap());
            // A heap that sinks into itself on landing is lifted out again.
            let lift = deepest * LARGEST_RADIUS / SIZE;
            let (gain, regain) = ((world.energy() - first) / scale, (world.energy() - least) / scale);
            let rises = gain > 1e-6 || regain > 1e-5 + lift;
            rises.then(|| format!("{count} in a {vessel:?} gain {gain:e} and regain {regain:e}, {settings:?}"))
        })
    });
}

#[test]
fn balls_come_to_rest_when_something_dissipates_energy() {
    for_seeds(80, |dice| {
        // Only drag stops a ball that rolls to and fro, or turns on the spot. In a vee every swing ends in a hit.
        let (vessel, count) = (dice.pick(&ALL), dice.pick(&[1, 2, 4, 8]));
        let settings = if vessel == Vessel::Vee {
            Settings { restitution: dice.pick(&[0.0, 0.5, 0.9]), drag: 0.0, ..lossy(dice) }
        } else {
            Settings { drag: dice.between(0.7, 3.0), ..lossy(dice) }
        };
        let mut world = fill(dice, vessel, count, settings);
        run(&mut world, MINUTES, 0.25, |_| None).or_else(|| {
            let fastest = world.balls().map(|ball| ball.velocity.length()).fold(0.0, f64::max);
            (fastest > 0.01).then(|| format!("{count} in a {vessel:?} still move at {fastest}, {settings:?}"))
        })
    });
}

#[test]
fn balls_in_a_turning_drum_stay_side_by_side() {
    for_seeds(24, |dice| {
        let (vessel, count) = (dice.pick(&[Vessel::Bowl, Vessel::Vee, Vessel::Box]), dice.pick(&[1, 3, 10, 25]));
        let settings = Settings { restitution: dice.pick(&[0.0, 0.2, 0.8]), ..lossy(dice) };
        let mut world = fill(dice, vessel, count, settings);
        if dice.chance(0.3) {
            world.set_settings(Settings { gravity: DVec2::ZERO, ..world.settings() });
        }
        let spin = dice.scale(20.0, 720.0).to_radians();
        let velocity = dice.pick(&[DVec2::ZERO, dvec2(70.0, 20.0)]);
        world.set_wall(0, Wall { spin, velocity, ..world.wall(0).unwrap().clone() });
        run(&mut world, 1.0, 0.25, |_| None)
            .map(|fault| format!("{fault}, {count} in a {vessel:?} at {spin}, {settings:?}"))
    });
}
