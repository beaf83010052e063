//! What lies behind everything. Its shader, backdrop.wgsl, has an entry point for each place.

use super::camera::View;
use crate::scene::Palette;
use bevy::prelude::Resource;

/// Seconds after which the scenery starts again, before single precision would make it jerk.
const LONGEST_MOTION: f64 = 3600.0;

#[derive(Resource, Clone, Copy, Default)]
pub struct Backdrop {
    /// The chapter whose place it shows, in this drawn frame. With none, it is a grid of dots.
    pub place: Option<Palette>,
    /// How long the scenery has moved for.
    pub seconds: f64,
}

impl Backdrop {
    pub(super) fn entry_point(&self) -> &'static str {
        match self.place {
            None => "grid",
            Some(Palette::Night) => "glasshouse",
            Some(Palette::Ember) => "furnace",
            Some(Palette::Lagoon) => "lagoon",
            Some(Palette::Brass) => "clocktower",
            Some(Palette::Orchid) => "attic",
            Some(Palette::Frost) => "glacier",
        }
    }

    /// This matches `Backdrop` in the shader.
    pub(super) fn uniform(&self, screen: [f32; 4], view: View) -> [[f32; 4]; 3] {
        let spacing = 10.0 * view.units(2.4).log2().ceil().exp2();
        let dot = view.to_screen((view.center / spacing).round() * spacing);
        let middle = view.rect.center();
        let seconds = (self.seconds % LONGEST_MOTION) as f32;
        [screen, [dot.x, dot.y, view.points(spacing), 0.0], [middle.x, middle.y, view.rect.height().max(1.0), seconds]]
    }
}
