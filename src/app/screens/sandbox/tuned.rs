//! What the user has set and added in a run, as a scene that starts that way. It is what Save writes.

use super::session::Sandbox;
use crate::Physics;
use crate::app::board::Pending;
use crate::app::editor::{Edit, Item};
use crate::app::files::Document;
use crate::app::gui::{Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::physics::Ball;
use crate::physics::BallId;
use crate::rules::{BallStats, Play, Room};
use crate::scene::{Action, Cue, Scene, WallMove};
use crate::script::cues::{Before, Script};
use bevy::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::Arc;

pub fn plugin(app: &mut App) {
    app.add_systems(Interface, tune.after(InterfaceSystems::Board).run_if(in_state(Screen::Sandbox)));
}

fn tune(
    (play, script, pending): (Res<Play>, Res<Script>, Res<Pending>),
    physics: Res<Physics>,
    (mut document, mut sandbox): (ResMut<Document>, ResMut<Sandbox>),
    mut known: Local<Known>,
) {
    // Those after a rewind count too, since running on takes them again.
    let live = script
        .entries
        .iter()
        .filter(|entry| entry.is_live)
        .map(|entry| (&entry.action, entry.before, entry.share_done));
    let growing = pending.growth.map(|growth| Action::Radius(growth.wanted));
    let waiting = pending
        .actions
        .iter()
        .chain(&growing)
        .map(|action| (action, Before { next_id: BallId(usize::MAX), ..Before::of(&physics) }, 1.0));
    let changes = gist(live.chain(waiting));
    let is_known = Arc::ptr_eq(&known.start, &play.scene) && known.changes == changes;
    if is_known || !sandbox.has_run {
        return;
    }
    let by_hand = changes.iter().filter(|(action, _)| !action.is_slider());
    let handled = with_changes(&sandbox.handled_at_start, by_hand, &play);
    let tuned = with_changes(&play.scene, changes.iter(), &play);
    sandbox.are_sliders_moved = tuned != handled;
    sandbox.handled = Arc::new(handled);
    document.tune(tuned);
    *known = Known { start: play.scene.clone(), changes };
}

type Change = (Action, Before);

/// The run that the document was last tuned to.
#[derive(Default)]
struct Known {
    start: Arc<Scene>,
    changes: Vec<Change>,
}

/// `start` is the scene that is being played, or the same without what the sliders had done to it.
fn with_changes<'a>(start: &Scene, changes: impl Iterator<Item = &'a Change> + Clone, play: &Play) -> Scene {
    let mut scene = start.clone();
    for (action, before) in changes.clone() {
        if lasts(action, *before, &scene) {
            start_with(&mut scene, action);
        }
    }
    let actions = changes.map(|(action, _)| action);
    for action in actions.clone() {
        if let Action::MoveBall(moved) = action
            && let Some(place) = table_of(moved.ball, start, play).filter(|&place| place < scene.balls.len())
        {
            keep_lengths(&mut scene, place);
            scene.balls[place].position = moved.to;
        }
    }
    remove_deleted(&mut scene, start, play, actions);
    scene
}

/// Writes out the lengths of a ball's links, which would otherwise follow its place.
fn keep_lengths(scene: &mut Scene, ball: usize) {
    for table in scene.links.iter_mut().filter(|table| table.ball == ball || table.to == Some(ball)) {
        table.length = table.link(&scene.balls).map(|link| link.length);
    }
}

/// The place in `start` of the `[[ball]]` with this id. Count may have cut earlier tables from the scene that is
/// played.
fn table_of(id: usize, start: &Scene, play: &Play) -> Option<usize> {
    let played = play.scene.balls.get(id)?;
    (id..start.balls.len()).find(|&place| start.balls[place].position == played.position)
}

/// Thinning out or hurrying a source's balls says nothing of how the scene starts.
fn lasts(action: &Action, before: Before, scene: &Scene) -> bool {
    let starts_empty = scene.ball_count() == 0 && scene.cues.iter().all(|cue| cue.frame > 0 || cue.fit_count.is_none());
    match *action {
        Action::FitCount(count) if !scene.sources.is_empty() => count < scene.ball_count() || count > before.ball_count,
        Action::Speed(_) => !starts_empty,
        // A wall with a joint is only pushed, as a ball is thrown.
        Action::MoveWall(moved) => !scene.numbered_barrier(moved.wall).is_some_and(|(_, barrier)| barrier.is_jointed()),
        Action::MoveBall(_) | Action::RemoveBall(_) | Action::RemoveWall(_) => false,
        _ => true,
    }
}

/// What changes the scene, and is not just a move in it. Of each slider's moves between one slung ball and
/// the next only the last is kept, and the moves of each wall and of each paused ball are made one.
fn gist<'a>(changes: impl Iterator<Item = (&'a Action, Before, f64)>) -> Vec<Change> {
    let mut kept: Vec<Change> = Vec::new();
    let mut moves: BTreeMap<usize, WallMove> = BTreeMap::new();
    for (action, before, share_done) in changes {
        let is_slung = |(kept, _): &Change| matches!(kept, Action::Spawn(_));
        match *action {
            Action::MoveWall(asked) => {
                let next = asked.times(share_done);
                moves.entry(next.wall).and_modify(|all| *all = all.then(next)).or_insert(next);
            }
            Action::MoveBall(moved) => {
                let earlier = kept.iter_mut().find(|(kept, before)| match kept {
                    Action::Spawn(_) => before.next_id.0 == moved.ball,
                    Action::MoveBall(earlier) => earlier.ball == moved.ball,
                    _ => false,
                });
                match earlier {
                    Some((Action::Spawn(slung), _)) => slung.position = moved.to,
                    Some((earlier, _)) => *earlier = action.clone(),
                    None => kept.push((action.clone(), before)),
                }
            }
            Action::RemoveBall(id) if kept.iter().any(|change| is_slung(change) && change.1.next_id.0 == id) => {
                kept.retain(|change| !is_slung(change) || change.1.next_id.0 != id);
            }
            Action::Spawn(_) | Action::RemoveBall(_) | Action::RemoveWall(_) => kept.push((action.clone(), before)),
            _ if action.is_slider() => {
                let since_ball = kept.iter().rposition(is_slung).map_or(0, |place| place + 1);
                let is_replaced = |(kept, _): &mut Change| discriminant(kept) == discriminant(action);
                let earlier = kept.extract_if(since_ball.., is_replaced).next();
                kept.push((action.clone(), earlier.map_or(before, |(_, before)| before)));
            }
            _ => {}
        }
    }
    kept.extend(moves.into_values().map(|all| (Action::MoveWall(all), Before::default())));
    kept
}

/// Last of all, since it renumbers the rest. A crowd is made smaller, and a source's ball was never in the scene.
fn remove_deleted<'a>(scene: &mut Scene, start: &Scene, play: &Play, actions: impl Iterator<Item = &'a Action>) {
    let mut items = BTreeSet::new();
    for action in actions {
        match *action {
            Action::RemoveWall(wall) => items.extend(Item::of_wall(scene, wall)),
            Action::RemoveBall(id) if id < play.scene.balls.len() => {
                items.extend(table_of(id, start, play).map(Item::Ball));
            }
            Action::RemoveBall(id) if id < play.scene.ball_count() => {
                let mut end = play.scene.balls.len();
                let place = play.scene.crowds.iter().position(|crowd| {
                    end += crowd.count;
                    id < end
                });
                if let Some(crowd) = place.and_then(|place| scene.crowds.get_mut(place)) {
                    crowd.count = crowd.count.saturating_sub(1);
                }
                scene.drop_impossible_expects();
            }
            _ => {}
        }
    }
    if !items.is_empty() {
        Edit::Delete(items).apply(scene);
    }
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
    scene.cues.iter_mut().rfind(|cue| action.is_slider() && cue.frame == 0 && does_the_like(cue))
}

/// Returns whether it could.
fn put_in_tables(scene: &mut Scene, action: &Action) -> bool {
    if let Action::FitCount(count) = *action {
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
        Action::Spawn(ref ball) => {
            Edit::AddBall((**ball).clone()).apply(scene);
            return true;
        }
        Action::MoveWall(WallMove { wall, by, turn }) => {
            let Some(Item::Barrier(form, index)) = Item::of_wall(scene, wall) else { return false };
            scene.move_among_balls(form, index, by.0, turn);
            return true;
        }
        // In the tables, a zero would wipe out what the slider is to come back to.
        Action::Radius(0.0) | Action::Speed(0.0) => return false,
        Action::Radius(_) | Action::Speed(_) if is_squeezed(scene) => return false,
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
    scene.ball_count() > 0 && !is_squeezed(scene)
}

/// Whether an opening Count shrinks the tables' balls, and so would undo a size or speed that is put there.
fn is_squeezed(scene: &Scene) -> bool {
    let Some(count) = scene.cues.iter().filter(|cue| cue.frame == 0).find_map(|cue| cue.fit_count) else {
        return false;
    };
    let mut crowd = BallStats::of_balls(scene.all_balls(), scene.world.frame_rate);
    crowd.count = count;
    crowd.radius > Room::of(scene).roomy_radius(crowd)
}

/// Removes the latest balls, as far as they have no links. It cannot add any, since only the running scene knows where
/// they fit.
fn keep_balls(scene: &mut Scene, count: usize) -> bool {
    let tied = scene.links.iter().flat_map(|link| link.to.into_iter().chain([link.ball]));
    let count = tied.map(|ball| ball + 1).fold(count, usize::max);
    let Some(mut surplus) = scene.ball_count().checked_sub(count) else { return false };
    for crowd in scene.crowds.iter_mut().rev() {
        let removed = surplus.min(crowd.count);
        crowd.count -= removed;
        surplus -= removed;
    }
    scene.balls.truncate(count);

    for cue in scene.cues.iter_mut().filter(|cue| cue.frame == 0) {
        cue.ball_count = None;
        cue.fit_count = None;
    }
    scene.cues.retain(|cue| cue.actions().next().is_some());
    true
}

/// The speed of each rim is kept, as by the slider, and so is a mass that was given.
fn scale_radii(scene: &mut Scene, factor: f64) {
    for ball in &mut scene.balls {
        ball.radius *= factor;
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
