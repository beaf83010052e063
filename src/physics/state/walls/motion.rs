//! How the walls move on, and how their motion changes within a frame.

use super::{WallSlot, Walls};
use crate::physics::model::Wall;
use crate::physics::state::collider::{Collider, Drive};
use bevy::math::DVec2;

/// A change of a wall's motion within a frame.
#[derive(Clone, Copy, Debug)]
pub struct WallChange {
    /// How far through the frame, from 0 to 1. A shuttle's last turn before the frame has a negative one.
    pub t: f64,
    pub wall: usize,
    pub change: Change,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Velocity(DVec2),
    /// A shuttle gets this velocity. If it then stalls, it goes back the way that it came.
    Turn(DVec2),
    /// Its swing ends.
    Arrival,
    /// It waits for the frame's end.
    Halt,
}

/// Puts the earliest last.
pub fn sort_wall_changes(wall_changes: &mut [WallChange]) {
    wall_changes.sort_unstable_by(|a, b| b.t.total_cmp(&a.t).then(b.wall.cmp(&a.wall)));
}

/// Whether a wall that has stalled is a shuttle on its way back. No other stalled wall moves as it is driven to.
fn has_turned_back(wall: &Wall, drive: &Drive) -> bool {
    wall.velocity != DVec2::ZERO && wall.velocity == drive.velocity
}

impl Walls {
    /// Sets the spin of each wall that swings, and lists the swings that end within the frame.
    pub fn start_swings(&mut self, frame_rate: f64, wall_changes: &mut Vec<WallChange>) {
        for &index in &self.mobile {
            let Some(WallSlot { wall, .. }) = &mut self.slots[index] else { continue };
            let Some(swing) = wall.swing.filter(|_| !wall.is_jointed()) else { continue };
            let way = swing.angle - wall.total_angle();
            wall.spin = if way == 0.0 { 0.0 } else { swing.rate.copysign(way) };
            let t = way / wall.spin * frame_rate;
            if (0.0..=1.0).contains(&t) {
                wall_changes.push(WallChange { t, wall: index, change: Change::Arrival });
            }
        }
    }

    /// Changes the motion of a wall that is mobile already.
    pub fn reverse(&mut self, WallChange { t, wall: index, change }: WallChange) {
        let Some(Some(WallSlot { wall, mobile: true, turned_at, joint: Collider::NO_JOINT, .. })) =
            self.slots.get_mut(index)
        else {
            return;
        };
        match change {
            Change::Velocity(velocity) => {
                wall.velocity = velocity;
                self.stalled.entry(index).and_modify(|drive| drive.velocity = velocity);
            }
            Change::Turn(velocity) => {
                wall.velocity = velocity;
                *turned_at = Some(t);
            }
            Change::Arrival => {
                wall.angle = wall.swing.map_or(wall.total_angle(), |swing| swing.angle);
                wall.turns = 0;
                wall.spin = 0.0;
            }
            Change::Halt => wall.velocity = DVec2::ZERO,
        }
    }

    /// From share `t` of the frame to its end, leaves a wall this share of its speed. A shuttle turns back instead.
    pub fn stall(&mut self, index: usize, t: f64, share: f64, wall_changes: &mut Vec<WallChange>) {
        let Some(Some(WallSlot { wall, turned_at, joint, .. })) = self.slots.get_mut(index) else { return };
        if *joint != Collider::NO_JOINT {
            let joint = *joint as usize;
            return self.stall_joint(joint);
        }
        let drive = self.stalled.entry(index).or_insert(Drive::of(wall));
        wall_changes.retain(|later| later.wall != index || matches!(later.change, Change::Velocity(_) | Change::Halt));
        let Some(turned_at) = turned_at.take() else {
            wall.velocity *= share;
            wall.spin *= share;
            return;
        };
        wall.velocity = -wall.velocity;
        wall.spin = 0.0;
        drive.velocity = wall.velocity;
        // With no room at all, it would otherwise turn without end.
        let is_back_at = 2.0 * t - turned_at;
        if is_back_at < 1.0 {
            wall_changes.push(WallChange { t: is_back_at, wall: index, change: Change::Halt });
            sort_wall_changes(wall_changes);
        }
    }

    /// Gives the walls that have stalled their own motion again, for the next frame.
    pub fn end_frame(&mut self) {
        self.end_joints();
        self.last_stalled = std::mem::take(&mut self.stalled);
        for &index in &self.mobile {
            let Some(WallSlot { wall, turned_at, .. }) = &mut self.slots[index] else { continue };
            *turned_at = None;
            let Some(drive) = self.last_stalled.get_mut(&index) else { continue };
            std::mem::swap(&mut wall.velocity, &mut drive.velocity);
            std::mem::swap(&mut wall.spin, &mut drive.spin);
            if has_turned_back(wall, drive) {
                self.last_stalled.remove(&index);
            }
        }
    }

    /// Whether a wall has stalled in this frame or the last.
    #[inline]
    pub fn has_stalled(&self, wall: u32) -> bool {
        self.stalled.contains_key(&(wall as usize)) || self.last_stalled.contains_key(&(wall as usize))
    }

    /// Whether a wall has stalled in this frame, and has not turned back.
    pub fn is_slowed(&self, wall: u32) -> bool {
        let stalled = self.get(wall as usize).zip(self.stalled.get(&(wall as usize)));
        stalled.is_some_and(|(wall, drive)| !has_turned_back(wall, drive))
    }

    /// The motion that a wall ended the last frame with, if it stalled in that.
    pub fn stalled_motion(&self, index: usize) -> Option<Drive> {
        self.last_stalled.get(&index).copied()
    }

    /// Moves the mobile walls on.
    pub fn advance(&mut self, seconds: f64) {
        self.advance_joints(seconds);
        for &index in &self.mobile {
            let Some(WallSlot { wall, joint: Collider::NO_JOINT, .. }) = &mut self.slots[index] else { continue };
            let moved = wall.after(seconds);
            // Taking whole turns off would round it away from where its swing ended.
            *wall = if wall.spin == 0.0 { Wall { angle: wall.angle, turns: wall.turns, ..moved } } else { moved };
        }
    }
}
