//! Undoing overlap by moving balls, never by giving them speed.

use super::mover::positive;
use super::{Pair, RestScratch, Resting};
use crate::physics::balls::Body;
use crate::physics::broad::{Discs, RUN, Run, ones, which};
use crate::physics::geometry::{Bounds, Line, Touch, direction};
use crate::physics::path::Path;
use crate::physics::piece::{Drive, Piece};
use crate::physics::sweep::Probe;
use crate::physics::tolerance::{OVERLAP, RESTING_OVERLAP, ROUNDING, SQUASH, SQUASH_TILT};
use bevy::math::{DVec2, dvec2};
use std::f64::consts::TAU;
use wide::f32x4;

const LOOSE_PASSES: usize = 2;
/// Share of its radius that a ball in a heap is moved in one step. Any farther, and it would be
/// pushed into balls that it was not near.
const MOST_HEAP_SHIFT: f64 = 0.4;
/// Walls that a shifted ball may slide along in one step.
const MOST_SLIDES: usize = 4;
/// Directions in which a ball looks for a way out of a peg.
const PEG_SIDES: i32 = 24;

impl Resting<'_> {
    pub(super) fn separate(&mut self, scratch: &mut RestScratch) {
        scratch.shifts.clear();
        scratch.shifts.resize(self.balls.len(), DVec2::ZERO);
        let error = |ball: u32| {
            let body = &self.balls.bodies[ball as usize];
            OVERLAP * body.radius / 2.0 + ROUNDING * body.position.abs().max_element()
        };
        let heaps_are_clear = scratch.deepest.resting <= (RESTING_OVERLAP + OVERLAP) as f32;
        let walls_are_clear = || scratch.on_walls.iter().all(|contact| -contact.gap <= error(contact.ball));
        let others_are_clear = || scratch.loose.iter().all(|(pair, _)| self.depth_to_undo(pair) <= error(pair.ball));
        if heaps_are_clear && walls_are_clear() && others_are_clear() {
            return;
        }
        self.balls.unsettled = true;
        if !scratch.lanes.is_empty() {
            self.part_resting(scratch);
        }
        self.part_loose(scratch);
        self.shift(scratch);
    }

    /// Lifting a ball out of the one that it bounces on would give it energy.
    fn depth_to_undo(&self, pair: &Pair) -> f64 {
        let allowed = RESTING_OVERLAP * f64::from(pair.radius);
        if self.step.kick > 0.0 && -pair.gap <= allowed { -pair.gap - allowed } else { -pair.gap }
    }

    #[inline(never)]
    fn part_resting(&self, scratch: &mut RestScratch) {
        let passes = self.parting_passes(scratch);
        let RestScratch { lanes, on_walls, shifts, deepest, .. } = scratch;
        let is_strained = deepest.is_strained();
        lanes.begin_parting(self.balls.bodies.iter().map(|body| MOST_HEAP_SHIFT * body.radius));
        for _ in 0..passes {
            lanes.part(on_walls, is_strained);
        }
        for (ball, shift) in shifts.iter_mut().enumerate() {
            *shift = lanes.shift(ball);
        }
    }

    /// These pairs and the walls are parted in full precision, since they may leave no overlap at all.
    #[inline(never)]
    fn part_loose(&self, RestScratch { loose, on_walls, shifts, .. }: &mut RestScratch) {
        for _ in 0..LOOSE_PASSES {
            for (pair, share) in loose.iter() {
                let a = pair.ball as usize;
                let b = pair.other as usize;
                let depth = self.depth_to_undo(pair);
                let mut normal = pair.normal;
                if depth > SQUASH * f64::from(pair.radius) {
                    let tilt = if (a ^ b >> 1) & 1 == 0 { SQUASH_TILT } else { -SQUASH_TILT };
                    normal = dvec2(1.0 - tilt * tilt / 2.0, tilt).rotate(normal);
                }
                let apart = normal * positive(depth - (shifts[a] - shifts[b]).dot(normal));
                shifts[a] += apart * share;
                shifts[b] -= apart * (1.0 - share);
            }
            for contact in on_walls.iter() {
                let shift = &mut shifts[contact.ball as usize];
                *shift += contact.normal * (-contact.gap - shift.dot(contact.normal)).max(0.0);
            }
        }
    }

    /// Moves each ball by as much of its shift as the walls allow.
    #[inline(never)]
    fn shift(&mut self, RestScratch { lanes, on_walls, shifts, run, .. }: &mut RestScratch) {
        for (first, shifts) in (0..).step_by(RUN).zip(shifts.chunks_mut(RUN)) {
            self.shift_run(first, shifts, run);
        }
        for contact in on_walls.iter() {
            let index = contact.ball as usize;
            let from = self.balls.bodies[index].position;
            if -contact.gap > SQUASH * f64::from(contact.radius) {
                self.leave_peg(index, contact.piece as usize);
                shifts[index] += self.balls.bodies[index].position - from;
            }
        }
        if !lanes.is_empty() {
            lanes.widen_gaps(shifts);
        }
        for contact in on_walls {
            contact.gap += shifts[contact.ball as usize].dot(contact.normal);
        }
    }

    /// Leaves in `shifts` how far each ball of a run has really been moved.
    fn shift_run(&mut self, first: usize, shifts: &mut [DVec2], run: &mut Run) {
        let moved = which(shifts, |shift| shift.cmpne(DVec2::ZERO).any());
        let mut discs = Discs::default();
        for at in ones(moved) {
            let body = &self.balls.bodies[first + at];
            discs.set(at, body.position, body.radius + shifts[at].abs().max_element());
        }
        run.begin_around(first, moved, &discs, |_| f32x4::ZERO);
        let near_walls = self.walls.any_near_run(run, moved);
        for at in ones(moved) {
            let from = self.balls.bodies[first + at].position;
            if near_walls >> at & 1 == 0 {
                self.balls.bodies[first + at].position += shifts[at];
            } else {
                self.slide(first + at, shifts[at]);
            }
            shifts[at] = self.balls.bodies[first + at].position - from;
        }
    }

    /// A ball in a still peg that has no room on its own side moves out on the nearest side that has.
    #[cold]
    fn leave_peg(&mut self, index: usize, number: usize) {
        let piece = self.walls.pieces[number];
        let Body { position, radius, .. } = self.balls.bodies[index];
        let is_peg = piece.extent == 0.0 && !piece.moves();
        let Some(near) = piece.curve.nearest(position).filter(|near| is_peg && near.distance < piece.half_width) else {
            return;
        };
        let center = position - near.normal * near.distance;
        for side in (1..=PEG_SIDES / 2).flat_map(|side| [side, -side]) {
            let outward = direction(TAU * f64::from(side) / f64::from(PEG_SIDES)).rotate(near.normal);
            let way = Line::through(position, center + outward * piece.reach(radius));
            if self.first_in_way(index, way, Some(number)).is_none() {
                self.balls.bodies[index].position = way.at(1.0);
                return;
            }
        }
    }

    /// The first solid piece, held still, that a ball would touch if it were moved along `way`.
    fn first_in_way(&mut self, index: usize, way: Line, ignored: Option<usize>) -> Option<(usize, Touch)> {
        let radius = self.balls.bodies[index].radius;
        let probe = Probe { path: Path::along(way), radius, end: 1.0, step: 1.0 };
        self.walls.first_touch(Bounds::between(way.anchor, way.at(1.0)).grown(radius), |number, piece| {
            self.budget.spent += 1;
            let is_solid = self.walls.solid(piece).is_some() && self.balls.meets(index, piece);
            if !is_solid || ignored == Some(number) {
                return None;
            }
            let touch = probe.sweep(&Piece { drive: Drive::default(), ..*piece }, self.budget);
            touch.filter(|touch| touch.t <= 1.0 && self.walls.stops(piece, way.at(touch.t), 0.0))
        })
    }

    /// Moves a ball as far as the walls allow, so that no push can take it through one.
    #[inline(never)]
    fn slide(&mut self, index: usize, mut shift: DVec2) {
        for _ in 0..MOST_SLIDES {
            let path = Line { anchor: self.balls.bodies[index].position, direction: shift };
            let first = self.first_in_way(index, path, None);
            self.balls.bodies[index].position = path.at(first.map_or(1.0, |(_, touch)| touch.t));
            let Some((number, touch)) = first else { return };
            shift = (shift * (1.0 - touch.t)).reject_from_normalized(touch.normal);
            if let Some(radius) = self.walls.pieces[number].inner_radius(self.balls.bodies[index].radius) {
                // Along an arc the way on is a chord, not the tangent.
                shift += touch.normal * (shift.length_squared() / radius).min(shift.length());
            }
        }
    }
}
