//! One shot: the ball that was fired and all that split from it. What each piece does is in [`Shot::judge`].

use super::pieces::{GamePiece, Gates, Goals, Owners};
use super::speed::{GAUGE_RATE, TOP_SPEED, gauge_speed, reaches, whole_speed};
use crate::physics::{BallId, Hit, Obstacle, Ruling, WallId};
use crate::scene::Role;
use bevy::math::DVec2;
use std::f64::consts::TAU;

/// The factor by which a bounce multiplies a ball's speed.
pub const GAIN: f64 = 1.12;
/// A ball stops on this counted bounce.
pub const BOUNCES: u32 = 8;
const SPARK_BOUNCES: u32 = 2;
const KNOCKED_BOUNCES: u8 = 2;
/// The share of its mark that smashing a brick takes from a ball's speed.
const BRICK_COST: f64 = 1.0 / 20.0;
const BOOST: f64 = 1.5;
const REFILL: u32 = 4;
/// Degrees between a splitter's three balls.
const SPLIT_ANGLE: f64 = 20.0;
const TANK_SPARKS: u8 = 12;
const BURST_SPARKS: u8 = 24;
const BURST_SPEED: f64 = 60.0;
/// The most balls in one shot, spent ones included.
const MOST_FLIERS: usize = 500;

const PASS: Ruling = Ruling {
    pass: true,
    break_wall: false,
    speed: None,
    heading: None,
    position: None,
    copies: 0,
    spread: 0.0,
    remove_ball: false,
};
const SMASH: Ruling = Ruling { break_wall: true, ..PASS };
pub const STOP: Ruling = Ruling { pass: false, speed: Some(0.0), ..PASS };

/// A ball of a shot. Times are in simulated seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flier {
    pub is_spark: bool,
    pub bounces_left: u32,
    pub multiplier: u32,
    pub born: f64,
    pub spent: Option<f64>,
    /// When it made the last bounce that the preview shows. A spark is never shown.
    pub hidden: Option<f64>,
    /// As it left its last hit, or as it came to the one that spent it.
    pub speed: f64,
    counted: u32,
    gates: Gates,
    /// The player's pieces that it has touched.
    touched: Owners,
}

impl Flier {
    fn as_spark(self, now: f64) -> Self {
        Self { is_spark: true, bounces_left: SPARK_BOUNCES, hidden: self.hidden.or(Some(now)), ..self }
    }

    fn spend(&mut self, now: f64) {
        self.spent.get_or_insert(now);
        self.hidden.get_or_insert(now);
    }
}

/// A loose ball, during a shot.
#[derive(Clone, Copy, Debug)]
struct Knocked {
    bounces: u8,
    /// The greatest among the balls that have struck it.
    multiplier: u32,
}

/// A brick, target or lock that a shot has broken. Its place among the shot's is its place in the chain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smash {
    pub wall: WallId,
    pub seconds: f64,
    /// Where the ball's centre was.
    pub position: DVec2,
    pub points: u64,
    pub multiplier: u32,
    pub goal: Goals,
    pub is_brick: bool,
    /// Whether it burst the ball.
    pub is_burst: bool,
    /// Whether the preview shows it.
    pub is_foreseen: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Shot {
    /// The ball that was fired. Those that split from it have the ids that follow.
    pub fired: BallId,
    /// The shot's balls, in order of id.
    pub fliers: Vec<Flier>,
    pub smashes: Vec<Smash>,
    /// When the fired ball bounced off kickers.
    pub kicks: Vec<f64>,
    pub peak_speed: f64,

    /// The counted bounces that the preview shows.
    horizon: u32,
    pub gain: f64,
    /// The loose balls, in order of id.
    knocked: Vec<Knocked>,
    /// What the copies of the last ruling start as.
    heir: Flier,
}

impl Shot {
    pub fn new(fired: BallId, speed: f64, gain: f64, horizon: u32, loose_balls: usize, now: f64) -> Self {
        let first = Flier { bounces_left: BOUNCES, multiplier: 1, born: now, speed, ..Flier::default() };
        let knocked = vec![Knocked { bounces: 0, multiplier: 1 }; loose_balls];
        Self { fired, fliers: vec![first], peak_speed: speed, horizon, gain, knocked, ..Self::default() }
    }

    /// Nothing for a loose ball.
    pub fn flier(&self, ball: BallId) -> Option<&Flier> {
        self.fliers.get(ball.0.checked_sub(self.fired.0)?)
    }

    /// When the preview stops showing a ball. It shows a loose ball for as long as the fired one.
    pub fn hidden(&self, ball: BallId) -> Option<f64> {
        self.flier(ball).unwrap_or(&self.fliers[0]).hidden
    }

    /// Whether the fired ball has burst into sparks.
    pub fn has_burst(&self) -> bool {
        self.fliers.first().is_some_and(|fired| fired.is_spark)
    }

    pub fn is_spent(&self) -> bool {
        self.fliers.iter().all(|flier| flier.spent.is_some())
    }

    pub fn broke(&self) -> Goals {
        self.smashes.iter().fold(0, |all, smash| all | smash.goal)
    }

    pub fn points(&self) -> u64 {
        self.smashes.iter().map(|smash| smash.points).sum()
    }

    /// To be called for each copy that a ruling has made.
    pub fn welcome(&mut self) {
        self.fliers.push(self.heir);
    }

    pub fn judge(&mut self, hit: &Hit, piece: GamePiece, now: f64) -> Ruling {
        let Some(&(mut flier)) = self.flier(hit.ball) else { return self.judge_knocked(hit, piece, now) };

        if flier.touched & piece.owner != piece.owner {
            flier.touched |= piece.owner;
            flier.multiplier += 1;
        }
        let ruling = match hit.obstacle {
            Obstacle::Sensor(_) if piece.role == Role::Drain => drain(&mut flier, hit, now),
            Obstacle::Sensor(_) if flier.spent.is_some() => Ruling::default(),
            Obstacle::Sensor(_) => self.cross(&mut flier, hit, piece, now),
            Obstacle::Wall(_) | Obstacle::Ball(_) if flier.spent.is_some() => STOP,
            Obstacle::Wall(_) if smashes(hit, piece) => self.smash(&mut flier, hit, piece, now),
            Obstacle::Wall(_) | Obstacle::Ball(_) => self.bounce(&mut flier, hit, piece, now),
        };
        let number = hit.ball.0 - self.fired.0;
        self.fliers[number] = flier;
        self.peak_speed = self.peak_speed.max(flier.speed);

        let room = MOST_FLIERS.saturating_sub(self.fliers.len());
        Ruling { copies: ruling.copies.min(room.try_into().unwrap_or(u8::MAX)), ..ruling }
    }

    fn bounce(&mut self, flier: &mut Flier, hit: &Hit, piece: GamePiece, now: f64) -> Ruling {
        let speed = gauge_speed(hit.before);
        let is_free = piece.role == Role::Kicker && !reaches(speed, TOP_SPEED);
        if !is_free {
            flier.counted += 1;
            flier.bounces_left -= 1;
        }
        if is_free && hit.ball == self.fired {
            self.kicks.push(now);
        }
        if flier.counted >= self.horizon {
            flier.hidden.get_or_insert(now);
        }
        if flier.bounces_left == 0 {
            flier.speed = speed;
            flier.spend(now);
            return STOP;
        }
        flier.speed = (self.gain * speed.max(gauge_speed(hit.after))).min(TOP_SPEED);
        Ruling { speed: Some(flier.speed * GAUGE_RATE), ..Ruling::default() }
    }

    fn smash(&mut self, flier: &mut Flier, hit: &Hit, piece: GamePiece, now: f64) -> Ruling {
        let speed = gauge_speed(hit.before);
        self.note_smash(hit, piece, flier.multiplier, now);
        flier.speed = speed;
        if !piece.is_brick {
            return SMASH;
        }
        if self.bursts(hit, piece) {
            *flier = Flier { speed: BURST_SPEED, ..flier.as_spark(now) };
            self.heir = Flier { born: now, ..*flier };
            let spread = TAU / f64::from(BURST_SPARKS);
            return Ruling { speed: Some(BURST_SPEED * GAUGE_RATE), copies: BURST_SPARKS - 1, spread, ..SMASH };
        }
        flier.speed -= BRICK_COST * piece.armour;
        Ruling { speed: Some(flier.speed * GAUGE_RATE), ..SMASH }
    }

    /// Whether smashing this piece bursts the ball into sparks.
    fn bursts(&self, hit: &Hit, piece: GamePiece) -> bool {
        let is_whole = self.flier(hit.ball).is_some_and(|flier| !flier.is_spark);
        piece.is_brick && is_whole && reaches(gauge_speed(hit.before), TOP_SPEED)
    }

    /// Gates and tanks.
    fn cross(&mut self, flier: &mut Flier, hit: &Hit, piece: GamePiece, now: f64) -> Ruling {
        if flier.gates & piece.gate != 0 {
            return PASS;
        }
        flier.gates |= piece.gate;
        flier.speed = gauge_speed(hit.before);
        self.heir = Flier { born: now, ..*flier };
        match piece.role {
            Role::Splitter => return Ruling { copies: 2, spread: SPLIT_ANGLE.to_radians(), ..PASS },
            Role::Tank => {
                self.heir = self.heir.as_spark(now);
                return Ruling { copies: TANK_SPARKS, spread: TAU / f64::from(TANK_SPARKS + 1), ..SMASH };
            }
            Role::Booster => {
                flier.speed = (BOOST * flier.speed).min(TOP_SPEED);
                return Ruling { speed: Some(flier.speed * GAUGE_RATE), ..PASS };
            }
            Role::Multiplier => flier.multiplier += 1,
            Role::Refill => flier.bounces_left += REFILL,
            Role::Wall | Role::Sensor | Role::Drain | Role::Paddle | Role::Kicker | Role::Target | Role::Lock => {}
        }
        PASS
    }

    /// A loose ball pays nothing for what it breaks, and gates and tanks ignore it.
    fn judge_knocked(&mut self, hit: &Hit, piece: GamePiece, now: f64) -> Ruling {
        let Some(&(mut knocked)) = self.knocked.get(hit.ball.0) else { return Ruling::default() };
        match hit.obstacle {
            Obstacle::Sensor(_) => return Ruling::default(),
            Obstacle::Wall(_) if piece.role == Role::Lock || smashes(hit, piece) => {
                self.note_smash(hit, piece, knocked.multiplier, now);
                return SMASH;
            }
            Obstacle::Wall(_) => knocked.bounces = knocked.bounces.saturating_add(1),
            Obstacle::Ball(striker) => {
                let multiplier = self.flier(striker).map_or(1, |flier| flier.multiplier);
                knocked.multiplier = knocked.multiplier.max(multiplier);
            }
        }
        self.knocked[hit.ball.0] = knocked;
        if knocked.bounces >= KNOCKED_BOUNCES { STOP } else { Ruling::default() }
    }

    fn note_smash(&mut self, hit: &Hit, piece: GamePiece, multiplier: u32, seconds: f64) {
        let Some(wall) = hit.obstacle.wall() else { return };
        let place = self.smashes.len() as u64 + 1;
        let speed = whole_speed(gauge_speed(hit.before).min(TOP_SPEED));
        self.smashes.push(Smash {
            wall,
            seconds,
            position: hit.position,
            points: u64::from(speed) * place * u64::from(multiplier),
            multiplier,
            goal: piece.goal,
            is_brick: piece.is_brick,
            is_burst: self.bursts(hit, piece),
            is_foreseen: self.hidden(hit.ball).is_none(),
        });
    }
}

fn smashes(hit: &Hit, piece: GamePiece) -> bool {
    let speed = gauge_speed(hit.before);
    piece.role == Role::Target && if piece.is_brick { reaches(speed, piece.armour) } else { speed >= piece.armour }
}

fn drain(flier: &mut Flier, hit: &Hit, now: f64) -> Ruling {
    if flier.spent.is_none() {
        flier.speed = gauge_speed(hit.before);
    }
    flier.spend(now);
    Ruling::default()
}
