//! Filling the lanes: first the balls, then the pairs, which are put in batches from the bottom up.

use super::{Batch, LANES, Lanes, Link};
use crate::physics::rest::Pair;
use crate::physics::rest::mover::Mover;
use bevy::math::{DVec2, Vec2};
use std::array::from_fn;
use wide::f32x4;

/// Where a ball lies in its group.
pub struct Footing {
    pub height: f64,
    /// Up, times the group's lean.
    pub lean: DVec2,
    /// Whether the group is pressed against a wall.
    pub is_heaped: bool,
    /// Whether its loads lean as well as its corrections.
    pub is_settling: bool,
}

/// A ball, as each of its pairs reads it.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Stance {
    /// Its velocity, its rim's speed and its mass.
    mover: f32x4,
    /// Its lean, and 1 for each of `is_heaped` and `is_settling`.
    footing: f32x4,
}

impl Lanes {
    /// Empties them, and makes room for this many balls.
    pub fn begin(&mut self, balls: usize) {
        self.stack.clear();
        self.heights.resize(balls, 0.0);
        self.stances.resize(balls + 1, Stance::default());
        self.stances[balls] = Stance { mover: f32x4::from_array([0.0, 0.0, 0.0, 1.0]), footing: f32x4::ZERO };
    }

    /// The mover's velocity and mass must be relative to something in its group, so that `f32` holds them.
    #[inline(always)]
    pub fn set(&mut self, ball: usize, mover: &Mover, Footing { height, lean, is_heaped, is_settling }: Footing) {
        let [is_heaped, is_settling] = [is_heaped, is_settling].map(f32::from);
        self.heights[ball] = height as f32;
        self.stances[ball] = Stance {
            mover: f32x4::from_array(
                [mover.velocity.x, mover.velocity.y, mover.rim, mover.mass].map(|part| part as f32),
            ),
            footing: f32x4::from_array([lean.x as f32, lean.y as f32, is_heaped, is_settling]),
        };
    }

    #[inline(always)]
    pub fn add(&mut self, number: u32, &Pair { ball, other, .. }: &Pair) {
        self.stack.add(number, [ball, other], self.heights[ball as usize] + self.heights[other as usize]);
    }

    /// Makes the batches. `pairs` has those that were added, by number, and `grip` gives one's last load and its
    /// friction. Returns the deepest overlap as a share of a radius: of all, and of those that are heaped.
    #[inline(never)]
    pub fn arrange(&mut self, pairs: &[Pair], grip: impl Fn(&Pair) -> (Vec2, f32)) -> [f32; 2] {
        self.batches.clear();
        if self.is_empty() {
            return [0.0; 2];
        }
        let spare = self.heights.len() as u32;
        let unused = Pair { ball: spare, other: spare, normal: DVec2::ZERO, gap: 0.0, radius: 1.0, is_slow: false };
        let stances = &self.stances[..];
        let mut deepest = [f32x4::ZERO; 2];
        for numbers in self.stack.tiers(self.heights.len()).flat_map(|tier| tier.chunks(LANES)) {
            let mut balls = [spare; LANES];
            let mut others = [spare; LANES];
            let mut shapes = [shape(&unused); LANES];
            let mut grips = [f32x4::ZERO; LANES];
            for (lane, &number) in numbers.iter().take(LANES).enumerate() {
                let pair = &pairs[number as usize];
                let (load, friction) = grip(pair);
                balls[lane] = pair.ball;
                others[lane] = pair.other;
                shapes[lane] = shape(pair);
                grips[lane] = f32x4::from_array([load.x, load.y, friction, 0.0]);
            }
            let [a, b] = [balls, others].map(|side| from_fn(|lane| &stances[side[lane] as usize]));
            let (link, is_heaped) = Link::new(a, b, shapes, grips);
            let depth = -link.gap / link.radius;
            deepest = [deepest[0].fast_max(depth), deepest[1].fast_max(depth * is_heaped)];
            self.batches.push(Batch { balls, others, link });
        }
        deepest.map(|lanes| lanes.to_array().into_iter().fold(0.0, f32::max))
    }
}

#[inline(always)]
fn shape(pair: &Pair) -> f32x4 {
    f32x4::from_array([pair.normal.x as f32, pair.normal.y as f32, pair.gap as f32, pair.radius])
}

impl Link {
    /// Also gives 1 for each pair that is heaped.
    #[inline(always)]
    fn new(a: [&Stance; LANES], b: [&Stance; LANES], shapes: [f32x4; LANES], grips: [f32x4; LANES]) -> (Self, f32x4) {
        let [nx, ny, gap, radius] = f32x4::transpose(shapes);
        let [push, slide, friction, _] = f32x4::transpose(grips);
        let [ax, ay, a_rim, a_mass] = f32x4::transpose(from_fn(|lane| a[lane].mover));
        let [bx, by, b_rim, b_mass] = f32x4::transpose(from_fn(|lane| b[lane].mover));
        let [lean_x, lean_y, is_heaped, is_settling] = f32x4::transpose(from_fn(|lane| a[lane].footing));
        let [a_mass, b_mass] = [a_mass + f32::MIN_POSITIVE, b_mass + f32::MIN_POSITIVE];
        let [a_share, b_share] = [b_mass / (a_mass + b_mass), a_mass / (a_mass + b_mass)];
        let lean = 4.0 * (nx * lean_x + ny * lean_y) * a_share * b_share;
        let load_lean = lean * is_settling;
        let link = Self {
            normal: [nx, ny],
            closing: (bx - ax) * nx + (by - ay) * ny,
            slip: (ay - by) * nx - (ax - bx) * ny - a_rim - b_rim,
            push,
            slide,
            shares: [a_share + load_lean, b_share - load_lean],
            lean: lean - load_lean,
            friction,
            gap,
            radius,
        };
        (link, is_heaped)
    }
}
