//! The substeps themselves: sequential impulses on soft contacts, in `f32`. Nothing here knows of the world.
//!
//! Each island has units of its own, so `f32` is precise enough at any scale, speed and distance from the origin.
//! Lengths are in the island's smallest radius, time is in substeps, and velocities are relative to its centre of mass.
//!
//! One substep does three things:
//!
//! 1. It applies every impulse of the last substep again. This is the warm start.
//! 2. It makes one or more passes over the contacts, and corrects each impulse from the present gap and normal.
//! 3. It moves the bodies.
//!
//! The warm start needs no pass over the contacts. Applying gravity and all the impulses again would change each body's
//! velocity by just as much as they did last time, so [`SolverBodies::integrate`] repeats that change.

mod body;
mod colouring;
mod pair;
mod pairs;
mod resistance;
mod set_up;
mod wall;

pub use colouring::Edge;
pub use pairs::Softness;
pub use set_up::{Span, Units};

use body::SolverBodies;
use pairs::{PairConstraints, Properties};
use resistance::Resistance;
use wall::{WallConstraint, solve_walls};

/// The bodies and constraints of one group of islands.
#[derive(Clone, Default)]
pub struct Substeps {
    pub bodies: SolverBodies,
    /// The size, mass and softness of each body.
    properties: Vec<Properties>,
    pub pairs: PairConstraints,
    pub walls: Vec<WallConstraint>,
    pub resistances: Vec<Resistance>,
}

impl Substeps {
    /// Takes one substep with this many passes.
    #[inline(never)]
    pub fn take(&mut self, passes: u32) {
        for wall in &mut self.walls {
            wall.advance(&self.bodies);
        }
        for pass in 1..=passes {
            for resistance in &mut self.resistances {
                resistance.solve(&mut self.bodies);
            }
            self.pairs.solve(&mut self.bodies.velocities, pass == passes);
            // The walls come last, so that no ball is left moving into one.
            solve_walls(&mut self.walls, &mut self.bodies);
        }
        self.bodies.integrate();
    }
}

#[cfg(test)]
#[path = "../../../../tests/unit/substep.rs"]
mod tests;
