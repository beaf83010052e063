//! A list of shots that wins a level, and how much error each forgives.

use super::explorer::cycle;
use super::players::{Choice, TIMING_ERROR};
use crate::rules::game::nearest_aim;
use crate::rules::play::Rollout;
use crate::scene::{Action, Cue, Expect, Level, Scene};
use std::sync::Arc;

/// The degrees between the launcher's aims, and the most of those to either side that a window is measured over.
const STEP: f64 = 0.1;
const MOST_STEPS: u32 = 60;
/// Seconds that a replay waits before each shot, so that it can be followed.
const PAUSE: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct StoredShot {
    pub frame: u64,
    pub degrees: f64,
    /// The width of the range of aims around it after which the other shots still win, and the least of them.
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

/// The shots in a level's file.
pub fn stored_choices(scene: &Scene) -> Vec<Choice> {
    let choice = |cue: &Cue| Some(Choice { frame: cue.frame as usize, degrees: nearest_aim(cue.shoot?) });
    scene.cues.iter().filter_map(choice).collect()
}

impl Solution {
    /// The shots that a level's file holds, if they win it.
    pub fn stored(scene: &Arc<Scene>) -> Option<Self> {
        Self::play(Rollout::new(scene.clone()), cycle(scene), &stored_choices(scene))
    }

    /// Plays these shots on from `rollout`, each at its moment of a cycle of this many frames.
    pub fn play(mut rollout: Rollout, cycle: usize, choices: &[Choice]) -> Option<Self> {
        if choices.is_empty() || !wins(rollout.clone(), cycle, choices) {
            return None;
        }
        let mut shots = Vec::new();
        for (place, choice) in choices.iter().enumerate() {
            let frame = next_moment(&rollout, cycle, choice);
            let [least, most] = window(&rollout, frame, cycle, &choices[place..]);
            let window = ((most - least) / STEP).round() / STEP.recip();
            shots.push(StoredShot { frame, degrees: choice.degrees, window, least });
            rollout.run_to(frame);
            rollout.fly(choice.degrees);
        }
        Some(Self { shots, won_at: rollout.play.frame })
    }

    pub fn choices(&self) -> Vec<Choice> {
        self.shots.iter().map(|shot| Choice { frame: shot.frame as usize, degrees: shot.degrees }).collect()
    }

    /// The narrowest of its shots' windows.
    pub fn window(&self) -> f64 {
        self.shots.iter().map(|shot| shot.window).fold(f64::INFINITY, f64::min)
    }

    /// The share of a level's bricks that it breaks, if the level has any.
    pub fn share_broken(&self, scene: &Arc<Scene>) -> Option<f64> {
        let mut rollout = Rollout::new(scene.clone());
        for shot in &self.shots {
            rollout.run_to(shot.frame);
            rollout.fly(shot.degrees);
        }
        let (left, all) = (rollout.play.game?.bricks_left().count(), scene.bricks().count());
        (all > 0).then(|| 1.0 - left as f64 / all as f64)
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

/// The first frame, after a pause, at which the moving walls stand as this shot needs them.
fn next_moment(rollout: &Rollout, cycle: usize, choice: &Choice) -> u64 {
    let earliest = rollout.play.frame as usize + (PAUSE * rollout.play.scene.world.frame_rate) as usize;
    (earliest + (choice.frame % cycle + cycle - earliest % cycle) % cycle) as u64
}

fn wins(mut rollout: Rollout, cycle: usize, choices: &[Choice]) -> bool {
    for choice in choices {
        rollout.run_to(next_moment(&rollout, cycle, choice));
        rollout.fly(choice.degrees);
    }
    rollout.play.game.is_some_and(|game| game.standing == 0)
}

/// The least and the greatest aim for the first of these shots, between which every aim leaves the others a win.
/// Among moving walls that must also hold if it is fired a little before or after `frame`.
fn window(now: &Rollout, frame: u64, cycle: usize, choices: &[Choice]) -> [f64; 2] {
    let slack = if cycle > 1 { (TIMING_ERROR * now.play.scene.world.frame_rate).round() as u64 } else { 0 };
    let mut ahead = now.clone();
    let mut starts = Vec::new();
    for frame in frame - slack..=frame + slack {
        ahead.run_to(frame);
        starts.push(ahead.clone());
    }
    let still_wins = |&aim: &f64| {
        starts.iter().cloned().all(|mut start| {
            start.fly(aim);
            wins(start, cycle, &choices[1..])
        })
    };
    let degrees = choices[0].degrees;
    let edge = |side: f64| {
        let aims = (0..=MOST_STEPS).map(|step| nearest_aim(degrees + side * STEP * f64::from(step)));
        aims.take_while(still_wins).last().unwrap_or(degrees)
    };
    [edge(-1.0), edge(1.0)]
}
