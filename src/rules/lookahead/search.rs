//! Finding the shortest solution that a person could play.

use super::explorer::{Explorer, Fan, Outcome, fly};
use super::players::{Attempt, Choice, doublings, timing_slack};
use super::solution::{Solution, stored_choices};
use crate::rules::game::Goals;
use crate::rules::play::Rollout;
use crate::scene::Scene;
use std::collections::BTreeMap;
use std::sync::Arc;

const TRIED: Fan = Fan(2);
/// The aims to each side over which a shot must keep its breaks, and beyond which a wider window is no safer.
const LEAST_MARGIN: usize = 3;
const SAFE_MARGIN: usize = 8;
/// The situations that are followed up after each shot, and the most shots.
const BEAM: usize = 12;
const MOST_SHOTS: usize = 8;
/// The winning plans whose windows are measured.
const FINALISTS: usize = 12;
/// Degrees. A known way on whose window is this wide needs no search for a better one.
const WIDE_ENOUGH: f64 = 1.0;
/// The least share of its carried speed that a shot must keep, to count as the same shot.
const LIKE_SPEED: f64 = 0.75;

#[derive(Clone)]
struct Plan {
    choices: Vec<Choice>,
    attempt: Attempt,
    /// Larger for wider windows.
    safety: f64,
}

impl Plan {
    /// Plans with the same goals left and about the same speed count as one.
    fn kind(&self) -> (Goals, u32) {
        (self.attempt.standing, (2.0 * doublings(self.attempt.situation.speed)) as u32)
    }

    /// Less is better. A doubling of speed is worth a goal.
    fn distance(&self) -> f64 {
        f64::from(self.attempt.standing.count_ones()) - doublings(self.attempt.situation.speed)
    }
}

/// `progress` hears of each situation surveyed, with the shots taken to reach it; it returns whether to go on.
pub fn solve(scene: &Arc<Scene>, progress: impl FnMut(usize) -> bool) -> Option<Solution> {
    solve_within(scene, MOST_SHOTS, progress)
}

/// A solution of no more than this many shots.
pub fn solve_within(scene: &Arc<Scene>, shots: usize, progress: impl FnMut(usize) -> bool) -> Option<Solution> {
    search(&Explorer::new(scene.clone())?, &Rollout::new(scene.clone()), shots, progress)
}

/// A way on from the middle of a game. It is never longer than the rest of the level's stored solution, or of the
/// `earlier` way, if either of those still wins.
pub fn solve_from(
    scene: &Arc<Scene>,
    now: &Rollout,
    earlier: &[Choice],
    progress: impl FnMut(usize) -> bool,
) -> Option<Solution> {
    let explorer = Explorer::new(scene.clone())?;
    let shortest_ending = |choices: &[Choice]| {
        let mut endings = (0..choices.len()).rev().map(|first| &choices[first..]);
        endings.find_map(|ending| Solution::play(now.clone(), explorer.cycle(), ending))
    };
    let known = best_of([&stored_choices(scene), earlier].into_iter().filter_map(shortest_ending));
    match known {
        Some(known) if known.window() >= WIDE_ENOUGH => Some(known),
        Some(known) => best_of(search(&explorer, now, known.shots.len(), progress).into_iter().chain([known])),
        None => search(&explorer, now, MOST_SHOTS, progress),
    }
}

/// The shortest, and of those the one that forgives most.
fn best_of(solutions: impl Iterator<Item = Solution>) -> Option<Solution> {
    solutions.min_by(|a, b| a.shots.len().cmp(&b.shots.len()).then(b.window().total_cmp(&a.window())))
}

fn keeps_speed(speed: u32, wanted: u32) -> bool {
    f64::from(speed) >= LIKE_SPEED * f64::from(wanted)
}

/// A beam search over what is left standing, and at what speed.
fn search(
    explorer: &Explorer,
    start: &Rollout,
    most_shots: usize,
    mut progress: impl FnMut(usize) -> bool,
) -> Option<Solution> {
    let game = start.play.game.as_ref().filter(|game| game.standing != 0)?;
    let attempt = Attempt { situation: game.situation.clone(), standing: game.standing, shots: Vec::new() };
    let mut beam = vec![Plan { choices: Vec::new(), attempt, safety: 0.0 }];
    for depth in 0..most_shots {
        let mut reached: BTreeMap<(Goals, u32), Plan> = BTreeMap::new();
        let mut wins = Vec::new();
        for plan in &beam {
            for frame in explorer.moments() {
                if !progress(depth) {
                    return None;
                }
                for next in ways_on(explorer, plan, frame) {
                    if next.attempt.standing == 0 {
                        wins.push(next);
                    } else if reached.get(&next.kind()).is_none_or(|known| next.safety > known.safety) {
                        reached.insert(next.kind(), next);
                    }
                }
            }
        }
        wins.sort_by(|a, b| b.safety.total_cmp(&a.safety));
        let played = wins.iter().filter_map(|plan| Solution::play(start.clone(), explorer.cycle(), &plan.choices));
        if let Some(solution) = best_of(played.take(FINALISTS)) {
            return Some(solution);
        }
        beam = reached.into_values().collect();
        beam.sort_by(|a, b| a.distance().total_cmp(&b.distance()).then(b.safety.total_cmp(&a.safety)));
        beam.truncate(BEAM);
    }
    None
}

/// For each kind of result, the plan that goes on by the aim which keeps it over the most aims to either side.
fn ways_on(explorer: &Explorer, plan: &Plan, frame: usize) -> Vec<Plan> {
    let Attempt { situation, standing, .. } = &plan.attempt;
    let start = explorer.bench(situation, frame);
    let survey: Vec<Outcome> = TRIED.aims().map(|degrees| fly(&mut start.clone(), degrees)).collect();
    let mut best: BTreeMap<(Goals, u32), Plan> = BTreeMap::new();
    for (index, outcome) in survey.iter().enumerate() {
        let gains = outcome.broke != 0 || !keeps_speed(situation.speed, outcome.after.speed);
        let does_as_well = |other: &Outcome| {
            let has_speed = outcome.broke == *standing || keeps_speed(other.after.speed, outcome.after.speed);
            other.broke & outcome.broke == outcome.broke && has_speed
        };
        let room = index.min(survey.len() - 1 - index);
        let holds = |by: &usize| does_as_well(&survey[index - by]) && does_as_well(&survey[index + by]);
        let margin = (1..=room).take_while(holds).count();
        if !gains || margin < LEAST_MARGIN {
            continue;
        }
        let mut next = plan.clone();
        next.choices.push(Choice { frame, degrees: TRIED.aim(index) });
        next.attempt.take(outcome.clone());
        // Of safe aims, the one in the middle of its range is still the best.
        next.safety += 1e-9 * margin as f64 - (margin.min(SAFE_MARGIN) as f64).powi(-3);
        if best.get(&next.kind()).is_none_or(|known| next.safety > known.safety) {
            best.insert(next.kind(), next);
        }
    }
    best.into_values().filter(|next| forgives_timing(explorer, plan, next)).collect()
}

fn forgives_timing(explorer: &Explorer, plan: &Plan, next: &Plan) -> bool {
    let slack = timing_slack(explorer);
    let Some(choice) = next.choices.last().filter(|_| slack > 0) else { return true };
    let broke = plan.attempt.standing & !next.attempt.standing;
    let mut frames = (choice.frame + explorer.cycle() * slack - slack..).take(2 * slack + 1);
    frames.all(|frame| explorer.shoot(&plan.attempt.situation, frame, choice.degrees).broke & broke == broke)
}
