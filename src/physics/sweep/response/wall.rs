//! Ball against wall: the order of what happens at the hit.

use super::Response;
use super::explain::explain;
use super::jam::{is_jammed, way_out};
use super::landing::{arrive, bounce, mark_reported, stays_in_touch};
use super::rebound::{Arrival, Rebound};
use super::ruling::redirect;
use crate::physics::geometry::Touch;
use crate::physics::model::{Hit, Obstacle, Ruling, WallId};
use crate::physics::state::{Body, Flags, Motion, Passing, Reason};
use crate::physics::sweep::plan::wall::{is_behind, is_graze};
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::ROLLING_ONTO;
use bevy::math::DVec2;

impl Response<'_> {
    pub fn hit_wall(&mut self, state: &mut SweepState, ball: usize, number: usize, touch: Touch) {
        let collider = state.walls.colliders[number];
        let (wall_number, Touch { t: time, t2, normal }) = (collider.wall as usize, touch);
        let Some(wall) = state.walls.get(wall_number) else { return };
        if wall.one_way && is_behind(state, ball, &collider, wall, touch) {
            arrive(state, ball, &collider, number, touch, true);
            return state
                .balls
                .start_passing(ball, Passing { wall: wall_number, reason: Reason::Behind(collider.part) });
        }
        let (sensor, drains, has_referee) = (!wall.is_solid(), wall.drain, wall.refereed);
        let refereed = has_referee || state.balls.details[ball].refereed;
        let rolls_on = has_referee && !sensor && is_graze(state, ball, &collider, touch);
        let material = state.interval.wall_material(state.balls, ball, wall);
        let obstacle = Obstacle::of_wall(WallId(wall_number), sensor);
        let asked = self.record.is_asked();
        let explanation = if asked { explain(state, ball, obstacle, Some(number), time) } else { None };

        let was_constrained = state.solved.island_of(ball).is_some();
        let arrival = arrive(state, ball, &collider, number, touch, sensor || rolls_on);
        let Body { position, velocity: before, .. } = state.balls.bodies[ball];
        let t = state.interval.frame_share(time);
        self.record.turn(state.balls, ball, t);
        if was_constrained && state.solved.island_of(ball).is_none() && arrival.closing() < 0.0 {
            // Its mean velocity brought it here, but its true one takes it away.
            return;
        }
        if !sensor && !rolls_on {
            state.balls.bodies[ball].flags.remove(Flags::PLACED);
        }
        let rebound = (!sensor && !rolls_on).then(|| self.rebound(state, &arrival, material));
        let stays = rebound.as_ref().is_some_and(|rebound| stays_in_touch(state, &arrival, rebound, refereed));
        let is_level = || arrival.closing() < ROLLING_ONTO * arrival.incoming.length();
        if has_referee && !sensor && (stays || rolls_on || is_level()) {
            mark_reported(state, ball, &collider);
        }
        if let Some(rebound) = rebound.as_ref().filter(|_| stays) {
            state.balls.lay_on(ball, number as u32);
            bounce(state, &arrival, rebound);
            return self.resolve_pinch_or_jam(state, &arrival, rebound, f64::INFINITY);
        }

        let after = rebound.as_ref().map_or(before, |rebound| velocity_to_rule_on(state, &arrival, rebound, refereed));
        let mass = state.balls.details[ball].mass;
        let mut hit = Hit {
            ball: state.balls.id(ball),
            obstacle,
            t,
            t2,
            position,
            normal,
            before,
            after,
            other_before: arrival.surface,
            other_after: arrival.surface,
            impulse: mass * (after - before).dot(normal),
            passed: false,
            broke: false,
        };
        let ruling = if refereed { self.ask_referee(state, |referee| referee.rule(&hit)) } else { Ruling::default() };
        hit.passed = sensor || ruling.pass;
        hit.broke = ruling.break_wall;
        self.go_on_from(state, &mut hit, &arrival, rebound, &ruling);
        hit.leave_at(hit.after, mass);
        if let Some(joint) = state.walls.body_of(&collider).filter(|joint| joint.motion.step.end <= time) {
            let touched = position - normal * state.balls.bodies[ball].radius;
            hit.other_after = joint.drive(joint.speed_at(time)).velocity_at(touched, 0.0);
        }
        self.record.hits.push(hit);
        if refereed || drains {
            let remove_ball = ruling.remove_ball || drains && !ruling.pass;
            self.carry_out(state, &Ruling { remove_ball, ..ruling }, ball, time);
        }
        if asked {
            self.record.explanation = explanation;
        }
    }

    /// Breaks the wall, and bounces, passes or steers the ball, as the hit and the ruling say.
    #[inline(always)]
    fn go_on_from(
        &mut self,
        state: &mut SweepState,
        hit: &mut Hit,
        arrival: &Arrival,
        rebound: Option<Rebound>,
        ruling: &Ruling,
    ) {
        let Arrival { ball, collider, time, .. } = *arrival;
        let wall = collider.wall as usize;
        if hit.broke {
            state.walls.remove(wall);
            state.drop_rollers(wall, time);
        }
        if hit.passed {
            hit.after = hit.before;
            state.balls.bodies[ball].jams = 0;
            state.balls.start_passing(ball, Passing { wall, reason: Reason::Allowed });
        } else if let Some(rebound) = &rebound {
            bounce(state, arrival, rebound);
        }
        let stands = !hit.passed && !hit.broke;
        let mut most_speed = f64::INFINITY;
        let is_jammed = stands && rebound.as_ref().is_some_and(|rebound| is_jammed(state, arrival, rebound));
        // A referee might steer into the wall for ever.
        let heading = ruling.heading.filter(|heading| !is_jammed || heading.dot(arrival.normal) > 0.0);
        if let Some(wanted) = (Ruling { heading, ..*ruling }).steer(hit.after) {
            redirect(state, ball, wanted);
            if stands && collider.is_driven() {
                keep_ahead(state, arrival);
            }
            if ruling.speed.is_some_and(|speed| speed < hit.after.length()) {
                most_speed = wanted.length();
            }
        }
        if let Some(rebound) = rebound.as_ref().filter(|_| stands) {
            self.resolve_pinch_or_jam(state, arrival, rebound, most_speed);
        }
        if state.balls.bodies[ball].motion != Motion::Parked {
            hit.after = state.balls.bodies[ball].velocity;
        }
    }
}

/// A referee must see the speed at which a jam would send the ball off.
#[inline(always)]
fn velocity_to_rule_on(state: &mut SweepState, arrival: &Arrival, rebound: &Rebound, refereed: bool) -> DVec2 {
    if !refereed || !is_jammed(state, arrival, rebound) {
        return rebound.velocity;
    }
    let way_out = way_out(state, arrival.ball, rebound.velocity, f64::INFINITY, arrival.time, &mut Vec::new());
    way_out.unwrap_or(rebound.velocity)
}

/// A ball that is ruled to go slower than the wall that struck it is pushed along by that wall.
fn keep_ahead(
    state: &mut SweepState,
    &Arrival { ball, collider, number, time, normal, surface, on_track, .. }: &Arrival,
) {
    let Body { velocity, radius, motion, .. } = state.balls.bodies[ball];
    let leaving = velocity.dot(normal);
    if leaving < 0.0 || leaving > surface.dot(normal) {
        return;
    }
    let aim =
        on_track.map_or(0.0, |on_track| on_track.aim(velocity, collider.size(radius), state.until_solved(ball, time)));
    let is_constrained = motion == Motion::Constrained;
    let body = &mut state.balls.bodies[ball];
    body.velocity += normal * (surface.dot(normal) - leaving + if is_constrained { aim } else { 0.0 });
    body.motion = if is_constrained { Motion::Constrained } else { Motion::Rolling };
    state.balls.lay_on(ball, number as u32);
}
