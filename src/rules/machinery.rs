//! Walls that a scene steers: shuttles that slide to and fro, and paddles.

use super::Bodies;
use crate::physics::limits;
use crate::scene::{Role, Scene};
use bevy::math::DVec2;
use std::sync::Arc;

/// Share of its coordinates within which a paddle has arrived, so that it comes to a true stop.
const ARRIVED: f64 = 1e-12;

#[derive(Clone, Copy)]
struct Mover {
    wall: usize,
    start: DVec2,
    velocity: DVec2,
    spin: f64,
    travel: Option<f64>,
    paddle: bool,
}

#[derive(Clone)]
pub struct Machinery {
    movers: Arc<[Mover]>,
    /// A multiple of the speeds in the file.
    pub pace: f64,
    /// Seconds that the shuttles have run, at their pace in the file.
    clock: f64,
    paddle_target: Option<DVec2>,
    pub(super) has_sensors: bool,
}

impl Machinery {
    pub(super) fn new(scene: &Scene) -> Self {
        let movers = scene.barriers().enumerate().filter_map(|(index, (form, barrier))| {
            let (wall, paddle) = (barrier.wall(form), barrier.role == Role::Paddle);
            let mover = Mover {
                wall: index,
                start: wall.position,
                velocity: wall.velocity,
                spin: wall.spin,
                travel: barrier.travel,
                paddle,
            };
            (wall.moves() || paddle).then_some(mover)
        });
        let has_sensors = scene.barriers().any(|(_, barrier)| barrier.role == Role::Sensor);
        Self { movers: movers.collect(), pace: 1.0, clock: 0.0, paddle_target: None, has_sensors }
    }

    pub(super) fn send_paddles(&mut self, target: DVec2) {
        self.paddle_target = Some(target);
    }

    pub(super) fn set_pace(&mut self, pace: f64, bodies: &mut impl Bodies) {
        self.pace = pace;
        self.movers.iter().for_each(|mover| self.steer(mover, mover.velocity * pace, bodies));
    }

    /// Gives each steered wall the velocity that takes it where it belongs by the frame's end.
    pub(super) fn drive(&mut self, bodies: &mut impl Bodies) {
        let frame_rate = bodies.state().settings().frame_rate;
        self.clock += self.pace / frame_rate;
        for mover in self.movers.iter() {
            let shuttled = mover.travel.map(|travel| {
                let gone = mover.velocity.length() * self.clock % (2.0 * travel);
                mover.start + mover.velocity.normalize_or_zero() * (travel - (gone - travel).abs())
            });
            if let Some(target) = self.paddle_target.filter(|_| mover.paddle).or(shuttled)
                && let Some(wall) = bodies.state().wall(mover.wall)
            {
                let way = target - wall.position;
                let arrived = way.length() <= ARRIVED * target.length();
                self.steer(mover, if arrived { DVec2::ZERO } else { way * frame_rate }, bodies);
            }
        }
    }

    fn steer(&self, mover: &Mover, velocity: DVec2, bodies: &mut impl Bodies) {
        let most = (limits::WALL_SPIN.end() * 0.999).to_radians().max(mover.spin.abs());
        bodies.steer_wall(
            mover.wall,
            super::sliders::within_limits(velocity),
            (mover.spin * self.pace).clamp(-most, most),
        );
    }
}
