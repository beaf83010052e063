//! The bar over the sandbox and the editor, and what its buttons and keys do.

use super::restart::{self, Restart};
use super::selection::{Selection, SelectionCommand};
use super::session::Sandbox;
use crate::app::board::{BoardState, Control, MOST_COMPARED};
use crate::app::export::{self, Export};
use crate::app::files::{self, Document, FileCommand, Intent, ProgressFile};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{bind, ctrl, ctrl_shift, key};
use crate::app::library::SCENES;
use crate::app::navigation::{Challenge, Go, Screen, shows_document};
use crate::app::notices::Notices;
use crate::app::widgets;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Ui};

#[derive(Message, Clone, Copy, PartialEq)]
pub enum SandboxCommand {
    Menu,
    /// Closes the inspector or drops the selection, or else goes to the menu.
    Back,
    Edit,
    Run,
    /// Plays what is being edited if it is a level, and otherwise runs it.
    Start,
    Fit,
    Reset,
    ResetSliders,
    /// Starts again from the scene as last saved or edited.
    Revert,
    Undo,
    Redo,
    Compare,
    Plots,
    Record,
    PlayLevel,
}

pub fn plugin(app: &mut App) {
    use SandboxCommand::*;
    app.add_message::<SandboxCommand>();
    let sandbox_keys = bind([
        (key(Key::Escape), Back),
        (key(Key::E), Edit),
        (key(Key::F), Fit),
        (key(Key::R), Reset),
        (key(Key::C), Compare),
        (key(Key::P), Plots),
        (ctrl(Key::Z), Undo),
        (ctrl(Key::Y), Redo),
        (ctrl_shift(Key::Z), Redo),
    ]);
    let editor_keys = bind([(key(Key::E), Start), (key(Key::F), Fit)]);
    app.add_systems(
        Interface,
        (
            sandbox_keys.run_if(in_state(Screen::Sandbox)),
            editor_keys.run_if(in_state(Screen::Editor)),
            (show.in_set(InterfaceSystems::Bar), obey.in_set(InterfaceSystems::Obey)).run_if(shows_document),
        ),
    );
}

fn show(
    mut gui: ResMut<Gui>,
    (document, saved, screen): (Res<Document>, Res<ProgressFile>, Res<State<Screen>>),
    (sandbox, selection, board): (Res<Sandbox>, Res<Selection>, BoardState),
    mut commands: MessageWriter<SandboxCommand>,
    (mut files, mut exports): (MessageWriter<FileCommand>, MessageWriter<Export>),
) {
    let is_on = |command| match command {
        SandboxCommand::Compare => !board.twins.is_empty(),
        SandboxCommand::Plots => sandbox.shows_plots,
        command => command == SandboxCommand::Run,
    };
    let mut button = |ui: &mut Ui, name: &str, help: &str, command: SandboxCommand| {
        let button = egui::Button::new(name).selected(is_on(command));
        if ui.add(button).on_hover_text(help).clicked() {
            commands.write(command);
        }
    };
    let is_editing = *screen == Screen::Editor;
    gui.lay_out("sandbox bar", |ui| {
        widgets::bar(ui, |ui| {
            button(ui, "Menu", "To the title screen. The scene stays open", SandboxCommand::Menu);
            files::menu(ui, &saved, &mut files);
            ui.allocate_ui(egui::vec2(222.0, 23.0), |ui| scene_list(ui, &document, &mut files));
            if is_editing && document.scene().is_playable() {
                button(ui, "▶ Play it", "Play this level (E)", SandboxCommand::Start);
                button(ui, "Run it", "Run it in the sandbox", SandboxCommand::Run);
            } else if is_editing {
                button(ui, "▶ Run it", "Run the scene from its start (E)", SandboxCommand::Run);
            } else {
                button(ui, "Edit", "Draw and change the scene (E)", SandboxCommand::Edit);
            }
            button(ui, "Fit", "Show the whole scene (F)", SandboxCommand::Fit);
            if is_editing {
                return;
            }
            button(ui, "Reset", "Start again, with your changes (R)", SandboxCommand::Reset);
            ui.separator();
            if board.game().is_none() {
                button(ui, "Compare", "Start again, with the sweep beside the naive test (C)", SandboxCommand::Compare);
            }
            button(ui, "Plots", "Energy, and the spread of speeds (P)", SandboxCommand::Plots);
            ui.separator();
            export::menu(ui, selection.ball(), &mut exports);
            button(
                ui,
                "⏺ Record",
                "Save all that has happened since the last reset, as a test",
                SandboxCommand::Record,
            );
            if document.scene().is_playable() {
                button(ui, "Play this level", "Aim and fire, and then come back here", SandboxCommand::PlayLevel);
            }
        });
    });
}

fn scene_list(ui: &mut Ui, document: &Document, files: &mut MessageWriter<FileCommand>) {
    let name = format!("{}{}", document.name(), if document.has_unsaved_work() { " •" } else { "" });
    let list = egui::ComboBox::from_id_salt("scenes").selected_text(name).width(220.0).height(520.0).truncate();
    list.show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (index, entry) in SCENES.iter().enumerate() {
            if ui.selectable_label(false, &entry.scene.title).clicked() {
                files.write(FileCommand::Request(Intent::BuiltIn(index)));
            }
        }
    });
}

fn obey(
    mut requests: MessageReader<SandboxCommand>,
    (board, document): (BoardState, Res<Document>),
    (mut sandbox, selection, mut notices): (ResMut<Sandbox>, Res<Selection>, ResMut<Notices>),
    (mut go, mut controls): (MessageWriter<Go>, MessageWriter<Control>),
    mut commands: Commands,
) {
    let is_compared = !board.twins.is_empty();
    for request in requests.read() {
        match request {
            SandboxCommand::Back if board.inspection().is_some() => _ = controls.write(Control::CloseInspector),
            SandboxCommand::Back if selection.is_some() => _ = commands.write_message(SelectionCommand::Select(None)),
            SandboxCommand::Back | SandboxCommand::Menu => _ = go.write(Go::To(Screen::Title)),
            SandboxCommand::Edit => _ = go.write(Go::To(Screen::Editor)),
            SandboxCommand::Start if document.scene().is_playable() => {
                go.write(Go::Play(Challenge::Custom(document.scene().clone(), Screen::Editor)));
            }
            SandboxCommand::Start | SandboxCommand::Run => _ = go.write(Go::To(Screen::Sandbox)),
            SandboxCommand::Fit => sandbox.fit(),
            SandboxCommand::Record => _ = controls.write(Control::Record),
            SandboxCommand::PlayLevel => {
                _ = go.write(Go::Play(Challenge::Custom(document.work().clone(), Screen::Sandbox)))
            }
            SandboxCommand::Plots => sandbox.shows_plots ^= true,
            SandboxCommand::Reset => commands.queue(Restart { is_compared }),
            SandboxCommand::ResetSliders => commands.queue(restart::reset_sliders),
            SandboxCommand::Revert => commands.queue(restart::revert),
            SandboxCommand::Undo if document.can_undo() => commands.queue(restart::undo),
            SandboxCommand::Redo if document.can_redo() => commands.queue(restart::redo),
            SandboxCommand::Undo | SandboxCommand::Redo => {}
            SandboxCommand::Compare if is_compared => _ = controls.write(Control::EndComparison),
            SandboxCommand::Compare if board.game().is_some() => {}
            SandboxCommand::Compare if board.readings.stats.count > MOST_COMPARED => {
                notices.tell(format!("Compare takes at most {MOST_COMPARED} balls. Lower Count first."));
            }
            SandboxCommand::Compare => commands.queue(Restart { is_compared: true }),
        }
    }
}
