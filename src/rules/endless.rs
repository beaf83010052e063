//! Endless mode: boards generated from a seed, each checked by the solver, and a run's score.

use super::board::{PIECE_THICKNESS, fly};
use super::preview::preview;
use super::{Rollout, solve};
use crate::physics::geometry::{Bounds, direction};
use crate::scene::{Barrier, Form, Level, Role, Scene, Xy};
use bevy::math::{DVec2, dvec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;

const FIELD: DVec2 = dvec2(960.0, 640.0);
const LAUNCHER: DVec2 = dvec2(480.0, 40.0);
/// Units kept clear around every piece, so that a board reads easily.
const CLEARANCE: f64 = 26.0;
/// Shots in hand at the start of a run, beyond the first board's par.
const SPARE_SHOTS: u32 = 3;
/// The most spare shots that carry over to the next board.
const MOST_SPARE: u32 = 5;

/// One run through the boards of a seed. It ends when the shots in hand run out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub seed: u32,
    /// Counted from 1.
    pub board: u32,
    /// From the boards that are cleared.
    pub banked: u32,
    spare: u32,
}

impl Run {
    pub fn new(seed: u32) -> Self {
        Self { seed, board: 1, banked: 0, spare: SPARE_SHOTS }
    }

    pub fn shots_left(&self, par: u32, taken: u32) -> u32 {
        (par + self.spare).saturating_sub(taken)
    }

    /// With this many targets broken on the current board, each worth ten times its number.
    pub fn score(&self, broken: usize) -> u32 {
        self.banked + 10 * self.board * broken as u32
    }

    /// After a cleared board. Each shot under par is worth five targets.
    pub fn advance(self, targets: usize, par: u32, taken: u32) -> Self {
        let banked = self.score(targets + 5 * par.saturating_sub(taken) as usize);
        Self { board: self.board + 1, banked, spare: self.shots_left(par, taken).min(MOST_SPARE), ..self }
    }
}

/// The board with this number, with its solution and par.
pub fn generate(seed: u32, number: u32) -> Scene {
    let random = Xoshiro256PlusPlus::seed_from_u64(u64::from(seed) << 32 | u64::from(number));
    let mut draft = Draft { random, scene: Scene::default(), difficulty: number };
    for attempt in 1.. {
        let routes = draft.lay_out();
        let scene = Arc::new(draft.scene.clone());
        let enough = scene.goal_count() >= 3 * routes;
        if let Some(solution) = enough.then(|| solve(&scene, |shots| shots < routes)).flatten() {
            solution.store_in(&mut draft.scene);
            break;
        }
        // A board with no obstacles is easily found, so easing off makes sure of an end.
        draft.difficulty = number.saturating_sub(attempt / 16).max(1).min(draft.difficulty);
    }
    // Later boards leave no shot to spare.
    if let Some(level) = &mut draft.scene.level
        && number > 8
    {
        level.par -= 1;
    }
    Scene { title: format!("Board {number}"), ..draft.scene }
}

struct Draft {
    random: Xoshiro256PlusPlus,
    scene: Scene,
    difficulty: u32,
}

impl Draft {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.random.random_range(low..high)
    }

    /// Obstacles first, then targets along real flights. Returns the number of flights.
    fn lay_out(&mut self) -> usize {
        let corners = [DVec2::ZERO, dvec2(FIELD.x, 0.0), FIELD, dvec2(0.0, FIELD.y)];
        let field = Barrier { closed: true, thickness: PIECE_THICKNESS, ..Barrier::chain(corners) };
        let level = Some(Level { launcher: Xy(LAUNCHER), par: 1 });
        self.scene = Scene { version: Some(crate::scene::VERSION), level, walls: vec![field], ..Scene::default() };
        let barrel = self.difficulty >= 3 && !self.difficulty.is_multiple_of(4);
        if barrel {
            self.add_barrel();
        }
        for _ in 0..(1 + self.difficulty).min(9) {
            let at = dvec2(self.between(80.0, 880.0), self.between(170.0, 570.0)).round();
            let heading = self.between(0.0, 3.2);
            let reach = (direction(heading) * self.between(40.0, 90.0)).round();
            if self.difficulty >= 4 && self.between(0.0, 1.0) < 0.35 {
                self.place(Form::Peg, Barrier::round(at, (reach.length() / 3.0).round()));
            } else {
                self.place(Form::Wall, bar(Role::Wall, at - reach, at + reach));
            }
        }
        let rows = (1 + self.difficulty / 5).min(3) as usize;
        for _ in 0..rows {
            self.add_row();
        }
        rows + usize::from(barrel && self.scene.walls.len() > 6 + 3 * rows)
    }

    /// Two kickers that a shot enters near 45 degrees, with armour across the far end.
    fn add_barrel(&mut self) {
        let side = if self.between(0.0, 1.0) < 0.5 { -1.0 } else { 1.0 };
        let near = self.between(110.0, 190.0).round();
        let length = self.between(320.0, 360.0).round();
        let at = |x: f64, y: f64| LAUNCHER + dvec2(side * (near + x), near + y);
        self.scene.walls.extend([
            bar(Role::Kicker, at(0.0, 10.0), at(0.0, length)),
            bar(Role::Kicker, at(46.0, -50.0), at(46.0, length)),
            Barrier { armour: 40.0, ..bar(Role::Target, at(0.0, length), at(46.0, length)) },
        ]);
    }

    /// Targets across the visible part of a random shot.
    fn add_row(&mut self) {
        let degrees = self.between(20.0, 160.0).round();
        let start = Rollout::new(Arc::new(self.scene.clone()));
        if fly(&mut start.clone(), degrees).by_bounce[2].1 > 0 {
            return;
        }
        let half_length = (46.0 - 1.5 * f64::from(self.difficulty)).max(24.0);
        let mut flown = 0.0;
        let mut next = self.between(180.0, 420.0);
        let mut placed = 0;
        for stretch in preview(&start, degrees).path {
            flown += stretch.from.distance(stretch.to);
            let across = ((stretch.to - stretch.from).normalize_or_zero().perp() * half_length).round();
            let at = stretch.to.round();
            if flown > next && placed < 4 && self.place(Form::Wall, bar(Role::Target, at - across, at + across)) {
                next = flown + self.between(90.0, 240.0);
                placed += 1;
            }
        }
    }

    /// Adds the piece if it is clear of the others and of the launcher.
    fn place(&mut self, form: Form, barrier: Barrier) -> bool {
        let wall = barrier.wall(form);
        let spots: Vec<DVec2> =
            wall.curves().iter().flat_map(|curve| (0..=8).map(|i| curve.at(f64::from(i) / 8.0))).collect();
        let clear = |other: crate::physics::Wall| {
            spots.iter().all(|&spot| other.distance(spot) > CLEARANCE + wall.half_width())
        };
        let is_on_field = spots.iter().all(|&spot| Bounds::between(DVec2::ZERO, FIELD).contains(spot));
        let spares_launcher = wall.distance(LAUNCHER) > 4.0 * CLEARANCE;
        let fits = is_on_field && spares_launcher && self.scene.barriers().all(|(form, other)| clear(other.wall(form)));
        if fits {
            self.scene.barriers_of(form).push(barrier);
        }
        fits
    }
}

fn bar(role: Role, from: DVec2, to: DVec2) -> Barrier {
    Barrier { role, thickness: PIECE_THICKNESS, ..Barrier::chain([from, to]) }
}
