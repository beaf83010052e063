//! Simulated players of the run.

use bevy::math::dvec2;
use carom::physics::geometry::direction;
use carom::rules::run::{FIELD, Kind, Placed, Run, SHOTS_A_ROUND, Verdict};
use carom::rules::{Explorer, Fan, SimulatedPlayer, Situation, Stretch, nearest_aim, preview};
use carom::scene::Xy;

/// The places that are judged, and the tries at finding them for each piece on offer.
const PLACES: usize = 18;
const TRIES: usize = 200;

/// The aims that are looked at for a shot.
const STUDIED: Fan = Fan(16);
/// The best few of those are then nudged to either side, by steps of this many degrees.
const NUDGED: usize = 4;
const NUDGE: f64 = 0.2;
/// The speed at which the line to build on is chosen: about that of a round's second shot.
const JUDGED_SPEED: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// It tries each piece in several places along its best line, and takes the preview that scores most.
    Builder,
    /// It aims as the builder does, but puts any piece anywhere.
    Scatterer,
    /// It builds along the line that was best in round 2, and fires nothing else from round 3 on.
    OneAngle,
}

/// What a run came to.
pub struct Played {
    /// The rounds that it survived.
    pub rounds: u32,
    pub table: Vec<Placed>,
}

/// The player never takes a piece of the kind that it `shuns`.
pub fn simulate(mut run: Run, style: Style, shuns: Option<Kind>) -> Played {
    let mut hand = SimulatedPlayer::new(run.seed.into());
    let mut only_line = None;
    loop {
        if run.is_placing {
            let line = only_line.unwrap_or_else(|| best_line(&run));
            only_line = (style == Style::OneAngle).then_some(line);
            run = run.with(choose_piece(&run, shuns, line, style, &mut hand), None);
        }
        let mut explorer = explorer_of(&run);
        let mut rollout = run.resume();
        let (verdict, game) = loop {
            let game = rollout.play.game.clone().expect("a round is a level");
            if let Some(verdict) = run.verdict(&game) {
                break (verdict, game);
            }
            rollout.fly(match only_line.filter(|_| run.round >= 3) {
                Some(line) => line,
                None => best_aim(&mut explorer, &game.situation),
            });
        };
        match verdict {
            Verdict::Survived => run = run.advance(&game),
            Verdict::Won => return Played { rounds: run.round, table: run.table },
            Verdict::Lost => return Played { rounds: run.round - 1, table: run.table },
        }
    }
}

fn explorer_of(run: &Run) -> Explorer {
    Explorer::of(run.resume()).expect("a round is a level")
}

fn at_speed(explorer: &Explorer, speed: u32) -> Situation {
    Situation { speed, ..explorer.game.situation.clone() }
}

fn best_aim(explorer: &mut Explorer, situation: &Situation) -> f64 {
    let survey = explorer.survey(situation, 0, STUDIED);
    let mut ranked: Vec<usize> = (0..survey.len()).collect();
    ranked.sort_by_key(|&aim| survey[aim].points);
    let nudged = |&aim: &usize| (-4..=4).map(move |steps| nearest_aim(STUDIED.aim(aim) + NUDGE * f64::from(steps)));
    let start = explorer.bench(situation, 0);
    let aims = ranked.iter().rev().take(NUDGED).flat_map(nudged);
    aims.max_by_key(|&aim| explorer.look(&start, aim).points).expect("there are aims")
}

fn best_line(run: &Run) -> f64 {
    let mut explorer = explorer_of(run);
    let fast = at_speed(&explorer, JUDGED_SPEED);
    best_aim(&mut explorer, &fast)
}

/// A kind that it shuns draws the same random numbers, so it changes no run in which it would not have been taken.
fn choose_piece(run: &Run, shuns: Option<Kind>, line: f64, style: Style, hand: &mut SimulatedPlayer) -> Placed {
    let offer = run.offer();
    let is_welcome = |piece: &Placed| Some(piece.kind) != shuns;
    let strewn: Vec<Placed> = offer.iter().map(|&kind| anywhere(run, kind, hand)).collect();
    let any = strewn.into_iter().find(is_welcome).expect("an offer has three kinds");
    let aims: Vec<f64> = match style {
        Style::Scatterer => return any,
        Style::OneAngle => vec![line],
        Style::Builder => [-2.0, -1.0, 0.0, 1.0, 2.0].map(|steps| line + 1.6 * steps).into(),
    };
    let explorer = explorer_of(run);
    let path = preview(&explorer.stand(&at_speed(&explorer, JUDGED_SPEED), 0), line).path;
    let on_the_line = offer.repeat(TRIES).into_iter().map(|kind| on_path(&path, kind, hand));
    let fitting = on_the_line.filter(|piece| piece.misfit(&run.table, run.twist()).is_none()).take(PLACES);
    fitting.filter(is_welcome).max_by_key(|&piece| promise(&run.with(piece, None), &aims)).unwrap_or(any)
}

/// A place on the path, most often near its start, and turned so that the ball goes through or into it.
fn on_path(path: &[Stretch], kind: Kind, hand: &mut SimulatedPlayer) -> Placed {
    let reach = hand.below(path.len()) + 1;
    let Stretch { from, to, .. } = path[hand.below(reach)];
    let heading = (to - from).to_angle().to_degrees();
    let on_line = from.lerp(to, hand.between(0.0..=1.0));
    let side = if hand.below(2) == 0 { 1.0 } else { -1.0 };
    let (slant, beyond) = kind.approach();
    let degrees = heading + side * slant;
    Placed { kind, center: Xy(on_line + direction(degrees.to_radians()) * beyond), degrees }
}

/// The points of a round's previews, each the best of these aims.
fn promise(run: &Run, aims: &[f64]) -> u64 {
    let explorer = explorer_of(run);
    let mut situation = explorer.game.situation.clone();
    let mut total = 0;
    for _ in 0..SHOTS_A_ROUND {
        let start = explorer.bench(&situation, 0);
        let seen = aims.iter().map(|&aim| (explorer.look(&start, aim).points, aim));
        let (points, degrees) = seen.max_by_key(|seen| seen.0).unwrap_or_default();
        total += points;
        situation = explorer.imagine(&situation, 0, degrees);
    }
    total
}

/// Eleven pieces never fill the field, so there is always a place.
fn anywhere(run: &Run, kind: Kind, hand: &mut SimulatedPlayer) -> Placed {
    loop {
        let center = Xy(dvec2(hand.between(0.0..=FIELD.x), hand.between(0.0..=FIELD.y)));
        let piece = Placed { kind, center, degrees: hand.between(0.0..=360.0) };
        if piece.misfit(&run.table, run.twist()).is_none() {
            return piece;
        }
    }
}
