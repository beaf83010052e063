//! The open document's comings and goings. Whatever would lose unsaved work asks first.

use super::chooser::{Chooser, SCENE_ENDING};
use super::dialog::{SystemDialog, SystemDialogs};
use super::document::{Document, SaveError};
use super::progress::ProgressFile;
use super::question::{Answer, Asking, Exported, Intent, Purpose, Question};
use super::recovery::Recovery;
use super::watcher::Watcher;
use crate::app::gui::Gui;
use crate::app::host::{DialogRequest, Host};
use crate::app::library::{NEW_LEVEL, SCENES};
use crate::app::notices::Notices;
use crate::scene::{Scene, write_atomically};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const BLANK: &str =
    "version = 2\n\n[[wall]]\npoints = [[0, 0], [960, 0], [960, 640], [0, 640]]\nclosed = true\nthickness = 4\n";

#[derive(Message, Clone)]
pub enum FileCommand {
    Request(Intent),
    /// Open a file with the system's dialog, or by a typed path.
    Browse,
    TypePath,
    Save,
    SaveAs,
    SaveRecording(Arc<Scene>),
    Export(Exported),
}

/// The document has been replaced.
#[derive(Event, Clone, Copy, PartialEq)]
pub enum Opened {
    ToRun,
    ToEdit,
    /// The scene's own file has changed, and has been read again.
    Again,
}

#[derive(SystemParam)]
pub struct Workspace<'w, 's> {
    document: ResMut<'w, Document>,
    asking: ResMut<'w, Asking>,
    dialogs: ResMut<'w, SystemDialogs>,
    recovery: ResMut<'w, Recovery>,
    saved: ResMut<'w, ProgressFile>,
    notices: ResMut<'w, Notices>,
    gui: ResMut<'w, Gui>,
    host: Res<'w, Host>,
    commands: Commands<'w, 's>,
}

pub fn obey(mut workspace: Workspace, mut answers: MessageReader<Answer>, mut files: MessageReader<FileCommand>) {
    for answer in answers.read() {
        workspace.hear(answer.clone());
    }
    for command in files.read() {
        match command {
            FileCommand::Request(intent) => workspace.request(intent.clone()),
            FileCommand::Browse => workspace.open_dialog(Purpose::Open),
            FileCommand::TypePath => workspace.ask(Question::Path(workspace.chooser(&Purpose::Open), Purpose::Open)),
            FileCommand::Save => workspace.save(None),
            FileCommand::SaveAs => workspace.open_dialog(Purpose::Save(None)),
            FileCommand::Export(exported) => workspace.open_dialog(Purpose::Export(exported.clone())),
            FileCommand::SaveRecording(recording) => match recording.to_text("") {
                Ok(text) => workspace.open_dialog(Purpose::SaveRecording(text)),
                Err(error) => workspace.notices.warn(format!("This cannot be recorded: {error}")),
            },
        }
    }
}

/// Reloads the file when another program has written it.
pub fn watch(mut workspace: Workspace, watcher: Res<Watcher>) {
    let is_free = workspace.asking.0.is_none();
    if is_free && watcher.stirred(workspace.document.path()) && workspace.document.changed_on_disk() {
        if workspace.document.has_unsaved_work() {
            workspace.ask(Question::Conflict(None));
        } else {
            workspace.carry_out(Intent::Reload);
        }
    }
}

pub fn hear_dialogs(mut workspace: Workspace) {
    let has_focus = workspace.gui.context.input(|input| input.focused);
    for dialog in workspace.dialogs.take_closed(has_focus) {
        workspace.hear_dialog(dialog);
        workspace.gui.stir();
    }
}

impl Workspace<'_, '_> {
    fn ask(&mut self, question: Question) {
        self.dialogs.abandon();
        self.asking.0 = Some(question);
        self.gui.drop_focus();
        self.gui.stir();
    }

    fn hear(&mut self, answer: Answer) {
        let Some(question) = self.asking.0.take() else { return };
        self.dialogs.abandon();
        self.gui.drop_focus();
        match (question, answer) {
            (Question::Unsaved(intent), Answer::Save) => self.save(Some(intent)),
            (Question::Unsaved(intent), Answer::Discard) => self.carry_out(intent),
            (Question::Conflict(then), Answer::Save) => self.open_dialog(Purpose::Save(then)),
            (Question::Conflict(then), Answer::Overwrite) => {
                if let Some(path) = self.document.path().map(Path::to_owned) {
                    self.use_path(path, Purpose::Save(then));
                }
            }
            (Question::Conflict(then), Answer::Discard) => self.carry_out(then.unwrap_or(Intent::Reload)),
            (Question::Recover(copy, document), Answer::Restore) => {
                self.recovery.adopt(copy);
                self.replace(*document, Opened::ToEdit);
            }
            (Question::Recover(copy, _), Answer::Discard) => copy.discard(),
            (Question::Dialog(chooser, purpose), Answer::TypeInstead) => self.ask(Question::Path(chooser, purpose)),
            (Question::Path(_, purpose), Answer::Chosen(path)) => self.use_path(path, purpose),
            _cancelled => {}
        }
    }

    fn hear_dialog(&mut self, SystemDialog { answer, chooser, purpose, is_awaited, was_seen }: SystemDialog) {
        match answer.get().cloned().flatten() {
            Some(chosen) => {
                self.asking.0.take_if(|question| is_awaited || matches!(question, Question::Path(..)));
                let path = if chooser.is_saving() { chooser.with_suffix(&chosen) } else { chosen.clone() };
                // The dialog has asked about replacing only the name that it was given.
                if path != chosen && path.exists() {
                    self.ask(Question::Path(chooser.replacing(path), purpose));
                } else {
                    self.use_path(path, purpose);
                }
            }
            None if !is_awaited => {}
            None if !was_seen => self.ask(Question::Path(chooser, purpose)),
            None => {
                self.asking.0 = None;
                if chooser.is_saving() {
                    self.notices.tell("Nothing was saved.");
                }
            }
        }
    }

    fn request(&mut self, intent: Intent) {
        if self.document.has_unsaved_work() {
            self.ask(Question::Unsaved(intent));
        } else {
            self.carry_out(intent);
        }
    }

    fn carry_out(&mut self, intent: Intent) {
        let (document, opened) = match intent {
            Intent::New => (Ok(Document::built_in(BLANK)), Opened::ToEdit),
            Intent::NewLevel => (Ok(Document::built_in(NEW_LEVEL)), Opened::ToEdit),
            Intent::BuiltIn(index) => (Ok(Document::built_in(SCENES[index].text)), Opened::ToRun),
            Intent::Open(path) => (Document::open(&path), Opened::ToRun),
            Intent::Reload => (Document::open(self.document.path().unwrap_or(Path::new(""))), Opened::Again),
            Intent::Quit => {
                self.recovery.discard();
                self.commands.write_message(AppExit::Success);
                return;
            }
        };
        match document {
            Ok(document) => self.replace(document, opened),
            Err(error) => self.notices.warn(error),
        }
    }

    fn replace(&mut self, document: Document, opened: Opened) {
        // A dialog that is still open was for the old document.
        for dialog in &mut self.dialogs.open {
            if let Purpose::Save(_) = dialog.purpose
                && let Ok(text) = self.document.text()
            {
                dialog.purpose = Purpose::SaveCopy(text);
            }
        }
        *self.document = document;
        self.notices.clear();
        self.warn_of_idle_keys();
        self.remember_path();
        self.commands.trigger(opened);
    }

    pub fn warn_of_idle_keys(&mut self) {
        let warnings: Vec<String> = self.document.warnings().iter().map(|fault| format!("Warning: {fault}")).collect();
        if !warnings.is_empty() {
            self.notices.warn(warnings.join("\n"));
        }
    }

    fn remember_path(&mut self) {
        if let Some(path) = self.document.path()
            && self.saved.fault.is_none()
        {
            self.saved.progress.note_recent(path);
            self.saved.save_or_warn(&mut self.notices);
        }
    }

    fn chooser(&self, purpose: &Purpose) -> Chooser {
        let near = self.document.path().or(self.saved.progress.recent.first().map(PathBuf::as_path));
        let folder = near.and_then(Path::parent).map(Path::to_owned).or_else(|| std::env::current_dir().ok());
        let subject = if let Purpose::Export(exported) = purpose { exported.subject.clone() } else { None };
        let name = subject.unwrap_or_else(|| self.document.name()).to_lowercase();
        let stem = name.trim_end_matches(".toml").replace(|letter: char| !letter.is_alphanumeric(), "-");
        let (title, name) = match purpose {
            Purpose::Open => ("Open a scene", None),
            Purpose::Save(_) | Purpose::SaveCopy(_) => ("Save the scene", Some(format!("{stem}.toml"))),
            Purpose::SaveRecording(_) => ("Save the recording", Some(format!("{stem}-recording.toml"))),
            Purpose::Export(Exported { label, ending, .. }) => ("Export", Some(format!("{stem}{label}.{ending}"))),
        };
        let ending = if let Purpose::Export(exported) = purpose { exported.ending } else { SCENE_ENDING };
        Chooser::new(DialogRequest { title, ending, folder: folder.unwrap_or_default(), name })
    }

    fn open_dialog(&mut self, purpose: Purpose) {
        let chooser = self.chooser(&purpose);
        let answer = (self.host.open_dialog)(chooser.request.clone());
        self.ask(Question::Dialog(chooser.clone(), purpose.clone()));
        self.dialogs.open.push(SystemDialog { answer, chooser, purpose, is_awaited: true, was_seen: false });
    }

    fn use_path(&mut self, path: PathBuf, purpose: Purpose) {
        match purpose {
            Purpose::Open => self.request(Intent::Open(path)),
            Purpose::Save(then) => {
                let saved = self.document.save_as(&path);
                self.after_saving(saved, then);
            }
            Purpose::SaveCopy(text) => self.write(&path, &text, format!("Saved {}", path.display())),
            Purpose::Export(Exported { bytes, remark, .. }) => {
                self.write(&path, &bytes, format!("Exported {}{remark}", path.display()));
            }
            Purpose::SaveRecording(text) => {
                self.write(&path, &text, format!("Recorded {}. `carom check` replays it as a test.", path.display()));
            }
        }
    }

    fn write(&mut self, path: &Path, text: &impl AsRef<[u8]>, news: String) {
        match write_atomically(path, None, text) {
            Ok(()) => self.notices.tell(news),
            Err(error) => self.notices.warn(format!("{}: {error}", path.display())),
        }
    }

    fn save(&mut self, then: Option<Intent>) {
        match self.document.save() {
            Some(saved) => self.after_saving(saved, then),
            None => self.open_dialog(Purpose::Save(then)),
        }
    }

    fn after_saving(&mut self, saved: Result<PathBuf, SaveError>, then: Option<Intent>) {
        match saved {
            Ok(path) => {
                self.notices.tell(format!("Saved {}", path.display()));
                self.remember_path();
                if let Some(intent) = then {
                    self.carry_out(intent);
                }
            }
            Err(SaveError::Changed) => self.ask(Question::Conflict(then)),
            Err(SaveError::Failed(error)) => self.notices.warn(error),
        }
    }
}
