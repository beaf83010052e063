//! The campaign's levels, and those that the first release saved.

use crate::{scene, scenes_in};
use carom::rules::{
    Choice, Player, Rollout, Solution, is_needed, nearest_aim, solve, solve_from, stars, win_rate, without,
};
use carom::scene::Scene;
use carom::script::check;
use std::collections::BTreeSet;
use std::sync::Arc;

const CHAPTER: usize = 6;

fn name_of(path: &str) -> &str {
    path.split_once('-').unwrap().1
}

#[test]
fn levels_from_the_first_release_still_replay_and_their_names_live_on() {
    let campaign = scenes_in("assets/levels");
    for (path, level) in scenes_in("tests/released/levels") {
        assert_eq!(check(Scene::clone(&level)), [], "{path}");
        assert!(campaign.iter().any(|(new, _)| name_of(new) == name_of(&path)), "{path}");
    }
}

#[test]
fn each_chapter_has_a_look_of_its_own_and_most_levels_have_bricks() {
    let levels = scenes_in("assets/levels");
    let look = |scene: &Scene| {
        let level = scene.level.as_ref().unwrap();
        let (form, arena) = scene.barriers().nth(scene.arena().unwrap()).unwrap();
        [format!("{:?}", level.palette), format!("{:?}", level.launcher), format!("{:?}", arena.wall(form).shape)]
    };
    let mut looks = BTreeSet::new();
    for chapter in levels.chunks(CHAPTER) {
        assert!(chapter.iter().all(|(_, level)| look(level) == look(&chapter[0].1)));
        looks.extend(look(&chapter[0].1));
    }
    assert_eq!((levels.len(), looks.len()), (36, 3 * 6));
    assert!(levels.iter().filter(|(_, level)| level.bricks().count() >= 100).count() >= 18);
}

#[test]
fn every_stored_solution_earns_three_stars_and_fails_without_its_feature() {
    for (path, scene) in scenes_in("assets/levels") {
        let level = scene.level.as_ref().unwrap();
        let shots = scene.cues.iter().filter(|cue| cue.shoot.is_some()).count();
        assert_eq!(stars(shots as u32, level.par), 3, "{path}");
        let bare = Scene { expects: Vec::new(), ..without(&scene, level.feature.unwrap()) };
        let mut stage = carom::script::Stage::new(bare);
        stage.run_to(scene.expects[0].frame + 480);
        assert_ne!(crate::rollout_of(&stage).play.game.unwrap().targets_left(), 0, "{path}");
    }
}

/// Its gem is in stone, which only a second shot is fast enough for.
const CHARGE_FIRST: &str = "[level]\nlauncher = [0, 0]\npar = 9\ncarry = true\n\
    [[wall]]\npoints = [[-200, -40], [200, -40], [200, 300], [-200, 300]]\nclosed = true\n\
    [[bricks]]\ncorner = [-10, 300]\nrows = ['X']";

#[test]
fn the_solver_spends_a_shot_on_gaining_speed_and_can_go_on_from_any_shot() {
    let level = Arc::new(scene(CHARGE_FIRST));
    let solution = solve(&level, |_| true).unwrap();
    assert!(solution.shots.len() == 2 && solution.window() >= 1.0);

    let mut now = Rollout::new(level.clone());
    now.fly(33.0);
    let next = solve_from(&level, &now, &[], |_| true).unwrap().shots[0];
    for degrees in [next.least, next.least + next.window] {
        let mut tried = now.clone();
        tried.fly(degrees);
        assert_eq!(tried.play.game.unwrap().targets_left(), 0);
    }
}

#[test]
fn stored_shots_forgive_an_error_and_break_a_third_of_the_bricks() {
    for (place, (path, level)) in scenes_in("assets/levels").iter().enumerate() {
        let solution = Solution::stored(level).unwrap();
        let least_window = if place < 2 * CHAPTER { 3.0 } else { 1.5 };
        assert!(solution.window() >= least_window, "{path}: {solution:?}");
        assert!(solution.share_broken(level).is_none_or(|share| share >= 1.0 / 3.0), "{path}");
    }
}

#[test]
fn a_barrel_and_a_burst_come_in_the_first_three_levels() {
    let (mut most_kicks, mut has_burst) = (0, false);
    for (_, level) in &scenes_in("assets/levels")[..3] {
        let mut rollout = Rollout::new(level.clone());
        for degrees in level.cues.iter().filter_map(|cue| cue.shoot) {
            rollout.fly(degrees);
            most_kicks = most_kicks.max(rollout.shot().unwrap().kicks.len());
            has_burst |= rollout.shot().unwrap().has_burst();
        }
    }
    assert!(most_kicks >= 10 && has_burst);
}

/// The shots that a player takes who follows each hint, at this share of the way across its wedge.
fn shots_with_hints(level: &Arc<Scene>, share: f64) -> u32 {
    let mut now = Rollout::new(level.clone());
    let mut hinted: Vec<Choice> = Vec::new();
    while now.play.game.as_ref().unwrap().standing != 0 {
        let hint = solve_from(level, &now, &hinted, |_| true).unwrap();
        hinted = hint.choices();
        now.run_to(hint.shots[0].frame);
        now.fly(nearest_aim(hint.shots[0].least + share * hint.shots[0].window));
    }
    now.play.game.unwrap().shots
}

#[test]
fn hints_that_are_followed_to_either_edge_of_the_wedge_earn_three_stars() {
    for (path, level) in &scenes_in("assets/levels")[..2 * CHAPTER] {
        for share in [0.0, 0.37, 1.0] {
            assert_eq!(
                stars(shots_with_hints(level, share), level.level.as_ref().unwrap().par),
                3,
                "{path} at {share}"
            );
        }
    }
}

/// Its row in the docs, and the casual player's share of wins, in percent.
fn measured(number: usize, scene: &Arc<Scene>) -> (String, f64) {
    let level = scene.level.as_ref().unwrap();
    let (title, feature, par) = (&scene.title, level.feature.unwrap(), level.par);
    assert!(is_needed(scene, feature), "{title} can do without its {feature:?}");
    assert!([0.0, 1.0].iter().all(|&share| shots_with_hints(scene, share) < par), "{title}: a hint costs a star");
    let solution = Solution::stored(scene).unwrap();
    let broken = solution.share_broken(scene).map_or("–".into(), |share| format!("{:.0}", 100.0 * share));
    let [random, casual] = [Player::Random, Player::Casual].map(|player| 100.0 * win_rate(scene, player).unwrap());
    let (feature, window) = (<&str>::from(feature), solution.window());
    (
        format!("| {number} | {title} | {feature} | {par} | {window:.1}° | {broken} | {random:.1} | {casual:.1} |"),
        casual,
    )
}

#[test]
#[ignore = "slow: `make levels` runs it"]
fn measured_levels_need_their_ideas_grow_harder_and_have_their_rows_in_the_docs() {
    let levels = scenes_in("assets/levels");
    let results = crate::in_parallel(levels.iter().zip(1..), |((_, level), number)| measured(number, level));
    let (rows, casual): (Vec<String>, Vec<f64>) = results.into_iter().unzip();
    let means: Vec<f64> = casual.chunks(CHAPTER).map(|chapter| chapter.iter().sum::<f64>() / CHAPTER as f64).collect();
    println!("{}\nChapter means: {means:.0?}", rows.join("\n"));
    assert!(casual[..4].iter().all(|&share| share >= 70.0));
    assert!(means.is_sorted_by(|earlier, later| earlier > later));
    assert!(std::fs::read_to_string("docs/levels.md").unwrap().contains(&rows.join("\n")));
}
