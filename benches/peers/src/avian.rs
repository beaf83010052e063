//! Avian, in a Bevy app with no window, one fixed step for each update.

use crate::scene::{Point, Scene};
use crate::tuning::Tuning;
use crate::{BallState, Engine};
use avian2d::collision::narrow_phase::NarrowPhaseConfig;
use avian2d::dynamics::solver::SolverConfig;
use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

pub struct Avian {
    app: App,
    balls: Vec<Entity>,
}

fn vec([x, y]: Point) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

impl Avian {
    pub fn new(scene: &Scene, Tuning { best, steps, .. }: Tuning) -> Self {
        let w = &scene.world;
        let dt = 1.0 / w.frame_rate / steps as f64;
        let substeps = if best { 12 } else { SubstepCount::default().0 };
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            PhysicsPlugins::default().with_length_unit(scene.units_per_metre() as f32),
        ))
        .insert_resource(Time::<Fixed>::from_seconds(dt))
        .insert_resource(Time::<Virtual>::from_max_delta(std::time::Duration::MAX))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(SubstepCount(substeps))
        .insert_resource(Gravity(vec(w.gravity)));
        if best {
            app.insert_resource(SolverConfig { restitution_threshold: 0.0, restitution_iterations: 4, ..default() });
            // In metres. With no bound, fast elastic balls gain energy without limit. Of the bounds
            // tried, from 0 to 10, this is the least that gets the most scenes right.
            app.insert_resource(NarrowPhaseConfig { default_speculative_margin: 0.3, ..default() });
        }
        app.finish();
        app.cleanup();

        // The default combine rule (average) gives a pair these same values.
        let material = (Restitution::new(w.restitution as f32), Friction::new(w.friction as f32));
        let at = |point| Transform::from_translation(vec(point).extend(0.0));
        for solid in scene.solids() {
            let kind = if solid.moves() { RigidBody::Kinematic } else { RigidBody::Static };
            let motion = (LinearVelocity(vec(solid.velocity)), AngularVelocity(solid.spin as f32));
            let mut body = app.world_mut().spawn((
                kind,
                at(solid.origin),
                motion,
                CenterOfMass::ZERO,
                NoAutoCenterOfMass,
                material,
            ));
            let radius = solid.radius as f32;
            if let [center] = solid.points[..] {
                body.with_child((Collider::circle(radius), at(center), material));
            }
            for ends in solid.points.windows(2) {
                let (a, b) = (vec(ends[0]), vec(ends[1]));
                let shape =
                    if radius > 0.0 { Collider::capsule_endpoints(radius, a, b) } else { Collider::segment(a, b) };
                body.with_child((shape, Transform::default(), material));
            }
        }

        let balls = scene.ball.iter().map(|ball| {
            // Solids are in the default layer; a point meets nothing else.
            let layers = CollisionLayers::from_bits(2, if ball.radius() > 0.0 { 3 } else { 1 });
            let mut body = app.world_mut().spawn((
                (RigidBody::Dynamic, Collider::circle(ball.radius() as f32), at(ball.position), material, layers),
                (Mass(ball.mass() as f32), AngularInertia(ball.inertia() as f32)),
                AngularVelocity(ball.spin.to_radians() as f32),
                (LinearVelocity(vec(ball.velocity)), LinearDamping(w.damping(dt / substeps as f64) as f32)),
            ));
            if best {
                body.insert((SweptCcd::LINEAR, SleepingDisabled)); // Sleep stops slow balls.
            }
            body.id()
        });
        let balls = balls.collect();
        // The first update runs no step.
        app.update();
        Self { app, balls }
    }
}

impl Engine for Avian {
    fn step(&mut self) {
        self.app.update();
    }

    fn balls(&self) -> Vec<BallState> {
        let point = |v: Vec2| [v.x.into(), v.y.into()];
        let state = |&ball: &Entity| {
            let ball = self.app.world().entity(ball);
            BallState {
                position: point(ball.get::<Transform>().expect("a ball has one").translation.truncate()),
                velocity: point(ball.get::<LinearVelocity>().expect("a ball has one").0),
                spin: f64::from(ball.get::<AngularVelocity>().expect("a ball has one").0).to_degrees(),
            }
        };
        self.balls.iter().map(state).collect()
    }
}
