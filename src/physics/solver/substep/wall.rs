//! Ball against wall, which is rigid.
//!
//! The wall is the tangent at the contact, carried along by the wall's motion. A straight move that keeps clear
//! of a peg's tangent keeps clear of the peg. Inside an arc it does not, so there the tangent follows the ball.

use super::body::SolverBodies;
use bevy::math::{Vec2, Vec3};

/// Radians. Two walls that are nearer to parallel are solved in turn: `f32` cannot tell the sides of such a vee
/// apart, and such a wedge would squeeze a ball out at any speed.
const LEAST_VEE: f32 = 1e-3;
const LEAST_WEDGE: f32 = 0.1;

/// The surface that a ball's centre may not cross.
#[derive(Clone, Copy, Default)]
pub struct Surface {
    /// A point on it, from where the ball began the step, and its normal there.
    pub anchor: Vec2,
    pub normal: Vec2,
    /// Positive inside an arc, and otherwise zero.
    pub curvature: f32,
    /// The anchor's move in the next substep: by the wall's sliding, and by its turning.
    pub slide: Vec2,
    pub swing: Vec2,
    /// The cosine and sine of its turn in a substep.
    pub turn: Vec2,
    /// The speed along the tangent of a round wall that turns where it stands.
    pub rim: f32,
}

#[derive(Clone, Copy, Default)]
pub struct WallConstraint {
    pub body: u32,
    surface: Surface,
    radius: f32,
    friction: f32,
    /// In this substep: the normal, the ball's gap if it stood still, and the velocities that the wall asks for.
    normal: Vec2,
    gap: f32,
    least_speed: f32,
    surface_speed: f32,
    /// The impulse along the normal, and along the tangent.
    pub impulse: Vec2,
    /// The impulse as a vector in `x` and `y`.
    pub applied: Vec2,
    /// The sum of its normal impulses.
    pub total: f32,
}

/// One pass over constraints that are in order of body.
pub fn solve_walls(walls: &mut [WallConstraint], bodies: &mut SolverBodies) {
    for walls in walls.chunk_by_mut(|one, next| one.body == next.body) {
        let body = walls[0].body;
        let mut velocity = bodies.velocity(body);
        if let [one, other] = walls {
            solve_block(one, other, &mut velocity);
        }
        for wall in walls {
            wall.solve(&mut velocity);
        }
        bodies.set_velocity(body, velocity);
    }
}

/// Finds the pushes of a ball's two walls together. Taken in turn, the sides of a shallow vee or a narrow wedge
/// would need thousands of passes to share its weight out.
fn solve_block(one: &mut WallConstraint, other: &mut WallConstraint, velocity: &mut Vec3) {
    let (cosine, sine) = (one.normal.dot(other.normal), one.normal.perp_dot(other.normal));
    if sine.abs() < if cosine > 0.0 { LEAST_VEE } else { LEAST_WEDGE } {
        return;
    }
    let unpushed = |wall: &WallConstraint| wall.normal.perp() * wall.impulse.y - wall.applied;
    let free = velocity.truncate() + unpushed(one) + unpushed(other);
    let [first, second] = [&one, &other].map(|wall| wall.least_speed - free.dot(wall.normal));
    let pushes = Vec2::new(first - cosine * second, second - cosine * first) / (sine * sine);
    let pushes = match (pushes.x > 0.0, pushes.y > 0.0) {
        (true, true) => pushes,
        _ if first > second => Vec2::new(first.max(0.0), 0.0),
        _ => Vec2::new(0.0, second.max(0.0)),
    };
    one.replace_impulse(velocity, one.impulse.with_x(pushes.x));
    other.replace_impulse(velocity, other.impulse.with_x(pushes.y));
}

impl WallConstraint {
    pub fn new(body: u32, surface: Surface, radius: f32, friction: f32, impulse: Vec2) -> Self {
        let applied = surface.normal.rotate(impulse);
        Self { body, surface, radius, friction, impulse, applied, ..Self::default() }
    }

    pub fn warm_start(&self, bodies: &mut SolverBodies) {
        bodies.accelerate(self.body, self.applied.extend(-self.rim_ease() * self.impulse.y));
    }

    /// Stops the wall. `still` is the velocity of standing still.
    pub fn stand_still(&mut self, still: Vec2) {
        self.surface = Surface { slide: still, swing: Vec2::ZERO, turn: Vec2::X, rim: 0.0, ..self.surface };
    }

    /// A disc's rim takes twice the change that its centre does. A point has no rim.
    #[inline(always)]
    fn rim_ease(&self) -> f32 {
        if self.radius > 0.0 { 2.0 } else { 0.0 }
    }

    /// Moves the wall on to the end of the next substep.
    #[inline(always)]
    pub fn advance(&mut self, bodies: &SolverBodies) {
        let gap_now = self.gap + bodies.last_velocity(self.body).truncate().dot(self.normal);
        let surface = &mut self.surface;
        let moved = surface.slide + surface.swing;
        surface.anchor += moved;
        if surface.turn.y != 0.0 {
            surface.swing = surface.turn.rotate(surface.swing);
            surface.normal = surface.turn.rotate(surface.normal);
        }
        let offset = bodies.shift(self.body) - surface.anchor;
        self.normal = surface.normal;
        self.gap = offset.dot(surface.normal);
        if surface.curvature > 0.0 {
            let ahead = offset + bodies.velocity(self.body).truncate();
            self.normal = (surface.normal - ahead * surface.curvature).normalize_or(surface.normal);
            let rise = self.normal.distance_squared(surface.normal) / (2.0 * surface.curvature);
            self.gap = offset.dot(self.normal) + rise;
        }
        // What it has sunk already is not undone by speed.
        self.least_speed = gap_now.min(0.0) - self.gap;
        let turning = surface.rim + surface.turn.y * (offset.dot(self.normal) - self.radius);
        self.surface_speed = moved.dot(self.normal.perp()) + turning;
    }

    /// Changes the impulse to what stops the ball from closing, and from slipping if friction can.
    #[inline(always)]
    fn solve(&mut self, velocity: &mut Vec3) {
        let ease = self.rim_ease();
        // Its motion without this contact.
        let free = velocity.truncate() - self.applied;
        let rim = velocity.z + ease * self.impulse.y;
        let push = (self.least_speed - free.dot(self.normal)).max(0.0);
        let slip = free.dot(self.normal.perp()) - rim - self.surface_speed;
        let most = self.friction * push;
        let slide = (-slip / (1.0 + ease)).min(most).max(-most);
        self.replace_impulse(velocity, Vec2::new(push, slide));
        self.total += push;
    }

    #[inline(always)]
    fn replace_impulse(&mut self, velocity: &mut Vec3, impulse: Vec2) {
        let applied = self.normal.rotate(impulse);
        *velocity += (applied - self.applied).extend(self.rim_ease() * (self.impulse.y - impulse.y));
        self.impulse = impulse;
        self.applied = applied;
    }
}
