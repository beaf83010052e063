//! The window among others: fitting it on a small screen, and slowing it while it is covered.

use bevy::prelude::*;
use bevy::window::{Monitor, OnMonitor, WindowOccluded};
use std::time::Duration;

/// In logical pixels.
pub const FIRST_SIZE: UVec2 = UVec2::new(1280, 720);
/// The most that a frame, a title bar, and a taskbar or a dock take of a screen around a window in its middle.
const SURROUNDINGS: Vec2 = Vec2::new(20.0, 140.0);
/// The wait in each frame of a covered window. macOS does not hold such a window to the screen's rate.
const COVERED_WAIT: Duration = Duration::from_millis(50);

pub fn plugin(app: &mut App) {
    app.add_observer(arrive_on_monitor).add_systems(Last, wait_while_covered);
}

/// Only the system knows how much room its bars leave, so it is asked to fill that.
fn arrive_on_monitor(
    _: On<Insert, OnMonitor>,
    window: Single<(Entity, &mut Window, &OnMonitor)>,
    monitors: Query<&Monitor>,
    mut commands: Commands,
    mut is_placed: Local<bool>,
) {
    let (entity, mut window, &OnMonitor(monitor)) = window.into_inner();
    // With this link, Bevy would close the window when its monitor is unplugged.
    commands.entity(entity).remove::<OnMonitor>();
    let is_first = !std::mem::replace(&mut *is_placed, true);
    if is_first && monitors.get(monitor).is_ok_and(|monitor| !has_room(monitor.physical_size(), monitor.scale_factor)) {
        window.set_maximized(true);
    }
}

fn has_room(pixels: UVec2, scale_factor: f64) -> bool {
    let screen = pixels.as_vec2() / scale_factor as f32;
    screen.cmpge(FIRST_SIZE.as_vec2() + SURROUNDINGS).all()
}

fn wait_while_covered(mut changes: MessageReader<WindowOccluded>, mut is_covered: Local<bool>) {
    if let Some(change) = changes.read().last() {
        *is_covered = change.occluded;
    }
    if *is_covered {
        std::thread::sleep(COVERED_WAIT);
    }
}

#[cfg(test)]
#[path = "../../../tests/unit/desktop.rs"]
mod tests;
