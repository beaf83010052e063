//! After the substeps: which balls are constrained for this step, and the movement vector of each.

use super::Solver;
use super::contact::{Contacts, WallContact};
use super::group::Group;
use super::island::{Island, IslandResult, Islands, Totals};
use super::substep::Substeps;
use super::warm_start::{BallCache, ContactForce};
use crate::physics::state::{Motion, SolveTime, SolvedMotion, share_kept};
use crate::physics::tolerance::{LOADED, SLEEP_FALL_SPEEDS, SLEEP_OUTLIER};
use bevy::math::{DVec2, Vec3};

/// A ball's slop shrinks as it overlaps: by all but [`LEAST_SLOP`] of it at this share of its radius.
const SLOP_DEPTH: f32 = 0.3;
const LEAST_SLOP: f32 = 0.25;

/// Steps' worth of gravity. A smaller change of velocity is the rounding of `f32`.
const SOLVER_ERROR: f64 = 1e-5;

/// Times that a ball in a corner is moved clear of each wall, since that can move it into another.
const CORNER_ROUNDS: usize = 6;

/// The result of a step for one ball.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// Its mean velocity, and its velocity and its rim's speed at the end.
    pub movement: DVec2,
    pub velocity: DVec2,
    rim: f64,
    /// The walls that have pushed it, and whether any ball has.
    walls: u8,
    is_pressed: bool,
    /// Whether it leans on a joint, or is part of a linkage that leans on something.
    pub is_on_machine: bool,
}

impl Outcome {
    /// Whether the ball stays with the solver. A ball that lies on just one wall does not, unless it is part of a heap,
    /// because it can roll exactly.
    fn leans(&self, island: &Island) -> bool {
        self.is_pressed | self.is_on_machine | (self.walls > u8::from(!island.is_pressed))
    }

    pub fn bears_anything(&self) -> bool {
        self.is_pressed || self.is_on_machine || self.walls > 0
    }
}

impl Solver<'_> {
    pub(super) fn write_back(
        &mut self,
        group: &Group,
        islands: &mut Islands,
        contacts: &mut Contacts,
        substeps: &mut Substeps,
        outcomes: &mut Vec<Outcome>,
    ) {
        substeps.pairs.finish(&mut contacts.pairs);
        self.read_bodies(group, islands, substeps, outcomes);
        self.read_joints(islands, contacts, substeps, outcomes);
        self.read_walls(group, islands, contacts, substeps, outcomes);
        self.clear_joints(group, islands, contacts, outcomes);
        self.read_linkages(islands, contacts, substeps, outcomes);
        self.sum_up(group, islands, outcomes);
        self.write_balls(group, islands, substeps, outcomes);
    }

    #[inline(never)]
    fn read_bodies(&mut self, group: &Group, islands: &Islands, substeps: &Substeps, outcomes: &mut Vec<Outcome>) {
        let per_substep = 1.0 / f64::from(group.schedule.substeps);
        outcomes.clear();
        outcomes.extend(group.balls.iter().enumerate().map(|(body, &ball)| {
            let (island, extremes) = (islands.of(ball), substeps.pairs.extremes[body]);
            let velocity = substeps.bodies.last_velocity(body as u32).as_dvec3() * island.units.speed;
            self.warm_start.balls[ball as usize] = BallCache {
                frequency: island.frequency as f32,
                load: extremes.load() * (island.units.acceleration * island.units.per_length) as f32,
                overlap: extremes.overlap(),
                slippery_overlap: extremes.slippery_overlap(),
                is_squeezed: island.is_on_stalled_wall,
                settling: island.settling,
                steering: if island.end < SolveTime::FRAME_END { island.steering as f32 } else { 0.0 },
                resistance: Vec3::ZERO,
            };
            let end_velocity = island.velocity + velocity.truncate();
            let change = end_velocity - self.balls.bodies[ball as usize].velocity;
            // Each substep moves a ball at the velocity that it ends with, which is half a substep ahead of its mean.
            let excess = change.clamp_length_max(island.timestep.fall_speed) / 2.0;
            Outcome {
                movement: island.velocity
                    + (substeps.bodies.shift(body as u32).as_dvec2() * island.units.speed - excess) * per_substep,
                velocity: end_velocity,
                rim: velocity.z,
                walls: 0,
                is_on_machine: false,
                is_pressed: extremes.total() > least_impulse(island),
            }
        }));
        for resistance in &substeps.resistances {
            let ball = group.balls[resistance.body as usize];
            self.warm_start.balls[ball as usize].resistance =
                resistance.impulse * islands.of(ball).units.acceleration as f32;
        }
    }

    #[inline(never)]
    fn read_walls(
        &mut self,
        group: &Group,
        islands: &Islands,
        contacts: &mut Contacts,
        substeps: &Substeps,
        outcomes: &mut [Outcome],
    ) {
        for (on_wall, wall) in group.on_walls.iter().zip(&substeps.walls) {
            let contact = &mut contacts.on_walls[on_wall.contact as usize];
            let (island, outcome) = (islands.of(contact.ball), &mut outcomes[wall.body as usize]);
            let [push, slide] = (wall.impulse * island.units.acceleration as f32).to_array();
            contact.load = ContactForce { push, slide, rest_offset: 0.0 };
            if wall.total > least_impulse(island) {
                self.balls.lay_on(contact.ball as usize, contact.collider);
                outcome.walls = outcome.walls.saturating_add(1);
            }
        }
        for walls in group.on_walls.chunk_by(|one, next| one.body == next.body) {
            let of_ball = walls.iter().map(|on_wall| &contacts.on_walls[on_wall.contact as usize]);
            let seconds = islands.of(group.balls[walls[0].body as usize]).seconds;
            self.keep_clear_of_all(of_ball, seconds, &mut outcomes[walls[0].body as usize].movement);
        }
    }

    #[inline(always)]
    pub(super) fn keep_clear_of_all<'a>(
        &self,
        contacts: impl Iterator<Item = &'a WallContact> + Clone,
        seconds: f64,
        movement: &mut DVec2,
    ) {
        let rounds = if contacts.clone().count() > 1 { CORNER_ROUNDS } else { 1 };
        for contact in std::iter::repeat_n(contacts, rounds).flatten() {
            self.keep_clear(contact, seconds, movement);
        }
    }

    /// Takes from a straight move what the rounding of `f32`, or a wall's bend, would make the sweep call a hit.
    pub(super) fn keep_clear(&self, contact: &WallContact, seconds: f64, movement: &mut DVec2) {
        let body = &self.balls.bodies[contact.ball as usize];
        let collider = &self.walls.colliders[contact.collider as usize];
        let pace = share_kept(self.stalls, collider.wall);
        let closing = (collider.drive.velocity_at(body.position, self.time) * pace - *movement).dot(contact.normal);
        *movement += contact.normal * (closing - contact.gap.max(0.0) / seconds).max(0.0);
        if collider.bends()
            && let Some(near) =
                collider.curve_at(self.time + seconds * pace).nearest(body.position + *movement * seconds)
        {
            let depth = collider.reach(body.radius) + collider.skin() + contact.gap.min(0.0) - near.distance;
            *movement += near.normal * (depth.max(0.0) / seconds);
        }
    }

    #[inline(never)]
    fn sum_up(&self, group: &Group, islands: &mut Islands, outcomes: &mut [Outcome]) {
        for (&ball, outcome) in group.balls.iter().zip(outcomes) {
            let (island, ball) = (islands.of_mut(ball), ball as usize);
            let speeds =
                [outcome.velocity.length_squared(), outcome.movement.length_squared(), outcome.rim * outcome.rim];
            let speed_squared = speeds.into_iter().fold(0.0, |top, speed| if speed > top { speed } else { top });
            island.totals.speeds_squared += speed_squared;
            if speed_squared > island.totals.top_speed_squared {
                island.totals.top_speed_squared = speed_squared;
            }
            if !outcome.leans(island) {
                continue;
            }
            let mass = self.balls.details[ball].mass;
            let change = outcome.velocity - self.balls.bodies[ball].velocity;
            if !island.is_lossy && change.length() < SOLVER_ERROR * island.timestep.fall_speed {
                // Rigid contacts never undo an overlap, so rounding would add up.
                outcome.velocity -= change;
                outcome.movement = outcome.velocity;
            }
            let tremor = SLEEP_FALL_SPEEDS * island.timestep.fall_speed;
            island.totals.mass += mass;
            island.totals.support +=
                (change - self.interval.field(self.balls, ball).forces.gravity * island.seconds) * mass;
            island.totals.is_disturbed |= change.length_squared() > tremor * tremor;
        }
    }

    #[inline(never)]
    fn write_balls(&mut self, group: &Group, islands: &mut Islands, substeps: &Substeps, outcomes: &[Outcome]) {
        for ((&ball, outcome), extremes) in group.balls.iter().zip(outcomes).zip(&substeps.pairs.extremes) {
            let (island, ball) = (islands.of_mut(ball), ball as usize);
            if ball == island.first as usize {
                self.sum_up_island(island);
            }
            let gravity = self.interval.field(self.balls, ball).forces.gravity;
            let (body, detail) = (&mut self.balls.bodies[ball], &mut self.balls.details[ball]);
            detail.calm = island.calm;
            detail.added_pull = island.added_pull as f32;
            // One that is loose among the others now may lean on them next.
            detail.due = SolveTime::FRAME_END;
            let Some(result) = island.result.as_ref().filter(|_| outcome.leans(island)) else { continue };
            let acceleration = (outcome.velocity - body.velocity) * result.rate;
            let spin = if body.radius > 0.0 { outcome.rim / body.radius } else { detail.spin };
            let motion = SolvedMotion {
                lead: body.velocity - outcome.movement,
                acceleration,
                push: acceleration - gravity - result.support,
                spin_gain: (spin - detail.spin) * result.rate,
                island: None,
            };
            self.solved.add(ball, detail.mass, result.island, motion);
            body.velocity = outcome.movement;
            body.motion = Motion::Constrained;
            detail.due = island.end;
            detail.constrained = (island.timestep.fall_speed > 0.0) | outcome.is_on_machine;
            detail.pressed = outcome.is_pressed & island.is_lossy;
            detail.was_heaped |= detail.pressed;
            let share = (1.0 - extremes.overlap() / SLOP_DEPTH).max(LEAST_SLOP);
            body.slop = result.slop * share * f32::from(outcome.is_pressed);
        }
    }

    fn sum_up_island(&mut self, island: &mut Island) {
        let Totals { mass, support, is_disturbed, top_speed_squared, speeds_squared } = island.totals;
        island.count_calm(
            (speeds_squared / f64::from(island.size)).max(top_speed_squared / SLEEP_OUTLIER.powi(2)),
            SLEEP_FALL_SPEEDS,
        );
        // The solver loses energy, so where nothing else does it holds only what stands still.
        if mass == 0.0 || is_disturbed && !island.is_lossy {
            return;
        }
        let slop = if island.is_lossy { island.slop() } else { 2.0 * SLEEP_FALL_SPEEDS * island.timestep.fall_speed };
        island.result = Some(IslandResult {
            island: self.solved.begin_island(self.step_start(), island.seconds),
            rate: 1.0 / island.seconds,
            support: support / (mass * island.seconds),
            slop: slop as f32,
        });
    }
}

/// The sum of a contact's impulses below which it is idle, in the island's units.
#[inline(always)]
fn least_impulse(island: &Island) -> f32 {
    (LOADED * island.timestep.fall_speed * island.units.per_speed) as f32
}
