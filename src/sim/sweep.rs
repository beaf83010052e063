//! One tick's work on a frame, and a finished frame's results written back as components and messages.

use super::import::Slot;
use super::pace::{self, TickBudget};
use super::resources::Entities;
use super::waiting::{self, Edits};
use super::{Angle, Ball, Hit, Impact, Physics, Position, Sensed, Spin, Velocity, Wall};
use crate::physics::{self, Obstacle, Progress, Ruling};
use bevy::prelude::*;
use std::f64::consts::TAU;

/// Hits name balls at random, so their entities are fetched from memory this many hits early.
const HITS_AHEAD: usize = 16;

type Motion = (&'static Slot, &'static mut Position, &'static mut Angle, &'static mut Velocity, &'static mut Spin);
type Balls = QueryState<Motion, (With<Ball>, Without<Wall>)>;
type Walls = QueryState<Motion, (With<Wall>, Without<Ball>)>;

pub(super) fn sweep(world: &mut World, balls: &mut Balls, walls: &mut Walls) {
    let mut budget = world.resource::<TickBudget>().0;
    world.resource_scope(|world, physics: Mut<Physics>| {
        let Physics { world: state, entities, written } = physics.into_inner();
        let is_resumed = state.is_mid_frame();
        let resting = state.is_at_rest();
        let progress = state.advance(&mut budget, |&record| {
            let mut impact = Impact { hit: message(entities, &record), ruling: Ruling::default(), record };
            world.trigger_ref(&mut impact);
            impact.ruling
        });

        *written = Some(world.change_tick());
        if progress == Progress::Finished {
            let edits = Edits::find(world);
            if !resting {
                write_balls(world, balls, state);
            }
            write_walls(world, walls, state, entities);
            // What changes from here on must count as a game's edit.
            world.increment_change_tick();
            edits.repeat(world);
        } else {
            world.increment_change_tick();
            if !is_resumed {
                waiting::begin(world);
            }
            if !state.hits().is_empty() {
                // Bevy drops old messages only as ticks pass, and none does during a frame.
                world.resource_mut::<Messages<Hit>>().update();
                world.resource_mut::<Messages<Sensed>>().update();
            }
        }
        announce(world, entities, state.hits());
    });
    let is_paused = world.resource::<Physics>().is_mid_frame();
    pace::charge(world, budget.spent(), is_paused);
    world.flush();
}

fn write_balls(world: &mut World, balls: &mut Balls, state: &physics::World) {
    let seconds = state.settings().frame_rate.recip();
    let ball = |slot: &Slot| slot.number.map(|number| state.ball(number as usize));
    for (slots, mut positions, mut angles, mut velocities, mut spins) in
        balls.contiguous_iter_mut(world).into_iter().flatten()
    {
        for ((slot, position), velocity) in slots.iter().zip(&mut positions[..]).zip(&mut velocities[..]) {
            if let Some(ball) = ball(slot) {
                position.0 = ball.position;
                velocity.0 = ball.velocity;
            }
        }
        if state.may_spin() {
            for ((slot, angle), spin) in slots.iter().zip(&mut angles[..]).zip(&mut spins[..]) {
                let Some(ball) = ball(slot) else { continue };
                let turned = angle.0 + ball.spin * seconds;
                angle.0 = if turned.abs() > TAU { turned % TAU } else { turned };
                spin.0 = ball.spin;
            }
        }
    }
}

fn write_walls(world: &mut World, walls: &mut Walls, state: &physics::World, entities: &Entities) {
    for (number, wall) in state.mobile_walls() {
        if let Ok((_, mut position, mut angle, mut velocity, _)) = walls.get_mut(world, entities.walls[number]) {
            position.set_if_neq(Position(wall.position));
            angle.set_if_neq(Angle(wall.angle));
            velocity.set_if_neq(Velocity(wall.velocity));
        }
    }
}

/// Writes the frame's messages, and despawns the walls that it broke.
fn announce(world: &mut World, entities: &Entities, hits: &[physics::Hit]) {
    let is_sensed = |hit: &physics::Hit| matches!(hit.obstacle, Obstacle::Sensor(_));
    let bounces = hits.iter().enumerate().filter_map(|(at, hit)| {
        if let Some(later) = hits.get(at + HITS_AHEAD) {
            entities.prefetch(later);
        }
        (!is_sensed(hit)).then(|| message(entities, hit))
    });
    world.write_message_batch(bounces);
    world.write_message_batch(hits.iter().filter(|hit| is_sensed(hit)).map(|hit| Sensed(message(entities, hit))));
    for hit in hits.iter().filter(|hit| hit.broke) {
        world.commands().entity(entities.of(hit.obstacle)).try_despawn();
    }
}

#[inline]
fn message(entities: &Entities, record: &physics::Hit) -> Hit {
    let physics::Hit { ball, obstacle, t, t2, position, normal, before, after, .. } = *record;
    Hit { ball: entities.balls[ball], other: entities.of(obstacle), t, t2, position, normal, before, after }
}
