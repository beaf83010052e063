//! What a player can ask for, by a key, a button or a card.

use super::aim::Aim;
use super::round::{Mode, Round, is_live};
use crate::app::board::{self, BoardState, Clock, Control};
use crate::app::effects::Sound;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{bind, key};
use crate::app::navigation::{Challenge, Go, Screen};
use crate::app::panels;
use crate::app::screens::settings::SettingsCard;
use crate::rules::{self, Rollout};
use crate::scene::Action;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key};

#[derive(Message, Clone, Copy, PartialEq)]
pub enum PlayCommand {
    Fire,
    Retry,
    Undo,
    Watch,
    ToggleTuning,
    ToggleInspector,
    /// Leaves the inspector, or else opens the menu.
    Back,
    Resume,
    Settings,
    NextLevel,
    NextBoard,
    SameSeed,
    Leave,
}

pub fn plugin(app: &mut App) {
    use PlayCommand::*;
    app.add_message::<PlayCommand>();
    let always = bind([
        (key(Key::T), ToggleTuning),
        (key(Key::I), ToggleInspector),
        (key(Key::Escape), Back),
        (key(Key::R), Retry),
        (key(Key::Z), Undo),
    ]);
    let systems = (
        always,
        bind([(key(Key::Space), Fire), (key(Key::Enter), Fire)]).run_if(is_live),
        panels::timeline_keys().run_if(|clock: Res<Clock>| clock.is_paused),
        keep_keyboard.in_set(InterfaceSystems::Keys).run_if(is_live),
        (note_practice, obey).chain().in_set(InterfaceSystems::Obey).after(super::aim::obey),
    );
    app.add_systems(Interface, systems.run_if(in_state(Screen::Play)));
}

/// The arrow keys aim; they must not also wander among the buttons.
fn keep_keyboard(gui: Res<Gui>, round: Res<Round>) {
    let is_under_card = gui.context.memory(|memory| memory.top_modal_layer().is_some());
    if !round.is_tuning_open && !is_under_card {
        gui.drop_focus();
        gui.context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
}

/// Changing the physics or its pace is practice, and so is rewinding past a shot of an endless run.
fn note_practice(mut controls: MessageReader<Control>, board: BoardState, mut round: ResMut<Round>) {
    if controls.read().any(|control| matches!(control, Control::Act(_) | Control::TimeScale(_))) {
        round.is_practice = true;
        round.clears_at = None;
    }
    let Some(game) = board.game().filter(|_| !board.is_travelling()) else { return };
    let awaited = board.pending.actions.iter().filter(|action| matches!(action, Action::Shoot(_))).count();
    let shots = game.shots as usize + awaited;
    round.is_practice |= round.is_endless() && shots < round.undo.len();
    if !board.clock.is_paused {
        round.undo.truncate(shots);
    }
}

fn obey(
    mut requests: MessageReader<PlayCommand>,
    (board, aim, gui): (BoardState, Res<Aim>, Res<Gui>),
    mut round: ResMut<Round>,
    (mut controls, mut go, mut sounds): (MessageWriter<Control>, MessageWriter<Go>, MessageWriter<Sound>),
    mut commands: Commands,
) {
    // Each acts on the board as it is now, so a second in the same drawn frame would act on one that has gone.
    let Some((request, game)) = requests.read().next().zip(board.game()) else { return };
    match request {
        PlayCommand::Fire => {
            let is_awaited = board.pending.actions.iter().any(|action| matches!(action, Action::Shoot(_)));
            if round.is_between_shots(game) && !round.is_watching && !is_awaited {
                let before = Rollout::of(&board.physics, &board.play);
                round.clears_at = rules::clearing_time(&before, aim.degrees);
                round.undo.push(before);
                controls.write(Control::Act(Action::Shoot(aim.degrees)));
                sounds.write(Sound::Fire);
            }
        }
        PlayCommand::Retry => {
            round.is_practice &= round.is_endless();
            round.go_back(game);
            round.undo.clear();
            let scene = round.unsolved();
            replace_board(&mut commands, |world| board::load(world, scene));
        }
        PlayCommand::Undo => {
            if let Some(before) = round.undo.pop() {
                round.go_back(game);
                replace_board(&mut commands, |world| board::resume(world, before));
            }
        }
        PlayCommand::Watch => {
            round.go_back(game);
            round.undo.clear();
            round.is_watching = true;
            let scene = round.scene.clone();
            replace_board(&mut commands, |world| board::load(world, scene));
        }
        PlayCommand::ToggleTuning => round.is_tuning_open ^= true,
        PlayCommand::ToggleInspector => {
            round.ended_for = 0.0;
            controls.write(Control::TogglePause);
        }
        PlayCommand::Back if board.clock.is_paused => _ = controls.write(Control::Pause(false)),
        PlayCommand::Back => round.is_menu_open = true,
        PlayCommand::Resume => round.is_menu_open = false,
        PlayCommand::Settings => commands.init_resource::<SettingsCard>(),
        PlayCommand::NextBoard => {
            if let Some(next) = round.next_in_run(game) {
                replace_board(&mut commands, |world| next.begin(world));
            }
        }
        PlayCommand::NextLevel | PlayCommand::SameSeed | PlayCommand::Leave => {
            _ = go.write(destination(*request, round.mode))
        }
    }
    gui.drop_focus();
}

/// A slider's last move was meant for the old board, and must not change the new one unnoticed.
fn replace_board(commands: &mut Commands, load: impl FnOnce(&mut World) + Send + 'static) {
    commands.queue(|world: &mut World| {
        world.resource_mut::<Messages<Control>>().clear();
        load(world);
    });
}

fn destination(request: PlayCommand, mode: Mode) -> Go {
    match (request, mode) {
        (PlayCommand::NextLevel, Mode::Campaign(number)) => Go::Play(Challenge::Level(number + 1)),
        (PlayCommand::SameSeed, Mode::Endless(run)) => Go::Play(Challenge::Endless { seed: run.seed }),
        (_, Mode::Campaign(_)) => Go::To(Screen::Levels),
        (_, Mode::Custom(from)) => Go::To(from),
        (_, Mode::Endless(_)) => Go::To(Screen::Endless),
    }
}
