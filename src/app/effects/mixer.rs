//! Adding up the sounds that are playing, so that however many there are, they never clip.

use super::sound::{RATE, Sound};

/// One more takes the place of the one that is nearest its end.
const MOST_VOICES: usize = 32;
/// Share of full scale that the sum is held under.
const CEILING: f32 = 0.9;
/// Seconds in which the volume comes back after a loud moment. Any quicker, and it would bend the waves.
const RELEASE: f32 = 0.25;

struct Voice {
    sound: Sound,
    volume: f32,
    samples_played: u32,
}

#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
    /// The latest peak of the sum, as it fades.
    peak: f32,
}

impl Mixer {
    pub fn start(&mut self, sound: Sound, volume: f32) {
        if self.voices.len() == MOST_VOICES {
            let left = |voice: &Voice| voice.sound.length() - voice.samples_played;
            self.voices.sort_by_key(left);
            self.voices.remove(0);
        }
        self.voices.push(Voice { sound, volume, samples_played: 0 });
    }

    pub fn next_sample(&mut self) -> f32 {
        let mut sum = 0.0;
        self.voices.retain_mut(|voice| {
            sum += voice.volume * voice.sound.sample(voice.samples_played);
            voice.samples_played += 1;
            voice.samples_played < voice.sound.length()
        });
        let faded = self.peak * (1.0 - 1.0 / (RELEASE * RATE as f32));
        self.peak = faded.max(sum.abs()).max(CEILING);
        sum * (CEILING / self.peak)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_sound_starts_at_once_and_plays_unchanged() {
        let mut mixer = Mixer::default();
        mixer.start(Sound::Fire, 0.5);
        for index in 0..Sound::Fire.length() {
            assert_eq!(mixer.next_sample(), 0.5 * Sound::Fire.sample(index));
        }
        assert_eq!(mixer.next_sample(), 0.0);
    }

    #[test]
    fn hundreds_of_sounds_in_step_are_loud_and_do_not_clip() {
        for sound in [Sound::Fire, Sound::Bounce(4), Sound::Shatter(2), Sound::Brick(7), Sound::Knock(3), Sound::Win] {
            let mut mixer = Mixer::default();
            for _ in 0..500 {
                mixer.start(sound, 1.0);
            }
            let loudest = (0..RATE / 4).map(|_| mixer.next_sample().abs()).fold(0.0, f32::max);
            assert!((0.5..1.0).contains(&loudest), "{sound:?} reaches {loudest}");
        }
    }
}
