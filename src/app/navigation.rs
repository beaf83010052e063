//! The screens, and going from one to another.

use super::gui::{Gui, Interface, InterfaceSystems};
use crate::rules::run::Run;
use crate::scene::Scene;
use bevy::prelude::*;
use std::sync::Arc;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Title,
    Levels,
    /// The run's menu.
    Run,
    /// Between two rounds of a run.
    Table,
    Play,
    Ending,
    Sandbox,
    Editor,
    Lesson,
}

#[derive(Message, Clone)]
pub enum Go {
    To(Screen),
    Play(Challenge),
}

/// What [`Screen::Play`] or [`Screen::Table`] begins with.
#[derive(Resource, Clone)]
pub enum Challenge {
    Level(usize),
    /// The open scene, and the screen that it was played from.
    Custom(Arc<Scene>, Screen),
    Run(Run),
}

/// The aim, in degrees, that was last tried while a piece was placed. The round begins with it.
#[derive(Resource)]
pub struct TriedAim(pub f64);

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>().add_message::<Go>();
    app.add_systems(Interface, go.after(InterfaceSystems::Obey));
}

/// A run condition: whether the open scene is on screen.
pub fn shows_document(screen: Res<State<Screen>>) -> bool {
    matches!(screen.get(), Screen::Sandbox | Screen::Editor)
}

fn go(
    mut requests: MessageReader<Go>,
    mut next: ResMut<NextState<Screen>>,
    mut gui: ResMut<Gui>,
    mut commands: Commands,
) {
    let Some(request) = requests.read().last() else { return };
    match request {
        Go::To(screen) => next.set(*screen),
        Go::Play(challenge) => {
            commands.insert_resource(challenge.clone());
            let is_placing = matches!(challenge, Challenge::Run(run) if run.is_placing);
            next.set(if is_placing { Screen::Table } else { Screen::Play });
        }
    }
    gui.drop_focus();
    gui.stir();
}
