//! Ball against ball, four contacts at a time.
//!
//! An impulse is a change of relative velocity, which the two balls share out by their true masses.

use super::colouring::LANES;
use std::array::from_fn;
use wide::f32x4;

/// Up to four contacts that share no ball.
#[derive(Clone, Copy, Default)]
pub struct WideContact {
    pub bodies: [[u32; LANES]; 2],
    /// The first centre as the second sees it, and the distance at which they begin to push.
    pub offset: [f32x4; 2],
    pub reach: f32x4,
    /// What each takes of an impulse.
    pub shares: [f32x4; 2],
    pub friction: f32x4,
    /// The share of its overlap that the contact undoes in one substep.
    pub bias: f32x4,
    /// The share of the impulse that is kept in each pass. It is below 1 for a soft contact, which is what makes it a
    /// spring.
    pub retention: f32x4,
    /// The factor by which a pass over-corrects the impulse, as in successive over-relaxation.
    pub relaxation: f32x4,
    /// The impulse as a vector, and its part along the tangent.
    pub applied: [f32x4; 2],
    pub slide: f32x4,
    /// The sum of its normal impulses.
    pub total: f32x4,
}

/// For four pairs, the relative velocity in `x` and `y` and the sum of the two rims' speeds, or a change in those.
pub type Relative = [f32x4; 3];

/// Four normals, and the distances between the centres.
type Measured = ([f32x4; 2], f32x4);

/// One pass over contacts that share no ball. In the last pass of a substep they follow their balls' moves.
///
/// Each turn measures the next contact, solves this one and scatters the last. None of the three waits for another, so
/// the processor can overlap them.
#[inline(never)]
pub fn solve_colour(contacts: &mut [WideContact], velocities: &mut [f32x4], is_last: bool) {
    let Some(last) = contacts.len().checked_sub(1) else { return };
    let mut measured = contacts[0].measure();
    let mut change = Relative::default();
    for at in 0..contacts.len() {
        let next_measured = if at < last { contacts[at + 1].measure() } else { measured };
        let relative = contacts[at].gather(velocities);
        let next_change = contacts[at].solve(measured, relative, is_last);
        if at > 0 {
            contacts[at - 1].scatter(velocities, change);
        }
        measured = next_measured;
        change = next_change;
    }
    contacts[last].scatter(velocities, change);
}

impl WideContact {
    #[inline(always)]
    pub fn measure(&self) -> Measured {
        let [x, y] = self.offset;
        let distance = (x * x + y * y + f32::MIN_POSITIVE).sqrt();
        let inverse = f32x4::ONE / distance;
        ([x * inverse, y * inverse], distance)
    }

    #[inline(always)]
    fn gather(&self, velocities: &[f32x4]) -> Relative {
        let velocity = |side: usize, lane: usize| velocities[self.bodies[side][lane] as usize];
        // Where they touch, the two rims run opposite ways.
        let mirror = f32x4::from_array([1.0, 1.0, -1.0, 0.0]);
        let [x, y, rims, _] = f32x4::transpose(from_fn(|lane| velocity(0, lane) - velocity(1, lane) * mirror));
        [x, y, rims]
    }

    /// Changes each impulse to what stops its pair from closing, and from slipping if friction can.
    #[inline(always)]
    fn solve(&mut self, (normal @ [nx, ny], distance): Measured, [x, y, rims]: Relative, is_last: bool) -> Relative {
        // They may close a gap whole, and must undo a share of an overlap.
        let gap = distance - self.reach;
        let allowed = gap.fast_max(gap * self.bias) * self.relaxation;
        // How they would close and slip without this contact.
        let free = [self.applied[0] - x * self.relaxation, self.applied[1] - y * self.relaxation];
        let closing = free[0] * nx + free[1] * ny;
        let slip = free[0] * ny - free[1] * nx - (rims * self.relaxation + self.slide + self.slide);
        let push = ((closing - allowed) * self.retention).fast_max(f32x4::ZERO);
        let most = self.friction * push;
        // A disc's rim takes twice the change that its centre does.
        let slide = (slip * (-1.0 / 3.0)).fast_min(most).fast_max(-most);
        self.total += push;
        let change = self.replace_impulse(normal, push, slide);
        if is_last {
            // This misses what later contacts will change. Over the substeps, those changes add up only to the
            // difference between their first impulses and their last, which is nothing in a heap at rest.
            self.offset[0] += x + change[0];
            self.offset[1] += y + change[1];
        }
        change
    }

    #[inline(always)]
    pub fn replace_impulse(&mut self, [nx, ny]: [f32x4; 2], push: f32x4, slide: f32x4) -> Relative {
        let applied = [nx * push - ny * slide, ny * push + nx * slide];
        let change = [applied[0] - self.applied[0], applied[1] - self.applied[1], (slide - self.slide) * 2.0];
        self.applied = applied;
        self.slide = slide;
        change
    }

    /// Shares a change out between the balls.
    #[inline(always)]
    pub fn scatter(&self, velocities: &mut [f32x4], [x, y, twist]: Relative) {
        let [a_share, b_share] = self.shares;
        let a = f32x4::transpose([x * a_share, y * a_share, -twist * a_share, f32x4::ZERO]);
        let b = f32x4::transpose([x * b_share, y * b_share, twist * b_share, f32x4::ZERO]);
        for lane in 0..LANES {
            velocities[self.bodies[0][lane] as usize] += a[lane];
            velocities[self.bodies[1][lane] as usize] -= b[lane];
        }
    }
}
