//! What every screen has at hand.

use super::audio::Sound;
use super::files::{ProgressFile, Watcher};
use super::view::Canvas;
use crate::scene::Scene;
use std::sync::Arc;

/// Seconds that good news stays on screen. Bad news stays until it is dismissed.
const NOTICE_SECONDS: f64 = 5.0;

/// Where to go next.
#[derive(Clone)]
pub enum Route {
    Title,
    Levels,
    Level(usize),
    /// A level from the sandbox, which it returns to.
    Custom(Arc<Scene>),
    EndlessMenu,
    Endless(u32),
    Sandbox,
    Lesson,
    Quit,
}

pub struct Notice {
    pub text: String,
    pub seconds_left: Option<f64>,
}

pub struct Desk {
    pub canvas: Canvas,
    pub sounds: Vec<Sound>,
    pub saved: ProgressFile,
    pub watcher: Watcher,
    pub notice: Option<Notice>,
    pub route: Option<Route>,
    pub settings_open: bool,
    /// Since the last frame, but not counting a sleep.
    pub seconds: f64,
    /// The CPU time that the last frame's shapes took to prepare.
    pub drawing_ms: f64,
}

impl Desk {
    pub fn new(saved: ProgressFile, watcher: Watcher) -> Self {
        let (canvas, sounds) = Default::default();
        Self {
            canvas,
            sounds,
            saved,
            watcher,
            notice: None,
            route: None,
            settings_open: false,
            seconds: 0.0,
            drawing_ms: 0.0,
        }
    }

    pub fn go(&mut self, route: Route) {
        self.route = Some(route);
    }

    pub fn tell(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), seconds_left: Some(NOTICE_SECONDS) });
    }

    pub fn warn(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), seconds_left: None });
    }

    pub fn save_progress(&mut self) {
        if let Err(error) = self.saved.save() {
            self.warn(error);
        }
    }
}
