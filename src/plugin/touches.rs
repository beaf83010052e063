//! What touches what between frames, and when that starts and ends.

use super::membership::PhysicsId;
use super::resources::Physics;
use crate::physics::NEAR_TOUCH;
use crate::physics::Obstacle;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

/// Share of a ball's size by which two things must part for a touch to end. It is more than the gap at
/// which one starts, so that a heap's tremor is not heard.
const PARTED: f64 = 4.0 * NEAR_TOUCH;

/// Lists the entities that touch this ball or wall at the end of each frame, whether they hit it or rest on it. A
/// closed sensor touches every ball that is inside it.
///
/// Each change to the list is also sent as a [`TouchStarted`] or a [`TouchEnded`].
///
/// ```
/// use bevy::prelude::*;
/// use carom::{Shape, Touches, Wall};
///
/// fn setup(mut commands: Commands) {
///     commands.spawn((Wall::sensor(Shape::circle(50.0)), Touches::default()));
/// }
///
/// fn count(goal: Single<&Touches>) {
///     println!("{} balls are in the goal", goal.len());
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[reflect(Component, Default)]
pub struct Touches(#[entities] Vec<Entity>);

/// Something has come to touch an entity that has [`Touches`], or has entered it. A bounce, or a crossing
/// within one frame, is a start and then an end. It is both a message and an event on that entity.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TouchStarted {
    /// The entity that has [`Touches`].
    pub entity: Entity,
    /// What touches it.
    pub other: Entity,
}

/// Something no longer touches an entity that has [`Touches`]. It is both a message and an event on that entity.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TouchEnded {
    /// The entity that has [`Touches`].
    pub entity: Entity,
    /// What touched it, which may have been despawned.
    pub other: Entity,
}

pub(super) type Watchers = QueryState<(Entity, &'static PhysicsId, &'static mut Touches)>;

#[derive(Default)]
pub(super) struct Changes {
    started: Vec<TouchStarted>,
    ended: Vec<TouchEnded>,
}

/// Brings every [`Touches`] up to date with the frame that has just ended.
pub(super) fn update(world: &mut World, watchers: &mut Watchers, physics: &Physics) -> Changes {
    let mut changes = Changes::default();
    let mut hit: EntityHashMap<Vec<Entity>> = watchers.iter(world).map(|(entity, ..)| (entity, Vec::new())).collect();
    if hit.is_empty() {
        return changes;
    }
    for record in physics.hits() {
        let pair = [physics.entities.of(Obstacle::Ball(record.ball)), physics.entities.of(record.obstacle)];
        for (one, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
            if let Some(others) = hit.get_mut(&one) {
                others.push(other);
            }
        }
    }
    for (entity, id, mut touches) in watchers.iter_mut(world) {
        let mut lately = hit.remove(&entity).unwrap_or_default();
        lately.extend(near(physics, id, NEAR_TOUCH));
        lately.extend(&touches.0);
        lately.sort_unstable();
        lately.dedup();
        let still_near = if lately.is_empty() { Vec::new() } else { near(physics, id, PARTED) };
        let mut before = touches.0.clone();
        before.sort_unstable();
        let mut now = Vec::new();
        for other in lately {
            if before.binary_search(&other).is_err() {
                changes.started.push(TouchStarted { entity, other });
            }
            if still_near.binary_search(&other).is_ok() {
                now.push(other);
            } else {
                changes.ended.push(TouchEnded { entity, other });
            }
        }
        touches.set_if_neq(Touches(now));
    }
    changes
}

/// The entities within this share of a ball's size of a body, sorted.
fn near(physics: &Physics, id: &PhysicsId, share: f64) -> Vec<Entity> {
    let of_ball = id.ball().map(|ball| physics.near_ball(ball, share));
    let found = of_ball.or_else(|| Some(physics.near_wall(id.wall()?, share))).unwrap_or_default();
    let mut entities: Vec<Entity> = found.iter().map(|overlap| physics.entities.of(overlap.obstacle)).collect();
    entities.sort_unstable();
    entities
}

impl Changes {
    pub fn tell(self, world: &mut World) {
        for &started in &self.started {
            world.trigger(started);
        }
        for &ended in &self.ended {
            world.trigger(ended);
        }
        if !self.started.is_empty() || !self.ended.is_empty() {
            world.write_message_batch(self.started);
            world.write_message_batch(self.ended);
            world.flush();
        }
    }
}
