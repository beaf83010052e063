//! A level in play: how it stands between shots, and the shot that is in the air.

use super::machines::Machines;
use super::pieces::{GamePiece, Goals, Owners, pieces_of};
use super::shot::{BOUNCES, GAIN, STOP, Shot};
use super::speed::{GAUGE_RATE, START_SPEED, TOP_SPEED, gauge_speed, whole_speed};
use crate::physics::geometry::direction;
use crate::physics::{self, Ball, BallId, Hit, Layers, Obstacle, Ruling};
use crate::rules::bodies::Bodies;
use crate::scene::{Role, Scene};
use bevy::math::DVec2;
use fixedbitset::FixedBitSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Degrees that the launcher can point.
pub const AIM: RangeInclusive<f64> = 10.0..=170.0;
pub const BALL_RADIUS: f64 = 6.0;
/// The balls of a shot meet everything but each other.
const SHOT_LAYERS: Layers = Layers { member: 2, meets: !2 };
/// Seconds after which a shot ends whatever it is doing, as one that never bounces again must.
const LONGEST_SHOT: f64 = 8.0;
/// Seconds that knocked balls roll on after the shot is spent.
const ROLL_ON: f64 = 1.0;
/// Counted bounces that the preview shows: without carried speed and with it, and what each miss in a row adds.
const PREVIEW: u32 = 3;
const CARRYING_PREVIEW: u32 = 5;
const PREVIEW_PER_MISS: u32 = 2;

/// The degrees within [`AIM`] that point a launcher most nearly at `target`.
pub fn aim_at(launcher: DVec2, target: DVec2) -> f64 {
    let arm = target - launcher;
    arm.y.max(0.0).atan2(arm.x).to_degrees().clamp(*AIM.start(), *AIM.end())
}

/// An aim as the launcher takes it: in whole tenths of a degree, so that a shot can be named and repeated.
pub fn nearest_aim(degrees: f64) -> f64 {
    (10.0 * degrees).round().clamp(10.0 * AIM.start(), 10.0 * AIM.end()) / 10.0
}

/// All that the next shot depends on, apart from the moving walls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    /// The numbers of the walls that have been broken.
    pub broken: FixedBitSet,
    /// At which the next shot starts.
    pub speed: u32,
    /// The counted bounces that its preview shows.
    pub horizon: u32,
}

/// The clock of a shot in the air, in seconds since it was fired.
#[derive(Clone, Copy, Debug, Default)]
pub struct Airtime {
    pub seconds: f64,
    /// The start of the frame in which its last ball stopped.
    spent: Option<f64>,
}

#[derive(Clone)]
pub struct Game {
    /// What each wall does in the game, by wall number.
    pub pieces: Arc<[GamePiece]>,
    /// The loose balls, where they return after each shot.
    loose: Arc<[Ball]>,
    /// For each of those, the bit of the player's piece that it is part of.
    loose_owners: Arc<[Owners]>,
    machines: Arc<Machines>,
    pub launcher: DVec2,
    pub carries: bool,
    /// The least speed at which a shot starts, and the factor by which a bounce multiplies it.
    pub launch_speed: f64,
    pub gain: f64,
    pub situation: Situation,
    pub standing: Goals,
    pub shots: u32,
    /// The score of the shots that are over.
    banked: u64,
    pub peak_speed: f64,
    /// The shot that is in the air, or else the last shot.
    pub shot: Option<Shot>,
    pub flight: Option<Airtime>,
}

impl Game {
    /// `state` is the scene at its start.
    pub fn new(scene: &Scene, state: &physics::World) -> Option<Self> {
        let level = scene.level.as_ref()?;
        let pieces = pieces_of(scene);
        let broken = FixedBitSet::with_capacity(pieces.len());
        Some(Self {
            standing: pieces.iter().fold(0, |all, piece| all | piece.goal),
            pieces: pieces.into(),
            loose: scene.all_balls().map(|ball| Ball { refereed: true, ..ball }).collect(),
            loose_owners: Arc::default(),
            machines: Arc::new(Machines::of(state)),
            launcher: level.launcher.0,
            carries: level.carry,
            launch_speed: START_SPEED,
            gain: GAIN,
            situation: Situation { broken, speed: whole_speed(START_SPEED), horizon: least_horizon(level.carry) },
            shots: 0,
            banked: 0,
            peak_speed: START_SPEED,
            shot: None,
            flight: None,
        })
    }

    /// Says which of the player's pieces each wall and each loose ball is part of. Each of those pieces adds one to the
    /// multiplier of a ball that touches it.
    pub(crate) fn set_owners(&mut self, of_walls: &[Owners], of_balls: &[Owners]) {
        for (piece, &owner) in Arc::make_mut(&mut self.pieces).iter_mut().zip(of_walls) {
            piece.owner = owner;
        }
        self.loose_owners = of_balls.into();
    }

    pub fn targets_left(&self) -> usize {
        self.standing.count_ones() as usize
    }

    /// With those that the last shot smashes after this simulated time.
    pub fn targets_left_at(&self, seconds: f64) -> usize {
        let smashes = self.shot.iter().flat_map(|shot| &shot.smashes);
        self.targets_left() + smashes.filter(|smash| smash.goal != 0 && smash.seconds > seconds).count()
    }

    /// Whether nothing at all is left to smash.
    pub fn is_bare(&self) -> bool {
        let mut pieces = self.pieces.iter().enumerate();
        pieces.all(|(wall, piece)| !piece.role.is_goal() || self.situation.broken.contains(wall))
    }

    /// The numbers of the bricks that still stand.
    pub fn bricks_left(&self) -> impl Iterator<Item = usize> {
        self.situation.broken.zeroes().filter(|&wall| self.pieces[wall].is_brick)
    }

    /// Whether a ball is one of the level's own, which a shot may knock. Those have the first ids.
    pub fn is_loose(&self, ball: BallId) -> bool {
        ball.0 < self.loose.len()
    }

    /// With what has been smashed up to this simulated time.
    pub fn score_at(&self, seconds: f64) -> u64 {
        let smashes = self.shot.iter().flat_map(|shot| &shot.smashes);
        self.banked + smashes.filter(|smash| smash.seconds <= seconds).map(|smash| smash.points).sum::<u64>()
    }

    pub fn score(&self) -> u64 {
        self.score_at(f64::INFINITY)
    }

    /// Speed that a shot has earned is kept.
    pub fn set_launch_speed(&mut self, speed: f64) {
        let earned = if self.situation.speed > whole_speed(self.launch_speed) { self.situation.speed } else { 0 };
        self.launch_speed = speed;
        self.situation.speed = self.carried(earned.into());
    }

    pub fn set_gain(&mut self, gain: f64) {
        self.gain = gain;
        if let Some(shot) = &mut self.shot {
            shot.gain = gain;
        }
    }

    pub fn fire(&mut self, degrees: f64, now: f64, bodies: &mut impl Bodies) {
        if self.flight.is_some() || bodies.state().ball_count() != self.loose.len() {
            return;
        }
        let speed = f64::from(self.situation.speed);
        let velocity = direction(degrees.clamp(*AIM.start(), *AIM.end()).to_radians()) * (speed * GAUGE_RATE);
        let ball = Ball { refereed: true, layers: SHOT_LAYERS, ..Ball::new(self.launcher, velocity, BALL_RADIUS) };
        let id = bodies.state().next_ball_id();
        bodies.add_balls(vec![ball]);
        self.shots += 1;
        self.banked = self.score();
        self.shot = Some(Shot::new(id, speed, self.gain, self.situation.horizon, self.loose.len(), now));
        self.flight = Some(Airtime::default());
    }

    /// A ball is a plain wall to the rules. So is a wall that is not the level's, even with a broken one's number.
    pub fn piece(&self, obstacle: Obstacle) -> GamePiece {
        if let Obstacle::Ball(BallId(ball)) = obstacle {
            return GamePiece { owner: self.loose_owners.get(ball).copied().unwrap_or(0), ..GamePiece::default() };
        }
        let standing = obstacle.wall().filter(|wall| !self.situation.broken.contains(wall.0));
        standing.and_then(|wall| self.pieces.get(wall.0)).copied().unwrap_or_default()
    }

    pub fn judge(&mut self, hit: &Hit, now: f64) -> Ruling {
        let piece = self.piece(hit.obstacle);
        let mut ruling = Ruling::default();
        if let Some(shot) = self.shot.as_mut().filter(|_| self.flight.is_some()) {
            ruling = shot.judge(hit, piece, now);
            self.peak_speed = self.peak_speed.max(shot.peak_speed);
        }
        if let Some(wall) = hit.obstacle.wall().filter(|_| ruling.break_wall) {
            self.situation.broken.insert(wall.0);
            self.standing &= !piece.goal;
        }
        // A level's loose balls return after each shot, so a drain stops one and does not remove it.
        if piece.role == Role::Drain { Ruling { pass: true, ..STOP } } else { ruling }
    }

    /// Ends the shot if it is over. Returns whether it edited anything.
    pub fn after_frame(&mut self, seconds: f64, bodies: &mut impl Bodies) -> bool {
        let (Some(flight), Some(shot)) = (&mut self.flight, &self.shot) else { return self.machines.put_back(bodies) };
        if shot.is_spent() {
            flight.spent.get_or_insert(flight.seconds);
        }
        flight.seconds += seconds;
        let rolling = || bodies.state().balls().take(self.loose.len()).any(|ball| ball.velocity != DVec2::ZERO);
        let is_over = flight.spent.is_some_and(|since| flight.seconds >= since + ROLL_ON || !rolling());
        if !is_over && flight.seconds < LONGEST_SHOT {
            return false;
        }
        let fired = shot.fliers[0];
        let still_flying = bodies.state().get_ball(shot.fired).filter(|_| fired.spent.is_none());
        let last_speed = still_flying.map_or(fired.speed, |ball| gauge_speed(ball.velocity));
        self.situation.speed = self.carried(if shot.has_burst() { 0.0 } else { last_speed });
        self.situation.horizon = self.horizon_after(self.situation.horizon, shot.smashes.is_empty());
        self.flight = None;
        for (number, &ball) in self.loose.iter().enumerate() {
            bodies.set_ball(BallId(number), ball);
        }
        bodies.keep_balls(self.loose.len());
        self.machines.put_back(bodies);
        true
    }

    /// The speed that follows a shot whose ball ended at this one.
    pub fn carried(&self, speed: f64) -> u32 {
        whole_speed(if self.carries { speed.clamp(self.launch_speed, TOP_SPEED) } else { self.launch_speed })
    }

    pub fn horizon_after(&self, horizon: u32, has_missed: bool) -> u32 {
        if has_missed { (horizon + PREVIEW_PER_MISS).min(BOUNCES) } else { least_horizon(self.carries) }
    }
}

fn least_horizon(carries: bool) -> u32 {
    if carries { CARRYING_PREVIEW } else { PREVIEW }
}
