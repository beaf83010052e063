//! Keeping the entities in step with the balls that a frame has added and removed.

use super::components::Ball;
use super::disabling::{DisableOnDrain, is_disabled};
use super::membership::{Membership, PhysicsId};
use super::motion::{Position, Spin, Velocity};
use super::resources::Physics;
use crate::physics::{self, BallId};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

/// Queues the removal of the drained balls, and the state that the new ones end the frame in.
pub(super) fn settle(world: &mut World, Physics { world: state, entities, .. }: &mut Physics) {
    let mut commands = world.commands();
    for birth in state.births() {
        let Some((ball, entity)) = state.get_ball(birth.id).zip(entities.ball(birth.id)) else { continue };
        let (id, balls) = (birth.id, [birth.ball, ball]);
        commands.queue(move |world: &mut World| admit_born(world, entity, id, balls));
    }
    if state.drained().is_empty() {
        return;
    }
    let is_drained = |id| state.drained().binary_search_by_key(&id, |drained| drained.id).is_ok();
    for (_, entity) in entities.balls.extract_if(.., |(id, _)| is_drained(*id)) {
        commands.queue(move |world: &mut World| remove_drained(world, entity));
    }
}

fn remove_drained(world: &mut World, entity: Entity) {
    let Ok(mut ball) = world.get_entity_mut(entity) else { return };
    if ball.contains::<DisableOnDrain>() {
        ball.insert(Disabled);
    } else {
        ball.despawn();
    }
}

/// What an observer has set since the ball's birth stands, as an edit at the frame's end.
fn admit_born(world: &mut World, entity: Entity, id: BallId, [then, now]: [physics::Ball; 2]) {
    let is_disabled = is_disabled(world, entity);
    match world.get_entity_mut(entity) {
        Ok(mut born) if born.contains::<Ball>() && !is_disabled => {
            born.insert(PhysicsId::of(id));
            update(&mut born, Position(then.position), Position(now.position));
            update(&mut born, Velocity(then.velocity), Velocity(now.velocity));
            update(&mut born, Spin(then.spin), Spin(now.spin));
            world.resource_mut::<Membership>().returned.push(entity);
        }
        _ => _ = world.resource_mut::<Membership>().departed_balls.insert(id),
    }
}

fn update<T: Component + PartialEq>(entity: &mut EntityWorldMut, then: T, now: T) {
    if entity.get::<T>() == Some(&then) {
        entity.insert(now);
    }
}
