use bevy::{math::dvec2, prelude::*};
use carom::{Ball, CaromPlugin, Hit, Shape, Velocity, Wall};

fn main() {
    App::new().add_plugins((MinimalPlugins, CaromPlugin)).add_systems(Startup, spawn).add_systems(Update, report).run();
}

fn spawn(mut commands: Commands) {
    commands.spawn(Wall::new(Shape::rectangle(800.0, 600.0)));
    commands.spawn((Ball::new(5.0), Velocity(dvec2(90_000.0, 40_000.0))));
}

fn report(mut hits: MessageReader<Hit>, mut exit: MessageWriter<AppExit>) {
    for hit in hits.read() {
        println!("{} hit {} at {:.1}, {:.3} of the way through the frame", hit.ball, hit.other, hit.position, hit.t);
        exit.write(AppExit::Success);
    }
}
