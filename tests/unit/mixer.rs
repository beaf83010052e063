//! Unit tests of `src/app/effects/mixer.rs`.

use super::*;

const RATE: f64 = 48_000.0;
const BUFFER: usize = 480;

/// Half a second from `from` on, of a device that asks for every other buffer this many seconds late.
fn listen(mixer: &mut Mixer, from: f64, lateness: f64) -> Vec<f32> {
    let mut heard = vec![0.0; 50 * BUFFER];
    for (number, buffer) in (1..).zip(heard.chunks_mut(BUFFER)) {
        let now = from + f64::from(number) * BUFFER as f64 / RATE + f64::from(1 - number % 2) * lateness;
        mixer.fill(buffer, 1, RATE, now);
    }
    heard
}

/// The seconds at which a long silence ends.
fn onsets(heard: &[f32]) -> Vec<f64> {
    let ends_silence =
        |&at: &usize| heard[at] != 0.0 && heard[at.saturating_sub(50)..at].iter().all(|&wave| wave == 0.0);
    (0..heard.len()).filter(ends_silence).map(|at| at as f64 / RATE).collect()
}

#[test]
fn each_sound_starts_at_its_own_time_and_not_with_a_buffer() {
    for (lateness, allowed) in [(0.0, 1e-4), (0.009, 1e-3)] {
        let (mut mixer, starts) = (Mixer::default(), [0.0137, 0.1612, 0.3355]);
        for start in starts {
            mixer.start(Sound::Knock(3), 1.0, 7.0 + start);
        }
        let onsets = onsets(&listen(&mut mixer, 7.0, lateness));
        let are_on_time = onsets.iter().zip(starts).all(|(onset, start)| (onset - start).abs() < allowed);
        assert!(onsets.len() == 3 && are_on_time, "{onsets:?}");
    }
}

#[test]
fn a_late_sound_plays_whole_and_one_that_no_device_was_there_for_is_dropped() {
    let mut mixer = Mixer::default();
    mixer.start(Sound::Win, 1.0, 2.0);
    mixer.start(Sound::Fire, 0.5, 6.8);
    for (at, heard) in listen(&mut mixer, 7.0, 0.0).into_iter().enumerate() {
        let time = (at as f64 / RATE) as f32;
        let expected = if time < Sound::Fire.seconds() { 0.5 * Sound::Fire.sample(time) } else { 0.0 };
        assert!((heard - expected).abs() < 1e-4, "{heard} at {time}");
    }
}

#[test]
fn hundreds_of_sounds_in_step_are_loud_and_do_not_clip() {
    for sound in [Sound::Fire, Sound::Bounce(4), Sound::Shatter(2), Sound::Brick(7), Sound::Knock(3), Sound::Win] {
        let mut mixer = Mixer::default();
        for _ in 0..500 {
            mixer.start(sound, 1.0, 0.0);
        }
        let loudest = listen(&mut mixer, 0.0, 0.0).into_iter().map(f32::abs).fold(0.0, f32::max);
        assert!((0.5..1.0).contains(&loudest), "{sound:?} reaches {loudest}");
    }
}
