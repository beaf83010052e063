//! The view of the board: it closes in on the winning hit, and is the player's while a shot is inspected.

use crate::app::board::BoardState;
use crate::app::effects::Sparks;
use crate::app::export::Pictured;
use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::app::screens::forecast::Forecast;
use crate::app::view::{Camera, View, Viewport};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::ops::Range;

const CLOSEST: f64 = 2.0;
/// The real seconds around the winning hit in which the view closes in.
const CLOSE_SPAN: Range<f64> = -0.9..0.3;
/// Seconds in which it goes two thirds of the way, in or out.
const EASE: f64 = 0.25;
/// A share of the way in that cannot be seen.
const SETTLED: f64 = 1e-3;

#[derive(Default)]
struct CloseUp {
    on: DVec2,
    /// From 0 to 1.
    share: f64,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Interface, frame.in_set(InterfaceSystems::View).run_if(in_state(Screen::Play)));
}

fn frame(
    mut gui: ResMut<Gui>,
    (board, forecast, sparks, saved): (BoardState, Res<Forecast>, Res<Sparks>, Res<ProgressFile>),
    (mut viewport, mut pictured): (ResMut<Viewport>, ResMut<Pictured>),
    mut camera: Local<Camera>,
    mut close_up: Local<CloseUp>,
) {
    let area = Viewport::listen(&mut gui);
    let mut view = View::fit(board.readings.bounds, area.rect, 16.0);
    if board.clock.is_paused {
        view = camera.steer(view, &area);
    } else {
        *camera = Camera::default();
        if saved.progress.options.shake {
            close_up.follow(&forecast, &board, &gui);
            view.scale *= CLOSEST.powf(close_up.share);
            view.center = close_up.on.lerp(view.center, (1.0 - close_up.share) / CLOSEST.powf(close_up.share));
            view.center += sparks.jolt() / view.scale;
        }
    }
    viewport.view = view;
    pictured.0 = view.rect;
    viewport.area = Some(area);
}

impl CloseUp {
    fn follow(&mut self, Forecast { pacing, .. }: &Forecast, board: &BoardState, gui: &Gui) {
        let is_flying = board.game().is_some_and(|game| game.flight.is_some());
        let is_near = |seconds| CLOSE_SPAN.contains(&(pacing.real(board.clock.now()) - pacing.real(seconds)));
        let climax = pacing.climax.filter(|climax| is_flying && is_near(climax.seconds));
        self.on = climax.map_or(self.on, |climax| climax.position);
        let wanted = f64::from(climax.is_some());
        self.share = wanted + (self.share - wanted) * (-gui.seconds / EASE).exp();
        if (self.share - wanted).abs() < SETTLED {
            self.share = wanted;
        } else {
            gui.context.request_repaint();
        }
    }
}
