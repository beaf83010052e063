//! After the solver: which balls it holds for this step, and at what velocities.

use super::grips::WALL;
use super::{Contact, RestScratch, Resting};
use crate::physics::balls::Motion;
use crate::physics::tolerance::{LOADED, SLEEP_KICKS};

/// Share of their slack at which two balls, even head-on, close more slowly than that slack.
const QUIET_SHARE: f64 = 0.4;
/// A ball's slack shrinks as it overlaps: by all but [`LEAST_SLACK`] of it at this share of its radius.
const SLACK_DEPTH: f32 = 0.3;
const LEAST_SLACK: f32 = 0.25;

/// What a ball's loaded contacts are with.
#[derive(Clone, Copy, Default)]
pub struct Loads {
    walls: u8,
    balls: bool,
    /// Its deepest overlap, as a share of a radius.
    depth: f32,
}

impl Resting<'_> {
    /// Keeps each contact's load for the next step.
    #[inline(never)]
    pub(super) fn remember(&mut self, RestScratch { lanes, on_walls, loads, .. }: &mut RestScratch) {
        let awake = self.balls.bodies.iter().enumerate().filter(|(_, body)| body.motion != Motion::Asleep);
        for (index, _) in awake {
            self.grips.forget(index);
        }
        self.grips.period = self.step.period;
        loads.clear();
        loads.resize(self.balls.len(), Loads::default());
        let least_load = LOADED * self.step.kick;
        let loaded = |contact: &&Contact| contact.rests && contact.load.x > least_load;
        for contact in on_walls.iter().filter(loaded) {
            let ball = contact.ball as usize;
            self.grips.keep(ball, contact.piece | WALL, contact.load.as_vec2());
            self.balls.lay_on(ball, contact.piece);
            loads[ball].walls = loads[ball].walls.saturating_add(1);
        }
        lanes.for_each(|pair| {
            // Without branches, since which pairs are idle is anyone's guess.
            let is_loaded = pair.load.x > least_load as f32;
            self.grips.keep_if(is_loaded, pair.ball, pair.other as u32, pair.load);
            let depth = pair.depth * f32::from(is_loaded);
            for ball in [pair.ball, pair.other] {
                let loads = &mut loads[ball];
                loads.balls |= is_loaded;
                loads.depth = if depth > loads.depth { depth } else { loads.depth };
            }
        });
    }

    /// Holds each ball that leans on another, or on several walls. One that lies on a single wall
    /// is left to ride it.
    #[inline(never)]
    pub(super) fn hold(&mut self, RestScratch { groups, movers, loads, pairs, .. }: &mut RestScratch) {
        let step = self.step;
        let common_kick = step.forces.gravity * (2.0 * step.period);
        let tremor = SLEEP_KICKS * step.kick;
        groups.for_each(|index, group| {
            let (mover, detail) = (&movers[index], &self.balls.details[index]);
            group.energy_after += mover.energy(detail.mass);
            let twice_kick =
                self.balls.fields.get(index).map_or(common_kick, |field| field.forces.gravity * (2.0 * step.period));
            group.work += detail.mass * twice_kick.dot(mover.velocity);
            if !step.lossy {
                group.disturbed |= mover.velocity.distance(self.balls.bodies[index].velocity) > tremor;
            }
        });
        for group in groups.all_mut() {
            group.brake = group.find_brake();
        }
        let mut least_slack = f32::INFINITY;
        groups.for_each(|index, group| {
            let (body, loads) = (&mut self.balls.bodies[index], &loads[index]);
            // The solver loses energy, so where nothing else does it holds only what stands still.
            let is_elastic = !step.lossy && !group.pressed && group.wall_speed == 0.0;
            let leans = loads.balls || loads.walls > 1 || loads.walls == 1 && group.pressed;
            let is_held = leans && !(is_elastic && group.disturbed);
            let detail = &mut self.balls.details[index];
            detail.pressed = loads.balls && !is_elastic;
            detail.held = is_held && step.kick > 0.0;
            if !is_held {
                return;
            }
            let mut mover = movers[index];
            mover.velocity *= group.brake;
            mover.rim *= group.brake;
            body.velocity = mover.velocity;
            if body.radius > 0.0 {
                detail.spin = mover.rim / body.radius;
            }
            if detail.pressed {
                let depth = if group.supported && step.kick > 0.0 { loads.depth } else { 0.0 };
                let share = (1.0 - depth / SLACK_DEPTH).max(LEAST_SLACK);
                body.slack = step.heap_slack(body.radius, pairs.len()) as f32 * share;
            } else if loads.balls {
                body.slack = (2.0 * tremor) as f32;
            }
            if body.slack > 0.0 && body.slack < least_slack {
                least_slack = body.slack;
            }
            detail.was_heaped |= detail.pressed;
            self.balls.hold(index);
            self.balls.details[index].prepaid = group.wall_speed == 0.0;
        });
        self.balls.quiet_speed = if least_slack.is_finite() { QUIET_SHARE * f64::from(least_slack) } else { 0.0 };
    }
}
