//! The colliders that a ball touches or nearly does, and whether it is slow enough to rest on each.

use super::BallView;
use crate::physics::geometry::Nearest;
use crate::physics::solver::Solver;
use crate::physics::solver::contact::WallContact;
use crate::physics::solver::warm_start::{ContactForce, Key};
use crate::physics::state::{Collider, Flags};
use crate::physics::tolerance::{ELASTIC_REST_FALL_SPEEDS, ELASTIC_TOUCHING, OVERLAP, SKIN, TOUCHING};

/// The most that one ball keeps, so that a tangle of walls costs no more than a corner.
const MOST_WALLS: usize = 16;

impl Solver<'_> {
    #[inline(never)]
    pub(super) fn find_walls(&mut self, index: usize, ball: &mut BallView, contacts: &mut Vec<WallContact>) {
        let first = contacts.len();
        let mut work = 0;
        self.walls.around(ball.position, ball.range(), self.time, |number, collider, near| {
            work += 1;
            contacts.extend(self.wall_contact(index, ball, number, collider, near));
        });
        self.budget.spent += work;
        if contacts.len() > first + 1 {
            self.drop_hidden(ball, contacts, first);
        }
        let mut load_of =
            self.warm_start.on_walls.reader(contacts.get(first).map(|contact| contact.key).unwrap_or_default());
        for contact in &mut contacts[first..] {
            contact.load = load_of(contact.key);
        }
        ball.is_damped |= contacts[first..].iter().any(|contact| contact.is_slow && contact.is_lossy);
    }

    #[inline(always)]
    fn wall_contact(
        &self,
        index: usize,
        ball: &BallView,
        number: usize,
        collider: &Collider,
        Nearest { distance, normal, t2 }: Nearest,
    ) -> Option<WallContact> {
        let gap = distance - collider.reach(ball.radius);
        // A point cannot rest on the tip of a wall, whose normal is only rounding error.
        let on_tip = ball.radius + collider.half_width == 0.0 && t2.is_none() && collider.curve.segment().is_some();
        if on_tip || gap > (ball.range() - ball.radius).max(collider.skin()) || !self.balls.meets(index, collider) {
            return None;
        }
        let wall = self.walls.solid(collider)?;
        let material = self.interval.wall_material(self.balls, index, wall);
        let is_lossy = material.is_lossy();
        let size = collider.size(ball.radius);
        let closing = (collider.drive.velocity_at(ball.position, self.time) - ball.velocity).dot(normal);
        let (landing, fall_speed) = self.joining_speed(index, collider.fall_size(ball.radius), normal);
        // A lone ball rests only on what it really touches, so a near miss stays a miss.
        let is_slow = if ball.is_pressed || ball.was_constrained {
            let is_refereed = wall.refereed || self.balls.details[index].refereed;
            let is_absorbed = ball.is_pressed && !is_refereed && ball.absorbs(closing, material.restitution);
            // A wall that is trying again would otherwise hammer the heap that stopped it.
            let presses_again = ball.is_pressed
                && self.walls.has_stalled(collider.wall)
                && closing <= collider.top_speed() + ball.rest_speed();
            is_absorbed || presses_again || closing <= ball.rest_speed().max(ELASTIC_REST_FALL_SPEEDS * fall_speed)
        } else if is_lossy || ball.is_damped {
            gap <= TOUCHING * size && closing <= landing + ELASTIC_REST_FALL_SPEEDS * fall_speed
        } else {
            gap <= ELASTIC_TOUCHING * size && closing.abs() <= ELASTIC_REST_FALL_SPEEDS * fall_speed
        };
        let is_held = self.balls.bodies[index].flags.contains(Flags::HANDED_OVER) && gap <= TOUCHING * size;
        let is_kicked = material.restitution > 1.0 && closing > TOUCHING * fall_speed;
        Some(WallContact {
            ball: index as u32,
            collider: number as u32,
            normal,
            gap,
            key: Key::on_wall(index as u32, collider),
            load: ContactForce::default(),
            is_slow: is_slow && !is_kicked || is_held,
            is_lossy,
            friction: material.friction as f32,
            joint: collider.is_jointed().then_some(collider.joint),
        })
    }

    /// Drops contacts that lie behind a nearer one's tangent, such as the end of the next floor
    /// tile, which would bump a sliding ball.
    fn drop_hidden(&self, ball: &BallView, contacts: &mut Vec<WallContact>, first: usize) {
        contacts[first..].sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.collider.cmp(&b.collider)));
        let error = SKIN * (ball.position.abs().max_element() + ball.radius) + OVERLAP * ball.radius;
        let moving_wall = |contact: &WallContact| {
            let collider = &self.walls.colliders[contact.collider as usize];
            (collider.moves() || collider.is_jointed()).then_some(collider.wall)
        };
        let mut kept = first;
        for next in first..contacts.len() {
            let contact = contacts[next];
            let hides = |nearer: &WallContact| {
                let depth = (ball.radius + contact.gap) * contact.normal.dot(nearer.normal);
                let faces_alike =
                    moving_wall(nearer) == moving_wall(&contact) && contact.normal.dot(nearer.normal) > 0.5;
                let lies_behind = depth >= ball.radius + nearer.gap - error;
                nearer.collider == contact.collider || faces_alike && lies_behind
            };
            if kept - first < MOST_WALLS && !contacts[first..kept].iter().any(hides) {
                contacts[kept] = contact;
                kept += 1;
            }
        }
        contacts.truncate(kept);
        contacts[first..].sort_by_key(|contact| contact.key);
    }
}
