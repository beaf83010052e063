//! Pinball on Carom's public API: flippers that stop at their limit, a plunger on a spring, a swinging gate, a spinner, a
//! drain, bumpers that each have an observer, and a split for multiball.
//!
//! The arrows work the flippers. Hold Space to draw the plunger back, and let go to launch.

mod looks;

use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use carom::{Angle, Ball, CaromPlugin, CaromSettings, Joint, Position, Sensed, Shape, Struck, TurnTo, Wall};
use looks::{Paint, Tint};
use std::f64::consts::PI;

const RADIUS: f64 = 10.0;
const PLUNGER: DVec2 = dvec2(232.0, -360.0);
/// How far the plunger is drawn back, and how many units a second.
const MOST_DRAW: f64 = 36.0;
const DRAW_SPEED: f64 = 60.0;
/// The spring is slack this far past the plunger's upper limit, so that it holds the plunger still there.
const PRELOAD: f64 = 1.0;
const BUMPER_SPEED: f64 = 720.0;
/// In radians, and in radians a second.
const SWING: f64 = 0.95;
const SWING_RATE: f64 = 17.0;
const TARGETS: u8 = 3;

const RAIL: Color = Color::srgb(0.45, 0.5, 0.85);
const PINK: Color = Color::srgb(1.0, 0.35, 0.65);
const CYAN: Color = Color::srgb(0.3, 0.85, 1.0);
const GOLD: Color = Color::srgb(1.0, 0.8, 0.3);

/// On the left (-1) or on the right (1).
#[derive(Component)]
struct Flipper(f64);

#[derive(Component)]
struct Target;

#[derive(Component)]
struct Plunger;

/// How many half turns it has made from its first angle.
#[derive(Component)]
struct Spinner(i32);

/// How brightly a bumper is lit, from 1 at a hit down to 0.
#[derive(Component)]
struct Lamp(f32);

/// What the player asks for. The window fills it in, and so does the test.
#[derive(Resource, Default)]
struct Controls {
    left: bool,
    right: bool,
    draw: bool,
}

#[derive(Resource, Default)]
struct Score {
    points: u32,
    balls_left: u32,
    /// Once all the targets are down, the next bumper splits the ball.
    targets_down: u8,
}

fn main() {
    App::new()
        .add_plugins((looks::window(vec2(540.0, 900.0), Color::srgb(0.03, 0.02, 0.08)), rules))
        .add_systems(Startup, paint_table.after(build_table))
        .add_systems(Update, (read_input, dress_balls, light_lamps))
        .add_systems(EguiPrimaryContextPass, show_score)
        .run();
}

fn rules(app: &mut App) {
    app.add_plugins(CaromPlugin).init_resource::<Controls>().init_resource::<Score>();
    app.add_systems(Startup, (build_table, build_machines, raise_targets));
    app.add_systems(FixedUpdate, (flip, draw_plunger, count_spins, lose_balls, serve).chain());
}

fn rail(shape: Shape) -> Wall {
    Wall { thickness: 6.0, ..Wall::new(shape) }
}

fn build_table(mut commands: Commands, mut settings: ResMut<CaromSettings>) {
    settings.gravity = dvec2(0.0, -1000.0);
    settings.restitution = 0.4;
    settings.friction = 0.1;
    let cabinet = [dvec2(-250.0, 180.0), dvec2(-250.0, -413.0), dvec2(250.0, -413.0), dvec2(250.0, 180.0)];
    commands.spawn((rail(Shape::chain(cabinet)), Tint(RAIL)));
    commands.spawn((rail(Shape::Arc { radius: 250.0, start: 0.0, span: PI }), Position(dvec2(0.0, 180.0)), Tint(RAIL)));
    commands.spawn((rail(Shape::segment(dvec2(214.0, -413.0), dvec2(214.0, 150.0))), Tint(RAIL)));
    let deflector = rail(Shape::chain([dvec2(-250.0, 130.0), dvec2(-202.0, 70.0), dvec2(-250.0, 30.0)]));
    commands.spawn((Wall { restitution: Some(0.8), ..deflector }, Tint(RAIL)));

    commands.spawn(Wall::drain(Shape::segment(dvec2(-250.0, -405.0), dvec2(205.0, -405.0))));

    for side in [-1.0, 1.0] {
        let at = |x: f64, y: f64| dvec2(side * x - 18.0, y);
        commands.spawn((rail(Shape::segment(at(232.0, -205.0), at(106.0, -295.0))), Tint(RAIL)));
        let sling = rail(Shape::polygon([at(180.0, -90.0), at(180.0, -185.0), at(125.0, -225.0)]));
        commands.spawn((Wall { restitution: Some(1.1), ..sling }, Tint(GOLD)));
        let bat = Wall { thickness: 16.0, ..Wall::new(Shape::segment(DVec2::ZERO, dvec2(-side * 72.0, -36.0))) };
        let at_rest = TurnTo { angle: 0.0, rate: SWING_RATE };
        commands.spawn((Flipper(side), bat, Position(at(102.0, -304.0)), at_rest, Tint(CYAN)));
    }
    for at in [dvec2(-100.0, 240.0), dvec2(64.0, 240.0), dvec2(-18.0, 130.0)] {
        let bumper = Wall::new(Shape::Peg { radius: 30.0 }).refereed();
        commands.spawn((bumper, Position(at), Lamp(0.0), Tint(PINK))).observe(bump);
    }
}

/// The walls that the ball moves.
fn build_machines(mut commands: Commands) {
    let head = rail(Shape::segment(dvec2(-11.0, 0.0), dvec2(11.0, 0.0)));
    let slider = Joint::slider(3.0, PLUNGER, DVec2::Y);
    let spring = Joint { limits: [-MOST_DRAW, 0.0], stiffness: 8000.0, damping: 2.0, ..slider };
    commands.spawn((Plunger, Wall { restitution: Some(0.0), ..head }, Position(PLUNGER), spring, Tint(PINK)));

    // The ball pushes it open from below. Its lower limit keeps it shut against a ball from above.
    let gate = Wall { thickness: 3.0, ..Wall::new(Shape::segment(DVec2::ZERO, dvec2(30.0, 22.0))) };
    let hinge = Joint { limits: [0.0, 1.0], stiffness: 4000.0, ..Joint::hinge(0.05) };
    commands.spawn((gate, Position(dvec2(214.0, 150.0)), hinge, Tint(GOLD)));

    let blade = rail(Shape::segment(dvec2(-34.0, 0.0), dvec2(34.0, 0.0)));
    let hinge = Joint { damping: 1.2, ..Joint::hinge(0.4) };
    commands.spawn((Spinner(0), blade, Position(dvec2(-18.0, -110.0)), hinge, Tint(PINK)));
}

fn raise_targets(standing: Query<Entity, With<Target>>, mut score: ResMut<Score>, mut commands: Commands) {
    score.targets_down = 0;
    for target in &standing {
        commands.entity(target).despawn();
    }
    for place in 0..TARGETS {
        let target = Wall { thickness: 14.0, ..Wall::new(Shape::segment(dvec2(-14.0, -5.0), dvec2(14.0, 5.0))) };
        let at = dvec2(60.0, 20.0) * (f64::from(place) - 1.0) + dvec2(-18.0, 0.0);
        commands.spawn((Target, target.refereed(), Position(at), Tint(GOLD))).observe(knock_down);
    }
}

fn knock_down(mut struck: On<Struck>, mut score: ResMut<Score>) {
    struck.ruling.break_wall = true;
    score.points += 500;
    score.targets_down += 1;
}

fn bump(mut struck: On<Struck>, mut lamps: Query<&mut Lamp>, mut score: ResMut<Score>, mut commands: Commands) {
    struck.ruling.heading = Some(struck.hit.after + struck.hit.normal * BUMPER_SPEED);
    struck.ruling.speed = Some(BUMPER_SPEED);
    score.points += 100;
    if let Ok(mut lamp) = lamps.get_mut(struck.entity) {
        lamp.0 = 1.0;
    }
    if score.targets_down == TARGETS {
        score.targets_down = 0;
        struck.ruling.copies = 2;
        struck.ruling.spread = 0.5;
        commands.run_system_cached(raise_targets);
    }
}

fn flip(controls: Res<Controls>, mut flippers: Query<(&Flipper, &mut TurnTo)>) {
    for (&Flipper(side), mut turn) in &mut flippers {
        let is_held = if side < 0.0 { controls.left } else { controls.right };
        turn.angle = if is_held { -side * SWING } else { 0.0 };
    }
}

/// The spring pulls the plunger back while its slack place moves down, and fires it when that place jumps back.
fn draw_plunger(controls: Res<Controls>, mut joint: Single<&mut Joint, With<Plunger>>, time: Res<Time>) {
    let drawn = (joint.rest - DRAW_SPEED * time.delta_secs_f64()).max(-MOST_DRAW);
    let rest = if controls.draw { drawn } else { PRELOAD };
    if joint.rest != rest {
        joint.rest = rest;
    }
}

fn count_spins(spinner: Single<(&Angle, &mut Spinner)>, mut score: ResMut<Score>) {
    let (angle, mut spinner) = spinner.into_inner();
    let half_turns = (angle.0 / PI).round() as i32;
    score.points += 10 * half_turns.abs_diff(spinner.0);
    spinner.0 = half_turns;
}

/// The drain has despawned them already.
fn lose_balls(mut drained: MessageReader<Sensed>, balls: Query<(), With<Ball>>, mut score: ResMut<Score>) {
    if drained.read().count() > 0 && balls.is_empty() {
        score.balls_left -= 1;
    }
}

/// Drawing the plunger after the last ball starts a new game.
fn serve(controls: Res<Controls>, mut score: ResMut<Score>, balls: Query<(), With<Ball>>, mut commands: Commands) {
    if score.balls_left == 0 && (controls.draw || score.points == 0) {
        *score = Score { balls_left: 3, ..default() };
        commands.run_system_cached(raise_targets);
    }
    if balls.is_empty() && score.balls_left > 0 {
        commands.spawn((Ball::new(RADIUS), Position(PLUNGER + dvec2(0.0, 2.0 * RADIUS))));
    }
}

fn read_input(keys: Res<ButtonInput<KeyCode>>, mut controls: ResMut<Controls>) {
    controls.left = keys.pressed(KeyCode::ArrowLeft);
    controls.right = keys.pressed(KeyCode::ArrowRight);
    controls.draw = keys.pressed(KeyCode::Space);
}

fn paint_table(bumpers: Query<Entity, With<Lamp>>, mut paint: Paint, mut commands: Commands) {
    let felt = Color::srgb(0.09, 0.07, 0.24);
    commands.spawn(paint.shape(Rectangle::new(500.0, 593.0), felt, vec3(0.0, -116.5, -3.0)));
    commands.spawn(paint.disc(250.0, felt, vec3(0.0, 180.0, -3.1)));
    commands.spawn(paint.glow(230.0, CYAN.with_alpha(0.1), vec3(-18.0, -180.0, -2.0)));
    for radius in [40.0, 70.0, 100.0] {
        let ring = Annulus::new(radius, radius + 2.0).mesh().resolution(64);
        commands.spawn(paint.shape(ring, CYAN.with_alpha(0.12), vec3(-18.0, -110.0, -1.0)));
    }
    for bumper in &bumpers {
        commands.entity(bumper).with_child(paint.disc(11.0, Color::WHITE, Vec3::Z * 2.0));
        commands.spawn((paint.glow(62.0, PINK.with_alpha(0.6), Vec3::ZERO), Halo, ChildOf(bumper)));
    }
}

#[derive(Component)]
struct Halo;

fn light_lamps(mut halos: Query<(&mut Transform, &ChildOf), With<Halo>>, mut lamps: Query<&mut Lamp>, time: Res<Time>) {
    for (mut halo, bumper) in &mut halos {
        if let Ok(mut lamp) = lamps.get_mut(bumper.parent()) {
            lamp.0 = (lamp.0 - 3.0 * time.delta_secs()).max(0.0);
            halo.scale = Vec3::splat(1.0 + lamp.0);
        }
    }
}

/// A ball that was split off has its parent's looks already.
fn dress_balls(balls: Query<Entity, (With<Ball>, Without<Transform>)>, mut paint: Paint, mut commands: Commands) {
    for ball in &balls {
        let steel = paint.disc(RADIUS as f32, Color::srgb(0.9, 0.93, 1.0), Vec3::Z * 5.0);
        commands.entity(ball).try_insert(steel).with_child(paint.glow(28.0, CYAN.with_alpha(0.5), Vec3::NEG_Z));
    }
}

fn show_score(mut contexts: EguiContexts, score: Res<Score>) -> Result {
    let status = match *score {
        Score { balls_left: 0, .. } => {
            looks::banner(&mut contexts, "Game over").map(|()| "Space plays again".into())?
        }
        Score { targets_down: TARGETS, .. } => "Hit a bumper for multiball!".into(),
        Score { balls_left, .. } => format!("Ball {} of 3", 4 - balls_left),
    };
    let lines = [&status, "", "Hold Space to launch", "Left and Right flip", "D shows outlines"];
    looks::board(&mut contexts, score.points, egui::Color32::from_rgb(255, 214, 120), &lines)
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::time::TimeUpdateStrategy;

    /// Plays one game. Returns its score, its frames, and the most balls that were in play.
    fn play(flips: bool) -> (u32, u32, usize) {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, rules)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        let mut most_balls = 0;
        for frame in 0..100_000 {
            app.update();
            let world = app.world_mut();
            let balls: Vec<DVec2> =
                world.query_filtered::<&Position, With<Ball>>().iter(world).map(|at| at.0).collect();
            let is_on_table = |at: &DVec2| at.y > -410.0 && dvec2(at.x, (at.y - 180.0).max(0.0)).length() < 240.0;
            assert!(balls.iter().all(is_on_table), "frame {frame}: {balls:?}");
            most_balls = most_balls.max(balls.len());
            let score = world.resource::<Score>();
            if frame > 1 && score.balls_left == 0 {
                return (score.points, frame, most_balls);
            }
            let is_over =
                |side: f64| flips && balls.iter().any(|at| at.distance(dvec2(side * 50.0 - 18.0, -315.0)) < 28.0);
            // No two launches are alike.
            let draw = frame % 128 < 32 + frame / 128 % 9;
            world.insert_resource(Controls { left: is_over(-1.0), right: is_over(1.0), draw });
        }
        panic!("a ball is stuck");
    }

    #[test]
    fn flipping_keeps_the_balls_in_play_for_longer_and_earns_multiball() {
        let (idle, flipping) = (play(false), play(true));
        assert!(idle.0 > 0 && flipping.0 > 2 * idle.0 && flipping.1 > 2 * idle.1, "{idle:?}, {flipping:?}");
        assert!(flipping.2 >= 3, "{flipping:?}");
    }
}
