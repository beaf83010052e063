//! Things that a game does sooner or later, and that must not surprise it.

use crate::assert_near;
use crate::basics::{app, drain, position, shoot, upright};
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use carom::physics::{self, Obstacle};
use carom::{
    Angle, Ball, BornOf, CaromSettings, DisableOnDrain, Filter, Hit, Impact, Impulse, Layers, MotionIgnored, MoveTo,
    Physics, PhysicsId, Position, Shape, Snapshot, Source, Spin, TouchStarted, Touches, Velocity, Wall, Zone,
};
use std::f32::consts::PI;

fn update(app: &mut App, frames: u32) {
    for _ in 0..frames {
        app.update();
    }
}

fn floor() -> Wall {
    Wall::new(Shape::segment(dvec2(-1e4, 0.0), dvec2(1e4, 0.0)))
}

fn with_gravity(restitution: f64, friction: f64) -> App {
    let mut app = app();
    let mut settings = app.world_mut().resource_mut::<CaromSettings>();
    settings.gravity = dvec2(0.0, -900.0);
    settings.restitution = restitution;
    settings.friction = friction;
    app
}

#[derive(Resource, Default)]
struct Impacts(Vec<Hit>);

fn record_impacts(app: &mut App) {
    app.init_resource::<Impacts>();
    app.add_observer(|impact: On<Impact>, mut impacts: ResMut<Impacts>| impacts.0.push(impact.hit));
}

#[test]
fn a_sensor_ball_reports_each_ball_once_and_pushes_none() {
    let mut app = app();
    let enemies = [0.0, 250.0].map(|x| app.world_mut().spawn((Ball::new(20.0), Position(dvec2(x, 3.0)))).id());
    // It starts inside the first enemy, heading out.
    let bullet = (Ball::sensor(2.0), Position(dvec2(10.0, 0.0)), Velocity(dvec2(1280.0, 0.0)), Touches::default());
    let bullet = app.world_mut().spawn(bullet).id();
    let (mut hits, mut touches) = (Vec::new(), Vec::new());
    for _ in 0..20 {
        app.update();
        hits.extend(drain::<Hit>(&mut app));
        touches.extend(drain::<TouchStarted>(&mut app).iter().map(|touch| touch.other));
    }
    let met = hits.iter().map(|hit| if hit.ball == bullet { hit.other } else { hit.ball });
    assert_eq!(met.collect::<Vec<_>>(), enemies);
    assert_eq!(touches, enemies);
    assert!(hits.iter().all(|hit| hit.impulse == 0.0));
    assert_near(position(&app, bullet), [410.0, 0.0]);
    assert_eq!(enemies.map(|enemy| position(&app, enemy)), [dvec2(0.0, 3.0), dvec2(250.0, 3.0)]);
    let seen = |filter| app.world().resource::<Physics>().overlaps(dvec2(410.0, 0.0), 1.0, filter);
    assert_eq!((seen(Filter::default()), seen(Filter { sensors: true, ..default() })), (vec![], vec![bullet]));
}

#[test]
fn a_sensor_ball_changes_no_bit_of_a_heap_and_lands_on_the_floor() {
    let heap = |has_sensor: bool| {
        let mut world = physics::World::default();
        let gravity = dvec2(0.0, -900.0);
        world.set_settings(physics::Settings { gravity, restitution: 0.3, friction: 0.4, ..default() });
        world.add_wall(physics::Wall::new(Shape::rectangle(100.0, 400.0)));
        for number in 0..40 {
            let place = dvec2(
                f64::from(number % 5) * 18.0 - 37.0 + f64::from(number % 3),
                f64::from(number / 5) * 18.0 - 180.0,
            );
            world.add_ball(physics::Ball::new(place, DVec2::ZERO, 7.0));
        }
        if has_sensor {
            world.add_ball(physics::Ball { sensor: true, ..physics::Ball::new(dvec2(1.0, 150.0), DVec2::ZERO, 9.0) });
        }
        (0..300).for_each(|_| world.step());
        world.balls().map(|ball| ball.position).collect::<Vec<_>>()
    };
    let with_sensor = heap(true);
    assert_eq!(with_sensor[..40], heap(false));
    assert!((with_sensor[40].y + 191.0).abs() < 1e-3, "{}", with_sensor[40]);
}

#[test]
fn a_ruling_can_remove_a_sensor_ball_at_its_first_hit() {
    let mut app = app();
    app.add_observer(|mut impact: On<Impact>| impact.ruling.remove_ball = true);
    let first = [30.0, 60.0].map(|x| app.world_mut().spawn((Ball::new(5.0), Position(dvec2(x, 0.0)))).id())[0];
    let bullet = app.world_mut().spawn((Ball::sensor(2.0).refereed(), Velocity(dvec2(6400.0, 0.0)))).id();
    app.update();
    assert_eq!(drain::<Hit>(&mut app).iter().map(|hit| hit.other).collect::<Vec<_>>(), [first]);
    assert!(app.world().get_entity(bullet).is_err());
}

#[test]
fn a_ball_that_starts_on_a_refereed_wall_makes_one_impact() {
    for (tile, speed) in [(floor(), 0.0), (floor(), 50.0), (Wall { sensor: true, ..floor() }, 0.0)] {
        let mut app = with_gravity(0.5, 0.2);
        record_impacts(&mut app);
        let is_sensor = tile.sensor;
        if is_sensor {
            app.world_mut().spawn(floor());
        }
        let tile = app.world_mut().spawn(tile.refereed()).id();
        app.world_mut().spawn((Ball::new(5.0), Position(dvec2(0.0, 5.0)), Velocity(dvec2(speed, 0.0))));
        update(&mut app, 100);
        let met: Vec<Entity> = app.world().resource::<Impacts>().0.iter().map(|hit| hit.other).collect();
        assert_eq!(met, [tile], "at {speed}, as a sensor: {is_sensor}");
    }
}

/// Masses 3 and 1 meet head-on at 640 and -1280. For an elastic hit, the impulse is twice the reduced mass times the
/// closing speed: 2 × 0.75 × 1920.
#[test]
fn a_hit_tells_of_both_sides_and_of_its_impulse() {
    let mut app = app();
    app.world_mut().spawn((Ball { mass: 3.0, ..Ball::new(5.0) }, Velocity(dvec2(640.0, 0.0))));
    app.world_mut().spawn((
        Ball { mass: 1.0, ..Ball::new(5.0) },
        Position(dvec2(25.0, 0.0)),
        Velocity(dvec2(-1280.0, 0.0)),
    ));
    let (wall, _) = upright(0.0);
    app.world_mut().spawn((wall, Position(dvec2(70.0, 500.0)), Velocity(dvec2(-64.0, 0.0))));
    shoot(&mut app, 500.0);
    app.update();
    let [pair, on_wall] = drain::<Hit>(&mut app)[..] else { panic!("there are two hits") };
    assert_near(pair.after, [-320.0, 0.0]);
    assert_near(pair.other_before, [-1280.0, 0.0]);
    assert_near(pair.other_after, [1600.0, 0.0]);
    assert_near(on_wall.other_after, [-64.0, 0.0]);
    assert_near(dvec2(pair.impulse, on_wall.impulse), [2880.0, 2.0 * 0.25 * 6464.0]);
}

#[test]
fn each_resting_contact_bears_the_weight_above_it() {
    let mut app = with_gravity(0.2, 0.0);
    let floor = app.world_mut().spawn(floor()).id();
    let ball = |mass, x, y| (Ball { mass, ..Ball::new(10.0) }, Position(dvec2(x, y)));
    let [low, middle, top] =
        [(1.0, 10.0), (2.0, 30.0), (3.0, 50.0)].map(|(mass, y)| app.world_mut().spawn(ball(mass, 0.0, y)).id());
    let roller = app.world_mut().spawn((ball(5.0, 100.0, 10.0), Velocity(dvec2(50.0, 0.0)))).id();
    let lone = app.world_mut().spawn(ball(7.0, -100.0, 10.0)).id();
    let flier = app.world_mut().spawn((ball(1.0, -200.0, 10.0), Velocity(dvec2(0.0, 1e4)))).id();
    // The stack is awake at the first look, and asleep at the second.
    for frames in [25, 300] {
        update(&mut app, frames);
        let id = |entity| app.world().get::<PhysicsId>(entity).unwrap();
        let contacts =
            [(top, middle, 3.0), (low, middle, 5.0), (floor, low, 6.0), (roller, floor, 5.0), (lone, floor, 7.0)];
        for (one, other, mass) in contacts.into_iter().chain([(flier, floor, 0.0), (top, low, 0.0)]) {
            let force = app.world().resource::<Physics>().force_between(id(one), id(other));
            assert!((force - 900.0 * mass).abs() <= 0.01 * 900.0 * mass, "{force} under a mass of {mass}");
        }
    }
}

#[test]
fn an_impact_observer_sees_the_start_of_its_frame() {
    #[derive(Resource, Default)]
    struct Seen(Vec<(Vec<Entity>, DVec2)>);

    let mut app = app();
    app.init_resource::<Seen>().add_observer(
        |mut impact: On<Impact>, physics: Res<Physics>, mut seen: ResMut<Seen>| {
            let near = physics.overlaps(impact.hit.position, 40.0, Filter::default());
            assert!(physics::World::clone(&physics).balls().eq(physics.balls()));
            seen.0.push((near, physics.ball(impact.record.ball).position));
            impact.ruling.break_wall = true;
            impact.ruling.pass = true;
        },
    );
    let [first, second] = [60.0, 80.0].map(|x| app.world_mut().spawn((upright(x).0.refereed(), upright(x).1)).id());
    let bystander = app.world_mut().spawn((Ball::new(5.0), Position(dvec2(70.0, 30.0)))).id();
    let ball = shoot(&mut app, 0.0);
    app.update();
    let seen = [(vec![bystander, first, second], DVec2::ZERO), (vec![bystander, second], DVec2::ZERO)];
    assert_eq!(app.world().resource::<Seen>().0, seen);
    assert_near(position(&app, ball), [100.0, 0.0]);
}

#[test]
fn a_split_balls_copy_has_its_plain_markers() {
    #[derive(Component)]
    struct Marker;
    #[derive(Component)]
    struct Unique(#[expect(dead_code)] Box<u8>);

    let mut app = app();
    app.add_observer(|mut impact: On<Impact>| (impact.ruling.copies, impact.ruling.spread) = (1, 0.5));
    app.world_mut().spawn((upright(50.0).0.refereed(), upright(50.0).1));
    let ball = shoot(&mut app, 0.0);
    app.world_mut().entity_mut(ball).insert((Marker, Unique(Box::new(1))));
    app.update();
    assert_eq!(drain::<Hit>(&mut app).len(), 1);
    let mut copies = app.world_mut().query_filtered::<(Has<Marker>, Has<Unique>), With<BornOf>>();
    assert_eq!(copies.iter(app.world()).collect::<Vec<_>>(), [(true, false)]);
}

#[test]
fn the_default_of_each_body_is_valid() {
    let mut app = app();
    app.world_mut().spawn(Ball::default());
    app.world_mut().spawn(Wall::default());
    app.world_mut().spawn(Zone::default());
    app.world_mut().spawn(Source::default());
    app.update();
    let physics = app.world().resource::<Physics>();
    assert_eq!([physics.ball_count(), physics.walls().count(), physics.zones().len(), physics.sources().len()], [1; 4]);
}

fn sits_out_with<C: Component>(disabler: fn() -> C) {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, carom::CaromPlugin));
    app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1));
    app.world_mut().register_disabling_component::<C>();
    app.update();
    let wall = app.world_mut().spawn(upright(150.0)).id();
    let ball = shoot(&mut app, 0.0);
    app.update();
    app.world_mut().entity_mut(wall).insert(disabler());
    let snapshot = Snapshot::take(app.world_mut());
    app.update();
    assert_near(position(&app, ball), [200.0, 0.0]);

    app.world_mut().entity_mut(wall).remove::<C>();
    app.world_mut().entity_mut(ball).insert(Velocity(dvec2(-6400.0, 0.0)));
    app.update();
    assert_near(position(&app, ball), [210.0, 0.0]);

    app.world_mut().entity_mut(wall).insert(Position(dvec2(777.0, 0.0)));
    snapshot.restore(app.world_mut());
    app.world_mut().entity_mut(wall).insert(disabler());
    app.update();
    assert_near(position(&app, wall), [150.0, 0.0]);
    assert_near(position(&app, ball), [200.0, 0.0]);
}

#[test]
fn a_games_own_disabling_component_works_as_bevys_does() {
    #[derive(Component)]
    struct Pooled;
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Frozen;

    sits_out_with(|| Pooled);
    sits_out_with(|| Frozen);
}

#[test]
fn a_snapshot_has_the_touches_of_a_disabled_ball() {
    let mut app = app();
    let wall = app.world_mut().spawn(upright(5.0)).id();
    let ball = app.world_mut().spawn((Ball::new(5.0), Touches::default())).id();
    app.update();
    app.world_mut().entity_mut(ball).insert(Disabled);
    let snapshot = Snapshot::take(app.world_mut());
    app.world_mut().entity_mut(ball).remove::<Disabled>().insert(Position(dvec2(-100.0, 0.0)));
    app.update();
    assert!(app.world().get::<Touches>(ball).unwrap().is_empty());
    snapshot.restore(app.world_mut());
    assert_eq!(**app.world().get::<Touches>(ball).unwrap(), [wall]);
}

#[test]
fn restoring_twice_spawns_a_dead_ball_once() {
    let mut app = app();
    let parent = app.world_mut().spawn(Transform::default()).id();
    let ball = shoot(&mut app, 0.0);
    app.world_mut().entity_mut(ball).insert((Transform::default(), ChildOf(parent), DisableOnDrain));
    let snapshot = Snapshot::take(app.world_mut());
    app.world_mut().despawn(ball);
    let new = snapshot.restore(app.world_mut())[&ball];
    assert!(app.world().entity(new).contains::<DisableOnDrain>());
    assert_eq!(app.world().get::<ChildOf>(new), Some(&ChildOf(parent)));
    app.world_mut().entity_mut(new).insert(Name::new("mended"));
    app.update();
    assert_eq!(snapshot.restore(app.world_mut())[&ball], new);
    assert!(app.world().get::<Name>(new).is_some());
    assert_eq!(position(&app, new), DVec2::ZERO);
}

#[test]
fn a_drain_can_disable_a_ball_so_that_it_comes_back_whole() {
    let mut app = app();
    app.world_mut().spawn((Wall { drain: true, ..upright(50.0).0 }, upright(50.0).1));
    let ball = shoot(&mut app, 0.0);
    app.world_mut().entity_mut(ball).insert((DisableOnDrain, Name::new("cue ball")));
    let snapshot = Snapshot::take(app.world_mut());
    for _ in 0..2 {
        update(&mut app, 2);
        assert!(app.world().entity(ball).contains::<Disabled>());
        assert_eq!(app.world().resource::<Physics>().ball_count(), 0);
        assert!(snapshot.restore(app.world_mut()).is_empty());
        assert!(app.world().get::<Name>(ball).is_some() && !app.world().entity(ball).contains::<Disabled>());
    }
}

#[test]
fn motion_that_a_body_ignores_is_marked_until_it_is_removed() {
    let mut app = app();
    let ball = app.world_mut().spawn((Ball::new(5.0), MoveTo(DVec2::X))).id();
    let wall = app.world_mut().spawn((upright(100.0), Impulse(DVec2::X))).id();
    let zone = app.world_mut().spawn((Zone::default(), Velocity(DVec2::X))).id();
    let paddle = app.world_mut().spawn((upright(200.0), MoveTo(dvec2(210.0, 0.0)))).id();
    let marks = |app: &App| [ball, wall, zone, paddle].map(|body| app.world().entity(body).contains::<MotionIgnored>());
    app.update();
    assert_eq!(marks(&app), [true, true, true, false]);
    app.world_mut().entity_mut(ball).remove::<MoveTo>();
    app.update();
    assert_eq!(marks(&app), [false, true, true, false]);
}

#[test]
fn a_paddle_that_has_arrived_stays_where_it_is_put() {
    let mut app = app();
    let paddle = app.world_mut().spawn((upright(0.0), MoveTo(dvec2(33.3, 0.0)))).id();
    let ball = app.world_mut().spawn((Ball::new(5.0), Position(dvec2(200.0, 0.0)))).id();
    app.update();
    app.world_mut().entity_mut(paddle).insert(Position(dvec2(400.0, 0.0)));
    update(&mut app, 2);
    assert_eq!([paddle, ball].map(|body| position(&app, body).x), [400.0, 200.0]);

    app.world_mut().entity_mut(paddle).insert((Position(dvec2(600.0, 0.0)), MoveTo(dvec2(400.0, 0.0))));
    app.update();
    assert_near(position(&app, paddle), [400.0, 0.0]);
}

#[test]
fn a_mirrored_body_stays_mirrored_and_is_drawn_turning_the_right_way() {
    let mut app = app();
    let flipped = Transform::from_rotation(Quat::from_rotation_y(PI));
    let sprite = app.world_mut().spawn((Ball::new(5.0), flipped, Spin(6.4))).id();
    let mirror = app.world_mut().spawn(Transform::from_xyz(100.0, 0.0, 0.0).with_scale(vec3(-1.0, 1.0, 1.0))).id();
    let child = app.world_mut().spawn((Ball::new(5.0), Transform::default(), ChildOf(mirror), Spin(6.4))).id();
    update(&mut app, 4);
    // A `Transform` is one frame behind, so both have turned by 0.3.
    let turned = Quat::from_rotation_z(0.3);
    for (body, scale) in [(sprite, Vec3::ONE), (child, vec3(-1.0, 1.0, 1.0))] {
        let rotation = app.world().get::<Transform>(body).unwrap().rotation;
        assert!((scale * (rotation * Vec3::X)).distance(turned * Vec3::NEG_X) < 1e-5);
        assert!((scale * (rotation * Vec3::Y)).distance(turned * Vec3::Y) < 1e-5);
    }
}

#[test]
fn balls_that_cannot_push_each_other_count_as_no_overlap() {
    let mut world = physics::World::default();
    let at = |x| physics::Ball::new(dvec2(x, 0.0), DVec2::ZERO, 10.0);
    for _ in 0..3 {
        world.add_ball(physics::Ball { layers: Layers { member: 2, meets: 1 }, ..at(0.0) });
    }
    world.add_ball(physics::Ball { sensor: true, ..at(0.0) });
    assert_eq!(world.worst_overlap(), 0.0);
    world.add_ball(at(15.0));
    assert_eq!(world.worst_overlap(), 0.5);
}

/// The ball meets the wall 45% of the way through the frame. It then rolls on it without slip, at a third of its rim's
/// old speed, so it turns at 64 radians a second before the hit and at 64/3 after it.
#[test]
fn an_angle_counts_the_spin_before_a_hit_and_after_it() {
    let mut app = app();
    app.world_mut().resource_mut::<CaromSettings>().friction = 1.0;
    app.world_mut().spawn(upright(50.0));
    let ball = shoot(&mut app, 0.0);
    app.world_mut().entity_mut(ball).insert(Spin(64.0));
    app.update();
    let angle = app.world().get::<Angle>(ball).unwrap().0;
    assert!((angle - (0.45 + 0.55 / 3.0)).abs() < 1e-12, "{angle}");
}

#[test]
fn a_zone_that_moves_wakes_only_the_balls_at_it() {
    let mut app = with_gravity(0.2, 0.5);
    app.world_mut().spawn(floor());
    let ball = app.world_mut().spawn((Ball::new(5.0), Position(dvec2(0.0, 5.0)))).id();
    let lift = Zone { gravity: Some(dvec2(0.0, 100.0)), ..Zone::new(Shape::circle(50.0)) };
    let zone = app.world_mut().spawn((lift, Position(dvec2(500.0, 0.0)))).id();
    update(&mut app, 100);
    app.world_mut().entity_mut(zone).insert(Position(dvec2(400.0, 0.0)));
    app.update();
    assert!(app.world().resource::<Physics>().is_at_rest());
    app.world_mut().entity_mut(zone).insert(Position(DVec2::ZERO));
    update(&mut app, 32);
    assert!((position(&app, ball).y - 17.5).abs() < 1e-6, "{}", position(&app, ball));
}

/// Each frame, every ball is sent towards the origin at 0.4 radii a frame.
#[test]
fn a_packed_crowd_that_is_steered_stays_apart_with_few_hits() {
    let mut world = physics::World::default();
    world.set_settings(physics::Settings { restitution: 0.0, ..default() });
    for number in 1..=200 {
        let place = DVec2::from_angle(f64::from(number) * 2.4) * (20.0 + 14.0 * f64::from(number).sqrt());
        for side in [place, -place] {
            world.add_ball(physics::Ball::new(side, DVec2::ZERO, 5.0));
        }
    }
    let mut late_hits = 0;
    for frame in 0..200 {
        for id in world.ball_ids().to_vec() {
            let ball = world.ball(id);
            world.set_ball(id, physics::Ball { velocity: -ball.position.normalize_or_zero() * 120.0, ..ball });
            // The plugin may take one edit in twice.
            world.set_ball(id, world.ball(id));
        }
        let momentum = world.momentum();
        world.step();
        assert!(world.momentum().distance(momentum) < 1e-4 * 400.0 * 0.25 * 120.0, "frame {frame}");
        late_hits += if frame >= 150 { world.hits().len() } else { 0 };
    }
    // Discs of this area cannot be packed within a radius of 105, and fill a radius of 115 loosely.
    let farthest = world.balls().map(|ball| ball.position.length()).fold(0.0, f64::max);
    assert!((100.0..120.0).contains(&farthest) && world.worst_overlap() < 0.2, "{farthest} {}", world.worst_overlap());
    assert!(late_hits < 50 * 40, "{late_hits}");
}

/// Sparks are kept in a grid of their own, and must still be found by a ball, and find one.
#[test]
fn sparks_on_one_spot_hit_a_ball_as_they_would_with_no_broad_phase() {
    let run = |method| {
        let mut world = physics::World::default();
        world.set_settings(physics::Settings { method, restitution: 0.8, ..default() });
        world.add_wall(physics::Wall::new(Shape::rectangle(300.0, 300.0)));
        for number in 0..300 {
            let heading = DVec2::from_angle(f64::from(number) * 2.4);
            let ball = physics::Ball::new(DVec2::ZERO, heading * f64::from(100 + number), 3.0);
            world.add_ball(match number % 20 {
                0 => physics::Ball { position: heading * f64::from(30 + number / 3), mass: 5.0, ..ball },
                kind => physics::Ball { layers: Layers { member: 2 << (kind % 10), meets: 1 }, ..ball },
            });
        }
        let mut pair_hits = 0;
        for _ in 0..60 {
            world.step();
            pair_hits += world.hits().iter().filter(|hit| matches!(hit.obstacle, Obstacle::Ball(_))).count();
        }
        (pair_hits, world.balls().collect::<Vec<_>>())
    };
    let (hits, balls) = run(physics::Method::Sweep);
    assert!(hits > 50 && (hits, balls) == run(physics::Method::BruteForce), "{hits}");
}

#[test]
fn flipping_a_sprite_changes_no_angle() {
    let mut app = app();
    let upside_down = Transform::from_rotation(Quat::from_rotation_x(PI));
    let ball = app.world_mut().spawn((Ball::new(5.0), upside_down, Spin(6.4))).id();
    for frame in 1..=40 {
        app.update();
        let angle = app.world().get::<Angle>(ball).unwrap().0;
        assert!((angle - 0.1 * f64::from(frame)).abs() < 1e-5, "{angle} in frame {frame}");
        app.world_mut().get_mut::<Transform>(ball).unwrap().rotate_local_x(PI);
    }
    assert!(!app.world().entity(ball).contains::<carom::ScaleIgnored>());
}

#[test]
fn a_source_of_sensor_balls_needs_no_room() {
    let mut app = app();
    app.world_mut().spawn(Ball::new(10.0));
    app.world_mut().spawn(Source { ball: Ball::sensor(2.0), velocity: dvec2(10.0, 0.0), rate: 8.0 });
    update(&mut app, 64);
    assert_eq!(app.world().resource::<Physics>().ball_count(), 9);
}

/// Strong forces bring balls that have just parted together again within the frame.
#[test]
fn a_crowd_with_forces_of_its_own_moves_as_it_would_with_no_broad_phase() {
    let run = |method| {
        let mut world = physics::World::default();
        world.set_settings(physics::Settings { method, ..default() });
        world.add_wall(physics::Wall::new(Shape::rectangle(300.0, 300.0)));
        world.set_zones(vec![physics::Zone { drag: Some(0.5), ..physics::Zone::new(Shape::circle(40.0)) }]);
        for pair in 0..40 {
            let place = dvec2(f64::from(pair % 5) * 50.0 - 110.0, f64::from(pair / 5) * 32.0 - 110.0);
            for side in [-1.0, 1.0] {
                let ball = physics::Ball::new(place + dvec2(side * 5.001, 0.0), dvec2(-side, 60.0), 5.0);
                world.add_ball(physics::Ball { force: dvec2(-side * f64::from(5 * pair), 0.0), ..ball });
            }
        }
        let hits = (0..40).map(|_| {
            world.step();
            world.hits().len()
        });
        (hits.collect::<Vec<_>>(), world.balls().collect::<Vec<_>>())
    };
    let (hits, balls) = run(physics::Method::Sweep);
    assert!(hits[0] > 60 && (hits.clone(), balls) == run(physics::Method::BruteForce), "{hits:?}");
}
