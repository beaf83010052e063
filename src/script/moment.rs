//! What is true of a running scene now, in the terms of an `[[expect]]` table.

use super::checkpoints::hash_of;
use super::cues::Script;
use crate::physics::BallId;
use crate::physics::{self, Ball, Wall};
use crate::rules::{Bodies, Play};
use crate::scene::{Count, Cue, Expect, Scene, VERSION, Xy};
use bevy::math::DVec2;
use bevy::prelude::World;

/// Balls whose state a recording spells out, for a reader and for the screen. A hash covers all.
const SPELLED_OUT: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub state: &'a physics::World,
    pub play: &'a Play,
}

/// How a wall has moved from its place in the file, and how it truly moves now. Angles are in degrees.
#[derive(Clone, Copy)]
pub(crate) struct WallMotion {
    pub shift: DVec2,
    pub angle: f64,
    pub velocity: DVec2,
    pub spin: f64,
}

impl<'a> Moment<'a> {
    pub fn of(world: &'a World) -> Self {
        Self { state: world.state(), play: world.resource() }
    }

    pub fn state_hash(self) -> String {
        hexadecimal(hash_of(self.state))
    }

    /// The ball that `expect` is about, if there is such a ball.
    pub(super) fn ball(self, expect: &Expect) -> Option<Ball> {
        let number = expect.ball.unwrap_or(0);
        let id = if self.play.scene.expects_by_id() { BallId(number) } else { *self.state.ball_ids().get(number)? };
        self.state.get_ball(id)
    }

    /// How the wall with this number has moved, unless it has been removed.
    pub fn wall_motion(self, number: usize) -> Option<WallMotion> {
        let (form, barrier) = self.play.scene.barriers().nth(number)?;
        self.motion_since(number, &barrier.wall(form))
    }

    /// How each wall has moved, for the walls that have joints, that the scene drives or that a cue has moved.
    #[cfg(feature = "cli")]
    pub fn movable_walls(self) -> impl Iterator<Item = (usize, WallMotion)> {
        let have_moved: Vec<usize> = self.state.mobile_walls().map(|(id, _)| id.0).collect();
        self.play.scene.barriers().enumerate().filter_map(move |(number, (form, barrier))| {
            let is_driven =
                barrier.spin != 0.0 || barrier.velocity != Xy::default() || barrier.role == crate::scene::Role::Paddle;
            if !is_driven && !barrier.is_jointed() && have_moved.binary_search(&number).is_err() {
                return None;
            }
            Some((number, self.motion_since(number, &barrier.wall(form))?))
        })
    }

    fn motion_since(self, number: usize, at_first: &Wall) -> Option<WallMotion> {
        let wall = self.state.wall_before(number, 0.0)?;
        let turned = wall.total_angle() - at_first.total_angle();
        // A hand that turns a chain makes its middle the pivot.
        let pivot = if wall.shape == at_first.shape { at_first.position } else { at_first.middle() };
        Some(WallMotion {
            shift: wall.position - pivot,
            angle: turned.to_degrees(),
            velocity: wall.velocity,
            spin: wall.spin.to_degrees(),
        })
    }

    /// `expect`, with each exact value that it gives replaced by what is true now.
    pub(super) fn observe(self, expect: &Expect) -> Expect {
        let Self { state, play } = self;
        let ball = self.ball(expect).filter(|_| expect.wall.is_none());
        let wall = expect.wall.and_then(|number| self.wall_motion(number));
        let velocity = wall.map(|wall| wall.velocity).or(ball.map(|ball| ball.velocity));
        let spin = wall.map(|wall| wall.spin).or(ball.map(|ball| ball.spin.to_degrees()));
        Expect {
            shift: expect.shift.map(|old| wall.map_or(old, |wall| Xy(wall.shift))),
            angle: expect.angle.map(|old| wall.map_or(old, |wall| wall.angle)),
            position: expect.position.map(|old| ball.map_or(old, |ball| Xy(ball.position))),
            velocity: expect.velocity.map(|old| velocity.map_or(old, Xy)),
            spin: expect.spin.map(|old| spin.unwrap_or(old)),
            momentum: expect.momentum.map(|_| Xy(state.momentum())),
            ball_count: expect.ball_count.map(|old| observed(old, state.ball_count())),
            escaped: expect.escaped.map(|_| play.escaped(state)),
            sensed: expect.sensed.map(|old| observed(old, play.sensed)),
            targets_left: expect.targets_left.and(play.game.as_ref()).map(|game| game.targets_left()),
            state: expect.state.as_ref().map(|_| self.state_hash()),
            ..expect.clone()
        }
    }

    /// Expectations come before their frame's actions, so a frame must have ended since the last of those.
    pub fn can_record(self, script: &Script) -> bool {
        !script.has_acted_after(self.play.frame) && !self.state.is_mid_frame()
    }

    /// The scene, with everything done to it as its cues, and as its expectations what is true now, and then
    /// the hashes on the way.
    pub fn recording(self, script: &Script) -> Scene {
        let blank = Expect { frame: self.play.frame, recorded: true, ..Expect::default() };
        let whole = Expect {
            ball_count: Some(0.into()),
            escaped: self.play.arena.and(Some(0)),
            targets_left: Some(0),
            state: Some(String::new()),
            ..blank.clone()
        };
        // The first balls, and the latest, which a user has most likely just slung.
        let ids = self.state.ball_ids();
        let spelled_out =
            (0..ids.len()).filter(|&index| index < SPELLED_OUT / 2 || index + SPELLED_OUT / 2 >= ids.len());
        let balls = spelled_out.map(|index| {
            let Ball { position, velocity, .. } = self.state.ball(ids[index]);
            let (position, velocity) = (Some(Xy(position)), Some(Xy(velocity)));
            Expect { ball: Some(ids[index].0), position, velocity, tolerance: Some(0.0), ..blank.clone() }
        });
        let now = std::iter::once(self.observe(&whole)).chain(balls);
        let earlier = script.checkpoints.before(self.play.frame).iter();
        let earlier = earlier.map(|&(frame, hash)| Expect { frame, state: Some(hexadecimal(hash)), ..blank.clone() });
        Scene {
            version: Some(VERSION),
            cues: script.done().iter().map(|done| Cue::new(done.frame, done.action.clone())).collect(),
            expects: now.chain(earlier).collect(),
            ..Scene::clone(&self.play.scene)
        }
    }
}

/// A range that still holds is kept.
fn observed(expected: Count, actual: usize) -> Count {
    if expected.contains(actual) { expected } else { actual.into() }
}

fn hexadecimal(hash: u64) -> String {
    format!("{hash:016x}")
}
