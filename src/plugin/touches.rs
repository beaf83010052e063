//! What touches what between frames, and when that starts and ends.

use super::membership::PhysicsId;
use super::resources::Physics;
use crate::physics::{Nearness, Obstacle, PairSearch};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

/// Lists the entities that touch this ball or wall at the end of each frame, whether they hit it or rest on it. A
/// closed sensor touches every ball that is inside it.
///
/// Each change to the list is also sent as a [`TouchStarted`] or a [`TouchEnded`].
///
/// ```
/// use bevy::prelude::*;
/// use carom::{Shape, Touches, Wall};
///
/// fn setup(mut commands: Commands) {
///     commands.spawn((Wall::sensor(Shape::circle(50.0)), Touches::default()));
/// }
///
/// fn count(goal: Single<&Touches>) {
///     println!("{} balls are in the goal", goal.len());
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[reflect(Component, Default)]
pub struct Touches(#[entities] Vec<Entity>);

/// Something has come to touch an entity that has [`Touches`], or has entered it. A bounce, or a crossing
/// within one frame, is a start and then an end. It is both a message and an event on that entity.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TouchStarted {
    /// The entity that has [`Touches`].
    pub entity: Entity,
    /// What touches it.
    pub other: Entity,
}

/// Something no longer touches an entity that has [`Touches`]. It is both a message and an event on that entity.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TouchEnded {
    /// The entity that has [`Touches`].
    pub entity: Entity,
    /// What touched it, which may have been despawned.
    pub other: Entity,
}

pub(super) type Watchers = QueryState<(Entity, &'static PhysicsId, &'static mut Touches)>;

/// In place of a watcher's number, for a body that has no [`Touches`].
const UNWATCHED: u32 = u32::MAX;

/// What is known of another body, at the end of a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sighting {
    WasHit,
    Is(Nearness),
}

/// Memory that is kept from frame to frame. A *watcher* is an entity that has [`Touches`].
#[derive(Default)]
pub(super) struct Scratch {
    search: PairSearch,
    /// For each ball, its entity, whether it is a watcher, and its number among the watchers.
    entities: Vec<Entity>,
    watched: Vec<bool>,
    numbers: Vec<u32>,
    /// The numbers of the other watchers: walls, and balls that the frame has drained.
    others: EntityHashMap<u32>,
    /// For each watcher, the bodies that it has met.
    sightings: Vec<Vec<(Entity, Sighting)>>,
    list: Vec<Entity>,
}

#[derive(Default)]
pub(super) struct Changes {
    started: Vec<TouchStarted>,
    ended: Vec<TouchEnded>,
}

/// Brings every [`Touches`] up to date with the frame that has just ended. If `is_still`, no body has changed since the
/// last frame.
pub(super) fn update(
    world: &mut World,
    watchers: &mut Watchers,
    scratch: &mut Scratch,
    physics: &Physics,
    is_still: bool,
) -> Changes {
    let mut changes = Changes::default();
    if watchers.iter_mut(world).all(|(_, _, touches)| is_still && !touches.is_changed()) {
        return changes;
    }
    scratch.list_watchers(watchers.iter(world).map(|(entity, id, _)| (entity, id)), physics);
    scratch.sight_hits(physics);
    scratch.sight_from_balls(physics);
    for ((entity, _, mut touches), sightings) in watchers.iter_mut(world).zip(&mut scratch.sightings) {
        if sightings.is_empty() && touches.is_empty() {
            continue;
        }
        if !touches.is_sorted() {
            touches.0.sort_unstable();
        }
        scratch.list.clear();
        changes.compare(entity, &touches, sightings, &mut scratch.list);
        if touches.0 != scratch.list {
            touches.0.clone_from(&scratch.list);
        }
        sightings.clear();
    }
    changes
}

impl Scratch {
    /// Numbers the watchers, and looks around those that are walls.
    fn list_watchers<'a>(&mut self, watchers: impl Iterator<Item = (Entity, &'a PhysicsId)>, physics: &Physics) {
        let is_drained = |id| physics.drained().binary_search_by_key(&id, |drained| drained.id).is_ok();
        let balls = physics.entities.balls.iter().filter(|&&(id, _)| !is_drained(id));
        self.entities.clear();
        self.entities.extend(balls.map(|&(_, entity)| entity));
        self.numbers.clear();
        self.numbers.resize(physics.ball_count(), UNWATCHED);
        self.others.clear();
        for (number, (entity, id)) in watchers.enumerate() {
            if number == self.sightings.len() {
                self.sightings.push(Vec::new());
            }
            match id.ball().and_then(|id| physics.index_of(id)) {
                Some(index) => self.numbers[index] = number as u32,
                None => _ = self.others.insert(entity, number as u32),
            }
            if let Some(wall) = id.wall() {
                let sightings = &mut self.sightings[number];
                physics.balls_near_wall(wall, |ball, nearness| {
                    sightings.push((self.entities[ball], Sighting::Is(nearness)))
                });
            }
        }
        self.watched.clear();
        self.watched.extend(self.numbers.iter().map(|&number| number != UNWATCHED));
    }

    fn sight_hits(&mut self, physics: &Physics) {
        for hit in physics.hits() {
            let [first, second] = [Obstacle::Ball(hit.ball), hit.obstacle].map(|body| self.identify(body, physics));
            for ((_, number), (other, _)) in [(first, second), (second, first)] {
                if let Some(sightings) = self.sightings.get_mut(number as usize) {
                    sightings.push((other, Sighting::WasHit));
                }
            }
        }
    }

    /// A body's entity, and its number among the watchers.
    fn identify(&self, body: Obstacle, physics: &Physics) -> (Entity, u32) {
        if let Obstacle::Ball(id) = body
            && let Some(index) = physics.index_of(id)
        {
            return (self.entities[index], self.numbers[index]);
        }
        let entity = physics.entities.of(body);
        (entity, self.others.get(&entity).copied().unwrap_or(UNWATCHED))
    }

    fn sight_from_balls(&mut self, physics: &Physics) {
        let Self { search, entities, watched, numbers, sightings, .. } = self;
        if !watched.contains(&true) {
            return;
        }
        let mut sight = |ball: usize, other: Entity, nearness| {
            if let Some(sightings) = sightings.get_mut(numbers[ball] as usize) {
                sightings.push((other, Sighting::Is(nearness)));
            }
        };
        physics.near_pairs(watched, search, |[a, b], nearness| {
            sight(a, entities[b], nearness);
            sight(b, entities[a], nearness);
        });
        physics.walls_near_balls(watched, |ball, wall, nearness| {
            sight(ball, physics.entities.of(Obstacle::Wall(wall)), nearness);
        });
    }
}

impl Changes {
    /// Notes which of a watcher's touches have started and ended, and lists those that it now has.
    fn compare(
        &mut self,
        entity: Entity,
        before: &[Entity],
        sightings: &mut [(Entity, Sighting)],
        now: &mut Vec<Entity>,
    ) {
        sightings.sort_unstable_by_key(|&(other, _)| other.to_bits());
        let mut before = before.iter().copied().peekable();
        for all in sightings.chunk_by(|a, b| a.0 == b.0) {
            let other = all[0].0;
            while let Some(other) = before.next_if(|&earlier| earlier < other) {
                self.ended.push(TouchEnded { entity, other });
            }
            let was_touching = before.next_if_eq(&other).is_some();
            let has_touched = all.iter().any(|&(_, sighting)| sighting != Sighting::Is(Nearness::Near));
            let is_near = all.iter().any(|&(_, sighting)| sighting != Sighting::WasHit);
            if has_touched && !was_touching {
                self.started.push(TouchStarted { entity, other });
            }
            match (has_touched || was_touching, is_near) {
                (true, true) => now.push(other),
                (true, false) => self.ended.push(TouchEnded { entity, other }),
                (false, _) => {}
            }
        }
        self.ended.extend(before.map(|other| TouchEnded { entity, other }));
    }

    pub fn tell(self, world: &mut World) {
        for &started in &self.started {
            world.trigger(started);
        }
        for &ended in &self.ended {
            world.trigger(ended);
        }
        if !self.started.is_empty() || !self.ended.is_empty() {
            world.write_message_batch(self.started);
            world.write_message_batch(self.ended);
            world.flush();
        }
    }
}
