//! Asking for a path: with the platform's dialog, or by typing where there is none.

use crate::app::theme::AMBER;
use crate::app::widgets::{card, note};
use bevy::tasks::{IoTaskPool, Task, block_on};
use bevy_egui::egui::{self, Key, RichText, Ui};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The platform answers "cancelled" when it has no dialog. No person cancels this fast.
const TOO_QUICK: Duration = Duration::from_millis(500);
const MOST_LISTED: usize = 200;

pub enum Answer {
    Waiting,
    Cancelled,
    Chosen(PathBuf),
}

pub struct Chooser {
    title: &'static str,
    saving: bool,
    dialog: Option<Task<Result<Option<PathBuf>, ()>>>,
    typed: String,
    /// The folder of the typed path, and what is in it.
    listing: (PathBuf, Vec<PathBuf>),
    /// The existing file that the user has been warned of.
    replacing: Option<PathBuf>,
}

impl Chooser {
    /// With a `name` it is for saving, and without one for opening.
    pub fn new(title: &'static str, folder: &Path, name: Option<String>, native: bool) -> Self {
        let dialog = native.then(|| {
            let dialog =
                rfd::AsyncFileDialog::new().set_title(title).add_filter("Carom scene", &["toml"]).set_directory(folder);
            let (began, saving) =
                (Instant::now(), name.clone().map(|name| dialog.clone().set_file_name(name).save_file()));
            let opening = saving.is_none().then(|| dialog.pick_file());
            IoTaskPool::get().spawn(async move {
                let file = match (saving, opening) {
                    (Some(saving), _) => saving.await,
                    (_, Some(opening)) => opening.await,
                    (None, None) => None,
                };
                if file.is_none() && began.elapsed() < TOO_QUICK {
                    Err(())
                } else {
                    Ok(file.map(|file| file.path().to_owned()))
                }
            })
        });
        let typed = folder.join(name.clone().unwrap_or_default()).to_string_lossy().into_owned();
        Self { title, saving: name.is_some(), dialog, typed, listing: Default::default(), replacing: None }
    }

    pub fn show(&mut self, ui: &Ui) -> Answer {
        if let Some(Ok(chosen)) = self.dialog.take_if(|dialog| dialog.is_finished()).map(block_on) {
            return chosen.map_or(Answer::Cancelled, Answer::Chosen);
        }
        let (answer, escaped) = card(ui, "chooser", 560.0, |ui| {
            ui.heading(self.title);
            if self.dialog.is_none() {
                return self.type_a_path(ui);
            }
            ui.ctx().request_repaint();
            note(ui, "Waiting for the system's dialog.");
            self.dialog.take_if(|_| ui.button("Type a path instead").clicked());
            Answer::Waiting
        });
        if escaped { Answer::Cancelled } else { answer }
    }

    fn type_a_path(&mut self, ui: &mut Ui) -> Answer {
        let field = ui.add(egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY));
        let mut confirmed = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let mut path = PathBuf::from(self.typed.trim());
        self.list(if path.is_dir() { &path } else { path.parent().unwrap_or(&path) });
        egui::ScrollArea::vertical().min_scrolled_height(200.0).max_height(200.0).auto_shrink(false).show(ui, |ui| {
            for entry in &self.listing.1 {
                let name = entry
                    .file_name()
                    .filter(|_| entry.starts_with(&self.listing.0))
                    .map_or("..".into(), |name| name.to_string_lossy());
                let is_folder = entry.is_dir();
                if ui
                    .add(egui::Button::new(if is_folder { format!("{name}/") } else { name.into() }).frame(false))
                    .clicked()
                {
                    let kept = path.file_name().filter(|_| self.saving && !path.is_dir()).unwrap_or_default();
                    self.typed =
                        if is_folder { entry.join(kept) } else { entry.clone() }.to_string_lossy().into_owned();
                }
            }
        });
        if self.saving && path.extension().is_none() && !path.is_dir() {
            path.set_extension("toml");
        }
        let warned = self.replacing.as_ref() == Some(&path);
        if warned {
            ui.label(RichText::new("That file exists. Replace it?").color(AMBER));
        }
        let mut cancelled = false;
        ui.horizontal(|ui| {
            confirmed |= ui
                .button(if warned {
                    "Replace"
                } else if self.saving {
                    "Save"
                } else {
                    "Open"
                })
                .clicked();
            cancelled = ui.button("Cancel").clicked();
        });
        if cancelled {
            Answer::Cancelled
        } else if confirmed && !path.is_dir() && (warned || !self.saving || !path.exists()) {
            Answer::Chosen(path)
        } else {
            self.replacing = if confirmed && !path.is_dir() { Some(path) } else { self.replacing.take() };
            Answer::Waiting
        }
    }

    fn list(&mut self, folder: &Path) {
        if self.listing.0 != folder {
            let entries = folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
            let wanted = |path: &PathBuf| path.is_dir() || path.extension().is_some_and(|ending| ending == "toml");
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(wanted).take(MOST_LISTED).collect();
            paths.sort();
            self.listing = (folder.to_owned(), folder.parent().map(Path::to_owned).into_iter().chain(paths).collect());
        }
    }
}
