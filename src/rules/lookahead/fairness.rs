//! How simulated players fare on a level. That measures its fairness and pace, and says nothing of its fun.

use super::explorer::Explorer;
use super::players::{Attempt, Player, SimulatedPlayer};
use super::solution::{LEAST_WINDOW, Solution};
use crate::scene::{Feature, Form, Role, Scene, Xy};
use std::sync::Arc;

const GAMES: usize = 200;

/// Shares are of 200 games.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Fairness {
    pub has_bricks: bool,
    /// The solution's narrowest aim window, in degrees.
    pub window: f64,
    /// The share that clear the level when replaying the solution with errors.
    pub replayed: f64,
    /// The shares that clear it within par.
    pub random: f64,
    pub casual: f64,
    pub greedy: f64,
    pub planner: f64,
    /// The planner's, without the level's feature.
    pub without_feature: Option<f64>,
    /// The median and 95th percentile length of the planner's shots, on screen.
    pub median_seconds: f64,
    pub long_seconds: f64,
    /// The share of its shots with a bounce that an overlap test would miss.
    pub need_sweep: f64,
}

impl Fairness {
    /// The limits for a campaign level that it does not meet. The first of a chapter may be easier.
    pub fn shortfalls(&self, is_first: bool) -> Vec<&'static str> {
        let least_replayed = if self.has_bricks { 0.6 } else { 0.85 };
        let most_random = if is_first { 0.1 } else { 0.06 };
        let needs_planning = self.has_bricks && !is_first;
        // Shares are whole games, and half of one keeps rounding from deciding.
        let lead = self.planner - self.greedy + 0.5 / GAMES as f64;
        let is_brief = self.has_bricks && self.median_seconds < 2.5;
        let limits = [
            (self.window >= LEAST_WINDOW, "the aim window is under 1 degree"),
            (self.replayed >= least_replayed, "the solution too seldom survives aim error"),
            (self.random <= most_random, "random aims clear par too often"),
            (self.planner >= 0.85, "the planner clears par less than 85% of the time"),
            (!needs_planning || lead >= 0.4, "the planner is less than 40 points above the greedy player"),
            (self.without_feature.is_none_or(|share| share <= 0.25), "it is too often won without its feature"),
            (!is_brief, "its shots are too short"),
            (self.median_seconds <= 5.0, "its shots are too long"),
        ];
        limits.into_iter().filter(|(met, _)| !met).map(|(_, shortfall)| shortfall).collect()
    }
}

/// Plays the level with each model. `progress` hears the share of the work that is done.
pub fn measure(scene: &Arc<Scene>, solution: &Solution, mut progress: impl FnMut(f64)) -> Option<Fairness> {
    let level = scene.level.as_ref()?;
    let par = level.par as usize;
    let mut explorer = Explorer::new(scene.clone())?;
    let mut bare = level.feature.and_then(|feature| Explorer::new(Arc::new(without(scene, feature))));
    let mut hand = SimulatedPlayer::new(1);
    let mut replays_won = 0;
    let mut won_bare = 0;
    let mut games_won = [Player::Random, Player::Casual, Player::Greedy, Player::Planner].map(|player| (player, 0));
    let mut shots = Vec::new();
    for round in 0..GAMES {
        progress(round as f64 / GAMES as f64);
        let start = Attempt::new(&explorer);
        replays_won += usize::from(hand.replay(&explorer, start.clone(), &solution.choices()));
        for (player, won) in &mut games_won {
            let attempt = hand.play(&mut explorer, *player, start.clone(), par);
            *won += usize::from(attempt.standing == 0);
            if *player == Player::Planner {
                shots.extend(attempt.shots);
            }
        }
        if let Some(bare) = &mut bare {
            won_bare += usize::from(hand.play(bare, Player::Planner, Attempt::new(bare), par).standing == 0);
        }
    }
    shots.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let share = |games: usize| games as f64 / GAMES as f64;
    let [random, casual, greedy, planner] = games_won.map(|(_, won)| share(won));
    Some(Fairness {
        has_bricks: scene.bricks().next().is_some(),
        window: solution.window(),
        replayed: share(replays_won),
        random,
        casual,
        greedy,
        planner,
        without_feature: bare.map(|_| share(won_bare)),
        median_seconds: shots.get(shots.len() / 2)?.seconds,
        long_seconds: shots.get(shots.len() * 95 / 100)?.seconds,
        need_sweep: shots.iter().filter(|shot| shot.needs_sweep).count() as f64 / shots.len() as f64,
    })
}

/// The level with its feature taken away.
pub fn without(scene: &Scene, feature: Feature) -> Scene {
    let mut scene = scene.clone();
    match feature {
        Feature::Carry => scene.level.iter_mut().for_each(|level| level.carry = false),
        Feature::Knocking => scene.balls.clear(),
        Feature::Gravity => scene.world.gravity = Xy::default(),
        _ => {}
    }
    let arena = scene.arena();
    let mut number = 0..;
    for form in [Form::Wall, Form::Peg, Form::Arc] {
        scene.barriers_of(form).retain_mut(|barrier| {
            let is_arena = number.next() == arena;
            let is_plain = barrier.role == Role::Wall;
            match feature {
                Feature::Banks if is_plain => barrier.role = Role::Drain,
                Feature::Motion => {
                    barrier.velocity = Xy::default();
                    barrier.spin = 0.0;
                }
                Feature::Curves if is_plain && !is_arena && form == Form::Wall => barrier.thickness = 0.0,
                Feature::Curves => return is_arena || form == Form::Wall,
                Feature::Kickers => return barrier.role != Role::Kicker,
                Feature::Splitters => return barrier.role != Role::Splitter,
                Feature::Tanks => return barrier.role != Role::Tank,
                Feature::Boosters => return barrier.role != Role::Booster,
                Feature::Refills => return barrier.role != Role::Refill,
                Feature::Banks | Feature::Carry | Feature::Knocking | Feature::Gravity => {}
            }
            true
        });
    }
    scene
}
