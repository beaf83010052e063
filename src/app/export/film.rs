//! Photographing the window: once for a PNG, and for a GIF at each instant of a replay.

use super::encode;
use super::gif::{self, Gif};
use crate::app::board::{self, BoardState, Clock, Control};
use crate::app::files::Exported;
use crate::app::gui::Gui;
use crate::app::host::{Host, Photo};
use bevy::prelude::*;
use bevy_egui::egui::{self, ColorImage};
use std::collections::VecDeque;
use std::io;

/// Real seconds.
const GIF_SECONDS: u16 = 4;
/// Drawn frames for the menu to close before the first photo.
const SETTLING: u32 = 3;
/// Photos that may be on their way at once.
const MOST_AWAITED: usize = 3;

/// The part of the window that is pictured.
#[derive(Resource)]
pub struct Pictured(pub egui::Rect);

pub struct Filming {
    replay: Option<Replay>,
    total: usize,
    asked: usize,
    awaited: VecDeque<Photo>,
    gif: Option<Gif>,
    settling: u32,
}

struct Replay {
    /// The simulated time of each photo.
    instants: Vec<f64>,
    /// How the board stood.
    frame: u64,
    was_paused: bool,
}

impl Filming {
    pub fn still() -> Self {
        Self { replay: None, total: 1, asked: 0, awaited: VecDeque::new(), gif: None, settling: SETTLING }
    }

    /// At the pace at which they were shown, if there are any.
    pub fn of_last_seconds(board: &BoardState) -> Option<Self> {
        let step = board.clock.time_scale / f64::from(gif::RATE);
        let instants = (0..GIF_SECONDS * gif::RATE).rev().map(|back| board.clock.now() - f64::from(back) * step);
        let instants: Vec<f64> = instants.filter(|&seconds| seconds >= board.earliest_seconds()).collect();
        let total = instants.len();
        let replay = Replay { instants, frame: board.frame(), was_paused: board.clock.is_paused };
        (total > 1).then(|| Self { replay: Some(replay), total, ..Self::still() })
    }

    pub fn share(&self) -> f32 {
        (self.asked - self.awaited.len()) as f32 / self.total as f32
    }

    /// To be called in each drawn frame, until it has a result.
    pub fn go_on(&mut self, world: &mut World) -> Option<io::Result<Exported>> {
        if self.asked < self.total && self.awaited.len() < MOST_AWAITED && self.pose(world) {
            self.awaited.push_back((world.resource::<Host>().photograph)(world));
            self.asked += 1;
        }
        let photo = self.awaited.pop_front_if(|photo| photo.get().is_some())?;
        match photo.get()? {
            Some(photo) if is_blank(photo) => {
                self.retake();
                None
            }
            Some(photo) => self.develop(photo, world).transpose(),
            None => Some(Err(unreadable())),
        }
    }

    /// Goes back to the photo that has just come, since the window was not drawn for it.
    fn retake(&mut self) {
        self.asked -= 1 + self.awaited.len();
        self.awaited.clear();
        self.settling = SETTLING;
    }

    /// Works towards the next photo, and returns whether this drawn frame shows it.
    fn pose(&mut self, world: &mut World) -> bool {
        if self.settling > 0 {
            self.settling -= 1;
            if let Some(replay) = self.replay.as_ref().filter(|_| self.settling == 0) {
                board::rewind_to_before(world, replay.instants[self.asked]);
            }
            return false;
        }
        let Some(replay) = &self.replay else { return true };
        // It is held still, but should look as it did when it ran.
        world.resource_mut::<Clock>().is_paused = false;
        board::run_to_instant(world, replay.instants[self.asked])
    }

    fn develop(&mut self, photo: &ColorImage, world: &World) -> io::Result<Option<Exported>> {
        let picture = pictured_part(photo, world);
        let exported = |ending, bytes: Vec<u8>| Exported {
            subject: None,
            label: "",
            ending,
            bytes: bytes.into(),
            remark: String::new(),
        };
        if self.replay.is_none() {
            return Ok(Some(exported("png", encode::png(&picture)?)));
        }
        let mut gif = self.gif.take().map_or_else(|| Gif::sized_for(&picture), Ok)?;
        gif.add(&picture)?;
        if self.asked == self.total && self.awaited.is_empty() {
            return Ok(Some(exported("gif", gif.finish()?)));
        }
        self.gif = Some(gif);
        Ok(None)
    }

    pub fn put_board_back(self, world: &mut World) {
        if let Some(Replay { frame, was_paused, .. }) = self.replay {
            world.write_message_batch([Control::Seek(frame), Control::Pause(was_paused)]);
        }
    }
}

/// Whether the window was not drawn for it.
pub fn is_blank(photo: &ColorImage) -> bool {
    photo.pixels.iter().all(|&pixel| pixel == egui::Color32::BLACK)
}

pub fn pictured_part(photo: &ColorImage, world: &World) -> image::RgbImage {
    let window = world.resource::<Gui>().context.viewport_rect().size();
    let rect = world.resource::<Pictured>().0;
    let corners = [rect.min, rect.max].map(|corner| (corner.to_vec2() / window).to_pos2());
    encode::crop(photo, corners.into())
}

pub fn unreadable() -> io::Error {
    io::Error::other("the window's pixels cannot be read")
}
