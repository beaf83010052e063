//! Simulated players, who measure a level's fairness and pace. They say nothing of its fun.

use super::board::{AIMS, Board, Outcome, aim};
use super::game::{AIM, Game, Goals};
use super::solver::{LEAST_WINDOW, Solution, timing_slack};
use crate::scene::Scene;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f64::consts::TAU;
use std::sync::Arc;

const GAMES: usize = 300;
/// The standard deviation of aim, in degrees.
const AIM_ERROR: f64 = 0.3;
/// The aims that a casual player looks at.
const GLANCES: usize = 20;
/// Aims to each side over which a skilled player judges a range.
const CARE: usize = 4;
/// Shots after which a skilled game is given up.
const MOST_SHOTS: u32 = 12;

/// How the simulated players fare on a level. Shares are of 300 games.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Fairness {
    /// The solution's narrowest aim window, in degrees.
    pub window: f64,
    /// The share that clear the level when replaying the solution with errors.
    pub replayed: f64,
    /// The shares that clear it within par.
    pub random: f64,
    pub casual: f64,
    pub skilled: f64,
    /// The median and 95th percentile length of a skilled shot.
    pub median_seconds: f64,
    pub long_seconds: f64,
    /// The share of skilled games with at most two shots at the last target.
    pub brisk_endings: f64,
    /// With armour, the share of skilled shots with a bounce that an overlap test would miss.
    pub need_sweep: Option<f64>,
}

impl Fairness {
    /// The limits for a campaign level that it does not meet. A first level may be easier.
    pub fn shortfalls(&self, first: bool) -> Vec<&'static str> {
        let limits = [
            (self.window >= LEAST_WINDOW, "the aim window is under 1 degree"),
            (self.replayed >= 0.85, "the solution survives aim error less than 85% of the time"),
            (self.random <= if first { 0.2 } else { 0.06 }, "random aims clear par too often"),
            (self.skilled >= 0.9, "skilled play clears par less than 90% of the time"),
            (self.median_seconds <= 5.0 && self.long_seconds <= 6.0, "skilled shots last too long"),
            (self.brisk_endings >= 0.9, "the last target drags"),
            (self.need_sweep.is_none_or(|share| share >= 0.5), "under half of skilled shots need the sweep"),
        ];
        limits.into_iter().filter(|(met, _)| !met).map(|(_, shortfall)| shortfall).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Player {
    Random,
    Casual,
    Skilled,
}

struct Trial {
    board: Board,
    random: Xoshiro256PlusPlus,
    moments: Vec<usize>,
}

/// Plays the level with each model. `progress` hears the share of the work that is done.
pub fn measure(scene: &Arc<Scene>, solution: &Solution, mut progress: impl FnMut(f64)) -> Option<Fairness> {
    let board = Board::new(scene.clone())?;
    let par = scene.level.as_ref()?.par;
    let mut trial = Trial { moments: board.moments().collect(), board, random: Xoshiro256PlusPlus::seed_from_u64(1) };
    let mut replays_won = 0;
    let mut games_won = [(Player::Random, 0), (Player::Casual, 0), (Player::Skilled, 0)];
    let (mut shots, mut brisk) = (Vec::new(), 0);
    for round in 0..GAMES {
        progress(round as f64 / GAMES as f64);
        let left = solution.shots.iter().fold(trial.board.game.standing, |standing, shot| {
            standing & !trial.shoot_with_error(standing, shot.frame as usize, shot.degrees).broke
        });
        replays_won += usize::from(left == 0);
        for &mut (player, ref mut won) in &mut games_won {
            let (game, taken, at_last) = trial.play(player, if player == Player::Skilled { MOST_SHOTS } else { par });
            *won += usize::from(game.standing == 0 && taken.len() <= par as usize);
            if player == Player::Skilled {
                brisk += usize::from(game.standing == 0 && at_last <= 2);
                shots.extend(taken);
            }
        }
    }
    shots.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let share = |games: usize| games as f64 / GAMES as f64;
    let [random, casual, skilled] = games_won.map(|(_, won)| share(won));
    let need_sweep = shots.iter().filter(|shot| shot.needs_sweep).count() as f64 / shots.len() as f64;
    Some(Fairness {
        window: solution.window(),
        replayed: share(replays_won),
        random,
        casual,
        skilled,
        median_seconds: shots.get(shots.len() / 2)?.seconds,
        long_seconds: shots.get(shots.len() * 95 / 100)?.seconds,
        brisk_endings: share(brisk),
        need_sweep: (trial.board.armoured() != 0).then_some(need_sweep),
    })
}

impl Trial {
    /// One game: how it ended, its shots, and how many of them were at the last target.
    fn play(&mut self, player: Player, most_shots: u32) -> (Game, Vec<Outcome>, u32) {
        let mut game = self.board.game.clone();
        let mut shots = Vec::new();
        let mut at_last = 0;
        while game.standing != 0 && shots.len() < most_shots as usize {
            at_last += u32::from(game.targets_left() == 1);
            let outcome = if player == Player::Random {
                let frame = self.random.random_range(0..self.board.cycle() as u32) as usize;
                self.board.shoot(game.standing, frame, self.random.random_range(AIM))
            } else {
                let (moment, index) = if player == Player::Casual { self.glance(&game) } else { self.study(&game) };
                self.shoot_with_error(game.standing, moment, aim(index))
            };
            game.standing &= !outcome.broke;
            game.misses = if outcome.broke == 0 { game.misses + 1 } else { 0 };
            shots.push(outcome);
        }
        (game, shots, at_last)
    }

    fn shoot_with_error(&mut self, standing: Goals, frame: usize, degrees: f64) -> Outcome {
        let (size, turn): (f64, f64) = (self.random.random(), self.random.random());
        let error = AIM_ERROR * (-2.0 * libm::log(1.0 - size)).sqrt() * libm::cos(TAU * turn);
        let slack = timing_slack(&self.board);
        let late = self.random.random_range(0..=2 * slack as u32) as usize;
        self.board.shoot(standing, frame + self.board.cycle() * slack + late - slack, degrees + error)
    }

    /// What the preview of each aim seems to be worth: a break 1, armour 3, clearing 5 more, and
    /// a run between kickers while armour stands 0.4.
    fn appraise(&mut self, game: &Game, moment: usize) -> Vec<f64> {
        let armoured = self.board.armoured() & game.standing;
        let worth = |outcome: &Outcome| {
            let (broke, kicks) = outcome.by_bounce[game.preview_bounces() as usize - 1];
            let for_breaks = f64::from(broke.count_ones() + 2 * (broke & armoured).count_ones());
            let for_clearing = if broke == game.standing { 5.0 } else { 0.0 };
            let for_charging = if armoured != 0 && kicks >= 3 { 0.4 } else { 0.0 };
            for_breaks + for_clearing + for_charging
        };
        self.board.survey(game.standing, moment).iter().map(worth).collect()
    }

    /// The best of a few random aims, at a random moment.
    fn glance(&mut self, game: &Game) -> (usize, usize) {
        let moment = self.moments[self.random.random_range(0..self.moments.len() as u32) as usize];
        let worth = self.appraise(game, moment);
        let tried = (0..GLANCES).map(|_| self.random.random_range(0..AIMS as u32) as usize);
        (moment, tried.max_by(|&a, &b| worth[a].total_cmp(&worth[b])).unwrap_or_default())
    }

    /// The aim and moment in the middle of the best range.
    fn study(&mut self, game: &Game) -> (usize, usize) {
        let mut best_value = f64::NEG_INFINITY;
        let mut best = (0, 0);
        for moment in self.moments.clone() {
            let worth = self.appraise(game, moment);
            for (first, range) in worth.windows(2 * CARE + 1).enumerate() {
                let weighted =
                    range.iter().enumerate().map(|(at, worth)| worth * (CARE + 1 - at.abs_diff(CARE)) as f64);
                // Among equals the choice is random, as a person's would be.
                let value = weighted.sum::<f64>() + self.random.random::<f64>() / 100.0;
                if value > best_value {
                    best_value = value;
                    best = (moment, first + CARE);
                }
            }
        }
        best
    }
}
