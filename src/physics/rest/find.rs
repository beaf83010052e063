//! Finding what touches or nearly does.

use super::{Contact, RestScratch, Resting};
use crate::physics::balls::{Body, Motion};
use crate::physics::broad::{Discs, Found, Grid, RUN, lowest, ones};
use crate::physics::geometry::Bounds;
use crate::physics::tolerance::{ELASTIC_TOUCHING, OVERLAP, SKIN, TOUCHING};
use bevy::math::DVec2;

/// Bounds on what one ball looks at, so that a crowd on one spot costs no more than a heap. A ball
/// that is not squashed has fewer neighbours of its own size.
const MOST_SQUASHED: usize = 12;
const MOST_CELLS_DEEP: usize = 4;
const MOST_WALLS: usize = 16;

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
                let range = body.radius + self.step.heap_margin(body.radius) / 2.0;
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
        for start in (first..self.balls.len()).step_by(RUN) {
            if start > first && self.budget.is_spent() {
                return start;
            }
            self.look_around(start, grid, scratch);
            self.enter_run(grid, scratch);
            self.find_pairs(scratch);
        }
        self.balls.len()
    }

    /// Finds the walls around a run of balls, and makes the usual ones wait to enter the grid.
    #[inline(never)]
    fn look_around(&mut self, first: usize, grid: &mut Grid, scratch: &mut RestScratch) {
        let end = self.balls.len().min(first + RUN);
        let mut discs = Discs::default();
        let mut awake = lowest(end - first);
        for (at, body) in self.balls.bodies[first..end].iter_mut().enumerate() {
            discs.set(at, body.position, body.radius);
            match body.motion {
                Motion::Asleep => awake ^= 1 << at,
                Motion::Held => body.motion = Motion::Free,
                _ => {}
            }
        }
        let solid = scratch.run.begin_around(first, awake, &discs, |radii| self.step.search_margins(radii));
        for at in ones(self.walls.any_near_run(&scratch.run, awake)) {
            self.find_walls(first + at, &mut scratch.on_walls);
        }
        let unusual = solid & !scratch.run.place(solid, grid);
        for index in ones(unusual).map(|at| first + at) {
            let Body { position, radius, .. } = self.balls.bodies[index];
            let range = radius + self.step.heap_margin(radius) / 2.0;
            let level = grid.level_for(2.0 * range, 0).0;
            let bounds = Bounds::around(position, range);
            self.enter_alone(grid, &mut scratch.found, |grid, found| {
                grid.enter(index, bounds, level, MOST_CELLS_DEEP, found)
            });
        }
    }

    fn enter_run(&mut self, grid: &mut Grid, RestScratch { run, found, .. }: &mut RestScratch) {
        self.budget.spent += 2 * run.len() as u64;
        loop {
            let first = found.len();
            grid.enter_run(run, found);
            let is_swamped = |pairs: &[[u32; 2]]| pairs[0][0] == pairs[MOST_SQUASHED][0];
            if grid.may_repeat() || found[first..].windows(MOST_SQUASHED + 1).any(is_swamped) {
                self.thin_out(found, first, grid);
            }
            let Some(crowded) = run.pop() else { break };
            self.enter_alone(grid, found, |grid, found| grid.enter_at(crowded, MOST_CELLS_DEEP, found));
        }
    }

    #[inline(never)]
    fn enter_alone(&mut self, grid: &mut Grid, found: &mut Found, enter: impl FnOnce(&mut Grid, &mut Found) -> u64) {
        let first = found.len();
        self.budget.spent += 1 + enter(grid, found);
        if grid.may_repeat() || found.len() > first + MOST_SQUASHED {
            self.thin_out(found, first, grid);
        }
    }

    /// Drops, from what each ball has found, repeats and all but a few of those that it is squashed into.
    #[inline(never)]
    fn thin_out(&self, found: &mut Found, first: usize, grid: &Grid) {
        for pairs in found[first..].chunk_by_mut(|one, next| one[0] == next[0]) {
            if grid.may_repeat() || pairs.len() > MOST_SQUASHED {
                pairs.sort_unstable();
            }
        }
        let mut kept = first;
        let mut squashed = 0;
        let mut last: Option<[u32; 2]> = None;
        for at in first..found.len() {
            if last.is_some_and(|[ball, _]| ball != found[at][0]) {
                squashed = 0;
            }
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
            let (ball, piece, radius) = (index as u32, number as u32, body.radius as f32);
            contacts.push(Contact { ball, piece, normal: near.normal, gap, load: DVec2::ZERO, radius, rests });
        });
        if contacts.len() > first + 1 {
            self.drop_hidden(index, contacts, first);
        }
    }

    /// Drops contacts that lie behind a nearer one's tangent, such as the end of the next floor
    /// tile, which would bump a sliding ball.
    fn drop_hidden(&self, index: usize, contacts: &mut Vec<Contact>, first: usize) {
        contacts[first..].sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.piece.cmp(&b.piece)));
        let body = &self.balls.bodies[index];
        let error = SKIN * (body.position.abs().max_element() + body.radius) + OVERLAP * body.radius;
        let mut kept = first;
        for next in first..contacts.len() {
            let contact = contacts[next];
            let mobile = |contact: &Contact| {
                self.walls.is_mobile(contact.piece as usize).then(|| self.walls.pieces[contact.piece as usize].wall)
            };
            let hides = |nearer: &Contact| {
                let depth = (body.radius + contact.gap) * contact.normal.dot(nearer.normal);
                let faces_alike = mobile(nearer) == mobile(&contact) && contact.normal.dot(nearer.normal) > 0.5;
                let lies_behind = depth >= body.radius + nearer.gap - error;
                nearer.piece == contact.piece || faces_alike && lies_behind
            };
            if kept - first < MOST_WALLS && !contacts[first..kept].iter().any(hides) {
                contacts[kept] = contact;
                kept += 1;
            }
        }
        contacts.truncate(kept);
    }
}
