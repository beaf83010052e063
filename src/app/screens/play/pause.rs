//! The pause card: its menu, beside the rules and the keys.

use super::commands::PlayCommand;
use super::help::{self, Audience};
use super::round::{Round, is_live};
use crate::app::export::Exporting;
use crate::app::focus;
use crate::app::gamepad::Pad;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::app::screens::settings::SettingsCard;
use crate::app::widgets::{card, menu};
use bevy::prelude::*;
use bevy_egui::egui::{Key, Ui};

pub type Choices = Vec<(&'static str, PlayCommand)>;

pub fn plugin(app: &mut App) {
    let is_in_front = in_state(Screen::Play).and_then(not(resource_exists::<SettingsCard>));
    app.add_systems(Interface, show.in_set(InterfaceSystems::Cards).run_if(is_in_front));
    let is_left = is_live.and_then(focus::is_just_lost).and_then(not(resource_exists::<Exporting>));
    app.add_systems(Interface, open.in_set(InterfaceSystems::Begin).run_if(is_left));
}

fn open(mut round: ResMut<Round>) {
    round.is_menu_open = true;
}

fn show(gui: Res<Gui>, round: Res<Round>, pad: Res<Pad>, mut commands: MessageWriter<PlayCommand>) {
    if !round.is_menu_open {
        return;
    }
    let is_in_run = round.run().is_some();
    let (chosen, escaped) = card(&gui.context, "pause", 820.0, |ui| {
        ui.spacing_mut().item_spacing.x = 28.0;
        ui.columns_const(|[left, middle, right]| {
            middle.spacing_mut().item_spacing.y = 5.0;
            help::rules(middle, &round.scene, is_in_run);
            right.spacing_mut().item_spacing.y = 4.0;
            help::keys(right, Audience { has_gamepad: pad.is_connected, is_in_run });
            left.heading("Paused");
            choose(left, &choices(&round))
        })
    });
    commands.write_batch(chosen.or(escaped.then_some(PlayCommand::Resume)));
}

/// A card's menu, whose entries also answer to their keys.
pub fn choose(ui: &mut Ui, choices: &Choices) -> Option<PlayCommand> {
    let is_in_front = ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id()));
    let is_asked_for = |&(key, command): &(Key, PlayCommand)| {
        let is_offered = choices.iter().any(|&(_, choice)| choice == command);
        is_offered && is_in_front && ui.input(|input| input.key_pressed(key))
    };
    let keys = [(Key::R, PlayCommand::Retry), (Key::I, PlayCommand::ToggleInspector), (Key::H, PlayCommand::Hint)];
    let by_key = keys.into_iter().find(is_asked_for);
    menu(ui, choices).or(by_key.map(|(_, command)| command))
}

fn choices(round: &Round) -> Choices {
    let mut choices = vec![("Resume", PlayCommand::Resume)];
    if round.run().is_none() {
        choices.extend([("Retry (R)", PlayCommand::Retry), ("Hint (H)", PlayCommand::Hint)]);
    }
    if round.can_watch() {
        choices.push(("Watch the solution", PlayCommand::Watch));
    }
    if round.next_level().is_some() {
        choices.push(("Skip this level", PlayCommand::Next));
    }
    choices.extend([("Settings", PlayCommand::Settings), (round.way_out(), PlayCommand::Leave)]);
    choices
}
