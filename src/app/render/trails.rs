//! The trails, fading with their age and their length.

use super::balls;
use crate::app::board::{BoardState, Clock, Scenery};
use crate::app::effects::{Corner, Trails};
use crate::app::theme::CORAL;
use crate::app::view::{Easel, Inked, Pen};
use crate::physics::BallId;
use crate::rules::BALL_RADIUS;
use bevy::prelude::*;

/// Seconds of trail while running, and while paused, when it is there to be clicked.
const SPAN: f64 = 0.45;
pub const PAUSED_SPAN: f64 = 1.4;
/// With more balls than this in a shot, trails are short and dim, or the board could not be read.
const SWARM: usize = 12;
const SWARM_SPAN: f64 = 0.12;
/// Seconds by which rounding may put a ball's last corner before the time at which it was spent.
const SPENT_MARGIN: f64 = 1e-9;
/// Seconds for which a tunnelling is marked.
const TUNNEL_SECONDS: f64 = 8.0;
/// Widths of the view that all trails together may cover, so that fast balls make no glare.
const MOST_LENGTH: f64 = 24.0;

/// A trail of about this many seconds, but never of less than a frame.
pub fn span(seconds: f64, clock: &Clock) -> f64 {
    seconds.max(1.2 * clock.length)
}

/// A ball's radius, or the shot's once that has gone.
pub fn radius_of(ball: BallId, scenery: Scenery) -> f64 {
    scenery.state.get_ball(ball).map_or(BALL_RADIUS, |ball| ball.radius)
}

pub fn draw(mut easel: Easel, trails: Res<Trails>, board: BoardState) {
    let dimming = if board.inspection().is_some() { 0.3 } else { 1.0 };
    paint(&mut easel.pen(), &trails, board.scenery(), dimming);
}

pub fn draw_tunnels(mut easel: Easel, trails: Res<Trails>, clock: Res<Clock>) {
    paint_tunnels(&mut easel.pen(), &trails, &clock);
}

pub fn paint_tunnels(pen: &mut Pen, trails: &Trails, clock: &Clock) {
    for tunnel in &trails.tunnels {
        let age = (clock.now() - tunnel.seconds) / TUNNEL_SECONDS;
        if (0.0..1.0).contains(&age) {
            pen.cross(tunnel.position, 6.0, CORAL.faded(1.0 - (age * age) as f32).glowing(8.0));
        }
    }
}

pub fn paint(pen: &mut Pen, trails: &Trails, scenery: Scenery, dimming: f32) {
    let Scenery { play, clock, .. } = scenery;
    let now = clock.now();
    let is_paused = clock.is_paused;
    let is_level = play.game.is_some();
    let span = span(if is_paused { PAUSED_SPAN } else { SPAN }, clock);
    let longest = pen.view.bounds().size().max_element() * MOST_LENGTH / trails.len().max(8) as f64;
    let shot = play.game.as_ref().and_then(|game| game.shot.as_ref());
    let is_swarm = is_level && trails.len() > SWARM;
    let span = if is_swarm && !is_paused { SWARM_SPAN } else { span };
    let (opacity, glow) = if is_level && !is_swarm { (0.9, 12.0) } else { (0.3, 0.0) };
    let strength = |seconds: f64, covered: f64| (1.0 - ((now - seconds) / span).max(covered / longest)).max(0.0) as f32;
    for (&ball, trail) in trails.iter() {
        let width = pen.points(radius_of(ball, scenery)).clamp(1.6, 9.0);
        let flier = shot.and_then(|shot| shot.flier(ball));
        let until = flier.and_then(|flier| flier.spent).map_or(now, |spent| now.min(spent - SPENT_MARGIN));
        let stays = is_level && (!is_swarm || is_paused);
        let mut covered = 0.0;
        for (&end, &start) in trail.iter().rev().zip(trail.iter().rev().skip(1)) {
            let is_empty = start.position == end.position || start.seconds == end.seconds;
            if is_empty || start.seconds >= until {
                continue;
            }
            let velocity = (end.position - start.position) / (end.seconds - start.seconds);
            let color = balls::color(scenery, ball, velocity);
            let on_screen = Corner { seconds: now, position: start.position + velocity * (now - start.seconds) };
            let end = if end.seconds > now { on_screen } else { end };
            let head = strength(end.seconds, covered);
            covered += start.position.distance(end.position);
            // In a level, the whole shot stays as a faint line.
            if stays {
                pen.beam(start.position, end.position, 1.4, 1.0, color.faded(if is_paused { 0.4 } else { 0.07 }));
            }
            if head > 0.0 {
                let tail = (strength(start.seconds, covered) / head).powi(2);
                let ink = color.faded(dimming * head * head * opacity).glowing(glow);
                pen.beam(start.position, end.position, width * (0.35 + 0.65 * head), tail, ink);
            } else if !stays {
                break;
            }
        }
    }
}
