//! Finding the shortest solution that a person could play.

use super::Rollout;
use super::board::{AIM_STEP, AIMS, Board, aim, fly};
use super::game::{AIM, Goals};
use crate::scene::{Action, Cue, Expect, Level, Scene};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Degrees across which each shot must keep its breaks.
pub const LEAST_WINDOW: f64 = 1.0;
/// Seconds across which a shot among moving walls must keep them.
const TIMING_WINDOW: f64 = 0.1;
/// Degrees between the aims with which a window is measured.
const FINE_STEP: f64 = 0.05;
/// The positions that are followed up after each shot, and the most shots.
const BEAM: usize = 12;
const MOST_SHOTS: usize = 8;
/// Aims to each side beyond which a wider window is no safer.
const SAFE_MARGIN: usize = 8;
/// Seconds that a replay waits before each shot, so that it can be followed.
const PAUSE: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Shot {
    pub frame: u64,
    pub degrees: f64,
    /// The width of the range of aims around it that break all that it does.
    pub window: f64,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Solution {
    pub shots: Vec<Shot>,
    /// The frame by which the level is won.
    pub won_at: u64,
}

#[derive(Clone, Default)]
struct Plan {
    /// Each shot's moment in the cycle and its aim.
    shots: Vec<(usize, f64)>,
    /// Larger for wider windows.
    safety: f64,
}

/// A beam search over what is left standing. `progress` hears of each position surveyed, with the
/// shots taken to reach it; it returns whether to go on.
pub fn solve(scene: &Arc<Scene>, mut progress: impl FnMut(usize) -> bool) -> Option<Solution> {
    let mut board = Board::new(scene.clone()).filter(|board| board.game.standing != 0)?;
    let mut beam = vec![(board.game.standing, Plan::default())];
    for depth in 0..MOST_SHOTS {
        let mut reached: BTreeMap<Goals, Plan> = BTreeMap::new();
        let mut wins = Vec::new();
        for (standing, plan) in &beam {
            for moment in board.moments() {
                if !progress(depth) {
                    return None;
                }
                for (broke, degrees, margin) in options(&mut board, *standing, moment) {
                    let mut next = plan.clone();
                    next.shots.push((moment, degrees));
                    next.safety -= (margin.min(SAFE_MARGIN) as f64).powi(-3);
                    if broke == *standing {
                        wins.push(next);
                    } else if reached.get(&(standing & !broke)).is_none_or(|known| next.safety > known.safety) {
                        reached.insert(standing & !broke, next);
                    }
                }
            }
        }
        wins.sort_by(|a, b| b.safety.total_cmp(&a.safety));
        if let Some(solution) = wins.iter().find_map(|plan| replay(&board, plan)) {
            return Some(solution);
        }
        beam = reached.into_iter().collect();
        beam.sort_by(|a, b| a.0.count_ones().cmp(&b.0.count_ones()).then(b.1.safety.total_cmp(&a.1.safety)));
        beam.truncate(BEAM);
    }
    None
}

/// For each set of breaks, the aim that keeps it over the most aims to either side.
fn options(board: &mut Board, standing: Goals, moment: usize) -> Vec<(Goals, f64, usize)> {
    let survey = board.survey(standing, moment);
    let least = (LEAST_WINDOW / 2.0 / AIM_STEP).ceil() as usize;
    let mut best: BTreeMap<Goals, (usize, usize)> = BTreeMap::new();
    for (index, outcome) in survey.iter().enumerate().filter(|(_, outcome)| outcome.broke != 0) {
        let keeps = |other: usize| survey[other].broke & outcome.broke == outcome.broke;
        let margin = (1..=index.min(AIMS - 1 - index)).take_while(|by| keeps(index - by) && keeps(index + by)).count();
        if margin >= least && best.get(&outcome.broke).is_none_or(|known| margin > known.1) {
            best.insert(outcome.broke, (index, margin));
        }
    }
    let slack = timing_slack(board);
    let forgiving = |&(broke, degrees, _): &(Goals, f64, usize)| {
        let frames = (moment + board.cycle() * slack - slack..).take(2 * slack + 1);
        slack == 0 || frames.into_iter().all(|frame| board.shoot(standing, frame, degrees).broke & broke == broke)
    };
    best.into_iter().map(|(broke, (index, margin))| (broke, aim(index), margin)).filter(forgiving).collect()
}

/// Frames by which a shot may be early or late.
pub fn timing_slack(board: &Board) -> usize {
    if board.cycle() > 1 { (TIMING_WINDOW / 2.0 * board.scene.world.frame_rate).round() as usize } else { 0 }
}

/// Plays a plan from the start at the true frame rate, and measures its windows finely.
fn replay(board: &Board, plan: &Plan) -> Option<Solution> {
    let mut rollout = Rollout::new(board.scene.clone());
    let mut cues = Vec::new();
    for &(moment, degrees) in &plan.shots {
        let earliest = rollout.play.frame + (PAUSE * board.scene.world.frame_rate) as u64;
        while rollout.play.frame < earliest || rollout.play.frame as usize % board.cycle() != moment {
            rollout.step();
        }
        cues.push((rollout.play.frame, degrees));
        fly(&mut rollout, degrees);
    }
    Solution::play(&board.scene, cues).filter(|solution| solution.window() >= LEAST_WINDOW)
}

impl Solution {
    /// The shots that a level's file holds, if they win it.
    pub fn stored(scene: &Arc<Scene>) -> Option<Self> {
        Self::play(scene, scene.cues.iter().filter_map(|cue| Some((cue.frame, cue.shoot?))).collect())
    }

    fn play(scene: &Arc<Scene>, cues: Vec<(u64, f64)>) -> Option<Self> {
        let mut rollout = Rollout::new(scene.clone());
        let mut shots = Vec::new();
        for (frame, degrees) in cues {
            while rollout.play.frame < frame {
                rollout.step();
            }
            let before = rollout.clone();
            let broke = fly(&mut rollout, degrees).broke;
            let keeps = |aim: f64| AIM.contains(&aim) && fly(&mut before.clone(), aim).broke & broke == broke;
            let reach =
                |side: f64| (1..).take_while(|&step| keeps(degrees + side * f64::from(step) * FINE_STEP)).count();
            shots.push(Shot { frame, degrees, window: (reach(-1.0) + reach(1.0)) as f64 / FINE_STEP.recip().round() });
        }
        (rollout.play.game?.standing == 0 && !shots.is_empty()).then_some(Self { shots, won_at: rollout.play.frame })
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
