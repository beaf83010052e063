//! A paddle game on Carom's public API. The ball starts at about its own width a frame and reaches
//! three times that, where a test for overlap would lose it through the paddle and the walls.
//!
//! Move with the mouse or the arrow keys, and serve with a click or Space.

use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use carom::{Ball, CaromPlugin, Impact, MoveTo, Position, Sensed, Shape, Velocity, Wall};

/// Half the field's width and height.
const FIELD: DVec2 = dvec2(440.0, 320.0);
const RADIUS: f64 = 4.0;
const SERVE_SPEED: f64 = 560.0;
const TOP_SPEED: f64 = 1500.0;
const PADDLE_Y: f64 = -280.0;
const PADDLE_REACH: f64 = 70.0;
const KEY_SPEED: f64 = 900.0;
const BRICK: DVec2 = dvec2(66.0, 20.0);
const COLUMNS: u8 = 11;
const ROWS: u8 = 5;

#[derive(Component)]
struct Paddle;

#[derive(Component)]
struct Brick;

/// What the player asks for. The window fills it in, and so does the test.
#[derive(Resource, Default)]
struct Controls {
    paddle_x: f64,
    serve: bool,
}

#[derive(Resource, Default)]
struct Score {
    points: u32,
    lives: u32,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, EguiPlugin::default(), rules))
        .insert_resource(ClearColor(Color::srgb(0.05, 0.06, 0.12)))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)))
        .add_systems(Update, (read_input, dress_balls))
        .add_systems(EguiPrimaryContextPass, show_score)
        .run();
}

fn rules(app: &mut App) {
    app.add_plugins(CaromPlugin)
        .init_resource::<Controls>()
        .init_resource::<Score>()
        .add_systems(Startup, build_field)
        .add_systems(FixedUpdate, (lose_balls, steer, serve).chain())
        .add_observer(referee);
}

fn bar(size: DVec2, at: DVec2, color: Color) -> impl Bundle {
    (Sprite::from_color(color, size.as_vec2()), Transform::from_translation(at.as_vec2().extend(0.0)))
}

fn build_field(mut commands: Commands) {
    let (across, up) = (DVec2::X * FIELD.x, DVec2::Y * FIELD.y);
    for (at, half) in [(-across, up), (across, up), (up, across)] {
        commands.spawn((Wall::new(Shape::segment(-half, half)), bar(2.0 * half + 2.0, at, Color::srgb(0.5, 0.6, 0.8))));
    }
    commands.spawn((Wall::sensor(Shape::segment(-across, across)), Position(-up)));
    let (half, at) = (DVec2::X * PADDLE_REACH, DVec2::Y * PADDLE_Y);
    let wall = Wall { thickness: 4.0, ..Wall::new(Shape::segment(-half, half)) };
    commands.spawn((Paddle, wall, MoveTo(at), bar(2.0 * half + 4.0, at, Color::srgb(0.3, 0.8, 1.0))));
}

fn steer(controls: Res<Controls>, mut paddle: Single<&mut MoveTo, With<Paddle>>) {
    paddle.x = controls.paddle_x.clamp(PADDLE_REACH - FIELD.x, FIELD.x - PADDLE_REACH);
}

/// A serve after the game has ended, won or lost, starts a new one.
fn serve(
    (mut controls, mut score): (ResMut<Controls>, ResMut<Score>),
    paddle: Single<&Position, With<Paddle>>,
    (balls, bricks): (Query<(), With<Ball>>, Query<Entity, With<Brick>>),
    mut commands: Commands,
) {
    if !std::mem::take(&mut controls.serve) || !balls.is_empty() {
        return;
    }
    if score.lives == 0 || bricks.is_empty() {
        *score = Score { points: 0, lives: 3 };
        bricks.iter().for_each(|brick| commands.entity(brick).despawn());
        for (column, row) in (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (column, row))) {
            let at = dvec2(f64::from(column) - f64::from(COLUMNS - 1) / 2.0, f64::from(row) + 4.5) * (BRICK + 6.0);
            let look = bar(BRICK, at, Color::hsl(190.0 + 40.0 * f32::from(row), 0.85, 0.65));
            commands.spawn((Brick, Wall::new(Shape::rectangle(BRICK.x, BRICK.y)), look));
        }
    }
    commands.spawn((
        Ball::new(RADIUS).refereed(),
        Position(paddle.0 + 12.0 * DVec2::Y),
        Velocity(dvec2(0.28, 0.96) * SERVE_SPEED),
    ));
}

fn referee(
    mut impact: On<Impact>,
    bricks: Query<(), With<Brick>>,
    paddle: Single<Entity, With<Paddle>>,
    mut score: ResMut<Score>,
) {
    let hit = impact.hit;
    if bricks.contains(hit.other) {
        score.points += 10;
        impact.ruling.break_wall = true;
        impact.ruling.speed = Some((1.02 * hit.before.length()).min(TOP_SPEED));
    } else if hit.other == *paddle {
        // t2 says where along the paddle the ball landed, and that steers it.
        impact.ruling.heading = hit.t2.filter(|_| hit.normal.y > 0.0).map(|t2| dvec2(3.0 * (t2 - 0.5), 1.0));
        impact.ruling.speed = Some(hit.before.length());
    }
}

fn lose_balls(
    mut sensed: MessageReader<Sensed>,
    (balls, bricks): (Query<Entity, With<Ball>>, Query<(), With<Brick>>),
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    let lost = sensed.read().count() > 0;
    for ball in balls.iter().filter(|_| lost || bricks.is_empty()) {
        score.lives -= u32::from(lost);
        commands.entity(ball).despawn();
    }
}

fn read_input(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    mut moves: MessageReader<CursorMoved>,
    window: Single<&Window>,
    time: Res<Time>,
    mut controls: ResMut<Controls>,
) {
    if let Some(moved) = moves.read().last() {
        controls.paddle_x = f64::from(moved.position.x - window.width() / 2.0);
    }
    let way = f64::from(i8::from(keys.pressed(KeyCode::ArrowRight)) - i8::from(keys.pressed(KeyCode::ArrowLeft)));
    controls.paddle_x = (controls.paddle_x + way * KEY_SPEED * time.delta_secs_f64()).clamp(-FIELD.x, FIELD.x);
    controls.serve |= keys.just_pressed(KeyCode::Space) || buttons.just_pressed(MouseButton::Left);
}

fn dress_balls(
    balls: Query<(Entity, &Position), Added<Ball>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<ColorMaterial>>),
    mut commands: Commands,
) {
    for (ball, position) in &balls {
        let look = (Mesh2d(meshes.add(Circle::new(RADIUS as f32))), MeshMaterial2d(materials.add(Color::WHITE)));
        commands.entity(ball).insert((look, Transform::from_translation(position.as_vec2().extend(1.0))));
    }
}

fn show_score(
    mut contexts: EguiContexts,
    score: Res<Score>,
    balls: Query<(), With<Ball>>,
    bricks: Query<(), With<Brick>>,
) -> Result {
    let prompt = match (balls.is_empty(), score.points, score.lives) {
        (false, ..) => "",
        (_, 1.., _) if bricks.is_empty() => "You win! Click or press Space to play again.",
        (_, _, 0) if !bricks.is_empty() => "Game over. Click or press Space to play again.",
        _ => "Click or press Space to serve.",
    };
    let text =
        egui::RichText::new(format!("Score {}    Lives {}    {prompt}", score.points, score.lives)).size(20.0).strong();
    let area = egui::Area::new("score".into()).anchor(egui::Align2::CENTER_TOP, [0.0, 8.0]);
    area.show(contexts.ctx_mut()?, |ui| ui.add(egui::Label::new(text).extend().selectable(false)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::time::TimeUpdateStrategy;

    /// Runs one fixed frame for each update, with `paddle_x` given the frame and the ball's motion.
    fn play(frames: u32, paddle_x: impl Fn(u32, DVec2, DVec2) -> f64) -> (Score, f64) {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, rules)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        let mut fastest = 0.0_f64;
        for frame in 0..frames {
            let world = app.world_mut();
            let ball = world
                .query_filtered::<(&Position, &Velocity), With<Ball>>()
                .iter(world)
                .map(|(at, velocity)| (at.0, velocity.0))
                .next();
            let (at, velocity) = ball.unwrap_or_default();
            assert!(at.x.abs() <= FIELD.x && at.y <= FIELD.y, "frame {frame}: the ball is outside, at {at}");
            fastest = fastest.max(velocity.length());
            let in_play = world.resource::<Score>().lives > 0 && world.query::<&Brick>().iter(world).next().is_some();
            world.insert_resource(Controls {
                paddle_x: paddle_x(frame, at, velocity),
                serve: frame == 1 || in_play && ball.is_none(),
            });
            app.update();
        }
        (app.world_mut().remove_resource().unwrap(), fastest)
    }

    #[test]
    fn a_paddle_that_follows_the_ball_breaks_every_brick_and_loses_no_life() {
        let (score, fastest) =
            play(30_000, |frame, at, velocity| at.x + velocity.x / 64.0 + 30.0 * (f64::from(frame) / 50.0).sin());
        assert_eq!((score.points, score.lives), (10 * u32::from(COLUMNS * ROWS), 3));
        assert!(fastest / 64.0 > 2.0 * (2.0 * RADIUS), "the ball only reached {fastest}");
    }

    #[test]
    fn a_paddle_that_dodges_loses_all_three_lives() {
        assert_eq!(play(3000, |_, at, _| -FIELD.x * at.x.signum()).0.lives, 0);
    }
}
