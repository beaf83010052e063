//! The substeps themselves: sequential impulses on soft contacts, in `f32`. Nothing here changes the world.
//!
//! Each island has units of its own, so `f32` is precise enough at any scale, speed and distance from the origin.
//! Lengths are in the island's smallest radius, time is in substeps, and velocities are relative to its centre of mass.
//!
//! Joints and linkages are few, and work in the world's units and in `f64`.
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
mod joint;
mod linkage;
mod pair;
mod pairs;
mod resistance;
mod set_up;
mod wall;

pub use body::Reference;
pub use colouring::Edge;
pub use joint::{JointConstraint, JointContact};
pub use linkage::{LinkLimits, LinkageConstraint};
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
    pub joints: Vec<JointConstraint>,
    pub linkages: Vec<LinkageConstraint>,
}

impl Substeps {
    /// Takes one substep with this many passes.
    #[inline(never)]
    pub fn take(&mut self, passes: u32) {
        for wall in &mut self.walls {
            wall.advance(&self.bodies);
        }
        for joint in &mut self.joints {
            joint.advance(&self.bodies);
        }
        for linkage in &mut self.linkages {
            linkage.advance(&self.bodies);
        }
        for pass in 1..=passes {
            for resistance in &mut self.resistances {
                resistance.solve(&mut self.bodies);
            }
            self.pairs.solve(&mut self.bodies.velocities, pass == passes);
            for linkage in &mut self.linkages {
                linkage.solve(&mut self.bodies);
            }
            for joint in &mut self.joints {
                joint.solve(&mut self.bodies);
            }
            // The walls come last, so that no ball is left moving into one.
            solve_walls(&mut self.walls, &mut self.bodies);
        }
        self.bodies.integrate();
        self.joints.iter_mut().for_each(JointConstraint::integrate);
    }

    /// The work that the links have done since this was last asked.
    pub fn take_link_work(&mut self) -> u64 {
        self.linkages.iter_mut().map(|linkage| std::mem::take(&mut linkage.system.work)).sum()
    }
}

#[cfg(test)]
#[path = "../../../../tests/unit/substep.rs"]
mod tests;
