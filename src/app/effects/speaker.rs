//! Playing sounds. Without a sound device they are made, never heard, and cleared away.

use super::sound::Sound;
use crate::app::files::ProgressFile;
use bevy::audio::{AddAudioSource, Volume};
use bevy::prelude::*;

const MOST_AT_ONCE: usize = 32;
/// Seconds that a sound is kept after its end, in case it began late.
const GRACE: f32 = 0.2;

/// Bevy clears finished sounds away only when there is a device, so each has its own end.
#[derive(Component)]
struct EndsAt(f32);

pub fn plugin(app: &mut App) {
    app.add_audio_source::<Sound>();
    app.add_systems(PostUpdate, (clear_away, play).chain());
}

fn clear_away(playing: Query<(Entity, &EndsAt)>, time: Res<Time<Real>>, mut commands: Commands) {
    for (entity, end) in &playing {
        if end.0 < time.elapsed_secs() {
            commands.entity(entity).despawn();
        }
    }
}

fn play(
    mut requests: MessageReader<Sound>,
    mut assets: ResMut<Assets<Sound>>,
    playing: Query<(), With<EndsAt>>,
    saved: Res<ProgressFile>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    let mut sounds: Vec<Sound> = requests.read().copied().collect();
    let volume = saved.progress.options.volume;
    if volume == 0.0 {
        return;
    }
    let room = MOST_AT_ONCE.saturating_sub(playing.count()).min(Sound::MOST_A_FRAME);
    let settings = PlaybackSettings::ONCE.with_volume(Volume::Linear(volume * volume));
    // The latest are the highest notes of a chain, and a break matters more than a bounce.
    sounds.sort_by_key(|sound| matches!(sound, Sound::Shatter(_) | Sound::Win));
    for sound in sounds.into_iter().rev().take(room) {
        let end = EndsAt(time.elapsed_secs() + sound.seconds() + GRACE);
        commands.spawn((AudioPlayer(assets.add(sound)), settings, end));
    }
}
