//! Questions about a world as it stands.

use super::lookup::{BallIndex, ColliderIndex};
use super::touches::Nearness;
use super::{World, overlap};
use crate::physics::broad_phase::Bvh;
use crate::physics::geometry::{Bounds, Line, Touch, sweep_circle};
use crate::physics::model::{Ball, BallId, Budget, Layers, Obstacle, Wall, WallId};
use crate::physics::state::Collider;
use crate::physics::time_of_impact::SweptBall;
use crate::physics::time_of_impact::path::Path;
use crate::physics::tolerance::{NEAR_TOUCH, SKIN};
use bevy::math::DVec2;
use std::hash::Hasher;

/// A long cast is looked along in stretches of this many balls' or walls' spacings, or in this many.
const STRETCH: f64 = 8.0;
const MOST_STRETCHES: f64 = 256.0;

/// The first thing on a path: see [`World::cast`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cast {
    /// What is in the way.
    pub obstacle: Obstacle,
    /// How far along the path, and the normal there.
    pub touch: Touch,
}

/// Something that a disc overlaps or touches: see [`World::overlaps`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// What it is.
    pub obstacle: Obstacle,
    /// How far the disc is sunk into it. It is infinite if the centre is inside a closed sensor.
    pub depth: f64,
}

impl World {
    /// The first solid wall or ball that a ball of this radius would touch on `path`, with
    /// everything held where it now stands. A ball that the path starts inside is ignored.
    pub fn cast(&self, path: Line, radius: f64, layers: Layers) -> Option<Cast> {
        self.cast_where(path, radius, layers, |obstacle| !self.is_sensor(obstacle))
    }

    /// Whether it is a wall or a ball that lets balls through.
    pub fn is_sensor(&self, obstacle: Obstacle) -> bool {
        match obstacle {
            Obstacle::Ball(id) => self.get_ball(id).is_some_and(|ball| ball.sensor),
            Obstacle::Wall(_) => false,
            Obstacle::Sensor(_) => true,
        }
    }

    /// The first obstacle that a ball of this radius would touch on `path`, among those that `accepts` allows. Unlike
    /// [`Self::cast`], it can find sensors.
    pub fn cast_where(
        &self,
        path: Line,
        radius: f64,
        layers: Layers,
        mut accepts: impl FnMut(Obstacle) -> bool,
    ) -> Option<Cast> {
        if !(path.at(1.0).is_finite() && radius.is_finite()) {
            return None;
        }
        let stretch = STRETCH * self.walls.spacing.max(self.ball_index().room()).max(radius);
        let stretch = if stretch > 0.0 { stretch } else { f64::INFINITY };
        let stretches = (path.direction.length() / stretch).ceil().clamp(1.0, MOST_STRETCHES);
        let swept = SweptBall { path: Path::along(path), radius, end: 1.0, duration: 1.0 };
        let margin = radius + SKIN * (path.anchor.abs() + path.direction.abs()).max_element();
        let mut first: Option<Cast> = None;
        for done in (0..stretches as u32).map(f64::from) {
            let (from, to) = (done / stretches, (done + 1.0) / stretches);
            let bounds = Bounds::between(path.at(from), path.at(to)).grown(margin);
            let mut offer = |obstacle, touch: Touch| {
                let is_sooner = first.is_none_or(|first| (touch.t, obstacle) < (first.touch.t, first.obstacle));
                if touch.t <= 1.0 && is_sooner && accepts(obstacle) {
                    first = Some(Cast { obstacle, touch });
                }
            };
            self.colliders_near(bounds, layers, |collider, wall| {
                let touch = swept.sweep(collider, &mut Budget::new(0));
                if let Some(touch) = touch.filter(|touch| wall.faces(collider.part, path.at(touch.t))) {
                    offer(obstacle(collider, wall), touch);
                }
            });
            self.balls_near(bounds, layers, |index, ball| {
                let is_outside = ball.position.distance(path.anchor) > ball.radius && ball.radius > 0.0;
                if let Some(touch) = sweep_circle(path, ball.position, ball.radius + radius).filter(|_| is_outside) {
                    offer(Obstacle::Ball(self.balls.id(index)), touch);
                }
            });
            if first.is_some_and(|first| first.touch.t < to) {
                break;
            }
        }
        first
    }

    /// The balls, walls and sensors that a disc overlaps, each once and in order. A closed sensor is a region,
    /// which overlaps all that is inside it.
    pub fn overlaps(&self, center: DVec2, radius: f64, layers: Layers) -> Vec<Overlap> {
        self.within(center, radius, layers, 0.0)
    }

    /// What touches a ball now, whether it hit or only came to rest there.
    pub fn touching(&self, id: impl Into<BallId>) -> Vec<Overlap> {
        let id = id.into();
        let Some(ball) = self.get_ball(id) else { return Vec::new() };
        let mut near = self.within(ball.position, ball.radius, ball.layers, NEAR_TOUCH);
        near.retain(|other| other.obstacle != Obstacle::Ball(id));
        near
    }

    /// The balls that touch a wall now, or are in a closed sensor.
    pub fn touching_wall(&self, id: impl Into<WallId>) -> Vec<Overlap> {
        let id = id.into();
        let Some(wall) = self.wall(id) else { return Vec::new() };
        let mut near = Vec::new();
        self.balls_near_wall(id, |index, nearness| {
            let Ball { position, radius, .. } = self.ball_at(index);
            let is_inside = !wall.is_solid() && wall.encloses(position);
            let depth = if is_inside { f64::INFINITY } else { radius - wall.distance(position) };
            if nearness == Nearness::Touching {
                near.push(Overlap { obstacle: Obstacle::Ball(self.balls.id(index)), depth });
            }
        });
        deepest_of_each(near)
    }

    fn within(&self, center: DVec2, radius: f64, layers: Layers, share: f64) -> Vec<Overlap> {
        let mut near = Vec::new();
        if !(center.is_finite() && radius.is_finite()) {
            return near;
        }
        let bounds = Bounds::around(center, radius * (1.0 + share));
        self.colliders_near(bounds, layers, |collider, wall| {
            let depth = depth_in(collider, wall, center, radius, share);
            near.extend(depth.map(|depth| Overlap { obstacle: obstacle(collider, wall), depth }));
        });
        self.balls_near(bounds, layers, |index, ball| {
            let depth = radius + ball.radius - center.distance(ball.position);
            if depth >= -share * radius.min(ball.radius) {
                near.push(Overlap { obstacle: Obstacle::Ball(self.balls.id(index)), depth });
            }
        });
        self.regions_around(center, layers, |id| {
            near.push(Overlap { obstacle: Obstacle::Sensor(id), depth: f64::INFINITY })
        });
        deepest_of_each(near)
    }

    /// Visits the closed sensors that a point is inside.
    pub(super) fn regions_around(&self, point: DVec2, layers: Layers, mut visit: impl FnMut(WallId)) {
        self.region_index().query(Bounds::around(point, 0.0), &mut |number| {
            if self.wall(number).is_some_and(|wall| wall.layers.meet(layers) && wall.encloses(point)) {
                visit(WallId(number));
            }
        });
    }

    #[inline]
    pub(super) fn colliders_near(&self, bounds: Bounds, layers: Layers, mut visit: impl FnMut(&Collider, &Wall)) {
        let mut visit = |collider: &Collider| {
            if let Some(wall) = self.wall(collider.wall as usize).filter(|wall| wall.layers.meet(layers)) {
                visit(collider, wall);
            }
        };
        let loose = || self.walls.dynamic().filter_map(|number| Some((WallId(number), self.wall(number)?)));
        self.walls.static_near(bounds, &mut visit);
        self.lookup.loose_walls.get_or_init(|| ColliderIndex::new(loose())).near(bounds, &mut visit);
    }

    /// Visits the balls that may enter `bounds`, with their indices.
    pub(super) fn balls_near(&self, bounds: Bounds, layers: Layers, mut visit: impl FnMut(usize, Ball)) {
        self.ball_index().near(bounds, |index| {
            let ball = self.ball_at(index);
            if ball.layers.meet(layers) {
                visit(index, ball);
            }
        });
    }

    pub(super) fn ball_index(&self) -> &BallIndex {
        let build =
            || if self.is_mid_frame() { BallIndex::of(self.balls()) } else { BallIndex::new(&self.balls.bodies) };
        self.lookup.balls.get_or_init(build)
    }

    fn region_index(&self) -> &Bvh {
        self.lookup.regions.get_or_init(|| {
            let mut tree = Bvh::default();
            tree.rebuild(
                self.walls.regions.iter().filter_map(|&number| Some((self.wall(number)?.bounds(), number as u32))),
            );
            tree
        })
    }

    /// The kinetic energy of the balls and the jointed walls, their potential energy measured from the origin, and the
    /// energy in the springs.
    pub fn energy(&self) -> f64 {
        let gravity = self.settings().gravity;
        let of_balls: f64 = self.balls().map(|ball| ball.energy(gravity)).sum();
        let of_walls: f64 = self.jointed_walls().map(|wall| wall.energy(gravity)).sum();
        of_balls + of_walls + self.spring_energy()
    }

    /// The total momentum of the balls.
    pub fn momentum(&self) -> DVec2 {
        self.balls().map(|ball| ball.velocity * ball.mass).sum()
    }

    /// The deepest overlap of two balls that can push each other, as a share of the smaller radius.
    pub fn worst_overlap(&self) -> f64 {
        overlap::worst(self.balls())
    }

    /// Feeds `hasher` the bits of every ball's position, velocity and spin, and of every joint's place and speed.
    pub fn hash_state(&self, hasher: &mut impl Hasher) {
        let of_balls = self
            .balls()
            .flat_map(|Ball { position, velocity, spin, .. }| [position.x, position.y, velocity.x, velocity.y, spin]);
        let of_joints = self.jointed_walls().filter_map(|wall| wall.joint_motion()).flat_map(<[f64; 2]>::from);
        of_balls.chain(of_joints).for_each(|number| hasher.write(&number.to_le_bytes()));
    }
}

fn obstacle(collider: &Collider, wall: &Wall) -> Obstacle {
    Obstacle::of_wall(WallId(collider.wall as usize), !wall.is_solid())
}

/// How far a disc is sunk into a collider, if it is within this share of its size of it.
fn depth_in(collider: &Collider, wall: &Wall, center: DVec2, radius: f64, share: f64) -> Option<f64> {
    let depth = radius + collider.half_width - collider.curve.distance(center);
    (depth >= -share * collider.size(radius) && wall.faces(collider.part, center)).then_some(depth)
}

fn deepest_of_each(mut overlaps: Vec<Overlap>) -> Vec<Overlap> {
    overlaps.sort_unstable_by(|a, b| a.obstacle.cmp(&b.obstacle).then(b.depth.total_cmp(&a.depth)));
    overlaps.dedup_by_key(|overlap| overlap.obstacle);
    overlaps
}
