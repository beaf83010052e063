//! What is asked before work is lost or a file is chosen, and the cards that ask it.

use super::chooser::{Choice, Chooser};
use super::document::Document;
use super::recovery::SafetyCopy;
use crate::app::gui::Gui;
use crate::app::widgets::{card, menu, note};
use bevy::prelude::*;
use bevy_egui::egui;
use std::path::PathBuf;
use std::sync::Arc;

/// Something that replaces or ends the open document.
#[derive(Clone)]
pub enum Intent {
    New,
    NewLevel,
    BuiltIn(usize),
    Open(PathBuf),
    Reload,
    Quit,
}

/// What a path is wanted for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    /// And then go on with what was interrupted.
    Save(Option<Intent>),
    /// This text, of a document that is no longer open.
    SaveCopy(String),
    SaveRecording(String),
    Export(Exported),
}

/// A picture or a table that is ready to be written.
#[derive(Clone)]
pub struct Exported {
    /// What the file is named after, if not the open scene.
    pub subject: Option<String>,
    /// What follows that in the file's name, and the ending of that.
    pub label: &'static str,
    pub ending: &'static str,
    pub bytes: Arc<[u8]>,
    /// What to say of it once it is saved.
    pub remark: String,
}

pub enum Question {
    Unsaved(Intent),
    /// Another program has written the file. This is what was interrupted, if anything.
    Conflict(Option<Intent>),
    Recover(SafetyCopy, Box<Document>),
    /// The system's dialog has been asked for.
    Dialog(Chooser, Purpose),
    Path(Chooser, Purpose),
}

#[derive(Resource, Default)]
pub struct Asking(pub Option<Question>);

#[derive(Message, Clone)]
pub enum Answer {
    Save,
    Overwrite,
    Restore,
    Discard,
    TypeInstead,
    Chosen(PathBuf),
    Cancel,
}

pub fn show(gui: Res<Gui>, mut asking: ResMut<Asking>, document: Res<Document>, mut answers: MessageWriter<Answer>) {
    let Some(question) = &mut asking.0 else { return };
    let context = &gui.context;
    let (answer, escaped) = match question {
        Question::Unsaved(_) => ask(
            context,
            "Save your changes?",
            format!("“{}” has unsaved changes.", document.name()),
            &[("Save", Answer::Save), ("Discard them", Answer::Discard), ("Cancel", Answer::Cancel)],
        ),
        Question::Conflict(then) => {
            let discard = if then.is_some() { "Discard mine" } else { "Discard mine and reload" };
            ask(
                context,
                "The file has changed",
                "Another program wrote it, and you have unsaved changes here.".into(),
                &[
                    ("Save mine as…", Answer::Save),
                    ("Save mine over it", Answer::Overwrite),
                    (discard, Answer::Discard),
                    ("Cancel", Answer::Cancel),
                ],
            )
        }
        Question::Recover(_, found) => ask(
            context,
            "Unsaved work was found",
            format!("Carom did not close properly while “{}” had changes.", found.name()),
            &[("Restore it", Answer::Restore), ("Ask me next time", Answer::Cancel), ("Discard it", Answer::Discard)],
        ),
        Question::Dialog(chooser, _) => card(context, "chooser", 560.0, |ui| {
            ui.heading(chooser.request.title);
            note(ui, "Waiting for the system's dialog.");
            ui.button("Type a path instead").clicked().then_some(Answer::TypeInstead)
        }),
        Question::Path(chooser, _) => card(context, "chooser", 560.0, |ui| match chooser.show(ui)? {
            Choice::Path(path) => Some(Answer::Chosen(path)),
            Choice::Cancel => Some(Answer::Cancel),
        }),
    };
    if let Some(answer) = answer.or(escaped.then_some(Answer::Cancel)) {
        answers.write(answer);
    }
}

fn ask(context: &egui::Context, title: &str, text: String, entries: &[(&str, Answer)]) -> (Option<Answer>, bool) {
    card(context, title, 300.0, |ui| {
        ui.heading(title);
        note(ui, text);
        menu(ui, entries)
    })
}
