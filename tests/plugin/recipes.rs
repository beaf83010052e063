//! The recipes of `docs/plugin.md`, each with a test that it does what the page says.

use crate::basics::run;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use carom::physics::{self, BallId};
use carom::*;
use std::collections::BTreeMap;

#[test]
fn every_block_of_code_on_the_page_is_compiled() {
    let compiled = [include_str!("recipes.rs"), include_str!("../../examples/tutorial.rs")].concat();
    let page = include_str!("../../docs/plugin.md");
    let blocks: Vec<&str> = page.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(blocks.len() >= 10);
    for block in blocks {
        assert!(compiled.contains(block), "no test or example has this block:\n{block}");
    }
}

/// An app that runs one tick for each update.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CaromPlugin)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.world_mut().spawn(Wall::new(Shape::rectangle(800.0, 600.0)));
    app
}

fn position(app: &App, entity: Entity) -> DVec2 {
    app.world().get::<Position>(entity).unwrap().0
}

#[derive(Resource)]
struct Pointer(DVec2);

fn spawn_mallet(mut commands: Commands) {
    commands.spawn((Wall::new(Shape::Peg { radius: 30.0 }), MoveTo::default()));
}

fn follow_pointer(mallet: Single<(&Position, &mut MoveTo)>, pointer: Res<Pointer>, time: Res<Time>) {
    const TOP_SPEED: f64 = 3000.0;
    let (position, mut move_to) = mallet.into_inner();
    let step = (pointer.0 - position.0).clamp_length_max(TOP_SPEED * time.delta_secs_f64());
    move_to.0 = position.0 + step;
}

fn pop_crushed_balls(mut stalls: MessageReader<Stalled>, mut commands: Commands) {
    for stall in stalls.read() {
        commands.entity(stall.ball).try_despawn();
    }
}

#[test]
fn a_mallet_stops_on_a_pinned_puck_and_goes_on_once_that_is_popped() {
    let mut app = app();
    app.add_systems(Startup, spawn_mallet).add_systems(FixedUpdate, follow_pointer);
    app.insert_resource(Pointer(dvec2(390.0, 0.0)));
    let puck = app.world_mut().spawn((Ball::new(15.0), Position(dvec2(385.0, 0.0)))).id();
    run(&mut app, 30);
    let mallet = app.world_mut().query_filtered::<Entity, With<MoveTo>>().single(app.world()).unwrap();
    assert!(position(&app, mallet).distance(dvec2(385.0 - 15.0 - 30.0, 0.0)) < 0.01);
    assert!(position(&app, puck).distance(dvec2(385.0, 0.0)) < 0.01);

    app.add_systems(Update, pop_crushed_balls);
    run(&mut app, 10);
    assert!(position(&app, mallet).distance(dvec2(390.0, 0.0)) < 1e-9);
}

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Chaser;

fn chaser(position: DVec2) -> impl Bundle {
    (Chaser, Ball { restitution: Some(0.0), ..Ball::new(8.0) }, Position(position))
}

fn chase(player: Single<&Position, With<Player>>, mut chasers: Query<(&Position, &mut Velocity), With<Chaser>>) {
    const SPEED: f64 = 120.0;
    for (position, mut velocity) in &mut chasers {
        velocity.0 = (player.0 - position.0).normalize_or_zero() * SPEED;
    }
}

#[test]
fn chasers_crowd_round_the_player_and_stay_apart() {
    let mut app = app();
    app.add_systems(FixedUpdate, chase);
    app.world_mut().spawn((Player, Wall::new(Shape::Peg { radius: 20.0 })));
    for (column, row) in (0..10).flat_map(|column| (0..10).map(move |row| (column, row))) {
        app.world_mut().spawn(chaser(dvec2(-380.0, -250.0) + dvec2(column.into(), row.into()) * dvec2(25.0, 55.0)));
    }
    run(&mut app, 600);
    // Tightly packed, 100 of them fill a disc of radius 87 round the player.
    let physics = app.world().resource::<Physics>();
    let farthest = physics.balls().map(|ball| ball.position.length()).fold(0.0, f64::max);
    assert!((70.0..110.0).contains(&farthest), "{farthest}");
    assert!(physics.worst_overlap() < 0.25, "{}", physics.worst_overlap());
}

/// A velocity that sends the ball into a drain within four seconds, if one is found.
fn find_shot(now: &physics::World, ball: BallId, speed: f64) -> Option<DVec2> {
    let mut start = now.clone();
    start.set_settings(physics::Settings { frame_rate: 0.25, ..now.settings() });
    start.prepare();
    let mut shots = (0..360).map(|degrees| DVec2::from_angle(f64::from(degrees).to_radians()) * speed);
    shots.find(|&velocity| {
        let mut trial = start.clone();
        trial.set_ball(ball, physics::Ball { velocity, ..now.ball(ball) });
        trial.step();
        trial.get_ball(ball).is_none()
    })
}

#[test]
fn a_bank_shot_that_is_found_in_one_long_frame_drops_in_the_game() {
    let mut app = app();
    app.world_mut().resource_mut::<CaromSettings>().braking = 200.0;
    app.world_mut().spawn(Wall::new(Shape::segment(dvec2(0.0, -150.0), dvec2(0.0, 150.0))));
    app.world_mut().spawn((Wall::drain(Shape::Peg { radius: 5.0 }), Position(dvec2(300.0, 0.0))));
    let ball = app.world_mut().spawn((Ball::new(10.0), Position(dvec2(-300.0, 0.0)))).id();
    run(&mut app, 2);
    let id = app.world().get::<PhysicsId>(ball).unwrap().ball().unwrap();
    assert_eq!(find_shot(app.world().resource::<Physics>(), id, 400.0), None, "it would stop after 400 units");

    let shot = find_shot(app.world().resource::<Physics>(), id, 700.0).unwrap();
    app.world_mut().entity_mut(ball).insert(Velocity(shot));
    run(&mut app, 4 * 64);
    assert!(app.world().get_entity(ball).is_err(), "{shot} missed");
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Simulate;

#[derive(Default)]
struct Timeline {
    /// The simulation as it was before each tick.
    snapshots: Vec<Snapshot>,
    /// The push that a player gave a ball, by tick.
    inputs: BTreeMap<usize, (Entity, DVec2)>,
}

impl Timeline {
    fn tick(&mut self, world: &mut World) {
        let tick = self.snapshots.len();
        self.snapshots.push(Snapshot::take(world));
        if let Some(&(ball, push)) = self.inputs.get(&tick) {
            world.entity_mut(ball).insert(Impulse(push));
        }
        world.run_schedule(Simulate);
    }

    fn add_late_input(&mut self, world: &mut World, tick: usize, input: (Entity, DVec2)) {
        let now = self.snapshots.len();
        self.inputs.insert(tick, input);
        self.snapshots[tick].restore(world);
        self.snapshots.truncate(tick);
        while self.snapshots.len() < now {
            self.tick(world);
        }
    }
}

#[test]
fn an_input_that_comes_late_gives_the_same_bits_as_one_that_came_in_time() {
    let play = |arrives_at: Option<usize>| {
        let mut app = App::new();
        app.add_plugins(CaromPlugin::in_schedule(Simulate));
        let world = app.world_mut();
        world.spawn(Wall::new(Shape::rectangle(300.0, 200.0)));
        let spawn = |x: u8| world.spawn((Ball::new(10.0), Position(dvec2(25.0 * f64::from(x), x.into())))).id();
        let balls: Vec<Entity> = (0..5).map(spawn).collect();
        let input = (balls[0], dvec2(900.0, 50.0));
        let mut timeline = Timeline::default();
        for tick in 0..60 {
            match arrives_at {
                Some(20) if tick == 20 => _ = timeline.inputs.insert(20, input),
                Some(late) if tick == late => timeline.add_late_input(world, 20, input),
                _ => {}
            }
            timeline.tick(world);
        }
        world.resource::<Physics>().balls().collect::<Vec<_>>()
    };
    assert_eq!(play(Some(35)), play(Some(20)));
    assert_ne!(play(None), play(Some(20)));
}

#[derive(Component)]
struct Brick;

fn smash_bricks(mut impact: On<Impact>, bricks: Query<(), With<Brick>>) {
    if bricks.contains(impact.hit.other) {
        impact.ruling.break_wall = true;
        impact.ruling.pass = true;
    }
}

#[test]
fn a_refereed_ball_smashes_a_row_of_bricks_in_one_frame() {
    let mut app = app();
    app.add_observer(smash_bricks);
    for x in [100.0, 150.0, 200.0] {
        app.world_mut().spawn((Brick, Wall::new(Shape::rectangle(20.0, 20.0)), Position(dvec2(x, 0.0))));
    }
    let ball = app.world_mut().spawn((Ball::new(5.0).refereed(), Velocity(dvec2(300.0 * 64.0, 0.0)))).id();
    tick_now(app.world_mut());
    assert_eq!(app.world_mut().query::<&Brick>().iter(app.world()).count(), 0);
    assert!(position(&app, ball).distance(dvec2(300.0, 0.0)) < 1e-9);
}

fn spawn_see_saw(mut commands: Commands) {
    let plank = Wall::new(Shape::segment(dvec2(-150.0, 0.0), dvec2(150.0, 0.0)));
    let hinge = Joint { limits: [-0.3, 0.3], ..Joint::hinge(5.0) };
    let plank = commands.spawn((plank, Position(dvec2(0.0, 50.0)), hinge)).id();

    let weight = Wall::new(Shape::Peg { radius: 15.0 });
    commands.spawn((weight, Position(dvec2(-150.0, 50.0)), FixedTo { wall: plank, mass: 2.0 }));
}

#[test]
fn a_see_saw_tips_towards_its_weight_until_a_heavier_ball_lands_on_its_other_end() {
    let mut app = app();
    app.add_systems(Startup, spawn_see_saw);
    app.world_mut().resource_mut::<CaromSettings>().gravity = dvec2(0.0, -900.0);
    let angle = |app: &mut App| app.world_mut().query_filtered::<&Angle, With<Joint>>().single(app.world()).unwrap().0;
    run(&mut app, 60);
    assert!((angle(&mut app) - 0.3).abs() < 1e-9);

    let ball = Ball { restitution: Some(0.0), ..Ball::new(50.0) };
    app.world_mut().spawn((ball, Position(dvec2(80.0, 200.0))));
    run(&mut app, 50);
    assert!((angle(&mut app) + 0.3).abs() < 1e-6);
}

#[derive(Resource, Default)]
struct Levers {
    winch: bool,
    cut: bool,
}

fn spawn_crane(mut commands: Commands) {
    let load = commands.spawn((Ball::new(30.0), Position(dvec2(200.0, 100.0)))).id();
    commands.spawn(Link::rope(load, dvec2(0.0, 100.0), 200.0));
}

fn work_crane(rope: Single<(Entity, &mut Link)>, levers: Res<Levers>, mut commands: Commands) {
    let (entity, mut link) = rope.into_inner();
    if levers.winch {
        link.length = (link.length - 2.0).max(40.0);
    }
    if levers.cut {
        commands.entity(entity).despawn();
    }
}

#[test]
fn a_crane_winches_its_load_in_and_drops_it() {
    let mut app = app();
    app.init_resource::<Levers>().add_systems(Startup, spawn_crane).add_systems(FixedUpdate, work_crane);
    app.world_mut().resource_mut::<CaromSettings>().gravity = dvec2(0.0, -900.0);
    let reach = |app: &mut App| {
        let load = app.world_mut().query_filtered::<&Position, With<Ball>>().single(app.world()).unwrap();
        load.distance(dvec2(0.0, 100.0))
    };
    run(&mut app, 2);
    app.world_mut().resource_mut::<Levers>().winch = true;
    run(&mut app, 25);
    assert!((reach(&mut app) - 150.0).abs() < 0.01);

    app.world_mut().resource_mut::<Levers>().cut = true;
    run(&mut app, 30);
    assert!(reach(&mut app) > 200.0);
}
