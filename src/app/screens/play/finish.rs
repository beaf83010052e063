//! The finish: the bricks that are left go off, the score rolls up in the middle, and the stars land.

use super::outcome;
use super::round::{Ending, Round, is_live};
use crate::app::board::{BoardState, Clock};
use crate::app::effects::{Sound, Sounds, Wave};
use crate::app::navigation::Screen;
use crate::app::theme::{AMBER, CORAL, MUTED, NIGHT, TEXT};
use crate::app::view::{Easel, Inked, Layer};
use crate::app::widgets::{paint_banner, paint_star, points};
use crate::rules::run::{self, Verdict};
use crate::rules::{Award, Game};
use bevy::prelude::*;
use bevy_egui::egui::{self, Painter, Pos2, vec2};
use std::f32::consts::TAU;

/// Real seconds: for the score to roll up where there is no wave, from one star to the next, for a star to fall, and
/// from the last of those to the result card.
const SHORT_ROLL: f64 = 0.7;
const STAR_GAP: f64 = 0.45;
const FALL: f64 = 0.2;
const LINGER: f64 = 0.5;
/// In points.
const STAR_RADIUS: f32 = 46.0;

/// What the finish of a board shows.
struct Finish {
    title: &'static str,
    is_won: bool,
    has_wave: bool,
    /// The score before any star has landed, and after each.
    scores: Vec<u64>,
    /// A line under the score. Without one, there are places for three stars.
    remark: Option<String>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, go_on.after(outcome::judge).before(Layer::Backdrop).run_if(is_live));
    let is_shown = in_state(Screen::Play).and_then(|clock: Res<Clock>| !clock.is_paused);
    app.add_systems(Update, draw.after(Layer::Screen).before(Layer::Front).run_if(is_shown));
}

/// What a result is called.
pub fn title(round: &Round, game: &Game, ending: Ending) -> &'static str {
    match ending {
        Ending::Cleared if round.is_watching => "That is one way",
        Ending::Cleared => ["Cleared", "On par", "Under par!"][usize::from(Award::of(game, round.par()).stars) - 1],
        Ending::OfRun(Verdict::Won) => "You beat the run!",
        Ending::OfRun(Verdict::Lost) => "The run is over",
        Ending::OfRun(Verdict::Survived) if game.is_bare() => "Board cleared!",
        Ending::OfRun(Verdict::Survived) => "Quota met",
    }
}

impl Finish {
    /// It begins once the last shot is over.
    fn of(round: &Round, game: &Game) -> Option<Self> {
        let ending = round.ending.filter(|_| game.flight.is_none())?;
        let is_won = ending != Ending::OfRun(Verdict::Lost);
        let award = Award::of(game, round.par());
        let (scores, remark) = match round.run() {
            None => ((0..=award.stars).map(|stars| Award { stars, ..award }.score()).collect(), None),
            Some(run) => {
                let bonuses = match run::bonuses(game) {
                    0 => String::new(),
                    1 => ", and a bonus".into(),
                    count => format!(", and {count} bonuses"),
                };
                (vec![game.score()], Some(format!("for a quota of {}{bonuses}", points(run.quota()))))
            }
        };
        Some(Self {
            title: title(round, game, ending),
            is_won,
            has_wave: is_won && award.leftovers > 0,
            scores,
            remark,
        })
    }

    fn stars(&self) -> usize {
        self.scores.len() - 1
    }

    /// The seconds that the score takes to roll up, before the first star.
    fn roll(&self) -> f64 {
        if self.has_wave { Wave::LENGTH } else { SHORT_ROLL }
    }

    /// When the star with this number, from 0, lands.
    fn landing(&self, star: usize) -> f64 {
        self.roll() + FALL + STAR_GAP * star as f64
    }

    fn length(&self) -> f64 {
        self.landing(self.stars()) - STAR_GAP + LINGER
    }

    fn score_at(&self, seconds: f64) -> u64 {
        let rolled = |points: u64, share: f64| (points as f64 * share.clamp(0.0, 1.0)) as u64;
        let for_stars =
            self.scores.array_windows().enumerate().map(|(star, [before, after])| {
                rolled(after - before, (seconds - self.landing(star)) / (STAR_GAP - FALL))
            });
        rolled(self.scores[0], seconds / self.roll()) + for_stars.sum::<u64>()
    }
}

fn go_on(
    board: BoardState,
    mut round: ResMut<Round>,
    mut wave: ResMut<Wave>,
    mut sounds: Sounds,
    mut heard: Local<f64>,
) {
    let Some(finish) = board.game().and_then(|game| Finish::of(&round, game)) else {
        *heard = 0.0;
        return;
    };
    if *heard == 0.0 && round.run().is_some() {
        sounds.play(if finish.is_won { Sound::Win } else { Sound::Loss });
    }
    for star in (0..finish.stars()).filter(|&star| (*heard..round.ended_for).contains(&finish.landing(star))) {
        sounds.play(Sound::Star(star as u32));
    }
    if round.skips_finish {
        round.ended_for = round.ended_for.max(finish.length());
    }
    *heard = round.ended_for;
    round.is_finished = round.ended_for >= finish.length();
    if finish.has_wave {
        wave.share = (round.ended_for / Wave::LENGTH).min(1.0);
    }
}

fn draw(mut easel: Easel, round: Res<Round>, board: BoardState) {
    let Some(finish) = board.game().and_then(|game| Finish::of(&round, game)) else { return };
    let (seconds, rect) = (round.ended_for, easel.viewport.view.rect);
    let middle = rect.center();
    let appeared = (seconds / SHORT_ROLL).min(1.0) as f32;
    easel.pen().canvas.rectangle(rect.expand(1.0), NIGHT.faded(0.6 * appeared * appeared));
    let mut painter = Painter::new(easel.gui.context.clone(), egui::LayerId::background(), rect);
    painter.set_opacity((3.0 * appeared).min(1.0));

    let (title_color, score_color) = if finish.is_won { (TEXT, AMBER) } else { (CORAL, TEXT) };
    let size = (rect.width() / 9.0).clamp(8.0, 88.0).round();
    paint_banner(&painter, middle - vec2(0.0, 112.0), finish.title, size / 2.0, title_color);
    paint_banner(&painter, middle - vec2(0.0, 36.0), &points(finish.score_at(seconds)), size, score_color);
    if let Some(remark) = &finish.remark {
        return paint_banner(&painter, middle + vec2(0.0, 40.0), remark, size / 4.0, TEXT);
    }
    for star in 0..3 {
        let place = middle + vec2((star as f32 - 1.0) * 2.4 * STAR_RADIUS, 78.0);
        paint_star(&painter, place, STAR_RADIUS, false);
        let age = seconds - finish.landing(star);
        if star < finish.stars() && age > -FALL {
            land_star(&mut easel, painter.clone(), place, age);
        }
    }
    if round.earns_nothing() {
        paint_banner(&painter, middle + vec2(0.0, 156.0), "Nothing is saved", 18.0, MUTED);
    }
}

/// It falls from in front of the screen, and throws off rays as it lands. `age` is in seconds from its landing.
fn land_star(easel: &mut Easel, mut painter: Painter, place: Pos2, age: f64) {
    const RAYS: u8 = 10;
    let height = (-age / FALL).max(0.0) as f32;
    painter.set_opacity(1.0 - height);
    paint_star(&painter, place, STAR_RADIUS * (1.0 + 2.5 * height * height), true);
    if age < 0.0 {
        return;
    }
    let canvas = easel.pen().canvas;
    let spread = (age / LINGER).min(1.0) as f32;
    canvas.stroke(place, place, 10.0, AMBER.glowing(2.0 * STAR_RADIUS));
    for ray in 0..RAYS {
        let way = egui::Vec2::angled(TAU * f32::from(ray) / f32::from(RAYS)) * STAR_RADIUS;
        let [from, to] = [spread, spread.sqrt()].map(|share| place + way * (0.8 + 1.5 * share));
        canvas.stroke(from, to, 2.0, AMBER.faded(1.0 - spread).glowing(8.0));
    }
}
