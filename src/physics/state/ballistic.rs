//! Free flight under gravity and drag, in closed form.

use bevy::math::DVec2;

/// Below this `drag × seconds` the closed forms cancel, and their series is exact to the last bit.
const WEAK_DRAG: f64 = 0.01;
/// The series of `(x - 1 + exp(-x)) / x²`, highest power first.
const FALL_SERIES: [f64; 7] = [1.0 / 40320.0, -1.0 / 5040.0, 1.0 / 720.0, -1.0 / 120.0, 1.0 / 24.0, -1.0 / 6.0, 0.5];

/// How a ball's centre moves at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Kinematics {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

impl Kinematics {
    /// As another ball sees it.
    #[inline(always)]
    pub fn seen_from(&self, other: &Self) -> Self {
        Self {
            position: self.position - other.position,
            velocity: self.velocity - other.velocity,
            acceleration: self.acceleration - other.acceleration,
        }
    }
}

/// What acts on every ball, for each unit of its mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forces {
    pub gravity: DVec2,
    pub drag: f64,
}

/// What a stretch of time does to any free ball.
#[derive(Clone, Copy, Debug)]
pub struct FlightFactors {
    /// The share of its velocity and spin that drag leaves.
    pub decay: f64,
    /// How far each unit of velocity takes it, in seconds.
    pub coast: f64,
    /// How far each unit of gravity takes it, in seconds squared.
    pub fall: f64,
}

impl Forces {
    pub const NONE: Self = Self { gravity: DVec2::ZERO, drag: 0.0 };

    #[inline]
    pub fn acceleration(&self, velocity: DVec2) -> DVec2 {
        self.gravity - velocity * self.drag
    }

    #[inline(always)]
    pub fn factors(&self, seconds: f64) -> FlightFactors {
        if self.drag == 0.0 {
            return FlightFactors { decay: 1.0, coast: seconds, fall: seconds * seconds / 2.0 };
        }
        self.factors_with_drag(seconds)
    }

    #[inline(never)]
    fn factors_with_drag(&self, seconds: f64) -> FlightFactors {
        let exponent = self.drag * seconds;
        if exponent < WEAK_DRAG {
            let fall = seconds * seconds * FALL_SERIES.iter().fold(0.0, |sum, term| sum * exponent + term);
            let coast = seconds - self.drag * fall;
            return FlightFactors { decay: 1.0 - self.drag * coast, coast, fall };
        }
        let lost = -libm::expm1(-exponent);
        let coast = lost / self.drag;
        FlightFactors { decay: 1.0 - lost, coast, fall: (seconds - coast) / self.drag }
    }

    /// The seconds whose [`FlightFactors::coast`] this is; infinite if drag stops a ball short of it.
    #[inline]
    pub fn seconds_to_coast(&self, coast: f64) -> f64 {
        if self.drag == 0.0 { coast } else { -libm::log1p(-(self.drag * coast).min(1.0)) / self.drag }
    }
}

/// A ball in the air.
#[derive(Clone, Copy, Debug)]
pub struct Ballistic {
    pub position: DVec2,
    pub velocity: DVec2,
    pub forces: Forces,
}

impl Ballistic {
    #[inline(always)]
    pub fn after(&self, seconds: f64) -> Kinematics {
        if self.forces == Forces::NONE {
            let position = self.position + self.velocity * seconds;
            return Kinematics { position, velocity: self.velocity, acceleration: DVec2::ZERO };
        }
        let FlightFactors { decay, coast, fall } = self.forces.factors(seconds);
        let position = self.position + self.velocity * coast + self.forces.gravity * fall;
        let velocity = self.velocity * decay + self.forces.gravity * coast;
        Kinematics { position, velocity, acceleration: self.forces.acceleration(velocity) }
    }

    /// This flight as seen from a wall that slides at `velocity`, and has done so for `seconds` when the flight starts.
    #[inline]
    pub fn seen_from(&self, velocity: DVec2, seconds: f64) -> Self {
        let forces = Forces { gravity: self.forces.acceleration(velocity), ..self.forces };
        Self { position: self.position - velocity * seconds, velocity: self.velocity - velocity, forces }
    }
}
