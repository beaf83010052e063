//! Unit tests of `src/app/window/desktop.rs`.

use super::*;

#[test]
fn a_laptop_or_a_scaled_screen_has_no_room_for_the_first_window() {
    let screens = [(1920, 1080, 1.0), (1920, 1080, 1.25), (2880, 1800, 2.0), (1920, 1080, 1.5), (1366, 768, 1.0)];
    let have_room = screens.map(|(width, height, scale)| has_room(UVec2::new(width, height), scale));
    assert_eq!(have_room, [true, true, true, false, false]);
}
