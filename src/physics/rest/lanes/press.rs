//! Impulses between resting balls. A ball's change is to its velocity, and then to its rim's speed.

use super::{Batch, Lanes, Link, gather, scatter};
use crate::physics::rest::mover::Mover;
use crate::physics::tolerance::OVER_RELAXATION;
use bevy::math::dvec2;
use wide::f32x4;

impl Lanes {
    /// Applies the last step's loads. `rate` is the steps in a second.
    #[inline(never)]
    pub fn warm_start(&mut self, balls: usize, rate: f32) {
        if self.is_empty() {
            return;
        }
        for changes in [&mut self.changes, &mut self.passed_on] {
            changes.clear();
            changes.resize(balls + 1, f32x4::ZERO);
        }
        let changes = &mut self.changes[..];
        for Batch { balls, others, link } in &mut self.batches {
            let [a, b] = link.press(gather(changes, *balls), gather(changes, *others), link.push, link.slide);
            scatter(changes, *balls, a);
            scatter(changes, *others, b);
            // From here on, only what they close beyond the gap counts.
            link.closing -= link.gap.fast_max(f32x4::ZERO) * rate;
            link.shares = [link.shares[0] + link.lean, link.shares[1] - link.lean];
        }
    }

    /// One pass: each load changes to what stops its pair from closing, and from slipping if friction can.
    #[inline(never)]
    pub fn relax(&mut self) {
        let changes = &mut self.changes[..];
        for Batch { balls, others, link } in &mut self.batches {
            let a @ [ax, ay, a_rim, _] = gather(changes, *balls);
            let b @ [bx, by, b_rim, _] = gather(changes, *others);
            let [nx, ny] = link.normal;
            let dx = ax - bx;
            let dy = ay - by;
            let excess = link.closing - (dx * nx + dy * ny);
            let push = (link.push + excess * OVER_RELAXATION).fast_max(f32x4::ZERO);
            let slip = link.slip - (a_rim + b_rim) + (dy * nx - dx * ny);
            let most = link.friction * push;
            // A disc's rim takes twice the change that its centre does.
            let slide = (link.slide - slip * (1.0 / 3.0)).fast_min(most).fast_max(-most);
            let [a, b] = link.press(a, b, push - link.push, slide - link.slide);
            link.push = push;
            link.slide = slide;
            scatter(changes, *balls, a);
            scatter(changes, *others, b);
        }
    }

    /// Gives these balls' movers what the passes have done to them.
    pub fn finish(&mut self, balls: impl Iterator<Item = usize>, movers: &mut [Mover]) {
        if !self.is_empty() {
            for ball in balls {
                self.update(ball, &mut movers[ball]);
            }
        }
    }

    #[inline(always)]
    fn update(&mut self, ball: usize, mover: &mut Mover) {
        let change = self.changes[ball];
        let [x, y, rim, _] = (change - std::mem::replace(&mut self.passed_on[ball], change)).to_array();
        mover.velocity += dvec2(x.into(), y.into());
        mover.rim += f64::from(rim);
    }

    /// Lets something else act on a ball between passes, in full precision.
    #[inline(always)]
    pub fn edit(&mut self, ball: usize, mover: &mut Mover, edit: impl FnOnce(&mut Mover)) {
        if self.is_empty() {
            return edit(mover);
        }
        self.update(ball, mover);
        let before = *mover;
        edit(mover);
        let change = (mover.velocity - before.velocity).as_vec2();
        self.changes[ball] += f32x4::from_array([change.x, change.y, (mover.rim - before.rim) as f32, 0.0]);
        self.passed_on[ball] = self.changes[ball];
    }
}

impl Link {
    /// The changes of the balls and of the others, after this much more load.
    #[inline(always)]
    fn press(&self, a: [f32x4; 4], b: [f32x4; 4], push: f32x4, slide: f32x4) -> [[f32x4; 4]; 2] {
        let ([ax, ay, a_rim, _], [bx, by, b_rim, _]) = (a, b);
        let [nx, ny] = self.normal;
        let [a_share, b_share] = self.shares;
        let x = nx * push - ny * slide;
        let y = ny * push + nx * slide;
        let twist = slide + slide;
        [
            [ax + x * a_share, ay + y * a_share, a_rim - twist * a_share, f32x4::ZERO],
            [bx - x * b_share, by - y * b_share, b_rim - twist * b_share, f32x4::ZERO],
        ]
    }
}
