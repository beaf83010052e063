//! Filming the window as it runs. Each drawn frame is one picture, and lasts as long as one, however slow the machine.

use super::film::{is_blank, pictured_part, unreadable};
use super::gif::{self, Gif};
use crate::app::files::Exported;
use crate::app::host::{Host, Photo};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use std::collections::VecDeque;
use std::io;
use std::time::Duration;

/// The most pictures in all, and those that follow the cut, so that the end can be read before the film starts again.
const MOST_PICTURES: u16 = 30 * gif::RATE;
const CLOSING_PICTURES: u16 = gif::RATE;

pub struct LiveFilm {
    name: String,
    pub is_cut: bool,
    pictures_left: u16,
    awaited: VecDeque<Photo>,
    gif: Option<Gif>,
    /// How time passed before the filming.
    usual_clock: Option<TimeUpdateStrategy>,
}

impl LiveFilm {
    pub fn named(name: String) -> Self {
        Self {
            name,
            is_cut: false,
            pictures_left: MOST_PICTURES,
            awaited: VecDeque::new(),
            gif: None,
            usual_clock: None,
        }
    }

    /// To be called in each drawn frame, until it has a result.
    pub fn go_on(&mut self, world: &mut World) -> io::Result<Option<Exported>> {
        if self.usual_clock.is_none() {
            self.usual_clock = world.remove_resource();
            world.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / u32::from(gif::RATE)));
        }
        if self.is_cut {
            self.pictures_left = self.pictures_left.min(CLOSING_PICTURES);
        }
        if self.pictures_left > 0 {
            self.pictures_left -= 1;
            self.awaited.push_back((world.resource::<Host>().photograph)(world));
        }
        while let Some(photo) = self.awaited.pop_front_if(|photo| photo.get().is_some()) {
            let photo = photo.get().and_then(Option::as_ref).ok_or_else(unreadable)?;
            if !is_blank(photo) {
                let picture = pictured_part(photo, world);
                let gif = self.gif.take().map_or_else(|| Gif::sized_for(&picture), Ok)?;
                self.gif.insert(gif).add(&picture)?;
            }
        }
        if self.pictures_left > 0 || !self.awaited.is_empty() {
            return Ok(None);
        }
        let bytes = self.gif.take().ok_or_else(unreadable)?.finish()?.into();
        Ok(Some(Exported { subject: Some(self.name.clone()), label: "", ending: "gif", bytes, remark: String::new() }))
    }

    pub fn put_clock_back(self, world: &mut World) {
        world.insert_resource(self.usual_clock.unwrap_or_default());
    }
}
