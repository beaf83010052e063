//! Adding up the sounds that are playing, each from its own instant. However many there are, they never clip.
//!
//! Times are real seconds, on any one clock.

use super::music::Music;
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
    pub music: Music,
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
        let mut sum = self.music.next_sample(rate);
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
#[path = "../../../tests/unit/mixer.rs"]
mod tests;
