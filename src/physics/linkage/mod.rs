//! The motion of linked balls while they lean on nothing.
//!
//! A linkage moves in short steps. In each, every link has a steady force, so every ball flies on a parabola that the
//! sweep treats like any other. The force lies along the link's *mean* direction over the step, and its size keeps the
//! link's length. It then does no work, so the step keeps energy, momentum and angular momentum, however long it is.
//! This is known as the *energy–momentum method*.
//!
//! Before each step, [`LinkSolver::settle`] passes any hit on through the links, and lets the ropes snap. Once a ball
//! of the linkage leans on something, the contact solver takes over, and uses the same [`LinkSystem`].

mod impacts;
mod matrix;
mod step;
mod system;

pub(super) use impacts::{least_snap, snap_restitution};
pub(super) use system::{LinkSystem, Row, Sense};

use super::state::{Balls, Kinematics};
use bevy::math::DVec2;

/// Works on one linkage at a time.
#[derive(Clone, Default)]
pub(super) struct LinkSolver {
    pub system: LinkSystem,
    /// The number of the linkage.
    number: usize,
    /// Each link's first end, as its second sees it.
    offsets: Vec<DVec2>,
    /// Room for a vector for each ball, twice over.
    before: Vec<DVec2>,
    drifts: Vec<DVec2>,
}

impl LinkSolver {
    /// Takes in a linkage. `motion` tells where the ball with each index is now, and how it moves.
    pub fn load(&mut self, balls: &Balls, number: usize, motion: impl Fn(usize) -> Kinematics) {
        let linkage = &balls.links.linkages[number];
        let LinkSystem { rows, weights, velocities, .. } = &mut self.system;
        self.number = number;
        weights.clear();
        velocities.clear();
        self.before.clear();
        for &ball in &linkage.balls {
            let Kinematics { position, velocity, .. } = motion(ball);
            weights.push(balls.details[ball].mass.recip());
            velocities.push(velocity);
            self.before.push(position);
        }
        weights.push(0.0);
        velocities.push(DVec2::ZERO);
        self.offsets.clear();
        self.offsets.extend(linkage.links.iter().map(|link| link.offset(|end| self.before[end])));
        rows.clear();
        rows.extend(linkage.links.iter().map(|link| Row { ends: link.ends, ..Row::default() }));
    }

    /// Takes in a linkage whose balls have all been moved on to the present.
    pub fn load_present(&mut self, balls: &Balls, number: usize) {
        self.load(balls, number, |ball| {
            let body = &balls.bodies[ball];
            Kinematics { position: body.position, velocity: body.velocity, acceleration: DVec2::ZERO }
        });
    }
}
