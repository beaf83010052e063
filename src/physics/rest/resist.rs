//! Braking and rolling resistance in a heap: one more constraint on each ball, solved with its contacts.

use super::{RestScratch, Resting};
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
    /// Starts from the last step's resistance, as the contacts do from their loads. Otherwise a heap would creep.
    pub(super) fn begin_resisting(&self, RestScratch { resisted, movers, lanes, groups, .. }: &mut RestScratch) {
        let resists = self.step.settings.rolling > 0.0 || self.balls.fields.iter().any(|field| field.braking > 0.0);
        resisted.clear();
        resisted.resize(if resists { self.balls.len() } else { 0 }, Resisted::default());
        let scale = self.grips.scale_for(self.step.period);
        let known = resisted.len().min(self.grips.resisted.len());
        for index in groups.balls().take_while(|&index| index < known) {
            let (so_far, (velocity, rim)) = (&mut resisted[index], self.grips.resisted[index]);
            so_far.velocity = (velocity * scale).as_dvec2();
            so_far.rim = (rim * scale).into();
            lanes.edit(index, &mut movers[index], |mover| {
                mover.velocity += so_far.velocity;
                mover.rim += so_far.rim;
            });
        }
    }

    pub(super) fn remember_resistance(&mut self, resisted: &[Resisted]) {
        self.grips.resisted.clear();
        self.grips.resisted.extend(resisted.iter().map(|made| (made.velocity.as_vec2(), made.rim as f32)));
    }

    /// Brings each ball as near to a stop as its resistance can.
    pub(super) fn resist(&self, RestScratch { resisted, movers, lanes, on_walls, groups, .. }: &mut RestScratch) {
        if resisted.is_empty() {
            return;
        }
        lanes.for_each(|pair| {
            resisted[pair.ball].load += f64::from(pair.load.x * pair.shares[0]);
            resisted[pair.other].load += f64::from(pair.load.x * pair.shares[1]);
        });
        for contact in on_walls.iter().filter(|contact| contact.rests) {
            resisted[contact.ball as usize].load += contact.load.x;
        }
        for index in groups.balls() {
            let (so_far, mover) = (&mut resisted[index], &mut movers[index]);
            let braking = self.step.field(self.balls, index).braking * self.step.seconds;
            let on_rim = braking + 2.0 * self.step.settings.rolling * so_far.load.max(0.0);
            lanes.edit(index, mover, |mover| {
                let velocity = (so_far.velocity - mover.velocity).clamp_length_max(braking);
                let rim = (so_far.rim - mover.rim).min(on_rim).max(-on_rim);
                mover.velocity += velocity - so_far.velocity;
                mover.rim += rim - so_far.rim;
                *so_far = Resisted { velocity, rim, load: 0.0 };
            });
        }
    }
}
