//! A lone ball that rolls or slides on one collider. It is integrated directly, and needs neither hits nor the contact
//! solver.
//!
//! Such a ball has one degree of freedom, which is its distance along a [`Track`]. A [`Roll`] is one stretch of that
//! motion, which one Runge–Kutta step covers. The sweep treats a roll as the ball's path, and finds hits on it as on
//! any other path.
//!
//! A roll ends at the exact instant when the collider ends, the ball lifts off, slipping starts or stops, or resistance
//! stops the ball. It also ends once the track has turned by [`ROLL_TURN`], to keep the step accurate.

mod resistance;
mod track;

pub(super) use track::{Track, TrackPoint};

use super::model::Ball;
use super::state::{Collider, Field, Forces, Interval, Kinematics, braked};
use super::tolerance::{ELASTIC_TOUCHING, ROLL_NOISE, ROLL_TURN, ROUNDING, hop_speed};
use bevy::math::{DVec2, DVec3};
use resistance::{Resistance, way_of};

/// Halvings that find the end of a roll to the last bit of its length.
const HALVINGS: u32 = 52;

/// What friction does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Traction {
    /// The rim keeps pace with the wall. A point, which has none, stands still on it.
    NoSlip,
    /// The ball slips forwards (1) or backwards (-1), or there is no friction (0).
    Slipping(f64),
}

/// How far a ball has gone along its track, how fast it goes, and how fast its spin moves its rim.
#[derive(Clone, Copy, Debug)]
struct RollState {
    distance: f64,
    speed: f64,
    rim: f64,
}

impl From<DVec3> for RollState {
    fn from(state: DVec3) -> Self {
        Self { distance: state.x, speed: state.y, rim: state.z }
    }
}

impl From<RollState> for DVec3 {
    fn from(progress: RollState) -> Self {
        Self::new(progress.distance, progress.speed, progress.rim)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Roll {
    pub track: Track,
    /// Seconds into the interval at which it ends.
    pub end: f64,
    /// The most by which the ball's acceleration changes before the roll ends.
    pub pull_change: f64,
    /// The evaluations that planning it took.
    pub work: u64,
    forces: Forces,
    friction: f64,
    radius: f64,
    traction: Traction,
    resistance: Option<Resistance>,
    first: RollState,
    /// How quickly the motion changes, in radians a second: see [`Self::find_pace`].
    pace: f64,
    /// The speed of slip that is only rounding error.
    noise: f64,
    /// The terms in `t²` and `t³` of the distance, which the sweep follows.
    cubic: [f64; 2],
}

impl Roll {
    /// The roll of a ball from `time` on, if it lies on the collider and is pressed against it.
    pub fn begin(
        collider: &Collider,
        ball: &Ball,
        time: f64,
        interval: &Interval,
        field: Field,
        friction: f64,
    ) -> Option<Self> {
        let track = Track::under(collider, ball.position, ball.radius, time)?;
        let here = track.here();
        let speed = here.speed(ball.velocity);
        // On a still wall, braking lies along the track. On a moving one it is a steady pull, for a while.
        let is_braked_aslant = field.braking > 0.0 && collider.moves();
        let (forces, longest) = if is_braked_aslant {
            field.on_moving_wall(ball.velocity, here.normal, interval.period)
        } else {
            (field.forces, f64::INFINITY)
        };
        let load = here.load(speed, &forces);
        let pull = here.pull(speed, &forces).abs();
        let noise =
            ROLL_NOISE * (speed.abs() + here.velocity.length() + (load + pull + field.braking) * interval.period);
        let parting = (ball.velocity - here.velocity).dot(here.normal).abs();
        let pressed = load > ROLL_NOISE * (pull + here.acceleration.length());
        // A wall that slides far enough would lose a point in the rounding of its travel.
        let is_clear =
            collider.reach(ball.radius) + track.gap > collider.rounding(DVec2::ZERO, DVec2::ZERO, interval.seconds);
        if !pressed || !is_clear || parting > noise + hop_speed(load, ELASTIC_TOUCHING * collider.size(ball.radius)) {
            return None;
        }
        let mut roll = Self {
            track,
            end: time,
            pull_change: 0.0,
            work: 1,
            forces,
            friction,
            radius: ball.radius,
            traction: Traction::Slipping(0.0),
            resistance: None,
            first: RollState { distance: 0.0, speed, rim: ball.spin * ball.radius },
            pace: 0.0,
            noise,
            cubic: [0.0; 2],
        };
        if field.braking > 0.0 || interval.settings.rolling > 0.0 {
            roll.find_resistance(
                field.braking,
                if is_braked_aslant { 0.0 } else { field.braking },
                interval.settings.rolling,
            );
        }
        if roll.friction > 0.0 {
            roll.find_traction(&here);
        }
        roll.find_end(&here, interval.seconds.min(time + longest));
        Some(roll)
    }

    /// The ball, this long after the start. It is always exactly on the track.
    #[inline(never)]
    pub fn after(&self, elapsed: f64) -> Kinematics {
        let ([square, cube], first) = (self.cubic, self.first.speed);
        let distance = elapsed * (first + elapsed * (square + elapsed * cube));
        let speed = first + elapsed * (2.0 * square + elapsed * 3.0 * cube);
        self.track.on_track(distance, elapsed).kinematics(speed, 2.0 * square + elapsed * 6.0 * cube)
    }

    /// How far along the track the ball is at `time`.
    pub fn distance(&self, time: f64) -> f64 {
        self.progress(time - self.track.start).distance
    }

    /// The position, velocity and rim speed with which the ball goes on from `time`.
    pub fn leave(&self, time: f64) -> (DVec2, DVec2, f64) {
        let elapsed = time - self.track.start;
        let progress = self.progress(elapsed);
        let on_track = self.track.on_track(progress.distance, elapsed);
        let mut position = self.after(elapsed).position;
        if self.pace * elapsed > ROLL_TURN / 4.0 {
            // Over the many rolls of a fast lap, rounding would add up to more than a point's skin.
            let rounding = ROUNDING * position.abs().max_element();
            position -= on_track.normal * self.track.gap.clamp(-rounding, rounding);
        }
        (position, on_track.velocity_at(progress.speed), progress.rim)
    }

    fn find_resistance(&mut self, rim_braking: f64, braking: f64, rolling: f64) {
        if self.first.speed.abs() <= self.noise {
            self.first.speed = 0.0;
        }
        if self.turning(self.first).abs() <= self.noise {
            self.first.rim = self.track.drive.spin * self.radius;
        }
        let way = way_of(self.first.speed);
        let is_rolling = self.friction > 0.0 && self.slip(self.first).abs() <= self.noise;
        let rim_way = if is_rolling { way } else { way_of(self.turning(self.first)) };
        self.resistance = Some(Resistance { braking, rim_braking, rolling, way, rim_way });
    }

    fn find_traction(&mut self, here: &TrackPoint) {
        let slip = self.slip(self.first);
        if slip.abs() > self.noise {
            self.traction = Traction::Slipping(slip.signum());
            return;
        }
        if self.radius > 0.0 {
            self.first.rim += slip;
        } else {
            self.first.speed = 0.0;
        }
        let needed = self.rolling_friction(here, self.first);
        let grips = needed.abs() <= self.friction * here.load(self.first.speed, &self.forces);
        self.traction = if grips { Traction::NoSlip } else { Traction::Slipping(-needed.signum()) };
    }

    fn find_end(&mut self, here: &TrackPoint, latest: f64) {
        let start = self.track.start;
        self.pace = self.find_pace(here);
        let mut seconds = (ROLL_TURN / self.pace).min(latest - start);
        if !self.lasts(seconds) {
            let mut lasting = 0.0;
            for _ in 0..HALVINGS {
                let middle = (lasting + seconds) / 2.0;
                if self.lasts(middle) { lasting = middle } else { seconds = middle }
            }
            self.work += u64::from(HALVINGS);
        }
        // Rounding must not leave the end before the change that ends it.
        self.end = (start + seconds).next_up().min(latest);
        self.fit(self.end - start);
    }

    /// Radians a second by which the track turns under the ball, or the like of it for drag and for
    /// a swing from rest.
    fn find_pace(&self, here: &TrackPoint) -> f64 {
        let (speed, curvature) = (self.first.speed, self.track.curvature);
        let turning = (curvature * speed).abs() + self.track.drive.spin.abs();
        let swinging =
            (curvature.abs() * (self.forces.acceleration(here.velocity) - here.acceleration).length()).sqrt();
        let braking = if self.traction == Traction::NoSlip { 1.0 } else { 1.0 + 2.0 * self.friction };
        let rolling = self.resistance.map_or(0.0, |resistance| 2.0 * resistance.rolling);
        (turning + swinging) * (braking + rolling) + self.forces.drag
    }

    /// Whether the ball still rolls in the same way after this long.
    fn lasts(&self, elapsed: f64) -> bool {
        let progress = self.progress(elapsed);
        let on_track = self.track.on_track(progress.distance, elapsed);
        let load = on_track.load(progress.speed, &self.forces);
        let same_traction = match self.traction {
            Traction::NoSlip => {
                self.rolling_friction(&on_track, progress).abs() <= self.friction * load * (1.0 + ROLL_NOISE)
            }
            Traction::Slipping(way) => way * self.slip(progress) >= -self.noise / 4.0,
        };
        let same_way = self.resistance.is_none_or(|Resistance { way, rim_way, .. }| {
            let is_slipping = self.traction != Traction::NoSlip;
            way * progress.speed >= 0.0 && !(is_slipping && rim_way * self.turning(progress) < -self.noise / 4.0)
        });
        self.track.holds(progress.distance) && load > 0.0 && same_traction && same_way
    }

    /// Fits the cubic to the distance and speed at both ends.
    fn fit(&mut self, seconds: f64) {
        let first = self.first;
        let last = self.progress(seconds);
        if seconds > 0.0 {
            let mean = last.distance / seconds;
            let square = (3.0 * mean - 2.0 * first.speed - last.speed) / seconds;
            let cube = (first.speed + last.speed - 2.0 * mean) / (seconds * seconds);
            self.cubic = [square, cube];
        }
        let [before, after] = [0.0, seconds].map(|elapsed| self.after(elapsed).acceleration);
        let turned = (self.track.curvature * last.distance).abs() + self.track.drive.spin.abs() * seconds;
        self.pull_change = before.distance(after) + turned * (before.length() + after.length());
    }

    /// One step of the classical Runge–Kutta method, which is exact on a straight, still wall.
    fn progress(&self, elapsed: f64) -> RollState {
        let first = DVec3::from(self.first);
        let half = elapsed / 2.0;
        let one = self.rates(self.first, 0.0);
        let two = self.rates((first + one * half).into(), half);
        let three = self.rates((first + two * half).into(), half);
        let four = self.rates((first + three * elapsed).into(), elapsed);
        (first + (one + (two + three) * 2.0 + four) * (elapsed / 6.0)).into()
    }

    /// The equations of motion: how fast each part of a [`RollState`] changes.
    fn rates(&self, progress: RollState, elapsed: f64) -> DVec3 {
        let on_track = self.track.on_track(progress.distance, elapsed);
        let friction = match self.traction {
            Traction::NoSlip => self.rolling_friction(&on_track, progress),
            Traction::Slipping(way) => -way * self.friction * on_track.load(progress.speed, &self.forces),
        };
        let speed = on_track.pull(progress.speed, &self.forces) + friction;
        // A disc's rim takes twice the change that its centre does.
        let rim = if self.radius > 0.0 { -2.0 * friction - self.forces.drag * progress.rim } else { 0.0 };
        let Some(resistance) = &self.resistance else { return DVec3::new(progress.speed, speed, rim) };
        let load = on_track.load(progress.speed, &self.forces);
        let [speed, rim] = match self.traction {
            Traction::NoSlip if self.radius > 0.0 => {
                let pull = on_track.pull(progress.speed, &self.forces);
                [resistance.rolling(pull, self.forces.drag * progress.rim, load).0; 2]
            }
            Traction::NoSlip => [0.0; 2],
            Traction::Slipping(_) => resistance.slipping(speed, rim, load),
        };
        DVec3::new(progress.speed, speed, rim)
    }

    /// The friction that keeps the slip at zero.
    fn rolling_friction(&self, on_track: &TrackPoint, progress: RollState) -> f64 {
        let pull = on_track.pull(progress.speed, &self.forces);
        let rim_drag = self.forces.drag * progress.rim;
        match (&self.resistance, self.radius > 0.0) {
            (None, true) => -(pull + rim_drag) / 3.0,
            (None, false) => -pull,
            (Some(resistance), true) => {
                resistance.rolling(pull, rim_drag, on_track.load(progress.speed, &self.forces)).1
            }
            (Some(resistance), false) => -braked(pull, resistance.braking),
        }
    }

    /// How fast its spin moves its rim, beyond what the wall's own turning would.
    fn turning(&self, progress: RollState) -> f64 {
        progress.rim - self.track.drive.spin * self.radius
    }

    /// How fast the ball's surface moves over the wall's.
    fn slip(&self, progress: RollState) -> f64 {
        progress.speed - progress.rim + self.track.drive.spin * self.radius
    }
}
