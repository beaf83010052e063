//! The game: fire one ball, and every bounce is faster. What each piece does is in [`Game::judge`].

use super::bodies::Bodies;
use crate::physics::geometry::direction;
use crate::physics::{Ball, BallId, Hit, Obstacle, Ruling};
use crate::scene::{Role, Scene};
use bevy::math::DVec2;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Degrees that the launcher can point.
pub const AIM: RangeInclusive<f64> = 10.0..=170.0;
pub const BALL_RADIUS: f64 = 6.0;
/// On the gauge, which reads in units per sixtieth of a second.
pub const START_SPEED: f64 = 12.0;
pub const TOP_SPEED: f64 = 300.0;
const GAUGE_RATE: f64 = 60.0;
const GAIN: f64 = 1.12;
/// A shot ends on this counted bounce.
pub const BOUNCES: u32 = 8;
/// A knocked ball stops on this bounce.
const KNOCKED_BOUNCES: u8 = 2;
/// Seconds after which a shot ends whatever it is doing, as one that never bounces again must.
const LONGEST_SHOT: f64 = 8.0;
/// Seconds that knocked balls roll on after the shot is spent.
const ROLL_ON: f64 = 1.0;
/// Counted bounces that the preview shows, and what each miss in a row adds.
const PREVIEW: u32 = 3;
const PREVIEW_PER_MISS: u32 = 2;

pub fn gauge_speed(velocity: DVec2) -> f64 {
    velocity.length() / GAUGE_RATE
}

/// One for clearing a level, two at par, three under it.
pub fn stars(shots: u32, par: u32) -> u8 {
    1 + u8::from(shots <= par) + u8::from(shots < par || shots == 1)
}

/// A bit for each target or lock, in wall order.
pub type Goals = u128;

#[derive(Clone, Copy)]
pub(super) struct GamePiece {
    pub role: Role,
    pub armour: f64,
    /// Its bit, or 0 if it is not a goal.
    pub goal: Goals,
}

/// A shot in the air.
#[derive(Clone, Debug, Default)]
pub struct ShotInFlight {
    pub counted: u32,
    pub kicks: u32,
    pub broke: Goals,
    pub seconds: f64,
    /// When the ball made its last bounce, in `seconds`.
    pub spent: Option<f64>,
    /// For each loose ball, its bounces so far.
    knocked: Vec<u8>,
}

#[derive(Clone)]
pub struct Game {
    /// By wall number.
    pub(super) pieces: Arc<[GamePiece]>,
    /// The loose balls, where they return after each shot.
    loose: Arc<[Ball]>,
    pub launcher: DVec2,
    pub standing: Goals,
    pub shots: u32,
    /// Shots in a row that broke nothing.
    pub(super) misses: u32,
    pub flight: Option<ShotInFlight>,
}

impl Game {
    pub(super) fn new(scene: &Scene) -> Option<Self> {
        let launcher = scene.level.as_ref()?.launcher.0;
        let mut standing: Goals = 0;
        let pieces = scene.barriers().map(|(_, barrier)| {
            let goal = if barrier.role.is_goal() { standing.wrapping_add(1) } else { 0 };
            standing |= goal;
            GamePiece { role: barrier.role, armour: barrier.armour, goal }
        });
        let pieces = pieces.collect();
        let loose = scene.all_balls().map(|ball| Ball { refereed: true, ..ball }).collect();
        Some(Self { pieces, loose, launcher, standing, shots: 0, misses: 0, flight: None })
    }

    pub fn targets_left(&self) -> usize {
        self.standing.count_ones() as usize
    }

    /// The ball number that a shot has.
    pub fn shot(&self) -> BallId {
        BallId(self.loose.len())
    }

    /// The counted bounces that the aim line shows.
    pub fn preview_bounces(&self) -> u32 {
        (PREVIEW + PREVIEW_PER_MISS * self.misses.min(BOUNCES)).min(BOUNCES)
    }

    pub(super) fn fire(&mut self, degrees: f64, bodies: &mut impl Bodies) {
        if self.flight.is_none() && bodies.state().ball_count() == self.loose.len() {
            let velocity = direction(degrees.clamp(*AIM.start(), *AIM.end()).to_radians()) * (START_SPEED * GAUGE_RATE);
            bodies.add_balls(vec![Ball { refereed: true, ..Ball::new(self.launcher, velocity, BALL_RADIUS) }]);
            self.shots += 1;
            self.flight = Some(ShotInFlight { knocked: vec![0; self.loose.len()], ..ShotInFlight::default() });
        }
    }

    /// A ball is a plain wall to the rules. So is a wall that is not the level's, even with a broken goal's number.
    fn piece(&self, obstacle: Obstacle) -> GamePiece {
        let own = obstacle.wall().and_then(|wall| self.pieces.get(wall.0));
        let standing = own.filter(|piece| piece.goal & !self.standing == 0);
        standing.copied().unwrap_or(GamePiece { role: Role::Wall, armour: 0.0, goal: 0 })
    }

    pub(super) fn judge(&mut self, hit: &Hit) -> Ruling {
        let stop = Ruling { speed: Some(0.0), ..Ruling::default() };
        let is_shot = hit.ball == self.shot();
        let piece = self.piece(hit.obstacle);
        if let Obstacle::Sensor(_) = hit.obstacle {
            if piece.role == Role::Drain
                && let Some(flight) = self.flight.as_mut().filter(|_| is_shot)
            {
                flight.spent.get_or_insert(flight.seconds);
            }
            // A level's balls keep their numbers, so none is removed.
            return if piece.role == Role::Drain { Ruling { pass: true, ..stop } } else { Ruling::default() };
        }
        let Some(flight) = &mut self.flight else { return Ruling::default() };
        if is_shot && flight.spent.is_some() {
            return stop;
        }
        let speed = gauge_speed(hit.before);
        let breaks = match piece.role {
            Role::Target => speed >= piece.armour,
            Role::Lock => !is_shot,
            Role::Wall | Role::Sensor | Role::Drain | Role::Paddle | Role::Kicker => false,
        };
        if breaks {
            self.standing &= !piece.goal;
            flight.broke |= piece.goal;
            return Ruling { pass: true, break_wall: true, ..Ruling::default() };
        }
        if !is_shot {
            let Some(bounces) = flight.knocked.get_mut(hit.ball.0) else { return Ruling::default() };
            *bounces = bounces.saturating_add(u8::from(matches!(hit.obstacle, Obstacle::Wall(_))));
            return if *bounces >= KNOCKED_BOUNCES { stop } else { Ruling::default() };
        }
        // Rounding must not leave a ball just under the top speed, with free bounces for ever.
        if piece.role == Role::Kicker && speed < TOP_SPEED * (1.0 - 1e-9) {
            flight.kicks += 1;
        } else {
            flight.counted += 1;
        }
        if flight.counted >= BOUNCES {
            flight.spent = Some(flight.seconds);
            return stop;
        }
        let faster = GAIN * speed.max(gauge_speed(hit.after));
        Ruling { speed: Some(faster.min(TOP_SPEED) * GAUGE_RATE), ..Ruling::default() }
    }

    /// Ends the shot if it is over, and returns whether it did.
    pub(super) fn after_frame(&mut self, seconds: f64, bodies: &mut impl Bodies) -> bool {
        let Some(flight) = &mut self.flight else { return false };
        flight.seconds += seconds;
        let rolling = || bodies.state().balls().take(self.loose.len()).any(|ball| ball.velocity != DVec2::ZERO);
        let spent = flight.spent.is_some_and(|since| flight.seconds >= since + ROLL_ON || !rolling());
        if !spent && flight.seconds < LONGEST_SHOT {
            return false;
        }
        self.misses = if flight.broke == 0 { self.misses + 1 } else { 0 };
        self.flight = None;
        for (number, &ball) in self.loose.iter().enumerate() {
            bodies.set_ball(BallId(number), ball);
        }
        bodies.keep_balls(self.loose.len());
        true
    }
}
