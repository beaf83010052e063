//! Finding how zones, braking and the balls' own values make one step differ from the world's settings.

use super::balls::{Balls, Own};
use super::settings::Settings;
use super::source::Source;
use super::step::Survey;
use super::zone::Zones;
use bevy::math::DVec2;

impl Survey {
    /// It brings [`Balls::fields`] up to date.
    pub fn take(settings: &Settings, zones: &Zones, sources: &[Source], balls: &mut Balls) -> Self {
        let mut survey = Self { is_varied: settings.braking > 0.0 || !zones.all.is_empty(), ..Self::default() };
        for own in balls.own.iter().copied().chain(sources.iter().map(|source| Own::of(&source.ball))) {
            survey.is_varied |= own.drag.is_some() || own.force != DVec2::ZERO;
            survey.lossy |= own.restitution.is_some_and(|own| own < 1.0) || own.friction.is_some_and(|own| own > 0.0);
        }
        balls.fields.clear();
        if !survey.is_varied {
            return survey;
        }
        for index in 0..balls.len() {
            let field =
                zones.field(settings, balls.own(index), balls.details[index].mass, balls.bodies[index].position);
            survey.lossy |= field.forces.drag > 0.0 || field.braking > 0.0;
            survey.extra_pull = survey.extra_pull.max(field.forces.gravity.distance(settings.gravity));
            balls.fields.push(field);
        }
        survey
    }
}
