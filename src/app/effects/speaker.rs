//! Playing sounds: one endless stream from the mixer. Without a sound device, nothing reads it.

use super::mixer::Mixer;
use super::sound::{RATE, Sound};
use crate::app::files::ProgressFile;
use bevy::audio::{AddAudioSource, ChannelCount, SampleRate, Source};
use bevy::prelude::*;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The mixer, shared with the device's thread.
#[derive(Resource, Asset, TypePath, Clone, Default)]
struct Speaker(Arc<Mutex<Mixer>>);

pub fn plugin(app: &mut App) {
    app.add_audio_source::<Speaker>().init_resource::<Speaker>();
    app.add_systems(Startup, switch_on).add_systems(PostUpdate, play);
}

fn switch_on(speaker: Res<Speaker>, mut assets: ResMut<Assets<Speaker>>, mut commands: Commands) {
    commands.spawn(AudioPlayer(assets.add(speaker.clone())));
}

fn play(mut requests: MessageReader<Sound>, speaker: Res<Speaker>, saved: Res<ProgressFile>) {
    let mut sounds: Vec<Sound> = requests.read().copied().collect();
    // The latest are the highest notes of a chain, and a break matters more than a bounce.
    sounds.sort_by_key(|sound| matches!(sound, Sound::Shatter(_) | Sound::Win));
    let volume = saved.progress.options.volume;
    let Ok(mut mixer) = speaker.0.lock() else { return };
    for sound in sounds.into_iter().rev().take(Sound::MOST_A_FRAME) {
        mixer.start(sound, volume * volume);
    }
}

impl Iterator for Speaker {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        Some(self.0.lock().ok()?.next_sample())
    }
}

impl Source for Speaker {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        const { SampleRate::new(RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

impl Decodable for Speaker {
    type Decoder = Self;

    fn decoder(&self) -> Self {
        self.clone()
    }
}
