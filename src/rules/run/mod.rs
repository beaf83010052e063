//! The run: twelve rounds against a rising quota, on a table that gains a piece after each.

mod pictures;

mod table;

pub use table::{FIELD, Kind, LAUNCHER, Misfit, Placed};

use super::game::{AIM, whole_speed};
use super::lookahead::PIECE_THICKNESS;
use super::play::Rollout;
use crate::scene::{Barrier, Level, Palette, Scene};
use bevy::math::{DVec2, dvec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strum::VariantArray;

pub const SHOTS_A_ROUND: u32 = 3;
/// What the running total must have reached after each round, in thousands.
const QUOTAS: [u64; 12] = [5, 20, 80, 300, 800, 1_700, 3_200, 5_500, 9_000, 14_000, 21_000, 30_000];
pub const ROUNDS: u32 = QUOTAS.len() as u32;
const OFFERED: usize = 3;
const MOST_OF_A_KIND: usize = 3;

/// All that there is to know of a run, so that it can be saved at any time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    pub seed: u32,
    /// Counted from 1.
    pub round: u32,
    /// The total of the rounds before this one.
    pub banked: u64,
    pub peak_speed: u32,
    /// The aims of this round's shots so far.
    pub shots: Vec<f64>,
    pub table: Vec<Placed>,
}

impl Run {
    pub fn new(seed: u32) -> Self {
        Self { seed, round: 1, banked: 0, peak_speed: 0, shots: Vec::new(), table: Vec::new() }
    }

    /// Whether play could have led to it.
    pub fn is_possible(&self) -> bool {
        let pieces = self.table.len() as u64;
        let is_in_step = pieces + 1 == u64::from(self.round) || self.is_placing() && self.shots.is_empty();
        let shots_fit = self.shots.len() <= SHOTS_A_ROUND as usize && self.shots.iter().all(|aim| AIM.contains(aim));
        let pieces_fit = || (0..self.table.len()).all(|place| self.table[place].misfit(&self.table[..place]).is_none());
        (1..=ROUNDS).contains(&self.round) && is_in_step && shots_fit && self.banked < 1 << 53 && pieces_fit()
    }

    pub fn quota(&self) -> u64 {
        1000 * QUOTAS[self.round as usize - 1]
    }

    /// Whether this round's piece is still to be placed.
    pub fn is_placing(&self) -> bool {
        self.table.len() + 2 == self.round as usize
    }

    /// The pieces to choose from.
    pub fn offer(&self) -> Vec<Kind> {
        let has_room = |kind: &Kind| self.table.iter().filter(|piece| piece.kind == *kind).count() < MOST_OF_A_KIND;
        let mut kinds: Vec<Kind> = Kind::ALL.into_iter().filter(has_room).collect();
        let mut random = self.random(Purpose::Offer);
        (0..OFFERED).map(|_| kinds.remove(random.random_range(0..kinds.len() as u32) as usize)).collect()
    }

    /// The round after this one, which scored so much and reached this speed.
    pub fn advance(&self, points: u64, speed: f64) -> Self {
        let peak_speed = self.peak_speed.max(whole_speed(speed));
        Self { round: self.round + 1, banked: self.banked + points, peak_speed, shots: Vec::new(), ..self.clone() }
    }

    /// This round's board, with the table's pieces and perhaps one more.
    pub fn board(&self, extra: Option<Placed>) -> Scene {
        let corners = [DVec2::ZERO, dvec2(FIELD.x, 0.0), FIELD, dvec2(0.0, FIELD.y)];
        let field = Barrier { closed: true, thickness: PIECE_THICKNESS, ..Barrier::chain(corners) };
        let palette = Palette::VARIANTS[(self.round as usize - 1) / 2];
        let mut scene = Scene {
            title: format!("Round {} of {ROUNDS}", self.round),
            about: "Long chains at speed score most.".into(),
            level: Some(Level { carry: true, palette, ..Level::new(LAUNCHER, SHOTS_A_ROUND) }),
            walls: vec![field],
            pictures: vec![pictures::draw(self.round, &mut self.random(Purpose::Picture))],
            ..Scene::default()
        };
        for piece in self.table.iter().chain(&extra) {
            piece.add_to(&mut scene);
        }
        scene
    }

    /// That board after this round's shots.
    pub fn resume(&self) -> Rollout {
        let mut rollout = Rollout::new(Arc::new(self.board(None)));
        for &degrees in &self.shots {
            rollout.fly(degrees);
        }
        rollout
    }

    fn random(&self, purpose: Purpose) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(u64::from(self.seed) << 32 | u64::from(self.round) << 1 | purpose as u64)
    }
}

/// Each has its own random numbers, so that a seed's boards do not depend on what was chosen.
enum Purpose {
    Picture,
    Offer,
}
