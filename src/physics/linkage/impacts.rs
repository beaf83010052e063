//! What links do at one instant: rods pass a hit on, and ropes snap taut.

use super::{LinkSolver, Row, Sense};
use crate::physics::model::LinkKind;
use crate::physics::state::{Balls, Interval, LinkState, Linkage};
use crate::physics::tolerance::{LEAST_HOP, hop_speed};
use bevy::math::DVec2;

/// Times at one instant that the rebound from one rope may snap another. After these, the ropes just go taut.
const MOST_SNAPS: usize = 8;

/// The share of its speed of stretching that a rope gives back when it snaps taut.
pub fn snap_restitution(linkage: &Linkage, link: &LinkState, balls: &Balls, interval: &Interval) -> f64 {
    let ends = link.ends.iter().filter_map(|&end| linkage.balls.get(end));
    let restitution = ends.map(|&ball| interval.ball_material(balls, ball).restitution).fold(1.0, f64::min);
    if link.is_winched() { 0.0 } else { restitution }
}

/// The speed of stretching below which a rope goes taut with no rebound. `pull` is the acceleration that stretches it.
pub fn least_snap(linkage: &Linkage, link: &LinkState, balls: &Balls, interval: &Interval, pull: f64) -> f64 {
    let ball = linkage.balls[link.ends[0]];
    let size = linkage.size_at(link, balls);
    let timestep = interval.timestep_of(balls, ball, size);
    let is_lossy = snap_restitution(linkage, link, balls, interval) < 1.0 || interval.is_damped(balls, ball);
    let least = match linkage.links.len() {
        1 if is_lossy => timestep.landing_speed(pull),
        1 => 0.0,
        // A chain of elastic ropes would otherwise rattle for ever, with thousands of snaps in each frame.
        _ => timestep.rest_speed(),
    };
    least.max(hop_speed(pull, LEAST_HOP * size))
}

impl LinkSolver {
    /// Gives the balls the velocities that their rods and taut ropes allow at `time`. A linkage is `disturbed` if
    /// something else may have changed a velocity since its last step.
    pub fn settle(&mut self, balls: &mut Balls, interval: &Interval, time: f64, is_disturbed: bool) {
        let seconds = interval.since_frame_start(time);
        for (link, offset) in balls.links.linkages[self.number].links.iter_mut().zip(&self.offsets) {
            link.give_way(offset.length(), seconds);
        }
        let linkage = &balls.links.linkages[self.number];

        if is_disturbed {
            // A winch that slows down slows its ball too, which would otherwise fly on and slacken the rope.
            self.project(linkage, |link, offset| {
                match seconds == 0.0 && link.last_rate < 0.0 && link.is_taut(offset, seconds) {
                    true => Sense::PullOrPush,
                    false => Sense::Neither,
                }
            });
        }
        for snaps in 0..=MOST_SNAPS {
            let snapping = linkage.links.iter().zip(&self.offsets).filter(|&(link, &offset)| {
                link.link.kind == LinkKind::Rope
                    && link.is_taut(offset, seconds)
                    && self.snaps(balls, interval, link, offset)
            });
            let restitution =
                snapping.map(|(link, _)| snap_restitution(linkage, link, balls, interval)).reduce(f64::min);
            self.before.clone_from(&self.system.velocities);
            self.project(
                linkage,
                |link, offset| if link.is_taut(offset, seconds) { Sense::Pull } else { Sense::Neither },
            );
            let Some(restitution) = restitution.filter(|&share| share > 0.0 && snaps < MOST_SNAPS) else { break };
            for (velocity, before) in self.system.velocities.iter_mut().zip(&self.before) {
                *velocity += (*velocity - *before) * restitution;
            }
        }
        for (&ball, &velocity) in linkage.balls.iter().zip(&self.system.velocities) {
            balls.bodies[ball].velocity = velocity;
        }
    }

    /// Tells the links how fast the balls would move if every link took its own length.
    pub fn find_leverage(&mut self, balls: &mut Balls) {
        let linkage = &balls.links.linkages[self.number];
        self.set_rows(linkage, |link, offset| if link.is_taut(offset, 0.0) { Sense::Pull } else { Sense::Neither });
        for ((row, link), offset) in self.system.rows.iter_mut().zip(&linkage.links).zip(&self.offsets) {
            row.target = -link.excess(offset.length());
        }
        self.system.velocities.fill(DVec2::ZERO);
        self.solve_rigidly();
        let masses = || linkage.balls.iter().map(|&ball| balls.details[ball].mass);
        let twice_energy: f64 =
            masses().zip(&self.system.velocities).map(|(mass, velocity)| mass * velocity.length_squared()).sum();
        // No ball of a chain that hangs from one end would go faster than this.
        let speed: f64 = self.system.rows.iter().map(|row| row.target.abs()).sum();
        let usual = masses().sum::<f64>() * speed * speed;
        let leverage = if twice_energy > usual { (twice_energy / usual).sqrt() } else { 1.0 };
        balls.links.linkages[self.number].links.iter_mut().for_each(|link| link.note_leverage(leverage));
    }

    /// Whether a taut rope is being stretched fast enough to rebound.
    fn snaps(&self, balls: &Balls, interval: &Interval, link: &LinkState, offset: DVec2) -> bool {
        let linkage = &balls.links.linkages[self.number];
        let velocity = self.system.velocities[link.ends[0]] - self.system.velocities[link.ends[1]];
        let direction = offset.normalize_or_zero();
        let rate = velocity.dot(direction) - link.rate;
        let pull = || {
            let falling = |end: usize| {
                linkage.balls.get(end).map_or(DVec2::ZERO, |&ball| interval.field(balls, ball).forces.gravity)
            };
            (falling(link.ends[0]) - falling(link.ends[1])).dot(direction)
                + velocity.perp_dot(direction).powi(2) / offset.length()
        };
        rate > 0.0 && rate > least_snap(linkage, link, balls, interval, pull())
    }

    /// The change in each ball's velocity that these impulses make, once the rods have passed them on. An impulse is
    /// given with the place of its ball.
    pub fn response(&mut self, balls: &Balls, impulses: impl Iterator<Item = (usize, DVec2)>) -> &[DVec2] {
        self.system.velocities.fill(DVec2::ZERO);
        for (place, impulse) in impulses {
            self.system.velocities[place] += impulse * self.system.weights[place];
        }
        self.set_rows(&balls.links.linkages[self.number], |_, _| Sense::Neither);
        self.system.rows.iter_mut().for_each(|row| row.target = 0.0);
        self.solve_rigidly();
        &self.system.velocities
    }

    /// Takes from the velocities whatever would stretch a rod, or a rope that acts in this sense.
    fn project(&mut self, linkage: &Linkage, rope_sense: impl Fn(&LinkState, DVec2) -> Sense) {
        self.set_rows(linkage, rope_sense);
        self.solve_rigidly();
    }

    fn set_rows(&mut self, linkage: &Linkage, rope_sense: impl Fn(&LinkState, DVec2) -> Sense) {
        for ((row, link), &offset) in self.system.rows.iter_mut().zip(&linkage.links).zip(&self.offsets) {
            let sense = match link.link.kind {
                LinkKind::Spring { .. } => Sense::Neither,
                _ if link.only_pulls() => rope_sense(link, offset),
                _ => Sense::PullOrPush,
            };
            *row = Row {
                ends: link.ends,
                direction: offset.normalize_or(DVec2::X),
                target: link.rate,
                sense,
                ..Row::default()
            };
        }
    }

    fn solve_rigidly(&mut self) {
        if self.system.rows.iter().any(|row| row.sense != Sense::Neither) {
            self.system.invalidate();
            self.system.solve();
        }
    }
}
