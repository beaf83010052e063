//! Playing sounds on the system's default device. While there is none, the game is quiet and keeps looking for one.

use super::mixer::Mixer;
use super::music::Mood;
use super::onset::Onset;
use super::sound::Sound;
use crate::app::files::ProgressFile;
use crate::app::gui::Gui;
use bevy::prelude::*;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, StreamConfig, SupportedBufferSize};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Samples in a buffer, which is about 11 ms. Shorter ones run dry on a busy machine.
const BUFFER: u32 = 512;
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// Share of the way that the delay of all sounds goes, in a drawn frame, towards what that frame needs.
const DELAY_EASE: f64 = 0.1;

/// The mixer, shared with the device's thread.
#[derive(Resource, Clone)]
struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    /// When the mixer's time is zero.
    epoch: Instant,
}

pub fn plugin(app: &mut App) {
    let speaker = Speaker { mixer: Arc::default(), epoch: Instant::now() };
    app.insert_resource(speaker.clone()).add_systems(PostUpdate, play);
    std::thread::spawn(move || speaker.keep_playing());
}

/// A hit is known only once its frame is drawn. All sounds wait for that long, so that they keep their rhythm.
fn play(
    mut requests: MessageReader<Onset>,
    (speaker, saved, mood): (Res<Speaker>, Res<ProgressFile>, Res<Mood>),
    (time, gui): (Res<Time<Real>>, Res<Gui>),
    mut delay: Local<f64>,
) {
    let frame_began = time.last_update().unwrap_or(speaker.epoch);
    *delay = delay.lerp(gui.seconds + frame_began.elapsed().as_secs_f64(), DELAY_EASE);
    let mut onsets: Vec<Onset> = requests.read().copied().collect();
    // The latest are the highest notes of a chain, and a break matters more than a bounce.
    onsets.sort_by_key(|onset| matches!(onset.sound, Sound::Shatter(_) | Sound::Burst | Sound::Win));
    let volume = saved.progress.options.volume;
    let Ok(mut mixer) = speaker.mixer.lock() else { return };
    mixer.music.wanted = *mood;
    for Onset { sound, age } in onsets.into_iter().rev().take(Sound::MOST_A_FRAME) {
        mixer.start(sound, volume * volume, speaker.seconds_at(frame_began) - age + *delay);
    }
}

impl Speaker {
    fn seconds_at(&self, instant: Instant) -> f64 {
        instant.duration_since(self.epoch).as_secs_f64()
    }

    fn keep_playing(&self) {
        loop {
            // ALSA would print several lines at each try.
            #[cfg(target_os = "linux")]
            let _complaints = alsa::Output::local_error_handler();
            let (report, failure) = mpsc::sync_channel(1);
            if let Some(_stream) = self.open(report) {
                _ = failure.recv();
            }
            std::thread::sleep(RETRY_AFTER);
        }
    }

    /// Starts a stream, which reports once if it fails.
    fn open(&self, report: SyncSender<()>) -> Option<cpal::Stream> {
        let device = cpal::default_host().default_output_device()?;
        let offered = device.default_output_config().ok()?;
        let buffer_size = match *offered.buffer_size() {
            SupportedBufferSize::Range { min, max } => BufferSize::Fixed(BUFFER.min(max).max(min)),
            SupportedBufferSize::Unknown => BufferSize::Default,
        };
        let config = StreamConfig { buffer_size, ..offered.config() };
        let speaker = self.clone();
        let fill = move |buffer: &mut [f32], _: &cpal::OutputCallbackInfo| {
            if let Ok(mut mixer) = speaker.mixer.lock() {
                let now = speaker.seconds_at(Instant::now());
                mixer.fill(buffer, config.channels.into(), config.sample_rate.into(), now);
            }
        };
        let hear_error = move |error: cpal::Error| {
            let plays_on =
                matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
            if !plays_on {
                _ = report.try_send(());
            }
        };
        let stream = device.build_output_stream(config, fill, hear_error, Some(RETRY_AFTER)).ok()?;
        stream.play().ok()?;
        Some(stream)
    }
}
