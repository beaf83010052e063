//! Resting contacts, by warm-started sequential impulses with Coulomb friction.

use super::{Contact, Scratch, Stage};
use bevy::math::DVec2;

/// Passes over the contacts: the fewest that let a deep heap settle, and more while they are cheap.
const LEAST_PASSES: usize = 9;
const MOST_PASSES: usize = 64;
/// Where nothing dissipates energy, what the solver leaves undone would never die away.
const MOST_ELASTIC_PASSES: usize = 1024;
const CHEAP_VISITS: usize = 30_000;
/// A heap that leans converges sooner, unless it is strained.
const LEANING_PASSES: usize = 7;
const STRAINED_PASSES: usize = 16;

/// A ball, or the bit of a wall that one touches.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Mover {
    pub velocity: DVec2,
    /// The speed of its rim, from spin.
    pub rim: f64,
    /// The mass that the solver uses.
    pub mass: f64,
}

impl Stage<'_> {
    #[inline(never)]
    pub(super) fn solve(&mut self, Scratch { pairs, on_walls, movers, strained, .. }: &mut Scratch) {
        let resting = pairs.partition_point(|pair| pair.rests);
        let (pairs, rate, friction) = (&mut pairs[..resting], self.step.rate, self.step.settings.friction);
        let least_passes = match (*strained, self.step.kick > 0.0) {
            (true, _) => STRAINED_PASSES,
            (false, true) => LEANING_PASSES,
            (false, false) => LEAST_PASSES,
        };
        let most_passes = if self.step.lossy || self.step.kick == 0.0 { MOST_PASSES } else { MOST_ELASTIC_PASSES };
        let passes = (CHEAP_VISITS / (resting + on_walls.len() + 1)).clamp(least_passes, most_passes);
        self.budget.spent += ((resting + on_walls.len()) * (passes / 4 + 2)) as u64;
        let first_wall = self.balls.len();
        let (walls, balls) = (Some(first_wall), None);
        let warm = |contact: &mut Contact, a: &mut Mover, b: &mut Mover| {
            contact.apply(a, b, contact.load);
            contact.share = contact.leaning_share;
        };
        let relax = |contact: &mut Contact, a: &mut Mover, b: &mut Mover| contact.relax(a, b, rate, friction);
        sweep_over(movers, on_walls, walls, warm);
        sweep_over(movers, pairs, balls, warm);
        sweep_over(movers, on_walls, walls, relax);
        for _ in 0..passes {
            sweep_over(movers, pairs, balls, relax);
            sweep_over(movers, on_walls, walls, relax);
        }
        // The walls have the last word.
        sweep_over(movers, on_walls, walls, |contact, a, b| {
            a.velocity += contact.normal * positive(contact.excess(a, b, rate))
        });
    }
}

/// Visits each resting contact with its two movers. Those of walls are numbered from `walls`.
#[inline(always)]
fn sweep_over(
    movers: &mut [Mover],
    contacts: &mut [Contact],
    walls: Option<usize>,
    visit: impl Fn(&mut Contact, &mut Mover, &mut Mover),
) {
    for (number, contact) in contacts.iter_mut().enumerate().filter(|(_, contact)| contact.rests) {
        let other = walls.map_or(contact.other as usize, |first| first + number);
        if let Ok([a, b]) = movers.get_disjoint_mut([contact.ball as usize, other]) {
            visit(contact, a, b);
        }
    }
}

impl Mover {
    /// Twice its kinetic energy.
    pub fn energy(&self, mass: f64) -> f64 {
        mass * (self.velocity.length_squared() + self.rim * self.rim / 2.0)
    }
}

/// `f64::max` and `min` also handle NaN, which costs time here.
#[inline(always)]
fn positive(number: f64) -> f64 {
    if number > 0.0 { number } else { 0.0 }
}

impl Contact {
    /// How much faster they close than the gap allows.
    #[inline(always)]
    fn excess(&self, a: &Mover, b: &Mover, rate: f64) -> f64 {
        (b.velocity - a.velocity).dot(self.normal) - positive(self.gap) * rate
    }

    #[inline(always)]
    fn relax(&mut self, a: &mut Mover, b: &mut Mover, rate: f64, friction: f64) {
        let push = positive(self.load.x + self.excess(a, b, rate));
        let slip = (a.velocity - b.velocity).dot(self.normal.perp()) - a.rim - b.rim;
        // A disc's rim takes twice the change that its centre does; a point has no rim.
        let (slide, most) = (self.load.y - slip * if self.smaller > 0.0 { 1.0 / 3.0 } else { 1.0 }, friction * push);
        let slide = if slide < most { slide } else { most };
        let load = DVec2::new(push, if slide > -most { slide } else { -most });
        self.apply(a, b, load - self.load);
        self.load = load;
    }

    #[inline(always)]
    fn apply(&self, a: &mut Mover, b: &mut Mover, load: DVec2) {
        let (change, twist) = (self.normal.rotate(load), if self.smaller > 0.0 { 2.0 * load.y } else { 0.0 });
        (a.velocity, a.rim) = (a.velocity + change * self.share, a.rim - twist * self.share);
        (b.velocity, b.rim) = (b.velocity - change * (1.0 - self.share), b.rim - twist * (1.0 - self.share));
    }
}
