//! Unit tests of `src/app/egui_input.rs`.

use super::*;
use bevy::ecs::system::RunSystemOnce;
use egui::MouseWheelUnit::{Line, Point};

#[test]
fn a_2x_display_halves_a_trackpads_pixels_and_leaves_a_wheels_notches() {
    let scroll = |unit, y| egui::Event::MouseWheel {
        unit,
        delta: egui::vec2(0.0, y),
        modifiers: default(),
        phase: egui::TouchPhase::Move,
    };
    let mut world = World::new();
    let mut window = Window::default();
    window.resolution.set_scale_factor(2.0);
    let events = vec![scroll(Point, 80.0), scroll(Line, 3.0)];
    let both = world.spawn((window, EguiInput(egui::RawInput { events, ..default() }))).id();
    world.run_system_once(scroll_in_points).unwrap();
    assert_eq!(world.get::<EguiInput>(both).unwrap().events, [scroll(Point, 40.0), scroll(Line, 3.0)]);
}
