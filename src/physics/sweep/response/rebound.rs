//! Ball against wall: the motion that a bounce or a landing gives.

use super::{Response, friction_impulse};
use crate::physics::geometry::reflect;
use crate::physics::model::limits;
use crate::physics::rolling::{Track, TrackPoint};
use crate::physics::state::{Collider, Material, Motion, Timestep};
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::{
    BOOST_CAP, BOOST_GAIN, DEAD_JAMMED_AFTER, ELASTIC_TOUCHING, FREE_BOOSTS, LEAST_HOP, LOW_HOP, MOST_SQUEEZE,
    OVERHEATING_AFTER, PINCH_GAP, WALL_BOOST_CAP, hop_speed,
};
use bevy::math::DVec2;

/// A ball at the instant it reaches a wall.
pub struct Arrival<'a> {
    pub ball: usize,
    pub collider: &'a Collider,
    /// The collider's number.
    pub number: usize,
    pub time: f64,
    pub normal: DVec2,
    /// The velocity of the wall where it is touched.
    pub surface: DVec2,
    /// The ball's velocity relative to that.
    pub incoming: DVec2,
    /// How far it has gone since its last change of course.
    pub travel: f64,
    /// How fast the ball was accelerating towards the wall.
    pub pressing: f64,
    /// Whether it has run back into the collider that it left in this very interval.
    pub rocks: bool,
    /// Its place on the wall's track, where anything might keep it there.
    pub on_track: Option<TrackPoint>,
    pub timestep: Timestep,
}

/// A ball's motion after a bounce.
pub struct Rebound {
    pub velocity: DVec2,
    pub spin: f64,
    pub restitution: f64,
    /// Whether it stays on the wall, and whether anything keeps it there.
    pub lands: bool,
    pub rolls: bool,
    /// Whether it came too slowly to bounce, whatever the restitution.
    pub soft: bool,
    /// Whether it was lying on the wall already, and only now comes to press on it.
    pub touches: bool,
    /// Whether its hop is too low to see.
    pub is_low: bool,
    /// The change in the speed of the wall's joint.
    pub reaction: f64,
    /// Whether links or a joint take a share of the impulse, so that the ball cannot be dealt with by itself.
    pub is_shared: bool,
}

impl Arrival<'_> {
    pub fn closing(&self) -> f64 {
        -self.incoming.dot(self.normal)
    }
}

impl Response<'_> {
    pub fn rebound(&mut self, state: &mut SweepState, arrival: &Arrival, material: Material) -> Rebound {
        let Arrival { ball, collider, time, normal, surface, incoming, on_track, timestep, .. } = *arrival;
        let Material { restitution, friction } = material;
        let restitution = if collider.moves() && self.is_overheating(state, arrival) { 0.0 } else { restitution };
        let body = state.balls.bodies[ball];
        let interval = &state.interval;
        let closing = arrival.closing();
        let size = collider.size(body.radius);
        let (load, bend) = on_track.map_or((0.0, 0.0), |on_track| {
            let speed = on_track.speed(body.velocity);
            (
                on_track
                    .load(speed, &interval.field(state.balls, ball).forces_heading(body.velocity.normalize_or_zero())),
                on_track.bend(speed),
            )
        });
        let is_constrained = body.motion == Motion::Constrained;
        let pinched = is_constrained || body.futile_hits >= DEAD_JAMMED_AFTER;
        let landing_speed =
            if pinched { timestep.top_landing_speed() } else { timestep.landing_speed(load.max(arrival.pressing)) };
        let is_lossy = material.is_lossy() || state.is_damped(ball);
        let rest_speed = if is_lossy { landing_speed } else { 0.0 }.max(body.slop.into());
        let rests = rest_speed > 0.0 && closing < rest_speed && restitution <= 1.0;
        let touches = load > 0.0 && closing <= hop_speed(load, ELASTIC_TOUCHING * size);
        let follows = bend.min(load) > 0.0 && closing <= hop_speed(bend.min(load), LEAST_HOP * size);
        let is_low = closing < hop_speed(load, LOW_HOP * size);
        let soft = rests || touches || follows;
        let lands = soft || restitution == 0.0;

        let mut outgoing = if closing > 0.0 || lands {
            reflect(incoming, normal, if lands { 0.0 } else { restitution })
        } else {
            incoming
        };
        // Rounding must not leave it closing.
        outgoing -= normal * outgoing.dot(normal).min(0.0);
        if follows && restitution >= 1.0 && !collider.turns_about_pivot() {
            // The hops that it is spared would have kept its speed.
            let heading = body.velocity - collider.drive.velocity;
            let along = heading.reject_from_normalized(normal);
            outgoing += along.normalize_or_zero() * heading.length() - along;
        }
        let spin = apply_friction(state, arrival, friction, &mut outgoing);
        if let Some(on_track) = on_track.filter(|_| is_constrained && lands) {
            outgoing += normal * on_track.aim(surface + outgoing, size, state.until_solved(ball, time));
        }
        if collider.moves() || restitution > 1.0 {
            outgoing *= cooling(state, arrival, outgoing);
        }
        let rolls = lands && on_track.is_some();
        let velocity = surface + outgoing;
        let plain = Rebound {
            velocity,
            spin,
            restitution,
            lands,
            rolls,
            soft,
            touches,
            is_low,
            reaction: 0.0,
            is_shared: false,
        };
        if collider.is_jointed() || body.is_linked() {
            self.share_rebound(state, arrival, material, plain)
        } else {
            plain
        }
    }

    /// Whether a wall is squeezing a gas that has next to no room left. That would heat it without limit, in ever more
    /// hits, so the wall takes the heat out instead.
    fn is_overheating(&mut self, state: &mut SweepState, arrival: &Arrival) -> bool {
        if arrival.closing() <= MOST_SQUEEZE * arrival.surface.length() {
            return false;
        }
        let is_cramped = arrival.travel < PINCH_GAP * state.balls.bodies[arrival.ball].radius;
        let excess = self.jams.cramped_hits.entry(arrival.collider.wall).or_default();
        *excess = excess.saturating_add_signed(if is_cramped { 1 } else { -1 });
        is_cramped && *excess > OVERHEATING_AFTER
    }
}

/// The ball's place on the collider's track, unless nothing could press it there.
pub fn on_track(state: &SweepState, ball: usize, collider: &Collider, time: f64) -> Option<TrackPoint> {
    let body = &state.balls.bodies[ball];
    if !state.interval.is_forced(state.balls, ball) && !collider.bends() {
        return None;
    }
    Track::under(collider, body.position, body.radius, time).map(|track| track.here())
}

/// Applies friction to `outgoing`, and returns the ball's new spin.
fn apply_friction(
    state: &SweepState,
    &Arrival { ball, normal, incoming, .. }: &Arrival,
    friction: f64,
    outgoing: &mut DVec2,
) -> f64 {
    let radius = state.balls.bodies[ball].radius;
    let spin = state.balls.details[ball].spin;
    let tangent = normal.perp();
    let push = (*outgoing - incoming).dot(normal);
    let ease = if radius > 0.0 { 3.0 } else { 1.0 };
    let slide = friction_impulse(outgoing.dot(tangent) - spin * radius, ease, friction, push);
    *outgoing += tangent * slide;
    if radius > 0.0 { spin - 2.0 * slide / radius } else { spin }
}

/// The factor on a ball's speed relative to the wall that keeps it under the cap on heating.
fn cooling(
    state: &mut SweepState,
    &Arrival { ball, collider, surface, incoming, .. }: &Arrival,
    outgoing: DVec2,
) -> f64 {
    let before = (surface + incoming).length();
    let after = (surface + outgoing).length();
    if after <= before {
        return 1.0;
    }
    let size = collider.size(state.balls.bodies[ball].radius);
    let boosts = &mut state.balls.details[ball].boosts;
    let lasting_cap = (BOOST_CAP * size).max(WALL_BOOST_CAP * collider.top_speed()).max(before);
    let cap = if *boosts < FREE_BOOSTS { lasting_cap.max(*limits::VELOCITY.end()) } else { lasting_cap };
    let count = if after > lasting_cap { libm::log(after / lasting_cap) / libm::log(BOOST_GAIN) } else { 1.0 };
    *boosts = boosts.saturating_add(count.ceil() as u8);
    if after <= cap {
        return 1.0;
    }
    let a = outgoing.length_squared();
    let b = outgoing.dot(surface);
    ((b * b + a * (cap * cap - surface.length_squared())).max(0.0).sqrt() - b) / a
}
