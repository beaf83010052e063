//! Edits that a game makes while a frame is paused. The frame's end must not overwrite them.

use super::membership::PhysicsId;
use super::motion::{Angle, Position, Spin, Velocity};
use bevy::prelude::*;

type Editable = (&'static mut Position, &'static mut Angle, &'static mut Velocity, &'static mut Spin);
/// Position, angle, velocity and spin, number by number.
type Numbers<T> = [T; 6];

#[derive(Resource, Default)]
pub(super) struct Waiting {
    /// What each entity held when the frame first paused.
    shown: Vec<(Entity, Numbers<f64>)>,
}

/// For each edited entity, the numbers that the game has changed.
pub(super) struct Edits(Vec<(Entity, Numbers<Option<f64>>)>);

fn numbers((position, angle, velocity, spin): (&Position, &Angle, &Velocity, &Spin)) -> Numbers<f64> {
    [position.x, position.y, angle.0, velocity.x, velocity.y, spin.0]
}

/// To be called before a game can edit anything within a frame. Only the first call in a frame counts.
pub(super) fn begin(world: &mut World) {
    if !world.resource::<Waiting>().shown.is_empty() {
        return;
    }
    let mut bodies = world.query_filtered::<(Entity, Editable), With<PhysicsId>>();
    let shown = bodies.iter(world).map(|(entity, motion)| (entity, numbers(motion))).collect();
    world.resource_mut::<Waiting>().shown = shown;
}

impl Edits {
    /// To be called at a frame's end. Writing the value that was there is no edit.
    pub fn find(world: &mut World) -> Self {
        let shown = std::mem::take(&mut world.resource_mut::<Waiting>().shown);
        if shown.is_empty() {
            return Self(Vec::new());
        }
        let mut bodies = world.query::<Editable>();
        let edits = shown.into_iter().filter_map(|(entity, before)| {
            let now = numbers(bodies.get(world, entity).ok()?);
            (now != before).then(|| (entity, std::array::from_fn(|at| (now[at] != before[at]).then_some(now[at]))))
        });
        Self(edits.collect())
    }

    /// Makes them again, over the frame's results.
    pub fn repeat(self, world: &mut World) {
        for (entity, [x, y, turned, speed_x, speed_y, turning]) in self.0 {
            let mut body = world.entity_mut(entity);
            let Ok((mut position, mut angle, mut velocity, mut spin)) = body.get_components_mut::<Editable>() else {
                continue;
            };
            position.x = x.unwrap_or(position.x);
            position.y = y.unwrap_or(position.y);
            angle.0 = turned.unwrap_or(angle.0);
            velocity.x = speed_x.unwrap_or(velocity.x);
            velocity.y = speed_y.unwrap_or(velocity.y);
            spin.0 = turning.unwrap_or(spin.0);
        }
    }
}
