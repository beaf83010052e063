//! Taking in balls.

use super::edited::{Ticks, edited};
use super::{Admission, check_is_single};
use crate::physics::{self, limits, limits::OutOfRange};
use crate::plugin::components::{Ball, Invalid, Wall};
use crate::plugin::membership::{PhysicsId, SpawnOrder};
use crate::plugin::motion::{Angle, Force, Impulse, Position, Removed, Spin, Velocity};
use crate::plugin::resources::Physics;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

#[derive(QueryData)]
#[query_data(mutable)]
struct Parts {
    id: &'static mut PhysicsId,
    order: &'static SpawnOrder,
    ball: &'static Ball,
    position: &'static Position,
    angle: &'static Angle,
    velocity: &'static mut Velocity,
    spin: &'static Spin,
    force: Option<&'static Force>,
    impulse: Option<&'static mut Impulse>,
    is_also_wall: Has<Wall>,
    was_invalid: Has<Invalid>,
}

type Pushed = Query<'static, 'static, Entity, Or<(Changed<Force>, Changed<Impulse>)>>;

#[derive(SystemParam)]
pub struct BallImport<'w, 's> {
    queries: ParamSet<'w, 's, (Query<'static, 'static, Ticks<Ball>>, Pushed, Query<'static, 'static, Parts>)>,
    unforced: ResMut<'w, Removed<Force>>,
}

impl BallImport<'_, '_> {
    pub fn run(&mut self, physics: &mut Physics, admission: &mut Admission, returned: &[Entity]) {
        let mut to_see = edited(self.queries.p0(), physics.written);
        to_see.extend(self.queries.p1().iter());
        to_see.append(&mut self.unforced);
        to_see.extend(returned);
        let mut balls = self.queries.p2();
        let mut arrivals = Vec::new();
        for entity in to_see {
            let Ok(mut parts) = balls.get_mut(entity) else { continue };
            parts.take_impulse();
            let ball = parts.plain();
            let checked = parts.check().and_then(|()| ball.check());
            let is_still_valid = checked.is_ok() && !parts.was_invalid;
            if !is_still_valid && !admission.admit(entity, checked) {
                admission.membership.remove(&mut parts.id);
            } else if let Some(id) = parts.id.ball() {
                if physics.index_of(id).is_some_and(|index| physics.position_of(index) != ball.position) {
                    physics.jumped.insert(entity);
                }
                physics.world.set_ball(id, ball);
            } else {
                arrivals.push((*parts.order, entity));
            }
        }

        remove_departed(physics, admission);
        arrivals.sort_unstable();
        arrivals.dedup();
        for (_, entity) in arrivals {
            if let Ok(mut parts) = balls.get_mut(entity) {
                let id = physics.world.add_ball(parts.plain());
                physics.entities.balls.push((id, entity));
                parts.id.member = Some(id.into());
            }
        }
    }
}

fn remove_departed(Physics { world, entities, .. }: &mut Physics, admission: &mut Admission) {
    let departed = std::mem::take(&mut admission.membership.departed_balls);
    // A drained ball has left the simulation already.
    if departed.iter().any(|&id| world.index_of(id).is_some()) {
        let departed: Vec<_> = departed.into_iter().collect();
        world.retain_balls(|id| departed.binary_search(&id).is_err());
        entities.balls.retain(|&(id, _)| world.index_of(id).is_some());
    }
}

impl PartsItem<'_, '_> {
    fn take_impulse(&mut self) {
        if let Some(impulse) = &mut self.impulse
            && impulse.0 != DVec2::ZERO
            && impulse.is_finite()
            && limits::MASS.contains(&self.ball.mass)
        {
            self.velocity.0 += std::mem::take(&mut impulse.0) / self.ball.mass;
        }
    }

    /// What the plain ball does not have.
    #[inline(always)]
    fn check(&self) -> Result<(), OutOfRange> {
        let finite = f64::MIN..=f64::MAX;
        let impulse = self.impulse.as_ref().map_or(DVec2::ZERO, |impulse| impulse.0);
        check_is_single(self.is_also_wall)?;
        limits::require("impulse", finite.clone(), &impulse.to_array())?;
        limits::require("angle", finite, &[self.angle.0])
    }

    #[inline(always)]
    fn plain(&self) -> physics::Ball {
        let force = self.force.map_or(DVec2::ZERO, |force| force.0);
        physics::Ball { spin: self.spin.0, force, ..self.ball.plain(self.position.0, self.velocity.0) }
    }
}
