//! The script of a running scene: its file's cues and its user's actions, taken as they come due.

use crate::physics::BallId;

use super::checkpoints::Checkpoints;
use crate::rules::{Play, RulesSystems};
use crate::scene::{Action, Scene};
use crate::{AfterSweep, Physics, between_frames, import_now};
use bevy::prelude::*;

/// An action at a frame.
#[derive(Clone)]
pub(crate) struct Scripted {
    pub frame: u64,
    pub action: Action,
    /// Whether it came from [`act`] and not from the file.
    pub is_live: bool,
    #[cfg_attr(not(feature = "game"), expect(dead_code, reason = "only the sandbox reads it"))]
    pub before: Before,
    /// How much of a wall's move was made before the wall stalled, from 0 to 1.
    #[cfg_attr(not(feature = "game"), expect(dead_code, reason = "only the sandbox reads it"))]
    pub share_done: f64,
}

/// How the balls stood when a live action was taken.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Before {
    pub next_id: BallId,
    pub ball_count: usize,
}

impl Before {
    pub fn of(physics: &Physics) -> Self {
        Self { next_id: physics.next_ball_id(), ball_count: physics.ball_count() }
    }
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Script {
    /// In frame order.
    pub entries: Vec<Scripted>,
    /// How many of them have been taken.
    pub cursor: usize,
    pub checkpoints: Checkpoints,
}

impl Script {
    pub fn of(scene: &Scene) -> Self {
        let mut entries = Vec::new();
        for cue in &scene.cues {
            let scripted = |action| Scripted {
                frame: cue.frame,
                action,
                is_live: false,
                before: Before::default(),
                share_done: 1.0,
            };
            entries.extend(cue.actions().map(scripted));
        }
        entries.sort_by_key(|entry| entry.frame);
        Self { entries, ..default() }
    }

    pub fn done(&self) -> &[Scripted] {
        &self.entries[..self.cursor]
    }

    /// Whether an action has been taken since this many frames had run.
    pub fn has_acted_after(&self, frame: u64) -> bool {
        self.done().last().is_some_and(|last| last.frame == frame)
    }

    /// The action at `cursor`, if it is due once this many frames have run.
    fn due_at(&self, cursor: usize, frame: u64) -> Option<&Action> {
        self.entries.get(cursor).filter(|next| next.frame <= frame).map(|next| &next.action)
    }
}

/// A copy of a scene without entities, and how far through a script it has got.
#[cfg(feature = "game")]
#[derive(Clone)]
pub(crate) struct Replay {
    pub rollout: crate::rules::Rollout,
    pub cursor: usize,
}

#[cfg(feature = "game")]
impl Replay {
    /// Takes those of the actions that are due which it `wants`.
    pub fn take_cues(&mut self, script: &Script, wants: impl Fn(&Action) -> bool) {
        while let Some(action) = script.due_at(self.cursor, self.rollout.play.frame) {
            self.cursor += 1;
            if wants(action) {
                self.rollout.act(action);
            }
        }
    }
}

/// It needs the rules' plugin.
pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Script>();
    app.add_systems(FixedUpdate, catch_up.before(RulesSystems));
    app.add_systems(AfterSweep, note_checkpoint.after(RulesSystems).run_if(between_frames));
}

pub(crate) fn note_checkpoint(mut script: ResMut<Script>, physics: Res<Physics>, play: Res<Play>) {
    script.checkpoints.note(play.frame, &physics);
}

/// Takes the actions that are due before the next frame.
pub(crate) fn catch_up(world: &mut World) {
    let frame = world.resource::<Play>().frame;
    let next = |script: &Script| script.due_at(script.cursor, frame).cloned();
    while let Some(action) = next(world.resource()) {
        world.resource_mut::<Script>().cursor += 1;
        world.resource_scope(|world, mut play: Mut<Play>| play.act(&action, world));
        // A paddle's action comes every frame, and edits nothing until that frame runs.
        if !matches!(action, Action::Paddle(_)) {
            import_now(world);
        }
    }
}

/// Takes an action between frames and adds it to the script, so that a replay takes it too. After a
/// rewind, it replaces whatever was done from here on before.
pub(crate) fn act(world: &mut World, action: Action) {
    let frame = world.resource::<Play>().frame;
    let Script { entries, cursor, .. } = world.resource_mut::<Script>().into_inner();
    let future = entries.split_off(*cursor);
    entries.extend(future.into_iter().filter(|entry| !entry.is_live));
    catch_up(world);
    let before = Before::of(world.resource());
    let Script { entries, cursor, .. } = world.resource_mut::<Script>().into_inner();
    entries.insert(*cursor, Scripted { frame, action, is_live: true, before, share_done: 1.0 });
    catch_up(world);
}
