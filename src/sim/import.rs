//! From components to the simulation: whatever was spawned, despawned or edited.

use super::components::{Angle, Ball, Invalid, MoveTo, Position, Spin, Velocity, Wall, ball_bundle, wall_bundle};
use super::{CaromSettings, Physics};
use crate::physics::{self, limits::OutOfRange};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::{lifecycle::HookContext, query::QueryData, world::DeferredWorld};
use bevy::prelude::*;

/// Where an entity is in the simulation.
#[derive(Component, Clone, Copy, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct Slot {
    /// Its ball number or wall number, once it has been taken in.
    pub number: Option<u32>,
    /// Entities are numbered in the order they were spawned, whatever their archetypes.
    arrival: u64,
}

/// The numbers of balls and walls despawned since the last import.
#[derive(Resource, Default)]
pub(super) struct Departed {
    balls: Vec<u32>,
    walls: Vec<u32>,
    arrivals: u64,
}

pub(super) fn arrive(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let arrival = world.get_resource_mut::<Departed>().map_or(0, |mut departed| {
        departed.arrivals += 1;
        departed.arrivals
    });
    if let Some(mut slot) = world.get_mut::<Slot>(entity) {
        slot.arrival = arrival;
    }
    let Some(&Transform { translation, rotation, .. }) = world.get(entity) else { return };
    if let Some(mut position) = world.get_mut::<Position>(entity).filter(|position| **position == Position::default()) {
        position.0 = translation.truncate().as_dvec2();
    }
    if let Some(mut angle) = world.get_mut::<Angle>(entity).filter(|angle| angle.0 == 0.0) {
        angle.0 = 2.0 * libm::atan2(rotation.z.into(), rotation.w.into());
    }
}

pub(super) fn depart_ball(world: DeferredWorld, context: HookContext) {
    depart(world, context.entity, |departed| &mut departed.balls);
}

pub(super) fn depart_wall(world: DeferredWorld, context: HookContext) {
    depart(world, context.entity, |departed| &mut departed.walls);
}

fn depart(mut world: DeferredWorld, entity: Entity, list: fn(&mut Departed) -> &mut Vec<u32>) {
    let number = world.get_mut::<Slot>(entity).and_then(|mut slot| slot.number.take());
    if let Some(mut departed) = world.get_resource_mut::<Departed>() {
        list(&mut departed).extend(number);
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Body {
    entity: Entity,
    slot: &'static mut Slot,
    position: Ref<'static, Position>,
    velocity: Ref<'static, Velocity>,
    spin: Ref<'static, Spin>,
    invalid: Has<Invalid>,
}

impl BodyItem<'_, '_> {
    #[inline]
    fn edited(&self, written: Option<Tick>) -> bool {
        let edited = |changed: Tick, is_changed: bool| Some(changed) != written && is_changed;
        edited(self.position.last_changed(), self.position.is_changed())
            || edited(self.velocity.last_changed(), self.velocity.is_changed())
            || edited(self.spin.last_changed(), self.spin.is_changed())
    }

    /// Marks or unmarks the entity as invalid, and returns whether it is valid.
    fn admit(&mut self, checked: Result<(), OutOfRange>, departed: &mut Vec<u32>, commands: &mut Commands) -> bool {
        let Err(fault) = checked else {
            if self.invalid {
                commands.entity(self.entity).try_remove::<Invalid>();
            }
            return true;
        };
        if !self.invalid {
            log::warn!("{} is left out of the simulation: {fault}", self.entity);
        }
        commands.entity(self.entity).try_insert(Invalid(fault));
        departed.extend(self.slot.number.take());
        false
    }
}

type Balls<'w, 's> = Query<'w, 's, (Body, Ref<'static, Ball>), Without<Wall>>;
type Walls<'w, 's> =
    Query<'w, 's, (Body, Ref<'static, Wall>, Ref<'static, Angle>, Option<&'static MoveTo>), Without<Ball>>;

pub(super) fn import(
    mut physics: ResMut<Physics>,
    mut departed: ResMut<Departed>,
    (settings, time): (Res<CaromSettings>, Option<Res<Time<Fixed>>>),
    (mut balls, mut walls): (Balls, Walls),
    (ball_ticks, wall_ticks): (Ticks<Ball>, Ticks<Wall>),
    steered: Query<(), With<MoveTo>>,
    mut commands: Commands,
) {
    let frame_rate = time.map_or(settings.frame_rate, |time| time.timestep().as_secs_f64().recip());
    let wanted = physics::Settings { frame_rate, ..settings.0 };
    match wanted.check() {
        Ok(()) => physics.world.set_settings(wanted),
        Err(fault) if settings.is_changed() => log::warn!("the last good settings are kept: {fault}"),
        Err(_) => {}
    }
    if !departed.walls.is_empty() || !steered.is_empty() || any_edited(&wall_ticks, physics.written) {
        import_walls(&mut physics, &mut departed.walls, &mut walls, &mut commands);
    }
    if !departed.balls.is_empty() || any_edited(&ball_ticks, physics.written) {
        import_balls(&mut physics, &mut departed.balls, &mut balls, &mut commands);
    }
}

type Ticks<'w, 's, T> = Query<
    'w,
    's,
    (Ref<'static, T>, Ref<'static, Position>, Ref<'static, Angle>, Ref<'static, Velocity>, Ref<'static, Spin>),
>;

/// Most frames have no edit, and scanning whole columns of change ticks finds that out quickly.
fn any_edited<T: Component>(query: &Ticks<T>, written: Option<Tick>) -> bool {
    let (Ok(mut tables), Some(written)) = (query.contiguous_iter(), written) else { return true };
    tables.any(|(kind, position, angle, velocity, spin)| {
        let (now, since) = (kind.this_run_tick().get(), kind.last_run_tick().get());
        let edited = |tick: &Tick| (now.wrapping_sub(tick.get()) < now.wrapping_sub(since)) & (*tick != written);
        let columns = [
            kind.changed_ticks_slice(),
            position.changed_ticks_slice(),
            angle.changed_ticks_slice(),
            velocity.changed_ticks_slice(),
            spin.changed_ticks_slice(),
        ];
        columns.iter().any(|column| column.iter().fold(false, |any, tick| any | edited(tick)))
    })
}

fn import_balls(physics: &mut Physics, departed: &mut Vec<u32>, balls: &mut Balls, commands: &mut Commands) {
    let Physics { world, entities, written } = physics;
    let mut arrivals = Vec::new();
    balls.iter_mut().for_each(|(mut body, ball)| {
        if !body.edited(*written) && !ball.is_changed() {
            return;
        }
        let Ball { radius, mass, layers, refereed } = *ball;
        let (position, velocity, spin) = (body.position.0, body.velocity.0, body.spin.0);
        let ball = physics::Ball { position, velocity, spin, radius, mass, layers, refereed };
        if body.slot.number.is_some_and(|number| world.ball(number as usize) == ball) {
            return;
        }
        if body.admit(ball.check(), departed, commands) {
            match body.slot.number {
                Some(number) => world.set_ball(number as usize, ball),
                None => arrivals.push((body.slot.arrival, body.entity, ball)),
            }
        }
    });
    let mut numbered = entities.balls.len();
    if !departed.is_empty() {
        departed.iter().for_each(|&number| entities.balls[number as usize] = Entity::PLACEHOLDER);
        world.retain_balls(|number| entities.balls[number] != Entity::PLACEHOLDER);
        entities.balls.retain(|&entity| entity != Entity::PLACEHOLDER);
        numbered = departed.drain(..).min().unwrap_or_default() as usize;
    }
    arrivals.sort_by_key(|&(arrival, ..)| arrival);
    for (_, entity, ball) in arrivals {
        world.add_ball(ball);
        entities.balls.push(entity);
    }
    for (number, &entity) in entities.balls.iter().enumerate().skip(numbered) {
        if let Ok((mut body, _)) = balls.get_mut(entity) {
            body.slot.number = Some(number as u32);
        }
    }
}

fn import_walls(physics: &mut Physics, departed: &mut Vec<u32>, walls: &mut Walls, commands: &mut Commands) {
    let Physics { world, entities, written } = physics;
    let mut arrivals = Vec::new();
    walls.iter_mut().for_each(|(mut body, wall, angle, target)| {
        let turned = angle.is_changed() && Some(angle.last_changed()) != *written;
        if !body.edited(*written) && !wall.is_changed() && !turned && target.is_none() {
            return;
        }
        let Wall { shape, thickness, restitution, sensor, layers, refereed } = Wall::clone(&wall);
        let (position, angle, spin) = (body.position.0, angle.0, body.spin.0);
        let velocity = target.map_or(body.velocity.0, |target| (target.0 - position) * world.settings().frame_rate);
        let wall =
            physics::Wall { shape, thickness, position, angle, velocity, spin, restitution, sensor, layers, refereed };
        if body.admit(wall.check(), departed, commands) {
            match body.slot.number {
                Some(number) => world.set_wall(number as usize, wall),
                None => arrivals.push((body.slot.arrival, body.entity, wall)),
            }
        }
    });
    departed.drain(..).for_each(|number| world.remove_wall(number as usize));
    arrivals.sort_by_key(|&(arrival, ..)| arrival);
    for (_, entity, wall) in arrivals {
        let number = world.add_wall(wall);
        entities.walls.resize(entities.walls.len().max(number + 1), entity);
        entities.walls[number] = entity;
        if let Ok((mut body, ..)) = walls.get_mut(entity) {
            body.slot.number = Some(number as u32);
        }
    }
}

/// Takes in changes without waiting for the next frame.
pub(crate) fn import_now(world: &mut World) {
    world.run_system_cached(import).expect("the plugin has added the resources that importing needs");
}

/// Gives an empty `world` an entity for each ball and wall of `state`, which goes on bit for bit.
pub(crate) fn adopt(world: &mut World, state: physics::World) {
    let slot = |number: usize| Slot { number: Some(number as u32), arrival: 0 };
    let balls =
        world.spawn_batch(state.balls().enumerate().map(|(number, ball)| (ball_bundle(ball), slot(number)))).collect();
    let mut walls = Vec::new();
    for (number, wall) in state.walls() {
        walls.resize(number, Entity::PLACEHOLDER);
        walls.push(world.spawn((wall_bundle(wall.clone()), slot(number))).id());
    }
    world.insert_resource(CaromSettings(state.settings()));
    world.insert_resource(Physics {
        world: state,
        entities: super::resources::Entities { balls, walls },
        written: None,
    });
}
