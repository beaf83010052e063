//! A shot's chain as it comes into view: its notes, and its one running score.

use super::round::{Round, is_live};
use crate::app::board::{BoardReplaced, BoardState, Bounce};
use crate::app::effects::{Sound, Sounds};
use crate::app::gui::Gui;
use crate::app::screens::forecast::Forecast;
use crate::app::theme::{AMBER, speed_color};
use crate::app::view::{Easel, Layer};
use crate::app::widgets;
use crate::rules::Smash;

use bevy::prelude::*;
use bevy_egui::egui::{self, Painter, vec2};

/// Real seconds between two clinks, and between two bounces' notes. Faster ones would only blur.
const CLINK_GAP: f64 = 0.03;
const BOUNCE_GAP: f64 = 0.05;
/// Real seconds that the score lasts after a smash, and in which it settles from the jump that one gives it.
const JUMP_SECONDS: f64 = 0.12;
const COUNTER_SECONDS: f64 = 1.6;
const LEAST_COUNTED: usize = 3;
/// Bricks for each step up the scale, and the highest step that a run of five notes starts from.
const BRICKS_A_STEP: usize = 12;
const HIGHEST_START: usize = 10;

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
        if smash.is_burst {
            return Some(Sound::Burst);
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

/// It stands at the top of the board, and not at each hit, which it would hide.
fn draw(easel: Easel, chain: Res<Chain>, board: BoardState, round: Res<Round>) {
    let quiet = chain.now - chain.last_smash;
    if chain.length == 0 || quiet > COUNTER_SECONDS || round.ended_for > 0.0 {
        return;
    }
    let rect = easel.viewport.view.rect;
    let mut painter = Painter::new(easel.gui.context.clone(), egui::LayerId::background(), rect);
    painter.set_opacity(1.0 - (quiet / COUNTER_SECONDS).powi(4) as f32);
    let points: u64 = in_view(&board).iter().map(|smash| smash.points).sum();
    let size = 22.0 + 4.0 * points.max(1).ilog10() as f32;
    let at = rect.center_top() + vec2(0.0, 36.0 + 5.0 * (quiet / JUMP_SECONDS).min(1.0) as f32);
    widgets::paint_banner(&painter, at, &format!("+{}", widgets::points(points)), size, AMBER);
    if chain.length >= LEAST_COUNTED {
        let below = at + vec2(0.0, 0.5 * size + 12.0);
        let text = match in_view(&board).iter().map(|smash| smash.multiplier).max() {
            Some(multiplier @ 2..) => format!("Chain {} · ×{multiplier}", chain.length),
            _ => format!("Chain {}", chain.length),
        };
        let color = speed_color(chain.length as f64);
        widgets::paint_banner(&painter, below, &text, 17.0, color);
    }
}
