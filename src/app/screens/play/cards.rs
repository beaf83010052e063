//! The pause card and the result card.

use super::{Ending, Mode, Play};
use crate::app::desk::{Desk, Route};
use crate::app::library::LEVELS;
use crate::app::theme::AMBER;
use crate::app::widgets::{self, card, menu_button, note, pressed};
use crate::rules::{self, Run};
use bevy::tasks::block_on;
use bevy_egui::egui::{Key, RichText, Ui};

enum Choice {
    Resume,
    Retry,
    Watch,
    Inspect,
    Settings,
    NextBoard,
    Go(Route),
}

impl Play {
    pub(super) fn card(&mut self, ui: &Ui, desk: &mut Desk) {
        let ending = self.ending.filter(|_| !self.pause_open).map(|(ending, _)| ending);
        let mut choices = ending.map_or_else(|| self.pause_choices(), |ending| self.result_choices(ending));
        let (chosen, escaped) = card(ui, if ending.is_some() { "result" } else { "pause" }, 300.0, |ui| {
            ui.vertical_centered(|ui| match ending {
                Some(ending) => self.result(ui, ending, desk),
                None => _ = ui.heading("Paused"),
            });
            let clicked: Vec<bool> = choices
                .iter()
                .enumerate()
                .map(|(place, (name, _))| menu_button(ui, name, place == 0).clicked())
                .collect();
            let retry = pressed(ui, Key::R)
                .then(|| choices.iter().position(|(_, choice)| matches!(choice, Choice::Retry)))
                .flatten();
            clicked.iter().position(|&clicked| clicked).or(retry)
        });
        let on_escape = if ending.is_some() { choices.len() - 1 } else { 0 };
        match chosen.or(escaped.then_some(on_escape)).map(|place| choices.swap_remove(place).1) {
            None => return,
            Some(Choice::Resume) => self.pause_open = false,
            Some(Choice::Retry) => self.retry(),
            Some(Choice::Watch) => self.watch(),
            Some(Choice::Inspect) => (self.runner.paused, self.ending) = (true, ending.map(|ending| (ending, 0.0))),
            Some(Choice::Settings) => desk.settings_open = true,
            Some(Choice::NextBoard) => self.next_board(),
            Some(Choice::Go(route)) => desk.go(route),
        }
        ui.memory_mut(|memory| memory.stop_text_input());
    }

    fn next_level(&self) -> Option<Choice> {
        let Mode::Campaign(number) = self.mode else { return None };
        (number + 1 < LEVELS.len()).then_some(Choice::Go(Route::Level(number + 1)))
    }

    fn exit(&self) -> (&'static str, Choice) {
        match self.mode {
            Mode::Campaign(_) => ("All levels", Choice::Go(Route::Levels)),
            Mode::Custom => ("Back to the sandbox", Choice::Go(Route::Sandbox)),
            Mode::Endless(..) => ("End the run", Choice::Go(Route::EndlessMenu)),
        }
    }

    fn pause_choices(&self) -> Vec<(&'static str, Choice)> {
        let mut choices = vec![("Resume", Choice::Resume), ("Retry (R)", Choice::Retry)];
        choices.extend(self.can_watch().then_some(("Watch the solution", Choice::Watch)));
        choices.extend(self.next_level().map(|next| ("Skip this level", next)));
        choices.extend([("Settings", Choice::Settings), self.exit()]);
        choices
    }

    fn result_choices(&self, ending: Ending) -> Vec<(&'static str, Choice)> {
        let mut choices = match (&self.mode, ending) {
            (Mode::Endless(run, _), Ending::OutOfShots) => {
                vec![("Same seed again", Choice::Go(Route::Endless(run.seed)))]
            }
            (Mode::Endless(..), _) => vec![("Next board", Choice::NextBoard)],
            _ if self.watching => {
                vec![("Try it yourself (R)", Choice::Retry), ("Watch again", Choice::Watch)]
            }
            _ => self
                .next_level()
                .map(|next| ("Next level", next))
                .into_iter()
                .chain([("Retry (R)", Choice::Retry)])
                .collect(),
        };
        choices.extend([("Inspect the last shot", Choice::Inspect), self.exit()]);
        choices
    }

    fn result(&self, ui: &mut Ui, ending: Ending, desk: &Desk) {
        let par = self.par();
        let title = match ending {
            _ if self.watching => "That is one way",
            Ending::OutOfShots => "Out of shots",
            Ending::Cleared { shots } => ["Cleared", "On par", "Under par!"][usize::from(rules::stars(shots, par)) - 1],
        };
        ui.label(RichText::new(title).size(30.0));
        if let Mode::Endless(Run { seed, board, .. }, _) = self.mode {
            ui.label(RichText::new(self.score().to_string()).size(44.0).color(AMBER));
            note(ui, format!("Board {board} of seed {seed} · best {}", desk.saved.progress.endless_best));
        } else if let Ending::Cleared { shots } = ending {
            let earned = if self.practice || self.watching { 0 } else { rules::stars(shots, par) };
            widgets::stars(ui, 26.0, earned);
            let goal = if (1..3).contains(&earned) {
                format!(" · three stars take {}", (par - 1).max(1))
            } else {
                String::new()
            };
            note(ui, format!("{shots} shot{} · par {par}{goal}", if shots == 1 { "" } else { "s" }));
        }
        if self.practice {
            note(ui, "This was practice, so nothing is saved.");
        }
    }

    fn next_board(&mut self) {
        let (par, shots, practice) = (self.par(), self.game().shots, self.practice);
        let targets = self.scene.goal_count();
        if let Mode::Endless(run, next) = &mut self.mode
            && let Some(next) = next.take()
        {
            *self = Self { practice, ..Self::board(run.advance(targets, par, shots), block_on(next)) };
        }
    }
}
