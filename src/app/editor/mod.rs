//! The editor: the open scene at frame 0, with tools to change it.

mod brush;
mod commands;
mod edit;
mod fields;
mod figure;
mod gesture;
mod item;
mod machine_fields;
mod panel;
mod properties;

mod state;
mod tools;
mod turn;

pub use edit::Edit;
pub use item::Item;
pub use turn::Reorientation;

use super::files::{Document, Opened};
use super::gui::{Interface, InterfaceSystems};
use super::navigation::Screen;
use super::view::Layer;
use bevy::prelude::*;
use state::Editor;

pub fn plugin(app: &mut App) {
    app.init_resource::<Editor>().add_message::<commands::EditorCommand>();
    // Playing the level leaves the editor as it was. The sandbox, or another document, may renumber its items.
    app.add_systems(OnEnter(Screen::Sandbox), |mut editor: ResMut<Editor>| editor.let_go());
    app.add_observer(|_: On<Opened>, document: Res<Document>, mut editor: ResMut<Editor>| {
        editor.let_go();
        editor.shows_game_tools = document.scene().level.is_some();
    });
    let interface = (
        commands::keys(),
        panel::show.in_set(InterfaceSystems::Panels),
        gesture::follow.in_set(InterfaceSystems::Pointer),
        (commands::take_solution, commands::obey).chain().in_set(InterfaceSystems::Obey),
    );
    app.add_systems(Interface, interface.run_if(in_state(Screen::Editor)));
    app.add_systems(Update, gesture::draw.in_set(Layer::Screen).run_if(in_state(Screen::Editor)));
}
