//! Simulated players: how each chooses a shot. All that they know of it is its preview.

use super::explorer::{Explorer, Fan, Outcome, Sight};
use crate::rules::game::{AIM, Goals, START_SPEED, Situation};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f64::consts::TAU;

/// The standard deviation of aim, in degrees.
const AIM_ERROR: f64 = 0.3;
/// Seconds by which a shot among moving walls may be early or late.
pub const TIMING_ERROR: f64 = 0.05;
/// The aims that a casual player looks at.
const GLANCES: usize = 20;
/// The aims that are studied for this shot, and for the one after it.
const STUDIED: Fan = Fan(4);
const SKIMMED: Fan = Fan(8);
/// The shots that the planner follows up, for each of its two tastes, and the aims between any two of them.
const FOLLOWED: usize = 3;
const APART: usize = 5;

// What things are worth, where a gem or a target is 1.
const CLEARING: f64 = 5.0;
const A_BRICK: f64 = 0.002;
/// For each doubling of the next shot's speed: as the planner values it, and as it looks for ways to charge.
const A_DOUBLING: f64 = 0.4;
const A_DOUBLING_SOUGHT: f64 = 4.0;
/// No brick needs more, so more is worth no more.
const ENOUGH_SPEED: u32 = 160;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Player {
    Random,
    Casual,
    Greedy,
    Planner,
}

/// When in the cycle to fire, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choice {
    pub frame: usize,
    pub degrees: f64,
}

/// A game in progress.
#[derive(Clone)]
pub struct Attempt {
    pub situation: Situation,
    pub standing: Goals,
    pub shots: Vec<Taken>,
}

/// What is kept of a shot.
#[derive(Clone, Copy)]
pub struct Taken {
    /// On screen.
    pub seconds: f64,
    pub needs_sweep: bool,
}

impl Attempt {
    pub fn new(explorer: &Explorer) -> Self {
        Self { situation: explorer.game.situation.clone(), standing: explorer.game.standing, shots: Vec::new() }
    }

    pub fn take(&mut self, outcome: Outcome) {
        self.shots.push(Taken { seconds: outcome.seconds(self.standing), needs_sweep: outcome.needs_sweep });
        self.standing &= !outcome.broke;
        self.situation = outcome.after;
    }
}

/// The chance in a player's choices, and the error in their hand.
pub struct SimulatedPlayer(Xoshiro256PlusPlus);

impl SimulatedPlayer {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, range: std::ops::RangeInclusive<f64>) -> f64 {
        self.0.random_range(range)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    pub fn shoot(&mut self, explorer: &Explorer, situation: &Situation, choice: Choice) -> Outcome {
        let (size, turn): (f64, f64) = (self.0.random(), self.0.random());
        let degrees = choice.degrees + AIM_ERROR * (-2.0 * libm::log(1.0 - size)).sqrt() * libm::cos(TAU * turn);
        let slack = timing_slack(explorer);
        let frame = choice.frame + explorer.cycle() * slack + self.below(2 * slack + 1) - slack;
        explorer.shoot(situation, frame, degrees)
    }

    /// Whether these shots clear the board when they are played blind.
    pub fn replay(&mut self, explorer: &Explorer, mut attempt: Attempt, choices: &[Choice]) -> bool {
        for &choice in choices {
            attempt.take(self.shoot(explorer, &attempt.situation, choice));
        }
        attempt.standing == 0
    }

    /// Plays on until the board is clear or this many shots are gone.
    pub fn play(&mut self, explorer: &mut Explorer, player: Player, mut attempt: Attempt, shots: usize) -> Attempt {
        while attempt.standing != 0 && attempt.shots.len() < shots {
            let is_last = attempt.shots.len() + 1 == shots;
            let choice = match player {
                Player::Random => Choice { frame: self.below(explorer.cycle()), degrees: self.between(AIM) },
                Player::Casual => self.glance(explorer, &attempt),
                Player::Planner if !is_last => plan(explorer, &attempt),
                Player::Greedy | Player::Planner => best(explorer, &attempt, 0.0, 1)[0].0,
            };
            attempt.take(self.shoot(explorer, &attempt.situation, choice));
        }
        attempt
    }

    /// The best of a few random aims, at a random moment.
    fn glance(&mut self, explorer: &Explorer, attempt: &Attempt) -> Choice {
        let frame = self.below(explorer.cycle());
        let start = explorer.bench(&attempt.situation, frame);
        let aims = (0..GLANCES).map(|_| self.between(AIM));
        let seen = aims.map(|degrees| (degrees, worth(&explorer.look(&start, degrees), attempt.standing, 0.0)));
        Choice { frame, degrees: seen.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default().0 }
    }
}

/// Frames by which a shot may be early or late.
pub fn timing_slack(explorer: &Explorer) -> usize {
    if explorer.cycle() > 1 { (TIMING_ERROR * explorer.scene.world.frame_rate).round() as usize } else { 0 }
}

pub fn doublings(speed: u32) -> f64 {
    libm::log2(f64::from(speed.min(ENOUGH_SPEED)) / START_SPEED)
}

fn worth(sight: &Sight, standing: Goals, a_doubling: f64) -> f64 {
    let broke = sight.goals & standing;
    let for_goals = f64::from(broke.count_ones());
    if broke == standing {
        return for_goals + CLEARING;
    }
    for_goals + A_BRICK * f64::from(sight.smashes) + a_doubling * doublings(sight.speed)
}

/// Each value averaged with those within `reach` of it, since no hand is steady. The nearest count most.
fn steadied(values: &[f64], reach: usize) -> Vec<f64> {
    let around = |middle: usize| {
        let near = middle.saturating_sub(reach)..values.len().min(middle + reach + 1);
        let weighted = near.map(|index| values[index] * (reach + 1 - index.abs_diff(middle)) as f64);
        weighted.sum::<f64>() / ((reach + 1) * (reach + 1)) as f64
    };
    (0..values.len()).map(around).collect()
}

/// The best few shots that are not alike, best first, each with its preview.
fn best(explorer: &mut Explorer, attempt: &Attempt, a_doubling: f64, count: usize) -> Vec<(Choice, Sight)> {
    let mut ranked = Vec::new();
    for frame in explorer.moments() {
        let survey = explorer.survey(&attempt.situation, frame, STUDIED);
        let worths: Vec<f64> = survey.iter().map(|sight| worth(sight, attempt.standing, a_doubling)).collect();
        let values = steadied(&worths, 2).into_iter().enumerate();
        ranked.extend(values.map(|(index, value)| (value, frame, index, survey[index])));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<(usize, usize, Sight)> = Vec::new();
    for (_, frame, index, sight) in ranked {
        if chosen.len() < count && chosen.iter().all(|&(_, other, _)| other.abs_diff(index) >= APART) {
            chosen.push((frame, index, sight));
        }
    }
    chosen.into_iter().map(|(frame, index, sight)| (Choice { frame, degrees: STUDIED.aim(index) }, sight)).collect()
}

/// Looks at the shots that break most and that charge most, and picks the one that leads to the best second preview.
fn plan(explorer: &mut Explorer, attempt: &Attempt) -> Choice {
    let mut candidates = best(explorer, attempt, A_DOUBLING, FOLLOWED);
    let (first, sight) = candidates[0];
    if attempt.standing & !sight.goals == 0 {
        return first;
    }
    if explorer.game.carries {
        candidates.extend(best(explorer, attempt, A_DOUBLING_SOUGHT, FOLLOWED));
    }
    let mut chosen = (first, f64::NEG_INFINITY);
    for (choice, sight) in candidates {
        let imagined = explorer.imagine(&attempt.situation, choice.frame, choice.degrees);
        let left = attempt.standing & !sight.goals;
        let survey = explorer.survey(&imagined, choice.frame, SKIMMED);
        let worths: Vec<f64> = survey.iter().map(|sight| worth(sight, left, A_DOUBLING)).collect();
        let next = steadied(&worths, 1).into_iter().fold(0.0, f64::max);
        let value = f64::from((sight.goals & attempt.standing).count_ones()) + next;
        if value > chosen.1 {
            chosen = (choice, value);
        }
    }
    chosen.0
}
