//! How much room a scene has for balls, which is where the Radius and Count sliders stop.

use crate::physics::{self, Ball};
use crate::scene::{Action, Scene};
use std::f64::consts::PI;

/// The share of the room that the Radius slider can fill. Balls lock together at about 0.8, and
/// corners, necks and the edges of walls hold fewer.
const FULL: f64 = 0.4;
/// The share that added balls fill before all are made smaller.
const ROOMY: f64 = 0.2;
/// Share of a radius that growing balls may overlap. More, and they wait for room to be made.
const MOST_SQUEEZE: f64 = 0.2;
/// Share of their radius by which they grow at a time: the least and the most.
const LEAST_GROWTH: f64 = 0.005;
const MOST_GROWTH: f64 = 0.04;
/// Simulated seconds for which they wait for that much room.
const PATIENCE: f64 = 2.0;
/// Share of the radius that they grow to at which points start.
const FIRST_SIZE: f64 = 0.02;

/// The area in which a scene's balls can be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    area: f64,
    /// Whether a wall moves within it, which would stall if balls filled it.
    is_stirred: bool,
}

impl Room {
    /// The arena, or else the view, less the pegs and closed shapes in it.
    pub fn of(scene: &Scene) -> Self {
        let arena = scene.arena();
        let mut whole = scene.bounds().size().element_product();
        let mut taken = 0.0;
        let mut is_stirred = false;
        for (number, (form, barrier)) in scene.barriers().enumerate() {
            if Some(number) == arena {
                whole = barrier.wall(form).area();
            } else if barrier.role.is_solid() {
                let wall = barrier.wall(form);
                taken += wall.area();
                is_stirred |= wall.moves() || wall.swing.is_some();
            }
        }
        // Closed shapes that take more than this are rooms themselves, or overlap.
        Self { area: if taken < FULL * whole { whole - taken } else { whole }, is_stirred }
    }

    /// Where the Radius slider stops: the mean radius at which the balls fill the room.
    pub fn largest_radius(self, crowd: BallStats) -> f64 {
        self.radius_to_fill(if self.is_stirred { ROOMY } else { FULL }, crowd)
    }

    /// The mean radius above which the Count slider shrinks the balls.
    pub fn roomy_radius(self, crowd: BallStats) -> f64 {
        self.radius_to_fill(ROOMY, crowd)
    }

    fn radius_to_fill(self, share: f64, crowd: BallStats) -> f64 {
        (share * self.area / (PI * crowd.count as f64 * crowd.variety)).sqrt()
    }
}

/// The Radius slider's work. Balls shrink at once, but grow only as fast as they can be moved apart.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    pub wanted: f64,
    /// The simulated time at which they last grew.
    grew_at: f64,
}

impl Growth {
    pub fn new(wanted: f64, now: f64) -> Self {
        Self { wanted, grew_at: now }
    }

    /// The next change of radius, if there is room for one.
    pub fn next(&mut self, state: &physics::World, now: f64) -> Option<Action> {
        let radius = BallStats::of(state).radius;
        let next = if self.wanted <= radius || state.ball_count() == 0 {
            self.wanted
        } else if radius == 0.0 {
            FIRST_SIZE * self.wanted
        } else {
            let growth = MOST_GROWTH * (1.0 - state.worst_overlap() / MOST_SQUEEZE);
            if growth < LEAST_GROWTH {
                return None;
            }
            (radius * (1.0 + growth)).min(self.wanted)
        };
        self.grew_at = if next == self.wanted { f64::NEG_INFINITY } else { now };
        Some(Action::Radius(next))
    }

    /// Whether they have their size, or have filled the part of the room that they are in.
    pub fn is_over(&self, now: f64) -> bool {
        now > self.grew_at + PATIENCE
    }
}

/// The balls, as the sliders see them.
#[derive(Clone, Copy, Debug, Default)]
pub struct BallStats {
    pub count: usize,
    /// The mean.
    pub radius: f64,
    /// The root mean square, in units a frame.
    pub speed: f64,
    /// Their area, over that of as many balls of the mean radius.
    variety: f64,
}

impl BallStats {
    /// While there are no balls, the radius is that of the sources' balls.
    pub fn of(state: &physics::World) -> Self {
        let stats = Self::of_balls(state.balls(), state.settings().frame_rate);
        let to_come = || Self::of_balls(state.sources().iter().map(|source| source.ball), 1.0).radius;
        Self { radius: if stats.count == 0 { to_come() } else { stats.radius }, ..stats }
    }

    pub fn of_balls(balls: impl Iterator<Item = Ball>, frame_rate: f64) -> Self {
        let mut count = 0;
        let [mut radii, mut areas, mut speeds] = [0.0; 3];
        for ball in balls {
            count += 1;
            radii += ball.radius;
            areas += ball.radius * ball.radius;
            speeds += ball.velocity.length_squared();
        }
        let many = count.max(1) as f64;
        let radius = radii / many;
        let variety = if areas > 0.0 { areas / (many * radius * radius) } else { 1.0 };
        Self { count, radius, speed: (speeds / many).sqrt() / frame_rate, variety }
    }
}
