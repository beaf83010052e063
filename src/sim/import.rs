//! From components to the simulation: whatever was spawned, despawned or edited.

use super::components::{Ball, Invalid, Wall};
use super::motion::{Angle, MoveTo, Position, Spin, Velocity};
use super::resources::{CaromSettings, Physics};
use super::roster::{PhysicsId, Roster};
use crate::physics::{self, BallId, limits::OutOfRange};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use std::time::Duration;

/// What balls and walls have in common.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Common {
    entity: Entity,
    id: &'static mut PhysicsId,
    position: Ref<'static, Position>,
    velocity: Ref<'static, Velocity>,
    spin: Ref<'static, Spin>,
    invalid: Has<Invalid>,
}

/// Whether a game has changed the component, and not the plugin when it last wrote.
#[inline]
fn is_edited(component: &impl DetectChanges, written: Option<Tick>) -> bool {
    Some(component.last_changed()) != written && component.is_changed()
}

impl CommonItem<'_, '_> {
    #[inline]
    fn is_edited(&self, written: Option<Tick>) -> bool {
        is_edited(&self.position, written) || is_edited(&self.velocity, written) || is_edited(&self.spin, written)
    }

    /// Marks or unmarks the entity as invalid, and returns whether it is valid.
    fn admit(&mut self, checked: Result<(), OutOfRange>, roster: &mut Roster, commands: &mut Commands) -> bool {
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
        roster.strike_off(&mut self.id);
        false
    }
}

type BallQuery<'w, 's> = Query<'w, 's, (Common, Ref<'static, Ball>), Without<Wall>>;
type WallQuery<'w, 's> =
    Query<'w, 's, (Common, Ref<'static, Wall>, Ref<'static, Angle>, Option<&'static MoveTo>), Without<Ball>>;

pub(super) fn import(
    mut physics: ResMut<Physics>,
    mut roster: ResMut<Roster>,
    (settings, time): (Res<CaromSettings>, Option<Res<Time<Fixed>>>),
    (mut balls, mut walls): (BallQuery, WallQuery),
    (ball_ticks, wall_ticks): (Ticks<Ball>, Ticks<Wall>),
    steered: Query<(), With<MoveTo>>,
    mut commands: Commands,
) {
    let wanted = physics::Settings { frame_rate: frame_rate(&settings, time.as_deref()), ..settings.0 };
    match wanted.check() {
        Ok(()) => physics.world.set_settings(wanted),
        Err(fault) if settings.is_changed() => log::warn!("the last good settings are kept: {fault}"),
        Err(_) => {}
    }
    if !roster.departed_walls.is_empty() || !steered.is_empty() || any_edited(&wall_ticks, physics.written) {
        import_walls(&mut physics, &mut roster, &mut walls, &mut commands);
    }
    if !roster.departed_balls.is_empty() || any_edited(&ball_ticks, physics.written) {
        import_balls(&mut physics, &mut roster, &mut balls, &mut commands);
    }
}

/// A timestep is whole nanoseconds, and so cannot say 60 a second. Settings that round to it say it exactly.
fn frame_rate(settings: &CaromSettings, time: Option<&Time<Fixed>>) -> f64 {
    let Some(timestep) = time.map(Time::timestep) else { return settings.frame_rate };
    let agree = Duration::try_from_secs_f64(settings.frame_rate.recip()) == Ok(timestep);
    if agree { settings.frame_rate } else { timestep.as_secs_f64().recip() }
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
        let now = kind.this_run_tick().get();
        let since = kind.last_run_tick().get();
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

fn import_balls(physics: &mut Physics, roster: &mut Roster, balls: &mut BallQuery, commands: &mut Commands) {
    let Physics { world, entities, written, .. } = physics;
    let mut arrivals = Vec::new();
    for (mut body, ball) in balls.iter_mut() {
        if !body.is_edited(*written) && !ball.is_changed() {
            continue;
        }
        let Ball { radius, mass, layers, refereed } = *ball;
        let position = body.position.0;
        let velocity = body.velocity.0;
        let spin = body.spin.0;
        let ball = physics::Ball { position, velocity, spin, radius, mass, layers, refereed };
        let is_same = body.id.ball().is_some_and(|id| world.ball(id) == ball);
        if is_same || !body.admit(ball.check(), roster, commands) {
            continue;
        }
        match body.id.ball() {
            Some(id) => world.set_ball(id, ball),
            None => arrivals.push((body.id.arrival, body.entity, ball)),
        }
    }
    let first_renumbered = roster.departed_balls.iter().min().map_or(entities.balls.len(), |id| id.0);
    if !roster.departed_balls.is_empty() {
        for id in roster.departed_balls.drain(..) {
            entities.balls[id.0] = Entity::PLACEHOLDER;
        }
        world.retain_balls(|id| entities.balls[id.0] != Entity::PLACEHOLDER);
        entities.balls.retain(|&entity| entity != Entity::PLACEHOLDER);
    }
    arrivals.sort_by_key(|&(arrival, ..)| arrival);
    for (_, entity, ball) in arrivals {
        world.add_ball(ball);
        entities.balls.push(entity);
    }
    for (number, &entity) in entities.balls.iter().enumerate().skip(first_renumbered) {
        if let Ok((mut body, _)) = balls.get_mut(entity) {
            body.id.member = Some(BallId(number).into());
        }
    }
}

fn import_walls(physics: &mut Physics, roster: &mut Roster, walls: &mut WallQuery, commands: &mut Commands) {
    let Physics { world, entities, written, .. } = physics;
    let mut arrivals = Vec::new();
    for (mut body, wall, angle, target) in walls.iter_mut() {
        let is_changed = body.is_edited(*written) || is_edited(&angle, *written) || wall.is_changed();
        if !is_changed && target.is_none() {
            continue;
        }
        let Wall { shape, thickness, restitution, sensor, layers, refereed } = Wall::clone(&wall);
        let position = body.position.0;
        let angle = angle.0;
        let spin = body.spin.0;
        let velocity = target.map_or(body.velocity.0, |target| (target.0 - position) * world.settings().frame_rate);
        let wall =
            physics::Wall { shape, thickness, position, angle, velocity, spin, restitution, sensor, layers, refereed };
        if !body.admit(wall.check(), roster, commands) {
            continue;
        }
        match body.id.wall() {
            Some(id) => world.set_wall(id, wall),
            None => arrivals.push((body.id.arrival, body.entity, wall)),
        }
    }
    for id in roster.departed_walls.drain(..) {
        world.remove_wall(id);
    }
    arrivals.sort_by_key(|&(arrival, ..)| arrival);
    for (_, entity, wall) in arrivals {
        let id = world.add_wall(wall);
        entities.set_wall(id, entity);
        if let Ok((mut body, ..)) = walls.get_mut(entity) {
            body.id.member = Some(id.into());
        }
    }
}

/// Takes in spawns, despawns and edits without waiting for the next tick, so that [`Physics`] shows them.
/// While a frame is paused it does nothing.
pub fn import_now(world: &mut World) {
    if !world.resource::<Physics>().is_mid_frame() {
        world.run_system_cached(import).expect("the plugin has added the resources that importing needs");
    }
}
