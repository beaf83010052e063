//! A frame that runs out of budget pauses and carries on, and no result depends on where.

use crate::arenas::{Kind, arena};
use crate::scene;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use carom::physics::{self, Budget, Progress, Ruling};
use carom::rules::Rollout;
use carom::scene::Scene;
use carom::script::Stage;
use carom::{Ball, CaromPlugin, Hit, Physics, Position, RealTimeShare, Shape, TickBudget, Velocity, Wall};

/// Runs a scene twice: in whole frames, and with a pause wherever there can be one. Returns the pauses.
pub fn hold_to_whole_frames(scene: Scene, frames: u64, name: &str) -> usize {
    let mut whole = Rollout::new(scene.into());
    let mut paused = whole.clone();
    let mut pauses = 0_usize;
    for frame in 1..=frames {
        let start = whole.state.clone();
        whole.step();
        while paused.advance(&mut Budget::new(0), |_| {}) == Progress::Paused {
            pauses += 1;
            if pauses.is_power_of_two() || pauses.is_multiple_of(997) {
                let poses = |world: &physics::World| -> Vec<_> {
                    world.walls().map(|(_, wall)| (wall.position, wall.angle)).collect()
                };
                assert!(paused.state.balls().eq(start.balls()), "{name}: frame {frame} shows half-moved balls");
                assert_eq!(poses(&paused.state), poses(&start), "{name}: frame {frame} shows half-moved walls");
                paused = paused.clone();
            }
        }
        assert!(paused.state.balls().eq(whole.state.balls()), "{name}, frame {frame}");
        assert!(paused.state.hits() == whole.state.hits(), "{name}, frame {frame}");
        assert!(paused.state.trace().turns == whole.state.trace().turns, "{name}, frame {frame}");
        assert_eq!(paused.state.report(), whole.state.report(), "{name}, frame {frame}");
    }
    pauses
}

#[test]
fn crowds_heaps_and_moving_containers_give_the_same_bits_under_any_budget() {
    for (name, frames) in [
        ("fast-gas", 10),
        ("pile", 200),
        ("spinning-hexagon", 200),
        ("crowd-in-a-centrifuge", 2),
        ("balls-on-one-spot", 10),
        ("contact-turning-drum", 100),
        ("crowd-in-a-drum", 90),
    ] {
        let scene = Scene::load(format!("tests/scripts/{name}.toml").as_ref()).unwrap();
        let pauses = hold_to_whole_frames(scene, frames, name);
        assert!(pauses as u64 >= 5 * frames, "{name} paused only {pauses} times");
    }
}

#[test]
fn so_do_random_scenes() {
    let kind = Kind { most_balls: 150.0, top_speed: 300.0, moving: true, overfull: true, forces: true };
    let pauses: usize = (0..80).map(|seed| hold_to_whole_frames(arena(seed, kind), 6, &format!("seed {seed}"))).sum();
    assert!(pauses > 100_000, "only {pauses} pauses");
}

#[test]
fn a_stage_takes_its_cues_and_counts_its_sensors_alike_under_any_budget() {
    let text = include_str!("../../assets/scenes/10-bumpers.toml");
    let text = format!("{text}\n[[at]]\nframe = 40\nball_count = 60\n[[at]]\nframe = 70\nwall_pace = 5");
    let (mut whole, mut paused) = (Stage::new(scene(&text)), Stage::new(scene(&text)));
    whole.run_to(200);
    while paused.frame() < 200 {
        paused.advance(Budget::new(20));
    }
    assert_eq!(paused.state_hash(), whole.state_hash());
    let sensed = [&paused, &whole].map(|stage| crate::rollout_of(stage).play.sensed);
    assert!(sensed[0] == sensed[1] && sensed[0] > 0, "{sensed:?}");
}

#[test]
fn an_edit_to_a_paused_world_comes_after_its_frame() {
    let mut world = physics::World::default();
    world.add_ball(physics::Ball::new(DVec2::ZERO, dvec2(60.0, 0.0), 1.0));
    assert_eq!(world.advance(&mut Budget::new(0), |_| Ruling::default()), Progress::Paused);
    world.add_wall(physics::Wall::new(Shape::segment(dvec2(1.5, -9.0), dvec2(1.5, 9.0))));
    assert_eq!((world.is_mid_frame(), world.ball(0).position), (false, dvec2(1.0, 0.0)));
}

/// Galperin's count: with masses in the ratio 100ⁿ, the hits are the first n + 1 digits of pi.
#[test]
fn two_balls_and_a_wall_count_the_digits_of_pi() {
    // Neither friction in head-on hits, nor a wall that moves elsewhere, may make them count as a jam.
    let extras = "[world]\nfriction = 0.3\n[[wall]]\npoints = [[0, 900], [9, 900]]\nspin = 10";
    for (mass, start, extras, digits) in [
        (1e10, 100.0, "", 314_159),
        (1e12, 100.0, "", 3_141_592),
        (1e10, 10.5, "", 314_159),
        (1e10, 100.0, extras, 314_159),
    ] {
        let mut stage = Stage::new(scene(&format!(
            "{extras}\n[[wall]]\npoints = [[0, -50], [0, 50]]\n[[ball]]\nposition = [{start}, 0]\nradius = 10\nmass = 1\n\
             [[ball]]\nposition = [200, 0]\nvelocity = [-61, 0]\nradius = 10\nmass = {mass:e}"
        )));
        let (mut hits, mut largest_batch) = (0, 0);
        stage.run_watched(600, |stage| {
            hits += stage.state().hits().len();
            largest_batch = largest_batch.max(stage.state().hits().len());
        });
        assert_eq!(hits, digits);
        assert!(largest_batch < 1_000_000, "{largest_batch} hits were held at once");
        assert!((stage.state().ball(1).velocity.x - 61.0).abs() < 0.01);
    }
}

/// A ball that crosses a box 100 times in each frame, and ends the frame 10 further on.
fn rattle(budget: Budget, ticks_an_update: u32) -> (App, Entity) {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CaromPlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(ticks_an_update))
        .insert_resource(TickBudget(budget));
    app.update();
    app.world_mut().spawn(Wall::new(Shape::rectangle(110.0, 110.0)));
    let ball = (Ball::new(5.0), Velocity(dvec2(64.0 * 10_010.0, 0.0)), Transform::default());
    let ball = app.world_mut().spawn(ball).id();
    (app, ball)
}

fn is_mid_frame(app: &App) -> bool {
    app.world().resource::<Physics>().is_mid_frame()
}

fn finish_frame(app: &mut App) {
    app.update();
    while is_mid_frame(app) {
        app.update();
    }
}

#[test]
fn the_plugin_shows_the_last_finished_frame_until_the_next_ends() {
    let (mut app, ball) = rattle(Budget::new(100), 1);
    finish_frame(&mut app);
    assert_eq!(app.world_mut().resource_mut::<Messages<Hit>>().drain().count(), 100);
    for _ in 0..5 {
        app.update();
        assert!(is_mid_frame(&app) && app.world().resource::<Messages<Hit>>().is_empty());
        crate::assert_near(app.world().get::<Position>(ball).unwrap().0, [10.0, 0.0]);
        crate::assert_near(app.world().resource::<Physics>().ball(0).position, [10.0, 0.0]);
        assert_eq!(app.world().get::<Transform>(ball).unwrap().translation.x, 10.0);
    }
    finish_frame(&mut app);
    crate::assert_near(app.world().get::<Position>(ball).unwrap().0, [20.0, 0.0]);
}

#[test]
fn edits_made_mid_frame_wait_for_its_end() {
    let (mut app, ball) = rattle(Budget::new(100), 1);
    let doomed = app.world_mut().spawn((Ball::new(1.0), Position(dvec2(0.0, 40.0)))).id();
    app.update();
    assert!(is_mid_frame(&app));
    app.world_mut().get_mut::<Velocity>(ball).unwrap().0 = dvec2(0.0, -64.0);
    app.world_mut().despawn(doomed);
    let born = app.world_mut().spawn((Ball::new(1.0), Position(dvec2(30.0, 0.0)), Velocity(dvec2(64.0, 0.0)))).id();
    finish_frame(&mut app);
    crate::assert_near(app.world().get::<Position>(ball).unwrap().0, [10.0, 0.0]);
    finish_frame(&mut app);
    crate::assert_near(app.world().get::<Position>(ball).unwrap().0, [10.0, -1.0]);
    crate::assert_near(app.world().get::<Position>(born).unwrap().0, [31.0, 0.0]);
    assert_eq!(app.world().resource::<Physics>().ball_count(), 2);
}

#[test]
fn a_game_that_writes_in_every_tick_and_update_gets_the_same_bits_under_any_budget() {
    let ends = [Budget::UNLIMITED, Budget::new(100)].map(|budget| {
        let (mut app, _) = rattle(budget, 1);
        let slow = app.world_mut().spawn((Ball::new(1.0), Position(dvec2(0.0, 40.0)), Velocity(dvec2(64.0, 0.0)))).id();
        let damp = |mut balls: Query<&mut Velocity>| balls.iter_mut().for_each(|mut velocity| velocity.0 *= 0.99);
        let clamp = |mut balls: Query<&mut Position>| balls.iter_mut().for_each(|mut at| at.y = at.y.min(250.0));
        app.add_systems(FixedUpdate, damp).add_systems(Update, clamp);
        (0..3).for_each(|_| finish_frame(&mut app));
        app.world().get::<Position>(slow).unwrap().0
    });
    assert_eq!(ends[0], ends[1]);
    crate::assert_near(ends[0], [0.99 + 0.9801 + 0.970299, 40.0]);
}

#[test]
fn the_share_of_real_time_is_that_of_the_ticks_that_ran() {
    #[derive(Resource, Default)]
    struct Frames(u32);
    for (budget, ticks_an_update) in [(Budget::UNLIMITED, 4), (Budget::new(500), 1), (Budget::new(500), 4)] {
        let (mut app, _) = rattle(budget, ticks_an_update);
        let count = |mut frames: ResMut<Frames>| frames.0 += 1;
        app.init_resource::<Frames>().add_systems(FixedUpdate, count);
        (0..400).for_each(|_| app.update());
        let counted = f64::from(app.world().resource::<Frames>().0) / f64::from(400 * ticks_an_update);
        let share = **app.world().resource::<RealTimeShare>();
        assert!((share - counted).abs() < 0.03, "{share}, but {counted} by the count");
        assert_eq!(share == 1.0, budget == Budget::UNLIMITED);
        assert!(budget == Budget::UNLIMITED || counted * f64::from(ticks_an_update) <= 0.5, "no ticks were held");
    }
}
