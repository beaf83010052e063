//! The substeps themselves: sequential impulses in `f32`, among plain numbers.
//!
//! Each island is in units of its own, so `f32` is enough at any scale, speed and distance from the origin.
//! A length is in its smallest radius, a time is in substeps, and motion is relative to its centre of mass.
//!
//! A substep begins with every impulse of the last one applied again, which is the warm start. A pass then
//! corrects each impulse, and the balls move. To apply all the impulses again is to repeat each ball's
//! last change of velocity, so it takes no pass over the contacts.

mod colouring;
mod pair;
mod resistance;
mod set_up;
mod wall;

pub use pair::{Extremes, Softness};
pub use resistance::Resistance;
pub use set_up::{Span, Units};
pub use wall::WallConstraint;

use super::contact::Pair;
use bevy::math::{Vec2, Vec3};
use colouring::{Colouring, LANES};
use pair::{Properties, WideContact, solve_colour};
use wall::solve_walls;
use wide::f32x4;

/// Each has `x` and `y`, and a velocity then has the speed of the rim.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct SolverBody {
    /// What it will have in the next substep, as far as is known.
    velocity: f32x4,
    /// How far it has moved in this step.
    shift: f32x4,
}

impl SolverBody {
    #[inline(always)]
    pub fn shift(&self) -> Vec2 {
        narrow(self.shift).truncate()
    }

    #[inline(always)]
    fn accelerate(&mut self, change: Vec3) {
        self.velocity += wide_of(change);
    }

    #[inline(always)]
    fn integrate(&mut self, last_velocity: &mut f32x4) {
        let change = self.velocity - *last_velocity;
        self.shift += self.velocity;
        *last_velocity = self.velocity;
        self.velocity += change;
    }
}

#[inline(always)]
fn wide_of(vector: Vec3) -> f32x4 {
    f32x4::from_array([vector.x, vector.y, vector.z, 0.0])
}

#[inline(always)]
fn narrow(vector: f32x4) -> Vec3 {
    Vec3::from_slice(vector.as_array())
}

/// The bodies and constraints of one group of islands.
#[derive(Clone, Default)]
pub struct Substeps {
    /// One for each ball of the group, in order. One more serves the unused lanes.
    pub bodies: Vec<SolverBody>,
    /// For each of those, what it had in the last substep.
    last_velocities: Vec<f32x4>,
    properties: Vec<Properties>,
    pub extremes: Vec<Extremes>,
    /// For each ball of the group, its place among those.
    places: Vec<u32>,
    colouring: Colouring,
    pairs: Vec<WideContact>,
    pub walls: Vec<WallConstraint>,
    pub resistances: Vec<Resistance>,
}

impl Substeps {
    #[inline(always)]
    pub fn last_velocity(&self, body: usize) -> Vec3 {
        narrow(self.last_velocities[body])
    }

    /// Gives the group's pairs the loads that they end the step with, and finds each body's extremes.
    #[inline(never)]
    pub fn finish(&mut self, pairs: &mut [Pair]) {
        self.extremes.clear();
        self.extremes.resize(self.bodies.len(), Extremes::default());
        let mut contacts = self.pairs.iter();
        self.colouring.for_each_four(u32::MAX, |numbers| {
            let Some(contact) = contacts.next() else { return };
            let skins = numbers.map(|number| pairs.get(number as usize).map_or(0.0, |pair| pair.load.skin));
            let loads = contact.finish(f32x4::from_array(skins), &self.properties, &self.bodies, &mut self.extremes);
            for lane in 0..LANES {
                if let Some(pair) = pairs.get_mut(numbers[lane] as usize) {
                    pair.load = loads[lane];
                }
            }
        });
    }

    #[inline(never)]
    pub fn take(&mut self, passes: u32) {
        for wall in &mut self.walls {
            wall.advance(&self.bodies, &self.last_velocities);
        }
        for _ in 0..passes {
            for resistance in &mut self.resistances {
                resistance.solve(&mut self.bodies);
            }
            let mut first = 0;
            for size in self.colouring.sizes() {
                solve_colour(&mut self.pairs[first..first + size], &mut self.bodies);
                first += size;
            }
            // The walls come last, so that no ball is left moving into one.
            solve_walls(&mut self.walls, &mut self.bodies);
        }
        for (body, last_velocity) in self.bodies.iter_mut().zip(&mut self.last_velocities) {
            body.integrate(last_velocity);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::wall::Surface;
    use super::*;
    use bevy::math::{vec2, vec3};

    /// Bodies of radius 1 with these masses and velocities, which gravity changes by this much in a substep.
    fn with_bodies(bodies: &[(f32, Vec3)], gravity: Vec2, softness: Softness) -> Substeps {
        let mut substeps = Substeps { places: (0..bodies.len() as u32).collect(), ..Substeps::default() };
        for &(mass, velocity) in bodies.iter().chain([&(1.0, Vec3::ZERO)]) {
            substeps.bodies.push(SolverBody { velocity: wide_of(velocity + gravity.extend(0.0)), shift: f32x4::ZERO });
            substeps.last_velocities.push(wide_of(velocity));
            substeps.properties.push(Properties { size: f32x4::from_array([1.0, mass, 1.0, 1.0]), softness });
        }
        substeps
    }

    /// Joins the first two, which touch. `offset` is the first as the second sees it.
    fn join(substeps: &mut Substeps, offset: Vec2, friction: f32) {
        let pairs = [Pair { ball: 0, other: 1, offset, friction, ..Pair::UNUSED }];
        substeps.set_up_pairs(&pairs, &[0]);
    }

    fn add_wall(substeps: &mut Substeps, body: u32, normal: Vec2, friction: f32) {
        let surface = Surface { normal, turn: Vec2::X, ..Surface::default() };
        substeps.walls.push(WallConstraint::new(body, surface, 1.0, friction, Vec2::ZERO));
    }

    fn take(substeps: &mut Substeps, count: u32, passes: u32) {
        for _ in 0..count {
            substeps.take(passes);
        }
    }

    #[test]
    fn two_balls_that_close_go_on_at_the_velocity_of_their_centre_of_mass() {
        for mass in [0.001, 1.0, 1000.0] {
            let mut substeps = with_bodies(&[(mass, Vec3::X * 0.01), (1.0, Vec3::ZERO)], Vec2::ZERO, Softness::RIGID);
            join(&mut substeps, vec2(-2.0, 0.0), 0.0);
            take(&mut substeps, 5, 1);
            for body in 0..2 {
                assert!((substeps.last_velocity(body).x / (0.01 * mass / (mass + 1.0)) - 1.0).abs() < 1e-3, "{mass}");
            }
        }
    }

    /// The contact gives the two an acceleration of twice gravity between them, over a stiffness of a quarter.
    #[test]
    fn a_ball_on_another_sinks_by_its_load_over_the_square_of_the_frequency() {
        let mut substeps = with_bodies(&[(1.0, Vec3::ZERO); 2], Vec2::NEG_Y * 1e-3, Softness::new(0.5, 0.05, 0.0));
        join(&mut substeps, vec2(0.0, 2.0), 0.0);
        add_wall(&mut substeps, 1, Vec2::Y, 0.0);
        take(&mut substeps, 2000, 1);
        assert!((substeps.bodies[0].shift().y + 8e-3).abs() < 1e-5, "{}", substeps.bodies[0].shift());
    }

    #[test]
    fn a_disc_that_skids_ends_up_rolling_at_two_thirds_of_its_speed() {
        let mut substeps = with_bodies(&[(1.0, Vec3::X * 0.03)], Vec2::NEG_Y * 1e-3, Softness::RIGID);
        substeps.set_up_pairs(&[], &[]);
        add_wall(&mut substeps, 0, Vec2::Y, 0.5);
        take(&mut substeps, 10, 1);
        assert!(substeps.last_velocity(0).distance(vec3(0.025, 0.0, -0.01)) < 1e-6);
        take(&mut substeps, 30, 1);
        assert!(substeps.last_velocity(0).distance(vec3(0.02, 0.0, -0.02)) < 1e-6);
    }

    #[test]
    fn one_pass_holds_a_ball_still_in_a_shallow_vee_and_in_a_narrow_wedge() {
        for slope in [0.003_f32, 0.5, 10.0] {
            let mut substeps = with_bodies(&[(1.0, Vec3::ZERO)], Vec2::NEG_Y, Softness::RIGID);
            substeps.set_up_pairs(&[], &[]);
            for side in [-1.0, 1.0] {
                add_wall(&mut substeps, 0, vec2(side * slope, 1.0).normalize(), 0.0);
            }
            take(&mut substeps, 1, 1);
            assert!(substeps.last_velocity(0).length() < 1e-4, "{slope}: {}", substeps.last_velocity(0));
        }
    }
}
