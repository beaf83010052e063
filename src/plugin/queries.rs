//! Asking the simulation what is where, in terms of entities.

use super::membership::PhysicsId;
use super::resources::Physics;
use crate::physics::geometry::{Line, Touch};
use crate::physics::{Layers, Obstacle};
use bevy::math::DVec2;
use bevy::prelude::*;

/// What a query can find. By default, every ball and solid wall.
///
/// ```
/// use bevy::{math::DVec2, prelude::*};
/// use carom::{Filter, Physics};
///
/// fn is_in_sight(physics: &Physics, from: DVec2, to: DVec2, target: Entity) -> bool {
///     let filter = Filter { accepts: &|entity| entity != target, ..default() };
///     physics.cast_with(from, to - from, 0.0, filter).is_none()
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// It finds what a ball in these layers would meet.
    pub layers: Layers,
    /// Whether it finds sensors, sensor balls and drains too.
    pub sensors: bool,
    /// It finds only the entities for which this is true.
    pub accepts: &'a dyn Fn(Entity) -> bool,
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self { layers: Layers::ALL, sensors: false, accepts: &|_| true }
    }
}

impl Physics {
    /// The first wall or ball that a ball of this radius would touch on going from `start` by
    /// `movement`, for an aim line. The touch is at `start + movement * touch.t`.
    pub fn cast(&self, start: DVec2, movement: DVec2, radius: f64, layers: Layers) -> Option<(Entity, Touch)> {
        self.cast_with(start, movement, radius, Filter { layers, ..default() })
    }

    /// The first thing in the way of a moving ball, as [`Self::cast`] finds it, among the entities that `filter`
    /// allows.
    pub fn cast_with(&self, start: DVec2, movement: DVec2, radius: f64, filter: Filter) -> Option<(Entity, Touch)> {
        let path = Line { anchor: start, direction: movement };
        let cast = self.world.cast_where(path, radius, filter.layers, |obstacle| self.passes(obstacle, filter))?;
        Some((self.entity_of(cast.obstacle), cast.touch))
    }

    /// What a disc overlaps, or with no radius a point. A closed sensor overlaps all that is inside it.
    pub fn overlaps(&self, center: DVec2, radius: f64, filter: Filter) -> Vec<Entity> {
        let found = self.world.overlaps(center, radius, filter.layers).into_iter().map(|overlap| overlap.obstacle);
        found.filter(|&obstacle| self.passes(obstacle, filter)).map(|obstacle| self.entity_of(obstacle)).collect()
    }

    /// The force with which two bodies that rest on each other press together, along their normal. One of them must be
    /// a ball. A ball that lies on a level floor presses on it with its weight, so this makes a set of scales.
    pub fn force_between(&self, one: &PhysicsId, other: &PhysicsId) -> f64 {
        let (ball, other) = if one.ball().is_some() { (one, other) } else { (other, one) };
        let obstacle = other.ball().map(Obstacle::Ball).or(other.wall().map(Obstacle::Wall));
        ball.ball().zip(obstacle).map_or(0.0, |(ball, obstacle)| self.world.contact_force(ball, obstacle))
    }

    fn passes(&self, obstacle: Obstacle, filter: Filter) -> bool {
        (filter.sensors || !self.is_sensor(obstacle)) && (filter.accepts)(self.entity_of(obstacle))
    }
}
