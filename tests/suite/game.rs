//! The game's rules, the preview, the campaign's limits and endless boards.

use crate::{scene, scenes_in};
use carom::physics::{BallId, Hit};
use carom::rules::{Rollout, Run, Solution, gauge_speed, generate, ghost, measure, preview, stars};
use carom::scene::{Action, Scene};
use carom::script::{Stage, check};

/// Fires through the entities, as the window does, and returns every hit of the shot.
fn fly(stage: &mut Stage, degrees: f64) -> Vec<Hit> {
    stage.act(Action::Shoot(degrees));
    let mut hits = Vec::new();
    for _ in 0..=8 * 60 {
        stage.step();
        hits.extend(stage.state().hits());
        if !stage.snapshot().in_flight() {
            return hits;
        }
    }
    panic!("the shot at {degrees} did not end");
}

/// A floor and a ceiling with this role, and whatever else is given.
fn shaft(role: &str, more: &str) -> Stage {
    let wall = |y| format!("[[wall]]\nrole = '{role}'\npoints = [[-50, {y}], [50, {y}]]\n");
    Stage::new(scene(&format!("[level]\nlauncher = [0, 0]\npar = 1\n{}{}{more}", wall(-50), wall(50))))
}

#[test]
fn each_bounce_adds_twelve_percent_and_the_eighth_ends_the_shot() {
    let speeds: Vec<f64> = fly(&mut shaft("wall", ""), 90.0).iter().map(|hit| gauge_speed(hit.after)).collect();
    assert_eq!((speeds.len(), speeds[7]), (8, 0.0));
    for bounce in 1..=7 {
        assert!((speeds[bounce - 1] - 12.0 * 1.12f64.powi(bounce as i32)).abs() < 1e-9);
    }
}

#[test]
fn kickers_are_free_until_the_top_speed() {
    // 12 × 1.12²⁹ is the first past 300.
    let hits = fly(&mut shaft("kicker", ""), 90.0);
    assert_eq!((hits.len(), gauge_speed(hits[36].before).round()), (29 + 8, 300.0));
}

#[test]
fn armour_is_a_wall_until_the_ball_is_fast_enough() {
    let armour = "[[wall]]\nrole = 'target'\narmour = 15\npoints = [[-50, 30], [50, 30]]";
    let hits = fly(&mut shaft("wall", armour), 90.0);
    assert_eq!(hits.iter().map(|hit| hit.broke).take(3).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(hits[2].before, hits[2].after);
}

#[test]
fn only_a_knocked_ball_opens_a_lock() {
    let lock = "[[wall]]\nrole = 'lock'\npoints = [[-50, 45], [50, 45]]\n";
    assert!(fly(&mut shaft("wall", lock), 90.0).iter().all(|hit| !hit.broke));
    let mut stage = shaft("wall", &format!("{lock}[[ball]]\nposition = [0, 25]\nradius = 8"));
    assert!(fly(&mut stage, 90.0).iter().any(|hit| hit.broke && hit.ball == BallId(0)));
    assert_eq!(stage.state().balls().map(|ball| ball.position.y).collect::<Vec<_>>(), [25.0]);
}

#[test]
fn a_shot_that_never_lands_still_ends() {
    assert_eq!(
        fly(&mut Stage::new(scene("[level]\nlauncher = [0, 0]\npar = 1\n[world]\ngravity = [0, -500]")), 60.0),
        []
    );
}

#[test]
fn stars_and_endless_scores() {
    assert_eq!([2, 3, 4].map(|shots| stars(shots, 3)), [3, 2, 1]);
    let run = Run::new(7).advance(4, 2, 1);
    assert_eq!((run.board, run.banked, run.shots_left(3, 0), run.score(2)), (2, 90, 7, 130));
}

#[test]
fn the_preview_and_the_flight_agree_on_every_level() {
    for (name, level) in scenes_in("assets/levels") {
        let mut stage = Stage::new(Scene { cues: Vec::new(), ..Scene::clone(&level) });
        for degrees in
            level.cues.iter().filter_map(|cue| cue.shoot).rev().chain((0..12).map(|i| 11.3 + 14.1 * f64::from(i)))
        {
            stage.run_to(stage.frame() + 7);
            let foreseen = preview(&stage.snapshot(), degrees);
            let flown = fly(&mut stage, degrees);
            assert!(foreseen.hits.len() >= 3 && flown.starts_with(&foreseen.hits), "{name} at {degrees}");
            let (last, drawn) = (foreseen.hits.last().unwrap(), &foreseen.path);
            assert!(drawn.iter().any(|stretch| stretch.to.distance(last.position) < 1e-6), "{name} at {degrees}");
        }
    }
}

#[test]
fn every_level_meets_the_limits_and_has_its_row_in_the_docs() {
    let (levels, mut faults) = (scenes_in("assets/levels"), Vec::new());
    assert!(levels.len() >= 24);
    for (number, (name, level)) in (1..).zip(levels) {
        let solution = Solution::stored(&level).unwrap_or_else(|| panic!("{name} is not won by its shots"));
        let (fairness, par) = (measure(&level, &solution, |_| {}).unwrap(), level.level.as_ref().unwrap().par);
        assert_eq!(stars(solution.shots.len() as u32, par), 3, "{name}");
        faults.extend(fairness.shortfalls(number == 1).iter().map(|shortfall| format!("{name}: {shortfall}")));
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let row = format!(
            "| {number} | {} | {par} | {:.2}° | {} | {:.1}% | {} | {} | {:.1} / {:.1} | {} | {} |",
            level.title,
            fairness.window,
            percent(fairness.replayed),
            100.0 * fairness.random,
            percent(fairness.casual),
            percent(fairness.skilled),
            fairness.median_seconds,
            fairness.long_seconds,
            percent(fairness.brisk_endings),
            fairness.need_sweep.map_or(String::new(), percent),
        );
        faults.extend(
            (!include_str!("../../docs/levels.md").contains(&row)).then(|| format!("docs/levels.md needs: {row}")),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn endless_boards_are_repeatable_and_won_by_their_solutions() {
    for (seed, number) in [(1, 1), (1, 2), (2, 3), (3, 5), (4, 9), (5, 14), (6, 60)] {
        let board = generate(seed, number);
        assert!(board.is_playable() && board.expects[0].targets_left == Some(0));
        assert!(board.level.as_ref().unwrap().par as usize >= board.cues.len());
        assert_eq!(check(board.clone()), [], "seed {seed}, board {number}");
        assert!(board == generate(seed, number) && board != generate(seed + 1, number));
    }
}

#[test]
fn the_ghost_marks_where_the_naive_test_tunnels() {
    let ghost = ghost(Rollout::new(scene(include_str!("../scripts/naive-test-tunnels.toml")).into()), BallId(0));
    assert_eq!(ghost.tunnels.len(), 1);
    crate::assert_near(ghost.tunnels[0], [850.0, 300.0]);
}
