//! Adding up the sounds that are playing, each from its own instant. However many there are, they never clip.
//!
//! Times are real seconds, on any one clock.

use super::sound::Sound;

/// One more takes the place of the one that is nearest its end.
const MOST_VOICES: usize = 32;
/// Share of full scale that the sum is held under.
const CEILING: f32 = 0.9;
/// Seconds in which the volume comes back after a loud moment. Any quicker, and it would bend the waves.
const RELEASE: f32 = 0.25;
/// A device asks for its buffers at uneven times. The mixer's clock makes up this share of its error with each.
const CLOCK_CORRECTION: f64 = 0.02;
/// Seconds. A greater error means that the device has stopped for a while, and is made up at once.
const MOST_CLOCK_ERROR: f64 = 0.1;
/// Seconds. A sound that is later than this was asked for while there was no device, and is dropped.
const MOST_LATE: f64 = 0.5;

struct Voice {
    sound: Sound,
    volume: f32,
    start: f64,
    /// It is negative while it waits, and `None` until the device has asked for a buffer.
    seconds_played: Option<f64>,
}

impl Voice {
    fn end(&self) -> f64 {
        self.start + f64::from(self.sound.seconds())
    }
}

#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
    /// The time of the next sample.
    clock: f64,
    /// The latest peak of the sum, as it fades.
    peak: f32,
}

impl Mixer {
    pub fn start(&mut self, sound: Sound, volume: f32, start: f64) {
        if self.voices.len() == MOST_VOICES {
            self.voices.sort_by(|a, b| a.end().total_cmp(&b.end()));
            self.voices.remove(0);
        }
        self.voices.push(Voice { sound, volume, start, seconds_played: None });
    }

    /// Fills a buffer with the time up to `now`, of which no sound can still be unknown. `rate` is in samples a second.
    pub fn fill(&mut self, buffer: &mut [f32], channels: usize, rate: f64, now: f64) {
        let length = (buffer.len() / channels) as f64 / rate;
        let error = now - length - self.clock;
        self.clock += if error.abs() > MOST_CLOCK_ERROR { error } else { error * CLOCK_CORRECTION };
        self.voices.retain(|voice| voice.seconds_played.is_some() || voice.start > self.clock - MOST_LATE);
        for samples in buffer.chunks_mut(channels) {
            samples.fill(self.next_sample(rate));
        }
    }

    fn next_sample(&mut self, rate: f64) -> f32 {
        let mut sum = 0.0;
        self.voices.retain_mut(|voice| {
            // One that is late loses nothing of its start.
            let seconds = voice.seconds_played.unwrap_or((self.clock - voice.start).min(0.0));
            if seconds >= 0.0 {
                sum += voice.volume * voice.sound.sample(seconds as f32);
            }
            voice.seconds_played = Some(seconds + 1.0 / rate);
            seconds + 1.0 / rate < f64::from(voice.sound.seconds())
        });
        self.clock += 1.0 / rate;
        let faded = self.peak * (1.0 - 1.0 / (RELEASE * rate as f32));
        self.peak = faded.max(sum.abs()).max(CEILING);
        sum * (CEILING / self.peak)
    }
}

#[cfg(test)]
mod tests {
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
}
