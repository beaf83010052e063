//! From the simulation back to components and messages.

use super::components::{Ball, Wall};
use super::links::Tension;
use super::membership::PhysicsId;
use super::messages::{Hit, Sensed, Stalled};
use super::motion::{Angle, Position, Spin, Velocity};
use super::resources::{Entities, Physics};
use crate::physics::{self, BallId, Obstacle};
use bevy::ecs::change_detection::{ContiguousComponentTicksMut, Tick};
use bevy::prelude::*;

/// Hits name balls at random, so their entities are fetched from memory this many hits early.
const HITS_AHEAD: usize = 16;

type Written =
    (&'static PhysicsId, &'static mut Position, &'static mut Angle, &'static mut Velocity, &'static mut Spin);
pub(super) type BallColumns = QueryState<Written, (With<Ball>, Without<Wall>)>;
pub(super) type WallColumns = QueryState<Written, (With<Wall>, Without<Ball>)>;

pub(super) fn write_balls(world: &mut World, balls: &mut BallColumns, state: &physics::World) {
    if state.are_ids_indices() {
        write_balls_with(world, balls, state, |id| Some(id.0));
    } else {
        write_balls_with(world, balls, state, |id| state.index_of(id));
    }
}

/// It is compiled for each `index_of`, so that the common one costs nothing.
#[inline(never)]
fn write_balls_with(
    world: &mut World,
    balls: &mut BallColumns,
    state: &physics::World,
    index_of: impl Fn(BallId) -> Option<usize>,
) {
    // A game's own disabling component that is kept in a sparse set leaves no whole columns to write.
    let Ok(tables) = balls.contiguous_iter_mut(world) else { return write_each_ball(world, balls, state) };
    for (ids, positions, angles, velocities, spins) in tables {
        let (mut positions, mut velocities) = (Column::new(positions), Column::new(velocities));
        for ((id, position), velocity) in ids.iter().zip(positions.cells()).zip(velocities.cells()) {
            let Some(index) = id.ball().and_then(&index_of) else { continue };
            let (now_at, moving_at) = state.motion_at(index);
            position.set(Position(now_at));
            velocity.set(Velocity(moving_at));
        }
        if !state.may_spin() {
            continue;
        }
        let (mut angles, mut spins) = (Column::new(angles), Column::new(spins));
        for ((id, angle), spin) in ids.iter().zip(angles.cells()).zip(spins.cells()) {
            let Some(index) = id.ball().and_then(&index_of) else { continue };
            let (spinning_at, turned) = state.spin_at(index);
            let turned_to = Angle(angle.value.0 + turned);
            angle.set(turned_to);
            spin.set(Spin(spinning_at));
        }
    }
}

#[cold]
fn write_each_ball(world: &mut World, balls: &mut BallColumns, state: &physics::World) {
    for (id, mut position, mut angle, mut velocity, mut spin) in balls.iter_mut(world) {
        let Some(index) = id.ball().and_then(|id| state.index_of(id)) else { continue };
        let (now_at, moving_at) = state.motion_at(index);
        let (spinning_at, turned) = state.spin_at(index);
        position.set_if_neq(Position(now_at));
        velocity.set_if_neq(Velocity(moving_at));
        angle.set_if_neq(Angle(angle.0 + turned));
        spin.set_if_neq(Spin(spinning_at));
    }
}

/// One component of a table's entities, written so that only the values that differ count as changed.
struct Column<'w, T> {
    values: &'w mut [T],
    ticks: ContiguousComponentTicksMut<'w>,
}

struct ColumnCell<'a, T> {
    value: &'a mut T,
    changed: &'a mut Tick,
    now: Tick,
}

impl<'w, T> Column<'w, T> {
    fn new(column: ContiguousMut<'w, T>) -> Self {
        let (values, ticks) = ContiguousMut::bypass_change_detection_split(column);
        Self { values, ticks }
    }

    fn cells(&mut self) -> impl Iterator<Item = ColumnCell<'_, T>> {
        let now = self.ticks.this_run();
        self.values.iter_mut().zip(self.ticks.changed_mut()).map(move |(value, changed)| ColumnCell {
            value,
            changed,
            now,
        })
    }
}

impl<T: PartialEq> ColumnCell<'_, T> {
    #[inline(always)]
    fn set(self, value: T) {
        // Without a branch, since which balls were hit is anyone's guess.
        *self.changed = std::hint::select_unpredictable(*self.value == value, *self.changed, self.now);
        *self.value = value;
    }
}

pub(super) fn write_walls(world: &mut World, walls: &mut WallColumns, state: &physics::World, entities: &Entities) {
    for (id, wall) in state.mobile_walls() {
        if let Ok((own, mut position, mut angle, mut velocity, mut spin)) = walls.get_mut(world, entities.walls[id.0])
            && own.wall() == Some(id)
        {
            position.set_if_neq(Position(wall.position));
            angle.set_if_neq(Angle(wall.total_angle()));
            velocity.set_if_neq(Velocity(wall.velocity));
            spin.set_if_neq(Spin(wall.spin));
        }
    }
}

pub(super) fn write_tensions(world: &mut World, physics: &Physics) {
    for (&id, &entity) in &physics.entities.links {
        if let Some(mut tension) = world.get_mut::<Tension>(entity) {
            tension.set_if_neq(Tension(physics.tension(id)));
        }
    }
}

/// Writes the frame's messages, and despawns the walls that it broke.
pub(super) fn announce(world: &mut World, physics: &Physics) {
    let (hits, entities) = (physics.hits(), &physics.entities);
    let message = |hit| message(hit, |body| physics.entity_of(body));
    let is_sensed = |hit: &physics::Hit| matches!(hit.obstacle, Obstacle::Sensor(_));
    let bounces = hits.iter().enumerate().filter_map(|(at, hit)| {
        if let Some(later) = hits.get(at + HITS_AHEAD) {
            entities.prefetch(later);
        }
        (!is_sensed(hit)).then(|| message(hit))
    });
    world.write_message_batch(bounces);
    world.write_message_batch(hits.iter().filter(|hit| is_sensed(hit)).map(|hit| Sensed(message(hit))));
    for hit in hits.iter().filter(|hit| hit.broke) {
        world.commands().entity(entities.of(hit.obstacle)).try_despawn();
    }
}

pub(super) fn announce_stalls(world: &mut World, entities: &Entities, stalls: &[physics::Stall]) {
    world.write_message_batch(stalls.iter().map(|&physics::Stall { wall, ball, t, position }| Stalled {
        wall: entities.of(Obstacle::Wall(wall)),
        ball: entities.of(Obstacle::Ball(ball)),
        t,
        position,
    }));
}

#[inline]
pub(super) fn message(record: &physics::Hit, entity_of: impl Fn(Obstacle) -> Entity) -> Hit {
    let physics::Hit {
        ball, obstacle, t, t2, position, normal, before, after, other_before, other_after, impulse, ..
    } = *record;
    let (ball, other) = (entity_of(Obstacle::Ball(ball)), entity_of(obstacle));
    Hit { ball, other, t, t2, position, normal, before, after, other_before, other_after, impulse }
}
