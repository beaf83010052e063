//! Ball against wall: which collider a ball meets first, and which walls it is passing through.

use crate::physics::geometry::{Bounds, Curve, Touch};
use crate::physics::model::{Budget, Wall};
use crate::physics::state::{Body, Collider, Flags, Motion, Reason};
use crate::physics::sweep::state::SweepState;
use crate::physics::time_of_impact::SweptBall;
use crate::physics::tolerance::{ROLLING_ONTO, SENSOR_MARGIN, TOUCHING};

/// The first collider that a ball touches before [`SweptBall::end`].
#[inline(always)]
pub fn first_wall(
    state: &SweepState,
    index: usize,
    swept: &SweptBall,
    bounds: Bounds,
    budget: &mut Budget,
) -> Option<(usize, Touch)> {
    let motion = state.balls.bodies[index].motion;
    let passing = state.balls.bodies[index].is_passing();
    let rolled_on = (motion == Motion::Rolling).then(|| state.balls.details[index].support.collider as usize);
    let first = state.walls.first_touch(bounds, |number, collider| {
        if rolled_on == Some(number) {
            return None;
        }
        budget.spent += 1;
        // Advances along a wall that the ball is passing through could be very many.
        if passing && !stands_in_way(state, collider, index) {
            return None;
        }
        let touch = swept.sweep(collider, budget).filter(|touch| touch.t <= swept.end);
        touch.filter(|_| stands_in_way(state, collider, index))
    });
    if state.walls.kinds.grazed > 0 {
        sensor_before(state, first, index, swept, bounds, budget).or(first)
    } else {
        first
    }
}

/// A sensor that lies on a wall is reached only to within rounding, and a rolling ball only grazes
/// it. So sensors are swept again with a slightly larger ball. So is a refereed wall that it may roll onto.
#[inline(never)]
fn sensor_before(
    state: &SweepState,
    first: Option<(usize, Touch)>,
    index: usize,
    swept: &SweptBall,
    bounds: Bounds,
    budget: &mut Budget,
) -> Option<(usize, Touch)> {
    let end = first.map_or(swept.end, |(_, touch)| touch.t);
    let first_wall = first.map(|(number, _)| state.walls.colliders[number].wall);
    let is_carried = matches!(state.balls.bodies[index].motion, Motion::Rolling | Motion::Constrained);
    let is_placed = state.balls.bodies[index].flags.contains(Flags::PLACED);
    state.walls.first_touch(bounds.grown(SENSOR_MARGIN * swept.radius), |_, collider| {
        let solid = state.walls.solid(collider);
        let may_roll_onto = |wall: &Wall| {
            (is_carried || is_placed) && wall.refereed && !state.balls.passages.is_reported(index, collider)
        };
        if !solid.is_none_or(may_roll_onto) || !stands_in_way(state, collider, index) {
            return None;
        }
        let radius = swept.radius + SENSOR_MARGIN * collider.size(swept.radius);
        if let Some(touch) = starts_on(state, swept, collider, radius, is_placed) {
            return Some(touch);
        }
        if solid.is_some() && !is_carried || first_wall == Some(collider.wall) {
            return None;
        }
        let touch = SweptBall { radius, end, ..*swept }.graze(collider, budget).filter(|touch| touch.t <= end)?;
        // One that comes more steeply is about to hit.
        let ball = swept.path.at(touch.t);
        let incoming = ball.velocity - collider.drive.velocity_at(ball.position, touch.t);
        (solid.is_none() || -incoming.dot(touch.normal) < ROLLING_ONTO * incoming.length()).then_some(touch)
    })
}

#[inline]
fn stands_in_way(state: &SweepState, collider: &Collider, index: usize) -> bool {
    state.balls.meets(index, collider) && state.walls.get(collider.wall as usize).is_some()
}

/// A drain takes even a ball that begins its path on it, and a referee hears of a ball that has been placed on its
/// wall.
fn starts_on(
    state: &SweepState,
    swept: &SweptBall,
    collider: &Collider,
    radius: f64,
    is_placed: bool,
) -> Option<Touch> {
    state.walls.get(collider.wall as usize).filter(|wall| wall.drain || wall.refereed && is_placed)?;
    let t = swept.path.start();
    let near = collider.curve_at(t).nearest(swept.path.at(t).position)?;
    (near.distance <= collider.reach(radius)).then_some(Touch { t, t2: near.t2, normal: near.normal })
}

/// Whether a touch on a solid collider is no bounce. It is then the touch of the slightly larger ball, or that of a
/// ball which has been placed on the collider and is not moving into it.
pub fn is_graze(state: &SweepState, index: usize, collider: &Collider, Touch { t: time, normal, .. }: Touch) -> bool {
    let Body { radius, motion, flags, clock, .. } = state.balls.bodies[index];
    let ball = state.path(index).at(time);
    let is_closing = (ball.velocity - collider.drive.velocity_at(ball.position, time)).dot(normal) < 0.0;
    let starts_on_it = flags.contains(Flags::PLACED) && time == clock && !is_closing;
    let gap = collider.curve_at(time).distance(ball.position) - collider.reach(radius);
    let is_carried = matches!(motion, Motion::Rolling | Motion::Constrained);
    let passes_over = is_carried && gap > SENSOR_MARGIN * collider.size(radius) / 2.0 + collider.skin();
    passes_over || starts_on_it && !state.balls.passages.is_reported(index, collider)
}

/// Whether a ball that touches a collider of a one-way wall goes through it.
#[cold]
pub fn is_behind(state: &SweepState, index: usize, collider: &Collider, wall: &Wall, touch: Touch) -> bool {
    let position = state.path(index).at(touch.t).position;
    if !collider.faces(wall, position, touch.t) {
        return true;
    }
    // A ball that is halfway through one collider comes to the end of the next from the front.
    let radius = state.balls.bodies[index].radius;
    let mut is_halfway = false;
    state.walls.near(Bounds::around(position, radius), |number| {
        let other = &state.walls.colliders[number];
        let depth = || other.reach(radius) - other.curve_at(touch.t).distance(position);
        let is_passing = other.wall == collider.wall && state.balls.passages.is_passing(index, other);
        is_halfway |= is_passing && depth() > TOUCHING * other.size(radius);
    });
    let is_end = matches!(collider.curve, Curve::Straight(_)) && touch.t2.is_none_or(|t2| t2 == 0.0 || t2 == 1.0);
    is_halfway && is_end
}

/// Forgets the walls that the ball is clear of, and says when to look at the others again.
#[cold]
pub fn check_passage(state: &mut SweepState, index: usize) -> Option<f64> {
    let body = state.balls.bodies[index];
    let walls = &*state.walls;
    let passing = state.balls.passages.walls.get_mut(&index)?;
    let mut again = None::<f64>;
    passing.retain(|passing| {
        let mut within = false;
        let range = body.radius * (1.0 + 2.0 * TOUCHING);
        walls.near(Bounds::around(body.position, range), |number| {
            let collider = &walls.colliders[number];
            state.budget.spent += 1;
            let size = collider.size(body.radius);
            let touches = |distance| distance <= collider.reach(body.radius) + TOUCHING * size;
            if passing.covers(collider) && touches(collider.curve_at(body.clock).distance(body.position)) {
                within = true;
                // A speck would take for ever to run along a wall by its own size at a time.
                let way = (size.max(collider.size(0.0)) + collider.half_width).max(collider.least_travel(0.0));
                let mut wait = way / (body.velocity.length() + collider.top_speed());
                if let Reason::Behind(_) = passing.reason {
                    wait = wait.min(time_to_clear(&body, collider));
                }
                let time = (body.clock + wait).max(body.clock.next_up());
                again = Some(again.map_or(time, |again| again.min(time)));
            }
        });
        within && walls.get(passing.wall).is_some()
    });
    if passing.is_empty() {
        state.balls.passages.walls.remove(&index);
        state.balls.bodies[index].flags.remove(Flags::PASSING);
    }
    again
}

/// Seconds in which a ball that is leaving a collider would be clear of it. A one-way wall must be solid again by then.
fn time_to_clear(body: &Body, collider: &Collider) -> f64 {
    let Some(near) = collider.curve_at(body.clock).nearest(body.position) else { return f64::INFINITY };
    let leaving = (body.velocity - collider.drive.velocity_at(body.position, body.clock)).dot(near.normal);
    let depth = collider.reach(body.radius) + 2.0 * TOUCHING * collider.size(body.radius) - near.distance;
    if leaving > 0.0 { depth / leaving } else { f64::INFINITY }
}
