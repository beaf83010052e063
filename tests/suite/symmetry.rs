//! Every scripted scene must still pass when it is turned, moved, rescaled or reordered.

use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::{Bounds, direction};
use carom::rules::Rollout;
use carom::scene::{Action, BallTable, Barrier, Scene, Xy};
use carom::script::check;

/// Longer scenes are cut off here, since each runs whole as a test of its own.
const MOST_FRAMES: u64 = 1200;

#[derive(Clone, Copy)]
struct Change {
    degrees: f64,
    scale: f64,
    shift: DVec2,
}

impl Change {
    const NONE: Self = Self { degrees: 0.0, scale: 1.0, shift: DVec2::ZERO };

    fn vector(self, vector: &mut Xy) {
        vector.0 = direction(self.degrees.to_radians()).rotate(vector.0) * self.scale;
    }

    fn point(self, point: &mut Xy) {
        self.vector(point);
        point.0 += self.shift;
    }

    /// Masses stay as they are, so a torque grows with the square of length.
    fn joint(self, barrier: &mut Barrier) {
        let Some(axis) = &mut barrier.axis else { return barrier.stiffness *= self.scale * self.scale };
        self.vector(axis);
        barrier.limits.iter_mut().for_each(|limits| limits.0 *= self.scale);
        barrier.pull = barrier.pull.map(|pull| pull * self.scale);
        barrier.rest *= self.scale;
    }

    fn apply(self, scene: &mut Scene) {
        let energy = |scene: &Scene| Rollout::new(scene.clone().into()).state.energy();
        // Masses are made explicit, so that energy scales with the square of length.
        for ball in scene.balls.iter_mut() {
            ball.mass = Some(ball.ball().mass);
        }
        let old_energy = energy(scene) * self.scale * self.scale;
        self.vector(&mut scene.world.gravity);
        scene.world.braking *= self.scale;
        for zone in &mut scene.zones {
            zone.points.iter_mut().for_each(|point| self.point(point));
            zone.gravity.iter_mut().for_each(|gravity| self.vector(gravity));
            zone.braking = zone.braking.map(|braking| braking * self.scale);
        }
        for source in &mut scene.sources {
            self.point(&mut source.position);
            self.vector(&mut source.velocity);
            source.radius *= self.scale;
        }
        for barrier in scene.walls.iter_mut().chain(&mut scene.pegs).chain(&mut scene.arcs) {
            barrier
                .points
                .iter_mut()
                .chain(&mut barrier.center)
                .chain(&mut barrier.pivot)
                .for_each(|point| self.point(point));
            self.vector(&mut barrier.velocity);
            self.joint(barrier);
            barrier
                .radius
                .iter_mut()
                .chain(&mut barrier.travel)
                .chain([&mut barrier.thickness])
                .for_each(|size| *size *= self.scale);
            for angles in barrier.angles.iter_mut() {
                angles.0 += self.degrees;
            }
        }
        for ball in &mut scene.balls {
            self.point(&mut ball.position);
            self.vector(&mut ball.velocity);
            ball.radius *= self.scale;
        }
        for link in &mut scene.links {
            link.anchor.iter_mut().for_each(|anchor| self.point(anchor));
            link.length = link.length.map(|length| length * self.scale);
        }
        // Height is counted from the origin, so a shift changes what a ratio is a ratio of.
        let weight = old_energy / energy(scene);
        for expect in &mut scene.expects {
            for point in expect.position.iter_mut() {
                self.point(point);
            }
            for velocity in expect.velocity.iter_mut().chain(&mut expect.momentum).chain(&mut expect.shift) {
                self.vector(velocity);
            }
            for speed in expect.max_speed.iter_mut() {
                *speed *= self.scale;
            }
            if self.shift != DVec2::ZERO {
                for ratio in expect.energy_ratio.iter_mut() {
                    ratio.0 = 1.0 + (ratio.0 - 1.0) * weight;
                }
            }
            if expect.spin.is_none() && expect.angle.is_none() {
                expect.tolerance = Some(expect.tolerance.unwrap_or(1e-6) * self.scale);
            }
            expect.within = expect.within.map(|[a, b]| {
                let corners = [a, b, Xy(dvec2(a.0.x, b.0.y)), Xy(dvec2(b.0.x, a.0.y))].map(|mut corner| {
                    self.point(&mut corner);
                    Bounds::around(corner.0, 0.0)
                });
                let bounds: Bounds = corners.into_iter().collect();
                [Xy(bounds.min), Xy(bounds.max)]
            });
        }
    }
}

fn all_pass_after(alter: impl Fn(&mut Scene)) {
    let (mut failures, mut tried) = (Vec::new(), 0);
    for entry in std::fs::read_dir("tests/scripts").unwrap() {
        let file = entry.unwrap().path();
        let mut scene = Scene::load(&file).unwrap();
        let recorded = scene.expects.iter().any(|expect| expect.recorded);
        let is_placeless = |action| matches!(action, Action::WallPace(_) | Action::Press(_) | Action::Release(_));
        if recorded || !scene.cues.iter().all(|cue| cue.actions().all(is_placeless)) {
            continue;
        }
        let crowded: Vec<_> = scene.all_balls().skip(scene.balls.len()).collect();
        scene.balls.extend(crowded.iter().map(|ball| BallTable::new(ball.position, ball.velocity, ball.radius)));
        scene.crowds.clear();
        scene.expects.retain(|expect| expect.frame <= MOST_FRAMES);
        alter(&mut scene);
        tried += scene.expects.len();
        failures.extend(check(scene).first().map(|failure| format!("{}: {failure}", file.display())));
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(tried > 150, "only {tried} expectations were tried");
}

#[test]
fn turned() {
    all_pass_after(|scene| Change { degrees: 37.3, ..Change::NONE }.apply(scene));
}

#[test]
fn moved() {
    all_pass_after(|scene| Change { shift: dvec2(-12_345.678, 9_876.543), ..Change::NONE }.apply(scene));
}

#[test]
fn shrunk_and_turned() {
    all_pass_after(|scene| Change { degrees: 201.0, scale: 1.0 / 730.0, ..Change::NONE }.apply(scene));
}

#[test]
fn enlarged() {
    all_pass_after(|scene| Change { scale: 4321.0, ..Change::NONE }.apply(scene));
}

#[test]
fn with_the_balls_reordered() {
    all_pass_after(|scene| {
        let Some(last) = scene.balls.len().checked_sub(1) else { return };
        scene.balls.reverse();
        scene.links = scene.links.iter().filter_map(|link| link.renumbered(|ball| Some(last - ball))).collect();
        for expect in scene.expects.iter_mut() {
            expect.ball = Some(last - expect.ball.unwrap_or(0));
        }
    });
}
