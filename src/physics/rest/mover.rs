//! What a wall does to a ball that rests on it: an impulse, with Coulomb friction.

use super::Contact;
use bevy::math::DVec2;

/// A ball, or the bit of a wall that one touches.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Mover {
    pub velocity: DVec2,
    /// The speed of its rim, from spin.
    pub rim: f64,
    /// The mass that the solver uses.
    pub mass: f64,
}

impl Mover {
    /// Twice its kinetic energy.
    pub fn energy(&self, mass: f64) -> f64 {
        mass * (self.velocity.length_squared() + self.rim * self.rim / 2.0)
    }

    /// How fast its surface slides over the other's, where they touch with this normal.
    #[inline(always)]
    pub fn slip(&self, other: &Self, normal: DVec2) -> f64 {
        (self.velocity - other.velocity).dot(normal.perp()) - self.rim - other.rim
    }
}

/// `f64::max` and `min` also handle NaN, which costs time here.
#[inline(always)]
pub fn positive(number: f64) -> f64 {
    if number > 0.0 { number } else { 0.0 }
}

impl Contact {
    /// How much faster the ball closes on the wall than the gap allows.
    #[inline(always)]
    pub fn excess(&self, ball: &Mover, wall: &Mover, rate: f64) -> f64 {
        (wall.velocity - ball.velocity).dot(self.normal) - positive(self.gap) * rate
    }

    /// Changes the load to what stops the ball from closing on a wall, and from slipping if friction can.
    #[inline(always)]
    pub fn relax(&mut self, ball: &mut Mover, wall: &Mover, rate: f64, friction: f64) {
        let push = positive(self.load.x + self.excess(ball, wall, rate));
        // A disc's rim takes twice the change that its centre does; a point has no rim.
        let slide = self.load.y - ball.slip(wall, self.normal) * if self.radius > 0.0 { 1.0 / 3.0 } else { 1.0 };
        let most = friction * push;
        let slide = if slide < most { slide } else { most };
        let load = DVec2::new(push, if slide > -most { slide } else { -most });
        self.press(ball, load - self.load);
        self.load = load;
    }

    /// Applies a wall's load to its ball.
    #[inline(always)]
    pub fn press(&self, ball: &mut Mover, load: DVec2) {
        ball.velocity += self.normal.rotate(load);
        ball.rim -= if self.radius > 0.0 { 2.0 * load.y } else { 0.0 };
    }
}
