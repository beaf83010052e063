//! The music: four slow chords in the scale of the bounce notes, over which more notes come in as the ball speeds up.

use super::sound::pitch;
use bevy::prelude::Resource;
use std::f32::consts::TAU;

/// Seconds in a bar of four beats.
const BAR: f32 = 3.0;
/// For each bar, as steps of the scale: the bass, and a chord above it.
const CHORDS: [(u32, [u32; 3]); 4] = [(0, [2, 3, 5]), (4, [2, 4, 5]), (1, [1, 4, 5]), (3, [1, 3, 4])];
/// Which of the chord's notes the melody takes in turn. From 3 on they are an octave higher.
const PATTERN: [u32; 8] = [0, 2, 3, 1, 4, 2, 3, 5];
/// Seconds in which a change of mood or of volume goes two thirds of the way.
const EASE: f32 = 0.4;
/// The share of full scale for a voice at full volume. It leaves the sounds of the game well in front.
const LEVEL: f32 = 0.05;
/// A volume that cannot be heard, at which no work is done.
const SILENT: f32 = 1e-4;

/// What the screen asks of the music.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Mood {
    /// From 0, for silence, to 1.
    pub volume: f32,
    /// From 0, for a ball at rest, to 1 at its top speed.
    pub intensity: f32,
}

#[derive(Default)]
pub struct Music {
    pub wanted: Mood,
    /// It follows what is wanted smoothly, since a jump would click.
    mood: Mood,
    /// Since the first chord began.
    seconds: f64,
}

impl Music {
    /// `rate` is in samples a second.
    pub fn next_sample(&mut self, rate: f64) -> f32 {
        let ease = 1.0 / (EASE * rate as f32);
        self.mood.volume += (self.wanted.volume - self.mood.volume) * ease;
        self.mood.intensity += (self.wanted.intensity - self.mood.intensity) * ease;
        if self.mood.volume.max(self.wanted.volume) < SILENT {
            self.mood = Mood::default();
            return 0.0;
        }
        self.seconds = (self.seconds + 1.0 / rate) % (f64::from(BAR) * CHORDS.len() as f64);
        LEVEL * self.mood.volume * wave(self.seconds, self.mood.intensity)
    }
}

fn wave(seconds: f64, intensity: f32) -> f32 {
    let (bass, chord) = CHORDS[(seconds / f64::from(BAR)) as usize];
    let in_bar = (seconds % f64::from(BAR)) as f32;
    // Each note starts and ends in silence, within its own share of the bar.
    let swell = (in_bar / 0.7).min((BAR - in_bar) / 0.7).min(1.0);
    let pad: f32 = chord.iter().map(|&step| (TAU * pitch(step) * in_bar).sin()).sum();
    let melody = |notes_a_bar: f32, octave: u32| {
        let place = PATTERN[(in_bar * notes_a_bar / BAR) as usize % PATTERN.len()];
        pluck(pitch(chord[place as usize % 3] + 5 * (place / 3 + octave)), in_bar, BAR / notes_a_bar)
    };
    let entering_at = |threshold: f32| (4.0 * (intensity - threshold)).clamp(0.0, 1.0);
    let voices = [
        0.3 * swell * pad,
        pluck(pitch(bass) / 2.0, in_bar, BAR),
        0.6 * melody(4.0, 0),
        0.7 * entering_at(0.1) * melody(8.0, 0),
        1.3 * entering_at(0.4) * pluck(pitch(bass) / 2.0, in_bar, BAR / 8.0),
        0.6 * entering_at(0.7) * melody(16.0, 1),
    ];
    voices.iter().sum()
}

/// A soft note that is struck anew each `length` seconds, and has died away by then.
fn pluck(hertz: f32, seconds: f32, length: f32) -> f32 {
    const ATTACK: f32 = 0.012;
    let age = seconds % length;
    (TAU * hertz * age).sin() * (age / ATTACK).min(1.0) * (1.0 - age / length).powi(3)
}

#[cfg(test)]
#[path = "../../../tests/unit/music.rs"]
mod tests;
