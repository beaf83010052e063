//! The substeps themselves: sequential impulses in `f32`, among plain numbers.
//!
//! Each island is in units of its own, so `f32` is enough at any scale, speed and distance from the origin.
//! A length is in its smallest radius, a time is in substeps, and motion is relative to its centre of mass.
//!
//! A substep begins with every impulse of the last one applied again, which is the warm start. A pass then
//! corrects each impulse, and the balls move. To apply all the impulses again is to repeat each ball's
//! last change of velocity, so it takes no pass over the contacts.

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
    /// For each body.
    properties: Vec<Properties>,
    pub pairs: PairConstraints,
    pub walls: Vec<WallConstraint>,
    pub resistances: Vec<Resistance>,
}

impl Substeps {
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
