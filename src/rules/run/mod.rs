//! The run: twelve rounds, each with a quota, on a table that gains a piece after each.

mod kinds;
mod pictures;
mod table;
mod twists;

pub use kinds::Kind;
pub use table::{Misfit, Placed};
pub use twists::{FIELD, Twist};

use super::game::{AIM, Game, Owners, START_SPEED, whole_speed};
use super::lookahead::PIECE_THICKNESS;
use super::play::Rollout;
use crate::scene::{Barrier, Form, Level, Palette, Scene, Xy};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strum::VariantArray;

pub const SHOTS_A_ROUND: u32 = 3;
/// What each round must score at the first stake, in thousands.
const QUOTAS: [u64; 12] = [5, 30, 250, 750, 1_600, 2_600, 3_800, 5_200, 7_000, 9_500, 12_500, 16_000];
pub const ROUNDS: u32 = QUOTAS.len() as u32;
/// The quotas of each stake, in hundredths of the first stake's.
const STAKE_PERCENTS: [u64; 4] = [100, 130, 170, 250];
pub const STAKES: u32 = STAKE_PERCENTS.len() as u32;
/// What each bonus adds to the speed of the next round's first shot.
pub const BONUS_SPEED: u32 = 9;
const ROUNDS_A_TWIST: u32 = 3;
const OFFERED: usize = 3;
const MOST_OF_A_KIND: usize = 3;

/// All that there is to know of a run, so that it can be saved at any time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    pub seed: u32,
    /// Counted from 1, as is the round.
    pub stake: u32,
    pub round: u32,
    /// The total of the rounds before this one.
    pub banked: u64,
    /// Its total under the rules of progress version 2, if it began under those.
    #[serde(default)]
    pub old_banked: u64,
    pub peak_speed: u32,
    /// The [bonuses](bonuses) that the last round earned.
    pub bonuses: u32,
    /// Whether a piece is still to be added or moved before this round.
    pub is_placing: bool,
    /// The aims of this round's shots so far.
    pub shots: Vec<f64>,
    pub table: Vec<Placed>,
}

/// How a round has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Survived,
    Won,
    Lost,
}

/// One for each shot that a round did not need, and one for clearing its board.
pub fn bonuses(game: &Game) -> u32 {
    SHOTS_A_ROUND.saturating_sub(game.shots) + u32::from(game.is_bare())
}

impl Run {
    pub fn new(seed: u32, stake: u32) -> Self {
        let (shots, table) = (Vec::new(), Vec::new());
        Self {
            seed,
            stake,
            round: 1,
            banked: 0,
            old_banked: 0,
            peak_speed: 0,
            bonuses: 0,
            is_placing: false,
            shots,
            table,
        }
    }

    /// Whether its numbers are within what play can lead to.
    pub fn is_possible(&self) -> bool {
        let counts_fit = (1..=ROUNDS).contains(&self.round) && (1..=STAKES).contains(&self.stake);
        let scores_fit = self.banked < 1 << 53 && self.bonuses <= SHOTS_A_ROUND;
        let shots_fit = self.shots.len() <= SHOTS_A_ROUND as usize && self.shots.iter().all(|aim| AIM.contains(aim));
        let pieces_fit = self.table.iter().all(|piece| piece.is_on_field(Twist::Plain, 0.0));
        let is_in_step = self.table.len() + usize::from(self.is_placing) < self.round as usize;
        counts_fit && scores_fit && shots_fit && pieces_fit && is_in_step
    }

    /// What this round must score.
    pub fn quota(&self) -> u64 {
        // Before the first twist there is too little on the table to ask more of.
        let percent = if self.round < ROUNDS_A_TWIST { 100 } else { STAKE_PERCENTS[self.stake as usize - 1] };
        10 * QUOTAS[self.round as usize - 1] * percent
    }

    /// The rule that holds in this round.
    pub fn twist(&self) -> Twist {
        self.twist_in(self.round)
    }

    /// The rule that the next round brings, if it brings one.
    pub fn coming_twist(&self) -> Option<Twist> {
        let next = self.round + 1;
        (next <= ROUNDS && next.is_multiple_of(ROUNDS_A_TWIST)).then(|| self.twist_in(next))
    }

    fn twist_in(&self, round: u32) -> Twist {
        let mut random = self.random(0, Purpose::Board);
        // A switch strikes the first piece that was placed, so it is never the first twist: that is told of too soon.
        let first_kind = self.table.first().map_or(Kind::Barrel, |piece| piece.kind);
        let launcher = [Twist::LauncherLeft, Twist::LauncherRight][random.random_range(0..2u32) as usize];
        let mut left = vec![Twist::Roof, Twist::Gravity, Twist::BricksAside];
        let mut order = vec![Twist::Plain, draw_from(&mut left, &mut random)];
        left.push(Twist::SwitchedOff(first_kind));
        order.extend([draw_from(&mut left, &mut random), draw_from(&mut left, &mut random)]);
        // Every run moves its launcher, so that no one line of fire lasts.
        order.insert(random.random_range(1..4u32) as usize, launcher);
        order[(round / ROUNDS_A_TWIST) as usize]
    }

    /// The pieces to choose from.
    pub fn offer(&self) -> Vec<Kind> {
        let has_room = |kind: &Kind| self.table.iter().filter(|piece| piece.kind == *kind).count() < MOST_OF_A_KIND;
        let is_on = |kind: &Kind| self.twist() != Twist::SwitchedOff(*kind);
        let mut kinds: Vec<Kind> = Kind::VARIANTS.iter().copied().filter(has_room).filter(is_on).collect();
        let mut random = self.random(self.round, Purpose::Offer);
        (0..OFFERED).map(|_| draw_from(&mut kinds, &mut random)).collect()
    }

    /// The run with a piece added, or put in the place of the one with the number `moved`.
    pub fn with(&self, piece: Placed, moved: Option<usize>) -> Self {
        let mut run = Self { is_placing: false, ..self.clone() };
        match moved {
            Some(number) => run.table[number] = piece,
            None => run.table.push(piece),
        }
        run
    }

    /// A round ends with the shot that meets its quota or clears its board, or else with its last shot.
    pub fn verdict(&self, game: &Game) -> Option<Verdict> {
        if game.flight.is_some() {
            None
        } else if game.score() >= self.quota() || game.is_bare() {
            Some(if self.round == ROUNDS { Verdict::Won } else { Verdict::Survived })
        } else {
            (game.shots >= SHOTS_A_ROUND).then_some(Verdict::Lost)
        }
    }

    /// What a round that has ended adds to the total. Each bonus is worth the quota again.
    pub fn earnings(&self, game: &Game) -> u64 {
        game.score() + u64::from(bonuses(game)) * self.quota()
    }

    /// The round after this one.
    pub fn advance(&self, game: &Game) -> Self {
        Self {
            round: self.round + 1,
            banked: self.banked + self.earnings(game),
            peak_speed: self.peak_speed.max(whole_speed(game.peak_speed)),
            bonuses: bonuses(game),
            is_placing: true,
            shots: Vec::new(),
            ..self.clone()
        }
    }

    /// This round's board, with the table's pieces.
    pub fn board(&self) -> Scene {
        let twist = self.twist();
        let palette = Palette::VARIANTS[(self.round as usize - 1) / 2];
        let mut scene = Scene {
            title: format!("Round {} of {ROUNDS}", self.round),
            about: twist.describe(),
            level: Some(Level { carry: true, palette, ..Level::new(twist.launcher(), SHOTS_A_ROUND) }),
            walls: vec![Barrier { thickness: PIECE_THICKNESS, ..twist.outline() }],
            pictures: vec![pictures::draw(self.round, twist, &mut self.random(self.round, Purpose::Board))],
            ..Scene::default()
        };
        scene.world.gravity = Xy(twist.gravity());
        for piece in self.pieces_in_play() {
            piece.add_to(&mut scene);
        }
        scene
    }

    fn pieces_in_play(&self) -> impl Iterator<Item = &Placed> {
        let twist = self.twist();
        self.table.iter().filter(move |piece| !piece.sits_out(twist))
    }

    /// The bit of the piece that each of the board's walls is part of, and the same for its balls.
    fn owners(&self) -> (Vec<Owners>, Vec<Owners>) {
        let mut of_walls = vec![(Form::Wall, 0)];
        let mut of_balls = Vec::new();
        for (number, piece) in self.pieces_in_play().enumerate() {
            let parts = piece.parts();
            of_walls.extend(parts.barriers().map(|(form, _)| (form, 1 << number)));
            of_balls.extend(parts.balls.iter().map(|_| 1 << number));
        }
        of_walls.sort_by_key(|&(form, _)| form);
        (of_walls.into_iter().map(|(_, owner)| owner).collect(), of_balls)
    }

    /// The speed of this round's first shot.
    pub fn first_speed(&self) -> u32 {
        whole_speed(START_SPEED) + BONUS_SPEED * self.bonuses
    }

    /// That board after this round's shots.
    pub fn resume(&self) -> Rollout {
        let mut rollout = Rollout::new(Arc::new(self.board()));
        if let Some(game) = &mut rollout.play.game {
            game.situation.speed = self.first_speed();
            let (of_walls, of_balls) = self.owners();
            game.set_owners(&of_walls, &of_balls);
        }
        for &degrees in &self.shots {
            rollout.fly(degrees);
        }
        rollout
    }

    fn random(&self, round: u32, purpose: Purpose) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(u64::from(self.seed) << 32 | u64::from(round) << 1 | purpose as u64)
    }
}

/// Each has its own random numbers, so that a seed's boards do not depend on what was chosen.
enum Purpose {
    Board,
    Offer,
}

fn draw_from<T>(items: &mut Vec<T>, random: &mut Xoshiro256PlusPlus) -> T {
    items.remove(random.random_range(0..items.len() as u32) as usize)
}
