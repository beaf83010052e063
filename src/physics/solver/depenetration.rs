//! Depenetration: undoing overlap by moving balls, never by giving them speed.

use super::Solver;
use super::contact::Contacts;
use super::search::BallView;
use crate::physics::broad_phase::{CandidatePairs, Grid};
use crate::physics::geometry::{Bounds, Line, Touch, direction};
use crate::physics::state::{Body, Flags, Motion, SolveTime, grid_sizing};
use crate::physics::time_of_impact::SweptBall;
use crate::physics::time_of_impact::path::Path;
use crate::physics::tolerance::{SETTLED_AFTER, SLEEP_SHIFT, SQUASH, SQUASH_TILT};
use bevy::math::{DVec2, dvec2};
use std::f64::consts::TAU;

const PASSES: usize = 8;
/// Walls that a shifted ball may slide along in one step.
const MOST_SLIDES: usize = 4;
/// Directions in which a ball looks for a way out of a peg.
const PEG_SIDES: i32 = 24;
/// Radians. Balls on the very same spot part in directions this far apart, which never repeat.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// Two balls that overlap, or that moving one of them could make overlap.
#[derive(Clone, Copy)]
struct Penetration {
    balls: [usize; 2],
    /// Towards the first.
    normal: DVec2,
    /// How far they must part, if it is positive.
    depth: f64,
    /// What the first takes of that.
    share: f64,
}

#[derive(Clone, Default)]
pub struct Scratch {
    penetrations: Vec<Penetration>,
    /// For each ball, whether it overlaps anything, and how far it is moved.
    overlaps: Vec<bool>,
    shifts: Vec<DVec2>,
    /// The balls whose centres are inside others, and those others.
    merged: Vec<usize>,
    found: CandidatePairs,
}

impl Solver<'_> {
    /// Returns whether some ball's centre was inside another ball.
    pub(super) fn depenetrate(
        &mut self,
        observed: &[BallView],
        contacts: &mut Contacts,
        scratch: &mut Scratch,
    ) -> bool {
        // Balls that a wall has stalled on have no room to be moved to.
        let is_squeezed =
            |ball: &u32| self.warm_start.balls.get(*ball as usize).is_some_and(|memory| memory.is_squeezed);
        contacts.overlapping.retain(|pair| !pair.iter().all(is_squeezed));
        let any_in_wall =
            contacts.on_walls.iter().any(|contact| -contact.gap > observed[contact.ball as usize].rounding());
        if contacts.overlapping.is_empty() && !any_in_wall {
            return false;
        }
        self.budget.spent += (observed.len() + contacts.pairs.len()) as u64;
        self.list_penetrations(observed, contacts, scratch);
        let Scratch { penetrations, shifts, overlaps, .. } = scratch;
        shifts.clear();
        shifts.resize(observed.len(), DVec2::ZERO);
        for _ in 0..PASSES {
            for &Penetration { balls: [a, b], normal, depth, share } in penetrations.iter() {
                let apart = normal * (depth - (shifts[a] - shifts[b]).dot(normal)).max(0.0);
                shifts[a] += apart * share;
                shifts[b] -= apart * (1.0 - share);
            }
            for contact in &contacts.on_walls {
                let (ball, shift) = (contact.ball as usize, &mut shifts[contact.ball as usize]);
                if overlaps[ball] || *shift != DVec2::ZERO {
                    *shift += contact.normal * (-contact.gap - shift.dot(contact.normal)).max(0.0);
                }
            }
        }
        self.shift(observed, contacts, shifts);
        penetrations.iter().any(|penetration| {
            let [a, b] = penetration.balls.map(|ball| &observed[ball]);
            a.position.distance(b.position) < b.radius
        })
    }

    /// Asks for the solver in the next frame for each ball that was moved or marked as embedded. The sweep would not
    /// notice an embedded ball's overlap by itself.
    pub(super) fn watch_shifted(&mut self, scratch: &mut Scratch) {
        let shifted = scratch.shifts.drain(..).enumerate().filter(|(_, shift)| *shift != DVec2::ZERO);
        for ball in shifted.map(|(ball, _)| ball).chain(scratch.merged.drain(..)) {
            if self.balls.bodies[ball].motion != Motion::Asleep {
                self.balls.ask_for_solver(ball, SolveTime::FRAME_END);
            }
        }
    }

    fn list_penetrations(&self, observed: &[BallView], contacts: &Contacts, scratch: &mut Scratch) {
        let Scratch { penetrations, overlaps, .. } = scratch;
        overlaps.clear();
        overlaps.resize(observed.len(), false);
        for contact in &contacts.on_walls {
            overlaps[contact.ball as usize] |= -contact.gap > observed[contact.ball as usize].rounding();
        }
        for &ball in contacts.overlapping.as_flattened() {
            overlaps[ball as usize] = true;
        }
        let neighbours = contacts.pairs.iter().map(|pair| [pair.ball, pair.other]);
        let neighbours = neighbours.filter(|&[a, b]| overlaps[a as usize] != overlaps[b as usize]);
        let pairs = contacts.overlapping.iter().copied().chain(neighbours);
        penetrations.clear();
        penetrations.extend(pairs.map(|pair| self.penetration(observed, pair.map(|ball| ball as usize))));
    }

    fn penetration(&self, observed: &[BallView], balls @ [ball, other]: [usize; 2]) -> Penetration {
        let (a, b) = (&observed[ball], &observed[other]);
        let distance = a.position.distance(b.position);
        let mut normal = if distance > 0.0 {
            (a.position - b.position) / distance
        } else {
            direction(GOLDEN_ANGLE * (ball + 2 * other) as f64)
        };
        let depth = a.radius + b.radius - distance - a.allowed_overlap(b);
        if depth > SQUASH * a.radius {
            let tilt = if (ball ^ other >> 1) & 1 == 0 { SQUASH_TILT } else { -SQUASH_TILT };
            normal = dvec2(1.0 - tilt * tilt / 2.0, tilt).rotate(normal);
        }
        let [a_mass, b_mass] = balls.map(|ball| self.balls.details[ball].mass);
        // In a heap the lighter ball has others behind it, so to move it alone would only pass the overlap on.
        let share = if a.is_pressed && b.is_pressed { 0.5 } else { b_mass / (a_mass + b_mass) };
        Penetration { balls, normal, depth, share }
    }

    /// Moves each ball by as much of its shift as the walls allow.
    fn shift(&mut self, observed: &[BallView], contacts: &mut Contacts, shifts: &[DVec2]) {
        for (ball, &shift) in shifts.iter().enumerate().filter(|(_, shift)| **shift != DVec2::ZERO) {
            self.slide(ball, shift);
            self.balls.jump(ball, self.balls.bodies[ball].position);
            let moved = self.balls.bodies[ball].position.distance(observed[ball].position);
            // After so long, its contacts are as stiff as they will get, and would only let it sink back.
            let has_had_time = self.warm_start.balls.get(ball).is_some_and(|memory| memory.settling == u8::MAX);
            if moved > SLEEP_SHIFT * observed[ball].radius && !has_had_time {
                let calm = &mut self.balls.details[ball].calm;
                *calm = SETTLED_AFTER.min(*calm);
            }
        }
        for contact in &contacts.on_walls {
            if -contact.gap > SQUASH * observed[contact.ball as usize].radius {
                self.leave_peg(contact.ball as usize, contact.collider as usize);
            }
        }
        let is_moved = |ball: u32| shifts[ball as usize] != DVec2::ZERO;
        for pair in contacts.pairs.iter_mut().filter(|pair| is_moved(pair.ball) | is_moved(pair.other)) {
            let [a, b] = [pair.ball, pair.other].map(|ball| self.balls.bodies[ball as usize].position);
            pair.offset = (a - b).as_vec2();
        }
        for contact in &mut contacts.on_walls {
            let ball = contact.ball as usize;
            contact.gap += (self.balls.bodies[ball].position - observed[ball].position).dot(contact.normal);
        }
    }

    /// A ball in a still peg that has no room on its own side moves out on the nearest side that has.
    #[cold]
    fn leave_peg(&mut self, index: usize, number: usize) {
        let collider = self.walls.colliders[number];
        let Body { position, radius, .. } = self.balls.bodies[index];
        let is_peg = collider.extent == 0.0 && !collider.moves();
        let Some(near) = collider.curve.nearest(position).filter(|near| is_peg && near.distance < collider.half_width)
        else {
            return;
        };
        let center = position - near.normal * near.distance;
        for side in (1..=PEG_SIDES / 2).flat_map(|side| [side, -side]) {
            let outward = direction(TAU * f64::from(side) / f64::from(PEG_SIDES)).rotate(near.normal);
            let way = Line::through(position, center + outward * collider.reach(radius));
            if self.first_in_way(index, way, Some(number)).is_none() {
                self.balls.jump(index, way.at(1.0));
                return;
            }
        }
    }

    /// The first solid collider, fixed where it now is, that a ball would touch if it were moved along `way`.
    fn first_in_way(&mut self, index: usize, way: Line, ignored: Option<usize>) -> Option<(usize, Touch)> {
        let radius = self.balls.bodies[index].radius;
        let swept = SweptBall { path: Path::along(way), radius, end: 1.0, duration: 1.0 };
        self.walls.first_touch(Bounds::between(way.anchor, way.at(1.0)).grown(radius), |number, collider| {
            self.budget.spent += 1;
            let is_solid = self.walls.solid(collider).is_some() && self.balls.meets(index, collider);
            if !is_solid || ignored == Some(number) {
                return None;
            }
            let touch = swept.sweep(&collider.standing_at(self.time), self.budget);
            touch.filter(|touch| touch.t <= 1.0 && self.walls.stops(collider, way.at(touch.t), self.time))
        })
    }

    /// Moves a ball as far as the walls allow, so that no push can take it through one.
    #[inline(never)]
    fn slide(&mut self, index: usize, mut shift: DVec2) {
        let body = &mut self.balls.bodies[index];
        if self.walls.any_near(&Bounds::around(body.position, body.radius + shift.length()).into(), 1) == 0 {
            body.position += shift;
            return;
        }
        for _ in 0..MOST_SLIDES {
            let path = Line { anchor: self.balls.bodies[index].position, direction: shift };
            let first = self.first_in_way(index, path, None);
            self.balls.bodies[index].position = path.at(first.map_or(1.0, |(_, touch)| touch.t));
            let Some((number, touch)) = first else { return };
            shift = (shift * (1.0 - touch.t)).reject_from_normalized(touch.normal);
            if let Some(radius) = self.walls.colliders[number].inner_radius(self.balls.bodies[index].radius) {
                // Along an arc the way on is a chord, not the tangent.
                shift += touch.normal * (shift.length_squared() / radius).min(shift.length());
            }
        }
    }

    /// Marks the balls whose centres are still inside other balls, as in a crowd that starts on one spot. Hits between
    /// such balls would be meaningless and endless. So for this frame an embedded ball hits only walls, and other balls
    /// hit the one that it is inside.
    #[cold]
    pub(super) fn mark_embedded(&mut self, grid: &mut Grid, Scratch { merged, found, .. }: &mut Scratch) {
        grid.reset(self.balls.bodies.len(), false, || grid_sizing(&self.balls.bodies, 0.0));
        for index in 0..self.balls.len() {
            let Body { position, radius, .. } = self.balls.bodies[index];
            let layers = self.balls.details[index].layers;
            if radius == 0.0 {
                continue;
            }
            self.budget.spent += grid.find(index, layers, Bounds::around(position, 0.0), found) + found.len() as u64;
            let around = found.drain(..).map(|[_, other]| other).filter(|&other| {
                let body = &self.balls.bodies[other as usize];
                let is_inside = position.distance(body.position) < body.radius && radius < 2.0 * body.radius;
                is_inside && self.balls.can_push(index, other as usize)
            });
            let host = around.min();
            self.balls.bodies[index].flags.set(Flags::EMBEDDED, host.is_some());
            if let Some(host) = host {
                merged.extend([index, host as usize]);
            } else {
                grid.insert(index, layers, Bounds::around(position, radius), grid.level_for(2.0 * radius, 0).0);
            }
        }
    }
}
