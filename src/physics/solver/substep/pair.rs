//! Ball against ball, four contacts at a time.
//!
//! An impulse is a change of relative velocity, which the two balls share out by their true masses.

use super::SolverBody;
use super::colouring::{LANES, Lanes};
use crate::physics::solver::contact::Pair;
use crate::physics::solver::warm_start::Load;
use crate::physics::tolerance::{MOST_SKIN, RESTING_OVERLAP, SETTLED_OVERLAP};
use std::array::from_fn;
use wide::f32x4;

/// Wide contacts that go through a pass together.
const FEW: usize = 12;
/// The least friction at which a contact grows a skin. With less, the lifting would keep a heap stirring for ever.
const GRIPPING_FRICTION: f32 = 0.1;
/// The share of a gap that a contact's skin loses in a step.
const THINNING: f32 = 0.1;

/// What a contact needs to know of a ball and its island.
#[derive(Clone, Copy, Default)]
pub struct Properties {
    /// Its radius and its mass, and the factors that turn a length and an acceleration into the island's units.
    pub size: f32x4,
    pub softness: Softness,
}

/// A contact is a damped spring: its impulse tends to the one that its overlap calls for.
#[derive(Clone, Copy, Default)]
pub struct Softness {
    /// The share of its overlap that it undoes in a substep.
    bias: f32,
    /// The share of its impulse that lasts a substep.
    retention: f32,
    /// The share of its overlap that its skin gains in a step.
    lift: f32,
}

impl Softness {
    pub const RIGID: Self = Self { bias: 0.0, retention: 1.0, lift: 0.0 };

    /// `frequency` is in radians a substep. At rest, the overlap is the impulse over its square.
    pub fn new(frequency: f64, bias: f64, lift: f64) -> Self {
        let stiffness = frequency * frequency;
        Self { bias: bias as f32, retention: (stiffness / (stiffness + bias)) as f32, lift: lift as f32 }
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

    /// As a share of the smaller radius.
    #[inline(always)]
    pub fn overlap(self) -> f32 {
        self.0.as_array()[1]
    }

    /// The same as [`Self::overlap`], of those that are too slippery to grow a skin.
    #[inline(always)]
    pub fn slippery_overlap(self) -> f32 {
        self.0.as_array()[3]
    }

    /// Its last normal impulse, over the smaller radius.
    #[inline(always)]
    pub fn load(self) -> f32 {
        self.0.as_array()[2]
    }
}

/// Up to four contacts that share no ball.
#[derive(Clone, Copy)]
pub struct WideContact {
    bodies: [Lanes; 2],
    /// The first centre as the second saw it at the step's start, and the distance at which they begin to push.
    offset: [f32x4; 2],
    reach: f32x4,
    /// What each takes of an impulse.
    shares: [f32x4; 2],
    friction: f32x4,
    bias: f32x4,
    retention: f32x4,
    /// The impulse as a vector, and its part along the tangent.
    applied: [f32x4; 2],
    slide: f32x4,
    /// The sum of its normal impulses.
    total: f32x4,
}

/// Four pairs of balls, as the second of each sees the first.
#[derive(Clone, Copy, Default)]
struct Relative {
    normal: [f32x4; 2],
    /// Negative in overlap.
    gap: f32x4,
    /// Its `x` and `y`, and then the sum of the rims' speeds.
    velocity: [f32x4; 3],
}

/// A change of that velocity.
type Change = [f32x4; 3];

/// One pass over contacts that share no ball. It takes a few at a time through each of three short loops, since
/// the processor can overlap those and not one long one.
#[inline(never)]
pub fn solve_colour(contacts: &mut [WideContact], bodies: &mut [SolverBody]) {
    if let [contact] = contacts {
        let change = contact.solve(&contact.gather(bodies));
        return contact.scatter(bodies, change);
    }
    let mut relatives = [Relative::default(); FEW];
    for few in contacts.chunks_mut(FEW) {
        for (contact, relative) in few.iter().zip(&mut relatives) {
            *relative = contact.gather(bodies);
        }
        for (contact, relative) in few.iter_mut().zip(&mut relatives) {
            relative.velocity = contact.solve(relative);
        }
        for (contact, relative) in few.iter().zip(&relatives) {
            contact.scatter(bodies, relative.velocity);
        }
    }
}

impl WideContact {
    /// It also applies the pairs' loads to the bodies.
    #[inline(always)]
    pub fn new(
        pairs: [&Pair; LANES],
        places: [Lanes; 2],
        properties: &[Properties],
        bodies: &mut [SolverBody],
    ) -> Self {
        let [a, b] = places.map(|side| from_fn::<_, LANES, _>(|lane| &properties[side[lane] as usize]));
        let [a_radius, a_mass, per_length, per_acceleration] = f32x4::transpose(from_fn(|lane| a[lane].size));
        let [b_radius, b_mass, ..] = f32x4::transpose(from_fn(|lane| b[lane].size));
        let [x, y, push, slide] = f32x4::transpose(from_fn(|lane| {
            let Pair { offset, load, .. } = pairs[lane];
            f32x4::from_array([offset.x, offset.y, load.push, load.slide])
        }));
        let skin = f32x4::from_array(from_fn(|lane| pairs[lane].load.skin));
        let per_mass = f32x4::ONE / (a_mass + b_mass);
        let offset = [x * per_length, y * per_length];
        let (normal, distance) = split(offset);
        // The slight overlap that a heap rests with must not throw its balls apart once they bear nothing.
        let reach = a_radius + b_radius + skin * a_radius;
        let forgiven = (reach - distance).fast_min(a_radius * SETTLED_OVERLAP as f32).fast_max(f32x4::ZERO);
        let reach = reach - (forgiven & push.simd_le(f32x4::ZERO));
        let mut contact = Self {
            bodies: places,
            offset,
            reach,
            shares: [b_mass * per_mass, a_mass * per_mass],
            friction: f32x4::from_array(from_fn(|lane| pairs[lane].friction)),
            bias: f32x4::from_array(from_fn(|lane| a[lane].softness.bias)),
            retention: f32x4::from_array(from_fn(|lane| a[lane].softness.retention)),
            applied: [f32x4::ZERO; 2],
            slide: f32x4::ZERO,
            total: f32x4::ZERO,
        };
        let change = contact.replace_impulse(normal, push * per_acceleration, slide * per_acceleration);
        contact.scatter(bodies, change);
        contact
    }

    /// The normal and the gap, afresh from where the balls now are.
    #[inline(always)]
    fn measure(&self, bodies: &[SolverBody]) -> ([f32x4; 2], f32x4) {
        let shift = |side: usize, lane: usize| bodies[self.bodies[side][lane] as usize].shift;
        let [x, y, ..] = f32x4::transpose(from_fn(|lane| shift(0, lane) - shift(1, lane)));
        let (normal, distance) = split([x + self.offset[0], y + self.offset[1]]);
        (normal, distance - self.reach)
    }

    /// How the balls stand and move beside each other.
    #[inline(always)]
    fn gather(&self, bodies: &[SolverBody]) -> Relative {
        let (normal, gap) = self.measure(bodies);
        let velocity = |side: usize, lane: usize| bodies[self.bodies[side][lane] as usize].velocity;
        // Where they touch, the two rims run opposite ways.
        let mirror = f32x4::from_array([1.0, 1.0, -1.0, 0.0]);
        let [x, y, rims, _] = f32x4::transpose(from_fn(|lane| velocity(0, lane) - velocity(1, lane) * mirror));
        Relative { normal, gap, velocity: [x, y, rims] }
    }

    /// Changes each impulse to what stops its pair from closing, and from slipping if friction can.
    #[inline(always)]
    fn solve(&mut self, &Relative { normal: normal @ [nx, ny], gap, velocity: [x, y, rims] }: &Relative) -> Change {
        // How they would move without this contact.
        let [x, y] = [self.applied[0] - x, self.applied[1] - y];
        let closing = x * nx + y * ny;
        let slip = x * ny - y * nx - (rims + self.slide + self.slide);
        // They may close a gap whole, and must undo a share of an overlap.
        let allowed = gap.fast_max(gap * self.bias);
        let push = ((closing - allowed) * self.retention).fast_max(f32x4::ZERO);
        let most = self.friction * push;
        // A disc's rim takes twice the change that its centre does.
        let slide = (slip * (-1.0 / 3.0)).fast_min(most).fast_max(-most);
        self.total += push;
        self.replace_impulse(normal, push, slide)
    }

    #[inline(always)]
    fn replace_impulse(&mut self, [nx, ny]: [f32x4; 2], push: f32x4, slide: f32x4) -> Change {
        let applied = [nx * push - ny * slide, ny * push + nx * slide];
        let change = [applied[0] - self.applied[0], applied[1] - self.applied[1], (slide - self.slide) * 2.0];
        self.applied = applied;
        self.slide = slide;
        change
    }

    /// Shares a change out between the balls.
    #[inline(always)]
    fn scatter(&self, bodies: &mut [SolverBody], [x, y, twist]: Change) {
        let [a_share, b_share] = self.shares;
        let a = f32x4::transpose([x * a_share, y * a_share, -twist * a_share, f32x4::ZERO]);
        let b = f32x4::transpose([x * b_share, y * b_share, twist * b_share, f32x4::ZERO]);
        for lane in 0..LANES {
            bodies[self.bodies[0][lane] as usize].velocity += a[lane];
            bodies[self.bodies[1][lane] as usize].velocity -= b[lane];
        }
    }

    /// The loads that the pairs end the step with. It also adds to their balls' extremes.
    #[inline(always)]
    pub fn finish(
        &self,
        skin: f32x4,
        properties: &[Properties],
        bodies: &[SolverBody],
        extremes: &mut [Extremes],
    ) -> [Load; LANES] {
        let [radius, _, _, per_acceleration] =
            f32x4::transpose(from_fn(|lane| properties[self.bodies[0][lane] as usize].size));
        let (_, gap) = self.measure(bodies);
        let [x, y] = self.applied;
        let push = (x * x + y * y - self.slide * self.slide).fast_max(f32x4::ZERO).sqrt();
        let per_radius = f32x4::ONE / radius;
        let other_radius =
            f32x4::from_array(from_fn(|lane| properties[self.bodies[1][lane] as usize].size.as_array()[0]));
        let overlap = (radius + other_radius - self.reach - gap) * per_radius;
        let lift = f32x4::from_array(from_fn(|lane| properties[self.bodies[0][lane] as usize].softness.lift));
        let grips = self.friction.simd_ge(f32x4::splat(GRIPPING_FRICTION));
        let gain = grips & ((overlap - RESTING_OVERLAP as f32).fast_max(f32x4::ZERO) * lift);
        let loss = (-overlap).fast_max(f32x4::ZERO) * THINNING;
        let skin = (skin + gain - loss).fast_max(f32x4::ZERO).fast_min(f32x4::splat(MOST_SKIN as f32)).to_array();
        let worst = f32x4::transpose([self.total, overlap, push * per_radius, !grips & overlap]);
        for (lane, worst) in worst.into_iter().enumerate() {
            for side in &self.bodies {
                let Extremes(known) = &mut extremes[side[lane] as usize];
                *known = known.fast_max(worst);
            }
        }
        let to_world = f32x4::ONE / per_acceleration;
        let [push, slide] = [(push * to_world).to_array(), (self.slide * to_world).to_array()];
        from_fn(|lane| Load { push: push[lane], slide: slide[lane], skin: skin[lane] })
    }
}

/// A vector's direction and its length.
#[inline(always)]
fn split([x, y]: [f32x4; 2]) -> ([f32x4; 2], f32x4) {
    let length = (x * x + y * y + f32::MIN_POSITIVE).sqrt();
    let inverse = f32x4::ONE / length;
    ([x * inverse, y * inverse], length)
}
