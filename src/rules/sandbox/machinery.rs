//! Walls that a scene steers: shuttles that slide to and fro, paddles, flippers, and those that a hand moves.

use super::joints::{self, Pull};
use crate::physics::{self, Shape, Swing, Wall, WallId, limits};
use crate::rules::bodies::{Bodies, within_limits};
use crate::scene::{Key, Role, Scene, WallMove, Winch};
use bevy::math::DVec2;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Share of its coordinates within which a paddle has arrived, so that it comes to a true stop.
const ARRIVED: f64 = 1e-12;

/// Turns of all shuttles in one frame. A shuttle that would need more goes straight to where it ends the frame.
const MOST_TURNS: f64 = 1024.0;

#[derive(Clone, Copy)]
struct Machine {
    wall: WallId,
    start: DVec2,
    velocity: DVec2,
    spin: f64,
    travel: Option<f64>,
    paddle: bool,
}

impl Machine {
    fn still(wall: WallId) -> Self {
        Self { wall, start: DVec2::ZERO, velocity: DVec2::ZERO, spin: 0.0, travel: None, paddle: false }
    }

    /// How far a shuttle is from the start of its travel, after this many one-way trips.
    fn shift_after(&self, travel: f64, trips: f64) -> DVec2 {
        self.velocity.normalize_or_zero() * (travel * (1.0 - (trips % 2.0 - 1.0).abs()))
    }
}

/// How far a shuttle has got.
#[derive(Clone, Copy, Default)]
struct Shuttle {
    /// The one-way trips that its stalls have put it ahead of the clock.
    lead: f64,
    /// Where the frame would have left it, if it had stood at the start of its travel.
    home: DVec2,
}

#[derive(Clone, Copy)]
struct Flipper {
    wall: WallId,
    key: Key,
    /// While its key is held.
    swing: Swing,
}

#[derive(Clone)]
pub struct Machinery {
    machines: Arc<[Machine]>,
    flippers: Arc<[Flipper]>,
    pulls: Arc<[Pull]>,
    /// The winches that are turning, by the number of their link.
    winches: BTreeMap<usize, Winch>,
    /// Whether each [`Key`] is held.
    held: [bool; 3],
    /// A multiple of the speeds in the file.
    pub pace: f64,
    /// Seconds that the shuttles have run, at their pace in the file.
    clock: f64,
    /// The walls that run to and fro, by wall number.
    shuttles: BTreeMap<usize, Shuttle>,
    paddle_target: Option<DVec2>,
    /// By wall number: how the user's hand moves each wall in the next frame, and the velocity and spin that it adds in
    /// this one.
    moves: BTreeMap<usize, WallMove>,
    shoves: BTreeMap<usize, (DVec2, f64)>,
    pub has_sensors: bool,
}

impl Machinery {
    pub fn new(scene: &Scene) -> Self {
        let machines = scene.barriers().enumerate().filter_map(|(index, (form, barrier))| {
            let wall = barrier.wall(form);
            let paddle = barrier.role == Role::Paddle;
            let machine = Machine {
                wall: WallId(index),
                start: wall.position,
                velocity: wall.velocity,
                spin: wall.spin,
                travel: barrier.travel,
                paddle,
            };
            (wall.moves() && !wall.is_jointed() || paddle).then_some(machine)
        });
        let has_sensors = scene.barriers().any(|(_, barrier)| barrier.role == Role::Sensor);
        let flippers = scene.barriers().enumerate().filter_map(|(index, (_, barrier))| {
            let swing = Swing { angle: barrier.full_swing()?, rate: barrier.spin.abs().to_radians() };
            Some(Flipper { wall: WallId(index), key: barrier.key?, swing })
        });
        Self {
            machines: machines.collect(),
            flippers: flippers.collect(),
            pulls: Pull::all_of(scene).collect(),
            winches: BTreeMap::new(),
            held: [false; 3],
            pace: 1.0,
            clock: 0.0,
            shuttles: BTreeMap::new(),
            paddle_target: None,
            moves: BTreeMap::new(),
            shoves: BTreeMap::new(),
            has_sensors,
        }
    }

    pub fn send_paddles(&mut self, target: DVec2) {
        self.paddle_target = Some(target);
    }

    pub fn move_wall(&mut self, mut next: WallMove, bodies: &mut impl Bodies) {
        let id = WallId(next.wall);
        if let Some(carrier) = bodies.state().joint_of(id) {
            return joints::push(carrier, next, bodies);
        }
        let Some(wall) = bodies.state().wall(id) else { return };
        if !wall.can_turn() || wall.swing.is_some() {
            next.turn = 0.0;
        }
        let has_pivot = self.machine(id).is_some_and(|machine| machine.spin != 0.0 || machine.paddle);
        if next.turn != 0.0
            && !has_pivot
            && let Some(centered) = centered(wall)
        {
            bodies.set_wall(id, centered);
        }
        let so_far = self.moves.entry(next.wall).or_default();
        *so_far = so_far.then(next);
    }

    fn machine(&self, wall: WallId) -> Option<Machine> {
        self.machines.binary_search_by_key(&wall, |machine| machine.wall).ok().map(|place| self.machines[place])
    }

    /// Starts the hand's moves, and ends those of the last frame.
    fn shove(&mut self, bodies: &mut impl Bodies) {
        let frame_rate = bodies.state().settings().frame_rate;
        let ended = std::mem::take(&mut self.shoves);
        for (wall, WallMove { by, turn, .. }) in std::mem::take(&mut self.moves) {
            self.shoves.insert(wall, (by.0 * frame_rate, turn.to_radians() * frame_rate));
        }
        for wall in ended.keys().chain(self.shoves.keys()).copied().map(WallId) {
            let machine = self.machine(wall).unwrap_or(Machine::still(wall));
            self.steer(&machine, machine.velocity * self.pace, bodies);
        }
    }

    /// Adding minus zero changes no bit.
    fn shove_of(&self, machine: &Machine) -> (DVec2, f64) {
        self.shoves.get(&machine.wall.0).copied().unwrap_or((DVec2::splat(-0.0), -0.0))
    }

    pub fn has_flippers(&self) -> bool {
        !self.flippers.is_empty()
    }

    /// Whether this key works anything.
    pub fn uses(&self, key: Key) -> bool {
        self.has_flippers() && key != Key::Down
            || self.flippers.iter().any(|flipper| flipper.key == key)
            || self.pulls.iter().any(|pull| pull.key == key)
    }

    /// Whether a winch is turning, or a key is holding a joint back.
    pub fn is_pulling(&self) -> bool {
        !self.winches.is_empty() || self.pulls.iter().any(|pull| self.is_held(pull.key))
    }

    pub fn start_winch(&mut self, winch: Winch) {
        self.winches.insert(winch.link, winch);
    }

    pub fn is_held(&self, key: Key) -> bool {
        self.held[key as usize]
    }

    pub fn hold(&mut self, key: Key, is_held: bool, bodies: &mut impl Bodies) {
        self.held[key as usize] = is_held;
        self.swing_flippers(bodies);
    }

    fn swing_flippers(&self, bodies: &mut impl Bodies) {
        for &Flipper { wall, key, swing } in self.flippers.iter() {
            let angle = if self.is_held(key) { swing.angle } else { 0.0 };
            bodies.swing_wall(wall, Swing { angle, rate: within_spin_limit(swing.rate * self.pace, swing.rate) });
        }
    }

    pub fn set_pace(&mut self, pace: f64, bodies: &mut impl Bodies) {
        self.pace = pace;
        self.swing_flippers(bodies);
        for machine in self.machines.iter() {
            self.steer(machine, machine.velocity * pace, bodies);
        }
    }

    /// Sets the course of each steered wall for the next frame.
    pub fn drive(&mut self, bodies: &mut impl Bodies) {
        self.shove(bodies);
        self.pulls.iter().for_each(|pull| pull.drive(self.is_held(pull.key), bodies));
        self.winches.retain(|_, &mut winch| joints::turn_winch(winch, bodies));
        let began = self.clock;
        self.clock += self.pace / bodies.state().settings().frame_rate;
        let mut turns_left = MOST_TURNS;
        for machine in self.machines.iter() {
            if let Some(target) = self.paddle_target.filter(|_| machine.paddle) {
                self.send(machine, target, bodies);
            } else if let Some(travel) = machine.travel {
                let Some(wall) = bodies.state().wall(machine.wall) else { continue };
                let shoved = wall.position + self.shove_of(machine).0 / bodies.state().settings().frame_rate;
                let shuttle = self.shuttles.entry(machine.wall.0).or_default();
                let trips = [began, self.clock].map(|clock| machine.velocity.length() * clock / travel + shuttle.lead);
                shuttle.home = shoved - machine.shift_after(travel, trips[0]);
                let turns = trips[1].floor() - trips[0].floor();
                if turns <= turns_left {
                    turns_left -= turns;
                    self.shuttle(machine, trips, bodies);
                } else {
                    self.send(machine, machine.start + machine.shift_after(travel, trips[1]), bodies);
                }
            }
        }
    }

    /// After a frame: has each shuttle that stalled go on from where it now is.
    pub fn follow_stalls(&mut self, state: &physics::World) {
        for stall in state.stalls() {
            let Some((machine, wall)) = self.machine(stall.wall).zip(state.wall(stall.wall)) else { continue };
            let Some((travel, shuttle)) = machine.travel.zip(self.shuttles.get_mut(&stall.wall.0)) else { continue };
            let out =
                ((wall.position - shuttle.home).dot(machine.velocity.normalize_or_zero()) / travel).clamp(0.0, 1.0);
            let is_outwards = wall.velocity.dot(machine.velocity) > 0.0;
            // A whole round trip more keeps the count from falling below zero.
            let trips = 2.0 + if is_outwards { out } else { 2.0 - out };
            shuttle.lead = trips - machine.velocity.length() * self.clock / travel;
        }
    }

    /// Runs a shuttle from one count of one-way trips to another. It turns back at each whole number.
    fn shuttle(&self, machine: &Machine, [first, last]: [f64; 2], bodies: &mut impl Bodies) {
        let outwards = first % 2.0 < 1.0;
        let mut velocity = machine.velocity * if outwards { self.pace } else { -self.pace };
        self.steer(machine, velocity, bodies);
        if last == first {
            return;
        }
        // The first of these is its last turn before the frame.
        for turn in 0..=(last.floor() - first.floor()) as u32 {
            let t = (f64::from(turn) - first.fract()) / (last - first);
            bodies.turn_shuttle(machine.wall, t, within_limits(velocity + self.shove_of(machine).0));
            velocity = -velocity;
        }
    }

    /// Gives a wall the velocity that takes it to `target` by the frame's end.
    fn send(&self, machine: &Machine, target: DVec2, bodies: &mut impl Bodies) {
        let Some(wall) = bodies.state().wall(machine.wall) else { return };
        let way = target - wall.position;
        let arrived = way.length() <= ARRIVED * target.length();
        let velocity = if arrived { DVec2::ZERO } else { way * bodies.state().settings().frame_rate };
        self.steer(machine, velocity, bodies);
    }

    fn steer(&self, machine: &Machine, velocity: DVec2, bodies: &mut impl Bodies) {
        let (slide, turn) = self.shove_of(machine);
        let spin = within_spin_limit(machine.spin * self.pace + turn, machine.spin);
        bodies.steer_wall(machine.wall, within_limits(velocity + slide), spin);
    }
}

/// A wall's own spin is never cut.
fn within_spin_limit(spin: f64, own: f64) -> f64 {
    let most = (limits::WALL_SPIN.end() * 0.999).to_radians().max(own.abs());
    spin.clamp(-most, most)
}

/// Moves a chain's origin to its middle, so that it turns about that point. Returns `None` if it is there already.
fn centered(wall: &Wall) -> Option<Wall> {
    let Shape::Chain { points, closed } = &wall.shape else { return None };
    let (middle, is_as_loaded) = (wall.middle(), wall.angle == 0.0);
    let points = points.iter().map(|&point| point + wall.position - middle).collect();
    is_as_loaded.then(|| Wall { shape: Shape::Chain { points, closed: *closed }, position: middle, ..wall.clone() })
}
