//! What each resting contact carried in the last step, from which the solver starts the next.

use crate::physics::balls::close_up;
use crate::physics::tolerance::STEP_MISFIT;
use bevy::math::Vec2;

/// A contact is kept by its smaller ball, which has room for six neighbours, or for walls.
const PER_BALL: usize = 6;
const VACANT: u32 = u32::MAX;
/// Marks a key as a wall piece's number rather than a ball's.
pub const WALL: u32 = 1 << 31;

/// The changes of normal and sliding speed. Unlike impulses, they stay apt when masses are rescaled.
type Grip = Vec2;

#[derive(Clone, Copy, Debug)]
struct Held {
    keys: [u32; PER_BALL],
    count: u32,
    grips: [Grip; PER_BALL],
}

impl Held {
    const NOTHING: Self = Self { keys: [VACANT; PER_BALL], count: 0, grips: [Vec2::ZERO; PER_BALL] };
}

#[derive(Clone, Debug, Default)]
pub struct Grips {
    held: Vec<Held>,
    /// For each ball, what resistance did to its velocity and its rim. It is empty where nothing resists.
    pub resisted: Vec<(Vec2, f32)>,
    /// The length of the step that they were carried in.
    pub period: f64,
}

impl Grips {
    /// The factor that fits them to a step of this length. One that was cut short says little of a long one.
    pub fn scale_for(&self, period: f64) -> f32 {
        (period / self.period).min(STEP_MISFIT) as f32
    }

    #[inline]
    pub fn get(&self, ball: usize, key: u32) -> Grip {
        let Some(held) = self.held.get(ball) else { return Grip::ZERO };
        // Without a branch, since where the key stands is anyone's guess.
        let found =
            held.keys.iter().enumerate().fold(0u32, |found, (slot, &known)| found | u32::from(known == key) << slot);
        held.grips[(found.trailing_zeros() as usize).min(PER_BALL - 1)] * f32::from(found != 0)
    }

    #[inline]
    pub fn forget(&mut self, ball: usize) {
        if let Some(held) = self.held.get_mut(ball) {
            held.keys = [VACANT; PER_BALL];
            held.count = 0;
        }
    }

    pub fn keep(&mut self, ball: usize, key: u32, grip: Grip) {
        self.keep_if(true, ball, key, grip);
    }

    #[inline(always)]
    pub fn keep_if(&mut self, is_wanted: bool, ball: usize, key: u32, grip: Grip) {
        if self.held.len() <= ball {
            self.held.resize(ball + 1, Held::NOTHING);
        }
        let held = &mut self.held[ball];
        let slot = held.count as usize;
        if slot < PER_BALL {
            held.keys[slot] = std::hint::select_unpredictable(is_wanted, key, VACANT);
            held.grips[slot] = grip;
            held.count += u32::from(is_wanted);
        }
    }

    /// Follows a removal of balls; `numbers` has each ball's new number.
    pub fn renumber(&mut self, numbers: &[Option<usize>]) {
        close_up(&mut self.resisted, numbers);
        for (held, &ball) in std::mem::take(&mut self.held).iter().zip(numbers) {
            for (&key, &grip) in held.keys.iter().zip(&held.grips).filter(|(key, _)| **key != VACANT) {
                let key = if key & WALL != 0 { Some(key) } else { numbers[key as usize].map(|number| number as u32) };
                if let (Some(ball), Some(key)) = (ball, key) {
                    self.keep(ball, key, grip);
                }
            }
        }
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.held[..]) + size_of_val(&self.resisted[..])
    }
}
