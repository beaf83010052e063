//! Finding what acts on each ball, where zones, braking or the balls' own values make that differ.

use super::balls::{Balls, Own};
use super::settings::Settings;
use super::source::Source;
use super::zone::Zones;
use bevy::math::DVec2;

/// Brings [`Balls::fields`] up to date. Returns whether the forces may differ from ball to ball, or from moment
/// to moment.
pub(super) fn survey(settings: &Settings, zones: &Zones, sources: &[Source], balls: &mut Balls) -> bool {
    let mut owns = balls.own.iter().copied().chain(sources.iter().map(|source| Own::of(&source.ball)));
    let has_own_forces = owns.any(|own| own.drag.is_some() || own.force != DVec2::ZERO);
    let is_varied = settings.braking > 0.0 || !zones.all.is_empty() || has_own_forces;
    balls.fields.clear();
    for index in 0..if is_varied { balls.len() } else { 0 } {
        let field = zones.field(settings, balls.own(index), balls.details[index].mass, balls.bodies[index].position);
        balls.fields.push(field);
    }
    is_varied
}
