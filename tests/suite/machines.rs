//! What must hold in any scene, with joints and links strewn over it.

use crate::arenas::{Dice, Kind, arena};
use crate::crossings::Crossings;
use crate::pausing::hold_to_whole_frames;
use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::direction;
use carom::physics::{Budget, LinkKind, Method, Progress, World};
use carom::rules::Rollout;
use carom::scene::{BallTable, Barrier, Form, JointKey, LinkKey, LinkTable, Scene, Xy};
use carom::script::Stage;
use std::f64::consts::TAU;
use std::panic::{AssertUnwindSafe, catch_unwind};

const STILL: Kind = Kind { most_balls: 25.0, top_speed: 100.0, moving: false, overfull: false, forces: true };
const ANYTHING: Kind = Kind { top_speed: 3000.0, moving: true, overfull: true, ..STILL };

/// The share of a scene's scale that its energy may gain, and of its length that a link may stretch.
const MOST_GAIN: f64 = 1e-4;
const MOST_STRETCH: f64 = 0.01;

/// A random arena, in which some walls have joints and some balls have links.
fn machine(seed: u64, kind: Kind) -> Scene {
    let mut scene = arena(seed, kind);
    let mut dice = Dice::new(!seed >> 1);
    let mass = scene.balls.first().map_or(1.0, |ball| ball.ball().mass);
    for _ in 0..dice.pick(&[0, 1, 2]) {
        add_cage(&mut scene, &mut dice);
    }
    let container = scene.arena();
    for (form, index) in
        [Form::Wall, Form::Peg, Form::Arc].into_iter().flat_map(|form| (0..12).map(move |index| (form, index)))
    {
        let is_container = Some(scene.wall_number(form, index)) == container;
        let Some(barrier) = scene.barriers_of(form).get_mut(index) else { continue };
        if dice.chance(if is_container { 0.15 } else { 0.7 }) {
            give_joint(barrier, form, mass, &mut dice);
        }
    }
    fix_a_wall(&mut scene, mass, &mut dice);
    for _ in 0..dice.pick(&[0, 1, 3, 10]).min(2 * scene.balls.len()) {
        add_link(&mut scene, &mut dice);
    }
    scene.check().unwrap();
    scene
}

/// A thin closed wall, with some of the balls inside it. No ball may ever change sides.
fn add_cage(scene: &mut Scene, dice: &mut Dice) {
    let (center, size, corners) = (dice.point() / 2.0, dice.scale(30.0, 150.0), dice.pick(&[3, 4, 6]));
    let points =
        (0..corners).map(|corner| center + direction(TAU * f64::from(corner) / f64::from(corners) + 0.3) * size);
    let cage = Barrier { closed: true, ..Barrier::chain(points) };
    let wall = cage.wall(Form::Wall);
    scene.balls.retain(|ball| wall.distance(ball.position.0) > ball.radius);
    scene.walls.push(cage);
}

fn give_joint(barrier: &mut Barrier, form: Form, ball_mass: f64, dice: &mut Dice) {
    let mass = ball_mass * dice.scale(0.05, 200.0);
    *barrier = Barrier { travel: None, spin: 0.0, velocity: Xy::default(), mass: Some(mass), ..barrier.clone() };
    let frequency = dice.pick(&[0.0, 0.0, 3.0, 20.0]);
    barrier.damping = dice.pick(&[0.0, 0.0, 0.0, 3.0]);
    barrier.limits = dice.chance(0.5).then(|| Xy(dvec2(-dice.between(0.0, 80.0), dice.between(0.0, 80.0))));
    if dice.chance(0.6) {
        barrier.joint = Some(JointKey::Hinge);
        barrier.pivot = (form != Form::Arc && dice.chance(0.5)).then(|| Xy(barrier.middle() + dice.heading() * 40.0));
        barrier.spin = dice.pick(&[0.0, 0.0, 200.0]);
        barrier.stiffness =
            frequency * frequency * mass * barrier.wall(form).moments_about(barrier.middle()).1.to_radians();
    } else {
        barrier.joint = Some(JointKey::Slider);
        barrier.axis = Some(Xy(dice.heading()));
        barrier.stiffness = frequency * frequency * mass;
    }
    barrier.rest = dice.pick(&[0.0, 20.0]);
}

fn fix_a_wall(scene: &mut Scene, mass: f64, dice: &mut Dice) {
    let carrier = scene.walls.iter().rposition(|wall| wall.joint.is_some());
    let is_still = |peg: &&mut Barrier| peg.joint.is_none() && !peg.wall(Form::Peg).moves() && peg.travel.is_none();
    if let Some(peg) = scene.pegs.iter_mut().find(is_still).filter(|_| carrier.is_some()) {
        peg.fixed_to = carrier;
        peg.mass = Some(mass * dice.scale(0.1, 10.0));
    }
}

fn add_link(scene: &mut Scene, dice: &mut Dice) {
    let [ball, other] = [0; 2].map(|_| dice.between(0.0, scene.balls.len() as f64) as usize);
    let kind = dice.pick(&[LinkKey::Rope, LinkKey::Rod, LinkKey::Spring]);
    let mut link = LinkTable { kind, ball, ..LinkTable::default() };
    if other == ball || dice.chance(0.4) {
        link.anchor = Some(Xy(scene.balls[ball].position.0 + dice.heading() * dice.scale(20.0, 300.0)));
    } else {
        link.to = Some(other);
    }
    let distance = link.link(&scene.balls).unwrap().length;
    if kind == LinkKey::Spring {
        link.stiffness = dice.scale(1.0, 1000.0) * scene.balls[ball].ball().mass.min(scene.balls[other].ball().mass);
        link.damping = dice.pick(&[0.0, 0.0, 2.0]);
    }
    link.length = (kind != LinkKey::Rod && dice.chance(0.5)).then(|| distance * dice.between(1.0, 1.5));
    scene.links.push(link);
}

/// For each closed wall, which balls are inside it.
fn sides(world: &World) -> Vec<Vec<bool>> {
    let closed = world.walls().filter(|(_, wall)| wall.is_closed());
    closed.map(|(_, wall)| world.balls().map(|ball| wall.encloses(ball.position)).collect()).collect()
}

/// The most that a rod or a rope is out of its length, as a share of that.
fn stretch(world: &World) -> f64 {
    let stretches = world.links().map(|(_, link)| {
        let [from, to] = world.ends_of(link).unwrap();
        let stretch = from.distance(to) / link.length - 1.0;
        match link.kind {
            LinkKind::Rod => stretch.abs(),
            LinkKind::Rope => stretch,
            LinkKind::Spring { .. } => 0.0,
        }
    });
    stretches.fold(0.0, f64::max)
}

/// The energy of motion and of springs, plus what it would take to lift everything by the size of the arena.
fn scale(world: &World) -> f64 {
    let balls = world.balls().map(|ball| (ball.energy(DVec2::ZERO), ball.mass));
    let bodies = balls.chain(world.jointed_walls().map(|wall| (wall.energy(DVec2::ZERO), wall.mass)));
    let lift = 400.0 * world.settings().gravity.length();
    bodies.map(|(kinetic, mass)| kinetic + mass * lift).sum::<f64>() + world.spring_energy() + f64::MIN_POSITIVE
}

/// How a scene went.
#[derive(Default)]
struct Run {
    fault: Option<String>,
    is_cut_short: bool,
    /// As a share of its scale.
    most_gain: f64,
    most_stretch: f64,
}

fn run(scene: Scene, frames: u64, work: u64) -> Run {
    let mut rollout = Rollout::new(scene.into());
    let (energy, scale, first_sides) = (rollout.state.energy(), scale(&rollout.state), sides(&rollout.state));
    let (mut crossings, mut budget, mut run) = (Crossings::new(&rollout.state), Budget::new(work), Run::default());
    for frame in 1..=frames {
        run.is_cut_short = rollout.advance(&mut budget, |_| {}) == Progress::Paused;
        if run.is_cut_short {
            break;
        }
        let gain = (rollout.state.energy() - energy) / scale;
        let fault = match crossings.find(&rollout.state, &rollout.play.scene) {
            _ if !rollout.state.energy().is_finite() => Some("a number is not finite".into()),
            _ if sides(&rollout.state) != first_sides => Some("a ball changed sides".into()),
            crossing => crossing,
        };
        if let Some(fault) = fault {
            run.fault = Some(format!("frame {frame}: {fault}"));
            break;
        }
        run.most_gain = run.most_gain.max(gain);

        run.most_stretch = run.most_stretch.max(stretch(&rollout.state));
    }
    run
}

/// What `judge` finds wrong with each of these seeds.
fn faults(seeds: std::ops::Range<u64>, judge: impl Fn(u64) -> Option<String>) -> Vec<String> {
    let judge = |seed| catch_unwind(AssertUnwindSafe(|| judge(seed))).unwrap_or(Some("it panicked".into()));
    seeds.filter_map(|seed| Some(format!("seed {seed}, {}", judge(seed)?))).collect()
}

fn gain_or_fault(run: Run) -> Option<String> {
    run.fault.or((run.most_gain > MOST_GAIN).then(|| format!("energy rose by {:e}", run.most_gain)))
}

#[test]
fn no_ball_crosses_a_wall_of_a_machine() {
    let found = faults(0..150, |seed| {
        let run = run(machine(seed, ANYTHING), 12, 300_000_000);
        run.fault.or(run.is_cut_short.then(|| "out of work".into()))
    });
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_machine_gains_no_energy() {
    let found = faults(0..200, |seed| gain_or_fault(run(machine(seed, STILL), 40, 30_000_000)));
    assert!(found.is_empty(), "{found:#?}");
}

/// Light balls on rods, from an anchor to a ball that is 20 times as heavy, among other balls and over a floor.
fn wrecking_ball(seed: u64) -> Scene {
    let mut dice = Dice::new(seed);
    let mut scene =
        crate::scene("[[wall]]\npoints = [[-400, -400], [400, -400], [400, 400], [-400, 400]]\nclosed = true");
    scene.world.gravity = Xy(dvec2(0.0, -900.0));
    scene.world.restitution = dice.pick(&[0.0, 0.3, 0.8, 1.0]);
    scene.world.friction = dice.pick(&[0.0, 0.4]);
    let (anchor, heading) = (dvec2(0.0, dice.between(-300.0, 0.0)), direction(dice.between(-0.2, 1.5)));
    let (count, length) = (dice.pick(&[2, 5, 10]), dice.between(22.0, 35.0));
    let kind = dice.pick(&[LinkKey::Rod, LinkKey::Rod, LinkKey::Rope]);
    for ball in 0..count {
        let table = BallTable::new(anchor + heading * length * (ball + 1) as f64, DVec2::ZERO, 10.0);
        scene.balls.push(BallTable { mass: Some(if ball + 1 == count { 20.0 } else { 1.0 }), ..table });
        let anchor = (ball == 0).then_some(Xy(anchor));
        scene.links.push(LinkTable { kind, ball, to: ball.checked_sub(1), anchor, ..LinkTable::default() });
    }
    for place in 0..dice.pick(&[0, 12, 60]) {
        let at = dvec2(f64::from(place % 20) * 21.0 - 390.0, f64::from(place / 20) * 21.0 - 389.0);
        scene.balls.push(BallTable::new(at, dice.heading() * dice.pick(&[0.0, 0.0, 600.0]), 10.0));
    }
    scene
}

fn wrecking_fault(seed: u64, frames: u64) -> Option<String> {
    let run = run(wrecking_ball(seed), frames, u64::MAX);
    let stretch = (run.most_stretch >= MOST_STRETCH).then(|| format!("a link stretched by {:.4}", run.most_stretch));
    gain_or_fault(run).or(stretch)
}

#[test]
fn a_chain_with_a_heavy_ball_stretches_by_under_one_percent() {
    let found = faults(0..40, |seed| wrecking_fault(seed, 180));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_machine_gives_the_same_bits_under_any_budget() {
    let pauses: usize =
        (0..60).map(|seed| hold_to_whole_frames(machine(seed, STILL), 4, &format!("seed {seed}"))).sum();
    assert!(pauses > 20_000, "only {pauses} pauses");
}

#[test]
fn entities_a_bare_copy_and_brute_force_run_a_machine_to_the_same_bits() {
    let bits = |world: &World| (world.balls().collect::<Vec<_>>(), world.jointed_walls().collect::<Vec<_>>());
    for seed in 0..80 {
        let mut scene = machine(seed, Kind { most_balls: 120.0, top_speed: 60.0, moving: true, ..STILL });
        let (mut rollout, mut stage) = (Rollout::new(scene.clone().into()), Stage::new(scene.clone()));
        scene.world.method = Method::BruteForce;
        let mut brute = Rollout::new(scene.into());
        for frame in 0..6 {
            rollout.step();
            brute.step();
            while stage.advance(Budget::new(5000)) == Progress::Paused {}
            assert!(bits(stage.state()) == bits(&rollout.state), "entities: seed {seed}, frame {frame}");
            assert!(bits(&brute.state) == bits(&rollout.state), "brute force: seed {seed}, frame {frame}");
        }
    }
}

#[test]
#[ignore = "takes minutes: `make soak`"]
fn soak_machines() {
    let cut_short = std::cell::Cell::new(0);
    let soak = |seed, kind| {
        let run = run(machine(seed, Kind { most_balls: 150.0, ..kind }), 90, 20_000_000);
        cut_short.set(cut_short.get() + u32::from(run.is_cut_short));
        run
    };
    let mut found = faults(1000..2000, |seed| soak(seed, ANYTHING).fault);
    found.extend(faults(2000..3000, |seed| gain_or_fault(soak(seed, STILL))));
    found.extend(faults(1000..1300, |seed| wrecking_fault(seed, 400)));
    println!("{} of 2000 machines used all their work", cut_short.get());
    assert!(found.is_empty(), "{found:#?}");
}
