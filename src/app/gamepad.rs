//! A gamepad. Its buttons press keys, so every menu and shortcut works with it. Its stick is read where it steers.

use super::gui::{Gui, Interface, InterfaceSystems};
use super::navigation::Screen;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key};
use std::collections::BTreeSet;
use std::time::Duration;

type Buttons = &'static [(GamepadButton, Key)];

const EVERYWHERE: Buttons = &[
    (GamepadButton::South, Key::Enter),
    (GamepadButton::East, Key::Escape),
    (GamepadButton::Start, Key::Escape),
    (GamepadButton::DPadLeft, Key::ArrowLeft),
    (GamepadButton::DPadRight, Key::ArrowRight),
    (GamepadButton::DPadUp, Key::ArrowUp),
    (GamepadButton::DPadDown, Key::ArrowDown),
];
const IN_PLAY: Buttons = &[
    (GamepadButton::West, Key::Z),
    (GamepadButton::North, Key::R),
    (GamepadButton::Select, Key::H),
    (GamepadButton::RightTrigger2, Key::F),
];
const AT_THE_TABLE: Buttons = &[(GamepadButton::LeftTrigger, Key::Q), (GamepadButton::RightTrigger, Key::E)];
/// In a menu, the stick is the arrows.
const ARROWS: [(Vec2, Key); 4] =
    [(Vec2::NEG_X, Key::ArrowLeft), (Vec2::X, Key::ArrowRight), (Vec2::Y, Key::ArrowUp), (Vec2::NEG_Y, Key::ArrowDown)];
/// Shares of the stick's travel: under which it is at rest, and over which it presses an arrow. A stick that is let go
/// may stay as far out as 0.24.
const DEAD_ZONE: f32 = 0.25;
const PRESSED: f32 = 0.7;
/// How much later than this module Bevy may hear of a press. On Windows each of the two polls every 8 ms.
const POLLING_LAG: Duration = Duration::from_millis(30);

#[derive(Resource, Default)]
pub struct Pad {
    pub is_connected: bool,
    /// Gentle near the middle, for fine aim. It is zero in a menu.
    pub stick: Vec2,
    held: BTreeSet<Key>,
}

/// The key events that egui gets with its next frame.
#[derive(Default)]
struct Presses(Vec<egui::Event>);

impl egui::Plugin for Presses {
    fn debug_name(&self) -> &'static str {
        "gamepad"
    }

    fn input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.events.append(&mut self.0);
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Pad>();
    app.add_systems(Interface, read.in_set(InterfaceSystems::Begin));
}

/// Bevy looks at gamepads only when it draws, and an idle window does not. So this waits on them too.
pub fn wake_on_input(wake: impl Fn() + Send + 'static) {
    std::thread::spawn(move || {
        let Ok(mut gamepads) = gilrs::Gilrs::new() else { return };
        let mut timeout = None;
        loop {
            let event = gamepads.next_event_blocking(timeout);
            if event.is_some() || timeout.is_some() {
                wake();
            }
            timeout = event.map(|_| POLLING_LAG);
        }
    });
}

/// A letter means something else on each screen.
fn buttons_of(screen: Screen) -> Buttons {
    match screen {
        Screen::Play => IN_PLAY,
        Screen::Table => AT_THE_TABLE,
        _ => &[],
    }
}

fn read(gamepads: Query<&Gamepad>, screen: Res<State<Screen>>, mut pad: ResMut<Pad>, mut gui: ResMut<Gui>) {
    // A gamepad is heard by every window, but is meant for the one in front.
    let has_focus = gui.context.input(|input| input.focused);
    let heard = || gamepads.iter().filter(|_| has_focus);
    let stick =
        heard().map(Gamepad::left_stick).filter(|stick| stick.length() > DEAD_ZONE).sum::<Vec2>().clamp_length_max(1.0);
    let has_card = gui.context.memory(|memory| memory.top_modal_layer().is_some());
    let steers = matches!(screen.get(), Screen::Play | Screen::Table) && !has_card;

    // A tap may begin and end within one drawn frame.
    let is_down = |button| heard().any(|gamepad| gamepad.pressed(button) || gamepad.just_pressed(button));
    let buttons = EVERYWHERE.iter().chain(buttons_of(*screen.get())).copied().filter(|&(button, _)| is_down(button));
    let arrows = ARROWS.into_iter().filter(|&(way, _)| !steers && stick.dot(way) > PRESSED);
    let held: BTreeSet<Key> = buttons.map(|(_, key)| key).chain(arrows.map(|(_, key)| key)).collect();
    for &key in held.symmetric_difference(&pad.held) {
        let pressed = held.contains(&key);
        let event = egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: default() };
        gui.context.plugin_or_default::<Presses>().lock().0.push(event);
        gui.stir();
    }

    let push = if steers { ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0) } else { 0.0 };
    *pad = Pad { is_connected: !gamepads.is_empty(), stick: stick.normalize_or_zero() * push * push, held };
    if push > 0.0 {
        gui.context.request_repaint();
    }
}
