//! From components to the simulation: whatever was spawned, despawned or edited.

mod balls;
mod edited;
mod links;
mod parts;
mod walls;

use super::components::Invalid;
use super::host_schedule::HostSchedule;
use super::membership::Membership;
use super::placement;
use super::resources::{CaromSettings, Physics};
use crate::physics::{self, limits, limits::OutOfRange};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::time::Duration;

pub(super) fn import(
    mut physics: ResMut<Physics>,
    mut admission: Admission,
    mut kinds: ParamSet<(walls::WallImport, balls::BallImport, parts::PartImport, links::LinkImport)>,
    (settings, time, host): (Res<CaromSettings>, Option<Res<Time<Fixed>>>, Res<HostSchedule>),
) {
    let time = time.as_deref().filter(|_| host.is_fixed());
    let wanted = physics::Settings { frame_rate: frame_rate(&settings, time), ..settings.0 };
    let checked = wanted.check();
    let good = if checked.is_ok() { wanted } else { physics.settings().updated(wanted) };
    physics.world.set_settings(good);
    if let Err(fault) = checked
        && settings.is_changed()
    {
        log::warn!("a setting keeps its last good value: {fault}");
    }
    let returned = std::mem::take(&mut admission.membership.returned);
    kinds.p0().run(&mut physics, &mut admission, &returned);
    kinds.p1().run(&mut physics, &mut admission, &returned);
    kinds.p2().run(&mut physics, &mut admission, &returned);
    kinds.p3().run(&mut physics, &mut admission);
    // A wall that has been made a ball as well is found only among the balls.
    for id in admission.membership.departed_walls.drain(..) {
        physics.world.remove_wall(id);
    }
}

/// An entity is a ball or a wall, and not both.
fn check_is_single(is_both: bool) -> Result<(), OutOfRange> {
    limits::require("number of Ball and Wall components", 1.0..=1.0, &[1.0 + f64::from(is_both)])
}

/// A timestep is whole nanoseconds, and so cannot say 60 a second. Settings that round to it say it exactly.
fn frame_rate(settings: &CaromSettings, time: Option<&Time<Fixed>>) -> f64 {
    let Some(timestep) = time.map(Time::timestep) else { return settings.frame_rate };
    let agree = Duration::try_from_secs_f64(settings.frame_rate.recip()) == Ok(timestep);
    if agree { settings.frame_rate } else { timestep.as_secs_f64().recip() }
}

/// Where entities come into the simulation, and are turned away.
#[derive(SystemParam)]
pub(super) struct Admission<'w, 's> {
    membership: ResMut<'w, Membership>,
    invalid: Query<'w, 's, (), With<Invalid>>,
    commands: Commands<'w, 's>,
}

impl Admission<'_, '_> {
    /// Marks or unmarks the entity as invalid, and returns whether it is valid.
    fn admit(&mut self, entity: Entity, checked: Result<(), OutOfRange>) -> bool {
        let was_invalid = self.invalid.contains(entity);
        let Err(fault) = checked else {
            if was_invalid {
                self.commands.entity(entity).try_remove::<Invalid>();
            }
            return true;
        };
        if !was_invalid {
            log::warn!("{entity} is left out of the simulation: {fault}");
        }
        self.commands.entity(entity).try_insert(Invalid(fault));
        false
    }
}

/// Takes in spawns, despawns and edits without waiting for the next tick, so that [`Physics`] shows them.
/// While a frame is paused it does nothing.
pub fn import_now(world: &mut World) {
    if !world.resource::<Physics>().is_mid_frame() {
        world.run_system_cached(placement::take_in).expect("it needs no resource");
        world.run_system_cached(import).expect("the plugin has added the resources that importing needs");
    }
}
