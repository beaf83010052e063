//! Taking in walls.

use super::edited::{Ticks, edited};
use super::{Admission, check_is_single};
use crate::physics::geometry::direction;
use crate::physics::{self, Swing, limits, limits::OutOfRange};
use crate::plugin::components::{Ball, Wall};
use crate::plugin::joints::{FixedTo, Joint};
use crate::plugin::membership::{PhysicsId, SpawnOrder};
use crate::plugin::motion::{Angle, MoveTo, Position, Removed, Spin, TurnTo, Velocity};
use crate::plugin::resources::Physics;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Share of a paddle's coordinates and last move. If it is this near its target, the rest is rounding.
const ARRIVED: f64 = 1e-12;

#[derive(QueryData)]
#[query_data(mutable)]
struct Parts {
    id: &'static mut PhysicsId,
    order: &'static SpawnOrder,
    wall: &'static Wall,
    position: &'static mut Position,
    angle: &'static mut Angle,
    velocity: &'static mut Velocity,
    spin: &'static mut Spin,
    move_to: Option<&'static mut MoveTo>,
    turn_to: Option<&'static TurnTo>,
    joint: Option<&'static Joint>,
    fixed_to: Option<&'static FixedTo>,
    is_also_ball: Has<Ball>,
}

type Steered = Query<'static, 'static, Entity, Or<(With<MoveTo>, Changed<TurnTo>, Changed<Joint>, Changed<FixedTo>)>>;
type Fixed = Query<'static, 'static, (Entity, &'static FixedTo), With<Wall>>;
type Edits = Query<'static, 'static, Ticks<Wall>>;
type Enabled = Query<'static, 'static, Parts>;
type EvenDisabled = Query<'static, 'static, Parts, Allow<Disabled>>;

#[derive(SystemParam)]
pub struct WallImport<'w, 's> {
    queries: ParamSet<'w, 's, (Edits, Steered, Enabled, EvenDisabled, Fixed)>,
    ticks: SystemChangeTick,
    unmoved: ResMut<'w, Removed<MoveTo>>,
    unturned: ResMut<'w, Removed<TurnTo>>,
    unjointed: ResMut<'w, Removed<Joint>>,
}

impl WallImport<'_, '_> {
    pub fn run(&mut self, physics: &mut Physics, admission: &mut Admission, returned: &[Entity]) {
        let mut to_see = edited(self.queries.p0(), physics.written);
        to_see.extend(self.queries.p1().iter());
        to_see.extend(returned);
        self.stop_unsteered(physics);
        to_see.append(&mut self.unmoved);
        to_see.append(&mut self.unturned);
        to_see.append(&mut self.unjointed);
        let fixed: Vec<(Entity, Entity)> =
            self.queries.p4().iter().map(|(entity, fixed)| (entity, fixed.wall)).collect();
        to_see.extend(self.carry_fixed(&fixed, physics));
        let mut walls = self.queries.p2();
        let mut arrivals = Vec::new();
        for entity in to_see {
            let Ok(mut parts) = walls.get_mut(entity) else { continue };
            parts.carry_target(physics, self.ticks.this_run());
            let wall = parts.plain(physics);
            if !admission.admit(entity, parts.check().and_then(|()| wall.check())) {
                admission.membership.remove(&mut parts.id);
            } else if let Some(id) = parts.id.wall() {
                physics.world.set_wall(id, wall);
            } else {
                arrivals.push((*parts.order, entity, wall));
            }
        }

        for id in admission.membership.departed_walls.drain(..) {
            physics.world.remove_wall(id);
        }
        arrivals.sort_unstable_by_key(|&(order, entity, _)| (order, entity));
        arrivals.dedup_by_key(|&mut (_, entity, _)| entity);
        for (_, entity, wall) in arrivals {
            let id = physics.world.add_wall(wall);
            physics.entities.set_wall(id, entity);
            if let Ok(mut parts) = walls.get_mut(entity) {
                parts.id.member = Some(id.into());
            }
        }
        // Only now has every wall an id.
        for (entity, carrier) in fixed {
            let [id, fixed_to] = [entity, carrier].map(|entity| walls.get(entity).ok()?.id.wall());
            if let Some((id, wall)) = id.and_then(|id| Some((id, physics.wall(id)?)))
                && wall.fixed_to != fixed_to
            {
                let wall = physics::Wall { fixed_to, velocity: DVec2::ZERO, spin: 0.0, ..wall.clone() };
                physics.world.set_wall(id, wall);
            }
        }
    }

    /// Where a game has put a wall with a joint somewhere else, takes the walls that are fixed to it along, unless it
    /// has moved those too. `fixed` has each such wall, and the wall that it is fixed to. Returns those that were taken.
    fn carry_fixed(&mut self, fixed: &[(Entity, Entity)], physics: &Physics) -> Vec<Entity> {
        let mut walls = self.queries.p2();
        let mut carried = Vec::new();
        for &(entity, carrier) in fixed {
            let Ok([mut parts, carrier]) = walls.get_many_mut([entity, carrier]) else { continue };
            let is_unmoved = |parts: &PartsItem, known: &physics::Wall| {
                (known.position, known.total_angle()) == (parts.position.0, parts.angle.0)
            };
            if let Some((before, own)) = carrier.known(physics).zip(parts.known(physics))
                && !is_unmoved(&carrier, before)
                && is_unmoved(&parts, own)
                && own.fixed_to.is_some()
                && carrier.position.is_finite()
                && carrier.angle.is_finite()
            {
                let turn = carrier.angle.0 - before.total_angle();
                parts.position.0 = carrier.position.0 + direction(turn).rotate(own.position - before.position);
                parts.angle.0 += turn;
                carried.push(entity);
            }
        }
        carried
    }

    /// Takes from a wall the motion that a removed component gave it, unless the game has set another.
    fn stop_unsteered(&mut self, physics: &Physics) {
        let mut walls = self.queries.p3();
        for &entity in self.unmoved.iter().chain(self.unjointed.iter()) {
            if let Ok(mut parts) = walls.get_mut(entity)
                && parts.known(physics).is_none_or(|known| known.velocity == parts.velocity.0)
            {
                parts.velocity.0 = DVec2::ZERO;
            }
        }
        for &entity in self.unturned.iter().chain(self.unjointed.iter()) {
            if let Ok(mut parts) = walls.get_mut(entity)
                && parts.known(physics).is_none_or(|known| known.spin == parts.spin.0)
            {
                parts.spin.0 = 0.0;
            }
        }
    }
}

impl PartsItem<'_, '_> {
    /// A paddle that had arrived, and has been put somewhere else, stays there until it is given a new target.
    fn carry_target(&mut self, physics: &Physics, now: Tick) {
        let Some(known) = self.known(physics).filter(|known| known.position != self.position.0) else { return };
        let (Some(target), Some(written)) = (&mut self.move_to, physics.written) else { return };
        let is_new_target = target.last_changed().is_newer_than(written, now);
        let way = known.velocity.length() / physics.settings().frame_rate + known.position.length();
        if !is_new_target && target.distance(known.position) <= ARRIVED * way {
            target.0 = self.position.0;
        }
    }

    /// What the plain wall does not have.
    fn check(&self) -> Result<(), OutOfRange> {
        check_is_single(self.is_also_ball)?;
        limits::require(
            "MoveTo",
            limits::COORDINATE,
            &self.move_to.as_ref().map_or(DVec2::ZERO, |target| target.0).to_array(),
        )
    }

    fn known<'a>(&self, state: &'a physics::World) -> Option<&'a physics::Wall> {
        state.wall(self.id.wall()?)
    }

    fn plain(&self, state: &physics::World) -> physics::Wall {
        let position = self.position.0;
        let velocity =
            self.move_to.as_ref().map_or(self.velocity.0, |target| (target.0 - position) * state.settings().frame_rate);
        // The sum that the component shows is less precise than its parts.
        let unturned = self.known(state).filter(|known| known.total_angle() == self.angle.0);
        let (angle, turns) = unturned.map_or((self.angle.0, 0), |known| (known.angle, known.turns));
        let swing = self.turn_to.map(|&TurnTo { angle, rate }| Swing { angle, rate });
        let joint = self.joint.map(Joint::plain);
        let fixed_to = self.fixed_to.and(self.known(state)).and_then(|known| known.fixed_to);
        let plain = self.wall.plain();
        let mass = self.joint.map(|joint| joint.mass).or(self.fixed_to.map(|fixed| fixed.mass)).unwrap_or(plain.mass);
        // The motion that its body last gave it must not go on once it has none.
        let is_loose = self.fixed_to.is_some() && fixed_to.is_none() && joint.is_none();
        let (velocity, spin) = if is_loose { (DVec2::ZERO, 0.0) } else { (velocity, self.spin.0) };
        physics::Wall { position, angle, turns, velocity, spin, swing, joint, fixed_to, mass, ..plain }
    }
}
