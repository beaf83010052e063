//! A shot's chain as it comes into view: its notes, its counter, and the points that float up.

use super::pace::Forecast;
use super::round::is_live;
use crate::app::board::{BoardReplaced, BoardState, Bounce};
use crate::app::effects::{Sound, Sounds};
use crate::app::gui::Gui;
use crate::app::theme::{AMBER, NIGHT, TEXT, speed_color};
use crate::app::view::{Easel, Layer};
use crate::app::widgets;
use crate::rules::Smash;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, vec2};

/// Real seconds between two clinks, and between two bounces' notes. Faster ones would only blur.
const CLINK_GAP: f64 = 0.03;
const BOUNCE_GAP: f64 = 0.05;
/// Real seconds over which bricks' points are gathered into one pop-up, and that a pop-up and the counter last.
const POP_UP_GAP: f64 = 0.22;
const POP_UP_SECONDS: f64 = 1.0;
const COUNTER_SECONDS: f64 = 1.6;
const LEAST_COUNTED: usize = 3;
/// Bricks for each step up the scale, and the highest step that a run of five notes starts from.
const BRICKS_A_STEP: usize = 12;
const HIGHEST_START: usize = 10;

struct PopUp {
    position: DVec2,
    points: u64,
    is_goal: bool,
    born: f64,
}

/// Times are on its own clock, in real seconds.
#[derive(Resource, Default)]
struct Chain {
    shot: u32,
    /// The smashes that have come into view, and the goals and bounces among the hits.
    length: usize,
    goals: u32,
    bounces: u32,
    now: f64,
    last_smash: f64,
    next_clink: f64,
    next_bounce: f64,
    pop_ups: Vec<PopUp>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Chain>().add_observer(catch_up);
    app.add_systems(Update, (follow, draw).chain().in_set(Layer::Front).run_if(is_live));
}

fn in_view<'a>(board: &'a BoardState) -> &'a [Smash] {
    let smashes = board.game().and_then(|game| game.shot.as_ref()).map_or(&[][..], |shot| &shot.smashes);
    &smashes[..smashes.partition_point(|smash| smash.seconds <= board.clock.now())]
}

/// What an undo or a rewind brings back is not announced again.
fn catch_up(_: On<BoardReplaced>, board: BoardState, mut chain: ResMut<Chain>) {
    let shot = board.game().map_or(0, |game| game.shots);
    *chain = Chain { shot, length: in_view(&board).len(), now: COUNTER_SECONDS, ..default() };
}

fn follow(
    (board, forecast, gui): (BoardState, Res<Forecast>, Res<Gui>),
    mut bounces: MessageReader<Bounce>,
    mut chain: ResMut<Chain>,
    mut sounds: Sounds,
) {
    let shot = board.game().map_or(0, |game| game.shots);
    if shot != chain.shot {
        *chain = Chain { shot, ..default() };
    }
    chain.now += gui.seconds;
    let now = chain.now;
    for smash in in_view(&board).iter().skip(chain.length) {
        let age = sounds.age_of(smash.seconds);
        if let Some(sound) = chain.add(smash, now - age) {
            sounds.play_late(sound, age);
        }
        if forecast.pacing.climax.is_some_and(|climax| climax.wall == smash.wall) {
            sounds.play_late(Sound::Win, age);
        }
    }
    for bounce in bounces.read().filter(|hit| !hit.passed) {
        let age = sounds.age_of(bounce.seconds);
        if now - age >= chain.next_bounce {
            sounds.play_late(Sound::Bounce(chain.bounces), age);
            chain.bounces += 1;
            chain.next_bounce = now - age + BOUNCE_GAP;
        }
    }
    chain.pop_ups.retain(|pop_up| now - pop_up.born < POP_UP_SECONDS);
    if chain.length > 0 && now - chain.last_smash < COUNTER_SECONDS {
        gui.context.request_repaint();
    }
}

impl Chain {
    /// Counts a smash that came at this time. Returns its sound, unless that would crowd the last.
    fn add(&mut self, smash: &Smash, time: f64) -> Option<Sound> {
        let is_goal = smash.goal != 0;
        self.length += 1;
        self.last_smash = self.now;
        let is_gathering = |pop_up: &&mut PopUp| !is_goal && !pop_up.is_goal && self.now - pop_up.born < POP_UP_GAP;
        match self.pop_ups.iter_mut().rfind(is_gathering) {
            Some(pop_up) => pop_up.points += smash.points,
            None => {
                self.pop_ups.push(PopUp { position: smash.position, points: smash.points, is_goal, born: self.now })
            }
        }
        if is_goal {
            self.goals += 1;
            return Some(Sound::Shatter(self.goals - 1));
        }
        if time < self.next_clink {
            return None;
        }
        self.next_clink = time + CLINK_GAP;
        Some(Sound::Brick(((self.length / BRICKS_A_STEP).min(HIGHEST_START) + self.length % 5) as u32))
    }
}

fn draw(easel: Easel, chain: Res<Chain>) {
    let view = easel.viewport.view;
    let painter = Painter::new(easel.gui.context.clone(), egui::LayerId::background(), view.rect);
    for pop_up in &chain.pop_ups {
        let age = ((chain.now - pop_up.born) / POP_UP_SECONDS) as f32;
        let at = view.to_screen(pop_up.position) - vec2(0.0, 14.0 + 34.0 * age.sqrt());
        let (size, color) = if pop_up.is_goal { (23.0, AMBER) } else { (15.0, TEXT) };
        on_a_plate(&painter, at, &format!("+{}", widgets::points(pop_up.points)), size, color, 1.0 - age * age * age);
    }
    let quiet = ((chain.now - chain.last_smash) / COUNTER_SECONDS) as f32;
    if chain.length >= LEAST_COUNTED && quiet < 1.0 {
        let size = 20.0 + 2.0 * (chain.length as f32).sqrt().min(14.0).round();
        let color = speed_color(chain.length as f64);
        let at = view.rect.center_top() + vec2(0.0, 34.0);
        on_a_plate(&painter, at, &format!("Chain {}", chain.length), size, color, 1.0 - quiet.powi(4));
    }
}

fn on_a_plate(painter: &Painter, at: Pos2, text: &str, size: f32, color: Color32, opacity: f32) {
    let text = painter.layout_no_wrap(text.into(), FontId::proportional(size), color.gamma_multiply(opacity));
    let rect = Align2::CENTER_CENTER.anchor_size(at, text.size());
    painter.rect_filled(rect.expand2(vec2(0.3 * size, 0.0)), 0.4 * size, NIGHT.gamma_multiply(0.75 * opacity));
    // The one font is light, and needs a second coat.
    painter.galley(rect.min, text.clone(), color);
    painter.galley(rect.min, text, color);
}
