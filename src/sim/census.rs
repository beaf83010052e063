//! Keeping the entities in step with the balls that a frame has added and removed.

use super::components::Ball;
use super::motion::{Position, Spin, Velocity};
use super::resources::Physics;
use super::roster::{PhysicsId, Roster};
use crate::physics::{self, BallId};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

/// Gives the entities their balls' new numbers. The drained ones come last, as they do in the hits.
pub(super) fn renumber(world: &mut World, Physics { world: state, entities, .. }: &mut Physics) {
    let Some(first) = state.drained().first() else { return };
    let drained: Vec<Entity> = state.drained().iter().map(|drained| entities.balls[drained.was.0]).collect();
    for drained in state.drained() {
        entities.balls[drained.was.0] = Entity::PLACEHOLDER;
    }
    entities.balls.retain(|&entity| entity != Entity::PLACEHOLDER);
    entities.balls.extend(drained);
    for (number, &entity) in entities.balls.iter().enumerate().skip(first.was.0) {
        if let Some(mut id) = world.get_mut::<PhysicsId>(entity).filter(|id| id.ball().is_some()) {
            id.member = (number < state.ball_count()).then_some(BallId(number).into());
        }
    }
}

/// Queues the despawning of the drained balls, and the state that the new ones end the frame in.
pub(super) fn settle(world: &mut World, Physics { world: state, entities, .. }: &mut Physics) {
    let mut commands = world.commands();
    for birth in state.births() {
        let Some(id) = state.ball_with_serial(birth.serial) else { continue };
        let (entity, balls) = (entities.balls[id.0], [birth.ball, state.ball(id)]);
        commands.queue(move |world: &mut World| enrol(world, entity, id, balls));
    }
    for entity in entities.balls.drain(state.ball_count()..) {
        commands.entity(entity).try_despawn();
    }
}

/// What an observer has set since the ball's birth stands, as an edit at the frame's end.
fn enrol(world: &mut World, entity: Entity, id: BallId, [then, now]: [physics::Ball; 2]) {
    match world.get_entity_mut(entity) {
        Ok(mut born) if born.contains::<Ball>() && !born.contains::<Disabled>() => {
            born.insert(PhysicsId::of(id));
            update(&mut born, Position(then.position), Position(now.position));
            update(&mut born, Velocity(then.velocity), Velocity(now.velocity));
            update(&mut born, Spin(then.spin), Spin(now.spin));
            world.resource_mut::<Roster>().returned.push(entity);
        }
        _ => _ = world.resource_mut::<Roster>().departed_balls.insert(entity),
    }
}

fn update<T: Component + PartialEq>(entity: &mut EntityWorldMut, then: T, now: T) {
    if entity.get::<T>() == Some(&then) {
        entity.insert(now);
    }
}
