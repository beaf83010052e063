//! What must hold in any scene. Each test runs fixed seeds, and names the one that fails.

use crate::arenas::{Kind, arena};
use crate::crossings::Crossings;
use bevy::math::DVec2;
use carom::physics::{Ball, Budget, Method, Progress, Settings, World};
use carom::rules::Rollout;
use carom::scene::{Barrier, Role, Scene};

const ANYTHING: Kind = Kind { most_balls: 30.0, top_speed: 20_000.0, moving: true, overfull: true, forces: true };
const STILL: Kind = Kind { top_speed: 300.0, moving: false, overfull: false, ..ANYTHING };

/// Share of a radius. The soak drops balls on others that are 1,000 times lighter.
const MOST_OVERLAP: f64 = 0.5;

fn start(scene: Scene) -> Rollout {
    scene.check().unwrap();
    Rollout::new(scene.into())
}

/// What is wrong with the balls, if anything.
fn fault(rollout: &Rollout) -> Option<&'static str> {
    let finite = |ball: Ball| ball.position.is_finite() && ball.velocity.is_finite() && ball.spin.is_finite();
    if !rollout.state.balls().all(finite) {
        Some("a number is not finite")
    } else {
        (rollout.play.escaped(&rollout.state) > 0).then_some("a ball escaped")
    }
}

#[test]
fn no_ball_escapes_and_every_number_stays_finite() {
    for seed in 0..120 {
        let mut rollout = start(arena(seed, ANYTHING));
        for frame in 1..=12 {
            rollout.step();
            assert_eq!(fault(&rollout), None, "seed {seed}, frame {frame}");
        }
    }
}

/// In the first two, a corner of a fast drum carries a ball. In the third, drag presses a heap against
/// a shuttle. In the last, a wall wakes a heap in a frame of a whole second.
#[test]
fn balls_stay_apart_where_a_long_step_could_merge_them() {
    for (seed, frames) in [(5605, 40), (5667, 8), (4363, 4), (5303, 8)] {
        let mut rollout = start(arena(seed, Kind { most_balls: 400.0, ..ANYTHING }));
        for frame in 1..=frames {
            rollout.step();
            assert!(rollout.state.worst_overlap() < MOST_OVERLAP, "seed {seed}, frame {frame}");
        }
    }
}

#[test]
fn a_ball_in_a_vee_whose_sides_slide_takes_little_work() {
    for (seed, frames) in [(6333, 3), (6271, 26), (2735, 40)] {
        let mut rollout = start(arena(seed, Kind { most_balls: 400.0, ..ANYTHING }));
        let mut budget = Budget::new(3_000_000);
        assert!((0..frames).all(|_| rollout.advance(&mut budget, |_| {}) == Progress::Finished), "seed {seed}");
    }
}

/// A point that slides along a sensor is looked at again every thousandth of its length.
#[test]
fn points_that_slide_along_a_sensor_stay_inside_the_wall_under_it() {
    for seed in (850..1000).filter(|seed| seed % 3 > 0) {
        let mut scene = arena(seed, Kind { most_balls: 12.0, top_speed: 2000.0, ..STILL });
        scene.world.restitution = 0.0;
        for ball in scene.balls.iter_mut() {
            ball.radius = 0.0;
        }
        let lining = scene.walls.first().map(|wall| Barrier { role: Role::Sensor, ..wall.clone() });
        scene.walls.extend(lining.filter(|wall| wall.closed));
        let mut rollout = start(scene);
        for frame in 1..=6 {
            rollout.step();
            assert_eq!(fault(&rollout), None, "seed {seed}, frame {frame}");
        }
    }
}

/// Runs each scene, and passes `hold` its energy over a scale that includes the container's height.
fn watch_energy(seeds: std::ops::Range<u64>, adjust: impl Fn(&mut Scene), hold: impl Fn(f64) -> bool) {
    let mut faults = Vec::new();
    for seed in seeds {
        let mut scene = arena(seed, STILL);
        adjust(&mut scene);
        let mut rollout = start(scene);
        let watch = Watch::new(&rollout.state);
        for frame in 1..=60 {
            rollout.step();
            let gain = watch.gain(&rollout.state);
            if !hold(gain) {
                faults.push(format!("seed {seed}, frame {frame}: energy changed by {gain:e}"));
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_energy_comes_from_nowhere() {
    watch_energy(0..200, |_| {}, |gain| gain < 1e-4);
}

#[test]
fn elastic_scenes_keep_their_energy() {
    let elastic =
        |scene: &mut Scene| (scene.world.restitution, scene.world.friction, scene.world.drag) = (1.0, 0.0, 0.0);
    watch_energy(200..300, elastic, |gain| gain.abs() < 1e-4);
    watch_energy(300..400, |scene| scene.world = Default::default(), |gain| gain.abs() < 1e-12);
}

#[test]
fn elastic_flights_retrace_when_reversed() {
    let mut total_hits = 0;
    for seed in 0..200 {
        let mut rollout = start(arena(seed, Kind { most_balls: 5.0, top_speed: 60.0, forces: false, ..STILL }));
        let starts: Vec<Ball> = rollout.state.balls().collect();
        // Each round obstacle magnifies rounding error, so the way out is kept to a few hits.
        let (mut frames, mut hits) = (0, 0);
        while frames < 200 && hits < 4 {
            rollout.step();
            (frames, hits) = (frames + 1, hits + rollout.state.hits().len());
        }
        for (index, ball) in rollout.state.clone().balls().enumerate() {
            rollout.state.set_ball(index, Ball { velocity: -ball.velocity, ..ball });
        }
        for _ in 0..frames {
            rollout.step();
        }
        for (start, end) in starts.iter().zip(rollout.state.balls()) {
            assert!(start.position.distance(end.position) < 1e-5, "seed {seed}: {start:?} came back as {end:?}");
        }
        total_hits += hits;
    }
    assert!(total_hits > 200, "only {total_hits} hits were retraced");
}

/// Runs the scene beside a copy that tests everything, and returns the hits that were compared.
fn hold_to_brute_force(scene: Scene, name: &str) -> usize {
    let (mut fast, mut compared) = (start(scene), 0);
    let mut slow = fast.clone();
    slow.state.set_settings(Settings { method: Method::BruteForce, ..slow.state.settings() });
    for frame in 1..=15 {
        fast.step();
        slow.step();
        assert!(fast.state.balls().eq(slow.state.balls()), "{name}, frame {frame}");
        compared += fast.state.hits().len();
    }
    compared
}

#[test]
fn the_broad_phase_gives_the_same_bits_as_testing_everything() {
    let kind = Kind { most_balls: 120.0, top_speed: 500.0, overfull: false, ..ANYTHING };
    let compared: usize = (0..300).map(|seed| hold_to_brute_force(arena(seed, kind), &format!("seed {seed}"))).sum();
    assert!(compared > 100_000, "only {compared} hits were compared");
}

/// Balls in open space take a shorter way through planning, which each of these must interrupt.
#[test]
fn a_gas_gives_the_same_bits_as_testing_everything_whatever_disturbs_it() {
    let gas = "[[crowd]]\ncount = 700\nwithin = [[-260, -260], [260, 260]]\nradius = [5, 5]\nspeed = 200";
    let room = "[[wall]]\npoints = [[-262, -262], [400, -262], [400, 262], [-262, 262]]\nclosed = true";
    let disturbances = [
        "",
        "[world]\ngravity = [300, -900]\ndrag = 0.5",
        "[[ball]]\nposition = [330, 0]\nradius = 60\nvelocity = [-400, 50]",
        "[[ball]]\nposition = [330, 0]\nradius = 5\nvelocity = [-90000, 7000]\nmass = 0.001",
        "[[ball]]\nposition = [330, 0]\nradius = 0\nvelocity = [-900, 70]",
        "[[crowd]]\ncount = 150\nwithin = [[264, -10], [284, 10]]\nradius = [0.3, 0.3]\nspeed = 200",
        "[[wall]]\npoints = [[270, -100], [270, 100]]\nvelocity = [-300, 0]\nspin = 40",
        "[[wall]]\npoints = [[0, -100], [30, 100]]\nrole = 'sensor'",
    ];
    for (walls, disturbance) in ["", room].into_iter().flat_map(|walls| disturbances.map(|other| (walls, other))) {
        let text = format!("{disturbance}\n{walls}\n{gas}");
        let compared = hold_to_brute_force(crate::scene(&text), &text);
        assert!(compared > 1000, "only {compared} hits were compared in {text}");
    }
}

/// A crowd has the walls charted, in parts that are as long as its spacing.
#[test]
fn a_crowd_gives_the_same_bits_as_testing_everything_among_each_kind_of_wall() {
    let room = "[[wall]]\npoints = [[-300, -280], [300, -300], [280, 300], [-300, 290]]\nclosed = true";
    let crowd = "[[crowd]]\ncount = 600\nwithin = [[-270, -270], [270, 270]]\nradius = [1, 3]\nspeed = 700";
    let walls = [
        "[[peg]]\ncenter = [40, -30]\nradius = 120",
        "[[arc]]\ncenter = [0, 0]\nradius = 200\nangles = [20, 300]\nthickness = 6",
        "[[arc]]\ncenter = [0, 0]\nradius = 25\nangles = [0, 250]\nvelocity = [300, 100]",
        "[[arc]]\ncenter = [0, 0]\nradius = 150\nangles = [0, 90]\nspin = 900",
        "[[wall]]\npoints = [[-200, -150], [0, 100], [200, -50]]\nsmooth = true",
        "[[wall]]\npoints = [[-200, -100], [200, 100]]\nspin = 400",
        "[[wall]]\npoints = [[-200, -200], [-100, 200]]\nvelocity = [900, 0]\nthickness = 3",
        "[[wall]]\npoints = [[-200, -200], [200, 200]]\none_way = true",
        "[[wall]]\npoints = [[-200, -200], [200, 200]]\nrole = 'sensor'",
    ];
    for world in ["", "[world]\ngravity = [200, -900]"] {
        for wall in walls {
            let text = format!("{world}\n{room}\n{wall}\n{crowd}");
            let compared = hold_to_brute_force(crate::scene(&text), &text);
            assert!(compared > 500, "only {compared} hits were compared in {text}");
        }
    }
}

/// A scene's energy at the start, and what may become of it.
struct Watch {
    energy: f64,
    scale: f64,
    /// No ball starts in overlap, which would be undone by lifting it.
    starts_clear: bool,
    /// Nor does a wall move or add speed.
    is_closed_system: bool,
    is_elastic: bool,
}

impl Watch {
    fn new(state: &World) -> Self {
        let Settings { gravity, restitution, friction, drag, .. } = state.settings();
        let is_passive = state.walls().all(|(_, wall)| !wall.moves() && wall.restitution.is_none_or(|own| own <= 1.0));
        let is_clear = |ball: Ball| state.walls().all(|(_, wall)| wall.distance(ball.position) >= ball.radius);
        let walls_are_elastic = state.walls().all(|(_, wall)| wall.restitution.is_none());
        let starts_clear = state.worst_overlap() == 0.0 && state.balls().all(is_clear);
        Self {
            starts_clear,
            energy: state.energy(),
            scale: state.balls().map(|ball| ball.energy(DVec2::ZERO) + 400.0 * ball.mass * gravity.length()).sum(),
            is_closed_system: is_passive && starts_clear,
            is_elastic: (restitution, friction, drag) == (1.0, 0.0, 0.0) && walls_are_elastic,
        }
    }

    /// The energy that has been gained, as a share of the scene's scale.
    fn gain(&self, state: &World) -> f64 {
        (state.energy() - self.energy) / self.scale.max(f64::MIN_POSITIVE)
    }
}

/// Each scene runs for 120 frames, or until it has had a few seconds' work.
#[test]
#[ignore = "takes minutes: `make soak`"]
fn soak() {
    let (mut faults, mut cut_short, mut watched, mut clear) = (Vec::new(), 0, 0, 0);
    let (mut most_gain, mut most_loss, mut deepest) = (0.0_f64, 0.0_f64, 0.0_f64);
    let (mut followed, mut skipped) = (0, 0);
    for seed in 1000..4000 {
        let kind = if seed < 3000 { ANYTHING } else { STILL };
        let mut rollout = start(arena(seed, Kind { most_balls: 400.0, ..kind }));
        let watch = Watch::new(&rollout.state);
        let mut budget = Budget::new(40_000_000);
        let mut crossings = Crossings::new(&rollout.state);
        for frame in 1..=120 {
            if rollout.advance(&mut budget, |_| {}) == Progress::Paused {
                cut_short += 1;
                break;
            }
            let gain = if watch.is_closed_system { watch.gain(&rollout.state) } else { 0.0 };
            let loss = if watch.is_elastic { -gain } else { 0.0 };
            let overlap = if watch.starts_clear { rollout.state.worst_overlap() } else { 0.0 };
            most_gain = most_gain.max(gain);
            most_loss = most_loss.max(loss);
            deepest = deepest.max(overlap);
            let crossing = crossings.find(&rollout.state, &rollout.play.scene);
            let mut fault = fault(&rollout).map(String::from).or(crossing);
            if gain > 1e-4 || loss > 1e-4 || overlap > MOST_OVERLAP {
                fault = Some(format!("energy changed by {gain:e}, and balls overlap by {overlap}"));
            }
            if let Some(fault) = fault {
                faults.push(format!("seed {seed}, frame {frame}: {fault}"));
                break;
            }
        }
        watched += u32::from(watch.is_closed_system);
        clear += u32::from(watch.starts_clear);
        followed += crossings.followed;
        skipped += crossings.skipped;
    }
    println!("{cut_short} scenes were cut short; in {clear} that start clear, overlap {deepest:.2}");
    println!("{followed} stretches of path were followed past walls, and {skipped} were not");
    println!("in {watched} closed systems: gain {most_gain:.1e}, elastic loss {most_loss:.1e}");
    assert!(faults.is_empty(), "{faults:#?}");
}
