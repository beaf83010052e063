//! What each resting contact carried in the last step, from which the solver starts the next.

use bevy::math::{DVec2, Vec2};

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
    grips: [Grip; PER_BALL],
}

impl Held {
    const NOTHING: Self = Self { keys: [VACANT; PER_BALL], grips: [Vec2::ZERO; PER_BALL] };
}

#[derive(Clone, Debug, Default)]
pub struct Grips(Vec<Held>);

impl Grips {
    #[inline]
    pub fn get(&self, ball: usize, key: u32) -> DVec2 {
        let Some(held) = self.0.get(ball) else { return DVec2::ZERO };
        // Without a branch, since where the key stands is anyone's guess.
        let found =
            held.keys.iter().enumerate().fold(0u32, |found, (slot, &known)| found | u32::from(known == key) << slot);
        held.grips[(found.trailing_zeros() as usize).min(PER_BALL - 1)].as_dvec2() * f64::from(found.min(1))
    }

    #[inline]
    pub fn forget(&mut self, ball: usize) {
        if let Some(held) = self.0.get_mut(ball) {
            held.keys = [VACANT; PER_BALL];
        }
    }

    #[inline]
    pub fn keep(&mut self, ball: usize, key: u32, grip: DVec2) {
        if self.0.len() <= ball {
            self.0.resize(ball + 1, Held::NOTHING);
        }
        let held = &mut self.0[ball];
        let slot = held.keys.iter().filter(|&&key| key != VACANT).count();
        if slot < PER_BALL {
            (held.keys[slot], held.grips[slot]) = (key, grip.as_vec2());
        }
    }

    /// Follows a removal of balls; `numbers` has each ball's new number.
    pub fn renumber(&mut self, numbers: &[Option<usize>]) {
        for (held, &ball) in std::mem::take(&mut self.0).iter().zip(numbers) {
            for (&key, &grip) in held.keys.iter().zip(&held.grips).filter(|(key, _)| **key != VACANT) {
                let key = if key & WALL != 0 { Some(key) } else { numbers[key as usize].map(|number| number as u32) };
                if let (Some(ball), Some(key)) = (ball, key) {
                    self.keep(ball, key, grip.as_dvec2());
                }
            }
        }
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
