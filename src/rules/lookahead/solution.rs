//! A list of shots that wins a level, and how much error each forgives.

use super::explorer::fly;
use super::players::Choice;
use crate::rules::game::AIM;
use crate::rules::play::Rollout;
use crate::scene::{Action, Cue, Expect, Level, Scene};
use std::sync::Arc;

/// Degrees across which each shot must keep its breaks.
pub const LEAST_WINDOW: f64 = 1.0;
/// The aims to a degree with which a window is measured, and the most of them to either side.
const FINE_STEPS: f64 = 20.0;
const MOST_STEPS: u32 = 200;
/// The least share of its carried speed that a shot must keep, to count as the same shot.
const LIKE_SPEED: f64 = 0.75;
/// Seconds that a replay waits before each shot, so that it can be followed.
const PAUSE: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct StoredShot {
    pub frame: u64,
    pub degrees: f64,
    /// The width of the range of aims around it that do as well, and the least of them.
    pub window: f64,
    #[serde(skip)]
    pub least: f64,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Solution {
    pub shots: Vec<StoredShot>,
    /// The frame by which the level is won.
    pub won_at: u64,
}

pub fn keeps_speed(speed: u32, wanted: u32) -> bool {
    f64::from(speed) >= LIKE_SPEED * f64::from(wanted)
}

impl Solution {
    /// The shots that a level's file holds, if they win it.
    pub fn stored(scene: &Arc<Scene>) -> Option<Self> {
        let mut rollout = Rollout::new(scene.clone());
        let mut shots = Vec::new();
        for (frame, degrees) in scene.cues.iter().filter_map(|cue| Some((cue.frame, cue.shoot?))) {
            rollout.run_to(frame);
            shots.push(take_shot(&mut rollout, degrees));
        }
        Self::if_won(&rollout, shots)
    }

    /// Plays these shots on from `rollout`, each at its moment of a cycle of this many frames.
    pub fn play(mut rollout: Rollout, cycle: usize, choices: &[Choice]) -> Option<Self> {
        let mut shots = Vec::new();
        for choice in choices {
            let earliest = rollout.play.frame + (PAUSE * rollout.play.scene.world.frame_rate) as u64;
            while rollout.play.frame < earliest || rollout.play.frame as usize % cycle != choice.frame % cycle {
                rollout.step();
            }
            shots.push(take_shot(&mut rollout, choice.degrees));
        }
        Self::if_won(&rollout, shots)
    }

    fn if_won(rollout: &Rollout, shots: Vec<StoredShot>) -> Option<Self> {
        let is_won = rollout.play.game.as_ref()?.standing == 0 && !shots.is_empty();
        is_won.then_some(Self { shots, won_at: rollout.play.frame })
    }

    pub fn choices(&self) -> Vec<Choice> {
        self.shots.iter().map(|shot| Choice { frame: shot.frame as usize, degrees: shot.degrees }).collect()
    }

    /// The narrowest of its shots' windows.
    pub fn window(&self) -> f64 {
        self.shots.iter().map(|shot| shot.window).fold(f64::INFINITY, f64::min)
    }

    /// Makes this the level's stored solution, with a par of one shot more.
    pub fn store_in(&self, scene: &mut Scene) {
        scene.cues.retain(|cue| cue.shoot.is_none());
        scene.cues.extend(self.shots.iter().map(|shot| Cue::new(shot.frame, Action::Shoot(shot.degrees))));
        scene.expects.retain(|expect| expect.targets_left.is_none());
        scene.expects.push(Expect { frame: self.won_at, targets_left: Some(0), ..Expect::default() });
        scene.level = scene.level.take().map(|level| Level { par: self.shots.len() as u32 + 1, ..level });
    }
}

/// Fires, and finds the aims that would have broken the same goals and left about as much speed.
fn take_shot(rollout: &mut Rollout, degrees: f64) -> StoredShot {
    let before = rollout.clone();
    let outcome = fly(rollout, degrees);
    let is_last = rollout.play.game.as_ref().is_some_and(|game| game.standing == 0);
    let does_as_well = |aim: f64| {
        let other = fly(&mut before.clone(), aim);
        let keeps_goals = other.broke & outcome.broke == outcome.broke;
        AIM.contains(&aim) && keeps_goals && (is_last || keeps_speed(other.after.speed, outcome.after.speed))
    };
    let [below, above] = [-1.0, 1.0].map(|side| {
        (1..=MOST_STEPS).take_while(|&step| does_as_well(degrees + side * f64::from(step) / FINE_STEPS)).count() as f64
    });
    let window = (below + above) / FINE_STEPS;
    StoredShot { frame: before.play.frame, degrees, window, least: degrees - below / FINE_STEPS }
}
