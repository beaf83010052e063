//! Keeping a ball's energy exact where straight moves alone would not.
//!
//! In free flight the two half kicks keep energy by themselves. They do not when a ball follows an
//! arc, bounces off one wall while it slides on another, or hops too low to resolve within a step.
//! Such a ball's energy is written down, and its speed is set right at the step's end.

use super::Flight;
use crate::physics::ball::Motion;
use bevy::math::DVec2;
use std::num::NonZeroU32;

pub struct Ledger {
    ball: usize,
    /// The speed squared that it should have at `origin`.
    speed_squared: f64,
    origin: DVec2,
    /// The direction in which an excess is taken off first; zero for none.
    pub normal: DVec2,
    /// After a landing, which takes energy, only an excess is set right.
    pub landed: bool,
}

impl Flight<'_> {
    /// Opens the ball's ledger, if it has none. The ball is at `time`, with this true velocity.
    pub(super) fn open_ledger(&mut self, index: usize, time: f64, before: DVec2) {
        let (body, settings) = (&self.balls.bodies[index], self.step.settings);
        // Friction, drag and a moving floor all do work that is not counted here.
        let counted = self.step.fall > 0.0 && settings.friction == 0.0 && settings.drag == 0.0 && !body.pressed;
        let carried = || {
            let mut carried = false;
            self.walls.around(body.position, 2.0 * body.radius, time, |_, piece, near| {
                carried |=
                    piece.moves() && near.distance <= piece.reach(body.radius) + body.radius + piece.skin() / 2.0;
            });
            carried && body.motion != Motion::Free
        };
        if self.balls.details[index].ledger.is_none() && counted && !carried() {
            // A straight move lags the parabola by this much energy at this point of the step.
            let pull = self.step.lag(self.balls, index, self.step.seconds) * 2.0 * self.step.rate;
            let speed_squared = before.length_squared() + pull.length_squared() * time * (self.step.seconds - time);
            self.scratch.ledgers.push(Ledger {
                ball: index,
                speed_squared,
                origin: body.position,
                normal: DVec2::ZERO,
                landed: false,
            });
            self.balls.details[index].ledger = NonZeroU32::new(self.scratch.ledgers.len() as u32);
        }
    }

    /// Notes a change in speed squared that a hit is meant to make, if the ball has a ledger.
    #[inline]
    pub(super) fn enter_in_ledger(&mut self, index: usize, change: f64) -> Option<&mut Ledger> {
        let ledger = &mut self.scratch.ledgers[self.balls.details[index].ledger?.get() as usize - 1];
        ledger.speed_squared += change;
        Some(ledger)
    }

    pub(super) fn settle_ledgers(&mut self) {
        for (Ledger { ball, speed_squared, origin, normal, landed }, number) in self.scratch.ledgers.drain(..).zip(1..)
        {
            // A moving wall or a referee closes a ledger, and the ball may have opened another since.
            if self.balls.details[ball].ledger.take_if(|open| open.get() == number).is_none() {
                continue;
            }
            let body = &mut self.balls.bodies[ball];
            let due = speed_squared + 2.0 * self.step.settings.gravity.dot(body.position - origin);
            let (excess, along) = (body.velocity.length_squared() - due, body.velocity.dot(normal));
            if excess > 0.0 || !landed {
                body.velocity += normal * ((along * along - excess).max(0.0).sqrt().copysign(along) - along);
                body.velocity = body.velocity.normalize_or_zero() * due.max(0.0).sqrt();
            }
        }
    }
}
