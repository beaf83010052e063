//! How stiff each island's contacts are, and so how many substeps it takes.
//!
//! One pass of impulses carries a load only to the next ball, so stiffer contacts need shorter substeps.
//! An island that is deep, or has heavy balls on light ones, needs stiffer contacts, and so takes more substeps.
//!
//! A soft contact sinks under its load, and a heap that is settling is lifted out of that overlap. A contact with
//! friction grows a *rest offset*, a gap at which it begins to push, until that makes up for its sinking. This costs
//! nothing, but would keep a slippery heap stirring for ever. Such a heap is stiffened instead.

use super::Solver;
use super::contact::Contacts;
use super::group::Schedule;
use super::island::{Island, Islands};
use super::substep::Softness;
use crate::physics::tolerance::{
    FLOWING_SINK, IMPACT_SINK, RESTING_SINK, SETTLING_SINK, SETTLING_SPEED, STALLING_COLUMNS,
};

/// The fewest substeps of one pass in a whole step, and the most of any kind.
const LEAST_SUBSTEPS: f64 = 8.0;
const MOST_SUBSTEPS: f64 = 256.0;
/// The fewest substeps in any part of a step of an island with a joint or links. The hit that it was handed over at must
/// be past by the last, whose impulses are kept as loads.
const LEAST_MACHINE_SUBSTEPS: f64 = 4.0;
/// How many times a step may visit balls and still count as cheap. An island that needs under half of this takes more
/// passes in each substep, up to [`MOST_PASSES`]. Extra passes keep it from vibrating after a hit, which would loosen
/// the grip of its friction.
const CHEAP_VISITS: f64 = 16_000.0;
const MOST_PASSES: u32 = 8;
/// An island that loses no energy has rigid contacts, and takes one substep of many passes. It gets about this many
/// visits to its balls, within [`RIGID_PASSES`].
const RIGID_VISITS: u32 = 15_000;
const RIGID_PASSES: (u32, u32) = (8, 1024);
/// The factors by which an island's frequency may fall or rise in a step. A sudden change would make it jump.
const SOFTENING: f64 = 0.97;
const STIFFENING: f64 = 1.015;
/// The factor by which it may fall at once, as its steps grow longer, and keep its loads.
const SUDDEN_SOFTENING: f64 = 0.5;
/// Times the weight of a column of its balls: the most that one contact is taken to bear. Balls that do not
/// fit their room overlap however stiff they are, and would otherwise call for ever more substeps.
const FORCE_CHAIN: f64 = 6.0;
/// Share of a radius by which the shock of a wall that may stall sinks a small island's balls into each other.
const PINCH_SINK: f64 = 0.001;
/// A ratio of masses up to which the fewest substeps can stop any pair that a heap absorbs.
const EVEN_MASSES: f64 = 4.0;
/// Steps in which a contact undoes most of an overlap that its load does not call for.
const RELAXATION_STEPS: f64 = 6.0;
/// Steps for each radian of an island's swaying as a whole. The contacts damp swaying best at about this pace, so no
/// island is left softer.
const SLOWEST_SWAY: f64 = 3.0;
/// An island of up to this many balls gets only [`CAREFUL_SLOP`] of the usual slop.
const FEW_BALLS: u32 = 256;
const CAREFUL_SLOP: f64 = 0.4;
/// An island of up to this many balls that walls may squeeze gets only [`PINCHED_SLOP`] of the usual slop.
const FEW_PINCHED: u32 = 64;
const PINCHED_SLOP: f64 = 0.1;
/// Steps' worth of gravity. With less slop, a ball that merely falls for a step would set off hits.
const LEAST_SLOP_FALL_SPEEDS: f64 = 1.5;
/// How many balls a row may have for it to be stopped as a rigid body. That is done when two of them close faster than
/// [`ROW_SHOCK`] times the resting speed.
const ROW_LENGTHS: std::ops::RangeInclusive<u32> = 5..=128;
const ROW_SHOCK: f64 = 0.1;
/// In each step, a rest offset grows by a share of its contact's overlap. That share is this number, times the square
/// of the radians that the island sways in a step, up to [`MOST_LIFT`].
const LIFT_SWAYS: f64 = 1.5;
const MOST_LIFT: f64 = 0.12;

impl Solver<'_> {
    /// Looks at the pairs of the few islands that need it: rows, those whose masses differ widely, and those that are
    /// not yet known to lose energy.
    #[inline(never)]
    pub(super) fn inspect_pairs(&self, islands: &mut Islands, contacts: &Contacts) {
        let needs_it =
            |island: &Island| island.is_solved && (!island.is_lossy || island.is_uneven() || island.is_row());
        for island in &mut islands.all {
            island.is_inspected = needs_it(island);
        }
        if !islands.all.iter().any(|island| island.is_inspected) {
            return;
        }
        for pair in &contacts.pairs {
            let Some(island) = islands.get_mut(pair.ball).filter(|island| island.is_inspected) else { continue };
            let (ball, other) = (pair.ball as usize, pair.other as usize);
            island.is_lossy |= self.interval.pair_material(self.balls, ball, other).is_lossy();
            let (a, b) = (&self.balls.bodies[ball], &self.balls.bodies[other]);
            let closing = (b.velocity - a.velocity).dot(pair.offset.as_dvec2()) / (a.radius + b.radius);
            island.closing = island.closing.max(closing);
            if island.is_uneven() {
                let ratio = self.balls.details[ball].mass / self.balls.details[other].mass;
                // The lighter ball may be backed by others, and must then stop the heavier.
                let to_stop = closing * ratio.max(ratio.recip()).sqrt() / (IMPACT_SINK * a.radius.min(b.radius));
                island.impact_frequency = island.impact_frequency.max(to_stop);
            }
        }
    }
}

/// Lowers the warm start of the islands that have softened suddenly. Their old loads would throw them apart.
pub fn rescale_loads(islands: &mut Islands, contacts: &mut Contacts) {
    if islands.all.iter().all(|island| island.load_scale.is_none()) {
        return;
    }
    let pairs = contacts.pairs.iter_mut().map(|pair| (pair.ball, &mut pair.load));
    let on_walls = contacts.on_walls.iter_mut().map(|contact| (contact.ball, &mut contact.load));
    for (ball, load) in pairs.chain(on_walls) {
        if let Some(scale) = islands.get_mut(ball).and_then(|island| island.load_scale) {
            *load = load.scaled(scale);
        }
    }
}

impl Island {
    /// The closing speed that the sweep ignores between its balls. A small island can afford more hits, and one with
    /// uneven masses is slow to undo overlap.
    pub fn slop(&self) -> f64 {
        if self.is_pinched && self.size <= FEW_PINCHED {
            // It may have no room in which to undo an overlap.
            return (self.timestep.slop() * PINCHED_SLOP)
                .max(LEAST_SLOP_FALL_SPEEDS * self.gravity * self.timestep.seconds);
        }
        let is_careful = self.size <= FEW_BALLS || self.is_uneven();
        let slop = self.timestep.slop() * if is_careful { CAREFUL_SLOP } else { 1.0 };
        slop.max(LEAST_SLOP_FALL_SPEEDS * self.timestep.fall_speed)
    }

    pub fn is_uneven(&self) -> bool {
        self.masses.most > EVEN_MASSES * self.masses.least
    }

    /// Chooses the island's stiffness for this step, and returns the substeps and passes that it needs.
    pub fn schedule(&mut self) -> Schedule {
        self.lasting_share = 1.0;
        if !self.is_lossy {
            // Soft contacts would take energy.
            self.frequency = 0.0;
            self.softness = Softness::RIGID;
            let passes = (RIGID_VISITS / self.size).next_power_of_two().clamp(RIGID_PASSES.0, RIGID_PASSES.1);
            return Schedule { substeps: 1, passes, impact_passes: 0 };
        }
        let step = self.timestep.seconds;
        // Balls that a wall squeezes cannot be lifted out of each other.
        let liveliness =
            if self.is_pinched { 1.0 } else { self.agitation / (SETTLING_SPEED * self.timestep.rest_speed()) };
        let stillness = 1.0 - liveliness;
        self.settling = if stillness > 0.0 { self.settling.saturating_add(1) } else { 0 };

        let wanted = self.wanted_frequency();
        let visits = f64::from(self.size) * (wanted * step).clamp(LEAST_SUBSTEPS, MOST_SUBSTEPS);
        let passes = 1_u32 << ((CHEAP_VISITS / visits) as u32).clamp(1, MOST_PASSES).ilog2();
        let passes = passes.max(self.joint_passes());
        // A substep of one pass must be no longer than a radian of ringing. Further passes stiffen it less than
        // further substeps would; half of what they gain is spent on stiffness, and half on fewer substeps.
        let radians = f64::from(passes).sqrt();
        let least = LEAST_SUBSTEPS * radians.sqrt();
        let frequency = wanted.max(least / step).min(MOST_SUBSTEPS * radians / step);
        let softening = frequency / self.frequency;
        self.load_scale = (softening < SUDDEN_SOFTENING).then_some((softening * softening) as f32);
        self.frequency = frequency;
        let fewest = if self.has_machine { LEAST_MACHINE_SUBSTEPS } else { 1.0 };
        let substeps = (self.frequency * self.seconds / radians).round().max(fewest) as u32;
        // With only eight counts from each power of two to the next, more islands share a group.
        let substeps = substeps.next_multiple_of((substeps.next_power_of_two() / 16).max(1));

        // A rest offset that grew faster than the island's swaying is damped would keep it swaying.
        let sway = self.frequency * step / self.slowness(self.masses.least);
        let lift = (LIFT_SWAYS * sway * sway).min(MOST_LIFT) * (2.0 * stillness).clamp(0.0, 1.0);
        let substep = self.seconds / f64::from(substeps);
        if self.has_machine {
            self.lasting_share = (2.0 * frequency * substep / radians).min(1.0) as f32;
        }
        self.softness = Softness::new(self.frequency * substep, substep / (RELAXATION_STEPS * step), lift);
        Schedule { substeps, passes, impact_passes: self.impact_passes() }
    }

    /// A pass hands on only one ball's worth of momentum from a joint to the wall behind that ball. With too few, a heavy
    /// joint would ring, and the ball would creep out from under it.
    fn joint_passes(&self) -> u32 {
        let cheap = CHEAP_VISITS / (LEAST_SUBSTEPS * f64::from(self.size));
        1 << (self.joint_ratio.min(cheap) as u32).clamp(1, RIGID_PASSES.1).ilog2()
    }

    /// A shock would run down a row of soft contacts, and throw the last balls off its end. So the row is first
    /// stopped as a rigid one, which takes passes in proportion to the square of its length.
    fn impact_passes(&self) -> u32 {
        if !self.is_row() || self.has_machine || self.closing < ROW_SHOCK * self.timestep.rest_speed() {
            return 0;
        }
        (2 * self.size * self.size).next_power_of_two().min(RIGID_PASSES.1)
    }

    /// Whether it is one ball deep or one wide, and short enough for that.
    fn is_row(&self) -> bool {
        let is_thin = || self.layers() < 2.0 || 2.0 * self.layers() > f64::from(self.size);
        ROW_LENGTHS.contains(&self.size) && is_thin()
    }

    fn wanted_frequency(&self) -> f64 {
        let step = self.timestep.seconds;
        let pull = (self.timestep.fall_speed + self.top_speed) / step;
        let force_chain = if self.is_pinched { STALLING_COLUMNS } else { FORCE_CHAIN };
        let most_load = force_chain * self.column() / self.masses.least * pull / self.radius;
        // A joint or a link can press with far more than the balls' own weight.
        let load = if self.has_machine { self.load } else { self.load.min(most_load) };
        let to_bear = |sink: f64| (load / sink).sqrt();
        let (factor, sink) = match self.settling {
            0 => (SOFTENING, FLOWING_SINK),
            _ if self.slippery_overlap > RESTING_SINK && self.frequency < to_bear(RESTING_SINK) => {
                (STIFFENING, SETTLING_SINK)
            }
            _ => (1.0, SETTLING_SINK),
        };
        let to_damp = self.slowness(self.mean_mass()) / (SLOWEST_SWAY * step);
        (factor * self.frequency).max(to_bear(sink)).max(to_damp).max(self.impact_frequency).max(self.pinch_frequency())
    }

    /// As far as that is cheap, a wall stalls before it has squeezed an island by enough to see.
    fn pinch_frequency(&self) -> f64 {
        let cheap = CHEAP_VISITS / f64::from(2 * self.size) / self.timestep.seconds;
        match self.is_pinched && self.size > 1 {
            true if self.is_on_stalled_wall => cheap,
            true => cheap.min(self.wall_advance / (PINCH_SINK * self.radius)),
            false => 0.0,
        }
    }

    /// About how many times more slowly the whole of it sways than a contact between balls of this mass rings.
    fn slowness(&self, mass: f64) -> f64 {
        (self.column() / mass * self.layers()).sqrt()
    }

    /// The mass of a column of its balls, with the heaviest on top.
    pub fn column(&self) -> f64 {
        self.mean_mass() * (self.layers() - 1.0) + self.masses.most
    }

    fn mean_mass(&self) -> f64 {
        self.mass / f64::from(self.size)
    }

    /// About how many balls deep it is.
    fn layers(&self) -> f64 {
        let size = f64::from(self.size);
        let across = 1.0 + (self.breadth.most - self.breadth.least) / (2.0 * self.radii / size);
        let lies_level = self.has_down && self.added_pull < self.gravity;
        if lies_level { (size / across).max(1.0) } else { size.sqrt() }
    }
}
