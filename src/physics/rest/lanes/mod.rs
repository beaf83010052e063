//! The resting pairs, laid out to be solved four at a time.
//!
//! Positions and velocities stay in `f64`. The lanes hold only the changes that one step makes to
//! them, so `f32` is enough at any speed and any distance from the origin.

mod part;
mod press;
mod stack;

use bevy::math::Vec2;
use stack::Stack;
use std::array::from_fn;
use wide::f32x4;

const LANES: usize = 4;

/// A resting pair, or four side by side. The ball is the smaller of the two.
#[derive(Clone, Copy, Default)]
pub struct Link<T> {
    /// Towards the ball.
    pub normal: [T; 2],
    /// How fast they close, and how fast they slip, without contact.
    pub closing: T,
    pub slip: T,
    /// The load: the changes of normal and sliding speed that it makes.
    pub push: T,
    pub slide: T,
    /// What the ball takes of that, and what the other does.
    pub shares: [T; 2],
    /// What the ball takes beyond that in the solver's corrections, of which the upper ball takes more.
    pub lean: T,
    pub friction: T,
    /// Negative in overlap.
    pub gap: T,
    /// The ball's.
    pub radius: T,
}

impl Link<f32> {
    #[inline(always)]
    fn pack(self) -> [f32x4; 3] {
        let Self { normal: [x, y], closing, slip, push, slide, shares: [one, two], lean, friction, gap, radius } = self;
        [[x, y, closing, slip], [push, slide, one, two], [lean, friction, gap, radius]].map(f32x4::from_array)
    }
}

impl Link<f32x4> {
    #[inline(always)]
    fn side_by_side(packed: [&[f32x4; 3]; LANES]) -> Self {
        let third = |third: usize| f32x4::transpose(from_fn(|lane| packed[lane][third]));
        let [x, y, closing, slip] = third(0);
        let [push, slide, one, two] = third(1);
        let [lean, friction, gap, radius] = third(2);
        Self { normal: [x, y], closing, slip, push, slide, shares: [one, two], lean, friction, gap, radius }
    }
}

/// Up to four pairs that share no ball.
#[derive(Clone, Copy)]
struct Batch {
    balls: [u32; LANES],
    others: [u32; LANES],
    link: Link<f32x4>,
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
    /// The pairs as they were added.
    pairs: Vec<[u32; 2]>,
    heights: Vec<f32>,
    links: Vec<[f32x4; 3]>,
    stack: Stack,
    batches: Vec<Batch>,
    /// For each ball, what the passes have done to it. One more serves the unused lanes.
    changes: Vec<f32x4>,
    /// How much of that its mover has had.
    passed_on: Vec<f32x4>,
}

impl Lanes {
    pub fn clear(&mut self) {
        self.pairs.clear();
        self.heights.clear();
        self.links.clear();
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    #[inline(always)]
    pub fn add(&mut self, pair: [u32; 2], height: f32, link: Link<f32>) {
        self.pairs.push(pair);
        self.heights.push(height);
        self.links.push(link.pack());
    }

    /// Puts the pairs that have been added into batches, from the bottom up.
    #[inline(never)]
    pub fn arrange(&mut self, balls: usize) {
        self.batches.clear();
        if self.is_empty() {
            return;
        }
        self.stack.sort(&self.pairs, &self.heights, balls);
        let unused = ([balls as u32; 2], &Link { radius: 1.0, ..Link::default() }.pack());
        for numbers in self.stack.tiers().flat_map(|tier| tier.chunks(LANES)) {
            let added = |&number: &u32| (self.pairs[number as usize], &self.links[number as usize]);
            let lanes: [_; LANES] = from_fn(|lane| numbers.get(lane).map_or(unused, added));
            self.batches.push(Batch {
                balls: from_fn(|lane| lanes[lane].0[0]),
                others: from_fn(|lane| lanes[lane].0[1]),
                link: Link::side_by_side(from_fn(|lane| lanes[lane].1)),
            });
        }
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
