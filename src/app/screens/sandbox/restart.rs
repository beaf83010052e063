//! Starting the scene again: with the user's changes, or without some of them. Whatever is dropped can be got back.

use super::session::Sandbox;
use crate::app::board::{self, Clock, Control, Failures, Twins};
use crate::app::files::Document;
use crate::app::gui::Gui;
use crate::app::input::ctrl;
use crate::app::notices::Notices;
use crate::physics::Method;
use crate::scene::{Action, Scene};
use bevy::prelude::*;
use bevy_egui::egui::Key;
use std::sync::Arc;

/// Starts the document's work, at the pace at which the board was going.
pub struct Restart {
    pub is_compared: bool,
}

impl Command for Restart {
    type Out = ();

    fn apply(self, world: &mut World) {
        let Clock { is_paused, time_scale, .. } = *world.resource();
        let document = world.resource::<Document>();
        let (scene, is_tuned) = (document.work().clone(), document.is_tuned());
        let is_naive = scene.world.method.is_naive();
        let mut sandbox = world.resource_mut::<Sandbox>();
        sandbox.handled_at_start = sandbox.handled.clone();
        // A copy, so that the run is seen to be a new one.
        board::load(world, Arc::new(Scene::clone(&scene)));
        world.resource_mut::<Failures>().is_excused = is_tuned;
        let mut clock = world.resource_mut::<Clock>();
        clock.is_paused = is_paused;
        clock.time_scale = time_scale;
        if self.is_compared {
            board::compare(world);
            world.write_message_batch(is_naive.then_some(Control::Act(Action::Method(Method::Sweep))));
        }
    }
}

pub fn reset_sliders(world: &mut World) {
    let handled = world.resource::<Sandbox>().handled.clone();
    retune(world, handled, "The sliders are reset.");
}

pub fn revert(world: &mut World) {
    let scene = world.resource::<Document>().scene().clone();
    retune(world, scene, "The scene is as it was last saved or edited.");
}

pub fn undo(world: &mut World) {
    world.resource_mut::<Document>().undo();
    start_afresh(world);
    tell(world, "Undone.", Key::Y, "redoes it");
}

pub fn redo(world: &mut World) {
    world.resource_mut::<Document>().redo();
    start_afresh(world);
    tell(world, "Redone.", Key::Z, "undoes it");
}

fn retune(world: &mut World, scene: Arc<Scene>, news: &str) {
    world.resource_mut::<Clock>().time_scale = 1.0;
    if scene != *world.resource::<Document>().work() {
        world.resource_mut::<Document>().retune(scene);
        tell(world, news, Key::Z, "brings your changes back");
    }
    start_afresh(world);
}

/// The sliders' values are now the scene's own.
fn start_afresh(world: &mut World) {
    world.resource_mut::<Sandbox>().handled = world.resource::<Document>().work().clone();
    let is_compared = !world.resource::<Twins>().is_empty();
    Restart { is_compared }.apply(world);
}

fn tell(world: &mut World, news: &str, key: Key, effect: &str) {
    let shortcut = world.resource::<Gui>().context.format_shortcut(&ctrl(key));
    world.resource_mut::<Notices>().tell(format!("{news} {shortcut} {effect}."));
}
