//! Walls that a scene steers: shuttles that slide to and fro, paddles and flippers.

use super::bodies::Bodies;
use super::sliders::within_limits;
use crate::physics::{Swing, WallId, limits};
use crate::scene::{Key, Role, Scene};
use bevy::math::DVec2;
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
    /// By [`Key`].
    held: [bool; 2],
    /// A multiple of the speeds in the file.
    pub pace: f64,
    /// Seconds that the shuttles have run, at their pace in the file.
    clock: f64,
    paddle_target: Option<DVec2>,
    pub(super) has_sensors: bool,
}

impl Machinery {
    pub(super) fn new(scene: &Scene) -> Self {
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
            (wall.moves() || paddle).then_some(machine)
        });
        let has_sensors = scene.barriers().any(|(_, barrier)| barrier.role == Role::Sensor);
        let flippers = scene.barriers().enumerate().filter_map(|(index, (_, barrier))| {
            let swing = Swing { angle: barrier.full_swing()?, rate: barrier.spin.abs().to_radians() };
            Some(Flipper { wall: WallId(index), key: barrier.key?, swing })
        });
        Self {
            machines: machines.collect(),
            flippers: flippers.collect(),
            held: [false; 2],
            pace: 1.0,
            clock: 0.0,
            paddle_target: None,
            has_sensors,
        }
    }

    pub(super) fn send_paddles(&mut self, target: DVec2) {
        self.paddle_target = Some(target);
    }

    pub fn has_flippers(&self) -> bool {
        !self.flippers.is_empty()
    }

    pub fn is_held(&self, key: Key) -> bool {
        self.held[key as usize]
    }

    pub(super) fn hold(&mut self, key: Key, is_held: bool, bodies: &mut impl Bodies) {
        self.held[key as usize] = is_held;
        self.swing_flippers(bodies);
    }

    fn swing_flippers(&self, bodies: &mut impl Bodies) {
        for &Flipper { wall, key, swing } in self.flippers.iter() {
            let angle = if self.is_held(key) { swing.angle } else { 0.0 };
            bodies.swing_wall(wall, Swing { angle, rate: self.paced(swing.rate) });
        }
    }

    fn paced(&self, spin: f64) -> f64 {
        let most = (limits::WALL_SPIN.end() * 0.999).to_radians().max(spin.abs());
        (spin * self.pace).clamp(-most, most)
    }

    pub(super) fn set_pace(&mut self, pace: f64, bodies: &mut impl Bodies) {
        self.pace = pace;
        self.swing_flippers(bodies);
        for machine in self.machines.iter() {
            self.steer(machine, machine.velocity * pace, bodies);
        }
    }

    /// Sets the course of each steered wall for the next frame.
    pub(super) fn drive(&mut self, bodies: &mut impl Bodies) {
        let began = self.clock;
        self.clock += self.pace / bodies.state().settings().frame_rate;
        let mut turns_left = MOST_TURNS;
        for machine in self.machines.iter() {
            if let Some(target) = self.paddle_target.filter(|_| machine.paddle) {
                self.send(machine, target, bodies);
            } else if let Some(travel) = machine.travel {
                let trips = [began, self.clock].map(|clock| machine.velocity.length() * clock / travel);
                let turns = trips[1].floor() - trips[0].floor();
                if turns <= turns_left {
                    turns_left -= turns;
                    self.shuttle(machine, trips, bodies);
                } else {
                    let out = 1.0 - (trips[1] % 2.0 - 1.0).abs();
                    self.send(machine, machine.start + machine.velocity.normalize_or_zero() * (travel * out), bodies);
                }
            }
        }
    }

    /// Runs a shuttle from one count of one-way trips to another. It turns back at each whole number.
    fn shuttle(&self, machine: &Machine, [first, last]: [f64; 2], bodies: &mut impl Bodies) {
        let outwards = first % 2.0 < 1.0;
        let mut velocity = machine.velocity * if outwards { self.pace } else { -self.pace };
        self.steer(machine, velocity, bodies);
        for turn in 1..=(last.floor() - first.floor()) as u32 {
            velocity = -velocity;
            let t = (f64::from(turn) - first.fract()) / (last - first);
            bodies.reverse_wall(machine.wall, t, within_limits(velocity));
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
        bodies.steer_wall(machine.wall, within_limits(velocity), self.paced(machine.spin));
    }
}
