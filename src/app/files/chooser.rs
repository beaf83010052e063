//! Typing a path, where the system has no dialog.

use crate::app::host::DialogRequest;
use crate::app::theme::AMBER;
use bevy_egui::egui::{self, Key, RichText, Ui};
use std::path::{Path, PathBuf};

pub const SCENE_ENDING: &str = "toml";
const MOST_LISTED: usize = 200;

pub enum Choice {
    Path(PathBuf),
    Cancel,
}

#[derive(Clone)]
pub struct Chooser {
    pub request: DialogRequest,
    typed: String,
    /// The folder of the typed path, and what is in it.
    folder: PathBuf,
    listing: Vec<PathBuf>,
    /// The existing file that the user has been warned of.
    replacing: Option<PathBuf>,
}

impl Chooser {
    pub fn new(request: DialogRequest) -> Self {
        let typed = request.folder.join(request.name.as_deref().unwrap_or_default()).to_string_lossy().into_owned();
        Self { request, typed, folder: PathBuf::new(), listing: Vec::new(), replacing: None }
    }

    /// Makes the chooser ask whether to replace this file.
    pub fn replacing(self, path: PathBuf) -> Self {
        Self { typed: path.to_string_lossy().into_owned(), replacing: Some(path), ..self }
    }

    /// The file that a name stands for: one with the right ending, unless it is a folder or a scene as it is.
    pub fn with_suffix(&self, path: &Path) -> PathBuf {
        let wanted = self.request.ending;
        let has_suffix = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(wanted));
        let stands = path.is_dir() || wanted == SCENE_ENDING && path.exists();
        if has_suffix || stands { path.to_owned() } else { path.with_added_extension(wanted) }
    }

    pub fn is_saving(&self) -> bool {
        self.request.name.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Choice> {
        let title = ui.heading(self.request.title);
        let field =
            ui.add(egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY)).labelled_by(title.id);
        let mut is_confirmed = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let typed = PathBuf::from(self.typed.trim());
        self.list(ui, &typed);
        let path = self.with_suffix(&typed);
        let is_warned = self.replacing.as_ref() == Some(&path);
        let mut verb = if self.is_saving() { "Save" } else { "Open" };
        if is_warned {
            ui.label(RichText::new("That file exists. Replace it?").color(AMBER));
            verb = "Replace";
        }
        let mut is_cancelled = false;
        ui.horizontal(|ui| {
            is_confirmed |= ui.button(verb).clicked();
            is_cancelled = ui.button("Cancel").clicked();
        });
        if is_cancelled {
            return Some(Choice::Cancel);
        }
        if !is_confirmed || path.is_dir() {
            return None;
        }
        if self.is_saving() && path.exists() && !is_warned {
            self.replacing = Some(path);
            return None;
        }
        Some(Choice::Path(path))
    }

    /// The folders and files beside the typed path. A click on one types it.
    fn list(&mut self, ui: &mut Ui, typed: &Path) {
        let (folder, name) = match (typed.parent(), typed.file_name()) {
            (Some(folder), Some(name)) if !typed.is_dir() => (folder, name),
            _ => (typed, Default::default()),
        };
        if self.folder != folder {
            self.folder = folder.to_owned();
            self.listing = entries_of(folder, self.request.ending);
        }
        let kept_name = if self.is_saving() { name } else { Default::default() };
        egui::ScrollArea::vertical().min_scrolled_height(200.0).max_height(200.0).auto_shrink(false).show(ui, |ui| {
            for entry in &self.listing {
                let name = entry.strip_prefix(folder).map_or("..".into(), Path::to_string_lossy);
                let (label, path) = if entry.is_dir() {
                    (format!("{name}/"), entry.join(kept_name))
                } else {
                    (name.into(), entry.clone())
                };
                if ui.add(egui::Button::new(label).frame(false)).clicked() {
                    self.typed = path.to_string_lossy().into_owned();
                }
            }
        });
    }
}

/// Its parent first.
fn entries_of(folder: &Path, wanted: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let is_wanted = |path: &PathBuf| path.is_dir() || path.extension().is_some_and(|ending| ending == wanted);
    let mut paths: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(is_wanted).take(MOST_LISTED).collect();
    paths.sort();
    folder.parent().map(Path::to_owned).into_iter().chain(paths).collect()
}
