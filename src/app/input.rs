//! Shortcuts. Each becomes the same message as its button.

use super::gui::{Gui, Interface, InterfaceSystems};
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, KeyboardShortcut, Modifiers};
use std::collections::BTreeSet;

/// The keys that are down, each named by the letter that a US keyboard has in its place.
#[derive(Resource, Default)]
pub struct PhysicalKeys(BTreeSet<Key>);

impl PhysicalKeys {
    pub fn is_held(&self, gui: &Gui, key: Key) -> bool {
        shortcuts_apply(gui) && self.0.contains(&key)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<PhysicalKeys>();
    app.add_systems(Interface, (note_physical_keys, drop_repeats).in_set(InterfaceSystems::Begin));
}

pub const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

pub const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

/// ⌘ on macOS.
pub const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

pub const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// A system that writes a message for each press of its shortcut. The press then reaches no focused widget.
pub fn bind<M: Message + Clone>(
    bindings: impl IntoIterator<Item = (KeyboardShortcut, M)>,
) -> ScheduleConfigs<ScheduleSystem> {
    bind_when(shortcuts_apply, bindings)
}

/// Binds a shortcut that means nothing to a text field, and so works while text is being typed.
pub fn bind_while_typing<M: Message + Clone>(
    bindings: impl IntoIterator<Item = (KeyboardShortcut, M)>,
) -> ScheduleConfigs<ScheduleSystem> {
    bind_when(has_no_card, bindings)
}

fn bind_when<M: Message + Clone>(
    applies: fn(&Gui) -> bool,
    bindings: impl IntoIterator<Item = (KeyboardShortcut, M)>,
) -> ScheduleConfigs<ScheduleSystem> {
    let mut bindings: Vec<_> = bindings.into_iter().collect();
    // A shortcut without Shift matches with it too, so those that have it are tried first.
    bindings.sort_by_key(|(shortcut, _)| !shortcut.modifiers.shift);
    let system = move |gui: Res<Gui>, mut messages: MessageWriter<M>| {
        for (KeyboardShortcut { modifiers, logical_key }, message) in &bindings {
            let closes_popup = *logical_key == Key::Escape && egui::Popup::is_any_open(&gui.context);
            if applies(&gui) && !closes_popup {
                let presses = gui.context.input_mut(|input| input.count_and_consume_key(*modifiers, *logical_key));
                messages.write_batch(std::iter::repeat_n(message.clone(), presses));
            }
        }
    };
    system.in_set(InterfaceSystems::Keys)
}

pub fn is_held(gui: &Gui, key: Key) -> bool {
    shortcuts_apply(gui) && gui.context.input(|input| input.key_down(key))
}

/// Whether a key is down, or was tapped within this drawn frame. The key then reaches no focused widget.
pub fn take_held(gui: &Gui, key: Key) -> bool {
    let was_tapped = shortcuts_apply(gui) && gui.context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    was_tapped || is_held(gui, key)
}

/// The turns of the mouse's wheel in this drawn frame.
pub fn wheel_notches(gui: &Gui) -> f64 {
    /// Points of smooth scrolling that count as a notch.
    const NOTCH: f32 = 40.0;
    let notches = |event: &egui::Event| match *event {
        egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => delta.y / NOTCH,
        egui::Event::MouseWheel { delta, .. } => delta.y,
        _ => 0.0,
    };
    gui.context.input(|input| input.events.iter().map(notches).sum::<f32>()).into()
}

/// A system for screens where the arrow keys steer, and must not also wander among the buttons.
pub fn keep_keyboard(gui: Res<Gui>) {
    if has_no_card(&gui) {
        gui.drop_focus();
        gui.context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
}

/// They do not while text is typed, or while a card is open.
fn shortcuts_apply(gui: &Gui) -> bool {
    !gui.context.text_edit_focused() && has_no_card(gui)
}

fn has_no_card(gui: &Gui) -> bool {
    gui.context.memory(|memory| memory.top_modal_layer().is_none())
}

fn note_physical_keys(gui: Res<Gui>, mut held: ResMut<PhysicalKeys>) {
    gui.context.input(|input| {
        for event in &input.events {
            match *event {
                egui::Event::Key { key, physical_key, pressed: true, .. } => {
                    _ = held.0.insert(physical_key.unwrap_or(key))
                }
                egui::Event::Key { key, physical_key, .. } => _ = held.0.remove(&physical_key.unwrap_or(key)),
                egui::Event::WindowFocused(false) => held.0.clear(),
                _ => {}
            }
        }
    });
}

/// A held key counts once, for shortcuts and for egui's widgets alike, unless it is one that steps.
fn drop_repeats(gui: Res<Gui>) {
    gui.context.input_mut(|input| {
        input.events.retain(|event| match *event {
            egui::Event::Key { key, modifiers, repeat: true, .. } => steps(key, modifiers),
            _ => true,
        });
    });
}

fn steps(key: Key, modifiers: Modifiers) -> bool {
    match key {
        Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown | Key::Tab => true,
        Key::Backspace | Key::Delete | Key::Comma | Key::Period | Key::H => true,
        Key::Z | Key::Y => modifiers.command,
        _ => false,
    }
}
