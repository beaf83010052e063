//! Warning of motion components that are on the wrong kind of body.

use super::{Ball, FixedTo, Force, Impulse, Joint, MoveTo, Source, Spin, TurnTo, Velocity, Wall, Zone};
use bevy::prelude::*;

/// Marks an entity that has a motion component which does nothing to its kind of body. The plugin adds the marker, and
/// logs a warning.
///
/// A ball ignores [`MoveTo`], [`TurnTo`], [`Joint`] and [`FixedTo`]. A wall ignores [`Force`] and [`Impulse`], and one that
/// a joint moves ignores [`TurnTo`]. A zone or a source ignores all of those, and [`Velocity`] and [`Spin`] too, so move
/// it by setting its `Position`.
///
/// ```
/// use bevy::prelude::*;
/// use carom::MotionIgnored;
///
/// fn check(mistakes: Query<Entity, With<MotionIgnored>>) {
///     debug_assert!(mistakes.is_empty());
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct MotionIgnored;

type IsSteered = Or<(With<MoveTo>, With<TurnTo>)>;
type IsJointed = Or<(With<Joint>, With<FixedTo>)>;
type IsPushed = Or<(With<Force>, With<Impulse>)>;
type IsZoneOrSource = (Or<(With<Zone>, With<Source>)>, Without<Ball>, Without<Wall>);
type IsMisplaced = Or<(
    (With<Ball>, Or<(IsSteered, IsJointed)>),
    (IsJointed, With<TurnTo>),
    (With<Wall>, IsPushed),
    (IsZoneOrSource, Or<(IsSteered, IsPushed, IsJointed, With<Velocity>, With<Spin>)>),
)>;

pub(super) fn mark(
    misplaced: Query<(Entity, Has<MotionIgnored>), IsMisplaced>,
    marked: Query<Entity, With<MotionIgnored>>,
    mut commands: Commands,
) {
    for (entity, _) in misplaced.iter().filter(|&(_, is_marked)| !is_marked) {
        log::warn!("{entity} has a motion component that its kind of body ignores: see `carom::MotionIgnored`");
        commands.entity(entity).try_insert(MotionIgnored);
    }
    for entity in marked.iter().filter(|&entity| !misplaced.contains(entity)) {
        commands.entity(entity).try_remove::<MotionIgnored>();
    }
}
