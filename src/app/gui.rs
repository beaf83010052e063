//! The schedule in which the interface runs, and the egui context that its systems share.

use super::theme;
use bevy::app::MainScheduleOrder;
use bevy::ecs::message::{MessageRegistry, ShouldUpdateMessages};
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use std::time::Duration;

/// A longer drawn frame is a sleep or a stall, and its time is not made up.
pub const LONGEST_FRAME: Duration = Duration::from_millis(100);
/// Frames drawn after the last input, for layouts and assets to settle.
const SETTLING_FRAMES: u32 = 6;

/// Seconds without input after which scenery stops moving, so that a forgotten window costs nothing.
const DOZE_AFTER: f64 = 30.0;

/// Runs once for each drawn frame, before the fixed ticks, so that Pause and Reset wait for no work.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interface;

/// In this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InterfaceSystems {
    /// What lasts for one drawn frame is cleared.
    Begin,
    /// Shortcuts become messages.
    Keys,
    /// The bar across the top, and then the other panels. They read state and write messages.
    Bar,
    Panels,
    /// The scene gets the room that is left.
    View,
    /// Gestures in the scene become messages.
    Pointer,
    /// What lies over everything else.
    Cards,
    /// Screens and files obey their messages.
    Obey,
    /// The board obeys its own, and sets the pace of the ticks that follow.
    Board,
}

#[derive(Resource)]
pub struct Gui {
    pub context: egui::Context,
    /// The part of the window that no panel has taken yet.
    pub free: egui::Rect,
    /// Real seconds since the last drawn frame, not counting a sleep.
    pub seconds: f64,
    settling: u32,
    /// Real seconds since the last input.
    unattended: f64,
}

impl Gui {
    pub fn new(context: egui::Context) -> Self {
        theme::apply(&context);
        Self { context, free: egui::Rect::ZERO, seconds: 0.0, settling: SETTLING_FRAMES, unattended: 0.0 }
    }

    /// Lays widgets out in the free part of the window. Panels among them take from it.
    pub fn lay_out<T>(&mut self, name: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
        let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(self.free);
        let mut ui = Ui::new(self.context.clone(), egui::Id::new(name), builder);
        let result = content(&mut ui);
        self.free = ui.available_rect_before_wrap();
        result
    }

    /// Has a few more frames drawn, after a change that no input caused.
    pub fn stir(&mut self) {
        self.settling = SETTLING_FRAMES;
        self.context.request_repaint();
    }

    /// Whether nobody has touched anything for a while.
    pub fn is_dozing(&self) -> bool {
        self.unattended >= DOZE_AFTER
    }

    /// No widget keeps the keyboard.
    pub fn drop_focus(&self) {
        self.context.memory_mut(egui::Memory::stop_text_input);
    }
}

pub fn plugin(app: &mut App) {
    use InterfaceSystems::*;
    app.world_mut().resource_mut::<MainScheduleOrder>().insert_before(RunFixedMainLoop, Interface);
    // One thread keeps egui's widgets in order. It is the main one, where file dialogs must be opened.
    for label in [Interface.intern(), Update.intern(), FixedUpdate.intern(), FixedPostUpdate.intern()] {
        app.edit_schedule(label, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    }
    app.configure_sets(Interface, (Begin, Keys, Bar, Panels, View, Pointer, Cards, Obey, Board).chain());
    app.add_systems(Interface, begin.before(Begin));
    app.add_systems(Last, drop_old_messages);
}

fn begin(mut gui: ResMut<Gui>, time: Res<Time<Real>>) {
    gui.free = gui.context.viewport_rect();
    gui.seconds = time.delta().min(LONGEST_FRAME).as_secs_f64();
    gui.unattended += gui.seconds;
    if gui.context.input(|input| !input.events.is_empty()) {
        gui.unattended = 0.0;
        gui.stir();
    } else if gui.settling > 0 {
        gui.settling -= 1;
        gui.context.request_repaint();
    }
}

/// Bevy keeps messages until a tick has run, and on a still screen none does.
fn drop_old_messages(mut registry: ResMut<MessageRegistry>) {
    registry.should_update = ShouldUpdateMessages::Ready;
}
