//! The resting pairs, laid out to be solved four at a time.
//!
//! Positions and velocities stay in `f64`. The lanes hold only the changes that one step makes to
//! them, so `f32` is enough at any speed and any distance from the origin.

mod arrange;
mod part;
mod press;
mod stack;

pub use arrange::Footing;

use bevy::math::Vec2;
use stack::Stack;
use std::array::from_fn;
use wide::f32x4;

const LANES: usize = 4;

/// Four resting pairs side by side. The ball is the smaller of each two.
#[derive(Clone, Copy)]
struct Link {
    /// Towards the ball.
    normal: [f32x4; 2],
    /// How fast they close, and how fast they slip, without contact.
    closing: f32x4,
    slip: f32x4,
    /// The load: the changes of normal and sliding speed that it makes.
    push: f32x4,
    slide: f32x4,
    /// What the ball takes of that, and what the other does.
    shares: [f32x4; 2],
    /// What the ball takes beyond that in the solver's corrections, of which the upper ball takes more.
    lean: f32x4,
    friction: f32x4,
    /// Negative in overlap.
    gap: f32x4,
    /// The ball's.
    radius: f32x4,
}

/// Up to four pairs that share no ball.
#[derive(Clone, Copy)]
struct Batch {
    balls: [u32; LANES],
    others: [u32; LANES],
    link: Link,
}

/// A resting pair, as the solver has left it.
pub struct Solved {
    pub ball: usize,
    pub other: usize,
    pub load: Vec2,
    pub shares: [f32; 2],
    /// The overlap, as a share of the smaller radius.
    pub depth: f32,
}

#[derive(Clone, Default)]
pub struct Lanes {
    /// For each ball in a group. One more serves the unused lanes.
    stances: Vec<arrange::Stance>,
    heights: Vec<f32>,
    stack: Stack,
    batches: Vec<Batch>,
    /// For each ball, what the passes have done to it. One more serves the unused lanes.
    changes: Vec<f32x4>,
    /// How much of that its mover has had.
    passed_on: Vec<f32x4>,
}

impl Lanes {
    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.stack.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Solved)) {
        for Batch { balls, others, link } in &self.batches {
            let depths = -link.gap / link.radius;
            for lane in (0..LANES).filter(|&lane| balls[lane] != others[lane]) {
                let of = |lanes: &f32x4| lanes.as_array()[lane];
                visit(Solved {
                    ball: balls[lane] as usize,
                    other: others[lane] as usize,
                    load: Vec2::new(of(&link.push), of(&link.slide)),
                    shares: [of(&link.shares[0]), of(&link.shares[1])],
                    depth: of(&depths),
                });
            }
        }
    }
}

/// Each part of four balls' changes, side by side.
#[inline(always)]
fn gather(changes: &[f32x4], balls: [u32; LANES]) -> [f32x4; 4] {
    f32x4::transpose(from_fn(|lane| changes[balls[lane] as usize]))
}

#[inline(always)]
fn scatter(changes: &mut [f32x4], balls: [u32; LANES], parts: [f32x4; 4]) {
    for (ball, change) in balls.into_iter().zip(f32x4::transpose(parts)) {
        changes[ball as usize] = change;
    }
}
