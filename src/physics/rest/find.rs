//! Finding what touches or nearly does.

use super::{Contact, Scratch, Stage};
use crate::physics::ball::Motion;
use crate::physics::broad::Grid;
use crate::physics::geometry::{Bounds, Nearest, direction};
use crate::physics::settings::Method;
use crate::physics::tolerance::{OVERLAP, SKIN, TOUCHING};
use bevy::math::DVec2;

/// Bounds on what one ball looks at, so that a crowd on one spot costs no more than a heap. A ball
/// that is not squashed has fewer neighbours of its own size.
const MOST_NEIGHBOURS: usize = 24;
const MOST_CELLS_DEEP: usize = 4;
const MOST_WALLS: usize = 16;
/// Radians. Balls on the very same spot part in directions this far apart, which never repeat.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

impl Stage<'_> {
    pub(super) fn find_contacts(&mut self, grid: &mut Grid, scratch: &mut Scratch) {
        let count = self.balls.len();
        grid.reset(&self.balls.bodies, 0.0, self.step.settings.method == Method::BruteForce);
        scratch.pairs.clear();
        scratch.on_walls.clear();
        scratch.found_by.clear();
        scratch.found_by.resize(count, u32::MAX);
        let sleepers_first: &[bool] = if self.balls.asleep > 0 { &[true, false] } else { &[false] };
        for &sleepers in sleepers_first {
            for index in 0..count {
                let body = self.balls.bodies[index];
                if (body.motion == Motion::Asleep) != sleepers {
                    continue;
                }
                let range = body.radius + self.margin(body.radius) / 2.0;
                let bounds = Bounds::around(body.position, range);
                if !sleepers {
                    self.balls.bodies[index].motion = Motion::Free;
                    self.find_walls(index, &mut scratch.on_walls);
                }
                if body.radius > 0.0 {
                    if !sleepers {
                        self.find_neighbours(index, bounds, grid, scratch);
                    }
                    grid.insert(index, bounds, grid.level_for(2.0 * range, 0).0);
                }
            }
        }
    }

    /// The gap that a resting ball can close within the step.
    #[inline]
    fn margin(&self, radius: f64) -> f64 {
        self.step.rest_speed(radius) * self.step.seconds
    }

    #[inline]
    fn find_neighbours(&mut self, index: usize, bounds: Bounds, grid: &Grid, scratch: &mut Scratch) {
        let (bodies, details, step) = (&self.balls.bodies, &self.balls.details, self.step);
        let (body, first) = (&bodies[index], scratch.pairs.len());
        let (rest_speed, mut large) = (step.rest_speed(body.radius), 0);
        self.budget.spent += 2;
        grid.query(bounds, MOST_CELLS_DEEP, |number| {
            let other = &bodies[number];
            let (offset, reach) = (body.position - other.position, body.radius + other.radius);
            let rest_speed =
                if other.radius < body.radius { step.rest_speed(other.radius) } else { rest_speed };
            if offset.length_squared() > (reach + rest_speed * step.seconds).powi(2)
                || std::mem::replace(&mut scratch.found_by[number], index as u32) == index as u32
                || !details[index].layers.meet(details[number].layers)
                || large >= MOST_NEIGHBOURS
            {
                return;
            }
            large += usize::from(offset.length_squared() < (reach - other.radius / 2.0).powi(2));
            let Nearest { distance, mut normal, .. } = Nearest::of_point(offset, DVec2::ZERO);
            if distance == 0.0 {
                normal = direction(GOLDEN_ANGLE * (index + 2 * number) as f64);
            }
            let limit = if body.pressed || other.pressed {
                rest_speed
            } else {
                step.landing_speed(normal).max(step.landing_speed(-normal)).min(rest_speed)
            };
            let (gap, closing) = (distance - reach, (other.velocity - body.velocity).dot(normal));
            let touching = step.lossy
                || body.pressed
                || other.pressed
                || gap <= OVERLAP.sqrt() * body.radius && -closing <= limit;
            let slow = closing <= limit && touching;
            if other.motion == Motion::Asleep {
                if slow || gap < 0.0 {
                    self.balls.disturbed.push(details[number].heap);
                }
            } else {
                scratch.pairs.push(Contact { ball: index as u32, other: number as u32, normal, gap, slow });
            }
        });
        // The solver's result depends on the order, which must not depend on the grid.
        scratch.pairs[first..].sort_unstable_by_key(|contact| contact.other);
    }

    #[inline]
    fn find_walls(&mut self, index: usize, contacts: &mut Vec<Contact>) {
        let (body, first, step) = (&self.balls.bodies[index], contacts.len(), self.step);
        let margin = self.margin(body.radius);
        self.walls.around(body.position, body.radius + margin, 0.0, |number, piece, near| {
            let (gap, size) = (near.distance - piece.reach(body.radius), piece.size(body.radius));
            self.budget.spent += 1;
            if gap > margin.max(piece.skin())
                || !piece.layers.meet(self.balls.details[index].layers)
                || self.balls.passes(index, piece.wall as usize)
            {
                return;
            }
            let closing = (piece.drive.velocity_at(body.position, 0.0) - body.velocity).dot(near.normal);
            let landing = step.landing_speed(near.normal);
            // A lone ball rests only on what it really touches, so a near miss stays a miss.
            let slow = if body.pressed {
                closing <= step.rest_speed(body.radius)
            } else if step.lossy {
                gap <= TOUCHING * size && closing <= landing
            } else {
                gap <= OVERLAP.sqrt() * TOUCHING * size && closing.abs() <= landing
            };
            let bumper =
                self.walls.solid(piece).and_then(|wall| wall.restitution).is_some_and(|own| own > 1.0);
            let slow = slow && !(bumper && closing > step.fall * TOUCHING);
            contacts.push(Contact {
                ball: index as u32,
                other: number as u32,
                normal: near.normal,
                gap,
                slow,
            });
        });
        if contacts.len() > first + 1 {
            self.drop_hidden(index, contacts, first);
        }
    }

    /// Drops contacts that lie behind a nearer one's tangent, such as the end of the next floor
    /// tile, which would bump a sliding ball.
    fn drop_hidden(&self, index: usize, contacts: &mut Vec<Contact>, first: usize) {
        contacts[first..].sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.other.cmp(&b.other)));
        let body = &self.balls.bodies[index];
        let error = SKIN * (body.position.abs().max_element() + body.radius) + OVERLAP * body.radius;
        let mut kept = first;
        for next in first..contacts.len() {
            let contact = contacts[next];
            let mobile = |contact: &Contact| {
                self.walls
                    .is_mobile(contact.other as usize)
                    .then(|| self.walls.pieces[contact.other as usize].wall)
            };
            let hides = |nearer: &Contact| {
                let depth = (body.radius + contact.gap) * contact.normal.dot(nearer.normal);
                nearer.other == contact.other
                    || mobile(nearer) == mobile(&contact)
                        && contact.normal.dot(nearer.normal) > 0.5
                        && depth >= body.radius + nearer.gap - error
            };
            if kept - first < MOST_WALLS && !contacts[first..kept].iter().any(hides) {
                contacts[kept] = contact;
                kept += 1;
            }
        }
        contacts.truncate(kept);
    }
}
