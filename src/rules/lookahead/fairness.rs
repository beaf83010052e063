//! How simulated players fare on a level. That measures its fairness and pace, and says nothing of its fun.

use super::explorer::Explorer;
use super::players::{Attempt, Player, SimulatedPlayer};
use super::search::solve_within;
use super::solution::Solution;
use crate::rules::game::three_star_shots;

use crate::scene::{Feature, Form, Role, Scene, Xy};
use std::sync::Arc;

const GAMES: usize = 200;
/// The campaign's limits: the degrees that each stored shot must work across, and the share of the bricks that they
/// must break together.
const LEAST_WINDOW: f64 = 1.5;
const LEAST_BROKEN: f64 = 1.0 / 3.0;

/// Shares are of 200 games.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Fairness {
    pub has_bricks: bool,
    /// The solution's narrowest aim window, in degrees.
    pub window: f64,
    /// The share of the bricks that it breaks, if there are any.
    pub broken: Option<f64>,
    /// Whether the solver fails to earn three stars without the level's feature, if it names one.
    pub needs_feature: Option<bool>,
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
    /// The limits for a campaign level that it does not meet.
    pub fn shortfalls(&self) -> Vec<&'static str> {
        let limits = [
            (self.window >= LEAST_WINDOW, "the aim window is under 1.5 degrees"),
            (self.broken.is_none_or(|share| share >= LEAST_BROKEN), "the solution breaks under a third of the bricks"),
            (self.needs_feature != Some(false), "three stars can be earned without its feature"),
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
        broken: solution.share_broken(scene),
        needs_feature: level.feature.map(|feature| is_needed(scene, feature)),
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

/// The share of its games in which a model clears the level within par.
pub fn win_rate(scene: &Arc<Scene>, player: Player) -> Option<f64> {
    let par = scene.level.as_ref()?.par as usize;
    let mut explorer = Explorer::new(scene.clone())?;
    let start = Attempt::new(&explorer);
    let mut hand = SimulatedPlayer::new(1);
    let won = (0..GAMES).filter(|_| hand.play(&mut explorer, player, start.clone(), par).standing == 0);
    Some(won.count() as f64 / GAMES as f64)
}

/// Whether the solver fails to earn three stars once the feature is taken away.
pub fn is_needed(scene: &Scene, feature: Feature) -> bool {
    let shots = three_star_shots(scene.level.as_ref().map_or(1, |level| level.par));
    solve_within(&Arc::new(without(scene, feature)), shots as usize, |_| true).is_none()
}

/// The level with its feature taken away.
pub fn without(scene: &Scene, feature: Feature) -> Scene {
    let mut scene = scene.clone();
    match feature {
        Feature::Carry => scene.level.iter_mut().for_each(|level| level.carry = false),
        Feature::Knocking => {
            scene.balls.clear();
            scene.links.clear();
        }
        Feature::Links => scene.links.clear(),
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
                Feature::Hinges if barrier.is_jointed() => {
                    barrier.joint = None;
                    barrier.fixed_to = None;
                    barrier.spin = 0.0;
                    barrier.velocity = Xy::default();
                }
                Feature::Curves if is_plain && !is_arena && form == Form::Wall => barrier.thickness = 0.0,
                Feature::Curves => return is_arena || form == Form::Wall,
                Feature::Kickers => return barrier.role != Role::Kicker,
                Feature::Splitters => return barrier.role != Role::Splitter,
                Feature::Tanks => return barrier.role != Role::Tank,
                Feature::Boosters => return barrier.role != Role::Booster,
                Feature::Refills => return barrier.role != Role::Refill,
                Feature::Banks
                | Feature::Carry
                | Feature::Knocking
                | Feature::Gravity
                | Feature::Hinges
                | Feature::Links => {}
            }
            true
        });
    }
    scene
}
