//! What each resting contact carried in the last step, from which the solver starts the next.

/// A contact is kept by its smaller ball, which has room for six neighbours, or for walls.
const PER_BALL: usize = 6;
const VACANT: u32 = u32::MAX;
/// Marks a key as a wall piece's number rather than a ball's.
pub const WALL: u32 = 1 << 31;

/// The changes of normal and sliding speed. Unlike impulses, they stay apt when masses are rescaled.
pub type Grip = [f32; 2];

#[derive(Clone, Copy, Debug)]
struct Held {
    keys: [u32; PER_BALL],
    grips: [Grip; PER_BALL],
}

impl Held {
    const NOTHING: Self = Self { keys: [VACANT; PER_BALL], grips: [[0.0; 2]; PER_BALL] };
}

#[derive(Clone, Debug, Default)]
pub struct Grips(Vec<Held>);

impl Grips {
    #[inline]
    pub fn get(&self, ball: usize, key: u32) -> Grip {
        let Some(held) = self.0.get(ball) else { return [0.0; 2] };
        let mut grip = [0.0; 2];
        for (&known, &known_grip) in held.keys.iter().zip(&held.grips) {
            grip = if known == key { known_grip } else { grip };
        }
        grip
    }

    #[inline]
    pub fn forget(&mut self, ball: usize) {
        if let Some(held) = self.0.get_mut(ball) {
            held.keys = [VACANT; PER_BALL];
        }
    }

    #[inline]
    pub fn keep(&mut self, ball: usize, key: u32, grip: Grip) {
        if self.0.len() <= ball {
            self.0.resize(ball + 1, Held::NOTHING);
        }
        let held = &mut self.0[ball];
        let slot = held.keys.iter().filter(|&&key| key != VACANT).count();
        if slot < PER_BALL {
            (held.keys[slot], held.grips[slot]) = (key, grip);
        }
    }

    /// Follows a removal of balls; `numbers` has each ball's new number.
    pub fn renumber(&mut self, numbers: &[Option<usize>]) {
        for (held, &ball) in std::mem::take(&mut self.0).iter().zip(numbers) {
            for (&key, &grip) in held.keys.iter().zip(&held.grips).filter(|(key, _)| **key != VACANT) {
                let key = if key & WALL != 0 {
                    Some(key)
                } else {
                    numbers[key as usize].map(|number| number as u32)
                };
                if let (Some(ball), Some(key)) = (ball, key) {
                    self.keep(ball, key, grip);
                }
            }
        }
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
