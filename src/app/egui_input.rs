//! Mending what bevy_egui tells egui of Ctrl, Shift and the like, and of a trackpad.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

pub fn plugin(app: &mut App) {
    let systems = (give_each_key_its_own, drop_idle_reports, scroll_in_points);
    app.add_systems(PreUpdate, systems.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass));
}

/// Every key of a drawn frame is given the modifiers of that frame's end, so a quick Ctrl+S would be an S.
fn give_each_key_its_own(
    mut keys: MessageReader<KeyboardInput>,
    mut input: Single<&mut EguiInput>,
    at_end: Res<ModifierKeysState>,
    mut held: Local<ModifierKeysState>,
) {
    let mut told = input.events.iter_mut().filter_map(|event| match event {
        egui::Event::Key { modifiers, .. } => Some(modifiers),
        _ => None,
    });
    for KeyboardInput { logical_key, key_code, state, .. } in keys.read() {
        match logical_key {
            Key::Shift => held.shift = state.is_pressed(),
            Key::Control => held.ctrl = state.is_pressed(),
            Key::Alt => held.alt = state.is_pressed(),
            Key::Super | Key::Meta => held.win = state.is_pressed(),
            _ => {}
        }
        let reaches_egui = bevy_to_egui_key(logical_key).or(bevy_to_egui_physical_key(key_code)).is_some();
        if reaches_egui && let Some(modifiers) = told.next() {
            *modifiers = held.to_egui_modifiers();
        }
    }
    *held = *at_end;
}

/// They are reported in every frame, and egui repaints after any event, so the window would never sleep.
fn drop_idle_reports(mut input: Single<&mut EguiInput>, mut held: Local<egui::Modifiers>) {
    input.events.retain(|event| match event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *held, *now) != *now,
        _ => true,
    });
}

/// A trackpad's scrolling comes in the screen's own pixels, of which a 2× display has twice as many.
fn scroll_in_points(mut input: Single<&mut EguiInput>, window: Single<&Window>) {
    for event in &mut input.events {
        if let egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } = event {
            *delta /= window.scale_factor();
        }
    }
}

#[cfg(test)]
#[path = "../../tests/unit/egui_input.rs"]
mod tests;
