//! How a game hears of hits, and has its say in them.

use super::touches::{TouchEnded, TouchStarted};
use crate::physics::{self, Ruling};
use bevy::math::DVec2;
use bevy::prelude::*;

/// A ball met a wall or another ball. Written after the frame, in time order.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The ball.
    pub ball: Entity,
    /// What it met. A wall that the hit broke has been despawned.
    pub other: Entity,
    /// How far through the frame, from 0 to 1.
    pub t: f64,
    /// How far along the segment; `None` on an end cap, peg, arc or ball.
    pub t2: Option<f64>,
    /// The ball's centre at the hit.
    pub position: DVec2,
    /// The unit vector from the other towards the ball.
    pub normal: DVec2,
    /// The ball's velocity just before.
    pub before: DVec2,
    /// The ball's velocity just after.
    pub after: DVec2,
    /// The velocity of what the ball met, just before. For a wall, this is the velocity of the point that was hit.
    pub other_before: DVec2,
    /// That velocity just after.
    pub other_after: DVec2,
    /// The impulse on the ball along the normal: its mass times its change of speed that way. Another ball gets the
    /// same impulse in the opposite direction, unless a ruling says otherwise.
    pub impulse: f64,
}

/// A ball reached a sensor, which is the hit's `other`. Its `t` orders it among the frame's hits.
#[derive(Message, Clone, Copy, Debug, Deref)]
pub struct Sensed(pub Hit);

/// A moving wall was stopped by a ball that it would have crushed. It is written after each frame in which that
/// happens.
///
/// The wall keeps its [`Velocity`](super::Velocity) and [`Spin`](super::Spin), and goes on as soon as it can.
///
/// ```
/// use bevy::prelude::*;
/// use carom::Stalled;
///
/// fn pop(mut stalls: MessageReader<Stalled>, mut commands: Commands) {
///     for stall in stalls.read() {
///         commands.entity(stall.ball).try_despawn();
///     }
/// }
/// App::new().add_systems(Update, pop);
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Stalled {
    /// The wall that stopped.
    pub wall: Entity,
    /// The ball that it was pressing on. Others may be behind that one.
    pub ball: Entity,
    /// How far through the frame, from 0 to 1.
    pub t: f64,
    /// The ball's centre.
    pub position: DVec2,
}

/// Triggered at the instant of a hit on a refereed ball or wall, before the rest of the frame is
/// swept. An observer sets `ruling` to change what happens.
///
/// Components still hold the frame's start, and the frame's end may overwrite a [`Position`] or
/// [`Velocity`] that an observer sets directly. What `Commands` do reaches the simulation after the frame.
///
/// ```
/// use bevy::prelude::*;
/// use carom::Impact;
///
/// #[derive(Component)]
/// struct Brick;
///
/// fn smash(mut impact: On<Impact>, bricks: Query<(), With<Brick>>) {
///     impact.ruling.break_wall = bricks.contains(impact.hit.other);
/// }
/// App::new().add_observer(smash);
/// ```
///
/// [`Position`]: crate::plugin::Position
/// [`Velocity`]: crate::plugin::Velocity
#[derive(Event, Clone, Copy, Debug)]
pub struct Impact {
    /// The hit, with the velocity that an ordinary bounce would give.
    pub hit: Hit,
    /// What happens instead. A broken wall is despawned.
    pub ruling: Ruling,
    /// This hit as [`Physics`](super::Physics) records it, with ids in place of entities.
    pub record: physics::Hit,
}

/// Triggered just after each [`Impact`], on the ball and then on what it met, for an observer that watches one entity.
/// To a ball's observer, that ball is always the hit's `ball`, so the ruling is about it.
///
/// ```
/// use bevy::prelude::*;
/// use carom::{Shape, Struck, Wall};
///
/// let bumper = Wall::new(Shape::Peg { radius: 20.0 }).refereed();
/// World::new().spawn(bumper).observe(|mut struck: On<Struck>| struck.ruling.speed = Some(900.0));
/// ```
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Struck {
    /// The entity that is being observed. It is the hit's `ball`, or the wall that the ball met.
    pub entity: Entity,
    /// The hit, with the velocity that an ordinary bounce would give.
    pub hit: Hit,
    /// What happens to the hit's `ball`, as the observers before this one have left it.
    pub ruling: Ruling,
}

/// Does for the plugin's messages what an `App` does as ticks pass.
pub(super) fn drop_old_messages(world: &mut World) {
    world.resource_mut::<Messages<Hit>>().update();
    world.resource_mut::<Messages<Sensed>>().update();
    world.resource_mut::<Messages<Stalled>>().update();
    world.resource_mut::<Messages<TouchStarted>>().update();
    world.resource_mut::<Messages<TouchEnded>>().update();
}
