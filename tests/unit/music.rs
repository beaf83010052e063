//! Unit tests of `src/app/effects/music.rs`.

use super::*;

const RATE: f64 = 48_000.0;

/// More than one whole round of the chords.
fn record(music: &mut Music, volume: f32, intensity: f32) -> Vec<f32> {
    music.wanted = Mood { volume, intensity };
    (0..13 * RATE as usize).map(|_| music.next_sample(RATE)).collect()
}

/// The root mean square, in decibels from full scale.
fn level(samples: &[f32]) -> f32 {
    10.0 * (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).log10()
}

#[test]
fn a_recording_is_gentle_builds_with_speed_and_neither_clips_nor_clicks() {
    let mut music = Music::default();
    let parts = [(1.0, 0.0), (1.0, 0.5), (1.0, 1.0), (0.0, 0.0)].map(|(volume, at)| record(&mut music, volume, at));
    let levels = [0, 1, 2].map(|part| level(&parts[part]));
    assert!(levels.is_sorted() && levels[0] > -36.0 && levels[2] < -24.0, "{levels:?}");

    let whole = parts.concat();
    assert!(whole.iter().all(|sample| sample.abs() < 0.3));
    assert_eq!(whole.last(), Some(&0.0));
    // A step of some size shows as twice that in the third difference. A sine of 2 kHz shows as a fiftieth of itself.
    let steepest = whole.array_windows().map(|[a, b, c, d]| (a - 3.0 * b + 3.0 * c - d).abs()).fold(0.0, f32::max);
    assert!(steepest < 1e-3, "{steepest}");
}
