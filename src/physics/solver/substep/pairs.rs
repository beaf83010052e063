//! All the contacts between a group's balls: how they begin a step, and what they end it with.
//!
//! Each job here is cut into short loops, because the processor can run several iterations of a short loop at once.

use super::colouring::{Colouring, Edge, LANES};
use super::pair::{WideContact, solve_colour};
use crate::physics::solver::contact::PairContact;
use crate::physics::solver::warm_start::ContactForce;
use crate::physics::tolerance::{MOST_REST_OFFSET, RESTING_OVERLAP, SETTLED_OVERLAP};
use std::array::from_fn;
use wide::f32x4;

/// Wide contacts that are set up together.
const FEW: usize = 16;
/// The [relaxation](WideContact::relaxation) of a contact that bears a load. A change of load then spreads through a
/// heap more quickly than the springs alone would pass it on, and only that difference damps the heap's swaying.
/// It is unstable from 4/3 on. A new contact is not over-relaxed, since it would bounce.
const OVER_RELAXATION: f32 = 1.2;
/// The least friction at which a contact grows a rest offset. With less, the lifting would keep a heap stirring for
/// ever.
const GRIPPING_FRICTION: f32 = 0.1;
/// The share of a gap that a contact's rest offset loses in a step.
const THINNING: f32 = 0.1;

/// What a contact needs to know of a ball and its island.
#[derive(Clone, Copy, Default)]
pub struct Properties {
    /// Its radius and its mass, and the factors that turn a length and an acceleration into the island's units.
    pub size: f32x4,
    pub softness: Softness,
}

/// How soft an island's contacts are. A contact is a damped spring, whose impulse tends to the one that its overlap
/// calls for.
///
/// The vector holds three numbers. The *bias* is the share of its overlap that a contact undoes in a substep. The
/// *leak* is the bias divided by the stiffness. The *lift* is the share of its overlap that its rest offset gains in a
/// step.
#[derive(Clone, Copy, Default)]
pub struct Softness(f32x4);

impl Softness {
    pub const RIGID: Self = Self(f32x4::ZERO);

    /// `frequency` is in radians a substep. At rest, the overlap is the impulse over its square.
    pub fn new(frequency: f64, bias: f64, lift: f64) -> Self {
        Self(f32x4::from_array([bias, bias / (frequency * frequency), lift, 0.0].map(|share| share as f32)))
    }
}

/// The worst of a ball's contacts, in the island's units.
#[derive(Clone, Copy, Default)]
pub struct Extremes(f32x4);

impl Extremes {
    /// The sum of a contact's normal impulses.
    #[inline(always)]
    pub fn total(self) -> f32 {
        self.0.as_array()[0]
    }

    /// The deepest overlap, as a share of the smaller radius.
    #[inline(always)]
    pub fn overlap(self) -> f32 {
        self.0.as_array()[1]
    }

    /// Its last normal impulse, over the smaller radius.
    #[inline(always)]
    pub fn load(self) -> f32 {
        self.0.as_array()[2]
    }

    /// The deepest overlap among the contacts that have too little friction to grow a rest offset.
    #[inline(always)]
    pub fn slippery_overlap(self) -> f32 {
        self.0.as_array()[3]
    }
}

/// What four contacts need only at the two ends of a step.
#[derive(Clone, Copy, Default)]
struct Ends {
    /// The place of each contact in the list of pairs, as in [`Edge::pair`].
    pairs: [u32; LANES],
    /// The smaller radius, and the sum of the two.
    radius: f32x4,
    radii: f32x4,
    per_acceleration: f32x4,
    lift: f32x4,
    /// The fields of each contact's [`ContactForce`].
    push: f32x4,
    slide: f32x4,
    rest_offset: f32x4,
}

#[derive(Clone, Default)]
pub struct PairConstraints {
    colouring: Colouring,
    contacts: Vec<WideContact>,
    ends: Vec<Ends>,
    /// For each body, once the step has been [finished](Self::finish).
    pub extremes: Vec<Extremes>,
}

impl PairConstraints {
    /// Takes on these contacts, and applies their last loads to the bodies.
    #[inline(never)]
    pub fn set_up(
        &mut self,
        edges: &[Edge],
        pairs: &[PairContact],
        properties: &[Properties],
        velocities: &mut [f32x4],
    ) {
        self.colouring.colour(edges, properties.len() as u32 - 1);
        self.extremes.clear();
        self.extremes.resize(properties.len(), Extremes::default());
        let count = self.colouring.sizes().sum();
        self.contacts.resize(count, WideContact::default());
        self.ends.resize(count, Ends::default());
        let mut fours = self.colouring.fours();
        for (contacts, ends) in self.contacts.chunks_mut(FEW).zip(self.ends.chunks_mut(FEW)) {
            for ((contact, ends), four) in contacts.iter_mut().zip(&mut *ends).zip(&mut fours) {
                describe(contact, ends, four, pairs, properties);
            }
            for (contact, ends) in contacts.iter_mut().zip(ends) {
                ends.load(contact);
            }
            for contact in contacts {
                contact.scatter(velocities, [contact.applied[0], contact.applied[1], contact.slide * 2.0]);
            }
        }
    }

    /// One pass. See [`solve_colour`].
    #[inline(always)]
    pub fn solve(&mut self, velocities: &mut [f32x4], is_last: bool) {
        let mut first = 0;
        for size in self.colouring.sizes() {
            solve_colour(&mut self.contacts[first..first + size], velocities, is_last);
            first += size;
        }
    }

    /// Gives the pairs the loads that they end the step with, and finds each body's extremes.
    #[inline(never)]
    pub fn finish(&mut self, pairs: &mut [PairContact]) {
        let extremes = &mut self.extremes[..];
        let mut worsts = [[f32x4::ZERO; LANES]; FEW];
        for (contacts, ends) in self.contacts.chunks(FEW).zip(self.ends.chunks_mut(FEW)) {
            for ((contact, ends), worst) in contacts.iter().zip(&mut *ends).zip(&mut worsts) {
                *worst = ends.unload(contact);
            }
            for ((contact, ends), worst) in contacts.iter().zip(&*ends).zip(&worsts) {
                for lane in 0..LANES {
                    for side in &contact.bodies {
                        let Extremes(known) = &mut extremes[side[lane] as usize];
                        *known = known.fast_max(worst[lane]);
                    }
                    if let Some(pair) = pairs.get_mut(ends.pairs[lane] as usize) {
                        let [push, slide, rest_offset] =
                            [&ends.push, &ends.slide, &ends.rest_offset].map(|all| all.as_array()[lane]);
                        pair.load = ContactForce { push, slide, rest_offset };
                    }
                }
            }
        }
    }
}

/// Transposes four pairs into SIMD lanes.
#[inline(always)]
fn describe(
    contact: &mut WideContact,
    ends: &mut Ends,
    four: &[Edge; LANES],
    pairs: &[PairContact],
    all: &[Properties],
) {
    let pairs: [&PairContact; LANES] =
        from_fn(|lane| pairs.get(four[lane].pair as usize).unwrap_or(&PairContact::UNUSED));
    let bodies: [[u32; LANES]; 2] = from_fn(|side| from_fn(|lane| four[lane].bodies[side]));
    let properties = |side: usize, lane: usize| &all[bodies[side][lane] as usize];
    let [a_radius, a_mass, per_length, per_acceleration] = f32x4::transpose(from_fn(|lane| properties(0, lane).size));
    let [b_radius, b_mass, ..] = f32x4::transpose(from_fn(|lane| properties(1, lane).size));
    let [bias, leak, lift, _] = f32x4::transpose(from_fn(|lane| properties(0, lane).softness.0));
    let [x, y, ..] =
        f32x4::transpose(from_fn(|lane| f32x4::from_array([pairs[lane].offset.x, pairs[lane].offset.y, 0.0, 0.0])));
    let [friction, push, slide, rest_offset] = f32x4::transpose(from_fn(|lane| {
        let PairContact { friction, load, .. } = *pairs[lane];
        f32x4::from_array([friction, load.push, load.slide, load.rest_offset])
    }));
    let per_mass = f32x4::ONE / (a_mass + b_mass);
    contact.bodies = bodies;
    contact.offset = [x * per_length, y * per_length];
    contact.shares = [b_mass * per_mass, a_mass * per_mass];
    contact.friction = friction;
    contact.bias = bias;
    contact.relaxation = push.simd_gt(f32x4::ZERO).select(f32x4::splat(OVER_RELAXATION), f32x4::ONE);
    contact.retention = f32x4::ONE / (leak * contact.relaxation + 1.0);
    contact.total = f32x4::ZERO;
    *ends = Ends {
        pairs: from_fn(|lane| four[lane].pair),
        radius: a_radius.fast_min(b_radius),
        radii: a_radius + b_radius,
        per_acceleration,
        lift,
        push,
        slide,
        rest_offset,
    };
}

impl Ends {
    /// Gives four contacts their reach, and their last loads as impulses.
    #[inline(always)]
    fn load(&self, contact: &mut WideContact) {
        let (normal, distance) = contact.measure();
        let reach = self.radii + self.rest_offset * self.radius;
        // The slight overlap that a heap rests with must not throw its balls apart once they bear nothing.
        let forgiven = (reach - distance).fast_min(self.radius * SETTLED_OVERLAP as f32).fast_max(f32x4::ZERO);
        contact.reach = reach - (forgiven & self.push.simd_le(f32x4::ZERO));
        contact.replace_impulse(normal, self.push * self.per_acceleration, self.slide * self.per_acceleration);
    }

    /// Takes back the loads, and lets the rest offsets grow. Returns each contact's [`Extremes`].
    #[inline(always)]
    fn unload(&mut self, contact: &WideContact) -> [f32x4; LANES] {
        let (_, distance) = contact.measure();
        let [x, y] = contact.applied;
        let push = (x * x + y * y - contact.slide * contact.slide).fast_max(f32x4::ZERO).sqrt();
        let per_radius = f32x4::ONE / self.radius;
        let overlap = (self.radii - distance) * per_radius;
        let grips = contact.friction.simd_ge(f32x4::splat(GRIPPING_FRICTION));
        let gain = grips & ((overlap - RESTING_OVERLAP as f32).fast_max(f32x4::ZERO) * self.lift);
        let loss = (-overlap).fast_max(f32x4::ZERO) * THINNING;
        let to_world = f32x4::ONE / self.per_acceleration;
        self.rest_offset =
            (self.rest_offset + gain - loss).fast_max(f32x4::ZERO).fast_min(f32x4::splat(MOST_REST_OFFSET as f32));
        self.push = push * to_world;
        self.slide = contact.slide * to_world;
        f32x4::transpose([contact.total, overlap, push * per_radius, !grips & overlap])
    }
}
