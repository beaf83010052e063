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
    let scene = world.resource::<Document>().baseline().clone();
    retune(world, scene, "The scene is as it was last saved or edited.");
}

pub fn undo(world: &mut World) {
    restart_after(world, Document::undo);
    tell(world, "Undone.", Key::Y, "redoes it");
}

pub fn redo(world: &mut World) {
    restart_after(world, Document::redo);
    tell(world, "Redone.", Key::Z, "undoes it");
}

fn retune(world: &mut World, scene: Arc<Scene>, news: &str) {
    world.resource_mut::<Clock>().time_scale = 1.0;
    if scene == *world.resource::<Document>().work() {
        return restart_after(world, |_| {});
    }
    restart_after(world, |document| document.replace(scene));
    tell(world, news, Key::Z, "brings your changes back");
}

/// Takes a step through the document's history, and starts the scene that it leads to.
fn restart_after(world: &mut World, step: impl FnOnce(&mut Document)) {
    let mut document = world.resource_mut::<Document>();
    let left = Arc::downgrade(document.work());
    step(&mut document);
    let work = document.work().clone();
    let Sandbox { handled, once_handled, .. } = world.resource_mut::<Sandbox>().into_inner();
    once_handled.retain(|(scene, _)| scene.strong_count() > 0 && !scene.ptr_eq(&left));
    once_handled.push((left, handled.clone()));
    let known = once_handled.iter().find(|(scene, _)| scene.ptr_eq(&Arc::downgrade(&work)));
    *handled = known.map_or(work, |(_, handled)| handled.clone());
    let is_compared = !world.resource::<Twins>().is_empty();
    Restart { is_compared }.apply(world);
}

fn tell(world: &mut World, news: &str, key: Key, effect: &str) {
    let shortcut = world.resource::<Gui>().context.format_shortcut(&ctrl(key));
    world.resource_mut::<Notices>().tell(format!("{news} {shortcut} {effect}."));
}
