//! Resting contacts, by warm-started sequential impulses with Coulomb friction.

use super::{Contact, RestPhase, RestScratch, Resting};
use bevy::math::DVec2;

/// Passes over the contacts: the fewest that let a deep heap settle, and more while they are cheap.
const LEAST_PASSES: usize = 9;
const MOST_PASSES: usize = 64;
/// Where nothing dissipates energy, what the solver leaves undone would never die away.
const MOST_ELASTIC_PASSES: usize = 1024;
const CHEAP_VISITS: usize = 30_000;
/// A heap that leans converges sooner, unless it is strained.
const LEANING_PASSES: usize = 6;
const STRAINED_PASSES: usize = 16;
/// Visits to a contact that make one unit of work.
const VISITS_A_UNIT: usize = 2;

/// A ball, or the bit of a wall that one touches.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct SolverBody {
    pub velocity: DVec2,
    /// The speed of its rim, from spin.
    pub rim: f64,
    /// The mass that the solver uses.
    pub mass: f64,
}

impl Resting<'_> {
    /// Applies the last step's loads, and decides how many passes this one gets.
    #[inline(never)]
    pub(super) fn warm_start(
        &mut self,
        RestScratch { pairs, on_walls, movers, strained, resisted, .. }: &mut RestScratch,
    ) -> RestPhase {
        let resting = pairs.partition_point(|pair| pair.rests);
        let pairs = &mut pairs[..resting];
        let rate = self.step.rate;
        self.begin_resisting(resisted);
        let least_passes = match (*strained, self.step.kick > 0.0) {
            (true, _) => STRAINED_PASSES,
            (false, true) => LEANING_PASSES,
            (false, false) => LEAST_PASSES,
        };
        let most_passes = if self.step.lossy || self.step.kick == 0.0 { MOST_PASSES } else { MOST_ELASTIC_PASSES };
        let passes = (CHEAP_VISITS / (resting + on_walls.len() + 1)).clamp(least_passes, most_passes);
        let first_wall = self.balls.len();
        let warm = |contact: &mut Contact, a: &mut SolverBody, b: &mut SolverBody, has_rim: bool| {
            contact.apply(a, b, contact.load, has_rim);
            contact.share += f64::from(contact.lean);
        };
        visit_walls(movers, on_walls, first_wall, warm);
        visit_pairs(movers, pairs, warm);
        visit_walls(movers, on_walls, first_wall, |contact, a, b, has_rim| {
            contact.relax(a, b, rate, self.wall_friction(contact), has_rim)
        });
        RestPhase::Solve(passes)
    }

    /// Makes as many of these passes as the budget allows.
    #[inline(never)]
    pub(super) fn solve(
        &mut self,
        passes: usize,
        RestScratch { pairs, on_walls, movers, resisted, .. }: &mut RestScratch,
    ) -> RestPhase {
        let resting = pairs.partition_point(|pair| pair.rests);
        let pairs = &mut pairs[..resting];
        let rate = self.step.rate;
        let friction = self.step.settings.friction;
        let first_wall = self.balls.len();
        for left in (0..passes).rev() {
            self.resist(resisted, movers, pairs, on_walls);
            if self.balls.own.is_empty() {
                visit_pairs(movers, pairs, |pair, a, b, has_rim| pair.relax(a, b, rate, friction, has_rim));
            } else {
                visit_pairs(movers, pairs, |pair, a, b, has_rim| {
                    pair.relax(a, b, rate, self.pair_friction(pair), has_rim)
                });
            }
            visit_walls(movers, on_walls, first_wall, |contact, a, b, has_rim| {
                contact.relax(a, b, rate, self.wall_friction(contact), has_rim)
            });
            self.budget.spent += ((resting + on_walls.len()) / VISITS_A_UNIT) as u64;
            if self.budget.is_spent() {
                return RestPhase::Solve(left);
            }
        }
        // The walls have the last word.
        visit_walls(movers, on_walls, first_wall, |contact, a, b, _| {
            a.velocity += contact.normal * positive(contact.excess(a, b, rate))
        });
        RestPhase::Hold
    }

    fn pair_friction(&self, pair: &Contact) -> f64 {
        self.step.pair_material(self.balls, pair.ball as usize, pair.other as usize).friction
    }

    #[inline(always)]
    fn wall_friction(&self, contact: &Contact) -> f64 {
        let common = self.step.settings.friction;
        if self.balls.own.is_empty() && self.walls.kinds.own_friction == 0 {
            return common;
        }
        let wall = self.walls.solid(&self.walls.pieces[contact.other as usize]);
        wall.map_or(common, |wall| self.step.wall_material(self.balls, contact.ball as usize, wall).friction)
    }
}

/// Visits each pair with its two movers. Points meet no balls, so both have rims.
#[inline(always)]
fn visit_pairs(
    movers: &mut [SolverBody],
    pairs: &mut [Contact],
    visit: impl Fn(&mut Contact, &mut SolverBody, &mut SolverBody, bool),
) {
    for pair in pairs {
        if let Ok([a, b]) = movers.get_disjoint_mut([pair.ball as usize, pair.other as usize]) {
            visit(pair, a, b, true);
        }
    }
}

/// Visits each resting contact with a wall, and says whether its ball has a rim. The walls' movers
/// are numbered from `first`.
#[inline(always)]
fn visit_walls(
    movers: &mut [SolverBody],
    contacts: &mut [Contact],
    first: usize,
    visit: impl Fn(&mut Contact, &mut SolverBody, &mut SolverBody, bool),
) {
    for (number, contact) in contacts.iter_mut().enumerate().filter(|(_, contact)| contact.rests) {
        if let Ok([a, b]) = movers.get_disjoint_mut([contact.ball as usize, first + number]) {
            let has_rim = contact.smaller > 0.0;
            visit(contact, a, b, has_rim);
        }
    }
}

impl SolverBody {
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
    fn excess(&self, a: &SolverBody, b: &SolverBody, rate: f64) -> f64 {
        (b.velocity - a.velocity).dot(self.normal) - positive(self.gap) * rate
    }

    #[inline(always)]
    fn relax(&mut self, a: &mut SolverBody, b: &mut SolverBody, rate: f64, friction: f64, has_rim: bool) {
        let push = positive(self.load.x + self.excess(a, b, rate));
        let slip = (a.velocity - b.velocity).dot(self.normal.perp()) - a.rim - b.rim;
        // A disc's rim takes twice the change that its centre does; a point has no rim.
        let slide = self.load.y - slip * if has_rim { 1.0 / 3.0 } else { 1.0 };
        let most = friction * push;
        let slide = if slide < most { slide } else { most };
        let load = DVec2::new(push, if slide > -most { slide } else { -most });
        self.apply(a, b, load - self.load, has_rim);
        self.load = load;
    }

    #[inline(always)]
    fn apply(&self, a: &mut SolverBody, b: &mut SolverBody, load: DVec2, has_rim: bool) {
        let change = self.normal.rotate(load);
        let twist = if has_rim { 2.0 * load.y } else { 0.0 };
        (a.velocity, a.rim) = (a.velocity + change * self.share, a.rim - twist * self.share);
        (b.velocity, b.rim) = (b.velocity - change * (1.0 - self.share), b.rim - twist * (1.0 - self.share));
    }
}
