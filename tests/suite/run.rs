//! The run: its boards, its pieces and its balance.

use crate::run_players::{Style, simulate};
use bevy::math::dvec2;
use carom::rules::run::{Kind, Misfit, Placed, ROUNDS, Run};
use carom::scene::{Grade, Xy};
use std::hash::Hasher;

fn at_round(seed: u32, round: u32) -> Run {
    Run { round, ..Run::new(seed) }
}

fn piece(kind: Kind, x: f64, y: f64, degrees: f64) -> Placed {
    Placed { kind, center: Xy(dvec2(x, y)), degrees }
}

/// Shared seeds and saved runs depend on these.
#[test]
fn a_seeds_boards_and_offers_are_pinned() {
    let mut hash = fnv::FnvHasher::default();
    for round in 1..=ROUNDS {
        let run = at_round(7, round);
        hash.write(format!("{}{:?}", run.board(None).pictures[0].rows.join("\n"), run.offer()).as_bytes());
    }
    assert_eq!(hash.finish(), 4_706_696_315_887_392_985);
    assert_ne!(Run::new(7).board(None), Run::new(8).board(None));
}

#[test]
fn boards_grow_from_200_bricks_to_420_and_get_harder() {
    for seed in [0, 1, u32::MAX] {
        let boards: Vec<_> = (1..=ROUNDS).map(|round| at_round(seed, round).board(None)).collect();
        assert!(boards.iter().all(|board| board.check().is_ok()));
        assert!(boards.iter().map(|board| board.bricks().count()).eq((200..=420).step_by(20)));
        let armour = boards.iter().map(|board| board.bricks().filter(|(_, brick)| brick.grade > Grade::Glass).count());
        assert!(armour.is_sorted_by(|earlier, later| earlier < later));
    }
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
        assert_eq!(new.misfit(&kicker), misfit, "{new:?}");
    }
}

#[test]
fn a_piece_takes_the_place_of_the_bricks_under_it() {
    let run = Run::new(7);
    let (square, _) = run.board(None).bricks().nth(100).unwrap();
    let board = run.board(Some(Placed { kind: Kind::Tank, center: Xy(square.center()), degrees: 0.0 }));
    assert!(board.bricks().count() > 180);
    assert!(board.bricks().all(|(other, _)| other.center().distance(square.center()) >= 40.0));
}

#[test]
#[ignore = "slow: `make levels` runs it"]
fn measured_runs_take_both_placing_and_aiming() {
    const SEEDS: std::ops::Range<u32> = 1000..1080;
    let docs = std::fs::read_to_string("docs/levels.md").unwrap();
    let mut faults = Vec::new();
    for (searches, is_greedy, wins) in
        [(false, false, 0..8), (true, false, 0..8), (false, true, 0..8), (true, true, 28..53)]
    {
        let play = |parity| {
            let seeds = SEEDS.filter(move |seed| seed % 2 == parity);
            seeds.map(|seed| simulate(seed, Style { searches, is_greedy }).len()).collect::<Vec<_>>()
        };
        let mut survived = std::thread::scope(|scope| {
            let odd = scope.spawn(|| play(1));
            [play(0), odd.join().unwrap()].concat()
        });
        survived.sort_unstable();
        let won = survived.iter().filter(|&&rounds| rounds == ROUNDS as usize).count();
        let (placing, aim) =
            (if searches { "Searched" } else { "Random" }, if is_greedy { "greedy" } else { "random" });
        let row = format!("| {placing}, {aim} | {} | {won} of {} |", survived[SEEDS.len() / 2], SEEDS.len());
        println!("{row}");
        if !wins.contains(&won) || !docs.contains(&row) {
            faults.push(row);
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}
