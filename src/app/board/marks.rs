//! The recent hits, each announced when the screen gets to its instant.

use super::clock::{Clock, seconds_at};
use crate::physics::Hit;
use crate::rules::{Play, RulesSystems};
use crate::{AfterSweep, CaromSystems, Physics};
use bevy::prelude::*;
use std::collections::VecDeque;

/// Hits that are kept for flashes, sounds and the inspector: of one frame, and in all.
const MOST_A_FRAME: usize = 2000;
const MOST_MARKS: usize = 2500;
/// The most that one drawn frame announces.
const MOST_BOUNCES: usize = 256;
/// Seconds after which nothing of a hit is still fading.
const FADED: f64 = 0.6;

/// A hit, and when it was.
#[derive(Clone, Copy)]
pub struct Mark {
    pub frame: u64,
    /// Its place among its frame's hits.
    pub number: usize,
    pub seconds: f64,
    pub hit: Hit,
}

/// A hit has come into view. In slow motion that is well after it was swept.
#[derive(Message, Deref)]
pub struct Bounce {
    #[deref]
    pub hit: Hit,
    /// Its simulated time.
    pub seconds: f64,
}

#[derive(Resource, Default)]
pub struct Marks {
    /// Oldest first.
    pub(super) all: VecDeque<Mark>,
    /// How many of the latest have yet to come into view.
    unseen: usize,
    /// How many hits the frame under way has had so far.
    counting: usize,
    /// How many the last frame had.
    pub last_count: usize,
    /// The frame after which they begin.
    pub(super) first_frame: u64,
}

impl Marks {
    pub(super) fn after(first_frame: u64) -> Self {
        Self { first_frame, ..default() }
    }

    /// The hits of the `span` seconds up to `now`, latest first.
    pub fn recent(&self, now: f64, span: f64) -> impl Iterator<Item = &Mark> {
        let past = self.all.iter().rev().skip_while(move |mark| mark.seconds > now);
        past.take_while(move |mark| now - mark.seconds < span)
    }

    pub(super) fn have_faded(&self, now: f64) -> bool {
        self.all.back().is_none_or(|mark| mark.seconds + FADED < now)
    }
}

pub fn plugin(app: &mut App) {
    app.add_message::<Bounce>();
    app.add_systems(AfterSweep, gather.before(RulesSystems));
    app.add_systems(RunFixedMainLoop, announce.after(CaromSystems::Transforms));
}

fn gather(mut marks: ResMut<Marks>, physics: Res<Physics>, play: Res<Play>) {
    for (number, &hit) in (marks.counting..MOST_A_FRAME).zip(physics.hits()) {
        marks.all.push_back(Mark { frame: play.frame + 1, number, seconds: seconds_at(hit.t, &physics, &play), hit });
        marks.unseen += 1;
    }
    let surplus = marks.all.len().saturating_sub(MOST_MARKS);
    marks.all.drain(..surplus);
    marks.unseen = marks.unseen.min(MOST_MARKS);
    marks.counting += physics.hits().len();
    if !physics.is_mid_frame() {
        marks.last_count = std::mem::take(&mut marks.counting);
    }
}

/// Writes a message for each new mark, except for marks that a single step or a rewind passes.
fn announce(mut marks: ResMut<Marks>, clock: Res<Clock>, mut bounces: MessageWriter<Bounce>) {
    let unseen = marks.all.range(marks.all.len() - marks.unseen..);
    let in_view = unseen.take_while(|mark| mark.seconds <= clock.now());
    if !clock.is_paused {
        bounces
            .write_batch(in_view.clone().take(MOST_BOUNCES).map(|&Mark { hit, seconds, .. }| Bounce { hit, seconds }));
    }
    marks.unseen -= in_view.count();
}
