//! The campaign's levels, and those that the first release saved.

use crate::{scene, scenes_in};
use carom::rules::{Fairness, Rollout, Solution, measure, solve, solve_from, stars, without};
use carom::scene::Scene;
use carom::script::check;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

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
    let next = solve_from(&level, &now, |_| true).unwrap().shots[0];
    for degrees in [next.least, next.least + next.window] {
        let mut tried = now.clone();
        tried.fly(degrees);
        assert_eq!(tried.play.game.unwrap().targets_left(), 0);
    }
}

fn row(number: usize, scene: &Scene, fairness: &Fairness) -> String {
    let level = scene.level.as_ref().unwrap();
    let Fairness { window, replayed, random, casual, greedy, planner, median_seconds, long_seconds, .. } = *fairness;
    let shares = [replayed, random, casual, greedy, planner, fairness.without_feature.unwrap()];
    let shares = shares.map(|share| format!("{}", (1000.0 * share).round() / 10.0)).join(" | ");
    let (title, bricks, feature, par) =
        (&scene.title, scene.bricks().count(), <&str>::from(level.feature.unwrap()), level.par);
    format!(
        "| {number} | {title} | {bricks} | {feature} | {par} | {window:.2}° | {shares} | {median_seconds:.1} / {long_seconds:.1} |"
    )
}

#[test]
#[ignore = "slow: `make levels` runs it"]
fn measured_levels_meet_the_limits_and_have_their_rows_in_the_docs() {
    let levels = scenes_in("assets/levels");
    let waiting = Mutex::new(levels.iter().enumerate());
    let faults = Mutex::new(Vec::new());
    let work = || {
        while let Some((place, (path, level))) = { waiting.lock().unwrap().next() } {
            let fairness = measure(level, &Solution::stored(level).unwrap(), |_| {}).unwrap();
            let row = row(place + 1, level, &fairness);
            println!("{row}");
            let mut faults = faults.lock().unwrap();
            faults.extend(fairness.shortfalls(place % CHAPTER == 0).iter().map(|fault| format!("{path}: {fault}")));
            if !std::fs::read_to_string("docs/levels.md").unwrap().contains(&row) {
                faults.push(format!("docs/levels.md needs: {row}"));
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(work);
        }
    });
    assert_eq!(faults.into_inner().unwrap(), Vec::<String>::new());
}
