//! Finding the entities that a game has edited, among very many that it has not.

use crate::plugin::motion::{Angle, Position, Spin, Velocity};
use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;

/// Rows whose change ticks are tested together.
const ROWS: usize = 256;

pub type Ticks<T> =
    (Entity, Ref<'static, T>, Ref<'static, Position>, Ref<'static, Angle>, Ref<'static, Velocity>, Ref<'static, Spin>);

/// The entities that have changed since the system last ran, leaving out the plugin's own writes at tick `written`.
/// Most frames have no edit, and scanning whole columns of change ticks finds that out quickly.
pub fn edited<T: Component>(query: Query<Ticks<T>>, written: Option<Tick>) -> Vec<Entity> {
    let mut found = Vec::new();
    let Ok(tables) = query.contiguous_iter() else {
        // A game's own disabling component that is kept in a sparse set leaves no whole columns to scan.
        let is_edit = |part: &dyn DetectChanges| part.is_changed() && Some(part.last_changed()) != written;
        for (entity, kind, position, angle, velocity, spin) in &query {
            if [&kind as &dyn DetectChanges, &position, &angle, &velocity, &spin].into_iter().any(is_edit) {
                found.push(entity);
            }
        }
        return found;
    };
    for (entities, kind, position, angle, velocity, spin) in tables {
        let now = kind.this_run_tick().get();
        let since = kind.last_run_tick().get();
        let written = written.unwrap_or(kind.last_run_tick());
        let is_edit = |tick: &Tick| (now.wrapping_sub(tick.get()) < now.wrapping_sub(since)) & (*tick != written);
        let columns = [
            kind.changed_ticks_slice(),
            position.changed_ticks_slice(),
            angle.changed_ticks_slice(),
            velocity.changed_ticks_slice(),
            spin.changed_ticks_slice(),
        ];
        for first in (0..entities.len()).step_by(ROWS) {
            let rows = first..entities.len().min(first + ROWS);
            let has_edit = |column: &&[Tick]| column[rows.clone()].iter().fold(false, |any, tick| any | is_edit(tick));
            if columns.iter().any(has_edit) {
                let is_edited = |&row: &usize| columns.iter().any(|column| is_edit(&column[row]));
                found.extend(rows.filter(is_edited).map(|row| entities[row]));
            }
        }
    }
    found
}
