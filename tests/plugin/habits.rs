//! What a Bevy programmer expects of any plugin.

use crate::assert_near;
use crate::basics::{app, position, shoot, upright};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy::reflect::GetPath;

use carom::{
    Angle, Ball, CaromPlugin, CaromSettings, Force, Impulse, Invalid, Layers, MoveTo, Physics, Position, ScaleIgnored,
    Shape, Spin, TurnTo, Velocity, Wall,
};
use std::f32::consts::FRAC_PI_2;

fn update(app: &mut App, frames: u32) {
    for _ in 0..frames {
        app.update();
    }
}

/// How far to the right a point gets from the origin, up to 1000.
fn room(app: &App) -> f64 {
    let cast = app.world().resource::<Physics>().cast(DVec2::ZERO, dvec2(1000.0, 0.0), 0.0, Layers::ALL);
    (1000.0 * cast.map_or(1.0, |(_, touch)| touch.t)).round()
}

fn translation(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

#[test]
fn a_disabled_body_sits_out_and_comes_back_as_itself() {
    let mut app = app();
    let wall = app.world_mut().spawn(upright(150.0)).id();
    let [a, b, c] = [200.0, 400.0, 0.0].map(|y| shoot(&mut app, y));
    app.update();
    app.world_mut().entity_mut(b).insert(Disabled);
    app.world_mut().entity_mut(wall).insert(Disabled);
    app.update();
    app.world_mut().despawn(a);
    update(&mut app, 3);
    assert_eq!(app.world().resource::<Physics>().ball_count(), 1);
    app.world_mut().entity_mut(b).remove::<Disabled>();
    app.world_mut().entity_mut(wall).remove::<Disabled>();
    app.world_mut().entity_mut(c).insert(Disabled).remove::<Disabled>();
    app.update();
    assert_near(position(&app, b), [200.0, 400.0]);
    assert_near(position(&app, c), [600.0, 0.0]);
    assert_eq!(room(&app), 150.0);
}

#[test]
fn a_wall_under_a_parent_collides_where_it_is_drawn_and_follows_it() {
    let mut app = app();
    let parent = app.world_mut().spawn(Transform::from_xyz(500.0, 0.0, 0.0)).id();
    let wall = app.world_mut().spawn((upright(0.0).0, Transform::from_xyz(100.0, 0.0, 3.0))).id();
    app.world_mut().entity_mut(parent).add_child(wall);
    app.update();
    assert_eq!((room(&app), translation(&app, wall)), (600.0, Vec3::new(100.0, 0.0, 3.0)));

    let turned = Transform::from_xyz(300.0, -100.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    app.world_mut().entity_mut(parent).insert(turned);
    app.update();
    assert!(position(&app, wall).distance(dvec2(300.0, 0.0)) < 1e-4);
    assert!((app.world().get::<Angle>(wall).unwrap().0 - f64::from(FRAC_PI_2)).abs() < 1e-6);

    app.world_mut().entity_mut(wall).insert(Position(dvec2(300.0, 50.0)));
    app.update();
    assert!(translation(&app, wall).distance(Vec3::new(150.0, 0.0, 3.0)) < 1e-3);
    assert!(app.world().get::<ScaleIgnored>(wall).is_none());
}

#[test]
fn an_edit_to_a_transform_moves_its_body_and_keeps_what_was_not_edited() {
    let mut app = app();
    let wall = app.world_mut().spawn((upright(100.0), Transform::default())).id();
    let ball = shoot(&mut app, 200.0);
    app.update();
    // Being given something to draw is no edit.
    app.world_mut().entity_mut(ball).insert(Transform::default());
    app.update();
    app.world_mut().get_mut::<Transform>(wall).unwrap().translation.x = 250.0;
    app.world_mut().get_mut::<Transform>(ball).unwrap().translation.y = 300.0;
    app.update();
    assert_eq!(room(&app), 250.0);
    assert_near(position(&app, ball), [300.0, 300.0]);

    for _ in 0..10 {
        app.world_mut().get_mut::<Transform>(wall).unwrap().rotate_z(1.0);
        app.update();
    }
    assert!((app.world().get::<Angle>(wall).unwrap().0 - 10.0).abs() < 1e-4);
}

#[test]
fn a_scale_is_reported_and_changes_no_size() {
    let mut app = app();
    let parent = app.world_mut().spawn(Transform::from_scale(Vec3::splat(2.0))).id();
    let peg = Wall::new(Shape::Peg { radius: 10.0 });
    let peg = app.world_mut().spawn((peg, Transform::from_xyz(100.0, 0.0, 0.0), ChildOf(parent))).id();
    app.update();
    assert_eq!((room(&app), app.world().get::<ScaleIgnored>(peg).is_some()), (190.0, true));
    app.world_mut().entity_mut(parent).insert(Transform::default());
    app.update();
    assert_eq!((room(&app), app.world().get::<ScaleIgnored>(peg).is_some()), (90.0, false));
}

#[test]
fn a_wall_stops_when_what_steers_it_is_removed_unless_it_is_given_a_motion() {
    let mut app = app();
    let steered = (upright(0.0), MoveTo(dvec2(10.0, 0.0)), TurnTo { angle: 9.0, rate: 64.0 });
    let [stopped, sent_on] = [(); 2].map(|()| app.world_mut().spawn(steered.clone()).id());
    app.update();
    app.world_mut().entity_mut(stopped).remove::<(MoveTo, TurnTo)>();
    app.world_mut().entity_mut(sent_on).insert((Velocity(dvec2(64.0, 0.0)), Spin(-64.0))).remove::<(MoveTo, TurnTo)>();
    update(&mut app, 3);
    let pose = |wall| (position(&app, wall).x, app.world().get::<Angle>(wall).unwrap().0);
    assert_eq!([pose(stopped), pose(sent_on)], [(10.0, 1.0), (13.0, -2.0)]);
}

#[test]
fn an_angle_never_wraps_and_a_turn_stops_exactly_on_its_own() {
    let mut app = app();
    let flipper = app.world_mut().spawn((upright(0.0), Angle(3.0), TurnTo { angle: 10.3, rate: 64.0 })).id();
    let ball = app.world_mut().spawn((Ball::new(1.0), Position(dvec2(900.0, 0.0)), Spin(64.0))).id();
    for frame in 1..=12 {
        app.update();
        let angle = |entity| app.world().get::<Angle>(entity).unwrap().0;
        assert!((angle(flipper) - (3.0 + f64::from(frame)).min(10.3)).abs() < 1e-12);
        assert_eq!(angle(ball), f64::from(frame));
    }
    assert_eq!(
        (app.world().get::<Angle>(flipper), app.world().get::<Spin>(flipper)),
        (Some(&Angle(10.3)), Some(&Spin(0.0)))
    );
}

#[test]
fn only_what_a_frame_changes_counts_as_changed() {
    let mut app = app();
    let moving = shoot(&mut app, 100.0);
    app.world_mut().spawn(Ball::new(5.0));
    let changed = app.register_system(|moved: Query<Entity, Changed<Position>>, hit: Query<(), Changed<Velocity>>| {
        (moved.iter().collect::<Vec<_>>(), hit.count())
    });
    app.update();
    app.world_mut().run_system(changed).unwrap();
    app.update();
    assert_eq!(app.world_mut().run_system(changed).unwrap(), (vec![moving], 0));
}

#[test]
fn a_ball_that_is_also_a_wall_is_invalid_until_it_is_one_or_the_other() {
    let mut app = app();
    let both = app.world_mut().spawn(upright(100.0)).id();
    app.update();
    app.world_mut().entity_mut(both).insert(Ball::new(5.0));
    app.update();
    let fault = app.world().get::<Invalid>(both).unwrap().0.to_string();
    assert_eq!((fault.as_str(), room(&app)), ("`number of Ball and Wall components` is 2, but must be 1", 1000.0));
    app.world_mut().entity_mut(both).remove::<Wall>();
    app.update();
    assert_eq!((app.world().get::<Invalid>(both), room(&app)), (None, 95.0));
}

#[test]
fn one_bad_setting_leaves_the_others_in_force() {
    let mut app = app();
    let mut settings = app.world_mut().resource_mut::<CaromSettings>();
    (settings.gravity, settings.restitution) = (dvec2(0.0, -9.0), 7.0);
    app.update();
    let settings = app.world().resource::<Physics>().settings();
    assert_eq!((settings.gravity.y, settings.restitution), (-9.0, 1.0));
}

#[test]
fn a_cast_finds_a_wall_that_was_spawned_while_time_is_paused() {
    let mut app = app();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.world_mut().spawn(upright(70.0));
    app.update();
    assert_eq!(room(&app), 70.0);
}

#[test]
fn a_force_lasts_and_an_impulse_does_not() {
    let mut app = app();
    let heavy = Ball { mass: 4.0, ..Ball::new(5.0) };
    let ball = app.world_mut().spawn((heavy, Force(dvec2(8.0, 0.0)), Impulse(dvec2(0.0, 12.0)))).id();
    update(&mut app, 64);
    assert_near(position(&app, ball), [1.0, 3.0]);
    app.world_mut().entity_mut(ball).remove::<Force>();
    app.world_mut().get_mut::<Impulse>(ball).unwrap().y -= 12.0;
    update(&mut app, 64);
    assert_near(position(&app, ball), [3.0, 3.0]);
}

#[test]
fn components_are_edited_by_reflection() {
    let mut app = app();
    let peg = app.world_mut().spawn((Wall::new(Shape::Peg { radius: 10.0 }), Position(dvec2(100.0, 0.0)))).id();
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    for name in
        ["Ball", "Wall", "Zone", "Source", "Position", "Velocity", "TurnTo", "Force", "Touches", "CaromSettings"]
    {
        assert!(registry.read().get_with_short_type_path(name).is_some(), "{name}");
    }
    let reflected = registry.read().get_type_data::<ReflectComponent>(std::any::TypeId::of::<Wall>()).unwrap().clone();
    *reflected.reflect_mut(app.world_mut().entity_mut(peg)).unwrap().path_mut::<f64>("shape.radius").unwrap() = 30.0;
    app.update();
    assert_eq!(room(&app), 70.0);
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Lockstep;

#[test]
fn in_another_schedule_each_run_is_one_frame_of_the_settings_length() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CaromPlugin::in_schedule(Lockstep)));
    app.insert_resource(carom::TickBudget(carom::Budget::new(0)));
    app.world_mut().resource_mut::<CaromSettings>().frame_rate = 32.0;
    let ball = app.world_mut().spawn((Ball::new(5.0), Velocity(dvec2(6400.0, 0.0)), Transform::default())).id();
    app.world_mut().run_schedule(Lockstep);
    carom::tick_now(app.world_mut());
    update(&mut app, 3);
    assert_eq!((position(&app, ball).x, translation(&app, ball).x), (400.0, 400.0));
}

#[test]
fn a_ball_is_dragged_by_its_transform_while_time_is_paused() {
    let mut app = app();
    let ball = app.world_mut().spawn((Ball::new(5.0), Transform::default())).id();
    update(&mut app, 2);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    for _ in 0..5 {
        app.world_mut().get_mut::<Transform>(ball).unwrap().translation.x += 10.0;
        app.update();
    }
    assert_eq!((position(&app, ball).x, translation(&app, ball).x), (50.0, 50.0));
}

#[test]
fn a_wall_that_loses_its_steering_while_it_is_disabled_comes_back_still() {
    let mut app = app();
    let wall = app.world_mut().spawn((upright(0.0), MoveTo(dvec2(10.0, 0.0)))).id();
    app.update();
    app.world_mut().entity_mut(wall).insert(Disabled).remove::<MoveTo>();
    app.update();
    app.world_mut().entity_mut(wall).remove::<Disabled>();
    update(&mut app, 3);
    assert_eq!(room(&app), 10.0);
}

#[test]
fn a_bad_impulse_harms_no_velocity() {
    let mut app = app();
    let ball = app.world_mut().spawn((Ball::new(10.0), Impulse(DVec2::NAN))).id();
    app.update();
    assert_eq!(app.world().get::<Invalid>(ball).unwrap().0.name, "impulse");
    app.world_mut().entity_mut(ball).insert(Impulse(dvec2(64.0, 0.0)));
    app.update();
    assert_near(position(&app, ball), [1.0, 0.0]);
}

#[cfg(feature = "game")]
#[test]
fn debug_drawing_outlines_a_ball_and_a_wall_where_they_are() {
    use bevy::gizmos::GizmoPlugin;
    let mut app = app();
    app.add_plugins((AssetPlugin::default(), bevy::mesh::MeshPlugin, GizmoPlugin, carom::DebugDrawPlugin));
    app.world_mut().spawn(upright(100.0));
    app.world_mut().spawn(Ball::new(5.0));
    app.update();
    let drawn = app.world().resource::<Assets<GizmoAsset>>().iter().map(|(_, lines)| lines.buffer());
    let points: Vec<Vec3> =
        drawn.flat_map(|lines| lines.list_positions.iter().chain(&lines.strip_positions)).copied().collect();
    for corner in [vec3(100.0, 50.0, 0.0), vec3(100.0, -50.0, 0.0), vec3(5.0, 0.0, 0.0)] {
        assert!(points.iter().any(|point| point.distance(corner) < 1e-3), "{corner} is not among {points:?}");
    }
}
