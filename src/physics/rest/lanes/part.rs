//! Moving resting balls out of each other. A ball's change is its shift, and then the longest that may be.

use super::{Batch, Lanes, gather, scatter};
use crate::physics::rest::Contact;
use crate::physics::tolerance::{RESTING_OVERLAP, SQUASH, SQUASH_TILT};
use bevy::math::{DVec2, dvec2};
use wide::bytemuck::cast;
use wide::{f32x4, u32x4};

/// Share of the solver's lean that a move has. It lifts a deep heap out sooner; with more, a landing one overlaps more.
const PARTING_LEAN: f32 = 0.6;

impl Lanes {
    /// Starts each ball with no shift, and the longest that it may have.
    pub fn begin_parting(&mut self, longest: impl Iterator<Item = f64>) {
        self.changes.clear();
        self.changes.extend(longest.chain([1.0]).map(|longest| f32x4::from_array([0.0, 0.0, longest as f32, 0.0])));
    }

    /// One pass over the pairs, and then the walls.
    #[inline(never)]
    pub fn part(&mut self, on_walls: &[Contact], is_limited: bool) {
        let changes = &mut self.changes[..];
        for Batch { balls, others, link } in &self.batches {
            let [ax, ay, a_longest, _] = gather(changes, *balls);
            let [bx, by, b_longest, _] = gather(changes, *others);
            let depth = -link.gap - link.radius * RESTING_OVERLAP as f32;
            let sign: f32x4 = cast((u32x4::from_array(*balls) ^ u32x4::from_array(*others) >> 1) << 31);
            let tilt = depth.simd_gt(link.radius * SQUASH as f32) & (sign | f32x4::splat(SQUASH_TILT as f32));
            let level = 1.0 - tilt * tilt * 0.5;
            let nx = link.normal[0] * level - link.normal[1] * tilt;
            let ny = link.normal[1] * level + link.normal[0] * tilt;
            let left = (depth - ((ax - bx) * nx + (ay - by) * ny)).fast_max(f32x4::ZERO);
            let lean = link.lean * PARTING_LEAN;
            let [a_move, b_move] = [left * (link.shares[0] + lean), left * (link.shares[1] - lean)];
            let limited = |x: f32x4, y: f32x4, longest: f32x4| {
                if !is_limited || !(x * x + y * y).simd_gt(longest * longest).any() {
                    return [x, y, longest, f32x4::ZERO];
                }
                std::hint::cold_path();
                let share = longest / (x * x + y * y).sqrt().fast_max(longest);
                [x * share, y * share, longest, f32x4::ZERO]
            };
            scatter(changes, *balls, limited(ax + nx * a_move, ay + ny * a_move, a_longest));
            scatter(changes, *others, limited(bx - nx * b_move, by - ny * b_move, b_longest));
        }
        for contact in on_walls {
            let left = -contact.gap - self.shift(contact.ball as usize).dot(contact.normal);
            let out = (contact.normal * left.max(0.0)).as_vec2();
            self.changes[contact.ball as usize] += f32x4::from_array([out.x, out.y, 0.0, 0.0]);
        }
    }

    #[inline(always)]
    pub fn shift(&self, ball: usize) -> DVec2 {
        let [x, y, ..] = self.changes[ball].to_array();
        dvec2(x.into(), y.into())
    }

    /// Brings the gaps up to date with how far each ball has really been moved.
    #[inline(never)]
    pub fn widen_gaps(&mut self, shifts: &[DVec2]) {
        let narrowed = |shift: &DVec2| f32x4::from_array([shift.x as f32, shift.y as f32, 0.0, 0.0]);
        self.changes.clear();
        self.changes.extend(shifts.iter().map(narrowed).chain([f32x4::ZERO]));
        for Batch { balls, others, link } in &mut self.batches {
            let [ax, ay, ..] = gather(&self.changes, *balls);
            let [bx, by, ..] = gather(&self.changes, *others);
            link.gap += (ax - bx) * link.normal[0] + (ay - by) * link.normal[1];
        }
    }
}
