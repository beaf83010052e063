//! What the user has set and added in a run, as a scene that starts that way. It is what Save writes.

use super::session::Sandbox;
use crate::app::board::Pending;
use crate::app::editor::Edit;
use crate::app::files::Document;
use crate::app::gui::{Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::rules::Play;
use crate::scene::{Action, Cue, Scene};
use crate::script::cues::Script;
use bevy::prelude::*;
use std::mem::discriminant;
use std::sync::Arc;

pub fn plugin(app: &mut App) {
    app.add_systems(Interface, tune.after(InterfaceSystems::Board).run_if(in_state(Screen::Sandbox)));
}

fn tune(
    (play, script, pending): (Res<Play>, Res<Script>, Res<Pending>),
    sandbox: Res<Sandbox>,
    mut document: ResMut<Document>,
    mut known: Local<(Arc<Scene>, Vec<Action>)>,
) {
    // Those after a rewind count too, since running on takes them again.
    let live = script.entries.iter().filter(|entry| entry.is_live).map(|entry| &entry.action);
    let growing = pending.growth.map(|growth| Action::Radius(growth.wanted));
    let actions = live.chain(&pending.actions).chain(&growing).filter(|action| lasts(action));
    let (known_scene, known_actions) = &mut *known;
    let is_known = Arc::ptr_eq(known_scene, &play.scene) && actions.clone().eq(&*known_actions);
    if is_known || !sandbox.has_run {
        return;
    }
    *known_scene = play.scene.clone();
    *known_actions = actions.cloned().collect();
    let mut scene = Scene::clone(&play.scene);
    for action in known_actions {
        start_with(&mut scene, action);
    }
    document.tune(scene);
}

/// Whether it changes the scene, and is not just a move in it.
fn lasts(action: &Action) -> bool {
    !matches!(action, Action::Paddle(_) | Action::Shoot(_))
}

/// Settings go to `[world]` and a ball to `[[ball]]`. What acts on every ball is a cue at frame 0, and so
/// is a ball that was added after one, which must not act on it.
fn start_with(scene: &mut Scene, action: &Action) {
    let has_opening_cues = scene.cues.iter().any(|cue| cue.frame == 0);
    match (action.applied_to(scene.world.into()), action) {
        (Some(settings), _) if !is_cued(scene, action) => {
            // A speed is in units a frame.
            for cue in scene.cues.iter_mut().filter(|cue| cue.frame == 0 && cue.frame_rate.is_none()) {
                cue.speed = cue.speed.map(|speed| speed * (scene.world.frame_rate / settings.frame_rate));
            }
            scene.world = settings.into();
        }
        (_, Action::Spawn(ball)) if !has_opening_cues => _ = Edit::AddBall((**ball).clone()).apply(scene),
        _ => add_opening_cue(scene, action),
    }
}

/// Whether a cue at frame 0 does the like, and so would undo a change to `[world]`.
fn is_cued(scene: &Scene, action: &Action) -> bool {
    let mut opening = scene.cues.iter().filter(|cue| cue.frame == 0).flat_map(Cue::actions);
    opening.any(|cued| discriminant(&cued) == discriminant(action))
}

/// It takes the place of one that does only the like, unless a ball has been added since.
fn add_opening_cue(scene: &mut Scene, action: &Action) {
    let opening = scene.cues.iter().enumerate().rev().filter(|(_, cue)| cue.frame == 0);
    let mut since_last_ball = opening.take_while(|(_, cue)| cue.spawn.is_none());
    let does_the_like = |cue: &Cue| cue.actions().map(|cued| discriminant(&cued)).eq([discriminant(action)]);
    if let Some((place, _)) = since_last_ball.find(|(_, cue)| does_the_like(cue)) {
        scene.cues.remove(place);
    }
    scene.cues.push(Cue::new(0, action.clone()));
}
