//! Touches, observers of one entity, and the entities of balls that the plugin adds and removes.

use crate::assert_near;
use crate::basics::{app, drain, position, shoot, upright};
use bevy::math::dvec2;
use bevy::prelude::*;
use carom::{
    Ball, BornOf, CaromSettings, Filter, Hit, Impact, Physics, Position, Sensed, Shape, Source, Struck, TouchEnded,
    TouchStarted, Touches, Velocity, Wall, Zone,
};

/// Each touch's other, and whether it started.
#[derive(Resource, Default)]
struct Heard(Vec<(Entity, bool)>);

fn watch(app: &mut App, entity: Entity) {
    app.init_resource::<Heard>();
    let mut entity = app.world_mut().entity_mut(entity);
    entity.insert(Touches::default());
    entity.observe(|touch: On<TouchStarted>, mut heard: ResMut<Heard>| heard.0.push((touch.other, true)));
    entity.observe(|touch: On<TouchEnded>, mut heard: ResMut<Heard>| heard.0.push((touch.other, false)));
}

fn heard(app: &mut App, frames: u32) -> Vec<(Entity, bool)> {
    for _ in 0..frames {
        app.update();
    }
    std::mem::take(&mut app.world_mut().resource_mut::<Heard>().0)
}

#[test]
fn two_balls_that_settle_together_touch_once_and_for_as_long_as_they_lie_there() {
    let mut app = app();
    let mut settings = app.world_mut().resource_mut::<CaromSettings>();
    (settings.gravity, settings.restitution) = (dvec2(0.0, -900.0), 0.0);
    let floor = app.world_mut().spawn(Wall::new(Shape::segment(dvec2(-99.0, -10.0), dvec2(99.0, -10.0)))).id();
    let lower = app.world_mut().spawn(Ball::new(10.0)).id();
    let upper = app.world_mut().spawn((Ball::new(10.0), Position(dvec2(0.0, 20.2)))).id();
    watch(&mut app, lower);
    let touches = heard(&mut app, 200);
    assert!(touches.len() == 2 && touches.contains(&(floor, true)) && touches.contains(&(upper, true)), "{touches:?}");
    assert!(app.world().resource::<Physics>().is_at_rest());
    assert!(app.world().get::<Touches>(lower).unwrap().contains(&upper));

    app.world_mut().despawn(upper);
    assert_eq!(heard(&mut app, 1), [(upper, false)]);
    assert_eq!(drain::<TouchEnded>(&mut app), [TouchEnded { entity: lower, other: upper }]);
    assert_eq!(app.world().get::<Touches>(lower).unwrap()[..], [floor]);
}

#[test]
fn a_closed_sensor_is_a_region_that_even_a_bullet_enters_and_leaves() {
    let mut app = app();
    let region = app.world_mut().spawn((Wall::sensor(Shape::rectangle(300.0, 90.0)), Position(dvec2(300.0, 0.0)))).id();
    watch(&mut app, region);
    let ball = shoot(&mut app, 0.0);
    let frames = [(); 5].map(|()| heard(&mut app, 1));
    assert_eq!(frames, [vec![], vec![(ball, true)], vec![], vec![], vec![(ball, false)]]);

    app.world_mut().entity_mut(ball).insert(Velocity(dvec2(-64_000.0, 0.0)));
    assert_eq!(heard(&mut app, 1), [(ball, true), (ball, false)]);
    let found =
        |sensors| app.world().resource::<Physics>().overlaps(dvec2(300.0, 0.0), 0.0, Filter { sensors, ..default() });
    assert_eq!([found(true), found(false)], [vec![region], vec![]]);
}

#[test]
fn a_filter_leaves_entities_out_of_a_cast() {
    let mut app = app();
    let [near, far] = [25.0, 45.0].map(|x| app.world_mut().spawn(upright(x)).id());
    app.update();
    let filter = Filter { accepts: &|entity| entity != near, ..default() };
    let found = app.world().resource::<Physics>().cast_with(dvec2(0.0, 0.0), dvec2(100.0, 0.0), 5.0, filter);
    assert_eq!(found.map(|(entity, touch)| (entity, touch.t)), Some((far, 0.4)));
}

#[test]
fn an_observer_on_one_wall_rules_on_its_hits_alone() {
    let mut app = app();
    let refereed = |x| (upright(x).0.refereed(), upright(x).1);
    app.world_mut().spawn(refereed(25.0)).observe(|mut struck: On<Struck>| struck.ruling.pass = true);
    app.world_mut().spawn(refereed(65.0));
    let ball = shoot(&mut app, 0.0);
    app.update();
    assert_near(position(&app, ball), [20.0, 0.0]);
}

#[derive(Component, Clone)]
struct Shot;

#[test]
fn a_split_ball_is_a_copy_of_its_entity_from_its_first_hit_on() {
    let mut app = app();
    let splitter = app.world_mut().spawn((Wall { sensor: true, ..upright(0.0).0 }.refereed(), upright(25.0).1)).id();
    app.world_mut().spawn((upright(0.0).0.refereed(), upright(65.0).1));
    let [ball, bystander] = [0.0, 200.0].map(|y| shoot(&mut app, y));
    app.world_mut().entity_mut(ball).insert(Shot);
    app.add_observer(move |mut impact: On<Impact>, shots: Query<(), With<Shot>>, mut commands: Commands| {
        if impact.hit.other == splitter {
            (impact.ruling.copies, impact.ruling.spread) = (1, 0.75_f64.atan());
            commands.entity(bystander).insert(Velocity(dvec2(0.0, 64.0)));
        }
        impact.ruling.pass = shots.contains(impact.hit.ball);
    });
    app.update();
    let (copy, born_of) = app.world_mut().query::<(Entity, &BornOf)>().single(app.world()).unwrap();
    assert_eq!(*born_of, BornOf(ball));
    assert_near(position(&app, copy), [84.0, 48.0]);
    app.update();
    assert_near(position(&app, copy), [164.0, 108.0]);
    assert_near(position(&app, bystander), [100.0, 201.0]);
}

#[test]
fn a_source_spawns_entities_and_a_drain_despawns_the_right_ones() {
    let mut app = app();
    let source = app.world_mut().spawn(Source { ball: Ball::new(5.0), velocity: dvec2(6400.0, 0.0), rate: 128.0 }).id();
    let pit = app.world_mut().spawn((Wall { drain: true, ..upright(0.0).0 }, upright(180.0).1)).id();
    let wall = app.world_mut().spawn((upright(0.0).0, Position(dvec2(155.0, 200.0)))).id();
    app.update();
    let mut born = app.world_mut().query::<(Entity, &BornOf, &Position)>();
    let (first, ..) = born.iter(app.world()).find(|(_, parent, at)| parent.0 == source && at.x == 100.0).unwrap();
    let other =
        app.world_mut().spawn((Ball::new(5.0), Position(dvec2(60.0, 200.0)), Velocity(dvec2(6400.0, 0.0)))).id();
    app.update();
    assert_eq!(drain::<Sensed>(&mut app).iter().map(|hit| (hit.ball, hit.other)).collect::<Vec<_>>(), [(first, pit)]);
    assert_eq!(drain::<Hit>(&mut app).iter().map(|hit| (hit.ball, hit.other)).collect::<Vec<_>>(), [(other, wall)]);
    assert!(app.world().get_entity(first).is_err());

    app.world_mut().get_mut::<Source>(source).unwrap().rate = 0.0;
    app.update();
    let left: Vec<f64> = born.iter(app.world()).map(|(.., at)| at.x).collect();
    assert_eq!(left, [150.0]);
    assert_near(position(&app, other), [40.0, 200.0]);
}

#[test]
fn a_zone_acts_where_its_entity_is_until_that_is_despawned() {
    let mut app = app();
    let water = Zone { drag: Some(32.0), ..Zone::new(Shape::rectangle(20.0, 90.0)) };
    let zone = app.world_mut().spawn((water, Transform::from_xyz(50.0, 0.0, 0.0))).id();
    let speed_after = |app: &mut App| {
        let ball = shoot(app, 0.0);
        app.update();
        let speed = app.world().get::<Velocity>(ball).unwrap().0;
        app.world_mut().despawn(ball);
        speed
    };
    assert!(speed_after(&mut app).distance(dvec2(6400.0 - 32.0 * 20.0, 0.0)) < 1e-6);
    app.world_mut().despawn(zone);
    assert_near(speed_after(&mut app), [6400.0, 0.0]);
}

#[test]
fn a_balls_own_observer_rules_on_that_ball_and_goes_with_its_copies() {
    for bullet_is_first in [true, false] {
        let mut app = app();
        let [first, second] = [(); 2].map(|()| app.world_mut().spawn(Ball::new(5.0).refereed()).id());
        let (bullet, enemy) = if bullet_is_first { (first, second) } else { (second, first) };
        app.world_mut().entity_mut(enemy).insert(Position(dvec2(50.0, 0.0)));
        app.world_mut().entity_mut(bullet).insert((Shot, Velocity(dvec2(6400.0, 0.0)))).observe(
            move |mut struck: On<Struck>| {
                struck.ruling.pass = true;
                struck.ruling.copies = u8::from(struck.hit.other == enemy);
                struck.ruling.remove_ball = true;
            },
        );
        app.world_mut().spawn(upright(85.0));
        app.update();
        assert_eq!(drain::<Hit>(&mut app).len(), 2);
        let left: Vec<Entity> = app.world_mut().query_filtered::<Entity, With<Ball>>().iter(app.world()).collect();
        assert_eq!((left, position(&app, enemy)), (vec![enemy], dvec2(50.0, 0.0)));
    }
}

#[test]
fn a_source_aims_by_its_angle_and_an_observer_can_change_what_it_spawns() {
    let mut app = app();
    let source = Source { ball: Ball::new(5.0), velocity: dvec2(0.0, 6400.0), rate: 1.0 };
    app.world_mut().spawn((source, carom::Angle(-std::f64::consts::FRAC_PI_2)));
    app.world_mut().spawn((upright(0.0).0.refereed(), upright(85.0).1));
    app.add_observer(|born: On<Add, BornOf>, mut commands: Commands| {
        commands.entity(born.entity).insert(Velocity(dvec2(0.0, 64.0)));
    });
    app.update();
    app.update();
    assert_near(app.world_mut().query_filtered::<&Position, With<Ball>>().single(app.world()).unwrap().0, [60.0, 1.0]);
}
