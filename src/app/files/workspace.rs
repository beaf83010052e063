//! The open document's comings and goings. Whatever would lose unsaved work asks first.

use super::chooser::{Answer, Chooser};
use super::recovery::SafetyCopy;
use super::{Document, data_folder};
use crate::app::desk::{Desk, Route};
use crate::app::library::SCENES;
use crate::app::widgets::{card, chord, menu_button, note};
use crate::scene::{Scene, write_atomically};
use bevy_egui::egui::{Key, Modifiers, Ui};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

const BLANK: &str =
    "version = 1\n\n[[wall]]\npoints = [[0, 0], [960, 0], [960, 640], [0, 640]]\nclosed = true\nthickness = 4\n";
/// The safety copy takes at most one part in this many of the time, however large the scene.
const COPY_DUTY: u32 = 10;

/// Something that replaces or ends the open document.
#[derive(Clone)]
pub enum Intent {
    New,
    BuiltIn(usize),
    Open(PathBuf),
    Reload,
    Quit,
}

enum Purpose {
    Open,
    /// And then go on with what was interrupted.
    Save(Option<Intent>),
    Record(String),
}

enum Question {
    Unsaved(Intent),
    Recover(SafetyCopy, Document),
    Path(Chooser, Purpose),
}

pub struct Workspace {
    pub document: Document,
    /// Set whenever the document is replaced, with what replaced it, for the sandbox to take.
    pub arrived: Option<Intent>,
    question: Option<Question>,
    copy: Option<SafetyCopy>,
    /// What the safety copy holds, and when it may next be written.
    copied: (Arc<Scene>, Instant),
    quitting: bool,
}

fn recovery_root() -> Option<PathBuf> {
    data_folder().map(|folder| folder.join("recovery"))
}

impl Workspace {
    pub fn new(document: Option<Document>, desk: &mut Desk) -> Self {
        let document = document.unwrap_or_else(|| built_in(SCENES[0].text));
        document.path().inspect(|path| desk.saved.progress.note_recent(path));
        let orphan = recovery_root().and_then(|root| SafetyCopy::find_orphan(&root));
        let question = orphan.map(|(copy, document)| Question::Recover(copy, document));
        let copied = (document.scene().clone(), Instant::now());
        Self { document, arrived: None, question, copy: None, copied, quitting: false }
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    /// If not, it asks, and routes to [`Route::Quit`] again once it has an answer.
    pub fn may_quit(&mut self) -> bool {
        let may = self.quitting || !self.document.has_unsaved_work();
        if may {
            self.copy.take().into_iter().for_each(SafetyCopy::discard);
        } else {
            self.question = Some(Question::Unsaved(Intent::Quit));
        }
        may
    }

    pub fn request(&mut self, intent: Intent, desk: &mut Desk) {
        if self.document.has_unsaved_work() {
            self.question = Some(Question::Unsaved(intent));
        } else {
            self.carry_out(intent, desk);
        }
    }

    fn carry_out(&mut self, intent: Intent, desk: &mut Desk) {
        let opened = match &intent {
            Intent::New => Ok(built_in(BLANK)),
            Intent::BuiltIn(index) => Ok(built_in(SCENES[*index].text)),
            Intent::Open(path) => Document::open(path),
            Intent::Reload => Document::open(self.document.path().unwrap_or(Path::new(""))),
            Intent::Quit => {
                self.quitting = true;
                return desk.go(Route::Quit);
            }
        };
        match opened {
            Ok(document) => {
                (self.document, self.arrived, desk.notice) = (document, Some(intent), None);
                self.remember_path(desk);
            }
            Err(error) => desk.warn(error),
        }
    }

    fn remember_path(&self, desk: &mut Desk) {
        if let Some(path) = self.document.path().filter(|_| desk.saved.fault.is_none()) {
            desk.saved.progress.note_recent(path);
            desk.save_progress();
        }
    }

    fn ask_path(&mut self, purpose: Purpose, native: bool, desk: &Desk) {
        let near =
            self.document.path().or(desk.saved.progress.recent.first().map(PathBuf::as_path)).and_then(Path::parent);
        let folder = near.map(Path::to_owned).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let name = self.document.name().to_lowercase();
        let stem = name.trim_end_matches(".toml").replace(|letter: char| !letter.is_alphanumeric(), "-");
        let (title, name) = match purpose {
            Purpose::Open => ("Open a scene", None),
            Purpose::Save(_) => ("Save the scene", Some(format!("{stem}.toml"))),
            Purpose::Record(_) => ("Save the recording", Some(format!("{stem}-recording.toml"))),
        };
        self.question = Some(Question::Path(Chooser::new(title, &folder, name, native), purpose));
    }

    pub fn save_recording(&mut self, recording: &Scene, desk: &mut Desk) {
        match recording.to_text("") {
            Ok(text) => self.ask_path(Purpose::Record(text), true, desk),
            Err(error) => desk.warn(format!("This cannot be recorded: {error}")),
        }
    }

    fn save(&mut self, path: Option<PathBuf>, then: Option<Intent>, desk: &mut Desk) {
        let Some(path) = path else { return self.ask_path(Purpose::Save(then), true, desk) };
        match self.document.save_as(&path) {
            Ok(()) => {
                desk.tell(format!("Saved {}", path.display()));
                self.remember_path(desk);
                then.into_iter().for_each(|intent| self.carry_out(intent, desk));
            }
            Err(error) => desk.warn(error),
        }
    }

    /// The File menu and its shortcuts.
    pub fn menu(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (plain, shifted) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
        let entries = [
            ("Save As…", shifted, Key::S),
            ("Open a typed path…", shifted, Key::O),
            ("New", plain, Key::N),
            ("Open…", plain, Key::O),
            ("Save", plain, Key::S),
        ];
        let mut chosen = entries.map(|(_, modifiers, key)| chord(ui, modifiers, key));
        let mut recent = None;
        ui.menu_button("File", |ui| {
            for index in [2, 3, 1, 4, 0] {
                let (name, modifiers, key) = entries[index];
                let shortcut = ui.ctx().format_shortcut(&bevy_egui::egui::KeyboardShortcut::new(modifiers, key));
                chosen[index] |= ui.add(bevy_egui::egui::Button::new(name).shortcut_text(shortcut)).clicked();
            }
            ui.separator();
            note(ui, if desk.saved.progress.recent.is_empty() { "No recent files" } else { "Recent" });
            for path in &desk.saved.progress.recent {
                if ui
                    .button(path.file_name().unwrap_or_default().to_string_lossy())
                    .on_hover_text(path.to_string_lossy())
                    .clicked()
                {
                    recent = Some(Intent::Open(path.clone()));
                }
            }
        });
        match chosen {
            [true, ..] => self.save(None, None, desk),
            [_, true, ..] => self.ask_path(Purpose::Open, false, desk),
            [_, _, true, ..] => self.request(Intent::New, desk),
            [.., true, _] => self.ask_path(Purpose::Open, true, desk),
            [.., true] => self.save(self.document.path().map(Path::to_owned), None, desk),
            _ => recent.into_iter().for_each(|intent| self.request(intent, desk)),
        }
    }

    /// Watches the file, keeps the safety copy, and shows any open question.
    pub fn attend(&mut self, ui: &Ui, desk: &mut Desk) {
        if self.question.is_none() && desk.watcher.stirred(self.document.path()) && self.document.changed_on_disk() {
            self.request(Intent::Reload, desk);
            // With no input, nothing else would draw the frames in which the panels catch up.
            ui.ctx().request_repaint();
        }
        self.keep_copy(ui, desk);
        self.question = match self.question.take() {
            None => None,
            Some(Question::Unsaved(intent)) => self.ask_unsaved(ui, intent, desk),
            Some(Question::Recover(copy, document)) => self.ask_recover(ui, copy, document),
            Some(Question::Path(mut chooser, purpose)) => match chooser.show(ui) {
                Answer::Waiting => Some(Question::Path(chooser, purpose)),
                Answer::Cancelled => None,
                Answer::Chosen(path) => {
                    self.use_path(path, purpose, desk);
                    self.question.take()
                }
            },
        };
    }

    fn use_path(&mut self, path: PathBuf, purpose: Purpose, desk: &mut Desk) {
        match purpose {
            Purpose::Open => self.request(Intent::Open(path), desk),
            Purpose::Save(then) => self.save(Some(path), then, desk),
            Purpose::Record(text) => match write_atomically(&path, &text) {
                Ok(()) => desk.tell(format!("Recorded {}. `carom check` replays it as a test.", path.display())),
                Err(error) => desk.warn(format!("{}: not saved: {error}", path.display())),
            },
        }
    }

    fn keep_copy(&mut self, ui: &Ui, desk: &mut Desk) {
        if !self.document.has_unsaved_work() {
            self.copied.0 = self.document.scene().clone();
            return self.copy.take().into_iter().for_each(SafetyCopy::discard);
        } else if Arc::ptr_eq(&self.copied.0, self.document.scene()) {
            return;
        } else if Instant::now() < self.copied.1 || ui.input(|input| input.pointer.any_down()) {
            return ui.ctx().request_repaint();
        }
        let (began, root) = (Instant::now(), recovery_root().ok_or(std::io::ErrorKind::NotFound));
        let copy = self.copy.take().map_or_else(|| SafetyCopy::new(&root?), Ok);
        if let Err(error) = copy.and_then(|copy| self.copy.insert(copy).write(&self.document)) {
            desk.warn(format!("No safety copy of your work could be kept: {error}"));
        }
        self.copied = (self.document.scene().clone(), began + began.elapsed() * COPY_DUTY);
    }

    fn ask_unsaved(&mut self, ui: &Ui, intent: Intent, desk: &mut Desk) -> Option<Question> {
        let reload = matches!(intent, Intent::Reload);
        let ([save, discard, cancel], escaped) = card(ui, "unsaved", 300.0, |ui| {
            ui.heading(if reload { "The file has changed" } else { "Save your changes?" });
            note(
                ui,
                if reload {
                    "Another program wrote it, and you have unsaved changes here.".into()
                } else {
                    format!("“{}” has unsaved changes.", self.document.name())
                },
            );
            let names = if reload {
                ["Save mine as…", "Discard mine and reload", "Keep mine"]
            } else {
                ["Save", "Discard them", "Cancel"]
            };
            names.map(|name| menu_button(ui, name, name == names[0]).clicked())
        });
        if save {
            let (path, then) =
                if reload { (None, None) } else { (self.document.path().map(Path::to_owned), Some(intent)) };
            self.save(path, then, desk);
        } else if discard {
            self.carry_out(intent, desk);
        } else if !cancel && !escaped {
            return Some(Question::Unsaved(intent));
        }
        self.question.take()
    }

    fn ask_recover(&mut self, ui: &Ui, copy: SafetyCopy, document: Document) -> Option<Question> {
        let ([restore, later, discard], escaped) = card(ui, "recover", 300.0, |ui| {
            ui.heading("Unsaved work was found");
            note(ui, format!("Carom did not close properly while “{}” had changes.", document.name()));
            ["Restore it", "Ask me next time", "Discard it"]
                .map(|name| menu_button(ui, name, name == "Restore it").clicked())
        });
        if restore {
            (self.document, self.copy, self.arrived) = (document, Some(copy), Some(Intent::New));
        } else if discard {
            copy.discard();
        } else if !later && !escaped {
            return Some(Question::Recover(copy, document));
        }
        None
    }
}

fn built_in(text: &str) -> Document {
    Document::from_text(text.into()).expect("built-in scenes are tested")
}
