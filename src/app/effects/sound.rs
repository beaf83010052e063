//! The sounds, which are synthesised.

use std::f32::consts::TAU;

/// Random values a second, in a noise.
const NOISE_RATE: f32 = 44_100.0;
/// Semitones of the major pentatonic scale, in which any run of notes sounds well.
const SCALE: [u32; 5] = [0, 2, 4, 7, 9];
const HIGHEST_STEP: u32 = 19;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sound {
    Fire,
    /// A note this many steps up the scale.
    Bounce(u32),
    Shatter(u32),
    /// A short clink, so that many can follow each other.
    Brick(u32),
    /// A soft knock, for the sandbox.
    Knock(u32),
    Burst,
    /// The star with this number, from 0, lands.
    Star(u32),
    Win,
    Loss,
}

/// The frequency, in hertz, of the note this many steps up the scale.
pub(super) fn pitch(step: u32) -> f32 {
    let step = step.min(HIGHEST_STEP);
    220.0 * ((12 * (step / 5) + SCALE[step as usize % 5]) as f32 / 12.0).exp2()
}

impl Sound {
    /// The most that start in one drawn frame.
    pub const MOST_A_FRAME: usize = 4;

    pub(super) fn seconds(self) -> f32 {
        match self {
            Self::Fire | Self::Knock(_) | Self::Brick(_) => 0.14,
            Self::Bounce(_) => 0.3,
            Self::Shatter(_) => 0.5,
            Self::Burst | Self::Star(_) => 0.9,
            Self::Win | Self::Loss => 1.3,
        }
    }

    /// Its wave, this many seconds in.
    pub(super) fn sample(self, time: f32) -> f32 {
        let index = (time * NOISE_RATE) as u32;

        let chime = |step: u32, time: f32, decay: f32| {
            let phase = TAU * pitch(step) * time;
            let overtone = 0.3 * (2.0 * phase).sin() * (-20.0 * time).exp();
            let attack = (300.0 * time).clamp(0.0, 1.0);
            (phase.sin() + overtone) * (-decay * time).exp() * attack
        };
        let noise = (index.wrapping_mul(index).wrapping_mul(0x9e37_79b9) >> 16) as f32 / 32_768.0 - 1.0;
        let tune = |steps: &[u32], gap: f32| -> f32 {
            let notes = steps.iter().zip(0u8..);
            notes.map(|(&step, place)| 0.4 * chime(step, (time - gap * f32::from(place)).max(0.0), 4.5)).sum()
        };
        let wave = match self {
            Self::Fire => (TAU * time * (140.0 + 900.0 * time)).sin() * (-22.0 * time).exp(),
            Self::Bounce(step) => 0.7 * chime(step, time, 16.0),
            Self::Knock(step) => 0.22 * chime(step, time, 45.0),
            Self::Shatter(step) => 0.4 * noise * (-30.0 * time).exp() + 0.5 * chime(step + 10, time, 9.0),
            Self::Brick(step) => 0.16 * noise * (-90.0 * time).exp() + 0.34 * chime(step + 5, time, 34.0),
            Self::Burst => {
                // A drum whose pitch falls from 160 Hz to 45.
                let turns = 45.0 * time + 115.0 * (1.0 - (-14.0 * time).exp()) / 14.0;
                1.7 * (TAU * turns).sin() * (-5.0 * time).exp() + 0.6 * noise * (-16.0 * time).exp()
            }
            Self::Star(number) => tune(&[5 + 2 * number, 10 + 2 * number, 13 + 2 * number], 0.03),
            Self::Win => tune(&[5, 7, 8, 10], 0.11),
            Self::Loss => tune(&[4, 2, 1], 0.2),
        };
        0.3 * wave * (20.0 * (self.seconds() - time)).min(1.0)
    }
}
