//! Simulated players of the run, who show that it takes both placing and aiming.

use bevy::math::dvec2;
use carom::physics::geometry::direction;
use carom::rules::run::{FIELD, Kind, Placed, ROUNDS, Run, SHOTS_A_ROUND};
use carom::rules::{AIM, Choice, Explorer, Fan, STUDIED, SimulatedPlayer, Situation, Stretch, preview, steadied};
use carom::scene::Xy;
use std::sync::Arc;

/// The places that are judged, the tries at finding them for each piece on offer, and the aims that judge each.
const PLACES: usize = 45;
const TRIES: usize = 200;
const JUDGED: Fan = Fan(160);
/// The speed at which the line to build on is chosen: about that of a round's second shot.
const JUDGED_SPEED: u32 = 40;
/// Degrees between a ball's path and a barrel that it is to enter, and units from the barrel's mouth to its middle.
const SLANT: f64 = 55.0;
const MOUTH: f64 = 75.0;

/// With neither, the player places and aims at random.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Tries each piece in several places along its best line, and keeps the one with the best previews.
    pub searches: bool,
    /// Takes the preview that scores most.
    pub is_greedy: bool,
}

/// The running total after each round that met its quota.
pub fn simulate(seed: u32, style: Style) -> Vec<u64> {
    let mut hand = SimulatedPlayer::new(seed.into());
    let mut run = Run::new(seed);
    let mut totals = Vec::new();
    while run.round <= ROUNDS {
        if run.is_placing() {
            let piece = choose_piece(&run, style, &mut hand);
            run.table.push(piece);
        }
        let points = play_round(&mut explorer_of(&run, None), style, &mut hand);
        if run.banked + points < run.quota() {
            break;
        }
        run = run.advance(points, 0.0);
        totals.push(run.banked);
    }
    totals
}

fn explorer_of(run: &Run, extra: Option<Placed>) -> Explorer {
    Explorer::new(Arc::new(run.board(extra))).expect("a round is a level")
}

fn play_round(explorer: &mut Explorer, style: Style, hand: &mut SimulatedPlayer) -> u64 {
    let mut situation = explorer.game.situation.clone();
    let mut points = 0;
    for _ in 0..SHOTS_A_ROUND {
        let degrees = if style.is_greedy { best_aim(explorer, &situation) } else { hand.between(AIM) };
        let outcome = hand.shoot(explorer, &situation, Choice { frame: 0, degrees });
        points += outcome.points;
        situation = outcome.after;
    }
    points
}

fn best_aim(explorer: &mut Explorer, situation: &Situation) -> f64 {
    let points: Vec<f64> = explorer.survey(situation, 0, STUDIED).iter().map(|sight| sight.points as f64).collect();
    let best = steadied(&points, 1).into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    STUDIED.aim(best.unwrap_or_default().0)
}

fn choose_piece(run: &Run, style: Style, hand: &mut SimulatedPlayer) -> Placed {
    let offer = run.offer();
    let any = anywhere(run, offer[hand.below(offer.len())], hand);
    if !style.searches {
        return any;
    }
    let mut explorer = explorer_of(run, None);
    let fast = Situation { speed: JUDGED_SPEED, ..explorer.game.situation.clone() };
    let degrees = best_aim(&mut explorer, &fast);
    let path = preview(&explorer.stand(&fast, 0), degrees).path;
    let on_the_line = offer.repeat(TRIES).into_iter().map(|kind| on_path(&path, kind, hand));
    let fitting = on_the_line.filter(|piece| piece.misfit(&run.table).is_none()).take(PLACES);
    fitting.max_by_key(|&piece| promise(&explorer_of(run, Some(piece)), degrees)).unwrap_or(any)
}

/// A place on the path, most often near its start, and turned so that the ball goes through or into it.
fn on_path(path: &[Stretch], kind: Kind, hand: &mut SimulatedPlayer) -> Placed {
    let reach = hand.below(path.len()) + 1;
    let Stretch { from, to, .. } = path[hand.below(reach)];
    let heading = (to - from).to_angle().to_degrees();
    let on_line = from.lerp(to, hand.between(0.0..=1.0));
    if !matches!(kind, Kind::Barrel | Kind::Kicker) {
        return Placed { kind, center: Xy(on_line), degrees: heading + 90.0 };
    }
    let degrees = heading + if hand.below(2) == 0 { SLANT } else { -SLANT };
    Placed { kind, center: Xy(on_line + direction(degrees.to_radians()) * MOUTH), degrees }
}

/// The points of a round's previews, each the best of a few aims and of the line that the piece was put on.
fn promise(explorer: &Explorer, line: f64) -> u64 {
    let mut situation = explorer.game.situation.clone();
    let mut total = 0;
    for _ in 0..SHOTS_A_ROUND {
        let start = explorer.bench(&situation, 0);
        let aims = JUDGED.aims().chain([-2.0, -1.0, 0.0, 1.0, 2.0].map(|step| line + step));
        let (points, degrees) =
            aims.map(|aim| (explorer.look(&start, aim).points, aim)).max_by_key(|seen| seen.0).unwrap_or_default();
        total += points;
        situation = explorer.imagine(&situation, 0, degrees);
    }
    total
}

/// Eleven pieces never fill the field, so there is always a place.
fn anywhere(run: &Run, kind: Kind, hand: &mut SimulatedPlayer) -> Placed {
    loop {
        let center = Xy(dvec2(hand.between(0.0..=FIELD.x), hand.between(0.0..=FIELD.y)));
        let piece = Placed { kind, center, degrees: hand.between(0.0..=180.0) };
        if piece.misfit(&run.table).is_none() {
            return piece;
        }
    }
}
