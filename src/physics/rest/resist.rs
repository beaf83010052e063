//! Braking and rolling resistance in a heap: one more constraint on each ball, solved with its contacts.

use super::solve::SolverBody;
use super::{Contact, Resting};
use bevy::math::DVec2;

#[derive(Clone, Copy, Default)]
pub struct Resisted {
    /// The changes that resistance has made so far in this step.
    velocity: DVec2,
    rim: f64,
    /// The change of speed that the ball's contacts press into it.
    load: f64,
}

impl Resting<'_> {
    pub(super) fn begin_resisting(&self, resisted: &mut Vec<Resisted>) {
        let resists = self.step.settings.rolling > 0.0 || self.balls.fields.iter().any(|field| field.braking > 0.0);
        resisted.clear();
        resisted.resize(if resists { self.balls.len() } else { 0 }, Resisted::default());
    }

    /// Brings each ball as near to a stop as its resistance can.
    pub(super) fn resist(
        &self,
        resisted: &mut [Resisted],
        movers: &mut [SolverBody],
        pairs: &[Contact],
        on_walls: &[Contact],
    ) {
        if resisted.is_empty() {
            return;
        }
        for pair in pairs {
            resisted[pair.ball as usize].load += pair.load.x * pair.share;
            resisted[pair.other as usize].load += pair.load.x * (1.0 - pair.share);
        }
        for contact in on_walls.iter().filter(|contact| contact.rests) {
            resisted[contact.ball as usize].load += contact.load.x;
        }
        for (index, (so_far, mover)) in resisted.iter_mut().zip(movers).enumerate() {
            let braking = self.step.field(self.balls, index).braking * self.step.seconds;
            let on_rim = braking + 2.0 * self.step.settings.rolling * so_far.load.max(0.0);
            let velocity = (so_far.velocity - mover.velocity).clamp_length_max(braking);
            let rim = (so_far.rim - mover.rim).min(on_rim).max(-on_rim);
            mover.velocity += velocity - so_far.velocity;
            mover.rim += rim - so_far.rim;
            *so_far = Resisted { velocity, rim, load: 0.0 };
        }
    }
}
