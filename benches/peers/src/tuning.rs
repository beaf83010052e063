//! How an engine is set up, from the words after its name.

use std::num::NonZeroU32;

#[derive(Clone, Copy)]
pub struct Tuning {
    /// Tuned for getting collisions right, in place of the engine's defaults.
    pub best: bool,
    /// Only the fast balls are bullets. In Box2D and Rapier, one bullet does not sweep another.
    pub fast_bullets: bool,
    /// Thin walls are chains, on which a sliding ball meets no joint.
    pub chains: bool,
    pub two_threads: bool,
    /// Whole engine steps in a frame.
    pub steps: u32,
}

impl Tuning {
    pub fn parse<'a>(words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut tuning = Self { best: false, fast_bullets: false, chains: false, two_threads: false, steps: 1 };
        for word in words {
            match word {
                "best" => tuning.best = true,
                "fast" => tuning.fast_bullets = true,
                "chains" => tuning.chains = true,
                "two" => tuning.two_threads = true,
                _ => tuning.steps = word.strip_prefix('x')?.parse::<NonZeroU32>().ok()?.get(),
            }
        }
        Some(tuning)
    }
}

/// For each of these speeds, whether it is over half of the greatest.
pub fn are_fast(speeds: Vec<f64>) -> Vec<bool> {
    let greatest = speeds.iter().copied().fold(0.0, f64::max);
    speeds.into_iter().map(|speed| speed > greatest / 2.0).collect()
}
