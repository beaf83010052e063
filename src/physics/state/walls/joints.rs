//! The walls that have joints: gathering them into bodies, and changing a body's path in the middle of a sweep.

use super::{WallSlot, Walls};
use crate::physics::geometry::{Bounds, direction};
use crate::physics::model::{JointKind, Settings, WallId};
use crate::physics::state::balls::Balls;
use crate::physics::state::collider::Collider;
use crate::physics::state::joint_body::{JointBody, JointMotion, JointState, JointStep};
use bevy::math::DVec2;

/// Share of a body's size by which its boxes in the index are grown, so that most hits need not rebuild that.
pub(super) const INDEX_MARGIN: f64 = 0.1;

impl Walls {
    /// The body that a collider is part of, if any.
    #[inline]
    pub fn body_of(&self, collider: &Collider) -> Option<&JointBody> {
        self.joints.get(collider.joint as usize)
    }

    /// Makes a body of each wall that has a joint, with the walls that are fixed to it.
    pub(super) fn gather_joints(&mut self) {
        let old = std::mem::take(&mut self.joints);
        for &index in &self.mobile {
            let Some(slot) = &mut self.slots[index] else { continue };
            let was = old.get(std::mem::replace(&mut slot.joint, Collider::NO_JOINT) as usize);
            let Some(joint) = slot.wall.joint else {
                // It moves only with its body, which it may have lost.
                if was.is_some() || slot.wall.fixed_to.is_some() {
                    slot.wall.velocity = DVec2::ZERO;
                    slot.wall.spin = 0.0;
                }
                continue;
            };
            let mut body = JointBody::new(joint, &slot.wall);
            if let Some(was) = was {
                body.motion = JointMotion { place: body.motion.place, ..was.motion };
            }
            if body.add(index, &slot.wall) {
                slot.joint = self.joints.len() as u32;
                self.joints.push(body);
            }
        }
        for &index in &self.mobile {
            let fixed_to = self.get(index).filter(|wall| wall.joint.is_none()).and_then(|wall| wall.fixed_to);
            let carrier = fixed_to.and_then(|WallId(carrier)| self.slot(carrier));
            let joint = carrier.filter(|carrier| carrier.wall.joint.is_some()).map(|carrier| carrier.joint);
            if let (Some(joint), Some(slot)) = (joint, &mut self.slots[index])
                && self.joints.get_mut(joint as usize).is_some_and(|body| body.add(index, &slot.wall))
            {
                slot.joint = joint;
            }
        }
    }

    /// Sees that no wall stays fixed to one that is being removed, whose number a later wall may get.
    pub(super) fn unfix_from(&mut self, carrier: usize) {
        for slot in self.slots.iter_mut().flatten().filter(|slot| slot.wall.fixed_to == Some(WallId(carrier))) {
            slot.wall.fixed_to = None;
        }
    }

    /// As a frame begins, takes each body's place and speed from the wall that has its joint.
    pub fn start_joints(&mut self) {
        for joint in 0..self.joints.len() {
            let Some((place, speed)) = self.get(self.joints[joint].walls[0]).and_then(|wall| wall.joint_motion())
            else {
                continue;
            };
            let motion = &mut self.joints[joint].motion;
            let state = if speed == 0.0 { motion.state } else { JointState::Free };
            *motion = JointMotion { state, place, step: JointStep::instant(0.0, speed), ..JointMotion::default() };
            self.move_body(joint, 0.0, self.joints[joint].speed_at(0.0));
        }
    }

    /// As a frame ends, gives each body's walls their true speed.
    pub(super) fn end_joints(&mut self) {
        for joint in 0..self.joints.len() {
            self.move_body(joint, 0.0, self.joints[joint].speed_at(0.0));
            let state = &mut self.joints[joint].motion.state;
            if !matches!(state, JointState::Asleep(_)) {
                *state = JointState::Free;
            }
        }
    }

    /// Moves each body on along its path. Times then count from there.
    pub(super) fn advance_joints(&mut self, seconds: f64) {
        for joint in 0..self.joints.len() {
            let JointMotion { path_speed, step, .. } = &mut self.joints[joint].motion;
            let speed = *path_speed;
            step.start -= seconds;
            step.end -= seconds;
            self.move_body(joint, speed * seconds, speed);
        }
    }

    /// Whether no wall moves, and neither gravity nor a spring is about to move one, given that every ball sleeps.
    pub fn are_still(&self, settings: &Settings, balls: &Balls) -> bool {
        let stays = |body: &JointBody| {
            let is_asleep = matches!(body.motion.state, JointState::Asleep(ball) if balls.index_of(ball).is_some());
            is_asleep || body.is_still(body.motion.place, 0.0, settings.gravity, settings.frame_rate.recip())
        };
        !self.any_moves() && self.joints.iter().all(stays)
    }

    /// Stops a body for the rest of the frame. The interval must have ended.
    pub(super) fn stall_joint(&mut self, joint: usize) {
        let motion = &mut self.joints[joint].motion;
        motion.state = JointState::Stalled;
        motion.step = JointStep::instant(0.0, 0.0);
        self.move_body(joint, 0.0, 0.0);
    }

    /// Gives a body a new step and path speed from the step's start on.
    ///
    /// A collider is kept as it stood when the interval began. So the body is put where the new path would have had it
    /// then, and its colliders note the time from which that path is real.
    pub fn steer_joint(&mut self, joint: usize, step: JointStep, path_speed: f64) {
        let body = &mut self.joints[joint];
        let old_speed = body.motion.path_speed;
        body.motion.step = step;
        if path_speed == old_speed {
            return;
        }
        let fastest = old_speed.abs().max(path_speed.abs());
        body.motion.unplanned_speed = Some(body.motion.unplanned_speed.map_or(fastest, |known| known.max(fastest)));
        body.motion.strayed += (path_speed - old_speed).abs() * body.longest_lever() * (self.seconds - step.start);
        let has_strayed = body.motion.strayed > INDEX_MARGIN * body.size;
        self.move_body(joint, (old_speed - path_speed) * step.start, path_speed);
        for at in 0..self.joints[joint].walls.len() {
            self.cut_again(self.joints[joint].walls[at], step.start);
        }
        self.is_driven = true;
        if has_strayed {
            self.index_moving();
        }
    }

    /// A box around everywhere that a body can get to after `time`, at up to this speed.
    pub fn room_of(&self, joint: usize, time: f64, speed: f64) -> Bounds {
        let body = &self.joints[joint];
        let slots = body.walls.iter().filter_map(|&index| self.slot(index));
        let colliders = slots.flat_map(|slot| &self.colliders[slot.colliders.clone()]);
        let way = speed * body.longest_lever() * (self.seconds - time);
        let way = if body.joint.kind == JointKind::Hinge { way.min(2.0 * body.size) } else { way };
        colliders.map(|collider| collider.curve_at(time).bounds().grown(way + collider.margin())).collect()
    }

    /// Moves a body's walls by a change of place, and gives them a path speed.
    fn move_body(&mut self, joint: usize, distance: f64, speed: f64) {
        let body = &mut self.joints[joint];
        body.motion.place += distance;
        body.motion.path_speed = speed;
        let (shift, drive) = (body.drive(distance), body.drive(speed));
        for &index in &body.walls {
            let Some(WallSlot { wall, .. }) = &mut self.slots[index] else { continue };
            if shift.spin != 0.0 {
                wall.position = shift.pivot + direction(shift.spin).rotate(wall.position - shift.pivot);
                wall.turn_by(shift.spin);
            }
            wall.position += shift.velocity;
            wall.velocity = drive.velocity_at(wall.position, 0.0) + 0.0;
            wall.spin = drive.spin + 0.0;
        }
    }
}
