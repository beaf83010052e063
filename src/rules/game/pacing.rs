//! How fast a shot is shown: it lingers on each brick and kick, and slows into the winning hit. No result depends on
//! it.

use super::pieces::Goals;
use super::shot::{Shot, Smash};

/// Real seconds for each of a shot's first bricks and kicks, and the simulated seconds that such a pause is spread
/// over.
const PAUSE: f64 = 1.0 / 30.0;
const SPREAD: f64 = 0.02;
/// Real seconds for which a shot's first burst hangs, so that it has weight.
const BURST_PAUSE: f64 = 0.45;
/// Past this place in a chain the pauses shorten, so that a great shot gathers pace.
const UNHURRIED: f64 = 40.0;
/// The simulated seconds of slow motion before and after the winning hit, and the real seconds that it adds.
const LEAD_IN: f64 = 0.08;
const LEAD_OUT: f64 = 0.03;
const SLOW_MOTION: f64 = 0.8;
/// How many times as fast the rest of a shot is shown, once it has won.
const AFTERMATH: f64 = 3.0;

/// A map from a shot's simulated time to real time.
#[derive(Clone, Debug, Default)]
pub struct Pacing {
    /// When each pause is, and its length.
    pauses: Vec<(f64, f64)>,
    /// The smash that clears the board.
    pub climax: Option<Smash>,
}

impl Pacing {
    /// For a shot that was fired with these goals standing.
    pub fn new(Shot { smashes, kicks, .. }: &Shot, standing: Goals) -> Self {
        let bricks = smashes.iter().filter(|smash| smash.is_brick).map(|smash| smash.seconds);
        let placed = bricks.zip(1u32..).chain(kicks.iter().copied().zip(1..));
        let pauses = placed.map(|(seconds, place)| (seconds, PAUSE * (UNHURRIED / f64::from(place)).min(1.0)));
        let burst = smashes.iter().find(|smash| smash.is_burst).map(|smash| (smash.seconds, BURST_PAUSE));
        let left = smashes.iter().fold(standing, |left, smash| left & !smash.goal);
        let last = smashes.iter().rfind(|smash| smash.goal & standing != 0);
        Self { pauses: pauses.chain(burst).collect(), climax: last.copied().filter(|_| left == 0) }
    }

    /// The real time at which a simulated one is shown. Only differences mean anything.
    pub fn real(&self, seconds: f64) -> f64 {
        let Some(climax) = self.climax else { return self.with_pauses(seconds) };
        let slowed = SLOW_MOTION * ramp(seconds, climax.seconds - LEAD_IN, LEAD_IN + LEAD_OUT);
        let until_won = self.with_pauses(seconds.min(climax.seconds + LEAD_OUT));
        until_won + slowed + (self.with_pauses(seconds) - until_won) / AFTERMATH
    }

    fn with_pauses(&self, seconds: f64) -> f64 {
        seconds + self.pauses.iter().map(|&(at, pause)| pause * ramp(seconds, at - SPREAD / 2.0, SPREAD)).sum::<f64>()
    }

    /// The simulated seconds to show, from `now` on, in this many real ones.
    pub fn advance(&self, now: f64, real_seconds: f64) -> f64 {
        const HALVINGS: u32 = 24;
        let wanted = self.real(now) + real_seconds;
        let (mut least, mut most) = (0.0_f64, AFTERMATH * real_seconds);
        for _ in 0..HALVINGS {
            let middle = least.midpoint(most);
            if self.real(now + middle) < wanted {
                least = middle;
            } else {
                most = middle;
            }
        }
        most
    }
}

/// It rises from 0 to 1 over this length of time.
fn ramp(seconds: f64, start: f64, length: f64) -> f64 {
    ((seconds - start) / length).clamp(0.0, 1.0)
}
