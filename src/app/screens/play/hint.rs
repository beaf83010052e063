//! A hint: the wedge of aims for the next good shot, which the solver finds from wherever the game stands.

use super::aim::is_ready;
use super::round::{Round, RoundBegan};
use crate::app::board::BoardState;
use crate::app::gui::Gui;
use crate::app::job::Job;
use crate::app::navigation::Screen;
use crate::app::notices::Notices;
use crate::app::theme::{GREEN, MUTED};
use crate::app::view::{Easel, Inked, Layer};
use crate::physics::geometry::direction;
use crate::rules::{Rollout, Situation, Solution, TIMING_ERROR, cycle, solve_from};
use bevy::prelude::*;
use bevy_egui::egui::vec2;

/// In units.
const LENGTH: f64 = 260.0;

#[derive(Event)]
pub struct AskedForHint;

/// It lasts until the game is in another situation. Dropping it stops the search.
#[derive(Resource)]
pub struct Hint {
    situation: Situation,
    search: Job<Option<Solution>>,
    found: Option<Solution>,
    /// The frames after which the walls are back where they were.
    cycle: u64,
}

impl Hint {
    pub fn describe(&self) -> String {
        let Some(solution) = &self.found else { return "Looking for a good shot…".into() };
        let shot = solution.shots[0];
        let range = format!("{:.1}° to {:.1}°", shot.least, shot.least + shot.window);
        match solution.shots.len() {
            1 => format!("Hint: one shot in the green wedge wins. Aim from {range}."),
            shots => format!("Hint: aim into the green wedge, from {range}. It is the first of {shots} shots."),
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_observer(begin);
    app.add_observer(|_: On<RoundBegan>, mut commands: Commands| commands.remove_resource::<Hint>());
    app.add_systems(OnExit(Screen::Play), |mut commands: Commands| commands.remove_resource::<Hint>());
    app.add_systems(Update, (follow, draw).distributive_run_if(resource_exists::<Hint>).chain().in_set(Layer::Trails));
}

fn begin(
    _: On<AskedForHint>,
    board: BoardState,
    mut round: ResMut<Round>,
    hint: Option<Res<Hint>>,
    mut commands: Commands,
) {
    let Some(game) = board.game().filter(|game| round.is_between_shots(game) && hint.is_none()) else { return };
    round.has_tried = true;
    let earlier = round.hinted.clone();
    let (scene, now) = (round.scene.clone(), Rollout::of(&board.physics, &board.play));

    commands.insert_resource(Hint {
        situation: game.situation.clone(),
        search: Job::start(move |job| solve_from(&scene, &now, &earlier, |_| job.step())),
        found: None,
        cycle: cycle(&round.scene) as u64,
    });
}

fn follow(
    (mut hint, mut round): (ResMut<Hint>, ResMut<Round>),
    board: BoardState,
    mut gui: ResMut<Gui>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    if board.game().is_none_or(|game| game.flight.is_some() || game.situation != hint.situation) {
        return commands.remove_resource::<Hint>();
    }
    if hint.found.is_none() {
        gui.stir();
    }
    if let Some(found) = hint.search.take_result() {
        round.hinted = found.iter().flat_map(Solution::choices).collect();
        hint.found = found;
        if hint.found.is_none() {
            notices.tell("No sure way on was found from here. Undo or retry, and ask again.");
            commands.remove_resource::<Hint>();
        }
    }
}

fn draw(mut easel: Easel, hint: Res<Hint>, round: Res<Round>, board: BoardState) {
    let Some((solution, game)) = hint.found.as_ref().zip(board.game()) else { return };
    if !is_ready(&round, &board) {
        return;
    }
    let shot = solution.shots[0];
    let [from, to] =
        [shot.least, shot.least + shot.window].map(|aim| game.launcher + direction(aim.to_radians()) * LENGTH);
    let wait = (shot.frame % hint.cycle + hint.cycle - board.play.frame % hint.cycle) % hint.cycle;
    let slack = (TIMING_ERROR * board.physics.settings().frame_rate).round() as u64;
    let is_due = wait <= slack || hint.cycle - wait <= slack;
    let mut pen = easel.pen();
    let corners = [game.launcher, from, to].map(|corner| pen.view.to_screen(corner));
    pen.canvas.triangle(corners, GREEN.faded(0.3));
    for edge in [from, to] {
        pen.line(game.launcher, edge, 1.0, GREEN.faded(0.7).glowing(8.0));
    }
    let seconds = wait as f64 / board.physics.settings().frame_rate;
    let (text, color) = if is_due { ("Now!".into(), GREEN) } else { (format!("Fire in {seconds:.1} s"), MUTED) };
    if hint.cycle > 1 {
        pen.label(game.launcher.midpoint(from.midpoint(to)), vec2(0.0, -16.0), text, 14.0, color);
    }
}
