//! The run: its boards, its pieces and its balance.

use crate::run_players::{Played, Style, simulate};
use bevy::math::dvec2;
use carom::rules::run::{Kind, Misfit, Placed, ROUNDS, Run, STAKES, Twist, Verdict};
use carom::rules::{Game, Rollout};
use carom::scene::{Grade, Xy};
use std::hash::Hasher;
use std::ops::Range;
use strum::VariantArray;

fn at_round(seed: u32, round: u32) -> Run {
    Run { round, ..Run::new(seed, 1) }
}

/// The first run, by its seed, that has this twist in round 6.
fn twisted(twist: Twist, table: &[Placed]) -> Run {
    (0..).map(|seed| Run { table: table.into(), ..at_round(seed, 6) }).find(|run| run.twist() == twist).unwrap()
}

fn piece(kind: Kind, x: f64, y: f64, degrees: f64) -> Placed {
    Placed { kind, center: Xy(dvec2(x, y)), degrees }
}

fn game(rollout: &Rollout) -> &Game {
    rollout.play.game.as_ref().unwrap()
}

/// Shared seeds and saved runs depend on these.
#[test]
fn a_seeds_boards_offers_and_twists_are_pinned() {
    let mut hash = fnv::FnvHasher::default();
    for round in 1..=ROUNDS {
        let run = at_round(7, round);
        hash.write(format!("{}{:?}{:?}", run.board().pictures[0].rows.join("\n"), run.offer(), run.twist()).as_bytes());
    }
    assert_eq!(hash.finish(), 17_486_798_377_944_569_452);
    assert_ne!(at_round(7, 1).board(), at_round(8, 1).board());
}

#[test]
fn boards_grow_from_200_bricks_to_420_and_get_harder_under_every_twist() {
    for seed in (0..12).chain([u32::MAX]) {
        let boards: Vec<_> = (1..=ROUNDS).map(|round| at_round(seed, round).board()).collect();
        assert!(boards.iter().all(|board| board.check().is_ok()));
        assert!(boards.iter().map(|board| board.bricks().count()).eq((200..=420).step_by(20)));
        let armour = boards.iter().map(|board| board.bricks().filter(|(_, brick)| brick.grade > Grade::Glass).count());
        assert!(armour.is_sorted_by(|earlier, later| earlier < later));
    }
}

#[test]
fn every_third_round_brings_a_new_rule_that_is_told_of_a_round_before() {
    for seed in 0..40 {
        let mut seen = vec![Twist::Plain];
        for round in 2..=ROUNDS {
            let (before, now) = (at_round(seed, round - 1), at_round(seed, round));
            let is_new = !seen.contains(&now.twist());
            assert_eq!((is_new, now.twist() != before.twist()), (round % 3 == 0, round % 3 == 0));
            assert_eq!(before.coming_twist(), is_new.then(|| now.twist()));
            seen.push(now.twist());
        }
        assert!(seen.iter().any(|twist| twist.launcher() != Twist::Plain.launcher()));
    }
}

#[test]
fn a_piece_sits_out_while_it_is_switched_off_or_in_the_way() {
    let table = [(300.0, 200.0), (60.0, 580.0), (200.0, 60.0)].map(|(x, y)| piece(Kind::Tank, x, y, 0.0));
    let tanks = |twist| twisted(twist, &table).board().pegs.len();
    let twists = [Twist::Gravity, Twist::Roof, Twist::LauncherLeft, Twist::SwitchedOff(Kind::Tank)];
    assert_eq!(twists.map(tanks), [3, 2, 2, 0]);
}

#[test]
fn an_offer_has_three_kinds_and_never_a_fourth_of_one() {
    for seed in 0..50 {
        let table =
            [Kind::Tank, Kind::Barrel, Kind::Refill].repeat(3).into_iter().map(|kind| piece(kind, 0.0, 0.0, 0.0));
        let offer = Run { table: table.collect(), ..at_round(seed, 11) }.offer();
        assert!(offer.len() == 3 && offer[0] != offer[1] && offer[1] != offer[2] && offer[0] != offer[2]);
        assert!(!offer.iter().any(|kind| matches!(kind, Kind::Tank | Kind::Barrel | Kind::Refill)));
    }
}

#[test]
fn a_piece_keeps_its_distance() {
    // A tank's radius is 20, a gate is 60 long, and a bar is 4 thick.
    let kicker = [piece(Kind::Kicker, 200.0, 300.0, 0.0)];
    for (new, misfit) in [
        (piece(Kind::Tank, 480.0, 211.0, 0.0), None),
        (piece(Kind::Tank, 480.0, 209.0, 0.0), Some(Misfit::NearTheLauncher)),
        (piece(Kind::Tank, 200.0, 353.0, 0.0), None),
        (piece(Kind::Tank, 200.0, 351.0, 0.0), Some(Misfit::NearAnother)),
        (piece(Kind::Kicker, 200.0, 305.0, 90.0), Some(Misfit::NearAnother)),
        (piece(Kind::Booster, 930.0, 300.0, 90.0), None),
        (piece(Kind::Booster, 930.0, 300.0, 0.0), Some(Misfit::OffTheField)),
        (piece(Kind::Booster, f64::NAN, 300.0, 0.0), Some(Misfit::OffTheField)),
    ] {
        assert_eq!(new.misfit(&kicker, Twist::Plain), misfit, "{new:?}");
    }
}

#[test]
fn a_piece_takes_the_place_of_the_bricks_under_it() {
    let run = at_round(7, 1);
    let (square, _) = run.board().bricks().nth(100).unwrap();
    let board = run.with(Placed { kind: Kind::Tank, center: Xy(square.center()), degrees: 0.0 }, None).board();
    assert!(board.bricks().count() > 180);
    assert!(board.bricks().all(|(other, _)| other.center().distance(square.center()) >= 40.0));
}

#[test]
fn each_piece_that_a_ball_touches_adds_one_to_its_multiplier_and_a_multiplier_two() {
    let gates = [(Kind::Refill, 195.0), (Kind::Booster, 230.0)].map(|(kind, y)| piece(kind, 480.0, y, 0.0));
    for (table, multiplier) in [
        (&gates[..], 3),
        (&[piece(Kind::Multiplier, 480.0, 200.0, 0.0)], 3),
        (&[piece(Kind::Barrel, 520.0, 230.0, 40.0)], 2),
        (&[piece(Kind::Wrecker, 480.0, 215.0, 0.0)], 2),
    ] {
        let mut rollout = Run { table: table.into(), ..at_round(7, 1) }.resume();
        rollout.fly(90.0);
        assert_eq!(rollout.shot().unwrap().fliers[0].multiplier, multiplier, "{table:?}");
        assert_eq!(rollout.shot().unwrap().smashes.last().unwrap().multiplier, multiplier, "{table:?}");
    }
}

/// A run is saved as its aims alone, so no piece may depend on when they were fired.
#[test]
fn a_shot_does_the_same_with_every_piece_however_long_the_player_waits() {
    for &kind in Kind::VARIANTS {
        let run = Run { shots: vec![89.0, 91.5], ..twisted(Twist::Gravity, &[piece(kind, 480.0, 250.0, 110.0)]) };
        assert!(run.is_possible() && run.board().check().is_ok());
        let mut stage = carom::script::Stage::new(run.board());
        Run { shots: Vec::new(), ..run.clone() }.resume().put_in(stage.world_mut());
        for &degrees in &run.shots {
            stage.run_to(stage.frame() + 37);
            stage.act(carom::scene::Action::Shoot(degrees));
            while crate::rollout_of(&stage).in_flight() {
                stage.step();
            }
        }
        assert_eq!(game(&crate::rollout_of(&stage)).score(), game(&run.resume()).score(), "{kind:?}");
    }
}

#[test]
fn a_round_ends_at_its_own_quota_and_the_shots_that_are_left_pay() {
    let run = Run { banked: 1_000_000_000, ..at_round(7, 1) };
    let after = |shots: &[f64]| game(&Run { shots: shots.into(), ..run.clone() }.resume()).clone();
    let missed = |count| Run { round: 2, ..run.clone() }.verdict(&after(&[10.0; 3][..count]));
    assert_eq!([1, 2, 3].map(missed), [None, None, Some(Verdict::Lost)]);

    let mut aims = (100..1700).step_by(8).map(|tenths| f64::from(tenths) / 10.0);
    let won = aims.find_map(|aim| Some(after(&[90.0, aim])).filter(|game| game.score() >= run.quota())).unwrap();
    assert_eq!(run.verdict(&won), Some(Verdict::Survived));
    let next = run.advance(&won);
    assert_eq!(next.banked, run.banked + won.score() + run.quota());
    assert_eq!(game(&next.resume()).situation.speed, 12 + 9);
}

const SEEDS: Range<u32> = 1000..1040;
/// It takes more runs to tell whether a share is under 5%.
const MANY_SEEDS: Range<u32> = 1000..1200;

fn wins(runs: &[Played]) -> usize {
    runs.iter().filter(|run| run.rounds == ROUNDS).count()
}

#[test]
#[ignore = "slow: `make levels` runs it"]
fn measured_runs_are_dangerous_and_need_no_one_piece() {
    let mut rows = Vec::new();
    let mut play = |style, stake, seeds: Range<u32>| {
        let runs = crate::in_parallel(seeds, |seed| simulate(Run::new(seed, stake), style, None));
        let mut survived: Vec<u32> = runs.iter().map(|run| run.rounds).collect();
        survived.sort_unstable();
        let (median, count) = (survived[runs.len() / 2], runs.len());
        println!("{}", rows.push_mut(format!("| {style:?} | {stake} | {median} | {} of {count} |", wins(&runs))));
        runs
    };
    let built = play(Style::Builder, 1, SEEDS);
    let others =
        [play(Style::Builder, STAKES, SEEDS), play(Style::OneAngle, 1, MANY_SEEDS), play(Style::Scatterer, 1, SEEDS)];
    let [hardest, one_angle, scattered] = others.map(|runs| 100 * wins(&runs) / runs.len());
    assert!((35..=65).contains(&(100 * wins(&built) / SEEDS.len())));
    assert!(hardest < 25 && one_angle < 5 && scattered < 25);

    // Seeds are played until half as many are won. Those that the builder won come first, to save time.
    let mut seeds: Vec<(u32, &Played)> = SEEDS.zip(&built).collect();
    seeds.sort_by_key(|(_, run)| ROUNDS - run.rounds);
    let enough = wins(&built).div_ceil(2);
    let is_dispensable = |&kind: &Kind| {
        let never_took_it = |run: &Played| run.table.iter().all(|piece| piece.kind != kind);
        let (same, different): (Vec<_>, Vec<_>) = seeds.iter().partition(|(_, run)| never_took_it(run));
        let replayed = different.into_iter().map(|(seed, _)| simulate(Run::new(seed, 1), Style::Builder, Some(kind)));
        let rounds = same.into_iter().map(|(_, run)| run.rounds).chain(replayed.map(|run| run.rounds));
        rounds.filter(|&rounds| rounds == ROUNDS).take(enough).count() == enough
    };
    assert_eq!(crate::in_parallel(Kind::VARIANTS.iter(), is_dispensable), [true; Kind::VARIANTS.len()]);
    assert!(std::fs::read_to_string("docs/levels.md").unwrap().contains(&rows.join("\n")));
}
