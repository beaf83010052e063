//! What a player can ask for, by a key, a button or a card.

use super::aim::Aim;
use super::hint::AskedForHint;
use super::replay;
use super::round::{Mode, Round, is_live};
use super::tuning::Tuning;
use crate::app::board::{self, BoardState, Clock, Control};
use crate::app::effects::{Sound, Sounds};
use crate::app::export::Export;
use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{bind, keep_keyboard, key};
use crate::app::navigation::{Challenge, Go, Screen};
use crate::app::notices::Notices;
use crate::app::panels;
use crate::app::screens::settings::SettingsCard;
use crate::rules::run::Run;
use crate::rules::{Game, Rollout};
use crate::scene::Action;
use bevy::prelude::*;
use bevy_egui::egui::Key;

#[derive(Message, Clone, Copy, PartialEq)]
pub enum PlayCommand {
    Fire,
    Retry,
    /// A retry with the level's own values.
    Restore,
    Undo,
    Watch,
    Replay,
    SaveGif,
    ToggleTuning,
    ToggleInspector,
    /// Leaves the inspector, or else opens the menu.
    Back,
    Resume,
    Settings,
    Hint,
    /// The next level or round.
    Next,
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
        bind([(key(Key::Space), Fire), (key(Key::Enter), Fire), (key(Key::H), Hint)]).run_if(is_live),
        panels::timeline_keys().run_if(|clock: Res<Clock>| clock.is_paused),
        keep_keyboard
            .in_set(InterfaceSystems::Keys)
            .run_if(is_live.and_then(|round: Res<Round>| !round.is_tuning_open)),
        (note_practice, obey).chain().in_set(InterfaceSystems::Obey).after(super::aim::obey),
    );
    app.add_systems(Interface, systems.run_if(in_state(Screen::Play)));
}

/// Changing the physics or its pace is practice. A run has no way to.
fn note_practice(mut controls: MessageReader<Control>, board: BoardState, mut round: ResMut<Round>) {
    let Round { tuning, scene, is_practice, .. } = &mut *round;
    for control in controls.read() {
        *is_practice |= tuning.note(control, scene);
    }
    let Some(game) = board.game().filter(|_| !board.is_travelling()) else { return };
    let awaited = board.pending.actions.iter().filter(|action| matches!(action, Action::Shoot(_))).count();
    if !board.clock.is_paused && !round.is_replaying {
        round.undo.truncate(game.shots as usize + awaited);
    }
}

fn obey(
    mut requests: MessageReader<PlayCommand>,
    (board, aim, gui): (BoardState, Res<Aim>, Res<Gui>),
    (mut round, mut saved, mut notices): (ResMut<Round>, ResMut<ProgressFile>, ResMut<Notices>),
    (mut controls, mut go, mut sounds): (MessageWriter<Control>, MessageWriter<Go>, Sounds),
    mut commands: Commands,
) {
    // Each acts on the board as it is now, so a second in the same drawn frame would act on one that has gone.
    let Some((&request, game)) = requests.read().next().zip(board.game()) else { return };
    match request {
        PlayCommand::Retry | PlayCommand::Undo | PlayCommand::ToggleTuning | PlayCommand::Hint
            if round.run().is_some() =>
        {
            notices.tell("In a run every shot counts: there is no retry, undo, tuning or hint.");
        }
        PlayCommand::Fire if round.ending.is_some() => round.skips_finish = true,
        PlayCommand::Fire => {
            let is_awaited = board.pending.actions.iter().any(|action| matches!(action, Action::Shoot(_)));
            if !round.is_between_shots(game) || round.is_watching || is_awaited {
                return;
            }
            round.undo.push(Rollout::of(&board.physics, &board.play));
            controls.write(Control::Act(Action::Shoot(aim.degrees())));
            sounds.play(Sound::Fire);
            if let Mode::Run(run) = &mut round.mode {
                run.shots.push(aim.degrees());
                saved.progress.run = Some(run.clone());
                saved.save_or_warn(&mut notices);
            }
        }
        PlayCommand::Retry | PlayCommand::Restore => {
            if request == PlayCommand::Restore {
                round.tuning = Tuning::default();
            }
            round.is_practice = !round.tuning.is_empty();
            round.go_back();
            round.undo.clear();
            let scene = round.unsolved();
            replace_board(&mut commands, round.tuning.controls(), |world| board::load(world, scene));
        }
        PlayCommand::Undo => {
            if let Some(before) = round.undo.pop() {
                round.go_back();
                replace_board(&mut commands, round.tuning.controls(), |world| board::resume(world, before));
            }
        }
        PlayCommand::Watch => {
            round.go_back();
            round.undo.clear();
            round.is_watching = true;
            let scene = round.scene.clone();
            replace_board(&mut commands, Vec::new(), |world| board::load(world, scene));
        }
        PlayCommand::Replay => commands.queue(replay::begin),
        PlayCommand::SaveGif => {
            commands.queue(replay::begin);
            commands.write_message(Export::Live(round.scene.title.clone()));
        }
        PlayCommand::ToggleTuning => round.is_tuning_open ^= true,
        PlayCommand::ToggleInspector => {
            round.is_finished = false;
            controls.write(Control::TogglePause);
        }
        PlayCommand::Back if board.clock.is_paused => _ = controls.write(Control::Pause(false)),
        PlayCommand::Back => round.is_menu_open = true,
        PlayCommand::Resume => round.is_menu_open = false,
        PlayCommand::Hint => {
            round.is_menu_open = false;
            commands.trigger(AskedForHint);
        }
        PlayCommand::Settings => commands.init_resource::<SettingsCard>(),
        PlayCommand::Next | PlayCommand::SameSeed | PlayCommand::Leave => {
            _ = go.write(destination(request, &round, game))
        }
    }
    gui.drop_focus();
}

/// What was on its way to the old board is dropped, and the new one gets this tuning.
fn replace_board(commands: &mut Commands, tuning: Vec<Control>, load: impl FnOnce(&mut World) + Send + 'static) {
    commands.queue(|world: &mut World| {
        world.resource_mut::<Messages<Control>>().clear();
        load(world);
        world.write_message_batch(tuning);
    });
}

fn destination(request: PlayCommand, round: &Round, game: &Game) -> Go {
    match (request, &round.mode) {
        (PlayCommand::Next, Mode::Campaign(_)) if round.leads_to_ending() => Go::To(Screen::Ending),
        (PlayCommand::Next, _) if let Some(number) = round.next_level() => Go::Play(Challenge::Level(number)),
        (PlayCommand::Next, Mode::Run(run)) => Go::Play(Challenge::Run(run.advance(game))),
        (PlayCommand::SameSeed, Mode::Run(run)) => Go::Play(Challenge::Run(Run::new(run.seed, run.stake))),
        (_, Mode::Campaign(_)) => Go::To(Screen::Levels),
        (_, Mode::Custom(from)) => Go::To(*from),
        (_, Mode::Run(_)) => Go::To(Screen::Run),
    }
}
