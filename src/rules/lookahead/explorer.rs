//! A level as the solver and the simulated players see it: situations, and what each shot does there.

use crate::physics::{self, Budget, Hit, Obstacle, Settings};
use crate::rules::game::{AIM, BALL_RADIUS, Game, Goals, Pacing, Shot, Situation};
use crate::rules::play::Rollout;
use crate::scene::{Action, Scene};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// Moments in a cycle of the moving walls at which shots are tried.
const MOMENTS: usize = 8;
/// Walls that repeat in no fewer frames than this are taken to repeat in this many.
const LONGEST_CYCLE: usize = 1440;
/// Frames of that cycle that are kept. Those between are run again.
const KEPT_FRAMES: usize = 32;
/// Frames a second for trying shots where the path does not depend on the frame rate.
const QUICK_FRAME_RATE: f64 = 4.0;
/// Surveys that are remembered, at about 20 kB each.
const MOST_SURVEYS: usize = 10_000;
/// The usual thickness of a level's walls.
pub const PIECE_THICKNESS: f64 = 4.0;

/// Aims that are evenly spread over the launcher's range, this many tenths of a degree apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fan(pub usize);

impl Fan {
    pub fn count(self) -> usize {
        (10.0 * (AIM.end() - AIM.start())) as usize / self.0 + 1
    }

    pub fn aim(self, index: usize) -> f64 {
        (10.0 * AIM.start() + (index * self.0) as f64) / 10.0
    }

    pub fn aims(self) -> impl Iterator<Item = f64> {
        (0..self.count()).map(move |index| self.aim(index))
    }
}

/// What the preview of a shot shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sight {
    pub goals: Goals,
    pub points: u64,
    pub smashes: u32,
    /// That the next shot would start at.
    pub speed: u32,
}

/// What a whole shot did.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub broke: Goals,
    pub after: Situation,
    pub points: u64,
    shot: Shot,
    /// In simulated seconds.
    flight: Range<f64>,
    /// Whether it made a bounce that a test for overlap at the frame's end would have missed.
    pub needs_sweep: bool,
}

impl Outcome {
    /// On screen, when it is fired with these goals standing.
    pub fn seconds(&self, standing: Goals) -> f64 {
        let pacing = Pacing::new(&self.shot, standing);
        pacing.real(self.flight.end) - pacing.real(self.flight.start)
    }
}

pub struct Explorer {
    pub scene: Arc<Scene>,
    /// Before the first shot.
    pub game: Game,
    cycle: usize,
    /// The untouched level at evenly spaced frames of its cycle.
    frames: Vec<Rollout>,
    is_quick: bool,
    surveys: HashMap<(Situation, usize, Fan), Arc<[Sight]>>,
}

impl Explorer {
    pub fn new(scene: Arc<Scene>) -> Option<Self> {
        Self::of(Rollout::new(scene))
    }

    /// `rollout` is a level at its start.
    pub fn of(mut rollout: Rollout) -> Option<Self> {
        let scene = rollout.play.scene.clone();
        let game = rollout.play.game.clone()?;
        let cycle = cycle(&scene);
        let frames = (0..cycle as u64).step_by(cycle.div_ceil(KEPT_FRAMES)).map(|frame| {
            rollout.run_to(frame);
            rollout.clone()
        });
        let frames = frames.collect();
        let shuttles = scene.barriers().any(|(_, barrier)| barrier.travel.is_some());
        let has_loose_parts = scene.ball_count() > 0 || scene.barriers().any(|(_, barrier)| barrier.is_jointed());
        let is_quick = scene.world.drag == 0.0 && scene.world.braking == 0.0 && !shuttles && !has_loose_parts;
        Some(Self { scene, game, cycle, frames, is_quick, surveys: HashMap::new() })
    }

    pub fn cycle(&self) -> usize {
        self.cycle
    }

    /// The frames of the cycle at which shots are tried.
    pub fn moments(&self) -> impl Iterator<Item = usize> + use<> {
        let cycle = self.cycle();
        (0..cycle).step_by(cycle.div_ceil(MOMENTS))
    }

    /// The level in a situation, at its own frame rate.
    pub fn stand(&self, situation: &Situation, frame: usize) -> Rollout {
        let frame = frame % self.cycle;
        let mut rollout = self.frames[frame / self.cycle.div_ceil(KEPT_FRAMES)].clone();
        rollout.run_to(frame as u64);
        for wall in situation.broken.ones() {
            rollout.state.remove_wall(wall);
        }
        if let Some(game) = &mut rollout.play.game {
            game.standing &= !situation.broken.ones().fold(0, |all, wall| all | game.pieces[wall].goal);
            game.situation = situation.clone();
        }
        rollout
    }

    /// The level in this situation at this frame, with its walls indexed so that many shots can be tried on copies.
    pub fn bench(&self, situation: &Situation, frame: usize) -> Rollout {
        let mut rollout = self.stand(situation, frame);
        if self.is_quick {
            rollout.state.set_settings(Settings { frame_rate: QUICK_FRAME_RATE, ..rollout.state.settings() });
        }
        // This files the walls once, and not again in each copy.
        rollout.state.prepare();
        rollout
    }

    /// The preview of each aim.
    pub fn survey(&mut self, situation: &Situation, frame: usize, fan: Fan) -> Arc<[Sight]> {
        let key = (situation.clone(), frame, fan);
        if let Some(known) = self.surveys.get(&key) {
            return known.clone();
        }
        let start = self.bench(situation, frame);
        let survey: Arc<[Sight]> = fan.aims().map(|degrees| self.look(&start, degrees)).collect();
        if self.surveys.len() >= MOST_SURVEYS {
            self.surveys.clear();
        }
        self.surveys.insert(key, survey.clone());
        survey
    }

    pub fn look(&self, start: &Rollout, degrees: f64) -> Sight {
        let Outcome { shot, after, .. } = fly(&mut start.clone(), degrees);
        let mut sight = Sight { speed: after.speed, ..Sight::default() };
        for smash in shot.smashes.iter().filter(|smash| smash.is_foreseen) {
            sight.goals |= smash.goal;
            sight.points += smash.points;
            sight.smashes += 1;
        }
        sight
    }

    /// What a player would expect after this shot, who knew only its preview.
    pub fn imagine(&self, situation: &Situation, frame: usize, degrees: f64) -> Situation {
        let Outcome { shot, after, .. } = fly(&mut self.bench(situation, frame), degrees);
        let mut broken = situation.broken.clone();
        broken.extend(shot.smashes.iter().filter(|smash| smash.is_foreseen).map(|smash| smash.wall.0));
        let horizon = self.game.horizon_after(situation.horizon, broken == situation.broken);
        Situation { broken, speed: after.speed, horizon }
    }

    /// A shot at the level's own frame rate.
    pub fn shoot(&self, situation: &Situation, frame: usize, degrees: f64) -> Outcome {
        fly(&mut self.stand(situation, frame), degrees)
    }
}

/// Fires, and runs until the shot is over. The scene must be a level.
pub fn fly(rollout: &mut Rollout, degrees: f64) -> Outcome {
    let began = rollout.play.seconds;
    let mut needs_sweep = false;
    rollout.act(&Action::Shoot(degrees));
    rollout.follow_shot(&mut { Budget::UNLIMITED }, |Rollout { state, .. }| {
        needs_sweep |= state.hits().iter().any(|hit| would_tunnel(hit, state));
    });
    let game = rollout.play.game.as_ref().expect("only levels are played");
    let shot = game.shot.clone().unwrap_or_default();
    let flight = began..rollout.play.seconds;
    let after = game.situation.clone();
    Outcome { broke: shot.broke(), after, points: shot.points(), shot, flight, needs_sweep }
}

/// Whether a ball that bounced, if left to fly on, would have ended the frame clear of the wall's far side.
fn would_tunnel(hit: &Hit, state: &physics::World) -> bool {
    let beyond = -hit.before.dot(hit.normal) * (1.0 - hit.t) / state.settings().frame_rate;
    matches!(hit.obstacle, Obstacle::Wall(_)) && !hit.passed && beyond > 2.0 * BALL_RADIUS + PIECE_THICKNESS
}

/// The frames after which every moving wall is back where it began.
pub fn cycle(scene: &Scene) -> usize {
    let periods: Vec<f64> = scene
        .barriers()
        .filter(|(_, barrier)| !barrier.is_jointed())
        .flat_map(|(_, barrier)| {
            let speed = barrier.velocity.0.length();
            let slide = (speed > 0.0).then(|| barrier.travel.map_or(f64::MAX, |travel| 2.0 * travel / speed));
            slide.into_iter().chain((barrier.spin != 0.0).then(|| 360.0 / barrier.spin.abs()))
        })
        .collect();
    let whole = |turns: f64| turns > 0.5 && (turns - turns.round()).abs() < 1e-9;
    let repeats = |&frames: &usize| periods.iter().all(|period| whole(frames as f64 / scene.world.frame_rate / period));
    (1..LONGEST_CYCLE).find(repeats).unwrap_or(LONGEST_CYCLE)
}
