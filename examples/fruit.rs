//! Fruit merging on Carom's public API. Two of a kind that touch become one of the next kind, even if they
//! only settle against each other. A region over the jar tells when it is full.
//!
//! Aim with the mouse or the arrow keys, and drop with a click or Space.

mod looks;

use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use carom::{
    Ball, CaromPlugin, CaromSettings, Layers, Physics, Position, Shape, TouchStarted, Touches, Velocity, Wall,
};
use looks::{Paint, Painted, Tint};

/// Half the jar's width and height.
const JAR: DVec2 = dvec2(220.0, 270.0);
const GLASS: f64 = 12.0;
const HAND_Y: f64 = JAR.y + 55.0;
/// Seconds between drops, and seconds for which fruit may stand over the brim.
const RELOAD: f64 = 0.5;
const PATIENCE: f64 = 2.5;
const KEY_SPEED: f64 = 420.0;
/// Each kind's radius and hue.
const KINDS: [(f64, f32); 10] = [
    (15.0, 350.0),
    (21.0, 275.0),
    (28.0, 40.0),
    (35.0, 20.0),
    (44.0, 0.0),
    (54.0, 62.0),
    (65.0, 330.0),
    (78.0, 48.0),
    (93.0, 95.0),
    (110.0, 140.0),
];

/// By its place in [`KINDS`].
#[derive(Component, Clone, Copy, PartialEq)]
struct Fruit(usize);

/// The region above the jar.
#[derive(Component)]
struct Brim;

/// What the player asks for. The window fills it in, and so does the test.
#[derive(Resource, Default)]
struct Controls {
    x: f64,
    drop: bool,
}

#[derive(Resource, Default)]
struct Game {
    points: u32,
    drops: u32,
    /// Seconds until the next fruit is in hand, and since the brim was last clear.
    wait: f64,
    overfull: f64,
}

impl Game {
    /// One of the four smallest kinds, in no plain order.
    fn in_hand(&self) -> Fruit {
        Fruit((self.drops.pow(2).wrapping_mul(0x9e37_79b9) >> 30) as usize)
    }

    fn hand(&self, controls: &Controls) -> DVec2 {
        let reach = JAR.x - GLASS / 2.0 - KINDS[self.in_hand().0].0;
        dvec2(controls.x.clamp(-reach, reach), HAND_Y)
    }

    fn is_over(&self) -> bool {
        self.overfull > PATIENCE
    }
}

fn main() {
    App::new()
        .add_plugins((looks::window(vec2(480.0, 760.0), Color::srgb(0.99, 0.92, 0.78)), rules))
        .add_systems(Startup, paint_jar)
        .add_systems(Update, (read_input, dress_fruit, show_hand))
        .add_systems(EguiPrimaryContextPass, show_score)
        .run();
}

fn rules(app: &mut App) {
    app.add_plugins(CaromPlugin).init_resource::<Controls>().init_resource::<Game>();
    app.add_systems(Startup, build_jar).add_systems(FixedUpdate, (merge, watch_brim, drop_fruit).chain());
}

fn build_jar(mut commands: Commands, mut settings: ResMut<CaromSettings>) {
    settings.gravity = dvec2(0.0, -1400.0);
    settings.restitution = 0.15;
    settings.friction = 0.3;
    settings.rolling = 0.03;
    let jar = |top: f64| Shape::chain([dvec2(-JAR.x, top), -JAR, dvec2(JAR.x, -JAR.y), dvec2(JAR.x, top)]);
    commands.spawn((Wall { thickness: GLASS, ..Wall::new(jar(JAR.y)) }, Tint(Color::srgb(0.62, 0.42, 0.26))));
    // Unseen, so that nothing rolls off a full jar.
    commands.spawn(Wall { thickness: GLASS, ..Wall::new(jar(9.0 * JAR.y)) });
    let above = Wall::sensor(Shape::rectangle(2.0 * JAR.x, 2.0 * JAR.y));
    commands.spawn((Brim, above, Position(dvec2(0.0, 2.0 * JAR.y)), Touches::default()));
}

fn fruit(kind: Fruit, at: DVec2, velocity: DVec2) -> impl Bundle {
    (kind, Ball::new(KINDS[kind.0].0), Position(at), Velocity(velocity), Touches::default())
}

fn merge(
    mut touches: MessageReader<TouchStarted>,
    fruits: Query<(&Fruit, &Position, &Velocity)>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    let mut merged = Vec::new();
    for &TouchStarted { entity, other } in touches.read() {
        let Ok([(&kind, at, velocity), (&other_kind, other_at, other_velocity)]) = fruits.get_many([entity, other])
        else {
            continue;
        };
        if kind != other_kind || merged.contains(&entity) || merged.contains(&other) {
            continue;
        }
        merged.extend([entity, other]);
        game.points += 1 << kind.0;
        if kind.0 + 1 < KINDS.len() {
            commands.spawn(fruit(Fruit(kind.0 + 1), at.midpoint(other_at.0), velocity.midpoint(other_velocity.0)));
        }
    }
    for entity in merged {
        commands.entity(entity).despawn();
    }
}

fn watch_brim(brim: Single<&Touches, With<Brim>>, time: Res<Time>, mut game: ResMut<Game>) {
    if !game.is_over() {
        game.overfull = if brim.is_empty() { 0.0 } else { game.overfull + time.delta_secs_f64() };
        // So that a click that was meant as a drop does not clear the jar away.
        if game.is_over() {
            game.wait = PATIENCE;
        }
    }
}

/// A drop after the game has ended starts a new one.
fn drop_fruit(
    (mut controls, mut game): (ResMut<Controls>, ResMut<Game>),
    fruits: Query<Entity, With<Fruit>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    game.wait -= time.delta_secs_f64();
    if !std::mem::take(&mut controls.drop) || game.wait > 0.0 {
        return;
    }
    if game.is_over() {
        for entity in &fruits {
            commands.entity(entity).despawn();
        }
        *game = Game::default();
        return;
    }
    commands.spawn(fruit(game.in_hand(), game.hand(&controls), dvec2(0.0, -150.0)));
    game.drops += 1;
    game.wait = RELOAD;
}

fn read_input(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    mut moves: MessageReader<CursorMoved>,
    camera: Single<(&Camera, &GlobalTransform)>,
    time: Res<Time>,
    mut controls: ResMut<Controls>,
) {
    if let Some(Ok(pointer)) = moves.read().last().map(|moved| camera.0.viewport_to_world_2d(camera.1, moved.position))
    {
        controls.x = pointer.x.into();
    }
    let way = f64::from(i8::from(keys.pressed(KeyCode::ArrowRight)) - i8::from(keys.pressed(KeyCode::ArrowLeft)));
    controls.x = (controls.x + way * KEY_SPEED * time.delta_secs_f64()).clamp(-JAR.x, JAR.x);
    controls.drop |= keys.just_pressed(KeyCode::Space) || buttons.just_pressed(MouseButton::Left);
}

/// Peel, flesh, a shine, a leaf and a face.
fn face(Fruit(kind): Fruit, paint: &mut Paint) -> [Painted; 7] {
    let (radius, hue) = (KINDS[kind].0 as f32, KINDS[kind].1);
    let at = |x: f32, y: f32, depth: f32| vec3(x * radius, y * radius, depth);
    let ink = Color::srgb(0.25, 0.13, 0.1);
    let smile = CircularSector::from_turns(0.2 * radius, 0.5).mesh().build().rotated_by(Quat::from_rotation_x(3.1));
    [
        paint.disc(radius, Color::hsl(hue, 0.7, 0.42), at(0.0, 0.0, 2.0)),
        paint.disc(radius - 2.5, Color::hsl(hue, 0.88, 0.62), at(0.0, 0.0, 2.1)),
        paint.glow(0.5 * radius, Color::WHITE.with_alpha(0.55), at(-0.3, 0.35, 2.2)),
        paint.shape(Ellipse::new(0.26 * radius, 0.12 * radius), Color::srgb(0.2, 0.55, 0.25), at(0.15, 0.78, 2.3)),
        paint.disc(0.09 * radius, ink, at(-0.32, 0.05, 2.3)),
        paint.disc(0.09 * radius, ink, at(0.32, 0.05, 2.3)),
        paint.shape(smile, ink, at(0.0, -0.15, 2.8)),
    ]
}

fn dress_fruit(fruits: Query<(Entity, &Fruit), Added<Fruit>>, mut paint: Paint, mut commands: Commands) {
    for (entity, &kind) in &fruits {
        let parts = Children::spawn(SpawnIter(face(kind, &mut paint).into_iter()));
        commands.entity(entity).insert((Transform::from_xyz(0.0, 0.0, kind.0 as f32), Visibility::default(), parts));
    }
}

/// A picture of the fruit of this kind, shown while that is in hand.
#[derive(Component)]
struct InHand(Fruit);

fn paint_jar(mut paint: Paint, mut commands: Commands) {
    commands.spawn(paint.shape(Rectangle::from_size(2.0 * JAR.as_vec2()), Color::srgb(1.0, 0.98, 0.92), Vec3::NEG_Z));
    commands.spawn(paint.shape(Rectangle::new(9000.0, 900.0), Color::srgb(0.87, 0.7, 0.48), vec3(0.0, -724.0, -1.0)));
    for kind in (0..4).map(Fruit) {
        let parts = Children::spawn(SpawnIter(face(kind, &mut paint).into_iter()));
        commands.spawn((InHand(kind), Transform::default(), Visibility::Hidden, parts));
    }
}

/// With a line to where the fruit would land, and the brim, which reddens as the jar overflows.
fn show_hand(
    (game, controls, physics): (Res<Game>, Res<Controls>, Res<Physics>),
    mut pictures: Query<(&InHand, &mut Transform, &mut Visibility)>,
    mut gizmos: Gizmos,
) {
    let (hand, is_ready) = (game.hand(&controls), game.wait <= 0.0 && !game.is_over());
    for (&InHand(kind), mut transform, mut visibility) in &mut pictures {
        *visibility = if is_ready && kind == game.in_hand() { Visibility::Visible } else { Visibility::Hidden };
        transform.translation = hand.as_vec2().extend(0.0);
    }
    let (radius, fall) = (KINDS[game.in_hand().0].0, dvec2(0.0, -3.0 * JAR.y));
    if let Some((_, touch)) = physics.cast(hand, fall, radius, Layers::default()).filter(|_| is_ready) {
        gizmos.circle_2d((hand + fall * touch.t).as_vec2(), radius as f32, Color::BLACK.with_alpha(0.3));
    }
    let warning = Color::srgba(0.9, 0.1, 0.1, 0.15 + (game.overfull / PATIENCE).powi(2) as f32);
    gizmos.line_2d(JAR.as_vec2(), JAR.as_vec2() * vec2(-1.0, 1.0), warning);
}

fn show_score(mut contexts: EguiContexts, game: Res<Game>) -> Result {
    if game.is_over() {
        looks::banner(&mut contexts, "The jar is full")?;
    }
    let prompt = if game.is_over() { "Click to play again." } else { "Click to drop. Two alike become one." };
    looks::board(&mut contexts, game.points, egui::Color32::from_rgb(96, 52, 24), &[prompt, "D shows outlines"])
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::time::TimeUpdateStrategy;

    #[test]
    fn dropping_until_the_jar_is_full_loses_no_fruit_and_leaves_no_two_alike_touching() {
        // How far one blind game gets is luck.
        let largest = [0, 1, 2, 3].map(play_blind);
        assert!(largest.iter().any(|&kind| kind >= 7), "{largest:?}");
    }

    /// Returns the largest kind in the full jar.
    fn play_blind(seed: u32) -> usize {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, rules)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        // A fruit is worth two of the kind before it.
        let mut dropped = 0;
        while !app.world().resource::<Game>().is_over() {
            let game = app.world().resource::<Game>();
            assert!(game.drops < 1000, "the jar never fills");
            dropped += 1 << game.in_hand().0;
            app.insert_resource(Controls { x: JAR.x * f64::from(game.drops * game.drops + seed).sin(), drop: true });
            for _ in 0..64 {
                app.update();
            }
        }
        for _ in 0..640 {
            app.update();
        }
        let fruits: Vec<(usize, DVec2)> =
            app.world_mut().query::<(&Fruit, &Position)>().iter(app.world()).map(|(kind, at)| (kind.0, at.0)).collect();
        assert_eq!(fruits.iter().map(|(kind, _)| 1 << kind).sum::<u32>(), dropped);
        for (number, &(kind, at)) in fruits.iter().enumerate() {
            assert!(at.x.abs() < JAR.x && at.y > -JAR.y, "{at}");
            let is_twin = |&(other, there): &(usize, DVec2)| other == kind && at.distance(there) < 2.0 * KINDS[kind].0;
            assert!(!fruits[..number].iter().any(is_twin), "{fruits:?}");
        }
        fruits.iter().map(|&(kind, _)| kind).max().unwrap_or(0)
    }
}
