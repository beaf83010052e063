//! What must hold in any scene, with table parts strewn over it.

use crate::arenas::{Dice, Kind, arena};
use crate::pausing::hold_to_whole_frames;
use bevy::math::DVec2;
use carom::physics::{Budget, Method, Progress};
use carom::rules::Rollout;
use carom::scene::{Action, Barrier, Cue, Key, Origin, Role, Scene, SourceTable, Xy, ZoneTable};
use carom::script::Stage;

const STILL: Kind = Kind { most_balls: 25.0, top_speed: 300.0, moving: false, overfull: false, forces: true };
const MOVING: Kind = Kind { top_speed: 3000.0, moving: true, ..STILL };

/// Only what can take energy away. The container is one-way in half of them.
fn passive_table(seed: u64, kind: Kind) -> Scene {
    let mut scene = arena(seed, kind);
    let mut dice = Dice::new(!seed >> 1);
    scene.world.rolling = dice.pick(&[0.0, 0.0, 0.02, 0.5]);
    scene.world.braking = dice.pick(&[0.0, 0.0, 30.0, 2000.0]);
    for _ in 0..dice.pick(&[0, 1, 4]) {
        scene.zones.push(ZoneTable {
            points: (0..dice.pick(&[3, 4, 7])).map(|_| Xy(dice.point())).collect(),
            drag: dice.pick(&[None, Some(0.0), Some(4.0), Some(200.0)]),
            braking: dice.pick(&[None, Some(0.0), Some(400.0), Some(1e5)]),
            ..ZoneTable::default()
        });
    }
    let has_materials = dice.chance(0.5);
    for ball in scene.balls.iter_mut().filter(|_| has_materials) {
        ball.restitution = dice.pick(&[None, Some(0.0), Some(0.6), Some(1.0)]);
        ball.friction = dice.pick(&[None, Some(0.0), Some(0.8)]);
        ball.drag = dice.pick(&[None, None, Some(2.0)]);
    }
    for barrier in scene.walls.iter_mut().chain(&mut scene.arcs) {
        barrier.one_way = dice.chance(0.5);
        barrier.friction = dice.pick(&[None, None, Some(0.0), Some(1.0)]);
    }
    scene
}

fn table(seed: u64, kind: Kind) -> Scene {
    let mut scene = passive_table(seed, kind);
    let mut dice = Dice::new(seed + 1_000_000);
    for zone in &mut scene.zones {
        zone.gravity = dice.chance(0.5).then(|| Xy(dice.heading() * dice.scale(10.0, 5000.0)));
    }
    // Whether a ball began inside a shuttle is judged only roughly, in a frame in which that turns back.
    let has_shuttle = scene.barriers().any(|(_, barrier)| barrier.travel.is_some());
    if let Some(ball) = scene.balls.first().filter(|_| dice.chance(0.5) && !has_shuttle) {
        let (position, velocity, radius) = (ball.position, ball.velocity, ball.radius);
        let rate = dice.scale(0.1, 1.5) * scene.world.frame_rate;
        scene.sources.push(SourceTable { position, velocity, radius, rate, origin: Origin::default() });
    }
    if dice.chance(0.5) {
        scene.walls.push(Barrier { role: Role::Drain, ..Barrier::chain([dice.point(), dice.point()]) });
    }
    if dice.chance(0.5) {
        let hinge = dice.point() / 2.0;
        let bat = Barrier { pivot: Some(Xy(hinge)), ..Barrier::chain([hinge, hinge + dice.heading() * 120.0]) };
        scene.walls.push(Barrier { spin: dice.scale(100.0, 3000.0), swing: Some(60.0), key: Some(Key::Left), ..bat });
        scene.cues.extend([Cue::new(1, Action::Press(Key::Left)), Cue::new(7, Action::Release(Key::Left))]);
    }
    scene.check().unwrap();
    scene
}

/// The first thing that goes wrong in this many frames, within an allowance of work.
fn fault(scene: Scene, frames: u64, work: u64) -> Option<String> {
    let mut rollout = Rollout::new(scene.clone().into());
    let mut budget = Budget::new(work);
    for frame in 0..frames {
        for action in scene.cues.iter().filter(|cue| cue.frame == frame).flat_map(Cue::actions) {
            rollout.act(&action);
        }
        if rollout.advance(&mut budget, |_| {}) == Progress::Paused {
            return Some(format!("frame {frame}: out of work"));
        }
        if !rollout
            .state
            .balls()
            .all(|ball| ball.position.is_finite() && ball.velocity.is_finite() && ball.spin.is_finite())
        {
            return Some(format!("frame {frame}: a number is not finite"));
        }
        if rollout.play.escaped(&rollout.state) > 0 {
            return Some(format!("frame {frame}: a ball escaped"));
        }
    }
    None
}

fn faults(seeds: std::ops::Range<u64>, frames: u64, work: u64) -> Vec<String> {
    seeds.filter_map(|seed| Some(format!("seed {seed}, {}", fault(table(seed, MOVING), frames, work)?))).collect()
}

#[test]
fn no_ball_escapes_from_a_table() {
    assert_eq!(faults(0..150, 12, 200_000_000), Vec::<String>::new());
}

#[test]
#[ignore = "takes minutes: `make soak`"]
fn soak_tables() {
    let (tired, others): (Vec<_>, Vec<_>) =
        faults(1000..3000, 60, 20_000_000).into_iter().partition(|fault| fault.contains("out of work"));
    println!("{} of 2000 tables used all their work: {tired:?}", tired.len());
    assert!(others.is_empty(), "{others:#?}");
}

#[test]
fn passive_parts_add_no_energy() {
    let mut faults = Vec::new();
    for seed in 0..200 {
        let mut rollout = Rollout::new(passive_table(seed, STILL).into());
        let gravity = rollout.state.settings().gravity.length();
        let scale: f64 = rollout.state.balls().map(|ball| ball.energy(DVec2::ZERO) + ball.mass * gravity * 800.0).sum();
        let start = rollout.state.energy();
        let gained = (0..40).find(|_| {
            rollout.step();
            rollout.state.energy() - start > 1e-4 * scale
        });
        faults.extend(gained.map(|frame| (seed, frame)));
    }
    assert_eq!(faults, []);
}

#[test]
fn a_table_gives_the_same_bits_under_any_budget() {
    let pauses: usize = (0..90).map(|seed| hold_to_whole_frames(table(seed, STILL), 5, &format!("seed {seed}"))).sum();
    assert!(pauses > 20_000, "only {pauses} pauses");
}

#[test]
fn entities_and_a_bare_copy_run_a_table_to_the_same_bits_even_with_pauses() {
    for seed in 0..60 {
        let scene = table(seed, Kind { top_speed: 100.0, ..MOVING });
        let mut rollout = Rollout::new(scene.clone().into());
        let mut stage = Stage::new(scene.clone());
        for frame in 0..12 {
            for action in scene.cues.iter().filter(|cue| cue.frame == frame).flat_map(Cue::actions) {
                rollout.act(&action);
            }
            rollout.step();
            while stage.advance(Budget::new(500)) == Progress::Paused {}
            assert!(stage.state().balls().eq(rollout.state.balls()), "seed {seed}, frame {frame}");
            let world = stage.world_mut();
            let mut entities: Vec<_> = world
                .query::<(&carom::PhysicsId, &carom::Ball, &carom::Position)>()
                .iter(world)
                .map(|(id, _, at)| (id.ball(), at.0))
                .collect();
            entities.sort_by_key(|&(id, _)| id);
            assert!(
                entities.iter().map(|&(_, at)| at).eq(rollout.state.balls().map(|ball| ball.position)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_broad_phase_changes_no_bit_of_a_table() {
    for seed in 0..60 {
        let mut scene = table(seed, STILL);
        let mut indexed = Rollout::new(scene.clone().into());
        scene.world.method = Method::BruteForce;
        let mut brute = Rollout::new(scene.into());
        for frame in 0..8 {
            indexed.step();
            brute.step();
            assert!(indexed.state.balls().eq(brute.state.balls()), "seed {seed}, frame {frame}");
        }
    }
}
