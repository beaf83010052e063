//! Islands that fall asleep, and those that a touch wakes.

use super::Solver;
use super::contact::Contacts;
use super::island::{Island, Islands};
use super::search::BallView;
use crate::physics::state::{JointState, JointStep, LinkageState, Motion};
use crate::physics::tolerance::{
    DRIFT_FALL_SPEEDS, GLIDE_FALL_SPEEDS, REST_FALL_SPEEDS, SLEEP_AFTER, SLEEP_FALL_SPEEDS,
};

impl Island {
    /// Counts a step in which the square of its greatest speed is this. It is calm below this many fall speeds.
    pub fn count_calm(&mut self, speed_squared: f64, fall_speeds: f64) {
        let is_calm =
            speed_squared < (fall_speeds * self.sleep_fall_speed()).powi(2) && !self.is_pinched && !self.is_swinging;
        self.calm = if is_calm { self.calm.saturating_add(1) } else { 0 };
    }

    /// The speed that its stillness is measured by. A weightless island has no fall speed, but may be wedged in place.
    pub fn sleep_fall_speed(&self) -> f64 {
        if self.timestep.fall_speed > 0.0 {
            self.timestep.fall_speed
        } else {
            self.timestep.rest_speed() / REST_FALL_SPEEDS
        }
    }

    fn falls_asleep(&self) -> bool {
        self.is_supported && self.calm >= SLEEP_AFTER && !self.is_on_moving_wall && !self.drifts()
    }

    /// Whether it moves as a whole, with no wall's friction to stop it.
    fn drifts(&self) -> bool {
        // Along a flat wall, nothing at all can take its momentum.
        let glides = !self.is_cornered
            && self.wall_normal.perp_dot(self.velocity).abs() > GLIDE_FALL_SPEEDS * self.sleep_fall_speed();
        !self.is_gripped && (glides || self.velocity.length() > DRIFT_FALL_SPEEDS * self.sleep_fall_speed())
    }
}

impl Solver<'_> {
    #[inline(never)]
    pub(super) fn let_sleep(&mut self, islands: &mut Islands, contacts: &Contacts) {
        islands.for_each(|ball, island| {
            if !island.is_solved {
                let (body, detail) = (&self.balls.bodies[ball], &mut self.balls.details[ball]);
                let speed_squared = body.velocity.length_squared().max((detail.spin * body.radius).powi(2));
                let is_lone_roller = island.size == 1 && body.motion == Motion::Rolling;
                // A lone ball may creep as slowly as it likes; only heaps never quite converge.
                let fall_speeds = if detail.was_heaped { SLEEP_FALL_SPEEDS } else { f64::EPSILON.sqrt() };
                island.count_calm(if is_lone_roller { speed_squared } else { f64::INFINITY }, fall_speeds);
                detail.calm = island.calm;
            }
        });
        if !islands.all.iter().any(Island::falls_asleep) {
            return;
        }
        let time = self.step_start();
        islands.for_each(|ball, island| {
            if island.falls_asleep() {
                self.solved.release(self.balls, ball, time);
                self.balls.put_to_sleep(ball, self.balls.id(island.first as usize));
            }
        });
        for joint in contacts.joints.iter().filter(|joint| islands.of(joint.ball).falls_asleep()) {
            self.walls.steer_joint(joint.number, JointStep::instant(self.time, 0.0), 0.0);
            self.walls.joints[joint.number].motion.state = JointState::Asleep(self.balls.id(joint.ball as usize));
        }
        for linkage in contacts.linkages.iter().filter(|linkage| islands.of(linkage.ball).falls_asleep()) {
            self.balls.links.linkages[linkage.number].state = LinkageState::Unplanned;
        }
    }

    /// Wakes each sleeping island that a due one leans on. Returns whether there was any.
    pub(super) fn wake_touched(&mut self, observed: &mut [BallView], contacts: &Contacts, islands: &Islands) -> bool {
        let touched = contacts.on_sleepers.iter().filter(|[ball, _]| islands.is_due(*ball));
        let mut touched: Vec<u32> = touched.map(|&[_, sleeper]| self.balls.details[sleeper as usize].island).collect();
        let has_woken = !touched.is_empty();
        self.balls.wake_islands(&mut touched);
        if has_woken {
            for (observed, body) in observed.iter_mut().zip(&self.balls.bodies) {
                observed.is_due |= observed.is_asleep && body.motion != Motion::Asleep;
                observed.is_asleep = body.motion == Motion::Asleep;
            }
        }
        has_woken
    }
}
