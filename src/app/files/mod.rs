//! What is kept on disk: the open scene, its safety copy, and the player's progress.

mod chooser;
mod dialog;
mod document;
mod menu;
mod migration;
mod progress;
mod question;
mod recovery;
mod watcher;
mod workspace;

pub use document::Document;
pub use menu::menu;
pub use progress::{Options, PlayerProgress, ProgressFile};
pub use question::{Exported, Intent};
pub use workspace::{FileCommand, Opened};

use super::board::Tempo;
use super::gui::{Interface, InterfaceSystems};
use super::host::Host;
use super::library::SCENES;
use super::navigation::{Screen, shows_document};
use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, WindowCloseRequested};
use question::{Answer, Asking, Question};
use recovery::Recovery;

pub fn plugin(app: &mut App) {
    let Host { data_folder, wake, .. } = app.world().resource();
    let mut saved = ProgressFile::open(data_folder.as_ref().map(|folder| folder.join("progress.toml")));
    let recovery = Recovery::new(data_folder.as_ref().map(|folder| folder.join("recovery")));
    let asking = Asking(recovery.find_orphan().map(|(copy, document)| Question::Recover(copy, Box::new(document))));
    let wake = wake.clone();
    if let Some(path) = app.world().get_resource::<Document>().and_then(Document::path) {
        saved.progress.note_recent(path);
    }
    if let Some(level) = app.world().get_resource::<Document>().and_then(Document::as_challenge) {
        app.insert_resource(level).insert_state(Screen::Play);
    } else if app.world().contains_resource::<Document>() {
        app.insert_state(Screen::Sandbox);
    } else {
        app.insert_resource(Document::built_in(SCENES[0].text));
    }
    app.insert_resource(saved).insert_resource(recovery).insert_resource(asking);
    app.insert_resource(watcher::Watcher::start(move || wake())).init_resource::<dialog::SystemDialogs>();
    app.add_message::<FileCommand>().add_message::<Answer>();
    app.add_message::<FileDragAndDrop>().add_message::<WindowCloseRequested>();

    app.add_systems(Startup, |mut workspace: workspace::Workspace| workspace.warn_of_idle_keys());
    app.add_systems(
        Interface,
        (
            (menu::shortcuts().run_if(shows_document), hear_window.in_set(InterfaceSystems::Keys)),
            (question::show, hold_board).after(InterfaceSystems::Cards).before(InterfaceSystems::Obey),
            (recovery::keep_copy, workspace::watch.run_if(shows_document), workspace::obey, workspace::hear_dialogs)
                .chain()
                .in_set(InterfaceSystems::Obey),
        ),
    );
}

fn hear_window(
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut files: MessageWriter<FileCommand>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            files.write(FileCommand::Request(Intent::Open(path_buf.clone())));
        }
    }
    if closes.read().count() > 0 {
        files.write(FileCommand::Request(Intent::Quit));
    }
}

fn hold_board(asking: Res<Asking>, mut tempo: ResMut<Tempo>) {
    if asking.0.is_some() {
        tempo.0 = 0.0;
    }
}
