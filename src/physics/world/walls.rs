//! Reading and editing the walls, zones and sources.

use super::World;
use crate::physics::model::{Source, Wall, WallId, Zone, limits};
use crate::physics::state::{Change, Drive, WallChange, Zones};
use bevy::math::DVec2;
use std::sync::Arc;

impl World {
    /// The zones, in order.
    pub fn zones(&self) -> &[Zone] {
        &self.zones.all
    }

    /// Replaces all the zones, and wakes the balls in those that differ.
    pub fn set_zones(&mut self, zones: Vec<Zone>) {
        if zones != self.zones.all {
            self.finish_frame();
            let changed = self.zones.changed_by(&zones);
            self.zones = Arc::new(Zones::new(zones));
            self.balls.wake_within(&changed);
        }
    }

    /// The sources, in order.
    pub fn sources(&self) -> &[Source] {
        &self.sources.all
    }

    /// Replaces all the sources.
    pub fn set_sources(&mut self, sources: Vec<Source>) {
        self.finish_frame();
        self.sources.all = sources;
    }

    /// The wall with this id, unless it has been removed.
    pub fn wall(&self, id: impl Into<WallId>) -> Option<&Wall> {
        let WallId(index) = id.into();
        self.walls.get(index).map(|wall| self.as_shown(index, wall))
    }

    /// A wall as it truly moved at the end of the last frame, put back by this many seconds, for drawing between
    /// frames. [`Self::wall`] has the velocity and spin that it is driven at, even while it is stalled.
    pub fn wall_before(&self, id: impl Into<WallId>, seconds: f64) -> Option<Wall> {
        let id = id.into();
        let wall = self.wall(id)?;
        let (velocity, spin) = self.stalled_motion(id).unwrap_or((wall.velocity, wall.spin));
        Some(Wall { velocity, spin, ..wall.clone() }.after(-seconds))
    }

    /// The velocity and spin that a wall ended the last frame with, if it stalled in that.
    pub(crate) fn stalled_motion(&self, WallId(index): WallId) -> Option<(DVec2, f64)> {
        self.walls.stalled_motion(index).map(|drive| (drive.velocity, drive.spin))
    }

    /// A wall as it stood at the start of a paused frame.
    fn as_shown<'a>(&'a self, number: usize, wall: &'a Wall) -> &'a Wall {
        let moved = if self.is_mid_frame() { &self.start.walls[..] } else { &[] };
        moved.binary_search_by_key(&number, |&(number, _)| number).map_or(wall, |at| &moved[at].1)
    }

    /// Every wall, with its id.
    pub fn walls(&self) -> impl Iterator<Item = (WallId, &Wall)> {
        self.walls.iter().map(|(number, wall)| (WallId(number), self.as_shown(number, wall)))
    }

    /// The walls that move or have moved, as of the last frame.
    pub fn mobile_walls(&self) -> impl Iterator<Item = (WallId, &Wall)> {
        self.walls.mobile().map(|(number, wall)| (WallId(number), self.as_shown(number, wall)))
    }

    /// The walls that balls and gravity move. One that is fixed to another has the motion which that gives it.
    pub fn jointed_walls(&self) -> impl Iterator<Item = Wall> {
        let mut numbers: Vec<usize> = self.walls.dynamic().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.into_iter().filter_map(|number| {
            let wall = self.wall(number)?;
            let carrier = self.wall(self.joint_of(number)?)?;
            let velocity = Drive::of(carrier).velocity_at(wall.position, 0.0);
            Some(Wall { velocity, spin: carrier.spin, ..wall.clone() })
        })
    }

    /// The wall whose joint moves this one, which may be this wall itself.
    pub fn joint_of(&self, id: impl Into<WallId>) -> Option<WallId> {
        let id = id.into();
        let has_joint = |&id: &WallId| self.wall(id).is_some_and(|wall| wall.joint.is_some());
        std::iter::once(id).chain(self.wall(id)?.fixed_to).find(has_joint)
    }

    /// Adds a wall and returns its id. That may be the id of a wall that was removed.
    pub fn add_wall(&mut self, wall: Wall) -> WallId {
        self.begin_edit();
        WallId(self.walls.add(wall))
    }

    /// Replaces a wall. To move one with a sweep, change its velocity and not its position.
    pub fn set_wall(&mut self, id: impl Into<WallId>, wall: Wall) {
        self.begin_edit();
        self.walls.set(id.into().0, wall);
    }

    /// Gives a moving wall a new velocity at share `t` of the next frame. A NaN, or a velocity that is out of range, is
    /// ignored.
    pub fn reverse_wall(&mut self, id: WallId, t: f64, velocity: DVec2) {
        self.change_wall_at(id, t, velocity, Change::Velocity);
    }

    /// Reverses a wall that runs to and fro, at share `t` of the next frame. Such a wall turns back early if it stalls.
    /// For that it must also be told of its last turn before the frame, with a negative `t`.
    pub fn turn_shuttle(&mut self, id: WallId, t: f64, velocity: DVec2) {
        self.change_wall_at(id, t, velocity, Change::Turn);
    }

    fn change_wall_at(&mut self, WallId(wall): WallId, t: f64, velocity: DVec2, change: fn(DVec2) -> Change) {
        self.finish_frame();
        if t.is_finite() && limits::require("velocity", limits::VELOCITY, &velocity.to_array()).is_ok() {
            self.wall_changes.push(WallChange { t, wall, change: change(velocity) });
        }
    }

    /// Indexes the walls that have been edited, as the next frame would. Clones made after that share the work.
    pub fn prepare(&mut self) {
        self.begin_edit();
        self.walls.refresh();
    }

    /// Removes a wall. The other walls keep their ids.
    pub fn remove_wall(&mut self, id: impl Into<WallId>) {
        self.begin_edit();
        self.walls.remove(id.into().0);
    }
}
