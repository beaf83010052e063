//! Walls that a scene steers: shuttles that slide to and fro, and paddles.

use super::bodies::Bodies;
use super::sliders::within_limits;
use crate::physics::{WallId, limits};
use crate::scene::{Role, Scene};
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

#[derive(Clone)]
pub struct Machinery {
    machines: Arc<[Machine]>,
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
        Self { machines: machines.collect(), pace: 1.0, clock: 0.0, paddle_target: None, has_sensors }
    }

    pub(super) fn send_paddles(&mut self, target: DVec2) {
        self.paddle_target = Some(target);
    }

    pub(super) fn set_pace(&mut self, pace: f64, bodies: &mut impl Bodies) {
        self.pace = pace;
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
        let most = (limits::WALL_SPIN.end() * 0.999).to_radians().max(machine.spin.abs());
        bodies.steer_wall(machine.wall, within_limits(velocity), (machine.spin * self.pace).clamp(-most, most));
    }
}
