//! Finds a centre that has crossed a wall, from the balls' paths and plain distances. It shares nothing with the sweep.

use bevy::math::DVec2;
use carom::physics::geometry::Bounds;
use carom::physics::{Obstacle, Wall, WallId, World};
use carom::scene::Scene;
use carom::script::Stage;

/// Shares of the distance at which a ball touches a wall's middle line. A centre that comes within the first is as good
/// as through. A stretch of path is followed only if it and the wall are known to within the second.
const THROUGH: f64 = 0.1;
const MOST_ERROR: f64 = 0.5;

/// The solid walls as a frame begins.
pub struct Crossings {
    walls: Vec<(WallId, Wall)>,
    /// Whether balls overlap deeply. They are then moved apart first, round any corner, and their paths do not show
    /// that.
    is_overfull: bool,
    /// Stretches of path near a wall: those that were followed, and those of which only the frame's end was looked at.
    pub followed: u64,
    pub skipped: u64,
}

/// How a wall went from one pose to another in a frame.
struct Motion<'a> {
    from: &'a Wall,
    slide: DVec2,
    turn: f64,
    /// The shares of the frame for which it slid and turned.
    slid_for: f64,
    turned_for: f64,
    /// How far it may have been from that.
    error: f64,
    /// How far it reaches from its pivot.
    arm: f64,
}

impl<'a> Motion<'a> {
    /// A wall goes at full speed until it stops. A shuttle that has turned back is only known to be near.
    fn new(from: &'a Wall, to: &Wall, is_shuttle: bool, seconds: f64) -> Self {
        let (slide, turn) = (to.position - from.position, to.total_angle() - from.total_angle());
        let full_slide = to.velocity.length() * seconds;
        let full_turn = to.swing.map_or(to.spin.abs(), |swing| swing.rate) * seconds;
        let share = |done: f64, full: f64| if done > 0.0 && done < full { done / full } else { 1.0 };
        let Bounds { min, max } = from.bounds();
        Self {
            from,
            slide,
            turn,
            slid_for: share(slide.length(), full_slide),
            turned_for: share(turn.abs(), full_turn),
            error: if is_shuttle { (full_slide - slide.length()).max(0.0) } else { 0.0 },
            arm: (min - from.position).abs().max((max - from.position).abs()).length(),
        }
    }

    /// A joint's speed changes within a frame. Where something has struck it, only its last pose is known.
    fn by_joint(self, to: &Wall, is_struck: bool, seconds: f64) -> Self {
        let straying = |wall: &Wall| {
            self.slide.distance(wall.velocity * seconds) + (self.turn - wall.spin * seconds).abs() * self.arm
        };
        let error = if is_struck { f64::INFINITY } else { straying(self.from).max(straying(to)) };
        Self { slid_for: 1.0, turned_for: 1.0, error, ..self }
    }

    /// A wall that stalls on what the solver moves keeps a share of its speed, and that share is not known.
    fn slowed(self) -> Self {
        let lead = self.slide.length() * (1.0 - self.slid_for) + self.arm * self.turn.abs() * (1.0 - self.turned_for);
        Self { error: self.error + lead, ..self }
    }

    /// From the middle line, at share `t` of the frame.
    fn distance(&self, point: DVec2, t: f64) -> f64 {
        let pivot = self.from.position + self.slide * (t / self.slid_for).min(1.0);
        let turned_back = DVec2::from_angle(-self.turn * (t / self.turned_for).min(1.0)).rotate(point - pivot);
        self.from.distance(self.from.position + turned_back) + self.from.half_width()
    }

    /// In units a frame.
    fn top_speed(&self) -> f64 {
        self.slide.length() / self.slid_for + self.arm * self.turn.abs() / self.turned_for
    }

    /// Whether a centre that goes straight between these places and shares of the frame comes within `least`.
    fn is_reached(&self, [(start, from), (end, to)]: [(f64, DVec2); 2], least: f64) -> bool {
        let way = from.distance(to) + self.top_speed() * (end - start).abs();
        let mut share = 0.0;
        while share <= 1.0 {
            let distance = self.distance(from.lerp(to, share), start + (end - start) * share);
            if distance < least {
                return true;
            }
            share += distance / way;
        }
        false
    }
}

impl Crossings {
    pub fn new(world: &World) -> Self {
        Self { walls: solid_walls(world), is_overfull: world.worst_overlap() > MOST_ERROR, followed: 0, skipped: 0 }
    }

    /// To be called after each frame.
    pub fn find(&mut self, world: &World, scene: &Scene) -> Option<String> {
        let seconds = world.settings().frame_rate.recip();
        let paths = paths(world);
        let has_machines = world.links().count() + world.jointed_walls().count() > 0;
        let is_overfull = std::mem::replace(&mut self.is_overfull, world.worst_overlap() > MOST_ERROR);
        let shuttles: Vec<bool> = scene.barriers().map(|(_, barrier)| barrier.travel.is_some()).collect();
        for (id, from) in std::mem::replace(&mut self.walls, solid_walls(world)) {
            let Some(to) = world.wall(id) else { continue };
            let mut motion = Motion::new(&from, to, shuttles[id.0], seconds);
            if from.is_jointed() {
                motion = motion.by_joint(to, is_struck(world, id), seconds);
            } else if has_machines && world.stalls().iter().any(|stall| stall.wall == id) {
                motion = motion.slowed();
            }
            let swept = from.bounds().grown(motion.top_speed() + motion.error);
            for (number, path) in paths.iter().enumerate() {
                let ball = world.ball(world.ball_ids()[number]);
                let reach = ball.radius + from.half_width();
                let around: Bounds = path.iter().map(|&(_, at)| Bounds::around(at, reach)).collect();
                let is_near = around.min.cmple(swept.max).all() && swept.min.cmple(around.max).all();
                // One that starts in a wall has no side to keep to, nor has a point on a line.
                if !is_near || reach == 0.0 || motion.distance(path[0].1, 0.0) < 0.9 * reach {
                    continue;
                }
                let mut is_through = motion.distance(ball.position, 1.0) < THROUGH * reach;
                for &[start, end] in path.array_windows() {
                    // The most that gravity and drag bend it away from a straight line, at an even pace.
                    let lapse = (end.0 - start.0) * seconds;
                    let drag = (world.settings().drag * lapse).min(1.0) * start.1.distance(end.1);
                    let bow = world.settings().gravity.length() * lapse * lapse / 8.0 + drag;
                    let is_moved_first = is_overfull && start.0 == 0.0;
                    if bow + motion.error < MOST_ERROR * reach && !is_moved_first {
                        self.followed += 1;
                        is_through |= motion.is_reached([start, end], THROUGH * reach);
                    } else {
                        self.skipped += 1;
                    }
                }
                if is_through {
                    return Some(format!("ball {number} crossed wall {}", id.0));
                }
            }
        }
        None
    }
}

/// Whether a ball has hit any wall of the body that this one is part of.
fn is_struck(world: &World, id: WallId) -> bool {
    world
        .hits()
        .iter()
        .any(|hit| matches!(hit.obstacle, Obstacle::Wall(wall) if world.joint_of(wall) == world.joint_of(id)))
}

fn solid_walls(world: &World) -> Vec<(WallId, Wall)> {
    world.walls().filter(|(_, wall)| wall.is_solid() && !wall.one_way).map(|(id, wall)| (id, wall.clone())).collect()
}

/// For each ball, the corners of its path and their shares of the frame. A frame that kept no paths has no balls here.
fn paths(world: &World) -> Vec<Vec<(f64, DVec2)>> {
    let mut paths: Vec<_> = world.trace().starts.iter().map(|&start| vec![(0.0, start)]).collect();
    for turn in &world.trace().turns {
        paths[world.index_of(turn.ball).unwrap()].push((turn.t, turn.position));
    }
    for (path, ball) in paths.iter_mut().zip(world.balls()) {
        path.push((1.0, ball.position));
    }
    paths
}

#[test]
fn it_sees_a_wall_pass_over_a_ball_under_the_naive_test() {
    let walls = ["velocity = [6000, 0]", "spin = -3600\npivot = [0, -100]"];
    for (wall, method) in walls.into_iter().flat_map(|wall| [(wall, "naive"), (wall, "sweep")]) {
        let text = format!(
            "[world]\nmethod = \"{method}\"\n[[ball]]\nposition = [50, 0]\n[[wall]]\npoints = [[0, -100], [0, 100]]\n{wall}"
        );
        let mut stage = Stage::new(crate::scene(&text));
        let mut crossings = Crossings::new(stage.state());
        stage.step();
        assert_eq!(crossings.find(stage.state(), stage.scene()).is_some(), method == "naive", "{text}");
    }
}

#[test]
#[ignore = "runs the scene files in the folder that SCENES names, up to their last expectation"]
fn no_centre_crosses_a_wall_in_these_scenes() {
    let (mut faults, mut followed, mut skipped, mut deepest) = (Vec::new(), 0, 0, 0.0_f64);
    for (name, scene) in crate::scenes_in(&std::env::var("SCENES").expect("SCENES names a folder")) {
        let frames = scene.expects.iter().map(|expect| expect.frame).max().unwrap_or(0);
        let mut stage = Stage::new(scene);
        let mut crossings = Crossings::new(stage.state());
        for frame in 1..=frames {
            stage.step();
            deepest = deepest.max(stage.state().worst_overlap());
            faults.extend(
                crossings.find(stage.state(), stage.scene()).map(|fault| format!("{name}, frame {frame}: {fault}")),
            );
        }
        followed += crossings.followed;
        skipped += crossings.skipped;
    }
    println!("followed {followed} stretches and skipped {skipped}; the deepest overlap was {deepest:.2}");
    assert!(faults.is_empty(), "{faults:#?}");
}
