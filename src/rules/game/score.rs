//! What clearing a level earns.

use super::level::Game;

/// The points for each star. All else that a level scores is held below this, so more stars always outscore fewer.
const STAR_POINTS: u64 = 10_000_000;
/// The points for each brick that is left standing, and goes off after the last gem.
const LEFTOVER_POINTS: u64 = 1_000;

/// One for clearing a level, two at par, three under it.
pub fn stars(shots: u32, par: u32) -> u8 {
    1 + u8::from(shots <= par) + u8::from(shots <= three_star_shots(par))
}

/// The most shots that earn three stars.
pub fn three_star_shots(par: u32) -> u32 {
    par.saturating_sub(1).max(1)
}

/// The parts of a cleared level's score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Award {
    /// The points of the shots.
    pub smashed: u64,
    /// How many bricks are left standing.
    pub leftovers: usize,
    pub stars: u8,
}

impl Award {
    pub fn of(game: &Game, par: u32) -> Self {
        Self { smashed: game.score(), leftovers: game.bricks_left().count(), stars: stars(game.shots, par) }
    }

    pub fn score(self) -> u64 {
        let points = self.smashed + LEFTOVER_POINTS * self.leftovers as u64;
        STAR_POINTS * u64::from(self.stars) + points.min(STAR_POINTS - 1)
    }
}
