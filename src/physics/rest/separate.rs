//! Undoing overlap by moving balls, never by giving them speed.

use super::{Contact, Scratch, Stage, stack};
use crate::physics::geometry::{Bounds, Line};
use crate::physics::path::Path;
use crate::physics::piece::{Drive, Piece};
use crate::physics::sweep::Probe;
use crate::physics::tolerance::{OVERLAP, RESTING_OVERLAP, ROUNDING, SQUASH, SQUASH_TILT};
use bevy::math::{DVec2, dvec2};

const PASSES: usize = 2;
/// Walls that a shifted ball may slide along in one step.
const MOST_SLIDES: usize = 4;

impl Stage<'_> {
    #[inline(never)]
    pub(super) fn separate(&mut self, Scratch { pairs, on_walls, shifts, .. }: &mut Scratch) {
        let bodies = &self.balls.bodies;
        shifts.clear();
        shifts.resize(bodies.len(), DVec2::ZERO);
        let error = |ball: u32| {
            let body = &bodies[ball as usize];
            OVERLAP * body.radius / 2.0 + ROUNDING * body.position.abs().max_element()
        };
        // Lifting a ball out of the one that it bounces on would give it energy.
        let is_pulled = self.step.kick > 0.0;
        let depth = |pair: &Contact| {
            let allowed = RESTING_OVERLAP * f64::from(pair.smaller);
            if pair.rests || is_pulled && -pair.gap <= allowed { -pair.gap - allowed } else { -pair.gap }
        };
        if on_walls.iter().all(|contact| -contact.gap <= error(contact.ball))
            && pairs.iter().all(|pair| depth(pair) <= error(pair.ball))
        {
            return;
        }
        self.balls.unsettled = true;
        for _ in 0..PASSES {
            for pair in pairs.iter() {
                let (a, b, depth, mut normal) = (pair.ball as usize, pair.other as usize, depth(pair), pair.normal);
                if depth > SQUASH * f64::from(pair.smaller) {
                    let tilt = if (a ^ b >> 1) & 1 == 0 { SQUASH_TILT } else { -SQUASH_TILT };
                    normal = dvec2(1.0 - tilt * tilt / 2.0, tilt).rotate(normal);
                }
                let (left, share) = (depth - (shifts[a] - shifts[b]).dot(normal), stack::share(pair.share, pair.lean));
                let apart = normal * if left > 0.0 { left } else { 0.0 };
                shifts[a] += apart * share;
                shifts[b] -= apart * (1.0 - share);
            }
            for contact in on_walls.iter() {
                let shift = &mut shifts[contact.ball as usize];
                *shift += contact.normal * (-contact.gap - shift.dot(contact.normal)).max(0.0);
            }
        }
        for (index, shift) in shifts.iter_mut().enumerate().filter(|(_, shift)| **shift != DVec2::ZERO) {
            let body = &mut self.balls.bodies[index];
            let from = body.position;
            if !self.walls.any_near(Bounds::between(from, from + *shift).grown(body.radius)) {
                body.position += *shift;
                *shift = body.position - from;
                continue;
            }
            self.slide(index, *shift);
            *shift = self.balls.bodies[index].position - from;
        }
        for pair in pairs {
            pair.gap += (shifts[pair.ball as usize] - shifts[pair.other as usize]).dot(pair.normal);
        }
        for contact in on_walls {
            contact.gap += shifts[contact.ball as usize].dot(contact.normal);
        }
    }

    /// Moves a ball as far as the walls allow, so that no push can take it through one.
    #[inline(never)]
    fn slide(&mut self, index: usize, mut shift: DVec2) {
        for _ in 0..MOST_SLIDES {
            let body = &self.balls.bodies[index];
            let path = Line { anchor: body.position, direction: shift };
            let probe = Probe { path: Path::along(path), radius: body.radius, end: 1.0, step: 1.0 };
            let first =
                self.walls.first_touch(Bounds::between(path.anchor, path.at(1.0)).grown(body.radius), |_, piece| {
                    self.budget.spent += 1;
                    self.walls.solid(piece).filter(|_| self.balls.meets(index, piece.wall, piece.layers))?;
                    probe.sweep(&Piece { drive: Drive::default(), ..*piece }, self.budget)
                        .filter(|touch| touch.t <= 1.0)
                });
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
