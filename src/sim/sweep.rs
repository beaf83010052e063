//! One frame, and its results written back as components and messages.

use super::import::Slot;
use super::resources::Entities;
use super::{Angle, Ball, Hit, Impact, Physics, Position, Sensed, Spin, Velocity, Wall};
use crate::physics::{self, Obstacle, Ruling};
use bevy::prelude::*;
use std::f64::consts::TAU;

type Motion =
    (&'static Slot, &'static mut Position, &'static mut Angle, &'static mut Velocity, &'static mut Spin);

pub(super) fn sweep(
    world: &mut World,
    balls: &mut QueryState<Motion, (With<Ball>, Without<Wall>)>,
    walls: &mut QueryState<Motion, (With<Wall>, Without<Ball>)>,
) {
    world.resource_scope(|world, physics: Mut<Physics>| {
        let Physics { world: state, entities, written } = physics.into_inner();
        let resting = state.is_at_rest();
        state.step_with(|&record| {
            let mut impact = Impact { hit: message(entities, record), ruling: Ruling::default() };
            world.trigger_ref(&mut impact);
            impact.ruling
        });

        *written = Some(world.change_tick());
        let seconds = state.settings().frame_rate.recip();
        if !resting {
            balls.iter_mut(world).for_each(|(slot, mut position, mut angle, mut velocity, mut spin)| {
                let Some(ball) = slot.number.map(|number| state.ball(number as usize)) else { return };
                position.set_if_neq(Position(ball.position));
                velocity.set_if_neq(Velocity(ball.velocity));
                spin.set_if_neq(Spin(ball.spin));
                if ball.spin != 0.0 {
                    let turned = angle.0 + ball.spin * seconds;
                    angle.0 = if turned.abs() > TAU { turned % TAU } else { turned };
                }
            });
        }
        for (number, wall) in state.mobile_walls() {
            if let Ok((_, mut position, mut angle, mut velocity, _)) =
                walls.get_mut(world, entities.walls[number])
            {
                position.set_if_neq(Position(wall.position));
                angle.set_if_neq(Angle(wall.angle));
                velocity.set_if_neq(Velocity(wall.velocity));
            }
        }
        // What observers' commands change from here on must count as a game's edit.
        world.increment_change_tick();

        let sensed = |hit: &&physics::Hit| matches!(hit.obstacle, Obstacle::Sensor(_));
        world.write_message_batch(
            state.hits().iter().filter(|hit| !sensed(hit)).map(|&hit| message(entities, hit)),
        );
        world.write_message_batch(
            state.hits().iter().filter(sensed).map(|&hit| Sensed(message(entities, hit))),
        );
        for hit in state.hits().iter().filter(|hit| hit.ruling.break_wall) {
            world.commands().entity(entities.of(hit.obstacle)).try_despawn();
        }
    });
    world.flush();
}

#[inline]
fn message(entities: &Entities, record: physics::Hit) -> Hit {
    Hit { ball: entities.balls[record.ball], other: entities.of(record.obstacle), record }
}
