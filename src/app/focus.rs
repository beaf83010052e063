//! Losing and regaining the focus. The click that brings the window to the front does nothing else.

use super::gui::Gui;
use bevy::prelude::*;
use bevy_egui::egui::{self, Event};

/// That click may be reported after the focus: by up to this many seconds, or this many frames if they are slow.
const LATE_SECONDS: f64 = 0.2;
const LATE_FRAMES: u32 = 2;

#[derive(Default)]
enum Focus {
    #[default]
    InFront,
    Behind,
    /// It came to the front at this time, so many frames ago, and no click has been seen yet.
    Raised {
        time: f64,
        frames: u32,
    },
}

/// Takes that click out of egui's input.
#[derive(Default)]
struct FirstClick {
    focus: Focus,
    had_focus: bool,
    /// The button that went down unheard, and so must come up unheard.
    unheard: Option<egui::PointerButton>,
}

pub fn plugin(app: &mut App) {
    app.world().resource::<Gui>().context.add_plugin(FirstClick { had_focus: true, ..default() });
}

/// A run condition: whether the window has lost the focus since the last drawn frame.
pub fn is_just_lost(gui: Res<Gui>) -> bool {
    gui.context.input(|input| input.events.contains(&Event::WindowFocused(false)))
}

impl FirstClick {
    fn follow_focus(&mut self, has_focus: bool, now: f64) {
        self.focus = match self.focus {
            Focus::Behind if has_focus => Focus::Raised { time: now, frames: 0 },
            Focus::Behind => Focus::Behind,
            Focus::Raised { time, frames } if frames < LATE_FRAMES || now < time + LATE_SECONDS => {
                Focus::Raised { time, frames: frames + 1 }
            }
            Focus::Raised { .. } | Focus::InFront => Focus::InFront,
        };
    }

    fn hears(&mut self, event: &Event) -> bool {
        let Event::PointerButton { button, pressed, .. } = *event else { return true };
        if pressed && !matches!(self.focus, Focus::InFront) {
            self.focus = Focus::InFront;
            self.unheard = Some(button);
            return false;
        }
        let was_unheard = self.unheard.take_if(|unheard| *unheard == button).is_some();
        pressed || !was_unheard
    }
}

impl egui::Plugin for FirstClick {
    fn debug_name(&self) -> &'static str {
        "first click"
    }

    fn input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        if self.had_focus != input.focused {
            self.had_focus = input.focused;
            self.focus = Focus::Behind;
            // bevy_egui sends no such event.
            input.events.push(Event::WindowFocused(input.focused));
        }
        self.follow_focus(input.focused, input.time.unwrap_or_default());
        input.events.retain(|event| self.hears(event));
    }
}
