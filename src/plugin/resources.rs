//! The settings, and the simulation that the components mirror.

use crate::physics::{self, BallId, LinkId, Obstacle, Settings, WallId};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::EntityHashSet;
use bevy::math::DVec2;
use bevy::prelude::*;
use prefetch_index::prefetch_index;
use std::collections::BTreeMap;
use std::time::Duration;

/// Gravity, restitution and the other settings of the whole simulation.
///
/// In the fixed schedules, `Time<Fixed>` sets the frame rate. Its timestep is a whole number of nanoseconds, so it
/// cannot be exactly 1/60 s. If `frame_rate` agrees with the timestep to the nanosecond, `frame_rate` is used.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::CaromSettings;
///
/// fn setup(mut settings: ResMut<CaromSettings>) {
///     settings.gravity = dvec2(0.0, -900.0);
///     settings.restitution = 0.6;
/// }
/// ```
#[derive(Resource, Clone, Copy, Debug, Default, Deref, DerefMut, Reflect)]
#[reflect(Resource, Default)]
pub struct CaromSettings(pub Settings);

/// The simulation as it stood at the end of the last finished frame, for queries. It dereferences to a
/// [`physics::World`].
///
/// An observer of [`Impact`](super::Impact) can use it too. It then shows the start of the frame that is being swept,
/// except that the walls which that frame has broken are gone.
#[derive(Resource, Default, Deref)]
pub struct Physics {
    #[deref]
    pub(super) world: physics::World,
    pub(super) entities: Entities,
    /// When the plugin last wrote the components, to tell its own changes from a game's.
    pub(super) written: Option<Tick>,
    /// The simulation's count of edits when the last frame ended.
    pub(super) edits_seen: Option<u64>,
    pub(super) time_spent: Duration,
    /// The balls that a game has moved since the last frame, whose paths through it no longer lead to them.
    pub(super) jumped: EntityHashSet,
}

/// The entity of each ball, wall, zone, source and link.
#[derive(Clone, Default)]
pub(super) struct Entities {
    /// Each ball's id and entity, in order of id.
    pub balls: Vec<(BallId, Entity)>,
    /// Each wall's entity, indexed by its id.
    pub walls: Vec<Entity>,
    pub zones: Vec<Entity>,
    pub sources: Vec<Entity>,
    pub links: BTreeMap<LinkId, Entity>,
}

impl Entities {
    #[inline]
    pub(super) fn prefetch(&self, hit: &physics::Hit) {
        prefetch_index(&self.balls, hit.ball.0);
        if let Obstacle::Ball(other) = hit.obstacle {
            prefetch_index(&self.balls, other.0);
        }
    }

    #[inline]
    pub(super) fn of(&self, obstacle: Obstacle) -> Entity {
        let entity = match obstacle {
            Obstacle::Ball(id) => self.ball(id),
            Obstacle::Wall(id) | Obstacle::Sensor(id) => self.wall(id),
        };
        entity.unwrap_or(Entity::PLACEHOLDER)
    }

    #[inline]
    pub(super) fn ball(&self, id: BallId) -> Option<Entity> {
        let place = self.balls.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(self.balls[place].1)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Entity> {
        // A link may be on a ball's own entity, which must then have the last word.
        self.links.values().copied().chain(self.balls.iter().map(|&(_, entity)| entity)).chain(self.all_but_balls())
    }

    pub(super) fn all_but_balls(&self) -> impl Iterator<Item = Entity> {
        self.walls.iter().chain(&self.zones).chain(&self.sources).copied()
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = &mut Entity> {
        let balls = self.balls.iter_mut().map(|(_, entity)| entity);
        balls.chain(&mut self.walls).chain(&mut self.zones).chain(&mut self.sources).chain(self.links.values_mut())
    }

    pub(super) fn wall(&self, id: WallId) -> Option<Entity> {
        self.walls.get(id.0).copied().filter(|&entity| entity != Entity::PLACEHOLDER)
    }

    pub(super) fn set_wall(&mut self, id: WallId, entity: Entity) {
        self.walls.resize(self.walls.len().max(id.0 + 1), Entity::PLACEHOLDER);
        self.walls[id.0] = entity;
    }
}

impl Physics {
    /// It is [`Entity::PLACEHOLDER`] for a body that has none.
    #[inline(always)]
    pub(super) fn entity_of(&self, body: Obstacle) -> Entity {
        // The entities are in the balls' order, except while some have been drained.
        if let Obstacle::Ball(id) = body
            && let Some(&(known, entity)) = self.world.index_of(id).and_then(|index| self.entities.balls.get(index))
            && known == id
        {
            return entity;
        }
        self.entities.of(body)
    }

    /// The entity that is this ball. [`PhysicsId`](super::PhysicsId) goes the other way.
    pub fn ball_entity(&self, id: BallId) -> Option<Entity> {
        Some(self.entity_of(Obstacle::Ball(id))).filter(|&entity| entity != Entity::PLACEHOLDER)
    }

    /// The entity that is this wall.
    pub fn wall_entity(&self, id: WallId) -> Option<Entity> {
        self.world.wall(id).and(self.entities.wall(id))
    }

    /// The entity that is this link.
    pub fn link_entity(&self, id: LinkId) -> Option<Entity> {
        self.world.link(id).and(self.entities.links.get(&id).copied())
    }

    /// The entity of the source at this place in [`physics::World::sources`].
    pub fn source_entity(&self, place: usize) -> Option<Entity> {
        self.entities.sources.get(place).copied()
    }

    /// The entity that is this ball or wall.
    pub fn entity(&self, obstacle: Obstacle) -> Option<Entity> {
        match obstacle {
            Obstacle::Ball(id) => self.ball_entity(id),
            Obstacle::Wall(id) | Obstacle::Sensor(id) => self.wall_entity(id),
        }
    }

    /// The real time that the paused frame has taken so far, or else that the last frame took.
    pub fn time_spent(&self) -> Duration {
        self.time_spent
    }

    /// Asks for the working behind one hit of the next frame that ends. `hit` is its place in [`physics::World::hits`],
    /// and [`physics::World::explanation`] gives the answer.
    pub fn ask_about(&mut self, hit: usize) {
        self.world.ask_about(hit);
    }

    /// Gives a moving wall a new velocity at share `t` of the next frame. Call it between frames. A NaN, or a velocity
    /// that is out of range, is ignored.
    pub fn reverse_wall(&mut self, id: WallId, t: f64, velocity: DVec2) {
        self.world.reverse_wall(id, t, velocity);
    }

    /// Reverses a wall that runs to and fro, at share `t` of the next frame: see [`physics::World::turn_shuttle`].
    pub fn turn_shuttle(&mut self, id: WallId, t: f64, velocity: DVec2) {
        self.world.turn_shuttle(id, t, velocity);
    }
}

/// A run condition that holds unless a hard frame is paused. With it, an `Update` system that
/// adjusts a velocity or a position never works from a value that is about to be replaced.
pub fn between_frames(physics: Res<Physics>) -> bool {
    !physics.is_mid_frame()
}
