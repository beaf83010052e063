//! What the user has set and added in a run, as a scene that starts that way. It is what Save writes.

use super::session::Sandbox;
use crate::app::board::Pending;
use crate::app::editor::Edit;
use crate::app::files::Document;
use crate::app::gui::{Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::physics::Ball;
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
    for action in without_repeats(known_actions) {
        start_with(&mut scene, action);
    }
    document.tune(scene);
}

/// Whether it changes the scene, and is not just a move in it.
fn lasts(action: &Action) -> bool {
    !matches!(action, Action::Paddle(_) | Action::Press(_) | Action::Release(_) | Action::Shoot(_))
}

/// Of each slider's moves between one slung ball and the next, only the last matters.
fn without_repeats(actions: &[Action]) -> Vec<&Action> {
    let mut kept: Vec<&Action> = Vec::new();
    for action in actions {
        let since_ball = kept.iter().rposition(|kept| matches!(kept, Action::Spawn(_))).map_or(0, |place| place + 1);
        if let Some(place) = (since_ball..kept.len()).find(|&place| discriminant(kept[place]) == discriminant(action)) {
            kept.remove(place);
        }
        kept.push(action);
    }
    kept
}

/// It goes into the scene's tables, where the editor can change it. What they cannot say is a cue at frame 0.
fn start_with(scene: &mut Scene, action: &Action) {
    let mut changed = scene.clone();
    let is_in_tables = put_in_tables(&mut changed, action);
    changed.drop_impossible_expects();
    if is_in_tables && changed.check().is_ok() {
        *scene = changed;
        return;
    }
    match opening_cue_like(scene, action) {
        Some(cue) => cue.set(action.clone()),
        None => scene.cues.push(Cue::new(0, action.clone())),
    }
    scene.drop_impossible_expects();
}

fn opening_cue_like<'a>(scene: &'a mut Scene, action: &Action) -> Option<&'a mut Cue> {
    let does_the_like = |cue: &Cue| cue.actions().any(|cued| discriminant(&cued) == discriminant(action));
    let is_slider = !matches!(action, Action::Spawn(_));
    scene.cues.iter_mut().rfind(|cue| is_slider && cue.frame == 0 && does_the_like(cue))
}

/// Returns whether it could.
fn put_in_tables(scene: &mut Scene, action: &Action) -> bool {
    if let Action::BallCount(count) = *action {
        return keep_balls(scene, count);
    }
    // The cue would undo it.
    if opening_cue_like(scene, action).is_some() {
        return false;
    }
    if let Some(settings) = action.applied_to(scene.world.into()) {
        scene.world = settings.into();
        return true;
    }
    let mean = |scene: &Scene, of: fn(Ball) -> f64| scene.all_balls().map(of).sum::<f64>() / scene.ball_count() as f64;
    match *action {
        Action::Spawn(ref ball) => _ = Edit::AddBall((**ball).clone()).apply(scene),
        Action::Radius(radius) if scene.ball_count() == 0 && !scene.sources.is_empty() => {
            let total: f64 = scene.sources.iter().map(|source| source.radius).sum();
            scale_radii(scene, radius * scene.sources.len() as f64 / total);
            return true;
        }
        Action::Radius(radius) => scale_radii(scene, radius / mean(scene, |ball| ball.radius)),
        Action::Speed(speed) => {
            let typical = mean(scene, |ball| ball.velocity.length_squared()).sqrt();
            scale_speeds(scene, speed * scene.world.frame_rate / typical);
        }
        _ => return false,
    }
    scene.ball_count() > 0
}

/// Removes the latest balls. It cannot add any, since only the running scene knows where they fit.
fn keep_balls(scene: &mut Scene, count: usize) -> bool {
    let Some(mut surplus) = scene.ball_count().checked_sub(count) else { return false };
    for crowd in scene.crowds.iter_mut().rev() {
        let removed = surplus.min(crowd.count);
        crowd.count -= removed;
        surplus -= removed;
    }
    scene.balls.truncate(count);
    for cue in scene.cues.iter_mut().filter(|cue| cue.frame == 0) {
        cue.ball_count = None;
    }
    scene.cues.retain(|cue| cue.actions().next().is_some());
    true
}

/// Density and the speed of each rim are kept, as by the slider.
fn scale_radii(scene: &mut Scene, factor: f64) {
    for ball in &mut scene.balls {
        ball.radius *= factor;
        ball.mass = ball.mass.map(|mass| mass * factor * factor);
        ball.spin /= factor;
    }
    for crowd in &mut scene.crowds {
        crowd.radius.0 *= factor;
    }
    for source in &mut scene.sources {
        source.radius *= factor;
    }
}

fn scale_speeds(scene: &mut Scene, factor: f64) {
    for ball in &mut scene.balls {
        ball.velocity.0 *= factor;
    }
    for crowd in &mut scene.crowds {
        crowd.speed *= factor;
    }
}
