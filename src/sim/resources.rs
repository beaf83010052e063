//! The settings, and the simulation that the components mirror.

use crate::physics::geometry::{Line, Touch};
use crate::physics::{self, Layers, Obstacle, Settings};
use bevy::ecs::change_detection::Tick;
use bevy::math::DVec2;
use bevy::prelude::*;
use prefetch_index::prefetch_index;

/// Gravity, restitution and the rest. Where there is a `Time<Fixed>`, it sets the frame rate.
#[derive(Resource, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct CaromSettings(pub Settings);

/// The simulation as of its last finished frame, to read. It dereferences to the [`physics::World`].
///
/// It is absent while an [`Impact`](super::Impact) is observed.
#[derive(Resource, Default, Deref)]
pub struct Physics {
    #[deref]
    pub(crate) world: physics::World,
    pub(crate) entities: Entities,
    /// When the plugin last wrote the components, to tell its own changes from a game's.
    pub(super) written: Option<Tick>,
}

/// The entity of each ball number and wall number.
#[derive(Default)]
pub(crate) struct Entities {
    pub balls: Vec<Entity>,
    pub walls: Vec<Entity>,
}

impl Entities {
    #[inline]
    pub(super) fn prefetch(&self, hit: &physics::Hit) {
        prefetch_index(&self.balls, hit.ball);
        if let Obstacle::Ball(other) = hit.obstacle {
            prefetch_index(&self.balls, other);
        }
    }

    pub(super) fn of(&self, obstacle: Obstacle) -> Entity {
        match obstacle {
            Obstacle::Ball(index) => self.balls[index],
            Obstacle::Wall(index) | Obstacle::Sensor(index) => self.walls[index],
        }
    }
}

impl Physics {
    /// The first wall or ball that a ball of this radius would touch on going from `start` by
    /// `movement`, for an aim line. The touch is at `start + movement * touch.t`.
    pub fn cast(&self, start: DVec2, movement: DVec2, radius: f64, layers: Layers) -> Option<(Entity, Touch)> {
        let cast = self.world.cast(Line { anchor: start, direction: movement }, radius, layers)?;
        Some((self.entities.of(cast.obstacle), cast.touch))
    }
}

/// A run condition that holds unless a hard frame is paused. With it, an `Update` system that
/// adjusts a velocity or a position never works from a value that is about to be replaced.
pub fn between_frames(physics: Res<Physics>) -> bool {
    !physics.is_mid_frame()
}
