//! Finding what touches or nearly does.

use super::{Contact, RestScratch, Resting};
use crate::physics::balls::{Body, Motion};
use crate::physics::broad::{BATCH, Found, Grid};
use crate::physics::geometry::{Bounds, Nearest, direction};
use crate::physics::tolerance::{ELASTIC_TOUCHING, HEAP_SHOCK, OVERLAP, SKIN, SLEEP_KICKS, TOUCHING};
use bevy::math::DVec2;

/// Bounds on what one ball looks at, so that a crowd on one spot costs no more than a heap. A ball
/// that is not squashed has fewer neighbours of its own size.
const MOST_SQUASHED: usize = 12;
const MOST_CELLS_DEEP: usize = 4;
const MOST_WALLS: usize = 16;
/// Radians. Balls on the very same spot part in directions this far apart, which never repeat.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

impl Resting<'_> {
    fn begin_search(&self, grid: &mut Grid, scratch: &mut RestScratch) {
        grid.reset(&self.balls.bodies, 0.0, false);
        scratch.pairs.clear();
        scratch.on_walls.clear();
        if self.balls.asleep == 0 {
            return;
        }
        for (index, body) in self.balls.bodies.iter().enumerate() {
            if body.motion == Motion::Asleep && body.radius > 0.0 {
                let range = body.radius + self.margin(body.radius) / 2.0;
                grid.insert(index, Bounds::around(body.position, range), grid.level_for(2.0 * range, 0).0);
            }
        }
    }

    /// Looks around each ball from `first` on, as far as the budget allows. Returns the next ball's number.
    #[inline(never)]
    pub(super) fn find_contacts(&mut self, first: usize, grid: &mut Grid, scratch: &mut RestScratch) -> usize {
        if first == 0 {
            self.begin_search(grid, scratch);
        }
        for index in first..self.balls.len() {
            if index > first && self.budget.is_spent() {
                return index;
            }
            let Body { position, radius, motion, .. } = self.balls.bodies[index];
            if motion == Motion::Asleep {
                continue;
            }
            if motion == Motion::Held {
                self.balls.bodies[index].motion = Motion::Free;
            }
            let margin = self.margin(radius);
            if self.walls.any_near(Bounds::around(position, radius + margin)) {
                self.find_walls(index, &mut scratch.on_walls);
            }
            if radius > 0.0 {
                let range = radius + margin / 2.0;
                let found = &mut scratch.found;
                let level = grid.level_for(2.0 * range, 0).0;
                let first = found.len();
                self.budget.spent +=
                    1 + grid.enter(index, Bounds::around(position, range), level, MOST_CELLS_DEEP, found);
                if grid.may_repeat() || found.len() > first + MOST_SQUASHED {
                    self.thin_out(found, first);
                }
            }
            if scratch.found.len() >= BATCH {
                self.find_pairs(scratch);
            }
        }
        self.find_pairs(scratch);
        self.balls.len()
    }

    /// Drops, from what one ball has found, repeats and all but a few of those it is squashed into.
    #[inline(never)]
    fn thin_out(&self, found: &mut Found, first: usize) {
        found[first..].sort_unstable();
        let mut kept = first;
        let mut squashed = 0;
        let mut last = None;
        for at in first..found.len() {
            let body = &self.balls.bodies[found[at][0] as usize];
            let other = &self.balls.bodies[found[at][1] as usize];
            let deep = body.position.distance_squared(other.position) < (body.radius + other.radius / 2.0).powi(2);
            squashed += usize::from(deep);
            let is_new = last.replace(found[at]) != Some(found[at]);
            if is_new && (!deep || squashed <= MOST_SQUASHED) {
                found[kept] = found[at];
                kept += 1;
            }
        }
        found.truncate(kept);
    }

    /// The gap that a resting ball can close within the step.
    #[inline]
    fn margin(&self, radius: f64) -> f64 {
        self.step.rest_speed(radius) * self.step.seconds
    }

    #[inline(never)]
    fn find_pairs(&mut self, RestScratch { found, pairs, .. }: &mut RestScratch) {
        let bodies = &self.balls.bodies;
        let details = &self.balls.details;
        let step = self.step;
        let rest_speed = |a: &Body, b: &Body| step.rest_speed(if a.radius < b.radius { a.radius } else { b.radius });
        // First a sieve without branches, since which pairs pass is anyone's guess.
        let mut near = 0;
        self.budget.spent += found.len() as u64;
        for at in 0..found.len() {
            let body = &bodies[found[at][0] as usize];
            let other = &bodies[found[at][1] as usize];
            let range = body.radius + other.radius + rest_speed(body, other) * step.seconds;
            found[near] = found[at];
            near += usize::from(body.position.distance_squared(other.position) <= range * range);
        }
        for [ball, number] in found.drain(..).take(near) {
            let body = &bodies[ball as usize];
            let other = &bodies[number as usize];
            let Nearest { distance, mut normal, .. } = Nearest::of_point(body.position - other.position, DVec2::ZERO);
            let gap = distance - body.radius - other.radius;
            let pressed = [ball, number].map(|ball| details[ball as usize].pressed);
            if !self.balls.meet(ball as usize, number as usize) {
                continue;
            }
            if distance == 0.0 {
                normal = direction(GOLDEN_ANGLE * f64::from(ball + 2 * number));
            }
            let closing = (other.velocity - body.velocity).dot(normal);
            let were_held = details[ball as usize].held && details[number as usize].held;
            let stand = were_held && closing.abs() <= 2.0 * SLEEP_KICKS * step.kick && gap <= TOUCHING * body.radius;
            let shock = if pressed[0] & pressed[1] { HEAP_SHOCK } else { 1.0 };
            let lands = || {
                let landing = step.joining_speed(normal);
                let only_touches = gap <= ELASTIC_TOUCHING * body.radius && -closing <= landing;
                closing <= landing && (step.lossy || only_touches)
            };
            let slow = stand || closing <= rest_speed(body, other) * shock && (pressed[0] | pressed[1] || lands());
            if other.motion != Motion::Asleep {
                let ball_is_smaller = body.radius <= other.radius;
                let smaller = if ball_is_smaller { body.radius } else { other.radius } as f32;
                pairs.push(Contact {
                    ball,
                    other: number,
                    normal,
                    gap,
                    smaller,
                    ball_is_smaller,
                    rests: slow,
                    ..Contact::default()
                });
            } else if slow || gap < 0.0 {
                self.balls.disturbed.push(details[number as usize].heap);
            }
        }
    }

    #[inline(never)]
    fn find_walls(&mut self, index: usize, contacts: &mut Vec<Contact>) {
        let body = &self.balls.bodies[index];
        let first = contacts.len();
        let step = self.step;
        let margin = self.margin(body.radius);
        self.walls.around(body.position, body.radius + margin, 0.0, |number, piece, near| {
            let gap = near.distance - piece.reach(body.radius);
            let size = piece.size(body.radius);
            self.budget.spent += 1;
            // A point cannot rest on the tip of a wall, whose normal is only rounding error.
            let on_tip = body.radius + piece.half_width == 0.0 && near.t2.is_none() && piece.curve.segment().is_some();
            if on_tip || gap > margin.max(piece.skin()) || !self.balls.meets(index, piece) {
                return;
            }
            let closing = (piece.drive.velocity_at(body.position, 0.0) - body.velocity).dot(near.normal);
            let landing = step.joining_speed(near.normal);
            // A lone ball rests only on what it really touches, so a near miss stays a miss.
            let slow = if self.balls.details[index].pressed || self.balls.details[index].held {
                closing <= step.rest_speed(body.radius)
            } else if step.lossy {
                gap <= TOUCHING * size && closing <= landing
            } else {
                gap <= ELASTIC_TOUCHING * size && closing.abs() <= landing
            };
            let bumper = self.walls.solid(piece).and_then(|wall| wall.restitution).is_some_and(|own| own > 1.0);
            let rests = slow && !(bumper && closing > step.kick * TOUCHING);
            let ball = index as u32;
            let other = number as u32;
            let smaller = body.radius as f32;
            contacts.push(Contact {
                ball,
                other,
                normal: near.normal,
                gap,
                smaller,
                share: 1.0,
                rests,
                ..Contact::default()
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
                self.walls.is_mobile(contact.other as usize).then(|| self.walls.pieces[contact.other as usize].wall)
            };
            let hides = |nearer: &Contact| {
                let depth = (body.radius + contact.gap) * contact.normal.dot(nearer.normal);
                let faces_alike = mobile(nearer) == mobile(&contact) && contact.normal.dot(nearer.normal) > 0.5;
                let lies_behind = depth >= body.radius + nearer.gap - error;
                nearer.other == contact.other || faces_alike && lies_behind
            };
            if kept - first < MOST_WALLS && !contacts[first..kept].iter().any(hides) {
                contacts[kept] = contact;
                kept += 1;
            }
        }
        contacts.truncate(kept);
    }
}
